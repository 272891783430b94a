//! The shell: it holds the editor's state and lays out the panels.

use super::background::{Exports, Profile, Renders};
use super::type_ahead::TypeAhead;
use crate::Error;
use crate::Result;
use crate::edit::answers::HeldBack;
use crate::editor::commands::Area;
use crate::editor::commands::Requests;
use crate::editor::commands::take_pressed;
use crate::editor::document::Document;
use crate::editor::document::Preferences;
use crate::editor::document::{DiskWatch, Workspace, problem};
use crate::editor::panels::context_menu::ContextMenu;
use crate::editor::panels::dialogs::Dialog;
use crate::editor::panels::notices::Notices;
use crate::editor::panels::outliner::Outliner;
use crate::editor::panels::render_progress;
use crate::editor::panels::timeline::Timeline;
use crate::editor::panels::viewport::Viewport;
use crate::editor::panels::{inspector, menu_bar, status_bar};
use crate::editor::widgets::theme::{self, color, size};
use crate::shot::Shot;
use eframe::egui::{CentralPanel, Context, Event, Frame, Key, Panel, Popup, Ui, ViewportCommand};
use eframe::glow;
use std::path::Path;
use std::sync::atomic::AtomicBool;
use std::sync::{Arc, LazyLock};
use std::time::Duration;

/// The whole editor, as an eframe application.
pub struct Editor {
    pub(super) ctx: Context,
    /// The window's graphics context. With none, the viewport draws only its handles.
    pub(super) gl: Option<Arc<glow::Context>>,
    pub(super) workspace: Workspace,
    pub(super) profile: Option<Profile>,
    pub(super) disk_watch: Option<DiskWatch>,
    pub(super) exports: Exports,
    pub(super) renders: Renders,
    /// The user has chosen to quit, and has been asked about unsaved work.
    pub(super) may_close: bool,
    /// The system has asked it to end, so it closes with no question and keeps its autosave.
    pub(super) must_close: Arc<AtomicBool>,
    pub(super) context_menu: ContextMenu,
    pub(super) dialog: Option<Dialog>,
    pub(super) notices: Notices,
    pub(super) outliner: Outliner,
    pub(super) timeline: Timeline,
    pub(super) viewport: Viewport,
    /// The panel that keys go to.
    pub(super) area: Area,
    /// The file that was last dropped on the window.
    pub(super) dropped: std::path::PathBuf,
    type_ahead: TypeAhead,
    title: String,
    /// What was last copied here or pasted from outside. Objects are a shot's JSON, so another editor can take them.
    pub(super) copied: String,
}

impl Editor {
    /// An editor on a shot, or else on the first example. It neither reads nor saves the user's preferences.
    pub fn new(creation: &eframe::CreationContext, file: Option<&Path>) -> Result<Self> {
        Self::on_context(&creation.egui_ctx, creation.gl.clone(), file, None)
    }

    /// As [`new`](Self::new), with preferences, recent files and autosaves kept in the folder `profile`.
    pub fn with_profile(creation: &eframe::CreationContext, file: Option<&Path>, profile: &Path) -> Result<Self> {
        Self::on_context(&creation.egui_ctx, creation.gl.clone(), file, Some(profile))
    }

    /// An editor for any egui host, which calls [`show`](Self::show) on each frame and then [`close`](Self::close).
    ///
    /// With no `gl`, everything works but the viewport draws only its handles.
    /// With no `profile` folder, nothing is remembered.
    pub fn on_context(
        ctx: &Context,
        gl: Option<Arc<glow::Context>>,
        file: Option<&Path>,
        profile: Option<&Path>,
    ) -> Result<Self> {
        Self::start(ctx, gl, Document::open_or_example(file)?, profile)
    }

    pub(super) fn start(
        ctx: &Context,
        gl: Option<Arc<glow::Context>>,
        document: Document,
        profile: Option<&Path>,
    ) -> Result<Self> {
        let (ctx, waker) = (ctx.clone(), ctx.clone());
        theme::install(&ctx);
        let mut editor = Self {
            workspace: Workspace::new(document, Preferences::default(), move || waker.request_repaint()),
            profile: None,
            disk_watch: None,
            exports: Exports::default(),
            renders: Renders::default(),
            may_close: false,
            must_close: Arc::default(),
            context_menu: ContextMenu::default(),
            dialog: None,
            notices: Notices::default(),
            outliner: Outliner::default(),
            timeline: Timeline::default(),
            viewport: Viewport::new(gl.clone())?,
            gl,
            area: Area::default(),
            dropped: Default::default(),
            type_ahead: TypeAhead::default(),
            title: String::new(),
            copied: String::new(),
            ctx,
        };
        profile.into_iter().for_each(|folder| editor.load_profile(folder));
        editor.tell_of_upgrade();
        Ok(editor)
    }

    /// For another thread to call when it has something to show.
    pub(super) fn waker(&self) -> impl Fn() + Send + use<> {
        let ctx = self.ctx.clone();
        move || ctx.request_repaint()
    }

    /// The shot as it now is, or an empty one while a glTF file is open.
    pub fn shot(&self) -> &Shot {
        static EMPTY: LazyLock<Shot> = LazyLock::new(Shot::default);
        self.workspace.shot().map_or(&EMPTY, |shot| shot)
    }

    pub(super) fn describe(&self, error: &Error) -> String {
        self.workspace.shot().map_or_else(|| error.to_string(), |shot| problem::describe(error, shot))
    }

    /// The frame that the playhead is on.
    pub fn frame(&self) -> f64 {
        self.workspace.playback.frame()
    }

    /// Blocks until the bake, the autosave and any export are done.
    pub fn finish_background_work(&mut self) {
        self.workspace.update(true);
        self.viewport.finish_background_work();
        self.finish_export(true);
        self.flush_profile();
        if let Some(Dialog::File(dialog)) = &mut self.dialog {
            dialog.finish_estimate();
        }
    }

    fn show_panels(&mut self, ui: &mut Ui, requests: &mut Requests) {
        let view = &self.workspace.view();
        let frame = Frame::new().fill(color::PANEL);
        let bar = |panel: Panel, height| panel.frame(frame).resizable(false).exact_size(height);
        let side = |panel: Panel, size, least| panel.frame(frame).resizable(true).default_size(size).min_size(least);
        let (remembered, room) = (view.preferences(), ui.available_size());

        bar(Panel::top("menus"), size::TOOLBAR).show(ui, |ui| menu_bar::show(ui, view, requests));
        // The status bar is filled in last, when the other panels have given their hints.
        let mut status =
            bar(Panel::bottom("status"), size::STATUS_BAR).show(ui, |ui| ui.new_child(Default::default())).inner;
        let inspector = side(Panel::right("inspector"), remembered.inspector_width, 280.0)
            .max_size(room.x * 0.4)
            .show(ui, |ui| inspector::show(ui, view, requests));
        // Curves need more height than tracks, so each has its own.
        let (timeline_id, timeline_height) = if remembered.graph {
            ("graph", remembered.graph_height)
        } else {
            ("timeline", remembered.timeline_height)
        };
        let timeline = side(Panel::bottom(timeline_id), timeline_height, 96.0)
            .max_size(room.y * 0.65)
            .show(ui, |ui| self.timeline.show(ui, view, requests));
        let outliner = side(Panel::left("outliner"), remembered.outliner_width, 160.0)
            .max_size(room.x * 0.3)
            .show(ui, |ui| self.outliner.show(ui, view, requests));
        let viewport = CentralPanel::no_frame().show(ui, |ui| self.viewport.show(ui, view, requests));
        status_bar::show(&mut status, view, requests, self.exports.is_running(), self.exports.last_report.as_ref());
        self.notices.show(ui, viewport.response.rect, requests);
        if let Some((file, progress)) = self.renders.progress() {
            render_progress::show(ui.ctx(), viewport.response.rect, file, progress, requests);
        }
        self.context_menu.show(ui.ctx(), viewport.response.rect, view, requests);

        if let Some(pointer) = ui.input(|input| input.pointer.latest_pos()) {
            self.area = if timeline.response.rect.contains(pointer) { Area::Timeline } else { Area::Viewport };
        }
        let preferences = &mut self.workspace.preferences;
        preferences.inspector_width = inspector.response.rect.width();
        let height = if preferences.graph { &mut preferences.graph_height } else { &mut preferences.timeline_height };
        *height = timeline.response.rect.height();
        preferences.outliner_width = outliner.response.rect.width();
    }

    fn update_title(&mut self) {
        let document = &self.workspace.document;
        let title = format!("{}{} – Trundle", document.name(), if document.has_unsaved_changes() { "*" } else { "" });
        if title != self.title {
            self.ctx.send_viewport_cmd(ViewportCommand::Title(title.clone()));
            self.title = title;
        }
    }

    /// Shows one frame of the editor in all of `ui`, and carries out what the user asked for.
    pub fn show(&mut self, ui: &mut Ui) {
        let ctx = self.ctx.clone();
        self.guard_close();
        self.type_ahead.admit(&ctx, self.workspace.preferences.keymap, self.area);
        self.workspace.advance(ctx.time());
        if ctx.input(|input| input.key_pressed(Key::Escape)) {
            self.workspace.stop_search();
            self.workspace.cancel_preview();
        }
        self.workspace.update(false);
        self.finish_export(false);
        self.follow_render();
        self.take_dropped_file();

        let mut requests = Requests::default();
        let is_busy = self.dialog.is_some()
            || Popup::is_any_open(&ctx)
            || ctx.dragged_id().is_some()
            || self.timeline.is_busy()
            || self.workspace.shot_view().is_some_and(|view| self.viewport.is_modal(&view));
        self.follow_disk(is_busy);
        ctx.input(|input| {
            let pasted =
                input.events.iter().filter_map(|it| if let Event::Paste(text) = it { Some(text) } else { None });
            pasted.for_each(|text| self.copied.clone_from(text));
        });
        let pressed = if is_busy || self.dialog.is_some() {
            Vec::new()
        } else {
            take_pressed(self.workspace.preferences.keymap, &ctx, self.area)
        };
        self.show_panels(ui, &mut requests);
        pressed.into_iter().for_each(|command| requests.run(command));
        self.show_dialog(&mut requests);

        if !requests.queue.is_empty() || self.workspace.playback.is_playing() {
            ctx.request_repaint();
        }
        requests.queue.into_iter().for_each(|request| self.carry_out(request));
        if let Some(document) = self.workspace.document.as_shot_mut()
            && document.is_previewing()
            && !requests.holds_preview
            && !ctx.input(|input| input.pointer.any_down())
        {
            document.commit();
            ctx.request_repaint();
        }
        if self.workspace.view().gltf().is_some_and(|gltf| gltf.is_busy()) {
            ctx.request_repaint_after(Duration::from_millis(30));
        }
        self.workspace.update(false);
        // What a search finds would replace the numbers that are being typed.
        if !ctx.text_edit_focused() {
            self.settle();
        }
        self.workspace.update(false);
        if self.workspace.shot_view().is_some_and(|view| view.baker.is_busy()) || self.exports.is_running() {
            // A wake from another thread can be missed, and the result would then wait for the mouse to move.
            ctx.request_repaint_after_secs(0.25);
        }
        self.update_title();
        self.update_profile();
    }

    /// Writes in what the searches for pins and leaves have found, if they have ended.
    pub(super) fn settle(&mut self) {
        if let Some(HeldBack { error, asked }) = self.workspace.settle() {
            self.notices.warn(format!("{} It is now at the nearest that can be had.", problem::cause(&error)));
            self.notices.offer(asked);
            self.ctx.request_repaint();
        }
    }

    /// Finishes any export, cancels any playblast, frees the graphics and saves the preferences.
    pub fn close(&mut self) {
        self.finish_export(true);
        self.cancel_render();
        self.viewport.release_graphics();
        self.gl = None;
        self.close_profile(self.may_close);
    }
}
