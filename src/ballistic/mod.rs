//! Throws: aiming one, and following it through the air and over the ground.

mod aim;
mod impact;
mod simulate;
mod support;

pub(crate) use aim::{Miss, Sling};
pub(crate) use simulate::simulate;

use crate::mesh::Ground;
use glam::DVec3;

/// What acts on something in flight.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Air {
    pub gravity: f64,
    pub drag: f64,
    pub wind: DVec3,
}

impl Air {
    fn acceleration(&self, velocity: DVec3) -> DVec3 {
        let through = velocity - self.wind;
        DVec3::NEG_Y * self.gravity - through * (self.drag * through.length())
    }
}

/// What is thrown, and the world that it is thrown into.
pub(crate) struct Projectile<'a> {
    pub air: Air,
    pub ground: &'a Ground,
    pub radius: f64,
    /// A solid ball rolls. Anything else only slides.
    pub rolls: bool,
    pub restitution: f64,
    pub friction: f64,
    pub rolling_friction: f64,
}

impl Projectile<'_> {
    /// Its mass times its radius squared, over its moment of inertia.
    fn turnability(&self) -> f64 {
        if self.rolls { 2.5 } else { 0.0 }
    }

    /// The velocity of its surface where it touches a ground of this normal, along that ground.
    fn slip(&self, velocity: DVec3, spin: DVec3, normal: DVec3) -> DVec3 {
        velocity.reject_from_normalized(normal) - spin.cross(normal) * self.radius
    }

    /// The nearest place to `position` at which it is not inside the ground.
    pub fn clear_of_ground(&self, mut position: DVec3) -> DVec3 {
        // Out of one wall of a groove may be into the other.
        for _ in 0..200 {
            match self.ground.nearest(position) {
                Some(nearest) if nearest.distance < self.radius - 1e-13 * (1.0 + position.length()) => {
                    position += nearest.normal * (self.radius - nearest.distance);
                }
                _ => break,
            }
        }
        position
    }
}
