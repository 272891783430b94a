//! How a net stops a ball. It is a spring that stiffens without limit towards the end of its give.

use crate::collider::{Collider, OnSheet};
use crate::motion::stepped::Kinematics;
use crate::sim::record::Hit;
use crate::sim::world::World;
use crate::tuning::{
    CROWD_SKIN, HARD_IMPACT, NET_DAMPING, NET_EDGE_GIVE, NET_FRICTION, NET_SAG, NET_STIFFENING, NET_THICKNESS, SKIN,
    TICK,
};
use glam::{DVec2, Vec3Swizzles};

/// The weight, for each kilogram, under which a net sags by [`NET_SAG`]. It is as stiff in any gravity.
const WEIGHT: f64 = 9.81;

/// A ball's place in a net.
#[derive(Clone, Copy)]
pub(in crate::sim::world) struct Pocket {
    /// Of the net's collider.
    pub key: u64,
    /// 1 if it came from the net's +Z, and otherwise -1.
    side: f64,
    /// How far the net yields there.
    give: f64,
}

impl Pocket {
    fn new(net: &Collider, seen: &OnSheet, side: f64) -> Self {
        let slack = (seen.margin() / (seen.sheet.size / 2.0).min(DVec2::splat(2.0 * seen.sheet.give))).min_element();
        let give = seen.sheet.give * (NET_EDGE_GIVE + (1.0 - NET_EDGE_GIVE) * slack.clamp(0.0, 1.0));
        Self { key: net.identity.key, side, give }
    }

    /// In radians a second.
    fn frequency(&self) -> f64 {
        (WEIGHT / (NET_SAG * self.give)).sqrt()
    }

    /// The longest step that follows a ball of this speed.
    pub(super) fn longest_step(&self, speed: f64) -> f64 {
        (0.1 * self.give / speed).min(0.1 / self.frequency())
    }

    /// The speed that the net takes in `length` seconds from a ball that is `depth` into it and goes on `inward`.
    fn braking(&self, depth: f64, inward: f64, bounce: f64, length: f64) -> f64 {
        let (frequency, room) = (self.frequency(), (self.give - depth).max(1e-3 * self.give));
        let ratio = if inward > 0.0 { NET_DAMPING[0] } else { NET_DAMPING[1] / bounce.max(0.1) };
        let drag = 2.0 * ratio * frequency + NET_STIFFENING * inward.max(0.0) * depth / (self.give * room);
        let slowed = (inward - frequency * frequency * depth * length) / (1.0 + drag * length);
        // It cannot pull, and it cannot let the ball use up what is left of its give.
        inward - slowed.min(inward).min((self.give - depth).max(0.0) / (2.0 * length))
    }
}

impl World {
    /// Whether a ball is in a net or touches one. One that `is_stepped` looks a tick ahead.
    pub(super) fn is_near_net(&self, index: usize, time: f64, is_stepped: bool) -> bool {
        let ball = &self.balls[index];
        let is_near = |net: &std::sync::Arc<Collider>| {
            let (state, radius) = (ball.course.state(time), ball.radius_at(time));
            net.on_sheet(state.position, time).is_some_and(|seen| {
                let ahead = CROWD_SKIN * radius + state.velocity.distance(seen.velocity) * TICK;
                seen.distance() <= radius + NET_THICKNESS + if is_stepped { ahead } else { 2.0 * SKIN * radius }
            })
        };
        !ball.pockets.is_empty() || ball.body.ground.nets.iter().any(is_near)
    }

    /// Puts a ball that has just been launched back into each net that it was in. `sides` are its last hits.
    pub fn keep_in_nets<'a>(
        &mut self,
        index: usize,
        time: f64,
        sides: impl DoubleEndedIterator<Item = (&'a str, glam::DVec3)> + Clone,
    ) {
        let ball = &mut self.balls[index];
        for net in &ball.body.ground.nets {
            let Some(seen) = net.on_sheet(ball.launch.1, time).filter(|seen| seen.margin().min_element() >= 0.0) else {
                continue;
            };
            let own = sides.clone().rev().filter(|(name, _)| **name == *net.identity.name);
            let side =
                own.map(|(_, normal)| normal.dot(seen.axes.z_axis)).find(|side| side.abs() > 0.99).map(f64::signum);
            let pocket = side.map(|side| Pocket::new(net, &seen, side));
            ball.pockets.extend(pocket.filter(|it| (0.0..=it.give).contains(&(ball.radius - it.side * seen.place.z))));
        }
    }

    /// Notes the nets that a ball goes into within a tick, and those that it has left.
    pub(super) fn renew_pockets(&mut self, index: usize, state: &Kinematics, time: f64) {
        let ball = &mut self.balls[index];
        let (earlier, radius) = (std::mem::take(&mut ball.pockets), ball.radius);
        for net in &ball.body.ground.nets {
            let Some(seen) = net.on_sheet(state.position, time) else { continue };
            let known = earlier.iter().find(|pocket| pocket.key == net.identity.key).copied();
            let pocket = known.unwrap_or_else(|| Pocket::new(net, &seen, seen.place.z.signum()));
            let (height, rising) =
                (pocket.side * seen.place.z, pocket.side * (state.velocity - seen.velocity).dot(seen.axes.z_axis));
            let is_over = seen.margin().min_element() >= if known.is_some() { -radius } else { 0.0 };
            if is_over && height <= radius * (1.0 + CROWD_SKIN) + NET_THICKNESS - rising.min(0.0) * TICK {
                ball.pockets.push(pocket);
            }
        }
    }

    /// Gives a ball what its nets do to it in a step. It returns its hits.
    pub(super) fn brake_in_nets(&mut self, index: usize, state: &mut Kinematics, [time, end]: [f64; 2]) -> Vec<Hit> {
        let (ball, mut hits) = (&self.balls[index], Vec::new());
        for net in &ball.body.ground.nets {
            let pocket = ball.pockets.iter().find(|pocket| pocket.key == net.identity.key);
            let Some((pocket, seen)) = pocket.zip(net.on_sheet(state.position, time)) else { continue };
            let (normal, depth) = (seen.axes.z_axis * pocket.side, ball.radius - pocket.side * seen.place.z);
            let mut relative = seen.axes.transpose() * (state.velocity - seen.velocity);
            let inward = -pocket.side * relative.z;
            let reached = depth + inward * (end - time);
            if depth <= 0.0 && reached > 0.0 && inward > HARD_IMPACT {
                hits.push(Hit { time: time - depth / inward, with: net.identity.name.clone(), speed: inward, normal });
            }
            if reached <= 0.0 {
                continue;
            }
            let braking = pocket.braking(depth.max(0.0), inward, net.surface.bounce, end - time);
            let grip = NET_FRICTION * net.surface.grip * braking;
            let mut sliding = relative.xy() - relative.xy().clamp_length_max(grip);
            // Its pocket closes towards the edges, so a ball that is deep in it cannot slide out behind the net.
            let is_leaving =
                seen.margin().cmplt(DVec2::splat(ball.radius)) & (sliding * seen.place.xy()).cmpgt(DVec2::ZERO);
            if depth > ball.radius {
                sliding = DVec2::select(is_leaving, DVec2::ZERO, sliding);
            }
            relative = sliding.extend(relative.z + pocket.side * braking);
            state.velocity = seen.axes * relative + seen.velocity;
            state.spin -= state.spin.clamp_length_max(grip / ball.radius);
            self.recorders[index].iter_mut().for_each(|it| it.add_acquaintance(time, &net.identity, false));
        }
        hits
    }
}
