//! The history of one throw: its motion, and what it met.

use super::polyline::Polyline;
use crate::collider::{Bounds, Identity};
use crate::curve::search::sorted;
use crate::motion::stepped::Stepped;
use crate::motion::{State, Trajectory};
use glam::DVec3;
use std::sync::Arc;

/// An impact that is hard enough to mark.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Hit {
    pub time: f64,
    /// The name of what it hit.
    pub with: Arc<str>,
    /// The closing speed along the normal.
    pub speed: f64,
    /// It points into the ball.
    pub normal: DVec3,
}

/// The first time at which something pushed a ball, however gently.
#[derive(Clone, Debug)]
pub(crate) struct Acquaintance {
    pub time: f64,
    pub with: Identity,
    /// Whether that was a prop, or a ball on a throw of its own.
    pub is_thrown: bool,
}

/// A span of time in which a ball had no room.
#[derive(Clone, Debug)]
pub(crate) struct Overlap {
    pub span: [f64; 2],
    pub with: Arc<str>,
}

/// A box that holds a ball, and all that can act on it, through a span of time.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Footprint {
    pub span: [f64; 2],
    pub bounds: Bounds,
}

/// Each of its lists is in time order.
#[derive(Clone)]
pub(crate) struct Flight {
    /// Its motion, except while it is in a crowd.
    pub(super) curves: Stepped,
    pub(super) in_crowds: Vec<Polyline>,
    pub hits: Vec<Hit>,
    pub acquaintances: Vec<Acquaintance>,
    pub overlaps: Vec<Overlap>,
    pub footprints: Vec<Footprint>,
}

impl Flight {
    /// When it comes to rest, or has been followed to.
    pub fn end(&self) -> f64 {
        self.curves.end()
    }

    #[inline]
    fn polyline(&self, time: f64) -> Option<&Polyline> {
        let next = self.in_crowds.get(self.in_crowds.partition_point(|polyline| polyline.end() <= time));
        next.filter(|polyline| polyline.start() <= time)
    }
}

impl Trajectory for Arc<Flight> {
    fn state(&self, time: f64) -> State {
        let Some(polyline) = self.polyline(time.max(self.curves.start())) else { return self.curves.state(time) };
        let state = polyline.state(time);
        State { spin: state.spin.filter(|_| self.curves.spins()), ..state }
    }

    fn breaks(&self) -> Vec<f64> {
        sorted(self.curves.breaks().into_iter().chain(self.in_crowds.iter().flat_map(Polyline::breaks)))
    }

    fn size(&self) -> usize {
        self.curves.size() + self.in_crowds.iter().map(Polyline::size).sum::<usize>() + size_of_val(&self.hits[..])
    }

    fn has_steady_spin(&self, span: [f64; 2]) -> bool {
        self.polyline(span[0].midpoint(span[1])).is_some() || self.curves.has_steady_spin(span)
    }
}
