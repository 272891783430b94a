//! Finding any command by typing a little of its name.

use super::answer::Answer;
use crate::editor::commands::Command;
use crate::editor::document::DocumentView;
use crate::editor::widgets::theme::{color, font, size};
use crate::editor::widgets::{list_row, text_in};
use eframe::egui::{Align, Id, Key, Margin, Modifiers, ScrollArea, TextEdit, Ui, vec2};

const ROWS: f32 = 11.0;

#[derive(Default)]
pub(crate) struct Palette {
    query: String,
    chosen: usize,
}

impl Palette {
    pub(super) fn show(&mut self, ui: &mut Ui, view: &DocumentView) -> Option<Answer> {
        ui.set_width(460.0);
        let [up, down, enter] = [Key::ArrowUp, Key::ArrowDown, Key::Enter]
            .map(|key| ui.input_mut(|input| input.count_and_consume_key(Modifiers::NONE, key)));
        let id = Id::unique("palette query");
        if !ui.memory(|memory| memory.has_focus(id)) {
            ui.memory_mut(|memory| memory.request_focus(id));
        }
        let field = TextEdit::singleline(&mut self.query).id(id).hint_text("Type a command").char_limit(80);
        let field =
            ui.add(field.desired_width(f32::INFINITY).margin(Margin::symmetric(8, 6))).accessible_name("Command");
        let found = search(view, &self.query);
        let start = if field.changed() { 0 } else { self.chosen };
        self.chosen = (start + down).saturating_sub(up).min(found.len().saturating_sub(1));

        ui.add_space(6.0);
        ui.spacing_mut().item_spacing.y = 0.0;
        let mut picked = found.get(self.chosen).copied().filter(|_| enter > 0);
        let height = ROWS * size::ROW;
        ScrollArea::vertical().auto_shrink(false).min_scrolled_height(height).max_height(height).show(ui, |ui| {
            for (index, command) in found.iter().enumerate() {
                let (label, keys) =
                    (command.label_in(view), command.shortcut_text(ui.ctx(), view.preferences().keymap));
                let row = |ui: &mut Ui| list_row(ui, None, [&label, command.menu(), &keys], index == self.chosen);
                let row = ui.add_enabled_ui(command.is_enabled(view), row).inner;
                if index == self.chosen && (up + down > 0 || field.changed()) {
                    row.scroll_to_me(None);
                }
                if row.clicked() {
                    picked = Some(*command);
                }
            }
        });
        let tip = found.get(self.chosen).map_or("No command has those words.", |command| command.tip());
        let (_, line) = ui.allocate_space(vec2(ui.available_width(), size::ROW));
        text_in(ui.painter(), line.translate(vec2(size::PADDING, 6.0)), Align::Min, tip, font::SMALL, color::MUTED);
        picked.filter(|command| command.is_enabled(view)).map(Answer::Run)
    }
}

/// The commands that have every word, best first: by their names, and then by their menus and tips.
fn search(view: &DocumentView, query: &str) -> Vec<Command> {
    let query = query.trim().to_lowercase();
    let has_words = |text: &str| query.split_whitespace().all(|word| text.contains(word));
    let rank = |command: Command| {
        let label = command.label_in(view).to_lowercase();
        let all = format!("{label} {} {}", command.menu(), command.tip()).to_lowercase();
        let tests =
            [label.trim_end_matches('…') == query, label.starts_with(&query), has_words(&label), has_words(&all)];
        let quality = tests.into_iter().position(|passes| passes)?;
        // A name that was typed in full comes first even if it is greyed out, so that Enter runs nothing else.
        // A word that is also in the name of a file or an example is meant for the command.
        let is_file = matches!(command, Command::OpenExample(_) | Command::OpenRecent(_));
        Some(((quality > 0, !command.is_enabled(view), quality > 2, is_file, quality), command))
    };
    let commands = Command::all()
        .chain(Command::recent_files(view))
        .chain(Command::examples())
        .chain([true, false].into_iter().flat_map(Command::ready_made));
    let mut found: Vec<_> = commands.filter(|command| *command != Command::Palette).filter_map(rank).collect();
    found.sort_by_key(|(rank, _)| *rank);
    found.into_iter().map(|(_, command)| command).collect()
}
