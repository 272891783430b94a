//! What a thing is like to hit and to roll on.

use super::check::{bounded, within};
use super::defaults::is_default;
use crate::error::{Locate, Result};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use std::ops::RangeInclusive;

/// How a set, an object or the floor changes the bounce and the friction of a thrown ball that meets it.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Surface {
    /// Multiplies the ball's restitution, up to a restitution of 1. By default 1.
    #[serde(skip_serializing_if = "is_one")]
    #[schemars(transform = bounded(Surface::FACTORS))]
    pub bounce: f64,
    /// Multiplies the ball's friction. By default 1.
    #[serde(skip_serializing_if = "is_one")]
    #[schemars(transform = bounded(Surface::FACTORS))]
    pub grip: f64,
    /// Multiplies the ball's rolling friction. By default 1.
    #[serde(skip_serializing_if = "is_one")]
    #[schemars(transform = bounded(Surface::FACTORS))]
    pub brake: f64,
    /// Metres per second that an impact adds along the normal, as a pinball bumper does. By default 0.
    #[serde(skip_serializing_if = "is_default")]
    #[schemars(transform = bounded(Surface::KICKS))]
    pub kick: f64,
}

fn is_one(factor: &f64) -> bool {
    *factor == 1.0
}

impl Default for Surface {
    fn default() -> Self {
        Self::PLAIN
    }
}

impl Surface {
    /// It leaves a ball's own bounce and friction as they are.
    pub const PLAIN: Self = Self { bounce: 1.0, grip: 1.0, brake: 1.0, kick: 0.0 };
    /// A ball skids a long way before it rolls, and hardly slows.
    pub const ICE: Self = Self { grip: 0.05, brake: 0.1, ..Self::PLAIN };
    /// A ball lands with a thud, and soon stops.
    pub const SAND: Self = Self { bounce: 0.15, grip: 2.0, brake: 10.0, ..Self::PLAIN };
    /// A ball does not bounce off it at all.
    pub const DEAD_WALL: Self = Self { bounce: 0.0, ..Self::PLAIN };
    /// A ball leaves it faster than it came.
    pub const BUMPER: Self = Self { kick: 2.0, ..Self::PLAIN };

    pub(crate) const FACTORS: RangeInclusive<f64> = 0.0..=1000.0;
    /// In metres per second.
    pub(crate) const KICKS: RangeInclusive<f64> = 0.0..=1000.0;

    pub(super) fn validate(&self) -> Result<()> {
        let Self { bounce, grip, brake, kick } = *self;
        within(bounce, Self::FACTORS).at("bounce")?;
        within(grip, Self::FACTORS).at("grip")?;
        within(brake, Self::FACTORS).at("brake")?;
        within(kick, Self::KICKS).at("kick")
    }
}
