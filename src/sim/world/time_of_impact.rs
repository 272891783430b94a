//! When a ball on a known course first touches another, or a collider.
//!
//! Each search starts from the start of the leg, and takes strides that only the two things in it decide. So a third
//! thing changes nothing in its answer, not even the rounding.

use super::ball::Ball;
use super::broad_phase::Volume;
use super::obstacles::Obstacles;
use super::surroundings::{Piece, Surroundings};
use crate::collider::{Bounds, Collider, Probe, Touch};
use crate::curve::search::{after, before, bisect, instant};
use crate::tuning::{ADVANCES, CONTACT_ACCURACY, LEAST_BOUNCE, PACE_MARGIN, SKIN, STRIDE};
use glam::DVec3;
use std::cell::RefCell;

/// The first time in a span at which a gap between convex things closes, by conservative advancement.
///
/// `gap` gives its width, its rate and a bound below its second derivative. The distance to a convex thing is at least
/// that to its tangent plane, so each stride is safe, and they converge as Newton's method does.
#[inline]
pub(super) fn advance([start, end]: [f64; 2], mut gap: impl FnMut(f64) -> Option<[f64; 3]>) -> Option<f64> {
    let mut time = start;
    for _ in 0..ADVANCES {
        let [width, rate, bend] = gap(time)?;
        let width = width.max(0.0);
        if width < CONTACT_ACCURACY && rate < 0.0 {
            break;
        }
        let root = (rate * rate - 2.0 * bend * width).sqrt();
        let stride = if rate < 0.0 { 2.0 * width / (root - rate) } else { (root + rate) / -bend };
        // The stride is negative or not a number if even the tangent plane is never reached.
        let next = Some(time + stride).filter(|next| stride >= 0.0 && *next <= end)?;
        if next == time {
            break;
        }
        time = next;
    }
    Some(time)
}

/// A speed that its radius does not grow at within a span of time.
fn growth_bound(ball: &Ball, [start, end]: [f64; 2]) -> f64 {
    if !ball.grows {
        return 0.0;
    }
    let [first, middle, last] = [start, start.midpoint(end), before(end)].map(|time| ball.body.size(time));
    let by_chord = (last.0 - first.0) / (end - start).max(instant(start));
    PACE_MARGIN * by_chord.max(first.1).max(middle.1).max(last.1).max(0.0)
}

/// The first time in a span at which two balls touch.
pub(super) fn first_meeting(balls: [&Ball; 2], span: [f64; 2]) -> Option<f64> {
    let apart = |time: f64| {
        let [a, b] = balls.map(|ball| ball.course.position_and_rates(time));
        [a[0] - b[0], a[1] - b[1], a[2] - b[2]]
    };
    let reach = |time: f64| balls[0].radius_at(time) + balls[1].radius_at(time);
    let growth = growth_bound(balls[0], span) + growth_bound(balls[1], span);
    let last_pull = apart(span[1])[2];
    // Balls that are parting from a slight overlap are measured from that.
    let mut overlap = None;
    let met = advance(span, |time| {
        let [offset, velocity, pull] = apart(time);
        let (distance, normal) = (offset.length(), offset.normalize_or(DVec3::Y));
        let width = distance - reach(time);
        let overlap = *overlap.get_or_insert(width.min(0.0));
        Some([width - overlap, velocity.dot(normal) - growth, pull.dot(normal).min(last_pull.dot(normal))])
    });
    met.map(|time| time.max(after(span[0])))
}

/// How near a ball is to a collider that is not convex, or that moves.
#[derive(Clone, Copy)]
struct Approach {
    gap: f64,
    closing: f64,
    has_met: bool,
}

/// The control points of a course's Bézier curve through a span of time, which hold it.
fn hull([[first, leaving, _], [last, arriving, _]]: [[DVec3; 3]; 2], [start, end]: [f64; 2]) -> [DVec3; 4] {
    let third = if end.is_finite() { (end - start) / 3.0 } else { 0.0 };
    [first, first + leaving * third, last - arriving * third, last]
}

/// One leg of a ball's course, to be searched.
pub(super) struct Leg<'a> {
    pub ball: &'a Ball,
    pub span: [f64; 2],
    /// It holds the whole ball.
    pub bounds: Bounds,
    /// So does this.
    pub volume: Volume,
    /// The ball's position and its rates, at each end.
    pub ends: [[DVec3; 3]; 2],
    /// The ball's centre stays within these.
    hull: [DVec3; 4],
    /// No point of the ball's surface advances faster.
    speed: f64,
    /// How far into a convex piece the ball must go to have hit it.
    sinking: f64,
    /// Whether the ball rests on something, and so may come on to a flush surface with no impact.
    is_supported: bool,
    /// The key of the collider, and the piece, that it rests on alone.
    support: Option<(u64, u32)>,
}

impl<'a> Leg<'a> {
    pub fn new(ball: &'a Ball, span: [f64; 2], sinking: f64, is_supported: bool, support: Option<(u64, u32)>) -> Self {
        let (ends, growth) = (span.map(|time| ball.course.position_and_rates(time)), growth_bound(ball, span));
        let hull = hull(ends, span);
        let duration = (span[1] - span[0]).max(instant(span[0]));
        let fastest = hull.windows(2).map(|pair| pair[0].distance_squared(pair[1])).fold(0.0, f64::max).sqrt();
        let radius = ball.radius_at(span[0]) * (1.0 + SKIN) + growth * duration;
        let bounds = Bounds::of(hull).widened(radius);
        let volume = Volume::around(hull, radius);
        Self {
            ball,
            span,
            bounds,
            volume,
            ends,
            hull,
            speed: 3.0 * fastest / duration + growth,
            sinking,
            is_supported,
            support,
        }
    }

    /// The first touch with any collider but those that are `skipped`. `work` counts the pieces that are tried.
    pub fn first_touch(
        &self,
        obstacles: &mut Obstacles,
        surroundings: &Surroundings,
        skipped: &[u32],
        work: &mut usize,
    ) -> Option<f64> {
        let mut first = f64::INFINITY;
        let by_collider = surroundings.pieces.chunk_by(|a, b| a.collider == b.collider);
        for pieces in by_collider.filter(|pieces| self.speed > 0.0 && !skipped.contains(&pieces[0].collider)) {
            let collider = &obstacles[pieces[0].collider];
            let mut hollow = Vec::new();
            for piece in
                pieces.iter().filter(|piece| piece.bounds.meets(&self.bounds) && self.volume.reaches(&piece.bounds))
            {
                if collider.is_convex(piece.piece) && !self.ball.grows {
                    first = self.meets_convex(collider, piece.piece, first, work).unwrap_or(first);
                } else if self.support != Some((collider.identity.key, piece.piece)) {
                    hollow.push(piece);
                }
            }
            if !hollow.is_empty() {
                first = self.meets_hollow(collider, &hollow, first, work).map_or(first, |time| time.min(first));
            }
        }
        for &number in surroundings.movers.iter().filter(|number| !skipped.contains(number)) {
            first = self.meets_mover(obstacles, number, first, work).map_or(first, |time| time.min(first));
        }
        first.is_finite().then(|| first.max(after(self.ball.start)))
    }

    fn meets_convex(&self, collider: &Collider, piece: u32, latest: f64, work: &mut usize) -> Option<f64> {
        let (course, radius, mut overlap) = (&self.ball.course, self.ball.radius, None);
        if collider.is_clear_of(piece, &self.hull, radius - self.sinking / 2.0) {
            return None;
        }
        let [first, [.., last_pull]] = self.ends;
        advance([self.span[0], self.span[1].min(latest)], |time| {
            let [centre, velocity, pull] = if time == self.span[0] { first } else { course.position_and_rates(time) };
            let mut found = None;
            collider.piece_touches(piece, &Probe { centre, radius, margin: f64::INFINITY, time }, &mut |it| {
                found = Some((it.gap, it.normal));
            });
            let (gap, normal) = found?;
            *work += 1;
            let width = gap - *overlap.get_or_insert(gap.min(0.0)) + self.sinking;
            Some([width, velocity.dot(normal), pull.dot(normal).min(last_pull.dot(normal))])
        })
    }

    fn meets_hollow(&self, collider: &Collider, pieces: &[&Piece], latest: f64, work: &mut usize) -> Option<f64> {
        let approach = |time: f64| {
            self.approach(time, |probe, found| {
                let reach = probe.reach() * probe.reach();
                for piece in pieces.iter().filter(|piece| piece.bounds.distance_squared(probe.centre) <= reach) {
                    collider.piece_touches(piece.piece, probe, found);
                    *work += 1;
                }
            })
        };
        self.march(approach, self.span, self.speed, latest, false)
    }

    /// The first touch with something that stands still, and whose `touches` can be asked for.
    pub fn meets_still(&self, touches: impl Fn(&Probe, &mut dyn FnMut(Touch))) -> Option<f64> {
        let approach = |time: f64| self.approach(time, &touches);
        let met = (self.speed > 0.0).then(|| self.march(approach, self.span, self.speed, f64::INFINITY, false));
        Some(met??.max(after(self.ball.start)))
    }

    /// The first touch with one collider that moves, if that may be before `latest`.
    pub fn meets_mover(&self, obstacles: &mut Obstacles, number: u32, latest: f64, work: &mut usize) -> Option<f64> {
        let appears = obstacles[number].span[0];
        let mut start = self.span[0].max(appears);
        while start < self.span[1].min(latest) {
            let pace = obstacles.pace(number, start)?;
            let span = [start, pace.end.min(self.span[1])];
            let is_new = start > self.ball.start && (pace.starts_with_cut || start == appears);
            if pace.bounds.meets(&self.bounds) && (is_new || self.speed + pace.speed > 0.0) {
                let approach = |time: f64| {
                    let inside = time.max(after(span[0])).min(before(pace.end));
                    let (collider, pose) = obstacles.posed(number, inside);
                    let centre = self.ball.course.position_and_rates(time)[0];
                    let clear = collider.clearance(&pose, centre, inside) - self.ball.radius_at(time);
                    *work += 1;
                    if clear > STRIDE * self.ball.radius {
                        return Approach { gap: clear, closing: 0.0, has_met: false };
                    }
                    self.approach(time, |probe, found| {
                        *work += collider.touches(&pose, &Probe { time: inside, ..*probe }, found);
                    })
                };
                if let Some(time) = self.march(approach, span, self.speed + pace.speed, latest, is_new) {
                    return Some(time);
                }
            }
            start = span[1];
        }
        None
    }

    fn approach(&self, time: f64, touches: impl FnOnce(&Probe, &mut dyn FnMut(Touch))) -> Approach {
        let [centre, velocity, _] = self.ball.course.position_and_rates(time);
        let (radius, growth) = if self.ball.grows { self.ball.body.size(time) } else { (self.ball.radius, 0.0) };
        let (skin, margin) = (SKIN * radius, STRIDE * radius);
        let mut nearest = Approach { gap: margin, closing: 0.0, has_met: false };
        touches(&Probe { centre, radius, margin, time }, &mut |touch| {
            let closing = (touch.drift.velocity - velocity).dot(touch.normal) + growth;
            let is_flush = self.is_supported && touch.gap < skin / 2.0 && closing.abs() < LEAST_BOUNCE / 2.0;
            nearest.has_met |= touch.gap < -skin || (touch.gap < 0.0 && closing > 0.0) || is_flush;
            if touch.gap < nearest.gap {
                (nearest.gap, nearest.closing) = (touch.gap, closing);
            }
        });
        nearest
    }

    /// Probes in strides too short for anything to pass through the ball. It stops once it is past `latest`.
    fn march(
        &self,
        approach: impl FnMut(f64) -> Approach,
        [start, end]: [f64; 2],
        speed: f64,
        latest: f64,
        may_start_met: bool,
    ) -> Option<f64> {
        let approach = RefCell::new(approach);
        let at = |time: f64| approach.borrow_mut()(time);
        let (mut time, mut here, stride) = (start, at(start), STRIDE * self.ball.radius);
        if may_start_met && here.has_met {
            return Some(start);
        }
        while time < end.min(latest) {
            let next = (time + here.gap.max(stride) / speed).max(after(time)).min(end);
            let there = at(next);
            // It may graze between two probes, so its closest approach is tried too.
            let grazes = !there.has_met && here.closing > 0.0 && there.closing < 0.0;
            let closest = (grazes && here.gap.min(there.gap) < STRIDE * stride)
                .then(|| bisect(time, next, |time| at(time).closing <= 0.0).next_down())
                .map(|closest| (closest, at(closest)));
            if let Some(met) = closest.into_iter().chain([(next, there)]).find(|(_, it)| it.has_met) {
                return Some(landing(time, met, at));
            }
            (time, here) = (next, there);
        }
        None
    }
}

/// The time at which the gap closes: by Newton's method where that stays between `clear` and `met`, and else by halving.
fn landing(mut clear: f64, (mut met, mut seen): (f64, Approach), approach: impl Fn(f64) -> Approach) -> f64 {
    let mut time = met;
    for _ in 0..60 {
        if seen.closing > 0.0 && seen.gap.abs() < CONTACT_ACCURACY {
            return time;
        }
        if met <= after(clear) {
            break;
        }
        let newton = time + seen.gap / seen.closing;
        time = if clear < newton && newton < met { newton } else { clear.midpoint(met) };
        seen = approach(time);
        *(if seen.has_met { &mut met } else { &mut clear }) = time;
    }
    met
}
