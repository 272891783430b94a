//! A parent's space, and motion that is given in it.

use super::{Chain, State, Trajectory, Warp};
use crate::collider::{Carriage, Carrier, Placement};
use crate::curve::search::sorted;
use glam::DVec3;
use std::sync::Arc;

/// It moves and turns, but never scales.
#[derive(Clone)]
pub(crate) struct Space {
    pub carrier: Carrier,
    /// Each time at which its motion is not smooth, in order. Before the first and after the last it is still.
    pub breaks: Vec<f64>,
    /// The objects that are read to find where it is.
    pub chain: Chain,
}

impl Space {
    pub fn at(&self, time: f64) -> Placement {
        (self.carrier)(time)
    }

    /// Whether it never moves or turns.
    pub fn is_still(&self) -> bool {
        let first = self.at(self.breaks.first().map_or(0.0, |first| first - 1.0)).transform;
        let within = self.breaks.windows(2).flat_map(|it| [0.3, 0.7].map(|share| it[0] + (it[1] - it[0]) * share));
        within.chain(self.breaks.last().copied()).all(|time| self.at(time).transform.abs_diff_eq(first, 1e-12))
    }

    pub fn to_world(&self, local: State, time: f64) -> State {
        let placement = self.at(time);
        State {
            position: placement.transform.transform_point3(local.position),
            velocity: placement.rotation * local.velocity + placement.velocity(local.position),
            spin: local.spin.map(|spin| placement.rotation * spin + placement.spin),
        }
    }

    pub fn to_local(&self, world: State, time: f64) -> State {
        let placement = self.at(time);
        let inward = |vector: DVec3| placement.rotation.conjugate() * vector;
        let position = inward(world.position - placement.transform.translation);
        let spin = world.spin.map(|spin| inward(spin - placement.spin));
        State { position, velocity: inward(world.velocity - placement.velocity(position)), spin }
    }

    /// For the colliders that are given in it.
    pub fn carriage(&self) -> Arc<Carriage> {
        Arc::new(Carriage { carrier: self.carrier.clone(), breaks: self.breaks.clone() })
    }

    /// As it looks through a warp.
    pub fn retimed(self, warp: &Arc<Warp>) -> Self {
        Self { breaks: warp.breaks(&self.breaks), carrier: warp.play(self.carrier), chain: self.chain }
    }
}

impl Warp {
    pub fn play(self: &Arc<Self>, carrier: Carrier) -> Carrier {
        let warp = self.clone();
        Arc::new(move |time| {
            let (shown, speed) = warp.sample(time);
            carrier(shown).slowed(speed.recip())
        })
    }
}

/// Motion that a parent carries. Before and after its own, it rides along.
pub(crate) struct InSpace {
    pub inner: Box<dyn Trajectory>,
    pub space: Space,
}

impl Trajectory for InSpace {
    fn state(&self, time: f64) -> State {
        self.space.to_world(self.inner.state(time), time)
    }

    fn breaks(&self) -> Vec<f64> {
        sorted(self.inner.breaks().into_iter().chain(self.space.breaks.iter().copied()))
    }

    fn size(&self) -> usize {
        self.inner.size()
    }

    fn chain(&self) -> Chain {
        self.space.chain.longer(false)
    }
}
