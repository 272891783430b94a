//! Finds the least change to a launch that meets some goals, by trying launches out (Popović and others, 2000).
//!
//! While the order of events stays the same, the motion is smooth in the launch, and `descent` closes in on the goals.
//! Other orders are found from a fixed list of starts. Work is counted and never timed, and results are taken in the
//! list's order, so neither the machine nor its threads change the answer.

mod descent;
mod effort;
mod jacobian;
pub(super) mod staged;

pub(super) use descent::TIGHT;
pub(crate) use effort::Effort;

use crate::limits;
use descent::Descent;
use rayon::prelude::*;
use std::cmp::Ordering;
use std::ops::Range;

/// A change to a launch. Its parts are in one unit, so that its length means something.
pub(super) type Change = [f64; 6];

pub(super) fn length(parts: &[f64]) -> f64 {
    parts.iter().map(|part| part * part).sum::<f64>().sqrt()
}

/// How one try went.
#[derive(Clone, Debug, Default)]
pub(super) struct Score {
    /// How many steps of its route it has not made. While there are any, the errors lead to the first of them.
    pub strays: usize,
    /// All zero where the goals are met exactly. It is empty if the try could not be played out.
    pub errors: Vec<f64>,
    /// The worst goal's error, as a multiple of what is allowed.
    pub miss: f64,
    /// The normals of the impacts that it must keep, in the unit of a change, and their places in metres.
    pub normals: Vec<f64>,
    pub places: Vec<f64>,
    /// The steps that it took.
    pub work: usize,
}

impl Score {
    pub fn failed(work: usize) -> Self {
        Self { strays: usize::MAX, miss: f64::INFINITY, work, ..Self::default() }
    }

    /// Whether it has impacts that it must keep, and has kept them all.
    pub fn is_on_route(&self) -> bool {
        self.strays == 0 && !self.places.is_empty()
    }

    /// Whether the two have errors of the same things.
    fn is_like(&self, other: &Self) -> bool {
        (self.strays, self.errors.len()) == (other.strays, other.errors.len())
    }
}

pub(super) type Problem<'a> = &'a (dyn Fn(&Change) -> Score + Sync);

#[derive(Clone, Debug)]
pub(super) struct Tried {
    pub change: Change,
    pub score: Score,
}

impl Tried {
    pub fn new(problem: Problem, change: Change) -> Self {
        Self { change, score: problem(&change) }
    }

    pub fn is_met(&self) -> bool {
        self.score.miss <= 1.0
    }

    pub fn distance(&self) -> f64 {
        length(&self.change)
    }

    pub fn cost(&self) -> f64 {
        if self.score.errors.is_empty() { f64::INFINITY } else { length(&self.score.errors) }
    }

    /// Those that are further along their route come first, and then those that are nearer.
    pub fn order(&self, other: &Self) -> Ordering {
        self.score.strays.cmp(&other.score.strays).then(self.cost().total_cmp(&other.cost()))
    }

    /// Whichever meets the goals with less change, or else misses by less. A near tie keeps this one.
    pub fn or_better(self, other: Self) -> Self {
        let is_better = match (self.is_met(), other.is_met()) {
            (true, true) => other.distance() < 0.999 * self.distance(),
            (false, false) if other.score.strays != self.score.strays => other.score.strays < self.score.strays,
            (false, false) => other.cost() < 0.995 * self.cost(),
            (is_met, _) => !is_met,
        };
        if is_better { other } else { self }
    }
}

/// The reach of each round of starts, in spreads. Later rounds repeat these.
const REACHES: [f64; 8] = [1.0, 2.0, 0.5, 4.0, 1.0, 8.0, 2.0, 16.0];
/// The starts that are tried in a round, and how many of the best are followed up.
const STARTS: usize = 24;
const FOLLOWED: usize = 6;
/// Steps. Looking for a smaller change takes some hundreds of tries, which with longer ones would be a wait.
const DEAR_TRY: usize = 400;

pub(super) struct Search<'a> {
    problem: Problem<'a>,
    /// A change that is large enough to alter the order of events.
    spread: f64,
    /// The parts that send a ball to one side, which are left alone where they are not needed.
    sideways: &'static [usize],
    /// The normals of the held impacts with no change, which an answer keeps as nearly as it can.
    normals: &'a [f64],
    /// The steps that it may still take.
    allowance: usize,
    starts_used: usize,
}

impl<'a> Search<'a> {
    pub fn new(problem: Problem<'a>, spread: f64) -> Self {
        Self { problem, spread, sideways: &[], normals: &[], allowance: limits::SEARCH_STEPS, starts_used: 0 }
    }

    /// The same, with only a share of the usual steps.
    pub fn with_share(self, share: f64) -> Self {
        Self { allowance: (self.allowance as f64 * share) as usize, ..self }
    }

    pub fn with_sideways(self, sideways: &'static [usize]) -> Self {
        Self { sideways, ..self }
    }

    pub fn with_normals_of(self, unchanged: &'a Score) -> Self {
        Self { normals: if unchanged.is_on_route() { &unchanged.normals } else { &[] }, ..self }
    }

    fn is_straight(&self, tried: &Tried) -> bool {
        !self.sideways.is_empty() && self.sideways.iter().all(|part| tried.change[*part] == 0.0)
    }

    /// As [`Tried::or_better`], but an answer with no sideways part may be twice as large a change as one that has some.
    pub fn better(&self, first: Tried, second: Tried) -> Tried {
        match [&first, &second].map(|it| it.is_met().then(|| self.is_straight(it))) {
            [Some(true), Some(false)] if first.distance() < 2.0 * second.distance() => first,
            [Some(false), Some(true)] if second.distance() < 2.0 * first.distance() => second,
            _ => first.or_better(second),
        }
    }

    /// Gets as near to the goals as it can from one start, and does not mind how large the change is.
    pub fn close_in(&self, freedoms: usize, from: Tried) -> Tried {
        Descent::new(self, freedoms, self.allowance, true).close_in(from, false)
    }

    pub fn is_spent(&self) -> bool {
        self.allowance == 0
    }

    /// Whether no other order of events is worth a look: the answer is as near as a step of a drag, or tries are dear.
    pub fn is_close(&self, tried: &Tried) -> bool {
        tried.is_met() && (tried.distance() < 0.15 * self.spread || tried.score.work > DEAR_TRY)
    }

    /// The best that can be had from one start, by changing the first `freedoms` parts.
    pub fn descend(&mut self, freedoms: usize, from: Tried) -> Tried {
        self.follow(freedoms, vec![from.clone()], true).pop().unwrap_or(from)
    }

    fn follow(&mut self, freedoms: usize, starts: Vec<Tried>, is_patient: bool) -> Vec<Tried> {
        let allowance = self.allowance / starts.len().max(2);
        let descend = |start: Tried| {
            let mut descent = Descent::new(self, freedoms, allowance, is_patient);
            (descent.run(start), descent.spent)
        };
        let (ends, work): (Vec<Tried>, Vec<usize>) = starts.into_par_iter().map(descend).unzip();
        self.allowance = self.allowance.saturating_sub(work.into_iter().sum());
        ends
    }

    /// Tries some starts, and follows up the most hopeful. Gives the best of those and `best`.
    pub fn try_starts(&mut self, freedoms: usize, starts: Vec<Change>, best: Tried) -> Tried {
        let mut starts: Vec<Tried> = starts.into_par_iter().map(|change| Tried::new(self.problem, change)).collect();
        self.allowance = self.allowance.saturating_sub(starts.iter().map(|it| it.score.work).sum());
        starts.sort_by(Tried::order);
        starts.truncate(FOLLOWED);
        self.follow(freedoms, starts, false).into_iter().fold(best, |best, other| self.better(best, other))
    }

    /// Tries other starts, for these `rounds` at most. Once the goals are met, it looks only among smaller changes.
    pub fn scatter(&mut self, freedoms: usize, mut best: Tried, rounds: Range<usize>) -> Tried {
        let (mut round, rounds) = (rounds.start, rounds.end);
        while (round < rounds || best.is_met() && round < rounds + 2) && !self.is_close(&best) {
            if best.score.work.saturating_mul(STARTS) >= self.allowance {
                self.allowance = 0;
                break;
            }
            let (was_met, distance) = (best.is_met(), best.distance());
            let reach = if was_met { distance } else { self.spread * REACHES[round % REACHES.len()] };
            // A near miss often has an answer beside it, across some edge.
            let is_beside = |index: usize| !was_met && round > 0 && index.is_multiple_of(3);
            let start = |index: usize| {
                let mut offset = in_ball(self.starts_used + index, freedoms);
                self.sideways.iter().filter(|_| index % 2 == 1).for_each(|part| offset[*part] = 0.0);
                let (centre, reach) = if is_beside(index) { (best.change, reach / 8.0) } else { ([0.0; 6], reach) };
                std::array::from_fn(|part| centre[part] + reach * offset[part])
            };
            let starts = (0..STARTS).map(start).collect();
            self.starts_used += STARTS;
            best = self.try_starts(freedoms, starts, best);
            if was_met && best.distance() > 0.9 * distance {
                break;
            }
            round += 1;
        }
        best
    }
}

/// The point at `index` in an even spread through the unit ball, from Halton's sequence.
pub(crate) fn in_ball(index: usize, freedoms: usize) -> Change {
    let halton = |base: usize| {
        let (mut rest, mut place, mut share) = (index + 20, 1.0, 0.0);
        while rest > 0 {
            place /= base as f64;
            share += place * (rest % base) as f64;
            rest /= base;
        }
        2.0 * share - 1.0
    };
    let mut point = [2, 3, 5, 7, 11, 13].map(halton);
    point[freedoms..].fill(0.0);
    // The cube's corners are drawn in to the ball.
    let scale = point.iter().fold(0.0, |most, part| part.abs().max(most)) / length(&point).max(1e-9);
    point.map(|part| part * scale)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn score(errors: Vec<f64>) -> Score {
        Score { miss: length(&errors) / 1e-6, errors, work: 1, ..Score::default() }
    }

    #[test]
    fn it_finds_the_nearest_point_of_a_sphere() {
        let problem = |it: &Change| score(vec![length(&[it[0] - 3.0, it[1] - 4.0, it[2]]) - 2.0]);
        let found = Search::new(&problem, 1.0).descend(3, Tried::new(&problem, [1.0, 0.0, 2.0, 0.0, 0.0, 0.0]));
        assert!(found.is_met() && (found.distance() - 3.0).abs() < 0.01, "{found:?}");
    }

    #[test]
    fn it_crosses_a_flat_that_no_slope_leads_over() {
        let problem = |it: &Change| score(vec![if it[0] < 1.0 { 1.0 } else { it[0] - 1.5 }]);
        let found = Search::new(&problem, 1.0).scatter(1, Tried::new(&problem, [0.0; 6]), 0..4);
        assert!(found.is_met() && (found.change[0] - 1.5).abs() < 1e-6, "{found:?}");
    }

    #[test]
    fn it_stops_when_its_work_is_spent() {
        let problem = |_: &Change| Score { work: limits::SEARCH_STEPS / 100, ..score(vec![1.0]) };
        let mut search = Search::new(&problem, 1.0);
        assert!(!search.scatter(3, Tried::new(&problem, [0.0; 6]), 0..usize::MAX - 2).is_met() && search.is_spent());
    }
}
