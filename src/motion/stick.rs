//! Motion whose height comes from the ground.

use super::{State, Trajectory};
use crate::curve::Curve;
use crate::curve::search::{changes, pieces};
use crate::mesh::Ground;
use std::sync::Arc;

/// A trajectory whose y, and only that, is changed so that a ball rests on the ground.
pub(crate) struct Stuck {
    pub inner: Box<dyn Trajectory>,
    pub ground: Arc<Ground>,
    pub radius: Arc<Curve>,
}

impl Trajectory for Stuck {
    fn state(&self, time: f64) -> State {
        let mut state = self.inner.state(time);
        let (radius, growth) = self.radius.sample(time);
        if let Some(rest) = self.ground.rest(state.position, radius, time) {
            state.position.y = rest.height;
            let over_ground = state.velocity.with_y(0.0) - rest.drift.unwrap_or_default().velocity;
            state.velocity.y = (growth - rest.normal.dot(over_ground)) / rest.normal.y;
        }
        state
    }

    /// A ball rises as it grows or as the ground lifts it, even after its own motion has ended.
    fn breaks(&self) -> Vec<f64> {
        let own = self.inner.breaks();
        let start = own[0];
        let all: Vec<f64> = own.iter().chain(self.radius.times()).copied().chain(self.ground.breaks()).collect();
        let end = all.iter().fold(start, |end, time| end.max(*time));
        let smooth = pieces(start, end, all);
        let ball = |time| (self.inner.state(time).position, self.radius.value(time));
        let smooth = self.ground.split(&smooth, ball);
        let support = |time| {
            let (over, radius) = ball(time);
            self.ground.rest(over, radius, time).map(|rest| rest.drift.is_none().then_some(rest.feature))
        };
        let creases = changes(&smooth, support).into_iter().map(|(time, _)| time);
        pieces(start, end, creases.chain(smooth.iter().copied()))
    }
}
