//! The views from which depths are drawn: from the sun for shadows, and from above for darkening at contacts.

use super::Scene;
use crate::collider::Bounds;
use glam::{DAffine3, DMat4, DVec2, DVec3, Vec3Swizzles, dvec2, dvec3};

/// The side of each map, in texels.
pub(super) const MAP_SIZE: u32 = 2048;

/// A view with no perspective. It takes offsets from the camera.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct DepthView {
    pub projection: DMat4,
    /// Half its width and half its depth, in metres.
    pub size: DVec2,
}

impl DepthView {
    /// It looks from `way`, at as much of `casters` as lies within `reach` times the focus of the camera's subject.
    pub fn new(scene: &Scene, way: DVec3, casters: &[Bounds], reach: f64) -> Self {
        let (camera, turn) = (&scene.camera, glam::dcamera::rh::view::look_to_mat4(DVec3::ZERO, -way, DVec3::Z));
        let (turned, margin) = (DAffine3::from_mat4(turn), 2.0 * scene.surroundings.size);
        let subject = turn.transform_point3(camera.target());
        let all = Bounds::of(casters.iter().flat_map(|bounds| bounds.placed(&turned).corners()));
        let all = if all.is_empty() { Bounds::of([subject]) } else { all };
        // Steps in its width, and whole texels, keep the edges of shadows from crawling as things move.
        let needed = 1.3 * all.half_extents().xy().max_element() + margin;
        let half = libm::exp2((2.0 * libm::log2(needed.min(reach * camera.focus))).ceil() / 2.0);
        let slack = (all.half_extents().xy() * 1.3 + margin - half).max(DVec2::ZERO);
        let texel = 2.0 * half / f64::from(MAP_SIZE);
        let middle = all.middle().xy() + (subject.xy() - all.middle().xy()).max(-slack).min(slack);
        let depth = all.half_extents().z + half;
        let centre = ((middle / texel).round() * texel).extend(all.middle().z) - turn.transform_point3(camera.position);
        let fit = DMat4::from_scale(dvec3(half, half, -depth).recip()) * DMat4::from_translation(-centre);
        Self { projection: fit * turn, size: dvec2(half, depth) }
    }
}
