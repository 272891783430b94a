//! Tracks: a channel, a tube, two rails or a wall, swept along a ribbon.

use super::shell::{Shell, Strip, around, straight};
use crate::collider::shapes::{CrossSection, Swept};
use crate::curve::ribbon::Station;
use glam::{DQuat, DVec2, DVec3, dvec2};

/// How thick a channel's wall is, in widths.
const WALL: f64 = 0.05;
/// The middle of the right rail, and its radius, in widths.
const RAIL: (DVec2, f64) = (dvec2(0.25, -0.45), 0.035);

/// A track's cross-section, in widths. Its origin is the axis of the pipe, about which it banks, and +X is to the right.
pub(crate) struct Section {
    sides: Vec<Strip>,
    /// Each closes an end, as two rows of points with the material between them.
    ends: Vec<[Vec<DVec2>; 2]>,
    /// The exact shape that is swept, and the middle of each copy of it.
    exact: (CrossSection, Vec<DVec2>),
}

/// An arc between two shares of a turn. `side` is 1 if it is seen from outside, and -1 if from inside.
fn arc(centre: DVec2, radius: f64, [from, to]: [f64; 2], facets: u32, side: f64) -> Strip {
    let way = |facet: u32| around(from + (to - from) * f64::from(facet) / f64::from(facets));
    (0..=facets).map(way).map(|way| (centre + way * radius, way * side)).collect()
}

fn places(strip: &Strip) -> Vec<DVec2> {
    strip.iter().map(|(place, _)| *place).collect()
}

impl Section {
    /// The number of facets is odd, so that the floor is flat for a keyed ball, which meets the facets themselves.
    pub fn channel(wall: Option<f64>) -> Self {
        let wall = wall.unwrap_or(WALL);
        let [inside, outside] =
            [(0.5, -1.0), (0.5 + wall, 1.0)].map(|(radius, side)| arc(DVec2::ZERO, radius, [0.5, 1.0], 15, side));
        let lips = [straight(inside[0].0, outside[0].0), straight(outside[15].0, inside[15].0)];
        let exact = (CrossSection::HalfPipe { radius: 0.5, wall }, vec![DVec2::ZERO]);
        Self { ends: vec![[places(&inside), places(&outside)]], sides: [[inside, outside], lips].concat(), exact }
    }

    /// With no `wall` it has only an inside. Its near side is then not drawn, and does not hide the ball.
    pub fn tube(wall: Option<f64>) -> Self {
        let rim = wall.unwrap_or(WALL);
        let [inside, outside] =
            [(0.5, -1.0), (0.5 + rim, 1.0)].map(|(radius, side)| arc(DVec2::ZERO, radius, [0.0, 1.0], 30, side));
        let exact = (CrossSection::Pipe { radius: 0.5, wall: wall.unwrap_or_default(), rim }, vec![DVec2::ZERO]);
        let ends = vec![[places(&inside), places(&outside)]];
        Self { ends, sides: [inside].into_iter().chain(wall.map(|_| outside)).collect(), exact }
    }

    pub fn wall(height: Option<f64>) -> Self {
        let half = dvec2(0.5, height.unwrap_or(5.0) / 2.0);
        let middle = dvec2(0.0, half.y - 0.5);
        let corners = [(-1.0, -1.0), (1.0, -1.0), (1.0, 1.0), (-1.0, 1.0)].map(|(x, y)| middle + half * dvec2(x, y));
        Self {
            sides: crate::curve::outline::sides(&corners).map(|[from, to]| straight(from, to)).collect(),
            ends: vec![[vec![corners[0], corners[1]], vec![corners[3], corners[2]]]],
            exact: (CrossSection::Bar { half }, vec![middle]),
        }
    }

    /// Where a post meets it at a station, and that post's radius. Rails have one under each.
    pub fn footings(&self, station: &Station, width: f64) -> impl Iterator<Item = (DVec3, f64)> {
        let (depth, radius) = match self.exact.0 {
            CrossSection::Rod { radius } => (0.3 * radius, 0.8 * radius),
            CrossSection::Bar { half } => (0.9 * half.y, 0.3 * half.x),
            CrossSection::Pipe { radius, rim: wall, .. } | CrossSection::HalfPipe { radius, wall } => {
                (radius + 0.8 * wall, 0.12)
            }
        };
        let frame = Frame::new(station, width);
        self.exact.1.iter().map(move |middle| (frame.point(*middle) - DVec3::Y * depth * width, radius * width))
    }

    pub fn rails(thickness: Option<f64>) -> Self {
        let radius = thickness.map_or(RAIL.1, |thickness| thickness / 2.0);
        let middles = [RAIL.0, RAIL.0 * dvec2(-1.0, 1.0)];
        let sides: Vec<Strip> = middles.map(|middle| arc(middle, radius, [0.0, 1.0], 12, 1.0)).into();
        let ends = sides.iter().zip(middles).map(|(rail, middle)| [places(rail), vec![middle; rail.len()]]).collect();
        Self { sides, ends, exact: (CrossSection::Rod { radius }, middles.into()) }
    }

    /// The exact shape of a track, `scale` times its size. `None` if it has too few stations.
    pub fn swept(&self, stations: &[Station], width: f64, scale: f64, closed: bool) -> Option<Swept> {
        let frames: Vec<Frame> = stations.iter().map(|station| Frame::new(station, width)).collect();
        let axis =
            |middle: &DVec2| frames.iter().map(|frame| (frame.point(*middle) * scale, frame.up / width)).collect();
        let axes: Vec<Vec<_>> = self.exact.1.iter().map(axis).collect();
        (frames.len() > 1).then(|| Swept::new(self.exact.0.scaled(width * scale), &axes, closed))
    }
}

/// Where a cross-section lies.
struct Frame {
    floor: DVec3,
    origin: DVec3,
    ahead: DVec3,
    right: DVec3,
    up: DVec3,
}

impl Frame {
    fn new(station: &Station, width: f64) -> Self {
        let Station { place, ahead, up, bank } = *station;
        let banked = DQuat::from_axis_angle(ahead, bank) * up;
        Self {
            floor: place,
            origin: place + up * width / 2.0,
            ahead,
            right: ahead.cross(banked) * width,
            up: banked * width,
        }
    }

    fn way(&self, flat: DVec2) -> DVec3 {
        self.right * flat.x + self.up * flat.y
    }

    fn point(&self, flat: DVec2) -> DVec3 {
        self.origin + self.way(flat)
    }
}

impl Shell {
    pub fn track(section: &Section, stations: &[Station], width: f64, closed: bool) -> Self {
        let frames: Vec<Frame> = stations.iter().map(|station| Frame::new(station, width)).collect();
        let mut shell = Self::default();
        let Some(last) = frames.len().checked_sub(1) else { return shell };
        let point = |index: usize, &(place, normal): &(DVec2, DVec2)| {
            let before = &frames[if closed && index == 0 { last - 1 } else { index.saturating_sub(1) }];
            let after = &frames[if closed && index == last { 1 } else { last.min(index + 1) }];
            // Where the track twists, a line along its wall does not run straight ahead, and the normal leans with it.
            let (frame, travel) = (&frames[index], after.floor - before.floor);
            let along = frame.ahead + (after.point(place) - before.point(place) - travel) / travel.length();
            let flat = frame.way(normal).normalize();
            let leaning = along.cross(frame.way(normal.perp())).normalize_or(flat);
            (
                frame.point(place),
                if leaning.dot(flat).abs() > 0.8 { leaning * leaning.dot(flat).signum() } else { flat },
            )
        };
        for side in &section.sides {
            shell.add_grid(side.len(), (0..=last).flat_map(|index| side.iter().map(move |at| point(index, at))));
        }
        for (frame, outward) in [(&frames[0], -1.0), (&frames[last], 1.0)].into_iter().filter(|_| !closed) {
            for rows in &section.ends {
                shell
                    .add_grid(rows[0].len(), rows.iter().flatten().map(|at| (frame.point(*at), frame.ahead * outward)));
            }
        }
        shell
    }
}
