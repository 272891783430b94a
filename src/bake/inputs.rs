//! What each part of a shot is made from.

use crate::shot::{HasFields, Object, Reference, Segment, Set};

/// What a set is made from.
pub(super) fn set_inputs(set: &Set) -> Vec<Reference<'_>> {
    set.references().collect()
}

/// What an object's path is made from, as far as the end of `segments`.
pub(super) fn path_inputs<'a>(object: &'a Object, segments: &'a [Segment]) -> Vec<Reference<'a>> {
    let grounds = object.ground.iter().flat_map(|ground| ground.references());
    let parent = object.parent.as_deref().map(Reference::Parent);
    grounds.chain(parent).chain(segments.iter().flat_map(|segment| segment.references())).collect()
}

/// What an object's rotation and look are made from, starting with its own path.
pub(super) fn orientation_inputs(object: &Object) -> Vec<Reference<'_>> {
    let targets = object.orient.iter().flat_map(|orient| orient.references());
    [Reference::Object(&object.name)].into_iter().chain(targets).chain(object.body.references()).collect()
}
