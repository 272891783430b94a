//! The frozen start of a path, and how the segment that is under way carries on from it.

use super::{Frozen, pins};
use crate::bake::context::BakeContext;
use crate::bake::motion::Motion;
use crate::bake::segments::Handover;
use crate::curve::search::sorted;
use crate::motion::stepped::Kinematics;
use crate::motion::{Event, State, Trajectory};
use crate::readable::round_to;
use crate::shot::{FrameRate, Object, Segment};
use crate::take::ObjectTake;
use crate::tuning::GOAL_ACCURACY;
use std::sync::Arc;

/// One object's part of a take.
#[derive(Clone)]
pub(crate) struct FrozenStart {
    pub(in crate::bake) take: Arc<ObjectTake>,
    /// When the take ends.
    pub(in crate::bake) end: f64,
    /// The place in the object's path of the segment that is then under way, and when that began.
    pub(in crate::bake) segment: usize,
    pub(in crate::bake) began: f64,
}

impl Frozen {
    /// An object's part, and when each segment began that is over by the end of the take.
    pub(in crate::bake) fn start_of(&self, object: &Object, fps: FrameRate) -> Option<(FrozenStart, Vec<f64>)> {
        let (take, end) = (self.object(&object.name)?.clone(), self.end());
        // A segment with no frame starts when the one before is done, which only the take knows.
        let start = |(index, segment): (usize, &Segment)| {
            segment.first_frame().map(|frame| fps.seconds(frame)).or(take.starts.get(index).copied())
        };
        let begun = object.path.iter().enumerate().map_while(start).take_while(|start| *start < end);
        let mut starts: Vec<f64> = begun.collect();
        (1..starts.len()).for_each(|index| starts[index] = starts[index].max(starts[index - 1]));
        let began = starts.pop().unwrap_or(take.position.start());
        Some((FrozenStart { take, end, segment: starts.len(), began }, starts))
    }

    /// Gives an empty motion its frozen start, if it has one.
    pub(in crate::bake) fn begin(&self, motion: &mut Motion, fps: FrameRate) {
        let Some((start, starts)) = self.start_of(&motion.source, fps) else { return };
        let ends = starts.iter().skip(1).chain([&start.began]);
        motion.spans = starts.iter().zip(ends).map(|(start, end)| [*start, *end]).collect();
        let renamed = |event: &Event| match self.names.renamed(&event.with) {
            Some(name) => Event { with: name.into(), ..event.clone() },
            None => event.clone(),
        };
        motion.events = start.take.events.iter().map(renamed).collect();
        Arc::make_mut(&mut motion.path).push(start.take.position.start(), Box::new(start.clone()));
        motion.frozen = Some(start);
    }
}

impl FrozenStart {
    /// Whether all of it comes before a segment of the path.
    pub fn is_before(&self, segment: usize) -> bool {
        self.segment < segment
    }

    /// How many impacts the segment that is under way has had in the take, besides any hit that launched it.
    pub(in crate::bake) fn impacts_of_last_throw(&self, is_hit: bool) -> usize {
        let own = self.take.events.iter().filter(|event| (self.began..=self.end).contains(&event.time));
        own.skip(usize::from(is_hit)).count()
    }

    /// The start and the arrival of the segment that is under way.
    ///
    /// A simulation starts afresh from the stored state. Anything else is baked from its own start, as it always is.
    pub(in crate::bake) fn resumption(&self, motion: &Motion, fps: FrameRate) -> (f64, Option<State>) {
        let segment = &motion.source.path[self.segment];
        if segment.is_simulated() {
            let Kinematics { position, velocity, spin } = self.take.last;
            return (self.end, Some(State { position, velocity, spin: Some(spin) }));
        }
        let start = segment.first_frame().map_or(self.began, |frame| fps.seconds(frame));
        (start, (self.segment > 0).then(|| motion.path.arrival(start)))
    }

    /// Puts the segment that is under way on the end of the frozen path. `end` is where that was authored to end.
    pub(in crate::bake) fn carry_on(
        &self,
        context: &BakeContext,
        motion: &mut Motion,
        Handover { start, .. }: &Handover,
        (trajectory, end, events): (Box<dyn Trajectory>, Option<f64>, Vec<Event>),
    ) {
        let (fps, from) = (context.shot.fps, start.max(self.end));
        let (gap, frame) = (trajectory.state(from).position.distance(self.take.last.position), fps.frame(from));
        // Keys that were converted from the frozen motion follow it to within a tolerance of their own.
        if gap > 2.0 * GOAL_ACCURACY && frame < context.frames[1] {
            motion.warnings.push(format!(
                "\"{}\" jumps {gap:.4} m after frame {}, where its path is not where its frozen take left it. Undo that edit, or unfreeze the shot",
                motion.source.name,
                round_to(frame, 2)
            ));
        }
        motion.events.extend(events.into_iter().filter(|event| event.time > self.end));
        Arc::make_mut(&mut motion.path).push(from, trajectory);
        motion.spans.push([self.began, end.map_or(motion.path.end(), |end| end.max(self.began))]);
        motion.warnings.extend(pins::missed(context, motion, self));
    }
}

impl Trajectory for FrozenStart {
    fn state(&self, time: f64) -> State {
        let ObjectTake { position, rotation, last, .. } = &*self.take;
        match time < self.end {
            true => {
                State { position: position.value(time), velocity: position.rate(time), spin: Some(rotation.rate(time)) }
            }
            false => State::resting(last.position),
        }
    }

    fn velocity(&self, time: f64) -> glam::DVec3 {
        if time < self.end { self.take.position.rate(time) } else { glam::DVec3::ZERO }
    }

    fn breaks(&self) -> Vec<f64> {
        sorted(self.take.position.breaks().chain(self.take.rotation.breaks()).chain([self.end]))
    }

    fn has_steady_spin(&self, [start, end]: [f64; 2]) -> bool {
        self.take.rotation.is_steady(start.midpoint(end))
    }
}
