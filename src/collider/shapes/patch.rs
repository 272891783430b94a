//! One triangle of a smooth set, bent into the curve that its normals stand for.
//!
//! Over the point P of the flat triangle, the normal N is blended from the corners', and the surface lies a cubic's
//! height along N. The cubic is that of Vlachos and others' PN triangles (2001). Both depend, along an edge, on that
//! edge's ends alone, so neighbours join with no step and no kink.

use crate::tuning::{FOOT_ACCURACY, ON_PATCH, PATCH_FOLD};
use glam::{DMat3, DVec3};

/// A triangle with a normal at each corner.
#[derive(Clone, Debug)]
pub(super) struct Patch {
    corners: [DVec3; 3],
    normals: [DVec3; 3],
    /// `rises[i][j]` is how high over corner `j` the surface would be if it kept its slope at corner `i`.
    rises: [[f64; 3]; 3],
    bulge: f64,
    /// For the edge opposite each corner, whether the surface carries on smoothly beyond it.
    joins: [bool; 3],
    /// Patches that are joined by smooth edges share this.
    pub sheet: u32,
}

impl Patch {
    pub fn new(corners: [DVec3; 3], normals: [DVec3; 3], joins: [bool; 3], sheet: u32) -> Self {
        let rise = |from: usize, to: usize| {
            let chord = corners[to] - corners[from];
            let sine = -chord.normalize_or_zero().dot(normals[from]);
            // This is twice the tangent of half the angle, which puts the middle of an arc exactly on its circle.
            chord.length() * 2.0 * sine / (1.0 + (1.0 - sine * sine).max(0.0).sqrt())
        };
        let rises = [0, 1, 2].map(|from| [0, 1, 2].map(|to| rise(from, to)));
        let bulge = rises.as_flattened().iter().fold(0.0_f64, |most, rise| most.max(rise.abs())) / 3.0;
        Self { corners, normals, rises, bulge, joins, sheet }
    }

    /// The same patch, moved. `turn` is what the move does to normals.
    pub fn placed(&self, corners: [DVec3; 3], turn: &DMat3) -> Self {
        Self::new(corners, self.normals.map(|normal| (*turn * normal).normalize_or_zero()), self.joins, self.sheet)
    }

    /// No part of it is further than this from the flat triangle.
    pub fn bulge(&self) -> f64 {
        self.bulge
    }

    /// Its greatest curvature along an edge, towards the side that `outward` points to.
    pub fn curl(&self, outward: DVec3) -> f64 {
        let side = outward.dot(self.normals[0]).signum();
        let along = |(from, to): (usize, usize)| {
            let chord = self.corners[to] - self.corners[from];
            side * (self.normals[from] - self.normals[to]).dot(chord) / chord.length_squared()
        };
        [(0, 1), (1, 2), (2, 0)].map(along).into_iter().fold(0.0, f64::max)
    }

    /// The distance from `point` and the way to it, unless the nearest place is on a neighbour.
    pub fn nearest(&self, point: DVec3) -> Option<(f64, DVec3)> {
        let foot = self.foot(point);
        if let Some((weights, along)) = foot.filter(|(weights, _)| weights.min_element() >= -ON_PATCH) {
            let normal = self.blend(&self.normals, weights);
            let distance = along * normal.length() - self.height(weights);
            return Some((distance.abs(), normal.normalize() * distance.signum()));
        }
        let is_beyond = |edge: &usize| !self.joins[*edge] && foot.is_none_or(|(weights, _)| weights[*edge] < 0.0);
        let offsets = (0..3).filter(is_beyond).map(|edge| point - self.nearest_on_edge(edge, point));
        let offset = offsets.min_by(|a, b| a.length_squared().total_cmp(&b.length_squared()))?;
        Some((offset.length(), offset.try_normalize()?))
    }

    fn blend(&self, values: &[DVec3; 3], weights: DVec3) -> DVec3 {
        values[0] * weights.x + values[1] * weights.y + values[2] * weights.z
    }

    fn height(&self, weights: DVec3) -> f64 {
        let rises = self.rises.map(DVec3::from);
        let from_corners: f64 =
            (0..3).map(|corner| weights[corner] * weights[corner] * rises[corner].dot(weights)).sum();
        from_corners + weights.element_product() * (rises[0] + rises[1] + rises[2]).element_sum() / 2.0
    }

    /// The corners' weights at the place whose blended normal passes through `point`, and how many of those normals
    /// away it is. `None` if the surface curls more tightly than a ball about `point`, which could not reach into it.
    fn foot(&self, point: DVec3) -> Option<(DVec3, f64)> {
        let ([a, b, c], [n, m, l]) = (self.corners, self.normals);
        let (sides, turns) = ([b - a, c - a], [m - n, l - n]);
        let (face, middle) = (sides[0].cross(sides[1]), (n + m + l) / 3.0);
        let mut guess = DVec3::new(1.0 / 3.0, 1.0 / 3.0, (point - a).dot(face) / middle.dot(face));
        for _ in 0..10 {
            let normal = n + turns[0] * guess.x + turns[1] * guess.y;
            let spread = [sides[0] + turns[0] * guess.z, sides[1] + turns[1] * guess.z];
            let miss = (point - a) - sides[0] * guess.x - sides[1] * guess.y - normal * guess.z;
            let across = spread[0].cross(spread[1]);
            let volume = across.dot(normal);
            let change =
                DVec3::new(spread[1].cross(normal).dot(miss), normal.cross(spread[0]).dot(miss), across.dot(miss));
            let change = change / volume;
            guess += change;
            // The only error left by a step is its change of weights times its change of distance.
            if (change.x.abs() + change.y.abs()) * change.z.abs() < FOOT_ACCURACY * guess.z.abs() + 4.0 * f64::EPSILON {
                let is_open =
                    volume / face.dot(normal) > PATCH_FOLD && spread[0].dot(sides[0]) + spread[1].dot(sides[1]) > 0.0;
                return is_open.then(|| (DVec3::new(1.0 - guess.x - guess.y, guess.x, guess.y), guess.z));
            }
        }
        None
    }

    fn nearest_on_edge(&self, opposite: usize, point: DVec3) -> DVec3 {
        const NUDGE: f64 = 1e-4;
        let (from, to) = ((opposite + 1) % 3, (opposite + 2) % 3);
        let at = |share: f64| {
            let weights = DVec3::AXES[from].lerp(DVec3::AXES[to], share);
            let normal = self.blend(&self.normals, weights).normalize();
            self.blend(&self.corners, weights) + normal * self.height(weights)
        };
        let chord = self.corners[to] - self.corners[from];
        let mut share = ((point - self.corners[from]).dot(chord) / chord.length_squared()).clamp(0.0, 1.0);
        for _ in 0..3 {
            let [before, here, after] = [-NUDGE, 0.0, NUDGE].map(|nudge| at(share + nudge));
            let (along, bend) = ((after - before) / (2.0 * NUDGE), (after + before - 2.0 * here) / (NUDGE * NUDGE));
            let firmness = (along.length_squared() - bend.dot(point - here)).max(0.05 * along.length_squared());
            share = (share + along.dot(point - here) / firmness).clamp(0.0, 1.0);
        }
        at(share)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use glam::dvec3;

    fn on_unit_sphere() -> Patch {
        let corners = [dvec3(0.1, 1.0, 0.0), dvec3(-0.1, 1.0, 0.1), dvec3(0.0, 1.0, -0.12)].map(DVec3::normalize);
        Patch::new(corners, corners, [true, true, false], 0)
    }

    #[test]
    fn a_patch_of_a_sphere_is_that_sphere_from_either_side() {
        let way = dvec3(0.01, 1.0, -0.02).normalize();
        for (radius, side) in [(1.3, 1.0), (0.6, -1.0)] {
            let (distance, normal) = on_unit_sphere().nearest(way * radius).unwrap();
            assert!((distance - (radius - 1.0) * side).abs() < 2e-5 && normal.abs_diff_eq(way * side, 1e-9));
        }
    }

    #[test]
    fn only_an_edge_that_joins_nothing_is_touched_from_beyond() {
        let patch = on_unit_sphere();
        let rim = (patch.corners[0] + patch.corners[1]).normalize();
        let outward = patch.corners[0].cross(patch.corners[1]).normalize();
        let (distance, normal) = patch.nearest(rim + outward * 0.01).unwrap();
        assert!((distance - 0.01).abs() < 1e-8 && normal.abs_diff_eq(outward, 1e-6), "{distance} {normal}");
        assert!(patch.nearest(dvec3(0.1, 1.1, -0.1)).is_none());
    }
}
