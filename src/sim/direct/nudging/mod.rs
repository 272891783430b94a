//! Bends a throw's impacts where its launch is not enough.
//!
//! `chain` makes the most of one order of impacts, by multiple shooting over the `legs` between them. `branching` looks
//! for other orders.

mod branching;
mod chain;
mod controls;
mod legs;

use super::director::Director;
use super::misses::{FIRM, Hindrance, Miss};
use super::toss::{NudgeLimits, Toss};
use crate::sim::search::Tried;
use chain::{Chain, Run};

impl Director<'_> {
    /// `given` is how the given toss, with the nudges that it has, misses the goals.
    pub(super) fn solve_with_nudges(&self, limits: NudgeLimits, given: &Tried, most: usize) -> (Toss, Option<Miss>) {
        let is_nudged = !self.given.nudges.is_empty();
        if self.equations() <= self.freedoms() {
            let plain = self.given.with_nudges(&[]);
            let director = Director { given: &plain, ..*self };
            let start = if is_nudged { Tried::new(&director.problem(most), [0.0; 6]) } else { given.clone() };
            // Where nudges were needed before they most likely still are, so the launch gets only a short try.
            let (best, _) = director.search(&start, most, if is_nudged { 0.002 } else { 0.05 });
            if best.is_met() {
                return (director.toss(&best.change), None);
            }
        }
        // The launch first does what it can, and the nudges then make up the rest.
        let problem = self.problem(most);
        let nearer = self.search_of(&problem, 0.02).close_in(3, given.clone());
        let nearer = self.toss(&nearer.change);
        let mut best = None::<(Run, Chain)>;
        for (attempt, given) in
            [&nearer, self.given].into_iter().enumerate().filter(|it| it.0 == 0 || nearer != *self.given)
        {
            let chain = Chain::new(Director { given, ..*self }, limits, most);
            let Some(run) = chain.given().map(|run| chain.solve(run)) else { continue };
            if run.is_met() {
                return (chain.finish(run), None);
            }
            if attempt == 0 || best.as_ref().is_none_or(|(known, _)| run.is_better_than(known)) {
                best = Some((run, chain));
            }
        }
        let Some((run, chain)) = best else {
            return (self.given.clone(), self.judge(self.given).map(|it| self.stopped(it)));
        };
        let run = chain.branch(run);
        if run.is_met() {
            return (chain.finish(run), None);
        }
        self.afresh(limits, most).map_or_else(|| self.give_way_with_nudges(&chain, run), |toss| (toss, None))
    }

    /// Forgets the nudges that it was given, and looks as far for a launch as a throw with no nudges would.
    fn afresh(&self, limits: NudgeLimits, most: usize) -> Option<Toss> {
        let plain = self.given.with_nudges(&[]);
        let director = Director { given: &plain, ..*self };
        let start = Tried::new(&director.problem(most), [0.0; 6]);
        let (best, _) = director.search(&start, most, if start.score.is_on_route() { 0.3 } else { 1.0 });
        let toss = director.toss(&best.change);
        if best.is_met() {
            return Some(toss);
        }
        let chain = Chain::new(Director { given: &toss, ..*self }, limits, most);
        chain.given().map(|run| chain.solve(run)).filter(Run::is_met).map(|run| chain.finish(run))
    }

    fn stopped(&self, miss: Miss) -> Miss {
        Miss { hindrance: if self.effort.is_stopped() { Hindrance::Stopped } else { miss.hindrance }, ..miss }
    }

    /// Keeps all the goals but one, if that can be done.
    fn give_way_with_nudges(&self, chain: &Chain, best: Run) -> (Toss, Option<Miss>) {
        let yielding = self.worst(&best.trial.reached).map(|worst| self.yielding(&worst)).unwrap_or_default();
        let without = |loose: usize| {
            let [near, held] = [FIRM.recip(), 0.0].map(|weight| chain.weighing(loose, weight));
            let nearest = near.close_in(near.weigh(best.clone()));
            Some(held.close_in(held.weigh(nearest))).filter(Run::is_met)
        };
        let nearest = yielding.into_iter().find_map(without).unwrap_or_else(|| best.clone());
        let hindrance = if chain.is_at_limits(&best) { Hindrance::NudgeLimits } else { Hindrance::Unknown };
        let miss = self.judge(&nearest.toss).map(|miss| self.stopped(Miss { hindrance, ..miss }));
        (nearest.toss, miss)
    }
}
