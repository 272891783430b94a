//! Tells animation on twos from cuts. Both are written as STEP keys.

use super::body::NodeBall;
use super::frames::Frames;
use crate::curve::on_twos::holds;
use crate::curve::search::before;
use crate::formats::gltf::Player;
use std::sync::Arc;

/// The jumps that a ball makes on STEP keys.
#[derive(Clone, Default)]
pub(super) struct Steps {
    /// The start and end of each hold that ends in a step which rolls, in order.
    pub holds: Vec<[f64; 2]>,
    /// The first step that is too long to roll, though it is one of several in quick succession.
    pub too_long: Option<f64>,
}

impl Steps {
    pub fn of(body: &NodeBall, player: &Arc<Player>, frames: &Frames) -> Self {
        if !player.channels_above(body.holder, None).any(|channel| channel.is_stepped) {
            return Self::default();
        }
        let (ball, path) = (body.ball(player, frames), body.path(player, frames));
        let cuts = ball.path.cuts().into_iter().filter(|(time, _)| *time > frames.start());
        let is_short = |time: f64, length| length < 2.0 * ball.radius.value(time) && path.leap(before(time)).is_none();
        let steps: Vec<(f64, bool)> = cuts.map(|(time, jump)| (time, is_short(time, jump.length()))).collect();
        let holds = holds(&steps, frames.start());
        let is_quick = |three: &&[(f64, bool)]| frames.rate.frame(three[2].0 - three[0].0) < 8.5;
        let too_long = steps.windows(3).filter(is_quick).flatten().find(|(_, is_short)| !is_short);
        Self { holds, too_long: too_long.map(|(time, _)| *time) }
    }

    /// The time whose roll is shown at `time`.
    pub fn held(&self, time: f64) -> f64 {
        let hold = self.holds.get(self.holds.partition_point(|[_, end]| *end <= time));
        hold.map_or(time, |[start, _]| time.min(*start))
    }
}
