//! A ball's motion between two events, in closed form.

use super::TableGeometry;
use crate::motion::{State, Trajectory};
use crate::sim::contact::law::{SOLID_BALL, slip_response};
use glam::DVec3;

/// A ball at one instant, measured from the middle of the cloth.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct BallState {
    pub position: DVec3,
    pub velocity: DVec3,
    pub spin: DVec3,
}

impl BallState {
    pub fn resting(position: DVec3) -> Self {
        Self { position, ..Self::default() }
    }

    /// The kinetic energy of its travel and its spin, per unit of mass.
    pub fn kinetic_energy(&self, radius: f64) -> f64 {
        self.velocity.length_squared() / 2.0 + (self.spin * radius).length_squared() / 5.0
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Mode {
    Sliding,
    Rolling,
    /// It may still spin on the spot.
    Resting,
    Falling,
    /// At rest in a pocket, where nothing moves it again.
    Settled,
}

/// A stretch of one ball's motion between two events, with constant acceleration.
#[derive(Clone, Copy, Debug)]
pub(super) struct Leg {
    pub mode: Mode,
    pub start: f64,
    /// How long it lasts if nothing is hit. It may be infinite.
    pub duration: f64,
    pub from: BallState,
    pub acceleration: DVec3,
    pub spin_rate: DVec3,
    /// How fast the spin about the vertical dies away, apart from `spin_rate`.
    pub side_spin_loss: f64,
}

impl Leg {
    /// A speed under this, in metres per second, is only rounding.
    const STILL: f64 = 1e-11;

    pub fn still(mode: Mode, start: f64, position: DVec3) -> Self {
        let (from, acceleration, spin_rate) = (BallState::resting(position), DVec3::ZERO, DVec3::ZERO);
        Self { mode, start, duration: f64::INFINITY, from, acceleration, spin_rate, side_spin_loss: 0.0 }
    }

    /// A ball on the cloth slides until it grips, and then rolls until it stops.
    pub fn on_cloth(table: &TableGeometry, start: f64, ball: BallState) -> Self {
        let (radius, physics, gravity) = (table.radius, &table.physics, table.gravity);
        let slip = ball.velocity - ball.spin.cross(DVec3::Y * radius);
        let (slip_speed, speed) = (slip.length(), ball.velocity.length());
        let rest = Self {
            side_spin_loss: SOLID_BALL * physics.spin * gravity / radius,
            ..Self::still(Mode::Resting, start, ball.position)
        };
        if slip_speed > Self::STILL {
            let acceleration = slip * (-physics.slide * gravity / slip_speed);
            let spin_rate = acceleration.cross(DVec3::Y) * (SOLID_BALL / radius);
            let duration = slip_speed / (slip_response(SOLID_BALL) * physics.slide * gravity);
            Self { mode: Mode::Sliding, duration, from: ball, acceleration, spin_rate, ..rest }
        } else if speed > Self::STILL {
            let acceleration = ball.velocity * (-physics.roll * gravity / speed);
            let spin_rate = DVec3::Y.cross(acceleration) / radius;
            let duration = speed / (physics.roll * gravity);
            Self { mode: Mode::Rolling, duration, from: ball, acceleration, spin_rate, ..rest }
        } else {
            Self { from: BallState { spin: DVec3::Y * ball.spin.y, ..rest.from }, ..rest }
        }
    }

    pub fn end(&self) -> f64 {
        self.start + self.duration
    }

    pub fn is_moving(&self) -> bool {
        !matches!(self.mode, Mode::Resting | Mode::Settled)
    }

    pub fn is_on_cloth(&self) -> bool {
        !matches!(self.mode, Mode::Falling | Mode::Settled)
    }

    pub fn position_after(&self, elapsed: f64) -> DVec3 {
        self.from.position + (self.from.velocity + self.acceleration * (elapsed / 2.0)) * elapsed
    }

    fn after(&self, elapsed: f64) -> BallState {
        let spin = self.from.spin + self.spin_rate * elapsed;
        BallState {
            position: self.position_after(elapsed),
            velocity: self.from.velocity + self.acceleration * elapsed,
            spin: spin.with_y((spin.y.abs() - self.side_spin_loss * elapsed).max(0.0).copysign(spin.y)),
        }
    }

    pub fn at(&self, time: f64) -> BallState {
        self.after((time - self.start).min(self.duration))
    }

    /// The ball at the end of the leg, made to roll or to stop exactly, so that no rounding carries into the next.
    pub fn finish(&self, radius: f64) -> BallState {
        let ball = self.after(self.duration);
        let velocity = match self.mode {
            Mode::Sliding => ball.velocity,
            Mode::Rolling => DVec3::ZERO,
            _ => return ball,
        };
        BallState { velocity, spin: (DVec3::Y.cross(velocity) / radius).with_y(ball.spin.y), ..ball }
    }

    fn side_spin_end(&self) -> f64 {
        self.start + self.from.spin.y.abs() / self.side_spin_loss
    }
}

/// One ball's whole motion on a table.
#[derive(Clone, Debug)]
pub(crate) struct Course {
    /// Where the middle of the cloth is.
    origin: DVec3,
    pub(super) legs: Vec<Leg>,
}

impl Course {
    pub(super) fn new(origin: DVec3) -> Self {
        Self { origin, legs: Vec::new() }
    }

    /// Adds a leg, in place of the last one if that lasted no time.
    pub(super) fn push(&mut self, leg: Leg) {
        self.legs.pop_if(|last| last.start >= leg.start);
        self.legs.push(leg);
    }

    /// Stops the ball at `time`, unless it has stopped by then.
    pub(super) fn halt(&mut self, time: f64) {
        if let Some(last) = self.legs.last().filter(|last| last.is_moving() || last.side_spin_end() > time) {
            let mode = if last.is_on_cloth() { Mode::Resting } else { Mode::Settled };
            self.push(Leg::still(mode, time, last.at(time).position));
        }
    }

    fn leg(&self, time: f64) -> Option<&Leg> {
        self.legs[..self.legs.partition_point(|leg| leg.start <= time)].last()
    }

    /// The ball at `time`, from the middle of the cloth. Before it is put on the table, it waits where it will be put.
    pub fn ball(&self, time: f64) -> BallState {
        let waiting = || BallState::resting(self.legs.first().map(|leg| leg.from.position).unwrap_or_default());
        self.leg(time).map_or_else(waiting, |leg| leg.at(time))
    }

    pub fn is_on_cloth(&self, time: f64) -> bool {
        self.leg(time).is_some_and(Leg::is_on_cloth)
    }
}

impl Trajectory for Course {
    fn size(&self) -> usize {
        size_of_val(&self.legs[..])
    }

    fn state(&self, time: f64) -> State {
        let BallState { position, velocity, spin } = self.ball(time);
        State { position: self.origin + position, velocity, spin: Some(spin) }
    }

    fn has_linear_spin(&self) -> bool {
        true
    }

    fn breaks(&self) -> Vec<f64> {
        let ends = self.legs.iter().skip(1).map(|leg| leg.start).chain([f64::INFINITY]);
        let of_leg = |(leg, end): (&Leg, f64)| {
            let side_spin_end = Some(leg.side_spin_end()).filter(|time| leg.start < *time && *time < end);
            [leg.start].into_iter().chain(side_spin_end)
        };
        self.legs.iter().zip(ends).flat_map(of_leg).collect()
    }
}
