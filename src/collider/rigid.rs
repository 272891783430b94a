//! Colliders in the form that Rapier takes, which is how props meet them and each other.

use super::polyhedron::Polyhedron;
use super::{Bounds, Collider, Colliders};
use crate::tuning::{HULL_FILL, HULL_PIECES};
use glam::{DAffine3, DMat3, DQuat, DVec3};
use parry3d_f64::mass_properties::MassProperties;
use parry3d_f64::shape::{ConvexPolyhedron, SharedShape, TriMeshFlags};
use parry3d_f64::transformation::vhacd::{VHACD, VHACDParameters};

pub(crate) use parry3d_f64::math::Pose as Isometry;

/// A convex solid, in its place.
pub(crate) type Hull = (Isometry, SharedShape);

/// `None` if the points lie in a plane.
pub(super) fn hull_of(points: &[DVec3]) -> Option<Hull> {
    let (corners, faces) = parry3d_f64::transformation::try_convex_hull(points).ok()?;
    let hull = ConvexPolyhedron::from_convex_mesh(corners, &faces)
        .map(|it| SharedShape::new(Polyhedron(it)))
        .filter(|hull| hull.mass_properties(1.0).mass() > 0.0)?;
    Some((Isometry::IDENTITY, hull))
}

fn joined(mut hulls: Vec<Hull>) -> Option<Hull> {
    if hulls.len() > 1 { Some((Isometry::IDENTITY, SharedShape::compound(hulls))) } else { hulls.pop() }
}

fn indexed(triangles: &[[DVec3; 3]]) -> (&[DVec3], Vec<[u32; 3]>) {
    (
        triangles.as_flattened(),
        (0..triangles.len() as u32).map(|place| [0, 1, 2].map(|corner| 3 * place + corner)).collect(),
    )
}

fn mesh_of(triangles: &[[DVec3; 3]]) -> Option<Hull> {
    let (corners, faces) = indexed(triangles);
    let mesh = SharedShape::trimesh_with_flags(corners.to_vec(), faces, TriMeshFlags::MERGE_DUPLICATE_VERTICES);
    Some((Isometry::IDENTITY, mesh.ok()?))
}

/// A collider at one instant.
pub(crate) struct RigidView {
    pub place: Isometry,
    /// Of its origin.
    pub velocity: DVec3,
    pub spin: DVec3,
    /// What is left of its transform once `place` is taken out. `None` if it deforms, and so is never twice the same.
    pub stretch: Option<DMat3>,
}

impl Collider {
    /// Its facets in its carriage's space, or else the world's.
    fn own_triangles(&self, time: f64) -> Vec<[DVec3; 3]> {
        match &self.deforming {
            Some(shape) => shape.facets(super::Placement::IDENTITY, time).all().collect(),
            None => self.facets().into_iter().flat_map(|mesh| mesh.corners()).collect(),
        }
    }

    /// Some `hulls` of its shape, in its carriage's space or else the world's.
    fn framed(&self, hulls: Option<Vec<Hull>>) -> Option<Vec<Hull>> {
        let frame = self
            .frame
            .map_or(Isometry::IDENTITY, |it| Isometry::from_parts(it.translation, DQuat::from_mat3(&it.matrix3)));
        Some(hulls?.into_iter().map(|(place, hull)| (frame * place, hull)).collect())
    }

    pub fn rigid_view(&self, time: f64) -> RigidView {
        let placement = self.carriage.as_ref().map_or(super::Placement::IDENTITY, |carriage| carriage.at(time));
        let DAffine3 { matrix3, translation } = placement.transform;
        RigidView {
            place: Isometry::from_parts(translation, placement.rotation),
            velocity: placement.velocity(DVec3::ZERO),
            spin: placement.spin,
            stretch: self.deforming.is_none().then(|| DMat3::from_quat(placement.rotation.conjugate()) * matrix3),
        }
    }

    /// Its shape at `time`, in the place of its [view](Self::rigid_view).
    pub fn rigid_shape(&self, time: f64) -> Option<Hull> {
        let plain = || {
            self.rigid
                .get_or_init(|| {
                    self.framed(self.shape.hulls()).map_or_else(|| mesh_of(&self.own_triangles(time)), joined)
                })
                .clone()
        };
        let placement = self.carriage.as_ref().map_or(super::Placement::IDENTITY, |carriage| carriage.at(time));
        let stretch = DMat3::from_quat(placement.rotation.conjugate()) * placement.transform.matrix3;
        if placement.has_vanished() {
            None
        } else if self.deforming.is_none() && stretch.abs_diff_eq(DMat3::IDENTITY, 1e-6) {
            plain()
        } else if self.has_facets() {
            mesh_of(&self.own_triangles(time).iter().map(|it| it.map(|corner| stretch * corner)).collect::<Vec<_>>())
        } else {
            // Only a ball has no facets and can be scaled.
            Some((Isometry::IDENTITY, SharedShape::ball(stretch.x_axis.length())))
        }
    }

    /// Its facets in the world.
    fn triangles(&self, time: f64) -> Vec<[DVec3; 3]> {
        let place = self.carriage.as_ref().map_or(DAffine3::IDENTITY, |carriage| carriage.at(time).transform);
        self.own_triangles(time).into_iter().map(|it| it.map(|corner| place.transform_point3(corner))).collect()
    }
}

/// What a closed mesh weighs, whichever way it faces. `None` if it is open.
fn weight_of(triangles: &[[DVec3; 3]], density: f64) -> Option<MassProperties> {
    let areas = || triangles.iter().map(|[a, b, c]| (b - a).cross(c - a));
    let is_closed = areas().sum::<DVec3>().length() < 1e-4 * areas().map(DVec3::length).sum::<f64>();
    let (corners, faces) = indexed(triangles);
    is_closed.then(|| MassProperties::from_trimesh(density, corners, &faces)).filter(|it| it.mass() > 0.0)
}

/// Convex solids that come near to filling some triangles. A flat sheet is given a little thickness.
fn decomposed(triangles: &[[DVec3; 3]], volume: Option<f64>) -> Vec<Hull> {
    let (corners, faces) = indexed(triangles);
    let skin = 1e-3 * Bounds::of(corners.iter().copied()).half_extents().length();
    let solid = |points: &[DVec3]| {
        let thickened =
            || points.iter().flat_map(|it| DVec3::AXES.map(|axis| it + axis * skin)).chain(points.iter().copied());
        hull_of(points).or_else(|| hull_of(&thickened().collect::<Vec<_>>()))
    };
    let Some(whole) = solid(corners) else { return Vec::new() };
    if volume.is_some_and(|volume| volume > HULL_FILL * whole.1.mass_properties(1.0).mass()) {
        return vec![whole];
    }
    let (resolution, max_convex_hulls) = HULL_PIECES;
    let parts = VHACD::decompose(
        &VHACDParameters { resolution, max_convex_hulls, ..Default::default() },
        corners,
        &faces,
        true,
    );
    let hulls: Vec<Hull> =
        parts.compute_primitive_intersections(corners, &faces).iter().filter_map(|it| solid(it)).collect();
    if hulls.is_empty() { vec![whole] } else { hulls }
}

/// The shape of a prop, in its own space.
pub(crate) struct Solid {
    /// What balls meet.
    pub colliders: Colliders,
    /// What all else meets.
    pub hull: Hull,
    /// With a mass of 1, at an even density.
    pub weight: MassProperties,
    pub bounds: Bounds,
    /// Its least width.
    pub thickness: f64,
    /// The corners of its hulls, or points round their rims.
    pub corners: Vec<DVec3>,
}

impl Solid {
    /// `None` if they have no size. One that moves is taken as it is at `time`.
    pub fn of(colliders: Colliders, time: f64) -> Option<Self> {
        let mut parts = Vec::new();
        for collider in colliders.all() {
            let exact = collider.framed(collider.shape.hulls_as_prop()).filter(|_| collider.carriage.is_none());
            let triangles =
                if exact.as_ref().is_some_and(|it| it.len() == 1) { Vec::new() } else { collider.triangles(time) };
            let own = exact.unwrap_or_else(|| decomposed(&triangles, weight_of(&triangles, 1.0).map(|it| it.mass())));
            parts.push((triangles, own));
        }
        let weigh = |density: f64| -> MassProperties {
            let of_part = |(triangles, own): &(Vec<_>, Vec<Hull>)| {
                weight_of(triangles, density).unwrap_or_else(|| MassProperties::from_compound(density, own))
            };
            parts.iter().map(of_part).sum()
        };
        let hulls: Vec<Hull> = parts.iter().flat_map(|(_, own)| own).cloned().collect();
        let corners: Vec<DVec3> = hulls.iter().flat_map(corners_of).collect();
        let (volume, hull) = (Some(weigh(1.0).mass()).filter(|volume| volume.is_normal())?, joined(hulls)?);
        let aabb = hull.1.compute_aabb(&hull.0);
        let bounds = Bounds { min: aabb.mins, max: aabb.maxs };
        // The principal axes are found to a fixed precision, so the moments are brought near to 1 for that.
        let mut weight = weigh((volume * bounds.half_extents().length_squared()).recip());
        weight.set_mass(1.0, true);
        Some(Self { colliders, hull, weight, bounds, thickness: 2.0 * bounds.half_extents().min_element(), corners })
    }

    pub fn bounds_at(&self, place: &Isometry) -> Bounds {
        self.bounds.placed(&DAffine3::from_rotation_translation(place.rotation, place.translation))
    }

    /// How deep it is in another shape. They are in these two places.
    pub fn depth_in(&self, other: &Hull, [own, theirs]: [Isometry; 2]) -> f64 {
        let ((a, first), (b, second)) = (&self.hull, other);
        let contact = parry3d_f64::query::contact(&(own * *a), &**first, &(theirs * *b), &**second, 0.0);
        contact.ok().flatten().map_or(0.0, |it| -it.dist)
    }
}

fn corners_of((place, hull): &Hull) -> Vec<DVec3> {
    let of_box = hull.as_cuboid().map(|cuboid| cuboid.to_trimesh().0);
    let of_cylinder = hull.as_cylinder().map(|cylinder| cylinder.to_trimesh(12).0);
    let corners = of_box.or(of_cylinder).or_else(|| Some(hull.as_shape::<Polyhedron>()?.0.points().to_vec()));
    corners.into_iter().flatten().map(|corner| place.transform_point(corner)).collect()
}
