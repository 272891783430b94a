//! What is done when the goals cannot all be met: which one gives way, and what holds it back.

use super::director::Director;
use super::goal::{Moment, Reached};
use super::toss::Toss;
use crate::sim::search::{Change, Tried};
use crate::tuning::CHAOS_STEP;

/// While one goal gives way, the others weigh this many times as much.
pub(super) const FIRM: f64 = 30.0;

/// The goal that cannot be met, as it stands with the nearest launch.
#[derive(Clone, Debug)]
pub(crate) struct Miss {
    pub goal: usize,
    pub reached: Reached,
    pub hindrance: Hindrance,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Hindrance {
    /// It could be met, but for the other goals.
    OtherGoals,
    /// It could be met by hitting other things.
    Route,
    /// The least change to the launch makes a great one to the motion.
    Chaos,
    /// Some impact is bent as far as it may be.
    NudgeLimits,
    /// The search used all the steps that it may.
    Work,
    Stopped,
    /// The route is kept, but no launch that keeps it gets to where the throw is aimed.
    Aim,
    Unknown,
}

impl Director<'_> {
    /// The first thing that is not hit, or else the goal that is missed by most.
    pub(super) fn worst(&self, reached: &[Reached]) -> Option<Miss> {
        let misses = self.goals.iter().zip(reached).map(|(goal, reached)| goal.miss(reached)).enumerate();
        let worst = misses.filter(|(_, miss)| *miss > 1.0).max_by(|a, b| a.1.total_cmp(&b.1)).map(|(goal, _)| goal);
        let goal = reached.iter().position(|it| it.stray().is_some()).or(worst)?;
        Some(Miss { goal, reached: reached[goal].clone(), hindrance: Hindrance::Unknown })
    }

    pub(super) fn is_route(&self, goal: usize) -> bool {
        matches!(self.goals[goal].moment, Moment::Route(_))
    }

    /// The goals that may give way for the rest, in the order in which they are asked to: the last, and then the worst.
    pub(super) fn yielding(&self, worst: &Miss) -> Vec<usize> {
        let (last, has_others) = (self.goals.len() - 1, self.goals.len() > 1 + usize::from(self.is_route(0)));
        let goals = [last].into_iter().chain((worst.goal != last).then_some(worst.goal));
        goals.filter(|_| has_others && worst.reached.stray().is_none()).collect()
    }

    /// Keeps all the goals but one, if that can be done. `best` is the nearest launch to them all.
    pub(super) fn give_way(&self, best: &Tried, most: usize, is_spent: bool) -> (Toss, Option<Miss>) {
        let toss = self.toss(&best.change);
        let Some(worst) = self.judge(&toss) else { return (toss, None) };
        let descend = |weight: &(dyn Fn(usize) -> f64 + Sync), from: Change| {
            let problem = |change: &Change| self.score(&self.rehearse(&self.toss(change), Some(most)), weight);
            self.search_of(&problem, 0.1).close_in(self.freedoms(), Tried::new(&problem, from))
        };
        let is_possible = |weight: &(dyn Fn(usize) -> f64 + Sync)| {
            [[0.0; 6], best.change].into_iter().any(|from| descend(weight, from).is_met())
        };
        let mut nearest = (toss, worst);
        for loose in self.yielding(&nearest.1) {
            let weights = |own: f64, others: f64| {
                move |goal: usize| {
                    if goal == loose {
                        own
                    } else if self.is_route(goal) {
                        1.0
                    } else {
                        others
                    }
                }
            };
            let near = descend(&weights(1.0, FIRM), [0.0; 6]).or_better(descend(&weights(1.0, FIRM), best.change));
            let held = descend(&weights(0.0, 1.0), near.change);
            if held.is_met() {
                let hindrance =
                    if is_possible(&weights(1.0, 0.0)) { Hindrance::OtherGoals } else { Hindrance::Unknown };
                let toss = self.toss(&held.change);
                let Some(miss) = self.judge(&toss) else { return (toss, None) };
                nearest = (toss, Miss { hindrance, ..miss });
                break;
            }
        }
        let (toss, miss) = nearest;
        let is_off_route = || self.is_route(0) && miss.goal > 0 && is_possible(&|goal| f64::from(goal > 0));
        let hindrance = match miss.hindrance {
            _ if self.effort.is_stopped() => Hindrance::Stopped,
            Hindrance::Unknown if is_off_route() => Hindrance::Route,
            Hindrance::Unknown if self.is_chaotic(&toss, &miss, most) => Hindrance::Chaos,
            Hindrance::Unknown if is_spent && self.equations() > self.freedoms() => Hindrance::OtherGoals,
            Hindrance::Unknown if is_spent => Hindrance::Work,
            known => known,
        };
        (toss, Some(Miss { hindrance, ..miss }))
    }

    /// Whether a millimetre a second moves the goal's moment by the ball's radius, whichever way it is added.
    fn is_chaotic(&self, toss: &Toss, miss: &Miss, most: usize) -> bool {
        [CHAOS_STEP, -CHAOS_STEP].into_iter().all(|step| {
            let trial = self.rehearse(&Toss { velocity: toss.velocity + step, ..toss.clone() }, Some(most));
            trial.is_ok_and(|it| {
                it.reached[miss.goal].place.distance(miss.reached.place) > self.thrower.body.radius.min(0.1)
            })
        })
    }
}
