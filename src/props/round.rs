//! The built-in sets that are an outline turned about the Y axis. Each stands on y = 0.

use super::profile::{bowl_axes, cup_corners, funnel_wall};
use super::shell::{Shell, Strip, around, straight, strip_of};
use crate::curve::outline::Stretch;
use glam::{DVec2, dvec2, dvec3};

/// Facets round the axis.
pub(super) const SIDES: usize = 48;
/// Facets along a curved wall.
const ROWS: usize = 20;

fn shares() -> impl Iterator<Item = f64> {
    (0..=ROWS).map(|row| row as f64 / ROWS as f64)
}

impl Shell {
    /// In `strips`, x is the distance from the axis.
    fn turned(strips: &[Strip]) -> Self {
        let mut shell = Self::default();
        for strip in strips {
            let ring = |&(place, normal): &(DVec2, DVec2)| {
                (0..=SIDES).map(move |side| {
                    let way = around(side as f64 / SIDES as f64);
                    let turn = |flat: DVec2| dvec3(flat.x * way.x, flat.y, flat.x * way.y);
                    (turn(place), turn(normal))
                })
            };
            shell.add_grid(SIDES + 1, strip.iter().flat_map(ring));
        }
        shell
    }

    /// The outline runs anticlockwise, from the axis and back to it.
    fn turned_polygon(corners: &[DVec2]) -> Self {
        Self::turned(&corners.windows(2).map(|side| straight(side[0], side[1])).collect::<Vec<_>>())
    }

    pub fn lathe(profile: &[Stretch]) -> Self {
        Self::turned(&profile.iter().copied().map(strip_of).collect::<Vec<_>>())
    }

    pub fn cylinder(radius: f64, height: f64) -> Self {
        Self::turned_polygon(&[DVec2::ZERO, dvec2(radius, 0.0), dvec2(radius, height), dvec2(0.0, height)])
    }

    pub fn cup(radius: f64, height: f64) -> Self {
        Self::turned_polygon(&cup_corners(radius, height))
    }

    /// The lower half of an ellipsoid.
    pub fn bowl(radius: f64, height: f64) -> Self {
        let quarter = |size: DVec2, side: f64| -> Strip {
            let point = |share: f64| {
                // Rows are closer where it curves more tightly.
                let even = around(share / 4.0);
                let way = dvec2(even.y * size.x.sqrt(), -even.x * size.y.sqrt()).normalize();
                (way * size + dvec2(0.0, height), side * (way / size).normalize())
            };
            shares().map(point).collect()
        };
        let [inside, outside] = bowl_axes(radius, height);
        Self::turned(&[quarter(inside, -1.0), quarter(outside, 1.0), straight(outside, dvec2(radius, height))])
    }

    /// Its wall is a parabola, which is upright at the spout.
    pub fn funnel(radius: f64, height: f64, hole: f64) -> Self {
        let ([spout, throat, rim], wall) = funnel_wall(radius, height, hole);
        let point = |share: f64| {
            // Most of the bend is near the spout.
            let share = share * share;
            let (low, high) = (spout.lerp(throat, share), throat.lerp(rim, share));
            (low.lerp(high, share), (high - low).perp().normalize())
        };
        let inside: Strip = shares().map(point).collect();
        let outside: Strip = inside.iter().map(|(place, normal)| (place - normal * wall, -normal)).collect();
        let ends = [straight(inside[0].0, outside[0].0), straight(outside[ROWS].0, inside[ROWS].0)];
        Self::turned(&[[inside, outside], ends].concat())
    }
}
