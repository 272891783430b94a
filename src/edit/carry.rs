//! Moving, turning and scaling all of an object's motion, or a set, as one thing.

use super::key_list::KeyList;
use super::path::tidy;
use crate::bake::value_curve;
use crate::curve::search::{after, before, sorted};
use crate::shot::{
    Field, FrameRate, HasFields, Interpolation, Object, Orient, PerAxis, PositionKey, Segment, Set, Target, ValueKey,
};
use glam::{DAffine3, DMat3, DQuat, DVec3, DVec4};

/// A number that an edit has not changed keeps all its digits, since a simulation may hang on the last of them.
fn tidy_if_changed(old: f64, new: f64) -> f64 {
    if new == old { old } else { tidy(new) }
}

fn replace(old: &mut [f64; 3], new: DVec3) {
    *old = [0, 1, 2].map(|axis| tidy_if_changed(old[axis], new[axis]));
}

fn point(by: &DAffine3, point: &mut [f64; 3]) {
    replace(point, by.transform_point3((*point).into()));
}

fn vector(by: DMat3, vector: &mut [f64; 3]) {
    replace(vector, by * DVec3::from(*vector));
}

fn turn_of(by: &DAffine3) -> DQuat {
    by.to_scale_rotation_translation().1
}

fn rotate(turn: DQuat, rotation: &mut [f64; 4]) {
    if turn != DQuat::IDENTITY {
        *rotation = (turn * DQuat::from_vec4(DVec4::from(*rotation).normalize_or(DVec4::W))).to_array();
    }
}

/// Changes what is in the space of an object's parent: its keys, points, launches and keyed rotations.
pub(crate) fn carry_own(object: &mut Object, by: &DAffine3, fps: FrameRate) {
    let turn = turn_of(by);
    let is_turned = !turn.abs_diff_eq(DQuat::IDENTITY, 1e-12);
    for segment in &mut object.path {
        match segment {
            Segment::Keys(keys) => carry_keys(&mut keys.keys, by, fps),
            Segment::Spline(spline) => spline.points.iter_mut().for_each(|it| point(by, it)),
            Segment::Ballistic(throw) => {
                throw.from.iter_mut().for_each(|it| point(by, it));
                // A flight that is some times as large is that root as fast.
                let pace = by.matrix3.determinant().abs().sqrt();
                throw.velocity.iter_mut().for_each(|it| vector(by.matrix3 / libm::cbrt(pace), it));
                throw.spin.iter_mut().for_each(|it| vector(DMat3::from_quat(turn), it));
            }
            Segment::Follow(_) | Segment::Orbit(_) | Segment::File(_) | Segment::Pool(_) => {}
        }
    }
    if is_turned && let Orient::Angles(mut angles) = object.orient_rule() {
        angles.carry(turn, fps);
        object.orient = Some(Orient::Angles(angles));
    }
    for field in object.fields_mut().into_iter().filter(|_| is_turned) {
        match field {
            Field::Rotations(keys) => keys.iter_mut().for_each(|key| rotate(turn, &mut key.rotation)),
            Field::Spins(keys) => keys.iter_mut().for_each(|key| vector(DMat3::from_quat(turn), &mut key.value)),
            _ => {}
        }
    }
}

/// Changes what an object has in the world's space, whatever its parent: the points that it aims at, its pins and its poses.
pub(crate) fn carry_aims(object: &mut Object, by: &DAffine3, fps: FrameRate) {
    for segment in &mut object.path {
        if let Segment::Ballistic(throw) = segment {
            let over = throw.from.map_or(DVec3::ZERO, DVec3::from);
            throw
                .apex_mut()
                .into_iter()
                .for_each(|apex| *apex = tidy_if_changed(*apex, by.transform_point3(over.with_y(*apex)).y));
            throw.pins.iter_mut().filter(|_| *by != DAffine3::IDENTITY).for_each(|pin| pin.carry(by));
            throw.nudges.iter_mut().for_each(|nudge| vector(DMat3::from_quat(turn_of(by)), &mut nudge.towards));
        }
    }
    for field in object.fields_mut() {
        match field {
            Field::Target(_, Target::Point(at)) => point(by, at),
            Field::Target(_, Target::Keyed(keys)) if keys.iter().all(|it| it.object.is_none()) => {
                carry_keys(keys, by, fps)
            }
            Field::Target(_, Target::Keyed(keys)) => {
                for key in keys.iter_mut().filter_map(|key| key.position.as_mut()) {
                    let mut at = key.map(Option::unwrap_or_default);
                    point(by, &mut at);
                    *key = at.map(Some);
                }
            }
            Field::Poses(poses) => poses.iter_mut().for_each(|pose| rotate(turn_of(by), &mut pose.rotation)),
            _ => {}
        }
    }
}

/// Its size stays as it is, and it is its pivot that goes where `by` says.
pub(crate) fn carry_set(set: &mut Set, by: &DAffine3, fps: FrameRate) {
    let to_pivot = DAffine3::from_translation(set.pivot_offset());
    let (by, mut null) = (to_pivot.inverse() * *by * to_pivot, set.as_null());
    let unturned = null.orient.clone();
    carry_own(&mut null, &by, fps);
    // A quaternion stays one, and keeps all its digits.
    let rotation = set.rotation.take_if(|_| null.orient != unturned);
    if let Some(mut rotation) = rotation {
        rotate(turn_of(&by), &mut rotation);
        set.rotation = Some(rotation);
        null.orient = set.as_null().orient;
    }
    point(&by, &mut set.position);
    set.move_like(null);
}

/// Gives a set another pivot, and shifts its position or its path so that it stays where it is while it has this `turn`.
pub(crate) fn move_pivot(set: &mut Set, pivot: [f64; 3], turn: DQuat, fps: FrameRate) {
    let before = set.origin(DVec3::ZERO, turn);
    set.pivot = pivot;
    carry_set(set, &DAffine3::from_translation(before - set.origin(DVec3::ZERO, turn)), fps);
}

fn carry_keys(keys: &mut Vec<PositionKey>, by: &DAffine3, fps: FrameRate) {
    let factors = by.matrix3.diagonal();
    if !by.matrix3.abs_diff_eq(DMat3::from_diagonal(factors), 1e-12) {
        return turn_keys(keys, by, fps);
    }
    for axis in 0..3 {
        let scaled = |slope: Option<f64>| slope.map(|slope| tidy_if_changed(slope, slope * factors[axis]));
        let moved = |key: ValueKey| ValueKey {
            value: tidy_if_changed(key.value, key.value * factors[axis] + by.translation[axis]),
            slope_in: scaled(key.slope_in),
            slope_out: scaled(key.slope_out),
            ..key
        };
        let curve: Vec<ValueKey> = keys.curve(axis).into_iter().map(moved).collect();
        keys.set_curve(axis, &curve);
    }
}

/// A turn mixes the axes. So that the path keeps its shape, each key gets all three, and tangents of its own.
fn turn_keys(keys: &mut Vec<PositionKey>, by: &DAffine3, fps: FrameRate) {
    let axes = [0, 1, 2].map(|axis| keys.curve(axis));
    let curves = axes.each_ref().map(|curve| value_curve(curve, fps));
    let turned = |frame: f64| {
        let time = fps.seconds(frame);
        let read = |part: &dyn Fn(&crate::curve::Curve) -> f64| DVec3::from(curves.each_ref().map(part));
        let slope =
            |time| PerAxis::Each((by.matrix3 * read(&|it| it.sample(time).1)).to_array().map(|it| Some(tidy(it))));
        let own = keys.iter().find(|key| key.frame == frame).cloned().unwrap_or_default();
        let span_of = |curve: &Vec<ValueKey>| curve.iter().rfind(|key| key.frame <= frame).map(|key| key.interpolation);
        let spans = axes.each_ref().map(span_of);
        let shared = Some(spans[0]).filter(|_| spans[0] == spans[1] && spans[1] == spans[2]).flatten();
        let place = by.transform_point3(read(&|it| it.value(time))).to_array().map(|it| Some(tidy(it)));
        PositionKey {
            position: own.position.map(|_| place),
            interpolation: shared.filter(|it| *it != Interpolation::Smooth).map_or_else(PerAxis::default, PerAxis::All),
            slope_in: slope(before(time)),
            slope_out: if own.position.is_some() { slope(after(time)) } else { PerAxis::default() },
            ..own
        }
    };
    *keys = sorted(keys.iter().map(|key| key.frame)).into_iter().map(turned).collect();
}
