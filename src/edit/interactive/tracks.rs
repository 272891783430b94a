//! A track's points, its loops, and a marble to run down it.

use super::generators::at_rest;
use super::place::Locator;
use super::selection::{Item, Part, Selection};
use super::templates::{self, BodyKind, rounded};
use crate::bake::Bake;
use crate::curve::{ease, ribbon};
use crate::edit::naming::free_name;
use crate::edit::path::{own_range, tidy};
use crate::readable::round_to;
use crate::shot::{BallKind, Body, Object, Segment, Set, Shot, Track, TrackPoint};
use glam::DVec3;
use std::f64::consts::TAU;

/// The radius of a new marble and of a new loop, in widths of the track.
const MARBLE: f64 = 0.34;
const LOOP: f64 = 1.5;

/// A track's point, as something that can be selected. A track has no segments, so that number is always 0.
pub(crate) fn part(index: usize) -> Part {
    Part::Point { segment: 0, index }
}

/// The selected points of a track, the latest last.
pub(crate) fn selected<'a>(set: &'a Set, selection: &'a Selection) -> impl DoubleEndedIterator<Item = usize> + 'a {
    selection
        .parts_of(&set.name)
        .filter_map(|part| if let Part::Point { index, .. } = part { Some(index) } else { None })
}

/// Moves a point by a distance in the track's own space.
pub(super) fn shift(set: &mut Set, index: usize, by: DVec3) {
    let on_run = set.run_to_own().inverse() * by;
    if let Some(point) = set.run_mut().and_then(|(points, _)| points.get_mut(index)) {
        *point = (DVec3::from(*point) + on_run).to_array().map(tidy);
    }
    if let Some(point) = set.shape.track_mut().and_then(|track| track.points.get_mut(index)) {
        point.at = (DVec3::from(point.at) + by).to_array().map(tidy);
    }
}

/// Puts a loop in a track after its selected point, or else after the first of its lowest.
pub(crate) fn add_loop(shot: &mut Shot, selection: &Selection, name: &str) {
    let Some(set) = shot.set_mut(name) else { return };
    let chosen = selected(set, selection).next_back();
    let Some(track) = set.shape.track_mut() else { return };
    let lowest = (0..track.points.len()).min_by(|a, b| track.points[*a].at[1].total_cmp(&track.points[*b].at[1]));
    chosen.or(lowest).into_iter().for_each(|index| loop_after(track, index));
}

/// The loop is upright. What follows moves aside, to where it comes out.
fn loop_after(track: &mut Track, index: usize) {
    const POINTS: u32 = 8;
    let place = |index: usize| DVec3::from(track.points[index.min(track.points.len() - 1)].at);
    let ahead = (place(index + 1) - place(index.saturating_sub(1))).with_y(0.0).normalize_or(DVec3::X);
    let (foot, radius, aside) = (place(index), LOOP * track.width, ahead.cross(DVec3::Y) * 1.2 * track.width);
    let onward = ahead * radius / 2.0;
    let point = |step: u32| {
        let share = f64::from(step) / f64::from(POINTS);
        let (sin, cos) = libm::sincos(TAU * share);
        let drift = onward * share + aside * ease(share);
        TrackPoint { at: rounded(foot + (ahead * sin + DVec3::Y * (1.0 - cos)) * radius + drift).into(), bank: 0.0 }
    };
    let after = (index + 1).min(track.points.len());
    let way_out = (after == track.points.len()).then(|| foot + ahead * 2.0 * radius);
    track.points.extend(way_out.map(|at| TrackPoint { at: at.into(), bank: 0.0 }));
    for later in &mut track.points[after..] {
        later.at = rounded(DVec3::from(later.at) + onward + aside).into();
    }
    track.points.splice(after..after, (1..=POINTS).map(point));
}

/// Adds a marble that fits a track, and is let go near its start.
pub(crate) fn add_marble(shot: &mut Shot, bake: Option<&Bake>, selection: &mut Selection, name: &str) {
    let Some((set, track)) = shot.set(name).and_then(|set| Some((set, set.shape.track()?))) else { return };
    let stations = ribbon::stations(&track.distinct_points(), track.closed);
    let Some(&[first, second]) = stations.first_chunk() else { return };
    let (radius, way) = (MARBLE * track.width, second.place - first.place);
    // It starts a little clear of the track, and drops into place.
    let height = 1.02 * radius;
    let start = first.place + way.clamp_length_max(track.width) + first.up * height;
    let radius = round_to(radius * DVec3::from(set.scale_factors()).min_element(), 4).max(1e-4);
    let (frame, null) = (own_range(shot, None)[0], set.as_null());
    let mut throw = at_rest(frame, Locator::new(shot, bake, &null).set_to_world(set, frame).transform_point3(start));
    (throw.restitution, throw.rolling_friction) = (Some(0.45), Some(0.01));
    let mut body = Body::ball(radius);
    if let Body::Ball { pattern, .. } = &mut body {
        *pattern = Some(BallKind::Marble);
    }
    let marble = Object {
        name: free_name(shot, "Marble"),
        body,
        path: vec![Segment::Ballistic(throw)],
        ..templates::object(shot, BodyKind::Ball, None)
    };
    *selection = Item::whole(&marble.name).into();
    shot.objects.push(marble);
}
