//! An object: its body and the ground under it.

use super::{Clip, Forward, Keyable, OneOrMany, Orient, Segment, is_default, one_or_many};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// Something that moves.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Object {
    /// Unique in the shot. It names the object in every export.
    pub name: String,
    /// What it is.
    pub body: Body,
    /// Its colour. By default, one from a palette, by its place in the list.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub color: Option<Color>,
    /// What it rolls on. If absent, no ground is known.
    #[serde(default, with = "one_or_many", skip_serializing_if = "Vec::is_empty")]
    #[schemars(with = "Option<OneOrMany<Ground>>")]
    pub ground: Vec<Ground>,
    /// Whether keyed and spline motion changes its y, and only that, to rest on the ground.
    #[serde(default, skip_serializing_if = "is_default")]
    pub stick: bool,
    /// Segments in time order. Each takes over at its first frame.
    pub path: Vec<Segment>,
    /// How it turns. By default a ball rolls, and anything else looks along its path.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub orient: Option<Orient>,
}

impl Object {
    /// The rule that turns it: its own, or its body's default.
    pub fn orient_rule(&self) -> Orient {
        self.orient.clone().unwrap_or_else(|| match self.body {
            Body::Ball { .. } => Orient::Roll(Default::default()),
            _ => Orient::LookAlong(Default::default()),
        })
    }

    /// Its colour, given its place in the shot's list.
    pub fn color_at(&self, index: usize) -> Color {
        self.color.unwrap_or_else(|| self.default_color(index))
    }

    /// Its colour if it is given none.
    pub fn default_color(&self, index: usize) -> Color {
        self.number_at(index).map_or(Color::PALETTE[index % Color::PALETTE.len()], Color::of_pool_ball)
    }
}

/// What an object is.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "type", rename_all = "snake_case", deny_unknown_fields)]
pub(crate) enum Body {
    /// A chequered ball, or a pool ball.
    Ball {
        /// In metres.
        #[serde(default = "default_radius")]
        radius: Keyable,
        /// The share of its height that it loses, from -2 to 0.9: below zero it stretches. It keeps its
        /// volume, stays upright while it turns, and stays on its ground.
        #[serde(default, skip_serializing_if = "is_default")]
        squash: Keyable,
        /// A glTF file to wear in place of the chequers. It is centred, and scaled to the radius.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        file: Option<String>,
        /// The clip of that file to play. By default, its first.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        clip: Option<Clip>,
        /// Makes it pool ball 1 to 15, or the cue ball for 0. On a table the default is taken from its name.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        number: Option<u8>,
    },
    /// A perspective camera, which looks down its -Z.
    Camera {
        /// The vertical field of view, in degrees.
        #[serde(default = "default_fov")]
        fov: Keyable,
        /// Width over height.
        #[serde(default = "default_aspect", skip_serializing_if = "is_default_aspect")]
        aspect: f64,
    },
    /// A paper plane, whose nose is its +Z.
    Plane {
        /// From nose to tail, in metres.
        #[serde(default = "default_length")]
        length: f64,
    },
    /// A model from a glTF file.
    Model {
        /// Relative to the shot.
        file: String,
        /// The way that it faces in its file. That is turned to +Z.
        #[serde(default, skip_serializing_if = "is_default")]
        forward: Forward,
        /// The metres in one of the file's units. By default, 1.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        scale: Option<f64>,
        /// The clip to play. By default, its first.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        clip: Option<Clip>,
    },
}

impl Body {
    pub const DEFAULT_RADIUS: f64 = 0.5;
    pub const SQUASHES: [f64; 2] = [-2.0, 0.9];
    pub const DEFAULT_FOV: f64 = 40.0;
    pub const DEFAULT_ASPECT: f64 = 16.0 / 9.0;
    pub const DEFAULT_LENGTH: f64 = 1.0;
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

/// A surface to roll on.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(untagged)]
pub(crate) enum Ground {
    Named(NamedGround),
    Plane(GroundPlane),
    Set(GroundSet),
}

impl Ground {
    pub const FLOOR: Self = Self::Named(NamedGround::Floor);
}

/// A ground that needs only its name.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub(crate) enum NamedGround {
    /// The plane y = 0.
    Floor,
}

/// An endless plane, solid behind its normal.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct GroundPlane {
    /// Any point on it.
    pub point: [f64; 3],
    /// Points out of the ground. Its length does not matter.
    pub normal: [f64; 3],
}

/// The meshes of a set.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct GroundSet {
    /// The set's name.
    pub set: String,
}

/// An sRGB colour, as "#rrggbb".
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(try_from = "String", into = "String")]
#[schemars(extend("pattern" = "^#[0-9a-fA-F]{6}$"))]
pub(crate) struct Color(pub [u8; 3]);

impl Color {
    pub const PALETTE: [Self; 8] = [
        Self([0xE8, 0x6A, 0x3C]),
        Self([0x3F, 0xB8, 0xAF]),
        Self([0xB5, 0x8C, 0xF0]),
        Self([0xE8, 0x6F, 0xA8]),
        Self([0xA8, 0xC9, 0x4A]),
        Self([0x6C, 0xB8, 0xE0]),
        Self([0xC9, 0x9A, 0x6B]),
        Self([0x8A, 0x93, 0xE8]),
    ];
}

impl TryFrom<String> for Color {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        text.strip_prefix('#')
            .filter(|digits| digits.len() == 6 && digits.bytes().all(|digit| digit.is_ascii_hexdigit()))
            .and_then(|digits| u32::from_str_radix(digits, 16).ok())
            .map(|packed| Self([(packed >> 16) as u8, (packed >> 8) as u8, packed as u8]))
            .ok_or_else(|| format!("\"{text}\" is not a colour such as \"#e86a3c\""))
    }
}

impl From<Color> for String {
    fn from(Color([r, g, b]): Color) -> Self {
        format!("#{r:02x}{g:02x}{b:02x}")
    }
}
