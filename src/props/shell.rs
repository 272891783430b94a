//! Curved surfaces, as grids of points that each know the true normal.

use super::Mesh;
use crate::collider::shapes::ShadedTriangle;
use glam::{DVec2, DVec3};

/// A point of a cross-section, and the way out of the surface there.
pub(super) type OutlinePoint = (DVec2, DVec2);
/// A stretch of a cross-section with no corner in it.
pub(super) type Strip = Vec<OutlinePoint>;

/// A straight strip. Going from the first point to the second, its outside is on the right.
pub(super) fn straight(from: DVec2, to: DVec2) -> Strip {
    let normal = -(to - from).perp().normalize();
    vec![(from, normal), (to, normal)]
}

/// A stretch of an outline that runs anticlockwise.
pub(super) fn strip_of(stretch: crate::curve::outline::Stretch) -> Strip {
    stretch.facets().into_iter().map(|[point, ahead]| (point, -ahead.perp())).collect()
}

/// The unit vector at `share` of a turn anticlockwise from +X. A whole turn ends exactly where it began.
pub(super) fn around(share: f64) -> DVec2 {
    let (sin, cos) = libm::sincos(std::f64::consts::TAU * share.fract());
    DVec2::new(cos, sin)
}

/// A built-in set's curved surface. Its edges are smooth within each grid, and wherever two grids' normals agree.
#[derive(Default)]
pub(crate) struct Shell {
    points: Vec<(DVec3, DVec3)>,
    triangles: Vec<[u32; 3]>,
}

impl Shell {
    /// Joins rows of points and normals, each of which is `columns` long.
    pub(super) fn add_grid(&mut self, columns: usize, points: impl Iterator<Item = (DVec3, DVec3)>) {
        let first = self.points.len();
        self.points.extend(points);
        for corner in
            (first..self.points.len() - columns).filter(|corner| !(corner - first + 1).is_multiple_of(columns))
        {
            self.add_triangle([corner, corner + 1, corner + columns]);
            self.add_triangle([corner + 1, corner + columns + 1, corner + columns]);
        }
    }

    /// Adds a flat face. Each of `triangles` is three places in `corners`.
    pub(super) fn add_flat(&mut self, corners: impl Iterator<Item = DVec3>, normal: DVec3, triangles: &[[usize; 3]]) {
        let first = self.points.len();
        self.points.extend(corners.map(|corner| (corner, normal)));
        triangles.iter().for_each(|triangle| self.add_triangle(triangle.map(|corner| first + corner)));
    }

    /// It is wound to face the way that its normals do, and left out if it has no area.
    fn add_triangle(&mut self, [a, b, c]: [usize; 3]) {
        let [(origin, normal), (second, _), (third, _)] = [a, b, c].map(|corner| self.points[corner]);
        let facing = (second - origin).cross(third - origin).dot(normal);
        if facing != 0.0 {
            self.triangles.push(if facing > 0.0 { [a, b, c] } else { [a, c, b] }.map(|corner| corner as u32));
        }
    }

    pub fn triangles(&self) -> impl Iterator<Item = ShadedTriangle> {
        self.triangles.iter().map(|corners| corners.map(|corner| self.points[corner as usize]))
    }

    pub fn mesh(&self) -> Mesh {
        let (positions, normals) =
            self.points.iter().map(|(place, normal)| (place.as_vec3(), normal.as_vec3())).unzip();
        Mesh { positions, normals, triangles: self.triangles.clone(), ..Mesh::default() }
    }
}
