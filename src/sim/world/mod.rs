//! Thrown balls among colliders and each other, followed from event to event. Nothing here knows of frames.
//!
//! Each ball is on a course of its own, and only the balls of one island are ever brought to the same time. So what a
//! ball never meets changes nothing in its motion, not even the rounding. An island is solved in one of four ways:
//!
//! - A lone ball in the air, or on one sharp feature, takes long steps of its differential equation (`exact::lone`).
//! - A small group takes short second-order steps, with each impact at its true time (`exact::group`).
//! - A crowd takes steps on a fixed grid, with many impacts in each (`crowd`).
//! - Props, and the balls that are among them or in a net, take the steps of a rigid-body solver (`rigid`).
//!
//! Time is cut into epochs. Nothing looks past the end of one, so the balls' states there are all that is needed to go
//! on, and they owe nothing to what comes later. That is what a [`Checkpoint`] holds.

mod ball;
mod body;
mod broad_phase;
mod checkpoint;
mod course;
mod crowd;
mod exact;
mod island;
mod launch;
mod legs;
mod obstacles;
mod outcome;
mod proximity;
mod rigid;
mod schedule;
mod surroundings;
mod time_of_impact;

pub(crate) use body::{Air, Projectile, PropsMet};
pub(crate) use checkpoint::Checkpoint;
pub(crate) use obstacles::Pusher;
pub(crate) use outcome::Stopped;
pub(super) use proximity::Landmark;
pub(crate) use rigid::{Axle, Entrance, PropBody, PropCheckpoint, Stance};

use super::record::{Flight, Recorder};
use crate::cancel::Cancel;
use crate::limits;
use crate::motion::stepped::{Kinematics, TooManySteps};
use crate::tuning::{EPOCH, ON_GRID};
use ball::Balls;
use broad_phase::BroadPhase;
use course::Course;
use island::Island;
use obstacles::Obstacles;
use schedule::{Schedule, Task};
use std::sync::Arc;
use surroundings::Surroundings;

/// The first end of an epoch that is no earlier than `time`. The motion before it is the same however much more is run.
pub(crate) fn epoch_end_from(time: f64) -> f64 {
    (time / EPOCH).ceil() * EPOCH
}

/// The first time after `time` on a grid of steps, a whole number of which make a second.
fn next_multiple(time: f64, step: f64) -> f64 {
    (((time / step) + ON_GRID).floor() + 1.0) / step.recip().round()
}

/// Counts of what has been done, which go with the time that it took.
#[derive(Clone, Copy, Default)]
struct Work {
    /// Exact steps and legs, of one ball each.
    steps: usize,
    crowd_steps: usize,
    /// Queries of one piece of a collider.
    pieces: usize,
}

#[derive(Clone)]
pub(crate) struct World {
    balls: Balls,
    /// For each ball, the history of the throw that it is on, and those that it has finished, each with its span.
    recorders: Vec<Option<Recorder>>,
    finished: Vec<Vec<([f64; 2], Arc<Flight>)>>,
    surroundings: Vec<Surroundings>,
    obstacles: Obstacles,
    props: rigid::Props,
    broad_phase: BroadPhase,
    schedule: Schedule,
    /// Of the present epoch, or else of the last if the next has not been opened.
    epoch_end: f64,
    is_open: bool,
    /// For each ball, the last search that took it into an island, and its place in the last crowd that it was in.
    marks: Vec<u64>,
    places: Vec<u32>,
    stamps: u64,
    /// The watched balls that have come to rest, and when.
    rested: Vec<(usize, f64)>,
    work: Work,
    cancel: Cancel,
}

impl World {
    /// An empty world, with room for so many balls. Their numbers settle which of two events at one time comes first.
    pub fn new(balls: usize, cancel: Cancel) -> Self {
        Self {
            balls: Balls(vec![None; balls]),
            recorders: vec![None; balls],
            finished: vec![Vec::new(); balls],
            surroundings: vec![Surroundings::default(); balls],
            obstacles: Obstacles::default(),
            props: rigid::Props::default(),
            broad_phase: BroadPhase::new(balls),
            schedule: Schedule::default(),
            epoch_end: f64::NEG_INFINITY,
            is_open: false,
            marks: vec![0; balls],
            places: vec![0; balls],
            stamps: 0,
            rested: Vec::new(),
            work: Work::default(),
            cancel,
        }
    }

    fn new_stamp(&mut self) -> u64 {
        self.stamps += 1;
        self.stamps
    }

    /// A count that goes with the time that it has taken to run.
    pub(super) fn work(&self) -> usize {
        self.work.steps + self.work.crowd_steps / 4 + self.work.pieces / 32
    }

    /// Simulates everything before `time`. It stops early when a watched ball comes to rest, and says which and when.
    pub fn run(&mut self, time: f64) -> Result<Option<(usize, f64)>, Stopped> {
        self.run_unless(time, |_| false)
    }

    /// The same, but it also stops as soon as the world `is_done`. Stopping changes nothing in what follows.
    pub(super) fn run_unless(
        &mut self,
        time: f64,
        is_done: impl Fn(&Self) -> bool,
    ) -> Result<Option<(usize, f64)>, Stopped> {
        loop {
            if is_done(self) {
                return Ok(None);
            }
            if let Some(rested) = self.rested.pop() {
                return Ok(Some(rested));
            }
            if !self.is_open {
                if self.epoch_end >= time || self.skips_to(time) {
                    return Ok(None);
                }
                self.open_epoch();
            }
            match self.schedule.next_before(time.min(self.epoch_end)) {
                Some((now, task)) => self.carry_out(now, task)?,
                None if time < self.epoch_end => return Ok(None),
                None => self.close_epoch()?,
            }
        }
    }

    /// Passes over the whole epochs before `time` if nothing would happen in them, and says whether that reaches it.
    fn skips_to(&mut self, time: f64) -> bool {
        let mut balls = self.balls.0.iter().flatten().peekable();
        let (is_empty, first_due) =
            (balls.peek().is_none() && !self.props.is_present(), self.props.next_due(self.epoch_end).min(time));
        let is_still = || balls.clone().all(|it| it.is_asleep()) && self.obstacles.are_still_from(self.epoch_end);
        if is_empty || is_still() {
            let wakes = balls.map(|ball| ball.due).fold(first_due, f64::min);
            self.epoch_end = self.epoch_end.max((wakes / EPOCH).floor() * EPOCH);
        }
        self.epoch_end >= time
    }

    fn open_epoch(&mut self) {
        let start = self.epoch_end;
        (self.epoch_end, self.is_open) = (start + EPOCH, true);
        self.obstacles.open_epoch([start, self.epoch_end]);
        self.open_epoch_of_props(start);
        for index in self.balls.present() {
            self.surroundings[index].clear();
            self.schedule.add(start, Task::Ball(index, self.balls[index].stamp));
        }
    }

    fn close_epoch(&mut self) -> Result<(), Stopped> {
        let end = self.epoch_end;
        self.is_open = false;
        self.schedule.clear();
        self.close_epoch_of_props();
        for index in self.balls.present() {
            let ball = &mut self.balls[index];
            (ball.leg_end, ball.island) = (end, 0);
            if matches!(ball.course, Course::Short(_) | Course::Line(_)) {
                self.end_course(index, end)?;
            }
            self.record(index, Recorder::flush)?;
        }
        Ok(())
    }

    fn carry_out(&mut self, time: f64, task: Task) -> Result<(), Stopped> {
        let is_current =
            |world: &Self, index: usize, stamp| world.balls.0[index].as_ref().is_some_and(|it| it.stamp == stamp);
        match task {
            Task::Ball(index, stamp) if is_current(self, index, stamp) => {
                let ball = &self.balls[index];
                if time >= ball.due {
                    return self.restart(time, &[index]);
                }
                if time >= ball.leg_end {
                    self.count(index, time, |work| work.steps += 1)?;
                    self.search_colliders(index, time, &[]);
                    self.search_balls(index, time, |_| false);
                }
            }
            Task::Meeting(balls) if balls.iter().all(|(index, stamp)| is_current(self, *index, *stamp)) => {
                return self.restart(time, &balls.map(|(index, _)| index));
            }
            Task::Crowd(balls, stamp) => {
                for index in balls {
                    if is_current(self, index, stamp) {
                        self.restart(time, &[index])?;
                    }
                }
            }
            Task::Rigid(_, stamp) => return self.go_on_rigid(stamp, time),
            Task::Prop(index) => return self.see_to_prop(index, time),
            Task::Ball(..) | Task::Meeting(_) => {}
        }
        Ok(())
    }

    /// Brings the island of some balls to `time`, settles its impacts, and starts each of its balls on a new course.
    fn restart(&mut self, time: f64, seeds: &[usize]) -> Result<(), Stopped> {
        match self.gather(time, seeds, false) {
            (members, is_crowd) if self.need_rigid(&members, time, is_crowd) => self.step_rigid(time, &[], &members),
            (members, true) => {
                self.count(seeds[0], time, |work| work.crowd_steps += members.len())?;
                let island = self.poise(members, time)?;
                self.step_crowd(island)
            }
            (members, false) => {
                self.count(seeds[0], time, |work| work.steps += members.len())?;
                self.solve_exactly(members, time)
            }
        }
    }

    fn count(&mut self, ball: usize, time: f64, add: impl FnOnce(&mut Work)) -> Result<(), Stopped> {
        add(&mut self.work);
        self.check_work(Some(ball), time)
    }

    /// With no `ball`, it is the props that are at work.
    fn check_work(&self, ball: Option<usize>, time: f64) -> Result<(), Stopped> {
        match self.cancel.is_cancelled() {
            true => Err(Stopped::Cancelled),
            false if self.work() > limits::BALL_STEPS => {
                Err(ball.map_or(Stopped::TooManyProps { time }, |ball| Stopped::TooManySteps { ball, time }))
            }
            false => Ok(()),
        }
    }

    #[inline]
    fn record<T: Default>(
        &mut self,
        ball: usize,
        write: impl FnOnce(&mut Recorder) -> Result<T, TooManySteps>,
    ) -> Result<T, Stopped> {
        let written = self.recorders[ball].as_mut().map_or(Ok(T::default()), write);
        written.map_err(|TooManySteps(time)| Stopped::TooManySteps { ball, time })
    }

    #[inline]
    fn end_course(&mut self, index: usize, time: f64) -> Result<Kinematics, Stopped> {
        let ball = &mut self.balls[index];
        let ended = self.recorders[index].as_mut().map(|recorder| ball.end_course(recorder, time));
        ended
            .unwrap_or(Ok(Kinematics::default()))
            .map_err(|TooManySteps(time)| Stopped::TooManySteps { ball: index, time })
    }

    /// Puts an island to sleep until something disturbs it.
    fn sleep(&mut self, island: &Island) -> Result<(), Stopped> {
        for (&index, state) in island.members.iter().zip(&island.states) {
            self.record(index, |recorder| recorder.rest(state.position))?;
            let ball = &mut self.balls[index];
            (ball.course, ball.due) = (Course::Asleep(state.position), ball.body.growth_from(island.time).1);
            if std::mem::take(&mut ball.is_watched) {
                self.rested.push((index, island.time));
            }
        }
        Ok(())
    }

    /// Makes a ball start a new course at `time`.
    fn wake(&mut self, index: usize, time: f64) {
        let ball = &mut self.balls[index];
        ball.due = ball.due.min(time);
        if self.is_open {
            self.schedule.add(time, Task::Ball(index, ball.stamp));
        }
    }
}
