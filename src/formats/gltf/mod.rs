//! glTF 2.0, in and out.
//!
//! A file is kept as its JSON and its buffers, so that whatever Trundle does not know survives.

mod accessor;
mod builder;
mod document;
mod names;
mod player;
mod recording;
mod sampler;

pub(crate) use builder::SceneBuilder;
pub(crate) use document::{Container, Document};
pub(crate) use names::name_clashes;
pub(crate) use recording::{Mark, recordings};
