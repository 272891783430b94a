//! Turns a shot's sets into scenery and ground.

use super::{Pose, Scenery};
use crate::mesh::{Solid, Surface};
use crate::shot::{Set, Shot};
use glam::{DQuat, DVec3};
use std::sync::Arc;

/// A set, to be seen and to be rolled on.
pub(crate) struct BakedSet {
    pub source: Set,
    pub scenery: Scenery,
    pub surface: Arc<Surface>,
}

impl BakedSet {
    fn new(set: &Set) -> Self {
        let solid = match (set.cuboid, set.ramp) {
            (_, Some(size)) => Solid::ramp(size.into()),
            (size, None) => Solid::cuboid(size.map_or(DVec3::ONE, DVec3::from)),
        };
        let rotation = set.rotation.map_or(DQuat::IDENTITY, |rotation| DQuat::from_array(rotation).normalize());
        let pose = Pose { position: set.position.into(), rotation, scale: set.scale_factors().into() };
        let placed =
            solid.triangles().map(|corners| corners.map(|corner| pose.position + rotation * (corner * pose.scale)));
        let prop = solid.prop(set.color.unwrap_or(Set::DEFAULT_COLOR).0);
        let scenery = Scenery { name: set.name.clone(), prop, pose, is_floor: false };
        Self { source: set.clone(), scenery, surface: Arc::new(Surface::new(placed, true)) }
    }
}

/// The shot's sets, in its order. One that is among `earlier` is kept.
pub(super) fn bake(shot: &Shot, earlier: &[Arc<BakedSet>]) -> Vec<Arc<BakedSet>> {
    let baked = |set: &Set| {
        earlier.iter().find(|old| old.source == *set).cloned().unwrap_or_else(|| Arc::new(BakedSet::new(set)))
    };
    shot.sets.iter().map(baked).collect()
}
