//! The cue's motion. It comes down to the ball, strikes, and is lifted out of the picture. It is only for show.

use super::Stroke;
use super::solve::{Outcome, PoolSetup};
use super::stroke::direction;
use crate::curve::{Curve, Key, Span};
use glam::{DQuat, DVec3, Vec3Swizzles};
use std::f64::consts::{FRAC_PI_2, TAU};

/// The cue at one instant of its animation.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct CuePose {
    /// When the stroke that it is a part of hits the ball.
    pub stroke_time: f64,
    pub time: f64,
    pub tip: DVec3,
    pub heading: f64,
    pub elevation: f64,
    pub size: f64,
    /// The tip's velocity. `None` gives the key automatic tangents.
    pub velocity: Option<DVec3>,
}

/// Its size between strokes. Few players can hide a node, and some cannot take a scale of zero.
const GONE: f64 = 1e-4;

/// Where the tip is, and the cue's heading, elevation and size, over time, with the poses that those go through.
pub(crate) struct Cue([Curve; 6], Vec<CuePose>);

impl Cue {
    /// The cue's length, in ball radii.
    pub const LENGTH: f64 = 51.0;

    /// Animates the cue for every stroke, after the poses of those that are `frozen`. `None` if no shot is made with the cue.
    pub fn new(setup: &PoolSetup, outcome: &Outcome, frozen: &[CuePose]) -> Option<Self> {
        let made = setup.plays.iter().zip(&outcome.strokes);
        let mut strokes: Vec<_> =
            made.filter_map(|(play, stroke)| Some((play.time, play.ball, stroke.ok()??))).collect();
        strokes.sort_by(|a, b| a.0.total_cmp(&b.0));
        // There is one cue, and it needs a moment to get from ball to ball.
        strokes.dedup_by(|next, kept| next.0 - kept.0 < 0.1);
        let last_frozen = frozen.last().map_or(f64::NEG_INFINITY, |pose| pose.stroke_time);
        strokes.retain(|stroke| stroke.0 - last_frozen >= 0.1);
        let handover = strokes.first().map_or(f64::INFINITY, |next| last_frozen.midpoint(next.0));
        let mut poses: Vec<CuePose> = frozen.iter().copied().filter(|pose| pose.time < handover).collect();
        for (index, &(time, ball, stroke)) in strokes.iter().enumerate() {
            let room = |other: Option<&(f64, _, _)>| other.map_or(f64::INFINITY, |other| (other.0 - time).abs() / 2.0);
            let (before, after) =
                (room(strokes[..index].last()).min((time - last_frozen) / 2.0), room(strokes.get(index + 1)));
            let fits = |pose: &CuePose| time - before < pose.time && pose.time < time + after;
            // Between strokes that come quickly it stays in sight.
            let is_wanted = |pose: &CuePose| pose.size == 1.0 || (if pose.time < time { before } else { after }) > 1.6;
            poses.extend(swing(outcome, time, ball, stroke).into_iter().filter(|pose| fits(pose) && is_wanted(pose)));
        }
        for index in 1..poses.len() {
            poses[index].heading += TAU * ((poses[index - 1].heading - poses[index].heading) / TAU).round();
        }
        let curve = |channel: usize| {
            let span = if channel == 5 { Span::Linear } else { Span::Smooth };
            let key = |pose: &CuePose| {
                let value = [pose.tip.x, pose.tip.y, pose.tip.z, pose.heading, pose.elevation, pose.size][channel];
                let slope = pose.velocity.filter(|_| channel < 3).map(|velocity| velocity[channel]);
                Key { slope_in: slope, slope_out: slope, ..Key::new(pose.time, value, span) }
            };
            Curve::new(&poses.iter().map(key).collect::<Vec<_>>())
        };
        (!poses.is_empty()).then(|| Self(std::array::from_fn(curve), poses.clone()))
    }

    pub fn poses(&self) -> &[CuePose] {
        &self.1
    }

    /// The tip's position, from the middle of the cloth.
    pub fn position(&self, time: f64) -> DVec3 {
        DVec3::from([0, 1, 2].map(|axis| self.0[axis].value(time)))
    }

    /// The cue points along its own +Z.
    pub fn rotation(&self, time: f64) -> DQuat {
        DQuat::from_rotation_y(self.0[3].value(time) + FRAC_PI_2) * DQuat::from_rotation_x(self.0[4].value(time))
    }

    /// Its scale, about its tip.
    pub fn size(&self, time: f64) -> f64 {
        self.0[5].value(time)
    }

    pub fn breaks(&self) -> &[f64] {
        self.0[0].times()
    }
}

/// The least elevation at which a cue with its tip at `tip` passes over the rail and the balls behind.
fn clearing_elevation(outcome: &Outcome, time: f64, tip: DVec3, heading: f64) -> f64 {
    let (table, back) = (&outcome.table, -direction(heading).xz());
    let radius = table.radius;
    let over = |height: f64, distance: f64| libm::atan2(height + radius / 2.0 - tip.y, distance.max(radius));
    let to_rail =
        ((table.half_size - tip.xz() * back.signum()) / back.abs().max(glam::DVec2::splat(1e-9))).min_element();
    let balls = outcome.courses.iter().flatten().filter(|course| course.is_on_cloth(time));
    let offsets = balls.map(|course| course.ball(time).position.xz() - tip.xz());
    let behind = offsets.filter(|offset| offset.dot(back) > radius / 2.0 && offset.perp_dot(back).abs() < 1.4 * radius);
    let least = over(table.rail_height(), to_rail).max(4_f64.to_radians());
    behind.map(|offset| over(2.0 * radius, offset.dot(back) - radius / 2.0)).fold(least, f64::max)
}

/// One whole stroke, from out of sight and back.
fn swing(outcome: &Outcome, time: f64, ball: usize, stroke: Stroke) -> Vec<CuePose> {
    let Ok(course) = &outcome.courses[ball] else { return Vec::new() };
    let (radius, centre) = (outcome.table.radius, course.ball(time).position);
    let contact = centre + stroke.contact() * radius;
    let elevation = stroke.elevation.max(clearing_elevation(outcome, time, contact, stroke.heading));
    let (axis, speed) = (Stroke { elevation, ..stroke }.cue(), (0.7 * stroke.speed).max(radius));

    let backswing = (0.05 * stroke.speed).clamp(2.0 * radius, 8.0 * radius);
    let swing_time = (2.0 * backswing / speed).clamp(1e-3, 0.3);
    // It follows through no further than the ball gets out of its way, and stops short of the cloth.
    let gone = |after: f64| (course.ball(time + after).position - centre).dot(axis);
    let follow = gone(0.05).min(gone(0.15)).min((contact.y - radius / 4.0) / -axis.y).clamp(0.0, 2.0 * radius);
    let follow_time = (2.0 * follow / speed).clamp(1e-3, 0.1);

    let at = |after: f64, along: f64, velocity: DVec3| CuePose {
        stroke_time: time,
        time: time + after,
        tip: contact + axis * along,
        heading: stroke.heading,
        elevation,
        size: 1.0,
        velocity: Some(velocity),
    };
    // It is drawn back and up by a share of its length, and its butt rises as a player's hand would.
    let raised = |after: f64, share: f64| CuePose {
        tip: contact + (DVec3::Y * 1.5 - axis) * (share * Cue::LENGTH * radius),
        elevation: elevation.max((2.0 * share).min(1.1)),
        velocity: None,
        ..at(after, 0.0, DVec3::ZERO)
    };
    let gone = |after: f64| CuePose { size: GONE, ..raised(after, 1.6) };
    vec![
        gone(-1.5),
        raised(-1.4, 1.0),
        raised(-1.05, 0.08),
        at(-0.75, -radius / 2.0, DVec3::ZERO),
        at(-swing_time, -backswing, DVec3::ZERO),
        at(0.0, 0.0, axis * speed),
        at(follow_time, follow, DVec3::ZERO),
        at(0.15, follow, DVec3::ZERO),
        raised(0.45, 0.08),
        raised(0.8, 1.0),
        gone(0.9),
    ]
}
