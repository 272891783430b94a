//! The 3D view. The scene is drawn by `render`; handles and gizmos are painted over it.

mod axis_widget;
mod ball_actions;
mod bounds;
mod callouts;
mod camera_placing;
mod camera_view;
mod canvas;
mod gltf;
mod guides;
mod handles;
mod invisible;
mod navigation;
mod onion;
mod overlay;
mod pool_guides;
mod projector;
mod tools;
mod trails;

use crate::Result;
use crate::bake::SceneNode;
use crate::editor::commands::{Request, Requests, ViewportCommand};
use crate::editor::document::{DocumentView, Switch, ToolChoice, Verb, View, ViewportSettings};
use crate::editor::widgets::empty_hint;
use crate::editor::widgets::theme::color;
use crate::readable::round_to;
use crate::render::{Camera, Scene};
use canvas::Canvas;
use eframe::egui::{Rect, Response, Sense, Ui};
use glam::DVec3;
use navigation::{Gesture, Orbit};
use projector::Projector;
use std::sync::Arc;
use tools::{ToolInput, Tools};
use trails::Trails;

const MOST_OUTLINED: usize = 200;

pub(crate) struct Viewport {
    canvas: Canvas,
    orbit: Orbit,
    /// What to fit into view on the next frame.
    to_frame: Option<FrameRequest>,
    trails: Trails,
    tools: Tools,
    /// What was asked for since the last frame.
    commands: Vec<ViewportCommand>,
    /// Whether to start moving the selection, with all of its motion, on the next frame.
    is_placing_copies: bool,
    /// How the last frame was seen.
    projector: Option<Projector>,
}

enum FrameRequest {
    Everything,
    Spheres(Vec<(DVec3, f64)>),
    /// What is in view now and, once it is baked, the thing of this name.
    Also(String),
    /// The same, unless the thing would be a speck or would not fit. Then the view goes to it.
    Near(String),
}

impl Viewport {
    /// With no graphics context, everything works but only the handles are drawn.
    pub fn new(gl: Option<Arc<eframe::glow::Context>>) -> Result<Self> {
        let (orbit, trails, tools, commands) = Default::default();
        let (canvas, to_frame) = (Canvas::new(gl)?, Some(FrameRequest::Everything));
        Ok(Self { canvas, orbit, to_frame, trails, tools, commands, is_placing_copies: false, projector: None })
    }

    /// Starts again for another shot.
    pub fn reset(&mut self) {
        (self.orbit, self.trails, self.tools, self.commands) = Default::default();
        self.frame_all();
    }

    /// Whether it has the keyboard, for a change that follows the pointer with no button held.
    pub fn is_modal(&self, view: &View) -> bool {
        self.tools.claim(view).keyboard
    }

    /// Changes the settings at once. The rest of it needs the view, and is done on the next frame.
    pub fn run(&mut self, command: ViewportCommand, settings: &mut ViewportSettings, is_through_camera: bool) {
        match command {
            ViewportCommand::Use(tool) => (settings.tool, settings.pivot) = (tool, false),
            ViewportCommand::Toggle(Switch::Pivot) => {
                (settings.tool, settings.pivot) = (Default::default(), !settings.pivot)
            }
            ViewportCommand::LookFrom(side) => self.orbit.look_from(side.direction()),
            ViewportCommand::Toggle(Switch::Fly) if !is_through_camera => settings.fly = true,
            ViewportCommand::Toggle(switch) => *settings.switch(switch) ^= true,
            ViewportCommand::Begin(_)
            | ViewportCommand::CameraToView
            | ViewportCommand::FaceCamera
            | ViewportCommand::Bounce
            | ViewportCommand::Rubber
            | ViewportCommand::PinHere
            | ViewportCommand::FreePins => {}
        }
        self.commands.push(command);
    }

    fn carry_out(&self, command: ViewportCommand, projector: &Projector, view: &View, requests: &mut Requests) {
        match command {
            ViewportCommand::LookFrom(_) => requests.push(Request::LookThrough(None)),
            ViewportCommand::Toggle(Switch::Fly) => {
                requests.push(Request::LookThrough(view.chosen_camera().map(|camera| camera.name.clone())));
            }
            ViewportCommand::CameraToView => camera_placing::camera_to_view(view, &self.orbit.camera(), requests),
            ViewportCommand::FaceCamera => ball_actions::face_camera(view, &projector.camera, requests),
            ViewportCommand::Bounce => ball_actions::bounce(view, requests),
            ViewportCommand::Rubber => ball_actions::toggle_rubber(view, requests),
            ViewportCommand::PinHere => ball_actions::pin_here(view, requests),
            ViewportCommand::FreePins => ball_actions::free_pins(view, requests),
            ViewportCommand::Use(_) | ViewportCommand::Begin(_) | ViewportCommand::Toggle(_) => {}
        }
    }

    pub fn finish_background_work(&mut self) {
        self.tools.finish_background_work();
    }

    pub fn release_graphics(&mut self) {
        self.canvas.release();
    }

    pub fn frame_all(&mut self) {
        self.to_frame = Some(FrameRequest::Everything);
    }

    /// Starts to move the copies that are selected, as a duplicate does in Blender.
    pub fn place_copies(&mut self) {
        self.is_placing_copies = true;
    }

    /// How far to move something new at `place` over the floor to bring it into view.
    /// What is only just out of view stays, since new things are placed to fit each other.
    pub fn shift_into_view(&self, place: DVec3) -> Option<DVec3> {
        let is_far = |Projector { camera, .. }: &Projector| place.distance(camera.target()) > 0.75 * camera.focus;
        let projector = self.projector.filter(|it| is_far(it) && !bounds::is_seen(it, (place, 0.0)))?;
        Some((bounds::floor_in_view(&projector) - place.with_y(0.0)).map(|metres| round_to(metres, 2)))
    }

    /// Draws back, if that is needed to see something new.
    pub fn include(&mut self, name: &str) {
        self.to_frame.get_or_insert_with(|| FrameRequest::Also(name.to_owned()));
    }

    /// Goes to something new, if it cannot be seen well from here.
    pub fn go_to(&mut self, name: &str) {
        self.to_frame = Some(FrameRequest::Near(name.to_owned()));
    }

    /// Frames the selection from high up, as suits a pool table.
    pub fn look_down_on_selection(&mut self, view: &View) {
        self.orbit.look_from(None);
        self.orbit.face(DVec3::new(0.0, 0.82, 0.57).normalize());
        self.frame_selection(view);
    }

    pub fn frame_selection(&mut self, view: &View) {
        let spheres = bounds::of_selection(view);
        self.to_frame =
            Some(if spheres.is_empty() { FrameRequest::Everything } else { FrameRequest::Spheres(spheres) });
    }

    pub fn show(&mut self, ui: &mut Ui, view: &DocumentView, requests: &mut Requests) {
        let (id, rect) = ui.allocate_space(ui.available_size());
        // The rim is left to the borders that resize the panels.
        let inside = rect.shrink(ui.style().interaction.resize_grab_radius_side);
        let response = ui.interact(inside, id, Sense::CLICK | Sense::DRAG);
        ui.shrink_clip_rect(rect);
        match view {
            DocumentView::Shot(view) => self.show_shot(ui, &response, rect, view, requests),
            DocumentView::Gltf(view) => {
                let fits = !view.file.is_busy() && self.to_frame.take().is_some();
                gltf::show(ui, &response, &self.canvas, &mut self.orbit, fits, view, requests);
            }
        }
    }

    fn show_shot(&mut self, ui: &mut Ui, response: &Response, rect: Rect, view: &View, requests: &mut Requests) {
        self.trails.update(view.bake);
        if view.bake.is_some() {
            let aspect = f64::from(rect.aspect_ratio());
            match self.to_frame.take() {
                Some(FrameRequest::Everything) => {
                    let sets = view.shot.sets.iter().filter_map(|set| bounds::of_thing(view, &set.name));
                    let sets = sets.chain(view.shot.tables.iter().flat_map(pool_guides::corners));
                    self.orbit.fit(&self.trails.spheres().into_iter().chain(sets).collect::<Vec<_>>(), aspect);
                }
                Some(FrameRequest::Spheres(spheres)) => self.orbit.fit(&spheres, aspect),
                Some(FrameRequest::Also(name)) => {
                    let own = Projector { camera: self.orbit.camera(), rect };
                    match bounds::of_thing(view, &name) {
                        Some(sphere) if bounds::is_seen(&own, sphere) => {}
                        Some(sphere) => self.orbit.fit(&[sphere, bounds::of_view(&own)], aspect),
                        None => self.to_frame = view.baker.is_busy().then_some(FrameRequest::Also(name)),
                    }
                }
                Some(FrameRequest::Near(name)) => {
                    let own = Projector { camera: self.orbit.camera(), rect };
                    match bounds::of_thing(view, &name) {
                        Some(it)
                            if bounds::is_seen(&own, it) && (0.3..1.0).contains(&(it.1 / bounds::of_view(&own).1)) => {}
                        Some((centre, radius)) => self.orbit.fit(&[(centre, radius + radius.min(0.5))], aspect),
                        None => self.to_frame = view.baker.is_busy().then_some(FrameRequest::Near(name)),
                    }
                }
                None => {}
            }
        }

        // A drag does not navigate until the tools have had a frame in which to claim it.
        let claim = self.tools.claim(view);
        let gesture =
            navigation::gesture(ui, response, view.preferences).filter(|_| !claim.is_busy && !response.drag_started());
        let through = self.navigate(gesture.filter(|_| claim.navigation.is_none()), rect, view, requests);
        let projector = Projector { camera: through.map_or(self.orbit.camera(), |(camera, _)| camera), rect };
        let input = ToolInput { ui, response, projector: &projector, trails: &self.trails, view, gesture };
        self.projector = Some(projector);
        if std::mem::take(&mut self.is_placing_copies) {
            let preferences = &view.preferences.with_whole_paths();
            let input = ToolInput { view: &View { preferences, ..*view }, ..input };
            self.tools.run(ViewportCommand::Begin(Verb::Move), &input, requests);
        }
        for command in std::mem::take(&mut self.commands) {
            self.tools.run(command, &input, requests);
            self.carry_out(command, &projector, view, requests);
        }

        let mut scene = self.scene(view, &projector, ui.pixels_per_point());
        onion::announce(ui, &projector, &scene.ghosts);
        scene.ghosts.extend(invisible::ghosts(view));
        self.canvas.paint(ui, rect, scene);
        if let Some((_, gate)) = through {
            camera_view::paint_gate(ui, rect, gate, view);
        }
        self.tools.update(&input, requests);
        callouts::paint(ui, view, &projector);
        if through.is_none() {
            if view.preferences.viewport.inset {
                camera_view::inset(ui, rect, &self.canvas, &projector.camera, view, requests);
            }
            axis_widget::show(ui, rect, &mut self.orbit);
        }
        overlay::show(ui, rect, self.orbit.name(), view, requests);
        if view.is_empty() {
            let hint = "Add something from the bar above, right-click for a menu, or drop a file here.";
            empty_hint(ui, rect.with_min_y(rect.center().y), hint);
        }
    }

    /// Moves the editor's own camera, which leaves any other. Gives the view through a camera, and its picture.
    fn navigate(
        &mut self,
        gesture: Option<Gesture>,
        rect: Rect,
        view: &View,
        requests: &mut Requests,
    ) -> Option<(Camera, Rect)> {
        let mut through = camera_view::through(view, rect, &self.orbit.camera());
        if let Some(gesture) = gesture {
            if let Some((camera, _)) = through.take() {
                self.orbit = Orbit::from_camera(&camera);
                self.orbit.look_from(None);
                requests.push(Request::LookThrough(None));
            }
            self.orbit.apply(gesture, rect);
        }
        through
    }

    fn scene(&self, view: &View, projector: &Projector, pixels_per_point: f32) -> Scene {
        let mut scene =
            Scene { grid: view.preferences.grid, pixels_per_point, ..camera_view::stage(view, projector.camera) };
        scene.surroundings.backdrop.take_if(|_| view.through.is_none() && !view.preferences.viewport.backdrop);
        let stand_in = self.tools.stand_in();
        if let Some(bake) = stand_in.or(view.bake) {
            // An outline round each of a crowd would hide it.
            let is_crowd =
                |name: &str| view.shot.all_copies().any(|(own, all)| own == name && all.number() > MOST_OUTLINED);
            let crowds: Vec<&str> =
                view.selection.iter().map(|it| it.object.as_str()).filter(|it| is_crowd(it)).collect();
            let outline = |node: &SceneNode| {
                let is_lit = view.selection.touches(node.original()) && !crowds.contains(&node.original());
                is_lit.then_some(color::to_srgb(color::ACCENT))
            };
            let sets = view.shot.sets.iter().filter(|it| it.hidden).map(|it| it.name.as_str());
            let hidden: Vec<&str> =
                view.shot.objects.iter().filter(|it| it.hidden).map(|it| it.name.as_str()).chain(sets).collect();
            scene.add_bake_without(bake, view.playback.moment(), outline, &hidden);
        }
        if view.preferences.viewport.onion_skins {
            scene.ghosts = onion::ghosts(view);
        }
        if view.preferences.trails && stand_in.is_none() {
            scene.marks.extend(self.trails.marks(view));
        }
        // Every ball's path would be lost among a fan of variations, and would hide it.
        if view.preferences.viewport.tool != ToolChoice::Variations {
            scene.marks.extend(pool_guides::paths(view));
        }
        scene.marks.extend(self.tools.marks(view));
        scene.marks.extend(guides::cameras(view, projector));
        scene.marks.extend(guides::drop_lines(view));
        scene.marks.extend(guides::launch_arrows(view));
        scene
    }
}
