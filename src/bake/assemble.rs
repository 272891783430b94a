//! Bakes each node of a shot's graph in order, and gathers the results.

use super::baked::{Bake, BakeBasis, Failure};
use super::baked_table::BakedTable;
use super::budget::Budget;
use super::cast::Cast;
use super::clock::SceneClock;
use super::collisions::Collisions;
use super::context::{BakeContext, NodeResults};
use super::frozen::Frozen;
use super::graph::{BakeGraph, BakeNode, BakeOrder};
use super::ground::TableGround;
use super::hindsight::Hindsight;
use super::motion::Motion;
use super::object::BakedObject;
use super::reuse::LastBake;
use super::segments::{file_zoom, settling_time};
use super::sets::BakedSet;
use super::{collisions, cuts, nets, orientation, path, scene, scenery, seam, shake, table_inputs};
use crate::assets::LoadedAssets;
use crate::error::{Error, ErrorKind, Result};
use crate::limits;
use crate::shot::{Shot, sort};
use rayon::prelude::*;
use std::collections::HashMap;
use std::sync::Arc;

const UNSETTLED: &str = "Thrown balls and what follows, watches or is aimed at them keep changing each other, so they may not meet truly. Key the motion of what follows or watches";

/// What one node of the graph bakes to.
enum NodeOutput {
    Set(Arc<BakedSet>),
    Table(Arc<BakedTable>),
    Collisions(Arc<Collisions>),
    Path(Arc<Motion>),
    /// As much of a path as works, for the editor to show beside its error.
    PartOfPath(Arc<Motion>, Error),
    Object(Arc<BakedObject>),
    /// A node that only waits for others, or an orientation whose own path failed and has the object's one error.
    Skipped,
}

pub(super) fn assemble(shot: &Shot, assets: LoadedAssets, previous: Option<&Bake>, budget: &Budget) -> Result<Bake> {
    let clock = SceneClock::of(shot);
    let frames = needed_frames(&clock)?;
    let basis = BakeBasis { frames, settling: settling_time(shot), gravity: shot.gravity };
    let frozen = Frozen::of(shot, &assets)?;
    let last = previous
        .filter(|bake| (bake.fps, bake.frames, bake.basis) == (shot.fps, shot.frames, basis) && bake.frozen == frozen)
        .map(|bake| LastBake { assets: &bake.assets, results: &bake.results, has_same_warp: bake.warp == shot.warp });
    let (cast, ways) = (Cast::of(shot), previous.map(|bake| bake.ways.clone()).unwrap_or_default());
    let context = BakeContext {
        shot,
        cast: &cast,
        assets: &assets,
        results: &NodeResults::default(),
        frozen: frozen.as_deref(),
        hindsight: &Hindsight::default(),
        clock: &clock,
        frames,
        seen_through: None,
        ways: &ways,
        cancel: &budget.patience.cancel,
        pause_at: budget.patience.pause_at,
    };
    let order = BakeGraph::of(shot, &cast).order();
    let earlier = previous.map_or(&[][..], |bake| &bake.results.table_grounds);
    let first = bake_round(&context, &order, earlier, last, budget)?;
    let (Round { results, errors }, unsettled) = settle(&context, &order, first, budget)?;
    let bake = gather(shot, (clock, basis), assets, results, errors);
    Ok(Bake { frozen, ways, overlaps: [bake.overlaps, unsettled].concat(), ..bake })
}

/// Each node of the graph, baked once.
struct Round {
    results: NodeResults,
    errors: HashMap<BakeNode, Error>,
}

/// Bakes again with [`Hindsight`] until that shows nothing new, which for most shots is at once. It also gives warnings.
fn settle(context: &BakeContext, order: &BakeOrder, mut round: Round, budget: &Budget) -> Result<(Round, Vec<String>)> {
    let (BakeContext { shot, cast, assets, .. }, mut hindsight) = (*context, Hindsight::default());
    if round.results.collisions.as_ref().is_some_and(|it| it.paused_at.is_some()) {
        return Ok((round, Vec::new()));
    }
    let mut rounds = 1..limits::BAKE_ROUNDS;
    loop {
        let passages = collisions::passages(shot, cast, &round.results);
        let mut warnings = Vec::from_iter(passages.warnings());
        let Some(next) = hindsight.after(shot, cast, &round.results, &passages) else { return Ok((round, warnings)) };
        let bake_again = |_| {
            let context = BakeContext { hindsight: &next, pause_at: None, ..*context };
            let last = LastBake { assets, results: &round.results, has_same_warp: true };
            bake_round(&context, order, &round.results.table_grounds, Some(last), &budget.renewed())
        };
        match rounds.next().map(bake_again).transpose()?.filter(|again| again.errors.len() <= round.errors.len()) {
            Some(again) => (round, hindsight) = (again, next),
            None => {
                warnings.push(UNSETTLED.to_owned());
                return Ok((round, warnings));
            }
        }
    }
}

fn bake_round(
    context: &BakeContext,
    order: &BakeOrder,
    earlier: &[Arc<TableGround>],
    last: Option<LastBake>,
    budget: &Budget,
) -> Result<Round> {
    let shot = context.shot;
    let mut errors: HashMap<BakeNode, Error> =
        order.blocked.iter().map(|(node, circle)| (*node, blocked(shot, *node, circle.clone()))).collect();
    let table_grounds = shot.tables.iter().map(|table| TableGround::of(shot, table, earlier)).collect();
    let mut results = NodeResults { table_grounds, ..NodeResults::default() };
    for wave in &order.waves {
        let context = BakeContext { results: &results, ..*context };
        let outputs: Vec<_> = wave.par_iter().map(|node| bake_node(&context, *node, last, budget)).collect();
        for (&node, output) in wave.iter().zip(outputs) {
            let name = node.name(shot).to_owned();
            match output {
                Ok(NodeOutput::Set(set)) => _ = results.sets.insert(name, set),
                Ok(NodeOutput::Table(table)) => _ = results.tables.insert(name, table),
                Ok(NodeOutput::Collisions(motions)) => results.collisions = Some(motions),
                Ok(NodeOutput::Path(motion)) => _ = results.motions.insert(name, motion),
                Ok(NodeOutput::PartOfPath(motion, error)) => {
                    results.motions.insert(name, motion);
                    errors.insert(node, error);
                }
                Ok(NodeOutput::Object(object)) => _ = results.objects.insert(name, object),
                Ok(NodeOutput::Skipped) => {}
                Err(error) => _ = errors.insert(node, error),
            }
        }
    }
    budget.check()?;
    Ok(Round { results, errors })
}

fn needed_frames(clock: &SceneClock) -> Result<[f64; 2]> {
    let frames = clock.needed_frames();
    let passes = 1 + clock.warp.as_ref().map_or(0, |warp| warp.reversals());
    if (frames[1] - frames[0]) * passes as f64 <= limits::FRAMES {
        return Ok(frames);
    }
    let error = Error::limit("the scene's frames that it spans, times its changes of direction, are over ten million");
    Err(error.with_remedy("Bring its values nearer to the shot's frames").at("warp"))
}

fn bake_node(context: &BakeContext, node: BakeNode, last: Option<LastBake>, budget: &Budget) -> Result<NodeOutput> {
    let shot = context.shot;
    match node {
        BakeNode::Set(index) => {
            let set = &shot.sets[index];
            let kept = last.and_then(|last| last.set(context, set));
            let make = || kept.map_or_else(|| BakedSet::new(context, set).map(Arc::new), Ok);
            budget.spend(make, |set| set.size()).map(NodeOutput::Set)
        }
        BakeNode::Table(index) => {
            let solve = || {
                let setup = table_inputs::gather(context, &shot.tables[index])?;
                last.and_then(|last| last.table(&setup))
                    .map_or_else(|| BakedTable::solve(setup, context.cancel).map(Arc::new), Ok)
            };
            budget.spend(solve, |table| table.size()).map(NodeOutput::Table)
        }
        BakeNode::SolidSets => Ok(NodeOutput::Skipped),
        BakeNode::Collisions => Ok(NodeOutput::Collisions(Arc::new(collisions::bake(context, last)))),
        BakeNode::Path(index) => {
            let object = &shot.objects[index];
            let make = || {
                if let Some(baked) = context.results.collisions.as_ref().and_then(|all| all.motion(&object.name)) {
                    return baked;
                }
                shot.validate_object(index)?;
                let kept = last.and_then(|last| last.motion(context, object));
                let motion = kept.map_or_else(|| path::bake(context, object).map(Arc::new), Ok);
                motion.map_err(|error| shot.blame(index, error))
            };
            budget.spend(make, |motion| motion.path.size()).map(NodeOutput::Path).or_else(|error| {
                let part = (error.kind() != ErrorKind::Limit).then(|| path::working_part(context, object)).flatten();
                Ok(NodeOutput::PartOfPath(Arc::new(part.ok_or_else(|| error.clone())?), error))
            })
        }
        BakeNode::Orientation(index) => {
            let Some(motion) = context.results.motions.get(node.name(shot)) else { return Ok(NodeOutput::Skipped) };
            let fresh = || {
                let (orientation, notes) = orientation::bake(context, motion)?;
                let zoom = file_zoom(shot, context.assets, motion)?;
                BakedObject::new(context, shot.authored_object(index), motion.clone(), orientation, notes, zoom)
                    .map(Arc::new)
            };
            let make = || {
                let kept = last.and_then(|last| last.object(context, motion, shot.authored_object(index)));
                kept.map_or_else(fresh, Ok).map_err(|error| shot.blame(index, error))
            };
            budget.spend(make, |object| object.orientation.size()).map(NodeOutput::Object)
        }
    }
}

/// The error of a node that waits on a circle. A wrong value, such as an object that follows itself, says more.
fn blocked(shot: &Shot, node: BakeNode, circle: Error) -> Error {
    match node {
        BakeNode::Path(index) | BakeNode::Orientation(index) => {
            shot.validate_object(index).err().unwrap_or_else(|| shot.blame(index, circle.at("path")))
        }
        BakeNode::Set(_) | BakeNode::SolidSets | BakeNode::Table(_) | BakeNode::Collisions => circle,
    }
}

/// Puts the results and the errors in the shot's order.
fn gather(
    shot: &Shot,
    (clock, basis): (SceneClock, BakeBasis),
    assets: LoadedAssets,
    results: NodeResults,
    mut errors: HashMap<BakeNode, Error>,
) -> Bake {
    let mut failures = Vec::new();
    let (mut sets, mut objects, mut tables) = (Vec::new(), Vec::new(), Vec::new());
    // Copies fail alike, and it is their original that can be mended.
    let mut fail = |name: &str, copy_of: Option<&str>, error: Error| {
        let name = copy_of.unwrap_or(name);
        if copy_of.is_none() || failures.last().is_none_or(|last: &Failure| last.object != name) {
            failures.push(Failure { object: name.to_owned(), error });
        }
    };
    let of_simulation = results.collisions.as_ref().and_then(|it| it.failure_of_props());
    let mut of_props = errors.remove(&BakeNode::Collisions).or(of_simulation);
    for (index, set) in shot.sets.iter().enumerate() {
        sets.extend(results.set(&set.name).cloned());
        let of_pool = || super::prop_checks::leaves_pool_alone(shot, &results, results.set(&set.name)?).err();
        if let Some(error) =
            errors.remove(&BakeNode::Set(index)).or_else(|| of_props.take_if(|_| set.is_prop())).or_else(of_pool)
        {
            fail(&set.name, set.copy_of.as_deref(), error.at(shot.authored_set(index)).at("sets"));
        }
    }
    for (index, object) in shot.objects.iter().enumerate() {
        objects.extend(results.objects.get(&object.name).cloned());
        // A throw that misses a pin still plays, as near to it as it can.
        let launches = results.motions.get(&object.name).into_iter().flat_map(|motion| &motion.launches);
        let missed = launches.filter_map(|it| Some(shot.blame(index, it.missed.as_ref()?.error.clone()))).next();
        let failed = errors.remove(&BakeNode::Path(index)).or(errors.remove(&BakeNode::Orientation(index)));
        failed.or(missed).into_iter().for_each(|error| fail(&object.name, object.copy_of.as_deref(), error));
    }
    for (index, table) in shot.tables.iter().enumerate() {
        let baked = results.tables.get(&table.name);
        tables.extend(baked.cloned());
        let of_shots = baked.into_iter().flat_map(|table| table.faults());
        for error in errors.remove(&BakeNode::Table(index)).into_iter().chain(of_shots) {
            fail(&table.name, None, error.at(index).at("tables").of(&table.name));
        }
    }
    let (mut overlaps, unwarped) =
        (collisions::overlap_warnings(shot, &objects, results.collisions.as_deref()), objects.clone());
    overlaps.extend(super::prop_checks::overlap_warning(&sets));
    for object in objects.iter_mut().filter(|object| clock.is_warped() && !object.motion.source.real_time) {
        let object = Arc::make_mut(object);
        object.rubber = object.rubber.as_ref().map(|rubber| Arc::new(rubber.through(&clock, shot.fps)));
        object.clock = clock.clone();
    }
    let mut scenery = scenery::ground_patches(shot, &objects);
    let span = basis.frames.map(|frame| shot.fps.seconds(frame));
    scenery.extend(sets.iter().map(|set| nets::scenery(set, &unwarped, span)));
    shake::shake_cameras(shot, &mut objects);
    objects.extend(cuts::camera(shot, &objects).map(Arc::new));
    let nodes = scene::nodes(shot, &clock, &objects, &scenery, &tables);
    let (fps, frames, warp, results) = (shot.fps, shot.frames, shot.warp.clone(), Arc::new(results));
    let (mut markers, mut cuts) = (shot.markers.clone(), shot.cuts.clone());
    sort(&mut markers);
    sort(&mut cuts);
    let loop_gaps = shot.loops.then(|| seam::warnings(shot, &cuts, &nodes));
    Bake {
        fps,
        frames,
        basis,
        warp,
        clock,
        markers,
        cuts,
        backdrop: shot.backdrop,
        #[cfg(feature = "render")]
        floor_height: Default::default(),
        assets,
        objects,
        unwarped,
        nodes,
        failures,
        overlaps,
        rewinds: shot.accidental_rewinds(),
        loop_gaps,
        frozen: None,
        amended: None,
        spread: None,
        results,
        ways: Arc::default(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::bake::Patience;
    use crate::shot::{Body, Color};

    fn bake(shot: &Shot, previous: Option<&Bake>) -> Bake {
        assemble(shot, LoadedAssets::default(), previous, &Budget::default()).unwrap()
    }

    /// The nodes that an edit of a small rig redoes: sets, then paths, then orientations.
    fn redone(edit: impl FnOnce(&mut Shot)) -> [Vec<String>; 3] {
        let mut shot = Shot::from_json(
            r#"{"version": 1, "fps": 24, "frames": [0, 24],
            "sets": [{"name": "Step", "box": [4, 1, 4]}, {"name": "Wall", "box": [1, 1, 1], "position": [9, 0, 0]}],
            "objects": [
              {"name": "Ball", "body": {"type": "ball"}, "ground": {"set": "Step"},
               "path": [{"type": "ballistic", "from": [0, 3, 0], "velocity": [1, 0, 0]}]},
              {"name": "Chaser", "body": {"type": "plane"}, "path": [{"type": "follow", "target": "Ball", "offset": [0, 2, 0]}]},
              {"name": "Camera", "body": {"type": "camera"}, "orient": {"type": "look_at", "target": "Chaser"},
               "path": [{"type": "keys", "keys": [{"frame": 0, "position": [0, 2, 9]}]}]},
              {"name": "Other", "body": {"type": "ball"}, "path": [{"type": "keys", "keys": [{"frame": 0, "position": [5, 0, 0]}]}]}
            ]}"#,
        )
        .unwrap();
        let old = bake(&shot, None);
        edit(&mut shot);
        let new = bake(&shot, Some(&old));
        assert!(new.failures.is_empty(), "{:?}", new.failures);
        let sets = old.results.sets.iter().filter(|(name, old)| !Arc::ptr_eq(old, &new.results.sets[*name]));
        let objects = || old.objects.iter().zip(&new.objects);
        let paths = objects().filter(|(old, new)| !Arc::ptr_eq(&old.motion.path, &new.motion.path));
        [
            sets.map(|(name, _)| name.clone()).collect(),
            paths.map(|(object, _)| object.name.clone()).collect(),
            objects().filter(|(old, new)| !Arc::ptr_eq(old, new)).map(|(object, _)| object.name.clone()).collect(),
        ]
    }

    #[test]
    fn an_edit_redoes_only_the_nodes_below_it() {
        let check = |edit: fn(&mut Shot), expected: [&[&str]; 3]| assert_eq!(redone(edit), expected);
        check(|_| {}, [&[], &[], &[]]);
        check(|shot| shot.sets[1].position[1] = 1.0, [&["Wall"], &[], &[]]);
        check(|shot| shot.sets[0].position[1] = 0.5, [&["Step"], &["Ball", "Chaser"], &["Ball", "Chaser", "Camera"]]);
        check(|shot| shot.objects[1].body = Body::Plane { length: 2.0 }, [&[], &["Chaser"], &["Chaser", "Camera"]]);
        check(|shot| shot.objects[0].color = Some(Color([1, 2, 3])), [&[], &[], &["Ball"]]);
        check(|shot| (shot.objects[0].visible, shot.sets[0].visible) = (false.into(), false.into()), [&[], &[], &[]]);
        check(|shot| shot.objects[2].orient = None, [&[], &[], &["Camera"]]);
    }

    #[test]
    fn a_table_is_solved_again_only_when_an_edit_touches_it() {
        let mut shot = Shot::example("draw-shot").unwrap();
        let first = bake(&shot, None);
        shot.objects[3].body = Body::Plane { length: 1.0 };
        let second = bake(&shot, Some(&first));
        assert!(
            Arc::ptr_eq(&first.results.tables["Table"], &second.results.tables["Table"])
                && Arc::ptr_eq(&first.objects[0], &second.objects[0])
        );

        // A pot that cannot be made is left out, and the balls are still there.
        shot.tables[0].shots[0].speed = Some(0.1);
        let third = bake(&shot, Some(&second));
        assert_eq!((third.objects.len(), third.failures.len()), (4, 1));
        assert_eq!(third.failures[0].error.kind(), ErrorKind::Unsolvable);
        assert_eq!(third.objects[0].pose(100.0), third.objects[0].pose(0.0));
    }

    #[test]
    fn a_bake_in_slices_ends_as_a_whole_one_does() {
        let shot = Shot::example("stairs").unwrap();
        let slice = |previous: Option<&Bake>| {
            let patience = Patience { pause_at: Some(std::time::Instant::now()), ..Patience::default() };
            assemble(&shot, LoadedAssets::default(), previous, &Budget::until(patience)).unwrap()
        };
        let (whole, mut part, mut pauses) = (bake(&shot, None), slice(None), Vec::new());
        let is_same =
            |part: &Bake, frame| part.objects().zip(whole.objects()).all(|(a, b)| a.pose(frame) == b.pose(frame));
        while let Some(frame) = part.paused_at() {
            assert!(pauses.last().is_none_or(|last| *last < frame), "{frame} after {pauses:?}");
            let [so_far, all] = [&part, &whole].map(|it| it.object("Beach").unwrap().pose(frame - 0.5).position);
            assert_eq!(so_far, all);
            pauses.push(frame);
            part = slice(Some(&part));
        }
        assert!(pauses.len() > 10 && (0..168).all(|frame| is_same(&part, frame.into())));
    }

    #[test]
    fn a_bake_that_outgrows_its_memory_fails_as_a_whole() {
        let shot = Shot::example("break").unwrap();
        let within = |bytes| assemble(&shot, LoadedAssets::default(), None, &Budget::new(bytes));
        assert_eq!(within(50_000).unwrap_err().kind(), ErrorKind::Limit);
        assert!(within(50_000_000).unwrap().failures.is_empty());
    }

    #[test]
    fn work_is_given_up_once_enough_of_it_has_overrun() {
        let budget = Budget::default();
        let mut tried = 0;
        for error in [Error::new("wrong"), Error::overrun("too long")].iter().cycle().take(100) {
            let fail = || Err::<(), _>(error.clone()).inspect_err(|_| tried += 1);
            budget.spend(fail, |()| 0).unwrap_err();
        }
        assert_eq!(tried, 2 * crate::limits::OVERRUNS);
    }
}
