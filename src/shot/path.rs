//! The segments of a path.

use super::defaults::is_default;
use super::fields::{Field, fields};
#[cfg(feature = "editor")]
use super::fields::{HasFields, Reference};
use super::import::FileSegment;
use super::keys::{PositionKey, SpinKey, Timing};
use super::pool::PoolSegment;
use super::rigs::{FollowSegment, OrbitSegment};
use super::throw::BallisticSegment;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// One stretch of an object's path.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "type", rename_all = "snake_case")]
#[non_exhaustive]
#[expect(clippy::large_enum_variant, reason = "a path has few segments, and programs build them with no box")]
pub enum Segment {
    /// Motion keyed by hand.
    Keys(KeysSegment),
    /// A Catmull-Rom curve through points.
    Spline(SplineSegment),
    /// A throw, which bounces, skids, rolls and stops.
    Ballistic(BallisticSegment),
    /// Keeps an offset from another object.
    Follow(FollowSegment),
    /// Circles a point or another object.
    Orbit(OrbitSegment),
    /// Motion from a CSV, a chan or a glTF file.
    File(FileSegment),
    /// A time on a pool table.
    Pool(PoolSegment),
}

fields!(Segment, |segment, within| match segment {
    Segment::Keys(KeysSegment { keys, spin, name: _, cycle: _ }) => vec![Field::Positions(keys), Field::Spins(spin)],
    Segment::Spline(SplineSegment { timing, spin, name: _, frames: _, points: _, closed: _, knots: _, cycle: _ }) => {
        vec![Field::Timing(timing), Field::Spins(spin)]
    }
    Segment::Ballistic(throw) => within(throw),
    Segment::Follow(follow) => within(follow),
    Segment::Orbit(orbit) => within(orbit),
    Segment::File(file) => within(file),
    Segment::Pool(pool) => within(pool),
});

impl Segment {
    /// What the editor calls it. It is empty if it has no name.
    pub fn name(&self) -> &str {
        match self {
            Self::Keys(segment) => &segment.name,
            Self::Spline(segment) => &segment.name,
            Self::Ballistic(segment) => &segment.name,
            Self::Follow(segment) => &segment.name,
            Self::Orbit(segment) => &segment.name,
            Self::File(segment) => &segment.name,
            Self::Pool(segment) => &segment.name,
        }
    }

    pub(crate) fn name_mut(&mut self) -> &mut String {
        match self {
            Self::Keys(segment) => &mut segment.name,
            Self::Spline(segment) => &mut segment.name,
            Self::Ballistic(segment) => &mut segment.name,
            Self::Follow(segment) => &mut segment.name,
            Self::Orbit(segment) => &mut segment.name,
            Self::File(segment) => &mut segment.name,
            Self::Pool(segment) => &mut segment.name,
        }
    }

    /// Moves as `other` does, and keeps its own name.
    pub(crate) fn replace_motion(&mut self, mut other: Self) {
        std::mem::swap(self.name_mut(), other.name_mut());
        *self = other;
    }

    pub(crate) fn throw(&self) -> Option<&BallisticSegment> {
        if let Self::Ballistic(throw) = self { Some(throw) } else { None }
    }

    pub(crate) fn throw_mut(&mut self) -> Option<&mut BallisticSegment> {
        if let Self::Ballistic(throw) = self { Some(throw) } else { None }
    }

    /// Smooth keys, each a frame and a position.
    pub fn keys<P: Into<[f64; 3]>>(keys: impl IntoIterator<Item = (f64, P)>) -> Self {
        let keys = keys.into_iter().map(|(frame, position)| PositionKey::new(frame, position)).collect();
        Self::Keys(KeysSegment { keys, ..KeysSegment::default() })
    }

    /// An open spline through `points`, travelled at an even speed over `frames`.
    pub fn spline<P: Into<[f64; 3]>>(frames: [f64; 2], points: impl IntoIterator<Item = P>) -> Self {
        let points = points.into_iter().map(Into::into).collect();
        Self::Spline(SplineSegment { frames, points, ..SplineSegment::default() })
    }

    /// The first and the last frame of a segment that is drawn by hand. Only a bake knows where the others end.
    pub(crate) fn frames(&self) -> Option<[f64; 2]> {
        match self {
            Self::Keys(segment) => Some(segment.frames()),
            Self::Spline(segment) => Some(segment.frames),
            Self::Ballistic(_) | Self::Follow(_) | Self::Orbit(_) | Self::File(_) | Self::Pool(_) => None,
        }
    }

    pub(crate) fn cycle(&self) -> Option<Cycle> {
        match self {
            Self::Keys(segment) => segment.cycle,
            Self::Spline(segment) => segment.cycle,
            Self::Ballistic(_) | Self::Follow(_) | Self::Orbit(_) | Self::File(_) | Self::Pool(_) => None,
        }
    }

    /// Whether it is a simulation that carries on at the speed and with the spin of the segment before.
    pub(crate) fn takes_over_speed(&self) -> bool {
        match self {
            Self::Ballistic(_) => true,
            Self::Pool(pool) => pool.at.is_none(),
            Self::Keys(_) | Self::Spline(_) | Self::Follow(_) | Self::Orbit(_) | Self::File(_) => false,
        }
    }

    /// Whether it is a throw or pool.
    pub(crate) fn is_simulated(&self) -> bool {
        match self {
            Self::Ballistic(_) | Self::Pool(_) => true,
            Self::Keys(_) | Self::Spline(_) | Self::Follow(_) | Self::Orbit(_) | Self::File(_) => false,
        }
    }

    /// The frame on which it takes over. `None` means where the one before ends, or where a file's motion starts.
    pub(crate) fn first_frame(&self) -> Option<f64> {
        match self {
            Self::Keys(segment) => Some(segment.frames()[0]),
            Self::Spline(segment) => Some(segment.frames[0]),
            Self::Ballistic(segment) => segment.frame,
            Self::Follow(segment) => segment.frame,
            Self::Orbit(segment) => segment.frame,
            Self::File(segment) => segment.frame,
            Self::Pool(segment) => segment.frame,
        }
    }

    /// The name of the table that it is played on.
    pub(crate) fn table(&self) -> Option<&str> {
        if let Self::Pool(segment) = self { Some(&segment.table) } else { None }
    }

    /// The name of the object whose motion it needs.
    #[cfg(feature = "editor")]
    pub(crate) fn target(&self) -> Option<&str> {
        self.references().find_map(|named| if let Reference::Object(name) = named { Some(name) } else { None })
    }
}

impl KeysSegment {
    /// The frames of its first and its last key.
    pub(crate) fn frames(&self) -> [f64; 2] {
        let frames = || self.keys.iter().map(|key| key.frame);
        [frames().reduce(f64::min), frames().reduce(f64::max)].map(Option::unwrap_or_default)
    }
}

/// Motion keyed by hand.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct KeysSegment {
    /// What the editor calls it. It changes nothing in the motion.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub name: String,
    /// At least one.
    #[schemars(length(min = 1))]
    pub keys: Vec<PositionKey>,
    /// Keys of angular velocity, which replace a ball's roll on this segment.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub spin: Vec<SpinKey>,
    /// Plays it again and again, until the next segment. A first segment has always been cycling.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub cycle: Option<Cycle>,
}

/// A Catmull-Rom curve through points.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct SplineSegment {
    /// What the editor calls it. It changes nothing in the motion.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub name: String,
    /// When it starts and ends.
    pub frames: [f64; 2],
    /// A point repeated in a row counts once.
    #[schemars(length(min = 1))]
    pub points: Vec<[f64; 3]>,
    /// Whether it returns to the first point.
    #[serde(default, skip_serializing_if = "is_default")]
    pub closed: bool,
    /// How the curve's shape allows for the spacing of its points.
    #[serde(default, skip_serializing_if = "is_default")]
    pub knots: Knots,
    /// How the object moves along it.
    #[serde(default, skip_serializing_if = "is_default")]
    pub timing: Timing,
    /// Keys of angular velocity, which replace a ball's roll on this segment.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub spin: Vec<SpinKey>,
    /// Plays it again and again, until the next segment. A first segment has always been cycling.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub cycle: Option<Cycle>,
}

/// The spacing of a Catmull-Rom curve's knots.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Knots {
    /// By the root of the distance between points. It never loops within a span.
    #[default]
    Centripetal,
    /// Evenly, as in the classic game spline.
    Uniform,
    /// By the distance between points, which gives rounder turns.
    Chordal,
}

/// How a segment goes on after its end.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Cycle {
    /// It starts again from the same place.
    Repeat,
    /// It starts again from where the last turn ended.
    Offset,
}
