//! One contact of a ball, as a constraint on velocities, and the impulses that it can give.

use super::law::{self, Material, SlowImpact};
use crate::collider::{Drift, Form, Touch};
use crate::motion::stepped::Kinematics;
use glam::DVec3;

/// What a ball is in contact with.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::sim) enum Other {
    /// By the world's number for it.
    Collider(u32),
    /// By its place in the island.
    Ball(u32),
}

/// What a contact gives a ball: as impulses while it is solved, and as forces when it is kept for the next step.
#[derive(Clone, Copy, Debug, Default)]
pub(in crate::sim) struct Load {
    pub normal: f64,
    pub friction: DVec3,
    /// A torque against rolling, across the normal.
    pub rolling: DVec3,
    /// A torque against spin about the normal.
    pub twisting: f64,
}

impl Load {
    #[inline]
    pub fn times(self, factor: f64) -> Self {
        let Self { normal, friction, rolling, twisting } = self;
        Self {
            normal: normal * factor,
            friction: friction * factor,
            rolling: rolling * factor,
            twisting: twisting * factor,
        }
    }

    #[inline]
    pub fn plus(self, other: &Self) -> Self {
        Self {
            normal: self.normal + other.normal,
            friction: self.friction + other.friction,
            rolling: self.rolling + other.rolling,
            twisting: self.twisting + other.twisting,
        }
    }
}

/// How readily one side of a contact gives way. It is all zero for a collider.
#[derive(Clone, Copy, Default)]
pub(in crate::sim) struct Inertia {
    pub radius: f64,
    pub inverse_mass: f64,
    /// The inverse of its moment of inertia.
    pub inverse_moment: f64,
}

impl Inertia {
    /// The moment of inertia over m r², or zero for something that cannot spin.
    #[inline]
    fn moment_share(&self) -> f64 {
        if self.inverse_moment > 0.0 {
            self.inverse_mass / (self.inverse_moment * self.radius * self.radius)
        } else {
            0.0
        }
    }

    #[inline]
    fn slip_response(&self) -> f64 {
        self.inverse_mass + self.inverse_moment * self.radius * self.radius
    }
}

/// A contact, ready to be solved. Each `solve_` method does its part as well as it can alone, and returns the change
/// of speed that it made. Repeating them over all the contacts of an island is the projected Gauss-Seidel method.
#[derive(Clone, Copy)]
pub(in crate::sim) struct Contact {
    /// The ball's place in the island.
    pub ball: u32,
    pub other: Other,
    /// As [`Touch::gap`].
    pub gap: f64,
    /// The normal along which speeds are measured. It points into the ball.
    pub normal: DVec3,
    /// The normal along which impulses act. Over a step, that is half way between the first normal and the last.
    pub axis: DVec3,
    /// How the other surface moves, apart from the other ball's own motion. Growth counts as moving along the normal.
    pub drift: Drift,
    /// As [`Form::Curved`].
    pub sheet: Option<u32>,
    /// The fastest that the gap may close.
    pub leeway: f64,
    pub load: Load,
    pub material: Material,
    /// The most torque against rolling and against twisting, for each unit of normal load.
    levers: [f64; 2],
    /// The impulses that change the closing speed, the slip and the relative spin by one unit.
    effective_masses: [f64; 3],
    pub sides: [Inertia; 2],
}

impl Contact {
    #[inline]
    pub fn new(ball: usize, other: Other, touch: &Touch, material: Material, sides: [Inertia; 2]) -> Self {
        let [own, theirs] = &sides;
        let (radius, moment_share) = match other {
            Other::Collider(_) => (own.radius, own.moment_share()),
            Other::Ball(_) => (own.radius.min(theirs.radius), law::mean(own.moment_share(), theirs.moment_share())),
        };
        let twist_lever = if own.inverse_moment > 0.0 { material.rolling_friction * radius } else { 0.0 };
        let responses = [
            own.inverse_mass + theirs.inverse_mass,
            own.slip_response() + theirs.slip_response(),
            own.inverse_moment + theirs.inverse_moment,
        ];
        Self {
            ball: ball as u32,
            other,
            gap: touch.gap,
            normal: touch.normal,
            axis: touch.normal,
            drift: touch.drift,
            sheet: if let Form::Curved(sheet) = touch.form { Some(sheet) } else { None },
            leeway: 0.0,
            load: Load::default(),
            material,
            // The torque slows both the ball and its spin, and `rolling_friction` is the deceleration that results.
            levers: [twist_lever * (1.0 + moment_share), twist_lever],
            effective_masses: responses.map(f64::recip),
            sides,
        }
    }

    #[inline]
    pub fn ball(&self) -> usize {
        self.ball as usize
    }

    #[inline]
    pub fn other_ball(&self) -> Option<usize> {
        if let Other::Ball(other) = self.other { Some(other as usize) } else { None }
    }

    pub fn is_with(&self, collider: u32) -> bool {
        self.other == Other::Collider(collider)
    }

    /// The smaller radius of the balls in it.
    #[inline]
    pub fn radius(&self) -> f64 {
        let [own, theirs] = self.sides.map(|side| side.radius);
        if theirs > 0.0 { own.min(theirs) } else { own }
    }

    /// Whether it can give the island energy.
    #[inline]
    pub fn is_driven(&self) -> bool {
        self.drift != Drift::default() || self.material.kick > 0.0
    }

    /// The velocity of the ball's centre against what it touches.
    #[inline]
    pub fn travel(&self, states: &[Kinematics]) -> DVec3 {
        let own = states[self.ball()].velocity - self.drift.velocity;
        self.other_ball().map_or(own, |other| own - states[other].velocity)
    }

    /// It is negative while they part.
    #[inline]
    pub fn closing(&self, states: &[Kinematics]) -> f64 {
        -self.travel(states).dot(self.normal)
    }

    #[inline(always)]
    fn apply(&self, states: &mut [Kinematics], impulse: DVec3, torque: DVec3) {
        let ([own, theirs], moment) = (&self.sides, impulse.cross(self.axis));
        let ball = &mut states[self.ball()];
        ball.velocity += impulse * own.inverse_mass;
        ball.spin += (moment * own.radius + torque) * own.inverse_moment;
        if let Some(ball) = self.other_ball().map(|other| &mut states[other]) {
            ball.velocity -= impulse * theirs.inverse_mass;
            ball.spin += (moment * theirs.radius - torque) * theirs.inverse_moment;
        }
    }

    /// Adds an impulse along the normal.
    #[inline(always)]
    pub fn push(&mut self, states: &mut [Kinematics], impulse: f64) {
        self.load.normal += impulse;
        states[self.ball()].velocity += self.axis * (impulse * self.sides[0].inverse_mass);
        if let Some(other) = self.other_ball() {
            states[other].velocity -= self.axis * (impulse * self.sides[1].inverse_mass);
        }
    }

    /// Starts from the last step's load, which is nearly this one's.
    #[inline]
    pub fn warm_start(&mut self, states: &mut [Kinematics], load: Load) {
        let [friction, rolling] = [load.friction, load.rolling].map(|it| it.reject_from_normalized(self.axis));
        self.apply(states, self.axis * load.normal + friction, rolling + self.axis * load.twisting);
        self.load = Load { friction, rolling, ..load };
    }

    /// The normal impulse that changes its closing speed by `speed`.
    #[inline]
    pub fn impulse_for(&self, speed: f64) -> f64 {
        speed * self.effective_masses[0]
    }

    /// A whole impact at this contact alone, as if there were no others. It keeps no load.
    pub fn bounce(&mut self, states: &mut [Kinematics], least_rebound: f64) {
        let closing = self.closing(states);
        let rebound =
            law::rebound(self.material.restitution_at(closing), closing, SlowImpact::StopsBelow(least_rebound));
        self.push(states, self.impulse_for(closing + rebound + self.material.kick));
        self.solve_friction(states);
        // A bumper kicks once in a step, or a ball between two would gain speed without end.
        (self.load, self.material.kick) = (Load::default(), 0.0);
    }

    #[inline(always)]
    pub fn solve_normal(&mut self, states: &mut [Kinematics]) -> f64 {
        let excess = self.closing(states) - self.leeway;
        if self.load.normal == 0.0 && excess <= 0.0 {
            return 0.0;
        }
        let more = self.impulse_for(excess).max(-self.load.normal);
        self.push(states, more);
        more.abs() * (self.sides[0].inverse_mass + self.sides[1].inverse_mass)
    }

    #[inline(always)]
    pub fn solve_friction(&mut self, states: &mut [Kinematics]) -> f64 {
        let [own, theirs] = &self.sides;
        let rim = states[self.ball()].spin * own.radius;
        let rim = self.other_ball().map_or(rim, |other| rim + states[other].spin * theirs.radius);
        let slip = (self.travel(states) + self.normal.cross(rim)).reject_from_normalized(self.normal);
        let sticking = self.load.friction - slip.reject_from_normalized(self.axis) * self.effective_masses[1];
        let more = law::friction(sticking, self.material.friction * self.load.normal) - self.load.friction;
        self.load.friction += more;
        self.apply(states, more, DVec3::ZERO);
        more.abs().max_element() * (own.slip_response() + theirs.slip_response())
    }

    #[inline(always)]
    fn solve_resistance(&mut self, states: &mut [Kinematics]) -> f64 {
        if self.levers[1] == 0.0 {
            return 0.0;
        }
        let (Load { normal, rolling, twisting, .. }, [own, theirs]) = (self.load, &self.sides);
        let spin = states[self.ball()].spin - self.other_ball().map_or(self.drift.spin, |other| states[other].spin);
        let (stopping, [most_rolling, most_twisting]) =
            (spin * self.effective_masses[2], self.levers.map(|it| it * normal));
        let about_axis = stopping.dot(self.axis);
        self.load.rolling = law::friction(rolling - (stopping - self.axis * about_axis), most_rolling);
        self.load.twisting = (twisting - about_axis).min(most_twisting).max(-most_twisting);
        let more = self.load.rolling - rolling + self.axis * (self.load.twisting - twisting);
        states[self.ball()].spin += more * own.inverse_moment;
        if let Some(other) = self.other_ball() {
            states[other].spin -= more * theirs.inverse_moment;
        }
        more.abs().max_element() * (own.inverse_moment + theirs.inverse_moment) * own.radius
    }

    /// All three parts of a lasting contact.
    #[inline(always)]
    pub fn solve(&mut self, states: &mut [Kinematics]) -> f64 {
        let change = self.solve_normal(states);
        let Load { normal, friction, rolling, twisting } = &self.load;
        if *normal == 0.0 && *friction == DVec3::ZERO && *rolling == DVec3::ZERO && *twisting == 0.0 {
            return change;
        }
        change.max(self.solve_resistance(states)).max(self.solve_friction(states))
    }
}

/// Goes round the contacts until none changes a speed by more than `tolerance`, or `most` times. It returns the greatest
/// change of the last round.
#[inline]
pub(in crate::sim) fn relax(
    contacts: &mut [Contact],
    tolerance: f64,
    most: usize,
    mut solve: impl FnMut(&mut Contact) -> f64,
) -> f64 {
    let mut residual = 0.0;
    for _ in 0..most {
        residual = contacts.iter_mut().fold(0.0, |change, contact| solve(contact).max(change));
        if residual <= tolerance {
            break;
        }
    }
    residual
}
