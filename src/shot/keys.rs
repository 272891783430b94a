//! Keys of a position, a single value, a spin and a rotation.

use super::is_default;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// How the span after a key is filled.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Interpolation {
    /// A cubic Hermite curve.
    #[default]
    Smooth,
    /// A straight line, at even speed.
    Linear,
    /// Holds, then cuts to the next key.
    Step,
}

/// One setting for all three axes, or one each.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(untagged)]
#[schemars(inline)]
pub(crate) enum PerAxis<T> {
    Each([Option<T>; 3]),
    All(T),
}

impl<T> Default for PerAxis<T> {
    fn default() -> Self {
        Self::Each([None, None, None])
    }
}

impl<T: Copy> PerAxis<T> {
    pub fn get(&self, axis: usize) -> Option<T> {
        match self {
            Self::All(all) => Some(*all),
            Self::Each(each) => each[axis],
        }
    }
}

/// Where an object is on one frame. Each axis is a curve of its own.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct PositionKey {
    pub frame: f64,
    /// A null leaves that axis unkeyed here. A first key with no position takes the place and
    /// velocity of the segment before.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub position: Option<[Option<f64>; 3]>,
    /// Governs the span after this key. Smooth by default.
    #[serde(default, skip_serializing_if = "is_default")]
    pub interpolation: PerAxis<Interpolation>,
    /// The velocity on arrival, in metres per second. Automatic where absent.
    #[serde(rename = "in", default, skip_serializing_if = "is_default")]
    pub slope_in: PerAxis<f64>,
    /// The velocity on leaving, in metres per second. Automatic where absent.
    #[serde(rename = "out", default, skip_serializing_if = "is_default")]
    pub slope_out: PerAxis<f64>,
}

impl PositionKey {
    /// Whether this key is on the curve of `axis`.
    pub fn keys_axis(&self, axis: usize) -> bool {
        self.position.is_none_or(|position| position[axis].is_some())
    }
}

/// A number on one frame.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct ValueKey {
    pub frame: f64,
    pub value: f64,
    /// Governs the span after this key.
    #[serde(default, skip_serializing_if = "is_default")]
    pub interpolation: Interpolation,
    /// The rate of change on arrival, per second. Automatic if absent.
    #[serde(rename = "in", default, skip_serializing_if = "Option::is_none")]
    pub slope_in: Option<f64>,
    /// The rate of change on leaving, per second. Automatic if absent.
    #[serde(rename = "out", default, skip_serializing_if = "Option::is_none")]
    pub slope_out: Option<f64>,
}

/// A number, or keys of it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(untagged)]
pub(crate) enum Keyable {
    Fixed(f64),
    Keyed(Vec<ValueKey>),
}

impl Default for Keyable {
    fn default() -> Self {
        Self::Fixed(0.0)
    }
}

/// An angular velocity on one frame.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct SpinKey {
    pub frame: f64,
    /// In radians per second, about the world's axes.
    pub value: [f64; 3],
    /// Governs the span after this key.
    #[serde(default, skip_serializing_if = "is_default")]
    pub interpolation: Interpolation,
}

/// A rotation on one frame.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct RotationKey {
    pub frame: f64,
    /// A quaternion: x, y, z, w.
    pub rotation: [f64; 4],
    /// Governs the span after this key, which takes the short way round.
    #[serde(default, skip_serializing_if = "is_default")]
    pub interpolation: Interpolation,
}
