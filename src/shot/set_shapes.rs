//! The shapes that a set can have.

use super::check::{ANGLES, SIZES, bounded, each, numbers, within};
use super::defaults::is_default;
use super::import::check_file_field;
use super::outlines::{Extrusion, Lathe, Net};
use super::pieces::{Piece, validate_pieces};
use crate::error::{Error, Locate, Result};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use std::ops::RangeInclusive;

/// What a set is.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum SetShape {
    /// A glTF file, relative to the shot.
    File(String),
    /// The sizes of a box along X, Y and Z. Its origin is the middle of its base.
    #[serde(rename = "box")]
    Cuboid(#[schemars(transform = bounded(SIZES))] [f64; 3]),
    /// The sizes of a wedge that is high at -X and falls to nothing at +X. Its origin is the middle of its base.
    Ramp(#[schemars(transform = bounded(SIZES))] [f64; 3]),
    /// The sizes of a house, whose ridge runs along Z and whose door is at +Z. Its origin is the middle of its base.
    House(#[schemars(transform = bounded(SIZES))] [f64; 3]),
    /// A flight of stairs.
    Stairs(Stairs),
    /// An upright, solid cylinder.
    Cylinder(RoundSize),
    /// A bowl, which is half a ball if its height is its radius.
    Bowl(RoundSize),
    /// A cup with a flat floor.
    Cup(RoundSize),
    /// A funnel.
    Funnel(Funnel),
    /// A channel, a tube or rails along a curve.
    Track(Track),
    /// A profile that is turned about the Y axis.
    Lathe(Lathe),
    /// An outline on the ground that is raised to a height, with any round holes.
    Extrusion(Extrusion),
    /// A sheet that yields, and stops a ball softly.
    Net(Net),
    /// Several shapes, which move as one.
    Pieces(Vec<Piece>),
}

impl SetShape {
    /// The name of its file, if it is from one.
    pub fn file(&self) -> Option<&str> {
        if let Self::File(file) = self { Some(file) } else { None }
    }

    /// Its track, if it is one.
    pub fn track(&self) -> Option<&Track> {
        if let Self::Track(track) = self { Some(track) } else { None }
    }

    /// Its track, if it is one, to be changed.
    pub fn track_mut(&mut self) -> Option<&mut Track> {
        if let Self::Track(track) = self { Some(track) } else { None }
    }

    pub(super) fn validate(&self) -> Result<()> {
        let sizes = |sizes: &[f64; 3]| each(sizes, |size| within(*size, SIZES));
        match self {
            Self::File(file) => check_file_field(file),
            Self::Cuboid(size) => sizes(size).at("box"),
            Self::Ramp(size) => sizes(size).at("ramp"),
            Self::House(size) => sizes(size).at("house"),
            Self::Stairs(stairs) => stairs.validate().at("stairs"),
            Self::Cylinder(size) => size.validate().at("cylinder"),
            Self::Bowl(size) => size.validate().at("bowl"),
            Self::Cup(size) => size.validate().at("cup"),
            Self::Funnel(funnel) => funnel.validate().at("funnel"),
            Self::Track(track) => track.validate().at("track"),
            Self::Lathe(lathe) => lathe.validate().at("lathe"),
            Self::Extrusion(extrusion) => extrusion.validate().at("extrusion"),
            Self::Net(net) => net.validate().at("net"),
            Self::Pieces(pieces) => validate_pieces(pieces).at("pieces"),
        }
    }

    /// Adds up a number over its pieces and their copies, or gives its own.
    fn total(&self, of: impl Fn(&Self) -> usize) -> usize {
        let Self::Pieces(pieces) = self else { return of(self) };
        pieces.iter().map(|piece| piece.count().saturating_mul(of(&piece.shape))).fold(0, usize::saturating_add)
    }

    /// Whether it is past the limits for a whole shot.
    pub(crate) fn is_too_large(&self) -> bool {
        self.entries() > crate::limits::PIECES || self.curved_pieces() > crate::limits::CURVED_PIECES
    }

    pub(crate) fn nets(&self) -> usize {
        self.total(|shape| usize::from(matches!(shape, Self::Net(_))))
    }

    /// What it counts for against [`limits::PIECES`](crate::limits::PIECES).
    pub(super) fn entries(&self) -> usize {
        self.total(|shape| match shape {
            Self::Lathe(lathe) => lathe.profile.len() / 4 + 1,
            Self::Extrusion(it) => it.outline.len() / 4 + it.holes.len() + 1,
            Self::Track(track) => 8 * track.points.len() + track.posts.map_or(0, |_| 64),
            Self::Stairs(stairs) => stairs.steps.into(),
            Self::File(_)
            | Self::Cuboid(_)
            | Self::Ramp(_)
            | Self::House(_)
            | Self::Cylinder(_)
            | Self::Bowl(_)
            | Self::Cup(_)
            | Self::Funnel(_)
            | Self::Net(_)
            | Self::Pieces(_) => 1,
        })
    }

    /// What it counts for against [`limits::CURVED_PIECES`](crate::limits::CURVED_PIECES).
    pub(super) fn curved_pieces(&self) -> usize {
        self.total(|shape| match shape {
            Self::File(_) | Self::Cuboid(_) | Self::Ramp(_) | Self::Pieces(_) => 0,
            Self::Stairs(stairs) => usize::from(stairs.steps / 100),
            Self::House(_) | Self::Cylinder(_) | Self::Bowl(_) | Self::Cup(_) | Self::Funnel(_) | Self::Net(_) => 1,
            Self::Track(track) => track.points.len(),
            Self::Lathe(lathe) => lathe.profile.len() / 8 + 1,
            Self::Extrusion(it) => (it.outline.len() + it.holes.len()) / 8 + 1,
        })
    }
}

/// A flight of stairs that is high at -X. Its origin is the middle of its base.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Stairs {
    /// The whole flight, along X, Y and Z.
    #[schemars(transform = bounded(SIZES))]
    pub size: [f64; 3],
    /// How many treads it has, with the top one.
    #[schemars(transform = bounded(Stairs::STEPS))]
    pub steps: u16,
}

impl Stairs {
    pub(crate) const STEPS: RangeInclusive<f64> = 1.0..=1000.0;

    /// A flight of this size in all, with this many treads.
    pub fn new(size: [f64; 3], steps: u16) -> Self {
        Self { size, steps }
    }

    pub(super) fn validate(&self) -> Result<()> {
        each(&self.size, |size| within(*size, SIZES)).at("size")?;
        within(self.steps.into(), Self::STEPS).at("steps")
    }
}

/// The size of a cylinder, a bowl or a cup. Its origin is the middle of its base.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct RoundSize {
    /// Of a bowl or a cup, that inside its rim.
    #[schemars(transform = bounded(SIZES))]
    pub radius: f64,
    /// From its base to its top.
    #[schemars(transform = bounded(SIZES))]
    pub height: f64,
}

impl RoundSize {
    /// Both are in metres.
    pub fn new(radius: f64, height: f64) -> Self {
        Self { radius, height }
    }

    pub(super) fn validate(&self) -> Result<()> {
        within(self.radius, SIZES).at("radius")?;
        within(self.height, SIZES).at("height")
    }
}

/// A funnel, which curves down to an upright spout. Its origin is the middle of the spout's end.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Funnel {
    /// Inside its rim.
    #[schemars(transform = bounded(SIZES))]
    pub radius: f64,
    /// From the end of its spout to its rim.
    #[schemars(transform = bounded(SIZES))]
    pub height: f64,
    /// The radius inside its spout.
    #[schemars(transform = bounded(SIZES))]
    pub hole: f64,
}

impl Funnel {
    /// All three are in metres. `hole` is the radius of its spout.
    pub fn new(radius: f64, height: f64, hole: f64) -> Self {
        Self { radius, height, hole }
    }

    pub(super) fn validate(&self) -> Result<()> {
        RoundSize::new(self.radius, self.height).validate()?;
        within(self.hole, SIZES).at("hole")?;
        if self.hole > self.radius {
            return Err(Error::new("the hole is wider than the rim").with_remedy("Make it smaller").at("hole"));
        }
        Ok(())
    }
}

/// A track for balls, along a centripetal Catmull-Rom curve. It keeps level through turns, and goes over in a loop.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Track {
    /// What a ball runs in or on.
    #[serde(default, skip_serializing_if = "is_default")]
    pub profile: TrackProfile,
    /// Inside a channel or a tube, or across a wall. Rails are half this far apart.
    #[schemars(transform = bounded(SIZES))]
    pub width: f64,
    /// Of a channel's or a tube's wall, or of each rail. A wall is this high. By default it goes with the width, and a
    /// tube has no outside.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schemars(transform = bounded(SIZES))]
    pub thickness: Option<f64>,
    /// Metres between the posts that hold it up from the floor. By default it has none.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schemars(transform = bounded(SIZES))]
    pub posts: Option<f64>,
    /// Whether it returns to its first point.
    #[serde(default, skip_serializing_if = "is_default")]
    pub closed: bool,
    /// The middle of its floor passes through these.
    #[schemars(length(min = 2))]
    pub points: Vec<TrackPoint>,
}

/// The cross-section of a track.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum TrackProfile {
    /// Half a pipe.
    #[default]
    Channel,
    /// Two round rails.
    Rails,
    /// A whole pipe.
    Tube,
    /// A solid bar that stands on the curve: a wall if it is narrow, and a road if it is wide.
    Wall,
}

/// A point that a track passes through.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct TrackPoint {
    /// In the set's own space.
    pub at: [f64; 3],
    /// In degrees. Above zero it leans to the right, as seen by a ball that goes from the first point to the last.
    #[serde(default, skip_serializing_if = "is_default")]
    #[schemars(transform = bounded(ANGLES))]
    pub bank: f64,
}

impl Track {
    /// A channel of this width through these points, with no banking.
    pub fn new(width: f64, points: impl IntoIterator<Item = impl Into<[f64; 3]>>) -> Self {
        let points = points.into_iter().map(|at| TrackPoint { at: at.into(), bank: 0.0 }).collect();
        Self { profile: TrackProfile::default(), width, thickness: None, posts: None, closed: false, points }
    }

    pub(super) fn validate(&self) -> Result<()> {
        within(self.width, SIZES).at("width")?;
        self.thickness.map_or(Ok(()), |thickness| within(thickness, SIZES)).at("thickness")?;
        self.posts.map_or(Ok(()), |posts| within(posts, SIZES)).at("posts")?;
        each(&self.points, |point| numbers(&point.at).at("at").and(within(point.bank, ANGLES).at("bank")))
            .at("points")?;
        if self.distinct_points().len() < if self.closed { 3 } else { 2 } {
            return Err(Error::new("it has too few different points")
                .with_remedy("Give a track two, or three if it is closed")
                .at("points"));
        }
        Ok(())
    }

    /// Its points and their banks. One that is repeated in a row counts once.
    pub(crate) fn distinct_points(&self) -> Vec<(glam::DVec3, f64)> {
        let same = |a: glam::DVec3, b: glam::DVec3| a.distance(b) <= 1e-9 * (1.0 + a.length());
        let mut points: Vec<_> = self.points.iter().map(|point| (point.at.into(), point.bank)).collect();
        points.dedup_by(|a, b| same(a.0, b.0));
        while self.closed && points.len() > 1 && same(points[0].0, points[points.len() - 1].0) {
            points.pop();
        }
        points
    }
}
