//! The passes that draw a scene: shadows, backdrop, props, outlines and marks.

mod batches;
mod light;
mod programs;

use super::depth_views::DepthView;
use super::mark_triangles::Triangles;
use super::scene::PlacedProp;
use super::surroundings::Palette;
use super::uploads::{GpuMesh, Uploads, upload_texture};
use super::{Camera, Ghost, Scene};
use crate::bake::clearance;
use crate::collider::Bounds;
use crate::props::{Mesh, Texture};
use crate::{Error, Result};
use batches::Batch;
use glam::{DAffine3, DMat4, DVec2, DVec3, Vec3Swizzles, dvec2};
use programs::Programs;
use std::convert::Infallible;
use std::f64::consts::FRAC_PI_4;
use std::sync::Arc;
use three_d::core::{self as gl, Blend, Cull, DepthTest, Program, RenderStates, Viewport, WriteMask};

const SAMPLES: u32 = 4;
const OUTLINE_WIDTH: f64 = 1.75;

/// Part of a window, in pixels from its bottom left corner.
#[derive(Clone, Copy)]
pub(crate) struct PixelRect {
    pub origin: [i32; 2],
    pub size: [u32; 2],
}

impl From<PixelRect> for Viewport {
    fn from(PixelRect { origin: [x, y], size: [width, height] }: PixelRect) -> Self {
        Self { x, y, width, height }
    }
}

/// Draws scenes with one OpenGL context, which must be current whenever it is used or dropped.
pub(crate) struct Renderer {
    context: gl::Context,
    programs: Programs,
    meshes: Uploads<Mesh, GpuMesh>,
    textures: Uploads<Texture, gl::Texture2D>,
    white: gl::Texture2D,
    whole_screen: gl::VertexBuffer<[f32; 2]>,
    /// As many of the near, the far and the top one as have been needed.
    depth_maps: Vec<gl::DepthTexture2D>,
    canvas: Option<Canvas>,
    /// The canvas that was used before that one, so that a viewport and its inset each keep their own.
    spare_canvas: Option<Canvas>,
}

/// The buffers that pictures of one size are drawn in, and the last scene that was drawn there.
struct Canvas {
    samples: gl::RenderTargetMultisample<[u8; 4], f32>,
    picture: gl::Texture2D,
    shown: Option<Scene>,
}

/// What the passes of one picture share. Positions are offsets from the camera.
struct Frame<'a> {
    scene: &'a Scene,
    size: DVec2,
    viewport: Viewport,
    near: f64,
    projection: DMat4,
    palette: Palette,
    /// For the near, the far and the top one, which of the depth maps serves, and its view.
    depths: [(usize, DepthView); 3],
}

impl Frame<'_> {
    /// Brings things a little nearer, and leaves them where they are in the picture. An outlined item then covers the
    /// middle of its outline even where another surface lies in its own, as its duplicate's does.
    fn nudge_forward(&self) -> DMat4 {
        const SHARE: f64 = 5e-4;
        let camera = &self.scene.camera;
        match camera.is_orthographic {
            true => DMat4::from_translation(-camera.forward() * camera.focus * SHARE),
            false => DMat4::from_scale(DVec3::splat(1.0 - SHARE)),
        }
    }
}

impl Renderer {
    pub fn new(context: Arc<three_d::context::Context>) -> Result<Self> {
        let refused = |error: gl::CoreError| {
            Error::new(format!("the graphics driver cannot draw the scene: {error}"))
                .with_kind(crate::ErrorKind::Unavailable)
                .with_remedy("Trundle needs OpenGL 3.3 or OpenGL ES 3")
        };
        let context = gl::Context::from_gl_context(context).map_err(refused)?;
        Ok(Self {
            programs: Programs::new(&context).map_err(refused)?,
            meshes: Uploads::new(),
            textures: Uploads::new(),
            white: upload_texture(&context, &Texture::paint(1, 1, |_, _| [0xFF; 3])),
            whole_screen: gl::VertexBuffer::new_with_data(&context, &[[-1.0, -1.0], [3.0, -1.0], [-1.0, 3.0]]),
            depth_maps: Vec::new(),
            canvas: None,
            spare_canvas: None,
            context,
        })
    }

    /// Draws a scene into `area` of a window of size `window`, touching nothing outside `clip`.
    pub fn draw_to_window(&mut self, scene: &Scene, window: [u32; 2], area: PixelRect, clip: PixelRect) {
        // An empty scissor box would turn clipping off.
        if area.size.contains(&0) || clip.size.contains(&0) {
            return;
        }
        let canvas = self.draw(scene, area.size);
        let screen = gl::RenderTarget::screen(&self.context, window[0], window[1]);
        let Ok(_) = screen.write_partially::<Infallible>(Viewport::from(clip).into(), || {
            self.programs.copy.use_texture("picture", &canvas.picture);
            self.cover(&self.programs.copy, WriteMask::COLOR, area.into());
            Ok(())
        });
        self.canvas = Some(canvas);
    }

    /// Draws a scene and gives its pixels, row by row from the top.
    pub fn picture(&mut self, scene: &Scene, size: [u32; 2]) -> Vec<[u8; 3]> {
        let canvas = self.draw(scene, size);
        let pixels = canvas.picture.as_color_target(None).read::<[u8; 4]>();
        self.canvas = Some(canvas);
        // Whatever else draws with this context expects to find its window as the target.
        let Ok(_) = gl::RenderTarget::screen(&self.context, 0, 0).write::<Infallible>(|| Ok(()));
        pixels.into_iter().map(|[r, g, b, _]| [r, g, b]).collect()
    }

    /// Takes the canvas and leaves the scene on it. A scene that is there already is not drawn again.
    fn draw(&mut self, scene: &Scene, [width, height]: [u32; 2]) -> Canvas {
        let fits = |canvas: &Canvas| (canvas.picture.width(), canvas.picture.height()) == (width, height);
        if !self.canvas.as_ref().is_some_and(fits) {
            std::mem::swap(&mut self.canvas, &mut self.spare_canvas);
        }
        let mut canvas = self.canvas.take().filter(fits).unwrap_or_else(|| {
            let samples = gl::RenderTargetMultisample::new(&self.context, width, height, SAMPLES);
            Canvas { picture: samples.resolve_color(), samples, shown: None }
        });
        if canvas.shown.as_ref() == Some(scene) {
            return canvas;
        }
        self.upload(scene);
        let size = dvec2(width.into(), height.into());
        let (viewport, near) = (Viewport::new_at_origo(width, height), self.fit_near(scene));
        let projection = scene.camera.projection(size.x / size.y, near);
        let palette = scene.surroundings.palette();
        let batches = self.batches(&scene.items, &scene.camera, size.y);
        let depths = self.draw_depths(scene, &batches, palette.to_sun);
        let frame = Frame { scene, size, viewport, near, projection, palette, depths };
        let Ok(_) = canvas.samples.write::<Infallible>(|| {
            self.draw_backdrop(&frame);
            self.use_light(&self.programs.surface, &frame);
            let (outlined, plain): (Vec<_>, Vec<_>) = batches.iter().partition(|batch| batch.outline.is_some());
            plain.iter().for_each(|batch| self.draw_surfaces(&frame, batch));
            outlined.iter().for_each(|batch| self.draw_outline(&frame, batch));
            self.programs.surface.use_uniform("projection", matrix(frame.projection * frame.nudge_forward()));
            outlined.iter().for_each(|batch| self.draw_surfaces(&frame, batch));
            scene.ghosts.iter().for_each(|ghost| self.draw_ghost(&frame, ghost));
            self.draw_marks(&frame);
            Ok(())
        });
        canvas.samples.resolve_color_to(&canvas.picture.as_color_target(None));
        canvas.shown = Some(scene.clone());
        canvas
    }

    fn upload(&mut self, scene: &Scene) {
        self.meshes.drop_unused();
        self.textures.drop_unused();
        for part in scene.items.iter().chain(scene.ghosts.iter().map(|ghost| &ghost.item)).flat_map(|item| &item.prop) {
            self.meshes.add(&part.mesh, |mesh| GpuMesh::new(&self.context, mesh));
            if let Some(texture) = &part.material.texture {
                self.textures.add(texture, |texture| upload_texture(&self.context, texture));
            }
        }
    }

    /// Draws the near plane in from where the camera has it, until it clears all that is close.
    fn fit_near(&self, scene: &Scene) -> f64 {
        let (eye, usual) = (scene.camera.position, scene.camera.near());
        let to_balls = scene.balls.iter().map(|(centre, radius)| (eye.distance(*centre) - radius).abs());
        let to_meshes = scene.items.iter().flat_map(|it| self.boxes(it)).map(|it| clearance(it, it.distance(eye)));
        let gaps = to_balls.chain(to_meshes).filter(|gap| gap.is_normal());
        gaps.map(|gap| gap / 2.0).fold(usual, f64::min).max(usual * 1e-6)
    }

    /// The box round each of its parts, in the world.
    fn boxes(&self, item: &PlacedProp) -> impl Iterator<Item = Bounds> {
        let place = DAffine3::from_mat4(item.transform);
        item.prop.iter().map(move |part| self.meshes.get(&part.mesh).bounds.placed(&place))
    }

    fn draw_flat(&self, batch: &Batch, projection: DMat4, color: [u8; 3], states: RenderStates, viewport: Viewport) {
        self.programs.flat.use_uniform("projection", matrix(projection));
        self.programs.flat.use_uniform("color", srgb(color));
        self.draw_batch(&self.programs.flat, batch, states, viewport);
    }

    /// Smears the silhouettes in every direction. The items are then drawn over the middle of that.
    fn draw_outline(&self, frame: &Frame, batch: &Batch) {
        let states = RenderStates { write_mask: WriteMask::COLOR, ..RenderStates::default() };
        let reach = OUTLINE_WIDTH * f64::from(frame.scene.pixels_per_point) * 2.0 / frame.size;
        for direction in 0..8 {
            let shift =
                DMat4::from_translation((DVec2::from_angle(f64::from(direction) * FRAC_PI_4) * reach).extend(0.0));
            self.draw_flat(batch, shift * frame.projection, batch.outline.unwrap_or_default(), states, frame.viewport);
        }
    }

    fn draw_backdrop(&self, frame: &Frame) {
        /// The floor's markings repeat after this many tiles.
        const REPEAT: f64 = 4096.0;
        let (program, scene, palette) = (&self.programs.backdrop, frame.scene, &frame.palette);
        let (camera, tile): (Camera, f64) = (scene.camera, scene.surroundings.tile());
        let spread = dvec2(frame.size.x / frame.size.y, 1.0) * camera.half_height();
        let among_tiles = camera.position.xz() / tile;
        let among_tiles = among_tiles - (among_tiles / REPEAT).round() * REPEAT;
        self.use_light(program, frame);
        self.use_depth_maps(program, frame);
        program.use_uniform("toRay", matrix(DMat4::from_quat(camera.rotation) * DMat4::from_scale(spread.extend(1.0))));
        program.use_uniform("eye", vector(camera.position));
        program.use_uniform("focus", camera.focus as f32);
        program.use_uniform("lineWidth", scene.pixels_per_point);
        program.use_uniform("isFlat", i32::from(camera.is_orthographic));
        program.use_uniform("hasGrid", i32::from(scene.grid));
        program.use_uniform("isSolid", i32::from(scene.solid_floor));
        program.use_uniform("zenith", srgb(palette.zenith));
        program.use_uniform("horizon", srgb(palette.horizon));
        program.use_uniform("floorColor", srgb(palette.floor));
        program.use_uniform("isPale", i32::from(palette.is_pale()));
        program.use_uniform("markings", palette.markings);
        program.use_uniform("tile", tile as f32);
        program.use_uniform("eyeTile", gl::Vec2::from(among_tiles.as_vec2().to_array()));
        self.cover(program, WriteMask::COLOR_AND_DEPTH, frame.viewport);
    }

    fn draw_surfaces(&self, frame: &Frame, batch: &Batch) {
        let program = &self.programs.surface;
        self.use_depth_maps(program, frame);
        program.use_uniform("floorLight", vector(frame.palette.floor_light()));
        program.use_uniform("roughness", batch.part.material.roughness);
        self.draw_shaded(program, frame, batch, RenderStates::default());
    }

    fn draw_ghost(&self, frame: &Frame, ghost: &Ghost) {
        let (program, write_mask) = (&self.programs.ghost, WriteMask { alpha: false, ..WriteMask::COLOR });
        for batch in self.batches(std::slice::from_ref(&ghost.item), &frame.scene.camera, frame.size.y) {
            program.use_uniform("projection", matrix(frame.projection));
            program.use_uniform("ink", srgb(ghost.color).extend(ghost.opacity));
            self.draw_shaded(
                program,
                frame,
                &batch,
                RenderStates { write_mask, blend: Blend::TRANSPARENCY, ..RenderStates::default() },
            );
        }
    }

    fn draw_shaded(&self, program: &Program, frame: &Frame, batch: &Batch, states: RenderStates) {
        let (mesh, material) = (self.meshes.get(&batch.part.mesh), &batch.part.material);
        program.use_texture("image", material.texture.as_ref().map_or(&self.white, |image| self.textures.get(image)));
        program.use_vertex_attribute("normal", &mesh.normals);
        program.use_vertex_attribute("uv", &mesh.uvs);
        program.use_vertex_attribute("color", &mesh.colors);
        program.use_instance_attribute("tint", &batch.tints);
        let hidden = if batch.is_mirrored { Cull::Front } else { Cull::Back };
        let cull = if material.double_sided { Cull::None } else { hidden };
        self.draw_batch(program, batch, RenderStates { cull, ..states }, frame.viewport);
    }

    fn draw_marks(&self, frame: &Frame) {
        let triangles = Triangles::of(frame.scene, frame.size, frame.near);
        if triangles.positions.is_empty() {
            return;
        }
        let program = &self.programs.mark;
        let positions = gl::VertexBuffer::new_with_data(&self.context, &triangles.positions);
        let edges = gl::VertexBuffer::new_with_data(&self.context, &triangles.edges);
        let colors = gl::VertexBuffer::new_with_data(&self.context, &triangles.colors);
        let write_mask = WriteMask { alpha: false, ..WriteMask::COLOR };
        program.use_uniform("shade", if frame.palette.is_pale() { 0.72_f32 } else { 1.0 });
        for (depth_test, opacity) in [(DepthTest::Greater, 0.12_f32), (DepthTest::LessOrEqual, 1.0)] {
            program.use_uniform("opacity", opacity);
            program.use_vertex_attribute("position", &positions);
            program.use_vertex_attribute("edge", &edges);
            program.use_vertex_attribute("color", &colors);
            let states = RenderStates { write_mask, depth_test, blend: Blend::TRANSPARENCY, cull: Cull::None };
            program.draw_arrays(states, frame.viewport, positions.vertex_count());
        }
    }

    /// Runs a program on every pixel of a viewport.
    fn cover(&self, program: &Program, write_mask: WriteMask, viewport: Viewport) {
        program.use_vertex_attribute("corner", &self.whole_screen);
        let states = RenderStates { write_mask, depth_test: DepthTest::Always, ..RenderStates::default() };
        program.draw_arrays(states, viewport, 3);
    }
}

fn matrix(matrix: DMat4) -> gl::Mat4 {
    matrix.as_mat4().to_cols_array_2d().into()
}

fn vector(vector: DVec3) -> gl::Vec3 {
    vector.as_vec3().to_array().into()
}

fn srgb(color: [u8; 3]) -> gl::Vec3 {
    color.map(|channel| f32::from(channel) / 255.0).into()
}
