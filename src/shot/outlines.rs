//! Shapes that are made from a flat outline, and the net.

use super::check::{SIZES, bounded, each, no_more_than, numbers, within};
use super::defaults::is_default;
use crate::curve::outline;
use crate::error::{Error, Locate, Result};
use crate::limits;
use glam::DVec2;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use std::ops::RangeInclusive;

const ROUNDS: RangeInclusive<f64> = 0.0..=1e6;

/// A corner of an outline. The last one is joined to the first.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Corner {
    /// Where it is, before it is rounded.
    pub at: [f64; 2],
    /// The radius of the arc that takes its place. That reaches half way along a side at most. By default 0.
    #[serde(default, skip_serializing_if = "is_default")]
    #[schemars(transform = bounded(ROUNDS))]
    pub round: f64,
}

impl Corner {
    /// With a `round` of 0 it is sharp.
    pub fn new(at: [f64; 2], round: f64) -> Self {
        Self { at, round }
    }
}

/// Some corners, as the mathematics takes them.
pub(crate) fn polygon(corners: &[Corner]) -> Vec<(DVec2, f64)> {
    outline::anticlockwise(corners.iter().map(|corner| (corner.at.into(), corner.round)).collect())
}

fn validate_outline(corners: &[Corner]) -> Result<()> {
    no_more_than(corners, limits::CORNERS, "corners")?;
    each(corners, |corner| numbers(&corner.at).at("at").and(within(corner.round, ROUNDS).at("round")))?;
    let points: Vec<DVec2> = polygon(corners).into_iter().map(|(point, _)| point).collect();
    if let Some(DVec2 { x, y }) = outline::crossing(&points) {
        let error = Error::new(format!("it crosses itself, at the side that starts from [{x}, {y}]"));
        return Err(error.with_remedy("List the corners in order round its edge"));
    }
    match outline::area(&points) >= SIZES.start() * SIZES.start() {
        true => Ok(()),
        false => Err(Error::new("it encloses nothing").with_remedy("Give it three corners that are not in a line")),
    }
}

/// A profile that is turned about the Y axis, as on a lathe.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Lathe {
    /// The outline of its material. Each corner is a distance from the axis, and a height.
    #[schemars(length(min = 3))]
    pub profile: Vec<Corner>,
}

impl Lathe {
    /// The corners may run either way round.
    pub fn new(profile: impl IntoIterator<Item = Corner>) -> Self {
        Self { profile: profile.into_iter().collect() }
    }

    pub(super) fn validate(&self) -> Result<()> {
        let beside_axis = |corner: &Corner| match corner.at[0] < 0.0 {
            true => Err(Error::new("it is on the far side of the axis").with_remedy("Give only one half").at("at")),
            false => Ok(()),
        };
        validate_outline(&self.profile).and_then(|()| each(&self.profile, beside_axis)).at("profile")
    }
}

/// An outline on the ground that is raised to a height, with any round holes through it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Extrusion {
    /// Each corner is an x and a z.
    #[schemars(length(min = 3))]
    pub outline: Vec<Corner>,
    /// From its base, at y = 0, to its top.
    #[schemars(transform = bounded(SIZES))]
    pub height: f64,
    /// They lie inside the outline, and clear of each other.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub holes: Vec<Hole>,
}

/// A round hole through an extrusion.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Hole {
    /// The x and the z of its middle.
    pub at: [f64; 2],
    /// In metres.
    #[schemars(transform = bounded(SIZES))]
    pub radius: f64,
}

impl Hole {
    /// `at` is an x and a z.
    pub fn new(at: [f64; 2], radius: f64) -> Self {
        Self { at, radius }
    }
}

impl Extrusion {
    /// With no holes. The corners may run either way round.
    pub fn new(outline: impl IntoIterator<Item = Corner>, height: f64) -> Self {
        Self { outline: outline.into_iter().collect(), height, holes: Vec::new() }
    }

    pub(super) fn validate(&self) -> Result<()> {
        validate_outline(&self.outline).at("outline")?;
        within(self.height, SIZES).at("height")?;
        no_more_than(&self.holes, limits::CORNERS, "holes").at("holes")?;
        let edge = outline::flattened(&polygon(&self.outline));
        self.holes
            .iter()
            .enumerate()
            .try_for_each(|(index, hole)| self.validate_hole(index, hole, &edge).at(index))
            .at("holes")
    }

    fn validate_hole(&self, index: usize, hole: &Hole, edge: &[DVec2]) -> Result<()> {
        numbers(&hole.at).at("at")?;
        within(hole.radius, SIZES).at("radius")?;
        let middle = DVec2::from(hole.at);
        let meets = |other: &Hole| middle.distance(other.at.into()) <= hole.radius + other.radius;
        let cause = if !outline::contains(edge, middle) || outline::distance(edge, middle) <= hole.radius {
            "it is not wholly inside the outline".to_owned()
        } else if let Some(other) = self.holes[..index].iter().position(meets) {
            format!("it runs into holes[{other}]")
        } else {
            return Ok(());
        };
        Err(Error::new(cause).with_remedy("Move it, or make it smaller"))
    }
}

/// An upright sheet that faces Z, and stops a ball softly. Its origin is the middle of its lower edge.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Net {
    /// Its width along X, and its height.
    #[schemars(transform = bounded(SIZES))]
    pub size: [f64; 2],
    /// The furthest that it yields to either side, in metres.
    #[schemars(transform = bounded(Net::GIVES))]
    pub give: f64,
}

impl Net {
    pub(crate) const GIVES: RangeInclusive<f64> = 0.001..=1000.0;

    /// All three are in metres.
    pub fn new(size: [f64; 2], give: f64) -> Self {
        Self { size, give }
    }

    pub(super) fn validate(&self) -> Result<()> {
        each(&self.size, |size| within(*size, SIZES)).at("size")?;
        within(self.give, Self::GIVES).at("give")
    }
}
