//! Where a document's nodes are while one of its animations plays.

use super::document::{Document, damaged};
use super::sampler::{Sampler, SamplerEntry, unit};
use crate::curve::search::sorted;
use crate::error::{Locate, Result};
use glam::{DAffine3, DMat4, DQuat, DVec3};
use serde::Deserialize;

const DEEPEST: usize = 1000;

#[derive(Deserialize)]
struct NodeEntry {
    name: Option<String>,
    #[serde(default)]
    children: Vec<usize>,
    matrix: Option<[f64; 16]>,
    translation: Option<[f64; 3]>,
    rotation: Option<[f64; 4]>,
    scale: Option<[f64; 3]>,
}

#[derive(Deserialize)]
struct AnimationEntry {
    channels: Vec<Channel>,
    samplers: Vec<SamplerEntry>,
}

#[derive(Deserialize)]
struct Channel {
    sampler: usize,
    target: Target,
}

#[derive(Deserialize)]
struct Target {
    node: Option<usize>,
    path: String,
}

struct Node {
    entry: NodeEntry,
    parent: Option<usize>,
    translation: Option<Sampler<3>>,
    rotation: Option<Sampler<4>>,
    scale: Option<Sampler<3>>,
}

impl Node {
    fn local(&self, time: f64) -> DAffine3 {
        if let Some(matrix) = &self.entry.matrix {
            return DAffine3::from_mat4(DMat4::from_cols_array(matrix));
        }
        let vector = |sampler: &Option<Sampler<3>>, rest: Option<[f64; 3]>| {
            sampler.as_ref().map(|keys| keys.vector(time)).or(rest.map(DVec3::from))
        };
        DAffine3::from_scale_rotation_translation(
            vector(&self.scale, self.entry.scale).unwrap_or(DVec3::ONE),
            self.rotation
                .as_ref()
                .map(|keys| keys.rotation(time))
                .or(self.entry.rotation.map(unit))
                .unwrap_or(DQuat::IDENTITY),
            vector(&self.translation, self.entry.translation).unwrap_or_default(),
        )
    }
}

/// A document's nodes, which form trees, with the channels of one animation.
pub(super) struct Player {
    nodes: Vec<Node>,
}

impl Player {
    /// With no `animation`, every node rests.
    pub fn new(document: &Document, animation: Option<usize>) -> Result<Self> {
        let node = |index| {
            Ok(Node {
                entry: document.entry("nodes", index)?,
                parent: None,
                translation: None,
                rotation: None,
                scale: None,
            })
        };
        let mut player = Self { nodes: (0..document.list("nodes").len()).map(node).collect::<Result<_>>()? };
        for parent in 0..player.nodes.len() {
            for child in player.nodes[parent].entry.children.clone() {
                if player.node(child).at(parent).at("nodes")?.parent.replace(parent).is_some() {
                    return Err(damaged(format!("nodes[{child}] has two parents")));
                }
            }
        }
        if let Some(node) = (0..player.nodes.len()).find(|node| player.ancestry(*node).nth(DEEPEST).is_some()) {
            return Err(damaged(format!("nodes[{node}] is its own ancestor, or has more than {DEEPEST} of them")));
        }
        if let Some(index) = animation {
            let animation: AnimationEntry = document.entry("animations", index)?;
            for (place, channel) in animation.channels.iter().enumerate() {
                player
                    .attach(document, channel, &animation.samplers)
                    .at(place)
                    .at("channels")
                    .at(index)
                    .at("animations")?;
            }
        }
        Ok(player)
    }

    fn node(&mut self, index: usize) -> Result<&mut Node> {
        self.nodes.get_mut(index).ok_or_else(|| damaged(format!("it refers to nodes[{index}], which does not exist")))
    }

    fn attach(&mut self, document: &Document, channel: &Channel, samplers: &[SamplerEntry]) -> Result<()> {
        let Some(node) = channel.target.node else { return Ok(()) };
        let node = self.node(node)?;
        let sampler = samplers
            .get(channel.sampler)
            .ok_or_else(|| damaged(format!("its sampler {} does not exist", channel.sampler)))?;
        match channel.target.path.as_str() {
            "translation" => node.translation = Some(Sampler::read(document, sampler)?),
            "rotation" => node.rotation = Some(Sampler::read(document, sampler)?),
            "scale" => node.scale = Some(Sampler::read(document, sampler)?),
            _ => {}
        }
        Ok(())
    }

    /// The node, then its parent, and so on.
    fn ancestry(&self, node: usize) -> impl Iterator<Item = &Node> {
        std::iter::successors(Some(&self.nodes[node]), |node| node.parent.map(|parent| &self.nodes[parent]))
    }

    pub fn name(&self, node: usize) -> String {
        self.nodes[node].entry.name.clone().unwrap_or_else(|| format!("node {node}"))
    }

    pub fn world(&self, node: usize, time: f64) -> DAffine3 {
        self.ancestry(node).fold(DAffine3::IDENTITY, |inner, node| node.local(time) * inner)
    }

    /// The times of all the keys that move a node or its ancestors, in order.
    pub fn key_times(&self, node: usize) -> Vec<f64> {
        let own = |node: &Node| {
            let vectors = [&node.translation, &node.scale].into_iter().flatten().map(|keys| keys.times.clone());
            vectors.chain(node.rotation.as_ref().map(|keys| keys.times.clone())).flatten().collect::<Vec<f64>>()
        };
        sorted(self.ancestry(node).flat_map(own))
    }

    /// The times at which a node has a key of both translation and rotation, in order.
    pub fn pose_key_times(&self, node: usize) -> Vec<f64> {
        let (Some(translation), Some(rotation)) = (&self.nodes[node].translation, &self.nodes[node].rotation) else {
            return Vec::new();
        };
        rotation
            .times
            .iter()
            .copied()
            .filter(|time| translation.times.binary_search_by(|key| key.total_cmp(time)).is_ok())
            .collect()
    }
}
