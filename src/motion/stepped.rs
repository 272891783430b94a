//! Motion that is integrated from its accelerations, in steps that can be sampled at any time.

use super::{State, Trajectory};
use crate::curve::search::instant;
use crate::limits::EVENTS;
use glam::DVec3;

/// What the integrator steps forward. The spin stays zero for anything that does not roll, such as a rig.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Kinematics {
    pub position: DVec3,
    pub velocity: DVec3,
    /// The angular velocity, in radians per second.
    pub spin: DVec3,
}

impl Kinematics {
    pub fn without_spin(position: DVec3, velocity: DVec3) -> Self {
        Self { position, velocity, spin: DVec3::ZERO }
    }

    /// Where it gets to if `rates` hold for `seconds`.
    #[inline]
    fn advanced(&self, rates: &Rates, seconds: f64) -> Self {
        Self {
            position: self.position + rates.velocity * seconds,
            velocity: self.velocity + rates.acceleration * seconds,
            spin: self.spin + rates.angular_acceleration * seconds,
        }
    }

    /// How far this is from a `better` estimate, as a multiple of the error that is allowed.
    ///
    /// The position is held to `tolerance` itself. The velocity and the spin are allowed more as they grow.
    #[inline]
    fn error_against(&self, better: &Self, tolerance: f64) -> f64 {
        let error = |own: DVec3, better: DVec3, growth: f64| {
            own.distance(better) / (tolerance + 1e-13 * better.length() + tolerance * better.length() * growth)
        };
        error(self.position, better.position, 0.0)
            + error(self.velocity, better.velocity, 1.0)
            + error(self.spin, better.spin, 2.0)
    }
}

/// How fast each part of a [`Kinematics`] changes.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Rates {
    pub velocity: DVec3,
    pub acceleration: DVec3,
    pub angular_acceleration: DVec3,
}

impl Rates {
    pub fn without_torque(velocity: DVec3, acceleration: DVec3) -> Self {
        Self { velocity, acceleration, angular_acceleration: DVec3::ZERO }
    }

    /// These rates plus `weight` times `other`.
    #[inline]
    fn plus(&self, weight: f64, other: &Self) -> Self {
        Self {
            velocity: self.velocity + weight * other.velocity,
            acceleration: self.acceleration + weight * other.acceleration,
            angular_acceleration: self.angular_acceleration + weight * other.angular_acceleration,
        }
    }
}

/// The integration stopped at this time, having taken too many steps.
pub(crate) struct TooManySteps(pub f64);

/// One step of integration, with a cubic Hermite curve that gives the state at any time within it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Step {
    pub start: f64,
    pub length: f64,
    from: Kinematics,
    pub to: Kinematics,
    /// At its start and at its end.
    rates: [Rates; 2],
}

impl Step {
    /// Its spin, if no torque acts on it.
    pub fn steady_spin(&self) -> Option<DVec3> {
        let is_free = self.rates.iter().all(|it| it.angular_acceleration == DVec3::ZERO);
        (is_free && self.to.spin == self.from.spin).then_some(self.to.spin)
    }

    pub fn still(start: f64, length: f64, position: DVec3) -> Self {
        let state = Kinematics::without_spin(position, DVec3::ZERO);
        Self { start, length, from: state, to: state, rates: [Rates::without_torque(DVec3::ZERO, DVec3::ZERO); 2] }
    }

    /// With an acceleration that does not change, as in a vacuum.
    pub fn steady(start: f64, from: Kinematics, rates: Rates, length: f64) -> Self {
        let length = (start + length) - start;
        let mean = Rates { velocity: rates.velocity + rates.acceleration * (length / 2.0), ..rates };
        let to = from.advanced(&mean, length);
        Self { start, length, from, to, rates: [rates, Rates { velocity: to.velocity, ..rates }] }
    }

    /// From one timed state to another. Its velocity and its spin change steadily, or else pass through a `middle`.
    pub fn through(first: (f64, Kinematics), middle: Option<(f64, Kinematics)>, last: (f64, Kinematics)) -> Self {
        let ((start, from), (length, to)) = (first, (last.0 - first.0, last.1));
        let slopes = |part: fn(&Kinematics) -> DVec3| {
            let bow = middle.map_or(DVec3::ZERO, |(time, state)| {
                let share = (time - start) / length;
                (part(&state) - part(&from).lerp(part(&to), share)) / (share * (1.0 - share))
            });
            [bow, -bow].map(|bow| (part(&to) - part(&from) + bow) / length)
        };
        let (pulls, torques) = (slopes(|state| state.velocity), slopes(|state| state.spin));
        let rates = [(0, from), (1, to)].map(|(end, Kinematics { velocity, .. })| Rates {
            velocity,
            acceleration: pulls[end],
            angular_acceleration: torques[end],
        });
        Self { start, length, from, to, rates }
    }

    /// The same as [`Self::at`], but with no rounding at its end.
    pub fn reached(&self, time: f64) -> Kinematics {
        if time >= self.end() { self.to } else { self.at(time) }
    }

    /// The position, and its own first and second derivatives.
    #[inline]
    pub fn position_and_rates(&self, time: f64) -> [DVec3; 3] {
        let (first, last, seconds) = (self.from.velocity, self.to.velocity, time - self.start);
        let per_length = self.length.recip();
        let mean = (self.to.position - self.from.position) * per_length;
        let square = (3.0 * mean - 2.0 * first - last) * per_length;
        let cube = (first + last - 2.0 * mean) * (per_length * per_length);
        [
            self.from.position + (first + (square + cube * seconds) * seconds) * seconds,
            first + (2.0 * square + 3.0 * cube * seconds) * seconds,
            2.0 * square + 6.0 * cube * seconds,
        ]
    }

    pub fn end(&self) -> f64 {
        self.start + self.length
    }

    pub fn at(&self, time: f64) -> Kinematics {
        let u = (time - self.start) / self.length;
        let v = 1.0 - u;
        let [first, last] = &self.rates;
        let cubic = |from: DVec3, to: DVec3, first: DVec3, last: DVec3| {
            from + (to - from) * (u * u * (3.0 - 2.0 * u)) + (first * v - last * u) * (self.length * u * v)
        };
        Kinematics {
            position: cubic(self.from.position, self.to.position, first.velocity, last.velocity),
            velocity: cubic(self.from.velocity, self.to.velocity, first.acceleration, last.acceleration),
            spin: cubic(self.from.spin, self.to.spin, first.angular_acceleration, last.angular_acceleration),
        }
    }

    /// Takes an accurate step of at most `longest` seconds, and suggests the length of the next.
    pub fn take(
        rate: impl Fn(f64, &Kinematics) -> Rates,
        start: f64,
        from: Kinematics,
        longest: f64,
        tolerance: f64,
    ) -> (Self, f64) {
        let first = rate(start, &from);
        let mut length = longest;
        loop {
            // The length is rounded so that the step ends on a time that an `f64` can hold.
            length = (start + length.max(instant(start))) - start;
            let whole = runge_kutta(&rate, start, &from, &first, length);
            let middle = runge_kutta(&rate, start, &from, &first, length / 2.0);
            let half = start + length / 2.0;
            let to = runge_kutta(&rate, half, &middle, &rate(half, &middle), length / 2.0);
            let step = Self { start, length, from, to, rates: [first, rate(start + length, &to)] };
            // Two half steps show the error at the end, and how well the cubic fits in the middle.
            let error = whole.error_against(&to, tolerance) / 8.0 + step.at(half).error_against(&middle, tolerance);
            let factor = if error.is_finite() { (0.85 / error.sqrt().sqrt()).clamp(0.1, 8.0) } else { 0.1 };
            if error <= 1.0 || length <= 2.0 * instant(start) {
                return (step, length * factor);
            }
            length *= factor;
        }
    }
}

/// One step of the classical fourth-order Runge-Kutta method. `first` is the rate at `start`.
fn runge_kutta(
    rate: impl Fn(f64, &Kinematics) -> Rates,
    start: f64,
    from: &Kinematics,
    first: &Rates,
    length: f64,
) -> Kinematics {
    let towards = |slope: &Rates, share: f64| rate(start + length * share, &from.advanced(slope, length * share));
    let second = towards(first, 0.5);
    let third = towards(&second, 0.5);
    let fourth = towards(&third, 1.0);
    from.advanced(&first.plus(2.0, &second.plus(1.0, &third)).plus(1.0, &fourth), length / 6.0)
}

/// Steps one after another. Each takes over at its start, and after the end the object rests.
#[derive(Clone)]
pub(crate) struct Stepped {
    steps: Vec<Step>,
    breaks: Vec<f64>,
    end: f64,
    rest: DVec3,
    spins: bool,
}

/// How much of a [`Stepped`] there was at some time.
#[derive(Clone)]
pub(crate) struct SteppedLength {
    steps: usize,
    breaks: usize,
    end: f64,
    rest: DVec3,
}

impl Stepped {
    pub fn last_step(&self) -> Option<&Step> {
        self.steps.last()
    }

    /// `spins` says whether the steps' spin is a ball's own. If not, the trajectory gives none.
    pub fn new(start: f64, position: DVec3, spins: bool) -> Self {
        Self { steps: Vec::new(), breaks: vec![start], end: start, rest: position, spins }
    }

    /// Adds `step`, cut short at `end` if an event happens within it.
    pub fn push(&mut self, step: Step, end: f64) -> Result<(), TooManySteps> {
        (self.end, self.rest) = (end, step.at(end).position);
        self.steps.push(step);
        if self.steps.len() > EVENTS || !self.rest.is_finite() { Err(TooManySteps(end)) } else { Ok(()) }
    }

    /// Stays where it rests until `time`, if that is after its end.
    pub fn wait_until(&mut self, time: f64) -> Result<(), TooManySteps> {
        if time <= self.end {
            return Ok(());
        }
        self.mark(0.0);
        self.push(Step::still(self.end, time - self.end, self.rest), time)
    }

    /// Adds a break at its present end, if the last was over `most` seconds ago. Pass 0 where the motion is not smooth.
    pub fn mark(&mut self, most: f64) {
        if self.breaks.last().is_some_and(|last| self.end - last > most) {
            self.breaks.push(self.end);
        }
    }

    /// Leaves out the time until `end`, whose motion is kept elsewhere, and goes on from `position`.
    pub fn skip_to(&mut self, end: f64, position: DVec3) -> Result<(), TooManySteps> {
        (self.end, self.rest) = (end, position);
        if position.is_finite() { Ok(()) } else { Err(TooManySteps(end)) }
    }

    pub fn length(&self) -> SteppedLength {
        SteppedLength { steps: self.steps.len(), breaks: self.breaks.len(), end: self.end, rest: self.rest }
    }

    /// As it was when it had that length.
    pub fn shortened(&self, &SteppedLength { steps, breaks, end, rest }: &SteppedLength) -> Self {
        Self {
            steps: self.steps[..steps].to_vec(),
            breaks: self.breaks[..breaks].to_vec(),
            end,
            rest,
            spins: self.spins,
        }
    }

    pub fn spins(&self) -> bool {
        self.spins
    }

    pub fn start(&self) -> f64 {
        self.breaks[0]
    }

    /// When it comes to rest, or has been followed to.
    pub fn end(&self) -> f64 {
        self.end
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
                let Kinematics { position, velocity, spin } = step.at(time.max(step.start));
                State { position, velocity, spin: self.spins.then_some(spin) }
            }
            _ => State { spin: self.spins.then_some(DVec3::ZERO), ..State::resting(self.rest) },
        }
    }

    fn has_steady_spin(&self, [start, end]: [f64; 2]) -> bool {
        let during = &self.steps[self.steps.partition_point(|step| step.start <= start).saturating_sub(1)..];
        let is_steady = |step: &Step| step.steady_spin() == Some(during[0].from.spin);
        start >= self.end || during.iter().take_while(|step| step.start < end).all(is_steady)
    }

    fn size(&self) -> usize {
        size_of_val(&self.steps[..])
    }

    fn breaks(&self) -> Vec<f64> {
        self.breaks.iter().copied().filter(|time| *time < self.end).chain([self.end]).collect()
    }
}
