//! What a hinged prop is set in, and so does not meet.

use super::body::PropBody;
use crate::collider::Collider;
use crate::tuning::PROP_SKIN;
use parry3d_f64::query;

/// The keys of what a hinged prop is sunk into, and of the solids that hold its hinge, as a seesaw's trestle does.
pub(super) fn mounts(body: &PropBody, time: f64) -> Vec<u64> {
    let Some(axle) = &body.axle else { return Vec::new() };
    let (pose, (own_place, own), thickness) = (axle.mount(time).pose, &body.solid.hull, body.solid.thickness);
    let is_mount = |collider: &&std::sync::Arc<Collider>| {
        let Some((place, shape)) = collider.rigid_shape(time) else { return false };
        let place = collider.rigid_view(time).place * place;
        let contact = query::contact(&(pose * *own_place), &**own, &place, &*shape, 0.0).ok().flatten();
        let holds_hinge = || {
            shape.is_convex()
                && collider.plane.is_none()
                && shape.distance_to_point(&place, pose.transform_point(axle.at), true) < thickness
        };
        contact.is_some_and(|contact| contact.dist < -PROP_SKIN * thickness) || holds_hinge()
    };
    let region = body.bounds(&pose).widened(thickness);
    let near = body
        .ground
        .still_in(&region)
        .chain(body.ground.moving().iter().copied())
        .map(|it| &body.ground.all()[it as usize]);
    let near = near.filter(|collider| collider.plane.is_some() || collider.bounds(time).meets(&region));
    near.filter(is_mount).map(|collider| collider.identity.key).collect()
}
