//! Triangles as a shape. They are also the facets on which a keyed ball rests and rolls.

use super::bunches::Bunches;
use super::creases::{self, ShadedTriangle};
use super::patch::Patch;
use crate::collider::feature::edge;
use crate::collider::keyed::rest_on_triangle;
use crate::collider::{Bounds, Feature, Form, Nearest, Probe, Rest, Shape, Touch};
use crate::tuning::{BACKSTOP, FLAT, ON_EDGE, SNUG};
use glam::{DAffine3, DVec3, Vec3Swizzles};
use parry3d_f64::partitioning::BvhNode;
use parry3d_f64::query::PointQueryWithLocation;
#[cfg(feature = "editor")]
use parry3d_f64::query::{Ray, RayCast};
use parry3d_f64::shape::{Triangle, TrianglePointLocation};
use std::cell::Cell;

/// The transform of a mesh that moves, or `None` for one that stays where it was made.
type MeshTransform<'a> = Option<&'a DAffine3>;

/// Triangles, indexed for queries.
pub(crate) struct Mesh {
    triangles: Vec<Triangle>,
    index: Bunches,
    /// Whether it is a convex solid with outward faces. Otherwise either side of a triangle is outside.
    convex: bool,
    /// The curve that each triangle stands for, if any does. Only simulated balls meet those.
    patches: Vec<Option<Box<Patch>>>,
}

impl Mesh {
    /// Triangles with no area are left out.
    pub fn new(triangles: impl Iterator<Item = [DVec3; 3]>, convex: bool) -> Self {
        Self::indexed(triangles.map(Triangle::from).filter(has_area).collect(), convex, Vec::new())
    }

    /// The same, but a run of gentle creases that are shaded smooth is a curve.
    pub fn smooth(triangles: impl Iterator<Item = ShadedTriangle>) -> Self {
        let flat = |triangle: &ShadedTriangle| Triangle::from(triangle.map(|(corner, _)| corner));
        let shaded: Vec<ShadedTriangle> = triangles.filter(|it| has_area(&flat(it))).collect();
        Self::indexed(shaded.iter().map(flat).collect(), false, creases::patches(&shaded))
    }

    fn indexed(triangles: Vec<Triangle>, convex: bool, patches: Vec<Option<Box<Patch>>>) -> Self {
        let mesh = Self { triangles, index: Bunches::default(), convex, patches };
        Self { index: Bunches::new(mesh.triangles.len() as u32, |piece| mesh.piece_bounds(piece)), ..mesh }
    }

    pub fn is_empty(&self) -> bool {
        self.triangles.is_empty()
    }

    pub(in crate::collider) fn corners(&self) -> impl Iterator<Item = [DVec3; 3]> {
        self.triangles.iter().map(|triangle| *triangle.vertices())
    }

    fn patch(&self, piece: u32) -> Option<&Patch> {
        self.patches.get(piece as usize)?.as_deref()
    }

    fn piece_bounds(&self, piece: u32) -> Bounds {
        Bounds::of(*self.triangles[piece as usize].vertices()).widened(self.patch(piece).map_or(0.0, Patch::bulge))
    }

    fn triangle(&self, piece: u32, place: MeshTransform) -> Triangle {
        let own = self.triangles[piece as usize];
        place.map_or(own, |place| own.vertices().map(|corner| place.transform_point3(corner)).into())
    }

    /// The triangles whose boxes pass a test, which any box that holds such a one must pass too.
    fn candidates(&self, place: MeshTransform, passes: impl Fn(Bounds) -> bool + Copy) -> impl Iterator<Item = u32> {
        let leaves = self.index.tree.leaves(move |node| passes(bounds(node, place)));
        let members = leaves.flat_map(|leaf| self.index.members(leaf));
        members.filter(move |piece| passes(placed(self.piece_bounds(*piece), place)))
    }

    /// What the triangle of least cost gives, if that is under `limit`. Nothing in a box costs less than its `bound`.
    fn best<T: Copy>(
        &self,
        limit: f64,
        place: MeshTransform,
        bound: impl Fn(Bounds) -> f64,
        cost: impl Fn(&Triangle, f64) -> Option<(f64, T)>,
    ) -> Option<T> {
        let found = Cell::new(None);
        let of_leaf = |leaf: u32, mut best: f64| {
            for triangle in self.index.members(leaf).map(|piece| self.triangle(piece, place)) {
                let may_be_better = bound(Bounds::of(*triangle.vertices())) < best;
                if let Some((cost, it)) =
                    may_be_better.then(|| cost(&triangle, best)).flatten().filter(|it| it.0 < best)
                {
                    best = cost;
                    found.set(Some(it));
                }
            }
            Some(best)
        };
        self.index.tree.find_best(limit, |node, _| bound(bounds(node, place)), of_leaf);
        found.get()
    }

    /// How far along a ray it is first met, in lengths of `direction`.
    #[cfg(feature = "editor")]
    pub(in crate::collider) fn cast(&self, origin: DVec3, direction: DVec3) -> Option<f64> {
        let corners = |piece: u32| *self.triangles[piece as usize].vertices();
        let meets = |leaf: u32, _| cast_at_triangles(self.index.members(leaf).map(corners), origin, direction);
        self.index.tree.cast_ray(&Ray::new(origin, direction), f64::MAX, meets).map(|(_, along)| along)
    }

    /// The nearest point, if there is one within `reach`.
    pub(in crate::collider) fn nearest(&self, point: DVec3, reach: f64, place: MeshTransform) -> Option<Nearest> {
        let reach = if self.convex { f64::MAX } else { reach };
        let distance = |triangle: &Triangle, _| Some(nearest_on(triangle, point)).map(|it| (it.distance, it));
        let nearest = self.best(reach, place, |bounds| bounds.distance(point), distance)?;
        let own = place.filter(|_| self.convex).map_or(point, |place| place.inverse().transform_point3(point));
        let is_behind = |triangle: &Triangle| (own - triangle.a).dot(triangle.scaled_normal()) < 0.0;
        Some(if self.convex && self.triangles.iter().all(is_behind) { nearest.inverted() } else { nearest })
    }

    /// What `judge` makes of the nearest point within `reach` that it takes. It is told whether that point is flat.
    pub(in crate::collider) fn nearest_judged<T: Copy>(
        &self,
        point: DVec3,
        reach: f64,
        place: MeshTransform,
        judge: impl Fn(Nearest, bool) -> Option<T>,
    ) -> Option<T> {
        let distance = |triangle: &Triangle, best: f64| {
            let (nearest, is_flat) = nearer_than(triangle, point, best)?;
            Some((nearest.distance, judge(nearest, is_flat)?))
        };
        self.best(reach, place, |bounds| bounds.distance(point), distance)
    }

    /// The nearest point of each triangle that is within `reach`.
    pub(in crate::collider) fn within(&self, point: DVec3, reach: f64) -> impl Iterator<Item = Nearest> {
        let near = self.candidates(None, move |bounds| bounds.distance(point) <= reach);
        near.map(move |piece| nearest_on(&self.triangle(piece, None), point)).filter(move |near| near.distance <= reach)
    }

    /// Whether it has an inside, which a ball cannot be in.
    pub(in crate::collider) fn is_solid(&self) -> bool {
        self.convex
    }

    /// The triangles that may be within `radius` of the upright line through `over`.
    pub(in crate::collider) fn in_column(&self, over: DVec3, radius: f64, place: MeshTransform) -> Vec<Triangle> {
        let is_near = |bounds: Bounds| bounds.distance(over.with_y(bounds.max.y)) <= radius;
        self.candidates(place, is_near).map(|piece| self.triangle(piece, place)).collect()
    }

    pub(in crate::collider) fn rest(&self, over: DVec3, radius: f64, place: MeshTransform) -> Option<Rest> {
        // The search is for the least cost, so heights are negated to find the highest.
        let depth_bound = |Bounds { min, max }| {
            let aside = over.xz().distance_squared(over.xz().max(min.xz()).min(max.xz()));
            let spare = radius * radius - aside;
            if spare < 0.0 { f64::MAX } else { -max.y - spare.sqrt() }
        };
        let depth = |triangle: &Triangle, _| rest_on_triangle(triangle, over, radius).map(|rest| (-rest.height, rest));
        self.best(f64::MAX, place, depth_bound, depth)
    }
}

impl Shape for Mesh {
    fn bounds(&self, _: f64) -> Bounds {
        let all = self.index.tree.root_aabb();
        Bounds { min: all.mins, max: all.maxs }
    }

    fn pieces_in(&self, region: &Bounds, _: f64, found: &mut dyn FnMut(u32, Bounds)) {
        let near = region.leaves_of(&self.index.tree).flat_map(|leaf| self.index.members(leaf));
        let boxed = near.map(|piece| (piece, self.piece_bounds(piece)));
        boxed.filter(|(_, bounds)| region.meets(bounds)).for_each(|(piece, bounds)| found(piece, bounds));
    }

    fn touches(&self, piece: u32, probe: &Probe, found: &mut dyn FnMut(Touch)) {
        touch_on(&self.triangles[piece as usize], self.patch(piece), probe).into_iter().for_each(found);
    }

    /// A node of a glTF may be scaled or sheared, so the triangle is brought to the probe.
    fn placed_touches(&self, piece: u32, probe: &Probe, place: &DAffine3, found: &mut dyn FnMut(Touch)) {
        let triangle = self.triangle(piece, Some(place));
        let patch = self.patch(piece).map(|it| it.placed(*triangle.vertices(), &place.matrix3.inverse().transpose()));
        touch_on(&triangle, patch.as_ref(), probe).filter(|it| it.normal.is_finite()).into_iter().for_each(found);
    }

    fn is_convex(&self, piece: u32) -> bool {
        self.patch(piece).is_none()
    }

    fn is_clear_of(&self, piece: u32, points: &[DVec3; 4], distance: f64) -> bool {
        self.patch(piece).is_none() && clears_plane(&self.triangles[piece as usize], points, distance)
    }
}

/// Whether all the points are on one side of a triangle's plane, and further from it than `distance`.
#[inline]
fn clears_plane<const N: usize>(triangle: &Triangle, points: &[DVec3; N], distance: f64) -> bool {
    let normal = triangle.scaled_normal();
    let heights = points.map(|point| (point - triangle.a).dot(normal));
    let least = heights.iter().map(|height| height * 1f64.copysign(heights[0])).fold(f64::INFINITY, f64::min);
    least > 0.0 && least * least > distance * distance * normal.length_squared()
}

fn touch_on(triangle: &Triangle, patch: Option<&Patch>, probe: &Probe) -> Option<Touch> {
    if patch.is_none() && clears_plane(triangle, &[probe.centre], probe.reach() + ON_EDGE) {
        return None;
    }
    let flat = nearest_on(triangle, probe.centre);
    let Some(patch) = patch else { return probe.touch_sharp(flat) };
    if flat.distance - patch.bulge() > probe.reach() {
        return None;
    }
    let form = Form::Curved(patch.sheet);
    // A hollow that a ball fills, such as a spout, has no one nearest point. Its facets hold the ball from all round.
    if patch.curl(flat.normal) * probe.radius > SNUG {
        return probe.touch(flat.distance, flat.normal, form);
    }
    let on_curve = patch.nearest(probe.centre).and_then(|(distance, normal)| probe.touch(distance, normal, form));
    // Wild normals could leave a hole in the curve, so the flat triangle stands a little way behind it.
    let backstop = flat.distance + patch.bulge() + BACKSTOP * probe.radius;
    on_curve.or_else(|| probe.touch(backstop, flat.normal, form).filter(|touch| touch.gap < 0.0))
}

/// As [`Mesh::cast`], for triangles that are asked too seldom to be worth indexing.
#[cfg(feature = "editor")]
pub(crate) fn cast_at_triangles(
    triangles: impl Iterator<Item = [DVec3; 3]>,
    origin: DVec3,
    direction: DVec3,
) -> Option<f64> {
    let ray = Ray::new(origin, direction);
    triangles.filter_map(|corners| Triangle::from(corners).cast_local_ray(&ray, f64::MAX, false)).reduce(f64::min)
}

/// A triangle's nearest point, and whether `point` lies over its face there, unless it is `bound` away or more.
#[inline]
pub(super) fn nearer_than(triangle: &Triangle, point: DVec3, bound: f64) -> Option<(Nearest, bool)> {
    if triangle.project_local_point_and_get_location(point, true).0.point.distance(point) >= bound {
        return None;
    }
    let nearest = nearest_on(triangle, point);
    Some((nearest, nearest.normal.dot(triangle.scaled_normal().normalize()).abs() > FLAT))
}

pub(super) fn has_area(triangle: &Triangle) -> bool {
    triangle.scaled_normal().try_normalize().is_some()
}

pub(super) fn bounds(node: &BvhNode, place: MeshTransform) -> Bounds {
    placed(Bounds { min: node.mins(), max: node.maxs() }, place)
}

fn placed(own: Bounds, place: MeshTransform) -> Bounds {
    place.map_or(own, |place| own.placed(place))
}

pub(super) fn nearest_on(triangle: &Triangle, point: DVec3) -> Nearest {
    let corners = triangle.vertices();
    let face = || {
        let normal = triangle.scaled_normal().normalize();
        Feature::Face { point: triangle.a, normal: normal * 1f64.copysign((point - triangle.a).dot(normal)) }
    };
    let feature = match triangle.project_local_point_and_get_location(point, true).1 {
        TrianglePointLocation::OnVertex(corner) => Feature::Corner(corners[corner as usize]),
        TrianglePointLocation::OnEdge(side, _) => edge(corners[side as usize], corners[(side as usize + 1) % 3]),
        TrianglePointLocation::OnFace(..) | TrianglePointLocation::OnSolid => face(),
    };
    // A point that lies on an edge or a corner has no direction from it.
    Some(feature.nearest(point)).filter(|nearest| nearest.distance > ON_EDGE).unwrap_or_else(|| face().nearest(point))
}
