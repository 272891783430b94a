//! A throw: its launch, its aim, and how it flies and bounces.

use super::check::{SHARES, number, numbers, within};
use super::fields::{Field, fields};
use super::hit::Hit;
use super::keys::Target;
use super::marker_links::MarkerLink;
use super::nudges::{Nudge, NudgeLimits};
use super::pins::Pin;
use super::route::RouteStep;
use super::saved_throw::SavedThrow;
use crate::error::{Error, Locate, Result};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use std::ops::RangeInclusive;

/// Each part of a velocity or a spin.
pub(super) const PARTS: RangeInclusive<f64> = -1e5..=1e5;
pub(super) const SPEEDS: RangeInclusive<f64> = 1e-6..=1e5;
/// Of drag and friction.
pub(super) const COEFFICIENTS: RangeInclusive<f64> = 0.0..=100.0;

/// A flight under gravity. On a ground it bounces, skids, rolls and stops.
///
/// It is launched at a `velocity`, or by an `aim`. With neither, the object keeps the velocity that it had.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(try_from = "SavedThrow", into = "SavedThrow")]
#[schemars(with = "SavedThrow")]
#[non_exhaustive]
pub struct BallisticSegment {
    /// What the editor calls it. It changes nothing in the motion.
    pub name: String,
    /// When it is launched. By default, where the segment before ends.
    pub frame: Option<f64>,
    /// The marker that `frame` keeps to.
    pub marker: Option<MarkerLink>,
    /// Where it is launched. By default, where the object then is.
    pub from: Option<[f64; 3]>,
    /// At launch, in metres per second.
    pub velocity: Option<[f64; 3]>,
    /// What it is thrown at, from which its velocity is worked out.
    pub aim: Option<Aim>,
    /// The angular velocity at launch, in radians per second. With no spin of any kind, a ball keeps what it had.
    pub spin: Option<[f64; 3]>,
    /// Turns a second, added to `spin`, the way that it would roll. Backspin is negative.
    pub topspin: Option<f64>,
    /// Turns a second about +Y, added to `spin`. With `lift`, a positive one curls it to its left.
    pub sidespin: Option<f64>,
    /// Per metre. The air slows it by drag * |u| * u, where u is its velocity less the wind.
    pub drag: f64,
    /// Spin curls its flight by lift * (spin x u).
    pub lift: f64,
    /// In metres per second. It acts only through drag and lift.
    pub wind: [f64; 3],
    /// The share of its speed into the ground that a bounce returns. By default 0.6.
    pub restitution: Option<f64>,
    /// The share of its restitution that it loses for each metre a second by which an impact is over 3, down to half.
    pub softening: f64,
    /// The coefficient of sliding friction. By default 0.4.
    pub friction: Option<f64>,
    /// A rolling ball's deceleration, over the normal part of gravity. By default 0.02.
    pub rolling_friction: Option<f64>,
    /// What must happen. The launch's velocity, and its spin if that is not enough, change as little as they can.
    pub pins: Vec<Pin>,
    /// What its first impacts are with, in order. An aim goes by way of these, and meets nothing else before it arrives.
    pub route: Vec<RouteStep>,
    /// How far each impact may be bent, where the launch is not enough for its pins and its route.
    pub nudge: Option<NudgeLimits>,
    /// How its impacts are bent. A search starts from these, so with the ones that were found it needs none.
    pub nudges: Vec<Nudge>,
    /// The bat that sends it off, which is keyed to meet it.
    pub hit: Option<Hit>,
}

/// A target, and which of the flights through it a throw takes.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Aim {
    /// What it passes through. An object may be moving.
    pub to: Target,
    /// What sets the flight.
    pub by: AimBy,
}

/// What sets the flight to a target.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum AimBy {
    /// The speed at launch, in metres per second, and which of the two flights at that speed it takes.
    Speed(f64, ThrowArc),
    /// The world height at which it tops out. It arrives falling.
    Apex(f64),
    /// The frame on which it arrives, and the marker that this keeps to.
    Arrival(f64, Option<MarkerLink>),
    /// It arrives as the next segment takes over. This aim holds together with any pins, which the others give way to.
    Next,
}

/// One of the two flights that reach a target at a given speed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum ThrowArc {
    /// The quicker one.
    #[default]
    Low,
    /// The lob.
    High,
}

fields!(BallisticSegment, |throw, within| {
    let BallisticSegment { aim, pins, route, hit, .. } = throw;
    let to = IntoIterator::into_iter(aim).map(|Aim { to, by: _ }| Field::Target("to", to));
    let route = IntoIterator::into_iter(route).flat_map(within);
    to.chain(IntoIterator::into_iter(pins).flat_map(within))
        .chain(route)
        .chain(IntoIterator::into_iter(hit).flat_map(within))
        .collect()
});

impl Aim {
    /// Through `to`, on the flight that `by` picks.
    pub fn new(to: Target, by: AimBy) -> Self {
        Self { to, by }
    }

    /// The fault of a throw that is aimed in no one way.
    pub(super) fn fault(cause: impl Into<String>) -> Error {
        Error::new(cause.into())
            .with_remedy("Aim with \"velocity\", or with \"to\" and one of \"speed\", \"apex\" and \"arrive\"")
    }
}

impl AimBy {
    /// Its name in the file.
    pub(crate) fn field(&self) -> &'static str {
        match self {
            Self::Speed(..) => "speed",
            Self::Apex(_) => "apex",
            Self::Arrival(..) | Self::Next => "arrive",
        }
    }

    fn validate(&self) -> Result<()> {
        match *self {
            Self::Speed(speed, _) => within(speed, SPEEDS),
            Self::Apex(value) | Self::Arrival(value, _) => number(value),
            Self::Next => Ok(()),
        }
        .at(self.field())
    }
}

impl BallisticSegment {
    /// Takes another throw's air, bounce and friction.
    pub(crate) fn behave_like(&mut self, other: &Self) {
        (self.drag, self.lift, self.wind) = (other.drag, other.lift, other.wind);
        (self.restitution, self.softening) = (other.restitution, other.softening);
        (self.friction, self.rolling_friction) = (other.friction, other.rolling_friction);
    }

    pub(crate) const DEFAULT_RESTITUTION: f64 = 0.6;
    pub(crate) const DEFAULT_FRICTION: f64 = 0.4;
    pub(crate) const DEFAULT_ROLLING_FRICTION: f64 = 0.02;
    /// Of topspin and sidespin, in turns a second.
    pub(crate) const SPIN_RATES: RangeInclusive<f64> = -1e4..=1e4;

    /// What it is aimed at.
    pub(crate) fn target(&self) -> Option<&Target> {
        self.aim.as_ref().map(|aim| &aim.to)
    }

    /// Whether its launch may have to be sought.
    pub(crate) fn is_directed(&self) -> bool {
        !self.pins.is_empty() || !self.route.is_empty()
    }

    /// Its aim, unless pins take the place of that. It is then only where their search starts.
    pub(crate) fn binding_aim(&self) -> Option<&Aim> {
        self.aim.as_ref().filter(|aim| self.pins.is_empty() || aim.by == AimBy::Next)
    }

    /// The height of its apex, if it is aimed by that.
    pub(crate) fn apex_mut(&mut self) -> Option<&mut f64> {
        if let Some(Aim { by: AimBy::Apex(apex), .. }) = &mut self.aim { Some(apex) } else { None }
    }

    /// Whether it says how the ball spins. If not, the ball keeps the spin that it had.
    pub(crate) fn has_own_spin(&self) -> bool {
        self.spin.is_some() || self.topspin.is_some() || self.sidespin.is_some()
    }

    /// Launches it at this velocity, in place of any other aim.
    pub(crate) fn set_velocity(&mut self, velocity: [f64; 3]) {
        (self.aim, self.velocity) = (None, Some(velocity));
    }

    /// Lets the ball keep the spin that it had.
    #[cfg(feature = "editor")]
    pub(crate) fn clear_spin(&mut self) {
        (self.spin, self.topspin, self.sidespin) = (None, None, None);
    }

    /// All that it says of how it sets off, for telling whether an edit has changed that.
    #[cfg(feature = "editor")]
    pub(crate) fn launch_settings(&self) -> impl PartialEq + use<> {
        (self.velocity, self.aim.clone(), self.spin, self.topspin, self.sidespin, self.nudges.clone())
    }

    pub(super) fn validate(&self) -> Result<()> {
        if self.velocity.is_some() && self.aim.is_some() {
            return Err(Aim::fault("it has both \"velocity\" and \"to\""));
        }
        self.aim.iter().try_for_each(|aim| aim.by.validate())?;
        self.nudge.iter().try_for_each(NudgeLimits::validate).at("nudge")?;
        Nudge::validate_all(&self.nudges).at("nudges")?;
        numbers(&self.from.unwrap_or_default()).at("from")?;
        for (name, rate) in [("velocity", self.velocity), ("spin", self.spin), ("wind", Some(self.wind))] {
            rate.unwrap_or_default().iter().try_for_each(|part| within(*part, PARTS)).at(name)?;
        }
        let ranged = [
            ("topspin", self.topspin, Self::SPIN_RATES),
            ("sidespin", self.sidespin, Self::SPIN_RATES),
            ("drag", Some(self.drag), COEFFICIENTS),
            ("lift", Some(self.lift), SHARES),
            ("restitution", self.restitution, SHARES),
            ("softening", Some(self.softening), SHARES),
            ("friction", self.friction, COEFFICIENTS),
            ("rolling_friction", self.rolling_friction, COEFFICIENTS),
        ];
        ranged
            .into_iter()
            .try_for_each(|(name, value, range)| value.map_or(Ok(()), |value| within(value, range)).at(name))
    }
}
