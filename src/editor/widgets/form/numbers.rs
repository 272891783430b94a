//! Rows that edit numbers, vectors and angles.

use super::{Form, cell};
use crate::editor::widgets::clock_tag::ClockTag;
use crate::editor::widgets::fields::{Quantity, number_field};
use crate::editor::widgets::icons::Icon;
use crate::editor::widgets::layout::text_in;
use crate::editor::widgets::theme::{AXIS_NAMES, color, font, size};
use eframe::egui::{Align, CornerRadius, Rect};
use glam::{DQuat, DVec4, EulerRot};

impl Form<'_> {
    fn number_in(&mut self, rect: Rect, label: &str, value: &mut f64, quantity: Quantity) -> bool {
        let name = self.name(label);
        let response = number_field(self.ui, rect, &name, value, quantity);
        self.add_field(response.id, rect);
        if let Some(clock) = self.clock.filter(|_| quantity.is_frame() && rect.width() > 2.5 * ClockTag::WIDTH) {
            clock.show(self.ui, rect, &name);
        }
        self.set(label, response.changed(), response.dragged())
    }

    pub fn number(&mut self, label: &str, value: &mut f64, quantity: Quantity) -> bool {
        let Some(rect) = self.steady_row(label, "") else { return false };
        self.number_in(rect, label, value, quantity)
    }

    /// A whole number.
    pub fn count(&mut self, label: &str, value: &mut u32, range: std::ops::RangeInclusive<u32>) -> bool {
        let mut shown = f64::from(*value);
        let quantity = Quantity::new("", 0.1, 0).within((*range.start()).into(), (*range.end()).into());
        let has_changed = self.number(label, &mut shown, quantity);
        *value = shown.round() as u32;
        has_changed
    }

    /// A share from 0 to `most`, which is shown in percent.
    pub fn percent(&mut self, label: &str, share: &mut f64, most: f64) {
        let mut shown = 100.0 * *share;
        if self.number(label, &mut shown, Quantity::new(" %", 0.1, 1).within(0.0, 100.0 * most)) {
            *share = crate::readable::round_to(shown / 100.0, 9).min(most);
        }
    }

    /// Three numbers side by side, which are not an X, a Y and a Z.
    pub fn numbers(&mut self, label: &str, names: [&str; 3], values: &mut [f64; 3], quantity: Quantity) -> bool {
        let Some(rect) = self.steady_row(label, "") else { return false };
        let field = |place| {
            self.number_in(cell(rect, place, 3), &format!("{label} {}", names[place]), &mut values[place], quantity)
        };
        [0, 1, 2].map(field).contains(&true)
    }

    /// A number that is automatic until it is ticked, when it starts from `start`.
    pub fn optional_number(&mut self, label: &str, value: &mut Option<f64>, start: f64, quantity: Quantity) {
        let Some(rect) = self.steady_row(label, "") else { return };
        let (tick, field) = rect.split_left_right_at_x(rect.left() + size::ROW);
        if self.tick_box(tick, &format!("Custom {label}"), value.is_some()) {
            *value = value.xor(Some(start));
        }
        match value {
            Some(value) => _ = self.number_in(field, label, value, quantity),
            None => text_in(self.ui.painter(), field, Align::Min, "Automatic; tick to set", font::BODY, color::FAINT),
        }
    }

    /// A number that is `usual` until it is changed, and then has a button to reset it.
    pub fn number_or(&mut self, label: &str, value: &mut Option<f64>, usual: f64, quantity: Quantity) {
        let mut shown = value.unwrap_or(usual);
        if self.number(label, &mut shown, quantity) {
            *value = Some(shown).filter(|shown| *shown != usual);
        }
        if value.is_some() && self.gutter_button(Icon::Undo, &format!("Reset {label}")) {
            *value = None;
        }
    }

    /// A first and a last frame.
    pub fn frame_range(&mut self, [first, last]: &mut [f64; 2], least_length: f64) {
        let [least, most] = Quantity::FRAME.range;
        let rect = self.row("Frames");
        self.number_in(cell(rect, 0, 2), "Start", first, Quantity::FRAME.within(least, *last - least_length));
        self.number_in(cell(rect, 1, 2), "End", last, Quantity::FRAME.within(*first + least_length, most));
    }

    pub fn vector(&mut self, label: &str, value: &mut [f64; 3], quantity: Quantity) -> bool {
        let mut parts = value.map(Some);
        let is_changed = self.partial_vector(label, &mut parts, quantity, [""; 3]);
        *value = parts.map(Option::unwrap_or_default);
        is_changed
    }

    /// X, Y and Z. An axis with no value shows `absent` instead.
    pub fn partial_vector(
        &mut self,
        label: &str,
        value: &mut [Option<f64>; 3],
        quantity: Quantity,
        absent: [&str; 3],
    ) -> bool {
        let Some(rect) = self.steady_row(label, "") else { return false };
        let mut is_changed = false;
        for (axis, value) in value.iter_mut().enumerate() {
            let field = cell(rect, axis, 3);
            let Some(value) = value else {
                self.ui.painter().rect_filled(field, size::CORNER, color::HEADER);
                text_in(self.ui.painter(), field, Align::Center, absent[axis], font::SMALL, color::FAINT);
                continue;
            };
            // Only the sign of degrees is small enough to fit beside three numbers.
            let quantity = if quantity.unit.starts_with(' ') { quantity.with_unit("") } else { quantity };
            is_changed |= self.number_in(field, &format!("{label} {}", AXIS_NAMES[axis]), value, quantity);
            let corners = CornerRadius { nw: size::CORNER, sw: size::CORNER, ..CornerRadius::ZERO };
            let stripe = self.ui.painter().with_clip_rect(field.with_max_x(field.left() + 2.0));
            stripe.rect_filled(field, corners, color::AXES[axis].gamma_multiply(0.8));
        }
        is_changed
    }

    /// A quaternion, shown as turns about Z, then X, then Y.
    pub fn angles(&mut self, label: &str, rotation: &mut [f64; 4]) -> bool {
        let turn = DQuat::from_vec4(DVec4::from(*rotation).normalize_or(DVec4::W));
        let turn_of = |degrees: [f64; 3]| {
            let [x, y, z] = degrees.map(f64::to_radians);
            DQuat::from_euler(EulerRot::YXZ, y, x, z)
        };
        // Many angles give one rotation. Those that were typed are shown for as long as they give this one.
        let id = self.ui.scope_id().with(("angles", label));
        let typed = self.ui.data(|data| data.get_temp(id)).filter(|it| turn_of(*it).dot(turn).abs() > 1.0 - 1e-12);
        let (y, x, z) = turn.to_euler(EulerRot::YXZ);
        let mut degrees = typed.unwrap_or([x, y, z].map(f64::to_degrees));
        let is_changed = self.vector(label, &mut degrees, Quantity::DEGREES);
        if is_changed {
            self.ui.data_mut(|data| _ = data.insert_temp(id, degrees));
            *rotation = turn_of(degrees).to_array();
        }
        is_changed
    }
}
