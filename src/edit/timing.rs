//! Moving a whole object, or a whole shot, in time.

use super::path::tidy;
use crate::shot::{Channel, Copies, FrameRate, Object, Orient, Segment, Shot};

/// Where a frame goes when time is scaled about `pivot` and then shifted.
pub(super) fn scaled(frame: f64, pivot: f64, stretch: f64, shift: f64) -> f64 {
    if (stretch, shift) == (1.0, 0.0) { frame } else { tidy(pivot + (frame - pivot) * stretch + shift) }
}

/// Moves all of an object's or a set's keys and segments, and the shots on its pool tables.
///
/// `starts` are the frames on which its segments take over, which the shot may leave unsaid.
pub(super) fn move_object(shot: &mut Shot, name: &str, starts: &[f64], to: &dyn Fn(f64) -> f64, stretch: f64) {
    let played_on = shot.change_motion(name, |object| {
        for index in 0..object.path.len() {
            let start = starts.get(index).copied();
            object.path[index].start_mut().into_iter().for_each(|frame| *frame = frame.or(start));
            move_segment(object, index, to, stretch, 0.0);
        }
        move_channels(object, None, to, stretch);
        object.pool_segments().map(|(_, pool)| pool.table.clone()).collect::<Vec<_>>()
    });
    let of_object =
        shot.objects.iter_mut().filter(|it| it.name == name).map(|it| (&mut it.appears, None, &mut it.copies));
    let of_set = shot
        .sets
        .iter_mut()
        .filter(|it| it.name == name)
        .map(|it| (&mut it.appears, Some(&mut it.frame), &mut it.copies));
    of_object.chain(of_set).for_each(|own| move_entrance(own, to, stretch));
    let tables = shot.tables.iter_mut().filter(|table| played_on.iter().flatten().any(|name| *name == table.name));
    tables.flat_map(|table| &mut table.shots).for_each(|stroke| stroke.frame = to(stroke.frame));
}

/// Moves the frames on which something appears and is let go, and those of its copies.
fn move_entrance(
    (appears, released, copies): (&mut Option<f64>, Option<&mut Option<f64>>, &mut Option<Copies>),
    to: &dyn Fn(f64) -> f64,
    stretch: f64,
) {
    copies.iter_mut().for_each(|copies| copies.delay = tidy(copies.delay * stretch));
    let shown = copies.iter_mut().flat_map(|copies| &mut copies.picture).map(|picture| &mut picture.frame);
    [appears].into_iter().chain(released).chain(shown).flatten().for_each(|frame| *frame = to(*frame));
}

/// Moves every frame that a segment names. A file's delay counts from the frame `first`, which does not matter for a plain shift.
pub(super) fn move_segment(object: &mut Object, index: usize, to: &dyn Fn(f64) -> f64, stretch: f64, first: f64) {
    move_channels(object, Some(index), to, stretch);
    object.path[index].move_frames(to, stretch, first);
}

fn move_channels(object: &mut Object, segment: Option<usize>, to: &dyn Fn(f64) -> f64, stretch: f64) {
    for channel in Channel::keyed_in(object, segment).collect::<Vec<_>>() {
        channel.list_mut(object).into_iter().for_each(|keys| keys.retime(to, stretch));
    }
}

/// Changes the shot's range. A prop, or a first throw or orbit, that names no frame starts with the shot, so it is given that frame.
#[cfg(feature = "editor")]
pub(crate) fn set_range(shot: &mut Shot, frames: [f64; 2]) {
    let start = std::mem::replace(&mut shot.frames, frames)[0];
    shot.sets
        .iter_mut()
        .filter(|set| set.is_prop() && start != frames[0])
        .for_each(|set| _ = set.frame.get_or_insert(start));
    let paths = shot.objects.iter_mut().map(|it| &mut it.path).chain(shot.sets.iter_mut().map(|it| &mut it.path));
    let firsts = paths.filter_map(|path| path.first_mut());
    for first in firsts.filter(|first| start != frames[0] && matches!(first, Segment::Ballistic(_) | Segment::Orbit(_)))
    {
        first.start_mut().into_iter().for_each(|frame| _ = frame.get_or_insert(start));
    }
}

/// Renumbers every frame of a shot that was made at the rate `from`, so that it plays as it did.
pub(crate) fn keep_timing(shot: &mut Shot, from: FrameRate) {
    let (first, stretch) = (shot.frames[0], shot.fps.frame(from.seconds(1.0)));
    let to = |frame| scaled(frame, first, stretch, 0.0);
    shot.frames[1] = to(shot.frames[1]).ceil();
    shot.tables.iter_mut().flat_map(|table| &mut table.shots).for_each(|stroke| stroke.frame = to(stroke.frame));
    shot.cuts.iter_mut().for_each(|cut| cut.frame = to(cut.frame));
    shot.markers.iter_mut().for_each(|marker| marker.frame = to(marker.frame));
    for key in &mut shot.warp {
        (key.frame, key.value) = (to(key.frame), to(key.value));
        key.slope_in.iter_mut().chain(&mut key.slope_out).for_each(|slope| *slope = tidy(*slope * stretch));
    }
    let of_objects = shot.objects.iter_mut().map(|it| (&mut it.appears, None, &mut it.copies));
    let of_sets = shot.sets.iter_mut().map(|it| (&mut it.appears, Some(&mut it.frame), &mut it.copies));
    of_objects.chain(of_sets).for_each(|own| move_entrance(own, &to, stretch));
    shot.change_all_motion(|object| {
        object.chosen.iter_mut().for_each(|chosen| chosen.frame = chosen.frame.map(to));
        for segment in &mut object.path {
            if let Segment::Follow(follow) = segment {
                follow.delay = tidy(follow.delay * stretch);
            }
            let pins = segment.throw_mut().into_iter().flat_map(|throw| &mut throw.pins);
            pins.for_each(|pin| pin.frame_slack = tidy(pin.frame_slack * stretch));
        }
        // Slopes are per second, so they stay as they are.
        (0..object.path.len()).for_each(|index| move_segment(object, index, &to, 1.0, first));
        move_channels(object, None, &to, 1.0);
        if let Some(Orient::LookAlong(along)) = &mut object.orient {
            along.ahead = tidy(along.ahead * stretch);
        }
    });
}
