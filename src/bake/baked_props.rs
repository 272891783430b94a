//! What a bake says of its props.

use super::baked::Bake;
use super::object::Impact;
use super::pose::Pose;
use super::sets::BakedSet;
use crate::curve::search::{after, before};
use crate::names::find_named;
use crate::sim::record::Hit;
use glam::DVec3;

/// The cosine of 30 degrees. A prop that leans further from how it stood has fallen, even if another holds it up.
const FALLEN: f64 = 0.866;

impl Bake {
    /// In the shot's order.
    pub(crate) fn props(&self) -> impl Iterator<Item = &BakedSet> {
        self.nodes.iter().filter_map(|node| self.prop(&node.name))
    }

    pub(crate) fn prop(&self, name: &str) -> Option<&BakedSet> {
        self.results.collisions.as_ref()?.prop(name).map(|set| &**set)
    }

    /// The names of its props, in the shot's order. Each copy has its own.
    pub fn prop_names(&self) -> Vec<&str> {
        self.props().map(|set| &*set.source.name).collect()
    }

    /// The pose of the origin of the set with this name, on a frame that is whole or not. It may be a prop.
    ///
    /// ```
    /// let bake = trundle::bake(&trundle::Shot::example("strike")?)?;
    /// let [start, end] = bake.frames().map(|frame| bake.set_pose("Pin 1", frame).unwrap());
    /// assert!(start.position.distance(end.position) > 0.1);
    /// assert_eq!(bake.fallen(bake.frames()[1]).len(), 10);
    /// # Ok::<(), trundle::Error>(())
    /// ```
    pub fn set_pose(&self, name: &str, frame: f64) -> Option<Pose> {
        let sets = || self.nodes.iter().filter(|node| self.results.sets.contains_key(&node.name));
        find_named(sets, |node| &node.name, name).map(|node| node.pose(frame))
    }

    /// The names of the props that have fallen by a frame: that lean over 30 degrees from how they were placed, or
    /// have dropped by more than their own height.
    pub fn fallen(&self, frame: f64) -> Vec<&str> {
        let has_fallen = |set: &&BakedSet| {
            let [start, now] = [f64::MIN, self.clock.motion_time(frame)].map(|time| set.scenery.pose_at(time));
            let drop = start.position.y - now.position.y;
            (now.rotation * start.rotation.conjugate() * DVec3::Y).y < FALLEN
                || drop > 2.0 * set.prop_bounds().half_extents().y
        };
        self.props().filter(has_fallen).map(|set| &*set.source.name).collect()
    }

    /// The places in a ball's path of the throws in which it has pushed on a prop. One may come more than once.
    pub(crate) fn throws_that_met_props(&self, ball: &str) -> impl Iterator<Item = usize> {
        self.results.motions.get(ball).into_iter().flat_map(|motion| {
            let met = motion.flights.iter().flat_map(|flight| &flight.acquaintances).map(|it| (it.time, &it.with.name));
            let all = met.chain(motion.events.iter().map(|event| (event.time, &event.with)));
            all.filter(|(_, name)| self.prop(name).is_some()).filter_map(|(time, _)| motion.segment_index_at(time))
        })
    }

    /// The knocks of its props on the ground, on each other and on balls. Each is placed at its prop's origin.
    pub(super) fn impacts_of_props(&self) -> impl Iterator<Item = Impact> {
        let hits = self.props().filter_map(|set| Some((&set.source.name, set.tumble.as_ref()?)));
        hits.flat_map(move |(name, tumble)| {
            tumble.hits.iter().flat_map(move |&Hit { time, ref with, speed, .. }| {
                self.clock.frames_showing(time).into_iter().map(move |frame| {
                    let velocity = |time: f64| self.clock.rate_on(frame, |_| tumble.position.rate(time));
                    let (object, with, position) = (name.clone(), with.to_string(), tumble.position.value(time));
                    Impact {
                        object,
                        with,
                        frame,
                        position,
                        velocity_before: velocity(before(time)),
                        velocity_after: velocity(after(time + crate::tuning::TICK)),
                        speed,
                    }
                })
            })
        })
    }
}
