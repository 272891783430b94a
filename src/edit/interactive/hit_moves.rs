//! A hit as one thing that can be named, and moved in time.

use super::pins::ThrowSite;
use super::selection::{Aim, Part};
use crate::edit::path::tidy;
use crate::shot::{AimBy, MarkerLink, Object, Segment, Shot};

/// Which of a ball's hits launches a segment, counting from 1.
pub(crate) fn number(ball: &Object, segment: usize) -> Option<usize> {
    ball.hits().position(|(own, _)| own == segment).map(|earlier| earlier + 1)
}

/// The number of the hit that a handle moves, if it moves one.
pub(crate) fn moved_by(ball: &Object, part: Part) -> Option<usize> {
    let Part::Aim { segment, aim } = part else { return None };
    let arrives = ball.path.get(segment)?.throw()?.aim.as_ref().is_some_and(|aim| aim.by == AimBy::Next);
    match aim {
        Aim::Launch => number(ball, segment),
        Aim::Target if arrives => number(ball, segment + 1),
        Aim::Target | Aim::Velocity | Aim::Apex | Aim::Curl => None,
    }
}

/// The nearest frame to `wanted` that a hit can have, between the segments beside it.
pub(crate) fn within_reach(ball: &Object, segment: usize, wanted: f64) -> f64 {
    let start = |index: Option<usize>| ball.path.get(index?).and_then(Segment::first_frame);
    let latest = start(Some(segment + 1)).map_or(wanted, |next| wanted.min(next - 1.0));
    start(segment.checked_sub(1)).map_or(latest, |before| latest.max(before + 1.0))
}

/// Puts a hit on another frame. What its own flight has timed by hand goes with it, unless a later segment holds that.
pub(crate) fn retime(shot: &mut Shot, site: &ThrowSite, frame: f64, marker: Option<MarkerLink>) {
    let is_last = shot.object(&site.object).is_some_and(|ball| site.segment + 1 == ball.path.len());
    let Some(throw) = site.get_mut(shot) else { return };
    let later = throw.frame.map_or(0.0, |old| frame - old);
    throw.each_frame(|own, link| *own = own.map(|it| if is_last && link.is_none() { tidy(it + later) } else { it }));
    (throw.frame, throw.marker) = (Some(frame), marker);
}
