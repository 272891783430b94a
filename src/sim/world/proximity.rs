//! How near a point is to something that is known by its name. It guides a search towards what a ball has missed.

use super::World;
use crate::collider::{Bounds, Collider, Probe};
use crate::motion::Trajectory;
use crate::sim::record::Flight;
use glam::DVec3;
use std::sync::Arc;

/// All of a world that has one name.
pub(in crate::sim) struct Landmark {
    colliders: Vec<Arc<Collider>>,
    /// If it is a thrown ball, its motion, when that was launched, and its radius.
    thrown: Option<(Arc<Flight>, f64, f64)>,
}

/// The nearest point of a landmark.
#[derive(Clone, Copy)]
pub(in crate::sim) struct Nearby {
    /// From that point to the one that was asked about.
    pub offset: DVec3,
    pub velocity: DVec3,
}

impl World {
    /// `span` goes from the start of what is asked about to the time up to which the world has been run.
    pub(in crate::sim) fn landmark(&self, name: &str, span: [f64; 2]) -> Landmark {
        let named = self.balls.present().into_iter().find(|index| &*self.balls[*index].body.identity.name == name);
        let thrown = named.and_then(|index| {
            let (flight, [launch, _]) = self.so_far(index, span)?;
            Some((flight, launch, self.balls[index].radius))
        });
        Landmark { colliders: self.obstacles.named(name).cloned().chain(self.prop_colliders(name)).collect(), thrown }
    }
}

impl Landmark {
    /// A box round those of its parts that have ends.
    pub fn bounds(&self, time: f64) -> Option<Bounds> {
        let parts = self.colliders.iter().filter(|it| it.plane.is_none()).map(|it| it.bounds(time));
        let ball = self.thrown.iter().map(|(flight, _, radius)| Bounds::around(flight.state(time).position, *radius));
        parts.chain(ball).filter(|bounds| !bounds.is_empty()).reduce(Bounds::joined)
    }

    /// `scale` is a small length, such as a ball's radius.
    pub fn nearest(&self, point: DVec3, time: f64, scale: f64) -> Option<Nearby> {
        let ball = self.thrown.iter().filter(|(_, launch, _)| *launch <= time).map(|(flight, _, radius)| {
            let state = flight.state(time);
            let offset = point - state.position;
            Nearby { offset: offset - offset.clamp_length_max(*radius), velocity: state.velocity }
        });
        let present = self.colliders.iter().filter(|it| (it.span[0]..=it.span[1]).contains(&time));
        let parts = present.filter_map(|collider| nearest_of(collider, point, time, scale));
        parts.chain(ball).min_by(|a, b| a.offset.length_squared().total_cmp(&b.offset.length_squared()))
    }
}

/// It looks ever further, so that only the near pieces of a large mesh are tried.
fn nearest_of(collider: &Collider, centre: DVec3, time: f64, scale: f64) -> Option<Nearby> {
    const DOUBLINGS: usize = 24;
    let pose = collider.pose(time);
    let least = if collider.plane.is_some() { f64::MAX.sqrt() } else { collider.clearance(&pose, centre, time) };
    let within = |beyond: f64| {
        let mut nearest = None::<(f64, Nearby)>;
        collider.touches(&pose, &Probe { centre, radius: 0.0, margin: least + beyond, time }, |touch| {
            if nearest.is_none_or(|(gap, _)| touch.gap < gap) {
                nearest =
                    Some((touch.gap, Nearby { offset: touch.normal * touch.gap, velocity: touch.drift.velocity }));
            }
        });
        nearest.map(|(_, nearby)| nearby)
    };
    std::iter::successors(Some(2.0 * scale), |beyond| Some(2.0 * beyond)).take(DOUBLINGS).find_map(within)
}
