//! A ball that runs in a groove or on rails, and so rolls on two contacts.

use super::contact::{GroundContact, RollingBall, TOUCHING};
use crate::collider::{Colliders, GroundPoint};
use glam::DVec3;

/// Whether a ball that moves with `velocity` runs along two surfaces which both hold it up.
pub(crate) fn is_cradle(first: DVec3, second: DVec3, velocity: DVec3) -> bool {
    /// The cosine of 15 degrees. Sides that are more alike than this are facets of one curve.
    const MOST_ALIKE: f64 = 0.966;
    let alike = first.dot(second);
    let loads = [first.y - alike * second.y, second.y - alike * first.y].map(|load| load / (1.0 - alike * alike));
    alike.abs() < MOST_ALIKE
        && loads.iter().all(|load| *load > 0.1)
        && velocity.cross(first.cross(second).normalize()).length() < 0.1 * velocity.length()
}

impl RollingBall {
    /// The normal of a second surface that holds it up along with `first`. If the mover that `first` is on is known,
    /// the second must be on the same one.
    pub fn other_side(
        &self,
        ground: &Colliders,
        first: &GroundContact,
        mover: Option<Option<usize>>,
        time: f64,
    ) -> Option<DVec3> {
        let GroundContact { gap, normal, velocity, .. } = *first;
        // Only a surface that is banked across its way needs another to hold it up.
        if normal.cross(velocity).normalize_or_zero().y.abs() < 0.1 {
            return None;
        }
        let (position, radius) = (self.path.state(time).position, self.radius.value(time));
        let is_other_side = |found: &GroundPoint| {
            mover.is_none_or(|mover| mover == found.mover)
                && is_cradle(normal, found.nearest.normal, velocity)
                && (found.is_flat || (found.nearest.distance - radius - gap).abs() < TOUCHING * radius)
        };
        let second = ground.nearest_where(position, gap + (1.0 + TOUCHING) * radius, time, is_other_side);
        second.map(|second| second.nearest.normal)
    }

    /// The spin with which it slides on none of the ground that holds it up.
    pub(super) fn rolling_spin(&self, time: f64) -> DVec3 {
        let (contact, radius) = (self.contact(time), self.radius.value(time));
        let Some(second) = self.other_side(&self.ground, &contact, None, time) else {
            return contact.rolling_spin(radius);
        };
        // It turns about the line through both contacts.
        let lever = contact.normal.midpoint(second);
        GroundContact { normal: lever.normalize(), ..contact }.rolling_spin(lever.length() * radius)
    }
}
