//! The long steps of a ball that is in the air, or that one sharp feature of a still collider holds up.

use super::{Before, Group, Support};
use crate::collider::{Feature, Form};
use crate::motion::stepped::{Kinematics, Rates, Step};
use crate::sim::contact::{Contact, strike};
use crate::sim::world::ball::Ball;
use crate::sim::world::course::Course;
use crate::sim::world::{Stopped, World};
use crate::tuning::{BRUSHING, CONTACT_ACCURACY, LEAST_PARTING, LONGEST_STRIDE, RATTLE, STRIDE_ACCURACY, TOUCHING_GAP};
use glam::DVec3;

/// Counts events with hardly any travel between them. In a hollow they can go on for ever.
#[derive(Clone, Default)]
pub(in crate::sim::world) struct Rattle {
    spot: DVec3,
    normal: DVec3,
    knocks: u32,
    /// While this is ahead, the ball is left to short steps.
    until: Option<f64>,
}

impl Rattle {
    /// Notes an event at a contact with this `normal`, and says whether the ball is now rattling.
    fn note(&mut self, spot: DVec3, normal: DVec3, radius: f64, time: f64) -> bool {
        let (travel, knocks, duration) = RATTLE;
        let is_knock = normal.distance(self.normal) > LEAST_PARTING;
        self.knocks = if spot.distance(self.spot) < travel * radius { self.knocks + u32::from(is_knock) } else { 0 };
        (self.spot, self.normal) = (spot, normal);
        if self.knocks > knocks {
            (self.knocks, self.until) = (0, Some(time + duration));
        }
        self.until.is_some_and(|until| time < until)
    }
}

/// What one exact step passes on to the next.
#[derive(Clone, Copy)]
pub(super) struct Sequel {
    support: Option<Support>,
    /// How long it lasted.
    duration: f64,
    /// The length to try for the next. `None` after an event.
    length: Option<f64>,
    is_struck: bool,
}

impl Sequel {
    pub fn of(ball: &Ball, step: &Step, support: Option<&Support>, time: f64) -> Self {
        let length = (time >= step.end()).then_some(ball.next_length);
        Self { support: support.copied(), duration: time - step.start, length, is_struck: false }
    }

    pub fn interrupt(&mut self) {
        (self.length, self.is_struck) = (None, true);
    }
}

impl World {
    /// Starts a ball that is alone on an exact step, or puts it to rest, and says whether it could.
    pub(super) fn stride_alone(&mut self, group: &mut Group) -> Result<bool, Stopped> {
        let (&[index], time) = (&group.island.members[..], group.island.time) else { return Ok(false) };
        let (ball, touches, before) = (&self.balls[index], &group.touches[0], group.before[0]);
        let is_plain = touches.iter().all(|it| it.piece.is_some() && matches!(it.touch.form, Form::Sharp(_)));
        let is_sunk = group.contacts.iter().any(|contact| contact.gap < -TOUCHING_GAP);
        let is_wedged = matches!(before, Before::Stepping) && ball.held.len() > 1 && group.contacts.len() > 1;
        if !touches.is_empty() && (!is_plain || is_sunk || is_wedged || ball.grows) {
            return Ok(false);
        }
        let mut sequel = if let Before::Striding(sequel) = before { Some(sequel) } else { None };
        let (mut state, radius) = (group.island.states[0], ball.radius);
        if let Some(nearest) = group.contacts.first().filter(|_| sequel.is_none_or(|it| it.length.is_none()))
            && self.balls[index].rattle.note(state.position, nearest.normal, radius, time)
        {
            return Ok(false);
        }
        if seat(&group.contacts, &mut state) {
            sequel.iter_mut().for_each(Sequel::interrupt);
        }
        let Some(support) = self.choose_support(group, &mut state) else { return Ok(false) };
        if support.is_some() && sequel.is_none_or(|it| it.support.map(|it| it.piece.0) != support.map(|it| it.piece.0))
        {
            self.note_push(&group.island, &group.contacts[0]);
        }

        let ball = &mut self.balls[index];
        ball.held.clear();
        if support.is_some_and(|support| support.is_at_rest()) {
            group.island.states[0] = state;
            return self.sleep(&group.island).map(|()| true);
        }
        let (body, next_key) = (&*ball.body, ball.body.growth_from(time).1);
        let longest = sequel.and_then(|it| it.length).unwrap_or(LONGEST_STRIDE).min(LONGEST_STRIDE);
        let (step, next_length) = match &support {
            None if body.air.is_vacuum() => {
                let rates = Rates::without_torque(state.velocity, body.air.acceleration(state.velocity, state.spin));
                (Step::steady(time, state, rates, longest), LONGEST_STRIDE)
            }
            None => {
                let rate = |_, it: &Kinematics| {
                    Rates::without_torque(it.velocity, body.air.acceleration(it.velocity, it.spin))
                };
                Step::take(rate, time, state, longest, STRIDE_ACCURACY[0])
            }
            Some(support) => {
                let longest = longest.min(support.time_to_change(&state, &support.rate(body, &state)));
                Step::take(
                    |_, state| support.rate(body, state),
                    time,
                    state,
                    longest,
                    STRIDE_ACCURACY[1 + usize::from(support.is_flat())],
                )
            }
        };
        let carries_on = sequel.is_some_and(|it| match (it.support, support) {
            (Some(earlier), Some(now)) => !it.is_struck && now.carries_on(&earlier),
            (earlier, now) => !it.is_struck && earlier.is_none() && now.is_none(),
        });
        ball.course = Course::Exact { step, support, break_gap: if carries_on { LONGEST_STRIDE / 2.0 } else { 0.0 } };
        (ball.due, ball.next_length) = (step.end().min(next_key), next_length);
        ball.leg_length = sequel.map_or(f64::INFINITY, |sequel| 2.0 * sequel.duration);
        Ok(true)
    }

    /// The one contact that holds a ball, or none if it flies. The outer option is `None` if it leans on several.
    fn choose_support(&self, group: &Group, state: &mut Kinematics) -> Option<Option<Support>> {
        let ball = &self.balls[group.island.members[0]];
        let (body, free) = (&ball.body, ball.body.air.acceleration(state.velocity, state.spin));
        let stays = |it: &&Contact| it.gap <= TOUCHING_GAP && it.normal.dot(state.velocity) < LEAST_PARTING;
        let mut resting: Vec<&Contact> = group.contacts.iter().filter(stays).collect();
        resting.sort_by(|a, b| a.normal.dot(free).total_cmp(&b.normal.dot(free)));
        let mut is_loaded = false;
        for contact in &resting {
            let found =
                group.touches[0].iter().find(|it| it.touch.normal == contact.normal && contact.is_with(it.collider))?;
            let (Form::Sharp(feature), collider) = (found.touch.form, &self.obstacles[found.collider]) else {
                return None;
            };
            let normal = feature.nearest(state.position).normal;
            let mut tried = Kinematics { velocity: state.velocity.reject_from_normalized(normal), ..*state };
            let on: (Feature, _, _) = (feature, (collider.identity.key, found.piece?), collider.surface);
            let support = Support::new(body, ball.radius, on, &mut tried);
            if support.push(body, &tried) > 0.0 {
                is_loaded = true;
                let acceleration = support.rate(body, &tried).acceleration;
                let is_brushed =
                    |other: &Contact| other.normal == contact.normal || other.normal.dot(acceleration) > -BRUSHING;
                if resting.iter().copied().all(is_brushed) {
                    *state = tried;
                    return Some(Some(support));
                }
            }
        }
        (!is_loaded).then_some(None)
    }
}

/// Takes a ball out of the little that it has sunk, and stops any approach too slow to bounce. It says if there was one.
fn seat(contacts: &[Contact], state: &mut Kinematics) -> bool {
    let mut shift = DVec3::ZERO;
    for contact in contacts {
        shift -= contact.normal * (contact.gap + contact.normal.dot(shift)).min(0.0);
    }
    state.position += shift;
    let states = std::slice::from_mut(state);
    if contacts.iter().all(|contact| contact.closing(states) <= CONTACT_ACCURACY) {
        return false;
    }
    let touching: Vec<Contact> = contacts.iter().filter(|contact| contact.gap <= TOUCHING_GAP).copied().collect();
    strike(&touching, states, CONTACT_ACCURACY).into_iter().any(|speed| speed > LEAST_PARTING / 100.0)
}
