//! The motion that a ball is committed to until its next event.

use super::exact::Support;
use crate::motion::stepped::{Kinematics, Step};
use crate::sim::record::Hit;
use glam::DVec3;

#[derive(Clone)]
pub(super) enum Course {
    /// It is between two steps, at this instant.
    Poised(Kinematics),
    Asleep(DVec3),
    /// A long step of a lone ball. It needs a break unless the last is within `break_gap` seconds.
    Exact {
        step: Step,
        support: Option<Support>,
        break_gap: f64,
    },
    /// A short step of a group.
    Short(Step),
    Line(Line),
}

/// A step of a ball in a crowd. It goes straight, but for a corner at its first hard impact.
#[derive(Clone)]
pub(super) struct Line {
    pub span: [f64; 2],
    pub from: Kinematics,
    pub to: Kinematics,
    /// In time order. They are recorded when the step ends, since that may be before they happen.
    pub hits: Vec<Hit>,
    /// How far from it the recorded motion may pass, in metres.
    pub stray: f64,
}

impl Line {
    /// When and where it turns. What a projection moved it by is spread over both sides, so that neither is steep.
    #[inline]
    pub fn corner(&self) -> Option<(f64, DVec3)> {
        let (time, Self { span: [start, end], from, to, .. }) = (self.hits.first()?.time, self);
        let (early, late) = (from.position + from.velocity * (time - start), to.position - to.velocity * (end - time));
        (*start < time && time < *end).then(|| (time, early.lerp(late, (time - start) / (end - start))))
    }

    #[inline]
    fn state(&self, time: f64) -> Kinematics {
        if time >= self.span[1] {
            return self.to;
        }
        let Kinematics { position, velocity, spin } = self.from;
        match self.corner() {
            Some((turns, place)) if time < turns => Kinematics {
                position: position.lerp(place, (time - self.span[0]) / (turns - self.span[0])),
                ..self.from
            },
            Some((turns, place)) => Kinematics {
                position: place.lerp(self.to.position, (time - turns) / (self.span[1] - turns)),
                ..self.to
            },
            None => {
                let share = (time - self.span[0]) / (self.span[1] - self.span[0]);
                Kinematics {
                    position: position.lerp(self.to.position, share),
                    velocity: velocity.lerp(self.to.velocity, share),
                    spin: spin.lerp(self.to.spin, share),
                }
            }
        }
    }
}

impl Course {
    #[inline]
    pub fn state(&self, time: f64) -> Kinematics {
        match self {
            Self::Poised(state) => *state,
            Self::Asleep(position) => Kinematics::without_spin(*position, DVec3::ZERO),
            Self::Exact { step, .. } | Self::Short(step) => step.reached(time),
            Self::Line(line) => line.state(time),
        }
    }

    /// The position, and its own first and second derivatives. A line counts as straight.
    #[inline]
    pub fn position_and_rates(&self, time: f64) -> [DVec3; 3] {
        match self {
            Self::Poised(Kinematics { position, .. }) | Self::Asleep(position) => [*position, DVec3::ZERO, DVec3::ZERO],
            Self::Exact { step, .. } | Self::Short(step) => step.position_and_rates(time),
            Self::Line(Line { span, from, to, .. }) => {
                let velocity = (to.position - from.position) / (span[1] - span[0]);
                [from.position + velocity * (time - span[0]), velocity, DVec3::ZERO]
            }
        }
    }
}
