//! A convex polyhedron that can stand on a face with many corners.
//!
//! Parry makes contacts from four corners of a face at most, and takes the first four. On the round base of a bowling
//! pin those lie side by side, and the pin falls over. This takes four that are spread round the face.

use glam::DVec3;
use parry3d_f64::bounding_volume::{Aabb, BoundingSphere};
use parry3d_f64::mass_properties::MassProperties;
use parry3d_f64::query::{PointProjection, PointQuery, Ray, RayCast, RayIntersection};
use parry3d_f64::shape::{
    ConvexPolyhedron, FeatureId, PackedFeatureId, PolygonalFeature, PolygonalFeatureMap, Shape, ShapeType, SupportMap,
    TypedShape,
};

/// Radians. A face that leans less stands on the same four corners from step to step, so their loads can be kept.
const LEVEL: f64 = 1e-3;

#[derive(Clone)]
pub(super) struct Polyhedron(pub ConvexPolyhedron);

impl PolygonalFeatureMap for Polyhedron {
    fn local_support_feature(&self, towards: DVec3, feature: &mut PolygonalFeature) {
        let (mut number, mut best) = (0, f64::NEG_INFINITY);
        for (other, face) in (0..).zip(self.0.faces()) {
            let facing = face.normal.dot(towards);
            if facing >= best {
                (number, best) = (other, facing);
            }
        }
        let Some(face) = self.0.faces().get(number as usize) else { return };
        let (first, count) = (face.first_vertex_or_edge as usize, face.num_vertices_or_edges as usize);
        let corners = &self.0.vertices_adj_to_face()[first..first + count];
        let lean = if count > 4 && face.normal.distance(towards) > LEVEL { towards } else { DVec3::ZERO };
        let depth = |place: &usize| self.0.points()[corners[*place] as usize].dot(lean);
        let deepest = (0..count).rev().max_by(|a, b| depth(a).total_cmp(&depth(b))).unwrap_or(0);
        (feature.fid, feature.num_vertices) = (PackedFeatureId::face(number), count.min(4));
        for slot in 0..count.min(4) {
            let place = (deepest + slot * count / count.min(4)) % count;
            feature.vertices[slot] = self.0.points()[corners[place] as usize];
            feature.vids[slot] = PackedFeatureId::vertex(corners[place]);
            feature.eids[slot] = PackedFeatureId::edge(self.0.edges_adj_to_face()[first + place]);
        }
    }
}

impl SupportMap for Polyhedron {
    fn local_support_point(&self, towards: DVec3) -> DVec3 {
        self.0.local_support_point(towards)
    }
}

impl RayCast for Polyhedron {
    fn cast_local_ray_and_get_normal(&self, ray: &Ray, reach: f64, solid: bool) -> Option<RayIntersection> {
        self.0.cast_local_ray_and_get_normal(ray, reach, solid)
    }
}

impl PointQuery for Polyhedron {
    fn project_local_point(&self, point: DVec3, solid: bool) -> PointProjection {
        self.0.project_local_point(point, solid)
    }

    fn project_local_point_and_get_feature(&self, point: DVec3) -> (PointProjection, FeatureId) {
        self.0.project_local_point_and_get_feature(point)
    }
}

impl Shape for Polyhedron {
    fn clone_dyn(&self) -> Box<dyn Shape> {
        Box::new(self.clone())
    }

    fn scale_dyn(&self, scale: DVec3, _: u32) -> Option<Box<dyn Shape>> {
        Some(Box::new(Self(self.0.clone().scaled(scale)?)))
    }

    fn compute_local_aabb(&self) -> Aabb {
        self.0.compute_local_aabb()
    }

    fn compute_local_bounding_sphere(&self) -> BoundingSphere {
        self.0.compute_local_bounding_sphere()
    }

    fn mass_properties(&self, density: f64) -> MassProperties {
        self.0.mass_properties(density)
    }

    fn is_convex(&self) -> bool {
        true
    }

    fn shape_type(&self) -> ShapeType {
        ShapeType::Custom
    }

    fn as_typed_shape(&self) -> TypedShape<'_> {
        TypedShape::Custom(self)
    }

    fn ccd_thickness(&self) -> f64 {
        self.0.ccd_thickness()
    }

    fn ccd_angular_thickness(&self) -> f64 {
        self.0.ccd_angular_thickness()
    }

    fn as_support_map(&self) -> Option<&dyn SupportMap> {
        Some(self)
    }

    fn as_polygonal_feature_map(&self) -> Option<(&dyn PolygonalFeatureMap, f64)> {
        Some((self, 0.0))
    }
}
