//! Which balls go on sleeping when their take ends.
//!
//! A take holds no forces, and a heap that is woken without them shuffles while it finds new ones. So for each ball at
//! rest it holds a *footing*: a hash of all that keeps the ball still. If that is the same when the take ends, the ball
//! stays asleep. Otherwise it is simulated from rest, and wakes those that it touches.

use super::Frozen;
use crate::bake::baked::Bake;
use crate::bake::context::BakeContext;
use crate::bake::motion::Motion;
use crate::bake::radius::ball_radius;
use crate::collider::{Bounds, Collider, Colliders, Probe};
use crate::motion::stepped::Kinematics;
use crate::shot::{BallisticSegment, Body, Keyable, Object};
use crate::take::checksum;
use crate::tuning::CROWD_SKIN;
use glam::DVec3;
use std::collections::{HashMap, HashSet};
use std::sync::Arc;

/// One of the balls that collide, at the end of a take.
struct Ball<'a> {
    object: &'a Object,
    centre: DVec3,
    radius: f64,
    ground: Arc<Colliders>,
    /// The throw that it is on, if it is at rest on one.
    resting_on: Option<&'a BallisticSegment>,
}

impl Ball<'_> {
    /// A hash of each of its touches with a collider.
    fn touches(&self, collider: &Collider, time: f64) -> Vec<u64> {
        let (probe, mut hashes) =
            (Probe { centre: self.centre, radius: self.radius, margin: CROWD_SKIN * self.radius, time }, Vec::new());
        collider.touches(&collider.pose(time), &probe, |touch| {
            hashes.push(hash((touch.gap, touch.normal, collider.surface)))
        });
        hashes
    }

    /// `None` if what it rests on may move, since a ball that is put to sleep here would not notice that.
    fn footing(&self, neighbours: usize, gravity: f64, time: f64) -> Option<u64> {
        let (throw, ground) = (self.resting_on?, &self.ground);
        let Body::Ball { radius: Keyable::Fixed(radius), mass, .. } = self.object.body else { return None };
        let touches = |number: u32| self.touches(&ground.all()[number as usize], time);
        if ground.moving().iter().any(|number| !touches(*number).is_empty()) {
            return None;
        }
        let reach = Bounds::around(self.centre, radius * (1.0 + CROWD_SKIN));
        let still = ground.still_in(&reach).flat_map(touches);
        let own = (radius, mass, throw.friction, throw.rolling_friction, throw.drag, throw.wind, self.object.surface);
        // The sum is the same whatever the order of the sets.
        Some(still.fold(hash((own, neighbours, gravity)), u64::wrapping_add))
    }
}

fn hash(value: impl std::fmt::Debug) -> u64 {
    checksum(format!("{value:?}").as_bytes())
}

fn is_still(velocity: DVec3, spin: DVec3) -> bool {
    velocity == DVec3::ZERO && spin == DVec3::ZERO
}

/// Each ball that has a footing, with that.
fn footings<'a>(balls: &'a [Ball], gravity: f64, time: f64) -> impl Iterator<Item = (&'a Ball<'a>, u64)> {
    let reach = |ball: &Ball| ball.radius * (1.0 + CROWD_SKIN);
    let bounds = move |ball: &Ball| Bounds::around(ball.centre, reach(ball));
    let tree = Bounds::tree(balls.iter().map(bounds));
    balls.iter().filter(|ball| ball.resting_on.is_some()).filter_map(move |ball| {
        let near = bounds(ball).leaves_of(&tree).map(|leaf| &balls[leaf as usize]);
        let neighbours = near.filter(|other| other.centre.distance(ball.centre) <= reach(ball) + reach(other)).count();
        Some((ball, ball.footing(neighbours, gravity, time)?))
    })
}

impl Bake {
    /// The footings of the balls that collide, by name, for a take that ends at `end`.
    pub(super) fn footings(&self, end: f64) -> HashMap<String, u64> {
        let Some(together) = &self.results.collisions else { return HashMap::new() };
        let motions = self.unwarped.iter().filter(|it| together.motion(&it.name).is_some()).map(|it| &*it.motion);
        fn ball(motion: &Motion, end: f64) -> Ball<'_> {
            let (state, segment) = (motion.path.state(end), motion.segment_at(end));
            let resting_on =
                segment.and_then(|it| it.throw()).filter(|_| is_still(state.velocity, state.spin.unwrap_or_default()));
            let (radius, ground) = (motion.radius.value(end), motion.ground.clone());
            Ball { object: &motion.source, centre: state.position, radius, ground, resting_on }
        }
        // A ball that is between throws counts as a neighbour only here, so whatever leans on it will be woken.
        let balls: Vec<Ball> = motions.map(|motion| ball(motion, end)).collect();
        let met_a_prop = |ball: &Ball| self.throws_that_met_props(&ball.object.name).next().is_some();
        let is_unpushed = |ball: &Ball| {
            together.pushers.iter().all(|pusher| ball.touches(pusher, end).is_empty()) && !met_a_prop(ball)
        };
        let footings = footings(&balls, self.basis.gravity, end).filter(|(ball, _)| is_unpushed(ball));
        footings.map(|(ball, footing)| (ball.object.name.clone(), footing)).collect()
    }
}

impl Frozen {
    /// Whether one of the balls that collide has the footing that it had when it was frozen.
    pub(in crate::bake) fn sleeps_on(&self, context: &BakeContext, name: &str) -> bool {
        self.sleepers.get_or_init(|| self.find_sleepers(context)).contains(name)
    }

    fn find_sleepers(&self, context: &BakeContext) -> HashSet<String> {
        let shot = context.shot;
        let ball = |index: &usize| {
            let object = &shot.objects[*index];
            let (frozen, _) = self.start_of(object, shot.fps)?;
            let (throw, Kinematics { position, velocity, spin }) =
                (object.path[frozen.segment].throw()?, frozen.take.last);
            let Some(&Keyable::Fixed(radius)) = ball_radius(&object.body) else { return None };
            let (ground, resting_on) =
                (context.of(object).ground(object).ok()?, is_still(velocity, spin).then_some(throw));
            Some(Ball { object, centre: position, radius, ground, resting_on })
        };
        let valid = context.cast.pushed.iter().filter(|index| shot.validate_object(**index).is_ok());
        let balls: Vec<Ball> = valid.filter_map(ball).collect();
        let is_same = |name: &str, footing| self.object(name).is_some_and(|take| take.footing == Some(footing));
        let same = footings(&balls, shot.gravity, self.end()).filter(|(ball, it)| is_same(&ball.object.name, *it));
        same.map(|(ball, _)| ball.object.name.clone()).collect()
    }
}
