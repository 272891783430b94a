//! What an instant of contact does to a cluster of touching balls. Impulses are per unit of mass.

use super::TableGeometry;
use super::leg::BallState;
use crate::sim::contact::law::{self, SOLID_BALL, SlowImpact};
use glam::DVec3;

/// Every impact parts no slower than this or its closing speed, so that a cluster cannot collapse into endless events.
const LEAST_PARTING: f64 = 1e-3;
/// A closing speed under this, in metres per second, is only rounding.
const CLOSING: f64 = 1e-10;
/// A ball that presses on something hops off it for about twice this long, in seconds.
const HOP: f64 = 5e-4;
/// The restitution between two balls in a pocket, whose lining cushions them.
const POCKET_RESTITUTION: f64 = 0.25;
/// After this many rounds a cluster counts as jammed, like a row of balls from cushion to cushion.
const MOST_ROUNDS: usize = 2_000;
/// One impact may gain the energy of so many jostles, however many balls are heaped in a pocket.
const MOST_JOSTLES: usize = 3;

/// The least speed at which two balls in a pocket part, so that a heap shakes down and does not lock.
/// It lifts a ball by a five-hundredth of its radius.
fn jostle(table: &TableGeometry) -> f64 {
    (table.gravity * table.radius).sqrt() / 16.0
}

/// The friction between two balls falls as they slip faster, in metres per second. This is Alciatore's fit (TP A.14).
fn ball_friction(slip_speed: f64) -> f64 {
    0.009951 + 0.108 * libm::exp(-1.088 * slip_speed)
}

/// A ball in an impact.
#[derive(Clone, Copy, Debug)]
pub(super) struct Body {
    pub ball: BallState,
    /// 1 on each axis along which it can be moved, and 0 on the rest.
    pub freedom: DVec3,
    pub was_hit: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Against {
    Cushion,
    /// Another body, when one of the two is on the cloth.
    Ball(usize),
    BallInPocket(usize),
}

/// A place where a body touches something.
#[derive(Clone, Copy, Debug)]
pub(super) struct Contact {
    pub body: usize,
    pub against: Against,
    /// From the body's centre towards the other thing. Level, for a cushion.
    pub normal: DVec3,
    /// The acceleration with which they were being pressed together.
    pub press: f64,
    /// Whether it was forecast to close now. If so it has to part, however slowly it seems to close.
    pub is_due: bool,
    /// The fastest that it has closed.
    pub speed: f64,
}

impl Contact {
    pub fn other(&self) -> Option<usize> {
        match self.against {
            Against::Cushion => None,
            Against::Ball(other) | Against::BallInPocket(other) => Some(other),
        }
    }

    fn members(&self) -> impl Iterator<Item = usize> + use<> {
        [self.body].into_iter().chain(self.other())
    }

    fn closing(&self, bodies: &[Body]) -> f64 {
        let other = self.other().map_or(DVec3::ZERO, |other| bodies[other].ball.velocity);
        (bodies[self.body].ball.velocity - other).dot(self.normal)
    }

    /// Applies `impulse` to the body, and its opposite to the other, through their centres.
    fn push(&self, bodies: &mut [Body], impulse: DVec3) {
        for (member, sign) in self.members().zip([1.0, -1.0]) {
            bodies[member].ball.velocity += impulse * sign * bodies[member].freedom;
        }
    }
}

/// The impulse at one contact, during one round.
struct ContactImpulse {
    contact: Contact,
    /// The parting speed that restitution gives, and the least that is allowed.
    rebound: f64,
    least: f64,
    /// The unit vector from the centre to where the surfaces meet, and how fast they slide there.
    arm: DVec3,
    slip: DVec3,
    impulse: f64,
}

impl ContactImpulse {
    fn new(table: &TableGeometry, bodies: &[Body], contact: Contact, least_hop: f64) -> Self {
        let (physics, closing) = (&table.physics, contact.closing(bodies).max(0.0));
        let on_cloth = closing.max(least_hop).min(LEAST_PARTING);
        let (restitution, least, arm) = match contact.against {
            Against::Ball(_) => (physics.ball_restitution, on_cloth, contact.normal),
            Against::BallInPocket(_) => (POCKET_RESTITUTION, jostle(table), contact.normal),
            Against::Cushion => {
                // Han's 2005 model: the nose is above the ball's centre. The cloth takes the downward part of its push.
                let rise = physics.cushion_height / table.radius - 1.0;
                let level = 1.0 - rise * rise;
                let arm = contact.normal * level.sqrt() + DVec3::Y * rise;
                ((1.0 + physics.cushion_restitution) * level - 1.0, on_cloth, arm)
            }
        };
        let surface = |(member, sign): (usize, f64)| {
            bodies[member].ball.velocity * sign + bodies[member].ball.spin.cross(arm * table.radius)
        };
        let slip = contact.members().zip([1.0, -1.0]).map(surface).sum::<DVec3>().reject_from_normalized(arm);
        let rebound = law::rebound(restitution, closing, SlowImpact::PartsAt(least));
        Self { contact, rebound, least, arm, slip, impulse: 0.0 }
    }

    /// Applies Coulomb friction, up to the impulse that stops the slip. A ball with several contacts splits that limit
    /// among the `sharers`, so that together they cannot reverse its slip.
    fn apply_friction(&self, table: &TableGeometry, bodies: &mut [Body], sharers: f64) {
        let (physics, speed) = (&table.physics, self.slip.length());
        let (friction, balls) = match self.contact.against {
            Against::Cushion => (physics.cushion_friction / self.arm.dot(self.contact.normal), 1.0),
            _ => (physics.ball_friction.unwrap_or_else(|| ball_friction(speed)), 2.0),
        };
        let grip = 1.0 / (balls * law::slip_response(SOLID_BALL));
        let impulse = law::friction(self.slip * (-grip / sharers), friction * self.impulse);
        self.contact.push(bodies, impulse);
        for member in self.contact.members() {
            let body = &mut bodies[member];
            body.ball.spin += law::spin_change(self.arm, impulse, SOLID_BALL * body.freedom.x, table.radius);
        }
    }
}

/// Finds the least pushes with which every hit parts at its `goal` or faster, by projected Gauss-Seidel.
fn push_apart(bodies: &mut [Body], hits: &mut [ContactImpulse], goal: impl Fn(&ContactImpulse) -> f64) {
    hits.iter_mut().for_each(|hit| hit.impulse = 0.0);
    for _ in 0..200 {
        let (mut largest_change, mut largest) = (0.0_f64, 0.0_f64);
        for hit in hits.iter_mut() {
            let Contact { normal, .. } = hit.contact;
            let give: f64 = hit.contact.members().map(|member| normal.dot(normal * bodies[member].freedom)).sum();
            let change = ((hit.contact.closing(bodies) + goal(hit)) / give.max(1e-6)).max(-hit.impulse);
            hit.contact.push(bodies, normal * -change);
            hit.impulse += change;
            (largest_change, largest) = (largest_change.max(change.abs()), largest.max(hit.impulse));
        }
        if hits.len() == 1 || largest_change <= 1e-15 * largest {
            break;
        }
    }
}

/// Solves the contacts that are closing together, then those that this sets closing, and so on until none is.
pub(super) fn resolve(table: &TableGeometry, bodies: &mut [Body], contacts: &mut [Contact]) {
    let energy = |bodies: &[Body]| bodies.iter().map(|body| body.ball.kinetic_energy(table.radius)).sum::<f64>();
    let in_pocket = contacts.iter().filter(|contact| matches!(contact.against, Against::BallInPocket(_))).count();
    let allowed = energy(bodies) + in_pocket.min(MOST_JOSTLES) as f64 * jostle(table) * jostle(table) / 2.0;
    let (mut hits, mut sharers) = (Vec::new(), vec![0.0_f64; bodies.len()]);
    for round in 0.. {
        hits.clear();
        for contact in contacts.iter_mut() {
            let closing = contact.closing(bodies);
            let hop = if round == 0 { contact.press * HOP } else { 0.0 };
            let is_due = round == 0 && contact.is_due;
            if is_due || closing > CLOSING || (hop > CLOSING && closing > -CLOSING) {
                contact.speed = contact.speed.max(closing);
                hits.push(ContactImpulse::new(
                    table,
                    bodies,
                    *contact,
                    hop.max(if is_due { 10.0 * CLOSING } else { 0.0 }),
                ));
            }
        }
        if hits.is_empty() {
            break;
        }
        sharers.fill(0.0);
        for member in hits.iter().flat_map(|hit| hit.contact.members()) {
            bodies[member].was_hit = true;
            sharers[member] += 1.0;
        }
        if round < MOST_ROUNDS {
            push_apart(bodies, &mut hits, |hit| hit.rebound);
            for hit in &hits {
                hit.apply_friction(
                    table,
                    bodies,
                    hit.contact.members().map(|member| sharers[member]).fold(1.0, f64::max),
                );
            }
            // Friction at one contact may have set another closing again.
            push_apart(bodies, &mut hits, |hit| hit.least);
        } else {
            unjam(table, bodies, contacts, &hits, round == MOST_ROUNDS);
        }
    }
    // A hop, or unequal restitutions at once, can add a little energy. It is taken back from the balls that were hit.
    let gain = energy(bodies) - allowed;
    if gain > 0.0 {
        let of_hit: f64 =
            bodies.iter().filter(|body| body.was_hit).map(|body| body.ball.kinetic_energy(table.radius)).sum();
        let scale = (1.0 - gain / of_hit).max(0.0).sqrt();
        for body in bodies.iter_mut().filter(|body| body.was_hit) {
            body.ball.velocity *= scale;
            body.ball.spin *= scale;
        }
    }
}

/// Ends a jam. The first try takes all the bounce out of the cluster, and later ones stop the balls that still close.
fn unjam(
    table: &TableGeometry,
    bodies: &mut [Body],
    contacts: &[Contact],
    closing: &[ContactImpulse],
    is_first_try: bool,
) {
    if is_first_try {
        let mut all: Vec<ContactImpulse> =
            contacts.iter().map(|contact| ContactImpulse::new(table, bodies, *contact, 0.0)).collect();
        push_apart(bodies, &mut all, |_| 0.0);
        bodies.iter_mut().for_each(|body| body.was_hit = true);
    } else {
        for member in closing.iter().flat_map(|hit| hit.contact.members()) {
            bodies[member].ball = BallState::resting(bodies[member].ball.position);
        }
    }
}
