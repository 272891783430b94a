//! What a hit is to the ball: an impact at its launch, and a bat that it must not meet again while that swings.

use crate::bake::context::BakeContext;
use crate::bake::motion::Motion;
use crate::motion::{Event, EventKind, Trajectory};
use crate::shot::{Hit, Segment};
use crate::sim::record::Flight;
use glam::DVec3;
use std::sync::Arc;

/// How a ball comes to a bat.
#[derive(Clone, Copy)]
pub(super) struct Blow {
    pub time: f64,
    pub arriving: DVec3,
    pub restitution: f64,
}

impl Blow {
    /// The impact that would change its velocity into that of the throw which comes next in a motion.
    pub fn event(self, motion: &Motion, flight: &Arc<Flight>) -> Option<Event> {
        let hit = motion.source.path[motion.spans.len()].throw()?.hit.as_ref()?;
        let change = flight.velocity(self.time) - self.arriving;
        let (speed, normal) = (change.length() / (1.0 + self.restitution), Some(change.normalize_or(DVec3::Y)));
        Some(Event { time: self.time, kind: EventKind::Impact, with: hit.bat.as_str().into(), speed, normal })
    }
}

/// As [`Projectile::swings`](crate::sim::world::Projectile::swings), for the throw that comes next in a motion.
pub(super) fn swings(context: &BakeContext, motion: &Motion, start: f64) -> Vec<(Arc<str>, [f64; 2])> {
    let (shot, index) = (context.shot, motion.spans.len());
    let hit_of = |index: usize| motion.source.path.get(index)?.throw()?.hit.as_ref();
    let start = motion.resumed_by(index).map_or(start, |frozen| frozen.began);
    let end = motion.source.path.get(index + 1).and_then(Segment::first_frame).map(|frame| shot.fps.seconds(frame));
    let hits = [hit_of(index), hit_of(index + 1)];
    let bats = hits.map(|hit| Some(&*hit?.bat));
    let route = motion.source.path[index].throw().map_or(&[][..], |throw| &throw.route);
    let is_in_route = |part: &str| route.iter().any(|step| step.on == part);
    let span = |bat: &str| {
        // Until a bat is keyed, it is not where it will be. And on the way to a hit, its keys for other hits must not count.
        let is_unkeyed = hits.iter().flatten().any(|hit| hit.bat == bat && hit.keyed.is_none());
        if is_unkeyed || hits[1].is_some() && !shot.parts_of(bat).any(is_in_route) {
            return [start; 2];
        }
        let from = if bats[0] == Some(bat) { start + Hit::SWING } else { f64::NEG_INFINITY };
        [from, end.filter(|_| bats[1] == Some(bat)).map_or(f64::INFINITY, |end| end - Hit::SWING)]
    };
    bats.into_iter().flatten().flat_map(|bat| shot.parts_of(bat).map(move |part| (part.into(), span(bat)))).collect()
}
