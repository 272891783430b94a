//! The timeline: transport and ruler, over either the dope sheet or the graph editor.

mod cache_strip;
mod graph;
mod notches;
mod pointer;
mod pool_shots;
mod ruler;
mod scale;
mod sheet;
mod shot_rows;
mod slip;
mod tracks;
mod transform;
mod transport;
mod value_drags;
mod value_scale;
mod warp_graph;

pub(crate) use sheet::extent;
pub(crate) use transform::{Transform, TransformKind};

use crate::edit::clipboard::Clipboard;
use crate::edit::curves::KeyCurve;
use crate::edit::picked;
use crate::edit::selection::{Item, Part, Selection};
use crate::editor::commands::Requests;
use crate::editor::document::View;
use crate::editor::document::{DocumentView, Preferences};
use crate::editor::widgets::empty_hint;
use crate::editor::widgets::panel_header;
use crate::editor::widgets::theme::{color, size};
use eframe::egui::{PointerButton, Rect, Response, Sense, Ui, Vec2, vec2};
use graph::Graph;
use pointer::{KeyGesture, KeyPointer, drags_keys_by_middle};
use scale::TimeScale;
use tracks::Tracks;

#[derive(Default)]
pub(crate) struct Timeline {
    /// The frames in view, once they are not simply the shot's.
    zoomed: Option<[f64; 2]>,
    /// Frames to fit into view when it is next drawn.
    to_fit: Option<[f64; 2]>,
    /// How far the tracks are scrolled, in points.
    scroll: f32,
    /// The active item on the last frame. A new one is scrolled into view.
    active: Option<Item>,
    /// The height of all the tracks on the last frame. When rows come or go, the active item is kept in view.
    height: f32,
    graph: Graph,
    pointer: KeyPointer,
    notches: notches::Notches,
    ruler: ruler::Ruler,
    pub clipboard: Clipboard,
}

impl Timeline {
    pub fn frame_all(&mut self) {
        self.zoomed = None;
        self.graph.fit(None);
    }

    /// Starts again for another shot, into which copied keys can still be pasted.
    pub fn reset(&mut self) {
        *self = Self { clipboard: std::mem::take(&mut self.clipboard), ..Self::default() };
    }

    /// Whether it is listening to the keyboard itself.
    pub fn is_busy(&self) -> bool {
        matches!(&self.pointer.gesture, Some(KeyGesture::Transform(transform)) if transform.is_modal())
    }

    /// Fits the selected keys into view, or else the shot and all that is keyed outside it.
    pub fn fit(&mut self, view: &View, selection: Option<&Selection>) {
        self.frame_all();
        if let Some((selection, [first, last])) = selection.and_then(|it| Some((it, extent(view, it.iter())?))) {
            let spare = (12.0 - (last - first)).max(0.0) / 2.0;
            self.to_fit = Some([first - spare, last + spare]);
            return self.graph.fit(Some(selection));
        }
        let all: Vec<Item> = view.movers().flat_map(picked::all_of).collect();
        let [start, end] = view.shot.frames;
        let all = extent(view, &all).map(|[first, last]| [first.min(start), last.max(end)]);
        self.to_fit = all.filter(|all| *all != view.shot.frames);
    }

    /// The selection, less the keys that cannot be seen.
    pub fn shown(&self, view: &View) -> Selection {
        if view.preferences.graph { self.graph.narrow(view, view.selection) } else { view.selection.clone() }
    }

    /// The curves of the selected objects, but for those that the graph hides.
    pub fn curves(&self, view: &View) -> Vec<KeyCurve> {
        if view.preferences.graph {
            return self.graph.curves(view);
        }
        view.selected_movers().flat_map(|object| view.locate(object).curves()).collect()
    }

    pub fn selectable(&self, view: &View) -> Vec<Item> {
        if view.preferences.graph {
            return self.graph.selectable(view);
        }
        view.movers().flat_map(picked::all_of).collect()
    }

    /// The frames of the selected objects' keys and segment ends, or else of every object's, and those of pool shots.
    pub fn stops(&self, view: &View) -> Vec<f64> {
        let has_chosen = view.selected_movers().next().is_some();
        let objects = view.movers().filter(|it| !has_chosen || view.selection.touches(&it.name));
        let items = objects.flat_map(picked::all_of);
        // Where a throw comes to rest is no frame to stop on.
        let stops = |item: Item| {
            let is_key = matches!(item.part, Part::Key { .. });
            extent(view, [&item]).into_iter().flatten().filter(move |frame| is_key || frame.fract() == 0.0)
        };
        let strokes = view.shot.tables.iter().flat_map(|table| &table.shots).map(|stroke| stroke.frame);
        items.flat_map(stops).chain(strokes).collect()
    }

    pub fn begin(&mut self, transform: Transform) {
        self.pointer.gesture = Some(KeyGesture::Transform(transform));
    }

    pub fn show(&mut self, ui: &mut Ui, view: &DocumentView, requests: &mut Requests) {
        let header = panel_header(ui);
        transport::show(ui, header, view, requests);
        let (_, body) = ui.allocate_space(ui.available_size());
        let (left, sheet) = body.split_left_right_at_x(body.left() + view.preferences().outliner_width);
        let (ruler, lanes) = sheet.split_top_bottom_at_y(sheet.top() + size::ROW);
        let (corner, names) = left.split_top_bottom_at_y(lanes.top());
        let below = lanes.top() + view.shot().map_or(0.0, |view| shot_rows::height(view.shot));
        let ((titles, names), lanes) = (names.split_top_bottom_at_y(below), lanes.with_min_y(below));
        let response = ui.interact(lanes, ui.scope_id().with("lanes"), Sense::CLICK | Sense::DRAG);

        let span = sheet.x_range();
        self.zoomed = self.to_fit.take().map(|frames| TimeScale::around(frames, span).frames).or(self.zoomed);
        let mut scale =
            self.zoomed.map_or(TimeScale::around(view.timebase().frames, span), |frames| TimeScale { frames, span });
        let before = std::mem::replace(&mut self.active, view.shot().and_then(|it| it.selection.active()).cloned());
        // What is picked here is in view already, and must not move from under the pointer.
        let is_picked_here = self.pointer.gesture.is_some() || ui.rect_contains_pointer(lanes);
        let wanted = self.active.clone().filter(|_| self.active != before && !is_picked_here);
        if let Some(frames) = view.shot().filter(|_| self.zoomed.is_some()).and_then(|view| extent(view, &wanted)) {
            scale.pan_to(frames);
            self.zoomed = Some(scale.frames);
        }
        if self.pointer.gesture.is_none() {
            self.navigate(ui, &response, [sheet, names], &mut scale, view.preferences());
        }
        ui.painter().rect_filled(lanes, 0, color::WELL);
        ruler::paint(ui, ruler, lanes, &scale, view);
        let paint_playhead = |ui: &Ui| {
            view.shot().into_iter().for_each(|view| cache_strip::paint(ui, ruler, lanes, &scale, view));
            ruler::paint_range(ui, ruler, lanes, &scale, view);
            ruler::paint_playhead(&ui.painter_at(sheet), ruler, &scale, view.playback());
        };
        match view {
            DocumentView::Gltf(view) => {
                slip::show(ui, names, &response, &scale, view.file, requests);
                paint_playhead(ui);
            }
            DocumentView::Shot(view)
                if view.preferences.graph && view.selection.active().is_none() && !view.shot.warp.is_empty() =>
            {
                paint_playhead(ui);
                warp_graph::show(ui, names, &response, &scale, view, requests);
            }
            DocumentView::Shot(view) if view.preferences.graph => {
                self.graph.show_list(ui, names, view, requests);
                let plot = self.graph.lay_out(view, lanes, scale, self.pointer.gesture.is_some());
                plot.paint_curves(ui);
                paint_playhead(ui);
                self.pointer.work_on(&plot, &|| self.graph.narrow(view, view.selection), ui, &response, view, requests);
            }
            DocumentView::Shot(view) => {
                let mut tracks = Tracks::new(view, lanes, scale);
                let has_grown = std::mem::replace(&mut self.height, tracks.height()) != tracks.height();
                let wanted = wanted.or(self.active.clone().filter(|_| has_grown && self.pointer.gesture.is_none()));
                let scroll = wanted.map_or(self.scroll, |item| tracks.scroll_showing(&item, self.scroll));
                self.scroll = tracks.scroll_to(scroll);
                tracks.show_names(ui, names, requests);
                tracks.paint_bars(ui);
                paint_playhead(ui);
                self.pointer.work_on(&tracks, &|| view.selection.clone(), ui, &response, view, requests);
                self.notches.show(ui, lanes, &scale, tracks.paths(), view, requests);
                pool_shots::show(ui, view, requests, &scale, |ball| tracks.row_of(ball));
                if view.timed_movers().next().is_none() {
                    empty_hint(ui, lanes, "Each object that you add gets a track here, with its keys.");
                }
            }
        }
        view.shot().into_iter().for_each(|view| shot_rows::show(ui, titles, lanes, &scale, view, requests));
        self.ruler.interact(ui, ruler, &scale, view, requests);
        if view.shot().is_some() {
            transport::show_modes(ui, corner, view, requests);
        }
        ruler::paint_time(ui.painter(), corner, view);
        ui.painter().vline(sheet.left() - 0.5, body.y_range(), (1.0, color::BORDER));
    }

    fn navigate(
        &mut self,
        ui: &Ui,
        lanes: &Response,
        [sheet, names]: [Rect; 2],
        scale: &mut TimeScale,
        preferences: &Preferences,
    ) {
        let (wheel, pinch, modifiers, origin) = ui.input(|input| {
            (input.smooth_scroll_delta(), input.zoom_delta(), input.modifiers, input.pointer.press_origin())
        });
        let has_values = preferences.graph;
        let (mut pan, mut zoom, mut pivot) = (Vec2::ZERO, Vec2::splat(1.0), ui.ctx().pointer_latest_pos());
        if ui.rect_contains_pointer(sheet) {
            pan.x = wheel.x;
            zoom = if has_values { vec2(1.0, pinch) } else { vec2(pinch, 1.0) };
            zoom.x *= libm::expf(wheel.y / 300.0);
        } else if ui.rect_contains_pointer(names) && !has_values {
            self.scroll -= wheel.y;
        }
        let is_middle = lanes.dragged_by(PointerButton::Middle);
        if is_middle && modifiers.command || lanes.dragged_by(PointerButton::Secondary) && modifiers.alt {
            let by = lanes.drag_delta() / 150.0;
            (zoom, pivot) = (vec2(libm::expf(by.x), libm::expf(-by.y)), origin);
        } else if is_middle && !drags_keys_by_middle(preferences, modifiers.alt) {
            pan = lanes.drag_delta();
        }
        let Some(pivot) = pivot else { return };
        if pan.x != 0.0 || zoom.x != 1.0 {
            scale.zoom(pivot.x, zoom.x.into());
            scale.pan(pan.x);
            self.zoomed = Some(scale.frames);
        }
        if has_values {
            self.graph.navigate(lanes.rect, pivot.y, zoom.y, pan.y);
        } else {
            self.scroll -= pan.y;
        }
    }
}
