//! Starts for a search that no descent could find: launches that drop on to a goal, or fly at what must be hit first.

use super::director::Director;
use super::goal::{Goal, Moment};
use super::misses::Miss;
use crate::sim::search::{Change, Tried, in_ball};
use glam::DVec3;
use rayon::prelude::*;

impl Director<'_> {
    /// Launches that come down on the worst goal's place from above, after each number of bounces and from several heights.
    /// A goal on a given frame is also flown straight at.
    ///
    /// Descent cannot get from a launch that rolls against the outside of a cup to one that lands in it.
    pub(super) fn drops(&self, freedoms: usize, nearest: &Tried, most: usize) -> Vec<Change> {
        let (body, miss) = (&self.thrower.body, self.judge(&self.toss(&nearest.change)));
        let gravity = body.air.gravity;
        let Some(Miss { goal: missed, reached, .. }) = miss.filter(|_| gravity > 0.0) else { return Vec::new() };
        let goal = Goal { slack: 0.0, ..self.goals[missed].clone() };
        let place = reached.place - goal.offset(&reached);
        // The miss is the only measure of whatever is in the way, so its height is taken to be about the same.
        let wall = place.distance(reached.place).max(2.0 * body.radius);
        let towards = |stand_in: Goal| {
            let mut goals = self.goals.to_vec();
            goals[missed] = stand_in;
            let director = Director { goals: &goals, ..*self };
            let problem = director.problem(most);
            self.search_of(&problem, 0.01).close_in(freedoms, Tried::new(&problem, [0.0; 6])).change
        };
        let over = |bounces: usize, height: f64| {
            let place = (place + DVec3::Y * height * wall).to_array().map(Some);
            Goal { moment: Moment::Drop { bounces, gravity }, place, time: None, ..goal }
        };
        let mut ways: Vec<Goal> =
            (0..5).flat_map(|bounces| [0.7, 1.1, 1.6, 2.5].map(|height| over(bounces, height))).collect();
        let mut straight = None;
        if let Moment::Time(time) = goal.moment {
            ways.push(Goal { moment: Moment::Unhindered { time, gravity }, ..goal });
            // A ball that rolls has no slope to lead it off the ground.
            straight = Some(self.flying_at(place, time - self.thrower.time));
        }
        ways.into_par_iter().map(towards).chain(straight).collect()
    }

    /// Launches that fly at places on the first thing that must be hit, both flat and lobbed.
    pub(super) fn towards_first_impact(&self) -> Vec<Change> {
        let (from, gravity) = (self.thrower.state.position, self.thrower.body.air.gravity);
        let ahead = from + self.thrower.state.velocity;
        let timed = self.goals.iter().find(|goal| matches!(goal.moment, Moment::Impact(_))).and_then(|goal| goal.time);
        let flights = |distance: f64| {
            let lob = if gravity > 0.0 { (2.0 * distance / gravity).sqrt() } else { distance / self.spread() };
            [0.25 * lob, 0.5 * lob, lob, timed.map_or(1.6 * lob, |time| time - self.thrower.time)]
        };
        let places = self.places_on_first_thing(ahead, timed.unwrap_or(self.thrower.time));
        let launches = |place: DVec3| flights(place.distance(from)).map(|duration| self.flying_at(place, duration));
        places.into_iter().flat_map(launches).collect()
    }

    /// The change that would take the ball to a place in so many seconds, with no air.
    pub(super) fn flying_at(&self, place: DVec3, duration: f64) -> Change {
        let (from, gravity, duration) =
            (self.thrower.state.position, self.thrower.body.air.gravity, duration.max(1e-3));
        self.change_to(self.thrower.own_velocity((place - from) / duration + DVec3::Y * gravity * duration / 2.0))
    }

    /// Places at which the ball could touch the first thing that it must hit: beside its way `to` a place, and all over.
    pub(super) fn places_on_first_thing(&self, to: DVec3, time: f64) -> Vec<DVec3> {
        let first = self.goals.iter().filter(|goal| goal.ball == self.ball).find_map(|goal| match &goal.moment {
            Moment::Route(route) => route.steps.first().map(|step| &step.name),
            Moment::Impact(name) | Moment::Bounce(1, Some(name)) => Some(name),
            _ => None,
        });
        let (from, radius, start) = (self.thrower.state.position, self.thrower.body.radius, self.thrower.time);
        let Some(name) = first else { return Vec::new() };
        let mut rehearsal = self.stage.launch(self.given);
        // A world learns of a ball's ground with its first step.
        rehearsal.play_to(start + crate::tuning::TICK);
        let landmark = rehearsal.world().landmark(name, [start, start + crate::tuning::TICK]);
        let on_the_way = [0.15, 0.3, 0.5, 0.7, 0.85].map(|share| from.lerp(to, share));
        let all_over = landmark.bounds(time).into_iter().flat_map(|bounds| {
            let inside = move |index| bounds.middle() + bounds.half_extents() * DVec3::from_slice(&in_ball(index, 3));
            // Each is drawn out towards the ball, so that it is on the side which can be hit.
            (0..7).map(inside).map(move |it| it.move_towards(from, 2.0 * bounds.half_extents().min_element() + radius))
        });
        let touching = |point: DVec3| {
            let offset = landmark.nearest(point, time, radius)?.offset;
            Some(point - offset + offset.normalize_or_zero() * radius / 2.0)
        };
        on_the_way.into_iter().chain(all_over).filter_map(touching).collect()
    }
}
