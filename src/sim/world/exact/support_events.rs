//! When, within one leg, a ball leaves what holds it up, loses its grip, or comes on to another surface that is flush.

use super::Support;
use crate::collider::{Collider, Probe};
use crate::curve::search::{after, bisect};
use crate::motion::stepped::Step;
use crate::sim::world::obstacles::Obstacles;
use crate::sim::world::surroundings::Surroundings;
use crate::sim::world::time_of_impact::{Leg, advance};
use crate::tuning::{FLUSH_LEAD, STRIDE, TOUCHING_GAP};
use glam::DVec3;

/// The distance from a point to a piece, and the way from that to the point.
fn distance(collider: &Collider, piece: u32, centre: DVec3) -> (f64, DVec3) {
    let (mut nearest, probe) =
        ((f64::INFINITY, DVec3::Y), Probe { centre, radius: 0.0, margin: f64::INFINITY, time: 0.0 });
    collider.piece_touches(piece, &probe, &mut |touch| {
        if touch.gap < nearest.0 {
            nearest = (touch.gap, touch.normal);
        }
    });
    nearest
}

impl Support {
    /// The time of the first such change.
    pub(in crate::sim::world) fn first_change(
        &self,
        leg: &Leg,
        step: &Step,
        obstacles: &Obstacles,
        surroundings: &Surroundings,
    ) -> Option<f64> {
        /// No leg is probed more often than this.
        const MOST_PROBES: f64 = 32.0;
        let (ball, span) = (leg.ball, leg.span);
        let mut colliders = surroundings.pieces.iter().map(|piece| &obstacles[piece.collider]);
        let own = colliders.find(|collider| collider.identity.key == self.piece.0).filter(|it| it.plane.is_none());
        let (body, may_break_away) = (&ball.body, self.may_break_away(&ball.body));
        let has_changed = |time: f64| {
            let position = step.position_and_rates(time)[0];
            let contact = self.feature.nearest(position);
            let foot = position - contact.normal * contact.distance;
            contact.distance > ball.radius + 2.0 * TOUCHING_GAP
                || own.is_some_and(|collider| distance(collider, self.piece.1, foot).0 > TOUCHING_GAP)
                || (may_break_away && self.breaks_away(body, &step.at(time)))
        };
        let travel = leg.ends[0][0].distance(leg.ends[1][0]);
        let count = if own.is_some() || may_break_away {
            (travel / (STRIDE * ball.radius)).ceil().clamp(1.0, MOST_PROBES)
        } else {
            1.0
        };
        let probe = |place: u32| span[0] + (span[1] - span[0]) * f64::from(place) / count;
        let changes = (1..=count as u32).find(|place| has_changed(probe(*place)));
        let changes = changes.map(|place| bisect(probe(place - 1), probe(place), has_changed));
        let crosses = self.first_flush_surface(leg, step, obstacles, surroundings);
        changes.into_iter().chain(crosses).reduce(f64::min).map(|time| time.max(after(ball.start)))
    }

    /// When the ball is first over a face that is flush with this one and has another surface, such as ice in a floor.
    fn first_flush_surface(
        &self,
        leg: &Leg,
        step: &Step,
        obstacles: &Obstacles,
        surroundings: &Surroundings,
    ) -> Option<f64> {
        let (ball, span, last_pull) = (leg.ball, leg.span, leg.ends[1][2]);
        let flush = FLUSH_LEAD * ball.radius;
        let pieces = surroundings.pieces.iter().map(|it| (&obstacles[it.collider], it.piece));
        let rivals = pieces.filter(|(it, piece)| self.is_flat() && it.surface != self.surface && it.is_convex(*piece));
        let enters = |(collider, piece): (&Collider, u32)| {
            let reached = advance(span, |time| {
                let [position, velocity, pull] = step.position_and_rates(time);
                let (away, normal) =
                    distance(collider, piece, position - self.feature.nearest(position).normal * ball.radius);
                (time > span[0] || away > flush)
                    .then(|| [away - flush, velocity.dot(normal), pull.dot(normal).min(last_pull.dot(normal))])
            })?;
            Some(reached + 4.0 * flush / step.position_and_rates(reached)[1].length())
        };
        rivals.filter_map(enters).reduce(f64::min)
    }
}
