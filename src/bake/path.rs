//! Turns an object's segments into one path.

use super::curves::{in_time_order, keyable_curve, spin_curves, value_curve};
use crate::curve::{Curve, Key, Span, Spline};
use crate::error::{Error, Locate, Result};
use crate::mesh::{Ground, Plane};
use crate::motion::{Keyed, Pace, Path, SplineRide, Spun, State, Stuck, Trajectory};
use crate::orient::Ball;
use crate::shot::check::{MOST_FRAMES, SIZES, within};
use crate::shot::{
    self, Body, FrameRate, KeysSegment, Knots, Object, Segment, Shot, SplineSegment, Timing, TimingRule,
};
use glam::DVec3;
use std::sync::Arc;

/// An object's path, with all that it was made from.
pub(crate) struct Motion {
    pub source: Object,
    pub path: Arc<Path>,
    /// Zero unless it is a ball.
    pub radius: Arc<Curve>,
    pub ground: Arc<Ground>,
    pub warnings: Vec<String>,
}

impl Motion {
    pub(super) fn new(shot: &Shot, object: &Object) -> Result<Self> {
        let radius = Arc::new(radius(&object.body, shot.fps).at("body")?);
        let ground = Arc::new(Ground { planes: object.ground.iter().map(plane).collect() });
        let (mut path, mut warnings) = (Path::default(), Vec::new());
        let mut previous_start = shot.frames[1] - 2.0 * MOST_FRAMES;
        for (index, segment) in object.path.iter().enumerate() {
            let frame = segment.frames()[0];
            if frame < previous_start {
                return Err(too_early(frame, (index > 0).then_some(previous_start)).at(index).at("path"));
            }
            previous_start = frame;
            let start = shot.fps.seconds(frame);
            let arrival = (!path.is_empty()).then(|| path.arrival(start));
            let mut trajectory = authored(segment, shot.fps, arrival).at(index).at("path")?;
            if object.stick {
                trajectory = Box::new(Stuck { inner: trajectory, ground: ground.clone(), radius: radius.clone() });
            }
            let gap = arrival.map_or(0.0, |arrival| arrival.position.distance(trajectory.state(start).position));
            if gap > 1e-6 {
                let name = &object.name;
                warnings.push(format!(
                    "\"{name}\" jumps {gap:.4} m on frame {frame}, where a segment starts away from the one before. It is baked as a cut"
                ));
            }
            path.push(start, trajectory);
        }
        Ok(Self { source: object.clone(), path: Arc::new(path), radius, ground, warnings })
    }

    pub(super) fn ball(&self, fps: FrameRate) -> Ball {
        Ball {
            path: self.path.clone(),
            radius: self.radius.clone(),
            ground: self.ground.clone(),
            frame_time: fps.seconds(1.0),
        }
    }
}

fn too_early(frame: f64, previous_start: Option<f64>) -> Error {
    match previous_start {
        Some(previous) => Error::new(format!(
            "it starts on frame {frame}, before the segment above it, which starts on frame {previous}"
        ))
        .with_remedy("List the segments in time order"),
        None => Error::new(format!("it starts on frame {frame}, more than twenty million frames before the shot ends")),
    }
}

fn radius(body: &Body, fps: FrameRate) -> Result<Curve> {
    let Body::Ball { radius, .. } = body else { return Ok(Curve::constant(0.0)) };
    let curve = keyable_curve(radius, fps);
    if curve.range().iter().any(|extreme| within(*extreme, SIZES).is_err()) {
        return Err(Error::new("its tangents take it to zero, or out of range, between keys")
            .with_remedy("Flatten them")
            .at("radius"));
    }
    Ok(curve)
}

fn plane(ground: &shot::Ground) -> Plane {
    match ground {
        shot::Ground::Named(shot::NamedGround::Floor) => Plane::FLOOR,
        shot::Ground::Plane(plane) => {
            Plane { point: plane.point.into(), normal: DVec3::from(plane.normal).normalize() }
        }
    }
}

/// The motion of one segment alone: off the ground, and with nothing before it.
pub(crate) fn trajectory(segment: &Segment, fps: FrameRate) -> Result<Box<dyn Trajectory>> {
    authored(segment, fps, Some(State::default()))
}

/// `arrival` is the state that the segment before hands over, if there is one.
fn authored(segment: &Segment, fps: FrameRate, arrival: Option<State>) -> Result<Box<dyn Trajectory>> {
    let [start, end] = segment.frames().map(|frame| fps.seconds(frame));
    let (inner, spin) = match segment {
        Segment::Keys(keys) => (keyed(keys, fps, start, arrival)?, &keys.spin),
        Segment::Spline(spline) => (spline_ride(spline, fps)?, &spline.spin),
    };
    Ok(if spin.is_empty() { inner } else { Box::new(Spun { inner, spin: spin_curves(spin, fps), start, end }) })
}

fn keyed(segment: &KeysSegment, fps: FrameRate, start: f64, arrival: Option<State>) -> Result<Box<dyn Trajectory>> {
    if let (Some(index), None) = (segment.keys.iter().position(|key| key.position.is_none()), arrival) {
        let error = Error::new("\"position\" is missing, and there is no segment before to take it from");
        return Err(error.with_remedy("Add it").at(index).at("keys"));
    }
    let arrival = arrival.unwrap_or_default();
    Ok(Box::new(Keyed([0, 1, 2].map(|axis| {
        let keys = in_time_order(segment.keys.iter().filter(|key| key.keys_axis(axis)).map(|key| {
            let value = key.position.and_then(|position| position[axis]);
            Key {
                time: fps.seconds(key.frame),
                value: value.unwrap_or(arrival.position[axis]),
                span: key.interpolation.get(axis).unwrap_or_default().into(),
                slope_in: key.slope_in.get(axis),
                slope_out: key.slope_out.get(axis).or(value.is_none().then_some(arrival.velocity[axis])),
            }
        }));
        // An axis with no key at all stays where it was.
        if keys.is_empty() {
            Curve::new(&[Key::new(start, arrival.position[axis], Span::Step)])
        } else {
            Curve::new(&keys)
        }
    }))))
}

fn spline_ride(segment: &SplineSegment, fps: FrameRate) -> Result<Box<dyn Trajectory>> {
    const MOST_POINTS_PASSED: f64 = 2e6;
    let [start, end] = segment.frames.map(|frame| fps.seconds(frame));
    let even = |from: f64, to: f64| Curve::new(&[Key::new(start, from, Span::Linear), Key::new(end, to, Span::Linear)]);
    let points: Vec<DVec3> = segment.points.iter().copied().map(DVec3::from).collect();
    let alpha = match segment.knots {
        Knots::Uniform => 0.0,
        Knots::Centripetal => 0.5,
        Knots::Chordal => 1.0,
    };
    let Some(spline) = Spline::new(&points, segment.closed, alpha) else {
        let only = points.first().copied().unwrap_or_default();
        return Ok(Box::new(Keyed(only.to_array().map(|value| even(value, value)))));
    };
    let pace = match &segment.timing {
        Timing::Rule(TimingRule::Constant) => Pace::Share(even(0.0, 1.0)),
        Timing::Rule(TimingRule::Segments) => Pace::Spans,
        Timing::Keyed(keys) => {
            let shares = value_curve(keys, fps);
            let lap = |piece: &[f64]| {
                (shares.value(piece[1]) - shares.value(piece[0])).abs().min(if segment.closed { f64::MAX } else { 1.0 })
            };
            let laps: f64 = shares.monotonic_pieces().windows(2).map(lap).sum();
            if laps * points.len() as f64 > MOST_POINTS_PASSED {
                let cause = format!("it makes {laps:.0} laps, and so passes more than the limit of two million points");
                return Err(Error::new(cause).with_remedy("A value of 1 is the whole length").at("timing"));
            }
            Pace::Share(shares)
        }
    };
    Ok(Box::new(SplineRide { spline, closed: segment.closed, pace, start, end }))
}
