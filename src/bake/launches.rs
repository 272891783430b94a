//! The launches that were found for throws with pins or a route.

use super::baked::Bake;
use crate::shot::Nudge;
use glam::DVec3;
use serde::Serialize;

/// The launch that meets a throw's pins. The same throw with this velocity, spin and nudges, and no pins, moves the same way.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Launch {
    /// The name of what is thrown.
    pub object: String,
    /// The throw's place in that object's path, from 0.
    #[serde(skip)]
    pub segment: usize,
    /// The scene's frame on which it is launched.
    pub frame: f64,
    /// In metres per second, in the space of the object's parent.
    pub velocity: DVec3,
    /// In radians per second, in the same space. The throw's topspin and sidespin add to it.
    pub spin: DVec3,
    /// How its impacts are bent.
    pub nudges: Vec<Nudge>,
}

impl Bake {
    /// The launch of each throw that has pins or a route, in the shot's order.
    ///
    /// ```
    /// use trundle::shot::{BallisticSegment, Body, Ground, Object, Pin, Segment, Shot};
    ///
    /// let mut throw = BallisticSegment::default();
    /// (throw.from, throw.velocity) = (Some([0.0, 2.0, 0.0]), Some([2.0, 0.0, 0.0]));
    /// throw.pins.push(Pin::on_bounce(2, [Some(4.0), None, Some(1.0)]));
    /// let mut ball = Object::new("Ball", Body::ball(0.1), Segment::Ballistic(throw));
    /// ball.ground.push(Ground::Floor);
    /// let mut shot = Shot::new(24.0, [0.0, 72.0]);
    /// shot.objects.push(ball);
    ///
    /// let bake = trundle::bake(&shot)?;
    /// assert!((bake.object("Ball").unwrap().impacts()[1].position.x - 4.0).abs() < 1e-3);
    /// assert!(bake.launches()[0].velocity.z > 0.0);
    /// # Ok::<(), trundle::Error>(())
    /// ```
    pub fn launches(&self) -> Vec<Launch> {
        let found = self.unwarped.iter().flat_map(|it| it.motion.launches.iter().map(move |found| (it, found)));
        let launches = found.map(|(object, found)| {
            let (segment, velocity, spin) = (found.segment, found.toss.velocity, found.toss.spin);
            let frame = self.fps.frame(object.motion.spans[segment][0]);
            let frame = object.motion.source.path[segment].first_frame().unwrap_or(frame);
            Launch { object: object.name.clone(), segment, frame, velocity, spin, nudges: found.nudges() }
        });
        launches.collect()
    }
}
