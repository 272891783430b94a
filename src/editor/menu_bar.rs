//! The menus and tools across the top.

use super::command::{Command, MENUS};
use super::edit::generators::Preset;
use super::edit::sets::SetKind;
use super::edit::tables::Layout;
use super::edit::templates::BodyKind;
use super::requests::{Requests, View};
use super::theme::{color, font, size};
use super::widgets::{Icon, command_button, command_item, menu_gap, row_in, submenu, text_in, tool_button};
use eframe::egui::{Align, Button, Popup, Response, Ui, vec2};

/// In a narrower window the tools show only their icons.
const WIDTH_FOR_WORDS: f32 = 1200.0;

pub(crate) fn show(ui: &mut Ui, view: &View, requests: &mut Requests) {
    let bar = ui.max_rect().shrink2(vec2(size::PADDING, 0.0));
    let mut left = row_in(ui, bar, Align::Min);
    let (_, logo) = left.allocate_space(vec2(size::ROW, size::ROW));
    Icon::Ball.paint(left.painter(), logo.center(), color::KEY);
    menus(&mut left, MENUS, view, requests);
    divider(&mut left);
    command_button(&mut left, view, requests, Command::Undo, Icon::Undo);
    command_button(&mut left, view, requests, Command::Redo, Icon::Redo);
    divider(&mut left);
    let bodies = BodyKind::ALL.map(|kind| (Command::Add(kind), kind.into(), kind.label()));
    let sets = SetKind::ALL.map(|kind| (Command::AddSet(kind), kind.into(), kind.label()));
    let generators = [
        (Command::AddPreset(Preset::ThrownBall), Icon::Throw, "Throw"),
        (Command::AddTable(Layout::ALL[1]), Icon::Pool, "Pool"),
    ];
    let tools = match view.gltf() {
        Some(_) => vec![(Command::AddRoll, Icon::Ball, "Add Roll"), (Command::ShowBefore, Icon::Eye, "Before")],
        None => bodies.into_iter().chain(generators).chain(sets).collect(),
    };
    for (command, icon, word) in tools {
        // Scenery gives up its words first, to leave room for the file's name.
        let needed = if matches!(command, Command::AddSet(_)) { WIDTH_FOR_WORDS + 200.0 } else { WIDTH_FOR_WORDS };
        tool_button(&mut left, view, requests, command, icon, if bar.width() < needed { "" } else { word });
    }

    let mut right = row_in(ui, bar, Align::Max);
    let (finish, word) = if view.gltf().is_some() { (Command::Save, "Save") } else { (Command::Export, "Export") };
    tool_button(&mut right, view, requests, finish, Icon::Export, word);
    let between = bar.with_min_x(left.min_rect().right() + 16.0).with_max_x(right.min_rect().left() - 16.0);
    let state = if view.document.has_unsaved_changes() { "  •  Unsaved" } else { "" };
    text_in(ui.painter(), between, Align::Max, &(view.document.name() + state), font::BODY, color::MUTED);
}

pub(crate) fn menus(ui: &mut Ui, menus: &[(&str, &[&[Command]])], view: &View, requests: &mut Requests) {
    let title =
        |(title, _): &(&str, _)| ui.add(Button::new(*title).frame_when_inactive(false).min_size(vec2(0.0, size::ROW)));
    let titles: Vec<Response> = menus.iter().map(title).collect();
    let is_open = |title: &Response| Popup::is_id_open(&title.ctx, Popup::default_response_id(title));
    // With one menu open, pointing at another opens that instead.
    if titles.iter().any(is_open)
        && let Some(title) = titles.iter().find(|title| title.contains_pointer() && !is_open(title) && !title.clicked())
        && ui.input(|input| input.pointer.is_moving() && !input.pointer.any_down())
    {
        Popup::open_id(ui.ctx(), Popup::default_response_id(title));
    }
    for (title, (_, groups)) in titles.iter().zip(menus) {
        Popup::menu(title).gap(4.0).show(|ui| {
            ui.spacing_mut().item_spacing.y = 0.0;
            for (index, group) in groups.iter().enumerate() {
                if index > 0 {
                    menu_gap(ui);
                }
                group.iter().for_each(|command| command_item(ui, view, requests, *command));
                if group.contains(&Command::Open) {
                    submenu(ui, view, requests, "Open Recent", &Command::recent_files(view).collect::<Vec<_>>());
                    submenu(ui, view, requests, "Open Example", &Command::examples().collect::<Vec<_>>());
                }
            }
        });
    }
}

fn divider(ui: &mut Ui) {
    let (_, rect) = ui.allocate_space(vec2(9.0, 16.0));
    ui.painter().vline(rect.center().x, rect.y_range(), (1.0, color::HOVER));
}
