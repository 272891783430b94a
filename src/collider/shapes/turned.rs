//! A profile that is turned about the Y axis, such as a bowl, a cup or a funnel.

use super::foot::{Jet, foot};
use crate::collider::rigid::Hull;
use crate::collider::{Bounds, Feature, Probe, Shape, Touch};
use crate::curve::outline::Stretch;
use crate::tuning::SNUG;
use glam::{DVec2, DVec3, dvec3};

/// A conic is searched in this many parts, in each of which a ball has one nearest point at most.
const PARTS: usize = 12;

/// The directions in which a ball that fills a ring is held, besides the one that it leans to.
pub(super) const THIRDS: [DVec2; 3] =
    [DVec2::X, DVec2::new(-0.5, 0.866_025_403_784_438_6), DVec2::new(-0.5, -0.866_025_403_784_438_6)];

/// A stretch of a profile, as a rational quadratic Bézier curve. Its x is the distance from the axis.
#[derive(Clone, Copy)]
pub(crate) struct Conic {
    points: [DVec2; 3],
    weight: f64,
    /// Of a wall that lies on its right, going from the first point to the last.
    thickness: f64,
}

impl Conic {
    pub fn straight(from: DVec2, to: DVec2) -> Self {
        Self::parabola([from, from.midpoint(to), to], 0.0)
    }

    pub fn parabola(points: [DVec2; 3], thickness: f64) -> Self {
        Self { points, weight: 1.0, thickness }
    }

    /// A quarter of an ellipse. The middle point is the corner of the box round it.
    pub fn quarter(points: [DVec2; 3]) -> Self {
        Self { points, weight: std::f64::consts::FRAC_1_SQRT_2, thickness: 0.0 }
    }

    pub fn of_stretch(stretch: Stretch) -> Self {
        match stretch {
            Stretch::Straight([from, to]) => Self::straight(from, to),
            Stretch::Arc(points, weight) => Self { points, weight, thickness: 0.0 },
        }
    }

    pub fn scaled(self, scale: DVec2) -> Self {
        Self { points: self.points.map(|point| point * scale), thickness: self.thickness * scale.x, ..self }
    }

    fn jet(&self, u: f64) -> Jet {
        let [a, b, c] = [0, 1, 2].map(|at| self.points[at].extend(1.0) * if at == 1 { self.weight } else { 1.0 });
        let (first, second) = (2.0 * (b - a), 2.0 * (a - 2.0 * b + c));
        let (value, slope) = (a + (first + second * (u / 2.0)) * u, first + second * u);
        let per_weight = value.z.recip();
        let point = value * per_weight;
        let tangent = (slope - point * slope.z) * per_weight;
        [point, tangent, (second - point * second.z - tangent * (2.0 * slope.z)) * per_weight].map(|it| it.with_z(0.0))
    }

    fn is_level(&self) -> bool {
        self.points.iter().all(|point| point.y == self.points[0].y)
    }
}

struct Band {
    conic: Conic,
    /// The point and the tangent at the end of each part.
    stations: [[DVec3; 2]; PARTS + 1],
    bounds: Bounds,
}

impl Band {
    /// Gives each point of the conic that is nearer to `point` than those beside it, with the tangent unless it is an end.
    fn feet(&self, point: DVec3, mut found: impl FnMut(DVec3, Option<DVec3>)) {
        let slopes = self.stations.map(|[place, tangent]| (point - place).dot(tangent));
        if slopes[0] < 0.0 {
            found(self.stations[0][0], None);
        }
        for part in (0..PARTS).filter(|part| slopes[*part] >= 0.0 && slopes[part + 1] < 0.0) {
            let bracket = [part, part + 1].map(|end| end as f64 / PARTS as f64);
            let curve = |u| self.conic.jet(u);
            let [place, tangent, _] = curve(foot(curve, point, bracket, [slopes[part], slopes[part + 1]]));
            found(place, Some(tangent));
        }
        if slopes[PARTS] >= 0.0 {
            found(self.stations[PARTS][0], (slopes[PARTS] == 0.0).then_some(self.stations[PARTS][1]));
        }
    }
}

/// Each conic of its profile is a piece. Either side of one is outside.
pub(crate) struct Turned {
    bands: Vec<Band>,
    bounds: Bounds,
}

impl Turned {
    pub fn new(profile: impl IntoIterator<Item = Conic>) -> Self {
        let band = |conic: Conic| {
            let corners = conic.points.iter().flat_map(|it| [dvec3(it.x, it.y, it.x), dvec3(-it.x, it.y, -it.x)]);
            let stations = std::array::from_fn(|end| conic.jet(end as f64 / PARTS as f64)).map(|jet| [jet[0], jet[1]]);
            Band { conic, stations, bounds: Bounds::of(corners).widened(conic.thickness) }
        };
        let bands: Vec<Band> = profile.into_iter().map(band).collect();
        let bounds = Bounds::of(bands.iter().flat_map(|band| [band.bounds.min, band.bounds.max]));
        Self { bands, bounds }
    }

    /// The touches on the meridian that lies towards `outward`. It returns the widest ring that holds the ball from outside.
    fn on_meridian(&self, piece: u32, probe: &Probe, outward: DVec2, found: &mut dyn FnMut(Touch)) -> f64 {
        let (band, outward, mut ring) = (&self.bands[piece as usize], dvec3(outward.x, 0.0, outward.y), 0.0_f64);
        let point = dvec3(probe.centre.dot(outward), probe.centre.y, 0.0);
        band.feet(point, |place, tangent| {
            let offset = probe.centre - outward * place.x - DVec3::Y * place.y;
            let is_walled = tangent.is_some_and(|tangent| tangent.cross(point - place).z < 0.0);
            let touch = if tangent.is_some() && band.conic.is_level() {
                let normal = DVec3::Y * offset.y.signum();
                probe.touch_sharp(Feature::Face { point: DVec3::Y * place.y, normal }.nearest(probe.centre))
            } else {
                probe.touch_curved(offset, if is_walled { band.conic.thickness } else { 0.0 }, piece)
            };
            if let Some(touch) = touch {
                ring = ring.max(if place.x > point.x { place.x } else { 0.0 });
                found(touch);
            }
        });
        ring
    }
}

impl Shape for Turned {
    fn bounds(&self, _: f64) -> Bounds {
        self.bounds
    }

    fn pieces_in(&self, region: &Bounds, _: f64, found: &mut dyn FnMut(u32, Bounds)) {
        let near = (0..).zip(&self.bands).filter(|(_, band)| band.bounds.meets(region));
        near.for_each(|(piece, band)| found(piece, band.bounds));
    }

    fn touches(&self, piece: u32, probe: &Probe, found: &mut dyn FnMut(Touch)) {
        let level = DVec2::new(probe.centre.x, probe.centre.z);
        let ring = self.on_meridian(piece, probe, level.normalize_or(DVec2::X), found);
        // A ball in the throat of a funnel touches it all the way round.
        if level.length() < (1.0 - SNUG) * ring {
            THIRDS.into_iter().for_each(|outward| _ = self.on_meridian(piece, probe, outward, found));
        }
    }

    fn is_convex(&self, _: u32) -> bool {
        false
    }

    fn hulls(&self) -> Option<Vec<Hull>> {
        let stations = self.bands.iter().flat_map(|band| band.stations.iter().step_by(PARTS / 4));
        super::column::hulls(stations.map(|[place, _]| place.truncate()).collect())
    }
}
