//! One step of a crowd, on a fixed grid of times.
//!
//! Contacts are speculative: each may close its gap within the step, and no more. Those that would close fast bounce
//! first, one at a time, each at its own time within the step. The rest are solved together by projected Gauss-Seidel,
//! from the last step's loads. What overlap is left is then projected out.

use super::ball::Held;
use super::broad_phase::Volume;
use super::course::{Course, Line};
use super::island::{Island, absorb, limit_speed};
use super::schedule::Task;
use super::surroundings::Found;
use super::time_of_impact::Leg;
use super::{Stopped, World};
use crate::collider::{Bounds, Probe};
use crate::curve::search::{after, before};
use crate::motion::stepped::Kinematics;
use crate::sim::contact::{Contact, Gap, relax, separate};
use crate::sim::record::Hit;
use crate::tuning::{
    AIR_STEP, COLD_START, CROWD_ACCURACY, CROWD_CALM, CROWD_DEEP_OVERLAP, CROWD_ENERGY_SCALE, CROWD_HALVINGS,
    CROWD_IMPACT_PASSES, CROWD_ITERATIONS, CROWD_LEAST_BOUNCE, CROWD_REACH, CROWD_SEPARATION_PASSES, CROWD_SKIN,
    CROWD_SLOP, CROWD_STRAY, CROWD_STRIDE, DEEP_OVERLAP, HARD_IMPACT, LARGE_CROWD, LONELY_TIME, LONGEST_MOVE,
    PROBE_SLACK, SINKING, SQUEEZED_SPEED, TICK,
};
use glam::DVec3;

/// A crowd while it takes one step.
struct Crowd {
    island: Island,
    end: f64,
    /// The length of a whole step. This one is shorter if the last was cut short.
    usual: f64,
    /// Of its fastest ball, or of a collider that it meets.
    top_speed: f64,
    /// Of its fastest ball after the impacts and the fall, and before the lasting contacts act.
    free_speed: f64,
    /// Each moving collider that a member may meet, with that member's place and the collider's speed, by place.
    movers: Vec<(usize, u32, f64)>,
    /// The pairs of places that could touch by the end of the step.
    pairs: Vec<[u32; 2]>,
    contacts: Vec<Contact>,
    ends: Vec<Kinematics>,
    /// How far each ball gets beyond where its last velocity alone would take it, for having had another before.
    leads: Vec<DVec3>,
    hits: Vec<(usize, Hit)>,
    /// Whether an impact was with something that can give it energy.
    is_kicked: bool,
}

impl Crowd {
    fn length(&self) -> f64 {
        self.end - self.island.time
    }

    fn size(&self) -> usize {
        size_of_crowd(&self.island)
    }
}

/// 0 for a small crowd, which can afford to be solved more finely, and 1 for a large one.
fn size_of_crowd(island: &Island) -> usize {
    usize::from(island.members.len() > LARGE_CROWD)
}

impl World {
    pub(super) fn step_crowd(&mut self, island: Island) -> Result<(), Stopped> {
        let (time, mut is_calm) = (island.time, true);
        for (place, &index) in island.members.iter().enumerate() {
            let ball = &mut self.balls[index];
            if !ball.crowding.is_crowded || island.members.len() > 1 {
                ball.crowding.join(time);
            }
            is_calm &= ball.calm.has_lasted(time, ball.radius, CROWD_CALM) && !ball.grows;
            self.places[index] = place as u32;
        }
        if is_calm {
            self.sleep(&island)?;
            for &index in &island.members {
                self.search_colliders(index, time, &[]);
                self.search_balls(index, time, |_| false);
            }
        } else if let [only] = island.members[..]
            && time - self.balls[only].crowding.in_company > LONELY_TIME
        {
            self.balls[only].crowding.is_crowded = false;
            self.wake(only, time);
        } else {
            let mut crowd = self.plan(island);
            self.find_crowd_contacts(&mut crowd);
            self.bounce_crowd(&mut crowd);
            self.solve_crowd(&mut crowd);
            self.move_crowd(&mut crowd);
            self.commit_crowd(crowd);
        }
        Ok(())
    }

    /// Chooses a step in which no ball goes far, and nothing can pass through one.
    fn plan(&mut self, island: Island) -> Crowd {
        let (time, mut movers) = (island.time, Vec::new());
        let smallest = island.inertias.iter().map(|it| it.radius).fold(f64::INFINITY, f64::min);
        let stride = CROWD_STRIDE[size_of_crowd(&island)] * smallest;
        let mut top_speed = island.states.iter().map(|it| it.velocity.length_squared()).fold(0.0, f64::max).sqrt();
        let (mut stiffness, grid_end) = (0.0_f64, |step: f64| super::next_multiple(time, step));
        let tick = [time, grid_end(TICK).min(self.epoch_end)];
        for (place, &index) in island.members.iter().enumerate() {
            let (ball, state) = (&self.balls[index], &island.states[place]);
            let falling = ball.body.air.gravity * TICK;
            (top_speed, stiffness) = (top_speed.max(falling), stiffness.max(ball.body.air.stiffness(state)));
            let reach = ball.radius * (1.0 + CROWD_REACH);
            self.surroundings[index].cover(&mut self.obstacles, ball, Bounds::around(state.position, reach));
            for at in 0..self.surroundings[index].movers.len() {
                let number = self.surroundings[index].movers[at];
                if let Some(speed) = self.speed_if_met(index, state, number, tick) {
                    movers.push((place, number, speed));
                    top_speed = top_speed.max(if speed * TICK > stride { speed } else { 0.0 });
                }
            }
        }
        let is_short = |step: &f64| top_speed * step <= stride && stiffness * step <= 4.0 * AIR_STEP;
        let steps = || (0..=CROWD_HALVINGS).map(|halvings| TICK / f64::from(1 << halvings));
        let usual = steps().find(is_short).or(steps().next_back()).unwrap_or(TICK);
        let (count, end) = (island.members.len(), grid_end(usual).min(self.epoch_end));
        let (ends, leads) = (island.states.clone(), vec![DVec3::ZERO; count]);
        let (pairs, contacts) = (Vec::with_capacity(6 * count), Vec::with_capacity(5 * count));
        Crowd {
            island,
            end,
            usual,
            top_speed,
            free_speed: 0.0,
            movers,
            pairs,
            contacts,
            ends,
            leads,
            hits: Vec::new(),
            is_kicked: false,
        }
    }

    /// A collider's speed through a tick, unless that is high and it does not meet the ball then.
    pub(super) fn speed_if_met(
        &mut self,
        index: usize,
        state: &Kinematics,
        number: u32,
        [start, end]: [f64; 2],
    ) -> Option<f64> {
        let (speed, bounds) = self.obstacles.pace_through(number, [start, end]);
        let (ball, key) = (&self.balls[index], self.obstacles[number].identity.key);
        if bounds.distance(state.position) > ball.radius * (1.0 + CROWD_REACH) {
            return None;
        }
        if speed * TICK <= CROWD_STRIDE[1] * ball.radius / 2.0 || ball.held.iter().any(|held| held.other == key) {
            return Some(speed);
        }
        let to = Kinematics { position: state.position + state.velocity * (end - start), ..*state };
        let line = Course::Line(Line { span: [start, end], from: *state, to, hits: Vec::new(), stray: 0.0 });
        let poised = std::mem::replace(&mut self.balls[index].course, line);
        let leg = Leg::new(&self.balls[index], [start, end], SINKING, true, None);
        let met = leg.meets_mover(&mut self.obstacles, number, f64::INFINITY, &mut self.work.pieces);
        self.balls[index].course = poised;
        met.map(|_| speed)
    }

    /// The separate touches of a member with colliders. `movers` are its own.
    #[inline]
    pub(super) fn crowd_touches(
        &mut self,
        index: usize,
        probe: &Probe,
        movers: &[(usize, u32, f64)],
        length: f64,
        touches: &mut Vec<Found>,
    ) {
        touches.clear();
        let (ball, slack) = (&self.balls[index], PROBE_SLACK * probe.radius);
        self.work.pieces += self.surroundings[index].still_touches(&mut self.obstacles, ball, probe, slack, touches);
        for &(_, number, speed) in movers {
            let probe = Probe { margin: probe.margin + speed * length, ..*probe };
            self.work.pieces += self.obstacles.moving_touches(number, &probe, touches);
        }
        self.obstacles.keep_separate(probe, touches);
    }

    fn find_crowd_contacts(&mut self, crowd: &mut Crowd) {
        let (island, length, mut touches) = (&crowd.island, crowd.length(), Vec::new());
        let (stamp, time) = (self.balls[island.members[0]].stamp, after(island.time));
        island.members.iter().for_each(|index| self.marks[*index] = stamp);
        let travels: Vec<f64> = island.states.iter().map(|state| state.velocity.length() * length).collect();
        let furthest = 2.0 * crowd.top_speed * length;
        let mut movers = &crowd.movers[..];
        for (place, &index) in island.members.iter().enumerate() {
            let (centre, radius) = (island.states[place].position, island.inertias[place].radius);
            let own = movers.split_off(..movers.partition_point(|mover| mover.0 == place)).unwrap_or_default();
            let probe = Probe { centre, radius, margin: CROWD_SKIN * radius + travels[place], time };
            self.crowd_touches(index, &probe, own, length, &mut touches);
            crowd.contacts.extend(touches.iter().map(|found| self.collider_contact(island, place, found, time)));
            for &neighbour in self.broad_phase.neighbours(index) {
                let other = self.places[neighbour as usize] as usize;
                if self.marks[neighbour as usize] != stamp || other >= place {
                    continue;
                }
                let theirs = island.inertias[other].radius;
                let (square, touching) = (centre.distance_squared(island.states[other].position), radius + theirs);
                let touching = touching + CROWD_SKIN * radius.min(theirs);
                if square <= (touching + furthest) * (touching + furthest) {
                    crowd.pairs.push([place as u32, other as u32]);
                    let reach = touching + travels[place] + travels[other];
                    if square <= reach * reach {
                        crowd.contacts.push(self.pair_contact(island, [place, other], &island.states, time));
                    }
                }
            }
        }
        for contact in &crowd.contacts {
            let depth =
                if contact.other_ball().is_some() && crowd.size() > 0 { CROWD_DEEP_OVERLAP } else { DEEP_OVERLAP };
            if contact.gap < -depth * contact.radius() {
                self.note_overlap(island, contact);
            }
        }
    }

    /// Bounces the contacts that would close fast within the step. Each impact alone loses energy, so all of them do.
    fn bounce_crowd(&mut self, crowd: &mut Crowd) {
        let (length, gravity) = (crowd.length(), self.balls[crowd.island.members[0]].body.air.gravity);
        let slow = CROWD_LEAST_BOUNCE.max(2.0 * gravity * TICK);
        let Crowd { island, contacts, ends, leads, hits, .. } = crowd;
        for _ in 0..CROWD_IMPACT_PASSES {
            let mut has_bounced = false;
            for contact in contacts.iter_mut() {
                let closing = contact.closing(ends);
                // A ball that has no room would be struck for ever.
                if closing <= slow || contact.gap < -DEEP_OVERLAP * contact.radius() {
                    continue;
                }
                let wait = (gap_with(contact, leads) / closing).max(0.0);
                if wait >= length {
                    continue;
                }
                let places = [Some(contact.ball()), contact.other_ball()];
                places.into_iter().flatten().for_each(|place| leads[place] += ends[place].velocity * wait);
                crowd.is_kicked |= contact.is_driven();
                crowd.top_speed = crowd.top_speed.max(contact.material.kick);
                contact.bounce(ends, slow / 4.0);
                places.into_iter().flatten().for_each(|place| leads[place] -= ends[place].velocity * wait);
                self.note_push(island, contact);
                if closing > HARD_IMPACT {
                    hits.extend(self.hits_of(island, contact, island.time + wait, closing));
                }
                has_bounced = true;
            }
            if !has_bounced {
                break;
            }
        }
    }

    fn solve_crowd(&mut self, crowd: &mut Crowd) {
        let (length, size) = (crowd.length(), crowd.size());
        let Crowd { island, contacts, ends, leads, .. } = crowd;
        for (index, end) in island.members.iter().zip(ends.iter_mut()) {
            end.velocity += self.balls[*index].body.air.acceleration(end.velocity, end.spin) * length;
        }
        crowd.free_speed = ends.iter().map(|end| end.velocity.length_squared()).fold(0.0, f64::max).sqrt();
        let (mut earlier, share) = (Vec::with_capacity(contacts.len()), (length / crowd.usual).min(1.0));
        for contact in contacts.iter_mut() {
            contact.leeway = (gap_with(contact, leads) / length).max(0.0);
            let key = self.identity_of(island, contact.other).key;
            let held =
                self.balls[island.members[contact.ball()]].held_against(key, contact.normal).map(|held| held.force);
            held.into_iter().for_each(|force| contact.warm_start(ends, force.times(length)));
            earlier.push((key, held));
        }
        let is_cold = island.members.iter().all(|index| island.time - self.balls[*index].launch.0 < COLD_START.0);
        let iterations = if is_cold { COLD_START.1 } else { CROWD_ITERATIONS[size] };
        relax(contacts, CROWD_ACCURACY, iterations, |contact| contact.solve(ends));

        island.members.iter().for_each(|index| self.balls[*index].held.clear());
        for (contact, (other, held)) in contacts.iter().zip(earlier).filter(|(contact, _)| contact.load.normal > 0.0) {
            // A step that was cut short counts for only its share of the next one's first guess.
            let force =
                contact.load.times(crowd.usual.max(length).recip()).plus(&held.unwrap_or_default().times(1.0 - share));
            self.balls[island.members[contact.ball()]].held.push(Held { other, normal: contact.normal, force });
            if held.is_none() {
                self.note_push(island, contact);
            }
        }
    }

    fn move_crowd(&mut self, crowd: &mut Crowd) {
        let (length, size, time) = (crowd.length(), crowd.size(), before(crowd.end).max(after(crowd.island.time)));
        let Crowd { island, contacts, ends, leads, .. } = crowd;
        let mut is_held = vec![false; ends.len()];
        for contact in contacts.iter().filter(|contact| contact.load.normal > 0.0) {
            [contact.ball()].into_iter().chain(contact.other_ball()).for_each(|place| is_held[place] = true);
        }
        let kick = contacts.iter().map(|contact| contact.drift.velocity.length_squared()).fold(0.0, f64::max).sqrt();
        // What is driven has no bound on its energy, so there a squeeze may not build on the speed that the last one gave.
        let most =
            if kick > 0.0 { crowd.free_speed.max(SQUEEZED_SPEED * kick) } else { SQUEEZED_SPEED * crowd.top_speed };
        let mut radii = Vec::with_capacity(ends.len());
        for (place, end) in ends.iter_mut().enumerate() {
            let ball = &self.balls[island.members[place]];
            let mut travel = leads[place] + end.velocity * length;
            if is_held[place] {
                limit_speed(end, &island.states[place], ball.radius, most);
            } else {
                travel -= ball.body.air.acceleration(end.velocity, end.spin) * (length * length / 2.0);
            }
            end.position += travel.clamp_length_max(LONGEST_MOVE * ball.radius);
            radii.push(ball.radius_at(time));
        }

        let (mut gaps, mut touches, mut movers, slop) = (Vec::new(), Vec::new(), &crowd.movers[..], CROWD_SLOP[size]);
        for (place, (end, &radius)) in ends.iter().zip(&radii).enumerate() {
            let own = movers.split_off(..movers.partition_point(|mover| mover.0 == place)).unwrap_or_default();
            // This margin is wide enough for the next step to start from what is found.
            let margin = 2.0 * CROWD_SKIN * radius + end.velocity.length() * crowd.usual;
            self.crowd_touches(
                island.members[place],
                &Probe { centre: end.position, radius, margin, time },
                own,
                0.0,
                &mut touches,
            );
            gaps.extend(touches.iter().map(|Found { piece, touch, .. }| {
                let (ball, width) = (place as u32, touch.gap + CROWD_SLOP[0] * radius);
                Gap {
                    ball,
                    other_ball: None,
                    normal: touch.normal,
                    width,
                    radius,
                    is_drawn: false,
                    is_firm: piece.is_some(),
                }
            }));
        }
        for &[ball, other] in &crowd.pairs {
            let [own, theirs] = [ball, other].map(|place| radii[place as usize]);
            let (offset, radius) = (ends[ball as usize].position - ends[other as usize].position, own.min(theirs));
            let reach = own + theirs + CROWD_SKIN * radius + (crowd.top_speed * length).min(CROWD_REACH * radius) / 2.0;
            if offset.length_squared() < reach * reach {
                let (normal, width) = (offset.normalize_or(DVec3::Y), offset.length() - own - theirs + slop * radius);
                gaps.push(Gap {
                    ball,
                    other_ball: Some(other),
                    normal,
                    width,
                    radius,
                    is_drawn: false,
                    is_firm: false,
                });
            }
        }
        let mut shifts = vec![DVec3::ZERO; ends.len()];
        separate(&gaps, &mut shifts, &radii, slop / 2.0, CROWD_SEPARATION_PASSES[size]);
        for (end, shift) in ends.iter_mut().zip(shifts) {
            end.position += shift;
            absorb(&mut end.velocity, shift, length);
        }

        let [of_motion, of_height] = self.energy(island, ends).to_array();
        let allowed = self.energy(island, &island.states).element_sum() - of_height;
        if of_motion > allowed && of_motion > 0.0 && !crowd.is_kicked && !self.is_driven(island, contacts) {
            let scale = (allowed / of_motion).max(CROWD_ENERGY_SCALE).sqrt();
            ends.iter_mut().for_each(|end| (end.velocity, end.spin) = (end.velocity * scale, end.spin * scale));
        }
    }

    #[inline]
    pub(super) fn start_line(&mut self, index: usize, line: Line) {
        let (ball, &Line { span: [time, end], from, to, .. }) = (&mut self.balls[index], &line);
        (ball.course, ball.due, ball.leg_end) = (Course::Line(line), end, end);
        // Its volume reaches a tick further, so that the next step knows what is ahead of it.
        let (ahead, reach) = (to.position + to.velocity * TICK, ball.radius_at(end) * (1.0 + CROWD_REACH / 2.0));
        let (centre, half) = (from.position.midpoint(ahead), from.position.distance(ahead) / 2.0);
        let needed = Volume { centre, radius: reach + half.max(centre.distance(to.position)) };
        self.add_footprint(index, time, Bounds::around(centre, needed.radius + reach * CROWD_REACH));
        self.enclose(index, needed, reach * CROWD_REACH / 3.0 + half);
    }

    fn commit_crowd(&mut self, mut crowd: Crowd) {
        let (time, size) = (crowd.island.time, crowd.size());
        crowd.hits.sort_by(|a, b| b.0.cmp(&a.0).then(b.1.time.total_cmp(&a.1.time)));
        for (place, &index) in crowd.island.members.iter().enumerate() {
            let (ball, from, to) = (&mut self.balls[index], crowd.island.states[place], crowd.ends[place]);
            let hits = std::iter::from_fn(|| crowd.hits.pop_if(|(own, _)| *own == place)).map(|(_, hit)| hit).collect();
            let line = Line { span: [time, crowd.end], from, to, hits, stray: CROWD_STRAY[size] * ball.radius };
            self.start_line(index, line);
        }
        let stamp = self.balls[crowd.island.members[0]].stamp;
        let marks = std::mem::take(&mut self.marks);
        crowd.island.members.iter().for_each(|index| self.search_balls(*index, time, |other| marks[other] == stamp));
        self.marks = marks;
        self.schedule.add(crowd.end, Task::Crowd(crowd.island.members, stamp));
    }
}

/// A contact's gap, less what the balls' leads will close of it.
#[inline]
fn gap_with(contact: &Contact, leads: &[DVec3]) -> f64 {
    let own = leads[contact.ball()];
    contact.gap + contact.normal.dot(contact.other_ball().map_or(own, |other| own - leads[other]))
}
