//! What a throw must hit, and which way to go from a flight that has missed it.

use crate::curve::search::{after, bisect};
use crate::motion::Trajectory;
use crate::sim::record::{Flight, Hit};
use crate::sim::world::Landmark;
use glam::DVec3;
use std::sync::Arc;

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct RouteStep {
    pub name: Arc<str>,
    /// Whether it may be hit any number of times in a row.
    pub repeats: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Route {
    pub steps: Vec<RouteStep>,
    /// Nothing else may be hit before this time.
    pub is_all_until: Option<f64>,
}

/// How far some impacts keep to a route.
pub(crate) struct Progress {
    /// For each step that is made, the first of its impacts.
    pub firsts: Vec<usize>,
    /// How many of the impacts are on the route.
    pub kept: usize,
}

impl Route {
    pub fn progress<'a>(&self, names: impl Iterator<Item = &'a str>) -> Progress {
        let mut progress = Progress { firsts: Vec::new(), kept: 0 };
        for name in names {
            let (made, is_step) = (progress.firsts.len(), |step: &RouteStep| *step.name == *name);
            if self.steps.get(made).is_some_and(is_step) {
                progress.firsts.push(progress.kept);
            } else if !self.steps[..made].last().is_some_and(|last| last.repeats && is_step(last)) {
                break;
            }
            progress.kept += 1;
        }
        progress
    }

    pub(super) fn progress_of(&self, hits: &[Hit]) -> Progress {
        self.progress(hits.iter().map(|hit| &*hit.with))
    }
}

/// How a flight has failed to hit what it must.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Stray {
    /// `None` if it has hit all that it must, and then something more.
    pub wanted: Option<Arc<str>>,
    pub instead: Option<Arc<str>>,
    /// The steps that it has made, and those that are left.
    pub made: usize,
    pub left: usize,
    /// It is zero for a flight that would do.
    pub offset: DVec3,
}

/// When a flight comes nearest to a landmark, and its offset from that. It is smooth between the `times`.
///
/// The start does not count while the ball is leaving, since it may have to hit the same thing again.
pub(super) fn closest_approach(
    flight: &Arc<Flight>,
    landmark: &Landmark,
    times: &[f64],
    radius: f64,
) -> Option<(f64, DVec3)> {
    const SAMPLES: u32 = 8;
    const MOST_ARCS: usize = 16;
    let sample = |time: f64| {
        let state = flight.state(time);
        let nearby = landmark.nearest(state.position, time, radius)?;
        Some((time, nearby.offset, nearby.offset.dot(state.velocity - nearby.velocity) < 0.0))
    };
    let ends: Vec<f64> = times.iter().copied().take(MOST_ARCS).chain(times.last().copied()).collect();
    let within = |arc: &[f64]| {
        let (from, length) = (arc[0], arc[1] - arc[0]);
        (0..=SAMPLES)
            .map(move |step| after(from) + (length - 2.0 * (after(from) - from)) * f64::from(step) / f64::from(SAMPLES))
    };
    let samples: Vec<_> = ends.windows(2).filter(|arc| arc[0] < arc[1]).flat_map(within).filter_map(sample).collect();
    let distance = |place: &usize| samples[*place].1.length();
    let turns = (0..samples.len()).filter(|it| samples[*it].2 && samples.get(it + 1).is_none_or(|next| !next.2));
    let Some(last_nearing) = turns.min_by(|a, b| distance(a).total_cmp(&distance(b))) else {
        return samples.last().map(|(time, offset, _)| (*time, *offset));
    };
    let [from, to] = [last_nearing, (last_nearing + 1).min(samples.len() - 1)].map(|place| samples[place].0);
    sample(bisect(from, to, |time| sample(time).is_none_or(|it| !it.2))).map(|(time, offset, _)| (time, offset))
}
