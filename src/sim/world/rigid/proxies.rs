//! Balls in Rapier. Each contact of one is a speck that is put where it touches, on whatever it touches.
//!
//! So a ball meets true curves there too, with its own friction, and has no step to climb as it joins or leaves an island.

use super::ball_contacts::{BallContact, Side};
use super::body::Stance;
use super::solver::{BALLS, Member, PROXIES, Solver, groups};
use crate::collider::Isometry;
use crate::motion::stepped::Kinematics;
use crate::sim::contact::Inertia;
use crate::tuning::SAME_HELD_CONTACT;
use glam::DVec3;
use rapier3d_f64::prelude::{
    ActiveHooks, CoefficientCombineRule, ColliderBuilder, ColliderHandle, MassProperties, RigidBodyBuilder,
    RigidBodyHandle, SharedShape,
};

/// A speck's radius, as a share of its ball's.
const SPECK: f64 = 1e-3;

#[derive(Clone)]
pub(super) struct Proxy {
    side: Side,
    key: u64,
    normal: DVec3,
    collider: ColliderHandle,
    /// The body of its own that carries it along, on a collider that moves.
    carrier: Option<RigidBodyHandle>,
}

impl Solver {
    /// `push` is its acceleration, apart from gravity.
    pub fn tell_ball(&mut self, number: usize, inertia: &Inertia, state: &Kinematics, push: DVec3) {
        let Inertia { radius, inverse_mass, inverse_moment } = *inertia;
        let moment = DVec3::splat(if inverse_moment > 0.0 { inverse_moment.recip() } else { 0.0 });
        let weight = MassProperties::new(DVec3::ZERO, inverse_mass.recip(), moment);
        if self.known(Member::Ball(number)).is_none() {
            let collider =
                ColliderBuilder::ball(radius).density(0.0).friction(1.0).collision_groups(groups(BALLS, PROXIES));
            let body = RigidBodyBuilder::dynamic().additional_mass_properties(weight);
            self.insert(Member::Ball(number), body, Some(collider.user_data(number as u128)));
        }
        let entry = &self.entries[&Member::Ball(number)];
        let (handle, is_resized) = (entry.body, |it: &ColliderHandle| {
            self.world.colliders[*it].shape().as_ball().is_some_and(|ball| ball.radius != radius)
        });
        if let Some(collider) = entry.collider.filter(is_resized) {
            self.world.colliders[collider].set_shape(SharedShape::ball(radius));
            self.world.bodies[handle].set_additional_mass_properties(weight, false);
        }
        let pose = Isometry::from_parts(state.position, self.stance(handle).pose.rotation);
        self.place(handle, &Stance { pose, velocity: state.velocity, spin: state.spin });
        self.world.bodies[handle].reset_forces(false);
        self.world.bodies[handle].add_force(push / inverse_mass, false);
    }

    fn body_of(&self, side: Side) -> Option<RigidBodyHandle> {
        match side {
            Side::Still | Side::Moving => None,
            Side::Prop(number) => Some(self.body(Member::Prop(number))),
            Side::Ball(number) => Some(self.body(Member::Ball(number))),
        }
    }

    /// Gives a ball these contacts and no others. All that they are with must have been told.
    pub fn tell_contacts(&mut self, number: usize, radius: f64, contacts: &[BallContact]) {
        let Some(entry) = self.entries.get_mut(&Member::Ball(number)) else { return };
        let (mut earlier, mut proxies) = (std::mem::take(&mut entry.proxies), Vec::new());
        let centre = self.stance(self.body(Member::Ball(number))).pose.translation;
        for contact in contacts {
            let is_same = |it: &Proxy| {
                (it.side, it.key) == (contact.side, contact.with.key)
                    && it.normal.dot(contact.normal) > SAME_HELD_CONTACT
                    && self.world.colliders.contains(it.collider)
            };
            let proxy = match earlier.iter().position(is_same) {
                Some(place) => Proxy { normal: contact.normal, ..earlier.remove(place) },
                None => self.new_proxy(contact, radius),
            };
            let speck = self.world.colliders[proxy.collider].shape().as_ball().map_or(0.0, |ball| ball.radius);
            let point = centre - contact.normal * ((radius + contact.gap).max(radius / 2.0) + speck);
            let carrier = self.body_of(contact.side).map(|body| self.stance(body).pose);
            let collider = &mut self.world.colliders[proxy.collider];
            // Friction acts through the rebound too, which is given after the step.
            collider.set_friction(
                contact.material.friction
                    * if contact.is_impact { 1.0 + contact.material.restitution_at(contact.closing) } else { 1.0 },
            );
            match (carrier, proxy.carrier) {
                (Some(pose), _) => {
                    collider.set_position_wrt_parent(Isometry::from_translation(pose.inverse_transform_point(point)))
                }
                (None, Some(own)) => self.place(
                    own,
                    &Stance { velocity: contact.drift.velocity, ..Stance::resting(Isometry::from_translation(point)) },
                ),
                (None, None) => collider.set_translation(point),
            }
            proxies.push(proxy);
        }
        earlier.iter().for_each(|proxy| self.remove_proxy(proxy));
        self.entries.entry(Member::Ball(number)).and_modify(|entry| entry.proxies = proxies);
    }

    fn new_proxy(&mut self, contact: &BallContact, radius: f64) -> Proxy {
        let speck = ColliderBuilder::ball(SPECK * radius)
            .density(0.0)
            .friction_combine_rule(CoefficientCombineRule::Multiply)
            .collision_groups(groups(PROXIES, BALLS))
            .active_hooks(ActiveHooks::FILTER_CONTACT_PAIRS)
            .user_data(contact.ball as u128);
        let carrier = (contact.side == Side::Moving)
            .then(|| self.world.insert_body(RigidBodyBuilder::kinematic_velocity_based().can_sleep(false)));
        let collider = self.world.insert_collider(speck, carrier.or(self.body_of(contact.side)));
        Proxy { side: contact.side, key: contact.with.key, normal: contact.normal, collider, carrier }
    }

    pub fn remove_proxy(&mut self, proxy: &Proxy) {
        self.world.remove_collider(proxy.collider);
        proxy.carrier.into_iter().for_each(|carrier| _ = self.world.remove_body(carrier));
    }

    /// The normal impulse that each of a ball's contacts gave in the last step, in the order that they were told.
    pub fn impulses(&self, number: usize) -> Vec<f64> {
        let entry = &self.entries[&Member::Ball(number)];
        let pair = |proxy: &Proxy| self.world.narrow_phase.contact_pair(entry.collider?, proxy.collider);
        let impulse = |proxy| {
            pair(proxy).filter(|pair| pair.has_any_active_contact()).map_or(0.0, |pair| pair.total_impulse_magnitude())
        };
        entry.proxies.iter().map(impulse).collect()
    }

    /// Gives back a share of the `impulse` that stopped an impact, which is Poisson's restitution.
    ///
    /// Rapier's own would take a hinged prop for a free one.
    pub fn rebound(&mut self, contact: &BallContact, radius: f64, impulse: f64) {
        let given = contact.normal
            * impulse
            * (contact.material.restitution_at(contact.closing) + contact.material.kick / contact.closing);
        let ball = self.body(Member::Ball(contact.ball));
        let point = self.stance(ball).pose.translation - contact.normal * radius;
        self.world.bodies[ball].apply_impulse(given, false);
        self.body_of(contact.side)
            .into_iter()
            .for_each(|other| self.world.bodies[other].apply_impulse_at_point(-given, point, false));
    }

    /// Slows a ball's rolling and twisting on a contact that gave it this normal `impulse`.
    pub fn resist_rolling(&mut self, contact: &BallContact, inertia: &Inertia, impulse: f64) {
        let body = self.body(Member::Ball(contact.ball));
        let Stance { velocity, spin, .. } = self.stance(body);
        // A lone ball that skids is slowed by friction alone, and one among props must be alike.
        let slip = (velocity - contact.drift.velocity + contact.normal.cross(spin) * inertia.radius)
            .reject_from_normalized(contact.normal);
        if !matches!(contact.side, Side::Ball(_))
            && slip.length() > contact.material.friction * impulse * inertia.inverse_mass
        {
            return;
        }
        let (relative, lever) = (spin - contact.drift.spin, contact.material.rolling_friction * inertia.radius);
        let twisting = relative.project_onto_normalized(contact.normal);
        // The torque slows both the ball and its spin, and `rolling_friction` is the deceleration that results.
        let [most_twisting, of_travel] =
            [inertia.inverse_moment, inertia.inverse_mass / (inertia.radius * inertia.radius)]
                .map(|it| it * lever * impulse);
        let change = twisting.clamp_length_max(most_twisting)
            + (relative - twisting).clamp_length_max(most_twisting + of_travel);
        if inertia.inverse_moment > 0.0 {
            self.world.bodies[body].set_angvel(spin - change, false);
        }
    }
}
