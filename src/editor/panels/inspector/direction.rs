//! How a ball is directed, besides its pins: what hits it, what it hits, its nudges, and whether it is the chosen one.

use super::Inspected;
use crate::edit::pins::ThrowSite;
use crate::edit::routes::route_taken;
use crate::edit::selection::Part;
use crate::editor::commands::{Command, ViewportCommand};
use crate::editor::document::ToolChoice;
use crate::editor::widgets::{Form, Icon, Quantity};
use crate::shot::{BallisticSegment, Body, NudgeLimits, Object, Pin, RouteStep};

/// Longer lists are folded away.
const FEW: usize = 6;

pub(super) fn hit(form: &mut Form, inspected: &mut Inspected, throw: &mut BallisticSegment) {
    let Some(hit) = &mut throw.hit else { return };
    form.readout("Hit by", &hit.bat);
    form.tip("Its keys are carried along whenever the hit moves");
    if form.gutter_button(Icon::Cross, "Let Go of the Bat") {
        return throw.hit = None;
    }
    let is_current = inspected.view.shot.names().any(|name| name == hit.bat);
    if is_current && form.button(Icon::KeyOutline, "Key the Bat Again") {
        hit.keyed = None;
    }
}

pub(super) fn route(form: &mut Form, inspected: &mut Inspected, segment: usize, throw: &mut BallisticSegment) {
    let (view, site) = (inspected.view, ThrowSite { object: inspected.locator.object.name.clone(), segment });
    let text = |step: &RouteStep| if step.repeats { format!("{}, once or more", step.on) } else { step.on.clone() };
    let summary = match &throw.route[..] {
        [] => "Whatever is in its way".to_owned(),
        [only] => text(only),
        all => format!("{} steps", all.len()),
    };
    form.readout("Route", &summary);
    form.tip("What it must hit, in order. A drag of a pin writes this, so that it goes on hitting the same things");
    let is_aimed = throw.binding_aim().is_some();
    if !throw.route.is_empty() && form.gutter_button(Icon::Cross, "Free the Route") {
        // An aim that no longer goes by way of something is another flight, and any other throw stays as it is.
        match is_aimed {
            true => throw.route.clear(),
            false => {
                let site = site.clone();
                inspected.requests.free("Free the Route", view, move |shot| {
                    site.get_mut(shot).into_iter().for_each(|it| it.route.clear())
                });
            }
        }
    }
    if throw.route.len() > 1 && (throw.route.len() <= FEW || form.disclosure("Its steps")) {
        let shown = |(place, step): (usize, &RouteStep)| {
            form.group("Route", place, |form| {
                form.readout(&format!("{}", place + 1), &text(step));
                form.gutter_button(Icon::Cross, &format!("Remove Step {}", place + 1)).then_some(place)
            })
        };
        throw
            .route
            .iter()
            .enumerate()
            .filter_map(shown)
            .last()
            .into_iter()
            .for_each(|place| _ = throw.route.remove(place));
        throw.route.dedup_by(|next, kept| kept.repeats && kept.on == next.on);
    }
    let baked = inspected
        .locator
        .baked
        .filter(|it| segment < it.motion.spans.len() && throw.route.is_empty() && throw.aim.is_none());
    let taken = baked.map(|baked| route_taken(view.shot, baked, segment, throw, 1)).unwrap_or_default();
    if !taken.is_empty() && form.button(Icon::Lock, "Keep This Route") {
        throw.route = taken;
    }
    let command = Command::Viewport(ViewportCommand::Use(ToolChoice::Route));
    if command.is_enabled(&view.into()) && form.button(Icon::Point, command.label()) {
        inspected.select = Some(Part::Segment(segment));
        inspected.requests.run(command);
    }
}

pub(super) fn nudges(form: &mut Form, inspected: &mut Inspected, segment: usize, throw: &mut BallisticSegment) {
    if !throw.is_directed() && throw.nudge.is_none() && throw.nudges.is_empty() {
        return;
    }
    let mut is_on = throw.nudge.is_some() || !throw.nudges.is_empty();
    if form.switch("Nudges", &mut is_on, "Bend impacts a little") {
        (throw.nudge, throw.nudges) = (is_on.then(NudgeLimits::default), Vec::new());
    }
    form.tip("Where the launch is not enough, each impact may be bent by less than a viewer can see");
    if let Some(limits) = &mut throw.nudge {
        form.number("Most turn", &mut limits.degrees, Quantity::DEGREES.within(0.0, *NudgeLimits::DEGREES.end()));
        form.tip("How far the surface may seem to lean at one impact");
        let mut percent = 100.0 * limits.bounce;
        if form.number("Most bounce", &mut percent, Quantity::new("%", 0.1, 1).within(0.0, 100.0)) {
            limits.bounce = percent / 100.0;
        }
        form.tip("How much livelier or deader one impact may be");
    }
    let found = inspected.locator.baked.filter(|_| is_on).map(|baked| baked.motion.nudges(segment)).unwrap_or_default();
    if found.len() <= FEW || form.disclosure(&format!("{} impacts are bent", found.len())) {
        found.iter().for_each(|nudge| form.readout(&format!("Impact {}", nudge.impact), &nudge.description()));
    }
}

pub(super) fn chosen(form: &mut Form, inspected: &mut Inspected, ball: &mut Object) {
    let Some(chosen) = &mut ball.chosen else { return };
    let is_open = form.section("The One");
    if form.gutter_button(Icon::Cross, "Stop Being the One") {
        return ball.chosen = None;
    }
    if is_open && matches!(ball.body, Body::Ball { .. }) {
        let mut copy = chosen.copy.unwrap_or(1);
        if ball.copies.as_ref().is_some_and(|all| form.count("Copy", &mut copy, 1..=all.number().max(1) as u32)) {
            chosen.copy = Some(copy);
        }
        form.vector("Gets to", &mut chosen.position, Quantity::METRES);
        form.tip("It trades places with whichever ball of its size gets here, however the shot is changed");
        form.optional_number("There on", &mut chosen.frame, inspected.view.frame, Quantity::FRAME);
        let usual = 4.0 * inspected.locator.baked.map_or(0.0, |baked| baked.radius(inspected.view.frame));
        form.number_or("Within", &mut chosen.slack, usual, Quantity::METRES.within(0.0, *Pin::SLACKS.end()));
        form.gap();
    }
}
