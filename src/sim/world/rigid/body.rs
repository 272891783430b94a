//! What a prop is, and how it enters a world.

use crate::collider::{
    Bounds, Carriage, Colliders, Drift, Identity, Isometry, Placement, Probe, Solid, Surface, Touch,
};
use crate::curve::{Value, log};
use crate::sim::record::Tumble;
use glam::DVec3;
use std::sync::Arc;

/// All that stays the same about a prop.
#[derive(Clone)]
pub(crate) struct PropBody {
    pub identity: Identity,
    pub solid: Arc<Solid>,
    pub mass: f64,
    /// Its centre of mass, in its own space.
    pub centre: DVec3,
    pub surface: Surface,
    /// Whether it is round, and so is slowed as it rolls.
    pub rolls: bool,
    /// Whether other props meet it, and so do the balls that meet all.
    pub is_solid: bool,
    pub axle: Option<Axle>,
    pub ground: Arc<Colliders>,
    pub gravity: f64,
}

/// A hinge. Its point and its direction are in the prop's own space, and its angles are radians.
#[derive(Clone)]
pub(crate) struct Axle {
    pub at: DVec3,
    pub axis: DVec3,
    pub limits: Option<[f64; 2]>,
    pub spring: f64,
    pub rest: f64,
    pub damping: f64,
    /// The prop's pose at an angle of zero, in the space of the carriage, or else of the world.
    pub placed: Isometry,
    pub carriage: Option<Arc<Carriage>>,
}

impl Axle {
    /// Where the prop would be at an angle of zero. Its velocity is that of the prop's origin.
    pub(super) fn mount(&self, time: f64) -> Stance {
        let carried = self.carriage.as_ref().map_or(Placement::IDENTITY, |carriage| carriage.at(time));
        let pose = Isometry::from_parts(carried.transform.translation, carried.rotation) * self.placed;
        Stance { pose, velocity: carried.velocity(self.placed.translation), spin: carried.spin }
    }
}

/// A prop at one instant.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Stance {
    pub pose: Isometry,
    /// Of its centre of mass.
    pub velocity: DVec3,
    pub spin: DVec3,
}

impl Stance {
    pub fn resting(pose: Isometry) -> Self {
        Self { pose, velocity: DVec3::ZERO, spin: DVec3::ZERO }
    }

    pub fn is_still(&self) -> bool {
        *self == Self::resting(self.pose)
    }
}

/// How a prop comes into a world.
pub(crate) struct Entrance {
    /// When it is first met, which may be before all time. It is then as `stance` says, and its `history` ends.
    pub appears: f64,
    /// When it starts to move, unless it is hit sooner.
    pub released: f64,
    pub stance: Stance,
    pub history: Tumble,
}

impl PropBody {
    /// How far it reaches from its centre of mass.
    pub(super) fn reach(&self) -> f64 {
        (self.solid.bounds.half_extents() + (self.solid.bounds.middle() - self.centre).abs()).length()
    }

    pub(super) fn bounds(&self, pose: &Isometry) -> Bounds {
        self.solid.bounds_at(pose)
    }

    pub(super) fn is_carried_after(&self, time: f64) -> bool {
        let carriage = self.axle.as_ref().and_then(|axle| axle.carriage.as_ref());
        carriage.and_then(|carriage| carriage.breaks.last()).is_some_and(|last| *last > time)
    }

    /// No point of it goes faster.
    pub(super) fn top_speed(&self, stance: &Stance) -> f64 {
        stance.velocity.length() + stance.spin.length() * self.reach()
    }

    pub(super) fn velocity_at(&self, stance: &Stance, point: DVec3) -> DVec3 {
        stance.velocity + stance.spin.cross(point - stance.pose.transform_point(self.centre))
    }

    /// No point of it is further from where it is in the other pose.
    pub(super) fn furthest_between(&self, a: &Isometry, b: &Isometry) -> f64 {
        let shift = a.transform_point(self.centre).distance(b.transform_point(self.centre));
        shift + log(a.rotation * b.rotation.conjugate()).length() * self.reach()
    }

    /// Some `share` of the way through a step.
    pub(super) fn between(&self, [from, to]: [&Stance; 2], share: f64) -> Stance {
        let rotation = from.pose.rotation.changed(from.pose.rotation.change_to(to.pose.rotation) * share);
        let centre = from.pose.transform_point(self.centre).lerp(to.pose.transform_point(self.centre), share);
        Stance {
            pose: Isometry::from_parts(centre - rotation * self.centre, rotation),
            velocity: from.velocity.lerp(to.velocity, share),
            spin: from.spin.lerp(to.spin, share),
        }
    }

    /// Where a ball touches it, each with the surface there. Their forms are still in the prop's own space.
    pub(super) fn touches(&self, stance: &Stance, probe: &Probe) -> Vec<(Touch, Surface)> {
        let own = Probe { centre: stance.pose.inverse_transform_point(probe.centre), ..*probe };
        if self.solid.bounds.distance(own.centre) > probe.reach() {
            return Vec::new();
        }
        let placed = |touch: Touch| {
            let normal = stance.pose.rotation * touch.normal;
            let velocity = self.velocity_at(stance, probe.centre - normal * (probe.radius + touch.gap));
            Touch { normal, drift: Drift { velocity, spin: stance.spin }, ..touch }
        };
        self.solid.colliders.touches_on(&own).into_iter().map(|(touch, on)| (placed(touch), on.surface)).collect()
    }
}
