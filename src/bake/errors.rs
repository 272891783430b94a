//! The errors that several parts of the bake share.

use crate::error::{Error, ErrorKind};
use crate::motion::stepped::TooManySteps;
use crate::orient::TooFast;
use crate::shot::FrameRate;

/// For something that failed only because of another failure, which has its own error.
pub(super) fn failed_dependency(cause: impl Into<String>) -> Error {
    Error::new(cause).with_kind(ErrorKind::Dependency).with_remedy("Fix that first")
}

pub(super) fn cancelled() -> Error {
    Error::new("the bake was cancelled").with_kind(ErrorKind::Cancelled)
}

pub(super) fn turns_too_fast(TooFast(time): TooFast, fps: FrameRate) -> Error {
    Error::overrun(format!("its heading turns too much to follow, past the limit by frame {:.2}", fps.frame(time)))
        .with_remedy("Check for a very fast orbit or a jittery path, or split the shot")
}

pub(super) fn moves_too_fast(time: f64, fps: FrameRate) -> Error {
    Error::overrun(format!(
        "the ball goes too fast or too far to follow, past the limit by frame {:.2}",
        fps.frame(time)
    ))
    .with_remedy("Check that its radius and its path are in metres, and use a \"step\" key for a cut")
}

pub(super) fn too_many_steps(TooManySteps(time): TooManySteps, fps: FrameRate) -> Error {
    Error::overrun(format!("it passes the limit of a million steps and events by frame {:.0}", fps.frame(time)))
}
