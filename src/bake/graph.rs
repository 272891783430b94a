//! A shot as a graph of nodes, and the order in which they can be baked.

use super::cast::{Cast, is_watching_ball};
use super::inputs::{orientation_inputs, path_inputs, set_inputs};
use crate::error::Error;
use crate::shot::{Body, Ground, Reference, Shot};
use std::collections::{BTreeSet, HashMap};

/// One piece of work. It holds a place in the shot's list of sets, tables or objects.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(super) enum BakeNode {
    Set(usize),
    /// It waits for the sets that are in every object's "all", so that each object need wait only for this.
    SolidSets,
    Table(usize),
    /// The paths of all the thrown balls that collide, and of the props.
    Collisions,
    Path(usize),
    /// An object's rotation and look. It is apart from the path, so that two objects can look at each other.
    Orientation(usize),
}

impl BakeNode {
    pub fn name(self, shot: &Shot) -> &str {
        match self {
            Self::Set(index) => &shot.sets[index].name,
            Self::Table(index) => &shot.tables[index].name,
            Self::SolidSets => "the solid sets",
            Self::Collisions => "the simulation",
            Self::Path(index) | Self::Orientation(index) => &shot.objects[index].name,
        }
    }
}

/// Each node of a shot, with the nodes that it needs.
pub(super) struct BakeGraph<'a> {
    shot: &'a Shot,
    needs: HashMap<BakeNode, Vec<BakeNode>>,
}

/// An order in which to bake a graph.
pub(super) struct BakeOrder {
    /// The nodes of one wave need only earlier waves, so they can be baked at the same time.
    pub waves: Vec<Vec<BakeNode>>,
    /// The nodes that are in a circle or wait on one, each with an error that names the circle.
    pub blocked: Vec<(BakeNode, Error)>,
}

impl<'a> BakeGraph<'a> {
    pub fn of(shot: &'a Shot, cast: &Cast) -> Self {
        let sets = (0..shot.sets.len()).map(BakeNode::Set);
        let tables = (0..shot.tables.len()).map(BakeNode::Table);
        let paths = (0..shot.objects.len()).map(BakeNode::Path);
        let named: HashMap<&str, BakeNode> =
            sets.chain(tables).chain(paths).map(|node| (node.name(shot), node)).collect();
        // A name that is unknown, or of the wrong kind, makes no edge. It is reported when its object is checked.
        let node_of = |reference: Reference| match reference {
            Reference::Object(name) => named.get(name).copied().filter(|node| matches!(node, BakeNode::Path(_))),
            // A ball passes on its position only, so it can look at what it carries.
            Reference::Parent(name) => match *named.get(name)? {
                ball @ BakeNode::Path(index) if matches!(shot.objects[index].body, Body::Ball { .. }) => Some(ball),
                BakeNode::Path(index) => Some(BakeNode::Orientation(index)),
                _ => None,
            },
            Reference::Set(name) => named.get(name).copied().filter(|node| matches!(node, BakeNode::Set(_))),
            Reference::Table(name) => named.get(name).copied().filter(|node| matches!(node, BakeNode::Table(_))),
            Reference::File(..) => None,
        };
        let nodes_of = |inputs: Vec<Reference>| inputs.into_iter().filter_map(node_of).collect::<Vec<_>>();

        let mut needs: HashMap<BakeNode, Vec<BakeNode>> = HashMap::new();
        needs
            .extend(shot.sets.iter().enumerate().map(|(index, set)| (BakeNode::Set(index), nodes_of(set_inputs(set)))));
        needs.extend((0..shot.tables.len()).map(|index| (BakeNode::Table(index), Vec::new())));
        for (index, object) in shot.objects.iter().enumerate() {
            let solid = object.ground.contains(&Ground::All).then_some(BakeNode::SolidSets);
            let all: Vec<_> = cast.tied_sets_of(shot, object).into_iter().map(BakeNode::Set).chain(solid).collect();
            // What only rides on a prop must wait for that to be simulated.
            let is_ridden = |node: &BakeNode| matches!(node, BakeNode::Set(set) if shot.sets[*set].is_prop() && !cast.is_pushed(index));
            let inputs = nodes_of(path_inputs(object, &object.path))
                .into_iter()
                .map(|it| if is_ridden(&it) { BakeNode::Collisions } else { it });
            needs.insert(BakeNode::Path(index), inputs.chain(all.clone()).collect());
            needs.insert(BakeNode::Orientation(index), nodes_of(orientation_inputs(object)));
            // A table has to know how each ball arrives on it.
            for (segment, pool) in object.pool_segments() {
                if let Some(table) = node_of(Reference::Table(&pool.table)) {
                    let arrival = nodes_of(path_inputs(object, object.lead_in(segment))).into_iter().chain(all.clone());
                    needs.entry(table).or_default().extend(arrival.filter(|need| *need != table));
                }
            }
        }
        // Thrown balls that collide may be aimed at each other, so they need only what is outside them all.
        let pusher = |&index: &usize| match is_watching_ball(&shot.objects[index]) {
            true => BakeNode::Path(index),
            false => BakeNode::Orientation(index),
        };
        let mut together: BTreeSet<BakeNode> = cast.pushers.iter().map(pusher).collect();
        for &index in &cast.pushed {
            let inputs = needs.insert(BakeNode::Path(index), vec![BakeNode::Collisions]).unwrap_or_default();
            together
                .extend(inputs.into_iter().filter(|node| !matches!(node, BakeNode::Path(it) if cast.is_pushed(*it))));
        }
        if !cast.props.is_empty() {
            together.extend(
                cast.props
                    .iter()
                    .copied()
                    .chain(cast.tied_sets_of_props())
                    .map(BakeNode::Set)
                    .chain([BakeNode::SolidSets]),
            );
        }
        if !(cast.pushed.is_empty() && cast.props.is_empty()) {
            needs.insert(BakeNode::Collisions, together.into_iter().collect());
        }
        if !cast.props.is_empty() || shot.objects.iter().any(|object| object.ground.contains(&Ground::All)) {
            needs.insert(BakeNode::SolidSets, cast.free_sets.iter().copied().map(BakeNode::Set).collect());
        }
        Self { shot, needs }
    }

    pub fn order(&self) -> BakeOrder {
        let mut needed_by: HashMap<BakeNode, Vec<BakeNode>> = HashMap::new();
        for (node, needs) in &self.needs {
            needs.iter().for_each(|need| needed_by.entry(*need).or_default().push(*node));
        }
        // Nodes that nothing needs all go in the last wave, where they keep every thread busy and hold nothing up.
        let (inner, last): (Vec<BakeNode>, Vec<BakeNode>) =
            self.needs.keys().partition(|node| needed_by.contains_key(node));
        let mut unmet: HashMap<BakeNode, usize> = inner.iter().map(|node| (*node, self.needs[node].len())).collect();
        let mut wave: Vec<BakeNode> = inner.into_iter().filter(|node| unmet[node] == 0).collect();
        let mut waves = Vec::new();
        while !wave.is_empty() {
            let mut next = Vec::new();
            for node in &wave {
                unmet.remove(node);
                for waiting in &needed_by[node] {
                    if let Some(count) = unmet.get_mut(waiting) {
                        *count -= 1;
                        next.extend((*count == 0).then_some(*waiting));
                    }
                }
            }
            waves.push(std::mem::replace(&mut wave, next));
        }
        waves.push(last);
        waves.iter_mut().for_each(|wave| wave.sort_unstable());
        let blocked = unmet.keys().map(|node| (*node, self.circle(*node, |need| unmet.contains_key(need)))).collect();
        BakeOrder { waves, blocked }
    }

    fn circle(&self, start: BakeNode, is_blocked: impl Fn(&BakeNode) -> bool) -> Error {
        const MOST_NAMED: usize = 12;
        let mut chain = vec![start];
        while let Some(&next) = self.needs[&chain[chain.len() - 1]].iter().find(|need| is_blocked(need)) {
            let closes = chain.contains(&next);
            chain.push(next);
            if closes || chain.len() > MOST_NAMED {
                break;
            }
        }
        let names: Vec<String> = chain.iter().map(|node| format!("\"{}\"", node.name(self.shot))).collect();
        Error::new(format!("the paths depend on each other in a circle: {}", names.join(" needs ")))
            .with_remedy("Give one of them a path of its own, or no parent")
    }
}
