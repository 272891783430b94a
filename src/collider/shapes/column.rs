//! A turned profile that is solid through its axis, such as a bowling pin's, as convex pieces.

use crate::collider::rigid::{Hull, hull_of};
use crate::tuning::HULL_BULGE;
use glam::{DQuat, DVec2, DVec3};
use std::f64::consts::TAU;

const SIDES: u32 = 24;

/// It is cut across wherever it has a waist. `None` unless the profile only rises, from the axis and back to it.
pub(super) fn hulls(mut profile: Vec<DVec2>) -> Option<Vec<Hull>> {
    let widest = profile.iter().map(|point| point.x).fold(0.0, f64::max);
    let (slack, rounding) = (HULL_BULGE * widest, 1e-9 * widest);
    profile.dedup_by(|a, b| a.distance(*b) < rounding);
    let on_axis = (0..profile.len()).filter(|place| profile[*place].x < rounding);
    let lowest = on_axis.min_by(|a, b| profile[*a].y.total_cmp(&profile[*b].y))?;
    profile.rotate_left(lowest);
    if profile.last()?.x >= rounding || profile.windows(2).any(|pair| pair[1].y < pair[0].y - rounding) {
        return None;
    }
    let ring = |point: DVec2| {
        (0..SIDES).map(move |side| DQuat::from_rotation_y(TAU * f64::from(side) / f64::from(SIDES)) * point.extend(0.0))
    };
    let hull = |run| hull_of(&simplified(run, slack / 4.0).into_iter().flat_map(ring).collect::<Vec<DVec3>>());
    Some(convex_runs(&profile, slack).into_iter().filter_map(hull).collect())
}

/// How far each inner point of a rising profile stands out from the chord between its ends, with its place.
fn bulges(run: &[DVec2]) -> impl Iterator<Item = (usize, f64)> {
    let outward = -(run[run.len() - 1] - run[0]).perp().normalize_or_zero();
    (1..run.len() - 1).map(move |place| (place, (run[place] - run[0]).dot(outward)))
}

/// The points that are needed to follow the outside of a profile within `slack`.
fn simplified(run: &[DVec2], slack: f64) -> Vec<DVec2> {
    match bulges(run).filter(|(_, bulge)| *bulge > slack).max_by(|a, b| a.1.total_cmp(&b.1)) {
        Some((place, _)) => [&simplified(&run[..=place], slack)[..], &simplified(&run[place..], slack)[1..]].concat(),
        None => vec![run[0], run[run.len() - 1]],
    }
}

/// Cuts a rising profile at its deepest hollow, until none is deeper than `slack`.
fn convex_runs(run: &[DVec2], slack: f64) -> Vec<&[DVec2]> {
    let hull = simplified(run, 0.0);
    let places: Vec<usize> = hull.iter().filter_map(|corner| run.iter().position(|point| point == corner)).collect();
    let spans = places.windows(2).filter(|ends| ends[0] < ends[1]);
    let hollows = spans.flat_map(|ends| bulges(&run[ends[0]..=ends[1]]).map(|(place, bulge)| (ends[0] + place, bulge)));
    match hollows.filter(|(_, bulge)| *bulge < -slack).min_by(|a, b| a.1.total_cmp(&b.1)) {
        Some((place, _)) => [convex_runs(&run[..=place], slack), convex_runs(&run[place..], slack)].concat(),
        None => vec![run],
    }
}
