//! The props of a simulation: what they start from, and what came of them.

use super::presence::Presence;
use crate::bake::context::BakeContext;
use crate::bake::sets::BakedSet;
use crate::collider::Colliders;
use crate::error::Result;
use crate::sim::record::{Footprint, Tumble};
use crate::sim::world::{Entrance, PropBody, PropCheckpoint, Pusher, World};
use std::collections::HashMap;
use std::sync::Arc;

/// The props that could be baked, in the shot's order, with what they meet.
#[derive(Clone)]
pub(super) struct PropCast {
    pub sets: Vec<Arc<BakedSet>>,
    pub ground: Arc<Colliders>,
}

#[derive(Clone)]
pub(super) struct PropRuns {
    pub cast: PropCast,
    tumbles: Vec<Arc<Tumble>>,
    /// By name, as they move.
    pub moved: HashMap<String, Arc<BakedSet>>,
    /// In time order.
    pub saves: Vec<(f64, Arc<[PropCheckpoint]>)>,
    /// As [`Run::valid_until`](super::player::Run).
    pub valid_until: f64,
}

impl PropCast {
    /// `None` if there are none.
    pub fn of(context: &BakeContext) -> Result<Option<Self>> {
        let baked = |place: &usize| context.results.sets.get(&context.shot.sets[*place].name).cloned();
        let sets: Vec<Arc<BakedSet>> = context.cast.props.iter().filter_map(baked).collect();
        if sets.is_empty() { Ok(None) } else { Ok(Some(Self { sets, ground: context.ground_of_props()? })) }
    }

    /// The earliest time at which one is let go, or the shot starts.
    pub fn start(&self, context: &BakeContext) -> f64 {
        let first = context.shot.fps.seconds(context.frames[0]);
        self.sets.iter().map(|set| set.release_time(context.shot)).fold(first, f64::min)
    }

    /// Puts them into a world that starts by `time`, or that goes on from `earlier` runs as they were then.
    pub fn enter(&self, context: &BakeContext, world: &mut World, time: f64, earlier: Option<&PropRuns>) -> Result<()> {
        let mut props: Vec<(Arc<PropBody>, Entrance)> = Vec::new();
        for (set, body) in
            self.sets.iter().filter_map(|set| Some((set, set.prop_body(&self.ground, context.shot.gravity)?)))
        {
            let entrance = set.entrance(context, &body).map_err(|error| error.of(&set.source.name))?;
            // Until it is simulated, one that is frozen or carried only pushes.
            let begins = set.source.appears.map_or(f64::NEG_INFINITY, |frame| context.shot.fps.seconds(frame));
            if begins.max(time) < entrance.appears && set.source.solid {
                let mut history = entrance.history.clone();
                history.stop(entrance.appears, entrance.stance.pose);
                let carriage = Arc::new(Arc::new(history).carriage());
                for collider in body.solid.colliders.all() {
                    let collider =
                        collider.named(&set.source.name).carried_by(&carriage).during([begins, entrance.appears]);
                    world.add_pusher(Pusher { collider: Arc::new(collider), waiting: None });
                }
            }
            props.push((Arc::new(body), entrance));
        }
        match earlier.and_then(|runs| Some((runs, runs.save_at(time)?))) {
            Some((runs, save)) => {
                world.restore_props(time, save.iter().zip(runs.tumbles.iter().map(|it| &**it)), &self.ground)
            }
            None => world.add_props(time, props),
        }
        Ok(())
    }

    pub fn runs(
        &self,
        tumbles: Vec<Arc<Tumble>>,
        saves: Vec<(f64, Arc<[PropCheckpoint]>)>,
        valid_until: f64,
    ) -> PropRuns {
        let moved = |(set, tumble): (&Arc<BakedSet>, &Arc<Tumble>)| {
            (set.source.name.clone(), Arc::new(set.moved(tumble.clone())))
        };
        PropRuns {
            moved: self.sets.iter().zip(&tumbles).map(moved).collect(),
            cast: self.clone(),
            tumbles,
            saves,
            valid_until,
        }
    }
}

impl PropRuns {
    pub fn save_at(&self, time: f64) -> Option<&Arc<[PropCheckpoint]>> {
        self.saves.iter().rev().find(|(own, _)| *own == time).map(|(_, save)| save)
    }

    /// These runs, for a `cast` that differs from theirs only in how it looks and in its ground.
    pub fn renewed(&self, cast: &PropCast, has_same_file: impl Fn(&str) -> bool) -> Option<Self> {
        let is_same = |(old, new): (&Arc<BakedSet>, &Arc<BakedSet>)| Arc::ptr_eq(old, new);
        let is_alike = |(old, new): (&Arc<BakedSet>, &Arc<BakedSet>)| {
            let looks = crate::shot::Set {
                color: new.source.color,
                hidden: new.source.hidden,
                locked: new.source.locked,
                ..old.source.clone()
            };
            is_same((old, new))
                || (looks.bakes_like(&new.source)
                    && new.source.parent.is_none()
                    && new.source.shape.file().is_none_or(&has_same_file))
        };
        let pairs = || self.cast.sets.iter().zip(&cast.sets);
        (self.cast.sets.len() == cast.sets.len() && pairs().all(is_alike)).then(|| match pairs().all(is_same) {
            true => Self { cast: cast.clone(), ..self.clone() },
            false => cast.runs(self.tumbles.clone(), self.saves.clone(), self.valid_until),
        })
    }

    /// Where each may be. One that sleeps is within the last box that it was awake in.
    pub fn presences(&self) -> impl Iterator<Item = Presence> {
        self.cast.sets.iter().zip(&self.tumbles).map(|(set, tumble)| {
            let place = tumble.placement(f64::MIN).transform;
            let own = set.prop_bounds();
            // A prop that comes out of a take may stand asleep somewhere else than where it began.
            let first_woken = tumble.footprints.first().map_or(f64::MAX, |first| first.span[0]);
            let mut bounds = own.placed(&place).joined(own.placed(&tumble.placement(first_woken).transform));
            let mut footprints = Vec::new();
            let mut since = f64::NEG_INFINITY;
            for footprint in &tumble.footprints {
                footprints.push(Footprint { span: [since, footprint.span[0]], bounds });
                (since, bounds) = (footprint.span[0], footprint.bounds);
            }
            footprints.push(Footprint { span: [since, f64::INFINITY], bounds });
            Presence::new(footprints)
        })
    }
}
