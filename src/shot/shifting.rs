//! Moving all of an object or a set in space and in time, exactly, as its copies are moved.

use super::fields::{Field, FieldMut, HasFields};
use super::keys::{Keyable, Target, Timing};
use super::object::Object;
use super::path::Segment;
use super::set::Set;
use super::throw::{Aim, AimBy};
use super::visible::Visible;
use crate::readable::round_to;
use glam::{DQuat, DVec3};

fn add(point: &mut [f64; 3], by: DVec3) {
    *point = (DVec3::from(*point) + by).to_array();
}

fn add_where_given(point: &mut [Option<f64>; 3], by: DVec3) {
    (0..3).for_each(|axis| point[axis] = point[axis].map(|place| place + by[axis]));
}

impl Target {
    fn shift(&mut self, by: DVec3) {
        match self {
            Self::Point(point) => add(point, by),
            Self::Keyed(keys) => {
                keys.iter_mut().flat_map(|key| &mut key.position).for_each(|it| add_where_given(it, by))
            }
            Self::Object(_) => {}
        }
    }
}

impl<'a> FieldMut<'a> {
    /// The frame of each of its keys.
    fn frames_mut(self) -> Vec<&'a mut f64> {
        match self {
            Self::Number(_, Keyable::Keyed(keys)) | Self::Timing(Timing::Keyed(keys)) => {
                keys.iter_mut().map(|key| &mut key.frame).collect()
            }
            Self::Positions(keys) | Self::Target(_, Target::Keyed(keys)) | Self::Offset(Target::Keyed(keys)) => {
                keys.iter_mut().map(|key| &mut key.frame).collect()
            }
            Self::Spins(keys) => keys.iter_mut().map(|key| &mut key.frame).collect(),
            Self::Poses(keys) => keys.iter_mut().map(|key| &mut key.frame).collect(),
            Self::Rotations(keys) => keys.iter_mut().map(|key| &mut key.frame).collect(),
            Self::Visible(Visible::Keyed(keys)) => keys.iter_mut().map(|key| &mut key.frame).collect(),
            Self::Number(_, Keyable::Fixed(_))
            | Self::Visible(Visible::Fixed(_))
            | Self::Timing(Timing::Rule(_))
            | Self::Target(_, Target::Point(_) | Target::Object(_))
            | Self::Offset(Target::Point(_) | Target::Object(_))
            | Self::Parent(_)
            | Self::Object(..)
            | Self::Set(_)
            | Self::Table(_)
            | Self::Met(_)
            | Self::File(..) => Vec::new(),
        }
    }
}

impl Segment {
    /// The frame on which a generator takes over, which it may leave unsaid.
    pub(crate) fn start_mut(&mut self) -> Option<&mut Option<f64>> {
        match self {
            Self::Keys(_) | Self::Spline(_) => None,
            Self::Ballistic(throw) => Some(&mut throw.frame),
            Self::Follow(follow) => Some(&mut follow.frame),
            Self::Orbit(orbit) => Some(&mut orbit.frame),
            Self::File(file) => Some(&mut file.frame),
            Self::Pool(pool) => Some(&mut pool.frame),
        }
    }

    /// Its first frame. If it names none, it is given this one.
    pub(super) fn start_by(&mut self, frame: f64) -> f64 {
        self.start_mut().into_iter().for_each(|start| _ = start.get_or_insert(frame));
        self.first_frame().unwrap_or(frame)
    }

    /// Moves the frames that it names outside its keys. A file's delay counts from the frame `first`.
    pub(crate) fn move_frames(&mut self, to: &dyn Fn(f64) -> f64, stretch: f64, first: f64) {
        self.start_mut().into_iter().flatten().for_each(|frame| *frame = to(*frame));
        match self {
            Self::Spline(spline) => {
                let [start, end] = spline.frames.map(to);
                spline.frames = [start, if end > start { end } else { start + 1.0 }];
            }
            // A file plays at its own pace, so a stretch only trims it.
            Self::File(file) if stretch == 1.0 => file.delay = round_to(to(first + file.delay) - first, 6),
            Self::Ballistic(throw) => {
                if let Some(Aim { by: AimBy::Arrival(frame, _), .. }) = &mut throw.aim {
                    *frame = to(*frame);
                }
                throw.pins.iter_mut().for_each(|pin| pin.frame = pin.frame.map(to));
            }
            Self::Keys(_) | Self::Follow(_) | Self::Orbit(_) | Self::File(_) | Self::Pool(_) => {}
        }
    }

    /// What a throw aims at and is pinned to moves only by the `shift`, so throws that are scattered still meet there.
    fn shift(&mut self, shift: DVec3, scatter: DVec3) {
        let by = shift + scatter;
        match self {
            Self::Keys(keys) => {
                keys.keys.iter_mut().flat_map(|key| &mut key.position).for_each(|it| add_where_given(it, by))
            }
            Self::Spline(spline) => spline.points.iter_mut().for_each(|point| add(point, by)),
            Self::Ballistic(throw) => {
                throw.from.iter_mut().for_each(|from| add(from, by));
                throw.apex_mut().into_iter().for_each(|apex| *apex += shift.y);
                throw.aim.iter_mut().for_each(|aim| aim.to.shift(shift));
                throw.pins.iter_mut().for_each(|pin| add_where_given(&mut pin.position, shift));
            }
            Self::Follow(follow) => follow.offset.shift(by),
            Self::Orbit(orbit) => orbit.target.shift(by),
            Self::File(_) | Self::Pool(_) => {}
        }
    }
}

/// How many keys and points some fields and a path hold.
fn entries<'a>(fields: Vec<FieldMut<'a>>) -> usize {
    fields.into_iter().map(|field| 1 + Field::frames_mut(field).len()).sum()
}

fn points_in(path: &[Segment]) -> usize {
    path.iter().map(|segment| if let Segment::Spline(spline) = segment { spline.points.len() } else { 1 }).sum()
}

impl Object {
    pub(super) fn shift(&mut self, shift: DVec3, scatter: DVec3, delay: f64) {
        self.path.iter_mut().for_each(|segment| segment.shift(shift, scatter));
        if delay != 0.0 {
            self.path.iter_mut().for_each(|segment| segment.move_frames(&|frame| frame + delay, 1.0, 0.0));
            self.fields_mut().into_iter().flat_map(Field::frames_mut).for_each(|frame| *frame += delay);
        }
    }

    /// Changes each launch by a `share` of its speed, or each aim by that share of its distance.
    pub(super) fn stray(&mut self, share: DVec3) {
        for throw in self.path.iter_mut().filter_map(Segment::throw_mut) {
            throw.velocity.iter_mut().for_each(|it| add(it, share * DVec3::from(*it).length()));
            if let (Some(Aim { to: Target::Point(to), .. }), Some(from)) = (&mut throw.aim, throw.from) {
                add(to, share * DVec3::from(*to).distance(from.into()));
            }
        }
    }

    /// The keys and points that each of its copies would hold.
    pub(super) fn size(&self) -> usize {
        self.copies.as_ref().map_or(0, |_| entries(self.clone().fields_mut()) + points_in(&self.path))
    }
}

impl Set {
    /// A `turn` comes after its own rotation, unless that is keyed.
    pub(super) fn shift(&mut self, by: DVec3, turn: DQuat, delay: f64) {
        if self.path.is_empty() {
            add(&mut self.position, by);
        }
        for segment in &mut self.path {
            segment.shift(by, DVec3::ZERO);
            segment.move_frames(&|frame| frame + delay, 1.0, 0.0);
        }
        self.fields_mut().into_iter().flat_map(Field::frames_mut).for_each(|frame| *frame += delay);
        if let Some(own) = self.fixed_turn().filter(|_| turn != DQuat::IDENTITY) {
            (self.orient, self.rotation) = (None, Some((turn * own).to_array()));
        }
    }

    /// The keys, points and corners that each of its copies would hold.
    pub(super) fn size(&self) -> usize {
        let own = || entries(self.clone().fields_mut()) + points_in(&self.path) + self.shape.entries();
        self.copies.as_ref().map_or(0, |_| own())
    }
}
