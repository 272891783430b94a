//! Drives the real editor, with no display, as a user would: by clicks, drags and keys.

mod driver;
mod files;
mod generators;
mod inspector;
mod objects;
mod pool;
mod timeline;
mod viewport;
