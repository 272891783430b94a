//! What a thrown ball has done, kept apart from the state that the simulation goes on from.

mod flight;
mod polyline;
mod recorder;

pub(crate) use flight::{Flight, Footprint, Hit};
pub(super) use recorder::{Bookmark, Recorder};
