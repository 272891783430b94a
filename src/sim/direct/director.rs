//! Changes a launch, by as little as it can, until a throw meets its goals.

use super::goal::{Goal, Moment, Reached};
use crate::cancel::Cancel;
use crate::limits;
use crate::sim::search::{Change, Score, Search, Tried};
use crate::sim::world::{Projectile, World};
use crate::tuning::CHAOS_NUDGE;
use glam::DVec3;
use rayon::prelude::*;

/// While one goal gives way, the others weigh this many times as much.
const FIRM: f64 = 30.0;

/// All that a search may change.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Toss {
    pub velocity: DVec3,
    pub spin: DVec3,
}

/// A try at a throw, which can be played on a little at a time.
pub(crate) trait Rehearsal {
    /// Gives `None` if it cannot go on.
    fn play_to(&mut self, time: f64) -> Option<()>;
    fn world(&self) -> &World;
}

impl Rehearsal for World {
    fn play_to(&mut self, time: f64) -> Option<()> {
        self.run(time).ok().map(|_| ())
    }

    fn world(&self) -> &World {
        self
    }
}

/// The goal that cannot be met, as it stands with the nearest launch.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Miss {
    pub goal: usize,
    pub reached: Reached,
    pub hindrance: Hindrance,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Hindrance {
    /// It could be met, but for the other goals.
    OtherGoals,
    /// The least change to the launch makes a great one to the motion.
    Chaos,
    /// The search used all the steps that it may.
    Work,
    Unknown,
}

pub(crate) struct Director<'a, R> {
    pub goals: &'a [Goal],
    pub body: &'a Projectile,
    pub start: f64,
    pub given: Toss,
    /// Launches a try.
    pub stage: &'a (dyn Fn(Toss) -> R + Sync),
    /// Once this is cancelled every try fails and uses up the search, whose answer then means nothing.
    pub cancel: &'a Cancel,
}

impl<R: Rehearsal> Director<'_, R> {
    /// Spin is scaled so that equal changes to it and to the velocity take equal energy.
    fn toss(&self, change: &Change) -> Toss {
        let spin = DVec3::from_slice(&change[3..]) * (self.body.spin_response.sqrt() / self.body.radius);
        let changed = [self.given.velocity + DVec3::from_slice(change), self.given.spin + spin];
        let [velocity, spin] = changed.map(|it| it.clamp(DVec3::splat(-limits::LAUNCH), DVec3::splat(limits::LAUNCH)));
        Toss { velocity, spin }
    }

    /// Plays a try only as far as the goals need, or until it has taken `most` steps. Also gives those that it took.
    fn rehearse(&self, toss: Toss, most: usize) -> (Option<Vec<Reached>>, usize) {
        self.play(&mut (self.stage)(toss), most)
    }

    fn play(&self, rehearsal: &mut R, most: usize) -> (Option<Vec<Reached>>, usize) {
        let (mut time, work_before) = (self.start, rehearsal.world().work());
        loop {
            if self.cancel.is_cancelled() {
                return (None, limits::SEARCH_STEPS);
            }
            let world = rehearsal.world();
            // Setting up a try is work too.
            let work = 10 + world.work() - work_before;
            let needs = self.goals.iter().map(|goal| goal.needs(world.bounces(goal.ball, self.start)));
            let needed = needs.fold(self.start + crate::tuning::TICK / 4.0, f64::max);
            if needed <= time {
                let reached = |goal: &Goal| {
                    let flown = world.so_far(goal.ball, [self.start, time]);
                    flown.map_or(Reached::NEVER, |(flight, span)| goal.find_in(&flight, span))
                };
                return (Some(self.goals.iter().map(reached).collect()), work);
            }
            time = needed.min(time + 0.125 + 0.125 * (time - self.start));
            if work > most || rehearsal.play_to(time).is_none() {
                return (None, work.max(10 + rehearsal.world().work() - work_before));
            }
        }
    }

    /// A goal of no `weight` does not count.
    fn score(&self, (reached, work): (Option<Vec<Reached>>, usize), weight: impl Fn(usize) -> f64) -> Score {
        let Some(reached) = reached else { return Score::failed(work) };
        let each = || self.goals.iter().zip(&reached).enumerate().filter(|(index, _)| weight(*index) > 0.0);
        let errors = each().flat_map(|(index, (goal, it))| goal.errors(it).map(|error| error * weight(index)));
        Score { errors: errors.collect(), miss: each().map(|(_, (goal, it))| goal.miss(it)).fold(0.0, f64::max), work }
    }

    fn worst(&self, reached: &[Reached]) -> Option<Miss> {
        let misses = self.goals.iter().zip(reached).map(|(goal, reached)| goal.miss(reached)).enumerate();
        let (goal, _) = misses.filter(|(_, miss)| *miss > 1.0).max_by(|a, b| a.1.total_cmp(&b.1))?;
        Some(Miss { goal, reached: reached[goal], hindrance: Hindrance::Unknown })
    }

    /// The worst goal that a launch misses. One that cannot be played out has an error of its own.
    pub fn judge(&self, toss: Toss) -> Option<Miss> {
        self.worst(&self.rehearse(toss, usize::MAX).0?)
    }

    /// The same, with whether `ball` meets another thrown ball on the way. `None` if it cannot be played out.
    pub fn judge_in_company(&self, toss: Toss, ball: usize) -> Option<(Option<Miss>, bool)> {
        let mut rehearsal = (self.stage)(toss);
        let miss = self.worst(&self.play(&mut rehearsal, usize::MAX).0?);
        Some((miss, rehearsal.world().has_met_another(ball)))
    }

    /// The launch that meets the goals, or else the one that comes nearest.
    pub fn solve(&self) -> (Toss, Option<Miss>) {
        let given = Tried { change: [0.0; 6], score: self.score(self.rehearse(self.given, usize::MAX), |_| 1.0) };
        if given.is_met() {
            return (self.given, None);
        }
        let most = (8 * given.score.work).max(limits::SEARCH_STEPS / 200);
        let problem = |change: &Change| self.score(self.rehearse(self.toss(change), most), |_| 1.0);
        let mut search = Search::new(&problem, self.spread());
        let best = self.search(&mut search, &given, most);
        if best.is_met() {
            return (self.toss(&best.change), None);
        }
        let best = search.descend(if best.change[3..] == [0.0; 3] { 3 } else { self.freedoms() }, best);
        let (toss, miss) = self.give_way(&best, most);
        let hindrance = |miss: &Miss| match miss.hindrance {
            Hindrance::Unknown if self.is_chaotic(toss, miss, most) => Hindrance::Chaos,
            Hindrance::Unknown if search.is_spent() => Hindrance::Work,
            known => known,
        };
        (toss, miss.map(|miss| Miss { hindrance: hindrance(&miss), ..miss }))
    }

    fn spread(&self) -> f64 {
        (0.2 * self.given.velocity.length()).max(0.5)
    }

    fn freedoms(&self) -> usize {
        if self.body.rolls() && (self.body.material.friction > 0.0 || self.body.air.lift > 0.0) { 6 } else { 3 }
    }

    /// The velocity alone has its chance first.
    fn search(&self, search: &mut Search, given: &Tried, most: usize) -> Tried {
        let (can_spin, is_tight) = (self.freedoms() > 3, self.goals.iter().map(Goal::equations).sum::<usize>() > 3);
        let plain = search.descend(3, given.clone());
        // A velocity has three unknowns, and seldom solves more equations than that, so spin is freed at once.
        let spun = (can_spin && is_tight && !plain.is_met()).then(|| search.descend(6, given.clone()));
        if let Some(spun) = spun.as_ref().filter(|spun| search.is_close(spun)) {
            return spun.clone();
        }
        let rounds = match (can_spin, is_tight) {
            (true, true) => 2,
            (true, false) => 8,
            (false, _) => 16,
        };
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
        let best = search.try_starts(freedoms, self.drops(freedoms, &best, most), best);
        search.scatter(freedoms, best, 2..rounds)
    }

    /// Launches that come down on the worst goal's place from above, after each number of bounces and from several heights.
    /// A goal on a given frame is also flown straight at.
    ///
    /// Descent cannot get from a launch that rolls against the outside of a cup to one that lands in it.
    fn drops(&self, freedoms: usize, nearest: &Tried, most: usize) -> Vec<Change> {
        let (gravity, miss) = (self.body.air.gravity, self.judge(self.toss(&nearest.change)));
        let Some(Miss { goal: missed, reached, .. }) = miss.filter(|_| gravity > 0.0) else { return Vec::new() };
        let goal = Goal { slack: 0.0, ..self.goals[missed] };
        let place = reached.place - goal.offset(&reached);
        // The miss is the only measure of whatever is in the way, so its height is taken to be about the same.
        let wall = place.distance(reached.place).max(2.0 * self.body.radius);
        let towards = |stand_in: Goal| {
            let mut goals = self.goals.to_vec();
            goals[missed] = stand_in;
            let director = Director { goals: &goals, ..*self };
            let problem = |change: &Change| director.score(director.rehearse(self.toss(change), most), |_| 1.0);
            let search = Search::new(&problem, self.spread()).with_share(0.01);
            search.close_in(freedoms, Tried::new(&problem, [0.0; 6])).change
        };
        let over = |bounces: usize, height: f64| {
            let place = (place + DVec3::Y * height * wall).to_array().map(Some);
            Goal { moment: Moment::Drop { bounces, gravity }, place, time: None, ..goal }
        };
        let mut ways: Vec<Goal> =
            (0..5).flat_map(|bounces| [0.7, 1.1, 1.6, 2.5].map(|height| over(bounces, height))).collect();
        if let Moment::Time(time) = goal.moment {
            ways.push(Goal { moment: Moment::Unhindered { time, gravity }, ..goal });
        }
        ways.into_par_iter().map(towards).collect()
    }

    /// Keeps all the goals but one, if that can be done: all but the last, or else all but the worst.
    fn give_way(&self, best: &Tried, most: usize) -> (Toss, Option<Miss>) {
        let (toss, last) = (self.toss(&best.change), self.goals.len() - 1);
        let Some(worst) = self.judge(toss).filter(|_| last > 0) else { return (toss, self.judge(toss)) };
        for loose in [last].into_iter().chain((worst.goal != last).then_some(worst.goal)) {
            let descend = |[own, others]: [f64; 2], from: Change| {
                let weight = |goal: usize| if goal == loose { own } else { others };
                let problem = |change: &Change| self.score(self.rehearse(self.toss(change), most), weight);
                let tried = Tried::new(&problem, from);
                Search::new(&problem, self.spread()).with_share(0.1).close_in(self.freedoms(), tried)
            };
            let nearest = descend([1.0, FIRM], [0.0; 6]).or_better(descend([1.0, FIRM], best.change));
            let held = descend([0.0, 1.0], nearest.change);
            if held.is_met() {
                let is_possible = [[0.0; 6], best.change].into_iter().any(|from| descend([1.0, 0.0], from).is_met());
                let hindrance = if is_possible { Hindrance::OtherGoals } else { Hindrance::Unknown };
                let toss = self.toss(&held.change);
                return (toss, self.judge(toss).map(|miss| Miss { hindrance, ..miss }));
            }
        }
        (toss, Some(worst))
    }

    /// Whether a millimetre a second moves the goal's moment by the ball's radius, whichever way it is added.
    fn is_chaotic(&self, toss: Toss, miss: &Miss, most: usize) -> bool {
        [CHAOS_NUDGE, -CHAOS_NUDGE].into_iter().all(|nudge| {
            let (reached, _) = self.rehearse(Toss { velocity: toss.velocity + nudge, ..toss }, most);
            reached.is_some_and(|it| it[miss.goal].place.distance(miss.reached.place) > self.body.radius.min(0.1))
        })
    }
}
