//! Joins an object's segments into one path.

use super::context::BakeContext;
use super::motion::{BuiltSegment, Motion};
use super::radius::radius_curve;
use super::segments::{self, Handover, brief};
use super::spin::{roll_method, rolling_spin};
use crate::error::{Error, Locate, Result};
use crate::limits;
use crate::motion::{InSpace, KeyedMotion, Path, Space, State, Trajectory};
use crate::readable::round_to;
use crate::shot::{FrameRate, Object, Segment};
use crate::tuning::LEAST_CUT;
use glam::DVec3;
use std::sync::Arc;

/// Generators run on for this many seconds after the shot, for whatever looks or aims ahead.
pub(super) const RUN_ON: f64 = 5.0;

pub(super) fn bake(context: &BakeContext, object: &Object) -> Result<Motion> {
    first_segments(context, object, object.path.len())
}

/// The segments before the one that fails. If that is a first throw, the object waits where it would be launched.
pub(super) fn working_part(context: &BakeContext, object: &Object) -> Option<Motion> {
    const MOST_TRIES: usize = 8;
    let waiting = match object.path.first()? {
        Segment::Ballistic(throw) => throw.from.map(|from| vec![Segment::keys([(context.frames[0], from)])]),
        _ => None,
    };
    let shorter = (1..object.path.len()).rev().take(MOST_TRIES).map(|count| object.path[..count].to_vec());
    let parts = shorter.chain(waiting).map(|path| Object { path, collide: false, ..object.clone() });
    parts.filter(|part| context.shot.check_object(part).is_ok()).find_map(|part| bake(context, &part).ok())
}

/// When an object's segment `index` takes over, and the state that it starts from.
pub(super) fn arrival_at(context: &BakeContext, object: &Object, index: usize) -> Result<(f64, State)> {
    if let Some(known) = context.hindsight.arrival(&object.name, index) {
        return Ok(known);
    }
    let handover = handover(context, &first_segments(context, object, index)?, index)?;
    Ok((handover.start, handover.arrival.unwrap_or_default()))
}

/// An object's motion before any segment is baked. It holds the segments that are over within a frozen take.
pub(super) fn begin(context: &BakeContext, object: &Object) -> Result<Motion> {
    let context = context.of(object);
    let mut motion = Motion {
        space: context.space(object.parent.as_ref()).at("parent")?,
        source: object.clone(),
        path: Arc::default(),
        radius: Arc::new(radius_curve(&object.body, context.shot.fps).at("body")?),
        ground: context.ground(object).at("ground")?,
        frozen: None,
        spans: Vec::new(),
        events: Vec::new(),
        flights: Vec::new(),
        launches: Vec::new(),
        warnings: Vec::new(),
    };
    context.frozen.iter().for_each(|frozen| frozen.begin(&mut motion, context.shot.fps));
    Ok(motion)
}

fn first_segments(context: &BakeContext, object: &Object, count: usize) -> Result<Motion> {
    let (context, mut motion) = (&context.of(object), begin(context, object)?);
    for index in motion.spans.len()..count {
        add_segment(context, &mut motion, index).at(index).at("path")?;
    }
    Ok(motion)
}

fn start_of(context: &BakeContext, motion: &Motion, segment: &Segment) -> Result<f64> {
    let (fps, frames) = (context.shot.fps, context.frames);
    let start = match segment.first_frame() {
        Some(frame) => fps.seconds(frame),
        None => segments::default_start(context, segment, motion.spans.last().map(|[_, end]| *end))?,
    };
    let previous = motion.spans.last().map(|[start, _]| *start);
    if start < previous.unwrap_or(fps.seconds(frames[1] - 2.0 * limits::FRAMES)) {
        let frame = |time: f64| round_to(fps.frame(time), 4);
        return Err(too_early(frame(start), previous.map(frame)));
    }
    Ok(motion.frozen.as_ref().map_or(start, |frozen| start.max(frozen.end)))
}

/// What segment `index` is given, when `motion` holds the segments before it.
pub(super) fn handover(context: &BakeContext, motion: &Motion, index: usize) -> Result<Handover> {
    let (fps, object) = (context.shot.fps, &motion.source);
    let (start, mut arrival) = match motion.resumed_by(index) {
        Some(frozen) => frozen.resumption(motion, fps),
        None => {
            let start = start_of(context, motion, &object.path[index])?;
            (start, (!motion.path.is_empty()).then(|| motion.path.arrival(start)))
        }
    };
    if let Some(arrival @ State { spin: None, .. }) = &mut arrival
        && object.path[index].takes_over_speed()
        && let Some(method) = roll_method(object)
    {
        // Rolling starts at the last segment that set a spin, so that each throw does not roll the whole path again.
        let sets_spin = |&&[from, to]: &&[f64; 2]| from < to.min(start) && motion.path.state(from).spin.is_some();
        let since = motion.spans.iter().rfind(sets_spin).map_or(motion.path.start(), |[from, _]| *from);
        arrival.spin = Some(rolling_spin(motion.ball(fps), method, fps, since, fps.frame(start))?.arrival(start));
    }
    let after_shot =
        (start.max(fps.seconds(context.frames[1])) + RUN_ON).max(brief::horizon(&object.path[index], start, fps));
    let next_frame = object.path.get(index + 1).and_then(Segment::first_frame);
    let until = next_frame.map_or(after_shot, |frame| fps.seconds(frame).clamp(start, after_shot) + fps.seconds(1.0));
    Ok(Handover { start, arrival, until })
}

pub(super) fn add_segment(context: &BakeContext, motion: &mut Motion, index: usize) -> Result<()> {
    let handover = handover(context, motion, index)?;
    let built = segments::build(context, motion, index, &handover)?;
    join(context, motion, &handover, built)
}

/// The path of something that is first thrown from `place`, at `launch`. Until then it rides with its parent.
pub(super) fn waiting(parent: Option<&Space>, place: DVec3, launch: f64, fps: FrameRate) -> Path {
    let Some(space) = parent else { return Path::fixed(place, launch - fps.seconds(1.0)) };
    let (inner, mut path) =
        (KeyedMotion::fixed(space.to_local(State::resting(place), launch).position, launch), Path::default());
    path.push(launch.min(space.breaks[0]), Box::new(InSpace { inner: Box::new(inner), space: space.clone() }));
    path
}

/// Puts a baked segment on the end of a path.
pub(super) fn join(context: &BakeContext, motion: &mut Motion, handover: &Handover, built: BuiltSegment) -> Result<()> {
    let fps = context.shot.fps;
    let (
        Handover { start, arrival, .. },
        BuiltSegment { trajectory, end, sample_time, events, flight, launch, warnings },
    ) = (*handover, built);
    // A launch's own numbers are within limits, and the simulation stops if it gets any that are not finite.
    if flight.is_none() {
        check_reach(&*trajectory, fps)?;
    }
    if let Some(frozen) = motion.resumed_by(motion.spans.len()).cloned() {
        motion.warnings.extend(warnings);
        motion.flights.extend(flight);
        frozen.carry_on(context, motion, handover, (trajectory, end, events));
        Arc::make_mut(&mut motion.path).set_sample_time(sample_time);
        return Ok(());
    }

    let gap = arrival.map_or(0.0, |arrival| arrival.position.distance(trajectory.state(start).position));
    // Only being lifted out of something moves such a throw, and that has a warning of its own where it matters.
    let sets_off_in_place =
        matches!(&motion.source.path[motion.spans.len()], Segment::Ballistic(throw) if throw.from.is_none());
    if gap > LEAST_CUT && !sets_off_in_place {
        let (name, frame) = (&motion.source.name, round_to(fps.frame(start), 2));
        motion.warnings.push(format!(
            "\"{name}\" jumps {gap:.4} m on frame {frame}, where a segment starts away from the one before. It is baked as a cut"
        ));
    }
    motion.warnings.extend(warnings);
    motion.events.retain(|event| event.time < start);
    motion.events.extend(events);
    motion.flights.extend(flight);
    motion.launches.extend(launch);
    if let Some([_, end]) = motion.spans.last_mut() {
        *end = end.min(start);
    }
    let (segment, path) = (&motion.source.path[motion.spans.len()], Arc::make_mut(&mut motion.path));
    let has_always_moved = path.is_empty() && (motion.space.is_some() || segment.cycle().is_some());
    let since = match (&motion.space, end) {
        (_, Some(_)) if has_always_moved => trajectory.breaks()[0].min(start),
        (Some(space), None) if has_always_moved && matches!(segment, Segment::Ballistic(_)) => {
            *path = waiting(Some(space), trajectory.state(start).position, start, fps);
            start
        }
        _ => start,
    };
    path.push(since, trajectory);
    path.set_sample_time(sample_time);
    motion.spans.push([start, end.map_or(path.end(), |end| end.max(start))]);
    Ok(())
}

/// A shot's own numbers have been checked, but the files that it names could carry an object anywhere.
fn check_reach(trajectory: &dyn Trajectory, fps: FrameRate) -> Result<()> {
    let breaks = trajectory.breaks();
    let middles = breaks.windows(2).map(|piece| piece[0].midpoint(piece[1]));
    let is_in_reach = |state: State| state.position.length() + state.velocity.length() < limits::REACH;
    match breaks.iter().copied().chain(middles).find(|time| !is_in_reach(trajectory.state(*time))) {
        None => Ok(()),
        Some(time) => Err(Error::limit(format!("it is impossibly far away or fast on frame {:.2}", fps.frame(time)))
            .with_remedy("Check the keys and transforms in the files that it follows or rests on")),
    }
}

fn too_early(frame: f64, previous_start: Option<f64>) -> Error {
    match previous_start {
        Some(previous) => Error::new(format!(
            "it starts on frame {frame}, before the segment above it, which starts on frame {previous}"
        ))
        .with_remedy("List the segments in time order"),
        None => {
            Error::limit(format!("it starts on frame {frame}, more than twenty million frames before the shot ends"))
                .with_remedy("Start it later")
        }
    }
}
