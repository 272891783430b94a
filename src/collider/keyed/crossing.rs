//! Cuts a ball's path over meshes into pieces so short that a few samples find all the ground under each.

use crate::collider::{Bounds, Colliders};
use crate::curve::search::instant;
use crate::limits;
use glam::DVec3;

/// Which ground matters to a ball.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Reach {
    /// Only the ground that it could touch.
    Touching,
    /// Also the ground straight above or below it, for a ball that is lowered onto the ground.
    Plumb,
}

/// By this time, the ball has crossed more ground than the limit.
pub(crate) struct TooFar(pub f64);

impl Colliders {
    /// Splits pieces of smooth motion to about a ball's width, wherever a mesh is near.
    ///
    /// `ball` gives the centre and the radius at a time.
    pub fn split(&self, smooth: &[f64], reach: Reach, ball: impl Fn(f64) -> (DVec3, f64)) -> Result<Vec<f64>, TooFar> {
        /// A longer piece is halved first, as part of it may be far from every mesh.
        const MOST_PARTS: f64 = 256.0;
        if !self.has_meshes() {
            return Ok(smooth.to_vec());
        }
        let mut times = Vec::new();
        let mut ahead: Vec<[f64; 2]> = smooth.windows(2).rev().map(|piece| [piece[0], piece[1]]).collect();
        while let Some([start, end]) = ahead.pop() {
            let (length, middle) = (end - start, start.midpoint(end));
            let places = [0.01, 0.25, 0.5, 0.75, 0.99].map(|share| ball(start + length * share));
            let moves = || places.windows(2).map(|pair| (pair[0].0.distance(pair[1].0), pair[0].1));
            let count = (moves().map(|(metres, radius)| metres / radius.max(0.01)).sum::<f64>() / 2.0).ceil().max(1.0);
            if count <= MOST_PARTS {
                times.extend((0..count as u32).map(|part| start + length * f64::from(part) / count));
            } else if length > instant(end)
                && self.clearance(places[2].0, reach, middle) < moves().map(|(metres, radius)| metres + radius).sum()
            {
                ahead.extend([[middle, end], [start, middle]]);
            } else {
                times.push(start);
            }
            if times.len() > smooth.len() + limits::WIDTHS_CROSSED {
                return Err(TooFar(start));
            }
        }
        times.extend(smooth.last());
        Ok(times)
    }

    /// The distance from a point to the nearest of its meshes' bounding boxes.
    fn clearance(&self, point: DVec3, reach: Reach, time: f64) -> f64 {
        let boxes = self.still.iter().chain(&self.movers).map(|collider| collider.bounds(time));
        let distance =
            |bounds: Bounds| bounds.distance(if reach == Reach::Plumb { point.with_y(bounds.max.y) } else { point });
        boxes.filter(|bounds| !bounds.is_empty()).map(distance).fold(f64::INFINITY, f64::min)
    }
}
