//! Props, which Rapier moves, and the balls that are among them or in a net.
//!
//! A prop sleeps until something may move it, and a ball finds a sleeping prop as exactly as it finds a set. From that
//! instant they are an island, which has a Rapier world and a clock of its own, so that it owes nothing to any other.
//! A ball leaves the island as soon as it is clear of the props, and is then solved exactly again.
//!
//! The state is all here and in the balls. An island's solver holds only what starts its next step warm, and is dropped
//! at the end of each epoch. That is also when islands that have come apart are split.

mod ball_contacts;
mod body;
mod company;
mod mounts;
mod net;
mod prop;
mod proxies;
mod resting;
mod solver;
mod step;
mod waking;

pub(crate) use body::{Axle, Entrance, PropBody, Stance};
pub(super) use net::Pocket;

use super::World;
use super::broad_phase::BroadPhase;
use super::outcome::Stopped;
use super::schedule::Task;
use crate::collider::{Collider, Colliders};
use crate::sim::record::{Tumble, TumbleBookmark, TumbleRecorder};
use prop::{Activity, Prop};
use rustc_hash::FxHashMap;
use solver::Solver;
use std::sync::Arc;

/// Some props and balls, through one step.
#[derive(Clone)]
struct RigidIsland {
    props: Vec<usize>,
    balls: Vec<usize>,
    start: f64,
    solver: Box<Solver>,
}

#[derive(Clone)]
pub(super) struct Props {
    all: Vec<Prop>,
    recorders: Vec<TumbleRecorder>,
    broad_phase: BroadPhase,
    /// By the stamp of the step that each is on.
    islands: FxHashMap<u64, RigidIsland>,
}

impl Default for Props {
    fn default() -> Self {
        Self { all: Vec::new(), recorders: Vec::new(), broad_phase: BroadPhase::new(0), islands: FxHashMap::default() }
    }
}

impl Props {
    pub fn is_empty(&self) -> bool {
        self.all.is_empty()
    }

    /// The first time from `now` on at which one needs attention, even if nothing comes near.
    pub fn next_due(&self, now: f64) -> f64 {
        self.all
            .iter()
            .map(|prop| if prop.body.is_carried_after(now) { now } else { prop.due() })
            .fold(f64::INFINITY, f64::min)
    }

    pub fn is_present(&self) -> bool {
        self.all.iter().any(|prop| prop.activity != Activity::Absent)
    }
}

/// A prop's state at the end of an epoch.
#[derive(Clone)]
pub(crate) struct PropCheckpoint {
    prop: Prop,
    bookmark: TumbleBookmark,
}

impl World {
    /// Puts props into a world that has not been run, and starts it by `time`. Their order gives their numbers.
    pub fn add_props(&mut self, time: f64, props: Vec<(Arc<PropBody>, Entrance)>) {
        let stand = resting::stand(&props);
        let made = |((body, entrance), stands): ((Arc<PropBody>, Entrance), bool)| {
            let end = (entrance.appears, entrance.stance.pose);
            let prop = Prop::new(body, &entrance, stands);
            let recorder = TumbleRecorder::new(entrance.history, end, prop.body.solid.thickness);
            (prop, recorder)
        };
        self.set_props(props.into_iter().zip(stand).map(made));
        self.epoch_end = (time / crate::tuning::EPOCH).floor() * crate::tuning::EPOCH;
    }

    /// The same, as they were at `time`. Each comes with the history that it went on to have, and its ground now.
    pub fn restore_props<'a>(
        &mut self,
        time: f64,
        props: impl Iterator<Item = (&'a PropCheckpoint, &'a Tumble)>,
        ground: &Arc<Colliders>,
    ) {
        let restored = |(PropCheckpoint { prop, bookmark }, tumble): (&PropCheckpoint, &Tumble)| {
            let (recorder, mut prop) =
                (TumbleRecorder::rewound(tumble, bookmark, prop.body.solid.thickness), prop.clone());
            Arc::make_mut(&mut prop.body).ground = ground.clone();
            (prop, recorder)
        };
        self.set_props(props.map(restored));
        self.epoch_end = time;
    }

    fn set_props(&mut self, props: impl Iterator<Item = (Prop, TumbleRecorder)>) {
        let (all, recorders): (Vec<Prop>, _) = props.unzip();
        let mut broad_phase = BroadPhase::new(all.len());
        for (index, prop) in all.iter().enumerate() {
            self.obstacles.first_of(&prop.body.ground);
            if prop.activity != Activity::Absent {
                broad_phase.place(index, prop.volume);
            }
        }
        self.props = Props { all, recorders, broad_phase, islands: FxHashMap::default() };
    }

    /// The world must have been run up to the end of an epoch.
    pub fn prop_checkpoints(&self) -> Vec<PropCheckpoint> {
        let saved = |(prop, recorder): (&Prop, &TumbleRecorder)| PropCheckpoint {
            prop: prop.clone(),
            bookmark: recorder.bookmark(),
        };
        self.props.all.iter().zip(&self.props.recorders).map(saved).collect()
    }

    /// The same. It takes the props out, and gives their histories.
    pub fn take_props(&mut self) -> Vec<Arc<Tumble>> {
        std::mem::take(&mut self.props).recorders.into_iter().map(TumbleRecorder::finish).collect()
    }

    /// The colliders of the prop with this name, as it has moved so far.
    pub(super) fn prop_colliders(&self, name: &str) -> Vec<Arc<Collider>> {
        let Some(index) = self.props.all.iter().position(|prop| &*prop.body.identity.name == name) else {
            return Vec::new();
        };
        let carriage = Arc::new(self.props.recorders[index].clone().finish().carriage());
        self.props.all[index].body.solid.colliders.all().iter().map(|it| Arc::new(it.carried_by(&carriage))).collect()
    }

    pub(super) fn open_epoch_of_props(&mut self, start: f64) {
        let may_be_stirred = !self.obstacles.are_still_from(start);
        for index in 0..self.props.all.len() {
            let prop = &self.props.all[index];
            let (due, is_watchful) = (
                prop.due(),
                prop.activity == Activity::Asleep && (may_be_stirred || prop.body.is_carried_after(start)),
            );
            let due = if is_watchful { due.min(self.next_stir(index, start)) } else { due };
            self.attend_to_prop(index, due.max(start));
        }
    }

    fn attend_to_prop(&mut self, index: usize, time: f64) {
        if self.is_open && time < self.epoch_end {
            self.schedule.add(time, Task::Prop(index));
        }
    }

    pub(super) fn close_epoch_of_props(&mut self) {
        for island in std::mem::take(&mut self.props.islands).into_values() {
            island.props.iter().for_each(|index| self.end_prop_step(*index, self.epoch_end));
        }
        self.props.all.iter_mut().for_each(|prop| prop.island = 0);
        self.props.recorders.iter_mut().for_each(TumbleRecorder::flush);
    }

    fn end_prop_step(&mut self, index: usize, time: f64) {
        self.props.all[index].end_step(time, &mut self.props.recorders[index]);
    }

    /// A prop appears, is let go, is stirred or starts an epoch awake.
    pub(super) fn see_to_prop(&mut self, index: usize, time: f64) -> Result<(), Stopped> {
        let prop = &mut self.props.all[index];
        if prop.activity == Activity::Absent {
            prop.activity = Activity::Asleep;
            self.props.broad_phase.place(index, prop.volume);
            if prop.released > time {
                self.keep_watch(index, time);
                return Ok(());
            }
        }
        match self.props.islands.contains_key(&prop.island) {
            true => Ok(()),
            false => self.step_rigid(time, &[index], &[]),
        }
    }

    /// The step with this stamp ends, unless it has been cut short.
    pub(super) fn go_on_rigid(&mut self, stamp: u64, time: f64) -> Result<(), Stopped> {
        let Some(RigidIsland { props, balls, .. }) = self.props.islands.get(&stamp) else { return Ok(()) };
        let (props, mut balls) = (props.clone(), balls.clone());
        balls.retain(|index| self.balls.0[*index].as_ref().is_some_and(|ball| ball.island == stamp));
        let netted: Vec<usize> = balls.iter().copied().filter(|index| self.is_near_net(*index, time, true)).collect();
        if props.is_empty() && netted.is_empty() {
            self.props.islands.remove(&stamp);
            return balls.into_iter().try_for_each(|index| self.release(index, time));
        }
        self.step_rigid(time, &props, &netted)
    }

    /// Gives a ball back to the other solvers.
    fn release(&mut self, index: usize, time: f64) -> Result<(), Stopped> {
        self.end_course(index, time)?;
        let stamp = self.new_stamp();
        let ball = &mut self.balls[index];
        (ball.island, ball.stamp) = (0, stamp);
        ball.pockets.clear();
        self.wake(index, time);
        Ok(())
    }
}
