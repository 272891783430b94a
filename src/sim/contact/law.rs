//! The law of impact, which is Newton's restitution, and the law of friction, which is Coulomb's.
//!
//! Lone balls, groups, crowds and pool all use these.

use crate::collider::Surface;
use crate::tuning::{HARD_BLOW, SOFTEST};
use glam::DVec3;

/// The spin response of a solid ball: m r² / I, where I = 2/5 m r². It is 0 for something that cannot spin.
pub(in crate::sim) const SOLID_BALL: f64 = 2.5;

/// The coefficients of a ball, or of one contact.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Material {
    pub restitution: f64,
    /// The share of its restitution that is lost for each metre a second beyond [`HARD_BLOW`].
    pub softening: f64,
    pub friction: f64,
    pub rolling_friction: f64,
    /// Metres a second that an impact gains along the normal.
    pub kick: f64,
}

impl Material {
    /// For an impact that closes at this speed.
    #[inline]
    pub(in crate::sim) fn restitution_at(&self, closing: f64) -> f64 {
        self.restitution * (1.0 - self.softening * (closing - HARD_BLOW).max(0.0)).max(SOFTEST)
    }

    /// What it has against a surface.
    #[inline]
    pub(in crate::sim) fn on(self, surface: &Surface) -> Self {
        Self {
            restitution: (self.restitution * surface.bounce).min(1.0),
            softening: self.softening,
            friction: self.friction * surface.grip,
            rolling_friction: self.rolling_friction * surface.brake,
            kick: self.kick + surface.kick,
        }
    }

    /// What two balls have against each other.
    #[inline]
    pub(in crate::sim) fn with(self, other: &Self) -> Self {
        Self {
            restitution: mean(self.restitution, other.restitution),
            softening: self.softening.midpoint(other.softening),
            friction: mean(self.friction, other.friction),
            rolling_friction: mean(self.rolling_friction, other.rolling_friction),
            kick: self.kick + other.kick,
        }
    }
}

/// The geometric mean.
#[inline]
pub(super) fn mean(a: f64, b: f64) -> f64 {
    if a == b { a } else { (a * b).sqrt() }
}

/// How an impact that is too slow is settled. Without such a rule, ever smaller bounces would never end.
#[derive(Clone, Copy)]
pub(in crate::sim) enum SlowImpact {
    /// A rebound under this speed becomes a lasting contact.
    StopsBelow(f64),
    /// The two part at this speed at least, for a solver that has no lasting contacts.
    PartsAt(f64),
}

/// The speed at which two things part, after closing at `closing`.
#[inline]
pub(in crate::sim) fn rebound(restitution: f64, closing: f64, slow: SlowImpact) -> f64 {
    let speed = restitution * closing;
    match slow {
        SlowImpact::StopsBelow(least) if speed >= least => speed,
        SlowImpact::StopsBelow(_) => 0.0,
        SlowImpact::PartsAt(least) => speed.max(least),
    }
}

/// What friction gives of the impulse or the force that would stop a slip, when it can give no more than `limit`.
#[inline]
pub(in crate::sim) fn friction(sticking: DVec3, limit: f64) -> DVec3 {
    let square = sticking.length_squared();
    if square > limit * limit { sticking * (limit / square.sqrt()) } else { sticking }
}

/// How much a ball's slip changes for each unit of friction impulse per unit of mass, which both pushes and spins it.
#[inline]
pub(in crate::sim) fn slip_response(spin_response: f64) -> f64 {
    1.0 + spin_response
}

/// The spin that a ball gains from an impulse per unit of mass. `arm` is the unit vector from its centre to the contact.
#[inline]
pub(in crate::sim) fn spin_change(arm: DVec3, impulse: DVec3, spin_response: f64, radius: f64) -> DVec3 {
    arm.cross(impulse) * (spin_response / radius)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_impulse_that_stops_a_skid_leaves_five_sevenths_of_the_speed() {
        let (velocity, radius) = (DVec3::X * 7.0, 0.5);
        let impulse = friction(-velocity / slip_response(SOLID_BALL), 3.0);
        assert_eq!(velocity + impulse, DVec3::X * 5.0);
        assert_eq!(spin_change(DVec3::NEG_Y, impulse, SOLID_BALL, radius), DVec3::NEG_Z * 5.0 / radius);
        assert_eq!(friction(impulse, 0.5), DVec3::X * -0.5);
    }

    #[test]
    fn only_a_slow_impact_is_stopped_or_hurried() {
        let rules = [SlowImpact::StopsBelow(0.1), SlowImpact::PartsAt(0.1)];
        assert_eq!(rules.map(|slow| rebound(0.5, 4.0, slow)), [2.0, 2.0]);
        assert_eq!(rules.map(|slow| rebound(0.5, 0.1, slow)), [0.0, 0.1]);
    }
}
