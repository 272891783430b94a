//! What makes a set a prop: its mass, when it is let go, and its hinge.

use crate::edit::path::own_range;
use crate::editor::commands::{Command, Requests};
use crate::editor::document::View;
use crate::editor::widgets::{Form, Icon, Quantity};
use crate::readable::round_to;
use crate::shot::{Hinge, Set};

/// Kilograms for each cubic metre of the box round a new prop, which is about right for wood.
const DENSITY: f64 = 400.0;

pub(super) fn show(form: &mut Form, view: &View, requests: &mut Requests, set: &mut Set) {
    if !form.section("Prop") {
        return;
    }
    let (mut is_prop, bounds) = (set.is_prop(), view.bounds_of_first(&set.name));
    if !is_prop && (set.has_motion() || set.shape.nets() > 0) {
        form.note("A net, or a set with keys, cannot be a prop. To carry a prop, put the keys on its parent.");
        return form.gap();
    }
    if form.switch("Prop", &mut is_prop, "It falls, and is knocked over") {
        let mass = bounds.map_or(1.0, |it| DENSITY * (it.max - it.min).element_product()).clamp(1e-3, 1e6);
        set.drop_mass();
        set.mass = is_prop.then(|| round_to(mass, 1 - libm::log10(mass).floor() as i32));
    }
    let middle = bounds.map(|it| view.space_of_set(set).inverse().transform_point3(it.middle()));
    let middle = middle.unwrap_or_default().to_array().map(|metres| round_to(metres, 4));
    let Some(mass) = &mut set.mass else { return form.gap() };
    form.number("Mass", mass, Quantity::new(" kg", 0.01, 4).over(Set::MASSES));
    let mut is_even = set.centre_of_gravity.is_none();
    if form.switch("Balance", &mut is_even, "Evenly dense") {
        set.centre_of_gravity = (!is_even).then_some(middle);
    }
    if let Some(centre) = &mut set.centre_of_gravity {
        form.vector("Balances on", centre, Quantity::METRES);
        form.tip("Its centre of gravity, in its own space");
    }
    form.number_or("Let go on", &mut set.frame, own_range(view.shot, None)[0], Quantity::FRAME);
    form.tip("Until then it stays where it is put, unless it is hit");
    let mut is_hinged = set.hinge.is_some();
    if form.switch("Hinge", &mut is_hinged, "It turns on an axle") {
        set.hinge = is_hinged.then_some(Hinge::new(middle, [0.0, 0.0, 1.0]));
    }
    set.hinge.iter_mut().for_each(|it| form.group("Hinge", 0, |form| hinge(form, it)));
    if form.button(Icon::Ball, Command::AddStriker.label()) {
        requests.run(Command::AddStriker);
    }
    form.gap();
}

fn hinge(form: &mut Form, hinge: &mut Hinge) {
    form.vector("At", &mut hinge.at, Quantity::METRES);
    form.tip("A point on the axle, in the prop's own space");
    let axes = [([1.0, 0.0, 0.0], "X", ""), ([0.0, 1.0, 0.0], "Y", ""), ([0.0, 0.0, 1.0], "Z", "")];
    form.choice("Axis", &mut hinge.axis, &axes);
    let mut is_limited = hinge.limits.is_some();
    if form.switch("Limits", &mut is_limited, "It has stops") {
        hinge.limits = is_limited.then_some([-30.0, 30.0]);
    }
    if let Some([least, most]) = &mut hinge.limits {
        form.number("Least", least, Quantity::DEGREES.within(*Hinge::ANGLES.start(), 0.0));
        form.number("Most", most, Quantity::DEGREES.within(0.0, *Hinge::ANGLES.end()));
    }
    form.number("Spring", &mut hinge.spring, Quantity::new(" N·m", 0.01, 4).over(Hinge::TORQUES));
    form.tip("How hard it is pulled back, for each radian that it has turned");
    if hinge.spring > 0.0 {
        form.number("Rests at", &mut hinge.rest, Quantity::DEGREES.over(Hinge::ANGLES));
        if hinge.rest != 0.0 && form.gutter_button(Icon::Undo, "Reset Rests at") {
            hinge.rest = 0.0;
        }
    }
    form.number("Damping", &mut hinge.damping, Quantity::new(" N·m·s", 0.001, 5).over(Hinge::TORQUES));
    form.tip("With more, it stops swinging sooner");
}
