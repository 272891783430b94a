//! All that a search may change about a throw, and how that puts a ball into a world.

use super::spin::RelativeSpin;
use crate::motion::stepped::Kinematics;
use crate::motion::{Space, State};
use crate::sim::contact::Nudge;
use crate::sim::world::{Projectile, World};
use glam::DVec3;
use std::sync::Arc;

/// The velocity and the spin are in the space of the thrower's parent, and leave out topspin and sidespin.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Toss {
    pub velocity: DVec3,
    pub spin: DVec3,
    /// One for each of the first impacts.
    pub nudges: Arc<[Nudge]>,
}

impl Toss {
    pub(super) fn with_nudges(&self, nudges: &[Nudge]) -> Self {
        let count = nudges.iter().rposition(|nudge| !nudge.is_none()).map_or(0, |last| last + 1);
        Self { nudges: nudges[..count].into(), ..*self }
    }
}

/// How far a search may bend each impact.
#[derive(Clone, Copy, Debug)]
pub(crate) struct NudgeLimits {
    pub degrees: f64,
    pub bounce: f64,
}

impl NudgeLimits {
    pub fn clamp(&self, nudge: Nudge) -> Nudge {
        let (degrees, bounce) = (nudge.degrees.min(self.degrees), nudge.bounce.clamp(-self.bounce, self.bounce));
        Nudge { degrees, bounce: bounce + 0.0, ..nudge }
    }
}

/// A ball at the instant of its launch.
#[derive(Clone)]
pub(crate) struct Thrower {
    pub body: Arc<Projectile>,
    pub time: f64,
    pub state: Kinematics,
    pub nudges: Arc<[Nudge]>,
    /// Its parent's space, and its place in that.
    pub parent: Option<(Space, DVec3)>,
    pub relative_spin: RelativeSpin,
}

impl Thrower {
    /// A velocity and a spin in the space of a `parent`, as they are in the world. The ball takes that one's speed too.
    pub fn in_world(parent: Option<&(Space, DVec3)>, time: f64, velocity: DVec3, spin: Option<DVec3>) -> State {
        let own = |position| State { position, velocity, spin };
        parent.map_or(own(DVec3::ZERO), |(space, place)| space.to_world(own(*place), time))
    }

    /// The velocity that a toss needs, for the ball to have this one in the world.
    pub(super) fn own_velocity(&self, velocity: DVec3) -> DVec3 {
        let state = State::moving(self.state.position, velocity);
        self.parent.as_ref().map_or(state, |(space, _)| space.to_local(state, self.time)).velocity
    }

    /// The same with another launch.
    pub fn tossed(&self, toss: &Toss) -> Self {
        let State { velocity, spin, .. } =
            Self::in_world(self.parent.as_ref(), self.time, toss.velocity, Some(toss.spin));
        let spin = self.relative_spin.added_to(spin.unwrap_or_default(), velocity);
        Self { state: Kinematics { velocity, spin, ..self.state }, nudges: toss.nudges.clone(), ..self.clone() }
    }

    /// `number` is the world's for its ball. If it `ends_at_rest`, the world stops when the ball does.
    pub fn launch(self, world: &mut World, number: usize, ends_at_rest: bool) {
        world.launch(number, self.body, self.time, self.state, ends_at_rest);
        world.nudge(number, &self.nudges);
    }
}
