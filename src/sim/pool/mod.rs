//! Pool, solved from event to event. It takes a table, balls and shots, and gives trajectories and collisions.
//!
//! Time is in seconds, and positions are measured from the middle of the cloth. The models of the cloth, the balls and
//! the cushions are those of pooltool (Kiefl, 2024).

mod call;
mod cluster;
mod cue;
mod fall;
mod geometry;
mod leave;
mod leg;
mod pot;
mod predict;
mod rack;
mod roots;
mod route;
mod route_search;
mod solve;
mod stroke;
#[cfg(test)]
mod tests;
mod world;

pub(crate) use call::{Call, PotMiss};
pub(crate) use cue::{Cue, CuePose};
pub(crate) use geometry::{Physics, Pocket, TableGeometry};
pub(crate) use leg::BallState;
pub use rack::Rack;
pub(crate) use solve::{Action, Entry, Fault, Misplaced, MissedLeave, Outcome, Play, PoolSetup, Stay, TooBusy};
pub(crate) use stroke::Stroke;
#[cfg(feature = "editor")]
pub(crate) use stroke::{direction, heading};
pub(crate) use world::Met;
