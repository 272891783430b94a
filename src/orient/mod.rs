//! How things turn: rolling, looking along a path, looking at a target, and keys.
//!
//! Time is in seconds throughout.

mod aim;
mod bank;
mod compass;
mod contact;
mod heading;
mod keyed;
mod look;
mod magnus;
mod roll;
mod slip;
mod spin;
mod styling;
mod upright;

pub(crate) use compass::Compass;
pub(crate) use keyed::{KeyedTurn, TurnKey};
pub(crate) use look::{Along, Nose, look_along, look_at};
pub(crate) use roll::{Rolled, TooFast};
pub(crate) use slip::Slip;
pub(crate) use spin::{Ball, Method, Spin};
pub(crate) use styling::Styling;
pub(crate) use upright::Horizon;

use glam::{DQuat, DVec3};

/// A rotation that can be asked for at any time, in any order.
pub(crate) trait Orientation: Send + Sync {
    /// On a break, this is the rotation just after it.
    fn rotation(&self, time: f64) -> DQuat;

    /// Each time at which the rotation or its rate may jump, in order.
    fn breaks(&self) -> Vec<f64>;
}

/// The rotation about `vector` by its length.
pub(crate) fn exp(vector: DVec3) -> DQuat {
    let angle = vector.length();
    if angle == 0.0 {
        return DQuat::IDENTITY;
    }
    let (sin, cos) = libm::sincos(angle / 2.0);
    DQuat::from_vec4((vector * (sin / angle)).extend(cos))
}

/// The inverse of [`exp`], the short way round. It stays accurate for tiny angles.
pub(crate) fn log(rotation: DQuat) -> DVec3 {
    let sin = rotation.xyz().length();
    if sin == 0.0 {
        return DVec3::ZERO;
    }
    rotation.xyz() * (2.0 * libm::atan2(sin, rotation.w.abs()) / sin).copysign(rotation.w)
}

/// The angle between two directions, accurate for tiny angles too.
fn angle_between(a: DVec3, b: DVec3) -> f64 {
    libm::atan2(a.cross(b).length(), a.dot(b))
}
