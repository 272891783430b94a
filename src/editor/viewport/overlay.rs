//! The controls that float over the viewport, and the mask round a camera's picture.

use crate::editor::command::Command;
use crate::editor::requests::{Request, Requests, View};
use crate::editor::theme::{color, size};
use crate::editor::widgets::{Icon, command_button, dropdown, row_in};
use eframe::egui::{Align, Color32, Painter, Rect, Sense, StrokeKind, Ui, vec2};

const OWN_VIEW: &str = "Perspective";

pub(super) fn show(ui: &mut Ui, viewport: Rect, view: &View, requests: &mut Requests) {
    let bar = Rect::from_min_size(viewport.min + vec2(size::PADDING, size::PADDING), vec2(234.0, 30.0));
    ui.interact(bar, ui.scope_id().with("overlay"), Sense::CLICK | Sense::DRAG);
    ui.painter().rect_filled(bar, 6, color::PANEL.gamma_multiply(0.92));
    let mut row = row_in(ui, bar.shrink(3.0), Align::Min);
    row.spacing_mut().item_spacing.x = 2.0;

    let cameras = view.bake.iter().flat_map(|bake| &bake.objects).filter(|object| object.lens.is_some());
    let options: Vec<&str> = [OWN_VIEW].into_iter().chain(cameras.map(|camera| camera.name.as_str())).collect();
    let (_, place) = row.allocate_space(vec2(116.0, size::ROW));
    if let Some(index) = dropdown(&row, place, "Point of view", view.through.unwrap_or(OWN_VIEW), &options) {
        requests.push(Request::LookThrough((index > 0).then(|| options[index].to_owned())));
    }
    for (command, icon) in [
        (Command::LookThrough, Icon::Camera),
        (Command::Trails, Icon::Trail),
        (Command::Grid, Icon::Grid),
        (Command::FrameSelection, Icon::Frame),
    ] {
        command_button(&mut row, view, requests, command, icon);
    }
}

/// Dims all that is outside a camera's picture.
pub(super) fn paint_gate(painter: &Painter, viewport: Rect, gate: Rect) {
    painter.rect_stroke(gate, 0, (viewport.size().max_elem(), Color32::from_black_alpha(150)), StrokeKind::Outside);
    painter.rect_stroke(gate, 0, (1.0, color::FAINT), StrokeKind::Outside);
}
