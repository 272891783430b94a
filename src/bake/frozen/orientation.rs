//! An object's rotation: from its take, and then from its rule.

use super::{EASING, FrozenStart, record, unsettled};
use crate::bake::motion::Motion;
use crate::curve::Value;
use crate::curve::search::sorted;
use crate::orient::Orientation;
use glam::{DQuat, DVec3};

struct Thawing {
    frozen: FrozenStart,
    live: Box<dyn Orientation>,
    /// From the rule's rotation to the take's, at the end of that.
    offset: DVec3,
}

/// `live` is what the object's rule gives.
pub(in crate::bake) fn with_frozen_start(motion: &Motion, live: Box<dyn Orientation>) -> Box<dyn Orientation> {
    let Some(frozen) = motion.frozen.clone() else { return live };
    let offset = live.rotation(frozen.end).change_to(frozen.take.rotation.value(frozen.end));
    let offset = if offset.length() > 4.0 * record::RADIANS { offset } else { DVec3::ZERO };
    Box::new(Thawing { frozen, live, offset })
}

impl Orientation for Thawing {
    fn rotation(&self, time: f64) -> DQuat {
        match time < self.frozen.end {
            true => self.frozen.take.rotation.value(time),
            false => self.live.rotation(time).changed(self.offset * unsettled(time, self.frozen.end)),
        }
    }

    fn breaks(&self) -> Vec<f64> {
        let FrozenStart { take, end, .. } = &self.frozen;
        let later = self.live.breaks().into_iter().filter(|time| time > end);
        sorted(
            take.rotation
                .breaks()
                .chain([*end])
                .chain((self.offset != DVec3::ZERO).then_some(end + EASING))
                .chain(later),
        )
    }

    fn spin(&self, time: f64) -> Option<DVec3> {
        match time < self.frozen.end {
            true => Some(self.frozen.take.rotation.rate(time)),
            false => self.live.spin(time).filter(|_| self.offset == DVec3::ZERO || time >= self.frozen.end + EASING),
        }
    }

    fn size(&self) -> usize {
        self.live.size() + self.frozen.take.rotation.size()
    }
}
