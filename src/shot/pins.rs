//! Pins, which say what must happen in a throw.

use super::check::{number, within};
use super::fields::{Field, fields};
use super::marker_links::MarkerLink;
use super::saved_throw::SavedPin;
use crate::error::{Error, Locate, Result};
use crate::readable::round_to;
use glam::DAffine3;
use serde::{Deserialize, Serialize};
use std::ops::RangeInclusive;

/// Something that must happen in a throw. The launch changes as little as it can to bring that about.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "SavedPin", into = "SavedPin")]
#[non_exhaustive]
pub struct Pin {
    /// Another thrown ball that this is about, which the throw sets moving. Both need `collide`.
    pub ball: Option<String>,
    /// The moment that it is about.
    pub kind: PinKind,
    /// What that impact is with: a set, an object, a table or "floor".
    pub on: Option<String>,
    /// When it happens. A ball may come to rest sooner.
    pub frame: Option<f64>,
    /// The marker that `frame` keeps to.
    pub marker: Option<MarkerLink>,
    /// Where the centre then is, in the world. A null leaves that axis free.
    pub position: [Option<f64>; 3],
    /// Anywhere within this many metres of `position` will do, as in a cup. That is far quicker to find than one spot.
    pub slack: f64,
    /// So many frames either side of `frame` will do.
    pub frame_slack: f64,
}

/// The moment that a pin is about.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum PinKind {
    /// The pin's frame, whatever is happening then.
    #[default]
    Frame,
    /// An impact, counting from 1.
    Bounce(u32),
    /// The first impact with what the pin is `on`.
    Impact,
    /// The top of the arc that ends in this bounce.
    Apex(u32),
    /// Coming to rest.
    Rest,
}

impl PinKind {
    /// As in "bounce 2". Only a pin on a frame is known by its `frame`.
    pub(crate) fn label(self, frame: Option<f64>) -> String {
        match self {
            Self::Frame => format!("frame {}", round_to(frame.unwrap_or_default(), 4)),
            Self::Bounce(count) => format!("bounce {count}"),
            Self::Impact => "impact".to_owned(),
            Self::Apex(count) => format!("apex {count}"),
            Self::Rest => "rest".to_owned(),
        }
    }
}

fields!(Pin, |pin| {
    let Pin { ball, on, .. } = pin;
    let ball = IntoIterator::into_iter(ball).map(|ball| Field::Object("ball", ball));
    ball.chain(IntoIterator::into_iter(on).map(Field::Met)).collect()
});

impl Pin {
    pub(super) const COUNTS: RangeInclusive<f64> = 1.0..=1e4;
    pub(crate) const SLACKS: RangeInclusive<f64> = 0.0..=1e6;

    /// The centre is at `position` on `frame`.
    pub fn on_frame(frame: f64, position: [Option<f64>; 3]) -> Self {
        Self { position, frame: Some(frame), ..Self::default() }
    }

    /// The centre is at `position` at an impact, counting from 1.
    pub fn on_bounce(bounce: u32, position: [Option<f64>; 3]) -> Self {
        Self { position, kind: PinKind::Bounce(bounce), ..Self::default() }
    }

    /// It hits the set, the object or the table with this name, or "floor".
    pub fn on_thing(name: impl Into<String>) -> Self {
        Self { on: Some(name.into()), kind: PinKind::Impact, ..Self::default() }
    }

    /// It comes to rest at `position`.
    pub fn at_rest(position: [Option<f64>; 3]) -> Self {
        Self { position, kind: PinKind::Rest, ..Self::default() }
    }

    /// As in "the pin on bounce 2".
    pub(crate) fn description(&self) -> String {
        let whose = self.ball.as_ref().map_or_else(String::new, |ball| format!(" of \"{ball}\""));
        let article = if matches!(self.kind, PinKind::Rest | PinKind::Impact) { "the " } else { "" };
        let with = self.on.as_ref().map_or_else(String::new, |on| format!(" with \"{on}\""));
        format!("the pin on {article}{}{whose}{with}", self.kind.label(self.frame))
    }

    /// Whether it asks for no place, no time and nothing to hit.
    pub(crate) fn is_empty(&self) -> bool {
        let is_timed = (self.frame.is_some() || self.marker.is_some()) && self.kind != PinKind::Frame;
        self.position == [None; 3] && !is_timed && self.on.is_none()
    }

    /// Moves its place. An axis that is free stays so, or after a turn the axis that then lies nearest to it.
    pub(crate) fn carry(&mut self, by: &DAffine3) {
        let place = by.transform_point3(self.position.map(Option::unwrap_or_default).into());
        let mut position = place.to_array().map(|metres| Some(round_to(metres, 6)));
        for free in (0..3).filter(|axis| self.position[*axis].is_none()) {
            let along = by.matrix3.col(free).abs();
            let nearest =
                (0..3).filter(|axis| position[*axis].is_some()).max_by(|a, b| along[*a].total_cmp(&along[*b]));
            nearest.into_iter().for_each(|axis| position[axis] = None);
        }
        self.position = position;
        self.slack = round_to(self.slack * libm::cbrt(by.matrix3.determinant().abs()), 6);
    }

    pub(super) fn no_one_moment() -> Error {
        Error::new("a pin is about one moment").with_remedy(
            "Give it a \"frame\", or one of \"bounce\", \"apex\" and \"rest\". Only a bounce can be \"on\" something",
        )
    }

    pub(super) fn validate(&self) -> Result<()> {
        match self.kind {
            PinKind::Frame if self.frame.is_none() => return Err(Self::no_one_moment()),
            PinKind::Impact if self.on.is_none() => return Err(Self::no_one_moment()),
            PinKind::Frame | PinKind::Apex(_) | PinKind::Rest if self.on.is_some() => return Err(Self::no_one_moment()),
            _ if self.is_empty() => {
                return Err(Error::new("the pin asks for nothing").with_remedy("Give it a \"position\", or remove it"));
            }
            PinKind::Bounce(count) => within(count.into(), Self::COUNTS).at("bounce")?,
            PinKind::Apex(count) => within(count.into(), Self::COUNTS).at("apex")?,
            PinKind::Frame | PinKind::Impact | PinKind::Rest => {}
        }
        within(self.slack, Self::SLACKS).at("slack")?;
        within(self.frame_slack, Self::SLACKS).at("frame_slack")?;
        self.frame.map_or(Ok(()), number).at("frame")?;
        self.position.into_iter().flatten().try_for_each(number).at("position")
    }
}
