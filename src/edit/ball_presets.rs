//! The size, weight and bounce of balls from games.

use super::path::tidy;
use crate::readable::round_to;
use crate::shot::{Aim, BallKind, BallisticSegment, Body, Color, Keyable, Object, Rubber, Segment, Target};
use std::f64::consts::PI;

/// In kilograms per cubic metre, at 20 °C.
const AIR: f64 = 1.2;

struct Measurements {
    /// In metres and kilograms.
    radius: f64,
    mass: f64,
    inertia: f64,
    /// On a hard floor. Where a rule book tests the bounce, this meets it through this ball's drag.
    restitution: f64,
    friction: f64,
    rolling_friction: f64,
    /// The drag coefficient, and the lift coefficient for each unit of rim speed over air speed.
    air: [f64; 2],
    color: u32,
}

impl BallKind {
    fn measurements(self) -> Measurements {
        let (radius, mass, inertia, restitution, friction, rolling_friction, air, color) = match self {
            Self::Marble => (0.008, 0.0054, 0.4, 0.65, 0.3, 0.012, [0.47, 0.5], 0x2FA8C8),
            Self::TableTennis => (0.02, 0.0027, 0.66, 0.941, 0.25, 0.015, [0.45, 0.7], 0xF79A38),
            Self::Tennis => (0.0335, 0.0577, 0.55, 0.773, 0.6, 0.04, [0.55, 0.7], 0xCCE23C),
            Self::Golf => (0.02135, 0.0459, 0.4, 0.83, 0.4, 0.05, [0.25, 1.0], 0xF4F4F0),
            Self::Football => (0.11, 0.43, 0.66, 0.889, 0.6, 0.05, [0.28, 1.2], 0xF2F0EA),
            Self::Basketball => (0.12, 0.62, 0.66, 0.792, 0.7, 0.03, [0.5, 0.7], 0xD9692A),
            // Its mass counts the air inside it, which does not turn with it.
            Self::BeachBall => (0.25, 0.18, 0.4, 0.72, 0.6, 0.05, [0.47, 0.3], 0xE23B3B),
            Self::Bowling => (0.108, 6.8, 0.37, 0.25, 0.2, 0.015, [0.47, 0.5], 0x5A48C8),
        };
        Measurements { radius, mass, inertia, restitution, friction, rolling_friction, air, color }
    }

    /// A little more than life, so that it shows on one frame. A hard ball has none.
    fn rubber(self) -> Option<Rubber> {
        match self {
            Self::Marble | Self::TableTennis | Self::Golf | Self::Bowling => None,
            Self::Tennis => Some(Rubber::new(0.3, 0.08)),
            Self::Football => Some(Rubber::new(0.2, 0.05)),
            Self::Basketball => Some(Rubber::new(0.15, 0.03)),
            Self::BeachBall => Some(Rubber::new(0.25, 0.05)),
        }
    }

    #[cfg(feature = "editor")]
    pub(crate) fn radius(self) -> f64 {
        self.measurements().radius
    }

    /// The kind that a body is painted as, if it is that ball's size too.
    #[cfg(feature = "editor")]
    pub(crate) fn of(body: &Body) -> Option<Self> {
        let Body::Ball { pattern, radius, .. } = body else { return None };
        pattern.filter(|kind| *radius == kind.measurements().radius.into())
    }

    /// Gives a throw this ball's bounce, friction, drag and lift.
    pub(crate) fn set_throw(self, throw: &mut BallisticSegment) {
        let Measurements { radius, mass, restitution, friction, rolling_friction, air: [drag, lift], .. } =
            self.measurements();
        let pressure = AIR / 2.0 * PI * radius * radius / mass;
        (throw.drag, throw.lift) = (round_to(pressure * drag, 4), round_to(pressure * radius * lift, 6));
        (throw.restitution, throw.friction) = (Some(restitution), Some(friction));
        throw.rolling_friction = Some(rolling_friction);
        // Inaba and others (2017) measured this for table tennis. No such figure was found for the rest.
        throw.softening = if self == Self::TableTennis { 0.0224 } else { 0.0 };
    }

    /// Makes a ball one of this kind. Its throws move up or down with its underside, so one at rest stays at rest.
    pub(crate) fn apply(self, object: &mut Object) {
        let Body::Ball { radius, file, clip, number, pattern, texture, mass, inertia, rubber, .. } = &mut object.body
        else {
            return;
        };
        let real = self.measurements();
        let rise = if let Keyable::Fixed(before) = radius { real.radius - *before } else { 0.0 };
        (*radius, *mass, *inertia, *pattern) = (real.radius.into(), Some(real.mass), Some(real.inertia), Some(self));
        *rubber = self.rubber();
        (*file, *clip, *number, *texture) = (None, None, None, None);
        let [_, red, green, blue] = real.color.to_be_bytes();
        object.color = Some(Color([red, green, blue]));
        for segment in &mut object.path {
            let Segment::Ballistic(throw) = segment else { continue };
            self.set_throw(throw);
            let target =
                if let Some(Aim { to: Target::Point(point), .. }) = &mut throw.aim { Some(point) } else { None };
            throw.from.iter_mut().chain(target).for_each(|point| point[1] = tidy(point[1] + rise));
            let heights = throw.pins.iter_mut().filter(|pin| pin.ball.is_none()).flat_map(|pin| &mut pin.position[1]);
            heights.for_each(|height| *height = tidy(*height + rise));
        }
    }
}
