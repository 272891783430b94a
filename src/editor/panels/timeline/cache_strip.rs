//! The strip along the foot of the ruler that shows what is frozen, and how far a long simulation has got.

use super::scale::TimeScale;
use crate::editor::document::View;
use crate::editor::widgets::landmark;
use crate::editor::widgets::theme::{color, font};
use crate::readable::round_to;
use eframe::egui::{Align2, Rect, Ui, vec2};

const HEIGHT: f32 = 4.0;

pub(super) fn paint(ui: &Ui, ruler: Rect, lanes: Rect, scale: &TimeScale, view: &View) {
    let (Some(bake), painter) = (view.bake, ui.painter_at(ruler.union(lanes))) else { return };
    let ([first, last], strip) = (view.shot.frames, ruler.with_min_y(ruler.bottom() - HEIGHT));
    let between = |rect: Rect, from: f64, to: f64| rect.with_min_x(scale.x(from)).with_max_x(scale.x(to));
    if let Some(ready) = view.baker.simulated_until() {
        painter.rect_filled(between(strip, first, last), 0, color::SIMULATED.gamma_multiply(0.2));
        painter.rect_filled(between(strip, first, ready), 0, color::SIMULATED);
        landmark(ui, between(strip, first, ready), &format!("Simulated up to frame {}", ready.floor()));
    }
    if let Some(until) = bake.frozen_until() {
        let end = bake.first_showing(until);
        let (band, wash) = (between(strip, first, end), between(lanes, first, end));
        painter.rect_filled(band, 0, color::FROZEN);
        painter.rect_filled(wash, 0, color::FROZEN.gamma_multiply(0.07));
        painter.vline(band.right(), strip.top()..=lanes.bottom(), (1.0, color::FROZEN.gamma_multiply(0.6)));
        if wash.width() > 60.0 {
            painter.text(
                wash.right_bottom() - vec2(6.0, 4.0),
                Align2::RIGHT_BOTTOM,
                "Frozen",
                font::SMALL,
                color::FROZEN,
            );
        }
        landmark(ui, band, &format!("Frozen up to frame {}", round_to(until, 2)));
    }
}
