//! A set that is put together from several shapes.

use super::check::{ANGLES, each, no_more_than, not_empty, numbers, within};
use super::color::Color;
use super::copies::Copies;
use super::defaults::is_default;
use super::set_shapes::SetShape;
use super::surface::Surface;
use crate::error::{Error, Locate, Result};
use crate::limits;
use glam::{DQuat, EulerRot};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// One shape in a set that has several.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Piece {
    /// What the editor calls it.
    #[serde(default, skip_serializing_if = "is_default")]
    pub name: String,
    /// Any built-in shape but `pieces`, as in `{"box": [1, 1, 1]}`.
    pub shape: SetShape,
    /// Where its origin is, in the set's own space.
    #[serde(default, skip_serializing_if = "is_default")]
    pub position: [f64; 3],
    /// Degrees about X, then Y, then Z.
    #[serde(default, skip_serializing_if = "is_default")]
    pub angles: [f64; 3],
    /// By default, the set's.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub color: Option<Color>,
    /// It takes the place of the set's.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub surface: Option<Surface>,
    /// Whether it is met. By default it is.
    #[serde(default = "yes", skip_serializing_if = "is_yes")]
    pub solid: bool,
    /// Whether it is seen. By default it is.
    #[serde(default = "yes", skip_serializing_if = "is_yes")]
    pub visible: bool,
    /// Repeats it, by a `count`, an `offset` and a `layout`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub copies: Option<Copies>,
}

fn yes() -> bool {
    true
}

fn is_yes(flag: &bool) -> bool {
    *flag
}

impl Piece {
    /// One that is solid, is seen, and is not turned.
    pub fn new(name: impl Into<String>, shape: SetShape, position: [f64; 3]) -> Self {
        let (angles, color, surface, copies) = Default::default();
        Self { name: name.into(), shape, position, angles, color, surface, solid: true, visible: true, copies }
    }

    pub(crate) fn rotation(&self) -> DQuat {
        let [x, y, z] = self.angles.map(f64::to_radians);
        DQuat::from_euler(EulerRot::ZYX, z, y, x)
    }

    /// How often it is in its set.
    pub(super) fn count(&self) -> usize {
        self.copies.as_ref().map_or(1, Copies::number)
    }

    fn validate(&self) -> Result<()> {
        if matches!(self.shape, SetShape::File(_) | SetShape::Pieces(_)) {
            let error = Error::new("a piece cannot be a file, or have pieces");
            return Err(error.with_remedy("Make it a set of its own").at("shape"));
        }
        self.shape.validate().at("shape")?;
        numbers(&self.position).at("position")?;
        each(&self.angles, |angle| within(*angle, ANGLES)).at("angles")?;
        self.surface.iter().try_for_each(Surface::validate).at("surface")?;
        let Some(copies) = &self.copies else { return Ok(()) };
        copies.validate().at("copies")?;
        let plain = Copies { offset: copies.offset, layout: copies.layout.clone(), ..Copies::new(copies.count) };
        match *copies == plain {
            true => Ok(()),
            false => Err(Error::new("the copies of a piece have only a count, an offset and a layout")
                .with_remedy("Remove the rest")
                .at("copies")),
        }
    }
}

pub(super) fn validate_pieces(pieces: &[Piece]) -> Result<()> {
    not_empty(pieces, "a piece")?;
    no_more_than(pieces, limits::CORNERS, "pieces")?;
    each(pieces, Piece::validate)
}
