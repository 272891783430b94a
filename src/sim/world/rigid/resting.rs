//! Which props stand firm where they are placed. Most do, and they then cost nothing, and stay exactly still, until hit.
//!
//! Only level faces count. Each prop's weight, with all that it carries, is passed down to what it stands on.

use super::body::{Entrance, PropBody};
use crate::collider::{Bounds, Probe};
use crate::curve::outline;
use glam::{DVec2, DVec3, Vec3Swizzles, dvec3};
use std::sync::Arc;

/// Thicknesses. Faces that are this near to each other touch.
const SEATED: f64 = 1e-3;

/// A prop's lowest or highest face: its height, and its outline in x and z.
struct Face {
    height: f64,
    outline: Vec<DVec2>,
}

impl Face {
    /// `up` is 1 for the highest, and -1 for the lowest.
    fn of(corners: &[DVec3], up: f64, slack: f64) -> Self {
        let height = up * corners.iter().map(|corner| up * corner.y).fold(f64::NEG_INFINITY, f64::max);
        let level = corners.iter().filter(|corner| (corner.y - height).abs() < slack);
        Self { height, outline: outline::convex_hull(level.map(|corner| corner.xz()).collect()) }
    }
}

struct Placed<'a> {
    body: &'a PropBody,
    entrance: &'a Entrance,
    slack: f64,
    base: Face,
    top: Face,
}

impl Placed<'_> {
    /// A ball just above a point of its base, which touches whatever holds that point up.
    fn probe(&self, point: DVec2) -> Probe {
        let radius = 2.0 * self.slack;
        Probe {
            centre: dvec3(point.x, self.base.height + radius, point.y),
            radius,
            margin: self.slack,
            time: self.entrance.released,
        }
    }

    fn feet_on_ground(&self) -> Vec<DVec2> {
        let is_held = |foot: &DVec2| {
            let touches = self.body.ground.touches_on(&self.probe(*foot));
            touches
                .iter()
                .filter_map(|(touch, on)| (on.span[0]..on.span[1]).contains(&self.entrance.released).then_some(touch))
                .any(|it| it.gap.abs() < self.slack && it.normal.y > 1.0 - 1e-9 && it.drift == Default::default())
        };
        self.base.outline.iter().copied().filter(is_held).collect()
    }

    fn feet_on(&self, below: &Self) -> Vec<DVec2> {
        let is_there = below.entrance.appears <= self.entrance.appears && self.body.is_solid && below.body.is_solid;
        if !is_there || (below.top.height - self.base.height).abs() > self.slack {
            return Vec::new();
        }
        // The top of a cup is only a rim.
        let is_held = |foot: &DVec2| !below.body.touches(&below.entrance.stance, &self.probe(*foot)).is_empty();
        outline::overlap(&self.base.outline, &below.top.outline).into_iter().filter(is_held).collect()
    }
}

/// For each prop, whether it does.
pub(super) fn stand(props: &[(Arc<PropBody>, Entrance)]) -> Vec<bool> {
    fn placed<'a>((body, entrance): &'a (Arc<PropBody>, Entrance)) -> Placed<'a> {
        let corners: Vec<DVec3> =
            body.solid.corners.iter().map(|corner| entrance.stance.pose.transform_point(*corner)).collect();
        let slack = SEATED * body.solid.thickness;
        Placed { body, entrance, slack, base: Face::of(&corners, -1.0, slack), top: Face::of(&corners, 1.0, slack) }
    }
    let all: Vec<Placed> = props.iter().map(placed).collect();
    let bounds = |it: &Placed| it.body.bounds(&it.entrance.stance.pose).widened(it.slack);
    let (tree, mut order) = (Bounds::tree(all.iter().map(bounds)), Vec::from_iter(0..all.len()));
    order.sort_by(|a, b| all[*b].base.height.total_cmp(&all[*a].base.height));
    // The x and the z of where each one's load acts, times that load, and the load itself.
    let own_load =
        |it: &Placed| it.entrance.stance.pose.transform_point(it.body.centre).xz().extend(1.0) * it.body.mass;
    let (mut loads, mut stands): (Vec<DVec3>, _) = (all.iter().map(own_load).collect(), vec![false; all.len()]);
    for index in
        order.into_iter().filter(|index| all[*index].entrance.stance.is_still() && all[*index].body.axle.is_none())
    {
        let (prop, load) = (&all[index], loads[index]);
        let mut near: Vec<usize> =
            bounds(prop).leaves_of(&tree).map(|leaf| leaf as usize).filter(|other| *other != index).collect();
        near.sort_unstable();
        let on_props = near.into_iter().map(|below| (Some(below), prop.feet_on(&all[below])));
        let supports: Vec<_> =
            [(None, prop.feet_on_ground())].into_iter().chain(on_props).filter(|(_, feet)| !feet.is_empty()).collect();
        let (feet, acts_at) =
            (outline::convex_hull(supports.iter().flat_map(|(_, feet)| feet).copied().collect()), load.xy() / load.z);
        stands[index] = prop.body.gravity == 0.0
            || (outline::contains(&feet, acts_at) && outline::distance(&feet, acts_at) > prop.slack);
        let middle =
            |feet: &[DVec2]| if supports.len() == 1 { acts_at } else { feet.iter().sum::<DVec2>() / feet.len() as f64 };
        let nearness = |feet: &[DVec2]| (middle(feet).distance(acts_at) + prop.slack).recip();
        let total: f64 = supports.iter().map(|(_, feet)| nearness(feet)).sum();
        for (below, feet) in supports.iter().filter_map(|(below, feet)| Some(((*below)?, feet))) {
            loads[below] += middle(feet).extend(1.0) * load.z * nearness(feet) / total;
        }
    }
    stands
}
