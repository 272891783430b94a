//! The paths of the thrown balls that collide. They are baked together, and after an edit only those that it can reach
//! are baked again, from the first moment at which it can.

mod overlaps;
mod passages;
mod pinned;
mod player;
mod presence;
mod props;
mod pushers;
mod resume;
mod together;

pub(super) use overlaps::overlap_warnings;
pub(super) use passages::{Passages, colliders_of, passages};

use super::context::BakeContext;
use super::errors::failed_dependency;
use super::motion::Motion;
use super::path::RUN_ON;
use super::reuse::LastBake;
use super::segments::brief;
use crate::collider::{Bounds, Collider};
use crate::error::{Error, ErrorKind, Result};
use crate::limits;
use crate::shot::{Body, HasFields, Object, Orient, Reference};
use crate::sim::world::epoch_end_from;
use player::{Blamed, Run};
use presence::Presence;
use props::{PropCast, PropRuns};
use std::collections::{HashMap, HashSet};
use std::sync::Arc;
use together::Call;

/// Seconds of a thrown ball's motion that are foreseen, for a throw that is aimed at it.
const AIM_AHEAD: f64 = 30.0;
/// After so many rounds in which what was baked reached yet more balls, they are all baked.
const ROUNDS: usize = 3;

pub(super) struct Collisions {
    runs: HashMap<String, Result<Run>>,
    props: Result<Option<PropRuns>>,
    /// Of each ball, among the others.
    places: HashMap<String, usize>,
    pub pushers: Vec<Arc<Collider>>,
    /// The time up to which they have been simulated, if the bake paused before their end.
    pub paused_at: Option<f64>,
    /// Whether any was aimed with hindsight, which its run does not show.
    is_reaimed: bool,
}

impl Collisions {
    /// A prop, as it moves.
    pub fn prop(&self, name: &str) -> Option<&Arc<super::sets::BakedSet>> {
        self.props.as_ref().ok()?.as_ref()?.moved.get(name)
    }

    pub fn failure_of_props(&self) -> Option<Error> {
        self.props.as_ref().err().cloned()
    }

    /// `None` for an object that is not one of them.
    pub fn motion(&self, name: &str) -> Option<Result<Arc<Motion>>> {
        Some(self.runs.get(name)?.as_ref().map(|run| run.motion.clone()).map_err(Error::clone))
    }
}

pub(super) fn bake(context: &BakeContext, last: Option<LastBake>) -> Collisions {
    let (shot, balls) = (context.shot, &context.cast.pushed);
    let name = |index: usize| shot.objects[index].name.clone();
    let (until, places) =
        (horizon(context), balls.iter().enumerate().map(|(place, ball)| (name(*ball), place)).collect());
    let is_reaimed = context.hindsight.has_targets();
    let of_pushers = context.cast.pushers.iter().map(|index| pushers::of_cast(context, &shot.objects[*index]));
    let of_pushers = of_pushers.collect::<Result<Vec<_>>>().map_err(|error| error.at("collide"));
    let (pushers, cast, mut runs) = match of_pushers.and_then(|colliders| Ok((colliders, PropCast::of(context)?))) {
        Ok((colliders, cast)) => {
            (colliders.into_iter().flatten().map(Arc::new).collect::<Vec<_>>(), cast, HashMap::new())
        }
        Err(error) => {
            let runs = balls.iter().map(|ball| (name(*ball), Err(shot.blame(*ball, error.clone())))).collect();
            return Collisions { runs, props: Err(error), places, pushers: Vec::new(), paused_at: None, is_reaimed };
        }
    };
    runs.extend(balls.iter().filter_map(|ball| Some((name(*ball), Err(shot.validate_object(*ball).err()?)))));
    let survivors = last
        .filter(|_| runs.is_empty())
        .and_then(|last| resume::survivors(context, last, &pushers, cast.as_ref(), until));
    let mended = survivors.and_then(|survivors| match survivors {
        (runs, None) => mend(context, runs, &pushers, until).map(|runs| (runs, None)).ok(),
        (runs, Some(props)) => mend_with_props(context, runs.into_iter().flatten().collect(), props, &pushers, until),
    });
    let props = match mended {
        Some((mended, props)) => {
            runs.extend(balls.iter().map(|ball| name(*ball)).zip(mended.into_iter().map(Ok)));
            Ok(props)
        }
        None => without_failures(context, &pushers, cast.as_ref(), until, &mut runs),
    };
    let ends =
        runs.values().flatten().map(|run| run.valid_until).chain(props.iter().flatten().map(|it| it.valid_until));
    let paused_at = ends.filter(|time| *time < until).reduce(f64::min);
    Collisions { runs, props, places, pushers, paused_at, is_reaimed }
}

/// The time up to which the balls must be simulated. It is later if something looks ahead at them, or a pin waits.
fn horizon(context: &BakeContext) -> f64 {
    let (shot, fps) = (context.shot, context.shot.fps);
    let (end, balls) = (fps.seconds(context.frames[1]), || context.cast.pushed.iter().map(|ball| &shot.objects[*ball]));
    let names: HashSet<&str> = balls().map(|ball| &*ball.name).collect();
    let is_ball =
        |it: Reference| matches!(it, Reference::Object(name) | Reference::Parent(name) if names.contains(name));
    let is_rubber = |ball: &Object| matches!(ball.body, Body::Ball { rubber: Some(_), .. });
    let looks_ahead =
        |ball: &Object| is_rubber(ball) || !matches!(ball.orient_rule(), Orient::Roll(roll) if roll.pose.is_empty());
    let run_on = if balls().any(looks_ahead) || shot.references().any(is_ball) { RUN_ON } else { fps.seconds(3.0) };
    let segments = balls().flat_map(|ball| &ball.path);
    let pinned = segments.map(|it| brief::horizon(it, it.first_frame().map_or(end, |frame| fps.seconds(frame)), fps));
    // Rubber is measured against the start of every throw.
    let of_rubber =
        balls().filter(|ball| is_rubber(ball)).flat_map(|ball| &ball.path).filter_map(|it| it.first_frame());
    epoch_end_from(pinned.chain(of_rubber.map(|frame| fps.seconds(frame) + RUN_ON)).fold(end + run_on, f64::max))
}

/// Bakes afresh the balls that are not in `runs`. One that fails is left out, so that the rest still play.
fn without_failures(
    context: &BakeContext,
    pushers: &[Arc<Collider>],
    props: Option<&PropCast>,
    until: f64,
    runs: &mut HashMap<String, Result<Run>>,
) -> Result<Option<PropRuns>> {
    let shot = context.shot;
    let name = |index: usize| shot.objects[index].name.clone();
    let mut balls: Vec<usize> =
        context.cast.pushed.iter().copied().filter(|it| !runs.contains_key(&name(*it))).collect();
    let mut of_props = failed_dependency("the balls that it meets could not be baked");
    for _ in 0..limits::OVERRUNS {
        let call = Call {
            balls: balls.iter().map(|ball| (*ball, None)).collect(),
            from: f64::NEG_INFINITY,
            until,
            pushers,
            props: props.map(|cast| (cast, None)),
        };
        match together::bake(context, &call) {
            Ok((baked, props)) => {
                runs.extend(balls.into_iter().map(name).zip(baked.into_iter().map(Ok)));
                return Ok(props);
            }
            Err((None, error)) => {
                of_props = error;
                break;
            }
            Err((Some(index), error)) => {
                let gives_up = error.is_overrun() || error.kind() == ErrorKind::Cancelled;
                runs.insert(name(index), Err(shot.blame(index, error)));
                balls.retain(|ball| *ball != index);
                if gives_up {
                    break;
                }
            }
        }
    }
    let failed = |index| shot.blame(index, failed_dependency("what it collides with could not be baked"));
    runs.extend(balls.into_iter().map(|index| (name(index), Err(failed(index)))));
    props.map_or(Ok(None), |_| Err(of_props))
}

/// With props, all go on together from the last save before the first change. `None` if they must start afresh.
fn mend_with_props(
    context: &BakeContext,
    runs: Vec<Run>,
    props: PropRuns,
    pushers: &[Arc<Collider>],
    until: f64,
) -> Option<(Vec<Run>, Option<PropRuns>)> {
    let changed = runs.iter().map(|run| run.valid_until).fold(props.valid_until, f64::min);
    if changed >= until {
        return Some((runs, Some(props)));
    }
    // Pins are judged as their throw is launched.
    let latest =
        runs.iter().filter(|run| is_directed(&run.motion.source)).map(Run::first_launch).fold(changed, f64::min);
    let serves = |time: &f64| *time <= latest && runs.iter().all(|run| run.save_at(*time).is_some());
    let from = props.saves.iter().rev().map(|(time, _)| *time).find(serves)?;
    let balls = context.cast.pushed.iter().copied().zip(runs.iter().map(Some)).collect();
    together::bake(context, &Call { balls, from, until, pushers, props: Some((&props.cast, Some(&props))) }).ok()
}

/// Bakes what is missing from the `runs` of the cast, until they are all right as far as `until`.
///
/// The balls that have changed are first baked alone. That shows when they come near the others, which go on from then.
fn mend(
    context: &BakeContext,
    mut runs: Vec<Option<Run>>,
    pushers: &[Arc<Collider>],
    until: f64,
) -> Result<Vec<Run>, Blamed> {
    let (balls, mut reached) = (&context.cast.pushed, until);
    let presence = |run: &Option<Run>| run.as_ref().map(|run| Presence::of_run(run, until));
    for round in 0.. {
        let valid_until = |place: usize| runs[place].as_ref().map_or(f64::NEG_INFINITY, |run| run.valid_until);
        let (stale, changed): (Vec<usize>, Vec<usize>) = (
            (0..runs.len()).filter(|it| valid_until(*it) < reached).collect(),
            (0..runs.len()).filter(|it| runs[*it].is_none()).collect(),
        );
        if stale.is_empty() {
            break;
        }
        let presences: Vec<Option<Presence>> = runs.iter().map(presence).collect();
        let is_linked = balls.iter().any(|ball| is_directed(&context.shot.objects[*ball]));
        let from = stale.iter().map(|place| valid_until(*place)).fold(f64::INFINITY, f64::min);
        let places = match changed.len() {
            _ if round >= ROUNDS || is_linked => (0..runs.len()).collect(),
            count if count > 0 && 4 * count <= runs.len() => changed,
            _ => with_neighbours(&presences, stale, from),
        };
        let from = resumption(places.iter().map(|place| runs[*place].as_ref()), from);
        let earlier = |place: &usize| (balls[*place], runs[*place].as_ref().filter(|_| from.is_finite()));
        let (baked, _) = together::bake(
            context,
            &Call { balls: places.iter().map(earlier).collect(), from, until: reached, pushers, props: None },
        )?;
        reached = baked.iter().map(|run| run.valid_until).fold(reached, f64::min);

        let others: Vec<usize> = (0..runs.len()).filter(|place| places.binary_search(place).is_err()).collect();
        for (&place, mut run) in places.iter().zip(baked) {
            let own = (!others.is_empty()).then(|| Presence::of_run(&run, until));
            for &other in &others {
                let near = own.as_ref().zip(presences[other].as_ref()).and_then(|(own, it)| own.first_near(it, from));
                if let Some((time, theirs)) = near.zip(runs[other].as_mut()) {
                    (run.valid_until, theirs.valid_until) = (run.valid_until.min(time), theirs.valid_until.min(time));
                }
            }
            runs[place] = Some(run);
        }
    }
    Ok(runs.into_iter().flatten().collect())
}

/// Whether a ball's launch depends on the other balls, however far away they are.
fn is_directed(ball: &Object) -> bool {
    ball.is_directed() || ball.path.iter().filter_map(|it| it.throw()).any(|throw| throw.references().next().is_some())
}

/// Some balls, with each that comes near one of them from `from` on, and so on. They are in order.
fn with_neighbours(presences: &[Option<Presence>], mut places: Vec<usize>, from: f64) -> Vec<usize> {
    let known: Vec<(usize, &Presence)> =
        presences.iter().enumerate().filter_map(|(at, it)| Some((at, it.as_ref()?))).collect();
    let known: Vec<_> = known.into_iter().filter(|(_, presence)| !presence.whole.is_empty()).collect();
    let (tree, mut is_in) = (Bounds::tree(known.iter().map(|(_, it)| it.whole)), vec![false; presences.len()]);
    places.iter().for_each(|place| is_in[*place] = true);
    let mut next = 0;
    while let Some(&place) = places.get(next).filter(|_| places.len() < presences.len()) {
        for own in presences[place].iter() {
            for (other, theirs) in own.whole.leaves_of(&tree).map(|leaf| known[leaf as usize]) {
                if !is_in[other] && own.first_near(theirs, from).is_some() {
                    is_in[other] = true;
                    places.push(other);
                }
            }
        }
        next += 1;
    }
    places.sort_unstable();
    places
}

/// The latest time by `latest` from which all of some runs can go on. It is not finite if they must start afresh.
fn resumption<'a>(runs: impl Iterator<Item = Option<&'a Run>>, latest: f64) -> f64 {
    let Some(runs) = runs.collect::<Option<Vec<&Run>>>() else { return f64::NEG_INFINITY };
    let Some(earliest) = runs.iter().min_by(|a, b| a.first_launch().total_cmp(&b.first_launch())) else {
        return latest;
    };
    // Pins are judged as their throw is launched.
    let pinned = runs.iter().filter(|run| is_directed(&run.motion.source)).map(|run| run.first_launch());
    let latest = pinned.fold(latest, f64::min);
    let serves =
        |time: &f64| *time <= latest && runs.iter().all(|it| it.save_at(*time).is_some() || it.first_launch() >= *time);
    earliest.saves.iter().rev().map(|save| save.time).find(serves).unwrap_or(f64::NEG_INFINITY)
}
