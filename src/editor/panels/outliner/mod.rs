//! The list of objects, with their keys and spline points.

mod hierarchy;
mod tree;

use crate::edit::Channel;
use crate::editor::commands::menus::{OUTLINER_MENU, menu_named};
use crate::editor::document::DocumentView;
use crate::editor::document::{GltfDocument, GltfRequest};

use crate::edit::sets::SetKind;

use crate::edit::selection::{Item, Part, Selection};
use crate::edit::templates::{BodyKind, SegmentKind};
use crate::editor::commands::{Request, Requests};
use crate::editor::document::View;
use crate::editor::document::problem;
use crate::editor::widgets::theme::{color, font, size};
use crate::editor::widgets::{Icon, command_groups, icon_button, panel_header, text_field, text_in};
use crate::readable::round_to;
use crate::shot::Object;
use eframe::egui::{Align, Color32, Id, Popup, Rect, Response, Role, ScrollArea, Sense, Ui, WidgetInfo, pos2, vec2};
use hierarchy::depth;
use tree::{Fold, OutlinerRow, Tree};

/// How far a child is set in from its parent.
const INDENT: f32 = 14.0;

#[derive(Default)]
pub(crate) struct Outliner {
    tree: Tree,
    /// The active item on the last frame. A new one is scrolled into view.
    active: Option<Item>,
    /// How far the rows are scrolled, in points.
    scroll: f32,
    renaming: Option<Renaming>,
}

struct Renaming {
    /// A whole thing, or a segment.
    item: Item,
    has_begun: bool,
}

impl Outliner {
    pub fn start_renaming(&mut self, view: &View) {
        let Some(active) = view.selection.active() else { return };
        let mut item = Item::whole(&active.object);
        let has_several = view.active_object().is_some_and(|object| object.path.len() > 1);
        if has_several && matches!(active.part, Part::Segment(_)) {
            item.part = active.part;
            self.tree.set_open(Fold::Children, &item.object, true);
            self.tree.set_open(Fold::Path, &item.object, true);
        }
        self.renaming = Some(Renaming { item, has_begun: false });
    }

    pub fn show(&mut self, ui: &mut Ui, view: &DocumentView, requests: &mut Requests) {
        if ui.rect_contains_pointer(ui.max_rect()) {
            requests.hint(&[
                ("Click", "Select"),
                ("Shift+Click", "Range"),
                ("Ctrl+Click", "Extend"),
                ("Drag", "Parent"),
                ("Double-click", "Rename"),
                ("Right-click", "Menu"),
            ]);
        }
        let header = panel_header(ui);
        text_in(
            ui.painter(),
            header.translate(vec2(4.0, 0.0)),
            Align::Min,
            "Outliner",
            font::strong(12.0),
            color::TEXT,
        );
        match view {
            DocumentView::Shot(view) => self.show_shot(ui, header, view, requests),
            DocumentView::Gltf(view) => node_rows(ui, view.file, requests),
        }
    }

    fn show_shot(&mut self, ui: &mut Ui, header: Rect, view: &View, requests: &mut Requests) {
        let add =
            icon_button(ui, end_slot(header.expand2(vec2(4.0, 0.0)), 0), Icon::Plus, color::MUTED, "Add to the shot");
        Popup::menu(&add).show(|ui| command_groups(ui, &view.into(), requests, menu_named("Add")));
        ui.add_space(4.0);

        let background = ui.interact(ui.available_rect_before_wrap(), ui.scope_id().with("background"), Sense::CLICK);
        if background.clicked() {
            requests.select(Selection::default());
        }
        let before = std::mem::replace(&mut self.active, view.selection.active().cloned());
        let to_rename = self.renaming.as_ref().filter(|it| !it.has_begun).map(|it| it.item.clone());
        let wanted = to_rename.or(self.active.clone().filter(|_| self.active != before));
        wanted.iter().for_each(|item| self.tree.reveal(view.shot, &item.object));
        let rows = self.tree.rows(view);
        // The background lies under every row.
        let bottom = background.rect.top() + rows.len() as f32 * size::ROW;
        if ui.ctx().pointer_latest_pos().is_some_and(|pointer| pointer.y > bottom) {
            hierarchy::drag_to_parent(ui, &background, view, requests, None);
        }
        background.context_menu(|ui| command_groups(ui, &view.into(), requests, menu_named("Add")));
        if view.is_empty() {
            let room = background.rect.shrink(16.0).translate(vec2(0.0, size::ROW));
            let hint = "Nothing here yet. Add a ball, a camera or a paper plane from the bar above.";
            let galley = ui.painter().layout(hint.to_owned(), font::SMALL, color::MUTED, room.width());
            ui.painter().galley(room.min, galley, color::MUTED);
        }

        let mut scroll = ScrollArea::vertical().auto_shrink(false);
        let place = |item: &Item| rows.iter().position(|row| row.item(view.shot).as_ref() == Some(item));
        if let Some(row) = wanted.and_then(|item| place(&item).or(place(&Item::whole(&item.object)))) {
            let top = row as f32 * size::ROW;
            scroll = scroll.vertical_scroll_offset(self.scroll.max(top + size::ROW - ui.available_height()).min(top));
        }
        let scrolled = scroll.show_rows(ui, size::ROW, rows.len(), |ui, visible| {
            for row in &rows[visible] {
                let rect = ui.allocate_space(vec2(ui.available_width(), size::ROW)).1.shrink2(vec2(4.0, 0.0));
                match *row {
                    OutlinerRow::Shot => shot_row(ui, rect, view, requests),
                    OutlinerRow::Set(index) => {
                        let set = &view.shot.sets[index];
                        let icon = if set.is_prop() { Icon::Prop } else { SetKind::of(set).into() };
                        self.scenery_row(ui, rect, view, requests, icon, &set.name);
                    }
                    OutlinerRow::Table(index) => {
                        self.scenery_row(ui, rect, view, requests, Icon::Pool, &view.shot.tables[index].name)
                    }
                    OutlinerRow::Item(index, Part::Whole) => self.object_row(ui, rect, view, requests, index),
                    OutlinerRow::Item(index, part) => {
                        self.part_row(ui, rect, view, requests, &view.shot.objects[index], part)
                    }
                    OutlinerRow::Path(index) => self.path_row(ui, rect, view, &view.shot.objects[index]),
                }
            }
        });
        self.scroll = scrolled.state.clamped_offset().y;
    }

    fn scenery_row(
        &mut self,
        ui: &mut Ui,
        rect: Rect,
        view: &View,
        requests: &mut Requests,
        icon: Icon,
        name: &String,
    ) {
        let row = self.item_row(ui, rect, (name, "scenery"), view, requests, Item::whole(name));
        let rect = rect.with_min_x(rect.left() + INDENT * depth(view, name) as f32);
        hierarchy::drag_to_parent(ui, &row, view, requests, Some(name));
        let slot = hierarchy::flags(ui, |slot| end_slot(rect, slot), 0, view, requests, name);
        warn(ui, end_slot(rect, slot), row, view, name);
        self.name(ui, rect, view, requests, (icon, color::MUTED), name);
    }

    fn object_row(&mut self, ui: &mut Ui, rect: Rect, view: &View, requests: &mut Requests, index: usize) {
        let object = &view.shot.objects[index];
        let (name, kind) = (&object.name, BodyKind::of(&object.body));
        let row = self.item_row(ui, rect, (index, "row"), view, requests, Item::whole(name));
        let rect = rect.with_min_x(rect.left() + INDENT * depth(view, name) as f32);
        hierarchy::drag_to_parent(ui, &row, view, requests, Some(name));
        let slot = hierarchy::flags(
            ui,
            |slot| end_slot(rect, slot),
            usize::from(kind == BodyKind::Camera),
            view,
            requests,
            name,
        );
        ui.push_id(index, |ui| {
            self.arrow(ui, rect, Fold::of(view.shot, name), name, name);
            if kind == BodyKind::Camera {
                let is_through = view.through == Some(name);
                let ink = if is_through { color::ACCENT } else { color::FAINT };
                if icon_button(ui, end_slot(rect, 0), Icon::Eye, ink, &format!("Look through {name}")).clicked() {
                    requests.push(Request::LookThrough((!is_through).then(|| name.clone())));
                }
            }
        });
        warn(ui, end_slot(rect, slot), row, view, name);
        self.name(ui, rect, view, requests, (kind.into(), color::from_srgb(object.color_at(index).0)), name);
    }

    /// A row's icon and name, which is a field while it is being renamed.
    fn name(
        &mut self,
        ui: &mut Ui,
        rect: Rect,
        view: &View,
        requests: &mut Requests,
        icon: (Icon, Color32),
        name: &str,
    ) {
        let ink = if view.selection.touches(name) { color::BRIGHT } else { color::TEXT };
        let copies = view.shot.all_copies().find(|(original, _)| *original == name);
        let text = copies.map_or(name.to_owned(), |(_, copies)| format!("{name}  ×{}", copies.number()));
        let label = paint_label(ui, rect, 30.0, icon, &text, ink);

        if let Some(to) = self.new_name(ui, label.with_max_x(rect.right()), &Item::whole(name), name) {
            requests.push(Request::Rename { object: name.to_owned(), to });
        }
    }

    /// A field over the name of what is being renamed. Gives what was entered.
    fn new_name(&mut self, ui: &mut Ui, label: Rect, item: &Item, name: &str) -> Option<String> {
        let renaming = self.renaming.as_mut().filter(|renaming| renaming.item == *item)?;
        let (id, is_first) = (Id::unique("rename"), !std::mem::replace(&mut renaming.has_begun, true));
        let typed = text_field(ui, label.with_min_x(label.left() - 4.0).shrink(1.0), id, "New name", name, is_first);
        if !is_first && !ui.memory(|memory| memory.has_focus(id)) {
            self.renaming = None;
        } else if is_first {
            ui.memory_mut(|memory| memory.request_focus(id));
        }
        typed
    }

    /// The arrow at the start of a row. `what` names that which it folds.
    fn arrow(&mut self, ui: &Ui, row: Rect, fold: Fold, object: &str, what: &str) {
        let is_open = self.tree.is_open(fold, object);
        let (icon, verb) = if is_open { (Icon::Down, "Fold") } else { (Icon::Right, "Unfold") };
        if icon_button(ui, row.with_max_x(row.left() + 20.0), icon, color::FAINT, &format!("{verb} {what}")).clicked() {
            self.tree.set_open(fold, object, !is_open);
        }
    }

    fn path_row(&mut self, ui: &Ui, rect: Rect, view: &View, object: &Object) {
        let rect = rect.with_min_x(rect.left() + INDENT * (depth(view, &object.name) + 1) as f32);
        self.arrow(ui, rect, Fold::Path, &object.name, &format!("the path of {}", object.name));
        paint_label(ui, rect, 30.0, (Icon::KeyOutline, color::FAINT), "Path", color::MUTED);
    }

    fn part_row(&mut self, ui: &mut Ui, rect: Rect, view: &View, requests: &mut Requests, object: &Object, part: Part) {
        let (icon, text) = match part {
            Part::Point { index, .. } => ((Icon::Point, color::MUTED), format!("Point {}", index + 1)),
            Part::Key { channel: channel @ (Channel::Gaze | Channel::Target(_)), frame } => {
                ((Icon::KeyOutline, color::KEY), format!("{} on {frame}", channel.label()))
            }
            Part::Key { frame, .. } => ((Icon::KeyOutline, color::KEY), format!("Frame {frame}")),
            Part::Aim { aim, .. } => ((Icon::Point, color::MUTED), aim.label().to_owned()),
            Part::Segment(index) => {
                let (kind, name) = (SegmentKind::of(&object.path[index]), object.path[index].name());
                let text = if name.is_empty() { format!("Path {}", index + 1) } else { name.to_owned() };
                ((kind.into(), color::MUTED), text)
            }
            Part::Whole | Part::Shot(_) => return,
        };
        let item = Item::new(&object.name, part);
        self.item_row(ui, rect, format!("{} {part:?}", object.name), view, requests, item.clone());
        let is_under_path = Fold::of(view.shot, &object.name) == Fold::Children;
        let is_under_segment = object.path.len() > 1 && !matches!(part, Part::Segment(_));
        let levels = depth(view, &object.name) + usize::from(is_under_path) + usize::from(is_under_segment);
        let label = paint_label(ui, rect, 48.0 + INDENT * levels as f32, icon, &text, color::MUTED);
        if let Part::Segment(index) = part
            && let Some(name) = self.new_name(ui, label.with_max_x(rect.right()), &item, object.path[index].name())
        {
            requests.edit(format!("Rename {text}"), move |shot, _| {
                let segment = shot.object_mut(&item.object).and_then(|object| object.path.get_mut(index));
                segment.into_iter().for_each(|segment| name.trim().clone_into(segment.name_mut()));
            });
        }
    }

    /// A row that selects an item, and has its menu.
    fn item_row(
        &mut self,
        ui: &Ui,
        rect: Rect,
        salt: impl std::hash::Hash + std::fmt::Debug,
        view: &View,
        requests: &mut Requests,
        item: Item,
    ) -> Response {
        let is_selected = view.selection.contains(&item);
        let row = row_background(ui, rect, ui.scope_id().with(salt), &format!("Select {}", item.label()), is_selected);
        let is_folded_in = |other: &Item| {
            !self.tree.is_open(Fold::Children, &item.object)
                && view.shot.ancestry(&other.object).any(|above| above == item.object)
        };
        let holds_selected = || view.selection.touches(&item.object) || view.selection.iter().any(is_folded_in);
        if item.part == Part::Whole && !is_selected && holds_selected() {
            ui.painter().rect_filled(rect, size::CORNER, color::CHOSEN.gamma_multiply(0.45));
        }
        if row.double_clicked() && matches!(item.part, Part::Whole | Part::Segment(_)) {
            self.renaming = Some(Renaming { item: item.clone(), has_begun: false });
        }
        if row.clicked() || row.secondary_clicked() && !is_selected {
            requests.select(self.tree.clicked(view, item, ui.input(|input| input.modifiers)));
        }
        row.context_menu(|ui| command_groups(ui, &view.into(), requests, OUTLINER_MENU));
        row
    }
}

/// Marks the row of something that could not be baked.
fn warn(ui: &Ui, slot: Rect, row: Response, view: &View, name: &str) {
    if let Some(error) = view.failure(name) {
        Icon::Warning.paint(ui.painter(), slot.center(), color::WARNING);
        row.on_hover_text(problem::describe(error, view.shot));
    }
}

/// The nodes of a glTF file, of which one can be picked as the ball.
fn node_rows(ui: &mut Ui, file: &GltfDocument, requests: &mut Requests) {
    requests.hints.truncate(if ui.rect_contains_pointer(ui.max_rect()) { 1 } else { usize::MAX });
    ui.add_space(4.0);
    ScrollArea::vertical().auto_shrink(false).show_rows(ui, size::ROW, file.rows.len(), |ui, visible| {
        for row in &file.rows[visible] {
            let rect = ui.allocate_space(vec2(ui.available_width(), size::ROW)).1.shrink2(vec2(4.0, 0.0));
            let (id, is_picked) = (ui.scope_id().with(row.node), file.choices.ball == Some(row.node));
            if row_background(ui, rect, id, &format!("Select {}", row.name), is_picked).clicked() {
                requests.push(Request::Gltf(GltfRequest::Pick(Some(row.node))));
            }
            let icon = match (row.is_ball, row.has_mesh) {
                (true, _) => (Icon::Ball, color::KEY),
                (_, true) => (Icon::Model, color::MUTED),
                _ => (Icon::Point, color::FAINT),
            };
            let ink = if is_picked { color::BRIGHT } else { color::TEXT };
            paint_label(ui, rect, 14.0 + 12.0 * row.depth.min(8) as f32, icon, &row.name, ink);
        }
    });
}

fn shot_row(ui: &mut Ui, rect: Rect, view: &View, requests: &mut Requests) {
    if row_background(ui, rect, Id::unique("shot row"), "Shot settings", view.selection.active().is_none()).clicked() {
        requests.select(Selection::default());
    }
    paint_label(ui, rect, 14.0, (Icon::Shot, color::MUTED), "Shot", color::TEXT);
    let rate = format!("{} fps", round_to(view.shot.fps.per_second(), 3));
    text_in(ui.painter(), rect.shrink2(vec2(size::PADDING, 0.0)), Align::Max, &rate, font::SMALL, color::MUTED);
}

fn row_background(ui: &Ui, rect: Rect, id: Id, name: &str, is_selected: bool) -> Response {
    let row = ui.interact(rect, id, Sense::click_and_drag());
    row.widget_info(|| WidgetInfo::selected(Role::TreeItem, true, is_selected, name));
    if is_selected || row.hovered() || row.has_focus() {
        ui.painter().rect_filled(rect, size::CORNER, if is_selected { color::CHOSEN } else { color::CONTROL });
    }
    row
}

/// Paints an icon `indent` into a row with text after it, and gives the text's place.
fn paint_label(ui: &Ui, row: Rect, indent: f32, (icon, tint): (Icon, Color32), text: &str, ink: Color32) -> Rect {
    icon.paint(ui.painter(), pos2(row.left() + indent, row.center().y), tint);
    let place = row.with_min_x(row.left() + indent + 15.0).with_max_x(row.right() - size::ROW);
    text_in(ui.painter(), place, Align::Min, text, font::BODY, ink);
    place
}

/// The place of a small button, counting from the right of a row.
fn end_slot(row: Rect, index: usize) -> Rect {
    let centre = pos2(row.right() - size::ROW * (index as f32 + 0.5), row.center().y);
    Rect::from_center_size(centre, vec2(size::CONTROL, size::CONTROL))
}
