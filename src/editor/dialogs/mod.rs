//! The dialogs that stop everything else until they are answered.

mod export;
mod file;

pub(crate) use file::{FileDialog, Purpose};

use super::files::Leaving;
use super::theme::{color, size};
use super::widgets::{button, primary_button, row_in};
use eframe::egui::{Align, Color32, Context, Frame, Id, Key, Modal, Ui, vec2};
use std::path::PathBuf;

pub(crate) enum Dialog {
    Unsaved { name: String, leaving: Leaving },
    File(FileDialog),
}

pub(crate) enum Answer {
    Cancel,
    Save,
    Discard,
    File(PathBuf),
}

impl Dialog {
    pub fn show(&mut self, ctx: &Context) -> Option<Answer> {
        let frame = Frame::popup(&ctx.global_style()).fill(color::PANEL).inner_margin(16).corner_radius(8);
        let id = Id::unique(("dialog", std::mem::discriminant(self)));
        let modal = Modal::new(id).frame(frame).backdrop_color(Color32::from_black_alpha(130));
        let shown = modal.show(ctx, |ui| match self {
            Self::Unsaved { name, .. } => ask_to_save(ui, name),
            Self::File(dialog) => dialog.show(ui),
        });
        shown.inner.or_else(|| ctx.input(|input| input.key_pressed(Key::Escape)).then_some(Answer::Cancel))
    }
}

fn ask_to_save(ui: &mut Ui, name: &str) -> Option<Answer> {
    ui.set_width(360.0);
    ui.heading(format!("Save the changes to {name}?"));
    ui.add_space(6.0);
    ui.weak("If you don't, they will be lost.");
    let (mut left, mut right) = footer(ui);
    let is_entered = ui.input(|input| input.key_pressed(Key::Enter)) && ui.memory(|memory| memory.focused().is_none());
    let answers = [
        (primary_button(&mut right, "Save").clicked() || is_entered, Answer::Save),
        (button(&mut right, "Cancel").clicked(), Answer::Cancel),
        (button(&mut left, "Don't Save").clicked(), Answer::Discard),
    ];
    answers.into_iter().find_map(|(is_given, answer)| is_given.then_some(answer))
}

/// The rows of buttons at the bottom left and the bottom right.
fn footer(ui: &mut Ui) -> (Ui, Ui) {
    ui.add_space(16.0);
    ui.spacing_mut().item_spacing.x = size::PADDING;
    let (_, rect) = ui.allocate_space(vec2(ui.available_width(), size::ROW));
    (row_in(ui, rect, Align::Min), row_in(ui, rect, Align::Max))
}
