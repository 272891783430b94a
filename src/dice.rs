//! Seeded random numbers, which are the same on every machine.

use glam::DVec3;

/// SplitMix64.
pub(crate) struct Dice(pub u64);

impl Dice {
    /// A number from 0 to short of 1.
    pub fn share(&mut self) -> f64 {
        self.0 = self.0.wrapping_add(0x9E37_79B9_7F4A_7C15);
        let mixed = (self.0 ^ (self.0 >> 30)).wrapping_mul(0xBF58_476D_1CE4_E5B9);
        let mixed = (mixed ^ (mixed >> 27)).wrapping_mul(0x94D0_49BB_1331_11EB);
        ((mixed ^ (mixed >> 31)) >> 11) as f64 / (1_u64 << 53) as f64
    }

    /// A whole number from 0 to short of `count`.
    pub fn below(&mut self, count: usize) -> usize {
        (self.share() * count as f64) as usize
    }

    /// A point from -1 to 1 on each axis.
    pub fn in_cube(&mut self) -> DVec3 {
        DVec3::from([(); 3].map(|()| 2.0 * self.share() - 1.0))
    }

    /// A point within 1 of the origin.
    pub fn in_ball(&mut self) -> DVec3 {
        std::iter::repeat_with(|| self.in_cube()).find(|point| point.length_squared() <= 1.0).unwrap_or_default()
    }
}
