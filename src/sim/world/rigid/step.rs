//! One step of an island of props, on its own clock.

use super::RigidIsland;
use super::ball_contacts::{BallContact, Side};
use super::company::Company;
use super::prop::Activity;
use super::solver::{Load, Member, Solver, Stride};
use crate::collider::Bounds;
use crate::curve::search::after;
use crate::motion::stepped::Kinematics;
use crate::sim::record::Hit;
use crate::sim::world::ball::Calm;
use crate::sim::world::course::Line;
use crate::sim::world::island::Island;
use crate::sim::world::schedule::Task;
use crate::sim::world::{Stopped, World};
use crate::tuning::{
    AIR_STEP, CROWD_CALM, CROWD_DEEP_OVERLAP, CROWD_HALVINGS, CROWD_REACH, CROWD_STRAY, CROWD_STRIDE, HARD_IMPACT,
    LARGE_CROWD, LARGEST_GROUP, PROP_FALL, PROP_HALVINGS, PROP_IMPACT, PROP_IMPACT_ROUNDS, PROP_LEAST_BOUNCE,
    PROP_ROLLING_FRICTION, PROP_SKIN, PROP_STRIDE, SKIN, TICK,
};
use glam::DVec3;
use rustc_hash::{FxHashMap, FxHashSet};

/// How many of a crowd's steps cost as much as one of a prop or a ball in Rapier.
const COST: usize = 8;

/// What is about to move in an island, and how fast.
struct Plan {
    usual: f64,
    top_speed: f64,
    scale: f64,
    gravity: f64,
    /// The colliders that move near its balls, as for a crowd, and the numbers of those that move near its props.
    ball_movers: Vec<(usize, u32, f64)>,
    prop_movers: Vec<u32>,
}

/// The longest of a tick and its halves that is no longer than `most`, if it is halved no more than so often.
fn step_within(most: f64, halvings: u32) -> f64 {
    (0..=halvings)
        .map(|count| TICK / f64::from(1 << count))
        .find(|step| *step <= most)
        .unwrap_or(TICK / f64::from(1 << halvings))
}

impl World {
    /// Brings the island of some props and balls to `time`, and starts it on its next step.
    pub(in crate::sim::world) fn step_rigid(
        &mut self,
        time: f64,
        props: &[usize],
        balls: &[usize],
    ) -> Result<(), Stopped> {
        let mut company = self.gather_company(time, props, balls);
        for index in std::mem::take(&mut company.former_balls) {
            if self.balls[index].island != company.stamp {
                self.release(index, time)?;
            }
        }
        self.work.crowd_steps += COST * (company.props.len() + company.balls.len());
        self.check_work(company.balls.first().copied(), time)?;
        let mut island = self.poise(company.balls.clone(), time)?;
        island.members.iter().zip(&island.states).for_each(|(index, state)| self.renew_pockets(*index, state, time));
        if self.settle(&mut company, &mut island)? {
            return Ok(());
        }
        let mut solver = company.solver.take().map(|(_, solver)| solver).unwrap_or_default();
        let plan = self.plan_rigid(&company, &island);
        let travel = 2.0 * plan.top_speed * plan.usual;
        let mut contacts = self.ball_contacts(&company, &island, &plan.ball_movers, [travel, plan.usual]);
        let (length, is_impact) =
            time_impacts(&mut contacts, &plan, |ball| self.balls[ball].radius, island.members.len(), solver.impacts);
        let end = (time + length).max(after(time));
        let end = if self.epoch_end - end < PROP_IMPACT.0 * plan.usual { self.epoch_end } else { end };

        let mut hits = self.tell(&mut solver, &company, &island, &plan, end);
        let by_ball: Vec<&[BallContact]> = {
            let mut rest = &contacts[..];
            let own = |index: &usize| {
                rest.split_off(..rest.iter().take_while(|it| it.ball == *index).count()).unwrap_or_default()
            };
            island.members.iter().map(own).collect()
        };
        (island.members.iter().zip(&by_ball))
            .for_each(|(index, own)| solver.tell_contacts(*index, self.balls[*index].radius, own));
        let Plan { usual, scale, gravity, .. } = plan;
        solver.step(&Stride {
            length: end - time,
            usual,
            margin: PROP_SKIN * scale + travel,
            scale,
            gravity,
            is_impact,
        });

        let mut knocks = FxHashMap::default();
        for (place, own) in by_ball.into_iter().enumerate() {
            for (contact, impulse) in
                own.iter().zip(solver.impulses(island.members[place])).filter(|(_, impulse)| *impulse > 0.0)
            {
                match contact.is_impact {
                    true => solver.rebound(contact, island.inertias[place].radius, impulse),
                    false => solver.resist_rolling(contact, &island.inertias[place], impulse),
                }
                self.note_contact(contact, time, &mut hits, &mut knocks);
            }
        }
        if plan.top_speed > HARD_IMPACT || company.props.iter().any(|index| self.props.all[*index].body.rolls) {
            solver.loads().into_iter().for_each(|load| self.bear(&mut solver, &load, time, &mut knocks));
        }
        self.commit_rigid(company, &island, solver, end, [hits, knocks]);
        Ok(())
    }

    /// Puts to sleep what is calm, and says whether that is everything. Balls sleep only with the whole island.
    fn settle(&mut self, company: &mut Company, island: &mut Island) -> Result<bool, Stopped> {
        let time = company.time;
        for &index in &company.props {
            if self.props.all[index].is_calm(time) && self.next_stir(index, time) <= time + TICK {
                self.props.all[index].unsettle(time);
            }
        }
        let mut is_all_calm = company.props.iter().all(|index| self.props.all[*index].is_calm(time));
        for &index in &island.members {
            let ball = &mut self.balls[index];
            is_all_calm &= ball.calm.has_lasted(time, ball.radius, CROWD_CALM) && !ball.grows;
            let is_carried = |net: &std::sync::Arc<crate::collider::Collider>| {
                !net.is_still_from(time) && ball.pockets.iter().any(|pocket| pocket.key == net.identity.key)
            };
            is_all_calm &= !ball.body.ground.nets.iter().any(is_carried);
        }
        let is_restless =
            |index: usize| self.props.all[index].activity == Activity::Awake && !self.props.all[index].is_calm(time);
        let beside_restless = company.neighbours.iter().filter(|[_, other]| is_restless(*other)).map(|[own, _]| *own);
        let kept: FxHashSet<usize> = beside_restless.chain(company.touched.iter().copied()).collect();
        let sleeps = |index: &mut usize| is_all_calm || !(is_restless(*index) || kept.contains(index));
        for index in company.props.extract_if(.., sleeps).collect::<Vec<_>>() {
            self.props.all[index].sleep();
            self.enclose_prop(index);
            self.keep_watch(index, time);
        }
        if is_all_calm {
            self.sleep(island)?;
            for &index in &island.members {
                self.balls[index].island = 0;
                self.search_colliders(index, time, &[]);
                self.search_balls(index, time, |_| false);
            }
        }
        Ok(is_all_calm)
    }

    /// Chooses a step in which nothing goes far, or turns far.
    fn plan_rigid(&mut self, company: &Company, island: &Island) -> Plan {
        let (time, mut prop_movers, mut ball_movers) = (company.time, Vec::new(), Vec::new());
        let (mut for_props, mut for_balls, mut top_speed, mut scale, mut gravity) =
            (TICK, TICK, 0.0_f64, f64::INFINITY, 0.0);
        for &index in &company.props {
            let movers = self.movers_near_prop(index);
            let (prop, span) = (&self.props.all[index], [time, time + TICK]);
            let (stance, thickness) = (prop.stance(time), prop.body.solid.thickness);
            let mut speed = prop.body.top_speed(&stance);
            for number in movers {
                let (pace, bounds) = self.obstacles.pace_through(number, span);
                if bounds.meets(&prop.bounds) {
                    speed = speed.max(pace);
                    prop_movers.push(number);
                }
            }
            (gravity, top_speed, scale) = (prop.body.gravity, top_speed.max(speed), scale.min(thickness));
            let limits = [
                PROP_STRIDE.0 * thickness / speed,
                PROP_STRIDE.1 / stance.spin.length(),
                (PROP_FALL * thickness / gravity).sqrt(),
            ];
            for_props = limits.into_iter().fold(for_props, f64::min);
        }
        for (place, &index) in island.members.iter().enumerate() {
            let (ball, state) = (&self.balls[index], &island.states[place]);
            let region = Bounds::around(state.position, ball.radius * (1.0 + 2.0 * CROWD_REACH));
            self.surroundings[index].cover(&mut self.obstacles, ball, region);
            let mut speed = state.velocity.length();
            for number in self.surroundings[index].movers.clone() {
                let met = self.speed_if_met(index, state, number, [time, (time + TICK).min(self.epoch_end)]);
                speed = speed.max(met.unwrap_or_default());
                ball_movers.extend(met.map(|speed| (place, number, speed)));
            }
            let ball = &self.balls[index];
            (gravity, top_speed, scale) = (ball.body.air.gravity, top_speed.max(speed), scale.min(2.0 * ball.radius));
            let limits = [
                CROWD_STRIDE[0] * ball.radius / speed.max(state.spin.length() * ball.radius / 2.0),
                4.0 * AIR_STEP / ball.body.air.stiffness(state),
                (PROP_FALL * 2.0 * ball.radius / gravity).sqrt(),
            ];
            for_balls = limits
                .into_iter()
                .chain(ball.pockets.iter().map(|pocket| pocket.longest_step(speed)))
                .fold(for_balls, f64::min);
        }
        let usual = step_within(for_props, PROP_HALVINGS).min(step_within(for_balls, CROWD_HALVINGS));
        Plan { usual, top_speed: top_speed + gravity * usual, scale, gravity, ball_movers, prop_movers }
    }

    /// Tells the solver of all that is in the step. It returns the hits of balls on nets.
    fn tell(
        &mut self,
        solver: &mut Solver,
        company: &Company,
        island: &Island,
        plan: &Plan,
        end: f64,
    ) -> FxHashMap<usize, Vec<Hit>> {
        let (time, mut hits) = (company.time, FxHashMap::default());
        for &index in &company.props {
            let prop = &self.props.all[index];
            solver.tell_prop(index, prop, time);
            let (ground, first) = (&prop.body.ground, self.obstacles.first_of(&prop.body.ground));
            let mut still: Vec<u32> = ground.still_in(&prop.bounds).collect();
            still.sort_unstable();
            still
                .into_iter()
                .for_each(|place| solver.tell_obstacle(first + place, &ground.all()[place as usize], time));
        }
        for &[own, other] in &company.neighbours {
            if self.props.all[other].activity == Activity::Asleep && self.props.all[own].activity == Activity::Awake {
                solver.tell_prop(other, &self.props.all[other], time);
            }
        }
        for &number in &plan.prop_movers {
            let collider = &self.obstacles[number];
            if (collider.span[0]..collider.span[1]).contains(&after(time)) {
                solver.tell_obstacle(number, collider, after(time));
            }
        }
        for (place, &index) in island.members.iter().enumerate() {
            let mut state = island.states[place];
            hits.insert(index, self.brake_in_nets(index, &mut state, [time, end]));
            let air = &self.balls[index].body.air;
            let push = air.acceleration(state.velocity, state.spin) + DVec3::Y * air.gravity;
            solver.tell_ball(index, &island.inertias[place], &state, push);
        }
        hits
    }

    /// Notes that a contact of a ball has pushed. `hits` are by the number of a ball, and `knocks` by that of a prop.
    fn note_contact(
        &mut self,
        contact: &BallContact,
        time: f64,
        hits: &mut FxHashMap<usize, Vec<Hit>>,
        knocks: &mut FxHashMap<usize, Vec<Hit>>,
    ) {
        let own = self.balls[contact.ball].body.identity.clone();
        let is_simulated = matches!(contact.side, Side::Prop(_) | Side::Ball(_));
        let is_hit = contact.is_impact && contact.closing > HARD_IMPACT;
        let hit = |with: &crate::collider::Identity, normal| {
            is_hit.then(|| Hit { time, with: with.name.clone(), speed: contact.closing, normal })
        };
        let mut note = |index: usize, with: &crate::collider::Identity, normal: DVec3| {
            hits.entry(index).or_default().extend(hit(with, normal));
            let Some(recorder) = &mut self.recorders[index] else { return };
            recorder.add_acquaintance(time, with, is_simulated);
            if contact.gap < -CROWD_DEEP_OVERLAP * self.balls[index].radius {
                recorder.add_overlap(time, &with.name);
                self.balls[index].calm = Calm::since(time);
            }
        };
        note(contact.ball, &contact.with, contact.normal);
        match contact.side {
            Side::Ball(other) => note(other, &own, -contact.normal),
            Side::Prop(prop) => knocks.entry(prop).or_default().extend(hit(&own, -contact.normal)),
            Side::Still | Side::Moving => {}
        }
    }

    /// Notes a load that was a knock, and slows a round prop that rolls under it.
    fn bear(&self, solver: &mut Solver, load: &Load, time: f64, knocks: &mut FxHashMap<usize, Vec<Hit>>) {
        let prop = &self.props.all[load.prop];
        let velocity =
            |index: usize| self.props.all[index].body.velocity_at(&self.props.all[index].stance(time), load.point);
        let speed = (load.other.map_or(load.drift, velocity) - velocity(load.prop)).dot(load.normal);
        if speed > HARD_IMPACT {
            knocks.entry(load.prop).or_default().push(Hit {
                time,
                with: load.with.name.clone(),
                speed,
                normal: load.normal,
            });
        }
        if prop.body.rolls && prop.body.axle.is_none() && prop.activity == Activity::Awake {
            let body = &mut solver.world.bodies[solver.entries[&Member::Prop(load.prop)].body];
            let (spin, inertia) = (body.angvel(), body.mass_properties().effective_angular_inertia());
            let most = PROP_ROLLING_FRICTION * prop.body.surface.brake * prop.body.solid.thickness / 2.0 * load.impulse;
            body.apply_torque_impulse(
                -rapier3d_f64::utils::AngularInertiaOps::transform_vector(&inertia, spin).clamp_length_max(most),
                false,
            );
        }
    }

    fn commit_rigid(
        &mut self,
        company: Company,
        island: &Island,
        solver: Box<Solver>,
        end: f64,
        [mut hits, mut knocks]: [FxHashMap<usize, Vec<Hit>>; 2],
    ) {
        let Company { stamp, time, props, .. } = company;
        for &index in &props {
            let to = solver.stance(solver.body(Member::Prop(index)));
            self.props.all[index].start_step(end, to, knocks.remove(&index).unwrap_or_default());
            self.enclose_prop(index);
        }
        for (&index, from) in island.members.iter().zip(&island.states) {
            let stance = solver.stance(solver.body(Member::Ball(index)));
            let to = Kinematics { position: stance.pose.translation, velocity: stance.velocity, spin: stance.spin };
            let (ball, mut hits) = (&mut self.balls[index], hits.remove(&index).unwrap_or_default());
            hits.sort_by(|a, b| a.time.total_cmp(&b.time).then(b.speed.total_cmp(&a.speed)));
            ball.held.clear();
            if island.members.len() > LARGEST_GROUP {
                ball.crowding.join(time);
            }
            let stray = CROWD_STRAY[usize::from(island.members.len() > LARGE_CROWD)] * ball.radius;
            self.start_line(index, Line { span: [time, end], from: *from, to, hits, stray });
        }
        let marks: FxHashSet<usize> = island.members.iter().copied().collect();
        island.members.iter().for_each(|index| self.search_balls(*index, time, |other| marks.contains(&other)));
        let rank = [props.iter().min(), island.members.iter().min()].map(|first| first.copied().unwrap_or(usize::MAX));
        self.schedule.add(end, Task::Rigid(rank, stamp));
        self.props.islands.insert(stamp, RigidIsland { props, balls: island.members.clone(), start: time, solver });
    }
}

/// Marks the contacts that are impacts, and gives the length of the step and whether it is only for those.
///
/// A few balls have each impact at its true time: one step ends there, and the next is the impact. Many balls cannot
/// afford that, so each of their impacts is at the start or the end of the step that it falls in, whichever is nearer.
fn time_impacts(
    contacts: &mut Vec<BallContact>,
    plan: &Plan,
    radius: impl Fn(usize) -> f64,
    balls: usize,
    rounds: u32,
) -> (f64, bool) {
    let (usual, is_few) = (plan.usual, balls <= LARGEST_GROUP);
    let is_fast = |contact: &BallContact| contact.closing > PROP_LEAST_BOUNCE.max(2.0 * plan.gravity * usual);
    if rounds >= PROP_IMPACT_ROUNDS {
        return (usual, false);
    }
    let instant = if is_few { 4.0 * PROP_IMPACT.0 * usual } else { usual / 2.0 };
    for contact in contacts.iter_mut() {
        contact.is_impact =
            is_fast(contact) && contact.gap <= (contact.closing * instant).max(SKIN * radius(contact.ball));
    }
    let is_impact = is_few && contacts.iter().any(|contact| contact.is_impact);
    let soonest =
        contacts.iter().filter(|it| is_fast(it) && !it.is_impact).map(|it| it.gap / it.closing).fold(usual, f64::min);
    // Until its impact is due, a contact would only take away the speed that the impact should have.
    contacts.retain(|contact| contact.is_impact || !is_fast(contact));
    for contact in contacts.iter_mut().filter(|it| it.is_impact || (is_impact && it.gap <= SKIN * radius(it.ball))) {
        contact.gap = contact.gap.min(-1e-9 * radius(contact.ball));
    }
    (
        if is_impact {
            PROP_IMPACT.0 * usual
        } else if is_few {
            soonest
        } else {
            usual
        },
        is_impact,
    )
}
