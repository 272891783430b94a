//! Moving, turning and scaling several things at once.

use super::angle_keys::KeyTime;
use super::keys::{change_value, shifted};
use super::place::{self, Locator};
use super::pose::Turn;
use super::selection::{Item, Part};
use super::{pose, tracks};
use crate::edit::path::tidy;
use crate::edit::{bounce, carry};
use crate::shot::check::SIZES;
use crate::shot::{Body, Channel, FrameRate, Object, PerAxis, Segment, Set, Shot};
use glam::{DAffine3, DQuat, DVec3};

/// What a whole drag does, in the world's axes.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum SpatialChange {
    /// `lifts` lets it take a ball off the ground that it sticks to.
    Move {
        by: DVec3,
        lifts: bool,
    },
    Turn(Turn),
    Scale(DVec3),
}

impl SpatialChange {
    fn about(self, pivot: DVec3, stays_down: bool) -> DAffine3 {
        let shape = match self {
            Self::Move { by, .. } => return DAffine3::from_translation(if stays_down { by.with_y(0.0) } else { by }),
            Self::Turn(turn) => DAffine3::from_quat(turn.rotation()),
            Self::Scale(factors) => DAffine3::from_scale(factors.abs().max(DVec3::splat(1e-3))),
        };
        DAffine3::from_translation(pivot) * shape * DAffine3::from_translation(-pivot)
    }
}

/// What a drag changes of a whole object or set.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Reach {
    /// Its place on this frame.
    Frame,
    /// All of its motion.
    Path,
    /// Only the pivot of a set.
    Pivot,
}

/// `by` is in the world's space.
fn carry_whole(shot: &mut Shot, name: &str, by: DAffine3, to_world: DAffine3) {
    let (own, fps) = (to_world.inverse() * by * to_world, shot.fps);
    if let Some(object) = shot.object_mut(name) {
        carry::carry_aims(object, &by, fps);
        carry::carry_own(object, &own, fps);
    } else if let Some(set) = shot.set_mut(name) {
        carry::carry_set(set, &own, fps);
        scale_set(set, own.to_scale_rotation_translation().0.map(tidy), fps);
    }
}

/// One thing, as it was before the drag.
#[derive(Clone)]
pub(crate) struct DragSubject {
    pub item: Item,
    pub place: DVec3,
    /// Whether the ground sets its height.
    pub is_grounded: bool,
    pub rotation: DQuat,
    /// From the space that it is stored in to the world's.
    pub to_world: DAffine3,
}

/// All that a drag acts on. Keys and points turn and scale about their middle, and anything else about its own.
pub(crate) struct GroupTransform {
    pub subjects: Vec<DragSubject>,
    frame: f64,
    /// The objects that stick, as they would be if they did not.
    unstuck: Vec<Object>,
    pub reach: Reach,
}

impl GroupTransform {
    pub fn new<'a>(
        subjects: Vec<DragSubject>,
        frame: f64,
        objects: impl Iterator<Item = Locator<'a>>,
        reach: Reach,
    ) -> Self {
        let is_grounded =
            |it: &Locator| subjects.iter().any(|one| one.is_grounded && one.item.object == it.object.name);
        Self { unstuck: objects.filter(is_grounded).map(|it| bounce::unstuck(&it)).collect(), subjects, frame, reach }
    }

    /// Whether a change would make something stop sticking to its ground.
    pub fn unsticks(&self, change: SpatialChange) -> bool {
        matches!(change, SpatialChange::Move { by, lifts: true } if by.y > 0.0 && !self.unstuck.is_empty())
    }

    pub fn apply(&self, shot: &mut Shot, change: SpatialChange) {
        let (fps, frame, unsticks) = (shot.fps, self.frame, self.unsticks(change));
        for free in self.unstuck.iter().filter(|_| unsticks) {
            shot.replace(free.clone());
        }
        let middle = middle(&self.subjects);
        for &DragSubject { ref item, place, is_grounded, rotation, to_world } in &self.subjects {
            // A curl is no place, so it does not go along with other handles.
            if matches!(item.part, Part::Aim { aim: super::selection::Aim::Curl, .. }) && self.subjects.len() > 1 {
                continue;
            }
            let inward = to_world.inverse();
            if self.reach == Reach::Path && item.part == Part::Whole {
                let stays_down = is_grounded && !unsticks;
                carry_whole(shot, &item.object, change.about(middle, stays_down), to_world);
                continue;
            }
            let offset = if item.part == Part::Whole { DVec3::ZERO } else { place - middle };
            let by = match change {
                SpatialChange::Move { by, .. } => by,
                SpatialChange::Turn(turn) => (turn.rotation() * offset - offset).map(tidy),
                SpatialChange::Scale(factors) => (factors * offset - offset).map(tidy),
            };
            let by = if is_grounded && !unsticks { by.with_y(0.0) } else { by };
            let (place, by) = (inward.transform_point3(place), inward.transform_vector3(by));
            let is_set = shot.set(&item.object).is_some();
            match (shot.set_mut(&item.object), item.part, change) {
                (Some(set), Part::Point { index, .. }, _) if set.point_count().is_some() => {
                    tracks::shift(set, index, by);
                    continue;
                }
                (Some(set), Part::Whole, SpatialChange::Move { .. }) if self.reach == Reach::Pivot => {
                    let turn = DQuat::from_affine3(&inward) * rotation;
                    let pivot = DVec3::from(set.pivot) + turn.conjugate() * by / DVec3::from(set.scale_factors());
                    carry::move_pivot(set, pivot.to_array().map(tidy), turn, fps);
                    continue;
                }
                (Some(set), Part::Whole, SpatialChange::Move { .. }) if set.path.is_empty() => {
                    set.position = [0, 1, 2].map(|axis| shifted(set.position[axis], by[axis]));
                }
                (Some(set), Part::Whole, SpatialChange::Scale(factors)) => {
                    set.copies.iter_mut().for_each(|copies| copies.scale(factors));
                    scale_set(set, factors, fps)
                }
                _ => {}
            }
            shot.change_motion(&item.object, |object| {
                if by != DVec3::ZERO {
                    place::shift(object, item.part, frame, place, by);
                }
                match (item.part, change) {
                    (Part::Whole, SpatialChange::Turn(turn)) if turn.degrees != 0.0 => {
                        pose::turn(object, KeyTime::of(object, is_set, fps, frame), &to_world, rotation, turn)
                    }
                    (Part::Whole, SpatialChange::Scale(factors)) => {
                        object.copies.iter_mut().filter(|_| !is_set).for_each(|copies| copies.scale(factors));
                        scale_ball(&mut object.body, fps, frame, factors)
                    }
                    (part, SpatialChange::Turn(turn)) => map_tangents(object, part, |slope| turn.rotation() * slope),
                    (part, SpatialChange::Scale(factors)) => map_tangents(object, part, |slope| factors * slope),
                    _ => {}
                }
            });
        }
    }
}

pub(crate) fn middle(subjects: &[DragSubject]) -> DVec3 {
    subjects.iter().map(|subject| subject.place).sum::<DVec3>() / subjects.len() as f64
}

fn size(value: f64) -> f64 {
    tidy(value).clamp(*SIZES.start(), *SIZES.end())
}

/// It is scaled along its own axes whatever its parent, and about its pivot.
fn scale_set(set: &mut Set, factors: DVec3, fps: FrameRate) {
    if factors != DVec3::ONE {
        let before = set.pivot_offset();
        set.scale = PerAxis::Each((DVec3::from(set.scale_factors()) * factors.abs()).to_array().map(size).map(Some));
        carry::carry_set(set, &DAffine3::from_translation(before - set.pivot_offset()), fps);
    }
}

/// Scaling a ball along Y alone squashes it. Any other scaling changes its radius.
fn scale_ball(body: &mut Body, fps: FrameRate, frame: f64, factors: DVec3) {
    let Body::Ball { radius, squash, .. } = body else { return };
    let ((least, most), across) =
        (Body::SQUASH.range.clone().into_inner(), if factors.x == 1.0 { factors.z } else { factors.x });
    if across != 1.0 {
        change_value(radius, fps, frame, |radius| size(radius * across.abs()));
    } else if factors.y != 1.0 {
        change_value(squash, fps, frame, |squash| (1.0 - (1.0 - squash) * factors.y.abs()).clamp(least, most));
    }
}

/// Tangents that were set by hand go along with their keys.
fn map_tangents(object: &mut Object, part: Part, map: impl Fn(DVec3) -> DVec3) {
    let Part::Key { channel: Channel::Position(segment), frame } = part else { return };
    let Some(Segment::Keys(segment)) = object.path.get_mut(segment) else { return };
    let keys = segment.keys.iter_mut().filter(|key| key.frame == frame);
    for slope in keys.flat_map(|key| [&mut key.slope_in, &mut key.slope_out]) {
        let before = [0, 1, 2].map(|axis| slope.get(axis));
        let after = map(before.map(Option::unwrap_or_default).into());
        let after = [0, 1, 2].map(|axis| before[axis].map(|_| tidy(after[axis])));
        if after != before {
            *slope = PerAxis::Each(after);
        }
    }
}
