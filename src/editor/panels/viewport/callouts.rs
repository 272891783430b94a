//! Says, in the viewport, why a selected throw or a pool shot cannot be made.

use super::projector::Projector;
use crate::edit::selection::{Aim, Part};
use crate::editor::document::View;
use crate::editor::document::problem;
use crate::editor::widgets::landmark;
use crate::editor::widgets::theme::{color, font, size};
use crate::error::{Error, PlaceStep};
use crate::shot::Segment;
use eframe::egui::{Pos2, Rect, Shape, Stroke, StrokeKind, Ui, vec2};

const WIDTH: f32 = 220.0;

pub(super) fn paint(ui: &Ui, view: &View, projector: &Projector) {
    let is_searching = view.baker.is_busy() && view.bake.is_some_and(|bake| bake.has_unfinished_search());
    for object in view.selected_objects().filter(|_| !is_searching) {
        let Some(error) = view.failure(&object.name) else { continue };
        let [_, _, _, PlaceStep::Index(segment), within @ ..] = error.place() else { continue };
        // A pin that is missed is explained where it is.
        if matches!(within, [PlaceStep::Field(field), ..] if field == "pins") {
            continue;
        }
        let segment = *segment;
        let Some(Segment::Ballistic(throw)) = object.path.get(segment) else { continue };
        let locator = view.locate(object);
        let launch = locator.launch(segment, throw);
        let target = locator.part(Part::Aim { segment, aim: Aim::Target }, view.frame).unwrap_or(launch);
        let Some(anchor) = projector.project(target) else { continue };
        if let Some(start) = projector.project(launch) {
            ui.painter().extend(Shape::dashed_line(&[start, anchor], Stroke::new(1.25, color::WARNING), 5.0, 4.0));
            ui.painter().circle_stroke(start, 6.0, Stroke::new(1.25, color::WARNING));
        }
        card(ui, projector, anchor, error);
    }
}

/// An error's cause and remedy, on a card below `anchor`.
pub(super) fn card(ui: &Ui, projector: &Projector, anchor: Pos2, error: &Error) {
    let text = problem::advice(error);
    let galley = ui.painter().layout(text.clone(), font::SMALL, color::WARNING, WIDTH);
    let margin = vec2(size::PADDING, 6.0);
    let extent = galley.size() + 2.0 * margin;
    let corner = (anchor + vec2(-extent.x / 2.0, 28.0))
        .min(projector.rect.max - extent - margin)
        .max(projector.rect.min + margin);
    let card = Rect::from_min_size(corner, extent);
    ui.painter().rect(card, size::CORNER, color::PANEL, (1.0, color::WARNING.gamma_multiply(0.5)), StrokeKind::Inside);
    ui.painter().galley(corner + margin, galley, color::WARNING);
    landmark(ui, card, &text);
}
