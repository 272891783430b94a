//! The depth maps that shadows are read from, and what the shaders are told of the light.

use super::{Batch, Frame, Renderer, matrix, vector};
use crate::render::Scene;
use crate::render::depth_views::{DepthView, MAP_SIZE};
use crate::render::scene::Role;
use glam::DVec3;
use std::convert::Infallible;
use three_d::core::{self as gl, ClearState, Program, RenderStates, Viewport, WriteMask};

/// The length of `balls` in the shaders. The viewport uses half as many.
const MOST_CONTACT_SHADOWS: usize = 32;
/// What the shaders call each depth map.
const MAPS: [&str; 3] = ["near", "far", "top"];

impl Renderer {
    /// The viewport has one map of shadows. A playblast may have a second for what is far off, and one from above.
    pub(super) fn draw_depths(&mut self, scene: &Scene, batches: &[Batch], to_sun: DVec3) -> [(usize, DepthView); 3] {
        let view = |way: DVec3, reach: f64, is_seen: fn(Role) -> bool| {
            let boxes = scene.items.iter().filter(|item| is_seen(item.role)).flat_map(|item| self.boxes(item));
            (DepthView::new(scene, way, &boxes.collect::<Vec<_>>(), reach), is_seen)
        };
        let casts: fn(Role) -> bool = |role| role != Role::Plane;
        let mut views = vec![view(to_sun, if scene.is_final { 1.6 } else { 3.0 }, casts)];
        if scene.is_final {
            let far = view(to_sun, 24.0, casts);
            views.push(view(DVec3::Y, 4.0, |role| role != Role::Mover));
            views.extend((far.0 != views[0].0).then_some(far));
        }
        let (edge, viewport) = (gl::Wrapping::ClampToEdge, Viewport::new_at_origo(MAP_SIZE, MAP_SIZE));
        let states = RenderStates { write_mask: WriteMask::DEPTH, ..RenderStates::default() };
        for (place, (view, is_seen)) in views.iter().enumerate() {
            if self.depth_maps.len() == place {
                self.depth_maps.push(gl::DepthTexture2D::new::<f32>(&self.context, MAP_SIZE, MAP_SIZE, edge, edge));
            }
            let target = self.depth_maps[place].as_depth_target();
            let Ok(_) = target.clear(ClearState::depth(1.0)).write::<Infallible>(|| {
                for batch in batches.iter().filter(|batch| is_seen(batch.role)) {
                    self.draw_flat(batch, view.projection, [0; 3], states, viewport);
                }
                Ok(())
            });
        }
        [0, 2, 1].map(|place| views.get(place).map_or((0, views[0].0), |(view, _)| (place, *view)))
    }

    pub(super) fn use_light(&self, program: &Program, Frame { scene, palette, depths, projection, .. }: &Frame) {
        let (eye, mut near) = (scene.camera.position, scene.balls.clone());
        near.sort_by(|a, b| (a.0.distance(eye) / a.1).total_cmp(&(b.0.distance(eye) / b.1)));
        near.truncate(MOST_CONTACT_SHADOWS / if scene.is_final { 1 } else { 2 });
        let mut balls = [gl::vec4(0.0, 0.0, 0.0, 0.0); MOST_CONTACT_SHADOWS];
        for (slot, (centre, radius)) in balls.iter_mut().zip(&near) {
            *slot = vector(*centre - eye).extend(*radius as f32);
        }
        program.use_uniform("ballCount", near.len() as i32);
        program.use_uniform_array("balls", &balls);
        program.use_uniform("projection", matrix(*projection));
        program.use_uniform("toSun", vector(palette.to_sun));
        program.use_uniform("sunLight", vector(palette.sun));
        program.use_uniform("skyLight", vector(palette.sky));
        program.use_uniform("softness", palette.softness as f32);
        program.use_uniform("contactReach", scene.surroundings.size as f32);
        program.use_uniform("floorHeight", (scene.surroundings.floor - eye.y) as f32);
        program.use_uniform("isFinal", i32::from(scene.is_final));
        for (name, (_, view)) in MAPS.iter().zip(depths) {
            program.use_uniform(&format!("{name}View"), matrix(view.projection));
            program.use_uniform(&format!("{name}Size"), gl::Vec2::from(view.size.as_vec2().to_array()));
        }
    }

    /// Other programs take the same texture units, so this is needed before each draw.
    pub(super) fn use_depth_maps(&self, program: &Program, frame: &Frame) {
        for (name, (map, _)) in ["nearMap", "farMap", "topMap"].iter().zip(frame.depths) {
            program.use_depth_texture(name, &self.depth_maps[map]);
        }
    }
}
