//! The 3D view. The scene is drawn by `render`; handles and gizmos are painted over it.

mod axis_widget;
mod callouts;
mod canvas;
mod gizmo;
mod gltf;
mod guides;
mod handles;
mod move_tool;
mod navigation;
mod overlay;
mod pool_guides;
mod pool_tool;
mod projector;

use super::edit::tables;
use super::requests::{Request, Requests, View};
use super::theme::color;
use crate::Result;
use crate::render::{Camera, Scene, bounding_radius};
use canvas::Canvas;
use eframe::egui::{Rect, Sense, Ui};
use glam::DVec3;
use guides::Trails;
use move_tool::MoveTool;
use navigation::Orbit;
use pool_tool::PoolTool;
use projector::Projector;
use std::sync::Arc;

/// The margin round a camera's picture, in points.
const GATE_MARGIN: f32 = 12.0;

pub(crate) struct Viewport {
    canvas: Canvas,
    orbit: Orbit,
    /// What to fit into view on the next frame.
    to_frame: Option<Framing>,
    trails: Trails,
    tool: MoveTool,
    pool: PoolTool,
}

enum Framing {
    Everything,
    Spheres(Vec<(DVec3, f64)>),
}

impl Viewport {
    /// With no graphics context, everything works but only the handles are drawn.
    pub fn new(gl: Option<Arc<eframe::glow::Context>>) -> Result<Self> {
        let (orbit, trails, tool, pool) = Default::default();
        Ok(Self { canvas: Canvas::new(gl)?, orbit, to_frame: Some(Framing::Everything), trails, tool, pool })
    }

    /// Starts again for another shot.
    pub fn reset(&mut self) {
        (self.orbit, self.trails, self.tool, self.pool) = Default::default();
        self.frame_all();
    }

    pub fn release_graphics(&mut self) {
        self.canvas.release();
    }

    pub fn frame_all(&mut self) {
        self.to_frame = Some(Framing::Everything);
    }

    /// Frames the selection from high up, as suits a pool table.
    pub fn look_down_on_selection(&mut self, view: &View) {
        self.orbit.look_from(DVec3::new(0.0, 0.82, 0.57).normalize());
        self.frame_selection(view);
    }

    pub fn frame_selection(&mut self, view: &View) {
        let sphere = |(item, place): (&super::selection::Item, DVec3)| {
            let baked = view.bake.and_then(|bake| bake.object(&item.object));
            let size = baked.map_or(0.0, |it| {
                bounding_radius(&it.prop, it.model.as_ref()) * it.pose(view.frame).scale.max_element()
            });
            handles::scenery_sphere(view, &item.object).unwrap_or((place, if size > 0.0 { 3.0 * size } else { 1.5 }))
        };
        let selected_tables = view.shot.tables.iter().filter(|table| view.selection.touches(&table.name));
        let spheres: Vec<_> =
            handles::selected_places(view).map(sphere).chain(selected_tables.flat_map(tables::corners)).collect();
        self.to_frame = Some(if spheres.is_empty() { Framing::Everything } else { Framing::Spheres(spheres) });
    }

    pub fn show(&mut self, ui: &mut Ui, view: &View, requests: &mut Requests) {
        let (id, rect) = ui.allocate_space(ui.available_size());
        // The rim is left to the borders that resize the panels.
        let inside = rect.shrink(ui.style().interaction.resize_grab_radius_side);
        let response = ui.interact(inside, id, Sense::CLICK | Sense::DRAG);
        ui.shrink_clip_rect(rect);
        if let Some(gltf) = view.gltf() {
            return self.show_gltf(ui, &response, gltf, view, requests);
        }
        self.trails.update(view.bake);
        if view.bake.is_some() {
            let aspect = f64::from(rect.aspect_ratio());
            match self.to_frame.take() {
                Some(Framing::Everything) => {
                    let sets = view.shot.sets.iter().filter_map(|set| handles::scenery_sphere(view, &set.name));
                    let sets = sets.chain(view.shot.tables.iter().flat_map(tables::corners));
                    self.orbit.fit(&self.trails.spheres().into_iter().chain(sets).collect::<Vec<_>>(), aspect);
                }
                Some(Framing::Spheres(spheres)) => self.orbit.fit(&spheres, aspect),
                None => {}
            }
        }

        let mut through = self.through_camera(view, rect);
        if let Some(gesture) = navigation::gesture(ui, &response, self.tool.wants_drag() || self.pool.wants_drag()) {
            if let Some((camera, _)) = through.take() {
                self.orbit = Orbit::from_camera(&camera);
                requests.push(Request::LookThrough(None));
            }
            self.orbit.apply(gesture, rect);
        }
        let projector = Projector { camera: through.map_or(self.orbit.camera(), |(camera, _)| camera), rect };

        self.canvas.paint(ui, rect, self.scene(view, &projector, ui.pixels_per_point()));
        if let Some((_, gate)) = through {
            overlay::paint_gate(ui.painter(), rect, gate);
        }
        if self.pool.wants_click() {
            handles::Handles::new(view, &projector).paint(ui, view, None);
        } else {
            self.tool.show(ui, &response, &projector, view, requests);
        }
        self.pool.show(ui, &response, &projector, view, requests, !self.tool.wants_drag());
        callouts::paint(ui, view, &projector);
        overlay::show(ui, rect, view, requests);
        if through.is_none()
            && let Some(direction) = axis_widget::show(ui, rect, &projector.camera)
        {
            self.orbit.look_from(direction);
        }
    }

    /// The view through the chosen camera, widened to fill `rect`, and the part of it that the camera sees.
    fn through_camera(&self, view: &View, rect: Rect) -> Option<(Camera, Rect)> {
        let object = view.bake?.object(view.through?)?;
        let (lens, pose) = (object.lens.as_ref()?, object.pose(view.playback.moment()));
        let room = rect.shrink(GATE_MARGIN).size();
        let height = room.y.min(room.x / lens.aspect as f32).max(1.0);
        let gate = Rect::from_center_size(rect.center(), [height * lens.aspect as f32, height].into());
        let half_height =
            libm::tan(lens.fov(view.playback.moment()).to_radians() / 2.0) * f64::from(rect.height() / height);
        let fov = 2.0 * libm::atan(half_height).to_degrees();
        let focus = pose.position.distance(self.orbit.target()).max(self.orbit.camera().focus / 2.0);
        Some((Camera { position: pose.position, rotation: pose.rotation, fov, focus }, gate))
    }

    fn scene(&self, view: &View, projector: &Projector, pixels_per_point: f32) -> Scene {
        let mut scene = Scene { grid: view.preferences.grid, pixels_per_point, ..Scene::new(projector.camera) };
        if let Some(bake) = view.bake {
            let outline = |name: &str| view.selection.touches(name).then_some(color::to_srgb(color::ACCENT));
            scene.add_bake(bake, view.playback.moment(), outline);
        }
        if view.preferences.trails {
            scene.marks.extend(self.trails.marks(view));
        }
        scene.marks.extend(pool_guides::paths(view));
        scene.marks.extend(guides::cameras(view, projector));
        scene.marks.extend(guides::drop_lines(view));
        scene.marks.extend(guides::launch_arrows(view));
        scene
    }
}
