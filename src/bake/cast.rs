//! Who takes part in the simulation, and what "all" the ground is for each object.
//!
//! Defaults must never make a circle. So what moves only because a thrown ball does, such as a hat on it or a ball that
//! follows it, is baked after the simulation. A ball that it is in the way of meets it through `hindsight`.

use super::inputs::path_inputs;
use crate::shot::{Body, Ground, HasFields, Object, Reference, Shot};
use std::collections::{HashMap, HashSet};

/// Objects and sets are named by their places in the shot, in order.
pub(super) struct Cast {
    /// The thrown balls that meet each other, or props.
    pub pushed: Vec<usize>,
    /// The other objects that those meet.
    pub pushers: Vec<usize>,
    /// Those that would push them, but move only because one of them does.
    pub left_out: Vec<usize>,
    /// The sets that have a mass.
    pub props: Vec<usize>,
    /// The solid sets that are in every object's "all".
    pub free_sets: Vec<usize>,
    /// The other solid sets, each with the objects whose motion it depends on.
    tied_sets: Vec<(usize, Vec<usize>)>,
}

fn meets_all(object: &Object) -> bool {
    object.ground.contains(&Ground::All)
}

impl Cast {
    pub fn of(shot: &Shot) -> Self {
        let objects = &shot.objects;
        let places: HashMap<&str, usize> = objects.iter().enumerate().map(|(place, it)| (&*it.name, place)).collect();
        let named = |reference: Reference| match reference {
            Reference::Object(name) | Reference::Parent(name) => places.get(name).copied(),
            Reference::Set(_) | Reference::Table(_) | Reference::File(..) => None,
        };
        // The objects that each set is carried by, follows or looks at.
        let movers: HashMap<&str, Vec<usize>> =
            shot.sets.iter().map(|set| (&*set.name, set.references().filter_map(named).collect())).collect();
        let places_of = |reference: Reference| match reference {
            Reference::Set(name) => movers.get(name).cloned().unwrap_or_default(),
            Reference::Object(_) | Reference::Parent(_) | Reference::Table(_) | Reference::File(..) => {
                Vec::from_iter(named(reference))
            }
        };
        // Nothing is made from a ball's rotation, so what a ball looks at makes no circle.
        let needs_of = |object: &Object| match object.body {
            Body::Ball { .. } => path_inputs(object, &object.path).into_iter().flat_map(places_of).collect(),
            _ => object.references().flat_map(places_of).collect(),
        };
        let needs: Vec<Vec<usize>> = objects.iter().map(needs_of).collect();
        let mut needed_by = vec![Vec::new(); objects.len()];
        needs.iter().enumerate().for_each(|(own, needs)| needs.iter().for_each(|need| needed_by[*need].push(own)));

        let props: Vec<usize> = (0..shot.sets.len()).filter(|place| shot.sets[*place].is_prop()).collect();
        let prop_names: HashSet<&str> = props.iter().map(|place| &*shot.sets[*place].name).collect();
        let names_a_prop = |object: &Object| {
            object.ground.iter().any(|it| matches!(it, Ground::Set(named) if prop_names.contains(&*named.set)))
        };
        let has_solid_props = props.iter().any(|place| shot.sets[*place].solid);
        let meets_props = |object: &Object| {
            !shot.is_unwarped(object) && ((has_solid_props && meets_all(object)) || names_a_prop(object))
        };
        let is_thrown =
            |place: usize| (objects[place].collide || meets_props(&objects[place])) && objects[place].is_thrown_ball();
        // One thrown ball can be aimed at another or look at it, but cannot follow it or ride on it.
        let follows_a_throw = |place: &usize| {
            let Object { path, parent, ground, .. } = &objects[*place];
            let unthrown = path.iter().filter(|segment| segment.throw().is_none()).flat_map(HasFields::references);
            let carrying = parent
                .as_deref()
                .map(Reference::Parent)
                .into_iter()
                .chain(ground.iter().flat_map(HasFields::references));
            match is_thrown(*place) {
                true => unthrown.chain(carrying).flat_map(places_of).any(is_thrown),
                false => needs[*place].iter().copied().any(is_thrown) || names_a_prop(&objects[*place]),
            }
        };
        let is_later = reached(&needed_by, (0..objects.len()).filter(follows_a_throw));
        let is_left_out = |place: &usize| objects[*place].collide && is_later[*place] && !is_thrown(*place);
        let left_out = (0..objects.len()).filter(is_left_out).collect();
        let colliding =
            (0..objects.len()).filter(|place| (objects[*place].collide || is_thrown(*place)) && !is_later[*place]);
        let (pushed, pushers) = colliding.partition(|place| is_thrown(*place));

        let (mut free_sets, mut tied_sets) = (Vec::new(), Vec::new());
        for (place, set) in shot.sets.iter().enumerate().filter(|(_, set)| set.solid && !set.is_prop()) {
            let is_root = movers
                .get(&*set.name)
                .filter(|it| !it.is_empty())
                .map(|it| reached(&needs, it.clone()))
                .unwrap_or_default();
            let roots: Vec<usize> = (0..is_root.len()).filter(|root| is_root[*root]).collect();
            match roots.iter().any(|root| is_thrown(*root) || meets_all(&objects[*root])) {
                true => tied_sets.push((place, roots)),
                false => free_sets.push(place),
            }
        }
        Self { pushed, pushers, left_out, props, free_sets, tied_sets }
    }

    /// Whether one object's path is made from another's, through any chain of parents and rigs. Looking does not count.
    pub fn goes_with(shot: &Shot, follower: &str, leader: &str) -> bool {
        let (mut seen, mut ahead) = (HashSet::from([follower]), vec![follower]);
        while let Some(object) = ahead.pop().map(|name| shot.objects.iter().find(|it| it.name == name)) {
            for input in object.into_iter().flat_map(|it| path_inputs(it, &it.path)) {
                if let Reference::Object(name) | Reference::Parent(name) = input {
                    ahead.extend(seen.insert(name).then_some(name));
                }
            }
        }
        seen.contains(leader)
    }

    pub fn is_pushed(&self, object: usize) -> bool {
        self.pushed.binary_search(&object).is_ok()
    }

    /// The solid sets that some object's "all" may lack.
    pub fn tied_sets(&self) -> impl Iterator<Item = usize> {
        self.tied_sets.iter().map(|(set, _)| *set)
    }

    /// Those that props meet: all whose motion does not depend on the simulation.
    pub fn tied_sets_of_props(&self) -> Vec<usize> {
        self.tied_sets
            .iter()
            .filter(|(_, roots)| roots.iter().all(|root| !self.is_pushed(*root)))
            .map(|(set, _)| *set)
            .collect()
    }

    /// The sets in an object's "all" besides the free ones: those whose own motion cannot depend on it.
    pub fn tied_sets_of(&self, shot: &Shot, object: &Object) -> Vec<usize> {
        if self.tied_sets.is_empty() || !meets_all(object) {
            return Vec::new();
        }
        let is_it = |place: &usize| shot.objects[*place].name == object.name;
        let carries = self.tied_sets.iter().any(|(_, roots)| roots.iter().any(is_it));
        let (is_pushed, pushes) = (self.pushed.iter().any(is_it), self.pushers.iter().any(is_it));
        let is_safe = |roots: &[usize]| match is_pushed || pushes {
            true if roots.iter().any(|root| self.is_pushed(*root)) => false,
            _ => is_pushed || !carries,
        };
        self.tied_sets.iter().filter(|(_, roots)| is_safe(roots)).map(|(set, _)| *set).collect()
    }
}

/// For each number, whether it can be reached from `starts`.
fn reached(edges: &[Vec<usize>], starts: impl IntoIterator<Item = usize>) -> Vec<bool> {
    let (mut is_reached, mut ahead) = (vec![false; edges.len()], Vec::from_iter(starts));
    while let Some(next) = ahead.pop() {
        if !std::mem::replace(&mut is_reached[next], true) {
            ahead.extend(&edges[next]);
        }
    }
    is_reached
}

/// Whether a pusher is a ball that looks at something. It pushes with no spin, since that may be a ball that it pushes.
pub(super) fn is_watching_ball(object: &Object) -> bool {
    matches!(object.body, Body::Ball { .. })
        && object.orient.iter().flat_map(HasFields::references).any(|it| matches!(it, Reference::Object(_)))
}
