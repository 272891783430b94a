//! What a thrown ball or a prop has done, kept apart from the state that the simulation goes on from.

mod flight;
mod polyline;
mod recorder;
mod tumble;

pub(crate) use flight::{Flight, Footprint, Hit};
pub(super) use recorder::{Bookmark, Recorder};
pub(crate) use tumble::Tumble;
pub(super) use tumble::{TumbleBookmark, TumbleRecorder};
