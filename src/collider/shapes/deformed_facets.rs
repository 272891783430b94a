//! A deforming mesh as a keyed ball meets it: its triangles at one instant, and how each point of them moves.

use super::deforming::{Deforming, Slice};
use super::mesh::{bounds, has_area, nearer_than};
use crate::collider::{Bounds, Drift, Nearest, Placement};
use glam::DVec3;
use parry3d_f64::partitioning::Bvh;
use parry3d_f64::query::PointQueryWithLocation;
use parry3d_f64::shape::Triangle;
use std::cell::Cell;
use std::sync::Arc;

/// A roll visits every slice of a clip, so it indexes neighbouring triangles in clusters of this many.
const CLUSTER: usize = 32;

pub(in crate::collider) struct DeformedFacets<'a> {
    shape: &'a Deforming,
    slice: Arc<Slice>,
    elapsed: f64,
    placement: Placement,
}

impl Deforming {
    pub(in crate::collider) fn facets(&self, placement: Placement, time: f64) -> DeformedFacets<'_> {
        let slice = self.slice(time);
        DeformedFacets { shape: self, elapsed: time - slice.start, slice, placement }
    }

    /// Its triangles, in an order that keeps neighbours together.
    fn neighbours(&self) -> &[u32] {
        self.neighbours.get_or_init(|| {
            let first = self.slice(f64::MIN);
            let tree = Bounds::tree((0..self.triangles.len() as u32).map(|piece| self.piece_bounds(&first, piece)));
            tree.leaves(|_| true).collect()
        })
    }
}

impl DeformedFacets<'_> {
    fn clusters(&self) -> &Bvh {
        let (Self { shape, slice, .. }, neighbours) = (self, self.shape.neighbours());
        slice.clusters.get_or_init(|| {
            let of_cluster = |pieces: &[u32]| {
                let mut bounds = Bounds::of([]);
                for vertex in pieces.iter().flat_map(|piece| shape.triangles[*piece as usize]) {
                    let from = slice.from[vertex as usize];
                    let to = from + slice.velocities[vertex as usize] * slice.duration;
                    bounds = bounds.joined(Bounds { min: from.min(to), max: from.max(to) });
                }
                bounds
            };
            Bounds::tree(neighbours.chunks(CLUSTER).map(of_cluster))
        })
    }

    fn triangle(&self, piece: u32) -> Triangle {
        let corners = self.shape.corners(&self.slice, piece, self.elapsed);
        corners.map(|corner| self.placement.transform.transform_point3(corner)).into()
    }

    fn cluster(&self, cluster: u32) -> impl Iterator<Item = (u32, Triangle)> {
        let pieces = self.shape.neighbours()[cluster as usize * CLUSTER..].iter().take(CLUSTER);
        pieces.map(|piece| (*piece, self.triangle(*piece))).filter(|(_, triangle)| has_area(triangle))
    }

    pub fn all(&self) -> impl Iterator<Item = [DVec3; 3]> {
        (0..self.shape.triangles.len() as u32).map(|piece| *self.triangle(piece).vertices())
    }

    /// The velocity of a point on one triangle, and the spin of that triangle apart from its stretching.
    pub fn drift(&self, piece: u32, point: DVec3) -> Drift {
        let (corners, triangle) = (self.shape.corners(&self.slice, piece, self.elapsed), self.triangle(piece));
        let [a, b, c] = [0, 1, 2].map(|corner| {
            let own = self.slice.velocities[self.shape.triangles[piece as usize][corner] as usize];
            self.placement.velocity(corners[corner]) + self.placement.transform.matrix3 * own
        });
        let location = triangle.project_local_point_and_get_location(point, false).1;
        let shares = location.barycentric_coordinates().unwrap_or([1.0 / 3.0; 3]);
        let (first, second, winding) = (triangle.b - triangle.a, triangle.c - triangle.a, triangle.scaled_normal());
        let tilt = winding.cross((b - a).cross(second) + first.cross(c - a));
        let twist = winding * ((b - a).dot(second) - (c - a).dot(first)) / 2.0;
        let (velocity, spin) =
            (a * shares[0] + b * shares[1] + c * shares[2], (tilt + twist) / winding.length_squared());
        if (velocity + spin).is_finite() { Drift { velocity, spin } } else { Drift::default() }
    }

    /// What `judge` makes of the nearest point within `reach` that it takes. It is told whether that point is flat.
    pub fn nearest_judged<T: Copy>(
        &self,
        point: DVec3,
        reach: f64,
        judge: impl Fn(Nearest, bool, Drift) -> Option<T>,
    ) -> Option<T> {
        let (taken, place) = (Cell::new(None), Some(&self.placement.transform));
        let distance = |cluster: u32, bound: f64| {
            let mut best = bound;
            for (piece, triangle) in self.cluster(cluster) {
                if Bounds::of(*triangle.vertices()).distance(point) < best
                    && let Some((nearest, is_flat)) = nearer_than(&triangle, point, best)
                    && let Some(judged) =
                        judge(nearest, is_flat, self.drift(piece, point - nearest.normal * nearest.distance))
                {
                    taken.set(Some(judged));
                    best = nearest.distance;
                }
            }
            (best < bound).then_some(best)
        };
        self.clusters().find_best(reach, |node, _| bounds(node, place).distance(point), distance);
        taken.get()
    }

    /// The triangles that may be within `radius` of the upright line through `over`.
    pub fn in_column(&self, over: DVec3, radius: f64) -> impl Iterator<Item = (u32, Triangle)> {
        let is_near = move |bounds: Bounds| bounds.distance(over.with_y(bounds.max.y)) <= radius;
        let clusters = self.clusters().leaves(move |node| is_near(bounds(node, Some(&self.placement.transform))));
        clusters.flat_map(|cluster| self.cluster(cluster)).filter(move |(_, it)| is_near(Bounds::of(*it.vertices())))
    }
}
