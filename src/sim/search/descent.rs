//! Damped Gauss-Newton steps from one start: first on to the route, then on to the goals, and then along those towards
//! no change at all.

use super::jacobian::Jacobian;
use super::{Change, Score, Search, Tried, length};
use rayon::prelude::*;

/// It goes on until the miss is this share of what is allowed.
pub(in crate::sim) const TIGHT: f64 = 0.02;
/// The step of a finite difference, as a share of the spread.
const DIFFERENCE: f64 = 1e-5;
/// A step that fails although it is under this share of the spread, and so should be linear, hints that the motion is rough.
const SHORT: f64 = 0.15;
/// The step of a finite difference that sees through such roughness, as a share of the spread.
const WIDE_DIFFERENCE: f64 = 0.4;
/// Tries of more steps than this are worth handing to other threads.
const SHARED_WORK: usize = 100;

pub(super) struct Descent<'a> {
    search: &'a Search<'a>,
    freedoms: usize,
    allowance: usize,
    /// Whether it goes on while the progress is slow. One of many starts does not.
    is_patient: bool,
    /// The latest that was measured.
    jacobian: Option<Jacobian>,
    /// Whether its Jacobians are mostly noise, once that has been measured.
    is_rough: Option<bool>,
    tries: usize,
    /// How many have been measured.
    jacobians: usize,
    pub spent: usize,
}

fn moved(change: &Change, step: &Change, share: f64) -> Change {
    std::array::from_fn(|part| change[part] + share * step[part])
}

impl<'a> Descent<'a> {
    pub fn new(search: &'a Search, freedoms: usize, allowance: usize, is_patient: bool) -> Self {
        Self {
            search,
            freedoms,
            allowance,
            is_patient,
            jacobian: None,
            is_rough: None,
            tries: 0,
            jacobians: 0,
            spent: 0,
        }
    }

    pub fn run(&mut self, start: Tried) -> Tried {
        let is_from_nothing = start.distance() == 0.0;
        let found = self.close_in(start, false);
        // The shortest step from no change is the least, unless it went far enough for the Jacobian to turn.
        let is_linear = found.distance() < 0.1 * self.search.spread || self.jacobians == 1;
        let is_least = is_from_nothing && is_linear || self.is_rough == Some(true);
        if found.is_met() && !is_least { self.shorten(found) } else { found }
    }

    fn try_at(&mut self, change: Change) -> Tried {
        let tried = Tried::new(self.search.problem, change);
        (self.tries, self.spent) = (self.tries + 1, self.spent + tried.score.work);
        tried
    }

    fn can_go_on(&self) -> bool {
        self.spent < self.allowance && self.tries < (self.freedoms + 2) * if self.is_patient { 40 } else { 16 }
    }

    fn measure(&mut self, at: &Tried, difference: f64) -> Jacobian {
        let (problem, size) = (self.search.problem, difference * self.search.spread);
        // At the edge of a route, only one side has the same events.
        let column = |part: usize| {
            let stepped = |step: f64| {
                let mut change = at.change;
                change[part] += step;
                (step, problem(&change))
            };
            [size, -size].into_iter().map(stepped).find(|(_, score)| score.is_like(&at.score))
        };
        let columns: Vec<Option<(f64, Score)>> = match at.score.work > SHARED_WORK {
            true => (0..self.freedoms).into_par_iter().map(column).collect(),
            false => (0..self.freedoms).map(column).collect(),
        };
        (self.tries, self.spent) = (self.tries + self.freedoms, self.spent + self.freedoms * at.score.work);
        self.jacobians += 1;
        Jacobian::new(&at.score, &columns)
    }

    /// It leaves the sideways parts alone if that does nearly as well.
    fn step(&self, jacobian: &Jacobian, from: &Tried, reach: f64, grip: f64) -> Change {
        let errors = &from.score.errors;
        let whole = jacobian.step(errors, reach, grip);
        if self.search.sideways.is_empty() {
            return whole;
        }
        let straight = jacobian.without(self.search.sideways).step(errors, reach, grip);
        let gain = |step: &Change| from.cost() - jacobian.forecast(errors, step);
        if gain(&straight) > 0.98 * gain(&whole) && length(&straight) < 3.0 * length(&whole) { straight } else { whole }
    }

    /// `has_jacobian` says whether the one that was last measured is worth a try.
    pub fn close_in(&mut self, mut best: Tried, mut has_jacobian: bool) -> Tried {
        let (least_gain, most_patience) = if self.is_patient { (1e-4, 12) } else { (0.02, 4) };
        let (spread, mut patience) = (self.search.spread, most_patience);
        let (mut reach, mut grip, mut is_fresh) = (spread, 0.0_f64, false);
        // One step that fails may only have been too long.
        let mut has_failed = false;
        while best.score.miss > TIGHT && best.cost().is_finite() && patience > 0 && self.can_go_on() {
            let mut jacobian = match self.jacobian.take().filter(|_| has_jacobian) {
                Some(jacobian) => jacobian,
                None => {
                    is_fresh = true;
                    self.measure(&best, DIFFERENCE)
                }
            };
            let (errors, cost) = (&best.score.errors, best.cost());
            let step = self.step(&jacobian, &best, reach, grip);
            let has_hope =
                jacobian.forecast(errors, &jacobian.step(errors, 20.0 * spread, 0.0)) < (1.0 - least_gain) * cost;
            match has_hope.then(|| self.try_at(moved(&best.change, &step, 1.0))) {
                Some(next) if next.score.strays < best.score.strays => {
                    (best, has_jacobian, patience, self.tries) = (next, false, most_patience, 0);
                }
                Some(next) if next.score.is_like(&best.score) && next.cost() < cost => {
                    jacobian.correct(&step, errors, &next.score.errors);
                    patience -= u32::from(next.cost() > 0.9 * cost && length(&step) < 0.3 * spread);
                    (has_jacobian, is_fresh, reach) = (next.cost() < 0.5 * cost, false, reach.max(2.0 * length(&step)));
                    (best, has_failed) = (next, false);
                }
                _ if best.is_met() => patience = 0,
                _ if !is_fresh => has_jacobian = false,
                Some(next) if has_failed && self.may_be_rough(&best, &next, &step) => {
                    let (trend, nothing) = (self.measure(&best, WIDE_DIFFERENCE), vec![0.0; errors.len()]);
                    let [fine, wide] = [&jacobian, &trend].map(|it| it.steepness());
                    let foreseen = [&jacobian, &trend].map(|it| it.forecast(&nothing, &step));
                    self.is_rough = Some(fine > 2.0 * wide || (foreseen[0] - foreseen[1]).abs() > 0.3 * foreseen[0]);
                    if self.is_rough == Some(true) {
                        best = self.follow_trend(best, &trend);
                    }
                    (has_jacobian, reach) = (self.is_rough == Some(false), length(&step) / 4.0);
                    patience = if best.is_met() { 0 } else { patience - 1 };
                }
                Some(next) => {
                    // An impact that has slid off its thing may stay on it if the launch changes in another way.
                    let has_slid = next.score.strays > best.score.strays && next.cost().is_finite();
                    grip = if has_slid { (6.0 * grip).clamp(4.0, 1e3) } else { grip };
                    reach = length(&step) / if has_slid { 2.0 } else { 4.0 };
                    (has_jacobian, has_failed, patience) = (true, true, patience - 1);
                }
                None => patience = 0,
            }
            self.jacobian = Some(jacobian);
        }
        best
    }

    fn may_be_rough(&self, from: &Tried, to: &Tried, step: &Change) -> bool {
        let is_on_route = from.score.strays == 0 && to.score.is_like(&from.score);
        self.is_patient && self.is_rough.is_none() && is_on_route && length(step) < SHORT * self.search.spread
    }

    /// Where a ball rattles, as on rails, each try scatters about a smooth trend. Stochastic approximation keeps to the
    /// root of that trend, until some try happens to be within what is allowed.
    fn follow_trend(&mut self, mut best: Tried, jacobian: &Jacobian) -> Tried {
        /// After so many rounds, the best try must have missed by no more than so many times what is allowed.
        const HOPES: [(usize, f64); 3] = [(4, 30.0), (12, 6.0), (60, 0.0)];
        let mut middle = best.clone();
        for round in 0.. {
            let has_hope = HOPES.iter().all(|(rounds, miss)| round < *rounds || best.score.miss <= *miss);
            if best.is_met() || !has_hope || self.spent >= self.allowance {
                break;
            }
            // Only the steepest way is followed, since the slopes of the others are still mostly noise.
            let reach = (1.5 * middle.cost() / jacobian.steepness()).min(2.0 * self.search.spread);
            let step = self.step(jacobian, &middle, reach, 0.0);
            let (problem, shares) = (self.search.problem, if round < 2 { [1.0, 0.5] } else { [0.5, 0.2] });
            let tries: Vec<Tried> =
                shares.into_par_iter().map(|share| Tried::new(problem, moved(&middle.change, &step, share))).collect();
            self.spent += tries.iter().map(|tried| tried.score.work).sum::<usize>();
            let Some(next) = tries.into_iter().filter(|it| it.score.is_like(&best.score)).min_by(Tried::order) else {
                break;
            };
            (best, middle) = (best.or_better(next.clone()), next);
        }
        best
    }

    /// Slides along the launches that meet the goals, to the one that is changed least and hits things most as it did.
    fn shorten(&mut self, mut best: Tried) -> Tried {
        let home = match self.search.normals.len() == best.score.normals.len() {
            true => self.search.normals.to_vec(),
            false => best.score.normals.clone(),
        };
        let turns =
            |it: &Tried| -> Vec<f64> { it.score.normals.iter().zip(&home).map(|(now, was)| now - was).collect() };
        let strain = |it: &Tried| length(&[it.distance(), length(&turns(it))]);
        let mut share = 1.0;
        while share > 0.1 && self.can_go_on() {
            let jacobian = self.measure(&best, DIFFERENCE);
            let mut change = best.change;
            change[self.freedoms..].fill(0.0);
            let fixed = if self.search.is_straight(&best) { self.search.sideways } else { &[] };
            let slide = jacobian.without(fixed).slide_back(&change, &turns(&best));
            if jacobian.stride(&slide) <= 0.05 * strain(&best) {
                break;
            }
            self.jacobian = Some(jacobian);
            let slid = self.try_at(moved(&best.change, &slide, share));
            let is_alike = slid.score.is_like(&best.score);
            match is_alike.then(|| self.close_in(slid, true)) {
                Some(next) if next.is_met() && strain(&next) < strain(&best) => best = next,
                _ => share /= 3.0,
            }
        }
        best
    }
}
