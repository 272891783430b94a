//! Many of one object or set, which stay one thing to edit.

use super::check::{SHARES, SIZES, bounded, each, no_more_than, not_empty, number, numbers, within};
use super::color::Color;
use super::defaults::is_default;
use super::fields::{Field, FileUse, fields};
use super::import::check_local_file;
use crate::error::{Error, Locate, Result};
use crate::limits;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use std::ops::RangeInclusive;

/// Copies that take the place of an object or a set. Copy n, from 1, is named `NAME n`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Copies {
    /// How many there are. It is left out, or 0, for a path whose `spacing` says.
    #[serde(default, skip_serializing_if = "is_default")]
    #[schemars(range(max = limits::OBJECTS))]
    pub count: u32,
    /// How far each is from the one before, in its parent's space.
    #[serde(default, skip_serializing_if = "is_default")]
    pub offset: [f64; 3],
    /// How many frames each is later than the one before. With a delay, one that has not begun is not seen or met.
    #[serde(default, skip_serializing_if = "is_default")]
    #[schemars(transform = bounded(Copies::DELAYS))]
    pub delay: f64,
    /// The pattern that they stand in. A set's pattern turns with it about the upright.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub layout: Option<Layout>,
    /// The sizes of a box round the start, through which they are scattered, clear of each other.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schemars(transform = bounded(Copies::FILLS))]
    pub fill: Option<[f64; 3]>,
    /// The share by which each one's launch may differ.
    #[serde(default, skip_serializing_if = "is_default")]
    #[schemars(transform = bounded(SHARES))]
    pub spread: f64,
    /// The share by which each may be larger or smaller. Its mass goes with its volume.
    #[serde(default, skip_serializing_if = "is_default")]
    #[schemars(transform = bounded(Copies::SIZE_SPREADS))]
    pub size_spread: f64,
    /// The degrees by which each copy of a set may be turned, about any axis.
    #[serde(default, skip_serializing_if = "is_default")]
    #[schemars(transform = bounded(Copies::TUMBLES))]
    pub tumble: f64,
    /// They take these in turn.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub colors: Vec<Color>,
    /// Whether each ball shows its number. After 99 they start again from 1.
    #[serde(default, skip_serializing_if = "is_default")]
    pub numbered: bool,
    /// Picks the dice.
    #[serde(default, skip_serializing_if = "is_default")]
    pub seed: u32,
    /// Colours them so that they show an image.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub picture: Option<Picture>,
}

fields!(Copies, |copies| {
    let Copies { picture, .. } = copies;
    let mut fields = Vec::new();
    if let Some(Picture { file, camera, .. }) = picture {
        fields.push(Field::File(FileUse::Image, file));
        fields.extend(IntoIterator::into_iter(camera).map(|camera| Field::Object("camera", camera)));
    }
    fields
});

/// A pattern of copies, which starts from the original's place.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "type", rename_all = "snake_case", deny_unknown_fields)]
#[non_exhaustive]
pub enum Layout {
    /// They fill a row along X, then the rows along Z, and then layers up Y.
    Grid {
        /// Copies in a row.
        #[schemars(range(min = 1))]
        columns: u32,
        /// Rows in a layer. With 1 it is a wall.
        #[schemars(range(min = 1))]
        rows: u32,
        /// From one to the next along each axis.
        spacing: [f64; 3],
        /// Whether every second row is half a step further along X, as bricks and pegs are.
        #[serde(default, skip_serializing_if = "is_default")]
        stagger: bool,
    },
    /// They stand evenly round the original's place, from +X towards -Z. Sets turn as they go.
    Ring {
        /// In metres.
        #[schemars(transform = bounded(SIZES))]
        radius: f64,
    },
    /// A row of one, then of two, and so on, as bowling pins are racked.
    Triangle {
        /// Its x and y lead from one row to the next, and its z from one copy to the next in a row. With a y below
        /// 0 it is a pyramid, whose last row is at the original's height.
        spacing: [f64; 3],
    },
    /// They stand evenly along a centripetal Catmull-Rom curve. Sets turn their X along it.
    Path {
        /// Measured from the original's place.
        #[schemars(length(min = 2))]
        points: Vec<[f64; 3]>,
        /// Whether it returns to its first point.
        #[serde(default, skip_serializing_if = "is_default")]
        closed: bool,
        /// Metres from one to the next, in place of a `count`. There are as many as fit.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        #[schemars(transform = bounded(SIZES))]
        spacing: Option<f64>,
    },
}

/// An image that copies show on one frame, each in one plain colour.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Picture {
    /// A PNG or a JPEG, relative to the shot. It keeps its proportions, and covers the copies.
    pub file: String,
    /// The frame of the scene on which they show it. By default, the last.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub frame: Option<f64>,
    /// The camera that sees it. By default it is seen from +Z.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub camera: Option<String>,
    /// Whether all of it must be seen, as for a logo. Its edges are then drawn out over any copies beyond them.
    #[serde(default, skip_serializing_if = "is_default")]
    pub whole: bool,
}

impl Picture {
    /// One that is seen from +Z, on the last frame.
    pub fn new(file: impl Into<String>) -> Self {
        Self { file: file.into(), frame: None, camera: None, whole: false }
    }
}

impl Copies {
    pub(crate) const DELAYS: RangeInclusive<f64> = 0.0..=1e6;
    pub(crate) const FILLS: RangeInclusive<f64> = 0.0..=1e6;
    pub(crate) const SIZE_SPREADS: RangeInclusive<f64> = 0.0..=0.9;
    pub(crate) const TUMBLES: RangeInclusive<f64> = 0.0..=180.0;

    /// So many, all in the original's place.
    pub fn new(count: u32) -> Self {
        let (offset, delay, layout, fill, spread, size_spread, tumble, colors, numbered, seed, picture) =
            Default::default();
        Self { count, offset, delay, layout, fill, spread, size_spread, tumble, colors, numbered, seed, picture }
    }

    /// How many there are.
    pub fn number(&self) -> usize {
        self.layout.as_ref().and_then(Layout::room).unwrap_or(self.count as usize)
    }

    pub(super) fn validate(&self) -> Result<()> {
        self.layout.iter().try_for_each(Layout::validate).at("layout")?;
        match (self.count, self.layout.as_ref().and_then(Layout::room)) {
            (0, None) => Err(Error::new("there are no copies").with_remedy("Give it a count of 1 or more")),
            (1.., Some(_)) => {
                Err(Error::new("the path's \"spacing\" takes its place").with_remedy("Remove one of the two"))
            }
            _ => no_more_than(&vec![(); self.number()], limits::OBJECTS, "copies")
                .map_err(|it| it.with_remedy("Use fewer")),
        }
        .at("count")?;
        numbers(&self.offset).at("offset")?;
        within(self.delay, Self::DELAYS).at("delay")?;
        self.fill.iter().try_for_each(|fill| each(fill, |size| within(*size, Self::FILLS))).at("fill")?;
        within(self.spread, SHARES).at("spread")?;
        within(self.size_spread, Self::SIZE_SPREADS).at("size_spread")?;
        within(self.tumble, Self::TUMBLES).at("tumble")?;
        no_more_than(&self.colors, limits::OBJECTS, "colours").at("colors")?;
        let picture =
            |it: &Picture| check_local_file(&it.file).at("file").and(it.frame.map_or(Ok(()), number).at("frame"));
        self.picture.iter().try_for_each(picture).at("picture")
    }
}

impl Layout {
    fn validate(&self) -> Result<()> {
        match self {
            Self::Grid { columns, rows, spacing, .. } => {
                within((*columns).into(), 1.0..=limits::OBJECTS as f64).at("columns")?;
                within((*rows).into(), 1.0..=limits::OBJECTS as f64).at("rows")?;
                numbers(spacing).at("spacing")
            }
            Self::Ring { radius } => within(*radius, SIZES).at("radius"),
            Self::Triangle { spacing } => numbers(spacing).at("spacing"),
            Self::Path { points, spacing, .. } => {
                not_empty(points, "two points").at("points")?;
                no_more_than(points, limits::CORNERS, "points")
                    .and_then(|()| each(points, |it| numbers(it)))
                    .at("points")?;
                spacing.map_or(Ok(()), |spacing| within(spacing, SIZES)).at("spacing")?;
                let too_few = || Error::new("it has too few different points").with_remedy("Give it two").at("points");
                self.spline().map(drop).ok_or_else(too_few)
            }
        }
    }
}
