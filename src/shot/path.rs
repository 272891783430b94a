//! The segments of a path.

use super::{
    BallisticSegment, FileSegment, FollowSegment, OrbitSegment, PoolSegment, PositionKey, SpinKey, ValueKey, is_default,
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// One stretch of an object's path.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "type", rename_all = "snake_case")]
pub(crate) enum Segment {
    Keys(KeysSegment),
    Spline(SplineSegment),
    Ballistic(BallisticSegment),
    Follow(FollowSegment),
    Orbit(OrbitSegment),
    File(FileSegment),
    Pool(PoolSegment),
}

impl Segment {
    /// The frame on which it takes over. `None` means where the one before ends, or where a file's motion starts.
    pub fn first_frame(&self) -> Option<f64> {
        match self {
            Self::Keys(segment) => Some(segment.frames()[0]),
            Self::Spline(segment) => Some(segment.frames[0]),
            Self::Ballistic(segment) => segment.frame,
            Self::Follow(segment) => segment.frame,
            Self::Orbit(segment) => segment.frame,
            Self::File(segment) => segment.frame,
            Self::Pool(segment) => segment.frame,
        }
    }

    /// The name of the table that it is played on.
    pub fn table(&self) -> Option<&str> {
        if let Self::Pool(segment) = self { Some(&segment.table) } else { None }
    }

    /// The name of the object whose motion it needs.
    pub fn target(&self) -> Option<&str> {
        match self {
            Self::Ballistic(segment) => segment.to.as_ref()?.name(),
            Self::Follow(segment) => Some(&segment.target),
            Self::Orbit(segment) => segment.target.name(),
            _ => None,
        }
    }
}

impl KeysSegment {
    /// The frames of its first and its last key.
    pub fn frames(&self) -> [f64; 2] {
        let frames = || self.keys.iter().map(|key| key.frame);
        [frames().reduce(f64::min), frames().reduce(f64::max)].map(Option::unwrap_or_default)
    }
}

/// Motion keyed by hand.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct KeysSegment {
    /// At least one.
    pub keys: Vec<PositionKey>,
    /// Keys of angular velocity, which replace a ball's roll on this segment.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub spin: Vec<SpinKey>,
}

/// A Catmull-Rom curve through points.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct SplineSegment {
    /// When it starts and ends.
    pub frames: [f64; 2],
    /// A point repeated in a row counts once.
    pub points: Vec<[f64; 3]>,
    /// Whether it returns to the first point.
    #[serde(default, skip_serializing_if = "is_default")]
    pub closed: bool,
    /// How the curve's shape allows for the spacing of its points.
    #[serde(default, skip_serializing_if = "is_default")]
    pub knots: Knots,
    /// How the object moves along it.
    #[serde(default, skip_serializing_if = "is_default")]
    pub timing: Timing,
    /// Keys of angular velocity, which replace a ball's roll on this segment.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub spin: Vec<SpinKey>,
}

/// The spacing of a Catmull-Rom curve's knots.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Knots {
    /// By the root of the distance between points. It never loops within a span.
    #[default]
    Centripetal,
    /// Evenly, as in the classic game spline.
    Uniform,
    /// By the distance between points, which gives rounder turns.
    Chordal,
}

/// A rule, or keys whose value is the share of the length travelled. Past 1, a closed path laps.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(untagged)]
pub(crate) enum Timing {
    Rule(TimingRule),
    Keyed(Vec<ValueKey>),
}

impl Default for Timing {
    fn default() -> Self {
        Self::Rule(TimingRule::Constant)
    }
}

/// Timing that needs no keys.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub(crate) enum TimingRule {
    /// Even speed.
    Constant,
    /// Equal time between points.
    Segments,
}
