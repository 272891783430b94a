//! A collider that is animated on twos pushes as if it moved evenly.

use super::{Carriage, Collider, Placement};
use crate::curve::on_twos::holds;
use crate::curve::search::{after, before, sorted};
use crate::curve::{exp, log};
use crate::tuning::LONGEST_HOLD;
use glam::{DQuat, DVec3};
use std::sync::Arc;

/// A rigid jump, as the turn and the slide about one axis that make it.
struct Screw {
    hold: [f64; 2],
    turn: DVec3,
    /// A point on the axis.
    pivot: DVec3,
    slide: DVec3,
}

impl Screw {
    fn of(carriage: &Carriage, hold: [f64; 2]) -> Self {
        let [from, to] = [before(hold[1]), after(hold[1])].map(|time| carriage.at(time));
        let rotation = (to.rotation * from.rotation.conjugate()).normalize();
        let (turn, origin) = (log(rotation), from.transform.translation);
        let shift = to.transform.translation - origin;
        let Some(axis) = turn.try_normalize().filter(|_| rotation.xyz().length() > f64::EPSILON.sqrt()) else {
            return Self { hold, turn: DVec3::ZERO, pivot: origin, slide: shift };
        };
        let (across, cotangent) = (shift.reject_from_normalized(axis), rotation.w.abs() / rotation.xyz().length());
        Self { hold, turn, pivot: origin + (across + axis.cross(across) * cotangent) / 2.0, slide: shift - across }
    }

    /// As much of the jump as is due by `time`.
    fn at(&self, time: f64) -> Placement {
        let duration = self.hold[1] - self.hold[0];
        let (share, spin) = ((time - self.hold[0]) / duration, self.turn / duration);
        let rotation: DQuat = exp(self.turn * share);
        let arm = rotation * self.pivot;
        let place = [self.pivot - arm + self.slide * share, self.slide / duration - spin.cross(arm)];
        Placement::new([DVec3::ONE, DVec3::ZERO], (rotation, spin), place)
    }
}

impl Collider {
    /// The time and the length of each of its jumps, in order.
    pub fn cuts(&self) -> Vec<(f64, f64)> {
        let Some(carriage) = &self.carriage else { return Vec::new() };
        let mut cuts: Vec<_> = carriage.breaks.iter().map(|time| (*time, self.jump(carriage, *time))).collect();
        cuts.retain(|(_, length)| *length > 0.0);
        cuts.dedup_by(|next, kept| before(next.0) <= after(kept.0));
        cuts
    }

    /// The same collider, moving evenly through those of its `cuts` that are steps on twos. `None` if none is.
    ///
    /// A step is one if it is shorter than the `width` of the ball that meets it, or if another follows or precedes it
    /// too soon for either to be a cut.
    pub fn evened(&self, cuts: &[(f64, f64)], width: f64) -> Option<Self> {
        let carriage = self.carriage.clone()?;
        let is_step = |(index, &(time, length)): (usize, &(f64, f64))| {
            let mut beside = [index.wrapping_sub(1), index + 1].into_iter().filter_map(|other| cuts.get(other));
            (time, length < width || beside.any(|(other, _)| (other - time).abs() <= LONGEST_HOLD))
        };
        let steps: Vec<(f64, bool)> = cuts.iter().enumerate().map(is_step).collect();
        let holds = holds(&steps, *carriage.breaks.first()?);
        let screws: Vec<Screw> =
            holds.into_iter().filter(|it| it[0] < it[1]).map(|it| Screw::of(&carriage, it)).collect();
        if screws.is_empty() {
            return None;
        }
        let breaks = sorted(carriage.breaks.iter().copied().chain(screws.iter().map(|screw| screw.hold[0])));
        let carrier = Arc::new(move |time: f64| {
            let next = screws.get(screws.partition_point(|screw| screw.hold[1] <= time));
            match next.filter(|screw| screw.hold[0] <= time) {
                // The carriage is read just inside the hold, whose ends are its own jumps.
                Some(screw) => screw.at(time) * carriage.at(time.max(after(screw.hold[0])).min(before(screw.hold[1]))),
                None => carriage.at(time),
            }
        });
        let mut evened = self.clone();
        evened.carriage = Some(Arc::new(Carriage { carrier, breaks }));
        Some(evened)
    }
}
