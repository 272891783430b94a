//! From a freehand stroke to a few keys or spline points.

use super::place::Locator;
use super::tangent;
use super::templates::{self, rounded};
use crate::edit::path::{frames_of, own_range, segment_at};
use crate::shot::{Object, Segment, Shot};
use glam::DVec3;

/// A point is kept if leaving it out would miss the stroke by this share of the stroke's size.
const TOLERANCE: f64 = 0.035;

/// The indices of the points that shape a stroke, in order, by the method of Ramer, Douglas and Peucker.
pub(super) fn landmarks(stroke: &[DVec3], tolerance: f64) -> Vec<usize> {
    let (mut kept, mut ahead) = (vec![0], vec![stroke.len() - 1]);
    while let (Some(&from), Some(&to)) = (kept.last(), ahead.last()) {
        let misses = (from + 1..to).map(|index| (index, distance_to_span(stroke[index], stroke[from], stroke[to])));
        match misses.max_by(|a, b| a.1.total_cmp(&b.1)) {
            Some((index, miss)) if miss > tolerance => ahead.push(index),
            _ => kept.extend(ahead.pop()),
        }
    }
    kept
}

pub(crate) fn distance_to_span(point: DVec3, from: DVec3, to: DVec3) -> f64 {
    let share = (point - from).dot(to - from) / from.distance_squared(to).max(f64::MIN_POSITIVE);
    point.distance(from.lerp(to, share.clamp(0.0, 1.0)))
}

/// The frames that a stroke fills: from `frame` to the end of its segment or of the shot. With no time left, all of it.
pub(crate) fn frames(object: &Object, shot: &Shot, frame: f64) -> [f64; 2] {
    let (index, range) = (segment_at(object, frame), own_range(shot, Some(object)));
    let [first, last] = if index < object.path.len() { frames_of(object, index) } else { range };
    let end = if index + 1 < object.path.len() && last > frame { last } else { range[1].max(last) };
    match object.path.get(index) {
        Some(Segment::Spline(spline)) => spline.frames,
        _ if frame + 2.0 > end => [first.max(range[0]), end.max(first + 2.0)],
        _ => [frame.max(first), end],
    }
}

/// The object, sent along a stroke of at least two points. A spline gets new points, and anything else gets keys.
pub(crate) fn follow(locator: &Locator, shot: &Shot, frame: f64, stroke: &[DVec3]) -> Object {
    let (mut object, index) = (locator.object.clone(), segment_at(locator.object, frame));
    let [start, end] = frames(&object, shot, frame);
    let [least, most] = [DVec3::min, DVec3::max].map(|pick| stroke.iter().copied().fold(stroke[0], pick));
    let size = least.distance(most);
    let mut places: Vec<DVec3> =
        landmarks(stroke, TOLERANCE * size).iter().map(|index| rounded(stroke[*index])).collect();
    let is_near = |a: DVec3, b: DVec3| a.distance(b) < 3.0 * TOLERANCE * size;
    if let Some(Segment::Spline(spline)) = object.path.get_mut(index) {
        spline.closed = places.len() > 3 && is_near(places[0], places[places.len() - 1]);
        places.truncate(places.len() - usize::from(spline.closed));
        spline.points = places.iter().map(DVec3::to_array).collect();
        return object;
    }

    // What comes before the playhead stays, and the stroke carries on from there.
    let is_under_way = index < object.path.len() && (index > 0 || start > locator.span(0, shot)[0]);
    if is_under_way {
        let here = locator.local_position(start);
        places.splice(..usize::from(is_near(here, places[0])), [here]);
    }
    let mut drawn = timed(&places, [start, end]);
    match (object.path.get_mut(index), &mut drawn) {
        (Some(Segment::Keys(old)), Segment::Keys(new)) => {
            old.keys.retain(|key| key.frame <= start);
            // A key that is there already keeps its tangents, as it may be a landing.
            if let Some(key) = old.keys.last_mut().filter(|key| key.frame == start) {
                let first = new.keys.remove(0);
                key.position = key.position.and(first.position);
            }
            old.keys.append(&mut new.keys);
            if is_under_way {
                tangent::keep_shape(old, locator, start);
            }
            old.spin.retain(|key| key.frame < start);
        }
        _ => _ = object.path.splice(index + usize::from(start > locator.span(index, shot)[0]).., [drawn]),
    }
    object
}

/// Keys on whole frames, at about even speed.
fn timed(places: &[DVec3], [start, end]: [f64; 2]) -> Segment {
    let last = places.len() - 1;
    let mut efforts = vec![0.0];
    for (index, span) in places.windows(2).enumerate() {
        // A span that eases from or to a stop takes longer.
        let easing = if index == 0 || index + 1 == last { 1.4 } else { 1.0 };
        efforts.push(efforts[index] + easing * span[0].distance(span[1]).max(1e-9));
    }
    let frame = |index: usize| {
        if index == last { end } else { start + ((end - start) * efforts[index] / efforts[last]).round() }
    };
    let mut keys: Vec<(f64, DVec3)> =
        (0..last).map(|index| (frame(index), places[index])).filter(|key| key.0 < end).collect();
    keys.dedup_by_key(|key| key.0);
    let (frames, places): (Vec<_>, Vec<_>) = keys.into_iter().chain([(end, places[last])]).unzip();
    templates::keys(&frames, &places)
}
