//! The least nudges that meet some goals, by Gauss-Newton multiple shooting (Giftthaler and others, 2018).
//!
//! Each step is played as one true throw, in which every nudge is corrected for how the ball really comes to it. So the
//! error of one leg never grows through the rest, and the nudges that are found replay that very motion.

use super::legs::{Leg, Measured, READINGS, node};
use crate::sim::contact::Nudge;
use crate::sim::direct::director::{Director, SIDEWAYS};
use crate::sim::direct::goal::{Lack, Reached};
use crate::sim::direct::rehearsal::Trial;
use crate::sim::direct::{NudgeLimits, Toss};
use crate::sim::search::staged::{self, Policy, Stage, Term};
use crate::sim::search::{Change, TIGHT, length};
use crate::sim::world::World;
use crate::tuning::{GOAL_ACCURACY, LATENESS_WEIGHT, NUDGE_BOUND, NUDGE_GOAL_COST, NUDGE_LAUNCH_COST, NUDGE_TURN_COST};
use glam::DVec3;
use rayon::prelude::*;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

#[derive(Clone)]
pub(super) struct Chain<'a> {
    /// Changes to the launch are measured from the one that it is given.
    pub director: Director<'a>,
    pub limits: NudgeLimits,
    pub most: usize,
    /// Where legs are shot, if the ball is alone.
    pub empty: Option<World>,
    weights: Vec<f64>,
    /// It is read only between the parts that run side by side, so their timing cannot matter.
    spent: Arc<AtomicUsize>,
}

/// One true throw.
#[derive(Clone)]
pub(super) struct Run {
    pub change: Change,
    pub toss: Toss,
    pub trial: Trial,
    /// For each goal, whether its moment comes, no later than the first thing that is missed.
    pub counts: Vec<bool>,
    /// How much of its route it lacks, and how many goals do not count.
    rank: [usize; 2],
    /// The length of the errors of those that do.
    pub error: f64,
    miss: f64,
}

impl Run {
    pub fn is_met(&self) -> bool {
        self.miss <= 1.0
    }

    pub fn order(&self, other: &Self) -> std::cmp::Ordering {
        self.rank.cmp(&other.rank).then(self.error.total_cmp(&other.error))
    }

    pub fn is_better_than(&self, other: &Self) -> bool {
        self.order(other).is_lt()
    }

    /// The first impact that is not with the same thing as in an `earlier` run.
    fn first_difference(&self, earlier: &Self) -> usize {
        self.trial.flight.hits.iter().zip(&earlier.trial.flight.hits).take_while(|(a, b)| a.with == b.with).count()
    }
}

/// A run's legs, with their Jacobians.
struct Model(Vec<(Leg, Measured)>);

impl<'a> Chain<'a> {
    pub fn new(director: Director<'a>, limits: NudgeLimits, most: usize) -> Self {
        let empty = director.stage.launch(director.given).lone_world().map(|world| world.without_balls());
        Self { director, limits, most, empty, weights: vec![1.0; director.goals.len()], spent: Arc::default() }
    }

    /// The same, with another weight for one goal and a new allowance.
    pub fn weighing(&self, goal: usize, weight: f64) -> Self {
        let mut chain = Self { spent: Arc::new((crate::limits::SEARCH_STEPS / 10 * 9).into()), ..self.clone() };
        chain.weights[goal] = weight;
        chain
    }

    pub fn can_go_on(&self) -> bool {
        self.spent.load(Ordering::Relaxed) < crate::limits::SEARCH_STEPS && !self.director.effort.is_stopped()
    }

    fn spend(&self, work: usize) {
        self.spent.fetch_add(work, Ordering::Relaxed);
    }

    pub fn given(&self) -> Option<Run> {
        self.play([0.0; 6], self.director.given.clone())
    }

    pub fn play(&self, change: Change, toss: Toss) -> Option<Run> {
        let trial = self.director.rehearse(&toss, Some(self.most));
        self.run_of(change, toss, trial)
    }

    fn run_of(&self, change: Change, toss: Toss, trial: Result<Trial, usize>) -> Option<Run> {
        self.spend(trial.as_ref().map_or_else(|work| *work, |trial| trial.work));
        let (counts, rank, error, miss) = Default::default();
        Some(self.weigh(Run { change, toss, trial: trial.ok()?, counts, rank, error, miss }))
    }

    /// A run as this chain's weights judge it.
    pub fn weigh(&self, run: Run) -> Run {
        let (goals, reached) = (self.director.goals, &run.trial.reached);
        let score = self.director.score(&Ok(run.trial.clone()), |goal| self.weights[goal]);
        let stray = (0..goals.len()).find(|goal| self.weights[*goal] > 0.0 && reached[*goal].stray().is_some());
        let counts = |(goal, it): (usize, &Reached)| {
            let comes = matches!(it.lack, None | Some(Lack::Rest(_))) && self.weights[goal] > 0.0;
            Some(goal) == stray || comes && stray.is_none_or(|stray| it.time < reached[stray].time && it.lack.is_none())
        };
        let counts: Vec<bool> = reached.iter().enumerate().map(counts).collect();
        let error_of = |goal: usize| {
            reached[goal].stray().map_or_else(|| length(&goals[goal].errors(&reached[goal])), |it| it.offset.length())
        };
        let errors: Vec<f64> =
            (0..goals.len()).filter(|it| counts[*it]).map(|it| self.weights[it] * error_of(it)).collect();
        Run {
            rank: [score.strays, goals.len() - errors.len()],
            error: length(&errors),
            miss: score.miss,
            counts,
            ..run
        }
    }

    /// The normal of the upright plane that a run and its goals keep to, if they do.
    pub fn plane_of(&self, run: &Run) -> Option<DVec3> {
        let (director, Trial { flight, reached, .. }) = (&self.director, &run.trial);
        let state = director.thrower.tossed(&run.toss).state;
        let normals = || flight.hits.iter().map(|hit| hit.normal);
        let ahead =
            [state.velocity].into_iter().chain(normals()).map(|it| it.with_y(0.0)).find(|it| it.length() > 1e-6);
        let across = ahead.map_or(DVec3::X, DVec3::normalize).cross(DVec3::Y);
        let offsets =
            director.goals.iter().zip(reached).map(|(goal, it)| it.stray().map_or(goal.offset(it), |it| it.offset));
        let is_flat = normals().all(|normal| normal.dot(across).abs() < 1e-9)
            && offsets.map(|offset| offset.dot(across).abs()).all(|off| off < TIGHT * GOAL_ACCURACY / 2.0)
            && director.axes().z_axis.cross(across).length() < 1e-9;
        is_flat.then_some(across)
    }

    pub fn is_fixed(&self, part: usize, across: Option<DVec3>) -> bool {
        across.is_some() && SIDEWAYS.contains(&part)
    }

    /// What a unit of a part of the launch costs, where a nudge at its limit costs 1. Spin shows more than speed does.
    fn launch_weight(&self, part: usize) -> f64 {
        NUDGE_LAUNCH_COST / self.director.spread() * if part < 3 { 1.0 } else { 3.0 }
    }

    /// The square of the size of a run's change and its nudges.
    fn size(&self, run: &Run) -> f64 {
        let launch = (0..6).map(|part| run.change[part] * self.launch_weight(part));
        let shares = run.toss.nudges.iter().flat_map(|nudge| self.limits.shares(nudge));
        let excess = shares.clone().map(|share| (share - NUDGE_BOUND.0).max(0.0) * NUDGE_BOUND.1);
        launch.chain(shares).chain(excess).map(|it| it * it).sum()
    }

    pub fn is_at_limits(&self, run: &Run) -> bool {
        run.toss.nudges.iter().flat_map(|nudge| self.limits.shares(nudge)).any(|share| share > 0.95 * NUDGE_BOUND.0)
    }

    fn model(&self, run: &Run) -> Option<Model> {
        let measure = |leg: Leg| self.measure(run, &leg).map(|measured| (leg, measured));
        let legs: Vec<Option<(Leg, Measured)>> = self.legs(run).into_par_iter().map(measure).collect();
        self.spend(legs.iter().flatten().map(|(_, measured)| measured.work).sum());
        legs.into_iter().collect::<Option<_>>().map(Model)
    }

    /// One leg's part of the linear problem. A metre of error costs `urgency`, and of moving an impact its `grip`.
    fn stage(&self, run: &Run, (leg, measured): &(Leg, Measured), urgency: f64, grips: &[f64]) -> Stage {
        let (values, states) = (leg.values(run), leg.from.map_or(0, |node| node.len()));
        let of_controls = |parts: std::ops::Range<usize>, middle: f64, radius: f64, weight: f64| {
            let unit = |part: usize| (0..values.len() + states).map(|it| f64::from(it == part)).collect();
            let value = values[parts.clone()].iter().map(|value| value - middle).collect();
            Term { value, rows: parts.map(unit).collect(), radius, weight }
        };
        let launch = leg.launch_parts.iter().enumerate();
        let mut terms: Vec<Term> =
            launch.map(|(at, part)| of_controls(at..at + 1, 0.0, 0.0, self.launch_weight(*part))).collect();
        let (mut first, (bound, stiffness)) = (leg.launch_parts.len(), NUDGE_BOUND);
        let highest = ((self.director.thrower.body.material.restitution.recip() - 1.0) / self.limits.bounce).min(bound);
        for controls in &leg.controls {
            let (bounce, end) = (first + controls.tangents.len(), first + controls.count());
            terms.push(of_controls(first..end, 0.0, 0.0, 1.0));
            terms.push(of_controls(first..bounce, 0.0, bound, stiffness));
            terms.push(of_controls(bounce..end, (highest - bound) / 2.0, (highest + bound) / 2.0, stiffness));
            first = end;
        }
        let of_outputs = |first: usize, count: usize, radius: f64, weight: f64| {
            let (value, rows) = (&measured.values[first..][..count], &measured.rows[first..][..count]);
            Term { value: value.to_vec(), rows: rows.to_vec(), radius, weight }
        };
        let next = measured.rows[..leg.lag.map_or(0, |_| 10)].to_vec();
        let mut first = next.len();
        for (index, goal) in &leg.goals {
            let (weight, is_stray) = (urgency * self.weights[*index], run.trial.reached[*index].stray().is_some());
            terms.push(of_outputs(first, 3, if is_stray { 0.0 } else { goal.slack }, weight));
            terms.push(of_outputs(first + 3, 1, LATENESS_WEIGHT * goal.time_slack, weight));
            terms.push(of_outputs(first + 4, 1, 0.0, weight));
            first += READINGS;
        }
        // These only shorten the step, where the model is least to be trusted.
        let shift = |first: usize, weight: f64| Term { value: vec![0.0; 3], ..of_outputs(first, 3, 0.0, weight) };
        for (grip, first) in grips[leg.impacts.clone()].iter().zip((first..).step_by(6)) {
            terms.push(shift(first, NUDGE_TURN_COST + grip));
            terms.extend((*grip > 0.0).then(|| shift(first + 3, grip / (4.0 * self.director.thrower.body.radius))));
        }
        Stage { controls: values.len(), states, terms, next }
    }

    fn policies(&self, run: &Run, model: &Model, urgency: f64, grips: &[f64]) -> Vec<Policy> {
        self.spend(40 * model.0.len());
        staged::solve(&model.0.iter().map(|leg| self.stage(run, leg, urgency, grips)).collect::<Vec<_>>())
    }

    /// Plays a `share` of a step as one throw, and settles each leg's nudges as the ball comes to it.
    fn follow(&self, run: &Run, Model(legs): &Model, policies: &[Policy], share: f64) -> Option<Run> {
        let (director, mut change, mut nudges) = (&self.director, run.change, run.toss.nudges.to_vec());
        nudges.resize(nudges.len().max(legs.last()?.0.impacts.end), Nudge::default());
        let mut settle = |place: usize, shift: &[f64]| {
            let (leg, steps) = (&legs[place].0, policies[place].controls(share, shift));
            let values: Vec<f64> = leg.values(run).iter().zip(steps).map(|(value, step)| value + step).collect();
            leg.apply(&values, &mut change, &mut nudges);
            nudges[leg.impacts.clone()].iter_mut().for_each(|nudge| *nudge = self.limits.clamp(*nudge));
            values.iter().all(|it| it.is_finite()).then(|| director.toss(&change).with_nudges(&nudges))
        };
        let (mut toss, mut time) = (settle(0, &[])?, director.thrower.time);
        let mut rehearsal = director.stage.launch(&toss);
        for (place, pair) in legs.windows(2).enumerate() {
            let (world, before, from) = (rehearsal.lone_world()?, pair[0].0.impacts.end, pair[1].0.from?);
            let (start, latest) =
                (director.thrower.time, time + 4.0 * (from[0] - pair[0].0.from.map_or(time, |it| it[0])));
            world.run_unless(latest, |world| world.hits(0, start).len() >= before).ok()?;
            let Some(node_time) =
                world.hits(0, start).get(before - 1).zip(pair[0].0.lag).map(|(hit, lag)| hit.time + lag)
            else {
                time = latest;
                break;
            };
            time = node_time;
            world.run(time).ok()?;
            if world.hits(0, start).len() > before {
                break;
            }
            let shift: Vec<f64> =
                node(time, world.state_of(0, time)).iter().zip(from).map(|(real, it)| real - it).collect();
            toss = settle(place + 1, &shift)?;
            world.nudge(0, &toss.nudges);
        }
        let work = rehearsal.world().work();
        let trial = director.audition(Some(self.most)).play(&mut *rehearsal, time);
        self.spend(work);
        self.run_of(change, toss, trial)
    }

    /// Gets as near to the goals as it can from a run.
    pub fn close_in(&self, mut run: Run) -> Run {
        const PATIENCE: u32 = 8;
        let (mut grips, mut patience, mut share) = (vec![0.0; crate::limits::DIRECTED_IMPACTS], PATIENCE, 1.0_f64);
        while run.miss > TIGHT && patience > 0 && self.can_go_on() {
            let Some(model) = self.model(&run) else { break };
            // The goals weigh more as they are neared, so that no step spends much on an error that cannot be closed.
            let urgency = NUDGE_GOAL_COST / run.error.max(GOAL_ACCURACY / 10.0);
            let merit = |run: &Run| self.size(run) + (urgency * run.error) * (urgency * run.error);
            let step = |_| {
                let next = self.follow(&run, &model, &self.policies(&run, &model, urgency, &grips), share);
                let is_better = |next: &Run| next.rank < run.rank || next.rank == run.rank && merit(next) < merit(&run);
                if let Some(worse) = next.as_ref().filter(|next| !is_better(next)) {
                    let first = worse.first_difference(&run);
                    let blamed = grips.iter_mut().take(first + 1).skip(first.saturating_sub(1));
                    blamed.filter(|_| worse.rank > run.rank).for_each(|grip| *grip = (3.0 * *grip).max(4.0));
                }
                let next = next.filter(is_better);
                share = if next.is_some() { (2.0 * share).min(1.0) } else { share / 2.0 };
                next
            };
            let Some(next) = (0..10).find_map(step) else { break };
            patience = match next.rank < run.rank {
                true => PATIENCE,
                false => patience - u32::from(next.error > 0.93 * run.error),
            };
            grips.iter_mut().for_each(|grip| *grip *= 0.7);
            run = next;
        }
        run
    }

    /// The same, and then makes the nudges as small as they can be.
    pub fn solve(&self, run: Run) -> Run {
        const MOST_STEPS: usize = 8;
        let (mut run, mut share) = (self.close_in(run), 1.0);
        let grips = vec![0.0; crate::limits::DIRECTED_IMPACTS];
        for _ in 0..MOST_STEPS {
            let Some(model) = (run.is_met() && self.can_go_on()).then(|| self.model(&run)).flatten() else { break };
            let policies = self.policies(&run, &model, NUDGE_GOAL_COST / GOAL_ACCURACY, &grips);
            let is_smaller = |next: &Run| next.rank == run.rank && self.size(next) < 0.98 * self.size(&run);
            let Some(slid) = self.follow(&run, &model, &policies, share).filter(|it| it.rank == run.rank) else {
                share /= 3.0;
                continue;
            };
            if !is_smaller(&slid) {
                break;
            }
            match Some(self.close_in(slid)).filter(|next| next.is_met() && is_smaller(next)) {
                Some(smaller) => run = smaller,
                None => share /= 3.0,
            }
        }
        run
    }

    /// The toss of a run that meets the goals, less the nudges that do nothing for them.
    pub fn finish(&self, run: Run) -> Toss {
        let horizon = run.trial.reached.iter().map(|it| it.time).fold(f64::MIN, f64::max);
        let used = run.trial.flight.hits.partition_point(|hit| hit.time < horizon).min(run.toss.nudges.len());
        let is_slight = |nudge: &Nudge| self.limits.shares(nudge).iter().all(|share| *share < 1e-4);
        let telling: Vec<Nudge> =
            run.toss.nudges[..used].iter().map(|it| if is_slight(it) { Nudge::default() } else { *it }).collect();
        let mut tosses = [&telling, &run.toss.nudges[..used]].map(|it| run.toss.with_nudges(it)).into_iter();
        tosses.find(|toss| *toss == run.toss || self.director.judge(toss).is_none()).unwrap_or(run.toss)
    }
}
