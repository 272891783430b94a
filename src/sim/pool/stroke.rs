//! The velocity and the spin that a cue gives a ball.

use super::leg::BallState;
use crate::sim::contact::law::SOLID_BALL;
use glam::{DVec2, DVec3};

/// The ball's mass over that of the end of the shaft, which it has to push aside. This is pooltool's default.
const BALL_TO_END_MASS: f64 = 30.0;

/// One stroke of the cue. Angles are in radians.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Stroke {
    /// The ball's speed as it leaves.
    pub speed: f64,
    /// Where the cue points, seen from above: 0 is +X, and a quarter turn is -Z.
    pub heading: f64,
    /// Where the tip hits: right and up from the middle of the ball as the player sees it, in radii.
    pub tip: DVec2,
    /// How far the butt is raised above the level.
    pub elevation: f64,
}

/// The level direction of a heading.
pub(crate) fn direction(heading: f64) -> DVec3 {
    let (sin, cos) = libm::sincos(heading);
    DVec3::new(cos, 0.0, -sin)
}

/// The inverse of [`direction`].
pub(crate) fn heading(direction: DVec3) -> f64 {
    libm::atan2(-direction.z, direction.x)
}

impl Stroke {
    /// The way that the cue points.
    pub fn cue(&self) -> DVec3 {
        let (sin, cos) = libm::sincos(self.elevation);
        direction(self.heading) * cos - DVec3::Y * sin
    }

    /// From the ball's centre to where the tip meets it, in radii.
    pub fn contact(&self) -> DVec3 {
        let (cue, right) = (self.cue(), direction(self.heading).cross(DVec3::Y));
        right * self.tip.x + right.cross(cue) * self.tip.y - cue * (1.0 - self.tip.length_squared()).max(0.0).sqrt()
    }

    /// The angle to the left of the cue's line at which side spin sends the ball off (Alciatore, TP A.31).
    pub fn squirt(&self) -> f64 {
        let (side, rest) = (self.tip.x, 1.0 - self.tip.x * self.tip.x);
        libm::atan(SOLID_BALL * side * rest.max(0.0).sqrt() / (1.0 + BALL_TO_END_MASS + SOLID_BALL * rest))
    }

    /// The ball just after the stroke.
    pub fn strike(&self, position: DVec3, radius: f64) -> BallState {
        let spin = self.contact().cross(self.cue()) * (SOLID_BALL * self.speed / (radius * libm::cos(self.elevation)));
        BallState { position, velocity: direction(self.heading + self.squirt()) * self.speed, spin }
    }
}
