//! Carries out what the panels and the keyboard ask for.

use super::app::Editor;
use crate::edit::selection::Selection;
use crate::edit::templates::{self, BodyKind};
use crate::edit::{cuts, cutting, pool_tables, tracks};
use crate::editor::commands::{Change, Command, Request, menus::menu_named};
use crate::editor::document::{GltfRequest, Import};
use crate::editor::panels::dialogs::{Dialog, FitLength, Leaving, SlowMotion};
use crate::shot::Cut;

impl Editor {
    pub(super) fn carry_out(&mut self, request: Request) {
        let workspace = &mut self.workspace;
        match request {
            Request::Run(command) if command.is_enabled(&workspace.view()) => {
                let is_edit =
                    matches!(command, Command::SetKey | Command::PutDown | Command::ConvertToKeys | Command::Time(_));
                let earlier = workspace.shot().filter(|_| is_edit).cloned();
                self.run(command);
                self.tell_if_frozen(earlier);
            }
            Request::Run(command) => self.notices.warn(command.refusal(&workspace.view())),
            Request::Edit(Change { label, is_preview }, edit) => {
                let earlier = workspace.shot().cloned();
                self.notices.withdraw_offers();
                match is_preview {
                    true => workspace.preview(&label, edit),
                    false => _ = workspace.edit(&label, edit),
                }
                self.tell_if_frozen(earlier);
            }
            Request::Steer(steered) => workspace.steered = Some(steered),
            Request::FreeRoutes => workspace.frees_routes = true,
            Request::Rename { object, to } => self.rename(&object, &to),
            Request::Gltf(request) => {
                if let Some(gltf) = workspace.document.as_gltf_mut() {
                    gltf.carry_out(request);
                }
            }
            Request::Import(import) => self.ask_what_to_import(import),
            Request::Cancel => workspace.cancel_preview(),
            Request::PlayRange(range) => workspace.playback.set_range(range),
            Request::Select(selection) => workspace.select(selection),
            Request::Seek(frame) => {
                workspace.playback.pause();
                workspace.playback.seek(frame);
            }
            Request::LookThrough(camera) => workspace.through = camera,
            Request::Tell(text) => self.notices.tell(text),
            Request::Warn(text) => self.notices.warn(text),
        }
    }

    fn run(&mut self, command: Command) {
        self.notices.withdraw_offers();
        let workspace = &mut self.workspace;
        let (timebase, frame) = (workspace.document.timebase(), workspace.playback.frame());
        let [first, last] = workspace.playback.range(timebase);
        match command {
            Command::New => self.leave(Leaving::ForNew),
            Command::Open => self.leave(Leaving::ToOpen),
            Command::OpenExample(index) => self.leave(Leaving::ForExample(index)),
            Command::OpenRecent(index) => self.leave(Leaving::ForRecent(index)),
            Command::Recover => self.leave(Leaving::ToRecover),
            Command::Quit => self.leave(Leaving::ToQuit),
            Command::Save => self.save(None),
            Command::SaveAs => self.ask_where_to_save(None),
            Command::Import(kind) => self.ask_what_to_import(Import::New(kind)),
            Command::AddRoll => self.carry_out(Request::Gltf(GltfRequest::AddRoll)),
            Command::ShowBefore => {
                workspace.document.as_gltf_mut().into_iter().for_each(|gltf| gltf.shows_before ^= true)
            }
            Command::Export => self.ask_where_to_export(),
            Command::ExportAgain => self.export_again(),
            Command::Render | Command::RenderStill => self.ask_where_to_render(command == Command::RenderStill),
            Command::CancelRender => self.cancel_render(),
            Command::StopSearch => workspace.stop_search(),
            Command::History => self.dialog = Some(Dialog::History),
            Command::Palette => self.dialog = Some(Dialog::Palette(Default::default())),
            Command::Shortcuts => self.dialog = Some(Dialog::Shortcuts),
            Command::Welcome => self.dialog = Some(Dialog::Welcome),
            Command::WelcomeAtStart => workspace.preferences.welcome ^= true,
            Command::AddMenu => self.context_menu.open(&self.ctx, menu_named("Add")),
            Command::Undo => workspace.document.undo(),
            Command::Redo => workspace.document.redo(),
            Command::Rename => workspace.shot_view().iter().for_each(|view| self.outliner.start_renaming(view)),
            Command::Delete => self.delete(),
            Command::SelectAll => self.select_all(),
            Command::SelectNone => workspace.select(Selection::default()),
            Command::UseKeymap(keymap) => workspace.preferences.keymap = keymap,
            Command::Add(kind) => self.add(command, |shot, subject| templates::object(shot, kind, subject)),
            Command::AddPreset(preset) => self.add(command, |shot, subject| preset.object(shot, subject)),
            Command::AddSet(kind) => self.add_set(kind),
            Command::AddReadyMade(preset) => self.add_ready_made(preset),
            Command::AddStriker => self.add_striker(),
            Command::MakeSeparate => self.make_separate(),
            Command::AddTable(layout) => {
                workspace.edit(command.label(), |shot, selection| pool_tables::add(shot, selection, layout));
                workspace.through = None;
                workspace.shot_view().iter().for_each(|view| self.viewport.look_down_on_selection(view));
            }
            Command::UseTolerance(tolerance) => workspace.preferences.key_tolerance = tolerance,
            Command::Object(command) => self.run_on_objects(command),
            Command::SlowMotion => {
                self.dialog = workspace.shot_view().map(|view| Dialog::SlowMotion(Box::new(SlowMotion::new(&view))))
            }
            Command::FitToLength => {
                self.dialog = workspace.shot_view().map(|view| Dialog::FitLength(Box::new(FitLength::new(&view))))
            }
            Command::CutHere => {
                let camera = workspace.shot_view().and_then(|view| Some(view.camera_to_cut_to()?.to_owned()));
                workspace.edit(command.label(), |shot, _| camera.iter().for_each(|it| cuts::cut_to(shot, it, frame)));
            }
            Command::AddMarker => _ = workspace.edit(command.label(), |shot, _| cutting::add_marker(shot, frame)),
            Command::ConvertToKeys => self.convert_to_keys(),
            Command::Freeze | Command::FreezeToHere => self.freeze(command),
            Command::Unfreeze => self.unfreeze(),
            Command::AddPoint => self.at_point(command, |after, shot, selection| after.add(shot, selection, None)),
            Command::AddLoop => {
                self.at_point(command, |after, shot, selection| tracks::add_loop(shot, selection, &after.owner))
            }
            Command::AddMarble => {
                let bake = self.workspace.shot_view().and_then(|view| view.bake.cloned());
                self.at_point(command, |after, shot, selection| {
                    tracks::add_marble(shot, bake.as_ref(), selection, &after.owner)
                })
            }
            Command::PutDown => self.put_down(),
            Command::Time(command) => self.run_in_timeline(command),
            Command::SetKey => self.set_keys(),
            Command::Play if workspace.playback.is_playing() => workspace.playback.pause(),
            Command::Play => workspace.playback.play(timebase),
            Command::Loop => workspace.preferences.looping ^= true,
            Command::PreviousFrame => self.carry_out(Request::Seek(frame.ceil() - 1.0)),
            Command::NextFrame => self.carry_out(Request::Seek(frame.floor() + 1.0)),
            Command::FirstFrame => workspace.playback.seek(first),
            Command::LastFrame => self.carry_out(Request::Seek(last)),
            Command::RangeStart => {
                workspace.playback.set_range(Some([frame, if last > frame { last } else { timebase.frames[1] }]))
            }
            Command::RangeEnd => {
                workspace.playback.set_range(Some([if first < frame { first } else { timebase.frames[0] }, frame]))
            }
            Command::ClearRange => workspace.playback.set_range(None),
            Command::FitAllKeys => match workspace.shot_view() {
                Some(view) => self.timeline.fit(&view, None),
                None => self.timeline.frame_all(),
            },
            Command::FrameSelection => {
                workspace.through = None;
                match workspace.shot_view() {
                    Some(view) => self.viewport.frame_selection(&view),
                    None => self.viewport.frame_all(),
                }
            }
            Command::FrameAll => {
                workspace.through = None;
                self.viewport.frame_all();
                self.timeline.frame_all();
            }
            Command::LookThrough => {
                workspace.preferences.viewport.fly = false;
                let Some(view) = workspace.shot_view() else { return };
                let mut candidates = view.active_object().into_iter().chain(&view.shot.objects);
                let camera = candidates.find(|object| BodyKind::of(&object.body) == BodyKind::Camera);
                let follows_cuts =
                    !view.shot.cuts.is_empty() && camera.is_some_and(|it| !view.selection.touches(&it.name));
                let name = camera.map(|camera| if follows_cuts { Cut::CAMERA } else { &camera.name }.to_owned());
                workspace.through = name.filter(|_| view.through.is_none());
            }
            Command::Viewport(command) => {
                let is_through_camera = workspace.shot_view().is_some_and(|view| view.through.is_some());
                self.viewport.run(command, &mut workspace.preferences.viewport, is_through_camera);
            }
            Command::Trails => workspace.preferences.trails ^= true,
            Command::Grid => workspace.preferences.grid ^= true,
        }
    }
}
