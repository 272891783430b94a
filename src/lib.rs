//! Balls that roll without sliding, and cameras that fly along paths.
//!
//! A [`Shot`] says what moves where. [`bake`] works out the exact motion, which can be asked for a
//! [`Pose`] on any frame or [exported](Bake::export) as glTF, CSV, chan or USD. [`diff`] compares two exports.
//! [`roll`] adds roll to a ball that was animated elsewhere, and [`check`] measures how much one slides.
//!
//! ```
//! let shot = trundle::Shot::from_json(r#"{
//!   "version": 2, "fps": 24, "frames": [0, 24],
//!   "objects": [{
//!     "name": "Ball",
//!     "body": {"type": "ball", "radius": 0.5},
//!     "path": [{"type": "keys", "keys": [
//!       {"frame": 0, "position": [0, 0.5, 0]},
//!       {"frame": 24, "position": [0, 0.5, 1]}
//!     ]}]
//!   }]
//! }"#)?;
//! let bake = trundle::bake(&shot)?;
//!
//! // One metre on a radius of half a metre is two radians.
//! let rotation = bake.object("Ball").unwrap().pose(24.0).rotation;
//! assert!(rotation.abs_diff_eq(trundle::glam::DQuat::from_rotation_x(2.0), 1e-9));
//! # Ok::<(), trundle::Error>(())
//! ```
//!
//! Nothing needs a disk: [`bake_with`] takes a shot's files as bytes, [`Bake::export_to`] writes to any writer, and
//! [`roll_path`] rolls a ball along arrays of times and centres. [`scene`] rolls the balls in another program's scene.
//!
//! Space is glTF's: right-handed, +Y up, in metres.
//!
//! The default features add `Bake::render` (`render`) and the binary's editor (`editor`). Without them, nothing needs
//! graphics. The hidden `editor` module is the binary's, and is not part of the API.

#![warn(missing_docs)]

mod assets;
mod bake;
mod batch;
mod cancel;
mod collider;
mod curve;
mod dice;
mod diff;
mod disk;
pub mod edit;
#[cfg(feature = "editor")]
#[doc(hidden)]
pub mod editor;
mod error;
mod examples;
mod export;
mod formats;
mod groups;
mod keying;
mod limits;
mod motion;
mod names;
mod orient;
mod props;
mod readable;
#[cfg(feature = "render")]
mod render;
mod reroll;
pub mod scene;
pub mod shot;
mod sim;
mod take;
mod tuning;
mod watch;

pub use assets::Assets;
pub use bake::{
    Bake, BakedObject, Impact, Launch, PathGround, Pose, Strobe, bake, bake_cancellable, bake_with,
    bake_with_cancellable, roll_path,
};
pub use batch::BatchInputs;
pub use cancel::Cancel;
pub use diff::{DiffOptions, diff, diff_with};
pub use disk::discard_drafts;
pub use error::{Error, ErrorKind, PlaceStep, Result, Setting};
pub use export::{ExportFormat, ExportOptions, FittedKey, FittedKeys, Report, Slide};
pub use keying::compare::Diff;
pub use keying::{Deformation, KeyMode, Tolerance, Worst};
#[cfg(feature = "render")]
pub use render::playblast::{GltfFilm, PictureSize, RenderOptions, RenderReport, Viewpoint};
pub use reroll::{
    Axle, BallSetup, CheckReport, CheckedBall, RollGround, RollOptions, RollReport, RolledBall, SlipFrame, check,
    check_with_progress, roll, roll_with_progress,
};
pub use shot::{RollMethod, Shot};
pub use watch::Watch;

/// The vector and quaternion types of a [`Pose`]. Its version is part of the API.
pub use glam;
