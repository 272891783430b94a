//! Where a ball or a collider may be over time, which tells the first moment at which an edit can matter to a ball.

use super::player::Run;
use crate::collider::{Bounds, Collider};
use crate::sim::record::Footprint;
use crate::tuning::EPOCH;

/// A collider that moves for longer than so many epochs gets footprints that each cover several.
const MOST_FOOTPRINTS: f64 = 2048.0;

pub(super) struct Presence {
    /// In time order.
    footprints: Vec<Footprint>,
    pub whole: Bounds,
}

impl Presence {
    pub fn new(mut footprints: Vec<Footprint>) -> Self {
        footprints.sort_by(|a, b| a.span[0].total_cmp(&b.span[0]));
        Self { whole: footprints.iter().fold(Bounds::of([]), |whole, it| whole.joined(it.bounds)), footprints }
    }

    /// As far as `until`.
    pub fn of_run(run: &Run, until: f64) -> Self {
        let thrown = run.motion.flights.iter().flat_map(|flight| flight.footprints.iter().copied());
        Self::new(thrown.chain(run.pushers.iter().flat_map(|it| footprints(&it.collider, until))).collect())
    }

    pub fn of_collider(collider: &Collider, until: f64) -> Self {
        Self::new(footprints(collider, until))
    }

    /// The first time, from `from` on, at which the two may touch.
    pub fn first_near(&self, other: &Self, from: f64) -> Option<f64> {
        let (mut own, mut theirs) = (&self.footprints[..], &other.footprints[..]);
        while let ([a, ..], [b, ..], true) = (own, theirs, self.whole.meets(&other.whole)) {
            let start = a.span[0].max(b.span[0]).max(from);
            if start <= a.span[1].min(b.span[1]) && a.bounds.meets(&b.bounds) {
                return Some(start);
            }
            if a.span[1] < b.span[1] { own = &own[1..] } else { theirs = &theirs[1..] }
        }
        None
    }
}

fn footprints(collider: &Collider, until: f64) -> Vec<Footprint> {
    let ([appears, goes], breaks) = (collider.span, collider.carriage.as_ref().map_or(&[][..], |it| &it.breaks));
    let still = |span: [f64; 2], time: f64| Footprint { span, bounds: collider.bounds(time) };
    let (Some(first), Some(last)) = (breaks.first(), breaks.last()) else { return vec![still(collider.span, 0.0)] };
    let [start, end] = [first, last].map(|time| time.min(until).clamp(appears, goes));
    let count = ((end - start) / EPOCH).ceil().min(MOST_FOOTPRINTS);
    let moving = (0..count as u32).map(|part| {
        let span = [part, part + 1].map(|edge| start + (end - start) * f64::from(edge) / count);
        Footprint {
            span,
            bounds: collider.paces(span).iter().fold(Bounds::of([]), |all, pace| all.joined(pace.bounds)),
        }
    });
    let (before, after) = (still([appears, start], start.next_down()), still([end, goes], end));
    let all: Vec<Footprint> = [before].into_iter().chain(moving).chain([after]).collect();
    // A step on twos is felt before it is seen.
    if collider.cuts().len() > 1 {
        vec![Footprint { span: collider.span, bounds: Presence::new(all).whole }]
    } else {
        all
    }
}
