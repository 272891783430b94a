//! Motion whose height comes from the ground.

use super::levels::{Levels, StartLevel};
use super::{State, Trajectory};
use crate::collider::{Colliders, Reach, Rest, TooFar};
use crate::curve::Curve;
use crate::curve::search::{after, before, bisect, pieces, sorted};
use glam::DVec3;
use rayon::prelude::*;
use std::sync::Arc;

/// A time, and what the ball rests on from then. The rest is `None` where there is no ground under it.
type TimedRest = (f64, Option<Rest>);

fn same(a: Option<Rest>, b: Option<Rest>) -> bool {
    a.zip(b).map_or(a.is_none() && b.is_none(), |(a, b)| a.is_like(&b))
}

fn height(rest: Option<Rest>) -> f64 {
    rest.map_or(f64::MIN, |rest| rest.height)
}

/// A trajectory whose y, and only that, is changed so that a ball rests on the ground.
pub(crate) struct Stuck {
    levels: Levels,
    breaks: Vec<f64>,
    /// One for each face, edge and corner that it passes over, in order.
    rests: Vec<TimedRest>,
}

impl Stuck {
    /// `arrival` is where the segment before leaves the ball. If this one carries on from there, it keeps that level.
    pub fn new(
        inner: Box<dyn Trajectory>,
        ground: &Arc<Colliders>,
        radius: &Arc<Curve>,
        level: StartLevel,
        arrival: Option<DVec3>,
    ) -> Result<Self, TooFar> {
        // A ball rises as it grows or as the ground lifts it, even after its own motion has ended.
        let own = inner.breaks();
        let all: Vec<f64> = own.iter().chain(radius.times()).copied().chain(ground.breaks()).collect();
        let (start, end) = (own[0], all.iter().fold(own[0], |end, time| end.max(*time)));
        let ball = |time| (inner.state(time).position, radius.value(time));
        let smooth = ground.split(&pieces(start, end, all), Reach::Plumb, ball)?;
        let mut levels = Levels::new(inner, radius.clone(), ground.clone(), level);
        levels.walk(&smooth, arrival)?;
        let mut stuck = Self { levels, breaks: Vec::new(), rests: Vec::new() };
        let gaps = if ground.has_still_meshes() { 32 } else { 8 };
        stuck.rests = smooth.par_windows(2).flat_map_iter(|piece| stuck.trace(piece[0], piece[1], gaps)).collect();
        stuck.rests.dedup_by(|next, kept| same(next.1, kept.1));
        stuck.breaks = pieces(start, end, stuck.changes().chain(smooth));
        Ok(stuck)
    }

    /// When it passes from one part of the ground to another.
    fn changes(&self) -> impl Iterator<Item = f64> {
        self.rests.iter().map(|(time, _)| *time).chain(self.levels.leaps.iter().copied())
    }

    /// Each time at which it has to jump up onto ground that is in its way, and by how much. They are in order.
    pub fn jumps_up(&self) -> Vec<(f64, f64)> {
        const LEAST: f64 = 1e-3;
        let Levels { path, radius, leaps, .. } = &self.levels;
        // Nearly every change is from one triangle to its neighbour, which those two alone can show.
        let may_jump = |pair: &&[TimedRest]| {
            let (over, radius) = (path.state(pair[1].0).position, radius.value(pair[1].0));
            let [from, to] =
                [pair[0].1, pair[1].1].map(|rest| rest.filter(|it| it.drift.is_none())?.again(over, radius));
            from.zip(to).is_none_or(|(from, to)| to.height - from.height > LEAST)
        };
        let jump = |time: f64| {
            let [from, to] = [before(time), after(time)].map(|time| self.state(time).position);
            let is_cut = (to - from).with_y(0.0).length() > 2.0 * radius.value(time) + LEAST;
            (to.y - from.y > LEAST && !is_cut).then_some((time, to.y - from.y))
        };
        let times = self.rests.windows(2).filter(may_jump).map(|pair| pair[1].0).chain(leaps.iter().copied());
        let mut jumps: Vec<(f64, f64)> = sorted(times).into_iter().filter_map(jump).collect();
        jumps.dedup_by(|next, kept| before(next.0) <= after(kept.0));
        jumps
    }

    fn rest(&self, time: f64) -> Option<Rest> {
        self.levels.rest(time)
    }

    /// The highest rest on the parts of the ground that gave `known`, which is quicker than searching all the ground.
    fn rest_among(&self, known: [Option<Rest>; 2], time: f64) -> Option<Rest> {
        let (over, radius) = (self.levels.path.state(time).position, self.levels.radius.value(time));
        let [first, second] = known.map(|rest| rest?.again(over, radius));
        if height(second) > height(first) { second } else { first }
    }

    /// What the ball rests on during a piece of smooth motion. Ground that passes between two probes is missed.
    fn trace(&self, start: f64, end: f64, gaps: u32) -> Vec<TimedRest> {
        let (first, last) = (after(start).min(start.midpoint(end)), before(end).max(start.midpoint(end)));
        let mut rests = vec![(start, self.rest(first))];
        let mut from = (first, rests[0].1);
        for probe in (1..=gaps).map(|gap| first + (last - first) * f64::from(gap) / f64::from(gaps)) {
            let to = (probe, self.rest(probe));
            self.trace_between(from, to, &mut rests);
            from = to;
        }
        rests
    }

    /// Finds when the ball passes from one rest to another, and checks there for a third that is higher.
    fn trace_between(&self, mut from: TimedRest, end: TimedRest, rests: &mut Vec<TimedRest>) {
        // Rounding can make the ball flicker between two rests where they meet, so the search is bounded.
        const MOST_SEARCHES: usize = 64;
        let mut ahead = vec![end];
        for _ in 0..MOST_SEARCHES {
            while let Some(same) = ahead.pop_if(|(_, rest)| same(*rest, from.1)) {
                from = same;
            }
            let Some(&to) = ahead.last() else { return };
            let is_still = [from.1, to.1].iter().flatten().all(|rest| rest.drift.is_none());
            let is_plain = is_still && self.levels.is_in_the_open(from.0, to.0);
            let among = |time| if is_plain { self.rest_among([from.1, to.1], time) } else { self.rest(time) };
            let time = bisect(from.0, to.0, |time| !same(among(time), from.1));
            let (expected, found) = (among(time), self.rest(time));
            if time < to.0 && height(found) > height(expected) + 1e-12 * (1.0 + height(found).abs()) {
                ahead.push((time, found));
            } else {
                from = if time < to.0 { (time, expected) } else { to };
                rests.push(from);
            }
        }
        rests.push(end);
    }

    fn lowered(&self, time: f64, rest: impl FnOnce(State, f64) -> Option<Rest>) -> (State, Option<Rest>) {
        let (mut state, (radius, growth)) = (self.levels.path.state(time), self.levels.radius.sample(time));
        let rest = rest(state, radius);
        if let Some(rest) = rest {
            let over_ground = state.velocity.with_y(0.0) - rest.drift.unwrap_or_default().velocity;
            (state.position.y, state.velocity.y) =
                (rest.height, (growth - rest.normal.dot(over_ground)) / rest.normal.y);
        }
        (state, rest)
    }
}

impl Trajectory for Stuck {
    fn state(&self, time: f64) -> State {
        self.lowered(time, |state, radius| self.levels.rest_over(state.position, radius, time)).0
    }

    fn breaks(&self) -> Vec<f64> {
        self.breaks.clone()
    }

    fn size(&self) -> usize {
        self.levels.size()
    }

    fn support(&self, time: f64) -> Option<(State, DVec3)> {
        let passed = self.rests.partition_point(|(from, _)| *from <= time);
        let known = self.rests[..passed]
            .last()?
            .1
            .filter(|rest| rest.is_on_still_mesh() && time < self.breaks[self.breaks.len() - 1])?;
        let (state, rest) = self.lowered(time, |state, radius| known.again(state.position, radius));
        Some((state, rest.filter(|rest| rest.is_like(&known))?.normal))
    }
}
