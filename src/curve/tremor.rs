//! Smooth noise, and the ringing that follows blows. Each is a vector that is shorter than 1.

use glam::DVec3;
use std::f64::consts::TAU;

/// The sines that noise is made of, each as a multiple of its rate and a height. A hand drifts more than it trembles.
const SINES: [(f64, f64); 5] = [(0.37, 0.25), (0.71, 0.35), (1.0, 0.5), (1.63, 0.2), (2.4, 0.08)];
/// How long a blow rings, in seconds.
const RINGING: f64 = 0.6;
/// For each axis, the swings a second of that ringing and its height.
const MODES: [(f64, f64); 3] = [(5.5, -1.3), (4.1, 0.3), (7.3, 0.4)];

/// Leaves a short vector nearly as it is, and brings a long one smoothly under a length of 1.
fn limited(vector: DVec3) -> DVec3 {
    vector / (1.0 + vector.length_squared() * vector.length_squared()).sqrt().sqrt()
}

/// On each axis, a sum of sines whose rates have no common beat. Each is its cycles a second, its phase and its height.
pub(crate) struct Noise([[[f64; 3]; SINES.len()]; 3]);

impl Noise {
    /// `heights` scales each axis. With a `period`, in seconds, it repeats.
    pub fn new(seed: u64, rate: f64, heights: [f64; 3], period: Option<f64>) -> Self {
        let mut dice = crate::dice::Dice(seed);
        let mut roll = || dice.share();
        Self(heights.map(|scale| {
            SINES.map(|(multiple, height)| {
                let cycles = rate * multiple * (0.85 + 0.3 * roll());
                [period.map_or(cycles, |period| (cycles * period).round().max(1.0) / period), roll(), height * scale]
            })
        }))
    }

    pub fn at(&self, time: f64) -> DVec3 {
        let sine = |[cycles, phase, height]: [f64; 3]| height * libm::sin(TAU * (cycles * time + phase).fract());
        limited(self.0.map(|sines| sines.map(sine).iter().sum::<f64>()).into())
    }
}

/// The time and the strength of each blow that is felt, in order.
pub(crate) struct Ringing(Vec<(f64, f64)>);

/// How much of a blow is left after some seconds. It comes to nothing smoothly.
fn decay(age: f64) -> f64 {
    let left = (1.0 - age / RINGING).max(0.0);
    left * left * left
}

impl Ringing {
    /// A strength is from 0 to 1. A blow that is weaker than what is left of the last is not felt, so a crowd is cheap.
    pub fn new(mut blows: Vec<(f64, f64)>) -> Self {
        /// Blows that are closer together than this many seconds are one, so that they do not add up to a buzz.
        const AS_ONE: f64 = 0.03;
        blows.sort_by(|a, b| a.0.total_cmp(&b.0));
        blows.dedup_by(|(time, strength), (earlier, felt)| {
            let is_one = *time - *earlier < AS_ONE;
            if is_one {
                *felt = felt.max(*strength);
            }
            is_one || *strength <= *felt * decay(*time - *earlier)
        });
        Self(blows)
    }

    pub fn at(&self, time: f64) -> DVec3 {
        let past = &self.0[..self.0.partition_point(|(start, _)| *start <= time)];
        let ring = |&(start, strength): &(f64, f64)| {
            let swings = MODES.map(|(cycles, height)| height * libm::sin(TAU * cycles * (time - start)));
            DVec3::from(swings) * strength * decay(time - start)
        };
        limited(past.iter().rev().take_while(|(start, _)| time - start < RINGING).map(ring).sum())
    }

    /// When each blow falls.
    pub fn breaks(&self) -> impl Iterator<Item = f64> {
        self.0.iter().map(|(time, _)| *time)
    }
}
