//! Why a simulation stops before its end.

pub(crate) enum Stopped {
    /// It holds the world's number for a ball.
    TooManySteps {
        ball: usize,
        time: f64,
    },
    TooManyProps {
        time: f64,
    },
    Cancelled,
}
