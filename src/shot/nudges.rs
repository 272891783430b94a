//! Nudges, which bend a throw's impacts by less than a viewer can see.

use super::check::{bounded, each, no_more_than, numbers, within};
use super::defaults::is_default;
use crate::error::{Error, Locate, Result};
use crate::limits;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use std::collections::BTreeSet;
use std::ops::RangeInclusive;

/// How far each impact of a throw may be bent, where its launch alone cannot meet its pins and its route.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct NudgeLimits {
    /// How far its normal may be turned. By default 3.
    #[schemars(transform = bounded(NudgeLimits::DEGREES))]
    pub degrees: f64,
    /// The share of itself by which its restitution may change. By default 0.05.
    #[schemars(transform = bounded(NudgeLimits::BOUNCES))]
    pub bounce: f64,
}

impl Default for NudgeLimits {
    fn default() -> Self {
        Self::new(3.0, 0.05)
    }
}

impl NudgeLimits {
    pub(crate) const DEGREES: RangeInclusive<f64> = 0.0..=45.0;
    pub(crate) const BOUNCES: RangeInclusive<f64> = 0.0..=1.0;

    /// So many degrees, and that share of the restitution.
    pub fn new(degrees: f64, bounce: f64) -> Self {
        Self { degrees, bounce }
    }

    pub(super) fn validate(&self) -> Result<()> {
        within(self.degrees, Self::DEGREES).at("degrees")?;
        within(self.bounce, Self::BOUNCES).at("bounce")
    }
}

/// How one impact is bent.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Nudge {
    /// Which of the throw's impacts it is, counting from 1.
    #[schemars(transform = bounded(Nudge::IMPACTS))]
    pub impact: u32,
    /// How far its normal is turned.
    #[serde(default)]
    #[schemars(transform = bounded(NudgeLimits::DEGREES))]
    pub degrees: f64,
    /// The direction in the world towards which that normal leans.
    #[serde(default, skip_serializing_if = "is_default")]
    pub towards: [f64; 3],
    /// The share of itself by which its restitution changes. That never goes above 1.
    #[serde(default)]
    #[schemars(transform = bounded(Nudge::BOUNCES))]
    pub bounce: f64,
}

impl Nudge {
    const IMPACTS: RangeInclusive<f64> = 1.0..=limits::DIRECTED_IMPACTS as f64;
    const BOUNCES: RangeInclusive<f64> = -1.0..=1.0;

    /// As in "1.2°, -3.4% bounce".
    #[cfg(feature = "editor")]
    pub(crate) fn description(&self) -> String {
        format!("{:.2}°, {:+.1}% bounce", self.degrees, 100.0 * self.bounce)
    }

    pub(super) fn validate_all(nudges: &[Self]) -> Result<()> {
        no_more_than(nudges, limits::DIRECTED_IMPACTS, "nudges").map_err(|error| error.with_remedy("Remove some"))?;
        each(nudges, |nudge| {
            within(nudge.impact.into(), Self::IMPACTS).at("impact")?;
            within(nudge.degrees, NudgeLimits::DEGREES).at("degrees")?;
            numbers(&nudge.towards).at("towards")?;
            within(nudge.bounce, Self::BOUNCES).at("bounce")
        })?;
        let mut seen = BTreeSet::new();
        nudges.iter().position(|nudge| !seen.insert(nudge.impact)).map_or(Ok(()), |index| {
            Err(Error::new(format!("impact {} is nudged twice", nudges[index].impact))
                .with_remedy("Remove one")
                .at(index))
        })
    }
}
