//! An island: the balls that can act on each other at one instant, and so are solved together. It sees nothing else.

use super::World;
use super::ball::{Ball, Calm};
use super::outcome::Stopped;
use super::surroundings::Found;
use crate::collider::{Drift, Form, Identity, Touch};
use crate::curve::search::after;
use crate::motion::stepped::Kinematics;
use crate::sim::contact::{Contact, Gap, Inertia, Other};
use crate::sim::record::Hit;
use crate::tuning::{CROWD_REACH, CROWD_SKIN, LEAST_BOUNCE, SKIN, SQUEEZED_SPEED, TICK};
use glam::{DVec2, DVec3};

pub(super) struct Island {
    pub time: f64,
    /// Each ball's number in the world. The other lists, and contacts, are by the place in this one.
    pub members: Vec<usize>,
    pub states: Vec<Kinematics>,
    pub inertias: Vec<Inertia>,
}

impl Island {
    /// The island of some of its places, which are in order.
    pub fn part(&self, places: &[usize]) -> Self {
        Self {
            time: self.time,
            members: places.iter().map(|place| self.members[*place]).collect(),
            states: places.iter().map(|place| self.states[*place]).collect(),
            inertias: places.iter().map(|place| self.inertias[*place]).collect(),
        }
    }

    pub fn radii(&self) -> Vec<f64> {
        self.inertias.iter().map(|inertia| inertia.radius).collect()
    }
}

/// A ball as it is seen while an island is gathered.
#[derive(Clone, Copy)]
struct Sighting {
    position: DVec3,
    velocity: DVec3,
    radius: f64,
}

impl Sighting {
    #[inline]
    fn of(ball: &Ball, time: f64) -> Self {
        let Kinematics { position, velocity, .. } = ball.course.state(time);
        Self { position, velocity, radius: ball.radius_at(time) }
    }

    /// Whether they touch, or are so near that an approach too slow to bounce could close the gap within a step.
    #[inline]
    fn touches(&self, other: &Self) -> bool {
        let reach = (self.radius + other.radius) * (1.0 + SKIN) + LEAST_BOUNCE * TICK;
        self.position.distance_squared(other.position) <= reach * reach
    }

    /// Whether a crowd that has this ball must take in `other`. A ball that is not yet in one must really be about to hit.
    #[inline]
    fn takes_in(&self, other: &Self, is_crowded: bool) -> bool {
        let (offset, radii) = (other.position - self.position, self.radius + other.radius);
        let travel = (other.velocity - self.velocity) * TICK;
        if is_crowded {
            let fastest = self.velocity.length_squared().max(other.velocity.length_squared()).sqrt();
            let smaller = self.radius.min(other.radius);
            let reach = radii + CROWD_SKIN * smaller + (fastest * TICK).min(CROWD_REACH * smaller);
            if offset.length_squared() <= reach * reach {
                return true;
            }
        }
        let share =
            if offset.dot(travel) < 0.0 { (-offset.dot(travel) / travel.length_squared()).min(1.0) } else { 0.0 };
        (offset + travel * share).length_squared() < radii * radii || self.touches(other)
    }
}

impl World {
    /// The `seeds`, and every ball that is joined to them. It also says whether they are a crowd.
    pub(super) fn gather(&mut self, time: f64, seeds: &[usize], as_crowd: bool) -> (Vec<usize>, bool) {
        let (mark, mut members, mut next) = (self.new_stamp(), seeds.to_vec(), 0);
        seeds.iter().for_each(|seed| self.marks[*seed] = mark);
        while let Some(&member) = members.get(next) {
            let ball = &self.balls[member];
            if !as_crowd && (ball.crowding.is_crowded || ball.crowding.is_too_much(time)) {
                return self.gather(time, seeds, true);
            }
            let mut seen = None;
            for index in self.broad_phase.neighbours(member).iter().map(|index| *index as usize) {
                if self.marks[index] != mark {
                    let (seen, other) = (seen.get_or_insert_with(|| Sighting::of(ball, time)), &self.balls[index]);
                    let theirs = Sighting::of(other, time);
                    if if as_crowd { seen.takes_in(&theirs, other.crowding.is_crowded) } else { seen.touches(&theirs) }
                    {
                        self.marks[index] = mark;
                        members.push(index);
                    }
                }
            }
            next += 1;
        }
        (members, as_crowd)
    }

    /// Ends the members' courses at `time`. They are put in order of height, which makes their contacts converge sooner.
    pub(super) fn poise(&mut self, members: Vec<usize>, time: f64) -> Result<Island, Stopped> {
        let (mut ranked, stamp) = (Vec::with_capacity(members.len()), self.new_stamp());
        for index in members {
            let state = self.end_course(index, time)?;
            let ball = &mut self.balls[index];
            ball.stamp = stamp;
            if ball.body.growth.is_some() {
                (ball.radius, ball.grows) = (ball.body.size(after(time)).0, ball.body.growth_from(time).0);
            }
            ranked.push((state.position.y, index));
        }
        ranked.sort_unstable_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)));
        let balls = || ranked.iter().map(|(_, index)| &self.balls[*index]);
        Ok(Island {
            time,
            states: balls().map(|ball| ball.course.state(time)).collect(),
            inertias: balls().map(|ball| ball.body.inertia(ball.radius)).collect(),
            members: ranked.iter().map(|(_, index)| *index).collect(),
        })
    }

    /// The contact of a member with a collider, at `time`.
    #[inline]
    pub(super) fn collider_contact(&self, island: &Island, place: usize, found: &Found, time: f64) -> Contact {
        let (ball, mut touch) = (&self.balls[island.members[place]], found.touch);
        if ball.grows {
            touch.drift.velocity += touch.normal * ball.body.size(time).1;
        }
        let material = ball.body.material.on(&self.obstacles[found.collider].surface);
        Contact::new(
            place,
            Other::Collider(found.collider),
            &touch,
            material,
            [island.inertias[place], Inertia::default()],
        )
    }

    /// The contact between two members at `time`, however far apart. It belongs to the one with the lower number.
    #[inline]
    pub(super) fn pair_contact(
        &self,
        island: &Island,
        places: [usize; 2],
        states: &[Kinematics],
        time: f64,
    ) -> Contact {
        let [own, other] =
            if island.members[places[0]] < island.members[places[1]] { places } else { [places[1], places[0]] };
        let (a, b) = (&self.balls[island.members[own]], &self.balls[island.members[other]]);
        let offset = states[own].position - states[other].position;
        let distance = offset.length();
        let normal = if distance > 0.0 { offset / distance } else { DVec3::Y };
        let growth: f64 = [a, b].into_iter().filter(|ball| ball.grows).map(|ball| ball.body.size(time).1).sum();
        let drift = Drift { velocity: if growth == 0.0 { DVec3::ZERO } else { normal * growth }, spin: DVec3::ZERO };
        let touch =
            Touch { gap: distance - a.radius_at(time) - b.radius_at(time), normal, form: Form::Curved(0), drift };
        let material = a.body.material.with(&b.body.material).on(&a.body.surface).on(&b.body.surface);
        Contact::new(own, Other::Ball(other as u32), &touch, material, [island.inertias[own], island.inertias[other]])
    }

    /// A contact as a constraint on positions.
    #[inline]
    pub(super) fn gap_of(&self, contact: &Contact, is_drawn: bool) -> Gap {
        let (other_ball, is_firm) = match contact.other {
            Other::Ball(other) => (Some(other), false),
            Other::Collider(number) => (None, self.obstacles[number].carriage.is_none()),
        };
        let Contact { ball, normal, gap: width, .. } = *contact;
        Gap { ball, other_ball, normal, width, radius: contact.radius(), is_drawn, is_firm }
    }

    #[inline]
    pub(super) fn identity_of(&self, island: &Island, other: Other) -> &Identity {
        match other {
            Other::Collider(number) => &self.obstacles[number].identity,
            Other::Ball(place) => &self.balls[island.members[place as usize]].body.identity,
        }
    }

    /// Each ball in a contact, with what it meets there and the normal that points into it.
    pub(super) fn sides_of(
        &self,
        island: &Island,
        contact: &Contact,
    ) -> impl Iterator<Item = (usize, Identity, DVec3)> + use<> {
        let own = (contact.ball(), self.identity_of(island, contact.other).clone(), contact.normal);
        let ball = Other::Ball(contact.ball);
        let theirs = contact.other_ball().map(|other| (other, self.identity_of(island, ball).clone(), -contact.normal));
        [own].into_iter().chain(theirs)
    }

    /// Notes that a contact has pushed.
    pub(super) fn note_push(&mut self, island: &Island, contact: &Contact) {
        let is_thrown = contact.other_ball().is_some();
        for (place, other, _) in self.sides_of(island, contact) {
            let index = island.members[place];
            self.recorders[index].iter_mut().for_each(|it| it.add_acquaintance(island.time, &other, is_thrown));
            if is_thrown {
                self.balls[index].crowding.note_meeting(other.key, island.time);
            }
        }
    }

    /// The hit that each ball in a contact has, with its place.
    pub(super) fn hits_of(
        &self,
        island: &Island,
        contact: &Contact,
        time: f64,
        speed: f64,
    ) -> impl Iterator<Item = (usize, Hit)> + use<> {
        self.sides_of(island, contact)
            .map(move |(place, other, normal)| (place, Hit { time, with: other.name, speed, normal }))
    }

    /// It keeps them awake, so that it is noted for as long as it lasts.
    pub(super) fn note_overlap(&mut self, island: &Island, contact: &Contact) {
        for (place, other, _) in self.sides_of(island, contact) {
            let ball = &mut self.balls[island.members[place]];
            (ball.calm, ball.was_still) = (Calm::since(island.time), false);
            self.recorders[island.members[place]].iter_mut().for_each(|it| it.add_overlap(island.time, &other.name));
        }
    }

    /// The island's energy of motion and of height, with these states.
    pub(super) fn energy(&self, island: &Island, states: &[Kinematics]) -> DVec2 {
        let of_ball =
            |(index, state): (&usize, &Kinematics)| self.balls[*index].body.energy(self.balls[*index].radius, state);
        island.members.iter().zip(states).map(of_ball).sum()
    }

    /// Whether anything outside an island can give it energy.
    pub(super) fn is_driven(&self, island: &Island, contacts: &[Contact]) -> bool {
        contacts.iter().any(|contact| contact.load.normal > 0.0 && contact.is_driven())
            || island.members.iter().map(|index| &self.balls[*index]).any(|ball| ball.grows || ball.body.air.blows())
    }
}

/// Keeps a ball that is squeezed, and its rim, from getting faster than `most`, or than they were at the `start`.
#[inline]
pub(super) fn limit_speed(end: &mut Kinematics, start: &Kinematics, radius: f64, most: f64) {
    end.velocity = end.velocity.clamp_length_max(most.max(start.velocity.length()));
    end.spin = end.spin.clamp_length_max(start.spin.length().max(SQUEEZED_SPEED * most / radius));
}

/// Takes from a ball the speed with which it ran into the overlap that `shift` has just undone, over `length` seconds.
///
/// Impulses converge slowly where a heavy ball presses a light one, and this stops the heavy one.
#[inline]
pub(super) fn absorb(velocity: &mut DVec3, shift: DVec3, length: f64) {
    let into = -velocity.dot(shift);
    if into > 0.0 {
        *velocity += shift * (into / shift.length_squared()).min(length.recip());
    }
}
