//! Keeps a new swing off the floor and behind its ball, and finds where a ball goes through a bat all the same.

use crate::bake::object::BakedObject;
use crate::collider::Colliders;
use crate::shot::Hit;
use glam::{DQuat, DVec3};

/// A ball is inside a bat once it is in by this share of its radius.
const INSIDE: f64 = 0.25;

/// A bat as it is to be at a hit, in the world.
pub(super) struct PosedBat<'a> {
    /// As it is baked so far.
    pub colliders: &'a Colliders,
    pub ball: &'a BakedObject,
    pub time: f64,
    /// Where the ball's centre is to be on that, and the normal there.
    pub spot: DVec3,
    pub normal: DVec3,
    pub facing: DVec3,
    pub has_floor: bool,
}

impl PosedBat<'_> {
    fn centre(&self, time: f64) -> DVec3 {
        self.ball.motion.path.state(time).position
    }

    /// How far it is from a point at this offset from the ball's centre.
    fn distance(&self, offset: DVec3) -> f64 {
        let point = self.spot + DQuat::from_rotation_arc(self.facing, self.normal) * offset;
        self.colliders.nearest_at(point, self.time).map_or(f64::MAX, |(nearest, _)| nearest.distance)
    }

    /// How far its lowest point is above a floor that the ball is over.
    pub fn height(&self) -> Option<f64> {
        const FAR: f64 = 1e4;
        let above = Some(self.centre(self.time).y).filter(|above| self.has_floor && *above > 0.0)?;
        Some(above + self.distance(DVec3::NEG_Y * FAR) - FAR)
    }

    /// The same, but meeting the ball lower on its face if it would else be in the floor, as a putter does.
    pub fn lifted(self) -> Self {
        let (up, radius) = (DVec3::Y.reject_from_normalized(self.facing), self.ball.motion.radius.value(self.time));
        let Some(depth) = self.height().map(|height| -height).filter(|depth| *depth > 0.0 && up.y > 0.25) else {
            return self;
        };
        let lower = -up * depth / up.y;
        match (self.distance(lower) - radius).abs() < 0.01 * radius {
            true => Self { spot: self.spot + DQuat::from_rotation_arc(self.facing, self.normal) * lower, ..self },
            false => self,
        }
    }

    /// How far from the hit it comes to rest, so many `seconds` after that or before. It has this `velocity` at the hit.
    pub fn reach(&self, velocity: DVec3, seconds: f64) -> DVec3 {
        const STEPS: u32 = 48;
        let even = velocity * seconds / 2.0;
        let reach = even.with_y(self.height().map_or(even.y, |height| even.y.max(-height.max(0.0))));
        // Its keys make a cubic, of which one part goes with the velocity and one with the reach.
        let samples = (1..=STEPS).map(|step| {
            let after = Hit::SWING.copysign(seconds) * f64::from(step) / f64::from(STEPS);
            let share = (after / seconds).min(1.0);
            let carried = velocity * seconds * share * (1.0 - share) * (1.0 - share);
            (self.centre(self.time + after) - self.centre(self.time) - carried, share * share * (3.0 - 2.0 * share))
        });
        let least = (1.0 - INSIDE / 2.0) * self.ball.motion.radius.value(self.time);
        if samples.clone().all(|(ball, share)| self.distance(ball - reach * share) > least) {
            return reach;
        }
        let behind = samples.map(|(ball, share)| (ball / share - reach).dot(self.facing)).fold(0.0, f64::min);
        reach + self.facing * behind
    }
}

/// The first time in a span at which a ball is inside a bat.
pub(super) fn first_overlap(bat: &Colliders, ball: &BakedObject, [start, end]: [f64; 2]) -> Option<f64> {
    /// Metres a second that a bat may have, besides as many as the ball has.
    const BAT_SPEED: f64 = 5.0;
    const MOST_STEPS: f64 = 2000.0;
    let mut time = start;
    while time < end {
        let (state, radius) = (ball.motion.path.state(time), ball.motion.radius.value(time));
        let room = bat.nearest_at(state.position, time)?.0.distance - (1.0 - INSIDE) * radius;
        if room < 0.0 {
            return Some(time);
        }
        time += (room.max(INSIDE * radius) / (2.0 * state.velocity.length() + BAT_SPEED))
            .max((end - start) / MOST_STEPS)
            .max(1e-9);
    }
    None
}
