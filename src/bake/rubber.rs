//! Squash against whatever a ball hits, and stretch along its flight, worked out from its motion.

use super::landings::{Landing, landings};
use super::motion::Motion;
use crate::collider::Probe;
use crate::curve::ease;
use crate::curve::search::{after, before, sorted};
use crate::error::Result;
use crate::keying::Deformation;
use crate::shot::{Body, FrameRate, Rubber};
use glam::DVec3;
use std::sync::Arc;

/// An impact under this share of the hardest's speed does not show.
const SOFTEST: f64 = 0.05;
/// Within this many frames of a squash, the ball has no stretch. It has all of it again a frame away.
const HALF_WIDTH: f64 = 0.5;
/// Seconds of each throw that are known however short the shot is. A step of the solver may straddle the end of them.
const FORESIGHT: f64 = super::path::RUN_ON - crate::tuning::LONGEST_STRIDE;

/// An impact, and the whole frame that shows it.
struct Press {
    landing: Landing,
    /// The time of that frame.
    deepest: f64,
    squash: f64,
}

/// The greatest of some speeds, against which the others are measured.
///
/// A throw goes on for as long as the shot does. So that a longer shot does not change its start, a speed from late in
/// a throw counts only from then on.
struct Record(Vec<(f64, f64)>);

impl Record {
    /// Each speed comes with its time.
    fn of(motion: &Motion, speeds: impl Iterator<Item = (f64, f64)>) -> Self {
        let throws = motion.throws();
        let is_late = |time: f64| throws.iter().any(|[start, end]| (start + FORESIGHT..*end).contains(&time));
        let mut speeds: Vec<_> = speeds.map(|(time, it)| (if is_late(time) { time } else { f64::MIN }, it)).collect();
        speeds.sort_by(|a, b| a.0.total_cmp(&b.0));
        let mut greatest = 0.0;
        speeds.retain(|&(_, speed)| {
            let is_new = speed > greatest;
            greatest = speed.max(greatest);
            is_new
        });
        Self(speeds)
    }

    fn at(&self, time: f64) -> f64 {
        self.0[..self.0.partition_point(|(since, _)| *since <= time)].last().map_or(1e-9, |(_, speed)| *speed)
    }
}

/// A ball's change of shape over time.
pub(super) struct Rubbery {
    motion: Arc<Motion>,
    /// In time order, and on different frames.
    presses: Vec<Press>,
    stretch: f64,
    fastest: Record,
    frame_time: f64,
}

impl Rubbery {
    /// `None` for a body that keeps its shape.
    pub fn of(motion: &Arc<Motion>, fps: FrameRate) -> Result<Option<Self>> {
        let Body::Ball { rubber: Some(Rubber { squash, stretch }), .. } = motion.source.body else { return Ok(None) };
        if squash == 0.0 && stretch == 0.0 {
            return Ok(None);
        }
        let landings = landings(motion, fps)?;
        let hardest = Record::of(motion, landings.iter().map(|landing| (landing.time, landing.speed)));
        let press = |landing: Landing| Press {
            deepest: fps.seconds(fps.frame(landing.time).round()),
            squash: squash * landing.speed / hardest.at(landing.time),
            landing,
        };
        let mut presses: Vec<Press> =
            landings.into_iter().filter(|it| it.speed > SOFTEST * hardest.at(it.time)).map(press).collect();
        presses.sort_by(|a, b| a.deepest.total_cmp(&b.deepest).then(b.landing.speed.total_cmp(&a.landing.speed)));
        presses.dedup_by(|next, kept| next.deepest == kept.deepest);

        let mut rubbery = Self {
            motion: motion.clone(),
            presses,
            stretch,
            fastest: Record(Vec::new()),
            frame_time: fps.seconds(1.0),
        };
        let path = &motion.path;
        let pieces = path.breaks().windows(2).filter(|piece| rubbery.gap(piece[0].midpoint(piece[1])) > 0.0);
        let times = pieces.flat_map(|piece| {
            let inside = (1..8).map(|step| piece[0] + (piece[1] - piece[0]) * f64::from(step) / 8.0);
            inside.chain([after(piece[0]), before(piece[1])])
        });
        rubbery.fastest = Record::of(motion, times.map(|time| (time, path.velocity(time).length())));
        Ok(Some(rubbery))
    }

    /// The last press before `time` and the first after it, as far as there are any.
    fn around(&self, time: f64) -> &[Press] {
        let next = self.presses.partition_point(|press| press.deepest < time);
        &self.presses[next.saturating_sub(1)..(next + 1).min(self.presses.len())]
    }

    /// The nearest press, and how many frames away it is.
    fn nearest(&self, time: f64) -> Option<(&Press, f64)> {
        let away = self.around(time).iter().map(|press| (press, (time - press.deepest).abs() / self.frame_time));
        away.min_by(|a, b| a.1.total_cmp(&b.1))
    }

    /// The press that it is in, and how far in, from 0 to 1.
    fn pressed(&self, time: f64) -> Option<(&Press, f64)> {
        self.nearest(time)
            .filter(|(_, away)| *away < HALF_WIDTH)
            .map(|(press, away)| (press, ease(1.0 - away / HALF_WIDTH)))
    }

    /// How far it is off the ground, in radii. With no ground known, that is at the height where it lands.
    fn gap(&self, time: f64) -> f64 {
        let Motion { path, radius, ground, .. } = &*self.motion;
        let (centre, radius) = (path.state(time).position, radius.value(time));
        if self.motion.is_simulated(time) && !self.motion.is_pool(time) {
            // No stretch needs more room than this.
            let margin = radius * (1.0 + 2.0 * self.stretch);
            let nearest = ground.touches(&Probe { centre, radius, margin, time }).first().map_or(margin, |it| it.gap);
            return (nearest / radius - 0.02).max(0.0);
        }
        let metres = match ground.nearest_at(centre, time) {
            Some((nearest, _)) => nearest.distance - 1.02 * radius,
            None if self.motion.is_pool(time) => 0.0,
            None => self.around(time).iter().map(|it| centre.y - it.landing.touching.y).reduce(f64::min).unwrap_or(0.0),
        };
        metres.max(0.0) / radius
    }

    pub fn shape(&self, time: f64) -> Deformation {
        if let Some((press, depth)) = self.pressed(time) {
            return Deformation::along(press.landing.normal, 1.0 - press.squash * depth);
        }
        let velocity = self.motion.path.velocity(time);
        let Some(way) = velocity.try_normalize().filter(|_| self.stretch > 0.0) else { return Deformation::NONE };
        let stretch = self.stretch * (velocity.length() / self.fastest.at(time)).min(1.0);
        let freedom = self.nearest(time).map_or(1.0, |(_, away)| ease((away - HALF_WIDTH) / (1.0 - HALF_WIDTH)));
        // It lengthens by less than the room that it has, so it never reaches into the ground.
        let room = ease(self.gap(time) / (1.25 * stretch).max(0.25));
        Deformation::along(way, 1.0 + stretch * freedom * room)
    }

    /// Where its centre is drawn: against what it hits, and clear of whatever its bulge would reach into.
    pub fn centre(&self, time: f64) -> DVec3 {
        let Motion { path, radius, ground, .. } = &*self.motion;
        let (on_path, radius) = (path.state(time).position, radius.value(time));
        let Some((Press { landing, squash, .. }, depth)) = self.pressed(time) else { return on_path };
        let gap = (on_path - landing.touching).dot(landing.normal) - landing.advance * (time - landing.time);
        let (shape, pull) = (self.shape(time), landing.normal * (gap + radius * squash) * depth);
        let beside = ground.within(on_path - pull, radius * shape.scale.max_element());
        let others =
            beside.iter().map(|near| near.feature).filter(|it| it.nearest(on_path).normal.dot(landing.normal) < 0.9);
        others.fold(on_path - pull, |centre, feature| {
            let near = feature.nearest(centre);
            // What it was keyed into already is left as it was.
            let room = near.distance + (radius - feature.nearest(on_path).distance).max(0.0);
            centre + near.normal * (radius * (shape.matrix() * near.normal).length() - room).max(0.0)
        })
    }

    /// The times at which its shape may turn a corner, in order.
    pub fn breaks(&self) -> Vec<f64> {
        let steps = [-1.0, -HALF_WIDTH, 0.0, HALF_WIDTH, 1.0];
        let presses = self.presses.iter().flat_map(|press| steps.map(|step| press.deepest + step * self.frame_time));
        sorted(presses.chain(self.motion.path.breaks().iter().copied()))
    }
}
