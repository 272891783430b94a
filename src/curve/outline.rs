//! Closed outlines in a plane, whose corners may be rounded.

use glam::DVec2;

/// The most that an arc turns in one facet, in radians.
const FACET_TURN: f64 = std::f64::consts::PI / 16.0;

/// A straight side, or the arc of a rounded corner.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Stretch {
    Straight([DVec2; 2]),
    /// Its ends, with the corner that it cuts between them. It is a rational Bézier curve with this middle weight.
    Arc([DVec2; 3], f64),
}

impl Stretch {
    /// Points along it, both ends included, each with its direction there.
    pub fn facets(self) -> Vec<[DVec2; 2]> {
        match self {
            Self::Straight([from, to]) => [from, to].map(|point| [point, (to - from).normalize()]).into(),
            Self::Arc([from, corner, to], weight) => {
                let count = (2.0 * libm::acos(weight) / FACET_TURN - 1e-9).ceil().max(1.0);
                let lifted = [from.extend(1.0), corner.extend(1.0) * weight, to.extend(1.0)];
                let point = |facet: u32| {
                    let share = f64::from(facet) / count;
                    let [early, late] = [0, 1].map(|at| lifted[at].lerp(lifted[at + 1], share));
                    [early.lerp(late, share), early, late].map(|it| it.truncate() / it.z)
                };
                (0..=count as u32).map(point).map(|[on, early, late]| [on, (late - early).normalize()]).collect()
            }
        }
    }
}

/// Each point with the next, and the last with the first.
pub(crate) fn sides(points: &[DVec2]) -> impl Iterator<Item = [DVec2; 2]> + Clone {
    points.iter().zip(points.iter().cycle().skip(1)).map(|(from, to)| [*from, *to])
}

/// It is negative if they run clockwise.
pub(crate) fn area(points: &[DVec2]) -> f64 {
    sides(points).map(|[from, to]| (from - points[0]).perp_dot(to - points[0])).sum::<f64>() / 2.0
}

/// Corners, each with the radius of its rounding, in that order and with none repeated.
pub(crate) fn anticlockwise(mut corners: Vec<(DVec2, f64)>) -> Vec<(DVec2, f64)> {
    corners.dedup_by_key(|(point, _)| *point);
    if corners.len() > 1 && corners[0].0 == corners[corners.len() - 1].0 {
        corners.pop();
    }
    if area(&corners.iter().map(|(point, _)| *point).collect::<Vec<_>>()) < 0.0 {
        corners.reverse();
    }
    corners
}

/// The start of a side that crosses another.
pub(crate) fn crossing(points: &[DVec2]) -> Option<DVec2> {
    let parts = |[from, to]: [DVec2; 2], [a, b]: [DVec2; 2]| {
        (to - from).perp_dot(a - from) * (to - from).perp_dot(b - from) < 0.0
    };
    let crosses = |side: &[DVec2; 2]| sides(points).any(|other| parts(*side, other) && parts(other, *side));
    sides(points).find(crosses).map(|[from, _]| from)
}

pub(crate) fn contains(points: &[DVec2], point: DVec2) -> bool {
    let is_to_the_right = |[from, to]: &[DVec2; 2]| {
        (from.y > point.y) != (to.y > point.y)
            && point.x < from.x + (point.y - from.y) / (to.y - from.y) * (to.x - from.x)
    };
    sides(points).filter(is_to_the_right).count() % 2 == 1
}

/// From a point to the nearest side.
pub(crate) fn distance(points: &[DVec2], point: DVec2) -> f64 {
    let to_side = |[from, to]: [DVec2; 2]| {
        point.distance(from.lerp(to, ((point - from).dot(to - from) / from.distance_squared(to)).clamp(0.0, 1.0)))
    };
    sides(points).map(to_side).fold(f64::INFINITY, f64::min)
}

/// The sides and the arcs of an outline, in order.
pub(crate) fn stretches(corners: &[(DVec2, f64)]) -> Vec<Stretch> {
    let corner = |place: usize| corners[place % corners.len()];
    let rounded = |place: usize| {
        let (point, radius) = corner(place);
        let [back, ahead] = [corner(place + corners.len() - 1).0 - point, corner(place + 1).0 - point];
        let [behind, onward] = [back, ahead].map(DVec2::normalize);
        // The cosine of half the angle that it turns through.
        let weight = ((onward - behind).length() / 2.0).min(1.0);
        let cut = (radius * (1.0 - weight * weight).sqrt() / weight).min(back.length().min(ahead.length()) / 2.0);
        let cut = if radius > 0.0 && (1e-3..1.0 - 1e-9).contains(&weight) { cut } else { 0.0 };
        ([point + behind * cut, point, point + onward * cut], weight)
    };
    let at_corner = |place: usize| {
        let ((points @ [start, _, end], weight), ([next, ..], _)) = (rounded(place), rounded(place + 1));
        let has_side = end.distance(next) > 1e-9 * corner(place).0.distance(corner(place + 1).0);
        [(start != end).then_some(Stretch::Arc(points, weight)), has_side.then_some(Stretch::Straight([end, next]))]
    };
    (0..corners.len()).flat_map(at_corner).flatten().collect()
}

/// The corners of its facets.
pub(crate) fn flattened(corners: &[(DVec2, f64)]) -> Vec<DVec2> {
    stretches(corners).into_iter().flat_map(|it| it.facets().into_iter().skip(1)).map(|[point, _]| point).collect()
}

/// It runs anticlockwise. This is Andrew's monotone chain.
pub(crate) fn convex_hull(mut points: Vec<DVec2>) -> Vec<DVec2> {
    points.sort_by(|a, b| a.x.total_cmp(&b.x).then(a.y.total_cmp(&b.y)));
    let mut hull: Vec<DVec2> = Vec::new();
    for _ in 0..2 {
        let start = hull.len();
        for point in &points {
            while let [.., before, last] = hull[start..]
                && (last - before).perp_dot(point - last) <= 0.0
            {
                hull.pop();
            }
            hull.push(*point);
        }
        hull.pop();
        points.reverse();
    }
    hull
}

/// What two convex outlines have in common, by Sutherland and Hodgman's clipping. The second runs anticlockwise.
pub(crate) fn overlap(first: &[DVec2], second: &[DVec2]) -> Vec<DVec2> {
    let clip = |kept: Vec<DVec2>, [start, end]: [DVec2; 2]| {
        let cut = |side @ [from, to]: [DVec2; 2]| {
            let [early, late] = side.map(|point| (end - start).perp_dot(point - start));
            [(early >= 0.0).then_some(from), (early * late < 0.0).then(|| from.lerp(to, early / (early - late)))]
        };
        sides(&kept).flat_map(cut).flatten().collect()
    };
    if second.len() < 3 { Vec::new() } else { sides(second).fold(first.to_vec(), clip) }
}
