//! The state of one thrown ball: its course, and what it remembers from earlier ones. It holds no history.

use super::body::Projectile;
use super::broad_phase::Volume;
use super::course::Course;
use super::exact::Rattle;
use crate::motion::stepped::{Kinematics, TooManySteps};
use crate::sim::contact::{Load, Nudge};
use crate::sim::record::Recorder;
use crate::tuning::{
    CALM_TIME, COMPANY_TIME, CROWD_REACH, LARGEST_GROUP, SAME_HELD_CONTACT, STALL, STIFF_STRAIN, STRAIN,
};
use glam::DVec3;
use std::sync::Arc;

/// A contact that bore a load in the last step.
#[derive(Clone, Copy)]
pub(super) struct Held {
    /// The key of what it is with.
    pub other: u64,
    pub normal: DVec3,
    pub force: Load,
}

/// How far a ball has got since it was last seen to move. A wedged ball may tremble, and that adds up to nothing.
#[derive(Clone, Copy)]
pub(super) struct Calm {
    since: f64,
    moved: DVec3,
    turned: DVec3,
}

impl Calm {
    pub fn since(time: f64) -> Self {
        Self { since: time, moved: DVec3::ZERO, turned: DVec3::ZERO }
    }

    /// Whether for long enough its surface has moved by less than `most` radii. If it has moved more, it starts again.
    #[inline]
    pub fn has_lasted(&mut self, time: f64, radius: f64, most: f64) -> bool {
        if self.moved.length() / radius + self.turned.length() > most {
            *self = Self::since(time);
        }
        time - self.since >= CALM_TIME
    }
}

/// What decides whether a ball is solved exactly, or stepped as one of a crowd.
#[derive(Clone)]
pub(super) struct Crowding {
    pub is_crowded: bool,
    /// When it was last in a crowd with another ball.
    pub in_company: f64,
    /// The key of each of the latest balls that it met, and when.
    latest: [(u64, f64); LARGEST_GROUP],
    /// It rises with each step that gets nowhere, and falls with each other.
    strain: f64,
}

impl Crowding {
    fn new() -> Self {
        let latest = [(0, f64::NEG_INFINITY); LARGEST_GROUP];
        Self { is_crowded: false, in_company: f64::NEG_INFINITY, latest, strain: 0.0 }
    }

    pub fn join(&mut self, time: f64) {
        *self = Self { is_crowded: true, in_company: time, ..Self::new() };
    }

    pub fn note_meeting(&mut self, other: u64, time: f64) {
        let rank = |&(key, when): &(u64, f64)| if key == other { f64::MIN } else { when.max(f64::MIN / 2.0) };
        if let Some(oldest) = self.latest.iter_mut().min_by(|a, b| rank(a).total_cmp(&rank(b))) {
            *oldest = (other, time);
        }
    }

    pub fn note_step(&mut self, has_stalled: bool) {
        self.strain = (self.strain + if has_stalled { 1.0 } else { -STRAIN.1 }).max(0.0);
    }

    /// Whether the exact solver should give it up: it has met too many balls too quickly, or it has stalled.
    pub fn is_too_much(&self, time: f64) -> bool {
        self.strain > STRAIN.0 || self.latest.iter().all(|(_, when)| time - when < COMPANY_TIME)
    }
}

#[derive(Clone)]
pub(super) struct Ball {
    pub body: Arc<Projectile>,
    /// When and where it was launched.
    pub launch: (f64, DVec3),
    pub course: Course,
    /// When that began, and when it gives out. It gives out early if the ball meets something.
    pub start: f64,
    pub due: f64,
    /// How far along its course it has been searched for what it meets, and how long its next leg is to be.
    pub leg_end: f64,
    pub leg_length: f64,
    /// Changes with its course, so that what was foreseen on an earlier one can be ignored.
    pub stamp: u64,
    pub volume: Volume,
    /// At the start of its course.
    pub radius: f64,
    pub grows: bool,
    pub held: Vec<Held>,
    /// In its last short step.
    pub acceleration: DVec3,
    /// The length to try for its next step, if that is of the same kind as the last.
    pub next_length: f64,
    pub calm: Calm,
    /// Whether it did not move at all at the start of its last short step.
    pub was_still: bool,
    pub crowding: Crowding,
    pub rattle: Rattle,
    /// Whether the world stops when it comes to rest.
    pub is_watched: bool,
    /// One for each of its first impacts. A crowd's step applies none.
    pub nudges: Option<Arc<[Nudge]>>,
    /// The stamp of the island of props that it is in, or else 0.
    pub island: u64,
    pub pockets: Vec<super::rigid::Pocket>,
}

impl Ball {
    pub fn new(body: Arc<Projectile>, time: f64, state: Kinematics) -> Self {
        Self {
            launch: (time, state.position),
            course: Course::Poised(state),
            start: time,
            due: time,
            leg_end: time,
            leg_length: f64::INFINITY,
            stamp: 0,
            volume: Volume { centre: state.position, radius: body.radius * (1.0 + CROWD_REACH) },
            radius: body.radius,
            grows: false,
            held: Vec::new(),
            acceleration: DVec3::ZERO,
            next_length: f64::INFINITY,
            calm: Calm::since(time),
            was_still: false,
            crowding: Crowding::new(),
            rattle: Rattle::default(),
            is_watched: false,
            nudges: None,
            island: 0,
            pockets: Vec::new(),
            body,
        }
    }

    #[inline]
    pub fn radius_at(&self, time: f64) -> f64 {
        if self.grows { self.body.size(time).0 } else { self.radius }
    }

    pub fn is_asleep(&self) -> bool {
        matches!(self.course, Course::Asleep(_))
    }

    /// What it held in the last step against the thing with this key, at about this normal.
    #[inline]
    pub fn held_against(&self, other: u64, normal: DVec3) -> Option<&Held> {
        let same = self.held.iter().filter(|held| held.other == other && held.normal.dot(normal) > SAME_HELD_CONTACT);
        same.max_by(|a, b| a.normal.dot(normal).total_cmp(&b.normal.dot(normal)))
    }

    /// Records its course as far as `time`, and leaves it poised there.
    pub fn end_course(&mut self, recorder: &mut Recorder, time: f64) -> Result<Kinematics, TooManySteps> {
        let (state, used) = (self.course.state(time), time - self.start);
        match &mut self.course {
            Course::Poised(_) => return Ok(state),
            Course::Asleep(_) => self.calm = Calm::since(time),
            _ if used <= 0.0 => {}
            Course::Exact { step, break_gap, .. } => {
                recorder.add_exact(*step, time, *break_gap)?;
                self.calm = Calm::since(time);
                match used < STALL && time >= step.end() {
                    true => self.crowding.strain += STIFF_STRAIN,
                    false => self.crowding.note_step(used < STALL),
                }
            }
            Course::Short(step) => {
                recorder.add_short(step, time)?;
                self.calm.moved += state.position - step.at(step.start).position;
                self.calm.turned += state.spin * used;
                self.crowding.note_step(used < STALL);
            }
            Course::Line(line) => {
                let polyline = recorder.polyline(self.start, line.from.position)?;
                if line.hits.first().is_some_and(|hit| hit.time <= time) {
                    if let Some((turns, place)) = line.corner() {
                        polyline.add(turns, place, line.from.spin, line.stray);
                    }
                    polyline.mark_corner();
                }
                polyline.add(time, state.position, state.spin, line.stray);
                line.hits.drain(..).filter(|hit| hit.time <= time).for_each(|hit| recorder.add_hit(hit));
                self.calm.moved += state.position - line.from.position;
                self.calm.turned += state.spin * used;
            }
        }
        (self.course, self.start, self.due, self.leg_end) = (Course::Poised(state), time, time, time);
        Ok(state)
    }
}

/// A place for each ball that may be thrown. Only one that is on a throw may be indexed.
#[derive(Clone)]
pub(super) struct Balls(pub Vec<Option<Ball>>);

impl Balls {
    pub fn present(&self) -> Vec<usize> {
        (0..self.0.len()).filter(|index| self.0[*index].is_some()).collect()
    }
}

impl std::ops::Index<usize> for Balls {
    type Output = Ball;

    #[inline]
    fn index(&self, index: usize) -> &Ball {
        self.0[index].as_ref().expect("only balls on a throw are in the broad phase or the schedule")
    }
}

impl std::ops::IndexMut<usize> for Balls {
    #[inline]
    fn index_mut(&mut self, index: usize) -> &mut Ball {
        self.0[index].as_mut().expect("only balls on a throw are in the broad phase or the schedule")
    }
}
