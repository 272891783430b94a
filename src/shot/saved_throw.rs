//! The saved forms of a throw and its pins. The file spells an aim and a pin's kind as fields that exclude each other.

use super::check::{SHARES, bounded};
use super::defaults::is_default;
use super::hit::Hit;
use super::keys::Target;
use super::marker_links::SavedFrame;
use super::nudges::{Nudge, NudgeLimits};
use super::pins::{Pin, PinKind};
use super::route::RouteStep;
use super::throw::{Aim, AimBy, BallisticSegment, COEFFICIENTS, PARTS, SPEEDS, ThrowArc};
use crate::error::{Error, Locate, Result};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

/// As `arrive`, this word stands for the start of the next segment, whatever the markers are named.
const NEXT: &str = "next";

/// A flight under gravity. On a ground it bounces, skids, rolls and stops.
///
/// It is aimed by `velocity`, or by `to` with one of `speed`, `apex` and `arrive`. With no aim, the
/// object keeps the velocity that it had.
#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(rename = "BallisticSegment")]
pub(super) struct SavedThrow {
    /// What the editor calls it. It changes nothing in the motion.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    name: String,
    /// When it is launched: a frame, or a marker's name. By default, where the segment before ends.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    frame: Option<SavedFrame>,
    /// Where it is launched. By default, where the object then is.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    from: Option<[f64; 3]>,
    /// At launch, in metres per second.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schemars(transform = bounded(PARTS))]
    velocity: Option<[f64; 3]>,
    /// What it passes through. An object may be moving.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    to: Option<Target>,
    /// At launch, in metres per second.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schemars(transform = bounded(SPEEDS))]
    speed: Option<f64>,
    /// Which of the two flights at that `speed` it takes.
    #[serde(default, skip_serializing_if = "is_default")]
    arc: ThrowArc,
    /// The world height at which it tops out. It arrives falling.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    apex: Option<f64>,
    /// When it arrives: a frame, a marker's name, or "next" for when the next segment takes over.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    arrive: Option<SavedFrame>,
    /// The angular velocity at launch, in radians per second. With no spin of any kind, a ball keeps what it had.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schemars(transform = bounded(PARTS))]
    spin: Option<[f64; 3]>,
    /// Turns a second, added to `spin`, the way that it would roll. Backspin is negative.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schemars(transform = bounded(BallisticSegment::SPIN_RATES))]
    topspin: Option<f64>,
    /// Turns a second about +Y, added to `spin`. With `lift`, a positive one curls it to its left.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schemars(transform = bounded(BallisticSegment::SPIN_RATES))]
    sidespin: Option<f64>,
    /// Per metre. The air slows it by drag * |u| * u, where u is its velocity less the wind.
    #[serde(default, skip_serializing_if = "is_default")]
    #[schemars(transform = bounded(COEFFICIENTS))]
    drag: f64,
    /// Spin curls its flight by lift * (spin x u).
    #[serde(default, skip_serializing_if = "is_default")]
    #[schemars(transform = bounded(SHARES))]
    lift: f64,
    /// In metres per second. It acts only through drag and lift.
    #[serde(default, skip_serializing_if = "is_default")]
    #[schemars(transform = bounded(PARTS))]
    wind: [f64; 3],
    /// The share of its speed into the ground that a bounce returns. By default 0.6.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schemars(transform = bounded(SHARES))]
    restitution: Option<f64>,
    /// The share of its restitution that it loses for each metre a second by which an impact is over 3, down to half.
    #[serde(default, skip_serializing_if = "is_default")]
    #[schemars(transform = bounded(SHARES))]
    softening: f64,
    /// The coefficient of sliding friction. By default 0.4.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schemars(transform = bounded(COEFFICIENTS))]
    friction: Option<f64>,
    /// A rolling ball's deceleration, over the normal part of gravity. By default 0.02.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schemars(transform = bounded(COEFFICIENTS))]
    rolling_friction: Option<f64>,
    /// What must happen. The launch's velocity, and its spin if that is not enough, change as little as they can.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[schemars(length(max = crate::limits::PINS))]
    pins: Vec<SavedPin>,
    /// What its first impacts are with, in order. An aim goes by way of these, and meets nothing else before it arrives.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[schemars(length(max = crate::limits::DIRECTED_IMPACTS))]
    route: Vec<RouteStep>,
    /// How far each impact may be bent, where the launch is not enough for its pins and its route.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    nudge: Option<NudgeLimits>,
    /// How its impacts are bent. A search starts from these, so with the ones that were found it needs none.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[schemars(length(max = crate::limits::DIRECTED_IMPACTS))]
    nudges: Vec<Nudge>,
    /// The bat that sends it off, which is keyed to meet it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    hit: Option<Hit>,
}

/// Something that must happen in a throw. The launch changes as little as it can to bring that about.
///
/// It is about a `bounce`, an `apex`, the `rest`, the first impact with what it is `on`, or else just a `frame`.
#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(rename = "Pin")]
pub(super) struct SavedPin {
    /// Another thrown ball that this is about, which the throw sets moving. Both need `collide`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    ball: Option<String>,
    /// An impact, counting from 1.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schemars(transform = bounded(Pin::COUNTS))]
    bounce: Option<u32>,
    /// What the impact is with: a set, an object, a table or "floor". With no `bounce`, it is the first such.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    on: Option<String>,
    /// The top of the arc that ends in this bounce.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schemars(transform = bounded(Pin::COUNTS))]
    apex: Option<u32>,
    /// Whether it is about coming to rest.
    #[serde(default, skip_serializing_if = "is_default")]
    rest: bool,
    /// When it happens: a frame, or a marker's name. A ball may come to rest sooner.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    frame: Option<SavedFrame>,
    /// Where the centre then is, in the world. A null leaves that axis free.
    #[serde(default, skip_serializing_if = "is_default")]
    position: [Option<f64>; 3],
    /// Anywhere within this many metres of `position` will do, as in a cup. That is far quicker to find than one spot.
    #[serde(default, skip_serializing_if = "is_default")]
    #[schemars(transform = bounded(Pin::SLACKS))]
    slack: f64,
    /// So many frames either side of `frame` will do.
    #[serde(default, skip_serializing_if = "is_default")]
    #[schemars(transform = bounded(Pin::SLACKS))]
    frame_slack: f64,
}

impl From<BallisticSegment> for SavedThrow {
    fn from(throw: BallisticSegment) -> Self {
        let (to, by) = throw.aim.map(|aim| (aim.to, aim.by)).unzip();
        let (mut speed, mut arc, mut apex, mut arrive) = Default::default();
        match by {
            Some(AimBy::Speed(value, which)) => (speed, arc) = (Some(value), which),
            Some(AimBy::Apex(height)) => apex = Some(height),
            Some(AimBy::Arrival(frame, marker)) => {
                arrive = SavedFrame::of(Some(frame), marker.filter(|marker| marker.name() != NEXT));
            }
            Some(AimBy::Next) => arrive = Some(SavedFrame::Marker(NEXT.to_owned())),
            None => {}
        }
        Self {
            name: throw.name,
            frame: SavedFrame::of(throw.frame, throw.marker),
            from: throw.from,
            velocity: throw.velocity,
            to,
            speed,
            arc,
            apex,
            arrive,
            spin: throw.spin,
            topspin: throw.topspin,
            sidespin: throw.sidespin,
            drag: throw.drag,
            lift: throw.lift,
            wind: throw.wind,
            restitution: throw.restitution,
            softening: throw.softening,
            friction: throw.friction,
            rolling_friction: throw.rolling_friction,
            pins: throw.pins.into_iter().map(Into::into).collect(),
            route: throw.route,
            nudge: throw.nudge,
            nudges: throw.nudges,
            hit: throw.hit,
        }
    }
}

impl TryFrom<SavedThrow> for BallisticSegment {
    type Error = Error;

    fn try_from(saved: SavedThrow) -> Result<Self> {
        let arrival = |arrive| match SavedFrame::parts(Some(arrive)) {
            (_, Some(marker)) if marker.name() == NEXT => AimBy::Next,
            (frame, marker) => AimBy::Arrival(frame.unwrap_or_default(), marker),
        };
        let by_speed = saved.speed.map(|speed| AimBy::Speed(speed, saved.arc));
        let mut ways = [by_speed, saved.apex.map(AimBy::Apex), saved.arrive.map(arrival)].into_iter().flatten();
        let aim = match (saved.to, ways.next(), ways.next()) {
            (Some(_), ..) if saved.velocity.is_some() => Err("it has both \"velocity\" and \"to\"".to_owned()),
            (None, Some(way), _) => Err(format!("it has \"{}\" but no \"to\"", way.field())),
            (Some(_), None, _) => Err("it has \"to\" but does not say how to get there".to_owned()),
            (_, Some(first), Some(second)) => {
                Err(format!("it has both \"{}\" and \"{}\"", first.field(), second.field()))
            }
            _ if saved.arc == ThrowArc::High && saved.speed.is_none() => {
                Err("it has \"arc\" but no \"speed\"".to_owned())
            }
            (to, by, _) => Ok(to.zip(by).map(|(to, by)| Aim { to, by })),
        };
        let (frame, marker) = SavedFrame::parts(saved.frame);
        let pins = saved.pins.into_iter().enumerate().map(|(index, pin)| Pin::try_from(pin).at(index).at("pins"));
        Ok(Self {
            name: saved.name,
            frame,
            marker,
            from: saved.from,
            velocity: saved.velocity,
            aim: aim.map_err(Aim::fault)?,
            spin: saved.spin,
            topspin: saved.topspin,
            sidespin: saved.sidespin,
            drag: saved.drag,
            lift: saved.lift,
            wind: saved.wind,
            restitution: saved.restitution,
            softening: saved.softening,
            friction: saved.friction,
            rolling_friction: saved.rolling_friction,
            pins: pins.collect::<Result<_>>()?,
            route: saved.route,
            nudge: saved.nudge,
            nudges: saved.nudges,
            hit: saved.hit,
        })
    }
}

impl From<Pin> for SavedPin {
    fn from(Pin { ball, kind, on, frame, marker, position, slack, frame_slack }: Pin) -> Self {
        let (bounce, apex, rest) = match kind {
            PinKind::Frame | PinKind::Impact => (None, None, false),
            PinKind::Bounce(count) => (Some(count), None, false),
            PinKind::Apex(count) => (None, Some(count), false),
            PinKind::Rest => (None, None, true),
        };
        Self { ball, bounce, on, apex, rest, frame: SavedFrame::of(frame, marker), position, slack, frame_slack }
    }
}

impl TryFrom<SavedPin> for Pin {
    type Error = Error;

    fn try_from(saved: SavedPin) -> Result<Self> {
        let SavedPin { ball, bounce, on, apex, rest, frame, position, slack, frame_slack } = saved;
        let kind = match (bounce, apex, rest) {
            (None, None, false) if on.is_some() => PinKind::Impact,
            (None, None, false) => PinKind::Frame,
            (Some(count), None, false) => PinKind::Bounce(count),
            (None, Some(count), false) => PinKind::Apex(count),
            (None, None, true) => PinKind::Rest,
            _ => return Err(Pin::no_one_moment()),
        };
        let (frame, marker) = SavedFrame::parts(frame);
        Ok(Self { ball, kind, on, frame, marker, position, slack, frame_slack })
    }
}

/// The first throw of a shot's document whose fields exclude each other. Serde keeps no place for that fault.
pub(super) fn check_throws(document: &Value) -> Result<()> {
    let check = |segment: &Value| {
        let mut fields = segment.as_object().cloned().unwrap_or_default();
        let is_throw = fields.shift_remove("type").is_some_and(|kind| kind == "ballistic");
        let saved = SavedThrow::deserialize(Value::Object(fields)).ok().filter(|_| is_throw);
        saved.map_or(Ok(()), |saved| BallisticSegment::try_from(saved).map(drop))
    };
    let entries = |list: &Value| list.as_array().cloned().unwrap_or_default().into_iter().enumerate();
    entries(&document["objects"]).try_for_each(|(place, object)| {
        let mut segments = entries(&object["path"]);
        segments.try_for_each(|(index, segment)| check(&segment).at(index)).at("path").at(place).at("objects")
    })
}
