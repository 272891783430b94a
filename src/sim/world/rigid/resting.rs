//! What can be told of a prop from where it is placed, with no simulation.

use super::body::{PropBody, Stance};
use crate::collider::{Collider, Probe};
use crate::tuning::PROP_SKIN;
use glam::{DVec3, Vec3Swizzles};
use parry3d_f64::query;
use std::f64::consts::{PI, TAU};

/// Thicknesses. A corner that is this near to the ground is on it.
const SEATED: f64 = 1e-3;

/// Whether it stands on level ground with its weight well within its feet. Most do, and then cost nothing until hit.
pub(super) fn stands(body: &PropBody, stance: &Stance, time: f64) -> bool {
    if !stance.is_still() || body.axle.is_some() {
        return false;
    }
    let corners: Vec<DVec3> = body.solid.corners.iter().map(|corner| stance.pose.transform_point(*corner)).collect();
    let (lowest, slack) =
        (corners.iter().map(|corner| corner.y).fold(f64::INFINITY, f64::min), SEATED * body.solid.thickness);
    let is_held = |corner: &&DVec3| {
        let probe = Probe { centre: **corner + DVec3::Y * 2.0 * slack, radius: 2.0 * slack, margin: slack, time };
        let touches = body.ground.touches(&probe);
        touches.iter().any(|it| it.gap.abs() < slack && it.normal.y > 1.0 - 1e-9 && it.drift == Default::default())
    };
    let centre = stance.pose.transform_point(body.centre).xz();
    let feet =
        corners.iter().filter(|corner| corner.y < lowest + slack).filter(is_held).map(|corner| corner.xz() - centre);
    let mut bearings: Vec<f64> =
        feet.filter(|foot| foot.length() > slack).map(|foot| libm::atan2(foot.y, foot.x)).collect();
    bearings.sort_by(f64::total_cmp);
    bearings.extend(bearings.first().map(|first| first + TAU));
    body.gravity == 0.0 || (!bearings.is_empty() && bearings.windows(2).all(|pair| pair[1] - pair[0] < 0.99 * PI))
}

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
