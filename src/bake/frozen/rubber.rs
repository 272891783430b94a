//! A ball's rubber as it is shown: from its take, and then from its motion.

use super::{EASING, record, unsettled};
use crate::bake::motion::Motion;
use crate::bake::rubber::Rubbery;
use crate::curve::search::sorted;
use crate::error::Result;
use crate::keying::Deformation;
use crate::shot::{Body, FrameRate};
use crate::take::RubberTracks;
use glam::DVec3;
use std::sync::Arc;

/// A ball is never shown thinner than this share of its width, whatever a take says.
const THINNEST: f64 = 0.01;

pub(in crate::bake) struct ShownRubber {
    motion: Arc<Motion>,
    live: Option<Rubbery>,
    /// From where its motion would draw its centre to where the take does, at the end of that.
    offset: DVec3,
}

fn tracks(motion: &Motion) -> Option<&RubberTracks> {
    motion.frozen.as_ref()?.take.rubber.as_ref()
}

impl ShownRubber {
    /// `None` for a body that keeps its shape. `live` is the rubber that its motion gives.
    pub fn of(motion: &Arc<Motion>, fps: FrameRate) -> Result<Option<Self>> {
        let (live, is_ball) = (Rubbery::of(motion, fps)?, matches!(motion.source.body, Body::Ball { .. }));
        if live.is_none() && !(is_ball && tracks(motion).is_some()) {
            return Ok(None);
        }
        let shown = Self { motion: motion.clone(), live, offset: DVec3::ZERO };
        let offset = motion.frozen.as_ref().map(|it| shown.frozen_centre(it.end) - shown.live_centre(it.end));
        Ok(Some(Self { offset: offset.filter(|it| it.length() > 4.0 * record::RUBBER).unwrap_or_default(), ..shown }))
    }

    /// When its take ends. With none, that is before all time.
    fn thaw(&self) -> f64 {
        self.motion.frozen.as_ref().map_or(f64::NEG_INFINITY, |frozen| frozen.end)
    }

    pub fn shape(&self, time: f64) -> Deformation {
        if time >= self.thaw() {
            return self.live.as_ref().map_or(Deformation::NONE, |live| live.shape(time));
        }
        let Some(tracks) = tracks(&self.motion) else { return Deformation::NONE };
        let (squash, stretch) = (tracks.squash.value(time), tracks.stretch.value(time));
        let (axis, length) = match squash.length() > stretch.length() {
            true => (squash, (1.0 - squash.length()).max(THINNEST)),
            false => (stretch, 1.0 + stretch.length()),
        };
        axis.try_normalize().map_or(Deformation::NONE, |axis| Deformation::along(axis, length))
    }

    fn frozen_centre(&self, time: f64) -> DVec3 {
        self.motion.path.state(time).position + tracks(&self.motion).map_or(DVec3::ZERO, |it| it.shift.value(time))
    }

    fn live_centre(&self, time: f64) -> DVec3 {
        self.live.as_ref().map_or_else(|| self.motion.path.state(time).position, |live| live.centre(time))
    }

    /// Where its centre is drawn.
    pub fn centre(&self, time: f64) -> DVec3 {
        match time < self.thaw() {
            true => self.frozen_centre(time),
            false if self.offset == DVec3::ZERO => self.live_centre(time),
            false => self.live_centre(time) + self.offset * unsettled(time, self.thaw()),
        }
    }

    /// The times at which its shape may turn a corner, in order.
    pub fn breaks(&self) -> Vec<f64> {
        let live = self.live.as_ref().map(Rubbery::breaks).unwrap_or_default();
        let Some(frozen) = &self.motion.frozen else { return live };
        let tracks = tracks(&self.motion).into_iter().flat_map(|it| [&it.shift, &it.squash, &it.stretch]);
        let joins = [frozen.end].into_iter().chain((self.offset != DVec3::ZERO).then_some(frozen.end + EASING));
        let later = live.into_iter().filter(|time| *time > frozen.end);
        sorted(tracks.flat_map(|track| track.breaks()).chain(joins).chain(later))
    }
}
