//! The shape of a built-in set, or of one of its pieces.

use super::{copies, surface, track};
use crate::edit::sets::{self, SetKind};
use crate::editor::widgets::{Form, Icon, Quantity};
use crate::shot::{Color, Corner, Net, Piece, Set, SetShape, Stairs, Surface};
use glam::DVec2;

/// Longer lists are edited in the shot file.
const MOST_ROWS: usize = 64;

/// All but a track's rows. `kinds` are those that it may become.
pub(super) fn show(form: &mut Form, shape: &mut SetShape, kinds: &[SetKind]) {
    let (kind, labels) = (SetKind::of_shape(shape), kinds.iter().map(|it| it.label()).collect::<Vec<_>>());
    let picked = form.dropdown("Type", kind.label(), &labels);
    if let Some(picked) = picked.map(|index| kinds[index]).filter(|picked| *picked != kind) {
        *shape = picked.replacing(shape);
    }
    let round = |form: &mut Form, radius: &mut f64, height: &mut f64| {
        form.number("Radius", radius, Quantity::SIZE);
        form.number("Height", height, Quantity::SIZE);
    };
    match shape {
        SetShape::Cuboid(size) | SetShape::Ramp(size) | SetShape::House(size) => {
            form.vector("Size", size, Quantity::SIZE);
        }
        SetShape::Stairs(stairs) => {
            form.vector("Size", &mut stairs.size, Quantity::SIZE);
            let mut steps = u32::from(stairs.steps);
            form.count("Steps", &mut steps, 1..=*Stairs::STEPS.end() as u32);
            stairs.steps = steps as u16;
        }
        SetShape::Cylinder(size) | SetShape::Bowl(size) | SetShape::Cup(size) => {
            round(form, &mut size.radius, &mut size.height);
        }
        SetShape::Funnel(funnel) => {
            round(form, &mut funnel.radius, &mut funnel.height);
            form.number("Hole", &mut funnel.hole, Quantity::SIZE);
            form.tip("The radius of its spout");
            funnel.hole = funnel.hole.min(funnel.radius);
        }
        SetShape::Lathe(lathe) => corners(form, &mut lathe.profile, "Its distance from the axis, its height"),
        SetShape::Extrusion(extrusion) => {
            form.number("Height", &mut extrusion.height, Quantity::SIZE);
            corners(form, &mut extrusion.outline, "Its X, its Z");
            rows(form, "Hole", &mut extrusion.holes, 0, "Its X, its Z, and its radius", |it| {
                (&mut it.at, &mut it.radius)
            });
            if form.add_buttons("", &["Hole"]).is_some() {
                extrusion.holes.push(sets::next_hole(extrusion));
            }
        }
        SetShape::Net(Net { size: [width, height], give }) => {
            form.number("Width", width, Quantity::SIZE);
            form.number("Height", height, Quantity::SIZE);
            form.number("Give", give, Quantity::SIZE.over(Net::GIVES));
            form.tip("The furthest that it bulges");
        }
        SetShape::Pieces(all) => pieces(form, all),
        SetShape::Track(_) | SetShape::File(_) => {}
    }
}

/// A row of three numbers for each of a list, which keeps at least `fewest`.
fn rows<T>(
    form: &mut Form,
    noun: &str,
    list: &mut Vec<T>,
    fewest: usize,
    tip: &str,
    numbers: impl Fn(&mut T) -> (&mut [f64; 2], &mut f64),
) {
    let (count, mut doomed) = (list.len(), None);
    for (place, entry) in list.iter_mut().enumerate().take(MOST_ROWS) {
        let ((at, radius), label) = (numbers(entry), format!("{noun} {}", place + 1));
        let mut all = [at[0], at[1], *radius];
        if form.numbers(&label, ["Across", "Along", "Radius"], &mut all, Quantity::new("", 0.002, 4)) {
            (*at, *radius) = ([all[0], all[1]], all[2].max(0.0));
        }
        form.tip(tip);
        if count > fewest && form.gutter_button(Icon::Cross, &format!("Delete {label}")) {
            doomed = Some(place);
        }
    }
    doomed.into_iter().for_each(|place| _ = list.remove(place));
}

fn corners(form: &mut Form, outline: &mut Vec<Corner>, tip: &str) {
    let tip = format!("{tip}, and the radius that rounds it");
    rows(form, "Corner", outline, 3, &tip, |it| (&mut it.at, &mut it.round));
    if form.add_buttons("", &["Corner"]).is_some() {
        // It halves the longest side, which leaves the shape as it was.
        let side = |place: usize| [place, (place + 1) % outline.len()].map(|it| DVec2::from(outline[it].at));
        let length = |place: &usize| side(*place)[0].distance(side(*place)[1]);
        let Some(place) = (0..outline.len()).max_by(|a, b| length(a).total_cmp(&length(b))) else { return };
        let [from, to] = side(place);
        outline.insert(place + 1, Corner::new(from.midpoint(to).into(), 0.0));
    }
}

fn pieces(form: &mut Form, all: &mut Vec<Piece>) {
    let (count, mut doomed) = (all.len(), None);
    for (place, it) in all.iter_mut().enumerate().take(MOST_ROWS) {
        let is_open = form.named_disclosure(&format!("Piece {}", place + 1), &it.name);
        if count > 1 && form.gutter_button(Icon::Cross, &format!("Delete Piece {}", place + 1)) {
            doomed = Some(place);
        }
        if is_open {
            form.group("Piece", place, |form| piece(form, it));
        }
    }
    doomed.into_iter().for_each(|place| _ = all.remove(place));
    if form.add_buttons("", &["Piece"]).is_some() {
        all.extend(all.last().cloned());
    }
}

fn piece(form: &mut Form, piece: &mut Piece) {
    if let Some(name) = form.text("Name", &piece.name) {
        piece.name = name;
    }
    show(form, &mut piece.shape, &SetKind::BUILT_IN[..SetKind::BUILT_IN.len() - 1]);
    if let Some(own) = piece.shape.track_mut() {
        track::section(form, own);
        track::points(form, own, &[]);
    }
    form.vector("Position", &mut piece.position, Quantity::METRES);
    form.vector("Rotation", &mut piece.angles, Quantity::DEGREES.within(-360.0, 360.0));
    let mut tint = piece.color.unwrap_or(Set::DEFAULT_COLOR).0;
    if form.color("Colour", &mut tint) {
        piece.color = Some(Color(tint));
    }
    if piece.color.is_some() && form.gutter_button(Icon::Undo, "Use the Set's Colour") {
        piece.color = None;
    }
    form.switch("Visible", &mut piece.visible, "In pictures and exports");
    form.switch("Solid", &mut piece.solid, "Balls meet it");
    let mut has_own = piece.surface.is_some();
    if form.switch("Surface", &mut has_own, "It has its own") {
        piece.surface = has_own.then_some(Surface::PLAIN);
    }
    piece.surface.iter_mut().for_each(|own| surface::show(form, "Surface", own));
    copies::arrangement(form, &mut piece.copies, sets::size_of(&piece.shape).into(), &[], None);
    form.gap();
}
