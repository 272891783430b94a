//! Cuts a throw into legs at nodes in mid-air, and measures each leg's Jacobian by shooting it from its own node.
//!
//! A leg is short and smooth however chaotic the whole throw is.

use super::chain::{Chain, Run};
use super::controls::Controls;
use crate::motion::stepped::Kinematics;
use crate::motion::{State, Trajectory};
use crate::sim::contact::Nudge;
use crate::sim::direct::Toss;
use crate::sim::direct::goal::{Goal, Moment};
use crate::sim::direct::rehearsal::{Audition, Rehearsal, Trial};
use crate::sim::search::staged::Row;
use crate::sim::search::{Change, Score};
use crate::sim::world::World;
use crate::tuning::{LATENESS_WEIGHT, NODE_FLIGHT, NODE_SHARE};
use glam::DVec3;
use std::ops::Range;

/// A time, and then the position, the velocity and the spin.
pub(super) type Node = [f64; 10];
/// Of the impacts in one leg, only so many of the first are nudged. The cost of a leg goes with the cube of this.
const MOST_NUDGED: usize = 32;
/// What a goal reads: its offset, its lateness and its shortfall.
pub(super) const READINGS: usize = 5;

pub(super) fn node(time: f64, Kinematics { position, velocity, spin }: Kinematics) -> Node {
    std::array::from_fn(|part| part.checked_sub(1).map_or(time, |it| [position, velocity, spin][it / 3][it % 3]))
}

fn node_on(flight: &impl Trajectory, time: f64) -> Node {
    let State { position, velocity, spin } = flight.state(time);
    node(time, Kinematics { position, velocity, spin: spin.unwrap_or_default() })
}

pub(super) struct Leg {
    /// `None` for the one that starts with the launch.
    pub from: Option<Node>,
    /// The parts of the launch that may change, in the first leg.
    pub launch_parts: Vec<usize>,
    pub impacts: Range<usize>,
    /// For each of those that is nudged.
    pub controls: Vec<Controls>,
    /// How long after its last impact the next leg starts, if there is one.
    pub lag: Option<f64>,
    /// Each goal that falls in it, as it counts impacts, with its place among all the goals.
    pub goals: Vec<(usize, Goal)>,
}

/// A leg's outputs, and their slopes against its controls and its node.
pub(super) struct Measured {
    /// The next node, then each goal's readings, and then the normal and the place of each impact.
    pub values: Vec<f64>,
    pub rows: Vec<Row>,
    pub work: usize,
}

impl Leg {
    /// The values of its controls in a run.
    pub fn values(&self, run: &Run) -> Vec<f64> {
        let nudge = |impact: usize| run.toss.nudges.get(impact).copied().unwrap_or_default();
        let nudges = self.controls.iter().zip(self.impacts.clone()).flat_map(|(it, impact)| it.values(&nudge(impact)));
        self.launch_parts.iter().map(|part| run.change[*part]).chain(nudges).collect()
    }

    /// Puts values of its controls into a change to the launch, and a list of nudges that is long enough.
    pub fn apply(&self, values: &[f64], change: &mut Change, nudges: &mut [Nudge]) {
        let (launch, mut rest) = values.split_at(self.launch_parts.len());
        self.launch_parts.iter().zip(launch).for_each(|(part, value)| change[*part] = *value);
        for (controls, nudge) in self.controls.iter().zip(&mut nudges[self.impacts.clone()]) {
            *nudge = controls.nudge(rest.split_off(..controls.count()).unwrap_or_default());
        }
    }
}

impl Chain<'_> {
    /// The legs of a run, as far as its last goal that counts.
    pub(super) fn legs(&self, run: &Run) -> Vec<Leg> {
        let (Trial { reached, flight, .. }, director) = (&run.trial, &self.director);
        let counted = || (0..reached.len()).filter(|goal| run.counts[*goal]);
        let horizon = counted().map(|goal| reached[goal].time).fold(f64::MIN, f64::max);
        let hits =
            &flight.hits[..flight.hits.partition_point(|hit| hit.time <= horizon).min(crate::limits::DIRECTED_IMPACTS)];
        let (across, mut legs, mut from, mut first) = (self.plane_of(run), Vec::new(), None::<Node>, 0);
        for count in hits.len().min(1)..=hits.len() {
            let next = hits.get(count).filter(|_| self.empty.is_some()).and_then(|next| {
                let arc = hits[count - 1].time..next.time;
                let is_inside = |goal: usize| arc.contains(&reached[goal].time) && reached[goal].time != arc.start;
                self.node_in(run, &arc).filter(|_| !counted().any(is_inside))
            });
            if next.is_none() && count < hits.len() {
                continue;
            }
            let span = from.map_or(f64::MIN, |node| node[0])..next.map_or(f64::MAX, |node| node[0]);
            let goals = counted().filter(|goal| span.contains(&reached[*goal].time));
            let parts = (0..director.freedoms()).filter(|part| from.is_none() && !self.is_fixed(*part, across));
            legs.push(Leg {
                from,
                launch_parts: parts.collect(),
                impacts: first..count,
                controls: hits[first..count]
                    .iter()
                    .take(MOST_NUDGED)
                    .map(|hit| Controls::new(self.limits, hit.normal, across))
                    .collect(),
                lag: next.map(|node| node[0] - hits[count - 1].time),
                goals: goals.filter_map(|goal| Some((goal, self.in_leg(run, goal, first)?))).collect(),
            });
            (from, first) = (next, count);
        }
        legs
    }

    /// A node in an arc, if that is long enough and the ball is in the air there.
    fn node_in(&self, run: &Run, arc: &Range<f64>) -> Option<Node> {
        let (flight, air, length) = (&run.trial.flight, self.director.thrower.body.air, arc.end - arc.start);
        let (time, step) = (arc.start + NODE_SHARE * length, 1e-3 * length);
        let State { velocity, spin, .. } = flight.state(time);
        let (free, real) =
            (air.acceleration(velocity, spin.unwrap_or_default()), (flight.velocity(time + step) - velocity) / step);
        (length > NODE_FLIGHT && real.distance(free) <= 0.01 * free.length() + 1e-6).then(|| node_on(flight, time))
    }

    /// A goal as it is for a leg that starts after so many impacts. A route that is kept asks nothing of one.
    fn in_leg(&self, run: &Run, index: usize, earlier: usize) -> Option<Goal> {
        let (goal, reached, hits) = (&self.director.goals[index], &run.trial.reached[index], &run.trial.flight.hits);
        if self.empty.is_none() {
            return Some(goal.clone());
        }
        let before = hits.partition_point(|hit| hit.time < reached.time).checked_sub(earlier)?;
        let moment = match (&goal.moment, reached.stray()) {
            (_, Some(stray)) => Moment::Bounce(before + 1, Some(stray.wanted.clone()?)),
            (Moment::Route(_), None) => return None,
            (Moment::Impact(_), None) => Moment::Bounce(before + 1, None),
            (Moment::Bounce(count, _), None) => Moment::Bounce(count.checked_sub(earlier + 1)? + 1, None),
            (Moment::Apex(count), None) => Moment::Apex(count.checked_sub(earlier + 1)? + 1),
            (other, None) => other.clone(),
        };
        Some(Goal { moment, ..goal.clone() })
    }

    /// Plays one leg, from these values of its controls and then of its node. Its score says only what is stray.
    fn shoot(&self, run: &Run, leg: &Leg, inputs: &[f64]) -> Option<(Vec<f64>, Score)> {
        let (director, (controls, from)) =
            (&self.director, inputs.split_at(inputs.len() - leg.from.map_or(0, |it| it.len())));
        let (mut change, mut nudges) = (run.change, run.toss.nudges.to_vec());
        nudges.resize(nudges.len().max(leg.impacts.end), Nudge::default());
        leg.apply(controls, &mut change, &mut nudges);
        let (start, nudges) =
            (from.first().copied().unwrap_or(director.thrower.time), nudges[leg.impacts.start..].into());
        let mut rehearsal: Box<dyn Rehearsal> = match &self.empty {
            Some(empty) if leg.from.is_some() => {
                let [position, velocity, spin] = [1, 4, 7].map(|first| DVec3::from_slice(&from[first..]));
                let mut world = World::clone(empty);
                world.launch(0, director.thrower.body.clone(), start, Kinematics { position, velocity, spin }, false);
                world.nudge(0, &nudges);
                Box::new(world)
            }
            _ => director.stage.launch(&Toss { nudges, ..director.toss(&change) }),
        };
        let (count, until) = (leg.impacts.len(), director.goals.iter().map(|goal| goal.until).fold(start, f64::max));
        let last_impact = (count > 0).then(|| Goal::of(director.ball, Moment::Bounce(count, None), until));
        let goals: Vec<Goal> = leg.goals.iter().map(|(_, goal)| goal.clone()).chain(last_impact).collect();
        let audition = Audition { goals: &goals, start, ..director.audition(Some(self.most)) };
        let Trial { reached, mut flight, work } = audition.play(&mut *rehearsal, start).ok()?;
        let mut outputs = Vec::new();
        if let Some(lag) = leg.lag {
            let end = flight.hits.get(count - 1)?.time + lag;
            rehearsal.play_to(end + lag / 8.0)?;
            flight = rehearsal.world().so_far(director.ball, [start, end + lag / 8.0])?.0;
            outputs.extend(node_on(&flight, end));
        }
        for ((_, goal), reached) in leg.goals.iter().zip(&reached) {
            outputs.extend(reached.stray().map_or(goal.offset_from_middle(reached), |stray| stray.offset).to_array());
            let rest = [LATENESS_WEIGHT * goal.lateness_from_middle(reached), goal.shortfall(reached)];
            outputs.extend(if reached.stray().is_some() { [0.0; 2] } else { rest });
        }
        for hit in flight.hits.get(..count)? {
            outputs.extend([hit.normal, flight.state(hit.time).position].iter().flat_map(DVec3::to_array));
        }
        Some((
            outputs,
            Score { strays: reached.iter().filter(|it| it.lack.is_some()).count(), work, ..Score::default() },
        ))
    }

    pub(super) fn measure(&self, run: &Run, leg: &Leg) -> Option<Measured> {
        let inputs: Vec<f64> = leg.values(run).into_iter().chain(leg.from.into_iter().flatten()).collect();
        let (values, score) = self.shoot(run, leg, &inputs)?;
        let (radius, controls) = (self.director.thrower.body.radius, inputs.len() - leg.from.map_or(0, |it| it.len()));
        let speed =
            1e-5 * leg.from.map_or(self.director.spread(), |node| DVec3::from_slice(&node[4..]).length().max(0.5));
        let size = |input: usize| match input.checked_sub(controls) {
            None if input < leg.launch_parts.len() => speed,
            // A restitution may already be 1, so it is stepped downwards.
            None => -1e-4,
            Some(0) => 1e-6,
            Some(1..=3) => 1e-5 * radius,
            Some(4..=6) => speed,
            Some(_) => speed / radius,
        };
        let column = |input: usize| {
            [size(input), -size(input)].into_iter().find_map(|step| {
                let mut stepped = inputs.clone();
                stepped[input] += step;
                let (outputs, _) = self.shoot(run, leg, &stepped).filter(|(_, it)| it.strays == score.strays)?;
                Some(outputs.iter().zip(&values).map(|(after, before)| (after - before) / step).collect::<Vec<f64>>())
            })
        };
        let columns: Vec<Option<Vec<f64>>> = (0..inputs.len()).map(column).collect();
        let row = |output: usize| columns.iter().map(|it| it.as_ref().map_or(0.0, |it| it[output])).collect();
        Some(Measured { rows: (0..values.len()).map(row).collect(), values, work: score.work * (1 + inputs.len()) })
    }
}
