//! Headings that open and close the rows under them.

use super::{Form, GUTTER};
use crate::editor::widgets::icons::Icon;
use crate::editor::widgets::layout::text_in;
use crate::editor::widgets::theme::{color, font};
use eframe::egui::{Align, Rect, Role, Sense, WidgetInfo, pos2, vec2};

impl Form<'_> {
    /// Makes `rect` open and close something, and paints its arrow. Gives whether it is open.
    fn fold(&self, rect: Rect, name: &str, starts_open: bool) -> bool {
        let id = self.ui.scope_id().with(("fold", name));
        let response = self.ui.interact(rect, id, Sense::click());
        let is_open = self.ui.data(|data| data.get_temp(id)).unwrap_or(starts_open) != response.clicked();
        self.ui.data_mut(|data| data.insert_temp(id, is_open));
        response.widget_info(|| WidgetInfo::selected(Role::DisclosureTriangle, true, is_open, name));
        let ink = if response.hovered() || response.has_focus() { color::BRIGHT } else { color::MUTED };
        let arrow = if is_open { Icon::Down } else { Icon::Right };
        arrow.paint(self.ui.painter(), pos2(rect.left() + 14.0, rect.center().y), ink);
        is_open
    }

    /// A quiet row that hides those that are seldom needed. Gives whether it is open.
    pub fn disclosure(&mut self, text: &str) -> bool {
        self.named_disclosure(text, "")
    }

    /// The same, with a name that the user gave it after the text.
    pub fn named_disclosure(&mut self, text: &str, name: &str) -> bool {
        let Some(rect) = self.steady_row("", text) else { return false };
        let shown = if name.is_empty() { text.to_owned() } else { format!("{text}: {name}") };
        text_in(self.ui.painter(), rect.with_min_x(rect.left() + 18.0), Align::Min, &shown, font::SMALL, color::MUTED);
        self.fold(rect.with_min_x(rect.left() - 8.0), text, false)
    }

    /// A heading that folds. Gives whether it is open.
    pub fn section(&mut self, title: &str) -> bool {
        self.named_section(title, "")
    }

    /// The same, with a name that the user gave it after the title.
    pub fn named_section(&mut self, title: &str, name: &str) -> bool {
        if !self.admit(self.ui.scope_id().with(("section", title))) {
            return false;
        }
        let text = if name.is_empty() { title.to_owned() } else { format!("{title}: {name}") };
        let row = self.take_row(28.0);
        self.ui.painter().rect_filled(row.with_max_y(row.bottom() - 1.0), 0, color::HEADER);
        text_in(self.ui.painter(), row.shrink2(vec2(GUTTER, 0.0)), Align::Min, &text, font::strong(12.0), color::TEXT);
        let is_open = self.fold(row, &format!("{title} section"), true);
        if is_open {
            self.gap();
        }
        is_open
    }
}
