//! A track: its cross-section, its points and their banks.

use super::point_list::{self, PointAction};
use crate::edit::path::tidy;
use crate::edit::selection::Part;
use crate::edit::{points, tracks};
use crate::editor::commands::{Command, Requests};
use crate::editor::widgets::{Form, Icon, Quantity};
use crate::shot::{Track, TrackProfile};

const PROFILES: [(TrackProfile, &str, &str); 4] = [
    (TrackProfile::Channel, "Channel", "Half a pipe"),
    (TrackProfile::Rails, "Rails", "Two rails, half the width apart"),
    (TrackProfile::Tube, "Tube", "A whole pipe, which no ball can fly out of. Its near wall is not drawn"),
    (TrackProfile::Wall, "Wall", "An upright wall, which stands on its points"),
];

/// What it is like all along.
pub(super) fn section(form: &mut Form, track: &mut Track) {
    form.choice("Profile", &mut track.profile, &PROFILES);
    form.number("Width", &mut track.width, Quantity::SIZE);
    form.tip("A ball from half to nine tenths as wide as this suits every profile");
    let (label, share) = if track.profile == TrackProfile::Wall { ("Height", 5.0) } else { ("Thickness", 0.1) };
    form.optional_number(label, &mut track.thickness, tidy(share * track.width), Quantity::SIZE);
    let mut has_posts = track.posts.is_some();
    if form.switch("Posts", &mut has_posts, "Hold it up from the floor") {
        track.posts = has_posts.then_some(tidy(3.0 * track.width));
    }
    track.posts.iter_mut().for_each(|apart| _ = form.number("Apart", apart, Quantity::SIZE));
    if track.points.len() > 2 {
        form.switch("Closed", &mut track.closed, "Return to the first point");
    }
}

/// Gives what to select.
pub(super) fn show(form: &mut Form, requests: &mut Requests, track: &mut Track, selected: &[usize]) -> Option<Part> {
    section(form, track);
    match selected.last().and_then(|index| track.points.get(*index)).map(|point| point.bank) {
        Some(mut bank) => {
            if form.number("Bank", &mut bank, Quantity::DEGREES.within(-3600.0, 3600.0)) {
                let points = track.points.iter_mut().enumerate().filter(|(index, _)| selected.contains(index));
                points.for_each(|(_, point)| point.bank = bank);
            }
        }
        None => form.readout("Bank", "Select a point"),
    }
    form.tip("How far it leans to the right at the selected points");
    for (command, icon) in [(Command::AddMarble, Icon::Ball), (Command::AddLoop, Icon::Track)] {
        if form.button(icon, command.label()) {
            requests.run(command);
        }
    }
    points(form, track, selected)
}

pub(super) fn points(form: &mut Form, track: &mut Track, selected: &[usize]) -> Option<Part> {
    Some(match point_list::show(form, track.points.iter_mut().map(|point| &mut point.at), selected, track.closed)? {
        PointAction::Select(index) => tracks::part(index),
        PointAction::AddAfter(index) => tracks::part(points::insert_in_track(track, index, None)),
        PointAction::Delete(index) => {
            track.points.remove(index);
            Part::Whole
        }
    })
}
