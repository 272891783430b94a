//! The copies of an object, a set or a piece: how many, where they stand, and how they differ.

use super::linked::link;
use super::point_list::{self, PointAction};
use crate::edit::import::ImportKind;
use crate::edit::layouts::{self, LayoutKind};
use crate::edit::selection::Part;
use crate::edit::{points, tracks};
use crate::editor::commands::{Command, Request, Requests, ViewportCommand};
use crate::editor::document::{Import, ToolChoice, View};
use crate::editor::widgets::{Form, Icon, Quantity};
use crate::limits;
use crate::shot::{Body, Color, Copies, FileUse, Layout};
use glam::DVec3;

/// What has the copies.
pub(super) struct Original<'a> {
    pub name: &'a str,
    pub appears: &'a mut Option<f64>,
    pub copies: &'a mut Option<Copies>,
}

/// Gives what to select.
pub(super) fn show(form: &mut Form, view: &View, requests: &mut Requests, original: Original) -> Option<Part> {
    let Original { name, appears, copies } = original;
    if !form.section("Copies") {
        return None;
    }
    let (set, object) = (view.shot.set(name), view.shot.object(name));
    form.optional_number("Appears on", appears, view.frame, Quantity::FRAME);
    form.tip("Before this frame it is neither seen nor met");
    let selected: Vec<usize> = set.into_iter().flat_map(|set| tracks::selected(set, view.selection)).collect();
    // A set stands on its origin, and needs room to tumble about that.
    let size = view.size_of_first(name);
    let room = if set.is_some() { size.with_y(2.0 * size.y).length() } else { size.x };
    let is_ball = object.is_some_and(|it| matches!(it.body, Body::Ball { .. }));
    let has_handles = set.is_some_and(|set| set.shape.track().is_none());
    let select = form.group("Copies", 0, |form| arrangement(form, copies, size, &selected, Some(room)));
    let Some(copies) = copies else {
        form.gap();
        return None;
    };
    let draw = Command::Viewport(ViewportCommand::Use(ToolChoice::DrawCopies));
    if form.button(Icon::Pencil, draw.label()) {
        requests.run(draw);
    }
    form.group("Copies", 0, |form| {
        form.number("Delay", &mut copies.delay, Quantity::new(" frames", 0.01, 3).over(Copies::DELAYS));
        form.tip("Each comes this much later than the one before, which pours them");
        if object.is_some_and(|it| it.is_thrown_ball()) {
            form.percent("Vary launch", &mut copies.spread, 1.0);
        }
        if is_ball || set.is_some() {
            form.percent("Vary size", &mut copies.size_spread, *Copies::SIZE_SPREADS.end());
        }
        if set.is_some() {
            form.number("Tumble", &mut copies.tumble, Quantity::DEGREES.over(Copies::TUMBLES));
            form.tip("Each is turned by up to this much, about any axis");
        }
        form.count("Seed", &mut copies.seed, 0..=999_999);
        if is_ball {
            form.switch("Numbered", &mut copies.numbered, "Each shows its number");
        }
        if set.is_none_or(|set| set.shape.file().is_none()) {
            colors(form, &mut copies.colors);
        }
        if is_ball || set.is_some_and(|set| set.shape.file().is_none()) {
            picture(form, view, requests, copies);
        }
    });
    if form.button(Icon::Copies, Command::MakeSeparate.label()) {
        requests.run(Command::MakeSeparate);
    }
    form.gap();
    select.filter(|_| has_handles)
}

/// How many there are, and where. One of them is of this `size`. `selected` are points of their path.
///
/// With no `room` that each needs for it, they cannot be scattered.
pub(super) fn arrangement(
    form: &mut Form,
    copies: &mut Option<Copies>,
    size: DVec3,
    selected: &[usize],
    room: Option<f64>,
) -> Option<Part> {
    let kind = LayoutKind::of(copies.as_ref());
    let labels = LayoutKind::ALL.map(LayoutKind::label);
    let picked = form.dropdown("Layout", kind.label(), &labels[..labels.len() - usize::from(room.is_none())]);
    if let Some(picked) = picked.map(|place| LayoutKind::ALL[place]).filter(|picked| *picked != kind) {
        *copies = picked.arrange(copies.take(), size, room.unwrap_or_default());
    }
    let (copies, most) = (copies.as_mut()?, limits::OBJECTS as u32);
    let number = copies.number();
    match copies.count {
        0 => form.readout("Count", &number.to_string()),
        _ => _ = form.count("Count", &mut copies.count, 1..=most),
    }
    if copies.layout.is_none() && copies.fill.is_none() || copies.offset != [0.0; 3] {
        form.vector("Step", &mut copies.offset, Quantity::METRES);
        form.tip("From one to the next");
    }
    if let Some(fill) = &mut copies.fill {
        form.vector("Fill", fill, Quantity::METRES.over(Copies::FILLS));
        form.tip("They are scattered through a box of this size, clear of each other");
    }
    match copies.layout.as_mut()? {
        Layout::Grid { columns, rows, spacing, stagger } => {
            form.count("Columns", columns, 1..=most);
            form.count("Rows", rows, 1..=most);
            form.tip("With 1 it is a wall. Copies that are left over go on top");
            form.vector("Spacing", spacing, Quantity::METRES);
            form.switch("Stagger", stagger, "As bricks are laid");
        }
        Layout::Ring { radius } => _ = form.number("Radius", radius, Quantity::SIZE),
        Layout::Triangle { spacing } => {
            form.vector("Spacing", spacing, Quantity::METRES);
            form.tip("X and Y lead to the next row, and Z along a row");
        }
        Layout::Path { points, closed, spacing } => {
            form.optional_number("Spacing", spacing, layouts::run_spacing(size), Quantity::SIZE);
            copies.count = match (spacing, copies.count) {
                (Some(_), _) => 0,
                (None, 0) => number as u32,
                (None, count) => count,
            };
            if points.len() > 2 {
                form.switch("Closed", closed, "Return to the first point");
            }
            if selected.is_empty() && !form.disclosure("Its points") {
                return None;
            }
            return Some(match point_list::show(form, points.iter_mut(), selected, *closed)? {
                PointAction::Select(index) => tracks::part(index),
                PointAction::AddAfter(index) => tracks::part(points::insert_in_run(points, *closed, index, None)),
                PointAction::Delete(index) => {
                    points.remove(index);
                    Part::Whole
                }
            });
        }
    }
    None
}

fn colors(form: &mut Form, colors: &mut Vec<Color>) {
    let row = |(place, color): (usize, &mut Color)| {
        form.color(&format!("Colour {}", place + 1), &mut color.0);
        form.gutter_button(Icon::Cross, &format!("Remove Colour {}", place + 1)).then_some(place)
    };
    if let Some(place) = colors.iter_mut().enumerate().take(32).filter_map(row).reduce(usize::min) {
        colors.remove(place);
    }
    let next = |colors: &[Color]| Color::PALETTE[colors.len() % Color::PALETTE.len()];
    match form.add_buttons("Colours", &["Colour", "Rainbow"]) {
        Some(0) => colors.push(next(colors)),
        Some(_) => *colors = Color::PALETTE.to_vec(),
        None => {}
    }
}

fn picture(form: &mut Form, view: &View, requests: &mut Requests, copies: &mut Copies) {
    const FRONT: &str = "The front";
    let mut has_picture = copies.picture.is_some();
    let options = [(false, "None", ""), (true, "Image…", "Colour them so that they end up showing a PNG or a JPEG")];
    match (form.choice("Picture", &mut has_picture, &options), has_picture) {
        (true, true) => requests.push(Request::Import(Import::New(ImportKind::Picture))),
        (true, false) => copies.picture = None,
        (false, _) => {}
    }
    let Some(picture) = &mut copies.picture else { return };
    link(form, view, requests, &picture.file, FileUse::Image);
    form.optional_number("Shown on", &mut picture.frame, view.frame, Quantity::FRAME);
    let cameras = view.shot.objects.iter().filter(|it| matches!(it.body, Body::Camera { .. }));
    let options: Vec<&str> = [FRONT].into_iter().chain(cameras.map(|it| it.name.as_str())).collect();
    if let Some(picked) = form.dropdown("Seen from", picture.camera.as_deref().unwrap_or(FRONT), &options) {
        picture.camera = (picked > 0).then(|| options[picked].to_owned());
    }
    form.switch("Whole", &mut picture.whole, "Crop none of it");
}
