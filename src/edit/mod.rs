//! Changes to a shot, as the editor makes them.
//!
//! Simple changes need no function: set a field of the [`Shot`](crate::Shot). These are the ones that must keep other parts of
//! the shot in step, or that need to know the motion. Each changes the shot only if it succeeds.
//!
//! Those that need the motion take a [`Bake`](crate::Bake). It may be of an earlier state of the shot, and is
//! brought up to date as far as needed.
//!
//! ```
//! use trundle::{Shot, edit};
//!
//! let mut shot = Shot::example("curve")?;
//! let bake = trundle::bake(&shot)?;
//! edit::rename(&mut shot, "Ball", "Hero")?;
//! edit::retime(&mut shot, &bake, "Hero", [0.0, 144.0], [0.0, 72.0])?;
//!
//! let quicker = bake.update(&shot)?;
//! let [before, after] = [bake.object("Ball").unwrap().pose(144.0), quicker.object("Hero").unwrap().pose(72.0)];
//! assert!(before.position.abs_diff_eq(after.position, 1e-9));
//! # Ok::<(), trundle::Error>(())
//! ```

mod angles;
mod ball_presets;
pub(crate) mod bounce;
pub(crate) mod bullet_time;
mod by_name;
pub(crate) mod carry;
mod channel;
mod circling;
pub(crate) mod convert;
pub(crate) mod copies;
pub(crate) mod cuts;
pub(crate) mod delete;
pub(crate) mod fitting;
mod frame_map;
mod freezing;
pub(crate) mod hits;
#[cfg(feature = "editor")]
mod interactive;
mod key_axes;
mod key_list;
mod keyed_props;
mod locator;
pub(crate) mod naming;
pub(crate) mod parenting;
pub(crate) mod path;
pub(crate) mod presets;
mod racking;
pub(crate) mod routes;
pub(crate) mod scenery;
pub(crate) mod separating;
pub(crate) mod slowing;
#[cfg(test)]
mod tests;
mod timing;
mod trace;
pub(crate) mod upkeep;

pub use crate::sim::pool::Rack;
pub use bullet_time::{BulletTime, bullet_time, remove_slow_motion, slow_motion};
pub use by_name::{
    add_bounce, add_preset, add_set, convert_to_keys, delete, duplicate, key_rotation, make_ball, make_separate, rack,
    rename, retime, set_frame_rate, set_key, set_parent, set_pivot, spin, transform_path,
};
pub use circling::Circle;
pub use fitting::fit_to_length;
pub use freezing::{FreezeReport, freeze, unfreeze};
pub use hits::add_hit;
pub use presets::Preset;

#[cfg(feature = "editor")]
pub(crate) use interactive::*;
#[cfg(feature = "editor")]
pub(crate) use locator::local_state;
