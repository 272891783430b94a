//! The surfaces that an object rolls on.

use crate::edit::grounds::{GroundChoice, set_ground};
use crate::editor::widgets::{Form, Icon, Quantity};
use crate::shot::{Ground, GroundPlane, Object, Shot, Stick};

const SLOPE: GroundPlane = GroundPlane { point: [0.0; 3], normal: [0.25, 1.0, 0.0] };

const CHOICES: [(GroundChoice, &str, &str); 3] = [
    (GroundChoice::All, "All", "The floor, every solid set and every pool table, also those that you add later"),
    (GroundChoice::None, "None", "A throw falls through everything, and a keyed ball rolls wherever it is"),
    (GroundChoice::Chosen, "Chosen", "Only what you tick"),
];

pub(super) fn show(form: &mut Form, shot: &Shot, object: &mut Object) {
    if !form.section("Ground") {
        return;
    }
    let choice = choose(form, shot, object);
    if choice == GroundChoice::All && !shot.has_floor() {
        form.note("The shot's floor is off. With nothing selected, you can turn it on under Floor.");
    }
    if choice != GroundChoice::None {
        show_named(form, shot, object, choice);
        show_slopes(form, object);
    }
    if !object.ground.is_empty() {
        show_stick(form, &mut object.stick);
    } else if form.change.is_some() {
        object.unstick_without_ground();
    }
    form.gap();
}

fn choose(form: &mut Form, shot: &Shot, object: &mut Object) -> GroundChoice {
    // A list with no ticks is the same as no ground, but it must not close under the pointer.
    let id = form.ui.scope_id().with("is choosing ground");
    let mut choice = match GroundChoice::of(object) {
        GroundChoice::None if form.ui.data(|data| data.get_temp(id)) == Some(true) => GroundChoice::Chosen,
        choice => choice,
    };
    if form.choice("Meets", &mut choice, &CHOICES) {
        choice.apply(shot, object);
    }
    form.ui.data_mut(|data| data.insert_temp(id, choice == GroundChoice::Chosen));
    choice
}

/// A tick for the floor and for each set. Beside all, only what the object names as well has one.
fn show_named(form: &mut Form, shot: &Shot, object: &mut Object, choice: GroundChoice) {
    let sets = shot.sets.iter().map(|set| ("Ground", &*set.name, Ground::set(&set.name)));
    for (group, name, ground) in [("", "Floor", Ground::Floor)].into_iter().chain(sets) {
        let mut is_ground = object.ground.contains(&ground);
        let is_shown = is_ground || choice == GroundChoice::Chosen;
        if is_shown && form.group(group, 0, |form| form.listed_switch(name, &mut is_ground)) {
            set_ground(object, ground, is_ground);
        }
    }
}

fn show_slopes(form: &mut Form, object: &mut Object) {
    let grounds = &mut object.ground;
    let mut number = 0;
    grounds.retain_mut(|ground| {
        let Ground::Plane(plane) = ground else { return true };
        number += 1;
        form.group(&format!("Slope {number}"), 0, |form| {
            form.vector("Point", &mut plane.point, Quantity::METRES);
            let is_deleted = form.gutter_button(Icon::Cross, &format!("Delete Slope {number}"));
            form.vector("Normal", &mut plane.normal, Quantity::RATIO);
            form.tip("Points out of the ground. Its length does not matter");
            !is_deleted
        })
    });
    if form.add_buttons("", &["Slope"]).is_some() {
        grounds.push(Ground::Plane(SLOPE));
    }
}

fn show_stick(form: &mut Form, stick: &mut Stick) {
    let mut is_on = stick.is_on();
    if form.switch("Stick", &mut is_on, "Always rest on the ground") {
        *stick = if is_on { Stick::Nearest } else { Stick::Off };
    }
    if is_on {
        let levels = [
            (Stick::Nearest, "Nearest", "Start on the ground nearest to the keyed height, even under a roof"),
            (Stick::Highest, "Highest", "Start on the highest ground, whatever the keyed height"),
        ];
        form.choice("Starts On", stick, &levels);
    }
}
