//! Adding a segment to a path, and changing one to another kind.

use super::generators::is_generator;
use super::place::Locator;
use super::templates::{BodyKind, SegmentKind};
use super::{pool_tables, throws};
use crate::bake::{Bake, SceneClock};
use crate::edit::path::own_range;
use crate::shot::{Object, Segment, Shot};

/// An object's path as it is in a shot, from which changes to a copy of the object are worked out.
pub(crate) struct PathEditor<'a> {
    shot: &'a Shot,
    bake: Option<&'a Bake>,
    locator: Locator<'a>,
}

impl<'a> PathEditor<'a> {
    pub fn new(shot: &'a Shot, bake: Option<&'a Bake>, object: &'a Object) -> Self {
        Self { shot, bake, locator: Locator::new(shot, bake, object) }
    }

    /// What a new rig is tied to: the first other object that does not depend on this one, and a camera last.
    fn leader(&self) -> Option<Locator<'a>> {
        let own = self.locator.object.name.as_str();
        let is_free = |other: &&Object| other.name != own && other.path.iter().all(|it| it.target() != Some(own));
        let free = self.shot.objects.iter().filter(is_free);
        let leader = free.min_by_key(|other| BodyKind::of(&other.body) == BodyKind::Camera)?;
        Some(Locator::new(self.shot, self.bake, leader))
    }

    /// The kinds of segment that the object can be given.
    pub fn kinds(&self) -> Vec<SegmentKind> {
        let is_possible = |kind: &SegmentKind| match kind {
            SegmentKind::Keys | SegmentKind::Orbit => true,
            // A track's own points would hide those of the spline.
            SegmentKind::Spline => self.shot.set(&self.locator.object.name).is_none_or(|it| it.point_count().is_none()),
            SegmentKind::Throw => !self.locator.is_set(),
            SegmentKind::Follow => self.leader().is_some(),
            SegmentKind::Pool => {
                BodyKind::of(&self.locator.object.body) == BodyKind::Ball && !self.shot.tables.is_empty()
            }
            SegmentKind::File => false,
        };
        SegmentKind::ALL.into_iter().filter(is_possible).collect()
    }

    /// Replaces a segment of `draft` with one of another kind that goes the same way, as nearly as it can.
    pub fn change_kind(&self, draft: &mut Object, index: usize, kind: SegmentKind, metres: f64) {
        let Self { shot, locator, .. } = self;
        if kind == SegmentKind::Pool {
            let frame = (index > 0).then(|| locator.span(index, shot)[0]);
            pool_tables::segment(shot, draft, frame)
                .into_iter()
                .for_each(|pool| draft.path[index].replace_motion(pool));
            return;
        }
        let converts = kind == SegmentKind::Keys && is_generator(&draft.path[index]);
        match converts.then(|| locator.converted(index, SceneClock::of(shot).needed_frames()[1], metres)).flatten() {
            Some(converted) => *draft = converted,
            None => draft.path[index].replace_motion(kind.retrace(locator, index, shot, self.leader().as_ref())),
        }
        self.suit_ball(draft, index);
    }

    /// Adds a segment to `draft` that carries on from the last, to the end of the shot or else for two seconds past
    /// it. A throw takes over on `playhead`, if that is after the last starts. Gives its first and last frame.
    pub fn append(&self, draft: &mut Object, kind: SegmentKind, playhead: f64) -> [f64; 2] {
        let Self { shot, locator, .. } = self;
        let last = locator.object.path.len().checked_sub(1).map(|last| locator.span(last, shot));
        let range = own_range(shot, Some(locator.object));
        let start = last.map_or(range[0], |[first, last]| last.ceil().max(first + 1.0));
        let is_thrown_now = kind == SegmentKind::Throw && last.is_some_and(|[first, _]| playhead > first);
        let start = if is_thrown_now { playhead } else { start };
        let end = if start < range[1] { range[1] } else { start + shot.fps.frame(2.0).ceil() };
        // What a throw or a rig aims at is in the world, and what is drawn is in the parent's space.
        let is_drawn = matches!(kind, SegmentKind::Keys | SegmentKind::Spline);
        let place = |frame| if is_drawn { locator.local_position(frame) } else { locator.position(frame) };
        let from = place(start);
        let way = from - place(start - 2.0);
        let pool = (kind == SegmentKind::Pool).then(|| pool_tables::segment(shot, draft, Some(start))).flatten();
        let fresh = || kind.segment([start, end], from, way, last.is_none(), self.leader().as_ref());
        let mut segment = pool.unwrap_or_else(fresh);
        // A recording ends between frames. By the next whole one it holds still, and has no speed or spin to hand on.
        if let (Some(Segment::File(_)), Segment::Ballistic(throw)) = (draft.path.last(), &mut segment)
            && last.is_some_and(|[_, last]| last < range[1] && start == last.ceil())
        {
            throw.frame = None;
        }
        draft.path.push(segment);
        self.suit_ball(draft, draft.path.len() - 1);
        [start, end]
    }

    /// If the new segment at `index` is a throw, it gets the ball's bounce. A ball's first throw makes it meet things.
    fn suit_ball(&self, draft: &mut Object, index: usize) {
        if let Some(Segment::Ballistic(throw)) = draft.path.get_mut(index) {
            throws::suit_ball(self.locator.object, index, throw);
        }
        if draft.is_thrown_ball() && !self.locator.object.is_thrown_ball() {
            throws::meet_the_world(self.shot, draft);
        }
    }
}
