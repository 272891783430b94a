//! A frozen take: simulated motion, kept as curves that owe nothing to the solver that made them.
//!
//! Times are motion times in seconds, and places are in the world's space.

mod fit;
mod layout;
mod read;
#[cfg(test)]
mod tests;
mod write;

use crate::curve::Track;
pub(crate) use fit::Source;
pub(crate) use layout::checksum;

use crate::motion::Event;
use crate::motion::stepped::Kinematics;
use crate::sim::pool::CuePose;
use glam::{DQuat, DVec3};
use std::sync::Arc;

/// A take ends this many seconds after its last frame, so that it holds an impact, a launch or a cut on that very frame.
pub(crate) const OVERHANG: f64 = 1e-6;

#[derive(Debug, PartialEq)]
pub(crate) struct Take {
    /// When the simulation takes over.
    pub end: f64,
    pub objects: Vec<Arc<ObjectTake>>,
    /// The name of each table whose cue has played, with the poses of those strokes.
    pub cues: Vec<(String, Vec<CuePose>)>,
}

/// All that one object did before the end of a take.
#[derive(Debug, PartialEq)]
pub(crate) struct ObjectTake {
    pub name: String,
    /// When each of its segments began, for as many as had.
    pub starts: Vec<f64>,
    pub position: Track<DVec3>,
    pub rotation: Track<DQuat>,
    pub rubber: Option<RubberTracks>,
    /// In time order.
    pub events: Vec<Event>,
    /// What the simulation carries on from.
    pub last: Kinematics,
    /// Whether it is then in a pocket of a pool table, or on its way down one.
    pub is_potted: bool,
    /// If it is then at rest among the balls that collide, a hash of what keeps it so.
    pub footing: Option<u64>,
}

/// A ball's change of shape. Squash and stretch are apart, so that each passes smoothly through zero.
#[derive(Debug, PartialEq)]
pub(crate) struct RubberTracks {
    /// From its path to where its centre is drawn.
    pub shift: Track<DVec3>,
    /// The axis along which it is shorter, times the share of its width that it has lost.
    pub squash: Track<DVec3>,
    /// The axis along which it is longer, times the share that it has gained.
    pub stretch: Track<DVec3>,
}
