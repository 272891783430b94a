//! The rules that turn an object.

use super::{Keyable, OneOrMany, PositionKey, RotationKey, is_default, one_or_many};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// How an object turns.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "type", rename_all = "snake_case")]
pub(crate) enum Orient {
    Roll(Roll),
    LookAlong(LookAlong),
    LookAt(LookAt),
    Keys(KeyedRotation),
}

/// Rolls a ball without sliding.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Roll {
    #[serde(default, skip_serializing_if = "is_default", with = "super::saved::SavedRollMethod")]
    pub method: RollMethod,
    /// Rotations that the ball must have. By default, the identity where its path starts.
    #[serde(default, with = "one_or_many", skip_serializing_if = "Vec::is_empty")]
    #[schemars(with = "Option<OneOrMany<RollPose>>")]
    pub pose: Vec<RollPose>,
    /// How far it has turned about the contact normal, in degrees. Twisting does not make it slide.
    #[serde(default, skip_serializing_if = "is_default")]
    pub twist: Keyable,
    /// Multiplies its spin: 1 for a true roll, 0 for a slide. Its path stays the same.
    #[serde(default = "true_roll", skip_serializing_if = "is_true_roll")]
    pub amount: Keyable,
}

impl Default for Roll {
    fn default() -> Self {
        Self { method: RollMethod::default(), pose: Vec::new(), twist: Keyable::default(), amount: true_roll() }
    }
}

fn true_roll() -> Keyable {
    Keyable::Fixed(1.0)
}

fn is_true_roll(amount: &Keyable) -> bool {
    *amount == true_roll()
}

/// How roll is computed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum RollMethod {
    /// The solution of the rolling equation, the same at any frame rate.
    #[default]
    Exact,
    /// Cuneyt Ozdas's rule: one turn from each whole frame to the next.
    Ozdas,
}

/// A ball's rotation on one frame.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct RollPose {
    pub frame: f64,
    /// A quaternion: x, y, z, w.
    pub rotation: [f64; 4],
}

/// Points a camera's -Z, or any other body's +Z, along the path.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct LookAlong {
    #[serde(default, skip_serializing_if = "is_default")]
    pub up: Up,
    /// Scales the lean of a coordinated turn: 0 for none, 1 for the true lean.
    #[serde(default, skip_serializing_if = "is_default")]
    pub bank: Keyable,
    /// Aims at where the object will be this many frames later.
    #[serde(default, skip_serializing_if = "is_default")]
    pub ahead: f64,
}

/// Which way is up for an object that looks along its path.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Up {
    /// A level horizon, yet no flip through the vertical.
    #[default]
    Auto,
    /// Always upright, so it flips at the vertical.
    World,
    /// The least twist, closing on a closed path.
    Transport,
}

/// Points a camera's -Z, or any other body's +Z, at a target, with a level horizon.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct LookAt {
    pub target: Target,
}

/// A point, keys of a point, or the name of an object.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(untagged)]
pub(crate) enum Target {
    Point([f64; 3]),
    Keyed(Vec<PositionKey>),
    Object(String),
}

impl Target {
    /// The object's name, if it is one.
    pub fn name(&self) -> Option<&str> {
        match self {
            Self::Point(_) | Self::Keyed(_) => None,
            Self::Object(name) => Some(name),
        }
    }
}

/// Rotations keyed by hand.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct KeyedRotation {
    /// At least one.
    pub keys: Vec<RotationKey>,
}
