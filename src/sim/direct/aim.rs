//! Finds the launch velocity that reaches a target.
//!
//! For each flight time there is one such velocity. Every way of aiming is a search over that time,
//! which works for a moving target, for one straight overhead, and with drag.

use super::spin::RelativeSpin;
use crate::curve::search::{bisect, instant};
use crate::limits;
use crate::motion::Path;
use crate::motion::stepped::{Kinematics, Rates, Step};
use crate::sim::world::Air;
use crate::tuning::{AIM_ACCURACY, AIM_STEP, APEX_ACCURACY, FLIGHT_TIMES};
use glam::{DMat3, DVec3};
use std::cell::Cell;

const SHORTEST_FLIGHT: f64 = FLIGHT_TIMES[0];
const LONGEST_FLIGHT: f64 = FLIGHT_TIMES[1];

/// A launch that reaches a target, and the seconds that it takes.
#[derive(Clone, Copy)]
pub(crate) struct Aim {
    pub velocity: DVec3,
    pub duration: f64,
}

/// Why no throw reaches the target.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum AimMiss {
    TooSlow { least: f64 },
    ApexTooLow { least: f64 },
    NeverFalls,
    TooSoon,
    TooMuchDrag,
}

/// Aims a throw from a point at a target. It ignores any ground that is in the way.
pub(crate) struct ThrowAimer<'a> {
    pub air: Air,
    /// It stays the same in flight, and curls it if there is lift.
    pub spin: DVec3,
    /// More spin, which turns with each launch that is tried.
    pub relative_spin: RelativeSpin,
    pub from: DVec3,
    pub start: f64,
    pub target: &'a Path,
}

/// A flight from the origin.
#[derive(Clone, Copy)]
struct TrialFlight {
    launch: DVec3,
    duration: f64,
    end: DVec3,
    /// The height of its apex, once it is past that.
    top: Option<f64>,
}

impl TrialFlight {
    fn aim(self) -> Aim {
        Aim { velocity: self.launch, duration: self.duration }
    }
}

/// Where a ball would be after so many seconds with nothing in its way. Before its start, it ignores the air.
pub(super) fn flown_on(air: Air, from: Kinematics, duration: f64) -> Option<DVec3> {
    let air = if duration > 0.0 { air } else { Air { drag: 0.0, lift: 0.0, ..air } };
    let (spin, relative_spin, target) = (from.spin, RelativeSpin::default(), &Path::default());
    let aimer = ThrowAimer { air, spin, relative_spin, from: from.position, start: 0.0, target };
    Some(from.position + aimer.fly(from.velocity, duration)?.end)
}

impl ThrowAimer<'_> {
    fn is_in_vacuum(&self) -> bool {
        let spins = self.spin != DVec3::ZERO || self.relative_spin != RelativeSpin::default();
        self.air.drag == 0.0 && !(spins && self.air.lift > 0.0)
    }

    fn fly(&self, launch: DVec3, duration: f64) -> Option<TrialFlight> {
        if self.is_in_vacuum() {
            let falls = launch.y < self.air.gravity * duration;
            let top = falls.then(|| launch.y.max(0.0) * launch.y.max(0.0) / (2.0 * self.air.gravity));
            return Some(TrialFlight {
                launch,
                duration,
                end: (launch - DVec3::Y * (self.air.gravity * duration / 2.0)) * duration,
                top,
            });
        }
        let spin = self.relative_spin.added_to(self.spin, launch);
        let rate =
            |_, state: &Kinematics| Rates::without_torque(state.velocity, self.air.acceleration(state.velocity, spin));
        let (mut time, mut state, mut length) = (0.0, Kinematics::without_spin(DVec3::ZERO, launch), duration);
        let mut top = (launch.y <= 0.0).then_some(0.0);
        for _ in 0..5000 {
            if duration - time < instant(duration) {
                return Some(TrialFlight { launch, duration, end: state.position, top });
            }
            let step;
            (step, length) = Step::take(rate, time, state, length.min(duration - time), AIM_ACCURACY);
            if top.is_none() && step.to.velocity.y <= 0.0 {
                top = Some(step.at(bisect(time, step.end(), |time| step.at(time).velocity.y <= 0.0)).position.y);
            }
            (time, state) = (step.end(), step.to);
        }
        None
    }

    /// The flight that ends at `goal`, by Newton's method from `guess`.
    fn shoot(&self, goal: DVec3, duration: f64, guess: DVec3) -> Option<TrialFlight> {
        let mut flight = self.fly(guess, duration)?;
        for _ in 0..40 {
            let miss = goal - flight.end;
            if miss.length() < AIM_ACCURACY * (1.0 + goal.length()) {
                return Some(flight);
            }
            let step = AIM_STEP * (1.0 + flight.launch.length());
            let column = |axis: DVec3| Some((self.fly(flight.launch + axis * step, duration)?.end - flight.end) / step);
            let change =
                DMat3::from_cols(column(DVec3::X)?, column(DVec3::Y)?, column(DVec3::Z)?).try_inverse()? * miss;
            let tries = [1.0, 0.5, 0.2, 0.05].map(|share| flight.launch + change * share);
            let mut flights = tries
                .into_iter()
                .filter(|launch| launch.length() < limits::LAUNCH)
                .filter_map(|launch| self.fly(launch, duration));
            flight = flights.find(|tried| tried.end.distance(goal) < miss.length())?;
        }
        None
    }

    /// The flight that meets the target after a given time, if there is one.
    fn flights(&self) -> impl Fn(f64) -> Option<TrialFlight> {
        // The last flight's correction for drag is a good first guess at this one's.
        let correction = Cell::new(DVec3::ZERO);
        move |duration| {
            let goal = self.target.state(self.start + duration).position - self.from;
            let in_vacuum = goal / duration + DVec3::Y * (self.air.gravity * duration / 2.0);
            if self.is_in_vacuum() {
                return self.fly(in_vacuum, duration);
            }
            let shoot = |guess: DVec3| (guess.length() < limits::LAUNCH).then(|| self.shoot(goal, duration, guess))?;
            let flight = shoot(in_vacuum + correction.get())
                .or_else(|| (correction.get() != DVec3::ZERO).then(|| shoot(in_vacuum))?)?;
            correction.set(flight.launch - in_vacuum);
            Some(flight)
        }
    }

    /// Flight times to try, from `first` on. With drag they are further apart, since each costs an integration.
    fn durations(&self, first: f64) -> impl Iterator<Item = f64> + use<> {
        let ratio = if self.is_in_vacuum() { 1.02 } else { 1.25 };
        std::iter::successors(Some(first.max(SHORTEST_FLIGHT)), move |duration| Some(duration * ratio))
            .take_while(|duration| *duration < LONGEST_FLIGHT)
    }

    pub fn by_arrival(&self, time: f64) -> Result<Aim, AimMiss> {
        if time - self.start < SHORTEST_FLIGHT {
            return Err(AimMiss::TooSoon);
        }
        self.flights()(time - self.start).map(TrialFlight::aim).ok_or(AimMiss::TooMuchDrag)
    }

    /// The launch that peaks at the world height `apex`, and arrives falling.
    pub fn by_apex(&self, apex: f64) -> Result<Aim, AimMiss> {
        let (flights, rise) = (self.flights(), apex - self.from.y);
        if self.air.gravity == 0.0 {
            return Err(AimMiss::NeverFalls);
        }
        let tops_out =
            |duration: f64| flights(duration).and_then(|flight| flight.top).is_some_and(|top| top > rise.max(0.0));
        // Drag shortens the climb, but the search can safely start at a fifth of its time in a vacuum.
        let first = 0.2 * (2.0 * rise.max(0.0) / self.air.gravity).sqrt();
        let mut earlier = SHORTEST_FLIGHT;
        for duration in self.durations(first).take(if self.is_in_vacuum() { usize::MAX } else { 80 }) {
            if tops_out(duration) {
                let duration = bisect(earlier, duration, tops_out);
                let flight = flights(duration).ok_or(AimMiss::TooMuchDrag)?;
                let top = flight.top.unwrap_or(flight.end.y);
                return match top - rise {
                    // An apex that is level with both ends would need a flight of no time at all.
                    excess if excess < APEX_ACCURACY.0 * (1.0 + rise.abs()) && duration > 100.0 * SHORTEST_FLIGHT => {
                        Ok(flight.aim())
                    }
                    _ if top > flight.end.y.max(0.0) + APEX_ACCURACY.1 => Err(AimMiss::TooMuchDrag),
                    _ => Err(AimMiss::ApexTooLow { least: self.from.y + top }),
                };
            }
            earlier = duration;
        }
        Err(AimMiss::TooMuchDrag)
    }

    /// Takes the first flight at this speed that meets the target, or with `high` the one after it.
    pub fn by_speed(&self, speed: f64, high: bool) -> Result<Aim, AimMiss> {
        let flights = self.flights();
        let needed = |duration: f64| flights(duration).map_or(f64::INFINITY, |flight| flight.launch.length());
        let mut tried = self.scan(speed, needed);
        if !tried.iter().any(|(_, needs)| *needs <= speed) {
            let best =
                (0..tried.len()).min_by(|a, b| tried[*a].1.total_cmp(&tried[*b].1)).ok_or(AimMiss::TooMuchDrag)?;
            let (low, high) = (tried[best.saturating_sub(1)].0, tried[(best + 1).min(tried.len() - 1)].0);
            let easiest = bisect(low, high, |duration| {
                needed(duration * (1.0 + AIM_STEP / 10.0)) > needed(duration * (1.0 - AIM_STEP / 10.0))
            });
            match needed(easiest).min(tried[best].1) {
                f64::INFINITY => return Err(AimMiss::TooMuchDrag),
                least if least > speed * (1.0 + AIM_ACCURACY / 10.0) => return Err(AimMiss::TooSlow { least }),
                least if least > speed => return self.by_arrival(self.start + easiest),
                least => tried.insert(tried.partition_point(|(duration, _)| *duration < easiest), (easiest, least)),
            }
        }
        let mut crossings = tried.windows(2).filter(|pair| (pair[0].1 <= speed) != (pair[1].1 <= speed));
        // With no gravity there is only one flight. To a target at the launch point there is only the high one.
        let (first, second) = (crossings.next(), crossings.next());
        let pair = second.filter(|_| high).or(first).ok_or(AimMiss::TooSoon)?;
        let duration = bisect(pair[0].0, pair[1].0, |duration| (needed(duration) <= speed) == (pair[1].1 <= speed));
        flights(duration).map(TrialFlight::aim).ok_or(AimMiss::TooMuchDrag)
    }

    /// The speed that each of many flight times needs, until gravity alone rules out the longer ones.
    fn scan(&self, speed: f64, needed: impl Fn(f64) -> f64) -> Vec<(f64, f64)> {
        let target = self.target.state(self.start);
        let closing = speed.max((self.air.gravity * target.position.distance(self.from)).sqrt())
            + target.velocity.length()
            + self.air.wind.length();
        let (mut tried, mut least) = (Vec::new(), f64::INFINITY);
        for duration in self.durations(0.05 * target.position.distance(self.from) / closing) {
            let needs = needed(duration);
            tried.push((duration, needs));
            least = least.min(needs);
            let out_of_patience = !self.is_in_vacuum() && tried.len() > 60;
            if out_of_patience || (needs > 3.0 * least.max(speed) && self.air.gravity * duration > speed) {
                break;
            }
        }
        tried
    }
}
