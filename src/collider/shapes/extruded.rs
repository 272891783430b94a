//! An outline on the ground that is raised to a height, with round holes through it.

use super::turned::{Conic, Turned};
use crate::collider::rigid::hull_of;
use crate::collider::{Bounds, Feature, Hull, Probe, Shape, Touch};
use crate::curve::outline;
use glam::{DVec2, DVec3, Vec3Swizzles, dvec2, dvec3};
use parry3d_f64::partitioning::Bvh;

/// Its top and its base, which come before its sides and then its holes.
const FACES: usize = 2;
/// Of a hole in a prop, as other props and sets meet it.
const HOLE_SIDES: u32 = 16;

pub(crate) struct Extruded {
    /// In x and z, anticlockwise.
    outline: Vec<DVec2>,
    height: f64,
    /// The middle, the radius and the wall of each.
    holes: Vec<(DVec3, f64, Turned)>,
    boxes: Vec<Bounds>,
    tree: Bvh,
}

fn on_ground(point: DVec2) -> DVec3 {
    dvec3(point.x, 0.0, point.y)
}

impl Extruded {
    pub fn new(outline: Vec<DVec2>, height: f64, holes: impl Iterator<Item = (DVec2, f64)>) -> Self {
        let wall = |radius: f64| Turned::new([Conic::straight(dvec2(radius, 0.0), dvec2(radius, height))]);
        let holes: Vec<_> = holes.map(|(middle, radius)| (on_ground(middle), radius, wall(radius))).collect();
        let face = |y: f64| Bounds::of(outline.iter().map(|point| on_ground(*point).with_y(y)));
        let sides =
            outline::sides(&outline).map(|[from, to]| Bounds::of([on_ground(from), on_ground(to).with_y(height)]));
        let of_hole = |(middle, radius, _): &(DVec3, f64, Turned)| {
            Bounds::of([(middle - radius).with_y(0.0), (middle + radius).with_y(height)])
        };
        let boxes: Vec<Bounds> =
            [face(height), face(0.0)].into_iter().chain(sides).chain(holes.iter().map(of_hole)).collect();
        Self { tree: Bounds::tree(boxes.iter().copied()), boxes, outline, height, holes }
    }

    /// Whether a point is above or below its material.
    fn covers(&self, point: DVec3) -> bool {
        let column = Bounds { min: point.with_y(0.0), max: point.with_y(self.height) };
        let first_hole = FACES + self.outline.len();
        let mut holes = column.leaves_of(&self.tree).filter_map(|leaf| (leaf as usize).checked_sub(first_hole));
        holes.all(|hole| self.holes[hole].0.xz().distance(point.xz()) >= self.holes[hole].1)
            && outline::contains(&self.outline, point.xz())
    }

    fn nearest_on_side(&self, side: usize, point: DVec3) -> Feature {
        let [from, to] = [side, (side + 1) % self.outline.len()].map(|corner| on_ground(self.outline[corner]));
        let (share, along) = ((point - from).dot(to - from) / from.distance_squared(to), (to - from).normalize());
        let end = if share < 0.0 { Some(from) } else { (share > 1.0).then_some(to) };
        let rim = if point.y < 0.0 { Some(0.0) } else { (point.y > self.height).then_some(self.height) };
        match (end, rim) {
            (Some(end), Some(rim)) => Feature::Corner(end.with_y(rim)),
            (Some(end), None) => Feature::Edge { point: end, along: DVec3::Y },
            (None, Some(rim)) => Feature::Edge { point: from.with_y(rim), along },
            (None, None) => {
                let across = DVec3::Y.cross(along);
                Feature::Face { point: from, normal: across * (point - from).dot(across).signum() }
            }
        }
    }
}

impl Shape for Extruded {
    /// A prism on each triangle of its base, or else one on the whole of that.
    fn hulls_as_prop(&self) -> Option<Vec<Hull>> {
        let prism = |base: &[DVec2]| {
            hull_of(
                &base.iter().flat_map(|it| [0.0, self.height].map(|y| on_ground(*it).with_y(y))).collect::<Vec<_>>(),
            )
        };
        let spare = outline::area(&outline::convex_hull(self.outline.clone())) / outline::area(&self.outline);
        if self.holes.is_empty() && spare < 1.0 + 1e-9 {
            return Some(vec![prism(&self.outline)?]);
        }
        let (mut corners, mut starts, mut triangles) = (self.outline.clone(), Vec::new(), Vec::<usize>::new());
        for (middle, radius, _) in &self.holes {
            let angle = |side: u32| libm::sincos(std::f64::consts::TAU * f64::from(side) / f64::from(HOLE_SIDES));
            starts.push(corners.len());
            corners.extend((0..HOLE_SIDES).map(|side| middle.xz() + DVec2::from(angle(side)) * radius));
        }
        earcut::Earcut::new().earcut(corners.iter().map(DVec2::to_array), &starts, &mut triangles);
        Some(triangles.as_chunks::<3>().0.iter().filter_map(|it| prism(&it.map(|corner| corners[corner]))).collect())
    }

    fn bounds(&self, _: f64) -> Bounds {
        self.boxes[0].joined(self.boxes[1])
    }

    fn pieces_in(&self, region: &Bounds, _: f64, found: &mut dyn FnMut(u32, Bounds)) {
        region.leaves_of(&self.tree).for_each(|piece| found(piece, self.boxes[piece as usize]));
    }

    fn touches(&self, piece: u32, probe: &Probe, found: &mut dyn FnMut(Touch)) {
        let feature = match (piece as usize).checked_sub(FACES) {
            None => {
                let (y, normal) = if piece == 0 { (self.height, DVec3::Y) } else { (0.0, DVec3::NEG_Y) };
                if (probe.centre.y - self.height / 2.0) * normal.y < 0.0 || !self.covers(probe.centre) {
                    return;
                }
                Feature::Face { point: DVec3::Y * y, normal }
            }
            Some(side) if side < self.outline.len() => self.nearest_on_side(side, probe.centre),
            Some(past_sides) => {
                let (middle, _, wall) = &self.holes[past_sides - self.outline.len()];
                return wall.touches(0, &Probe { centre: probe.centre - middle, ..*probe }, found);
            }
        };
        probe.touch_sharp(feature.nearest(probe.centre)).into_iter().for_each(found);
    }

    fn is_convex(&self, piece: u32) -> bool {
        (FACES..FACES + self.outline.len()).contains(&(piece as usize))
    }
}
