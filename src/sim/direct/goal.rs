//! What must happen in a throw, and how near a flight comes to that.

use crate::curve::search::{after, before};
use crate::motion::{State, Trajectory, top};
use crate::sim::record::Flight;
use crate::tuning::{GOAL_ACCURACY, LATENESS_WEIGHT, STALL};
use glam::DVec3;
use std::sync::Arc;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Moment {
    Time(f64),
    /// An impact, counting from 1.
    Bounce(usize),
    /// The top of the arc that ends in that impact.
    Apex(usize),
    Rest,
    /// Where the first arc would be at that time, with nothing in its way and no air.
    Unhindered {
        time: f64,
        gravity: f64,
    },
    /// Where the arc after so many impacts would fall to the goal's height, with nothing in its way and no air.
    Drop {
        bounces: usize,
        gravity: f64,
    },
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Goal {
    /// The world's number for the ball that it is about.
    pub ball: usize,
    pub moment: Moment,
    pub place: [Option<f64>; 3],
    /// How far from that place it may be.
    pub slack: f64,
    /// When a bounce or an apex is to be, or the latest time to come to rest.
    pub time: Option<f64>,
    pub time_tolerance: f64,
    /// The ball is not followed beyond this time.
    pub until: f64,
    /// Whether other motion takes over once it rests.
    pub ends_at_rest: bool,
}

/// Where and when a goal's moment really is.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Reached {
    pub place: DVec3,
    pub time: f64,
    /// If that moment never comes, the last of the flight stands in for it.
    pub lack: Option<Lack>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Lack {
    /// It has only this many bounces.
    Bounces(usize),
    /// It ends at this speed.
    Rest(f64),
    /// It is not on a throw then.
    Throw,
}

impl Reached {
    pub(super) const NEVER: Self = Self { place: DVec3::ZERO, time: 0.0, lack: Some(Lack::Throw) };
}

impl Goal {
    /// How many numbers it fixes.
    pub(super) fn equations(&self) -> usize {
        self.place.iter().flatten().count() + usize::from(self.time.is_some() && self.moment != Moment::Rest)
    }

    /// The time up to which a flight that has had so many `bounces` must be followed.
    pub(super) fn needs(&self, bounces: usize) -> f64 {
        match self.moment {
            Moment::Time(time) => time,
            Moment::Unhindered { .. } => f64::NEG_INFINITY,
            Moment::Bounce(count) | Moment::Apex(count) | Moment::Drop { bounces: count, .. } if count <= bounces => {
                f64::NEG_INFINITY
            }
            Moment::Bounce(_) | Moment::Apex(_) | Moment::Rest | Moment::Drop { .. } => self.until,
        }
    }

    /// `span` is the time over which the flight was followed.
    pub(super) fn find_in(&self, steps: &Arc<Flight>, [start, end]: [f64; 2]) -> Reached {
        let (hits, stop) =
            (&steps.hits[..steps.hits.partition_point(|hit| hit.time <= self.until)], steps.end().min(self.until));
        let bounce = |count: usize| count.checked_sub(1).map_or(Some(start), |index| Some(hits.get(index)?.time));
        let too_few = (hits.last().map_or(stop, |hit| hit.time), Some(Lack::Bounces(hits.len())));
        let (time, lack) = match self.moment {
            Moment::Time(time) => {
                let is_thrown = start <= time && time <= if self.ends_at_rest { after(stop) } else { end };
                (time, (!is_thrown).then_some(Lack::Throw))
            }
            Moment::Bounce(count) => bounce(count).map_or(too_few, |time| (time, None)),
            Moment::Apex(count) => bounce(count - 1).map_or(too_few, |from| {
                (top(|time| steps.velocity(time), [from, bounce(count).unwrap_or(stop)]), None)
            }),
            Moment::Unhindered { time, gravity } => {
                let (State { position, velocity, .. }, flown) = (steps.state(start), time - start);
                let place = position + (velocity - DVec3::Y * gravity * flown / 2.0) * flown;
                return Reached { place, time, lack: None };
            }
            Moment::Drop { bounces, gravity } => match bounce(bounces) {
                Some(time) => return self.drop_from(steps.state(after(time)), gravity),
                None => too_few,
            },
            Moment::Rest if stop < before(end.min(self.until)) - STALL => (stop, None),
            Moment::Rest => (stop, Some(Lack::Rest(steps.velocity(before(stop)).length()))),
        };
        Reached { place: steps.state(time).position, time, lack }
    }

    /// An arc that is too low gives its top.
    fn drop_from(&self, State { position, velocity, .. }: State, gravity: f64) -> Reached {
        let rise = self.place[1].unwrap_or(position.y) - position.y;
        let time = ((velocity.y + (velocity.y * velocity.y - 2.0 * gravity * rise).max(0.0).sqrt()) / gravity).max(0.0);
        Reached { place: position + (velocity - DVec3::Y * gravity * time / 2.0) * time, time, lack: None }
    }

    /// From the nearest place that would do to the one that was reached, on the axes that it fixes.
    pub fn offset(&self, reached: &Reached) -> DVec3 {
        let offset =
            DVec3::from([0, 1, 2].map(|axis| self.place[axis].map_or(0.0, |wanted| reached.place[axis] - wanted)));
        if self.slack > 0.0 { offset - offset.clamp_length_max(self.slack) } else { offset }
    }

    /// In seconds. It is negative if it is early.
    pub fn lateness(&self, reached: &Reached) -> f64 {
        let late = self.time.map_or(0.0, |time| reached.time - time);
        // A rest is aimed early, so that it is never late even by the tolerance.
        if self.moment == Moment::Rest && self.time.is_some() { (late + self.time_tolerance).max(0.0) } else { late }
    }

    /// Its errors in place and in time, each as a multiple of what is allowed.
    pub fn misses(&self, reached: &Reached) -> [f64; 2] {
        [self.offset(reached).length() / GOAL_ACCURACY, self.lateness(reached).abs() / self.time_tolerance]
    }

    /// The worse of those, or more if its moment never comes.
    pub(super) fn miss(&self, reached: &Reached) -> f64 {
        self.misses(reached).into_iter().fold(if reached.lack.is_some() { 1e3 } else { 0.0 }, f64::max)
    }

    /// All in metres, or what weighs as much.
    pub(super) fn errors(&self, reached: &Reached) -> [f64; 5] {
        let lack = match (reached.lack, self.moment) {
            (Some(Lack::Bounces(had)), Moment::Bounce(count) | Moment::Apex(count)) => 1.0 + 0.5 * (count - had) as f64,
            (Some(Lack::Rest(speed)), _) => 0.1 + speed,
            (Some(_), _) => 0.1,
            (None, _) => 0.0,
        };
        let offset = self.offset(reached);
        [offset.x, offset.y, offset.z, LATENESS_WEIGHT * self.lateness(reached), lack]
    }
}
