//! The properties of the active object, or else of the shot.
//!
//! Each section edits a copy. If the copy ends up different, it replaces the original in one undo step.

mod angles;
mod body;
mod copies;
mod cue_tip;
mod direction;
mod frozen;
mod gltf;
mod ground;
mod key_list;

mod cutting;
mod keys_segment;
mod linked;
mod marker_row;
mod orient;
mod path;
mod pictures;
mod pin_list;
mod point_list;
mod pool_shot;
mod pool_table;
mod prop;
mod rig;
mod rig_segment;
mod set;
mod set_parts;
mod set_place;
mod shake;
mod shape;
mod shot;
mod spline_segment;
mod surface;
mod target;
mod throw_segment;
mod throw_spin;
mod track;
mod visible;

use crate::edit::place::Locator;
use crate::edit::sets::SetKind;
use crate::edit::{layouts, sharing};
use crate::editor::commands::Command;
use crate::editor::commands::ViewportCommand;
use crate::editor::document::DocumentView;
use crate::editor::document::GltfDocument;

use crate::edit::selection::{Item, Part};
use crate::edit::templates::BodyKind;
use crate::editor::commands::{Request, Requests};
use crate::editor::document::View;
use crate::editor::document::problem;
use crate::editor::widgets::theme::{color, font};
use crate::editor::widgets::{ClockTag, Form, Icon, panel_header, text_in};
use crate::shot::{BallisticSegment, Color, Object, Segment, Visible};
use eframe::egui::{Align, Color32, Frame, Panel, Rect, ScrollArea, Ui, pos2};

const MOST_PROBLEMS: usize = 3;

/// What the sections of an object share.
struct Inspected<'a> {
    view: &'a View<'a>,
    requests: &'a mut Requests,
    /// The object as it is in the shot.
    locator: Locator<'a>,
    /// What to select once the edit is made.
    select: Option<Part>,
    /// A new end for the shot, if the edit needs more frames.
    last_frame: Option<f64>,
}

impl<'a> Inspected<'a> {
    /// The names of the other objects.
    fn others(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        let own = self.locator.object.name.as_str();
        self.view.shot.objects.iter().map(|object| object.name.as_str()).filter(move |name| *name != own)
    }

    /// Marks the row that its error is about, in a segment or else outside them all.
    fn mark_fault(&self, form: &mut Form, segment: Option<usize>) {
        let name = self.locator.object.name.as_str();
        let error = self.view.baker.error().filter(|error| error.object() == Some(name)).or(self.view.failure(name));
        form.faults = error.and_then(|error| problem::row_at_fault(error, segment)).into_iter().collect();
    }

    /// A button for one of the viewport's commands, where it applies.
    fn offer(&mut self, form: &mut Form, command: ViewportCommand, icon: Icon) {
        let command = Command::Viewport(command);
        if command.is_enabled(&self.view.into()) && form.button(icon, command.label()) {
            self.requests.run(command);
        }
    }
}

pub(crate) fn show(ui: &mut Ui, view: &DocumentView, requests: &mut Requests) {
    if ui.rect_contains_pointer(ui.max_rect()) {
        requests.hint(&[("Drag a number", "Change it"), ("Shift", "Slowly"), ("Click", "Type"), ("Esc", "Cancel")]);
    }
    let header = panel_header(ui);
    match view {
        DocumentView::Shot(view) => show_shot(ui, header, view, requests),
        DocumentView::Gltf(view) => show_gltf(ui, header, view.file, requests),
    }
}

fn show_gltf(ui: &mut Ui, header: Rect, file: &GltfDocument, requests: &mut Requests) {
    ScrollArea::vertical().auto_shrink(false).show(ui, |ui| Form::steady(ui, |form| gltf::show(form, file, requests)));
    let ball = file.rows.iter().find(|row| Some(row.node) == file.choices.ball);
    let (icon, name) = ball.map_or((Icon::File, "glTF file"), |row| (Icon::Ball, &row.name));
    title(ui, header, icon, color::MUTED, name);
}

fn show_shot(ui: &mut Ui, header: Rect, view: &View, requests: &mut Requests) {
    // At the foot, so that no field moves under the pointer when a drag causes an error or fixes one.
    let failures = view.bake.iter().flat_map(|bake| &bake.failures);
    let own = failures.filter(|failure| {
        view.selection.active().is_some_and(|item| item.object == view.shot.original_of(&failure.object))
    });
    let errors = view.baker.error().into_iter().chain(own.map(|failure| &failure.error)).take(MOST_PROBLEMS);
    let foot = Panel::bottom("problem").frame(Frame::NONE).resizable(false).show_separator_line(false).min_size(0.0);
    foot.show(ui, |ui| errors.for_each(|error| Form::new(ui).problem(&problem::describe(error, view.shot))));
    if let Some(set) = view.selection.active().and_then(|item| view.shot.set(&item.object)) {
        ScrollArea::vertical()
            .id_salt("set")
            .auto_shrink(false)
            .show(ui, |ui| Form::steady(ui, |form| set::show(form, view, requests, set)));
        return title(ui, header, SetKind::of(set).into(), color::MUTED, &set.name);
    }
    if let Some(table) = view.selection.active().and_then(|item| view.shot.table(&item.object)) {
        let scroll = ScrollArea::vertical().id_salt("table").auto_shrink(false);
        scroll.show(ui, |ui| Form::steady(ui, |form| pool_table::show(form, view, requests, table)));
        return title(ui, header, Icon::Pool, color::MUTED, &table.name);
    }
    let active = view.active_object().map(|object| object.name.as_str());
    let index = view.shot.objects.iter().position(|object| Some(object.name.as_str()) == active);
    ScrollArea::vertical().id_salt((view.document.name(), index)).auto_shrink(false).show(ui, |ui| match index {
        Some(index) => Form::steady(ui, |form| show_object(form, view, requests, index)),
        None => Form::steady(ui, |form| shot::show(form, view, requests)),
    });
    match index.map(|index| (&view.shot.objects[index], index)) {
        Some((object, index)) => {
            let tint = color::from_srgb(object.color_at(index).0);
            let name = match view.selected_objects().count() - 1 {
                0 => object.name.clone(),
                more => format!("{} and {more} more", object.name),
            };
            title(ui, header, BodyKind::of(&object.body).into(), tint, &name);
        }
        None => title(ui, header, Icon::Shot, color::MUTED, "Shot"),
    }
}

fn title(ui: &Ui, header: Rect, icon: Icon, tint: Color32, text: &str) {
    icon.paint(ui.painter(), pos2(header.left() + 8.0, header.center().y), tint);
    text_in(ui.painter(), header.with_min_x(header.left() + 24.0), Align::Min, text, font::strong(12.0), color::TEXT);
}

fn show_object(form: &mut Form, view: &View, requests: &mut Requests, index: usize) {
    let original = &view.shot.objects[index];
    let mut draft = original.clone();
    form.clock = ClockTag::of(view.shot, original);
    let mut inspected = Inspected { view, requests, locator: view.locate(original), select: None, last_frame: None };
    form.gap();
    inspected.mark_fault(form, None);
    identity(form, &mut inspected, &mut draft, index);
    frozen::remind(form, view, &original.name);
    path::position(form, &mut inspected, &mut draft);
    body::show(form, &mut inspected, &mut draft);
    form.gap();
    path::show(form, &mut inspected, &mut draft);
    direction::chosen(form, &mut inspected, &mut draft);
    orient::show(form, &mut inspected, &mut draft);
    ground::show(form, view.shot, &mut draft);
    if draft.collide && form.section("Surface") {
        surface::show(form, "Surface", &mut draft.surface);
        form.note("It acts on the thrown balls that hit this.");
    }
    if form.section("Rig") {
        rig::parent(form, view, inspected.requests, &original.name);
        form.switch("Real time", &mut draft.real_time, "Ignore slow motion");
        form.tip("Its keys count frames of the output, so a camera can circle a frozen ball");
    }

    if BodyKind::of(&draft.body) != BodyKind::Camera && draft.pool_segments().next().is_none() || draft.copies.is_some()
    {
        let copied = copies::Original { name: &original.name, appears: &mut draft.appears, copies: &mut draft.copies };
        copies::show(form, view, inspected.requests, copied);
        if let Some(Segment::Ballistic(BallisticSegment { from: Some(from), .. })) = draft.path.first_mut() {
            layouts::lift_over_fill(from, &original.copies, &draft.copies);
        }
        if let Some(chosen) = draft.chosen.as_mut().filter(|_| draft.copies.is_none()) {
            chosen.copy = None;
        }
    }
    let select = inspected.select.map(|part| Item::new(&original.name, part));
    let last_frame = inspected.last_frame.unwrap_or(view.shot.frames[1]);
    match (form.change.take().filter(|_| draft != *original), select) {
        (Some(change), select) => {
            let (original, others) = (original.clone(), view.selected_names());
            requests.change(change, move |shot, selection| {
                let is_other = |it: &&mut Object| it.name != original.name && others.contains(&it.name) && !it.locked;
                shot.objects
                    .iter_mut()
                    .filter(is_other)
                    .for_each(|other| sharing::share_with_object(&original, &draft, other));
                shot.frames[1] = last_frame;
                if let Some(item) = select {
                    *selection = item.into();
                }
                shot.replace(draft);
            });
        }
        (None, Some(item)) => requests.select(item),
        (None, None) => {}
    }
}

fn identity(form: &mut Form, inspected: &mut Inspected, object: &mut Object, index: usize) {
    if let Some(to) = form.text("Name", &object.name) {
        inspected.requests.push(Request::Rename { object: object.name.clone(), to });
    }
    let mut tint = object.color_at(index).0;
    if form.color("Colour", &mut tint) {
        object.color = Some(Color(tint));
    }
    if tint != object.default_color(index).0 && form.gutter_button(Icon::Undo, "Reset Colour") {
        object.color = None;
    }
    if BodyKind::of(&object.body) != BodyKind::Camera || object.visible != Visible::default() {
        visible::show(form, &mut object.visible, inspected.view.frame);
    }
}
