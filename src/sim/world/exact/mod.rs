//! The exact solver, for a lone ball or a small group. Every impact is at its true time, and the motion is smooth in the
//! launch for as long as the same things happen in the same order.

mod group;
mod lone;
mod nudged;
mod support;
mod support_events;

pub(super) use lone::Rattle;
pub(super) use support::Support;

use super::course::Course;
use super::island::Island;
use super::surroundings::Found;
use super::{Stopped, World};
use crate::collider::Probe;
use crate::curve::search::after;
use crate::sim::contact::{Contact, Other};
use crate::tuning::{
    CALM, CONTACT_MARGIN, DEAD_STILL, DEEP_OVERLAP, HARD_IMPACT, LARGEST_GROUP, LEAST_BOUNCE, PROBE_SLACK, SKIN, TICK,
    TOUCHING_GAP,
};
use lone::Sequel;

/// What a ball was doing before its island was gathered.
#[derive(Clone, Copy)]
#[expect(
    clippy::large_enum_variant,
    reason = "the large one is the usual one, and a box would cost an allocation a step"
)]
enum Before {
    Stepping,
    /// It had come to the end of an exact step, with no event.
    Striding(Sequel),
    Other,
}

/// An island of balls that stay in contact, with those contacts.
struct Group {
    island: Island,
    contacts: Vec<Contact>,
    /// For each member, what it was doing, and its touches that last, whether or not they are hidden.
    before: Vec<Before>,
    touches: Vec<Vec<Found>>,
}

/// Whether a contact must be held through the next step, since it will not be met as an impact.
fn lasts(gap: f64, closing: f64, radius: f64) -> bool {
    let skin = SKIN * radius;
    let is_slow =
        closing.abs() < LEAST_BOUNCE && gap <= skin + LEAST_BOUNCE * TICK * f64::from(u8::from(closing > 0.0));
    is_slow || gap < -skin || (gap <= skin && closing > 0.0)
}

impl World {
    pub(super) fn solve_exactly(&mut self, members: Vec<usize>, time: f64) -> Result<(), Stopped> {
        let before: Vec<(usize, Before)> = members.iter().map(|index| (*index, self.before(*index, time))).collect();
        let island = self.poise(members, time)?;
        let of = |index: &usize| before.iter().find(|(own, _)| own == index).map_or(Before::Other, |(_, it)| *it);
        let mut whole = Group {
            before: island.members.iter().map(of).collect(),
            island,
            contacts: Vec::new(),
            touches: Vec::new(),
        };
        self.find_contacts(&mut whole);
        self.bounce(&mut whole);
        self.keep_lasting(&mut whole);

        let (members, mut stepped, mut pairs) = (whole.island.members.clone(), Vec::new(), Vec::new());
        for mut group in whole.split() {
            if group.island.members.len() > LARGEST_GROUP {
                self.hand_to_crowd(&group.island);
            } else if !self.stride_alone(&mut group)? && !self.fall_asleep(&group)? {
                self.step_group(&group);
                let Group { island, contacts, touches, .. } = &group;
                stepped.extend(
                    island
                        .members
                        .iter()
                        .zip(touches)
                        .flat_map(|(ball, all)| all.iter().map(|it| (*ball, it.collider))),
                );
                pairs.extend(
                    contacts.iter().filter_map(|it| Some([it.ball(), it.other_ball()?].map(|it| island.members[it]))),
                );
            }
        }
        let is_on_course = |world: &Self, index: usize| !matches!(world.balls[index].course, Course::Poised(_));
        for &index in &members {
            if is_on_course(self, index) {
                let own: Vec<u32> = stepped.iter().filter(|(ball, _)| *ball == index).map(|(_, it)| *it).collect();
                self.search_colliders(index, time, &own);
                // Those that come later in this list have not begun their legs, and will find this one.
                self.search_balls(index, time, |other| pairs.contains(&[index.min(other), index.max(other)]));
            }
        }
        Ok(())
    }

    fn before(&self, index: usize, time: f64) -> Before {
        let ball = &self.balls[index];
        match &ball.course {
            Course::Exact { step, support, .. } => Before::Striding(Sequel::of(ball, step, support.as_ref(), time)),
            Course::Short(_) => Before::Stepping,
            Course::Poised(_) if !ball.held.is_empty() => Before::Stepping,
            Course::Poised(_) | Course::Asleep(_) | Course::Line(_) => Before::Other,
        }
    }

    fn probe_of(&self, island: &Island, place: usize) -> Probe {
        let (centre, radius) = (island.states[place].position, island.inertias[place].radius);
        Probe { centre, radius, margin: CONTACT_MARGIN * radius, time: after(island.time) }
    }

    fn find_contacts(&mut self, group: &mut Group) {
        let island = &group.island;
        for (place, &index) in island.members.iter().enumerate() {
            let (probe, mut touches) = (self.probe_of(island, place), Vec::new());
            // The last step's probe serves again if it looked as far. Any other need find only what touches.
            let (probe, slack) = match group.before[place] {
                Before::Stepping => (probe, PROBE_SLACK * probe.radius),
                Before::Striding(_) | Before::Other => (Probe { margin: SKIN * probe.radius, ..probe }, 0.0),
            };
            let (surroundings, obstacles) = (&mut self.surroundings[index], &mut self.obstacles);
            self.work.pieces += surroundings.still_touches(obstacles, &self.balls[index], &probe, slack, &mut touches);
            for &number in &surroundings.movers {
                self.work.pieces += obstacles.moving_touches(number, &probe, &mut touches);
            }
            touches.retain(|found| found.touch.gap <= SKIN * probe.radius);
            let mut separate = touches.clone();
            self.obstacles.keep_separate(&probe, &mut separate);
            group.contacts.extend(separate.iter().map(|found| self.collider_contact(island, place, found, probe.time)));
            group.touches.push(touches);
            let pairs = (0..place).map(|other| self.pair_contact(island, [place, other], &island.states, probe.time));
            group.contacts.extend(pairs.filter(|it| it.gap <= 2.0 * SKIN * it.sides[0].radius + LEAST_BOUNCE * TICK));
        }
    }

    /// A lone ball must really reach a new contact. If being near counted, its motion would jump with its launch.
    fn is_touching(&self, group: &Group, contact: &Contact) -> bool {
        let (ball, other) = (&self.balls[group.island.members[0]], self.identity_of(&group.island, contact.other));
        let is_near_enough = !group.is_lone() || ball.held_against(other.key, contact.normal).is_some();
        contact.gap <= TOUCHING_GAP || (contact.gap <= SKIN * contact.radius() && is_near_enough)
    }

    /// Settles the impacts at this instant.
    fn bounce(&mut self, group: &mut Group) {
        if group.contacts.iter().all(|contact| contact.closing(&group.island.states) <= LEAST_BOUNCE) {
            return;
        }
        let touching: Vec<Contact> = group.contacts.iter().filter(|it| self.is_touching(group, it)).copied().collect();
        let island = &mut group.island;
        let speeds = self.strike_nudged(&touching, island);
        // The hardest is listed first, since the others only pass it on.
        let mut struck: Vec<_> = touching.iter().zip(speeds).filter(|(_, speed)| *speed > 0.0).collect();
        struck.sort_by(|a, b| b.1.total_cmp(&a.1));
        for (contact, speed) in struck {
            self.note_push(island, contact);
            for (place, hit) in self.hits_of(island, contact, island.time, speed) {
                let index = island.members[place];
                self.balls[index].calm = super::ball::Calm::since(island.time);
                if let Before::Striding(sequel) = &mut group.before[place] {
                    sequel.interrupt();
                }
                if speed > HARD_IMPACT {
                    self.recorders[index].iter_mut().for_each(|recorder| recorder.add_hit(hit.clone()));
                }
            }
        }
    }

    fn keep_lasting(&mut self, Group { island, contacts, touches, .. }: &mut Group) {
        contacts.retain(|contact| lasts(contact.gap, contact.closing(&island.states), contact.radius()));
        for (place, touches) in touches.iter_mut().enumerate() {
            let closing =
                |found: &Found| self.collider_contact(island, place, found, after(island.time)).closing(&island.states);
            touches.retain(|found| lasts(found.touch.gap, closing(found), island.inertias[place].radius));
        }
        for contact in contacts.iter().filter(|contact| contact.gap < -DEEP_OVERLAP * contact.radius()) {
            self.note_overlap(island, contact);
        }
    }

    /// Leaves some balls poised, to be stepped as a crowd at this same instant.
    fn hand_to_crowd(&mut self, island: &Island) {
        for (&index, state) in island.members.iter().zip(&island.states) {
            self.balls[index].course = Course::Poised(*state);
            self.balls[index].crowding.join(island.time);
            self.wake(index, island.time);
        }
    }

    fn fall_asleep(&mut self, Group { island, before, .. }: &Group) -> Result<bool, Stopped> {
        let (mut is_calm, mut is_dead_still) = (true, true);
        for ((&index, state), before) in island.members.iter().zip(&island.states).zip(before) {
            let ball = &mut self.balls[index];
            let speed = state.velocity.length() + state.spin.length() * ball.radius;
            is_calm &= ball.calm.has_lasted(island.time, ball.radius, CALM) && !ball.grows;
            is_dead_still &= speed < DEAD_STILL && ball.was_still && matches!(before, Before::Stepping) && !ball.grows;
        }
        if is_calm || is_dead_still { self.sleep(island).map(|()| true) } else { Ok(false) }
    }
}

impl Group {
    fn is_lone(&self) -> bool {
        self.island.members.len() == 1
    }

    fn is_on_curve(&self) -> bool {
        self.contacts.iter().any(|contact| contact.sheet.is_some())
    }

    /// The groups that its contacts join.
    fn split(self) -> Vec<Self> {
        if self.island.members.len() == 1 {
            return vec![self];
        }
        let pairs = self.contacts.iter().filter_map(|contact| Some([contact.ball(), contact.other_ball()?]));
        let part = |places: Vec<usize>| {
            let renumbered = |contact: &Contact| {
                let new = |place: usize| places.binary_search(&place).ok().map(|place| place as u32);
                let other = contact.other_ball().map_or(Some(contact.other), |other| new(other).map(Other::Ball))?;
                let mut contact = *contact;
                (contact.ball, contact.other) = (new(contact.ball())?, other);
                Some(contact)
            };
            Self {
                island: self.island.part(&places),
                contacts: self.contacts.iter().filter_map(renumbered).collect(),
                before: places.iter().map(|place| self.before[*place]).collect(),
                touches: places.iter().map(|place| self.touches[*place].clone()).collect(),
            }
        };
        crate::groups::joined(self.island.members.len(), pairs).into_iter().map(part).collect()
    }
}
