//! What is thrown, and the air that it is thrown into.

use crate::collider::{Colliders, Identity, Surface};
use crate::curve::Curve;
use crate::curve::search::after;
use crate::motion::stepped::Kinematics;
use crate::sim::contact::{Inertia, Material};
use glam::{DVec2, DVec3};
use std::sync::Arc;

/// The forces on something in flight: gravity, drag against the wind, and lift from its spin.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Air {
    pub gravity: f64,
    pub drag: f64,
    pub lift: f64,
    pub wind: DVec3,
}

impl Air {
    #[inline]
    pub(in crate::sim) fn acceleration(&self, velocity: DVec3, spin: DVec3) -> DVec3 {
        if self.is_vacuum() {
            return DVec3::NEG_Y * self.gravity;
        }
        let through = velocity - self.wind;
        DVec3::NEG_Y * self.gravity - through * (self.drag * through.length()) + spin.cross(through) * self.lift
    }

    #[inline]
    pub(super) fn is_vacuum(&self) -> bool {
        self.drag == 0.0 && self.lift == 0.0
    }

    /// Whether it can give a ball energy.
    pub(super) fn blows(&self) -> bool {
        self.wind != DVec3::ZERO && !self.is_vacuum()
    }

    /// How fast it changes a velocity, as a share of that velocity in a second.
    pub(super) fn stiffness(&self, state: &Kinematics) -> f64 {
        if self.is_vacuum() {
            0.0
        } else {
            self.drag * state.velocity.distance(self.wind) + self.lift * state.spin.length()
        }
    }
}

/// All that stays the same through one throw.
#[derive(Clone)]
pub(crate) struct Projectile {
    pub identity: Identity,
    pub air: Air,
    pub ground: Arc<Colliders>,
    /// At its launch.
    pub radius: f64,
    /// Its radius over time, if that is keyed.
    pub growth: Option<Arc<Curve>>,
    pub mass: f64,
    /// Its mass times its radius squared, over its moment of inertia. It is 0 for something that only slides.
    pub spin_response: f64,
    pub material: Material,
    /// What it does to the balls that meet it.
    pub surface: Surface,
    /// The names of things that move, each with the only span of time in which it meets that. They are bats that hit it.
    pub swings: Vec<(Arc<str>, [f64; 2])>,
    /// Whether it meets the other balls and the pushers. One that does not may still meet props.
    pub collides: bool,
    pub props: PropsMet,
}

/// The props that are in a ball's ground.
#[derive(Clone, Default)]
pub(crate) struct PropsMet {
    pub all_solid: bool,
    /// The keys of others, in order.
    pub named: Vec<u64>,
}

impl Projectile {
    pub(in crate::sim) fn rolls(&self) -> bool {
        self.spin_response > 0.0
    }

    pub(super) fn meets(&self, prop: &super::PropBody) -> bool {
        (self.props.all_solid && prop.is_solid) || self.props.named.binary_search(&prop.identity.key).is_ok()
    }

    /// Its radius at `time`, and how fast that grows.
    #[inline]
    pub(super) fn size(&self, time: f64) -> (f64, f64) {
        self.growth.as_ref().map_or((self.radius, 0.0), |curve| curve.sample(time))
    }

    /// Whether its radius changes from `time` until the next key of that, and the time of that key.
    pub(super) fn growth_from(&self, time: f64) -> (bool, f64) {
        let Some(curve) = &self.growth else { return (false, f64::INFINITY) };
        let Some(&end) = curve.times().get(curve.times().partition_point(|key| *key <= after(time))) else {
            return (false, f64::INFINITY);
        };
        ([0.3, 0.8].into_iter().any(|share| curve.sample(time + (end - time) * share).1 != 0.0), end)
    }

    #[inline]
    pub(super) fn inertia(&self, radius: f64) -> Inertia {
        let inverse_mass = self.mass.recip();
        Inertia { radius, inverse_mass, inverse_moment: inverse_mass * self.spin_response / (radius * radius) }
    }

    /// Its energy of motion, and of height.
    #[inline]
    pub(super) fn energy(&self, radius: f64, &Kinematics { position, velocity, spin }: &Kinematics) -> DVec2 {
        let of_spin = if self.rolls() { (spin * radius).length_squared() / self.spin_response } else { 0.0 };
        DVec2::new((velocity.length_squared() + of_spin) / 2.0, self.air.gravity * position.y) * self.mass
    }
}
