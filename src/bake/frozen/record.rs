//! Makes a take of a bake. Whatever was frozen already is copied, not fitted again.

use super::ShownRubber;
use crate::bake::baked::Bake;
use crate::bake::object::BakedObject;
use crate::bake::sets::BakedSet;
use crate::curve::Track;
use crate::curve::search::sorted;
use crate::error::{Error, Result};
use crate::keying::Deformation;
use crate::motion::stepped::{Kinematics, TooManySteps};
use crate::motion::{EventKind, State};
use crate::take::{OVERHANG, ObjectTake, RubberTracks, Source, Take};
use glam::DVec3;
use rayon::prelude::*;
use std::sync::Arc;

/// How far a take may stray from a path, in metres.
const METRES: f64 = 1e-8;
/// The same for a rotation. It lets the spins of a crowd be kept in single precision.
pub(super) const RADIANS: f64 = 1e-6;
/// The same for rubber, as a share of the ball's size, and in metres for its centre.
pub(super) const RUBBER: f64 = 1e-6;

impl Bake {
    /// The first and the last of the scene's frames at which a take can end.
    pub(crate) fn freezable_frames(&self) -> [f64; 2] {
        let [first, last] = self.basis.frames;
        [first, self.frozen_until().map_or(last, |frozen| frozen.max(last))]
    }

    /// Its take, as far as a frame of the scene. That has each object whose simulation has begun, or that is frozen.
    pub(crate) fn record(&self, until: f64) -> Result<Take> {
        let same_end = self.frozen.as_ref().filter(|_| self.frozen_until() == Some(until)).map(|it| it.end());
        let end = same_end.unwrap_or(self.fps.seconds(until) + OVERHANG);
        let is_held = |object: &&Arc<BakedObject>| {
            let (motion, is_begun) = (&object.motion, |[start, _]: &[f64; 2]| *start < end);
            motion.frozen.as_ref().is_some_and(|frozen| frozen.take.position.start() < end)
                || motion.source.path.iter().zip(&motion.spans).any(|(it, span)| it.is_simulated() && is_begun(span))
        };
        let footings = self.footings(end);
        let record = |object: &Arc<BakedObject>| {
            record_object(object, [self.fps.seconds(self.basis.frames[0]), end], footings.get(&object.name).copied())
                .map(Arc::new)
                .map_err(|TooManySteps(time)| {
                    let cause =
                        format!("its motion passes the limit of a million curves by frame {:.0}", self.fps.frame(time));
                    Error::limit(cause).with_remedy("Freeze fewer frames").of(&object.name)
                })
        };
        let objects: Vec<Result<_>> = self.unwarped.par_iter().filter(is_held).map(record).collect();
        // One that is still to appear, or is still carried, has nothing simulated to keep.
        let has_begun = |set: &&BakedSet| {
            let carried_until = set.source.parent.as_ref().map(|_| set.source.frame.unwrap_or(self.frames[0]));
            set.source.appears.into_iter().chain(carried_until).all(|frame| self.fps.seconds(frame) < end)
        };
        let props =
            self.props().filter(has_begun).filter_map(|set| super::props::record(set, end)).map(|it| Ok(Arc::new(it)));
        let mut cues = Vec::new();
        for (name, table) in &self.results.tables {
            let poses = table.cue.iter().flat_map(|cue| cue.motion.poses());
            let poses: Vec<_> = poses.filter(|pose| pose.stroke_time < end).copied().collect();
            cues.extend((!poses.is_empty()).then(|| (name.clone(), poses)));
        }
        cues.sort_by(|a, b| a.0.cmp(&b.0));
        Ok(Take { end, objects: objects.into_iter().chain(props).collect::<Result<_>>()?, cues })
    }
}

/// `shown` is when the shot begins. An object that only starts to move later may be turning already.
fn record_object(
    object: &BakedObject,
    [shown, end]: [f64; 2],
    footing: Option<u64>,
) -> Result<ObjectTake, TooManySteps> {
    let (motion, orientation) = (&*object.motion, &*object.orientation);
    let (path, frozen) = (&*motion.path, motion.frozen.as_ref());
    let span = [path.start().min(shown), end];
    let position = Source {
        value: &|time| path.state(time).position,
        rate: &|time| Some(path.velocity(time)),
        breaks: path.breaks(),
        tolerance: METRES,
    };
    let rotation = Source {
        value: &|time| orientation.rotation(time),
        rate: &|time| orientation.spin(time),
        breaks: &sorted(orientation.breaks().into_iter().chain(path.breaks().iter().copied())),
        tolerance: RADIANS,
    };
    let events: Vec<_> = motion.events.iter().filter(|event| event.time < end).cloned().collect();
    let starts: Vec<f64> = motion.spans.iter().map(|[start, _]| *start).filter(|start| *start < end).collect();
    let last_pot = events.iter().rfind(|event| event.kind == EventKind::Pot).map(|pot| pot.time);
    let State { position: place, velocity, spin } = path.state(end);
    let reached = Kinematics { position: place, velocity, spin: spin.unwrap_or_else(|| object.spin_at(end)) };
    let last = frozen.filter(|it| it.end == end).map_or(reached, |it| it.take.last);
    // What has been edited since an earlier take has had no say in whether the ball rests within that.
    let footing =
        frozen.filter(|it| end <= it.end).map_or(footing, |it| it.take.footing.filter(|_| it.take.last == last));
    Ok(ObjectTake {
        name: object.name.clone(),
        position: Track::fit(&position, [path.start(), end], frozen.map(|it| (&it.take.position, it.end)))?,
        rotation: Track::fit(&rotation, span, frozen.map(|it| (&it.take.rotation, it.end)))?,
        rubber: object.rubber.as_deref().map(|rubber| record_rubber(object, rubber, span)).transpose()?,
        last,
        footing,
        is_potted: motion.is_pool(end) && last_pot >= starts.last().copied(),
        starts,
        events,
    })
}

fn record_rubber(object: &BakedObject, rubber: &ShownRubber, span: [f64; 2]) -> Result<RubberTracks, TooManySteps> {
    let (motion, breaks) = (&object.motion, rubber.breaks());
    let earlier = motion.frozen.as_ref().and_then(|frozen| Some((frozen.take.rubber.as_ref()?, frozen.end)));
    let fit = |value: &dyn Fn(f64) -> DVec3, part: fn(&RubberTracks) -> &Track<DVec3>| {
        let source = Source { value, rate: &|_| None, breaks: &breaks, tolerance: RUBBER };
        Track::fit(&source, span, earlier.map(|(tracks, end)| (part(tracks), end)))
    };
    let change = |time: f64, sign: f64| {
        let Deformation { rotation, scale } = rubber.shape(time);
        rotation * DVec3::Y * (sign * (scale.y - 1.0)).max(0.0)
    };
    Ok(RubberTracks {
        shift: fit(&|time| rubber.centre(time) - motion.path.state(time).position, |it| &it.shift)?,
        squash: fit(&|time| change(time, -1.0), |it| &it.squash)?,
        stretch: fit(&|time| change(time, 1.0), |it| &it.stretch)?,
    })
}
