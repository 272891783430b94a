//! What must happen in a throw, and how near a flight comes to that.

use super::route::{Route, Stray, closest_approach};
use crate::curve::search::{after, before, bisect};
use crate::motion::{State, Trajectory, top};
use crate::sim::record::{Flight, Hit};
use crate::sim::world::World;
use crate::tuning::{GOAL_ACCURACY, LATENESS_WEIGHT, STALL};
use glam::DVec3;
use std::sync::Arc;

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Moment {
    Time(f64),
    /// An impact, counting from 1, and what that must be with.
    Bounce(usize, Option<Arc<str>>),
    /// The first impact with something.
    Impact(Arc<str>),
    /// The last impact of a route.
    Route(Arc<Route>),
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

#[derive(Clone, Debug)]
pub(crate) struct Goal {
    /// The world's number for the ball that it is about.
    pub ball: usize,
    pub moment: Moment,
    pub place: [Option<f64>; 3],
    /// How far from that place it may be.
    pub slack: f64,
    /// When an impact or an apex is to be, or the latest time to come to rest.
    pub time: Option<f64>,
    /// How far from that time it may be.
    pub time_slack: f64,
    pub time_tolerance: f64,
    /// The ball is not followed beyond this time.
    pub until: f64,
    /// Whether other motion takes over once it rests.
    pub ends_at_rest: bool,
}

/// Where and when a goal's moment really is.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Reached {
    pub place: DVec3,
    pub time: f64,
    /// If that moment never comes, the last of the flight stands in for it, or the nearest to what it has missed.
    pub lack: Option<Lack>,
    /// The normal and the ball's place at each impact that it has to make, and has made.
    pub(super) held: Vec<[DVec3; 2]>,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Lack {
    /// It has only this many bounces.
    Bounces(usize),
    /// It ends at this speed.
    Rest(f64),
    /// It is not on a throw then.
    Throw,
    Stray(Stray),
}

impl Reached {
    pub(super) const NEVER: Self = Self { place: DVec3::ZERO, time: 0.0, lack: Some(Lack::Throw), held: Vec::new() };

    pub fn stray(&self) -> Option<&Stray> {
        if let Some(Lack::Stray(stray)) = &self.lack { Some(stray) } else { None }
    }
}

/// A ball's throw, as far as it has been followed.
pub(super) struct Flown<'a> {
    pub flight: Arc<Flight>,
    pub span: [f64; 2],
    pub world: &'a World,
    /// About the size of the ball.
    pub scale: f64,
}

impl Goal {
    /// One that asks only that a moment comes by the time `until`.
    pub fn of(ball: usize, moment: Moment, until: f64) -> Self {
        let (place, slack, time, time_slack, ends_at_rest) = Default::default();
        Self { ball, moment, place, slack, time, time_slack, time_tolerance: 1.0, until, ends_at_rest }
    }

    /// How many numbers it fixes.
    pub(super) fn equations(&self) -> usize {
        self.place.iter().flatten().count() + usize::from(self.time.is_some() && self.moment != Moment::Rest)
    }

    /// Whether these impacts show that it cannot be met, whatever follows.
    pub(super) fn is_lost(&self, hits: &[Hit]) -> bool {
        match &self.moment {
            Moment::Route(route) => {
                let progress = route.progress_of(hits);
                progress.kept < hits.len() && progress.firsts.len() < route.steps.len()
            }
            Moment::Bounce(count, Some(name)) => hits.get(count - 1).is_some_and(|hit| hit.with != *name),
            _ => false,
        }
    }

    /// The time up to which a flight that has had these impacts must be followed.
    pub(super) fn needs(&self, hits: &[Hit]) -> f64 {
        let is_over = match &self.moment {
            Moment::Time(time) => return (time + self.time_slack).min(self.until).max(*time),
            Moment::Route(route) if route.progress_of(hits).firsts.len() == route.steps.len() => {
                return route.is_all_until.unwrap_or(f64::NEG_INFINITY);
            }
            Moment::Unhindered { .. } => true,
            Moment::Bounce(count, _) | Moment::Apex(count) | Moment::Drop { bounces: count, .. } => {
                *count <= hits.len()
            }
            Moment::Impact(name) => hits.iter().any(|hit| hit.with == *name),
            Moment::Route(_) | Moment::Rest => false,
        };
        if is_over { f64::NEG_INFINITY } else { self.until }
    }

    pub(super) fn find_in(&self, flown: &Flown) -> Reached {
        let (steps, [start, end]) = (&flown.flight, flown.span);
        let (hits, stop) =
            (&steps.hits[..steps.hits.partition_point(|hit| hit.time <= self.until)], steps.end().min(self.until));
        let bounce = |count: usize| count.checked_sub(1).map_or(Some(start), |index| Some(hits.get(index)?.time));
        let too_few = (hits.last().map_or(stop, |hit| hit.time), Some(Lack::Bounces(hits.len())));
        let (time, lack) = match self.moment {
            Moment::Time(time) => {
                let is_thrown = start <= time && time <= if self.ends_at_rest { after(stop) } else { end };
                (self.nearest_time(flown, time), (!is_thrown).then_some(Lack::Throw))
            }
            Moment::Bounce(count, Some(ref name)) if count <= hits.len() + 1 => {
                let is_made = hits.get(count - 1).is_some_and(|hit| hit.with == *name);
                return if is_made {
                    flown.at_impacts(&[count - 1])
                } else {
                    self.stray(flown, name, count - 1..count)
                };
            }
            Moment::Bounce(count, _) => bounce(count).map_or(too_few, |time| (time, None)),
            Moment::Impact(ref name) => {
                let first = hits.iter().position(|hit| hit.with == *name);
                return first.map_or_else(|| self.stray(flown, name, 0..hits.len() + 1), |it| flown.at_impacts(&[it]));
            }
            Moment::Route(ref route) => return self.along(flown, route, hits),
            Moment::Apex(count) => bounce(count - 1).map_or(too_few, |from| {
                (top(|time| steps.velocity(time), [from, bounce(count).unwrap_or(stop)]), None)
            }),
            Moment::Unhindered { time, gravity } => {
                let (State { position, velocity, .. }, flown) = (steps.state(start), time - start);
                let place = position + (velocity - DVec3::Y * gravity * flown / 2.0) * flown;
                return Reached { place, time, lack: None, held: Vec::new() };
            }
            Moment::Drop { bounces, gravity } => match bounce(bounces) {
                Some(time) => return self.drop_from(steps.state(after(time)), gravity),
                None => too_few,
            },
            Moment::Rest if stop < before(end.min(self.until)) - STALL => (stop, None),
            Moment::Rest => (stop, Some(Lack::Rest(steps.velocity(before(stop)).length()))),
        };
        Reached { place: steps.state(time).position, time, lack, held: Vec::new() }
    }

    /// When the ball is nearest to its place, within its slack of a time.
    fn nearest_time(&self, Flown { flight, span, .. }: &Flown, time: f64) -> f64 {
        const STEPS: u32 = 32;
        let [first, last] = [(time - self.time_slack).max(span[0]), (time + self.time_slack).min(self.until)];
        if first >= last {
            return time;
        }
        let offset = |time: f64| self.offset_of(flight.state(time).position);
        let stride = (last - first) / f64::from(STEPS);
        let times = (0..=STEPS).map(|step| first + stride * f64::from(step));
        let near = times.min_by(|a, b| offset(*a).length().total_cmp(&offset(*b).length())).unwrap_or(time);
        bisect((near - stride).max(first), (near + stride).min(last), |time| {
            offset(time).dot(flight.velocity(time)) > 0.0
        })
    }

    fn offset_of(&self, place: DVec3) -> DVec3 {
        DVec3::from([0, 1, 2].map(|axis| self.place[axis].map_or(0.0, |wanted| place[axis] - wanted)))
    }

    fn along(&self, flown: &Flown, route: &Route, hits: &[Hit]) -> Reached {
        let progress = route.progress_of(hits);
        let (mut reached, made) = (flown.at_impacts(&progress.firsts), progress.firsts.len());
        if let Some(step) = route.steps.get(made) {
            // Any of a run of impacts could have been the last before this one.
            let run = progress.firsts.last().map_or(0, |first| first + 1);
            reached = Reached { held: reached.held, ..self.stray(flown, &step.name, run..progress.kept + 1) };
            if let Some(Lack::Stray(stray)) = &mut reached.lack {
                (stray.made, stray.left) = (made, route.steps.len() - made + usize::from(route.is_all_until.is_some()));
            }
        } else if let Some((extra, end)) =
            hits.get(progress.kept).zip(route.is_all_until).filter(|(it, end)| it.time < *end)
        {
            let (instead, offset) = (Some(extra.with.clone()), DVec3::X * LATENESS_WEIGHT * (end - extra.time + 0.01));
            let lack = Some(Lack::Stray(Stray { wanted: None, instead, made, left: 1, offset }));
            reached = Reached { lack, held: reached.held, ..flown.at_impacts(&[progress.kept]) };
        }
        reached
    }

    /// The nearest that the ball comes to something, on the arcs that end in these impacts.
    fn stray(&self, flown: &Flown, name: &Arc<str>, arcs: std::ops::Range<usize>) -> Reached {
        let (flight, [start, end]) = (&flown.flight, flown.span);
        let end = end.min(self.until).min(flight.end()).max(start);
        let impact = |index: usize| flight.hits.get(index).filter(|hit| hit.time <= self.until);
        let time_of = |count: usize| count.checked_sub(1).map_or(start, |it| impact(it).map_or(end, |hit| hit.time));
        let times: Vec<f64> = (arcs.start..=arcs.end).map(time_of).collect();
        let nearest = closest_approach(flight, &flown.world.landmark(name, flown.span), &times, flown.scale);
        let (time, offset) = nearest.unwrap_or((end, DVec3::ONE));
        let instead = impact(arcs.end - 1).map(|hit| hit.with.clone());
        let lack = Some(Lack::Stray(Stray { wanted: Some(name.clone()), instead, made: 0, left: 1, offset }));
        Reached { place: flight.state(time).position, time, lack, held: Vec::new() }
    }

    /// An arc that is too low gives its top.
    fn drop_from(&self, State { position, velocity, .. }: State, gravity: f64) -> Reached {
        let rise = self.place[1].unwrap_or(position.y) - position.y;
        let time = ((velocity.y + (velocity.y * velocity.y - 2.0 * gravity * rise).max(0.0).sqrt()) / gravity).max(0.0);
        let place = position + (velocity - DVec3::Y * gravity * time / 2.0) * time;
        Reached { place, time, lack: None, held: Vec::new() }
    }

    /// From its place to the one that was reached, on the axes that it fixes.
    pub(super) fn offset_from_middle(&self, reached: &Reached) -> DVec3 {
        self.offset_of(reached.place)
    }

    /// The same, from the nearest place that would do.
    pub fn offset(&self, reached: &Reached) -> DVec3 {
        let offset = self.offset_from_middle(reached);
        if self.slack > 0.0 { offset - offset.clamp_length_max(self.slack) } else { offset }
    }

    /// In seconds after its time. It is negative if it is early, which a rest may be.
    pub(super) fn lateness_from_middle(&self, reached: &Reached) -> f64 {
        let late = self.time.map_or(0.0, |time| reached.time - time);
        // A rest is aimed early, so that it is never late even by the tolerance.
        if self.moment == Moment::Rest && self.time.is_some() { (late + self.time_tolerance).max(0.0) } else { late }
    }

    /// The same, from the nearest time that would do.
    pub fn lateness(&self, reached: &Reached) -> f64 {
        let late = self.lateness_from_middle(reached);
        late - late.clamp(-self.time_slack, self.time_slack)
    }

    /// Its errors in place and in time, each as a multiple of what is allowed.
    pub fn misses(&self, reached: &Reached) -> [f64; 2] {
        [self.offset(reached).length() / GOAL_ACCURACY, self.lateness(reached).abs() / self.time_tolerance]
    }

    /// The worse of those, or more if its moment never comes.
    pub(super) fn miss(&self, reached: &Reached) -> f64 {
        self.misses(reached).into_iter().fold(if reached.lack.is_some() { 1e3 } else { 0.0 }, f64::max)
    }

    /// What it costs that its moment never comes, in what weighs as much as metres.
    pub(super) fn shortfall(&self, reached: &Reached) -> f64 {
        match (&reached.lack, &self.moment) {
            (Some(Lack::Bounces(had)), Moment::Bounce(count, _) | Moment::Apex(count)) => {
                1.0 + 0.5 * (count - had) as f64
            }
            (Some(Lack::Rest(speed)), _) => 0.1 + speed,
            (Some(_), _) => 0.1,
            (None, _) => 0.0,
        }
    }

    /// An impact that slips past the end of its throw is lost, which no slope would show. So one that gets near to the
    /// end counts as a small error, unless the `latest` time that is asked for is as near.
    pub(super) fn closeness_to_end(&self, reached: &Reached, latest: f64) -> f64 {
        const NEAR: f64 = 0.02;
        const WEIGHT: f64 = 0.1;
        let can_slip = !reached.held.is_empty() || matches!(self.moment, Moment::Bounce(..)) && reached.lack.is_none();
        if can_slip && latest < self.until - NEAR { WEIGHT * (reached.time + NEAR - self.until).max(0.0) } else { 0.0 }
    }

    /// All in metres, or what weighs as much.
    pub(super) fn errors(&self, reached: &Reached) -> [f64; 5] {
        let offset = self.offset(reached);
        [offset.x, offset.y, offset.z, LATENESS_WEIGHT * self.lateness(reached), self.shortfall(reached)]
    }
}

impl Flown<'_> {
    /// The last of some impacts, all of which are held.
    fn at_impacts(&self, impacts: &[usize]) -> Reached {
        let (hits, place) = (&self.flight.hits, |time: f64| self.flight.state(time).position);
        let time = impacts.last().map_or(self.span[0], |last| hits[*last].time);
        let held = impacts.iter().map(|index| [hits[*index].normal, place(hits[*index].time)]).collect();
        Reached { place: place(time), time, lack: None, held }
    }
}
