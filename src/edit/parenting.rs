//! Giving an object or a set another parent, so that it stays where it is.

use super::carry::{carry_own, carry_set};
use crate::bake::Bake;
use crate::shot::Shot;
use glam::DAffine3;

/// From a parent's space to the world's, on a frame of the scene.
pub(crate) fn space_of(bake: &Bake, parent: Option<&str>, frame: f64) -> DAffine3 {
    let space = parent.and_then(|name| bake.space_of(name));
    space.map_or(DAffine3::IDENTITY, |space| space.at(bake.fps.seconds(frame)).transform)
}

/// It stays where it is on `frame`, which is one of the scene's. A parent that is under it is not taken.
pub(crate) fn set_parent(shot: &mut Shot, bake: &Bake, name: &str, parent: Option<&str>, frame: f64) {
    if parent.is_some_and(|parent| shot.ancestry(parent).any(|above| above == name)) {
        return;
    }
    let by = space_of(bake, parent, frame).inverse() * space_of(bake, shot.parent_of(name), frame);
    let (fps, parent) = (shot.fps, parent.map(str::to_owned));
    if let Some(object) = shot.object_mut(name) {
        carry_own(object, &by, fps);
        object.parent = parent;
    } else if let Some(set) = shot.set_mut(name) {
        carry_set(set, &by, fps);
        set.parent = parent;
    }
}

/// Leaves the children of an object where they are, with no parent.
pub(crate) fn release_children(shot: &mut Shot, bake: &Bake, name: &str, frame: f64) {
    let children: Vec<String> = shot.names().filter(|it| shot.parent_of(it) == Some(name)).map(str::to_owned).collect();
    children.iter().for_each(|child| set_parent(shot, bake, child, None, frame));
}
