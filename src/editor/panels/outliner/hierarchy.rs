//! Parenting by dragging rows, and the marks of what is hidden or locked.

use crate::edit::parenting;
use crate::editor::commands::Requests;
use crate::editor::document::View;
use crate::editor::widgets::theme::{color, size};
use crate::editor::widgets::{Icon, icon_button};
use eframe::egui::{Rect, Response, StrokeKind, Ui};

/// The names of the rows that are being dragged.
struct Dragged(Vec<String>);

/// How many parents are above it. It is 0 if one of them is missing, or they go round in a circle.
pub(super) fn depth(view: &View, name: &str) -> usize {
    if view.shot.parent_of(name).is_none() {
        return 0;
    }
    let above: Vec<&str> = view.shot.ancestry(name).skip(1).collect();
    let is_top = |name: &&str| view.shot.object(name).is_some_and(|object| object.parent.is_none());
    if above.last().is_some_and(is_top) { above.len() } else { 0 }
}

/// Lets a row be dragged, and dropped on. With no `name` it is the background, and a drop there unparents.
pub(super) fn drag_to_parent(ui: &Ui, row: &Response, view: &View, requests: &mut Requests, name: Option<&String>) {
    if let Some(name) = name.filter(|name| row.drag_started() && view.shot.table(name).is_none()) {
        let all = if view.selection.touches(name) { view.selected_names() } else { vec![name.clone()] };
        row.dnd_set_drag_payload(Dragged(all));
    }
    let can_carry = |dragged: &Dragged| {
        let is_clear = |name: &String| view.shot.ancestry(name).all(|it| dragged.0.iter().all(|own| own != it));
        name.is_none_or(|name| view.shot.object(name).is_some() && is_clear(name))
    };
    if !row.dnd_hover_payload::<Dragged>().is_some_and(|it| can_carry(&it)) {
        return;
    }
    if name.is_some() {
        ui.painter().rect_stroke(row.rect, size::CORNER, (1.5, color::ACCENT), StrokeKind::Inside);
    }
    if let Some((dragged, bake)) = row.dnd_release_payload::<Dragged>().zip(view.bake.cloned()) {
        let (parent, frame) = (name.cloned(), view.own_frame(None, view.playback.frame()));
        requests.edit(if parent.is_some() { "Parent" } else { "Unparent" }, move |shot, _| {
            dragged.0.iter().for_each(|child| parenting::set_parent(shot, &bake, child, parent.as_deref(), frame));
        });
    }
}

/// A button for each of hidden and locked that it is, from the slot `first` on. Gives the next free slot.
pub(super) fn flags(
    ui: &mut Ui,
    slot: impl Fn(usize) -> Rect,
    first: usize,
    view: &View,
    requests: &mut Requests,
    name: &str,
) -> usize {
    let marks = [(view.is_hidden(name), Icon::Hidden, "Show"), (view.is_locked(name), Icon::Lock, "Unlock")];
    let mut next = first;
    for (_, icon, verb) in marks.into_iter().filter(|(is_set, ..)| *is_set) {
        let label = format!("{verb} {name}");
        if ui.push_id(&label, |ui| icon_button(ui, slot(next), icon, color::MUTED, &label)).inner.clicked() {
            let (name, shows) = (name.to_owned(), verb == "Show");
            requests.edit(label, move |shot, _| {
                shot.flags_mut()
                    .filter(|(own, ..)| **own == name)
                    .for_each(|(_, hidden, locked)| *(if shows { hidden } else { locked }) = false);
            });
        }
        next += 1;
    }
    next
}
