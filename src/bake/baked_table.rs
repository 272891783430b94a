//! Solves each pool table once, for its balls to read from.

use super::body_prop::LazyProp;
use super::motion::BuiltSegment;
use super::table_setup::{StayOwner, TableSetup, not_on_table};
use crate::cancel::Cancel;
use crate::error::{Error, Result};
use crate::motion::{Event, EventKind, State, Trajectory};
use crate::readable::{length_text, round_to};
use crate::shot::{PoolShot, Table};
use crate::sim::pool::{self, Cue, Entry, Fault, Met, Misplaced, MissedLeave, Outcome, PotMiss, Stay, Stroke, TooBusy};
use crate::sim::search::Effort;
use glam::{DVec2, DVec3};
use std::sync::Arc;

/// An impact slower than this, in radii per second, gets no mark on the timeline.
const LEAST_MARKED: f64 = 0.5;

/// A table, and all that happens on it.
pub(crate) struct BakedTable {
    setup: TableSetup,
    outcome: Outcome,
    pub prop: LazyProp,
    pub(super) cue: Option<Arc<BakedCue>>,
    /// Whether a search for a leave may have been stopped before its end.
    #[cfg_attr(not(feature = "editor"), expect(dead_code))]
    pub(super) is_unfinished: bool,
}

/// The cue stick that plays a table's shots.
pub(crate) struct BakedCue {
    /// Measured from `origin`.
    pub(super) motion: Cue,
    /// The middle of the cloth.
    pub(super) origin: DVec3,
    pub(super) prop: LazyProp,
}

impl BakedTable {
    pub(super) fn solve(setup: TableSetup, cancel: &Cancel) -> Result<Self> {
        let effort = Effort::new(cancel);
        let outcome = setup.problem.solve(&effort).map_err(|TooBusy(time)| {
            Error::overrun(format!(
                "its balls pass the limit of a million events by frame {:.0}",
                setup.fps.frame(time)
            ))
            .with_remedy("Give the table more friction or less restitution, or slow the shots")
        })?;
        let (table, color) = (outcome.table.clone(), setup.source.color.unwrap_or(Table::COLOR).0);
        let radius = table.radius as f32;
        let cue =
            setup.source.cue.unwrap_or(true).then(|| Cue::new(&setup.problem, &outcome, &setup.frozen_cue)).flatten();
        let cue = cue.map(|motion| {
            let prop = LazyProp::new(Box::new(move || crate::props::pool::cue(radius)));
            Arc::new(BakedCue { motion, origin: setup.problem.origin, prop })
        });
        let prop = LazyProp::new(Box::new(move || crate::props::pool::table(&table, color)));
        Ok(Self { setup, outcome, prop, cue, is_unfinished: effort.has_begun() && effort.is_stopped() })
    }

    pub(super) fn setup(&self) -> &TableSetup {
        &self.setup
    }

    pub fn source(&self) -> &Table {
        &self.setup.source
    }

    pub fn geometry(&self) -> &pool::TableGeometry {
        &self.outcome.table
    }

    /// Roughly the bytes that its solution holds.
    pub(super) fn size(&self) -> usize {
        self.outcome.courses.iter().flatten().map(Trajectory::size).sum()
    }

    /// Where the middle of the cloth is.
    pub fn origin(&self) -> DVec3 {
        self.setup.problem.origin
    }

    /// Whether the ball with this name is on it at `time`.
    pub(super) fn has_in_play(&self, name: &str, time: f64) -> bool {
        let mut stays = self.setup.owners.iter().zip(&self.setup.problem.stays);
        stays.any(|(owner, stay)| owner.name == name && (stay.from..stay.until).contains(&time))
    }

    /// When and how the `pool` segment of an object comes on to it.
    pub(super) fn entry(&self, name: &str, segment: usize) -> Option<(f64, State)> {
        let mut stays = self.setup.owners.iter().zip(&self.setup.problem.stays);
        let (_, stay) = stays.find(|(owner, _)| owner.name == name && owner.segment == segment)?;
        let (position, velocity) = (stay.ball.position + self.setup.problem.origin, stay.ball.velocity);
        Some((stay.from, State { position, velocity, spin: Some(stay.ball.spin) }))
    }

    /// What the `pool` segment of an object does.
    pub(super) fn segment(&self, name: &str, segment: usize) -> Result<BuiltSegment> {
        let is_it = |owner: &StayOwner| owner.name == name && owner.segment == segment;
        let Some(stay) = self.setup.owners.iter().position(is_it) else {
            let refusal = self.setup.refused.iter().find(|(owner, _)| is_it(owner));
            return Err(refusal.map_or_else(|| Error::new("it is not on the table"), |(_, error)| error.clone()));
        };
        let course = self.outcome.courses[stay].as_ref().map_err(|misplaced| self.misplaced(stay, *misplaced))?;
        let mut events = Vec::new();
        for collision in self.outcome.collisions.iter().filter(|it| it.ball == stay || it.met == Met::Ball(stay)) {
            let other = if let Met::Ball(other) = collision.met { Some(collision.ball + other - stay) } else { None };
            let with = other.map_or(&self.setup.source.name, |other| &self.setup.owners[other].name).as_str().into();
            let event =
                Event { time: collision.time, kind: EventKind::Impact, with, speed: collision.speed, normal: None };
            match collision.met {
                Met::Pocket(_) => events.push(Event { kind: EventKind::Pot, ..event }),
                _ if collision.speed < LEAST_MARKED * self.geometry().radius => {}
                _ => events.push(event),
            }
        }
        events.dedup_by(|a, b| (a.time, a.kind) == (b.time, b.kind));
        let climbs = |shot: &&PoolShot| shot.ball == name && shot.velocity.is_some_and(|velocity| velocity[1] != 0.0);
        let warn = |shot: &PoolShot| {
            format!("\"{name}\" stays on the cloth, so the y of its velocity on frame {} is not used", shot.frame)
        };
        let warnings = self.source().shots.iter().filter(climbs).map(warn).collect();
        Ok(BuiltSegment { events, warnings, ..BuiltSegment::from(Box::new(course.clone()) as Box<dyn Trajectory>) })
    }

    fn misplaced(&self, stay: usize, misplaced: Misplaced) -> Error {
        let Stay { from, ball, entry, .. } = self.setup.problem.stays[stay];
        let (frame, table) = (round_to(self.setup.fps.frame(from), 2), self.geometry());
        let figure = |metres: f64| round_to(metres, 6);
        let error = match misplaced {
            Misplaced::OffTheCloth => {
                let [x, z] = (table.half_size - table.radius).to_array().map(figure);
                let place = [ball.position.x, ball.position.z].map(figure);
                Error::new(format!("at {place:?} it is off the cloth, or in a cushion or a pocket"))
                    .with_remedy(format!("From the table's middle, keep x within ±{x} and z within ±{z}"))
            }
            Misplaced::Overlaps { other, by } => {
                let other = &self.setup.owners[other].name;
                Error::new(format!("it overlaps \"{other}\" by {} mm on frame {frame}", round_to(1000.0 * by, 4)))
                    .with_remedy(format!("Keep their centres {} m apart", figure(2.0 * table.radius)))
            }
        };
        match entry {
            Entry::Placed => error.at("at"),
            Entry::InPlay | Entry::Potted => {
                error.with_remedy("Its frozen take leaves it there. Put the table back as it was, or unfreeze the shot")
            }
        }
    }

    /// A shot's stroke as it was solved, if it is made with the cue. The error says why the shot was left out.
    pub fn stroke(&self, shot: usize) -> Result<Option<Stroke>> {
        let Some(play) = self.setup.plays[shot].clone()? else { return Ok(None) };
        self.outcome.strokes[play].map_err(|fault| self.explain(&self.source().shots[shot], fault))
    }

    /// How a shot that was played misses its leave, if it does.
    pub fn missed_leave(&self, shot: usize) -> Option<MissedLeave> {
        let play = self.setup.plays[shot].as_ref().ok()?.as_ref()?;
        self.outcome.missed_leaves.iter().find(|(own, _)| own == play).map(|(_, missed)| *missed)
    }

    /// Why a shot was left out, or does not do all that it should.
    pub fn fault(&self, shot: usize) -> Option<Error> {
        let missed = || Some(self.explain_leave(&self.source().shots[shot], self.missed_leave(shot)?).at("leave"));
        self.stroke(shot).err().or_else(missed)
    }

    /// The errors of all its shots.
    pub(super) fn faults(&self) -> impl Iterator<Item = Error> {
        (0..self.setup.plays.len()).filter_map(|shot| Some(self.fault(shot)?.at(shot).at("shots")))
    }

    fn explain_leave(&self, shot: &PoolShot, missed: MissedLeave) -> Error {
        let leave = DVec2::from(shot.leave.unwrap_or_default());
        let (why, remedy) = match missed {
            MissedLeave::Stops(place) => {
                let nearest = format!("the nearest miss is {}", length_text(place.distance(leave)));
                match self.geometry().holds(leave, 0.0) {
                    true => (format!("{nearest}. No speed and tip that make the pot get nearer"), "Move the leave"),
                    false => (format!("{nearest}. That is off the cloth"), "Move the leave"),
                }
            }
            MissedLeave::Drops => ("it is potted too".to_owned(), "Move the leave, or choose another pocket"),
            MissedLeave::Disturbed => {
                ("something else happens on the table before it stops".to_owned(), "Play the next shot later")
            }
        };
        Error::unsolvable(format!("\"{}\" cannot be left there: {why}", shot.ball)).with_remedy(remedy)
    }

    fn explain(&self, shot: &PoolShot, fault: Fault) -> Error {
        let name = |stay: usize| &self.setup.owners[stay].name;
        let (ball, object) = (&shot.ball, shot.pot.as_deref().unwrap_or_default());
        let (why, remedy) = match fault {
            Fault::Absent(stay) => return not_on_table(name(stay), shot.frame),
            Fault::Potted(stay, time) => {
                let frame = round_to(self.setup.fps.frame(time), 2);
                return Error::unsolvable(format!("\"{}\" was potted on frame {frame}, before this shot", name(stay)))
                    .with_remedy("Choose another ball, or put it back with another \"pool\" segment");
            }
            Fault::Miss(PotMiss::OutOfReach) => (format!("\"{ball}\" does not get to it"), "Raise the speed"),
            Fault::Miss(PotMiss::TooThin(cut)) => {
                (format!("a cut of {:.0} degrees is too thin", cut.to_degrees()), "Choose a pocket that lies beyond it")
            }
            Fault::Miss(PotMiss::Blocked { moving, by }) => {
                (format!("\"{}\" is in the way of \"{}\"", name(by), name(moving)), "Move it, or choose another pocket")
            }
            Fault::Miss(PotMiss::Short(by)) => (format!("it stops {by:.3} m short"), "Raise the speed"),
            Fault::Miss(PotMiss::NoRoute(stay)) => (
                format!("no heading sends \"{}\" that way", name(stay)),
                "Raise the speed, or choose other cushions, balls or another pocket",
            ),
            Fault::Miss(PotMiss::Rejected) => {
                ("from that angle it comes off the jaws".to_owned(), "Choose another pocket, or another speed")
            }
        };
        let pocket = shot.pocket.map_or("", |pocket| pocket.label());
        Error::unsolvable(format!("\"{object}\" cannot be potted in {pocket}: {why}")).with_remedy(remedy)
    }
}
