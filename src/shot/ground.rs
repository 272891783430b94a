//! What an object rolls on.

use super::fields::{Field, fields};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// A surface to roll on.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Ground {
    /// The shot's floor, every solid set and every pool table, also those that are added later.
    All,
    /// The plane y = 0, even if the shot's floor is off.
    Floor,
    /// Any endless plane.
    #[serde(untagged)]
    Plane(GroundPlane),
    /// A set's meshes.
    #[serde(untagged)]
    Set(GroundSet),
}

fields!(Ground, |ground| match ground {
    Ground::Set(GroundSet { set }) => vec![Field::Set(set)],
    Ground::All | Ground::Floor | Ground::Plane(_) => Vec::new(),
});

impl Ground {
    /// The plane through `point`, with `normal` pointing out of it.
    pub fn plane(point: impl Into<[f64; 3]>, normal: impl Into<[f64; 3]>) -> Self {
        Self::Plane(GroundPlane { point: point.into(), normal: normal.into() })
    }

    /// The meshes of the set with this name.
    pub fn set(name: impl Into<String>) -> Self {
        Self::Set(GroundSet { set: name.into() })
    }
}

/// An object's list of ground. A list of one is saved bare, and an empty one as "none".
#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(untagged)]
#[schemars(inline)]
pub(super) enum SavedGround {
    Many(Vec<Ground>),
    One(Ground),
    Empty(NoGround),
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[schemars(inline)]
pub(super) enum NoGround {
    None,
}

impl From<SavedGround> for Vec<Ground> {
    fn from(saved: SavedGround) -> Self {
        match saved {
            SavedGround::Many(list) => list,
            SavedGround::One(only) => vec![only],
            SavedGround::Empty(NoGround::None) => Vec::new(),
        }
    }
}

impl From<Vec<Ground>> for SavedGround {
    fn from(list: Vec<Ground>) -> Self {
        match <[Ground; 1]>::try_from(list) {
            Ok([only]) => Self::One(only),
            Err(list) if list.is_empty() => Self::Empty(NoGround::None),
            Err(list) => Self::Many(list),
        }
    }
}

/// An endless plane, solid behind its normal.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct GroundPlane {
    /// Any point on it.
    pub point: [f64; 3],
    /// Points out of the ground. Its length does not matter.
    pub normal: [f64; 3],
}

/// The meshes of a set.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct GroundSet {
    /// The set's name.
    pub set: String,
}

/// Whether the ground sets an object's height, and on which level of it the object starts.
///
/// A ball then keeps to its level: it passes under anything that clears its top, and goes over the rest.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(from = "SavedStick", into = "SavedStick")]
#[non_exhaustive]
pub enum Stick {
    /// Its height is as keyed. In a file this is `false`.
    #[default]
    Off,
    /// It starts on the highest ground. In a file this is `true`.
    Highest,
    /// It starts on the ground that is nearest to its keyed height. In a file this is `"nearest"`.
    Nearest,
}

impl Stick {
    /// Whether the ground sets the height.
    pub fn is_on(self) -> bool {
        self != Self::Off
    }
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(untagged)]
#[schemars(inline)]
pub(super) enum SavedStick {
    Switch(bool),
    Rule(StickRule),
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[schemars(inline)]
pub(super) enum StickRule {
    Nearest,
}

impl From<SavedStick> for Stick {
    fn from(saved: SavedStick) -> Self {
        match saved {
            SavedStick::Switch(false) => Self::Off,
            SavedStick::Switch(true) => Self::Highest,
            SavedStick::Rule(StickRule::Nearest) => Self::Nearest,
        }
    }
}

impl From<Stick> for SavedStick {
    fn from(stick: Stick) -> Self {
        match stick {
            Stick::Off => Self::Switch(false),
            Stick::Highest => Self::Switch(true),
            Stick::Nearest => Self::Rule(StickRule::Nearest),
        }
    }
}
