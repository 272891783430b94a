//! The motion of a ball in a crowd: straight lines and steady spins, as few as will follow its steps.

use crate::motion::State;
use crate::tuning::{CROWD_TURN_STRAY, SHORTEST_SPIN};
use glam::DVec3;

type Knot = (f64, DVec3);

#[derive(Clone)]
pub(super) struct Polyline {
    /// At least two, in time order.
    places: Box<[Knot]>,
    /// Each holds from its time until the next one's.
    spins: Box<[Knot]>,
}

impl Polyline {
    pub fn start(&self) -> f64 {
        self.places[0].0
    }

    pub fn end(&self) -> f64 {
        self.last().0
    }

    pub fn last(&self) -> Knot {
        self.places[self.places.len() - 1]
    }

    /// At a time before its end.
    pub fn state(&self, time: f64) -> State {
        let latest = |knots: &[Knot]| knots.partition_point(|(at, _)| *at <= time).saturating_sub(1);
        let place = latest(&self.places);
        let [(start, from), (end, to)] = [self.places[place], self.places[place + 1]];
        let velocity = (to - from) / (end - start);
        let position = from + velocity * (time - start).max(0.0);
        State { position, velocity, spin: Some(self.spins[latest(&self.spins)].1) }
    }

    /// In no order.
    pub fn breaks(&self) -> impl Iterator<Item = f64> {
        self.places.iter().chain(&self.spins).map(|(time, _)| *time)
    }

    pub fn size(&self) -> usize {
        size_of_val(&*self.places) + size_of_val(&*self.spins)
    }
}

/// Thins samples by the swinging-door method: a line is drawn on for as long as it passes near every sample behind it.
#[derive(Clone)]
struct Thinner {
    knots: Vec<Knot>,
    anchor: Knot,
    latest: Knot,
    /// The least and the greatest slope from the anchor that passes near all those samples.
    slopes: [DVec3; 2],
}

impl Thinner {
    const OPEN: [DVec3; 2] = [DVec3::NEG_INFINITY, DVec3::INFINITY];

    fn new(first: Knot) -> Self {
        Self { knots: Vec::new(), anchor: first, latest: first, slopes: Self::OPEN }
    }

    /// Makes a knot of the latest sample.
    fn pin(&mut self) {
        if self.latest.0 > self.anchor.0 {
            self.knots.push(self.anchor);
            (self.anchor, self.slopes) = (self.latest, Self::OPEN);
        }
    }

    #[inline]
    fn add(&mut self, (time, value): Knot, stray: f64) {
        let slope = (value - self.anchor.1) / (time - self.anchor.0);
        if slope.cmplt(self.slopes[0]).any() || slope.cmpgt(self.slopes[1]).any() {
            self.pin();
        }
        let (rise, per_second) = (value - self.anchor.1, (time - self.anchor.0).recip());
        self.slopes =
            [self.slopes[0].max((rise - stray) * per_second), self.slopes[1].min((rise + stray) * per_second)];
        self.latest = (time, value);
    }

    fn finish(mut self) -> Vec<Knot> {
        self.pin();
        self.knots.push(self.anchor);
        self.knots
    }
}

/// A polyline that is being drawn.
#[derive(Clone)]
pub(in crate::sim) struct PolylineDraft {
    places: Thinner,
    /// The integral of its spin, and that as far as the latest place.
    turns: Thinner,
    turned: DVec3,
}

impl PolylineDraft {
    pub fn new(time: f64, position: DVec3) -> Self {
        Self { places: Thinner::new((time, position)), turns: Thinner::new((time, DVec3::ZERO)), turned: DVec3::ZERO }
    }

    pub fn end(&self) -> f64 {
        self.places.latest.0
    }

    /// Goes on to `position` with a steady `spin`. The lines may pass `stray` metres from there.
    #[inline]
    pub fn add(&mut self, time: f64, position: DVec3, spin: DVec3, stray: f64) {
        if time > self.end() {
            self.turned += spin * (time - self.end());
            self.places.add((time, position), stray);
            if time - self.turns.latest.0 >= SHORTEST_SPIN {
                self.turns.add((time, self.turned), CROWD_TURN_STRAY);
            }
        }
    }

    /// Keeps a corner at the latest position, where there is an impact.
    pub fn mark_corner(&mut self) {
        self.places.pin();
    }

    /// `None` if it has no length in time.
    pub(super) fn finish(mut self) -> Option<Polyline> {
        // The last sample takes in a remnant that is too short for a spin of its own.
        self.turns.latest = (self.end(), self.turned);
        let (places, turns) = (self.places.finish(), self.turns.finish());
        let spins = turns.windows(2).map(|pair| (pair[0].0, (pair[1].1 - pair[0].1) / (pair[1].0 - pair[0].0)));
        (places.len() > 1).then(|| Polyline { places: places.into(), spins: spins.collect() })
    }
}
