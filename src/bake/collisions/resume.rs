//! Which of the last bake's runs an edit has left alone, and until when.

use super::player::Run;
use super::presence::Presence;
use super::props::{PropCast, PropRuns};
use crate::bake::cast::is_watching_ball;
use crate::bake::context::BakeContext;
use crate::bake::inputs::path_inputs;
use crate::bake::reuse::LastBake;
use crate::collider::{Collider, Colliders};
use crate::shot::{Object, Reference, Set};
use rustc_hash::FxHashMap;
use std::sync::Arc;

/// A collider that has come, gone or changed, and the time before which that made no difference to it.
struct Change {
    presence: Presence,
    from: f64,
}

/// Compares the colliders of the last bake with those of this one.
struct Comparison<'a> {
    context: &'a BakeContext<'a>,
    last: LastBake<'a>,
    until: f64,
}

impl Comparison<'_> {
    /// Whether the set or the object with this name has the same shape, in the same place on whatever carries it.
    fn has_same_shape(&self, name: &str) -> bool {
        let (old, new) = (self.last.results, self.context.results);
        if let Some((old, new)) = old.sets.get(name).zip(new.sets.get(name)) {
            let plain = |set: &Set| Set {
                path: Vec::new(),
                orient: None,
                color: None,
                hidden: false,
                locked: false,
                ..set.clone()
            };
            let is_same_file = old.source.shape.file().is_none_or(|file| self.last.has_same_file(self.context, file));
            return plain(&old.source).bakes_like(&plain(&new.source))
                && old.scenery.pose == new.scenery.pose
                && is_same_file;
        }
        if let Some((old, new)) = old.motions.get(name).zip(new.motions.get(name))
            && [old, new].iter().all(|it| is_watching_ball(&it.source))
        {
            return true;
        }
        // A ball's spin is not in its carriage, so nothing shows when that starts to differ.
        old.objects.get(name).zip(new.objects.get(name)).is_some_and(|(old, new)| Arc::ptr_eq(old, new))
    }

    fn changes(&self, old: &[Arc<Collider>], new: &[Arc<Collider>]) -> Vec<Change> {
        let by_key = |all: &'_ [Arc<Collider>]| -> FxHashMap<u64, Arc<Collider>> {
            all.iter().map(|it| (it.identity.key, it.clone())).collect()
        };
        let (old, new) = (by_key(old), by_key(new));
        let same_until = |key: &u64| match old.get(key).zip(new.get(key)) {
            Some((old, new)) if Arc::ptr_eq(old, new) || new.is_same_plane(old) => f64::INFINITY,
            Some((old, new)) if self.has_same_shape(&new.identity.name) => new.same_until(old),
            _ => f64::NEG_INFINITY,
        };
        let sides = old.iter().chain(&new).map(|(key, collider)| (collider, same_until(key)));
        let change = |(collider, from): (&Arc<Collider>, f64)| Change {
            presence: Presence::of_collider(collider, self.until),
            from,
        };
        sides.filter(|(_, from)| *from < self.until).map(change).collect()
    }

    /// The last run of a ball, if the ball itself is the same, with this bake's object and ground.
    fn renewed(&self, object: &Object, old: &Run) -> Option<Run> {
        let (context, shot) = (self.context, self.context.shot);
        let is_pushed = |name: &str| context.cast.pushed.iter().any(|ball| shot.objects[*ball].name == name);
        let mut inputs = path_inputs(object, &object.path);
        inputs.retain(|input| !matches!(input, Reference::Object(name) if is_pushed(name)));
        // Only a throw has footprints, which show whether a change of ground matters.
        let is_only_thrown = object.path.iter().all(|segment| segment.throw().is_some());
        let motion = self.last.motion_with(context, object, inputs, is_only_thrown)?;
        Some(Run { motion, ..old.clone() })
    }
}

/// For each ball of the cast, what still holds of its last run, and the same for the props.
pub(super) fn survivors(
    context: &BakeContext,
    last: LastBake,
    pushers: &[Arc<Collider>],
    props: Option<&PropCast>,
    until: f64,
) -> Option<(Vec<Option<Run>>, Option<PropRuns>)> {
    let (earlier, comparison) = (last.results.collisions.as_deref()?, Comparison { context, last, until });
    let old = |name: &String| earlier.runs.get(name).and_then(|run| run.as_ref().ok());
    let objects = || context.cast.pushed.iter().map(|ball| &context.shot.objects[*ball]);
    // Their order settles which of two impacts at one instant comes first.
    let places = objects().filter_map(|object| earlier.places.get(&object.name));
    if earlier.runs.values().any(Result::is_err)
        || !places.is_sorted()
        || earlier.is_reaimed
        || context.hindsight.has_targets()
    {
        return None;
    }
    let mut runs: Vec<Option<Run>> = objects().map(|object| comparison.renewed(object, old(&object.name)?)).collect();
    let mut props = match (props, earlier.props.as_ref().ok()?) {
        (None, None) => None,
        (Some(cast), Some(old)) => Some((old.renewed(cast, |file| last.has_same_file(context, file))?, old)),
        (None, Some(_)) | (Some(_), None) => return None,
    };
    let meets_same_props =
        |object: &Object| old(&object.name).is_some_and(|run| run.motion.source.ground == object.ground);
    if props.is_some() && !(runs.iter().all(Option::is_some) && objects().all(meets_same_props)) {
        return None;
    }
    let kept: std::collections::HashSet<&String> = runs.iter().flatten().map(|run| &run.motion.source.name).collect();
    let gone = earlier.runs.iter().filter(|(name, _)| !kept.contains(name)).filter_map(|(_, run)| run.as_ref().ok());
    let gone = gone.map(|run| Change { presence: Presence::of_run(run, until), from: f64::NEG_INFINITY });
    let common: Vec<Change> = comparison.changes(&earlier.pushers, pushers).into_iter().chain(gone).collect();

    let mut of_grounds: FxHashMap<[*const Colliders; 2], Vec<Change>> = FxHashMap::default();
    let mut has_changed = runs.iter().any(Option::is_none) || !common.is_empty();
    for run in runs.iter_mut().flatten() {
        let grounds = [&old(&run.motion.source.name)?.motion.ground, &run.motion.ground];
        let own = of_grounds
            .entry(grounds.map(Arc::as_ptr))
            .or_insert_with(|| comparison.changes(grounds[0].all(), grounds[1].all()));
        if !own.is_empty() || !common.is_empty() {
            let presence = Presence::of_run(run, until);
            let times =
                own.iter().chain(&common).filter_map(|change| presence.first_near(&change.presence, change.from));
            (run.valid_until, has_changed) = (times.fold(run.valid_until, f64::min), true);
        }
    }
    if let Some((new, old)) = &mut props {
        let own = comparison.changes(old.cast.ground.all(), new.cast.ground.all());
        if !own.is_empty() || !common.is_empty() {
            let first_change = |it: Presence| {
                own.iter()
                    .chain(&common)
                    .filter_map(|change| it.first_near(&change.presence, change.from))
                    .reduce(f64::min)
            };
            (new.valid_until, has_changed) =
                (old.presences().filter_map(first_change).fold(new.valid_until, f64::min), true);
        }
    }
    // The tries of a search may have gone anywhere.
    let was_sought = earlier.runs.values().flatten().any(|run| run.motion.was_sought());
    (!(was_sought && has_changed)).then_some((runs, props.map(|(new, _)| new)))
}
