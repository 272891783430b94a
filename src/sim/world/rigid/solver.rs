//! One island's Rapier world. It is told what is in the island before each step, and drops what it is not told of.

use super::body::{Axle, Stance};
use super::prop::{Activity, Prop};
use super::proxies::Proxy;
use crate::collider::{Collider, Identity, Isometry, Surface};
use crate::tuning::{PROP_COLD_START, PROP_FRICTION, PROP_IMPACT, PROP_RESTITUTION, PROP_SUBSTEPS};
use glam::{DMat3, DVec3};
use rapier3d_f64::prelude as rapier;
use rapier3d_f64::prelude::{
    ActiveHooks, ColliderBuilder, ColliderHandle, Group, RigidBodyBuilder, RigidBodyHandle, RigidBodyType,
};
use rustc_hash::FxHashMap;
use std::sync::Arc;

/// What a body stands for, by its number in the world.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Member {
    Prop(usize),
    Ball(usize),
    Obstacle(u32),
    /// What holds a prop's hinge.
    Mount(usize),
}

/// Balls meet only their proxies. A prop that is not solid meets only obstacles.
pub(super) const BALLS: Group = Group::GROUP_1;
pub(super) const PROXIES: Group = Group::GROUP_2;
const OBSTACLES: Group = Group::GROUP_3;
const PROPS: Group = Group::GROUP_4;

pub(super) fn groups(own: Group, meets: Group) -> rapier::InteractionGroups {
    rapier::InteractionGroups::new(own, meets, rapier::InteractionTestMode::And)
}

#[derive(Clone)]
pub(super) struct Entry {
    pub body: RigidBodyHandle,
    pub collider: Option<ColliderHandle>,
    is_told: bool,
    /// That with which an obstacle's shape was made.
    stretch: Option<DMat3>,
    pub proxies: Vec<Proxy>,
}

/// What is known of a collider that is not a ball or a proxy.
#[derive(Clone)]
struct Label {
    member: Member,
    identity: Identity,
    mounts: Arc<[u64]>,
}

/// How a step is to be taken. Lengths are metres, and times are seconds.
pub(super) struct Stride {
    pub length: f64,
    /// The length of a whole step, which sets how stiff contacts are.
    pub usual: f64,
    /// How far ahead contacts are sought.
    pub margin: f64,
    /// The thickness of the thinnest member.
    pub scale: f64,
    pub gravity: f64,
    /// Whether it is a very short step that only settles an impact.
    pub is_impact: bool,
}

/// A contact of a prop that bore a load, with anything but a ball.
pub(super) struct Load {
    pub prop: usize,
    pub other: Option<usize>,
    pub with: Identity,
    /// The velocity there of what is not a prop.
    pub drift: DVec3,
    pub point: DVec3,
    /// It points into the prop.
    pub normal: DVec3,
    pub impulse: f64,
}

#[derive(Default)]
pub(super) struct Solver {
    pub world: rapier::PhysicsWorld,
    pub entries: FxHashMap<Member, Entry>,
    /// As they came. Nothing may be done in the map's order, which changes with things that are far away.
    order: Vec<Member>,
    labels: FxHashMap<ColliderHandle, Label>,
    /// How many of the latest steps were impacts.
    pub impacts: u32,
    /// How many of its props were awake in the last step.
    warm: usize,
}

impl Clone for Solver {
    fn clone(&self) -> Self {
        let own = &self.world;
        let world = rapier::PhysicsWorld {
            islands: own.islands.clone(),
            broad_phase: own.broad_phase.clone(),
            narrow_phase: own.narrow_phase.clone(),
            bodies: own.bodies.clone(),
            colliders: own.colliders.clone(),
            impulse_joints: own.impulse_joints.clone(),
            ..Default::default()
        };
        Self {
            world,
            entries: self.entries.clone(),
            order: self.order.clone(),
            labels: self.labels.clone(),
            impacts: self.impacts,
            warm: self.warm,
        }
    }
}

/// Keeps each proxy to its own ball, and a hinged prop off what its hinge is set in.
struct Filter<'a>(&'a FxHashMap<ColliderHandle, Label>);

impl rapier::PhysicsHooks for Filter<'_> {
    fn filter_contact_pair(&self, pair: &rapier::PairFilterContext) -> Option<rapier::SolverFlags> {
        let meets = match [pair.collider1, pair.collider2].map(|handle| self.0.get(&handle)) {
            [Some(a), Some(b)] => !(a.mounts.contains(&b.identity.key) || b.mounts.contains(&a.identity.key)),
            _ => pair.colliders[pair.collider1].user_data == pair.colliders[pair.collider2].user_data,
        };
        meets.then(rapier::SolverFlags::default)
    }
}

/// Each of two surfaces has the root of what they have together.
fn solid_collider((place, shape): crate::collider::Hull, surface: &Surface) -> ColliderBuilder {
    ColliderBuilder::new(shape)
        .position(place)
        .density(0.0)
        .friction(PROP_FRICTION.sqrt() * surface.grip)
        .friction_combine_rule(rapier::CoefficientCombineRule::Multiply)
        .restitution((PROP_RESTITUTION.sqrt() * surface.bounce).min(PROP_RESTITUTION.sqrt().recip()))
        .restitution_combine_rule(rapier::CoefficientCombineRule::Multiply)
}

impl Solver {
    /// Its entry, if it was in the last step too.
    pub fn known(&mut self, member: Member) -> Option<&mut Entry> {
        let entry = self.entries.get_mut(&member)?;
        entry.is_told = true;
        Some(entry)
    }

    pub fn insert(&mut self, member: Member, body: RigidBodyBuilder, collider: Option<ColliderBuilder>) -> &mut Entry {
        let body = self.world.insert_body(body.can_sleep(false).allow_fast_rotation(true));
        let collider = collider.map(|collider| self.world.insert_collider(collider, Some(body)));
        self.order.push(member);
        self.entries.entry(member).or_insert(Entry {
            body,
            collider,
            is_told: true,
            stretch: None,
            proxies: Vec::new(),
        })
    }

    /// A body is changed only if it must be, as Rapier then does more work.
    pub fn place(&mut self, handle: RigidBodyHandle, stance: &Stance) {
        if self.stance(handle) != *stance {
            let body = &mut self.world.bodies[handle];
            body.set_position(stance.pose, false);
            body.set_linvel(stance.velocity, false);
            body.set_angvel(stance.spin, false);
        }
    }

    pub fn stance(&self, handle: RigidBodyHandle) -> Stance {
        let body = &self.world.bodies[handle];
        Stance { pose: *body.position(), velocity: body.linvel(), spin: body.angvel() }
    }

    pub fn body(&self, member: Member) -> RigidBodyHandle {
        self.entries[&member].body
    }

    /// One that sleeps cannot be moved.
    pub fn tell_prop(&mut self, number: usize, prop: &Prop, time: f64) {
        let kind = if prop.activity == Activity::Awake { RigidBodyType::Dynamic } else { RigidBodyType::Fixed };
        let (member, body, stance) = (Member::Prop(number), &prop.body, prop.stance(time));
        let handle = self.known(member).map(|entry| entry.body).unwrap_or_else(|| {
            let mut weight = body.solid.weight;
            weight.set_mass(body.mass, true);
            weight.local_com = body.centre;
            // On the body they would be added to the collider's, which loses the least moment of a small prop.
            let collider = solid_collider(body.solid.hull.clone(), &body.surface)
                .mass_properties(weight.transform_by(&body.solid.hull.0.inverse()))
                .collision_groups(groups(PROPS, if body.is_solid { PROPS | OBSTACLES } else { OBSTACLES }))
                .active_hooks(if prop.mounts.is_empty() {
                    ActiveHooks::empty()
                } else {
                    ActiveHooks::FILTER_CONTACT_PAIRS
                });
            let builder = RigidBodyBuilder::new(kind).pose(stance.pose);
            let Entry { body: handle, collider, .. } = *self.insert(member, builder, Some(collider));
            self.labels.extend(
                collider.map(|it| (it, Label { member, identity: body.identity.clone(), mounts: prop.mounts.clone() })),
            );
            handle
        });
        if self.world.bodies[handle].body_type() != kind {
            self.world.bodies[handle].set_body_type(kind, true);
        }
        self.place(handle, &stance);
        if let Some(axle) = body.axle.as_ref().filter(|_| kind == RigidBodyType::Dynamic) {
            self.tell_axle(number, handle, axle, time);
        }
    }

    fn tell_axle(&mut self, number: usize, prop: RigidBodyHandle, axle: &Axle, time: f64) {
        let mount = self.known(Member::Mount(number)).map(|entry| entry.body).unwrap_or_else(|| {
            let kind =
                if axle.carriage.is_some() { RigidBodyType::KinematicVelocityBased } else { RigidBodyType::Fixed };
            let mount = self.insert(Member::Mount(number), RigidBodyBuilder::new(kind), None).body;
            let mut joint = rapier::RevoluteJointBuilder::new(axle.axis).local_anchor1(axle.at).local_anchor2(axle.at);
            if let Some(limits) = axle.limits {
                joint = joint.limits(limits);
            }
            if axle.spring > 0.0 || axle.damping > 0.0 {
                joint = joint.motor_model(rapier::MotorModel::ForceBased).motor_position(
                    axle.rest,
                    axle.spring,
                    axle.damping,
                );
            }
            self.world.insert_impulse_joint(mount, prop, joint);
            mount
        });
        self.place(mount, &axle.mount(time));
    }

    pub fn tell_obstacle(&mut self, number: u32, collider: &Collider, time: f64) {
        let member = Member::Obstacle(number);
        if self.entries.get(&member).is_some_and(|entry| entry.is_told)
            || (collider.carriage.is_none() && self.known(member).is_some())
        {
            return;
        }
        let (view, moves) = (collider.rigid_view(time), collider.carriage.is_some());
        let is_same =
            |entry: &Entry| entry.stretch.zip(view.stretch).is_some_and(|(old, new)| old.abs_diff_eq(new, 1e-6));
        if !self.known(member).is_some_and(|entry| is_same(entry)) {
            self.remove(member);
            let shape = collider
                .rigid_shape(time)
                .map(|it| solid_collider(it, &collider.surface).collision_groups(groups(OBSTACLES, PROPS)));
            let builder = if moves { RigidBodyBuilder::kinematic_velocity_based() } else { RigidBodyBuilder::fixed() };
            let entry = self.insert(member, builder, shape);
            entry.stretch = view.stretch;
            let label = entry
                .collider
                .map(|it| (it, Label { member, identity: collider.identity.clone(), mounts: Arc::new([]) }));
            self.labels.extend(label);
        }
        self.place(self.body(member), &Stance { pose: view.place, velocity: view.velocity, spin: view.spin });
    }

    fn remove(&mut self, member: Member) {
        let Some(entry) = self.entries.remove(&member) else { return };
        self.order.retain(|other| *other != member);
        entry.proxies.iter().for_each(|proxy| self.remove_proxy(proxy));
        entry.collider.iter().for_each(|collider| _ = self.labels.remove(collider));
        self.world.remove_body(entry.body);
    }

    pub fn step(&mut self, stride: &Stride) {
        let is_stale =
            |member: &Member| self.entries.get_mut(member).is_some_and(|entry| !std::mem::take(&mut entry.is_told));
        self.order
            .iter()
            .copied()
            .filter(is_stale)
            .collect::<Vec<_>>()
            .into_iter()
            .for_each(|member| self.remove(member));
        let (substeps, stiffness) = PROP_SUBSTEPS;
        // With no loads to start from, a stack would sag and spring back, and never settle.
        let awake = self
            .order
            .iter()
            .filter(|it| matches!(it, Member::Prop(_)) && self.world.bodies[self.body(**it)].is_dynamic())
            .count();
        let is_cold = !stride.is_impact && (self.impacts > 0 || awake > 2 * self.warm);
        self.warm = awake;
        let mut settings = rapier::IntegrationParameters {
            dt: stride.length,
            num_solver_iterations: if stride.is_impact { 1 } else { substeps },
            num_internal_pgs_iterations: if is_cold { awake.clamp(1, PROP_COLD_START) } else { 1 },
            num_internal_stabilization_iterations: if stride.is_impact { PROP_IMPACT.1 } else { 1 },
            // The impulses of an impact are no guide to those before it or after it.
            warmstart_coefficient: if stride.is_impact || self.impacts > 0 { 0.0 } else { 1.0 },
            warmstart_joints: true,
            normalized_prediction_distance: stride.margin,
            normalized_allowed_linear_error: 1e-3 * stride.scale,
            normalized_contact_recycle_distance: 2e-3 * stride.scale,
            normalized_max_corrective_velocity: 0.25 * stride.scale / stride.usual,
            normalized_max_linear_velocity: f64::MAX,
            max_ccd_substeps: 0,
            ..Default::default()
        };
        settings.contact_softness.natural_frequency = stiffness * substeps as f64 / stride.usual;
        settings.static_contact_softness = settings.contact_softness;
        (self.world.gravity, self.world.integration_parameters) = (DVec3::NEG_Y * stride.gravity, settings);
        self.world.step_with_events(&Filter(&self.labels), &());
        self.impacts = if stride.is_impact { self.impacts + 1 } else { 0 };
    }

    /// Those of the last step. Two props that press on each other have one each.
    pub fn loads(&self) -> Vec<Load> {
        let mut loads = Vec::new();
        for pair in self.world.narrow_phase.contact_pairs().filter(|pair| pair.has_any_active_contact()) {
            let [Some(first), Some(second)] = [pair.collider1, pair.collider2].map(|it| self.labels.get(&it)) else {
                continue;
            };
            let points = pair
                .solver_manifolds()
                .iter()
                .flat_map(|manifold| manifold.points.iter().map(move |point| (manifold, point)));
            let Some((manifold, point)) = points.max_by(|a, b| a.1.data.impulse.total_cmp(&b.1.data.impulse)) else {
                continue;
            };
            let place: Isometry = *self.world.colliders[pair.collider1].position();
            let point = place.transform_point(
                manifold.subshape_pos1().map_or(point.local_p1, |it| it.transform_point(point.local_p1)),
            );
            let number = |label: &Label| if let Member::Prop(number) = label.member { Some(number) } else { None };
            for (own, other, normal) in [(first, second, -manifold.data.normal), (second, first, manifold.data.normal)]
            {
                let (with, impulse) = (other.identity.clone(), pair.total_impulse_magnitude());
                let drift = self.world.bodies[self.body(other.member)].velocity_at_point(point);
                let load =
                    number(own).map(|prop| Load { prop, other: number(other), with, drift, point, normal, impulse });
                loads.extend(load.filter(|_| impulse > 0.0));
            }
        }
        loads
    }
}
