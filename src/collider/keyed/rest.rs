//! Where a ball comes to rest when it is lowered straight down onto a plane or a triangle.

use crate::collider::feature::edge;
use crate::collider::{Drift, Feature, Plane};
use crate::tuning::{LEAST_UPWARD, LEDGE, ON_EDGE};
use glam::{DVec3, Vec3Swizzles};
use parry3d_f64::shape::Triangle;

/// Where a ball that is lowered onto the ground stops.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Rest {
    /// The height of the ball's centre.
    pub height: f64,
    pub normal: DVec3,
    pub feature: Feature,
    /// How the ground moves there, or `None` if it stands still.
    pub drift: Option<Drift>,
    /// The triangle that it rests on, or `None` on a plane.
    pub(super) triangle: Option<Triangle>,
}

impl Rest {
    /// Whether both are on the same face, edge or corner. All moving ground counts as one, as its faces never stay put.
    pub fn is_like(&self, other: &Self) -> bool {
        let is_one_face = self.triangle == other.triangle || !matches!(self.feature, Feature::Face { .. });
        (self.drift.is_some() && other.drift.is_some()) || (self.feature == other.feature && is_one_face)
    }

    /// At the very end of a ledge, a ball that kept its level speed would drop infinitely fast, so it is let go.
    pub(super) fn holds(&self) -> bool {
        self.normal.y > LEDGE || matches!(self.feature, Feature::Face { .. })
    }

    pub fn is_on_still_mesh(&self) -> bool {
        self.triangle.is_some() && self.drift.is_none()
    }

    /// Where a ball that is lowered elsewhere stops on the same triangle or plane.
    pub fn again(&self, over: DVec3, radius: f64) -> Option<Self> {
        match (&self.triangle, self.feature) {
            (Some(triangle), _) => rest_on_triangle(triangle, over, radius),
            (None, Feature::Face { point, normal }) => Some(rest_on_plane(&Plane { point, normal }, over, radius)),
            (None, _) => None,
        }
    }
}

pub(super) fn rest_on_plane(plane: &Plane, over: DVec3, radius: f64) -> Rest {
    let height = (radius - plane.distance(over.with_y(0.0))) / plane.normal.y;
    Rest { height, normal: plane.normal, feature: plane.face(), drift: None, triangle: None }
}

pub(in crate::collider) fn rest_on_triangle(triangle: &Triangle, over: DVec3, radius: f64) -> Option<Rest> {
    touch_on_triangle(triangle, over, radius).filter(Rest::holds)
}

/// Where a ball that is lowered first touches a triangle, even if it only grazes it.
pub(super) fn touch_on_triangle(triangle: &Triangle, over: DVec3, radius: f64) -> Option<Rest> {
    let corners = triangle.vertices();
    let sides = [0, 1, 2].map(|side| (corners[side], corners[(side + 1) % 3]));
    let winding = triangle.scaled_normal();
    let normal = winding.normalize() * 1f64.copysign(winding.y);
    if normal.y > LEAST_UPWARD {
        let height = (radius - (over.with_y(0.0) - triangle.a).dot(normal)) / normal.y;
        let contact = over.with_y(height) - normal * radius;
        if sides.iter().all(|(a, b)| (b - a).cross(contact - a).dot(winding) >= -ON_EDGE * winding.length_squared()) {
            return Some(Rest {
                height,
                normal,
                feature: Feature::Face { point: triangle.a, normal },
                drift: None,
                triangle: Some(*triangle),
            });
        }
    }
    let on_corner = |&corner: &DVec3| {
        let spare = radius * radius - over.xz().distance_squared(corner.xz());
        (spare > 0.0).then(|| (corner.y + spare.sqrt(), Feature::Corner(corner)))
    };
    // The upright plane through the edge cuts the ball in a circle, which rests on the edge like a wheel on a slope.
    let on_side = |&(a, b): &(DVec3, DVec3)| {
        let (run, rise) = ((b - a).xz().length(), b.y - a.y);
        let (way, offset) = ((b - a).xz().try_normalize()?, (over - a).xz());
        let spare = radius * radius - way.perp_dot(offset) * way.perp_dot(offset);
        let (wheel, along, length) = (spare.sqrt(), way.dot(offset), a.distance(b));
        let touches = spare > 0.0 && (0.0..=run).contains(&(along + wheel * rise / length));
        touches.then(|| (a.y + (along * rise + wheel * length) / run, edge(a, b)))
    };
    let (height, feature) = sides
        .iter()
        .filter_map(on_side)
        .chain(corners.iter().filter_map(on_corner))
        .max_by(|a, b| a.0.total_cmp(&b.0))?;
    let normal = feature.nearest(over.with_y(height)).normal;
    Some(Rest { height, normal, feature, drift: None, triangle: Some(*triangle) })
}
