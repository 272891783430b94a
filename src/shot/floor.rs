//! The shot's floor: the plane y = 0.

use super::surface::Surface;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// Whether the plane y = 0 is a part of [`Ground::All`](super::Ground::All), and what it is like.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Floor {
    /// It is ground only for an object that names it, and is then plain. In a file this is `false`.
    Off,
    /// In a file this is the surface, or `true` for a plain one.
    On(Surface),
}

impl Default for Floor {
    fn default() -> Self {
        Self::On(Surface::PLAIN)
    }
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(untagged)]
#[schemars(inline)]
pub(super) enum SavedFloor {
    Switch(bool),
    Surface(Surface),
}

impl From<SavedFloor> for Floor {
    fn from(saved: SavedFloor) -> Self {
        match saved {
            SavedFloor::Switch(false) => Self::Off,
            SavedFloor::Switch(true) => Self::default(),
            SavedFloor::Surface(surface) => Self::On(surface),
        }
    }
}

impl From<Floor> for SavedFloor {
    fn from(floor: Floor) -> Self {
        match floor {
            Floor::Off => Self::Switch(false),
            Floor::On(surface) => Self::Surface(surface),
        }
    }
}
