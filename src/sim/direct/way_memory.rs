//! The launches that have been found for aims by way of a route, so that moving one hit of a rally solves no other.

use super::director::Director;
use super::route::Route;
use crate::collider::Colliders;
use crate::sim::search::Tried;
use glam::DVec3;
use std::collections::VecDeque;
use std::sync::{Arc, Mutex, PoisonError};

/// So many of the latest are kept. A drag adds two at each step.
const KEPT: usize = 1024;

/// All that such launches depend on, when nothing is met but what the route names.
pub(super) struct Question {
    numbers: Vec<f64>,
    route: Route,
    pub ground: Arc<Colliders>,
}

impl Question {
    /// `None` if the answer would depend on more, such as a parent or another ball.
    pub fn new(director: &Director, route: &Route, arrival: f64, place: DVec3) -> Option<Self> {
        let (thrower, given, body) = (director.thrower, director.given, &director.thrower.body);
        let is_named = |name: &str| route.steps.iter().any(|step| *step.name == *name);
        let ground: Colliders = body.ground.all().iter().filter(|it| is_named(&it.identity.name)).cloned().collect();
        let is_plain = thrower.parent.is_none() && body.growth.is_none() && given.nudges.is_empty();
        let is_whole = route.steps.iter().all(|step| ground.all().iter().any(|it| it.identity.name == step.name));
        let vectors = [thrower.state.position, given.velocity, given.spin, body.air.wind, place];
        let (air, material, spin) = (body.air, body.material, thrower.relative_spin);
        let of_flight =
            [thrower.time, arrival, director.goals[0].until, spin.top, spin.side, air.gravity, air.drag, air.lift];
        let of_ball = [
            body.radius,
            body.mass,
            body.spin_response,
            material.restitution,
            material.softening,
            material.friction,
            material.rolling_friction,
        ];
        let numbers = vectors.iter().flat_map(DVec3::to_array).chain(of_flight).chain(of_ball).collect();
        (is_plain && is_whole && body.swings.iter().all(|(bat, _)| !is_named(bat))).then(|| Self {
            numbers,
            route: route.clone(),
            ground: ground.into(),
        })
    }

    fn is(&self, other: &Self) -> bool {
        self.numbers == other.numbers && self.route == other.route && self.ground.is_same(&other.ground)
    }
}

/// An answer is the same whether it is remembered or found again, so a bake owes nothing to those before it.
#[derive(Default)]
pub(crate) struct WayMemory(Mutex<VecDeque<(Question, Vec<Tried>)>>);

impl WayMemory {
    pub(super) fn recall(&self, question: &Question) -> Option<Vec<Tried>> {
        let mut all = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let place = all.iter().position(|(known, _)| known.is(question))?;
        let (question, answer) = all.remove(place)?;
        all.push_front((question, answer.clone()));
        Some(answer)
    }

    pub(super) fn remember(&self, question: Question, answer: Vec<Tried>) {
        let mut all = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        all.truncate(KEPT - 1);
        all.push_front((question, answer));
    }
}
