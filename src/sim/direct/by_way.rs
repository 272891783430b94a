//! Aims a throw at a target by way of its route, as a rally's ball goes by way of the table.

use super::aim::flown_on;
use super::director::Director;
use super::goal::{Goal, Moment, Reached};
use super::misses::{Hindrance, Miss};
use super::rehearsal::{Alone, Trial};
use super::route::Route;
use super::toss::{Thrower, Toss};
use super::way_memory::{Question, WayMemory};
use crate::curve::search::{after, before};
use crate::motion::stepped::Kinematics;
use crate::motion::{Path, State, Trajectory, top};
use crate::sim::search::{Change, Score, Tried, length};
use crate::sim::world::{Projectile, World};
use crate::tuning::{GOAL_ACCURACY, LEAST_CUT};
use glam::DVec3;
use rayon::prelude::*;
use std::sync::Arc;

/// Shares of the whole flight after which the first impact is tried. Each may lead to another launch.
const FIRST_IMPACTS: [f64; 6] = [0.1, 0.3, 0.5, 0.65, 0.8, 0.93];

/// What sets the flight to a target.
#[derive(Clone, Copy)]
pub(crate) enum Pace {
    Arrival(f64),
    /// The speed at launch, and whether it takes the longest flight at that speed and not the quickest.
    Speed(f64, bool),
    /// The height of the top of its first arc.
    Apex(f64),
}

#[derive(Clone)]
pub(crate) struct Destination {
    pub target: Arc<Path>,
    /// What is aimed at may be solid, and is then hit before its middle is reached.
    pub name: Option<Arc<str>>,
    pub pace: Pace,
    pub memory: Arc<WayMemory>,
    /// For a hit whose bat is keyed, the launch that it was keyed for.
    pub stroke: Option<DVec3>,
}

/// One way of looking for launches. A change's fourth part is the time of arrival, unless that is given.
struct Way<'a> {
    /// Its only goal is the route.
    director: Director<'a>,
    route: &'a Route,
    destination: &'a Destination,
    /// Whether the flight after the route is taken to be clear of everything, which makes it smooth. A roll is not.
    is_airborne: bool,
    /// Whether the last three parts of a change are spin.
    can_spin: bool,
}

impl Director<'_> {
    pub(super) fn solve_by_way(&self, destination: &Destination) -> (Toss, Option<Miss>) {
        let Moment::Route(route) = &self.goals[0].moment else { return self.solve_goals() };
        let open = Route { is_all_until: None, ..Route::clone(route) };
        let goals = [Goal { moment: Moment::Route(open.into()), ..self.goals[0].clone() }];
        let way = |is_airborne| Way {
            director: Director { goals: &goals, ..*self },
            route,
            destination,
            is_airborne,
            can_spin: false,
        };
        let bare = way(true).over_bare_route().filter(|ends| ends.first().is_some_and(Tried::is_met));
        let again = |nearest, is_airborne| way(is_airborne).choose(way(is_airborne).ends()).map_err(|_| nearest);
        let found = match bare {
            // What is in the way is best told by a launch that would have arrived.
            Some(ends) => way(true).choose(ends).or_else(|blocked| again(blocked, true)),
            None => way(true).choose(way(true).ends()),
        };
        let found = found.or_else(|nearest| again(nearest, false));
        let (toss, miss) = match found {
            // An aim's launch is never saved, so it must not depend on how long there was to look.
            Ok(toss) if self.effort.is_stopped() => {
                return (toss, Some(Miss { goal: 0, reached: Reached::NEVER, hindrance: Hindrance::Stopped }));
            }
            Ok(toss) if self.goals.len() == 1 => return (toss, None),
            Ok(toss) => (toss, None),
            // The route may go on from the target, as it does when that is the first thing to be hit.
            Err(_) if route.is_all_until.is_none() && way(true).is_straight_enough() => (self.given.clone(), None),
            Err((toss, miss)) => (toss, Some(*miss)),
        };
        match (self.goals.len(), miss) {
            (1, miss) => (toss, miss),
            (_, Some(miss)) if self.nudge.is_none() && route.is_all_until.is_some() => (toss, Some(miss)),
            _ => Director { given: &toss, ..*self }.solve_goals(),
        }
    }
}

impl Way<'_> {
    fn most(&self) -> Option<usize> {
        Some(crate::limits::SEARCH_STEPS / 200)
    }

    fn toss(&self, change: &Change) -> Toss {
        self.director.toss(&if self.can_spin { *change } else { [change[0], change[1], change[2], 0.0, 0.0, 0.0] })
    }

    fn arrival(&self, change: &Change) -> f64 {
        match self.destination.pace {
            Pace::Arrival(time) => time,
            Pace::Speed(..) | Pace::Apex(_) => self.director.thrower.time + change[3].abs(),
        }
    }

    /// A try that is followed to the end of its route, and on to `time` if there is one.
    fn play(&self, toss: &Toss, time: Option<f64>, most: Option<usize>) -> Result<Trial, usize> {
        let route = &self.director.goals[0];
        let later = time.map(|time| Goal::of(route.ball, Moment::Time(time.min(route.until)), route.until));
        let goals: Vec<Goal> = [route.clone()].into_iter().chain(later).collect();
        Director { goals: &goals, ..self.director }.rehearse(toss, most)
    }

    fn score(&self, change: &Change) -> Score {
        let (thrower, arrival) = (self.director.thrower, self.arrival(change));
        let repeats = self.route.steps.last().is_some_and(|step| step.repeats);
        let trial = self.play(&self.toss(change), (repeats || !self.is_airborne).then_some(arrival), self.most());
        let on_route = self.director.score(&trial, |_| 1.0);
        let Some(Trial { flight, .. }) = trial.as_ref().ok().filter(|_| on_route.strays == 0) else { return on_route };
        let progress = self.route.progress_of(&flight.hits);
        let least = progress.firsts.last().map_or(0, |first| first + 1);
        let last = flight.hits[..progress.kept].partition_point(|hit| hit.time < arrival).max(least) - 1;
        let left = flight.hits[last].time;
        let State { position, velocity, spin } = flight.state(after(left));
        let leaving = Kinematics { position, velocity, spin: spin.unwrap_or_default() };
        let place = match self.is_airborne {
            true => flown_on(thrower.body.air, leaving, arrival - after(left)),
            false => Some(flight.state(arrival).position),
        };
        let Some(offset) = place.map(|place| place - self.destination.target.state(arrival).position) else {
            return Score::failed(on_route.work);
        };
        let pace = match self.destination.pace {
            Pace::Arrival(_) => 0.0,
            Pace::Speed(speed, _) => flight.velocity(thrower.time).length() - speed,
            Pace::Apex(height) => {
                let top = flight.state(top(|time| flight.velocity(time), [thrower.time, before(flight.hits[0].time)]));
                // An arc that a wall cuts short would have gone on rising.
                let rising = top.velocity.y.max(0.0);
                top.position.y + rising * rising / (2.0 * thrower.body.air.gravity).max(1e-9) - height
            }
        };
        let errors = vec![offset.x, offset.y, offset.z, pace];
        // A roll is noisier than a flight.
        let allowed = if self.is_airborne { LEAST_CUT } else { GOAL_ACCURACY / 10.0 };
        Score { miss: length(&errors) / allowed, errors, work: on_route.work, ..Score::default() }
    }

    /// Lists of starts. The best of each is followed up.
    fn starts(&self) -> Vec<Vec<Change>> {
        let (director, thrower) = (&self.director, self.director.thrower);
        let (from, gravity) = (thrower.state.position, thrower.body.air.gravity);
        let distance = self.destination.target.state(thrower.time).position.distance(from);
        let durations = match self.destination.pace {
            Pace::Arrival(time) => vec![time - thrower.time],
            Pace::Speed(speed, _) => vec![1.3 * distance / speed, 2.5 * distance / speed, 2.5 * speed / gravity],
            Pace::Apex(height) => {
                [2.5, 3.5].map(|it| it * (2.0 * (height - from.y).max(0.1 * distance) / gravity).sqrt()).into()
            }
        };
        let mut starts = Vec::new();
        for duration in durations.into_iter().filter(|it| it.is_finite()) {
            let to = self.destination.target.state(thrower.time + duration).position;
            let places = director.places_on_first_thing(to, thrower.time + duration / 2.0);
            let start = |place: DVec3, share: f64| {
                let [ahead, up, side, ..] = director.flying_at(place, share * duration);
                [ahead, up, side, duration, 0.0, 0.0]
            };
            // A ball that rolls is not lifted.
            let level = |place: DVec3, share: f64| {
                let velocity = thrower.own_velocity(1.5 * (place - from).with_y(0.0) / (share * duration));
                let [ahead, up, side, ..] = director.change_to(velocity);
                [ahead, up, side, duration, 0.0, 0.0]
            };
            let later = (self.route.steps.len() as f64).sqrt();
            for share in FIRST_IMPACTS
                .into_iter()
                .chain(FIRST_IMPACTS.map(|it| it / later / 2.0).into_iter().filter(|_| later > 1.0))
            {
                let rolled = places.iter().filter(|_| !self.is_airborne).map(|place| level(*place, share));
                starts.push(places.iter().map(|place| start(*place, share)).chain(rolled).collect());
            }
        }
        starts
    }

    /// Why a launch that would arrive does not: it hits something else first, or its route is not over by then.
    fn obstruction(&self, change: &Change) -> Option<Miss> {
        let (toss, arrival, route) = (self.toss(change), self.arrival(change), &self.director.goals[0]);
        let trial = self.play(&toss, Some(arrival), None).ok()?;
        let (flight, aimed) = (&trial.flight, self.destination.target.state(arrival).position);
        let radius = self.director.thrower.body.radius;
        // A target may be the very thing that is hit, or a point on a surface, which no ball's centre can reach.
        let at_target = flight.hits[self.route.progress_of(&flight.hits).kept..].first().filter(|hit| {
            let offset = flight.state(hit.time).position - aimed;
            Some(&hit.with) == self.destination.name.as_ref()
                || offset.length() < 4.0 * radius && offset.dot(hit.normal) <= radius + GOAL_ACCURACY
        });
        let end = at_target.map_or(arrival, |hit| hit.time.min(arrival));
        let whole = Route { is_all_until: Some(end), ..self.route.clone() };
        let goals = [Goal { moment: Moment::Route(whole.into()), until: arrival.min(route.until), ..route.clone() }];
        let is_off =
            end == arrival && arrival <= route.until && flight.state(end).position.distance(aimed) > GOAL_ACCURACY;
        Director { goals: &goals, ..self.director }.judge(&toss).or_else(|| is_off.then(|| self.out_of_reach(trial)))
    }

    fn out_of_reach(&self, Trial { mut reached, .. }: Trial) -> Miss {
        let hindrance = if self.director.effort.is_stopped() { Hindrance::Stopped } else { Hindrance::Aim };
        Miss { goal: 0, reached: reached.swap_remove(0), hindrance }
    }

    /// Whether the launch that was aimed through the air alone keeps the route, from its target on.
    fn is_straight_enough(&self) -> bool {
        self.play(self.director.given, None, None).is_ok_and(|Trial { reached, flight, .. }| {
            let (start, radius) = (self.director.thrower.time, self.director.thrower.body.radius);
            let first = flight.hits.first().map_or(start, |hit| hit.time);
            let distance = |time| flight.state(time).position.distance(self.destination.target.state(time).position);
            let times = (0..=256).map(|step| start + (first - start) * f64::from(step) / 256.0);
            let stride = flight.velocity(start).length() * (first - start) / 256.0;
            reached[0].lack.is_none() && times.map(distance).any(|distance| distance < 4.0 * radius + stride)
        })
    }

    /// As [`ends`](Self::ends), with nothing in the way but what the route names. That is smoother, and can be remembered.
    fn over_bare_route(&self) -> Option<Vec<Tried>> {
        let (Pace::Arrival(time), director) = (self.destination.pace, &self.director) else { return None };
        let question = Question::new(director, self.route, time, self.destination.target.state(time).position)?;
        self.destination.memory.recall(&question).or_else(|| {
            let body = Projectile {
                ground: question.ground.clone(),
                swings: Vec::new(),
                ..Projectile::clone(&director.thrower.body)
            };
            let (thrower, empty) =
                (&Thrower { body: body.into(), ..director.thrower.clone() }, World::new(1, Default::default()));
            let (goals, stage) = ([Goal { ball: 0, ..director.goals[0].clone() }], Alone(thrower, &empty));
            let ends =
                Way { director: Director { goals: &goals, thrower, ball: 0, stage: &stage, ..*director }, ..*self }
                    .ends();
            if !director.effort.is_stopped() {
                self.destination.memory.remember(question, ends.clone());
            }
            Some(ends)
        })
    }

    /// What each start leads to. Those that arrive come first, in the order in which they are wanted.
    fn ends(&self) -> Vec<Tried> {
        let problem = |change: &Change| self.score(change);
        let search = crate::sim::search::Search::new(&problem, 2.0 * self.director.spread()).with_share(0.01);
        let freedoms = if matches!(self.destination.pace, Pace::Arrival(_)) { 3 } else { 4 };
        let follow = |starts: Vec<Change>| {
            let best = starts.into_iter().map(|change| Tried::new(&problem, change)).min_by(Tried::order)?;
            Some(search.close_in(freedoms, best))
        };
        let mut ends: Vec<Tried> = self.starts().into_par_iter().filter_map(follow).collect();
        let rank = |tried: &Tried| match self.destination.pace {
            Pace::Speed(_, is_high) => self.arrival(&tried.change) * if is_high { -1.0 } else { 1.0 },
            Pace::Arrival(_) | Pace::Apex(_) => {
                self.director.thrower.tossed(&self.toss(&tried.change)).state.velocity.length()
            }
        };
        ends.sort_by(|a, b| {
            if a.is_met() && b.is_met() {
                rank(a).total_cmp(&rank(b))
            } else {
                b.is_met().cmp(&a.is_met()).then(a.order(b))
            }
        });
        ends
    }

    /// Makes a launch that falls short arrive by spinning it, as topspin does a hurried stroke.
    fn with_spin(&self, nearly: &Tried) -> Option<Toss> {
        let (Pace::Arrival(_), 6) = (self.destination.pace, self.director.freedoms()) else { return None };
        let (spun, [ahead, up, side, ..]) = (Way { can_spin: true, ..*self }, nearly.change);
        let problem = |change: &Change| spun.score(change);
        let start = Tried::new(&problem, [ahead, up, side, 0.0, 0.0, 0.0]);
        let found = self.director.search_of(&problem, 0.01).close_in(6, start);
        (found.is_met() && spun.obstruction(&found.change).is_none()).then(|| spun.toss(&found.change))
    }

    /// The first of those that nothing blocks, or else the nearest. A hit stays the kind of stroke that it is.
    fn choose(&self, mut ends: Vec<Tried>) -> Result<Toss, (Toss, Box<Miss>)> {
        if let Some(stroke) = self.destination.stroke.map(|it| self.director.thrower.own_velocity(it)) {
            let likeness = |it: &Tried| -self.toss(&it.change).velocity.distance(stroke);
            // Several starts lead to one launch, and which of them is taken must not depend on the stroke.
            ends.dedup_by(|a, b| a.is_met() == b.is_met() && (likeness(a) - likeness(b)).abs() < 1e-4);
            ends.sort_by(|a, b| a.score.strays.cmp(&b.score.strays).then(likeness(b).total_cmp(&likeness(a))));
            if let Some(toss) = ends.first().filter(|it| !it.is_met()).and_then(|nearly| self.with_spin(nearly)) {
                return Ok(toss);
            }
            ends.sort_by_key(|it| !it.is_met());
        }
        let mut blocked = None;
        for tried in ends.iter().filter(|tried| tried.is_met()) {
            let Some(miss) = self.obstruction(&tried.change) else { return Ok(self.toss(&tried.change)) };
            blocked.get_or_insert((self.toss(&tried.change), miss.into()));
        }
        Err(blocked.unwrap_or_else(|| {
            let nearest = ends.first().filter(|it| it.cost().is_finite());
            let toss = nearest.map_or(self.director.given.clone(), |nearest| self.toss(&nearest.change));
            let never = Miss { goal: 0, reached: Reached::NEVER, hindrance: Hindrance::Aim };
            let miss = self.play(&toss, None, None).map_or(never, |trial| self.out_of_reach(trial));
            (toss, miss.into())
        }))
    }
}
