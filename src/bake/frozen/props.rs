//! The props in a take. Each is kept as an object is, and its curves are its own, so they are copied and not fitted.

use super::Frozen;
use crate::bake::sets::BakedSet;
use crate::motion::stepped::Kinematics;
use crate::motion::{Event, EventKind};
use crate::sim::record::{Hit, Tumble};
use crate::take::ObjectTake;

impl Frozen {
    pub(in crate::bake) fn tumble(&self, take: &ObjectTake) -> Tumble {
        let hit = |event: &Event| {
            let with = self.names.renamed(&event.with).map_or_else(|| event.with.clone(), Into::into);
            Hit { time: event.time, with, speed: event.speed, normal: event.normal.unwrap_or_default() }
        };
        let hits = take.events.iter().map(hit).collect();
        Tumble { position: take.position.clone(), rotation: take.rotation.clone(), hits, footprints: Vec::new() }
    }
}

/// `None` unless it is a prop that has been simulated.
pub(super) fn record(set: &BakedSet, end: f64) -> Option<ObjectTake> {
    let Tumble { position, rotation, hits, .. } = set.tumble.as_ref()?.until(end);
    let event =
        |Hit { time, with, speed, normal }| Event { time, kind: EventKind::Impact, with, speed, normal: Some(normal) };
    Some(ObjectTake {
        name: set.source.name.clone(),
        starts: Vec::new(),
        last: Kinematics { position: position.value(end), velocity: position.rate(end), spin: rotation.rate(end) },
        position,
        rotation,
        rubber: None,
        events: hits.into_iter().map(event).collect(),
        is_potted: false,
        footing: None,
    })
}
