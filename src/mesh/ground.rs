//! Where a ball meets the ground.

use glam::DVec3;

/// An endless plane, solid behind its normal.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Plane {
    pub point: DVec3,
    /// Of unit length.
    pub normal: DVec3,
}

impl Plane {
    pub const FLOOR: Self = Self { point: DVec3::ZERO, normal: DVec3::Y };

    pub fn distance(&self, point: DVec3) -> f64 {
        (point - self.point).dot(self.normal)
    }

    pub fn coincides(&self, other: &Self) -> bool {
        self.normal.distance(other.normal) < 1e-9 && self.distance(other.point).abs() < 1e-9
    }

    /// Whether something can rest on it: it is neither a wall nor a ceiling.
    pub fn faces_up(&self) -> bool {
        self.normal.y > 1e-6
    }
}

/// The part of the ground that is nearest to a point.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Nearest {
    /// Negative inside the ground.
    pub distance: f64,
    /// Of unit length, out of the ground.
    pub normal: DVec3,
}

/// Where a ball that is lowered onto the ground stops.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Rest {
    /// Of the ball's centre.
    pub height: f64,
    pub normal: DVec3,
}

/// All the surfaces that one object can touch.
#[derive(Clone, Debug, Default)]
pub(crate) struct Ground {
    pub planes: Vec<Plane>,
}

impl Ground {
    /// Whether no ground is known.
    pub fn is_empty(&self) -> bool {
        self.planes.is_empty()
    }

    pub fn nearest(&self, point: DVec3) -> Option<Nearest> {
        // A ball that touches a floor and a wall rolls on the floor, whatever rounding says.
        let rank = |nearest: &Nearest| nearest.distance - 1e-11 * nearest.normal.y;
        self.planes
            .iter()
            .map(|plane| Nearest { distance: plane.distance(point), normal: plane.normal })
            .min_by(|a, b| rank(a).total_cmp(&rank(b)))
    }

    /// Lowers a ball from high above `over`, whose y is ignored. `None` if nothing holds it.
    pub fn rest(&self, over: DVec3, radius: f64) -> Option<Rest> {
        self.planes
            .iter()
            .filter(|plane| plane.faces_up())
            .map(|plane| Rest {
                height: (radius - plane.distance(over.with_y(0.0))) / plane.normal.y,
                normal: plane.normal,
            })
            .max_by(|a, b| a.height.total_cmp(&b.height))
    }
}
