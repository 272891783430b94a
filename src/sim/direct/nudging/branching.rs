//! Looks for another order of impacts, as a ball must to get to another bin of a Galton board.
//!
//! It is a beam search. Each impact in turn is nudged in several ways, and the most hopeful throws go on to the next.

use super::chain::{Chain, Run};
use super::controls::Controls;
use crate::motion::Trajectory;
use crate::sim::contact::Nudge;
use crate::sim::direct::goal::Reached;
use crate::sim::search::in_ball;
use rayon::prelude::*;

/// The throws that are kept for how near they end, and as many again for how near they are a little further on.
const KEPT: usize = 2;
const BRANCHES: usize = 6;
/// For each pass through the impacts, the share of their limits that the nudges may have.
const PASSES: [f64; 6] = [0.5, 0.95, 0.95, 0.95, 0.95, 0.95];

impl Chain<'_> {
    /// The best that is found, from a run that could get no nearer by itself.
    pub(super) fn branch(&self, mut best: Run) -> Run {
        // Another order of impacts seldom helps many goals at once.
        let passes = if self.director.equations() > self.director.freedoms() { 2 } else { PASSES.len() };
        for (pass, size) in PASSES.into_iter().enumerate().take(passes) {
            let start = if pass % 2 == 0 { self.given() } else { None };
            let found = self.solve(self.pass(start.unwrap_or_else(|| best.clone()), pass, size));
            if found.is_met() || found.is_better_than(&best) {
                best = found;
            }
            if best.is_met() || !self.can_go_on() {
                break;
            }
        }
        best
    }

    fn pass(&self, start: Run, pass: usize, size: f64) -> Run {
        let mut beam = vec![start];
        for impact in 0..crate::limits::DIRECTED_IMPACTS {
            let parents = beam.iter().enumerate().filter(|(_, run)| impact < run.trial.flight.hits.len());
            let tries: Vec<_> =
                parents.flat_map(|(place, run)| (0..BRANCHES).map(move |it| (run, place * BRANCHES + it))).collect();
            if tries.is_empty() || beam[0].is_met() || !self.can_go_on() {
                break;
            }
            let seed = |number: usize| (pass * crate::limits::DIRECTED_IMPACTS + impact) * 2 * KEPT * BRANCHES + number;
            let branch = |(run, number): (&Run, usize)| self.nudged(run, impact, seed(number), size);
            let branches: Vec<Run> = tries.into_par_iter().filter_map(branch).collect();
            beam.extend(branches);
            beam.sort_by(|a, b| b.is_met().cmp(&a.is_met()).then(a.order(b)));
            let mut rest = beam.split_off(KEPT.min(beam.len()));
            rest.sort_by(|a, b| self.distance_at(a, impact + 3).total_cmp(&self.distance_at(b, impact + 3)));
            beam.extend(rest.into_iter().take(KEPT));
        }
        beam.swap_remove(0)
    }

    /// A run with another nudge on one impact, and none after that.
    fn nudged(&self, run: &Run, impact: usize, seed: usize, size: f64) -> Option<Run> {
        let controls = Controls::new(self.limits, run.trial.flight.hits[impact].normal, self.plane_of(run));
        let mut nudges = run.toss.nudges.to_vec();
        nudges.resize(impact, Nudge::default());
        nudges.push(self.limits.clamp(controls.nudge(&in_ball(seed, controls.count()).map(|it| it * size))));
        self.play(run.change, run.toss.with_nudges(&nudges))
    }

    /// How far a run is from the place of its worst goal, at one of its impacts or else at its last.
    fn distance_at(&self, run: &Run, impact: usize) -> f64 {
        let (flight, Some(worst)) = (&run.trial.flight, self.director.worst(&run.trial.reached)) else { return 0.0 };
        let time = flight.hits.get(impact).map_or(worst.reached.time, |hit| hit.time);
        let place = flight.state(time).position;
        match worst.reached.stray() {
            Some(stray) if self.director.is_route(worst.goal) => 1e9 * stray.left as f64 + stray.offset.length(),
            Some(stray) => (place - worst.reached.place + stray.offset).with_y(0.0).length(),
            None => self.director.goals[worst.goal].offset(&Reached { place, ..worst.reached }).length(),
        }
    }
}
