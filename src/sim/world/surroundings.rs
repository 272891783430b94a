//! The pieces of colliders that are near one ball, and where it touches them. This is only a cache: it is not state.

use super::ball::Ball;
use super::obstacles::Obstacles;
use crate::collider::{Bounds, Feature, Form, Probe, Touch};
use crate::tuning::{FLUSH_LEAD, SURROUNDINGS_SPARE};
use glam::DVec3;

/// A piece of a collider that stands still.
#[derive(Clone, Copy)]
pub(super) struct Piece {
    pub collider: u32,
    pub piece: u32,
    pub bounds: Bounds,
}

/// A touch, and what it is on.
#[derive(Clone, Copy)]
pub(super) struct Found {
    pub collider: u32,
    /// `None` on a collider that moves.
    pub piece: Option<u32>,
    pub touch: Touch,
}

#[derive(Clone, Default)]
pub(super) struct Surroundings {
    /// The box that has been searched, in the present epoch.
    region: Option<Bounds>,
    /// Those of one collider are together.
    pub pieces: Vec<Piece>,
    pub movers: Vec<u32>,
    /// The last probe of the pieces, and what it found.
    probed: Option<Probe>,
    found: Vec<Found>,
}

impl Surroundings {
    /// Forgets all that it knows.
    pub fn clear(&mut self) {
        (self.region, self.probed) = (None, None);
    }

    /// Makes the next search look for colliders again, as one has been added.
    pub fn doubt(&mut self) {
        self.region = None;
    }

    /// Makes sure that it has all that may come into `needed`, and not very much more.
    #[inline]
    pub fn cover(&mut self, obstacles: &mut Obstacles, ball: &Ball, needed: Bounds) {
        /// With no more pieces than this, a smaller region would save less than it costs.
        const FEW: usize = 24;
        let spare = SURROUNDINGS_SPARE * ball.radius;
        let is_snug = |region: &Bounds| self.pieces.len() <= FEW || needed.widened(4.0 * spare).holds(region);
        if self.region.is_some_and(|region| region.holds(&needed) && is_snug(&region)) {
            return;
        }
        let region = needed.widened(if self.pieces.len() <= FEW / 2 { 4.0 * spare } else { spare });
        let (ground, first) = (&ball.body.ground, obstacles.first_of(&ball.body.ground));
        self.pieces.clear();
        for place in ground.still_in(&region) {
            let add = |piece, bounds| self.pieces.push(Piece { collider: first + place, piece, bounds });
            ground.all()[place as usize].pieces_in(&region, add);
        }
        self.movers.clear();
        obstacles.movers_in(ball, first, &region, &mut self.movers);
        self.region = Some(region);
    }

    /// Adds every touch with colliders that stand still, hidden or not. It returns how many pieces it tried.
    ///
    /// If the last probe was within `slack` metres of this one, what that found is moved along its normals and used again.
    #[inline]
    pub fn still_touches(
        &mut self,
        obstacles: &mut Obstacles,
        ball: &Ball,
        probe: &Probe,
        slack: f64,
        touches: &mut Vec<Found>,
    ) -> usize {
        let serves = |last: &Probe| {
            last.radius == probe.radius
                && last.margin >= probe.margin
                && last.centre.distance_squared(probe.centre) <= slack * slack
        };
        self.cover(obstacles, ball, Bounds::around(probe.centre, probe.reach()));
        let (mut moved, mut tried) = (DVec3::ZERO, 0);
        if let Some(last) = self.probed.filter(serves) {
            moved = probe.centre - last.centre;
        } else {
            self.found.clear();
            let is_near = |it: &&Piece| it.bounds.distance_squared(probe.centre) <= probe.reach() * probe.reach();
            for &Piece { collider, piece, .. } in self.pieces.iter().filter(is_near) {
                let mut add = |touch| self.found.push(Found { collider, piece: Some(piece), touch });
                obstacles[collider].piece_touches(piece, probe, &mut add);
                tried += 1;
            }
            self.probed = Some(*probe);
        }
        for mut found in self.found.iter().copied() {
            found.touch.gap += moved.dot(found.touch.normal);
            touches.extend((found.touch.gap <= probe.margin).then_some(found));
        }
        tried
    }
}

impl Obstacles {
    /// Adds every touch with one collider that moves. It returns how many pieces it tried.
    pub fn moving_touches(&mut self, number: u32, probe: &Probe, touches: &mut Vec<Found>) -> usize {
        if !(self[number].span[0]..self[number].span[1]).contains(&probe.time) {
            return 0;
        }
        let (collider, pose) = self.posed(number, probe.time);
        collider.touches(&pose, probe, |touch| touches.push(Found { collider: number, piece: None, touch }))
    }

    /// Drops the touches that are hidden, also behind a face that is flush and takes precedence.
    #[inline]
    pub fn keep_separate(&self, probe: &Probe, touches: &mut Vec<Found>) {
        let lead = |found: &Found| match found.touch.form {
            Form::Sharp(Feature::Edge { .. } | Feature::Corner(_)) => 0.0,
            Form::Sharp(Feature::Face { .. }) | Form::Curved(_) => {
                FLUSH_LEAD * probe.radius * self.precedence(found.collider)
            }
        };
        probe.keep_separate(touches, |found| &found.touch, lead);
    }
}
