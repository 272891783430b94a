//! A rolling ball, and when and where it touches the ground.

use crate::collider::{Colliders, Nearest};
use crate::curve::Curve;
use crate::curve::search::{after, before, changes, pieces, sorted};
use crate::motion::{Path, State};
use glam::DVec3;
use std::cmp::Ordering;
use std::sync::Arc;

/// A ball rolls while its gap is under this share of its radius.
pub(crate) const TOUCHING: f64 = 0.02;

/// Everything that a ball's spin depends on.
#[derive(Clone)]
pub(crate) struct RollingBall {
    pub path: Arc<Path>,
    pub radius: Arc<Curve>,
    pub ground: Arc<Colliders>,
    /// How long a frame lasts.
    pub frame_time: f64,
}

/// The axis that a ball rolls about: `up × travel`, as long as `travel`. It is zero for a vertical move.
#[inline(always)]
pub(super) fn roll_axis(travel: DVec3) -> DVec3 {
    let axis = DVec3::new(travel.z, 0.0, -travel.x);
    if travel.y == 0.0 {
        return axis;
    }
    let (level, length) = (axis.length(), travel.length());
    if level > 1e-12 * length { axis * (length / level) } else { DVec3::ZERO }
}

/// Where a ball is, and how it moves, relative to the nearest part of the ground.
#[derive(Clone, Copy, Debug)]
pub(crate) struct GroundContact {
    /// From the ball's surface to the ground. With no ground known it is zero, as the ball rolls all the way.
    pub gap: f64,
    /// From the ground to the centre.
    pub normal: DVec3,
    /// The velocity of the centre, relative to the ground.
    pub velocity: DVec3,
    pub ground_spin: DVec3,
}

impl GroundContact {
    /// With no ground known, it is taken to slope as the path does.
    pub fn unknown(velocity: DVec3) -> Self {
        let normal = velocity.cross(roll_axis(velocity)).normalize_or(DVec3::Y);
        Self { gap: 0.0, normal, velocity, ground_spin: DVec3::ZERO }
    }

    /// The spin with which a ball does not slide, and does not twist against the ground.
    ///
    /// `lever` is the distance from its centre to what it turns on: its radius, or less in a groove.
    pub fn rolling_spin(&self, lever: f64) -> DVec3 {
        self.normal.cross(self.velocity) / lever + self.ground_spin
    }
}

impl RollingBall {
    pub fn contact(&self, time: f64) -> GroundContact {
        if let Some((State { velocity, .. }, normal)) = self.path.support(time) {
            return GroundContact { gap: 0.0, normal, velocity, ground_spin: DVec3::ZERO };
        }
        let (State { position, velocity, .. }, radius) = (self.path.state(time), self.radius.value(time));
        let Some((nearest, drift)) = self.ground.nearest_at(position, time) else {
            return GroundContact::unknown(velocity);
        };
        // A ball that scrapes along a wall of a set, or is keyed a little into it, still rolls on the floor.
        let is_underfoot =
            |near: &Nearest| near.normal.y > 0.5 && near.normal.dot(velocity).abs() <= 0.3 * velocity.length();
        let is_wall = nearest.normal.y.abs() < 0.2 && self.ground.has_still_meshes();
        let floor =
            is_wall.then(|| self.ground.within(position, (1.0 + TOUCHING) * radius).into_iter().find(is_underfoot));
        let (Nearest { distance, normal, .. }, drift) =
            floor.flatten().map_or((nearest, drift), |floor| (floor, Default::default()));
        let velocity = velocity - drift.velocity - drift.spin.cross(normal) * radius;
        GroundContact { gap: distance - radius, normal, velocity, ground_spin: drift.spin }
    }

    fn gap(&self, time: f64) -> f64 {
        self.contact(time).gap
    }

    pub(super) fn touches(&self, time: f64) -> bool {
        self.gap(time) < TOUCHING * self.radius.value(time)
    }

    /// Whether it is falling (`Less`), level or rising, relative to the ground.
    fn trend(&self, time: f64) -> Ordering {
        let GroundContact { normal, velocity, .. } = self.contact(time);
        let rate = normal.dot(velocity);
        if rate.abs() <= 1e-12 * (1.0 + velocity.length()) { Ordering::Equal } else { rate.total_cmp(&0.0) }
    }

    /// The times at which it changes from falling to rising near enough to the ground to count as a bounce.
    fn bounces(&self, trends: &[(f64, Ordering)]) -> Vec<[f64; 2]> {
        let mut bounces = Vec::new();
        for (index, _) in trends.iter().enumerate().filter(|(_, (_, trend))| trend.is_lt()) {
            // A bounce midway between two keyed frames leaves them level with each other.
            let (low, rise) = match trends[index + 1..] {
                [(low, Ordering::Greater), ..] => (low, low),
                [(low, Ordering::Equal), (rise, Ordering::Greater), ..] if rise - low < 1.01 * self.frame_time => {
                    (low, rise)
                }
                _ => continue,
            };
            let gap = self.gap(before(low));
            if gap <= self.gap(low - self.frame_time) - gap + 1e-7 * self.radius.value(low) {
                // The contact ends late enough that the ball leaves with the spin of its outgoing direction.
                bounces.push([low, after(after(rise))]);
            }
        }
        bounces
    }

    /// The start and end of each contact, in order. `smooth` lists the times between which the motion is smooth.
    pub fn contacts(&self, smooth: &[f64]) -> Vec<[f64; 2]> {
        let (start, end) = (smooth[0], smooth[smooth.len() - 1]);
        if self.ground.is_empty() {
            return vec![[start, end]];
        }
        let trends = changes(smooth, |time| self.trend(time));
        // Split at each lowest point, so that no brief touch lies between two probes.
        let monotonic = pieces(start, end, sorted(trends.iter().map(|(time, _)| *time).chain(smooth.iter().copied())));
        let touches = changes(&monotonic, |time| self.touches(time));
        let ends = touches.iter().skip(1).map(|(time, _)| *time).chain([end]);
        let mut contacts: Vec<[f64; 2]> = touches
            .iter()
            .zip(ends)
            .filter(|((_, touching), _)| *touching)
            .map(|((from, _), to)| [*from, to])
            .collect();
        contacts.extend(self.bounces(&trends));
        contacts.sort_by(|a, b| a[0].total_cmp(&b[0]));
        contacts.dedup_by(|next, kept| {
            let overlaps = next[0] <= kept[1];
            if overlaps {
                kept[1] = kept[1].max(next[1]);
            }
            overlaps
        });
        contacts
    }
}
