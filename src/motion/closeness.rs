//! Which of many balls come near each other.

use super::Path;
use crate::collider::Bounds;
use crate::curve::Curve;
use glam::DVec3;
use std::ops::ControlFlow;

/// The paths are compared in slices of this many seconds, or in longer ones if there would be more than so many.
const SLICE: (f64, f64) = (1.0 / 48.0, 100_000.0);

/// A ball on its path.
pub(crate) struct Passer<'a> {
    pub path: &'a Path,
    pub radius: &'a Curve,
}

impl Passer<'_> {
    /// A box that holds it through a slice, with room to spare.
    fn sweep(&self, [start, end]: [f64; 2]) -> Bounds {
        let breaks = self.path.breaks();
        let inner = &breaks[breaks.partition_point(|time| *time <= start)..];
        let times = [start, end].into_iter().chain(inner.iter().copied().take_while(|time| *time < end));
        let (mut speed, mut radius) = (0.0_f64, 0.0_f64);
        let Bounds { min, max } = Bounds::of(times.map(|time| {
            let state = self.path.state(time);
            (speed, radius) = (speed.max(state.velocity.length()), radius.max(self.radius.value(time)));
            state.position
        }));
        let reach = 1.3 * radius + 1e-3 + speed * (end - start) / 2.0;
        Bounds { min: min - reach, max: max + reach }
    }
}

/// Gives, in time order, each slice and pair of balls whose boxes meet in it.
fn sweep(balls: &[Passer], [start, end]: [f64; 2], mut meet: impl FnMut([usize; 2], [f64; 2]) -> ControlFlow<()>) {
    let last_change = |ball: &Passer| ball.path.end().max(ball.radius.times().last().copied().unwrap_or(start));
    let end = balls.iter().map(last_change).fold(start, f64::max).min(end);
    let count = ((end - start) / SLICE.0).ceil().clamp(1.0, SLICE.1);
    let mut boxes: Vec<(usize, Bounds)> = (0..balls.len()).map(|ball| (ball, Bounds::of([DVec3::ZERO]))).collect();
    for slice in 0..count as u32 {
        let slice = [slice, slice + 1].map(|edge| start + (end - start) * f64::from(edge) / count);
        boxes.iter_mut().for_each(|(ball, bounds)| *bounds = balls[*ball].sweep(slice));
        boxes.sort_by(|a, b| a.1.min.x.total_cmp(&b.1.min.x));
        for (place, (ball, bounds)) in boxes.iter().enumerate() {
            let beside = boxes[place + 1..].iter().take_while(|(_, other)| other.min.x <= bounds.max.x);
            for (other, _) in beside.filter(|(_, other)| other.meets(bounds)) {
                if meet([*ball.min(other), *ball.max(other)], slice).is_break() {
                    return;
                }
            }
        }
    }
}

/// The first `most` pairs that plainly overlap at a time when that `counts`, and when they do.
pub(crate) fn first_overlaps(
    balls: &[Passer],
    span: [f64; 2],
    most: usize,
    counts: impl Fn([usize; 2], f64) -> bool,
) -> Vec<([usize; 2], f64)> {
    let mut found: Vec<([usize; 2], f64)> = Vec::new();
    sweep(balls, span, |pair, [start, end]| {
        if found.iter().all(|(known, _)| *known != pair) {
            let [a, b] = pair.map(|ball| &balls[ball]);
            let apart = |time: f64| a.path.state(time).position - b.path.state(time).position;
            // They are nearest about where the straight line through the slice is.
            let (first, change) = (apart(start), apart(end) - apart(start));
            let time =
                start + (end - start) * (-first.dot(change) / change.length_squared().max(1e-30)).clamp(0.0, 1.0);
            if apart(time).length() < 0.99 * (a.radius.value(time) + b.radius.value(time)) && counts(pair, time) {
                found.push((pair, time));
            }
        }
        if found.len() < most { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    });
    found
}
