//! An object's baked path, and the segments that it is joined from.

use super::found_launch::FoundLaunch;
use super::frozen::FrozenStart;
use super::spin::roll_contact;
use crate::collider::{Colliders, Placement};
use crate::curve::Curve;
use crate::curve::search::instant;
use crate::motion::{Event, EventKind, Passer, Path, Space, State, Trajectory};
use crate::orient::RollingBall;
use crate::shot::{FrameRate, Object, Segment};
use crate::sim::record::Flight;
use glam::{DQuat, DVec3};
use std::sync::Arc;

/// An object's path, with the radius and the ground that go with it. Its times are motion times.
#[derive(Clone)]
pub(crate) struct Motion {
    /// The object as it was when this was baked.
    pub source: Object,
    pub path: Arc<Path>,
    /// Zero unless it is a ball.
    pub radius: Arc<Curve>,
    pub ground: Arc<Colliders>,
    /// Its parent's space, if it has one.
    pub space: Option<Space>,
    /// What stands in for the start of its path, if it is in a frozen take.
    pub frozen: Option<FrozenStart>,
    /// For each segment, when it starts and when it ends or the next one takes over.
    pub spans: Vec<[f64; 2]>,
    /// In time order.
    pub events: Vec<Event>,
    /// One for each throw that was simulated, and not played from a take.
    pub flights: Vec<Arc<Flight>>,
    /// One for each throw that has pins or a route.
    pub launches: Vec<FoundLaunch>,
    pub warnings: Vec<String>,
}

impl Motion {
    /// Its frozen start, if segment `index` is the one that carries on from that.
    pub(super) fn resumed_by(&self, index: usize) -> Option<&FrozenStart> {
        self.frozen.as_ref().filter(|frozen| frozen.segment == index)
    }

    /// Whether the segment that comes next carries on from a frozen take, and so is not launched.
    pub(super) fn is_resuming(&self) -> bool {
        self.resumed_by(self.spans.len()).is_some()
    }

    /// The name of what it hit, and the normal there, for each of its impacts so far.
    pub(super) fn sides_hit(&self) -> impl DoubleEndedIterator<Item = (&str, DVec3)> + Clone {
        self.events.iter().filter_map(|event| Some((&*event.with, event.normal?)))
    }

    /// Whether a launch had to be sought, in tries that may have gone anywhere.
    pub(super) fn was_sought(&self) -> bool {
        self.launches.iter().any(|launch| launch.was_sought)
    }

    /// The impacts of one of its throws, as pins and routes count them. The hit that launches it is not one.
    pub(crate) fn impacts_of(&self, segment: usize) -> impl Iterator<Item = &Event> {
        let span = self.spans[segment][0]..self.spans.get(segment + 1).map_or(f64::INFINITY, |[start, _]| *start);
        let own = self.events.iter().filter(move |event| event.kind == EventKind::Impact && span.contains(&event.time));
        own.skip(usize::from(self.blow(segment).is_some()))
    }

    /// How the impacts of one of its throws are bent.
    #[cfg(feature = "editor")]
    pub(crate) fn nudges(&self, segment: usize) -> Vec<crate::shot::Nudge> {
        let found = self.launches.iter().find(|found| found.segment == segment).map(FoundLaunch::nudges);
        found.or_else(|| Some(self.source.path.get(segment)?.throw()?.nudges.clone())).unwrap_or_default()
    }

    /// The impact with which a bat launches one of its throws.
    pub(crate) fn blow(&self, segment: usize) -> Option<&Event> {
        let (hit, [start, _]) = (self.source.path.get(segment)?.throw()?.hit.as_ref()?, *self.spans.get(segment)?);
        self.events.iter().find(|event| (event.time - start).abs() < instant(start) && *event.with == *hit.bat)
    }

    /// The velocity with which one of its throws is launched, in its parent's space.
    pub(crate) fn launch_velocity(&self, segment: usize) -> Option<DVec3> {
        let found = self.launches.iter().find(|found| found.segment == segment).map(|found| found.toss.velocity);
        let start = self.spans.get(segment)?[0];
        let state = self.path.state(start);
        found.or(Some(self.space.as_ref().map_or(state, |space| space.to_local(state, start)).velocity))
    }

    /// When it is on a `ballistic` segment.
    pub(super) fn throws(&self) -> Vec<[f64; 2]> {
        let ends = self.spans.iter().skip(1).map(|[start, _]| *start).chain([f64::INFINITY]);
        let segments = self.source.path.iter().zip(&self.spans).zip(ends);
        let is_thrown = |segment: &Segment| matches!(segment, Segment::Ballistic(_));
        segments.filter(|((segment, _), _)| is_thrown(segment)).map(|((_, [start, _]), end)| [*start, end]).collect()
    }

    /// Whether it is on a throw or a pool table then.
    pub(super) fn is_simulated(&self, time: f64) -> bool {
        self.segment_at(time).is_some_and(Segment::is_simulated)
    }

    pub(super) fn is_pool(&self, time: f64) -> bool {
        matches!(self.segment_at(time), Some(Segment::Pool(_)))
    }

    pub(super) fn segment_at(&self, time: f64) -> Option<&Segment> {
        self.segment_index_at(time).map(|index| &self.source.path[index])
    }

    pub(super) fn segment_index_at(&self, time: f64) -> Option<usize> {
        self.spans.partition_point(|[start, _]| *start <= time).checked_sub(1)
    }

    /// The space that a ball gives its children.
    pub(super) fn space_without_rotation(&self) -> Space {
        let path = self.path.clone();
        let carrier = Arc::new(move |time| {
            let State { position, velocity, .. } = path.state(time);
            Placement::new([DVec3::ONE, DVec3::ZERO], (DQuat::IDENTITY, DVec3::ZERO), [position, velocity])
        });
        Space { carrier, breaks: self.path.breaks().to_vec(), chain: self.path.chain() }
    }

    pub(super) fn passer(&self) -> Passer<'_> {
        Passer { path: &self.path, radius: &self.radius }
    }

    pub(crate) fn ball(&self, fps: FrameRate) -> RollingBall {
        RollingBall {
            path: self.path.clone(),
            radius: self.radius.clone(),
            ground: self.ground.clone(),
            frame_time: fps.seconds(1.0),
            rule: roll_contact(&self.source),
        }
    }
}

/// One baked segment, before it joins its path.
pub(super) struct BuiltSegment {
    pub trajectory: Box<dyn Trajectory>,
    /// Where it ends as it was authored, if its trajectory may start before it does and go on after.
    pub end: Option<f64>,
    /// As [`Path::sample_time`].
    pub sample_time: Option<f64>,
    pub events: Vec<Event>,
    pub flight: Option<Arc<Flight>>,
    pub launch: Option<FoundLaunch>,
    pub warnings: Vec<String>,
}

impl From<Box<dyn Trajectory>> for BuiltSegment {
    fn from(trajectory: Box<dyn Trajectory>) -> Self {
        Self {
            trajectory,
            end: None,
            sample_time: None,
            events: Vec::new(),
            flight: None,
            launch: None,
            warnings: Vec::new(),
        }
    }
}
