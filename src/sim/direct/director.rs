//! Changes a launch, by as little as it can, until a throw meets its goals.

use super::by_way::Destination;
use super::goal::{Goal, Moment, Reached};
use super::misses::Miss;
use super::rehearsal::{Audition, Staging, Trial};
use super::route::{Route, RouteStep};
use super::toss::{NudgeLimits, Thrower, Toss};
use crate::limits;
use crate::sim::search::{Change, Effort, Problem, Score, Search, Tried};
use glam::{DMat3, DVec3};

/// The parts of a change that take a ball out of the upright plane of its launch.
pub(super) const SIDEWAYS: [usize; 3] = [2, 3, 4];

#[derive(Clone, Copy)]
pub(crate) struct Director<'a> {
    /// A route comes first, and the goal that is the first to give way comes last.
    pub goals: &'a [Goal],
    pub thrower: &'a Thrower,
    /// The world's number for its ball.
    pub ball: usize,
    pub given: &'a Toss,
    /// Where it is aimed, by way of its route.
    pub destination: Option<&'a Destination>,
    pub nudge: Option<NudgeLimits>,
    pub stage: &'a dyn Staging,
    pub effort: &'a Effort<'a>,
}

impl<'a> Director<'a> {
    /// Ahead, up and to the side, as the given launch goes.
    pub(super) fn axes(&self) -> DMat3 {
        let ahead = self.given.velocity.with_y(0.0).normalize_or(DVec3::X);
        DMat3::from_cols(ahead, DVec3::Y, ahead.cross(DVec3::Y))
    }

    /// Spin is scaled so that equal changes to it and to the velocity take equal energy.
    pub(super) fn toss(&self, change: &Change) -> Toss {
        let (body, axes) = (&self.thrower.body, self.axes());
        let spin = axes * DVec3::from_slice(&change[3..]) * (body.spin_response.sqrt() / body.radius);
        let changed = [self.given.velocity + axes * DVec3::from_slice(change), self.given.spin + spin];
        let [velocity, spin] = changed.map(|it| it.clamp(DVec3::splat(-limits::LAUNCH), DVec3::splat(limits::LAUNCH)));
        Toss { velocity, spin, nudges: self.given.nudges.clone() }
    }

    /// The change that gives a toss this velocity.
    pub(super) fn change_to(&self, velocity: DVec3) -> Change {
        let [ahead, up, side] = (self.axes().transpose() * (velocity - self.given.velocity)).to_array();
        [ahead, up, side, 0.0, 0.0, 0.0]
    }

    pub(super) fn audition(&self, most: Option<usize>) -> Audition<'a> {
        let (&Self { goals, ball, effort, .. }, radius) = (self, self.thrower.body.radius);
        Audition { goals, ball, radius, start: self.thrower.time, most, effort }
    }

    pub(super) fn rehearse(&self, toss: &Toss, most: Option<usize>) -> Result<Trial, usize> {
        self.audition(most).play(&mut *self.stage.launch(toss), self.thrower.time)
    }

    /// A goal of no `weight` does not count.
    pub(super) fn score(&self, trial: &Result<Trial, usize>, weight: impl Fn(usize) -> f64) -> Score {
        let Trial { reached, work, .. } = match trial {
            Ok(trial) => trial,
            Err(work) => return Score::failed(*work),
        };
        let each = || self.goals.iter().zip(reached).enumerate().filter(|(index, _)| weight(*index) > 0.0);
        let strays = || each().filter_map(|(_, (_, reached))| reached.stray());
        let latest = self.goals.iter().filter_map(|goal| goal.time).fold(f64::NEG_INFINITY, f64::max);
        let errors = match strays().next() {
            Some(first) => first.offset.to_array().into(),
            None => each()
                .flat_map(|(index, (goal, it))| goal.errors(it).map(|error| error * weight(index)))
                .chain(each().map(|(_, (goal, it))| goal.closeness_to_end(it, latest)))
                .collect(),
        };
        let held = || each().flat_map(|(_, (_, reached))| &reached.held);
        // A normal that turns by a radian changes what follows about as much as a launch from rest would.
        let speed = 5.0 * self.spread();
        Score {
            // What comes after the first is not played out, so it cannot be counted on.
            strays: each()
                .position(|(_, (_, it))| it.stray().is_some())
                .zip(strays().next())
                .map_or(0, |(place, first)| {
                    first.left + (limits::DIRECTED_IMPACTS + 2) * (self.goals.len() - 1 - place)
                }),
            errors,
            miss: each().map(|(_, (goal, it))| goal.miss(it)).fold(0.0, f64::max),
            normals: held().flat_map(|[normal, _]| (normal * speed).to_array()).collect(),
            places: held().flat_map(|[_, place]| place.to_array()).collect(),
            work: *work,
        }
    }

    /// The worst goal that a launch misses. One that cannot be played out has an error of its own.
    pub fn judge(&self, toss: &Toss) -> Option<Miss> {
        self.worst(&self.rehearse(toss, None).ok()?.reached)
    }

    /// The same, with whether the ball meets another thrown ball on the way. `None` if it cannot be played out.
    pub fn judge_in_company(&self, toss: &Toss) -> Option<(Option<Miss>, bool)> {
        let mut rehearsal = self.stage.launch(toss);
        let reached: Vec<Reached> = self.audition(None).play(&mut *rehearsal, self.thrower.time).ok()?.reached;
        Some((self.worst(&reached), rehearsal.world().has_met_another(self.ball)))
    }

    /// The launch that meets the goals, or else the one that comes nearest.
    pub fn solve(&self) -> (Toss, Option<Miss>) {
        match self.destination {
            Some(destination) => self.solve_by_way(destination),
            None => self.solve_goals(),
        }
    }

    pub(super) fn solve_goals(&self) -> (Toss, Option<Miss>) {
        let given = Tried { change: [0.0; 6], score: self.score(&self.rehearse(self.given, None), |_| 1.0) };
        if given.is_met() {
            return (self.given.clone(), None);
        }
        let most = (8 * given.score.work).max(limits::SEARCH_STEPS / 200);
        match self.nudge {
            Some(limits) => self.solve_with_nudges(limits, &given, most),
            None => {
                let (best, is_spent) = self.search(&given, most, if given.score.is_on_route() { 0.3 } else { 1.0 });
                match best.is_met() {
                    true => (self.toss(&self.or_by_first_impact(best, most).change), None),
                    false => self.give_way(&best, most, is_spent),
                }
            }
        }
    }

    /// A large change may have dodged what the throw hit first, where a smaller one that still hits it would do.
    fn or_by_first_impact(&self, best: Tried, most: usize) -> Tried {
        if best.distance() < self.spread() || matches!(self.goals[0].moment, Moment::Route(_)) {
            return best;
        }
        let first = |toss: &Toss| Some(self.rehearse(toss, Some(most)).ok()?.flight.hits.first()?.with.clone());
        let Some(name) = first(self.given).filter(|name| first(&self.toss(&best.change)).as_ref() != Some(name)) else {
            return best;
        };
        let route = Route { steps: vec![RouteStep { name, repeats: false }], is_all_until: None };
        let goals = [&[Goal::of(self.ball, Moment::Route(route.into()), self.goals[0].until)], self.goals].concat();
        let director = Director { goals: &goals, ..*self };
        best.or_better(director.search(&Tried::new(&director.problem(most), [0.0; 6]), most, 0.1).0)
    }

    pub(super) fn spread(&self) -> f64 {
        (0.2 * self.given.velocity.length()).max(0.5)
    }

    pub(super) fn freedoms(&self) -> usize {
        let body = &self.thrower.body;
        if body.rolls() && (body.material.friction > 0.0 || body.air.lift > 0.0) { 6 } else { 3 }
    }

    pub(super) fn equations(&self) -> usize {
        self.goals.iter().map(Goal::equations).sum()
    }

    pub(super) fn problem(&self, most: usize) -> impl Fn(&Change) -> Score + Sync {
        move |change| self.score(&self.rehearse(&self.toss(change), Some(most)), |_| 1.0)
    }

    pub(super) fn search_of<'p>(&self, problem: Problem<'p>, share: f64) -> Search<'p> {
        Search::new(problem, self.spread()).with_sideways(&SIDEWAYS).with_share(share)
    }

    /// The best launch that is found with a `share` of the usual steps, and whether those were all used.
    pub(super) fn search(&self, given: &Tried, most: usize, share: f64) -> (Tried, bool) {
        // More equations than a launch has numbers can be met only by luck.
        let share = if self.equations() > self.freedoms() { share / 10.0 } else { share };
        let problem = self.problem(most);
        let mut search = self.search_of(&problem, share).with_normals_of(&given.score);
        let best = self.search_by_turns(&mut search, given, most);
        let freedoms = if best.change[3..] == [0.0; 3] { 3 } else { self.freedoms() };
        (if best.is_met() { best } else { search.descend(freedoms, best) }, search.is_spent())
    }

    /// The velocity alone has its chance first.
    fn search_by_turns(&self, search: &mut Search, given: &Tried, most: usize) -> Tried {
        let (can_spin, is_tight) = (self.freedoms() > 3, self.equations() > 3);
        let plain = search.descend(3, given.clone());
        // A velocity has three unknowns, and seldom solves more equations than that, so spin is freed at once. On a
        // route, a little spin is also better than a velocity from far away.
        let is_spin_next = can_spin && !plain.is_met() && (is_tight || given.score.is_on_route());
        let spun = is_spin_next.then(|| search.descend(6, given.clone()));
        let spun = spun.filter(|spun| is_tight || spun.is_met() && spun.distance() < self.spread() / 2.0);
        if let Some(spun) = spun.as_ref().filter(|spun| search.is_close(spun)) {
            return spun.clone();
        }
        let rounds = match (can_spin, is_tight) {
            (true, true) => 2,
            (true, false) => 8,
            (false, _) => 16,
        };
        // A route leaves no other order of events to look for.
        let is_final = |it: &Tried| it.is_met() && given.score.is_on_route();
        if let Some(found) = [Some(&plain), spun.as_ref()].into_iter().flatten().find(|it| is_final(it)) {
            return found.clone();
        }
        let plain = self.widen(search, 3, plain, rounds, most);
        if plain.is_met() || !can_spin {
            return plain;
        }
        let spun = spun.unwrap_or_else(|| search.descend(6, given.clone())).or_better(search.descend(6, plain.clone()));
        plain.or_better(self.widen(search, 6, spun, 12, most))
    }

    /// Looks for other orders of bounces, for up to so many `rounds`.
    fn widen(&self, search: &mut Search, freedoms: usize, best: Tried, rounds: usize, most: usize) -> Tried {
        let best = search.scatter(freedoms, best, 0..2);
        if best.is_met() || search.is_spent() {
            return best;
        }
        let starts =
            if best.score.strays > 0 { self.towards_first_impact() } else { self.drops(freedoms, &best, most) };
        let best = search.try_starts(freedoms, starts, best);
        search.scatter(freedoms, best, 2..rounds)
    }
}
