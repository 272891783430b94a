//! Files: their names, reading them within a limit, and writing them whole or not at all.

mod failure;
mod identity;
mod names;
mod read;
mod write;

pub(crate) use identity::{FileId, Inputs};
pub(crate) use names::{document_name, extension, folder_of, relative, resolve};
pub(crate) use read::{Stamp, decode, read, read_ordinary};
pub use write::discard_drafts;
pub(crate) use write::{Draft, write};
