//! How a collider moves, and how fast it can be going.

use super::{Bounds, Carrier, Collider, Placement};
use crate::curve::search::{after, before, instant, sorted};
use crate::tuning::{LEAST_CUT, PACE_HALVINGS, PACE_MARGIN, PACE_SPREAD};
use glam::DVec3;
use std::sync::Arc;

/// The motion of whatever carries a collider.
pub(crate) struct Carriage {
    pub carrier: Carrier,
    /// Each time at which it is not smooth, in order. Before the first and after the last it is still.
    pub breaks: Vec<f64>,
}

impl Carriage {
    pub fn at(&self, time: f64) -> Placement {
        (self.carrier)(time)
    }

    pub(super) fn carrying(&self, inner: &Self) -> Self {
        let breaks = sorted(self.breaks.iter().chain(&inner.breaks).copied());
        let (outer, inner) = (self.carrier.clone(), inner.carrier.clone());
        Self { carrier: Arc::new(move |time| outer(time) * inner(time)), breaks }
    }

    /// The breaks that lie strictly between two times.
    fn breaks_within(&self, [start, end]: [f64; 2]) -> &[f64] {
        let later = &self.breaks[self.breaks.partition_point(|time| *time <= after(start))..];
        &later[..later.partition_point(|time| *time < before(end))]
    }
}

/// A stretch of time in which a collider moves smoothly. It starts where the one before it ends.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Pace {
    pub end: f64,
    /// No point of the collider goes faster.
    pub speed: f64,
    /// Whether the collider jumps as this starts.
    pub starts_with_cut: bool,
    /// It holds the collider throughout.
    pub bounds: Bounds,
}

/// The corners of a collider's box at one time, and the speed of the fastest.
#[derive(Clone, Copy, PartialEq)]
struct Sighting {
    corners: [DVec3; 8],
    speed: f64,
}

impl Sighting {
    fn furthest_from(&self, other: &Self) -> f64 {
        self.corners.iter().zip(&other.corners).map(|(a, b)| a.distance_squared(*b)).fold(0.0, f64::max).sqrt()
    }
}

impl Collider {
    fn sighting(&self, carriage: &Carriage, own: Bounds, time: f64) -> Sighting {
        let (placement, mut seen) = (carriage.at(time), Sighting { corners: [DVec3::ZERO; 8], speed: 0.0 });
        for (placed, corner) in seen.corners.iter_mut().zip(own.corners()) {
            *placed = placement.transform.transform_point3(corner);
            seen.speed = seen.speed.max(placement.velocity(corner).length());
        }
        seen.speed += self.shape.deforming_speed(time) * placement.stretch().max_element();
        seen
    }

    /// How far its furthest point jumps at `time`. That is zero unless there is a cut.
    pub(super) fn jump(&self, carriage: &Carriage, time: f64) -> f64 {
        let own = self.own_bounds(after(time));
        let [early, late] = [before(time), after(time)].map(|time| self.sighting(carriage, own, time));
        let jump = early.furthest_from(&late);
        if jump > 4.0 * (early.speed + late.speed) * instant(time) + LEAST_CUT { jump } else { 0.0 }
    }

    /// Its paces through a span of time, in order. There are none if it stands still.
    pub fn paces(&self, span: [f64; 2]) -> Vec<Pace> {
        let Some(carriage) = &self.carriage else { return Vec::new() };
        let (mut paces, mut start) = (Vec::new(), span[0]);
        let moves = carriage.breaks.first().is_some_and(|first| *first <= span[1])
            && carriage.breaks.last().is_some_and(|last| after(*last) >= span[0]);
        if !moves {
            return vec![Pace { end: span[1], speed: 0.0, starts_with_cut: false, bounds: self.bounds(span[0]) }];
        }
        for end in carriage.breaks_within(span).iter().copied().chain([span[1]]) {
            if end > after(after(start)) || end == span[1] {
                let first = paces.len();
                self.add_paces(carriage, [start, end], PACE_HALVINGS, &mut paces);
                paces[first].starts_with_cut = self.jump(carriage, start) > 0.0 || self.shape.jumps(start);
                start = end;
            }
        }
        paces
    }

    /// Speeds that are sampled can miss the rush in the middle of a weighted span, but the distances between the samples
    /// cannot. A span is halved until the two agree.
    fn add_paces(&self, carriage: &Carriage, [start, end]: [f64; 2], halvings: u32, paces: &mut Vec<Pace>) {
        let middle = start.midpoint(end);
        let (first, last) = (after(start).min(middle), before(end).max(middle));
        let own = self.own_bounds(middle);
        let seen =
            [0.0, 0.25, 0.5, 0.75, 1.0].map(|share| self.sighting(carriage, own, first + (last - first) * share));
        let gap = (end - start) / 4.0;
        let by_chords = seen.windows(2).map(|pair| pair[0].furthest_from(&pair[1]) / gap).fold(0.0, f64::max);
        let by_samples = seen.iter().map(|it| it.speed).fold(0.0, f64::max);
        if halvings > 0 && (by_chords - PACE_SPREAD * by_samples) * gap > LEAST_CUT {
            self.add_paces(carriage, [start, middle], halvings - 1, paces);
            return self.add_paces(carriage, [middle, end], halvings - 1, paces);
        }
        let speed = PACE_MARGIN * by_chords.max(by_samples);
        let bounds = Bounds::of(seen.iter().flat_map(|it| it.corners)).widened(speed * gap / 2.0);
        paces.push(Pace { end, speed, starts_with_cut: false, bounds });
    }

    /// Whether it never moves again from `time` on.
    pub fn is_still_from(&self, time: f64) -> bool {
        self.carriage.as_ref().is_none_or(|it| it.breaks.last().is_none_or(|last| after(*last) < time))
    }

    /// The time up to which it is in every way the same as an `earlier` version of itself.
    ///
    /// The caller knows that their shapes are the same. Between two breaks a motion is one formula, so it is the same
    /// there if it gives the very same numbers at a few times.
    pub fn same_until(&self, earlier: &Self) -> f64 {
        let (Some(new), Some(old)) = (&self.carriage, &earlier.carriage) else {
            return if self.carriage.is_none() && earlier.carriage.is_none() {
                f64::INFINITY
            } else {
                f64::NEG_INFINITY
            };
        };
        let own = self.own_bounds(0.0);
        let is_same = |time: f64| self.sighting(new, own, time) == earlier.sighting(old, own, time);
        let has_cuts =
            |it: &Self, carriage: &Carriage| carriage.breaks.iter().any(|time| it.jump(carriage, *time) > 0.0);
        let first = new.breaks.iter().chain(&old.breaks).copied().fold(0.0, f64::min);
        if (self.surface, self.span) != (earlier.surface, earlier.span) || !is_same(first - 1.0) {
            return f64::NEG_INFINITY;
        }
        let differs = |index: &usize| match (new.breaks.get(*index..*index + 2), old.breaks.get(*index..*index + 2)) {
            (Some(&[start, end]), Some(other)) => {
                other != [start, end]
                    || ![0.13, 0.41, 0.67, 0.93].into_iter().all(|it| is_same(start + (end - start) * it))
            }
            (None, None) => new.breaks != old.breaks || new.breaks.last().is_some_and(|last| !is_same(last + 1.0)),
            _ => true,
        };
        let Some(index) = (0..new.breaks.len().max(old.breaks.len()).max(1)).find(differs) else {
            return f64::INFINITY;
        };
        // A step on twos is felt before it is seen.
        if has_cuts(self, new) || has_cuts(earlier, old) {
            return f64::NEG_INFINITY;
        }
        [new, old].iter().filter_map(|it| it.breaks.get(index)).copied().fold(f64::INFINITY, f64::min)
    }
}
