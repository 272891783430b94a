//! The exact profiles of the hollow sets that are turned about the Y axis. In each, x is the distance from that axis.

use crate::collider::shapes::Conic;
use glam::{DVec2, dvec2};

/// How thick the wall of a hollow set is.
fn wall(radius: f64, height: f64) -> f64 {
    0.04 * radius.min(2.0 * height)
}

/// A cup's corners run anticlockwise, from the axis and back to it.
pub(super) fn cup_corners(radius: f64, height: f64) -> [DVec2; 6] {
    let (wall, floor) = (wall(radius, height), 0.8 * radius);
    let (foot, lip) = (dvec2(floor + wall, 0.0), dvec2(radius + wall, height));
    [DVec2::ZERO, foot, lip, dvec2(radius, height), dvec2(floor, wall), dvec2(0.0, wall)]
}

pub(crate) fn cup(radius: f64, height: f64) -> Vec<Conic> {
    cup_corners(radius, height).windows(2).map(|side| Conic::straight(side[0], side[1])).collect()
}

/// The semi-axes of a bowl's inside and of its outside, both of which are centred level with its rim.
pub(super) fn bowl_axes(radius: f64, height: f64) -> [DVec2; 2] {
    let wall = wall(radius, height);
    [dvec2(radius, height - wall), dvec2(radius + wall, height)]
}

pub(crate) fn bowl(radius: f64, height: f64) -> Vec<Conic> {
    let quarter =
        |DVec2 { x, y }: DVec2| Conic::quarter([dvec2(0.0, height - y), dvec2(x, height - y), dvec2(x, height)]);
    let [inside, outside] = bowl_axes(radius, height);
    vec![quarter(inside), quarter(outside), Conic::straight(outside, dvec2(radius, height))]
}

/// The control points of the parabola inside a funnel, from its spout to its rim, and the thickness of its wall.
pub(super) fn funnel_wall(radius: f64, height: f64, hole: f64) -> ([DVec2; 3], f64) {
    ([dvec2(hole, 0.0), dvec2(hole, 0.6 * height), dvec2(radius, height)], wall(radius, height).min(0.2 * hole))
}

pub(crate) fn funnel(radius: f64, height: f64, hole: f64) -> Vec<Conic> {
    let (points @ [spout, throat, rim], wall) = funnel_wall(radius, height, hole);
    let lip = |end: DVec2, along: DVec2| Conic::straight(end, end - along.perp().normalize() * wall);
    vec![Conic::parabola(points, wall), lip(spout, throat - spout), lip(rim, rim - throat)]
}
