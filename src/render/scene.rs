//! Everything that one picture shows.

use super::camera::Camera;
use super::marks::Mark;
use super::surroundings::Surroundings;
use crate::bake::{Bake, NodeKind, PlacedModel, SceneNode, SceneryKind};
use crate::formats::gltf::Shown;
use crate::props::Prop;
use glam::{DMat4, DVec3};
use std::sync::Arc;

/// One picture, as plain data that any thread can build.
#[derive(Clone, PartialEq)]
pub(crate) struct Scene {
    pub camera: Camera,
    pub items: Vec<PlacedProp>,
    pub marks: Vec<Mark>,
    pub ghosts: Vec<Ghost>,
    /// The centres and radii of balls, which darken what is close to them.
    pub balls: Vec<(DVec3, f64)>,
    /// Whether the floor hides what is below it. It shows shadows either way.
    pub solid_floor: bool,
    pub grid: bool,
    pub surroundings: Surroundings,
    /// Whether it is for a playblast, which takes the time for softer shadows.
    pub is_final: bool,
    /// Scales the widths of marks and outlines.
    pub pixels_per_point: f32,
}

/// A prop in its place.
#[derive(Clone)]
pub(crate) struct PlacedProp {
    pub prop: Prop,
    pub transform: DMat4,
    pub role: Role,
    /// An sRGB colour to draw round it.
    pub outline: Option<[u8; 3]>,
}

/// What a prop does to the light.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Role {
    /// It casts a shadow.
    Mover,
    /// It also darkens what is close to it.
    Scenery,
    /// A patch of an endless plane does only that.
    Plane,
}

/// A see-through copy of a prop, in one colour.
#[derive(Clone, PartialEq)]
pub(crate) struct Ghost {
    pub item: PlacedProp,
    /// In sRGB.
    pub color: [u8; 3],
    pub opacity: f32,
}

impl Ghost {
    pub fn new(prop: &Prop, transform: DMat4, color: [u8; 3], opacity: f32) -> Self {
        Self { item: PlacedProp { prop: prop.clone(), transform, role: Role::Mover, outline: None }, color, opacity }
    }
}

impl PlacedProp {
    /// Meshes and materials are compared by identity, so that comparing is cheaper than drawing.
    pub fn has_parts_of(&self, other: &Self) -> bool {
        let identity = |part: &crate::props::MeshPart| (Arc::as_ptr(&part.mesh), Arc::as_ptr(&part.material));
        self.prop.iter().map(identity).eq(other.prop.iter().map(identity))
    }
}

impl PartialEq for PlacedProp {
    fn eq(&self, other: &Self) -> bool {
        (self.transform, self.role, self.outline) == (other.transform, other.role, other.outline)
            && self.has_parts_of(other)
    }
}

impl Scene {
    /// A scene with nothing in it.
    pub fn new(camera: Camera) -> Self {
        let (items, marks, ghosts, balls, surroundings) = Default::default();
        let (solid_floor, grid, is_final) = Default::default();
        Self { camera, items, marks, ghosts, balls, solid_floor, grid, surroundings, is_final, pixels_per_point: 1.0 }
    }

    /// Adds the parts of a model. `outline` is asked about the node of each.
    pub fn add_shown(
        &mut self,
        shown: Vec<Shown>,
        carrier: DMat4,
        role: Role,
        outline: impl Fn(usize) -> Option<[u8; 3]>,
    ) {
        // An outline draws its mesh many times over.
        const MOST_OUTLINED: usize = 100_000;
        for Shown { node, part, transform, .. } in shown.into_iter().filter(|shown| shown.is_visible) {
            let transform = carrier * DMat4::from(transform);
            let outline = outline(node).filter(|_| part.mesh.triangles.len() <= MOST_OUTLINED);
            self.items.push(PlacedProp { prop: vec![part], transform, role, outline });
        }
    }

    /// Adds a bake as it is on `frame`. `outline` is asked about each node.
    pub fn add_bake(&mut self, bake: &Bake, frame: f64, outline: impl Fn(&SceneNode) -> Option<[u8; 3]>) {
        self.add_bake_without(bake, frame, outline, &[]);
    }

    /// The same, less the nodes that are `hidden`.
    pub fn add_bake_without(
        &mut self,
        bake: &Bake,
        frame: f64,
        outline: impl Fn(&SceneNode) -> Option<[u8; 3]>,
        hidden: &[&str],
    ) {
        // The objects are drawn last, over their surroundings.
        let (objects, surroundings) = bake.nodes.split_at(bake.objects.len());
        let is_drawn = |node: &&SceneNode| node.is_visible(frame) && !hidden.contains(&node.original());
        let nodes = || surroundings.iter().chain(objects).filter(is_drawn);
        for (node, model) in nodes().filter_map(|node| Some((node, node.model()?))) {
            let (shown, role) =
                (model.shown(node.clock.motion_time(frame)), node.object().map_or(Role::Scenery, |_| Role::Mover));
            self.add_shown(shown, node.transform(frame), role, |_| outline(node));
        }
        for node in nodes() {
            let role = match &node.kind {
                NodeKind::Scenery(scenery) if scenery.kind == SceneryKind::Floor => {
                    self.solid_floor = true;
                    continue;
                }
                NodeKind::Scenery(scenery) if scenery.kind == SceneryKind::GroundPlane => Role::Plane,
                NodeKind::Scenery(_) | NodeKind::Table(_) => Role::Scenery,
                NodeKind::Object(_) | NodeKind::Cue(_) => Role::Mover,
            };
            let (transform, outline) = (node.transform(frame), outline(node));
            self.items.push(PlacedProp { prop: node.prop().clone(), transform, role, outline });
            if let Some(ball) = node.object().filter(|object| object.radius(frame) > 0.0) {
                self.balls.push((transform.w_axis.truncate(), ball.radius(frame) * ball.squash(frame).y.min(1.0)));
            }
        }
    }
}

/// How far a prop, and the model that goes with it, reach from their origin.
pub(crate) fn bounding_radius(prop: &Prop, model: Option<&PlacedModel>) -> f64 {
    let positions = prop.iter().flat_map(|part| &part.mesh.positions);
    f64::from(positions.map(|position| position.length_squared()).fold(0.0, f32::max))
        .sqrt()
        .max(model.map_or(0.0, PlacedModel::reach))
}
