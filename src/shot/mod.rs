//! What the user authored: the types of a shot, their validation and their file format.
//!
//! The doc comments on these types are also the descriptions in the JSON Schema.

pub(crate) mod check;
mod explain;
mod file;
mod generators;
mod import;
mod keys;
mod layout;
mod object;
mod orient;
mod path;
mod pool_balls;
mod rate;
mod set;
mod table;
mod validate;
mod validate_pool;

pub(crate) use generators::*;
pub(crate) use import::*;
pub(crate) use keys::*;
pub(crate) use object::*;
pub use orient::RollMethod;
pub(crate) use orient::*;
pub(crate) use path::*;
pub(crate) use rate::FrameRate;
pub(crate) use set::*;
pub(crate) use table::*;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// The version of the shot format that this build reads and writes.
pub(crate) const VERSION: u32 = 1;

pub(crate) const STANDARD_GRAVITY: f64 = 9.81;

/// A shot: objects, their paths and the frames to bake.
///
/// Space is right-handed with +Y up, in metres. Times are frames, speeds are per second and
/// angles are degrees.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Shot {
    /// Where a text editor finds this schema. Trundle keeps it and does not read it.
    #[serde(rename = "$schema", default, skip_serializing_if = "Option::is_none")]
    pub(crate) schema: Option<String>,
    /// The version of the format: 1.
    #[serde(deserialize_with = "whole_number")]
    pub(crate) version: u32,
    /// Frames per second.
    pub(crate) fps: FrameRate,
    /// The first and the last frame, both included.
    pub(crate) frames: [f64; 2],
    /// In metres per second squared, along -Y.
    #[serde(default = "standard_gravity", skip_serializing_if = "is_standard_gravity")]
    pub(crate) gravity: f64,
    /// Scenery, which objects may name as their ground.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) sets: Vec<Set>,
    /// Pool tables, with the shots that are played on them.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) tables: Vec<Table>,
    /// The things that move.
    #[serde(default)]
    pub(crate) objects: Vec<Object>,
}

/// Five empty seconds at 24 frames per second.
impl Default for Shot {
    fn default() -> Self {
        Self {
            schema: None,
            version: VERSION,
            fps: FrameRate::FILM,
            frames: [0.0, 120.0],
            gravity: STANDARD_GRAVITY,
            sets: Vec::new(),
            tables: Vec::new(),
            objects: Vec::new(),
        }
    }
}

/// Some scripts write every number with a point.
fn whole_number<'de, D: serde::Deserializer<'de>>(from: D) -> Result<u32, D::Error> {
    let number = f64::deserialize(from)?;
    Some(number as u32)
        .filter(|whole| f64::from(*whole) == number)
        .ok_or_else(|| serde::de::Error::custom("expected a whole number"))
}

fn standard_gravity() -> f64 {
    STANDARD_GRAVITY
}

fn is_standard_gravity(gravity: &f64) -> bool {
    *gravity == STANDARD_GRAVITY
}

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

/// One value, or a list of them. A list of one is saved bare.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(untagged)]
#[schemars(inline)]
enum OneOrMany<T> {
    Many(Vec<T>),
    One(T),
}

mod one_or_many {
    use super::OneOrMany;
    use serde::{Deserialize, Deserializer, Serialize, Serializer};

    pub fn serialize<T: Serialize, S: Serializer>(list: &[T], to: S) -> Result<S::Ok, S::Error> {
        match list {
            [one] => one.serialize(to),
            many => many.serialize(to),
        }
    }

    pub fn deserialize<'de, T: Deserialize<'de>, D: Deserializer<'de>>(from: D) -> Result<Vec<T>, D::Error> {
        Ok(match Option::<OneOrMany<T>>::deserialize(from)? {
            None => Vec::new(),
            Some(OneOrMany::One(one)) => vec![one],
            Some(OneOrMany::Many(many)) => many,
        })
    }
}
