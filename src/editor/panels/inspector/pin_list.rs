//! The pins of a throw.

use super::{Inspected, marker_row};
use crate::edit::pins::{self, PinSite, ThrowSite};
use crate::editor::commands::ViewportCommand;
use crate::editor::document::{ToolChoice, problem};
use crate::editor::widgets::{Form, Icon, Quantity};
use crate::readable::round_to;
use crate::shot::{BallisticSegment, Pin, PinKind};

pub(super) fn show(form: &mut Form, inspected: &mut Inspected, segment: usize, throw: &mut BallisticSegment) {
    if throw.pins.is_empty() {
        form.readout("Pins", "Drag a bounce on its trail");
        form.tip("A pin says where or when something must happen, and the launch is worked out");
    }
    let own = ThrowSite { object: inspected.locator.object.name.clone(), segment };
    for (index, pin) in throw.pins.iter_mut().enumerate() {
        let site = PinSite::of(own.clone(), pin);
        form.group(&format!("Pin {}", index + 1), index, |form| rows(form, inspected, site, pin));
    }
    if form.change.is_some() {
        throw.pins.retain(|pin| !pin.is_empty());
    }
    inspected.offer(form, ViewportCommand::PinHere, Icon::Pin);
    inspected.offer(form, ViewportCommand::Use(ToolChoice::Variations), Icon::Fan);
}

fn rows(form: &mut Form, inspected: &mut Inspected, site: PinSite, pin: &mut Pin) {
    let view = inspected.view;
    let moments = view.bake.map(|bake| pins::moments(view.shot, bake, pin.ball.as_ref().unwrap_or(&site.throw.object)));
    let now = moments.into_iter().flatten().find(|moment| moment.site == site);
    let (place, frame) = now.map_or((Default::default(), view.frame), |now| (now.place, now.frame));

    let name = if pin.ball.is_some() { site.label() } else { problem::capitalised(&site.moment_label()) };
    form.readout("Pinned", &name);
    if form.gutter_button(Icon::Cross, &format!("Free {}", site.label())) {
        let site = site.clone();
        inspected.requests.free(format!("Free {}", site.label()), view, move |shot| site.free(shot));
    }
    form.axis_switches("Holds", &mut pin.position, place.to_array().map(|metres| round_to(metres, 4)));
    if pin.position != [None; 3] {
        form.partial_vector("At", &mut pin.position, Quantity::METRES, ["Free"; 3]);
        form.number("Slack", &mut pin.slack, Quantity::METRES.within(0.0, *Pin::SLACKS.end()));
        form.tip("Anywhere this near will do. That is far quicker to find than one spot");
    }
    match site.kind {
        PinKind::Frame => _ = form.number("On frame", pin.frame.get_or_insert(frame), Quantity::FRAME),
        PinKind::Rest => form.optional_number("By frame", &mut pin.frame, frame.ceil() + 1.0, Quantity::FRAME),
        PinKind::Bounce(_) | PinKind::Impact | PinKind::Apex(_) => {
            form.optional_number("On frame", &mut pin.frame, frame.round(), Quantity::FRAME)
        }
    }
    if pin.frame.is_some() && !matches!(site.kind, PinKind::Frame | PinKind::Rest) {
        form.number(
            "Give or take",
            &mut pin.frame_slack,
            Quantity::new(" frames", 0.05, 2).within(0.0, *Pin::SLACKS.end()),
        );
        form.tip("So many frames either way will do");
    }
    marker_row::show(form, view.shot, "On marker", &mut pin.marker);
}
