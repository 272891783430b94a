//! Solids with flat faces: convex outlines that are extruded along Z.

use crate::collider::rigid::{Hull, Isometry, hull_of};
use crate::collider::{Bounds, Feature, Probe, Shape, Touch};
use glam::{DVec2, DVec3};
use parry3d_f64::shape::SharedShape;

/// One side of an outline, which runs anticlockwise.
struct Side {
    from: DVec2,
    to: DVec2,
    outward: DVec2,
}

/// A box, a ramp or a house is one prism, and a flight of stairs is one for each step.
pub(crate) struct Prisms {
    pieces: Vec<(Vec<Side>, Bounds)>,
    half_depth: f64,
    bounds: Bounds,
}

impl Prisms {
    /// Each outline is convex and runs anticlockwise. All reach `depth` / 2 to either side of z = 0.
    pub fn new(outlines: impl IntoIterator<Item = Vec<DVec2>>, depth: f64) -> Self {
        let half_depth = depth / 2.0;
        let piece = |corners: Vec<DVec2>| {
            let side =
                |(from, to): (&DVec2, &DVec2)| Side { from: *from, to: *to, outward: -(to - from).perp().normalize() };
            let bounds = Bounds::of(corners.iter().flat_map(|it| [it.extend(half_depth), it.extend(-half_depth)]));
            (corners.iter().zip(corners.iter().cycle().skip(1)).map(side).collect(), bounds)
        };
        let pieces: Vec<(Vec<Side>, Bounds)> = outlines.into_iter().map(piece).collect();
        let bounds = Bounds::of(pieces.iter().flat_map(|(_, bounds)| [bounds.min, bounds.max]));
        Self { pieces, half_depth, bounds }
    }

    fn nearest_feature(&self, sides: &[Side], point: DVec3) -> Feature {
        let flat = point.truncate();
        // The nearest point of a convex outline is on the side that the point is furthest outside.
        let (mut side, mut outside) = (&sides[0], f64::NEG_INFINITY);
        for other in sides {
            let distance = (flat - other.from).dot(other.outward);
            if distance > outside {
                (side, outside) = (other, distance);
            }
        }
        let (end, beyond) = (self.half_depth.copysign(point.z), point.z.abs() - self.half_depth);
        let along = side.to - side.from;
        let share = (flat - side.from).dot(along) / along.length_squared();
        let corner = if share < 0.0 { Some(side.from) } else { (share > 1.0).then_some(side.to) };
        match corner.filter(|_| outside > 0.0) {
            Some(corner) if beyond > 0.0 => Feature::Corner(corner.extend(end)),
            Some(corner) => Feature::Edge { point: corner.extend(0.0), along: DVec3::Z },
            None if outside > 0.0 && beyond > 0.0 => {
                Feature::Edge { point: side.from.extend(end), along: side.outward.perp().extend(0.0) }
            }
            None if beyond > outside => Feature::Face { point: DVec3::Z * end, normal: DVec3::Z * end.signum() },
            None => Feature::Face { point: side.from.extend(0.0), normal: side.outward.extend(0.0) },
        }
    }
}

impl Shape for Prisms {
    fn bounds(&self, _: f64) -> Bounds {
        self.bounds
    }

    fn pieces_in(&self, region: &Bounds, _: f64, found: &mut dyn FnMut(u32, Bounds)) {
        let near = (0..).zip(&self.pieces).filter(|(_, (_, bounds))| bounds.meets(region));
        near.for_each(|(piece, (_, bounds))| found(piece, *bounds));
    }

    fn touches(&self, piece: u32, probe: &Probe, found: &mut dyn FnMut(Touch)) {
        let feature = self.nearest_feature(&self.pieces[piece as usize].0, probe.centre);
        probe.touch_sharp(feature.nearest(probe.centre)).into_iter().for_each(found);
    }

    fn hulls(&self) -> Option<Vec<Hull>> {
        let hull = |(sides, bounds): &(Vec<Side>, Bounds)| {
            let DVec3 { x, y, z } = bounds.half_extents();
            if sides.iter().all(|side| side.outward.x * side.outward.y == 0.0) {
                return Some((Isometry::from_translation(bounds.middle()), SharedShape::cuboid(x, y, z)));
            }
            hull_of(&sides.iter().flat_map(|side| [side.from.extend(z), side.from.extend(-z)]).collect::<Vec<_>>())
        };
        Some(self.pieces.iter().filter_map(hull).collect())
    }

    fn is_convex(&self, _: u32) -> bool {
        true
    }
}
