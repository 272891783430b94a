//! The nearest facet to a ball, and the highest under it.

use super::moving::MovingFacets;
use super::rest::{Rest, rest_on_plane};
use crate::collider::shapes::Mesh;
use crate::collider::{Colliders, Drift, Nearest};
use crate::tuning::{MOVER_LEAD, SAME_PLANE};
use glam::DVec3;

impl Colliders {
    pub(super) fn still_facets(&self) -> impl Iterator<Item = &Mesh> {
        self.still.iter().filter_map(|collider| collider.facets())
    }

    pub(super) fn moving_facets(&self, time: f64) -> impl Iterator<Item = MovingFacets<'_>> {
        self.movers.iter().filter_map(move |mover| MovingFacets::of(mover, time))
    }

    /// Each time at which its own motion is not smooth, in no order.
    pub fn breaks(&self) -> impl Iterator<Item = f64> {
        self.movers.iter().flat_map(|mover| &mover.carriage).flat_map(|carriage| &carriage.breaks).copied()
    }

    /// The nearest part at `time`, and how that moves.
    pub fn nearest_at(&self, point: DVec3, time: f64) -> Option<(Nearest, Drift)> {
        let still = self.nearest(point).map(|still| (still, Drift::default()));
        self.moving_facets(time).fold(still, |best, facets| {
            let reach = best.map_or(f64::MAX, |(best, _)| best.distance + best.distance.abs() * MOVER_LEAD);
            // A convex part answers from any distance, since the point may be deep inside it.
            facets.nearest(point, reach).filter(|(nearest, _)| nearest.distance <= reach).or(best)
        })
    }

    /// The nearest part that stands still.
    pub fn nearest(&self, point: DVec3) -> Option<Nearest> {
        let on_planes = self.planes.iter().map(|plane| plane.face().nearest(point)).reduce(Nearest::or_nearer);
        self.still_facets().fold(on_planes, |best, mesh| {
            let found = mesh.nearest(point, best.map_or(f64::MAX, |best| best.distance + SAME_PLANE), None);
            best.into_iter().chain(found).reduce(Nearest::or_nearer)
        })
    }

    /// The name of the collider that is nearest to a point.
    pub fn nearest_name(&self, point: DVec3, time: f64) -> Option<&str> {
        let distance = |collider: &std::sync::Arc<crate::collider::Collider>| {
            let alone: Self = [collider.clone()].into_iter().collect();
            alone.nearest_at(point, time).map_or(f64::INFINITY, |(nearest, _)| nearest.distance)
        };
        self.all().iter().min_by(|a, b| distance(a).total_cmp(&distance(b))).map(|it| &*it.identity.name)
    }

    /// How far along a ray its facets are first met, in lengths of `direction`.
    #[cfg(feature = "editor")]
    pub fn cast(&self, origin: DVec3, direction: DVec3, time: f64) -> Option<f64> {
        let moving = self.moving_facets(time).filter_map(|facets| facets.cast(origin, direction));
        self.still_facets().filter_map(|mesh| mesh.cast(origin, direction)).chain(moving).reduce(f64::min)
    }

    /// Every part that stands still and is within `reach` of a point, nearest first.
    pub fn within(&self, point: DVec3, reach: f64) -> Vec<Nearest> {
        let on_planes =
            self.planes.iter().map(|plane| plane.face().nearest(point)).filter(|near| near.distance <= reach);
        let mut found: Vec<Nearest> =
            on_planes.chain(self.still_facets().flat_map(|mesh| mesh.within(point, reach))).collect();
        found.sort_by(|a, b| a.distance.total_cmp(&b.distance));
        found
    }

    /// Lowers a ball from high above `over`, whose y is ignored. `None` if nothing holds it.
    pub fn rest(&self, over: DVec3, radius: f64, time: f64) -> Option<Rest> {
        let on_planes =
            self.planes.iter().filter(|plane| plane.faces_up()).map(|plane| rest_on_plane(plane, over, radius));
        let on_still = self.still_facets().filter_map(|mesh| mesh.rest(over, radius, None));
        let on_movers = self.moving_facets(time).filter_map(|facets| facets.rest(over, radius));
        on_planes.chain(on_still).chain(on_movers).max_by(|a, b| a.height.total_cmp(&b.height))
    }
}
