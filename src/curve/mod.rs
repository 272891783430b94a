//! Hermite keys, Catmull-Rom splines, rotation vectors, smoothing, and searches in time.

mod chebyshev;
mod ease;
mod euler;
mod hermite;
pub(crate) mod jitter;
pub(crate) mod on_twos;
pub(crate) mod outline;
mod piecewise;
pub(crate) mod ribbon;
mod rotation;
mod samples;
pub(crate) mod search;
mod spline;
mod times;
mod tremor;
mod weighted;

pub(crate) use chebyshev::Chebyshev;
pub(crate) use ease::ease;
pub(crate) use euler::Euler;
pub(crate) use hermite::{Curve, Key, Span, automatic_slope};
pub(crate) use jitter::usual_step;
pub(crate) use piecewise::{Piece, Track, Value};
pub(crate) use rotation::{exp, log};
pub(crate) use samples::Between;
pub(crate) use spline::Spline;
pub(crate) use times::Times;
pub(crate) use tremor::{Noise, Ringing};
#[cfg(feature = "editor")]
pub(crate) use weighted::split_weights;
