//! A new ball that suits a prop, and is on its way to hit it.

use super::generators::at_rest;
use super::selection::{Item, Selection};
use super::templates::{self, BodyKind};
use crate::bake::BakedSet;
use crate::edit::path::own_range;
use crate::readable::round_to;
use crate::shot::{BallKind, Body, Object, Segment, Shot};
use glam::{DVec3, dvec3};

/// Adds the ball for a prop, which is the first of any copies, and selects it. It comes along the prop's own X.
pub(crate) fn add(shot: &mut Shot, selection: &mut Selection, prop: &BakedSet) {
    let (frame, set) = (own_range(shot, None)[0], &prop.source);
    let (bounds, gravity) = (prop.bounds(shot.fps.seconds(frame)), shot.gravity.max(0.1));
    let (foot, half) = (bounds.middle().with_y(bounds.min.y), bounds.half_extents());
    let kind = match set.mass.unwrap_or_default() {
        ..0.03 => BallKind::Marble,
        ..0.5 => BallKind::Tennis,
        _ => BallKind::Bowling,
    };
    let radius = kind.radius();
    let (from, velocity, rolling) = if set.hinge.is_some_and(|hinge| hinge.axis[1] == 0.0) {
        // It is let go just over one side of the axle.
        (dvec3(0.2 * half.x.max(half.z), 2.0 * half.y + 1.5 * radius, 0.0), DVec3::ZERO, 0.0)
    } else if kind == BallKind::Bowling {
        // A rack is struck between its first pin and its third, at an angle.
        (dvec3(-6.0, radius, 0.3), dvec3(7.5, 0.0, -0.34), 45.0)
    } else {
        // It is at the top of its flight as it hits, high up, so that the prop falls forwards.
        let rise = (1.6 * half.y - radius).max(radius);
        let (time, speed) = ((2.0 * rise / gravity).sqrt(), 2.0 * (gravity * rise).sqrt());
        (dvec3(-speed * time - radius - half.x.min(half.z), radius, 0.0), dvec3(speed, gravity * time, 0.0), 0.0)
    };
    let turned = |vector: DVec3| (set.heading() * vector).map(|part| round_to(part, 4));
    let mut throw = at_rest(frame, (foot + turned(from)).map(|metres| round_to(metres, 4)));
    throw.set_velocity(turned(velocity).into());
    throw.spin = (rolling > 0.0).then(|| turned(DVec3::NEG_Z * rolling).into());
    let (body, path) = (Body::ball(radius), vec![Segment::Ballistic(throw)]);
    let mut ball = Object { body, path, ..templates::object(shot, BodyKind::Ball, None) };
    kind.apply(&mut ball);
    *selection = Item::whole(&ball.name).into();
    shot.objects.push(ball);
}
