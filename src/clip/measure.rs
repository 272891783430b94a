//! How far a span between two keys strays from the true motion, at any instant and in any player.

use super::{Signal, Timeline, Value};
use crate::curve::search::sorted;
use glam::DVec3;
use std::sync::LazyLock;

/// An error, and when it happens, in the motion's own seconds.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Stray {
    pub error: f64,
    pub time: f64,
}

impl Stray {
    pub(super) fn max(self, other: Self) -> Self {
        if other.error > self.error { other } else { self }
    }
}

/// A key as it is written.
#[derive(Clone, Copy)]
pub(super) struct Key<V> {
    pub time: f32,
    pub value: V,
    /// The value before rounding.
    pub exact: V,
}

/// Where a cell is sampled. The second and fourth are where blending by component is furthest from
/// slerp, and being irrational they never mistake whole turns for none.
const PLACES: [f64; 5] = [0.0, 0.211_324_865_405_187_13, 0.5, 0.788_675_134_594_812_9, 1.0];

const FINE_STEPS: usize = 32;

/// For each finer place, the weights that interpolate a quartic through the samples.
static QUARTIC: LazyLock<[[f64; 5]; FINE_STEPS]> = LazyLock::new(|| {
    let weight = |place: f64, own: f64| -> f64 {
        PLACES.iter().filter(|other| **other != own).map(|other| (place - other) / (own - other)).product()
    };
    std::array::from_fn(|step| PLACES.map(|own| weight(step as f64 / FINE_STEPS as f64, own)))
});

/// Where in a cell an error that has these samples is likely to be greatest.
fn peak(errors: &[DVec3; 5]) -> f64 {
    let size = |weights: &[f64; 5]| {
        errors.iter().zip(weights).map(|(error, weight)| error * weight).sum::<DVec3>().length_squared()
    };
    let greatest = QUARTIC.iter().map(size).enumerate().max_by(|a, b| a.1.total_cmp(&b.1));
    greatest.map_or(0.5, |(step, _)| step as f64 / FINE_STEPS as f64)
}

/// Measures spans cell by cell. A cell is a frame or less, and the signal is smooth within it.
pub(super) struct Gauge<'a, V> {
    signal: &'a Signal<'a, V>,
    origin: f64,
    cells: Vec<f64>,
}

impl<'a, V: Value> Gauge<'a, V> {
    pub fn new(signal: &'a Signal<'a, V>, timeline: &Timeline) -> Self {
        Self { signal, origin: timeline.origin, cells: sorted(timeline.frames.iter().chain(signal.breaks).copied()) }
    }

    /// The worst error between two keys.
    ///
    /// Errors well under `of_interest` may be underestimated a little. It gives up at one over `hopeless`.
    pub fn span(&self, from: Key<V>, to: Key<V>, of_interest: f64, hopeless: f64) -> Stray {
        let [start, end] = [from.time, to.time].map(|time| self.origin + f64::from(time));
        let played = V::blend(from.value, to.value);
        let error = |way: usize, time: f64, truth: V| played(way, (time - start) / (end - start)).offset(truth);
        // A key's own frame or break differs from it only by rounding.
        let margin = f64::from(to.time.next_up() - to.time).min((end - start) / 4.0);
        let inner = self.cells[self.cells.partition_point(|cell| *cell <= start + margin)..]
            .iter()
            .take_while(|cell| **cell < end - margin);

        let mut worst = Stray { error: 0.0, time: start };
        let (mut low, mut at_low) = (start, from.exact);
        for &high in inner.chain([&end]) {
            let times = PLACES.map(|place| low + (high - low) * place);
            let at_high = if high == end { to.exact } else { (self.signal.value)(high) };
            let [first, second, third] = [times[1], times[2], times[3]].map(self.signal.value);
            let truths = [at_low, first, second, third, at_high];
            for way in 0..V::BLENDS {
                let errors: [DVec3; 5] = std::array::from_fn(|probe| error(way, times[probe], truths[probe]));
                let strays = errors.iter().zip(times).map(|(error, time)| Stray { error: error.length(), time });
                let sampled = strays.fold(Stray::default(), Stray::max);
                worst = worst.max(sampled);
                if sampled.error > 0.85 * worst.error.max(of_interest) {
                    let time = low + (high - low) * peak(&errors);
                    if time != sampled.time && time > low {
                        worst = worst.max(Stray { error: error(way, time, (self.signal.value)(time)).length(), time });
                    }
                }
            }
            if worst.error > hopeless {
                break;
            }
            (low, at_low) = (high, at_high);
        }
        Stray { error: V::distance_of(worst.error), ..worst }
    }
}
