//! The timeline: transport, ruler, and a track for each object and keyed channel.

mod pool_shots;
mod ruler;
mod scale;
mod tracks;
mod transport;

use super::edit::keys;
use super::requests::{Requests, View};
use super::selection::{Item, Part};
use super::theme::{color, size};
use super::widgets::panel_header;
use eframe::egui::{CursorIcon, PointerButton, Rect, Response, Sense, Ui};
use scale::TimeScale;
use tracks::Tracks;

#[derive(Default)]
pub(crate) struct Timeline {
    /// The frames in view, once they are not simply the shot's.
    zoomed: Option<[f64; 2]>,
    /// How far the tracks are scrolled, in points.
    scroll: f32,
    drag: Option<Drag>,
}

enum Drag {
    Playhead,
    Keys,
}

impl Timeline {
    pub fn frame_all(&mut self) {
        self.zoomed = None;
    }

    pub fn show(&mut self, ui: &mut Ui, view: &View, requests: &mut Requests) {
        let header = panel_header(ui);
        transport::show(ui, header, view, requests);
        let (_, body) = ui.allocate_space(ui.available_size());
        let (names, sheet) = body.split_left_right_at_x(body.left() + view.preferences.outliner_width);
        let (ruler, lanes) = sheet.split_top_bottom_at_y(sheet.top() + size::ROW);
        let response = ui.interact(sheet, ui.scope_id().with("sheet"), Sense::CLICK | Sense::DRAG);

        let mut scale = self.zoomed.map_or(TimeScale::around(view.shot.frames, sheet.x_range()), |frames| TimeScale {
            frames,
            span: sheet.x_range(),
        });
        self.navigate(ui, &response, names, &mut scale);
        let mut tracks = Tracks::new(view, lanes, scale);
        self.scroll = tracks.scroll_to(self.scroll);
        let pointed = response.hover_pos().and_then(|pointer| tracks.key_at(pointer));

        ui.painter().rect_filled(lanes, 0, color::WELL);
        ruler::paint(ui, ruler, lanes, &scale, view);
        tracks.show_names(ui, names.with_min_y(lanes.top()), requests);
        tracks.paint_bars(ui);
        ruler::paint_playhead(&ui.painter_at(sheet), ruler, &scale, view.playback);
        tracks.paint_keys(ui, pointed.as_ref());
        ruler::paint_time(ui.painter(), names.with_max_y(lanes.top()), view);
        ui.painter().vline(sheet.left() - 0.5, body.y_range(), (1.0, color::BORDER));

        if pointed.is_some() {
            ui.set_cursor_icon(CursorIcon::ResizeHorizontal);
            requests.hint(&[
                ("Click", "Select the key"),
                ("Drag", "Move it in time"),
                ("Double-click", "Go to it"),
                ("Del", "Delete"),
            ]);
        } else if response.hovered() {
            requests.hint(&[
                ("Drag", "Scrub"),
                ("Wheel", "Zoom"),
                ("Middle-drag", "Pan"),
                ("Space", "Play"),
                ("I", "Set a key"),
            ]);
        }
        self.click_or_drag(ui, &response, &tracks, view, requests);
        pool_shots::show(ui, view, requests, &scale, |ball| tracks.row_of(ball));
    }

    fn navigate(&mut self, ui: &Ui, response: &Response, names: Rect, scale: &mut TimeScale) {
        let (wheel, pinch) = ui.input(|input| (input.smooth_scroll_delta(), input.zoom_delta()));
        let before = scale.frames;
        if let Some(pointer) = response.hover_pos() {
            scale.zoom(pointer.x, f64::from(pinch) * libm::exp(f64::from(wheel.y) / 300.0));
            scale.pan(wheel.x);
        } else if ui.rect_contains_pointer(names) {
            self.scroll -= wheel.y;
        }
        if response.dragged_by(PointerButton::Middle) {
            scale.pan(response.drag_delta().x);
            self.scroll -= response.drag_delta().y;
        }
        if scale.frames != before {
            self.zoomed = Some(scale.frames);
        }
    }

    fn click_or_drag(&mut self, ui: &Ui, response: &Response, tracks: &Tracks, view: &View, requests: &mut Requests) {
        let (origin, extend) = ui.input(|input| (input.pointer.press_origin(), input.modifiers.shift));
        let Some(pointer) = response.interact_pointer_pos() else { return self.drag = None };
        let scale = &tracks.scale;
        if response.drag_started_by(PointerButton::Primary) {
            let key = origin.and_then(|origin| tracks.key_at(origin));
            self.drag = Some(if key.is_some() { Drag::Keys } else { Drag::Playhead });
            if let Some(key) = key.filter(|key| !view.selection.contains(key)) {
                requests.select(view.selection.clicked(key, extend));
            }
        }
        if response.clicked() {
            match tracks.key_at(pointer) {
                Some(Item { part: Part::Key { frame, .. }, .. }) if response.double_clicked() => requests.seek(frame),
                Some(key) => requests.select(view.selection.clicked(key, extend)),
                None => requests.seek(scale.frame(pointer.x).round()),
            }
        }
        match (&self.drag, origin) {
            (Some(Drag::Playhead), _) if response.dragged() => requests.seek(scale.frame(pointer.x).round()),
            (Some(Drag::Keys), Some(origin)) if response.dragged() => {
                let by = (scale.frame(pointer.x) - scale.frame(origin.x)).round();
                requests.preview("Move Keys", move |shot, selection| {
                    keys::retime_selected(shot, selection, |frame| frame + by)
                });
            }
            _ => self.drag = None,
        }
    }
}
