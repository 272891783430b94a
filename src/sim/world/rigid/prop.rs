//! The state of one prop. It holds no history.

use super::body::{Entrance, PropBody, Stance};
use super::mounts::mounts;
use crate::collider::{Bounds, Isometry};
use crate::sim::record::{Hit, TumbleRecorder};
use crate::sim::world::broad_phase::Volume;
use crate::tuning::{PROP_CALM, PROP_DEADBAND, PROP_PATIENCE, PROP_SKIN, TICK};
use std::sync::Arc;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Activity {
    Absent,
    Asleep,
    Awake,
}

#[derive(Clone)]
pub(super) struct Prop {
    pub body: Arc<PropBody>,
    pub activity: Activity,
    appears: f64,
    /// When it wakes of itself. That is never once it has woken, or if it would only stay where it is.
    pub released: f64,
    /// The step that it is on, with its stance at each end and its knocks.
    span: [f64; 2],
    from: Stance,
    to: Stance,
    knocks: Vec<Hit>,
    /// The stamp of its island.
    pub island: u64,
    /// When it was last seen to move, and where it was then.
    calm: (f64, Isometry),
    /// Where it slept, for as long as it has hardly left there.
    home: Option<Isometry>,
    /// These hold it, with its skin, and through the next tick if it is awake.
    pub bounds: Bounds,
    pub volume: Volume,
    /// The keys of the colliders that its hinge is set in, which it does not meet.
    pub mounts: Arc<[u64]>,
}

impl Prop {
    pub fn new(body: Arc<PropBody>, &Entrance { appears, released, stance, .. }: &Entrance, stands: bool) -> Self {
        let centre = stance.pose.transform_point(body.centre);
        let mut prop = Self {
            activity: if appears.is_finite() { Activity::Absent } else { Activity::Asleep },
            appears,
            released: if stands { f64::INFINITY } else { released },
            span: [appears; 2],
            from: stance,
            to: stance,
            knocks: Vec::new(),
            island: 0,
            calm: (appears, stance.pose),
            home: Some(stance.pose),
            bounds: Bounds::of([]),
            volume: Volume { centre, radius: 0.0 },
            mounts: mounts(&body, released).into(),
            body,
        };
        prop.enclose();
        prop
    }

    pub fn skin(&self) -> f64 {
        PROP_SKIN * self.body.solid.thickness
    }

    /// When it next needs attention, even if nothing comes near.
    pub fn due(&self) -> f64 {
        match self.activity {
            Activity::Absent => self.appears,
            Activity::Asleep => self.released,
            Activity::Awake => f64::NEG_INFINITY,
        }
    }

    pub fn stance(&self, time: f64) -> Stance {
        let [start, end] = self.span;
        match time {
            _ if time >= end || start == end => self.to,
            _ if time <= start => self.from,
            _ => self.body.between([&self.from, &self.to], (time - start) / (end - start)),
        }
    }

    /// Renews its bounds, and says whether it needed another volume.
    pub fn enclose(&mut self) -> bool {
        let margin = self.skin() + self.body.top_speed(&self.from) * TICK;
        self.bounds = self.body.bounds(&self.from.pose).joined(self.body.bounds(&self.to.pose)).widened(margin);
        let needed = Volume { centre: self.bounds.middle(), radius: self.bounds.half_extents().length() };
        let is_outgrown = !self.volume.holds(&needed) || self.volume.radius > 2.0 * needed.radius;
        if is_outgrown {
            self.volume = Volume { radius: 1.2 * needed.radius, ..needed };
        }
        is_outgrown
    }

    pub fn wake(&mut self, time: f64) {
        (self.activity, self.released, self.span) = (Activity::Awake, f64::INFINITY, [time; 2]);
        self.unsettle(time);
    }

    pub fn unsettle(&mut self, time: f64) {
        self.calm = (time, self.from.pose);
    }

    /// Whether it was seen to move, or was woken, at this very time.
    pub fn stirs(&self, time: f64) -> bool {
        self.calm.0 == time
    }

    pub fn is_calm(&self, time: f64) -> bool {
        // What is large, or under little gravity, takes longer to be seen to fall.
        let falling = if self.body.gravity > 0.0 { (self.body.reach() / self.body.gravity).sqrt() } else { 0.0 };
        time - self.calm.0 >= PROP_CALM.1.max(PROP_PATIENCE * falling)
    }

    pub fn sleep(&mut self) {
        let stance = Stance::resting(*self.home.get_or_insert(self.from.pose));
        (self.activity, self.island, self.from, self.to) = (Activity::Asleep, 0, stance, stance);
    }

    pub fn start_step(&mut self, end: f64, to: Stance, knocks: Vec<Hit>) {
        (self.span[1], self.to, self.knocks) = (end, to, knocks);
    }

    /// Records its step as far as `time`, and leaves it poised there.
    pub fn end_step(&mut self, time: f64, recorder: &mut TumbleRecorder) {
        let (stance, start, thickness) = (self.stance(time), self.span[0], self.body.solid.thickness);
        if time > start {
            let is_quick = self.body.top_speed(&stance) > PROP_DEADBAND.1 * thickness;
            self.home.take_if(|home| {
                is_quick || self.body.furthest_between(home, &stance.pose) > PROP_DEADBAND.0 * thickness
            });
            if self.home.is_none() {
                recorder.add([start, time], stance.pose);
                self.knocks.drain(..).for_each(|knock| recorder.add_hit(knock));
            }
            recorder.add_footprint(start, self.bounds);
            if self.body.furthest_between(&self.calm.1, &stance.pose) > PROP_CALM.0 * thickness {
                self.calm = (time, stance.pose);
            }
            self.from = stance;
        }
        (self.span, self.to) = ([time; 2], self.from);
        self.knocks.clear();
    }
}
