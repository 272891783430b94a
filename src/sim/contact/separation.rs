//! Moves balls out of each other and out of colliders, by position projection.

use crate::tuning::LONGEST_SHIFT;
use glam::DVec3;

/// A contact, as a constraint on positions.
#[derive(Clone, Copy)]
pub(in crate::sim) struct Gap {
    pub ball: u32,
    pub other_ball: Option<u32>,
    pub normal: DVec3,
    /// Before either ball is shifted. It is negative where they overlap.
    pub width: f64,
    /// Of the smaller ball in it.
    pub radius: f64,
    /// Whether it bears a load, and so is drawn shut too.
    pub is_drawn: bool,
    /// Whether it is with a collider that stands still, which a ball that has no room is kept out of before all else.
    pub is_firm: bool,
}

impl Gap {
    #[inline]
    pub fn after(&self, shifts: &[DVec3]) -> f64 {
        let own = shifts[self.ball as usize];
        self.width + self.normal.dot(self.other_ball.map_or(own, |other| own - shifts[other as usize]))
    }

    /// Closes it if it is to be drawn, or else opens it if it overlaps. It returns the change, in radii.
    #[inline]
    fn project(&self, shifts: &mut [DVec3], draws: bool) -> f64 {
        let width = self.after(shifts);
        if width >= 0.0 && !(draws && self.is_drawn) {
            return 0.0;
        }
        let shift = self.normal * if self.other_ball.is_some() { width / 2.0 } else { width };
        shifts[self.ball as usize] -= shift;
        if let Some(other) = self.other_ball {
            shifts[other as usize] += shift;
        }
        width.abs() / self.radius
    }
}

/// Changes `shifts` until no gap overlaps by more than `tolerance` radii, or for `most` passes. It says if that was done.
///
/// Mass plays no part, so a heavy ball cannot press a light one into the floor. No ball goes so far that it could pass
/// through something which is not among the gaps.
pub(in crate::sim) fn separate(gaps: &[Gap], shifts: &mut [DVec3], radii: &[f64], tolerance: f64, most: usize) -> bool {
    const DRAWING_PASSES: usize = 2;
    const FIRM_PASSES: usize = 4;
    let mut pass = |draws: bool| gaps.iter().fold(0.0, |worst, gap| gap.project(shifts, draws).max(worst));
    let is_done = (0..most).any(|count| pass(count < DRAWING_PASSES) <= tolerance);
    let mut is_held_back = false;
    for (shift, radius) in shifts.iter_mut().zip(radii) {
        is_held_back |= shift.length_squared() > (LONGEST_SHIFT * radius) * (LONGEST_SHIFT * radius);
        *shift = shift.clamp_length_max(LONGEST_SHIFT * radius);
    }
    if !is_done || is_held_back {
        for _ in 0..FIRM_PASSES {
            gaps.iter().filter(|gap| gap.is_firm).for_each(|gap| _ = gap.project(shifts, false));
        }
    }
    is_done
}
