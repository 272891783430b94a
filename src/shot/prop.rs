//! What makes a set a prop: something that falls, is pushed and pushes.

use super::check::{bounded, direction, number, numbers, within};
use super::defaults::is_default;
use super::set::Set;
use crate::error::{Error, Locate, Result};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use std::ops::RangeInclusive;

/// An axle that holds a prop where it is placed, and lets it turn. It goes with the prop's parent.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Hinge {
    /// A point on the axle, in the prop's own space.
    pub at: [f64; 3],
    /// The direction of the axle, in the prop's own space. Angles are anticlockwise, seen from its tip.
    pub axis: [f64; 3],
    /// The least and the most that it turns from where it is placed, in degrees. By default it turns for ever.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schemars(transform = bounded(Hinge::ANGLES))]
    pub limits: Option<[f64; 2]>,
    /// The torque that pulls it to `rest`, in newton metres for each radian. By default 0.
    #[serde(default, skip_serializing_if = "is_default")]
    #[schemars(transform = bounded(Hinge::TORQUES))]
    pub spring: f64,
    /// The angle at which the spring is slack, in degrees from where it is placed. By default 0.
    #[serde(default, skip_serializing_if = "is_default")]
    #[schemars(transform = bounded(Hinge::ANGLES))]
    pub rest: f64,
    /// The torque that slows it, in newton metres for each radian a second. By default 0.
    #[serde(default, skip_serializing_if = "is_default")]
    #[schemars(transform = bounded(Hinge::TORQUES))]
    pub damping: f64,
}

impl Hinge {
    pub(crate) const ANGLES: RangeInclusive<f64> = -179.0..=179.0;
    pub(crate) const TORQUES: RangeInclusive<f64> = 0.0..=1e12;

    /// One that turns freely.
    pub fn new(at: [f64; 3], axis: [f64; 3]) -> Self {
        Self { at, axis, limits: None, spring: 0.0, rest: 0.0, damping: 0.0 }
    }

    fn validate(&self) -> Result<()> {
        numbers(&self.at).at("at")?;
        direction(&self.axis, "A seesaw that lies along X has [0, 0, 1]").at("axis")?;
        if let Some([least, most]) = self.limits {
            within(least, Self::ANGLES).and(within(most, Self::ANGLES)).at("limits")?;
            if least > 0.0 || most < 0.0 {
                let error = Error::new("they count from where it is placed, so 0 must lie between them");
                return Err(error.with_remedy("Put the lower first, as in [-20, 20]").at("limits"));
            }
        }
        within(self.spring, Self::TORQUES).at("spring")?;
        within(self.rest, Self::ANGLES).at("rest")?;
        within(self.damping, Self::TORQUES).at("damping")
    }
}

impl Set {
    pub(crate) const MASSES: RangeInclusive<f64> = 1e-9..=1e9;

    /// Whether it has a mass, and so is moved by the simulation.
    pub fn is_prop(&self) -> bool {
        self.mass.is_some()
    }

    /// Makes a prop an ordinary set again.
    pub(crate) fn drop_mass(&mut self) {
        (self.mass, self.centre_of_gravity, self.hinge, self.frame) = (None, None, None, None);
    }

    pub(super) fn validate_prop(&self) -> Result<()> {
        let Some(mass) = self.mass else {
            let given = [
                ("hinge", self.hinge.is_some()),
                ("centre_of_gravity", self.centre_of_gravity.is_some()),
                ("frame", self.frame.is_some()),
            ];
            return given.into_iter().find(|(_, is_given)| *is_given).map_or(Ok(()), |(field, _)| {
                Err(Error::new("only a prop has this").with_remedy("Give the set a \"mass\"").at(field))
            });
        };
        within(mass, Self::MASSES).at("mass")?;
        self.centre_of_gravity.iter().try_for_each(|centre| numbers(centre)).at("centre_of_gravity")?;
        self.frame.map_or(Ok(()), number).at("frame")?;
        self.hinge.iter().try_for_each(Hinge::validate).at("hinge")?;
        let error = if self.has_motion() {
            Error::new("a prop is moved by the simulation, and this set has keys")
                .with_remedy("Put the keys on a parent, which carries it until its \"frame\", or remove this")
        } else if self.shape.nets() > 0 {
            Error::new("a net is tied in its place, and cannot be a prop").with_remedy("Remove this, or the net")
        } else {
            return Ok(());
        };
        Err(error.at("mass"))
    }
}
