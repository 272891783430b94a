//! Plays a try at a throw only as far as its goals need.

use super::goal::{Flown, Goal, Reached};
use super::toss::{Thrower, Toss};
use crate::limits;
use crate::sim::record::Flight;
use crate::sim::search::Effort;
use crate::sim::world::World;
use crate::tuning::TICK;
use std::sync::Arc;

/// A try at a throw, which can be played on a little at a time.
pub(crate) trait Rehearsal {
    /// Gives `None` if it cannot go on.
    fn play_to(&mut self, time: f64) -> Option<()>;
    fn world(&self) -> &World;

    /// Its world, if the ball is alone in that. Only then can a throw be cut into legs.
    fn lone_world(&mut self) -> Option<&mut World> {
        None
    }
}

impl Rehearsal for World {
    fn play_to(&mut self, time: f64) -> Option<()> {
        self.run(time).ok().map(|_| ())
    }

    fn world(&self) -> &World {
        self
    }

    fn lone_world(&mut self) -> Option<&mut World> {
        Some(self)
    }
}

/// Launches tries.
pub(crate) trait Staging: Sync {
    fn launch<'a>(&'a self, toss: &Toss) -> Box<dyn Rehearsal + 'a>;
}

/// For a ball that meets no other. The world has room for one.
pub(crate) struct Alone<'a>(pub &'a Thrower, pub &'a World);

impl Staging for Alone<'_> {
    fn launch<'a>(&'a self, toss: &Toss) -> Box<dyn Rehearsal + 'a> {
        let mut world = self.1.clone();
        self.0.tossed(toss).launch(&mut world, 0, false);
        Box::new(world)
    }
}

/// A try that has been played out.
#[derive(Clone)]
pub(super) struct Trial {
    /// One for each goal.
    pub reached: Vec<Reached>,
    /// Of the ball that is thrown.
    pub flight: Arc<Flight>,
    pub work: usize,
}

/// What tries are played for.
#[derive(Clone, Copy)]
pub(super) struct Audition<'a> {
    pub goals: &'a [Goal],
    /// The world's number for the ball that is thrown, its radius, and when it is launched.
    pub ball: usize,
    pub radius: f64,
    pub start: f64,
    /// A try is given up after so many steps. With `None` it is a verdict, which goes on even if the search is stopped.
    pub most: Option<usize>,
    pub effort: &'a Effort<'a>,
}

impl Audition<'_> {
    /// Plays on from `time`. A try that cannot be played out gives the steps that it took.
    pub fn play(&self, rehearsal: &mut dyn Rehearsal, mut time: f64) -> Result<Trial, usize> {
        /// Setting up a try is work too, and so is finding what it has missed.
        const SETUP: usize = 10;
        let work_before = rehearsal.world().work();
        let work = |world: &World| SETUP + world.work() - work_before;
        loop {
            if self.most.is_some() && self.effort.is_stopped() {
                return Err(limits::SEARCH_STEPS);
            }
            let world = rehearsal.world();
            let needs = |goal: &Goal| {
                Some(world.hits(goal.ball, self.start)).filter(|it| !goal.is_lost(it)).map(|it| goal.needs(it))
            };
            let needed = self.goals.iter().try_fold(self.start + TICK / 4.0, |most, goal| Some(needs(goal)?.max(most)));
            let Some(needed) = needed.filter(|needed| *needed > time) else {
                let trial = self.read(world, time, work(world)).ok_or(work(world))?;
                let work = trial.work + SETUP * trial.reached.iter().filter_map(Reached::stray).count();
                self.most.iter().for_each(|_| self.effort.add(work));
                return Ok(Trial { work, ..trial });
            };
            time = needed.min(time + 0.0625 + 0.125 * (time - self.start));
            if self.most.is_some_and(|most| work(world) > most) || rehearsal.play_to(time).is_none() {
                return Err(work(rehearsal.world()));
            }
        }
    }

    fn read(&self, world: &World, time: f64, work: usize) -> Option<Trial> {
        let flown = |ball: usize| {
            world.so_far(ball, [self.start, time]).map(|(flight, span)| Flown {
                flight,
                span,
                world,
                scale: self.radius,
            })
        };
        let own = flown(self.ball)?;
        let reached = |goal: &Goal| match goal.ball == self.ball {
            true => goal.find_in(&own),
            false => flown(goal.ball).map_or(Reached::NEVER, |flown| goal.find_in(&flown)),
        };
        Some(Trial { reached: self.goals.iter().map(reached).collect(), flight: own.flight, work })
    }
}
