//! Which level of the ground a sticking ball is on, where there are several: over a bridge, or under it.
//!
//! That depends on how the ball got there. Its whole path is walked once, leaving footings, and its rest at any time is
//! one step on from the footing before. So neither the frame rate nor the order of scrubbing can matter.

use super::Trajectory;
use crate::collider::{Colliders, Rest, TooFar};
use crate::curve::Curve;
use crate::curve::search::{after, before, instant};
use crate::limits;
use crate::tuning::LEAST_CUT;
use glam::DVec3;
use std::sync::Arc;

/// The level that a ball takes at its start, and after a cut.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum StartLevel {
    Highest,
    /// The nearest to the height of its own path.
    Nearest,
}

/// What is known of the ball at one time.
#[derive(Clone, Copy)]
struct Footing {
    time: f64,
    rest: Option<Rest>,
    /// The height at which it last rested. `None` until it has found ground.
    height: Option<f64>,
    levels_over: usize,
}

impl Footing {
    fn fresh(time: f64, height: Option<f64>) -> Self {
        Self { time, rest: None, height, levels_over: 0 }
    }

    /// The rest, if it is on ground that stays where it was.
    fn still_rest(&self) -> Option<Rest> {
        self.rest.filter(|rest| rest.drift.is_none())
    }

    fn shares_still_ground(&self, other: &Self) -> bool {
        self.still_rest().zip(other.still_rest()).is_some_and(|(a, b)| a.is_like(&b))
    }

    fn has_same_cover(&self, other: &Self) -> bool {
        self.levels_over == other.levels_over && self.rest.is_some() == other.rest.is_some()
    }

    fn rise_to(&self, other: &Self) -> f64 {
        self.height.zip(other.height).map_or(0.0, |(from, to)| to - from)
    }
}

/// A ball on its own path, and the ground that it rests on at any time.
pub(super) struct Levels {
    pub path: Box<dyn Trajectory>,
    pub radius: Arc<Curve>,
    ground: Arc<Colliders>,
    start: StartLevel,
    /// In time order. With none, the rule for the start holds all the time.
    footings: Vec<Footing>,
    /// When it jumps from one piece of moving ground to another.
    pub leaps: Vec<f64>,
}

impl Levels {
    /// Something smaller, such as a camera, has no top to be cleared and no sides to meet a wall with.
    const LEAST_RADIUS: f64 = 5e-4;

    pub fn new(path: Box<dyn Trajectory>, radius: Arc<Curve>, ground: Arc<Colliders>, start: StartLevel) -> Self {
        Self { path, radius, ground, start, footings: Vec::new(), leaps: Vec::new() }
    }

    /// Walks the path, whose pieces in `smooth` are about a ball's width long. `arrival` is where the ball was before.
    pub fn walk(&mut self, smooth: &[f64], arrival: Option<DVec3>) -> Result<(), TooFar> {
        const STEPS: u32 = 8;
        let has_meshes = self.ground.has_meshes();
        if !has_meshes || self.radius.range()[1] < Self::LEAST_RADIUS {
            return Ok(());
        }
        let most = 2 * STEPS as usize * (smooth.len() + limits::WIDTHS_CROSSED / 4);
        let carried_on = arrival.filter(|place| self.is_near(*place, smooth[0]));
        let mut last = self.step(&Footing::fresh(smooth[0], carried_on.map(|place| place.y)), smooth[0]);
        if last.rest.is_none() {
            last = self.step(&Footing::fresh(smooth[0], None), smooth[0]);
        }
        self.footings.push(last);
        for piece in smooth.windows(2) {
            let (start, end) = (piece[0], piece[1]);
            let edge = end.next_down().max(start);
            for step in 1..=STEPS {
                last = self.advance(last, (start + (end - start) * f64::from(step) / f64::from(STEPS)).min(edge));
                if self.footings.len() > most {
                    return Err(TooFar(start));
                }
            }
            // A file's cut is known only to within rounding, so it is looked for on both sides of the break.
            let is_cut = !self.is_near(self.path.state(before(end)).position, after(end));
            last = self.step(&if is_cut { Footing::fresh(end, None) } else { last }, end);
            self.keep(last, is_cut);
        }
        Ok(())
    }

    /// Whether the ball is within its own width of `place`, seen from above.
    fn is_near(&self, place: DVec3, time: f64) -> bool {
        let aside = (self.path.state(time).position - place).with_y(0.0).length();
        aside <= 2.0 * self.radius.value(time) + LEAST_CUT
    }

    /// Goes on to `time`, in steps so short that no ground can pass through the ball unseen.
    fn advance(&mut self, from: Footing, time: f64) -> Footing {
        let to = self.step(&from, time);
        let is_steep = !from.shares_still_ground(&to) && from.rise_to(&to).abs() > self.stride(time);
        if is_steep || !from.has_same_cover(&to) {
            if time - from.time > instant(time) / 8.0 && self.footings.len() < 8 * limits::WIDTHS_CROSSED {
                let middle = self.advance(from, from.time.midpoint(time));
                return self.advance(middle, time);
            }
            if is_steep && [from, to].iter().all(|it| it.rest.is_some_and(|rest| rest.drift.is_some())) {
                self.leaps.push(time);
            }
        }
        self.keep(to, false);
        to
    }

    /// The most that the ball may rise or fall between footings. It is well short of the thinnest level.
    fn stride(&self, time: f64) -> f64 {
        self.radius.value(time).max(Self::LEAST_RADIUS) / 2.0
    }

    /// Stores a footing, unless the last one says as much.
    fn keep(&mut self, footing: Footing, is_cut: bool) {
        let is_known = self.footings.last().is_some_and(|last| {
            last.shares_still_ground(&footing)
                && last.has_same_cover(&footing)
                && last.rise_to(&footing).abs() < self.stride(footing.time) / 8.0
        });
        if is_cut || !is_known {
            self.footings.push(footing);
        }
    }

    /// The footing at `time`, which is a little after `from`.
    fn step(&self, from: &Footing, time: f64) -> Footing {
        self.step_over(from, self.path.state(time).position, self.radius.value(time), time)
    }

    fn step_over(&self, from: &Footing, over: DVec3, radius: f64, time: f64) -> Footing {
        let on = |rest: Option<Rest>, levels_over| Footing {
            time,
            rest,
            height: rest.map(|rest| rest.height).or(from.height),
            levels_over,
        };
        let Some(highest) = self.ground.rest(over, radius, time) else { return on(None, 0) };
        let height = match (from.height, from.still_rest()) {
            (None, _) if self.start == StartLevel::Highest => return on(Some(highest), 0),
            (_, Some(rest)) if rest.is_like(&highest) => return on(Some(highest), 0),
            (None, _) => None,
            // The face that it was on marks its level, however steep that is.
            (Some(height), Some(rest)) => Some(rest.again(over, radius).map_or(height, |again| again.height)),
            (Some(height), None) if from.rest.is_some() => Some(height),
            // Over a gap it is at its keyed height, and may land at that or at the height that it left.
            (Some(height), None) => Some(height.max(over.y)),
        };
        if height.is_some_and(|height| highest.underside(over, radius) <= height) {
            return on(Some(highest), 0);
        }
        let column = self.ground.column(over, radius, time);
        let rest = height.map_or_else(|| column.nearest(over.y), |height| column.settle(height));
        match rest {
            // Where two triangles tie, both searches must name the same one.
            Some(rest) if rest.height >= highest.height => on(Some(highest), 0),
            _ => on(rest, column.levels_over(rest.map(|rest| rest.height).or(height).unwrap_or(over.y))),
        }
    }

    /// The footings from the last one by `start` to the last one by `end`.
    fn footings_during(&self, start: f64, end: f64) -> &[Footing] {
        let [first, last] = [start, end].map(|time| self.footings.partition_point(|it| it.time <= time).max(1));
        self.footings.get(first - 1..last).unwrap_or_default()
    }

    /// What a ball at `over` rests on at `time`.
    pub fn rest_over(&self, over: DVec3, radius: f64, time: f64) -> Option<Rest> {
        let fresh = Footing::fresh(time, None);
        self.step_over(self.footings_during(time, time).first().unwrap_or(&fresh), over, radius, time).rest
    }

    pub fn rest(&self, time: f64) -> Option<Rest> {
        self.rest_over(self.path.state(time).position, self.radius.value(time), time)
    }

    /// Whether the ball is known to be on the highest ground from `start` to `end`.
    pub fn is_in_the_open(&self, start: f64, end: f64) -> bool {
        match self.footings_during(start, end) {
            [] => self.start == StartLevel::Highest,
            footings => footings.iter().all(|footing| footing.levels_over == 0),
        }
    }

    pub fn size(&self) -> usize {
        size_of_val(&self.footings[..])
    }
}
