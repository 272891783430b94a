//! Pool, solved from event to event: a table, balls and shots in; trajectories and meetings out.
//!
//! Time is in seconds, and places are measured from the middle of the cloth.

mod cue;
mod fall;
mod game;
mod impact;
mod leg;
pub(crate) mod look;
mod pot;
mod predict;
mod rack;
mod roots;
mod stroke;
mod table;
#[cfg(test)]
mod tests;
mod world;

pub(crate) use cue::Cue;
pub(crate) use game::{Action, Fault, Game, Misplaced, Outcome, Play, Stay, TooBusy};
pub(crate) use leg::Ball;
pub(crate) use pot::Miss;
pub(crate) use rack::Rack;
pub(crate) use stroke::{Stroke, direction, heading};
pub(crate) use table::{Physics, Pocket, Table};
pub(crate) use world::Met;
