//! Which of the selected things can be moved, turned or scaled.

use super::view::View;
use crate::edit::selection::{Item, Part};
use crate::edit::transform::{DragSubject, Reach};
use crate::edit::{pose, segment_at};
use crate::shot::{Body, Segment, Set};
use glam::{DAffine3, DQuat, DVec3};

/// How a drag transforms the selection.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Verb {
    Move,
    Rotate,
    Scale,
}

/// Where an item is now, if it has a place.
pub(crate) fn place(view: &View, item: &Item) -> Option<DVec3> {
    if let Some((set, point)) = track_point(view, item) {
        return Some(view.space_of_set(set).transform_point3(point));
    }
    view.mover(&item.object).and_then(|it| view.locate(it).part(item.part, view.moment_of(it)))
}

fn track_point<'a>(view: &View<'a>, item: &Item) -> Option<(&'a Set, DVec3)> {
    let set = view.shot.set(&item.object)?;
    Some((set, item.part.on_track(set)?))
}

fn rotation(view: &View, name: &str) -> Option<DQuat> {
    let locator = view.locate(view.mover(name)?);
    Some(DQuat::from_affine3(&locator.to_world(view.frame)) * locator.local_rotation(view.frame))
}

/// Where the things that a move acts on are.
pub(crate) fn selected_places<'a>(view: &'a View) -> impl Iterator<Item = (&'a Item, DVec3)> {
    view.selection.targets().filter_map(|item| Some((item, place(view, item)?)))
}

pub(crate) fn subject(view: &View, item: &Item, place: DVec3) -> DragSubject {
    let locator = view.mover(&item.object).map(|object| view.locate(object));
    DragSubject {
        item: item.clone(),
        place,
        to_world: match (track_point(view, item), locator) {
            (Some((set, _)), _) => view.space_of_set(set),
            (None, locator) => locator.map_or(DAffine3::IDENTITY, |it| it.space_of(item.part, view.frame)),
        },
        is_grounded: locator.is_some_and(|it| it.is_grounded(item.part, view.frame)),
        rotation: rotation(view, &item.object).unwrap_or_default(),
    }
}

/// What a drag changes of the objects and sets that are selected whole.
pub(crate) fn reach(view: &View, verb: Verb) -> Reach {
    match verb {
        Verb::Move if moves_pivots(view) => Reach::Pivot,
        Verb::Move | Verb::Rotate | Verb::Scale if moves_paths(view) => Reach::Path,
        Verb::Move | Verb::Rotate | Verb::Scale => Reach::Frame,
    }
}

fn moves_pivots(view: &View) -> bool {
    view.preferences.viewport.pivot && view.selected_sets().next().is_some()
}

/// Whether objects go with all of their motion. They do if that is asked for, or if others that are selected must.
fn moves_paths(view: &View) -> bool {
    let is_keyed = |item: &Item| {
        let segment = view.mover(&item.object).and_then(|it| it.path.get(segment_at(it, view.frame)));
        item.part != Part::Whole || matches!(segment, Some(Segment::Keys(_)))
    };
    view.preferences.viewport.whole_path
        || (view.selection.targets().count() > 1 && !view.selection.targets().all(is_keyed))
}

/// An object on a generated path cannot be moved directly, only by that generator's handles.
pub(crate) fn allows(view: &View, item: &Item, verb: Verb) -> bool {
    let Some(object) = view.mover(&item.object).filter(|_| item.part == Part::Whole) else {
        return verb == Verb::Move || item.part != Part::Whole;
    };
    let locator = view.locate(object);
    match verb {
        Verb::Move if moves_pivots(view) => locator.is_set(),
        _ if moves_paths(view) => object.pool_segments().next().is_none(),
        Verb::Move => locator.is_movable(view.frame),
        Verb::Rotate => pose::can_set(object),
        Verb::Scale => locator.is_set() || matches!(object.body, Body::Ball { .. }),
    }
}

/// A single key has no pivot to rotate or scale about, so its object is used.
pub(crate) fn selected(view: &View, verb: Verb) -> Vec<DragSubject> {
    let mut places: Vec<(Item, DVec3)> = selected_places(view).map(|(item, at)| (item.clone(), at)).collect();
    if verb != Verb::Move && places.len() < 2 && view.selected_movers().next().is_some() {
        places =
            view.selected_movers().map(|it| (Item::whole(&it.name), view.locate(it).position(view.frame))).collect();
    }
    // What a selected parent carries must not be moved twice.
    let is_carried = |item: &Item| {
        let mut parents = view.shot.ancestry(&item.object).skip(1);
        item.part == Part::Whole && parents.any(|parent| view.selection.touches(parent))
    };
    let is_free = |item: &Item| {
        view.through != Some(&item.object)
            && allows(view, item, verb)
            && !view.is_locked(&item.object)
            && !is_carried(item)
    };
    places.iter().filter(|(item, _)| is_free(item)).map(|(item, place)| subject(view, item, *place)).collect()
}

/// Whether Whole Path would let the selection be moved, turned or scaled.
pub(crate) fn whole_paths_allow(view: &View, verb: Verb) -> bool {
    !selected(&View { preferences: &view.preferences.with_whole_paths(), ..*view }, verb).is_empty()
}

/// From the world's axes to those that the gizmo shows. Local ones are the active object's or set's.
pub(crate) fn axes(view: &View) -> DQuat {
    let own = |item: &Item| rotation(view, &item.object);
    view.selection.active().filter(|_| view.preferences.viewport.local_axes).and_then(own).unwrap_or_default()
}
