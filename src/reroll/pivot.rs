//! Which node can take a ball's turn.

use super::form::Form;
use super::frames::Frames;
use super::parts::{Parts, is_even, is_squashed};
use crate::collider::Placement;
use crate::formats::gltf::Player;
use glam::DVec3;

/// Whether it keeps a sphere round.
fn keeps_shape(placement: &Placement) -> bool {
    let [x, y, z] = [0, 1, 2].map(|axis| placement.transform.matrix3.col(axis).normalize_or_zero());
    is_even(placement.stretch()) && [x.dot(y), y.dot(z), z.dot(x)].iter().all(|skew| skew.abs() < 0.002)
}

/// The node that takes the roll.
#[derive(Clone, Default)]
pub(super) struct Pivot {
    pub node: usize,
    /// Set if that node cannot turn, so that a new child of it has to.
    pub child: Option<NewChild>,
    /// The cameras and lights that cannot be kept from turning with it.
    pub swung: Vec<usize>,
    /// Whether it will be bent out of shape as it turns.
    pub distorts: bool,
}

#[derive(Clone)]
pub(super) struct NewChild {
    /// The children that do not move to it.
    pub stay: Vec<usize>,
    /// The scale that gives the mesh its proportions, and so has to turn with it.
    pub scale: Option<DVec3>,
}

/// From the holder up to `node`.
fn up_from_holder(player: &Player, node: usize, form: &Form) -> impl Iterator<Item = usize> {
    player.ancestry(form.holder).take_while(move |it| player.is_within(*it, node))
}

/// Whether turning `node` would turn a squash or an uneven scale too.
fn distorts(player: &Player, node: usize, form: &Form, frames: &Frames) -> bool {
    let own = player.within(form.holder, player.parent(node), form.time).stretch() / form.proportions;
    let times = frames.split_at(player.scale_times(node));
    up_from_holder(player, node, form).any(|node| is_squashed(player, node, frames))
        || (!is_even(own) && times.iter().any(|time| !keeps_shape(&player.above(node, *time))))
}

fn riders(player: &Player, node: usize, parts: &Parts) -> impl Iterator<Item = usize> {
    parts.riders.iter().copied().filter(move |rider| player.is_within(*rider, node))
}

impl Pivot {
    /// This node, whatever comes of turning it.
    pub fn at(player: &Player, node: usize, (parts, form): (&Parts, &Form), frames: &Frames) -> Self {
        let (swung, distorts) = (riders(player, node, parts).collect(), distorts(player, node, form, frames));
        Self { node, child: None, swung, distorts }
    }

    /// The highest node from `named` down that can turn. One that `is_taken` is keyed by a clip that must not change.
    pub fn of(
        player: &Player,
        named: usize,
        (parts, form): (&Parts, &Form),
        frames: &Frames,
        is_taken: impl Fn(usize) -> bool,
    ) -> Self {
        let distorts = |node: usize| distorts(player, node, form, frames);
        let riders = |node| riders(player, node, parts);
        let mut line: Vec<usize> = up_from_holder(player, named, form).collect();
        line.reverse();
        let can_turn = |node: &usize| riders(*node).next().is_none() && !distorts(*node) && !is_taken(*node);
        if let Some(node) = line.into_iter().find(can_turn) {
            return Self { node, ..Self::default() };
        }
        let node = form.holder;
        // A skinned mesh goes with its joints, so it cannot be given to another node.
        if parts.shapes.iter().any(|shape| shape.node == node && shape.owner != node) {
            return Self::at(player, node, (parts, form), frames);
        }
        let turns = |child: usize| parts.shapes.iter().any(|shape| player.is_within(shape.node, child));
        let stays = |child: &usize| !turns(*child) && riders(*child).next().is_some();
        let stay: Vec<usize> = player.children(node).iter().copied().filter(stays).collect();
        let is_swung = |rider: &usize| *rider != node && !stay.iter().any(|it| player.is_within(*rider, *it));
        let swung = riders(node).filter(is_swung).collect();
        let scale = Some(form.proportions).filter(|scale| !is_even(*scale));
        Self { node, child: Some(NewChild { stay, scale }), swung, distorts: false }
    }
}
