//! Squash and stretch: a ball's upright change of shape, and the drop that keeps it on its ground.

use super::curves::keyable_curve;
use super::motion::Motion;
use crate::collider::Reach;
use crate::curve::search::{bisect, sorted};
use crate::curve::{Curve, ease};
use crate::error::{Error, Result};
use crate::shot::{Body, FrameRate, Keyable};
use glam::{DVec3, dvec3};

/// The normal is measured this many radii to each side of the centre, so that it turns smoothly through a crease.
const FEELERS: [DVec3; 3] = [dvec3(0.25, 0.0, 0.0), dvec3(0.0, 0.25, 0.0), dvec3(0.0, 0.0, 0.25)];
/// Ground is steep if its normal's y is less.
const STEEP: f64 = 0.5;

/// The share of its height that a ball has lost, over time.
#[derive(Clone)]
pub(super) struct Squash(Curve);

impl Squash {
    /// `None` for a body that never squashes.
    pub(super) fn of(body: &Body, fps: FrameRate) -> Result<Option<Self>> {
        let squash = match body {
            Body::Ball { squash, .. } => squash,
            Body::Camera { .. } | Body::Plane { .. } | Body::Model { .. } | Body::Empty {} => return Ok(None),
        };
        let curve = keyable_curve(squash, fps);
        let [least, most] = curve.range();
        if most > 0.99 || least < -100.0 {
            let error = Error::new("its tangents take it out of range between keys").with_remedy("Flatten them");
            return Err(error.at("squash"));
        }
        Ok((*squash != Keyable::Fixed(0.0)).then_some(Self(curve)))
    }

    /// The times of its keys.
    pub fn times(&self) -> &[f64] {
        self.0.times()
    }

    /// Factors along the world's axes, which keep the volume.
    pub fn scale(&self, time: f64) -> DVec3 {
        let height = 1.0 - self.0.value(time);
        let width = height.sqrt().recip();
        dvec3(width, height, width)
    }

    /// How far below its path the centre goes, so that the ball still touches. It fades as the ball leaves the ground.
    pub fn sag(&self, motion: &Motion, centre: DVec3, time: f64) -> f64 {
        let (radius, scale) = (motion.radius.value(time), self.scale(time));
        if scale.y == 1.0 {
            return 0.0;
        }
        let (distance, normal) = footing(motion, centre, time);
        let clearance = radius * (1.0 - (normal * scale).length());
        let away = ((distance - radius) / radius.max(2.0 * clearance.abs())).clamp(0.0, 1.0);
        // Dropping brings a ball no nearer to a wall, so the drop fades out on steep ground.
        clearance * normal.y / (normal.y * normal.y).max(STEEP * STEEP) * (1.0 - ease(away))
    }

    /// The times at which the sag turns a corner though the path does not, in no order.
    ///
    /// That is where a feeler passes from being nearest to one face to being nearest to another, or the ground turns steep.
    pub fn creases(&self, motion: &Motion) -> Vec<f64> {
        const STEPS: u32 = 16;
        let Motion { path, radius, ground, .. } = motion;
        if ground.planes.len() < 2 && !ground.has_meshes() {
            return Vec::new();
        }
        let centre = |time: f64| path.state(time).position;
        let smooth = sorted(path.breaks().iter().chain(self.times()).copied().chain(ground.breaks()));
        let pieces =
            ground.split(&smooth, Reach::Touching, |time| (centre(time), radius.value(time))).unwrap_or(smooth);
        let sags = |time: f64| self.sag(motion, centre(time), time) != 0.0;
        let is_steep = |time: f64| footing(motion, centre(time), time).1.y.abs() < STEEP;
        let mut creases = Vec::new();
        for piece in pieces.windows(2) {
            let time = |step: u32| piece[0] + (piece[1] - piece[0]) * f64::from(step) / f64::from(STEPS);
            let steps = (0..STEPS).map(|step| (time(step), time(step + 1)));
            for (from, to) in steps.filter(|(from, to)| sags(*from) || sags(*to)) {
                for feeler in FEELERS.into_iter().flat_map(|feeler| [feeler, -feeler]).chain([DVec3::ZERO]) {
                    let normal = |time: f64| {
                        let nearest = ground.nearest_at(centre(time) + feeler * radius.value(time), time);
                        nearest.map_or(DVec3::Y, |(nearest, _)| nearest.normal)
                    };
                    let (first, last) = (normal(from), normal(to));
                    if first.distance(last) > 0.1 {
                        creases.push(bisect(from, to, |time| normal(time).dot(last - first) > 0.0));
                    }
                }
                let ends_steep = is_steep(to);
                if is_steep(from) != ends_steep {
                    creases.push(bisect(from, to, |time| is_steep(time) == ends_steep));
                }
            }
        }
        creases
    }
}

/// How far a ball's centre is from its ground, and the normal of that. With no ground known, it rests on level ground.
fn footing(motion: &Motion, centre: DVec3, time: f64) -> (f64, DVec3) {
    let (ground, radius) = (&motion.ground, motion.radius.value(time));
    let stands = || ground.nearest(centre).is_some_and(|it| it.normal.y > STEEP && it.distance < 1.02 * radius);
    let distance = |point: DVec3| {
        let nearest = ground.nearest_at(point, time).map(|(nearest, _)| nearest);
        // A ball that stands on the ground does not hang from a press that comes down on it.
        let is_pressed = nearest.is_some_and(|it| it.normal.y < -STEEP && stands());
        if is_pressed { ground.nearest(point) } else { nearest }.map_or(radius, |nearest| nearest.distance)
    };
    let slope = FEELERS.map(|feeler| feeler * radius).map(|step| distance(centre + step) - distance(centre - step));
    (distance(centre), DVec3::from(slope).normalize_or(DVec3::Y))
}
