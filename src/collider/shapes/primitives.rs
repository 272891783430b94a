//! The convex shapes that need no search: a plane, a cylinder and a sphere.

use crate::collider::rigid::{Hull, Isometry};
use crate::collider::{Bounds, Drift, Feature, Form, Plane, Probe, Shape, Touch};
use glam::{DAffine3, DVec3, dvec3};
use parry3d_f64::shape::SharedShape;

impl Shape for Plane {
    fn hulls(&self) -> Option<Vec<Hull>> {
        Some(vec![(Isometry::from_translation(self.point), SharedShape::halfspace(self.normal))])
    }

    fn bounds(&self, _: f64) -> Bounds {
        Bounds::ENDLESS
    }

    fn pieces_in(&self, region: &Bounds, _: f64, found: &mut dyn FnMut(u32, Bounds)) {
        if self.distance(region.middle()) <= region.half_extents().dot(self.normal.abs()) {
            found(0, Bounds::ENDLESS);
        }
    }

    fn touches(&self, _: u32, probe: &Probe, found: &mut dyn FnMut(Touch)) {
        probe.touch_sharp(self.face().nearest(probe.centre)).into_iter().for_each(found);
    }

    fn is_convex(&self, _: u32) -> bool {
        true
    }
}

/// A solid cylinder that stands on the origin.
pub(crate) struct Cylinder {
    pub radius: f64,
    pub height: f64,
}

impl Shape for Cylinder {
    fn hulls(&self) -> Option<Vec<Hull>> {
        let half = self.height / 2.0;
        Some(vec![(Isometry::from_translation(DVec3::Y * half), SharedShape::cylinder(half, self.radius))])
    }

    fn bounds(&self, _: f64) -> Bounds {
        Bounds { min: dvec3(-self.radius, 0.0, -self.radius), max: dvec3(self.radius, self.height, self.radius) }
    }

    fn pieces_in(&self, region: &Bounds, time: f64, found: &mut dyn FnMut(u32, Bounds)) {
        Some(self.bounds(time)).filter(|bounds| bounds.meets(region)).into_iter().for_each(|it| found(0, it));
    }

    fn touches(&self, _: u32, probe: &Probe, found: &mut dyn FnMut(Touch)) {
        let (level, height) = (probe.centre.with_y(0.0), probe.centre.y);
        let (end, up) = if height > self.height / 2.0 { (self.height, 1.0) } else { (0.0, -1.0) };
        let (aside, beyond, outward) =
            (level.length() - self.radius, (height - end) * up, level.normalize_or(DVec3::X));
        let touch = if aside > 0.0 && beyond > 0.0 {
            probe.touch_curved(outward * aside + DVec3::Y * (beyond * up), 0.0, 0)
        } else if aside > beyond {
            probe.touch(aside, outward, Form::Curved(0))
        } else {
            probe.touch_sharp(Feature::Face { point: DVec3::Y * end, normal: DVec3::Y * up }.nearest(probe.centre))
        };
        touch.into_iter().for_each(found);
    }

    fn is_convex(&self, _: u32) -> bool {
        true
    }
}

/// A ball of radius 1, whose carriage scales it evenly.
///
/// Its spin is kept apart from that carriage, because it costs much to find and matters only where it is touched.
pub(crate) struct Sphere {
    pub spin: Box<dyn Fn(f64) -> DVec3 + Send + Sync>,
}

impl Shape for Sphere {
    fn hulls(&self) -> Option<Vec<Hull>> {
        Some(vec![(Isometry::IDENTITY, SharedShape::ball(1.0))])
    }

    fn bounds(&self, _: f64) -> Bounds {
        Bounds::around(DVec3::ZERO, 1.0)
    }

    fn pieces_in(&self, region: &Bounds, time: f64, found: &mut dyn FnMut(u32, Bounds)) {
        Some(self.bounds(time)).filter(|bounds| bounds.meets(region)).into_iter().for_each(|it| found(0, it));
    }

    fn touches(&self, piece: u32, probe: &Probe, found: &mut dyn FnMut(Touch)) {
        self.placed_touches(piece, probe, &DAffine3::IDENTITY, found);
    }

    fn placed_touches(&self, _: u32, probe: &Probe, place: &DAffine3, found: &mut dyn FnMut(Touch)) {
        let radius = place.matrix3.x_axis.length();
        if let Some(touch) = probe.touch_curved(probe.centre - place.translation, radius, 0) {
            let spin = (self.spin)(probe.time);
            found(Touch { drift: Drift { velocity: spin.cross(touch.normal) * radius, spin }, ..touch });
        }
    }

    fn is_convex(&self, _: u32) -> bool {
        true
    }
}
