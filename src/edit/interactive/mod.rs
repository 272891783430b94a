//! The edits that act on a selection, a drag or a playhead, and the starting values of new things.
//!
//! They are plain functions of a shot, with no egui. Only the editor calls them, so they are built only with it.

pub(crate) mod angle_keys;
pub(crate) mod answers;
pub(crate) mod bodies;
pub(crate) mod clipboard;
mod curl;
pub(crate) mod curves;
pub(crate) mod cutting;
mod file_choices;
pub(crate) mod framing;
pub(crate) mod generators;
pub(crate) mod grounds;
pub(crate) mod hit_moves;
pub(crate) mod import;
pub(crate) mod keys;
pub(crate) mod layouts;
pub(crate) mod picked;
mod picked_keys;
pub(crate) mod pins;
pub(crate) mod place;
pub(crate) mod points;
pub(crate) mod pool_shots;
pub(crate) mod pool_tables;
pub(crate) mod pose;
mod pouring;
pub(crate) mod retime;
pub(crate) mod runs;
pub(crate) mod segments;
pub(crate) mod selection;
pub(crate) mod sets;
pub(crate) mod sharing;
pub(crate) mod simplify;
pub(crate) mod sketch;
pub(crate) mod strikers;
pub(crate) mod tangent;
pub(crate) mod templates;
pub(crate) mod throws;
pub(crate) mod tracked;
pub(crate) mod tracks;
pub(crate) mod transform;
pub(crate) mod variations;
pub(crate) mod visibility;

pub(crate) use super::path::{insert_key, segment_at};
pub(crate) use super::timing::set_range;
pub(crate) use crate::shot::{Channel, Keyframe};
