//! Where things are: the [`Trajectory`] trait, and the trajectories that are authored by hand.
//!
//! Time is in seconds throughout.

mod carried;
mod closeness;
mod cycled;
mod keyed;
mod levels;
mod path;
mod retimed;
mod space;
mod spline;
pub(crate) mod stepped;
mod stick;
mod warp;
mod weighted_sum;

pub(crate) use carried::Carried;
pub(crate) use closeness::{Passer, first_overlaps};
pub(crate) use cycled::Cycled;
pub(crate) use keyed::{KeyedMotion, Spun};
pub(crate) use levels::StartLevel;
pub(crate) use path::Path;
pub(crate) use retimed::Retimed;
pub(crate) use space::{InSpace, Space};
pub(crate) use spline::{Pace, SplineRide};
pub(crate) use stick::Stuck;
pub(crate) use warp::Warp;
pub(crate) use weighted_sum::WeightedSum;

use crate::curve::search::{after, before, bisect};
use glam::DVec3;
use std::sync::Arc;

/// An object's motion at one instant.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct State {
    pub position: DVec3,
    pub velocity: DVec3,
    /// The angular velocity, where it is simulated or keyed. Otherwise a ball's comes from rolling.
    pub spin: Option<DVec3>,
}

impl State {
    pub fn moving(position: DVec3, velocity: DVec3) -> Self {
        Self { position, velocity, spin: None }
    }

    pub fn resting(position: DVec3) -> Self {
        Self::moving(position, DVec3::ZERO)
    }
}

/// Something that happens to an object at an instant, for a timeline to mark.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Event {
    pub time: f64,
    pub kind: EventKind,
    /// The name of what it met.
    pub with: Arc<str>,
    /// How fast they closed along the normal.
    pub speed: f64,
    /// It points into the object. A pool ball's is not kept.
    pub normal: Option<DVec3>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum EventKind {
    Impact,
    /// A pool ball drops into a pocket.
    Pot,
}

/// Rigs with no lag, each of which reads the path of the one before.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Chain {
    pub links: usize,
    /// How many of them turn with a heading.
    pub headings: usize,
}

impl Chain {
    /// The chain with one more link.
    pub fn longer(self, by_heading: bool) -> Self {
        Self { links: self.links + 1, headings: self.headings + usize::from(by_heading) }
    }
}

/// Motion that can be asked for its state at any time, in any order.
pub(crate) trait Trajectory: Send + Sync {
    /// On a break, this is the state just after it. After the last break the object rests.
    fn state(&self, time: f64) -> State;

    /// The same velocity as [`Self::state`] gives. Some trajectories can find it more quickly alone.
    fn velocity(&self, time: f64) -> DVec3 {
        self.state(time).velocity
    }

    /// Its start, its end, and each time between at which its motion is not smooth, in order.
    ///
    /// Between two breaks the motion winds no more than a cubic does, so a few samples show its shape.
    fn breaks(&self) -> Vec<f64>;

    /// Its approximate memory in bytes, beyond a few for each break.
    fn size(&self) -> usize {
        0
    }

    /// The rigs that are read to find one state, including itself if it is one.
    fn chain(&self) -> Chain {
        Chain::default()
    }

    /// The start and the end of one turn, if it has always repeated and always will.
    fn period(&self) -> Option<[f64; 2]> {
        None
    }

    /// Whether it is known to give one unchanging spin through a span that holds no break.
    fn has_steady_spin(&self, _span: [f64; 2]) -> bool {
        false
    }

    /// Whether its spin is known to change at one steady rate from each break to the next.
    fn has_linear_spin(&self) -> bool {
        false
    }

    /// Its state and the normal of the ground that it rests on, if it knows them with no search of that ground.
    fn support(&self, _time: f64) -> Option<(State, DVec3)> {
        None
    }
}

/// When a motion with this velocity first stops rising, within a span of time.
pub(crate) fn top(velocity: impl Fn(f64) -> DVec3, [from, to]: [f64; 2]) -> f64 {
    let falls = |time: f64| velocity(time).y <= 0.0;
    let mut times = (0..=8).map(|step| after(from) + (before(to) - after(from)) * f64::from(step) / 8.0);
    times.find(|time| falls(*time)).map_or(to, |time| bisect(after(from), time, falls))
}
