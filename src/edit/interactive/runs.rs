//! What a stroke on the ground becomes: a run of dominoes, a wall, or the path of some copies.

use super::layouts::run_spacing;
use super::selection::{Item, Selection};
use super::sketch::landmarks;
use crate::edit::carry;
use crate::edit::path::tidy;
use crate::edit::presets::{self, Preset};
use crate::edit::sets::size_of;
use crate::readable::round_to;
use crate::shot::{Copies, Layout, Shot, TrackPoint};
use glam::{DAffine3, DQuat, DVec3};

/// A stroke towards the horizon is cut short after so many copies.
const MOST_COPIES: f64 = 2000.0;

/// The points that shape a stroke, measured from its start, and whether it ends there. It goes `reach` metres at most.
fn shaped(stroke: &[DVec3], reach: f64) -> (Vec<DVec3>, bool) {
    let lengths = stroke.windows(2).scan(0.0, |length, leg| {
        *length += leg[0].distance(leg[1]);
        Some(*length)
    });
    let stroke = &stroke[..lengths.take_while(|length| *length <= reach).count().max(1) + 1];
    let size = stroke.iter().map(|point| point.distance(stroke[0])).fold(0.0, f64::max);
    let measured = |index: usize| (stroke[index] - stroke[0]).clamp_length_max(reach).map(|it| round_to(it, 4));
    let mut points: Vec<DVec3> = landmarks(stroke, 0.02 * size).into_iter().map(measured).collect();
    let is_closed = points.len() > 3 && points[points.len() - 1].length() < 0.08 * size;
    points.truncate(points.len() - usize::from(is_closed));
    (points, is_closed)
}

/// `turn` is from the stroke's space to the layout's.
fn along(stroke: &[DVec3], turn: DQuat, spacing: f64, old: Option<Copies>) -> Copies {
    let (points, closed) = shaped(stroke, MOST_COPIES * spacing);
    let points = points.iter().map(|point| (turn * *point).to_array().map(tidy)).collect();
    let layout = Some(Layout::Path { points, closed, spacing: Some(spacing) });
    Copies { count: 0, offset: [0.0; 3], fill: None, layout, ..old.unwrap_or(Copies::new(0)) }
}

/// Adds a run of dominoes along a stroke of at least two points, and selects it.
pub(crate) fn add_dominoes(shot: &mut Shot, selection: &mut Selection, stroke: &[DVec3]) {
    let domino = Preset::Domino.set();
    let copies = Some(along(stroke, DQuat::IDENTITY, run_spacing(size_of(&domino.shape).into()), None));
    let run = crate::shot::Set { copies, ..domino };
    *selection = Item::whole(&presets::place(shot, run, stroke[0].map(|it| round_to(it, 4)))).into();
}

/// The same for a wall, which is as high as suits the stroke's size.
pub(crate) fn add_wall(shot: &mut Shot, selection: &mut Selection, stroke: &[DVec3]) {
    let (mut wall, (points, closed)) = (Preset::Wall.set(), shaped(stroke, 1000.0));
    if let Some(track) = wall.shape.track_mut() {
        let share = (points.iter().map(|point| point.length()).fold(0.0, f64::max) / 8.0).clamp(0.01, 1.0);
        track.width = round_to(share * track.width, 4);
        track.thickness = track.thickness.map(|height| round_to(share * height, 3));
        track.points = points.iter().map(|point| TrackPoint { at: point.to_array(), bank: 0.0 }).collect();
        track.closed = closed;
    }
    *selection = Item::whole(&presets::place(shot, wall, stroke[0].map(|it| round_to(it, 4)))).into();
}

/// Lays the copies of an object or a set along a stroke in its parent's space. It is of this `size`, and is moved `by`.
pub(crate) fn lay_copies(shot: &mut Shot, name: &str, stroke: &[DVec3], size: DVec3, by: DVec3) {
    let spacing = |old: &Option<Copies>| match old.as_ref().and_then(|it| it.layout.as_ref()) {
        Some(Layout::Path { spacing: Some(spacing), .. }) => *spacing,
        _ => run_spacing(size),
    };
    let (by, fps) = (by.map(|it| round_to(it, 4)), shot.fps);
    if let Some(set) = shot.set_mut(name) {
        set.copies = Some(along(stroke, set.heading().inverse(), spacing(&set.copies), set.copies.take()));
        if set.path.is_empty() {
            return set.position = (DVec3::from(set.position) + by).to_array().map(tidy);
        }
    } else if let Some(object) = shot.object_mut(name) {
        object.copies = Some(along(stroke, DQuat::IDENTITY, spacing(&object.copies), object.copies.take()));
    }
    shot.change_motion(name, |object| {
        carry::carry_aims(object, &DAffine3::from_translation(by), fps);
        carry::carry_own(object, &DAffine3::from_translation(by), fps);
    });
}
