//! Props as keyed sets, for Convert to Keys.

use super::convert::{linear_keys, rotation_keys};
use super::path::tidy;
use crate::bake::Bake;
use crate::keying::Signal;
use crate::shot::{Interpolation, KeyedRotation, KeysSegment, Orient, PerAxis, PositionKey, Segment, Set};
use rayon::prelude::*;

/// Each prop that moves, with keys in the world's space that keep its origin within `metres` of its motion.
pub(super) fn of(bake: &Bake, metres: f64) -> Vec<Set> {
    let (fps, frames) = (bake.fps, bake.clock().needed_frames());
    let moving: Vec<_> = bake.props().filter_map(|set| Some((set, set.scenery.carrier.as_ref()?))).collect();
    let keyed = moving.into_par_iter().map(|(set, space)| {
        let (position, rotation) =
            (|time| set.scenery.pose_at(time).position, |time| set.scenery.pose_at(time).rotation);
        // A tenth of a small prop's thickness would be seen, whatever will do for the rest of the shot.
        let metres = metres.min(set.prop_bounds().half_extents().min_element() / 100.0);
        let key = |(frame, place): (f64, glam::DVec3)| PositionKey {
            interpolation: PerAxis::All(Interpolation::Linear),
            ..PositionKey::new(frame, place.to_array().map(tidy))
        };
        let keys =
            linear_keys(&Signal::new(&position, &space.breaks), fps, frames, metres).into_iter().map(key).collect();
        let turns = KeyedRotation { keys: rotation_keys(&Signal::new(&rotation, &space.breaks), fps, frames) };
        let (path, orient) =
            (vec![Segment::Keys(KeysSegment { keys, ..KeysSegment::default() })], Some(Orient::Keys(turns)));
        Set { path, orient, parent: None, position: [0.0; 3], rotation: None, pivot: [0.0; 3], ..set.source.clone() }
    });
    keyed.collect()
}
