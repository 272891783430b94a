//! One short step of a small group: balls that press on each other, on several contacts, or on what curves or moves.
//!
//! The contacts are found where the step should end. Their impulses act along the mean of the first and last normals,
//! and must leave nothing closing at the end. That turns a ball round a curve with no loss, is exact for a steady
//! acceleration, and needs no answer to how several contacts share a load.

use super::{Before, Group};
use crate::collider::Probe;
use crate::curve::search::{after, before, instant};
use crate::motion::stepped::{Kinematics, Step};
use crate::sim::contact::{Contact, Gap, relax, separate};
use crate::sim::world::ball::Held;
use crate::sim::world::course::Course;
use crate::sim::world::island::{absorb, limit_speed};
use crate::sim::world::{World, next_multiple};
use crate::tuning::{
    ABRUPT_RELEASE, AIR_STEP, CONCAVE_TURN, CONTACT_MARGIN, CONTACT_TURN, CURVE_STRIDE, DEAD_STILL, ENERGY_SCALES,
    FALLING_STEP, GROUP_ACCURACY, GROUP_ITERATIONS, GROUP_SEPARATION, JAM, LEAST_BOUNCE, NEW_CONTACT, SAME_CONTACT,
    SEPARATION_PASSES, SHORTEST_STEP, SKIN, SQUEEZED_SPEED, STALL, STRIDE, TICK, UNCONVERGED,
};
use glam::DVec3;

/// A step, as it is foreseen.
struct Trial {
    length: f64,
    /// Where the balls should be after it.
    ends: Vec<Kinematics>,
    /// The contacts there, each with the normal that it had at the start if it was touching then.
    contacts: Vec<Contact>,
    first_normals: Vec<Option<DVec3>>,
}

impl World {
    /// Gives each member its next step. Only the colliders that a member already touches take part in it.
    pub(super) fn step_group(&mut self, group: &Group) {
        /// A step is shortened so many times at most, to end at an impact or to follow a curve.
        const SHORTENINGS: usize = 6;
        self.forget_other_steps(group);
        let (usual, latest) = (self.usual_length(group), self.latest_end(group));
        let (time, mut length, mut tries) = (group.island.time, self.first_length(group, usual), 0);
        loop {
            let end = (time + length.max(100.0 * instant(time))).min(latest);
            let mut trial = self.look_ahead(group, end);
            (length, tries) = (shortened(group, &trial), tries + 1);
            if length < trial.length && tries < SHORTENINGS {
                continue;
            }
            let guesses: Vec<DVec3> = trial.ends.iter().map(|end| end.position).collect();
            let has_converged = self.solve_velocities(group, &mut trial);
            if trial.length > usual * SHORTEST_STEP && self.lets_go_abruptly(group, &trial) {
                length = trial.length / 2.0;
                continue;
            }
            self.solve_positions(group, &mut trial, &guesses, has_converged);
            return self.commit(group, &trial, end, has_converged);
        }
    }

    /// Gives a first guess to the balls that were not in a short step before.
    fn forget_other_steps(&mut self, Group { island, contacts, before, .. }: &Group) {
        for (place, &index) in island.members.iter().enumerate() {
            let (ball, state) = (&mut self.balls[index], &island.states[place]);
            if !matches!(before[place], Before::Stepping) {
                ball.held.clear();
                ball.next_length = f64::INFINITY;
                let is_held = contacts.iter().any(|it| it.ball() == place || it.other_ball() == Some(place));
                ball.acceleration =
                    if is_held { DVec3::ZERO } else { ball.body.air.acceleration(state.velocity, state.spin) };
            }
        }
    }

    /// The step that suits balls of this size.
    fn usual_length(&self, group: &Group) -> f64 {
        let balls = group.island.members.iter().map(|index| &self.balls[*index]);
        balls.map(|ball| FALLING_STEP * (ball.radius / ball.body.air.gravity).sqrt()).fold(TICK, f64::min)
    }

    /// The next time at which the epoch ends, or something in the group turns a corner.
    fn latest_end(&mut self, Group { island, touches, .. }: &Group) -> f64 {
        let soon = after(island.time) + STALL / 10.0;
        let keys = island.members.iter().map(|index| self.balls[*index].body.growth_from(island.time).1);
        let end = keys.fold(self.epoch_end, f64::min);
        touches
            .iter()
            .flatten()
            .filter_map(|it| self.obstacles.pace(it.collider, soon))
            .fold(end, |end, it| end.min(it.end))
    }

    fn first_length(&mut self, group: &Group, usual: f64) -> f64 {
        let (island, mut length) = (&group.island, usual);
        for ((index, state), touches) in island.members.iter().zip(&island.states).zip(&group.touches) {
            let paces = touches.iter().filter_map(|found| self.obstacles.pace(found.collider, after(island.time)));
            let (speed, ball) =
                (paces.map(|pace| pace.speed).fold(state.velocity.length(), f64::max), &self.balls[*index]);
            length = length.min(AIR_STEP / ball.body.air.stiffness(state));
            if group.is_lone() && group.is_on_curve() {
                // Its steps keep to a grid of times. Then their errors are smooth in its launch, whatever has cut one short.
                let longest = length.min(CURVE_STRIDE * ball.radius / speed);
                let step = libm::scalbn(TICK, libm::frexp(longest / TICK).1 - 1);
                return next_multiple(island.time, step) - island.time;
            }
            length = length.min(ball.next_length.max(usual * SHORTEST_STEP)).min(STRIDE * ball.radius / speed);
        }
        length
    }

    /// Finds where the balls should be at `end`, and their contacts there.
    fn look_ahead(&mut self, group: &Group, end: f64) -> Trial {
        let (island, length, time) =
            (&group.island, end - group.island.time, before(end).max(after(group.island.time)));
        let mut trial = Trial { length, ends: island.states.clone(), contacts: Vec::new(), first_normals: Vec::new() };
        let mut touches = Vec::new();
        for (place, &index) in island.members.iter().enumerate() {
            let (ball, state, own) = (&self.balls[index], &mut trial.ends[place], &group.touches[place]);
            let velocity = state.velocity + ball.acceleration * length;
            (state.position, state.velocity) = (state.position + state.velocity.midpoint(velocity) * length, velocity);
            let radius = ball.radius_at(time);
            let probe = Probe { centre: state.position, radius, margin: CONTACT_MARGIN * radius, time };
            touches.clear();
            self.work.pieces +=
                self.surroundings[index].still_touches(&mut self.obstacles, ball, &probe, 0.0, &mut touches);
            touches.retain(|found| own.iter().any(|it| it.collider == found.collider));
            for mover in own.chunk_by(|a, b| a.collider == b.collider).filter(|it| it[0].piece.is_none()) {
                self.work.pieces += self.obstacles.moving_touches(mover[0].collider, &probe, &mut touches);
            }
            self.obstacles.keep_separate(&probe, &mut touches);
            trial.contacts.extend(touches.iter().map(|found| self.collider_contact(island, place, found, time)));
        }
        trial.first_normals.resize(trial.contacts.len(), None);
        for start in &group.contacts {
            let normal = self.is_touching(group, start).then_some(start.normal);
            if let Some(other) = start.other_ball() {
                trial.contacts.push(self.pair_contact(island, [start.ball(), other], &trial.ends, time));
                trial.first_normals.push(normal);
            } else {
                let ends = trial.contacts.iter().zip(&mut trial.first_normals);
                let free =
                    ends.filter(|(end, taken)| taken.is_none() && carries_on(start, end, &island.states, length));
                let likeness = |contact: &Contact| contact.normal.dot(start.normal);
                free.max_by(|a, b| likeness(a.0).total_cmp(&likeness(b.0)))
                    .into_iter()
                    .for_each(|(_, it)| *it = normal);
            }
        }
        trial
    }

    /// Puts in the trial the velocities and the spins that its contacts allow, and says whether they converged.
    fn solve_velocities(&self, group: &Group, Trial { length, ends, contacts, first_normals }: &mut Trial) -> bool {
        let (island, length) = (&group.island, *length);
        for (contact, first) in contacts.iter_mut().zip(first_normals.iter()) {
            match first {
                Some(first) => contact.axis = (first + contact.normal).normalize_or(*first),
                None => contact.leeway = (contact.closing(ends) + contact.gap / length).max(0.0),
            }
        }
        for ((index, state), end) in island.members.iter().zip(&island.states).zip(ends.iter_mut()) {
            let pull = self.balls[*index].body.air.acceleration(state.velocity.midpoint(end.velocity), state.spin);
            end.velocity = state.velocity + pull * length;
        }
        for (contact, first) in contacts.iter_mut().zip(first_normals.iter()) {
            let (ball, other) = (&self.balls[island.members[contact.ball()]], self.identity_of(island, contact.other));
            if let Some(held) = first.and_then(|normal| ball.held_against(other.key, normal)) {
                contact.warm_start(ends, held.force.times(length));
            }
        }
        let tolerance = GROUP_ACCURACY[usize::from(!group.is_lone())];
        let residual = relax(contacts, tolerance, GROUP_ITERATIONS, |contact| contact.solve(ends));
        for own in contacts.chunk_by(|a, b| a.ball == b.ball).filter(|own| is_jammed(own)) {
            let end = &mut ends[own[0].ball()];
            (end.velocity, end.spin) = (DVec3::ZERO, DVec3::ZERO);
        }
        residual < UNCONVERGED
    }

    /// Whether a lone ball runs off an edge in this step. When it does so decides where it lands.
    fn lets_go_abruptly(&self, group: &Group, trial: &Trial) -> bool {
        let ball = &self.balls[group.island.members[0]];
        let last: f64 = ball.held.iter().map(|held| held.force.normal / ball.body.mass).sum();
        let is_free = |contact: &Contact| contact.load.normal == 0.0 && contact.closing(&trial.ends) < 0.0;
        // On a curve its steps are short already, and halving them would make the motion jump with the launch.
        group.is_lone()
            && !group.is_on_curve()
            && last * trial.length > ABRUPT_RELEASE
            && trial.contacts.iter().all(is_free)
    }

    /// Moves the balls, and takes up the little by which that leaves them in or off their contacts.
    fn solve_positions(&self, group: &Group, trial: &mut Trial, guesses: &[DVec3], has_converged: bool) {
        let (island, Trial { length, ends, contacts, .. }) = (&group.island, trial);
        if !has_converged {
            let drifts = contacts.iter().map(|contact| contact.drift.velocity);
            let fastest =
                island.states.iter().map(|it| it.velocity).chain(drifts).map(DVec3::length).fold(0.0, f64::max);
            for ((end, start), inertia) in ends.iter_mut().zip(&island.states).zip(&island.inertias) {
                limit_speed(end, start, inertia.radius, SQUEEZED_SPEED * fastest + LEAST_BOUNCE);
            }
        }
        for (end, state) in ends.iter_mut().zip(&island.states) {
            end.position = state.position + state.velocity.midpoint(end.velocity) * *length;
        }
        let (at_start, unshifted) = (self.energy(island, &island.states).element_sum(), self.energy(island, ends));
        let mut gaps: Vec<Gap> = Vec::with_capacity(contacts.len());
        for own in contacts.chunk_by(|a, b| a.ball == b.ball) {
            // More than three contacts with colliders cannot all be drawn shut, and trying would make the ball tremble.
            let is_drawn = own.iter().filter(|it| it.load.normal > 0.0 && it.other_ball().is_none()).count() <= 3;
            gaps.extend(own.iter().map(|contact| self.gap_of(contact, is_drawn && contact.load.normal > 0.0)));
        }
        // The gaps were measured at the guesses.
        let misses: Vec<DVec3> = ends.iter().zip(guesses).map(|(end, guess)| end.position - guess).collect();
        gaps.iter_mut().for_each(|gap| gap.width = gap.after(&misses));
        let mut shifts = vec![DVec3::ZERO; ends.len()];
        separate(
            &gaps,
            &mut shifts,
            &island.radii(),
            GROUP_SEPARATION[usize::from(!group.is_lone())],
            SEPARATION_PASSES,
        );
        for (end, shift) in ends.iter_mut().zip(shifts) {
            end.position += shift;
            if !has_converged {
                absorb(&mut end.velocity, shift, *length / 2.0);
            }
        }

        // Where nothing drives the group, what the shifts did to its height is paid for from its speed.
        let [of_motion, of_height] = self.energy(island, ends).to_array();
        if of_motion > 0.0 && !self.is_driven(island, contacts) {
            let kept = unshifted.element_sum().min(at_start);
            // What a lone ball lost in this step pays first. A heap must go on losing, or it would never settle.
            let allowed = if group.is_lone() { (of_motion + of_height).max(kept).min(at_start) } else { kept };
            // It is never stopped dead, or rounding could put it to sleep just as it starts down a slope. Only speed
            // that impulses made up, where they had not converged, is taken back whole.
            let affordable = (at_start - unshifted.y).max(0.0) + 1e4 * f64::EPSILON * at_start.abs();
            let least = ENERGY_SCALES[0] * (affordable / of_motion).min(1.0);
            let most = if has_converged { ENERGY_SCALES[1] } else { 1.0 };
            let scale = ((allowed - of_height) / of_motion).clamp(least, most).sqrt();
            ends.iter_mut().for_each(|end| (end.velocity, end.spin) = (end.velocity * scale, end.spin * scale));
        }
    }

    fn commit(&mut self, Group { island, .. }: &Group, trial: &Trial, end: f64, has_converged: bool) {
        let loaded = || trial.contacts.iter().filter(|contact| contact.load.normal > 0.0);
        for contact in loaded() {
            let key = self.identity_of(island, contact.other).key;
            if self.balls[island.members[contact.ball()]].held.iter().all(|held| held.other != key) {
                self.note_push(island, contact);
            }
        }
        // A step that was cut to almost nothing says nothing of the next.
        let is_telling = trial.length > STALL / 10.0 || island.members.iter().all(|it| self.balls[*it].held.is_empty());
        for ((&index, state), last) in island.members.iter().zip(&island.states).zip(&trial.ends) {
            let ball = &mut self.balls[index];
            (ball.course, ball.due) = (Course::Short(Step::through((island.time, *state), None, (end, *last))), end);
            ball.was_still = state.velocity.length() < DEAD_STILL && trial.length > 10.0 * STALL;
            if !has_converged {
                ball.crowding.note_step(true);
            }
            if is_telling {
                // A step that stops a slow contact is a jolt, which is not kept up.
                let usual = 4.0 * ball.body.air.gravity + last.velocity.length_squared() / ball.radius;
                ball.acceleration = ((last.velocity - state.velocity) / trial.length).clamp_length_max(usual);
                ball.next_length = if end < self.epoch_end { 2.0 * trial.length } else { ball.next_length };
                ball.held.clear();
            }
        }
        for contact in loaded().filter(|_| is_telling) {
            let (other, force) =
                (self.identity_of(island, contact.other).key, contact.load.times(trial.length.recip()));
            self.balls[island.members[contact.ball()]].held.push(Held { other, normal: contact.normal, force });
        }
    }
}

/// A length that stops at the first new impact, and in which no contact turns too far.
fn shortened(group: &Group, Trial { length, ends, contacts, first_normals }: &Trial) -> f64 {
    let furthest = CONTACT_TURN[usize::from(!group.is_lone())];
    let limit = |(end, first): (&Contact, &Option<DVec3>)| match (first, end.closing(ends)) {
        (Some(first), _) => Some(first.distance(end.normal))
            // In a spout that it only just fits, contacts swing round however little the ball moves.
            .filter(|turn| *turn > furthest && length * end.travel(ends).length() > SKIN * end.radius())
            // A length in proportion to the turn would make each step hang on the last, and the motion on the rounding.
            .map(|turn| libm::scalbn(*length, -libm::frexp(turn / furthest).1)),
        (None, closing) => (closing > LEAST_BOUNCE && end.gap < -NEW_CONTACT * end.radius())
            .then(|| (length + end.gap / closing).max(length / 16.0)),
    };
    contacts.iter().zip(first_normals).filter_map(limit).fold(*length, f64::min)
}

/// Whether `end` is the contact `start`, a step later. A collider that turns up into a ball's way at a crease makes a
/// new contact, and so an impact.
fn carries_on(start: &Contact, end: &Contact, states: &[Kinematics], length: f64) -> bool {
    let turn = end.normal - start.normal - start.drift.spin.cross(start.normal) * length;
    let is_one_sheet = start.sheet.is_some() && (start.sheet, start.other) == (end.sheet, end.other);
    start.ball == end.ball
        && end.other_ball().is_none()
        && start.normal.dot(end.normal) > SAME_CONTACT
        && (is_one_sheet || turn.dot(start.travel(states).normalize_or_zero()) > -CONCAVE_TURN)
}

/// Whether still colliders grip a ball from all round, as a spout does. Such impulses nearly cancel, so it would take
/// thousands of iterations to find that the ball cannot move. The contacts are all of one ball.
fn is_jammed(contacts: &[Contact]) -> bool {
    let gripping = || contacts.iter().filter(|it| it.load.normal > 0.0 && it.other_ball().is_none() && !it.is_driven());
    if contacts.len() < 3 || gripping().count() < 3 {
        return false;
    }
    let net: DVec3 = gripping().map(|contact| contact.axis * contact.load.normal).sum();
    // The two sides of a narrow groove cancel too, but leave it free to roll along.
    let surrounds = gripping().any(|a| gripping().any(|b| a.axis.cross(b.axis).length() > JAM.1));
    net.length() < JAM.0 * gripping().map(|contact| contact.load.normal).sum::<f64>() && surrounds
}
