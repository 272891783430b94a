//! What an object is.

use super::check::{FIELDS_OF_VIEW, SIZES, bounded};
use super::defaults::is_default;
use super::fields::{Field, FileUse, Property, Unit, fields};
use super::import::{ClipChoice, Forward};
use super::keys::Keyable;
use super::shake::Shake;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use std::ops::RangeInclusive;

/// What an object is.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "type", rename_all = "snake_case", deny_unknown_fields)]
#[non_exhaustive]
pub enum Body {
    /// A chequered ball, or a pool ball.
    #[non_exhaustive]
    Ball {
        /// In metres.
        #[serde(default = "default_radius")]
        radius: Keyable,
        /// The share of its height that it loses, from -2 to 0.9: below zero it stretches. It keeps its
        /// volume, stays upright while it turns, and stays on its ground.
        #[serde(default, skip_serializing_if = "is_default")]
        squash: Keyable,
        /// Squash and stretch that follow its motion, however that is changed.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        rubber: Option<Rubber>,
        /// A glTF file to wear in place of the chequers. It is centred, and scaled to the radius.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        file: Option<String>,
        /// The clips of that file to play. By default, its first.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        clip: Option<ClipChoice>,
        /// Makes it pool ball 1 to 15, the cue ball for 0, or a like ball with a number up to 99. On a table the default is taken from its name.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        #[schemars(transform = bounded(Body::NUMBERS))]
        number: Option<u8>,
        /// The ball that it is painted as, in its colour. By default it is chequered.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pattern: Option<BallKind>,
        /// A PNG or JPEG that wraps it, as a map does a globe, with its middle on +Z.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        texture: Option<String>,
        /// A PNG or JPEG in place of the spot on its +Z, or "stand-in" for one that is built in.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        logo: Option<String>,
        /// In kilograms. By default, that of water. It matters when thrown balls collide.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        #[schemars(transform = bounded(Body::MASSES))]
        mass: Option<f64>,
        /// Its moment of inertia over its mass times its radius squared. By default 0.4, as for a solid ball. A thin
        /// shell has 2/3.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        #[schemars(transform = bounded(Body::INERTIAS))]
        inertia: Option<f64>,
    },
    /// A perspective camera, which looks down its -Z.
    #[non_exhaustive]
    Camera {
        /// The vertical field of view, in degrees.
        #[serde(default = "default_fov")]
        fov: Keyable,
        /// Width over height.
        #[serde(default = "default_aspect", skip_serializing_if = "is_default_aspect")]
        #[schemars(transform = bounded(Body::ASPECTS))]
        aspect: f64,
        /// Noise and jolts, on top of its own motion.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        shake: Option<Shake>,
    },
    /// A paper plane, whose nose is its +Z.
    #[non_exhaustive]
    Plane {
        /// From nose to tail, in metres.
        #[serde(default = "default_length")]
        #[schemars(transform = bounded(SIZES))]
        length: f64,
    },
    /// A model from a glTF file.
    #[non_exhaustive]
    Model {
        /// Relative to the shot.
        file: String,
        /// The way that it faces in its file. That is turned to +Z.
        #[serde(default, skip_serializing_if = "is_default")]
        forward: Forward,
        /// The metres in one of the file's units. By default, 1.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        #[schemars(transform = bounded(SIZES))]
        scale: Option<f64>,
        /// The clips to play. By default, its first.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        clip: Option<ClipChoice>,
    },
    /// A null, which has nothing to see. It carries other things, or is aimed at.
    #[non_exhaustive]
    Empty {},
}

/// How far a ball changes shape. It keeps its volume.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Rubber {
    /// The share of its width that it loses against the surface, at its hardest impact.
    #[serde(default)]
    #[schemars(transform = bounded(Rubber::SQUASHES))]
    pub squash: f64,
    /// The share that it gains along its flight, at its fastest.
    #[serde(default)]
    #[schemars(transform = bounded(Rubber::STRETCHES))]
    pub stretch: f64,
}

impl Rubber {
    pub(crate) const SQUASHES: RangeInclusive<f64> = 0.0..=0.9;
    pub(crate) const STRETCHES: RangeInclusive<f64> = 0.0..=2.0;

    #[cfg(feature = "editor")]
    pub(crate) const CARTOON: Self = Self::new(0.35, 0.2);

    /// Both are shares of its width.
    pub const fn new(squash: f64, stretch: f64) -> Self {
        Self { squash, stretch }
    }
}

/// A ball from a game.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum BallKind {
    /// A glass marble.
    Marble,
    /// A table tennis ball.
    TableTennis,
    /// A tennis ball.
    Tennis,
    /// A golf ball.
    Golf,
    /// A football, or soccer ball.
    Football,
    /// A basketball.
    Basketball,
    /// A beach ball.
    BeachBall,
    /// A ten-pin bowling ball.
    Bowling,
}

fields!(Body, |body, within| match body {
    Body::Ball {
        radius,
        squash,
        file,
        texture,
        logo,
        rubber: _,
        clip: _,
        number: _,
        pattern: _,
        mass: _,
        inertia: _,
    } => {
        let mut fields = vec![Field::Number(Body::RADIUS, radius), Field::Number(Body::SQUASH, squash)];
        fields.extend(IntoIterator::into_iter(file).map(|file| Field::File(FileUse::Model, file)));
        let logo = IntoIterator::into_iter(logo).filter(|logo| **logo != Body::STAND_IN_LOGO);
        fields.extend(IntoIterator::into_iter(texture).chain(logo).map(|file| Field::File(FileUse::Image, file)));
        fields
    }
    Body::Camera { fov, shake, aspect: _ } => {
        [Field::Number(Body::FOV, fov)].into_iter().chain(IntoIterator::into_iter(shake).flat_map(within)).collect()
    }
    Body::Plane { length: _ } | Body::Empty {} => Vec::new(),
    Body::Model { file, forward: _, scale: _, clip: _ } => vec![Field::File(FileUse::Model, file)],
});

impl Body {
    pub(crate) const RADIUS: &Property = &Property::new("radius", "Radius", Unit::Size, SIZES, "In metres");
    pub(crate) const SQUASH: &Property = &Property::new(
        "squash",
        "Squash",
        Unit::Ratio,
        -2.0..=0.9,
        "The share of its height that it loses. Below zero it stretches",
    );
    pub(crate) const FOV: &Property =
        &Property::new("fov", "Field of view", Unit::Lens, FIELDS_OF_VIEW, "From the top of the picture to the bottom");

    pub(crate) const STAND_IN_LOGO: &str = "stand-in";

    pub(super) const NUMBERS: RangeInclusive<f64> = 0.0..=99.0;
    pub(crate) const ASPECTS: RangeInclusive<f64> = 0.01..=100.0;

    pub(crate) const DEFAULT_RADIUS: f64 = 0.5;
    pub(crate) const DEFAULT_INERTIA: f64 = 0.4;
    pub(crate) const INERTIAS: RangeInclusive<f64> = 0.01..=1.0;
    pub(crate) const MASSES: RangeInclusive<f64> = 1e-9..=1e12;
    pub(crate) const DEFAULT_FOV: f64 = 40.0;
    pub(crate) const DEFAULT_ASPECT: f64 = 16.0 / 9.0;
    pub(crate) const DEFAULT_LENGTH: f64 = 1.0;

    /// A chequered ball. Its radius, in metres, is a number or keys.
    pub fn ball(radius: impl Into<Keyable>) -> Self {
        Self::Ball {
            radius: radius.into(),
            squash: Keyable::default(),
            rubber: None,
            file: None,
            clip: None,
            number: None,
            pattern: None,
            texture: None,
            logo: None,
            mass: None,
            inertia: None,
        }
    }

    /// The mass of a ball of water.
    pub(crate) fn default_mass(radius: f64) -> f64 {
        4000.0 / 3.0 * std::f64::consts::PI * radius * radius * radius
    }

    /// A 16:9 camera. Its vertical field of view, in degrees, is a number or keys.
    pub fn camera(fov: impl Into<Keyable>) -> Self {
        Self::Camera { fov: fov.into(), aspect: Self::DEFAULT_ASPECT, shake: None }
    }

    /// A paper plane of this length, in metres.
    pub fn plane(length: f64) -> Self {
        Self::Plane { length }
    }

    /// A null.
    pub fn empty() -> Self {
        Self::Empty {}
    }

    /// A model from a glTF file, which faces +Z.
    pub fn model(file: impl Into<String>) -> Self {
        Self::Model { file: file.into(), forward: Forward::default(), scale: None, clip: None }
    }
}

fn default_radius() -> Keyable {
    Keyable::Fixed(Body::DEFAULT_RADIUS)
}

fn default_fov() -> Keyable {
    Keyable::Fixed(Body::DEFAULT_FOV)
}

fn default_aspect() -> f64 {
    Body::DEFAULT_ASPECT
}

fn is_default_aspect(aspect: &f64) -> bool {
    *aspect == Body::DEFAULT_ASPECT
}

fn default_length() -> f64 {
    Body::DEFAULT_LENGTH
}
