//! Turns a throw's route, its aim and its pins into goals for the solver.

use super::throw::ReadyThrow;
use crate::bake::context::BakeContext;
use crate::bake::motion::Motion;
use crate::curve::search::before;
use crate::error::{Error, Locate, Result};
use crate::readable::round_to;
use crate::shot::{AimBy, BallisticSegment, FrameRate, Pin, PinKind, Segment};
use crate::sim::direct::{
    Alone, Destination, Director, Goal, Miss, Moment, NudgeLimits, Pace, Route, RouteStep, Staging, Thrower, Toss,
};
use crate::sim::search::Effort;
use crate::sim::world::World;

/// A bounce or a rest is waited for this many seconds, even if the shot ends sooner.
const PATIENCE: f64 = 30.0;
const FRAME_TOLERANCE: f64 = 0.01;

/// The time up to which a segment that starts at `start` must be followed, for its pins and its route to be judged.
pub(in crate::bake) fn horizon(segment: &Segment, start: f64, fps: FrameRate) -> f64 {
    let Segment::Ballistic(throw) = segment else { return f64::NEG_INFINITY };
    let of_pin = |pin: &Pin| {
        pin.frame.map_or(start, |frame| fps.seconds(frame)) + if pin.kind == PinKind::Frame { 1.0 } else { PATIENCE }
    };
    let of_route = (!throw.route.is_empty()).then(|| match throw.binding_aim().map(|aim| &aim.by) {
        Some(AimBy::Arrival(frame, _)) => fps.seconds(*frame) + 1.0,
        Some(AimBy::Next) => start,
        Some(AimBy::Speed(..) | AimBy::Apex(_)) | None => start + PATIENCE,
    });
    throw.pins.iter().map(of_pin).chain(of_route).fold(f64::NEG_INFINITY, f64::max)
}

pub(super) fn nudge_limits(throw: &BallisticSegment) -> Option<NudgeLimits> {
    throw.nudge.map(|limits| NudgeLimits { degrees: limits.degrees, bounce: limits.bounce })
}

pub(crate) fn route_of(throw: &BallisticSegment) -> Route {
    let steps = throw.route.iter().map(|step| RouteStep { name: step.on.as_str().into(), repeats: step.repeats });
    Route { steps: steps.collect(), is_all_until: None }
}

/// What a goal stands for.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Demand {
    Route,
    Aim,
    Pin(usize),
}

/// All that is asked of the throw that comes next in a motion.
pub(in crate::bake) struct Brief<'a> {
    pub(super) context: &'a BakeContext<'a>,
    pub(super) motion: &'a Motion,
    pub(super) throw: &'a BallisticSegment,
    pub goals: Vec<Goal>,
    /// One for each goal.
    pub(super) demands: Vec<Demand>,
    destination: Option<Destination>,
    effort: Effort<'a>,
    /// The world's number for the ball.
    ball: usize,
}

impl<'a> Brief<'a> {
    /// `number_of` gives the world's number for a ball, and the solver stops at the time `until`.
    pub fn new(
        context: &'a BakeContext,
        motion: &'a Motion,
        throw: &'a BallisticSegment,
        ready: &ReadyThrow,
        number_of: impl Fn(&str) -> Option<usize>,
        until: f64,
    ) -> Result<Self> {
        let (ball, effort) = (number_of(&motion.source.name).unwrap_or_default(), Effort::new(context.cancel));
        let name = throw.target().and_then(|target| target.name()).map(Into::into);
        let aim = ready.aim.clone().filter(|_| !throw.route.is_empty());
        let stroke = throw.hit.as_ref().and_then(|hit| Some(hit.keyed?.velocity.into()));
        let destination =
            aim.map(|(target, pace)| Destination { target, name, pace, stroke, memory: context.ways.clone() });
        let mut brief =
            Self { context, motion, throw, goals: Vec::new(), demands: Vec::new(), destination, effort, ball };
        let own_end = brief.next_frame().flatten().map_or(until, |end| until.min(context.shot.fps.seconds(end)));
        // An aim is a goal of its own only where pins or nudges must be found together with it.
        let arrival =
            ready.aim.as_ref().filter(|_| throw.binding_aim().is_some()).and_then(|(target, pace)| match pace {
                Pace::Arrival(time) if !throw.pins.is_empty() || throw.nudge.is_some() => {
                    Some((*time, target.state(*time).position))
                }
                Pace::Arrival(_) | Pace::Speed(..) | Pace::Apex(_) => None,
            });
        if !throw.route.is_empty() {
            let route = Route { is_all_until: arrival.map(|(time, _)| before(time)), ..route_of(throw) };
            let until = arrival.map_or(own_end, |(time, _)| time.min(own_end));
            brief.add(Demand::Route, Goal::of(ball, Moment::Route(route.into()), until));
        }
        if let Some((time, place)) = arrival.filter(|(time, _)| *time <= own_end) {
            brief.add(
                Demand::Aim,
                Goal { place: place.to_array().map(Some), ..Goal::of(ball, Moment::Time(time), own_end) },
            );
        }
        for (index, pin) in throw.pins.iter().enumerate() {
            let goal = brief.goal_of(pin, &number_of, [ready.thrower.time, until]).at(index).at("pins")?;
            brief.add(Demand::Pin(index), goal);
        }
        Ok(brief)
    }

    fn add(&mut self, demand: Demand, goal: Goal) {
        self.demands.push(demand);
        self.goals.push(goal);
    }

    /// The frame on which the next segment takes over, if there is one. That is `None` if it waits for a rest.
    fn next_frame(&self) -> Option<Option<f64>> {
        self.motion.source.path.get(self.motion.spans.len() + 1).map(Segment::first_frame)
    }

    fn goal_of(&self, pin: &Pin, number_of: impl Fn(&str) -> Option<usize>, [start, until]: [f64; 2]) -> Result<Goal> {
        let fps = self.context.shot.fps;
        let absent =
            || Error::new("that ball is not baked with this one").with_remedy("Give both a throw, and collide");
        let other = pin.ball.as_deref().map(|name| number_of(name).ok_or_else(absent)).transpose().at("ball")?;
        let next = self.next_frame().filter(|_| other.is_none());
        let (end, ends_at_rest) = (next.flatten(), next == Some(None));
        if pin.frame.is_some_and(|frame| fps.seconds(frame) <= start) {
            let cause = format!("the pin is not after the launch, on frame {}", round_to(fps.frame(start), 2));
            return Err(Error::new(cause).with_remedy("Choose a later frame").at("frame"));
        }
        if let Some((_, end)) = pin.frame.zip(end).filter(|(frame, end)| frame > end) {
            let cause = format!("the pin is after frame {end}, on which the next segment takes over");
            return Err(Error::new(cause).with_remedy("Choose an earlier frame").at("frame"));
        }
        let (time, on) = (pin.frame.map(|frame| fps.seconds(frame)), pin.on.as_deref().map(Into::into));
        let (moment, time) = match pin.kind {
            PinKind::Frame => (Moment::Time(time.unwrap_or(start)), None),
            PinKind::Bounce(count) => (Moment::Bounce(count as usize, on), time),
            PinKind::Impact => (Moment::Impact(on.unwrap_or_default()), time),
            PinKind::Apex(count) => (Moment::Apex(count as usize), time),
            PinKind::Rest => (Moment::Rest, time),
        };
        Ok(Goal {
            ball: other.unwrap_or(self.ball),
            moment,
            place: pin.position,
            slack: pin.slack,
            time,
            time_slack: fps.seconds(pin.frame_slack),
            time_tolerance: fps.seconds(FRAME_TOLERANCE),
            until: end.map_or(until, |end| until.min(fps.seconds(end))),
            ends_at_rest,
        })
    }

    /// The names in its route and its pins.
    pub fn must_hit(&self) -> impl Iterator<Item = &str> {
        let of_pins = self.throw.pins.iter().filter_map(|pin| pin.on.as_deref());
        self.throw.route.iter().map(|step| step.on.as_str()).chain(of_pins)
    }

    /// Whether its launch is found afresh, whatever launch it is given.
    pub fn is_aimed_by_way(&self) -> bool {
        self.destination.is_some()
    }

    /// A search for its launch, which starts from `given`.
    pub fn director<'b>(&'b self, thrower: &'b Thrower, given: &'b Toss, stage: &'b dyn Staging) -> Director<'b> {
        let nudge = nudge_limits(self.throw).filter(|limits| limits.degrees > 0.0 || limits.bounce > 0.0);
        let (goals, destination, effort) = (&self.goals[..], self.destination.as_ref(), &self.effort);
        Director { goals, thrower, ball: self.ball, given, destination, nudge, stage, effort }
    }

    /// Finds its launch in copies of a world that has room for one ball. All its goals must be about that ball.
    pub fn solve_alone(&self, thrower: &Thrower, given: &Toss, empty: &World) -> (Toss, Option<Miss>) {
        let goals: Vec<Goal> = self.goals.iter().map(|goal| Goal { ball: 0, ..goal.clone() }).collect();
        let stage = Alone(thrower, empty);
        Director { goals: &goals, ball: 0, ..self.director(thrower, given, &stage) }.solve()
    }
}
