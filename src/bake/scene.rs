//! A bake as one list of nodes. Every exporter and the renderer read this list, and so all read through one clock.

use super::baked_table::{BakedCue, BakedTable};
use super::clock::SceneClock;
use super::lens::Lens;
use super::object::BakedObject;
use super::placed_model::PlacedModel;
use super::pose::Pose;
use super::scenery::Scenery;
use super::visibility::Visibility;
use crate::props::Prop;
use crate::shot::{Body, Shot};
use glam::{DQuat, DVec3};
use std::collections::{HashMap, HashSet};
use std::sync::Arc;

/// One thing that is exported and drawn.
#[derive(Clone)]
pub(crate) struct SceneNode {
    /// No other node has it.
    pub name: String,
    /// The place in the list of the node that carries this one.
    pub parent: Option<usize>,
    pub kind: NodeKind,
    pub clock: SceneClock,
    /// `None` if it is always seen.
    pub(super) visibility: Option<Visibility>,
}

#[derive(Clone)]
pub(crate) enum NodeKind {
    Object(Arc<BakedObject>),
    /// A set, or a patch of the floor or of another endless ground.
    Scenery(Box<Scenery>),
    Table(Arc<BakedTable>),
    Cue(Arc<BakedCue>),
}

/// The objects in the shot's order, then the scenery, then each table with its cue.
pub(super) fn nodes(
    shot: &Shot,
    clock: &SceneClock,
    objects: &[Arc<BakedObject>],
    scenery: &[Scenery],
    tables: &[Arc<BakedTable>],
) -> Vec<SceneNode> {
    let root = |name: &str, kind: NodeKind| {
        let clock = if let NodeKind::Object(object) = &kind { &object.clock } else { clock }.clone();
        SceneNode { name: name.to_owned(), parent: None, kind, clock, visibility: None }
    };
    let mut nodes: Vec<SceneNode> = objects.iter().map(|it| root(&it.name, NodeKind::Object(it.clone()))).collect();
    nodes.extend(scenery.iter().map(|it| root(&it.name, NodeKind::Scenery(Box::new(it.clone())))));
    let places: HashMap<String, usize> = nodes.iter().map(|node| node.name.clone()).zip(0..).collect();
    let props: HashSet<&String> = shot.sets.iter().filter(|set| set.is_prop()).map(|set| &set.name).collect();
    let of_sets = shot.sets.iter().map(|it| (&it.name, &it.parent, &it.visible, it.appears));
    for (name, parent, visible, appears) in
        shot.objects.iter().map(|it| (&it.name, &it.parent, &it.visible, it.appears)).chain(of_sets)
    {
        // What failed to bake has no node.
        let Some(node) = places.get(name).map(|place| &mut nodes[*place]) else { continue };
        node.parent = parent.as_ref().and_then(|parent| places.get(parent)).copied();
        // A prop is let go by its parent.
        node.parent.take_if(|_| props.contains(name));
        node.visibility = Visibility::of(visible, appears, shot.fps);
    }
    let names = objects.iter().map(|it| &it.name).chain(scenery.iter().map(|it| &it.name));
    let taken: HashSet<&String> = names.chain(tables.iter().map(|it| &it.source().name)).collect();
    for table in tables {
        let (name, parent) = (&table.source().name, Some(nodes.len()));
        nodes.push(root(name, NodeKind::Table(table.clone())));
        if let Some(cue) = &table.cue {
            let free = (1..).map(|count| name.clone() + &" cue".repeat(count)).find(|name| !taken.contains(name));
            nodes.push(SceneNode { parent, ..root(&free.unwrap_or_default(), NodeKind::Cue(cue.clone())) });
        }
    }
    nodes
}

impl SceneNode {
    /// The object that it is, if it is one.
    pub fn object(&self) -> Option<&BakedObject> {
        match &self.kind {
            NodeKind::Object(object) => Some(object),
            NodeKind::Scenery(_) | NodeKind::Table(_) | NodeKind::Cue(_) => None,
        }
    }

    /// The name of what it is a copy of, or else its own.
    pub fn original(&self) -> &str {
        match &self.kind {
            NodeKind::Object(object) => object.motion.source.copy_of.as_deref(),
            NodeKind::Scenery(scenery) => scenery.original.as_deref(),
            NodeKind::Table(_) | NodeKind::Cue(_) => None,
        }
        .unwrap_or(&self.name)
    }

    /// Its built-in mesh, which may be empty.
    pub fn prop(&self) -> &Prop {
        match &self.kind {
            NodeKind::Object(object) => &object.prop,
            NodeKind::Scenery(scenery) => &scenery.prop,
            NodeKind::Table(table) => &table.prop,
            NodeKind::Cue(cue) => &cue.prop,
        }
    }

    /// The glTF file that it carries.
    pub fn model(&self) -> Option<&PlacedModel> {
        match &self.kind {
            NodeKind::Object(object) => object.model.as_ref(),
            NodeKind::Scenery(scenery) => scenery.model.as_ref(),
            NodeKind::Table(_) | NodeKind::Cue(_) => None,
        }
    }

    /// Whether it has anything to draw. It does not make a mesh to find out.
    pub(super) fn has_mesh(&self) -> bool {
        self.object().is_none_or(|object| !matches!(object.motion.source.body, Body::Camera { .. } | Body::Empty {}))
    }

    /// What cannot be shown of the file that it carries.
    pub(super) fn warning(&self) -> Option<String> {
        Some(format!("in the file of \"{}\", {}", self.name, self.model()?.model.compression_warning()?))
    }

    pub fn lens(&self) -> Option<&Lens> {
        self.object()?.lens.as_ref()
    }

    /// A camera's vertical field of view on a frame, in degrees.
    pub fn field_of_view(&self, frame: f64) -> Option<f64> {
        self.object()?.field_of_view(frame)
    }

    /// Its pose on a frame, in world space.
    pub fn pose(&self, frame: f64) -> Pose {
        match &self.kind {
            NodeKind::Object(object) => object.pose(frame),
            NodeKind::Scenery(scenery) => scenery.pose_at(self.clock.motion_time(frame)),
            NodeKind::Table(table) => Pose::unscaled(table.origin(), DQuat::IDENTITY),
            NodeKind::Cue(cue) => {
                let time = self.clock.motion_time(frame);
                let pose = Pose::unscaled(cue.origin + cue.motion.position(time), cue.motion.rotation(time));
                Pose { scale: DVec3::splat(cue.motion.size(time)), ..pose }
            }
        }
    }

    /// From its mesh to the world on a frame: its pose, with any squash.
    #[cfg(feature = "render")]
    pub fn transform(&self, frame: f64) -> glam::DMat4 {
        self.object().map_or_else(|| self.pose(frame).matrix(), |object| object.transform(frame))
    }

    pub fn is_visible(&self, frame: f64) -> bool {
        self.visibility.as_ref().is_none_or(|visibility| visibility.at(self.clock.motion_time(frame)))
    }

    /// A ball's radius at its largest, which turns an error in squash into a distance. Zero for anything else.
    pub fn largest_radius(&self) -> f64 {
        self.object().map_or(0.0, |object| object.motion.radius.range()[1])
    }
}
