//! Motion that is integrated from its accelerations, in steps that can be sampled at any time.

use super::{State, Trajectory};
use crate::curve::search::instant;
use crate::limits::EVENTS;
use glam::DVec3;

/// Position, velocity and spin; or the rate of change of each.
pub(crate) type Values = [DVec3; 3];

/// The integration stopped at this time, having taken too many steps.
pub(crate) struct TooManySteps(pub f64);

/// One step, as a cubic for each value.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Step {
    pub start: f64,
    pub length: f64,
    from: Values,
    pub to: Values,
    rates: [Values; 2],
}

impl Step {
    pub fn end(&self) -> f64 {
        self.start + self.length
    }

    pub fn at(&self, time: f64) -> Values {
        let u = (time - self.start) / self.length;
        let v = 1.0 - u;
        let [first, last] = &self.rates;
        std::array::from_fn(|k| {
            self.from[k]
                + (self.to[k] - self.from[k]) * (u * u * (3.0 - 2.0 * u))
                + (first[k] * v - last[k] * u) * (self.length * u * v)
        })
    }

    /// Takes an accurate step of at most `longest` seconds, and suggests the length of the next.
    pub fn take(
        rate: impl Fn(f64, &Values) -> Values,
        start: f64,
        from: Values,
        longest: f64,
        tolerance: f64,
    ) -> (Self, f64) {
        let first = rate(start, &from);
        let mut length = longest;
        loop {
            // Rounded so that the step ends on a time that exists.
            length = (start + length.max(instant(start))) - start;
            let whole = runge_kutta(&rate, start, &from, &first, length);
            let middle = runge_kutta(&rate, start, &from, &first, length / 2.0);
            let half = start + length / 2.0;
            let to = runge_kutta(&rate, half, &middle, &rate(half, &middle), length / 2.0);
            let step = Self { start, length, from, to, rates: [first, rate(start + length, &to)] };
            let apart = |a: Values, b: Values| -> f64 {
                (0..3)
                    .map(|k| {
                        a[k].distance(b[k]) / (tolerance + 1e-13 * b[k].length() + tolerance * b[k].length() * k as f64)
                    })
                    .sum()
            };
            let error = apart(whole, to) / 8.0 + apart(step.at(half), middle);
            let factor = if error.is_finite() { (0.85 / error.sqrt().sqrt()).clamp(0.1, 8.0) } else { 0.1 };
            if error <= 1.0 || length <= 2.0 * instant(start) {
                return (step, length * factor);
            }
            length *= factor;
        }
    }
}

fn runge_kutta(
    rate: impl Fn(f64, &Values) -> Values,
    start: f64,
    from: &Values,
    first: &Values,
    length: f64,
) -> Values {
    let towards = |slope: &Values, share: f64| {
        rate(start + length * share, &std::array::from_fn(|k| from[k] + slope[k] * (length * share)))
    };
    let second = towards(first, 0.5);
    let third = towards(&second, 0.5);
    let fourth = towards(&third, 1.0);
    std::array::from_fn(|k| from[k] + (first[k] + 2.0 * (second[k] + third[k]) + fourth[k]) * (length / 6.0))
}

/// Steps one after another. Each takes over at its start, and after the end the object rests.
pub(crate) struct Stepped {
    steps: Vec<Step>,
    breaks: Vec<f64>,
    end: f64,
    rest: DVec3,
    spins: bool,
}

impl Stepped {
    /// `spins` says whether the third value is a ball's spin.
    pub fn new(start: f64, position: DVec3, spins: bool) -> Self {
        Self { steps: Vec::new(), breaks: vec![start], end: start, rest: position, spins }
    }

    /// Adds `step`, as far as `end`.
    pub fn push(&mut self, step: Step, end: f64) -> Result<(), TooManySteps> {
        (self.end, self.rest) = (end, step.at(end)[0]);
        self.steps.push(step);
        if self.steps.len() > EVENTS || !self.rest.is_finite() { Err(TooManySteps(end)) } else { Ok(()) }
    }

    /// Notes that the motion is not smooth at its present end, or has gone on for `most` seconds with no break.
    pub fn mark(&mut self, most: f64) {
        if self.breaks.last().is_some_and(|last| self.end - last > most) {
            self.breaks.push(self.end);
        }
    }

    /// Sets exactly where it rests.
    pub fn settle(&mut self, position: DVec3) {
        self.rest = position;
    }
}

impl Trajectory for Stepped {
    fn state(&self, time: f64) -> State {
        let index = self.steps.partition_point(|step| step.start <= time).saturating_sub(1);
        match self.steps.get(index) {
            Some(step) if time < self.end => {
                let [position, velocity, spin] = step.at(time.max(step.start));
                State { position, velocity, spin: self.spins.then_some(spin) }
            }
            _ => State { spin: self.spins.then_some(DVec3::ZERO), ..State::resting(self.rest) },
        }
    }

    fn size(&self) -> usize {
        size_of_val(&self.steps[..])
    }

    fn breaks(&self) -> Vec<f64> {
        self.breaks.iter().copied().filter(|time| *time < self.end).chain([self.end]).collect()
    }
}
