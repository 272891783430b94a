//! Drives the real editor, with no display, as a user would: by clicks, drags and keys.

#![allow(clippy::disallowed_methods, reason = "expected values are better for coming from other code")]

mod dope_sheet;
mod driver;
mod files;
mod generators;
mod graph;
mod inspector;
mod objects;
mod pool;
mod random_edits;
mod timeline;
mod viewport;
