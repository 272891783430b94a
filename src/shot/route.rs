//! A throw's route: what it hits, and in what order.

use super::fields::{Field, fields};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// One thing that a throw hits.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(from = "SavedStep", into = "SavedStep")]
#[schemars(with = "SavedStep")]
#[non_exhaustive]
pub struct RouteStep {
    /// The name of a set, an object or a table, or "floor".
    pub on: String,
    /// Whether it may be hit any number of times in a row, as stairs are.
    pub repeats: bool,
}

impl RouteStep {
    /// One impact.
    pub fn once(on: impl Into<String>) -> Self {
        Self { on: on.into(), repeats: false }
    }

    /// One impact or more.
    pub fn several(on: impl Into<String>) -> Self {
        Self { on: on.into(), repeats: true }
    }
}

fields!(RouteStep, |step| {
    let RouteStep { on, repeats: _ } = step;
    vec![Field::Met(on)]
});

/// The name of a set, an object or a table that is hit once, or "floor".
#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(untagged)]
#[schemars(rename = "RouteStep")]
enum SavedStep {
    Once(String),
    Several(Several),
}

/// One impact or more in a row.
#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(inline)]
struct Several {
    /// The name of what is hit.
    several: String,
}

impl From<SavedStep> for RouteStep {
    fn from(saved: SavedStep) -> Self {
        match saved {
            SavedStep::Once(on) => Self::once(on),
            SavedStep::Several(Several { several }) => Self::several(several),
        }
    }
}

impl From<RouteStep> for SavedStep {
    fn from(RouteStep { on, repeats }: RouteStep) -> Self {
        if repeats { Self::Several(Several { several: on }) } else { Self::Once(on) }
    }
}
