//! One ball while the balls that collide are baked, and what is kept of that for the next bake.

use crate::bake::motion::Motion;
use crate::bake::segments::Handover;
use crate::bake::segments::throw::Launched;
use crate::error::Error;
use crate::shot::{BallisticSegment, Target};
use crate::sim::world::{Checkpoint, Pusher};
use std::sync::Arc;

/// An error, with the place in the shot of the ball that it belongs to. With none, it belongs to the props.
pub(super) type Blamed = (Option<usize>, Error);

#[derive(Clone)]
pub(super) struct Player {
    /// Its place in the shot.
    pub index: usize,
    /// Its segments before the throw that it is on, or waits for.
    pub motion: Motion,
    pub phase: Phase,
    /// What it has been to the other balls while it was not on a throw, in time order.
    pub pushers: Vec<Pusher>,
}

#[derive(Clone)]
pub(super) enum Phase {
    Waiting(Handover),
    /// The next segment takes over at `end`. If that is infinite, it does when the ball comes to rest.
    Thrown {
        handover: Handover,
        launched: Box<Launched>,
        end: f64,
    },
    Done,
}

impl Player {
    pub fn throw(&self) -> Option<&BallisticSegment> {
        self.motion.source.path.get(self.motion.spans.len())?.throw()
    }

    pub fn blame(&self, error: Error) -> Blamed {
        (Some(self.index), error.at(self.motion.spans.len()).at("path"))
    }

    /// When it is next taken out or launched. At one time, those that are aimed go last, once their targets are there.
    pub fn next_change(&self) -> Option<(f64, u8)> {
        match self.phase {
            Phase::Thrown { end, .. } => Some((end, 0)),
            Phase::Waiting(handover) => {
                let is_aimed = self.throw().is_some_and(|throw| matches!(throw.target(), Some(Target::Object(_))));
                Some((handover.start, 1 + u8::from(is_aimed)))
            }
            Phase::Done => None,
        }
    }
}

/// A ball as it was at the end of an epoch.
pub(super) struct Save {
    pub time: f64,
    pub player: Arc<Player>,
    /// `None` unless it was on a throw.
    pub checkpoint: Option<Checkpoint>,
}

/// What came of one ball.
#[derive(Clone)]
pub(in crate::bake) struct Run {
    pub motion: Arc<Motion>,
    pub(super) pushers: Vec<Pusher>,
    /// In time order.
    pub(super) saves: Vec<Arc<Save>>,
    /// The time up to which it is right. It was not simulated beyond that, or something has changed since.
    pub(super) valid_until: f64,
}

impl Run {
    /// When it is first thrown.
    pub(super) fn first_launch(&self) -> f64 {
        self.motion.throws().first().map_or(f64::INFINITY, |span| span[0])
    }

    pub(super) fn save_at(&self, time: f64) -> Option<&Arc<Save>> {
        self.saves.iter().rev().find(|save| save.time == time)
    }
}
