//! Turns each kind of segment into a trajectory. Every choice that the bake makes by kind of segment is in this file.

mod aiming;
pub(super) mod brief;
mod cycle;
mod drawn;
mod file;
mod handover;
mod hit;
mod misses;
mod rigs;
pub(super) mod throw;
mod throw_checks;

pub(crate) use brief::route_of;
pub(super) use cycle::{repeated, settling_time};
pub(super) use file::{rotation as file_rotation, zoom as file_zoom};
pub(super) use handover::Handover;
pub(super) use rigs::trailing;
#[cfg(feature = "editor")]
pub(crate) use {drawn::point_shares, file::extent_of_rows};

use super::context::BakeContext;
use super::errors::moves_too_fast;
use super::motion::{BuiltSegment, Motion};
use super::spin::roll_contact;
use crate::collider::TooFar;
use crate::error::{Error, Result};
use crate::motion::{InSpace, StartLevel, State, Stuck, Trajectory};
use crate::readable::round_to;
use crate::shot::{FrameRate, RollContact, Segment, Stick};

/// Bakes segment `index` of an object, when `motion` holds the segments before it.
pub(super) fn build(context: &BakeContext, motion: &Motion, index: usize, handover: &Handover) -> Result<BuiltSegment> {
    let (fps, object) = (context.shot.fps, &motion.source);
    let (segment, space) = (&object.path[index], motion.space.as_ref());
    let stuck = |built: BuiltSegment| {
        let trajectory = match space {
            Some(space) => Box::new(InSpace { inner: built.trajectory, space: space.clone() }),
            None => built.trajectory,
        };
        stick_to_ground(BuiltSegment { trajectory, ..built }, motion, index, handover, context)
    };
    // A cycle or a parent carries the motion on beyond the segment's own ends.
    let drawn = |turn: Box<dyn Trajectory>| {
        let end = turn.breaks().last().copied();
        stuck(BuiltSegment { end, ..cycle::cycled(context, segment, turn, handover)?.into() })
    };
    match segment {
        Segment::Keys(keys) => {
            let arrival = handover.arrival.map(|state| space.map_or(state, |it| it.to_local(state, handover.start)));
            drawn(drawn::keys(keys, fps, arrival, object.launch_after(index))?)
        }
        Segment::Spline(spline) => drawn(drawn::spline(spline, fps)?),
        Segment::File(segment) => {
            let built = file::build(context, segment)?;
            // Only a tracker's recording excuses a ball from touching its ground.
            let is_keyed = roll_contact(object) != RollContact::Near && file::holds_keys(context, segment, &built);
            let sample_time = built.sample_time.filter(|_| !is_keyed);
            stuck(BuiltSegment { end: built.trajectory.breaks().last().copied(), sample_time, ..built })
        }
        Segment::Ballistic(segment) => throw::build(context, motion, segment, handover),
        Segment::Follow(follow) => rigs::follow(context, &object.name, follow, handover),
        Segment::Orbit(orbit) => rigs::orbit(context, orbit, handover).map(Into::into),
        Segment::Pool(pool) => context.table(&pool.table)?.segment(&object.name, index),
    }
}

/// When a segment with no frame of its own starts. `previous_end` is `None` for the first of a path.
pub(super) fn default_start(context: &BakeContext, segment: &Segment, previous_end: Option<f64>) -> Result<f64> {
    let shot_start = context.shot.fps.seconds(context.shot.frames[0]);
    match segment {
        Segment::File(segment) => Ok(file::build(context, segment)?.trajectory.breaks()[0]),
        // It starts when its target does, so that trimming the shot does not change a lag.
        Segment::Follow(follow) => {
            previous_end.map_or_else(|| Ok(context.path_of(&follow.target)?.start().min(shot_start)), Ok)
        }
        Segment::Pool(pool) => previous_end.map_or_else(|| Ok(context.table(&pool.table)?.setup().opening), Ok),
        Segment::Keys(_) | Segment::Spline(_) | Segment::Ballistic(_) | Segment::Orbit(_) => {
            Ok(previous_end.unwrap_or(shot_start))
        }
    }
}

/// The motion of one keys or spline segment alone: not stuck to the ground, and with nothing before or after it.
pub(crate) fn trajectory(segment: &Segment, fps: FrameRate) -> Result<Box<dyn Trajectory>> {
    match segment {
        Segment::Keys(segment) => drawn::keys(segment, fps, Some(State::default()), None),
        Segment::Spline(segment) => drawn::spline(segment, fps),
        Segment::Ballistic(_) | Segment::Follow(_) | Segment::Orbit(_) | Segment::File(_) | Segment::Pool(_) => {
            Err(Error::new("this kind of segment can only be baked with the rest of its shot"))
        }
    }
}

fn stick_to_ground(
    mut built: BuiltSegment,
    motion: &Motion,
    index: usize,
    handover: &Handover,
    context: &BakeContext,
) -> Result<BuiltSegment> {
    let fps = context.shot.fps;
    let level = match motion.source.stick {
        Stick::Off => return Ok(built),
        Stick::Highest => StartLevel::Highest,
        Stick::Nearest => StartLevel::Nearest,
    };
    let arrival = handover.arrival.map(|arrival| arrival.position);
    let stuck = Stuck::new(built.trajectory, &motion.ground, &motion.radius, level, arrival)
        .map_err(|TooFar(time)| moves_too_fast(time, fps))?;
    let (path, [shot_start, shot_end]) = (&motion.source.path, context.frames);
    // A cycle is worked out before and after the shot too, where it is never seen.
    let [first, last] = path[index].frames().unwrap_or([f64::MIN, f64::MAX]);
    let seen = first.min(shot_start) - 1e-6..last.max(shot_end) + 1e-6;
    let taken_over = path.get(index + 1).and_then(Segment::first_frame).unwrap_or(f64::MAX);
    let is_played = |frame: f64| seen.contains(&frame) && frame < taken_over;
    let jumps: Vec<_> = stuck.jumps_up().into_iter().filter(|(time, _)| is_played(fps.frame(*time))).collect();
    if let [(time, metres), later @ ..] = &jumps[..] {
        let (name, frame) = (&motion.source.name, round_to(fps.frame(*time), 2));
        let again = match later.len() {
            0 => String::new(),
            1 => ", and once more later".to_owned(),
            count => format!(", and {count} more times later"),
        };
        built.warnings.push(format!(
            "\"{name}\" sticks to its ground, and has to jump {metres:.3} m up a step on frame {frame}{again}. Steer it round, add a ramp, or take that out of its ground"
        ));
    }
    Ok(BuiltSegment { trajectory: Box::new(stuck), ..built })
}
