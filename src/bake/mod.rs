//! One pure function from a [`Shot`] and its assets to a [`Bake`].
//!
//! `graph` puts the sets, tables, paths and orientations in order, `assemble` bakes each one, and `reuse` keeps those
//! that an edit has not reached. `scene` lists the result for the exporters and the renderer.

mod aim;
mod amend;
mod angles;
mod assemble;
mod baked;
mod baked_props;
mod baked_table;
mod body_prop;
mod budget;
mod built_in_set;
mod cast;
mod channels;
mod clip_planes;
mod clips;
mod clock;
mod collisions;
mod context;
mod curves;
mod cuts;
mod errors;
#[cfg(feature = "render")]
mod floor_height;
mod found_launch;
mod frozen;
mod graph;
mod ground;
mod hindsight;
mod impacts;
mod inputs;
mod keyed_position;
mod landings;
mod launches;
mod lens;
#[cfg(feature = "editor")]
mod lookup;
mod meetings;
mod mosaic;
mod motion;
mod nets;
mod object;
mod orientation;
mod path;
mod placed_model;
mod pose;
mod prop_bodies;
mod prop_checks;
mod radius;
mod reuse;
mod roll_path;
mod rubber;
mod scene;
mod scenery;
mod seam;
mod segments;
mod set_motion;
mod set_parts;
mod sets;
mod shake;
mod spin;
mod squash;
mod strobing;
mod table_inputs;
mod table_setup;
mod visibility;

pub(crate) use angles::{angles_on, one_turn};
pub use baked::Bake;
pub(crate) use channels::{ChannelForm, Exact, ExactValue, NodeChannel};
pub(crate) use clip_planes::ClipPlanes;
#[cfg(feature = "render")]
pub(crate) use clip_planes::clearance;
#[cfg(feature = "editor")]
pub(crate) use clips::named_clips;
pub(crate) use clock::{MotionChannel, SceneClock};
pub(crate) use curves::value_curve;
pub use launches::Launch;
pub use object::{BakedObject, Impact};
pub(crate) use placed_model::PlacedModel;
pub use pose::Pose;
pub use roll_path::{PathGround, roll_path};
pub(crate) use scene::{NodeKind, SceneNode};
#[cfg(feature = "render")]
pub(crate) use scenery::SceneryKind;
pub(crate) use segments::{route_of, trajectory};
#[cfg(feature = "editor")]
pub(crate) use sets::BakedSet;
pub use strobing::Strobe;
#[cfg(feature = "editor")]
pub(crate) use {
    baked_table::BakedTable,
    curves::value_at,
    found_launch::{FoundLaunch, Help},
    orientation::quaternion_curve,
    scenery::Scenery,
    segments::{extent_of_rows, point_shares},
    table_setup::{geometry, stroke_of},
};

use crate::assets::{AssetSource, Assets, LoadedAssets};
use crate::cancel::Cancel;
use crate::error::Result;
use crate::shot::Shot;
use assemble::assemble;
use budget::Budget;
pub(crate) use budget::Patience;

/// Works out the motion of every object in a shot. It reads the files that the shot names from disk.
///
/// The shot is checked first, so a wrong value gives an error with its place. The same shot and files give the same
/// result on any machine.
pub fn bake(shot: &Shot) -> Result<Bake> {
    bake_what_works(shot, &AssetSource::Disk, None, Patience::default())?.or_first_failure()
}

/// The same as [`bake`], but another thread can stop it.
///
/// ```
/// let cancel = trundle::Cancel::new();
/// cancel.clone().cancel();
/// let error = trundle::bake_cancellable(&trundle::Shot::example("throw")?, &cancel).unwrap_err();
/// assert_eq!(error.kind(), trundle::ErrorKind::Cancelled);
/// # Ok::<(), trundle::Error>(())
/// ```
pub fn bake_cancellable(shot: &Shot, cancel: &Cancel) -> Result<Bake> {
    rebake_until(shot, None, Patience { cancel: cancel.clone(), pause_at: None })?.or_first_failure()
}

/// The same as [`bake`], but every file comes from `assets` and none from disk.
///
/// ```
/// # use trundle::{Assets, Shot};
/// let shot = Shot::from_json(r#"{"version": 1, "fps": 24, "frames": [0, 24], "objects": [
///   {"name": "Ball", "body": {"type": "ball"}, "path": [{"type": "file", "file": "path.csv"}]}
/// ]}"#)?;
/// let mut assets = Assets::new();
/// assets.insert("path.csv", "frame,x,y,z\n0,0,0.5,0\n24,4,0.5,0\n".as_bytes());
///
/// let bake = trundle::bake_with(&shot, &assets)?;
/// assert_eq!(bake.object("Ball").unwrap().pose(12.0).position.x, 2.0);
/// # Ok::<(), trundle::Error>(())
/// ```
pub fn bake_with(shot: &Shot, assets: &Assets) -> Result<Bake> {
    bake_what_works(shot, &AssetSource::Memory(assets.clone()), None, Patience::default())?.or_first_failure()
}

/// The same as [`bake_with`], but another thread can stop it.
pub fn bake_with_cancellable(shot: &Shot, assets: &Assets, cancel: &Cancel) -> Result<Bake> {
    let patience = Patience { cancel: cancel.clone(), pause_at: None };
    bake_what_works(shot, &AssetSource::Memory(assets.clone()), None, patience)?.or_first_failure()
}

impl Bake {
    /// Bakes an edited shot, and redoes only what the edit affects. The result is the same as that of a fresh bake.
    ///
    /// Files come from where they came from for this bake: the disk, or the same [`Assets`].
    ///
    /// ```
    /// # use trundle::Shot;
    /// let mut shot = Shot::example("throw")?;
    /// let bake = trundle::bake(&shot)?;
    /// shot.frames[1] += 24.0;
    /// assert_eq!(bake.update(&shot)?.frames(), shot.frames);
    /// # Ok::<(), trundle::Error>(())
    /// ```
    pub fn update(&self, shot: &Shot) -> Result<Self> {
        rebake(shot, Some(self))?.or_first_failure()
    }

    /// The same as [`update`](Self::update), with every file taken from `assets`. Only changed files are parsed again.
    pub fn update_with(&self, shot: &Shot, assets: &Assets) -> Result<Self> {
        bake_what_works(shot, &AssetSource::Memory(assets.clone()), Some(self), Patience::default())?.or_first_failure()
    }
}

/// Bakes what it can, and lists what failed. Whatever is unchanged since `previous` is kept.
pub(crate) fn rebake(shot: &Shot, previous: Option<&Bake>) -> Result<Bake> {
    rebake_until(shot, previous, Patience::default())
}

/// The same, but it may be cancelled, or pause with only the start of a long simulation done. Baking the same shot again
/// from a bake that paused goes on from there.
pub(crate) fn rebake_until(shot: &Shot, previous: Option<&Bake>, patience: Patience) -> Result<Bake> {
    bake_what_works(shot, previous.map_or(&AssetSource::Disk, |bake| bake.assets.source()), previous, patience)
}

/// The same as [`bake`], for a shot that has been checked and whose files have been read.
pub(crate) fn bake_loaded(shot: &Shot, assets: LoadedAssets, cancel: &Cancel) -> Result<Bake> {
    bake_with_amendments(shot, &assets, None, &Patience { cancel: cancel.clone(), pause_at: None })?.or_first_failure()
}

fn bake_what_works(shot: &Shot, source: &AssetSource, previous: Option<&Bake>, patience: Patience) -> Result<Bake> {
    let shot = &*shot.resolved();
    let assets = LoadedAssets::load(shot, source, previous.map(|bake| &bake.assets));
    bake_with_amendments(shot, &assets, previous, &patience)
}

fn bake_with_amendments(
    shot: &Shot,
    assets: &LoadedAssets,
    previous: Option<&Bake>,
    patience: &Patience,
) -> Result<Bake> {
    let spread = shot.spread(|set| sets::reach(shot, assets, set))?;
    // Each object and each pool shot is checked as it is baked, so that one bad value does not hide all the rest.
    spread.validate_whole()?;
    let mut bake = amend::bake_amended(&spread, |shot, unamended| {
        let patience = Patience { pause_at: patience.pause_at.filter(|_| unamended.is_none()), ..patience.clone() };
        assemble(shot, assets.clone(), unamended.or(previous), &Budget::until(patience))
    })?;
    if let std::borrow::Cow::Owned(spread) = spread {
        bake.spread = Some(bake.amended.clone().unwrap_or_else(|| std::sync::Arc::new(spread)));
        bake.show_pictures(shot);
    }
    Ok(bake)
}
