//! Plays out all that is done on one table: balls put on and taken off, and shots.

use super::call::{Call, PotMiss};
use super::leave::{LEAVE_TOLERANCE, stroke_for};
use super::leg::{BallState, Course};
use super::world::{Collision, Met, World};
use super::{Stroke, TableGeometry};
use crate::limits::EVENTS;
use crate::sim::search::Effort;
use glam::{DVec2, DVec3, Vec3Swizzles};

/// Balls may be placed overlapping by this much: a micrometre, and its rounding.
const PLACING_SLACK: f64 = 1.000_001e-6;
/// How far past the horizon events are forecast, in seconds, so that a shot's length does not change its rounding.
const FORESIGHT: f64 = 1e4;

/// One ball's time on the table.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Stay {
    pub from: f64,
    /// It is infinite if the ball is never taken off.
    pub until: f64,
    /// Its state as it is put on. Its height and its vertical speed are ignored, unless it is potted.
    pub ball: BallState,
    pub entry: Entry,
}

/// How a ball comes to be on the table. One that carries on from a frozen take is in play, or is potted already.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Entry {
    Placed,
    InPlay,
    Potted,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Action {
    Set {
        velocity: DVec3,
        spin: DVec3,
    },
    Strike(Stroke),
    /// A stroke whose heading is to be found.
    Pot(Stroke, Call),
}

/// A shot played on a ball. `ball` is the index of that ball's stay.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Play {
    pub time: f64,
    pub ball: usize,
    pub action: Action,
}

/// Why a ball cannot be put on the table.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Misplaced {
    OffTheCloth,
    Overlaps { other: usize, by: f64 },
}

/// Why a play was left out.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Fault {
    /// This ball is not on the table then.
    Absent(usize),
    /// This ball was potted at this time.
    Potted(usize, f64),
    Miss(PotMiss),
}

/// A pot was made, but the struck ball does not stop where it was to.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum MissedLeave {
    /// It stops here, which is the nearest that was found.
    Stops(DVec2),
    Drops,
    /// Something else that is done on the table moves it first.
    Disturbed,
}

/// The balls were still moving at this time, when the limit on events was reached.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct TooBusy(pub f64);

/// A table, the balls that are put on it, and the shots that are played.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct PoolSetup {
    pub table: TableGeometry,
    /// Where the middle of the cloth is.
    pub origin: DVec3,
    pub stays: Vec<Stay>,
    /// The shots, in any order.
    pub plays: Vec<Play>,
    /// Whatever still moves at this time is stopped. It is no earlier than any play, or the start of any stay.
    pub horizon: f64,
}

/// The result of playing out a [`PoolSetup`]. A ball or a play that is at fault is left out, and the rest go on.
#[derive(Clone, Debug)]
pub(crate) struct Outcome {
    /// The table, with its pockets deepened to hold the balls that go into them.
    pub table: TableGeometry,
    /// The motion of the ball in each stay.
    pub courses: Vec<Result<Course, Misplaced>>,
    /// For each play: the stroke, if it was made with the cue.
    pub strokes: Vec<Result<Option<Stroke>, Fault>>,
    /// By the play's index.
    pub missed_leaves: Vec<(usize, MissedLeave)>,
    pub collisions: Vec<Collision>,
}

/// Something done to the table from outside. Changes at the same instant happen in the order listed here.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum TableChange {
    TakeOff(usize),
    PutOn(usize),
    Play(usize),
    /// A pot comes last, so that its aim allows for the other plays of that instant.
    Pot(usize),
}

impl PoolSetup {
    pub fn solve(&self, effort: &Effort) -> Result<Outcome, TooBusy> {
        let mut table = self.table.clone();
        loop {
            let outcome = self.solve_on(&table, effort)?;
            let potted =
                |pocket| outcome.collisions.iter().filter(|collision| collision.met == Met::Pocket(pocket)).count();
            let fullest = (0..table.pockets.len()).map(potted).max().unwrap_or(0);
            let depth = 1.5 * (fullest + 1) as f64 * table.radius;
            if fullest <= 3 || depth <= table.pocket_depth {
                return Ok(outcome);
            }
            table.pocket_depth = depth.max(1.5 * table.pocket_depth);
        }
    }

    fn changes(&self) -> Vec<(f64, TableChange)> {
        let mut changes = Vec::new();
        for (index, stay) in self.stays.iter().enumerate() {
            changes.push((stay.from, TableChange::PutOn(index)));
            changes.extend(
                (stay.from < stay.until && stay.until <= self.horizon)
                    .then_some((stay.until, TableChange::TakeOff(index))),
            );
        }
        for (index, play) in self.plays.iter().enumerate() {
            changes.push((
                play.time,
                if let Action::Pot(..) = play.action { TableChange::Pot(index) } else { TableChange::Play(index) },
            ));
        }
        // Adding zero makes -0 and 0 one instant.
        changes.sort_by(|a, b| (a.0 + 0.0).total_cmp(&(b.0 + 0.0)).then(a.1.cmp(&b.1)));
        changes
    }

    fn solve_on(&self, table: &TableGeometry, effort: &Effort) -> Result<Outcome, TooBusy> {
        let changes = self.changes();
        let start = changes.first().map_or(self.horizon, |(time, _)| *time);
        let mut world = World::new(table, self.stays.len(), start, self.horizon + FORESIGHT);
        let mut courses = vec![Ok(Course::new(self.origin)); self.stays.len()];
        let (mut strokes, mut rests) = (vec![Ok(None); self.plays.len()], Vec::new());
        for (time, change) in changes {
            run(&mut world, time)?;
            match change {
                TableChange::TakeOff(ball) => world.remove(ball),
                TableChange::PutOn(ball) => {
                    let stay = &self.stays[ball];
                    if let Err(misplaced) = put_on(&mut world, ball, stay) {
                        courses[ball] = Err(misplaced);
                    }
                    if stay.until <= stay.from {
                        world.remove(ball);
                    }
                }
                TableChange::Play(index) | TableChange::Pot(index) => {
                    let played = play(&mut world, &self.plays[index], effort);
                    rests.extend(played.ok().and_then(|(_, rest)| Some((index, rest?))));
                    strokes[index] = played.map(|(stroke, _)| stroke);
                }
            }
        }
        run(&mut world, self.horizon)?;
        for (ball, leg) in world.legs {
            courses[ball].iter_mut().for_each(|course| course.push(leg));
        }
        for (course, stay) in courses.iter_mut().zip(&self.stays) {
            course.iter_mut().for_each(|course| course.halt(stay.until.clamp(stay.from, self.horizon)));
        }
        let missed = |(index, rest): (usize, f64)| Some((index, self.missed_leave(index, rest, &courses)?));
        let missed_leaves = rests.into_iter().filter_map(missed).collect();
        Ok(Outcome { table: table.clone(), courses, strokes, missed_leaves, collisions: world.collisions })
    }

    /// Judges a leave from what really happened, at the time when its ball should have come to rest.
    fn missed_leave(&self, index: usize, rest: f64, courses: &[Result<Course, Misplaced>]) -> Option<MissedLeave> {
        let Play { time, ball, action: Action::Pot(_, Call { leave: Some(leave), .. }) } = self.plays[index] else {
            return None;
        };
        let (course, after) = (courses[ball].as_ref().ok()?, crate::curve::search::after(rest));
        let BallState { position, velocity, .. } = course.ball(after);
        let is_met = velocity.length() < 1e-6 && position.xz().distance(leave) <= LEAVE_TOLERANCE;
        let is_between =
            |(when, change): (f64, TableChange)| (when, change) > (time, TableChange::Pot(index)) && when < rest;
        match course.is_on_cloth(after) {
            true if is_met => None,
            _ if self.changes().into_iter().any(is_between) => Some(MissedLeave::Disturbed),
            true => Some(MissedLeave::Stops(position.xz())),
            false => Some(MissedLeave::Drops),
        }
    }
}

fn run(world: &mut World, until: f64) -> Result<(), TooBusy> {
    while world.step(until) {
        if world.legs.len() > EVENTS {
            return Err(TooBusy(world.time));
        }
    }
    world.time = until;
    Ok(())
}

fn put_on(world: &mut World, index: usize, &Stay { ball, entry, .. }: &Stay) -> Result<(), Misplaced> {
    let radius = world.table.radius;
    let (position, slack) = (ball.position.with_y(radius), PLACING_SLACK.min(radius / 100.0));
    // No ball may be placed between the jaws of a pocket, but one that is in play may have got there.
    let is_near = |pocket: &super::Pocket| pocket.centre.distance(position.xz()) < pocket.radius + 3.0 * radius;
    let pocket = world.table.pockets.iter().position(is_near).filter(|_| entry != Entry::Placed);
    if entry == Entry::Potted {
        world.put_in_pocket(index, pocket.ok_or(Misplaced::OffTheCloth)?, ball);
        return Ok(());
    }
    if !world.table.holds(position.xz(), slack) && pocket.is_none() {
        return Err(Misplaced::OffTheCloth);
    }
    let overlap = |(other, ball): (usize, BallState)| (other, 2.0 * radius - ball.position.distance(position));
    if let Some((other, by)) = world.balls().map(overlap).find(|(_, by)| *by > slack) {
        return Err(Misplaced::Overlaps { other, by });
    }
    world.set(index, BallState { position, velocity: ball.velocity.with_y(0.0), spin: ball.spin });
    Ok(())
}

/// Where a ball is, if it can be played.
fn in_play(world: &World, ball: usize) -> Result<DVec3, Fault> {
    let leg = world.leg(ball).ok_or(Fault::Absent(ball))?;
    if leg.is_on_cloth() {
        return Ok(leg.at(world.time).position);
    }
    let drop =
        world.collisions.iter().rfind(|collision| collision.ball == ball && matches!(collision.met, Met::Pocket(_)));
    Err(Fault::Potted(ball, drop.map_or(world.time, |collision| collision.time)))
}

/// Gives the stroke if it is made with the cue, and when the ball should stop if it has a leave.
fn play(
    world: &mut World,
    &Play { ball, ref action, .. }: &Play,
    effort: &Effort,
) -> Result<(Option<Stroke>, Option<f64>), Fault> {
    let position = in_play(world, ball)?;
    let (stroke, rest) = match *action {
        Action::Set { velocity, spin } => {
            world.set(ball, BallState { position, velocity: velocity.with_y(0.0), spin });
            return Ok((None, None));
        }
        Action::Strike(stroke) => (stroke, None),
        Action::Pot(stroke, ref call) => {
            call.via.iter().chain([&call.object]).try_for_each(|ball| in_play(world, *ball).map(|_| ()))?;
            stroke_for(world, ball, stroke, call, effort).map_err(Fault::Miss)?
        }
    };
    world.set(ball, stroke.strike(position, world.table.radius));
    Ok((Some(stroke), rest))
}
