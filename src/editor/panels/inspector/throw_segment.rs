//! A ballistic segment.

use super::{Inspected, direction, marker_row, pin_list, target, throw_spin};
use crate::edit::Channel;
use crate::edit::templates::rounded;
use crate::edit::throws::{self, AimKind};
use crate::editor::widgets::{Form, Quantity};
use crate::shot::{Aim, AimBy, BallisticSegment, ThrowArc};

const AIMS: [(AimKind, &str); 6] = [
    (AimKind::Apex, "At a target, by apex"),
    (AimKind::Speed, "At a target, by speed"),
    (AimKind::Arrival, "At a target, by arrival"),
    (AimKind::Next, "At the next segment"),
    (AimKind::Velocity, "By velocity"),
    (AimKind::Momentum, "Keep its velocity"),
];

const ARCS: [(ThrowArc, &str, &str); 2] =
    [(ThrowArc::Low, "Low", "The quicker of the two flights"), (ThrowArc::High, "High", "The lob")];

pub(super) fn show(form: &mut Form, inspected: &mut Inspected, index: usize, throw: &mut BallisticSegment) {
    let (locator, shot) = (inspected.locator, inspected.view.shot);
    marker_row::show(form, shot, "Start marker", &mut throw.marker);
    direction::hit(form, inspected, throw);
    let mut is_placed = throw.from.is_some();
    if (index > 0 || !is_placed) && form.switch("Placed", &mut is_placed, "Launch from a set point") {
        throw.from = is_placed.then(|| rounded(locator.launch(index, throw)).into());
    }
    if let Some(from) = &mut throw.from {
        form.vector("From", from, Quantity::METRES);
    }

    // A first segment has no velocity to keep, and a last one nothing to aim at.
    let (current, is_last) = (throws::aim_of(throw), index + 1 == locator.object.path.len());
    let label = |aim, label| if aim == AimKind::Momentum && index == 0 { "None: it drops, or waits" } else { label };
    let offered = AIMS.into_iter().filter(|(aim, _)| *aim != AimKind::Next || !is_last || *aim == current);
    let (aims, labels): (Vec<AimKind>, Vec<&str>) = offered.map(|(aim, own)| (aim, label(aim, own))).unzip();
    let current = aims.iter().position(|aim| *aim == current).map_or("", |at| labels[at]);
    if let Some(picked) = form.dropdown("Aim", current, &labels) {
        throws::change_aim(shot, &locator, index, throw, aims[picked]);
    }
    if let Some(velocity) = &mut throw.velocity {
        form.vector("Velocity", velocity, Quantity::SPEED);
    }
    if let Some(Aim { to, by }) = &mut throw.aim {
        form.group("Throw", 0, |form| target::show(form, inspected, "Target", Channel::Target(index), to));
        match by {
            AimBy::Speed(speed, arc) => {
                form.number("Speed", speed, Quantity::SPEED.within(0.01, 1e5));
                form.choice("Arc", arc, &ARCS);
            }
            AimBy::Apex(apex) => {
                form.number("Apex", apex, Quantity::METRES);
                form.tip("The height of the top of the arc, above the floor");
            }
            AimBy::Next => {}
            AimBy::Arrival(frame, marker) => {
                form.number("Arrives on", frame, Quantity::FRAME);
                marker_row::show(form, shot, "Arrive marker", marker);
            }
        }
    }
    throw_spin::show(form, inspected, index, throw);
    form.gap();
    direction::route(form, inspected, index, throw);
    pin_list::show(form, inspected, index, throw);
    direction::nudges(form, inspected, index, throw);
    form.gap();
    material(form, throw);
}

fn material(form: &mut Form, throw: &mut BallisticSegment) {
    type B = BallisticSegment;
    let (coarse, fine) = (Quantity::RATIO, Quantity::new("", 0.001, 3));
    form.number_or("Bounce", &mut throw.restitution, B::DEFAULT_RESTITUTION, coarse.within(0.0, 1.0));
    form.tip("Restitution: the share of its speed into the ground that a bounce returns");
    form.number("Softening", &mut throw.softening, Quantity::new("", 0.001, 4).within(0.0, 1.0));
    form.tip("The share of its Bounce that a hollow ball loses for each m/s over 3");
    form.number_or("Friction", &mut throw.friction, B::DEFAULT_FRICTION, coarse.within(0.0, 100.0));
    form.tip("How quickly a skid becomes a roll");
    form.number_or("Roll friction", &mut throw.rolling_friction, B::DEFAULT_ROLLING_FRICTION, fine.within(0.0, 100.0));
    form.tip("How quickly a rolling ball stops");
    form.number("Drag", &mut throw.drag, Quantity::new("", 0.001, 4).within(0.0, 100.0));
    form.tip("How much the air slows it: about 0.02 for a football, and 0.13 for a table tennis ball");
    form.number("Lift", &mut throw.lift, Quantity::new("", 0.0001, 6).within(0.0, 1.0));
    form.tip("How much spin curls its flight: about 0.005 for a football");
    if throw.drag > 0.0 || throw.lift > 0.0 || throw.wind != [0.0; 3] {
        form.vector("Wind", &mut throw.wind, Quantity::SPEED);
        form.tip("In metres per second. It acts through drag and lift");
    }
}
