//! Fields for a number and for a line of text.

use super::theme::{color, size};
use crate::readable::round_to;
use eframe::egui::text::{CCursor, CCursorRange};
use eframe::egui::{Align2, DragValue, Id, Key, Margin, Rect, Response, RichText, TextEdit, Ui, vec2};
use eframe::egui::{Direction, Event, Layout, UiBuilder};
use std::cell::Cell;

/// How a kind of number is shown, dragged and bounded.
#[derive(Clone, Copy)]
pub(crate) struct Quantity {
    pub unit: &'static str,
    /// How much it changes for each point that it is dragged.
    pub speed: f64,
    pub decimals: usize,
    pub range: [f64; 2],
}

impl Quantity {
    pub const METRES: Self = Self::new(" m", 0.01, 3);
    pub const SIZE: Self = Self::new(" m", 0.005, 4).within(1e-4, 1e5);
    pub const SPEED: Self = Self::new(" m/s", 0.02, 2);
    pub const DEGREES: Self = Self::new("°", 0.5, 1);
    pub const FRAME: Self = Self::new("", 0.25, 2);
    pub const RATIO: Self = Self::new("", 0.005, 3);

    pub const fn new(unit: &'static str, speed: f64, decimals: usize) -> Self {
        Self { unit, speed, decimals, range: [-1e9, 1e9] }
    }

    pub const fn within(self, least: f64, most: f64) -> Self {
        Self { range: [least, most], ..self }
    }

    pub const fn over(self, range: std::ops::RangeInclusive<f64>) -> Self {
        self.within(*range.start(), *range.end())
    }

    pub const fn with_unit(self, unit: &'static str) -> Self {
        Self { unit, ..self }
    }

    /// Rounded, unless it is short enough to have been typed, and so to fit in its field.
    fn shown(self, value: f64) -> f64 {
        const SHORT: usize = 6;
        let tidy = round_to(value, 9);
        if tidy.to_string().len() <= SHORT { tidy } else { round_to(value, self.decimals as i32) }
    }

    pub(super) fn is_frame(self) -> bool {
        (self.unit, self.speed) == (Self::FRAME.unit, Self::FRAME.speed)
    }
}

/// A number field that has the keyboard.
#[derive(Clone, Copy)]
struct Entry {
    /// The value when typing began. A bake or playback may change the real one, which must not replace the text.
    start: f64,
    is_typed_in: bool,
    /// When it was last shown.
    pass: u64,
}

/// A number to drag or to type into. The response is changed only if the number is.
pub(crate) fn number_field(ui: &mut Ui, rect: Rect, name: &str, value: &mut f64, quantity: Quantity) -> Response {
    // Going by its name, and not by its place, it keeps the keyboard when rows come and go above it.
    let id = ui.scope_id().with(("number", name));
    let layout = Layout::centered_and_justified(Direction::TopDown);
    let mut place = ui.new_child(UiBuilder::new().scope_id(id).max_rect(rect).layout(layout));
    // A field that was taken off the screen while it had the keyboard has left its entry behind.
    let pass = ui.ctx().cumulative_pass_nr();
    let entry = ui.data(|data| data.get_temp::<Entry>(id)).filter(|entry| entry.pass + 1 == pass);
    let start = entry.map_or(*value, |entry| entry.start);
    let (mut edited, was_read) = (start, Cell::new(false));
    let field = DragValue::new(&mut edited)
        .speed(quantity.speed)
        .range(quantity.range[0]..=quantity.range[1])
        .clamp_existing_to_range(false)
        .update_while_editing(false)
        .clip_text(true)
        .min_size(rect.size())
        .suffix(RichText::new(quantity.unit).color(color::MUTED))
        .custom_formatter(|value, _| quantity.shown(value).to_string())
        .custom_parser(|text| parse_number(text, quantity.unit).inspect(|_| was_read.set(true)));
    place.spacing_mut().button_padding = vec2(2.0, 2.0);
    let mut response = place.add(field).accessible_name(name);
    if response.dragged() && quantity.is_frame() && edited != start {
        edited = edited.round();
    }
    let has_text = |event: &Event| matches!(event, Event::Text(_) | Event::Paste(_));
    let is_typed_in = entry.is_some_and(|entry| entry.is_typed_in || ui.input(|it| it.events.iter().any(has_text)));
    // Passing through a field reads back its rounded text, which is no edit.
    let is_moved = edited != start && (response.dragged() || edited != quantity.shown(start));
    let is_changed = edited != *value && (is_moved || is_typed_in && was_read.get());
    match ui.memory(|memory| memory.has_focus(response.id)) {
        true => ui.data_mut(|data| _ = data.insert_temp(id, Entry { start: edited, is_typed_in, pass })),
        false => ui.data_mut(|data| data.remove::<Entry>(id)),
    }
    response.flags.set(eframe::egui::response::Flags::CHANGED, is_changed);
    if is_changed {
        *value = edited;
    }
    response
}

/// Takes a decimal comma, the field's own unit, and a fraction such as 16/9 or 16:9.
fn parse_number(text: &str, unit: &str) -> Option<f64> {
    let text = text.trim().trim_end_matches(unit.trim()).replace(',', ".").replace('−', "-");
    let number = |text: &str| text.trim().parse::<f64>().ok();
    match text.split_once(['/', ':']) {
        Some((above, below)) => Some(number(above)? / number(below)?),
        None => number(&text),
    }
    .filter(|number| number.is_finite())
}

/// A line of text. Gives what was typed when the field is left, unless by Escape. `take_focus` selects it all.
pub(crate) fn text_field(ui: &mut Ui, rect: Rect, id: Id, name: &str, text: &str, take_focus: bool) -> Option<String> {
    let draft_id = id.with("draft");
    let draft = ui.data_mut(|data| data.remove_temp::<String>(draft_id));

    let mut draft = draft.unwrap_or_else(|| text.to_owned());
    if take_focus {
        focus_on(ui, id, [0, draft.chars().count()]);
    }
    let field = TextEdit::singleline(&mut draft)
        .id(id)
        .char_limit(200)
        .align(Align2::LEFT_CENTER)
        .margin(Margin::symmetric(size::PADDING as i8, 2));
    let response = ui.place(rect, field).accessible_name(name);
    if response.has_focus() {
        ui.data_mut(|data| data.insert_temp(draft_id, draft.clone()));
    }
    (response.lost_focus() && draft != text && !ui.input(|input| input.key_pressed(Key::Escape))).then_some(draft)
}

/// Gives a text field the keyboard, with the characters from `start` to `end` selected.
pub(crate) fn focus_on(ui: &Ui, id: Id, [start, end]: [usize; 2]) {
    ui.memory_mut(|memory| memory.request_focus(id));
    let mut state = TextEdit::load_state(ui.ctx(), id).unwrap_or_default();
    state.cursor.set_char_range(Some(CCursorRange::two(CCursor::new(start), CCursor::new(end))));
    state.store(ui.ctx(), id);
}
