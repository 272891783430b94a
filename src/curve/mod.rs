//! Hermite keys, Catmull-Rom splines and searches along them.

mod hermite;
pub(crate) mod search;
mod spline;

pub(crate) use hermite::{Curve, Key, Span, automatic_slope};
pub(crate) use spline::Spline;
