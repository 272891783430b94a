//! Finds the face of a bat, whatever it is made of, by feeling it from all round.

use crate::collider::{Bounds, Colliders};
use crate::sim::search::in_ball;
use glam::DVec3;

const PROBES: usize = 300;
/// The cosine of the angle within which two touches are on one face.
const ONE_FACE: f64 = 0.985;

/// Where a ball's centre is when it touches the middle of the bat's broadest face at `time`, and the normal there.
///
/// Of faces that are about as broad, it takes the one that looks most nearly this `way`.
pub(super) fn sweet_spot(bat: &Colliders, time: f64, radius: f64, way: DVec3) -> Option<(DVec3, DVec3)> {
    let bounds = bat.all().iter().map(|part| part.bounds(time)).reduce(Bounds::joined)?;
    let reach = 1.2 * bounds.half_extents().length();
    // Each probe is mirrored in every axis, so that an even shape gets an even answer.
    let mirrored = |index: usize| {
        Bounds::around(DVec3::ZERO, 1.0).corners().map(move |sign| sign * DVec3::from_slice(&in_ball(index, 3)))
    };
    let touch = |offset: DVec3| {
        let point = bounds.middle() + offset * reach;
        let (nearest, _) = bat.nearest_at(point, time)?;
        Some((point - nearest.normal * nearest.distance, nearest.normal)).filter(|_| nearest.distance > 0.2 * reach)
    };
    let touches: Vec<(DVec3, DVec3)> = (0..PROBES).flat_map(mirrored).filter_map(touch).collect();
    let face = |normal: DVec3| touches.iter().filter(move |(_, own)| own.dot(normal) > ONE_FACE);
    let breadths: Vec<(DVec3, usize)> =
        touches.iter().step_by(7).map(|(_, normal)| (*normal, face(*normal).count())).collect();
    let broadest = breadths.iter().map(|(_, count)| *count).max()?;
    let broad = breadths.into_iter().filter(|(_, count)| 10 * count >= 8 * broadest);
    let (normal, count) = broad.max_by(|a, b| a.0.dot(way).total_cmp(&b.0.dot(way)))?;
    let middle = face(normal).map(|(foot, _)| *foot).sum::<DVec3>() / count as f64;
    let outside = middle + face(normal).map(|(_, own)| *own).sum::<DVec3>().normalize() * radius.max(0.2 * reach);
    let outside = over_middle(bat, time, outside, reach)?;
    let (nearest, _) = bat.nearest_at(outside, time)?;
    Some((outside - nearest.normal * (nearest.distance - radius), nearest.normal))
}

/// The point at the same height over the centroid of a flat face. Probes from all round lean towards a handle.
fn over_middle(bat: &Colliders, time: f64, outside: DVec3, reach: f64) -> Option<DVec3> {
    const STEPS: i32 = 20;
    let (under, _) = bat.nearest_at(outside, time)?;
    let (across, along) = under.normal.any_orthonormal_pair();
    let steps = || (-STEPS..=STEPS).map(|step| reach * f64::from(step) / f64::from(STEPS));
    let is_over = |offset: &DVec3| {
        let foot = outside + *offset - under.normal * under.distance;
        bat.nearest_at(foot, time).is_some_and(|(it, _)| it.distance.abs() < 1e-3 * reach)
    };
    let over: Vec<DVec3> = steps().flat_map(|x| steps().map(move |y| across * x + along * y)).filter(is_over).collect();
    let middle = over.iter().sum::<DVec3>() / over.len() as f64;
    // The centroid of a ring is in its hole.
    Some(if middle.is_finite() && is_over(&middle) { outside + middle } else { outside })
}
