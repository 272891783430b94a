//! Menu items, and the button that drops a list of them.

use super::buttons::Face;
use super::icons::Icon;
use super::layout::text_in;
use super::theme::{color, font, size};
use crate::editor::commands::Requests;
use crate::editor::commands::{Command, Groups};
use crate::editor::document::DocumentView;
use crate::shot::Color;
use eframe::egui::containers::menu::SubMenu;
use eframe::egui::{Align, Button, Popup, Rect, Response, Role, ScrollArea, Sense, Ui, WidgetInfo, pos2, vec2};

const MENU_WIDTH: f32 = 232.0;

/// One line of a menu.
fn menu_row(ui: &mut Ui, icon: Option<Icon>, label: &str, shortcut: &str) -> Response {
    let (rect, response) = ui.allocate_exact_size(vec2(MENU_WIDTH, size::ROW), Sense::click());
    response.widget_info(|| WidgetInfo::labeled(Role::MenuItem, ui.is_enabled(), label));
    if response.hovered() || response.has_focus() {
        ui.painter().rect_filled(rect, size::CORNER, color::CHOSEN);
    }
    if let Some(icon) = icon {
        icon.paint(ui.painter(), pos2(rect.left() + 13.0, rect.center().y), color::TEXT);
    }
    let text = rect.with_min_x(rect.left() + 28.0).with_max_x(rect.right() - size::PADDING);
    let room = text.with_max_x(text.right() - 6.5 * shortcut.chars().count() as f32);
    text_in(ui.painter(), room, Align::Min, label, font::BODY, color::TEXT);
    text_in(ui.painter(), text, Align::Max, shortcut, font::SMALL, color::MUTED);
    response
}

/// A line that opens a menu of `commands` beside it.
fn submenu(ui: &mut Ui, view: &DocumentView, requests: &mut Requests, label: &str, commands: Vec<Command>) {
    let row = ui.add_enabled_ui(!commands.is_empty(), |ui| menu_row(ui, None, label, "")).inner;
    Icon::Right.paint(ui.painter(), row.rect.right_center() - vec2(12.0, 0.0), color::MUTED);
    SubMenu::new().show(ui, &row, |ui| command_groups(ui, view, requests, &[commands]));
}

/// A line of a list, as wide as there is room for, with a quiet `note` after its label and `aside` at its end.
pub(crate) fn list_row(ui: &mut Ui, icon: Option<Icon>, [label, note, aside]: [&str; 3], is_chosen: bool) -> Response {
    let (rect, row) = ui.allocate_exact_size(vec2(ui.available_width(), size::ROW), Sense::click());
    row.widget_info(|| WidgetInfo::selected(Role::ListItem, ui.is_enabled(), is_chosen, label));
    if is_chosen || row.hovered() || row.has_focus() {
        ui.painter().rect_filled(rect, size::CORNER, if is_chosen { color::CHOSEN } else { color::CONTROL });
    }
    let mut text = rect.shrink2(vec2(size::PADDING, 0.0));
    if let Some(icon) = icon {
        icon.paint(ui.painter(), pos2(rect.left() + 14.0, rect.center().y), color::MUTED);
        text.min.x = rect.left() + 30.0;
    }
    let end = if note.is_empty() { text.right() - 6.5 * aside.len() as f32 } else { text.center().x + 24.0 };
    text_in(ui.painter(), text.with_max_x(end), Align::Min, label, font::BODY, color::TEXT);
    text_in(ui.painter(), text.with_min_x(end + size::PADDING), Align::Min, note, font::SMALL, color::MUTED);
    text_in(ui.painter(), text, Align::Max, aside, font::SMALL, color::MUTED);
    row
}

/// A quiet heading over a list.
pub(crate) fn caption(ui: &mut Ui, text: &str) {
    let (_, rect) = ui.allocate_space(vec2(ui.available_width(), 28.0));
    text_in(ui.painter(), rect.with_min_y(rect.top() + 6.0), Align::Min, text, font::strong(11.0), color::MUTED);
}

/// The items of a menu, in groups with a line between them.
pub(crate) fn command_groups(
    ui: &mut Ui,
    view: &DocumentView,
    requests: &mut Requests,
    groups: &[impl AsRef<[Command]>],
) {
    ui.spacing_mut().item_spacing.y = 0.0;
    for (index, group) in groups.iter().enumerate() {
        if index > 0 {
            let (_, gap) = ui.allocate_space(vec2(MENU_WIDTH, 5.0));
            ui.painter().hline(gap.x_range(), gap.center().y, (1.0, color::HOVER));
        }
        // A menu with every shape in it would be higher than a small window.
        if matches!(group.as_ref(), [Command::AddSet(_), ..]) && groups.len() > 1 {
            submenu(ui, view, requests, "Shapes", group.as_ref().to_vec());
            submenu(ui, view, requests, "Props", Command::ready_made(true).collect());
            submenu(ui, view, requests, "Structures", Command::ready_made(false).collect());
            continue;
        }
        group.as_ref().iter().for_each(|command| command_item(ui, view, requests, *command));
        if group.as_ref().contains(&Command::Open) {
            submenu(ui, view, requests, "Open Recent", Command::recent_files(view).collect());
            submenu(ui, view, requests, "Open Example", Command::examples().collect());
        }
    }
}

/// A row of titles that each drop a menu.
pub(crate) fn menu_titles(ui: &mut Ui, menus: &[(&str, Groups)], view: &DocumentView, requests: &mut Requests) {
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
        Popup::menu(title).gap(4.0).show(|ui| command_groups(ui, view, requests, groups));
    }
}

fn command_item(ui: &mut Ui, view: &DocumentView, requests: &mut Requests, command: Command) {
    let icon = Icon::of_added(command).or(command.is_on(view).then_some(Icon::Check));
    let (label, shortcut) = (command.label_in(view), command.shortcut_text(ui.ctx(), view.preferences().keymap));
    let row = ui.add_enabled_ui(command.is_enabled(view), |ui| menu_row(ui, icon, &label, &shortcut)).inner;
    let tip = match command {
        Command::OpenRecent(index) => view.preferences().recent[index].to_string_lossy(),
        _ => command.tip().into(),
    };
    if (if tip.is_empty() { row } else { row.on_hover_text(&*tip).on_disabled_hover_text(tip) }).clicked() {
        requests.run(command);
    }
}

/// Shows `current` in `rect`, and gives the index of another option when one is picked.
pub(crate) fn dropdown(ui: &Ui, rect: Rect, name: &str, current: &str, options: &[&str]) -> Option<usize> {
    let response = ui.interact(rect, ui.scope_id().with(("dropdown", name)), Sense::click());
    response.widget_info(|| WidgetInfo {
        current_text_value: Some(current.to_owned()),
        ..WidgetInfo::labeled(Role::ComboBox, true, name)
    });
    let is_lit = response.hovered() || response.has_focus();
    ui.painter().rect_filled(rect, size::CORNER, if is_lit { color::HOVER } else { color::CONTROL });
    let text = rect.with_min_x(rect.left() + size::PADDING).with_max_x(rect.right() - 20.0);
    text_in(ui.painter(), text, Align::Min, current, font::BODY, color::TEXT);
    Icon::Down.paint(ui.painter(), pos2(rect.right() - 11.0, rect.center().y), color::MUTED);
    let mut picked = None;
    Popup::menu(&response).show(|ui| {
        ScrollArea::vertical().max_height(14.0 * size::ROW + 32.0).show(ui, |ui| {
            for (index, option) in options.iter().enumerate() {
                if menu_row(ui, (*option == current).then_some(Icon::Check), option, "").clicked() {
                    picked = Some(index);
                }
            }
        });
    });
    picked
}

/// Swatches of the objects' colours, with a lighter and a darker row. Gives the one that was picked.
pub(super) fn palette(ui: &mut Ui) -> Option<[u8; 3]> {
    let shades = [(color::BRIGHT, 0.45), (color::BRIGHT, 0.0), (color::WELL, 0.45)];
    let (_, area) = ui.allocate_space(vec2(Color::PALETTE.len() as f32, shades.len() as f32) * size::ROW);
    let mut picked = None;
    for (row, (towards, share)) in shades.into_iter().enumerate() {
        for (column, base) in Color::PALETTE.into_iter().enumerate() {
            let fill = color::from_srgb(base.0).lerp_to_gamma(towards, share);
            let corner = area.min + vec2(column as f32, row as f32) * size::ROW;
            let swatch = Rect::from_min_size(corner, vec2(size::ROW, size::ROW)).shrink(1.0);
            if Face::new(None, "", fill).show_in(ui, swatch, &String::from(Color(color::to_srgb(fill)))).clicked() {
                picked = Some(color::to_srgb(fill));
            }
        }
    }
    picked
}
