//! Adding and deleting the points of a spline or a track.

use super::selection::{Item, Part, Selection};
use super::templates::rounded;
use super::tracks;
use crate::edit::path::segment_at;
use crate::shot::{Object, Segment, Set, Shot, SplineSegment, Track, TrackPoint};
use glam::DVec3;

/// The fewest points that deleting leaves.
pub(crate) fn fewest(is_closed: bool) -> usize {
    if is_closed { 3 } else { 2 }
}

/// The point that a new one is to follow.
pub(crate) struct Insertion {
    /// The name of the object or the track.
    pub owner: String,
    pub segment: usize,
    pub index: usize,
}

impl Insertion {
    /// After the selected point, or else after the last of the active track, or of the spline that the active object
    /// is on.
    pub fn find(shot: &Shot, selection: &Selection, frame: f64) -> Option<Self> {
        let owner = selection.active()?.object.clone();
        let (segment, index) = match (selection.parts_of(&owner).next_back(), shot.object(&owner)) {
            (Some(Part::Point { segment, index }), _) => (segment, index),
            (_, Some(object)) => {
                let segment = segment_at(object, frame);
                let Segment::Spline(spline) = object.path.get(segment)? else { return None };
                (segment, spline.points.len().saturating_sub(1))
            }
            (_, None) => (0, shot.set(&owner)?.point_count()?.saturating_sub(1)),
        };
        Some(Self { owner, segment, index })
    }

    /// Adds the point, at a place in the space of the others if one is given, and selects it.
    pub fn add(&self, shot: &mut Shot, selection: &mut Selection, place: Option<DVec3>) {
        let &Self { ref owner, segment, index } = self;
        let index = match shot.set_mut(owner).filter(|set| set.point_count().is_some()) {
            Some(set) => {
                let on_run = place.map(|place| set.run_to_own().inverse() * place);
                let added = set.run_mut().map(|(points, closed)| insert_in_run(points, closed, index, on_run));
                added.or_else(|| Some(insert_in_track(set.shape.track_mut()?, index, place)))
            }
            None => (shot.change_motion(owner, |object| match object.path.get_mut(segment) {
                Some(Segment::Spline(spline)) => Some(insert_after(spline, index, place)),
                _ => None,
            }))
            .flatten(),
        };
        index.into_iter().for_each(|index| *selection = Item::new(owner, Part::Point { segment, index }).into());
    }
}

/// Half way from a point to the next, or on past the end.
pub(super) fn place_after(points: &[[f64; 3]], is_closed: bool, index: usize) -> DVec3 {
    let point = |index: usize| points.get(index).copied().map_or(DVec3::ZERO, DVec3::from);
    match points.len() {
        0 | 1 => point(0) + DVec3::X,
        count if index + 1 < count || is_closed => point(index).midpoint(point((index + 1) % count)),
        _ => 2.0 * point(index) - point(index - 1),
    }
}

/// Adds a point after `index` and gives its own.
pub(crate) fn insert_after(spline: &mut SplineSegment, index: usize, place: Option<DVec3>) -> usize {
    let place = place.unwrap_or_else(|| place_after(&spline.points, spline.closed, index));
    let index = (index + 1).min(spline.points.len());
    spline.points.insert(index, rounded(place).into());
    index
}

pub(crate) fn delete_selected(object: &mut Object, selection: &Selection) {
    let parts: Vec<Part> = selection.parts_of(&object.name).collect();
    for (segment, spline) in object.path.iter_mut().enumerate() {
        let Segment::Spline(spline) = spline else { continue };
        for index in (0..spline.points.len()).rev() {
            if parts.contains(&Part::Point { segment, index }) && spline.points.len() > fewest(spline.closed) {
                spline.points.remove(index);
            }
        }
    }
}

/// Adds a point after `index`, at a place in the track's own space if one is given, and gives its own index.
pub(crate) fn insert_in_track(track: &mut Track, index: usize, place: Option<DVec3>) -> usize {
    let places: Vec<[f64; 3]> = track.points.iter().map(|point| point.at).collect();
    let at = rounded(place.unwrap_or_else(|| place_after(&places, track.closed, index))).into();
    let bank = |index: usize| track.points.get(index).or(track.points.last()).map_or(0.0, |point| point.bank);
    let (bank, index) = (bank(index).midpoint(bank(index + 1)), (index + 1).min(places.len()));
    track.points.insert(index, TrackPoint { at, bank });
    index
}

/// Adds a point to the path of some copies after `index`, and gives its own.
pub(crate) fn insert_in_run(points: &mut Vec<[f64; 3]>, is_closed: bool, index: usize, place: Option<DVec3>) -> usize {
    let (place, index) =
        (place.unwrap_or_else(|| place_after(points, is_closed, index)), (index + 1).min(points.len()));
    points.insert(index, place.to_array().map(crate::edit::path::tidy));
    index
}

pub(crate) fn delete_from_track(set: &mut Set, selection: &Selection) {
    let mut doomed: Vec<usize> = tracks::selected(set, selection).collect();
    doomed.sort_unstable();
    set.run_mut().into_iter().for_each(|(points, closed)| remove_some(points, &doomed, closed));
    set.shape.track_mut().into_iter().for_each(|track| remove_some(&mut track.points, &doomed, track.closed));
}

/// `doomed` is in order. Enough points are left for a curve.
fn remove_some<T>(points: &mut Vec<T>, doomed: &[usize], is_closed: bool) {
    for index in doomed.iter().rev() {
        if *index.max(&fewest(is_closed)) < points.len() {
            points.remove(*index);
        }
    }
}
