//! A ball's state at the end of an epoch, from which a later bake can go on.

use super::ball::Ball;
use super::{Projectile, World};
use crate::collider::Colliders;
use crate::sim::record::{Bookmark, Flight, Recorder};
use std::sync::Arc;

/// It names other things only by their keys, so it can be put into a world that has other balls and colliders.
#[derive(Clone)]
pub(crate) struct Checkpoint {
    ball: Ball,
    bookmark: Bookmark,
}

impl World {
    /// The world must have been run up to the end of an epoch. `None` if the ball is not on a throw.
    pub fn checkpoint(&self, index: usize) -> Option<Checkpoint> {
        Some(Checkpoint { ball: self.balls.0[index].clone()?, bookmark: self.recorders[index].as_ref()?.bookmark() })
    }

    /// Puts a ball back as it was at `time`, into a world that has not been run. `flight` is what came of its throw.
    pub fn restore(
        &mut self,
        index: usize,
        time: f64,
        checkpoint: &Checkpoint,
        flight: &Flight,
        ground: &Arc<Colliders>,
    ) {
        let body = Arc::new(Projectile { ground: ground.clone(), ..Projectile::clone(&checkpoint.ball.body) });
        self.obstacles.first_of(ground);
        self.recorders[index] = Some(Recorder::rewound(flight, &checkpoint.bookmark, body.radius));
        self.broad_phase.loners[index] = !body.collides;
        self.broad_phase.place(index, checkpoint.ball.volume);
        self.balls.0[index] = Some(Ball { body, stamp: self.new_stamp(), ..checkpoint.ball.clone() });
        self.epoch_end = time;
    }
}
