//! Takes the keys of one swing off a bat, and puts others on.

use crate::bake::angles::angles_on;
use crate::readable::round_to;
use crate::shot::{
    FrameRate, Keyable, KeyedRotation, KeysSegment, Object, Orient, PositionKey, RotationKey, Segment, ValueKey, sort,
};
use glam::DQuat;
use std::ops::RangeInclusive;

/// The keys of a swing, in the space of the bat's parent.
#[derive(Default)]
pub(super) struct SwingKeys {
    pub positions: Vec<PositionKey>,
    pub rotations: Vec<RotationKey>,
}

fn position_keys(bat: &mut Object) -> &mut Vec<PositionKey> {
    if !matches!(bat.path.first(), Some(Segment::Keys(_))) {
        bat.path = vec![Segment::Keys(KeysSegment::default())];
    }
    let Segment::Keys(segment) = &mut bat.path[0] else { unreachable!("it has just been given keys") };
    &mut segment.keys
}

/// Removes a bat's keys within some frames, and gives them. Angles come as whole rotations.
pub(super) fn take(bat: &mut Object, frames: &RangeInclusive<f64>, fps: FrameRate) -> SwingKeys {
    let positions = position_keys(bat).extract_if(.., |key| frames.contains(&key.frame)).collect();
    let rotations = match &mut bat.orient {
        Some(Orient::Keys(keyed)) => keyed.keys.extract_if(.., |key| frames.contains(&key.frame)).collect(),
        Some(Orient::Angles(angles)) => {
            let keyed = (0..3).flat_map(|axis| angles.keys(axis)).map(|key| key.frame).filter(|it| frames.contains(it));
            let whole = |frame: f64| RotationKey::new(frame, angles_on(angles, fps, frame).rotation());
            let rotations = crate::curve::search::sorted(keyed).into_iter().map(whole).collect();
            let held = angles_on(angles, fps, *frames.start()).degrees.to_array();
            for (angle, held) in angles.each_mut().into_iter().zip(held) {
                if let Keyable::Keyed(keys) = angle {
                    keys.retain(|key| !frames.contains(&key.frame));
                    *angle = if keys.is_empty() { Keyable::Fixed(held) } else { std::mem::take(angle) };
                }
            }
            rotations
        }
        _ => Vec::new(),
    };
    SwingKeys { positions, rotations }
}

/// Adds keys, in place of any on the same frames. A rule that is not keys or angles gives way to angles.
pub(super) fn put(bat: &mut Object, SwingKeys { positions, rotations }: SwingKeys, fps: FrameRate) {
    let is_on = |a: f64, b: f64| (a - b).abs() < 1e-3;
    let keys = position_keys(bat);
    keys.retain(|old| positions.iter().all(|new| !is_on(new.frame, old.frame)));
    keys.extend(positions);
    sort(keys);
    if !matches!(bat.orient, Some(Orient::Keys(_) | Orient::Angles(_))) && !rotations.is_empty() {
        bat.orient = Some(Orient::Angles(Default::default()));
    }
    match &mut bat.orient {
        Some(Orient::Keys(KeyedRotation { keys })) => {
            keys.retain(|old| rotations.iter().all(|new| !is_on(new.frame, old.frame)));
            keys.extend(rotations);
            sort(keys);
        }
        Some(Orient::Angles(angles)) => {
            for RotationKey { frame, rotation, interpolation } in rotations {
                let degrees = angles_on(angles, fps, frame).nearest(DQuat::from_array(rotation).normalize()).degrees;
                for (angle, value) in angles.each_mut().into_iter().zip(degrees.to_array()) {
                    let mut keys = if let Keyable::Keyed(keys) = std::mem::take(angle) { keys } else { Vec::new() };
                    keys.retain(|old| !is_on(frame, old.frame));
                    keys.push(ValueKey { interpolation, ..ValueKey::new(frame, round_to(value, 6)) });
                    sort(&mut keys);
                    *angle = Keyable::Keyed(keys);
                }
            }
        }
        _ => {}
    }
}
