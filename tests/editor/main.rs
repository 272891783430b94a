//! Drives the real editor, with no display, as a user would: by clicks, drags and keys.

#![allow(clippy::disallowed_methods, reason = "expected values are better for coming from other code")]

mod chasing;
mod directing;
mod dope_sheet;
mod drawing;
mod driver;
mod dynamics;
mod files;
mod finding;
mod freezing;
mod generators;
mod gltf;
mod graph;
mod habits;
mod host;
mod importing;
mod inspector;
mod launch_controls;
mod lost_work;
mod notes;
mod objects;
mod output;
mod pool;
mod profile;
mod props;
mod random_edits;
mod render;
mod rotation_curves;
mod routes;
mod showing;
mod timeline;
mod tools;
mod trackers;
mod typing;
mod viewport;
mod world;
