//! A ready-made shot in which balls pour into a tank, and settle into a picture.

use super::templates::{self, BodyKind};
use crate::edit::naming::free_name_for_copies;
use crate::edit::path::own_range;
use crate::edit::presets;
use crate::readable::round_to;
use crate::shot::{BallisticSegment, Body, Copies, Object, Picture, Segment, Set, Shot};
use glam::DVec3;

const COUNT: u32 = 2000;
const RADIUS: f64 = 0.03;
/// The share of the tank's front that a heap of one layer covers.
const PACKING: f64 = 0.84;
/// In seconds.
const POURING: f64 = 4.0;
const SETTLING: f64 = 1.5;

/// Adds the tank and the balls for an image that is `aspect` times as wide as it is high. Gives the balls' name.
pub(crate) fn add(shot: &mut Shot, file: String, aspect: f64) -> String {
    let area = f64::from(COUNT) * std::f64::consts::PI * RADIUS * RADIUS / PACKING;
    let width = round_to((area * aspect.clamp(0.25, 6.0)).sqrt(), 2);
    let (height, wall, start) = (round_to(1.1 * area / width, 2), RADIUS, own_range(shot, None)[0]);
    // In a tank that is one ball deep every ball is seen, and balls of unlike sizes do not set in rows.
    let (depth, size_spread, top) = (round_to(2.3 * RADIUS, 4), 0.1, round_to(height + 8.0 * RADIUS, 2));
    let tank = Set { name: "Tank".to_owned(), ..presets::tank([width, height, depth], wall, top + 1.0) };
    presets::place(shot, tank, DVec3::ZERO);
    let mut throw = BallisticSegment { frame: Some(start), from: Some([0.0, top, 0.0]), ..Default::default() };
    (throw.restitution, throw.friction, throw.rolling_friction) = (Some(0.2), Some(0.2), Some(0.05));
    throw.set_velocity([0.0, -1.5, 0.0]);
    let copies = Copies {
        delay: round_to(shot.fps.per_second() * POURING / f64::from(COUNT), 4),
        fill: Some([round_to(width - RADIUS, 3), 0.0, 0.0]),
        size_spread,
        picture: Some(Picture { whole: true, ..Picture::new(file) }),
        ..Copies::new(COUNT)
    };
    let (name, path) = (free_name_for_copies(shot, "Ball", None), vec![Segment::Ballistic(throw)]);
    let ball = templates::object(shot, BodyKind::Ball, None);
    shot.objects.push(Object { name: name.clone(), body: Body::ball(RADIUS), path, copies: Some(copies), ..ball });
    shot.frames[1] = shot.frames[1].max((start + shot.fps.per_second() * (POURING + SETTLING)).round());
    name
}
