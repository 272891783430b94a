//! Damped Gauss-Newton steps from one start: first on to the goals, then along them towards no change at all.

use super::jacobian::Jacobian;
use super::{Change, Problem, Tried, length};

/// It goes on until the miss is this share of what is allowed.
const TIGHT: f64 = 0.02;
/// The change that measures a slope, as a share of the first reach.
const NUDGE: f64 = 1e-5;

pub(super) struct Descent<'a> {
    problem: Problem<'a>,
    freedoms: usize,
    /// The longest step to try first.
    reach: f64,
    allowance: usize,
    /// Whether it goes on while the progress is slow. One of many starts does not.
    is_patient: bool,
    /// The latest that were measured.
    jacobian: Option<Jacobian>,
    tries: usize,
    pub spent: usize,
}

fn moved(change: &Change, step: &Change, share: f64) -> Change {
    std::array::from_fn(|part| change[part] + share * step[part])
}

impl<'a> Descent<'a> {
    pub fn new(problem: Problem<'a>, freedoms: usize, reach: f64, allowance: usize, is_patient: bool) -> Self {
        Self { problem, freedoms, reach, allowance, is_patient, jacobian: None, tries: 0, spent: 0 }
    }

    pub fn run(&mut self, start: Tried) -> Tried {
        let is_from_nothing = start.distance() == 0.0;
        let found = self.close_in(start, false);
        // The shortest step from no change is the least, unless it went far enough for the slopes to turn.
        if found.is_met() && !(is_from_nothing && found.distance() < 0.1 * self.reach) {
            self.shorten(found)
        } else {
            found
        }
    }

    fn try_at(&mut self, change: Change) -> Tried {
        let tried = Tried::new(self.problem, change);
        (self.tries, self.spent) = (self.tries + 1, self.spent + tried.score.work);
        tried
    }

    fn can_go_on(&self) -> bool {
        self.spent < self.allowance && self.tries < (self.freedoms + 2) * if self.is_patient { 40 } else { 16 }
    }

    fn measure(&mut self, at: &Tried) -> Jacobian {
        let (nudge, mut rows) = (NUDGE * self.reach, vec![[0.0; 6]; at.score.errors.len()]);
        for part in 0..self.freedoms {
            let mut change = at.change;
            change[part] += nudge;
            let nudged = self.try_at(change).score.errors;
            for ((row, before), after) in rows.iter_mut().zip(&at.score.errors).zip(nudged) {
                row[part] = (after - before) / nudge;
            }
        }
        Jacobian(rows)
    }

    /// `has_slopes` says whether those that were last measured are worth a try.
    pub fn close_in(&mut self, mut best: Tried, mut has_slopes: bool) -> Tried {
        let (least_gain, mut patience) = if self.is_patient { (1e-4, 12) } else { (0.02, 4) };
        let (mut reach, mut is_fresh) = (self.reach, false);
        while best.score.miss > TIGHT && best.cost().is_finite() && patience > 0 && self.can_go_on() {
            let mut jacobian = match self.jacobian.take().filter(|_| has_slopes) {
                Some(jacobian) => jacobian,
                None => {
                    is_fresh = true;
                    self.measure(&best)
                }
            };
            let (errors, cost) = (&best.score.errors, best.cost());
            let step = jacobian.step(errors, reach);
            let has_hope =
                jacobian.forecast(errors, &jacobian.step(errors, 20.0 * self.reach)) < (1.0 - least_gain) * cost;
            match has_hope.then(|| self.try_at(moved(&best.change, &step, 1.0))) {
                Some(next) if next.cost() < cost => {
                    jacobian.correct(&step, errors, &next.score.errors);
                    patience -= u32::from(next.cost() > 0.9 * cost && length(&step) < 0.3 * self.reach);
                    (has_slopes, is_fresh, reach) = (next.cost() < 0.5 * cost, false, reach.max(2.0 * length(&step)));
                    best = next;
                }
                _ if !is_fresh => has_slopes = false,
                Some(_) => (has_slopes, reach, patience) = (true, length(&step) / 4.0, patience - 1),
                None => patience = 0,
            }
            self.jacobian = Some(jacobian);
        }
        best
    }

    /// Slides along the launches that meet the goals, to the one that is changed least.
    fn shorten(&mut self, mut best: Tried) -> Tried {
        let mut share = 1.0;
        while share > 0.1 && self.can_go_on() {
            let jacobian = self.measure(&best);
            let mut back = best.change.map(|part| -part);
            back[self.freedoms..].fill(0.0);
            let slide = jacobian.free_part(back);
            if length(&slide) <= 0.05 * best.distance() {
                break;
            }
            self.jacobian = Some(jacobian);
            let slid = self.try_at(moved(&best.change, &slide, share));
            match self.close_in(slid, true) {
                next if next.is_met() && next.distance() < best.distance() => best = next,
                _ => share /= 3.0,
            }
        }
        best
    }
}
