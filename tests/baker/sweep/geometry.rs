//! Distances to shapes. It shares nothing with the solver, and is plain rather than quick.

use std::f64::consts::PI;
use std::sync::Arc;
use trundle::glam::{DVec2, DVec3, Vec3Swizzles, dvec2};

pub type Triangle = [DVec3; 3];

#[derive(Clone)]
pub enum Shape {
    Sphere(f64),
    /// An outline in X and Y, and its depth along Z.
    Prism(Vec<DVec2>, f64),
    /// The whole section through the Y axis of a solid that is turned about it.
    Turned(Vec<DVec2>),
    /// Triangles, which have no inside.
    Sheet(Arc<[Cluster]>),
}

/// A few triangles, and the corners of the box round them.
pub struct Cluster(Vec<Triangle>, [DVec3; 2]);

impl Shape {
    /// The outline is in shares of the size.
    fn extruded(outline: impl IntoIterator<Item = [f64; 2]>, size: DVec3) -> Self {
        Self::Prism(outline.into_iter().map(|corner| DVec2::from(corner) * size.xy()).collect(), size.z)
    }

    pub fn cuboid(size: DVec3) -> Self {
        Self::stairs(size, 1)
    }

    pub fn ramp(size: DVec3) -> Self {
        Self::extruded([[-0.5, 0.0], [0.5, 0.0], [-0.5, 1.0]], size)
    }

    pub fn stairs(size: DVec3, steps: u32) -> Self {
        let share = |step: u32| f64::from(step) / f64::from(steps);
        let treads = (0..steps).flat_map(|step| [step, step + 1].map(|edge| [0.5 - share(edge), share(step + 1)]));
        Self::extruded([[-0.5, 0.0], [0.5, 0.0]].into_iter().chain(treads), size)
    }

    /// `half` runs up the outside and down the inside.
    fn mirrored(half: &[[f64; 2]]) -> Self {
        let other = half.iter().rev().map(|[x, y]| dvec2(-x, *y));
        Self::Turned(half.iter().copied().map(DVec2::from).chain(other).collect())
    }

    pub fn cylinder(radius: f64, height: f64) -> Self {
        Self::mirrored(&[[radius, 0.0], [radius, height]])
    }

    pub fn cup(radius: f64, height: f64) -> Self {
        let (wall, base) = (wall(radius, height), 0.8 * radius);
        Self::mirrored(&[[base + wall, 0.0], [radius + wall, height], [radius, height], [base, wall]])
    }

    pub fn bowl(radius: f64, height: f64) -> Self {
        let wall = wall(radius, height);
        let arc = |wide: f64, deep: f64| {
            let angles = (0..=256).map(|step| PI * f64::from(step) / 256.0);
            angles.map(move |angle| dvec2(wide * angle.cos(), height - deep * angle.sin()))
        };
        Self::Turned(arc(radius + wall, height).chain(arc(radius, height - wall).rev()).collect())
    }

    pub fn sheet(triangles: &[Triangle]) -> Self {
        let cluster = |some: &[Triangle]| {
            let bound = |pick: fn(DVec3, DVec3) -> DVec3| some.as_flattened().iter().copied().reduce(pick).unwrap();
            Cluster(some.to_vec(), [bound(DVec3::min), bound(DVec3::max)])
        };
        Self::Sheet(triangles.chunks(24).map(cluster).collect())
    }

    /// It is negative inside a solid, and is at most `limit`.
    pub fn distance(&self, point: DVec3, limit: f64) -> f64 {
        limit.min(match self {
            Self::Sphere(radius) => point.length() - radius,
            Self::Prism(outline, depth) => {
                let out = dvec2(to_outline(outline, point.xy()), point.z.abs() - depth / 2.0);
                out.max(DVec2::ZERO).length() + out.max_element().min(0.0)
            }
            Self::Turned(section) => to_outline(section, dvec2(point.xz().length(), point.y)),
            Self::Sheet(clusters) => clusters.iter().fold(limit, |least, Cluster(triangles, [low, high])| {
                if point.distance(point.clamp(*low, *high)) >= least {
                    return least;
                }
                triangles.iter().map(|triangle| to_triangle(triangle, point)).fold(least, f64::min)
            }),
        })
    }

    /// Whether the line between two points comes within `margin`.
    pub fn is_near_line(&self, [mut from, to]: [DVec3; 2], margin: f64) -> bool {
        loop {
            let left = from.distance(to);
            let clear = self.distance(from, left + 2.0 * margin);
            if clear < margin || clear >= left + margin {
                return clear < margin;
            }
            from = from.move_towards(to, clear - margin / 2.0);
            if from == to {
                return self.distance(to, margin) < margin;
            }
        }
    }
}

/// The thickness of a cup or a bowl.
fn wall(radius: f64, height: f64) -> f64 {
    radius.min(2.0 * height) / 25.0
}

pub fn to_line([from, to]: [DVec3; 2], point: DVec3) -> f64 {
    let share = (point - from).dot(to - from) / from.distance_squared(to).max(f64::MIN_POSITIVE);
    point.distance(from.lerp(to, share.clamp(0.0, 1.0)))
}

fn to_outline(corners: &[DVec2], point: DVec2) -> f64 {
    let (mut least, mut sign, mut from) = (f64::INFINITY, 1.0, corners[corners.len() - 1]);
    for &to in corners {
        least = least.min(to_line([from.extend(0.0), to.extend(0.0)], point.extend(0.0)));
        if (from.y > point.y) != (to.y > point.y) && point.x < from.lerp(to, (point.y - from.y) / (to.y - from.y)).x {
            sign = -sign;
        }
        from = to;
    }
    sign * least
}

fn to_triangle(&[a, b, c]: &Triangle, point: DVec3) -> f64 {
    let (edges, normal) = ([[a, b], [b, c], [c, a]], (b - a).cross(c - a));
    if edges.iter().all(|[from, to]| (to - from).cross(point - from).dot(normal) > 0.0) {
        return (point - a).dot(normal.normalize()).abs();
    }
    edges.into_iter().map(|edge| to_line(edge, point)).fold(f64::INFINITY, f64::min)
}
