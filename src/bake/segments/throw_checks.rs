//! What a user should be told about a throw: where it did not go as it was asked to, or could not be true.

use crate::bake::context::BakeContext;
use crate::bake::motion::Motion;
use crate::error::{Error, Result};
use crate::motion::Trajectory;
use crate::names::listed;
use crate::readable::{length_text, round_to};
use crate::shot::Segment;
use crate::sim::record::Flight;
use crate::tuning::{GOAL_ACCURACY, LEAST_CUT};
use glam::DVec3;
use std::sync::Arc;

/// When and where an aimed throw should reach its target.
#[derive(Clone, Copy)]
pub(super) struct Aimed {
    pub time: f64,
    pub place: DVec3,
}

/// When the throw that comes next in a motion stops being seen.
fn last_seen(context: &BakeContext, motion: &Motion) -> f64 {
    let next = motion.source.path.get(motion.spans.len() + 1).and_then(Segment::first_frame);
    context.shot.fps.seconds(next.map_or(context.frames[1], |next| next.min(context.frames[1])))
}

/// A warning, if a ball had to be moved from the first of two places to the second to be launched.
pub(super) fn lifted_out(motion: &Motion, [asked, cleared]: [DVec3; 2], time: f64) -> Option<String> {
    let (moved, radius) = (asked.distance(cleared), motion.radius.value(time));
    // A ball that is put on the facets of a curve is a little inside that curve, through no fault of the user's.
    let is_on_facets = || {
        let probe = crate::collider::Probe { centre: asked, radius, margin: 0.0, time };
        let is_curved = |touch: &crate::collider::Touch| matches!(touch.form, crate::collider::Form::Curved(_));
        motion.ground.touches(&probe).first().is_some_and(is_curved)
            && motion.ground.nearest_at(asked, time).is_some_and(|(it, _)| it.distance > radius * 0.98 - GOAL_ACCURACY)
    };
    let inside = if motion.source.collide { "the ground or another object" } else { "the ground" };
    (moved > LEAST_CUT && !is_on_facets())
        .then(|| format!("\"{}\" is launched {moved:.4} m inside {inside}, and is lifted out", motion.source.name))
}

/// A warning, if something stops an aimed throw short of its target.
pub(super) fn blocked(context: &BakeContext, motion: &Motion, flight: &Arc<Flight>, aimed: Aimed) -> Option<String> {
    let first = flight.acquaintances.first().filter(|it| it.time < aimed.time.min(last_seen(context, motion)))?;
    let throw = motion.source.path[motion.spans.len()].throw()?;
    let (name, radius) = (&*first.with.name, motion.radius.value(first.time));
    let [left, miss] = [first.time, aimed.time].map(|time| flight.state(time).position.distance(aimed.place));
    // A target may be the very thing that is hit, or a point on a surface, which no ball's centre can reach.
    let is_at_target = throw.target().and_then(|to| to.name()).is_some_and(|target| target == name)
        || flight.hits.first().is_some_and(|hit| {
            let depth = (flight.state(hit.time).position - aimed.place).dot(hit.normal);
            depth <= radius + GOAL_ACCURACY && left < 4.0 * radius
        });
    // A ball that is kept up comes down on its bat.
    let is_own_bat = throw.hit.iter().any(|hit| context.shot.parts_of(&hit.bat).any(|part| part == name));
    (!is_at_target && !is_own_bat && left > radius && miss > GOAL_ACCURACY).then(|| {
        let (frame, short) = (round_to(context.shot.fps.frame(first.time), 1), length_text(left));
        format!(
            "\"{}\" meets \"{name}\" on frame {frame}, {short} short of where it is aimed. Aim it higher, or move that out of the way",
            motion.source.name
        )
    })
}

/// A warning, if a ball has no room on frames that are seen.
pub(super) fn overlaps(context: &BakeContext, motion: &Motion, flight: &Flight) -> Option<String> {
    let (fps, end) = (context.shot.fps, last_seen(context, motion));
    let start = fps.seconds(context.frames[0]);
    let seen = || flight.overlaps.iter().filter(|overlap| overlap.span[0] <= end && overlap.span[1] >= start);
    let first = fps.frame(seen().map(|overlap| overlap.span[0]).reduce(f64::min)?.max(start)).floor() + 0.0;
    let last = fps.frame(seen().map(|overlap| overlap.span[1]).fold(start, f64::max).min(end)).ceil() + 0.0;
    let names: std::collections::BTreeSet<&str> = seen().map(|overlap| &*overlap.with).collect();
    let frames = if first == last { format!("on frame {first}") } else { format!("between frames {first} and {last}") };
    Some(format!(
        "\"{}\" has no room, and overlaps {} {frames}. Leave it room, or end its throw before then",
        motion.source.name,
        listed(names.into_iter().map(str::to_owned))
    ))
}

/// A table solves its own balls, so a throw cannot move one. It is an error if it meets one that is in play.
pub(super) fn leaves_pool_alone(context: &BakeContext, flight: &Flight) -> Result<()> {
    let (shot, end) = (context.shot, context.shot.fps.seconds(context.frames[1]));
    let met = flight.acquaintances.iter().map(|it| (it.time, &*it.with.name));
    let met = met.chain(flight.hits.iter().map(|hit| (hit.time, &*hit.with))).filter(|(time, _)| *time <= end);
    let is_in_play =
        |(time, name): &(f64, &str)| context.results.tables.values().any(|table| table.has_in_play(name, *time));
    match met.filter(is_in_play).min_by(|a, b| a.0.total_cmp(&b.0)) {
        None => Ok(()),
        Some((time, name)) => {
            let frame = round_to(shot.fps.frame(time), 1);
            Err(Error::unsolvable(format!("it hits \"{name}\" on frame {frame}, which is playing pool and so cannot be pushed"))
                .with_remedy(format!(
                    "Give \"{name}\" a \"ballistic\" segment from before then, put this ball on the table with a \"pool\" segment, or turn off collide for one of them"
                )))
        }
    }
}
