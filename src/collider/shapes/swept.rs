//! A cross-section that is swept along a curve: a pipe, a half pipe, a rail or a bar.

use super::foot::{Jet, foot};
use super::turned::THIRDS;
use crate::collider::{Bounds, Form, Probe, Shape, Touch};
use crate::tuning::SNUG;
use glam::{DVec2, DVec3, dvec2};
use parry3d_f64::partitioning::Bvh;

/// What is swept. Each is centred on its axis.
#[derive(Clone, Copy)]
pub(crate) enum CrossSection {
    Rod {
        radius: f64,
    },
    /// A rectangle, which reaches so far to each side and up.
    Bar {
        half: DVec2,
    },
    /// Its wall may have no thickness, but each open end has a flat rim of this width.
    Pipe {
        radius: f64,
        wall: f64,
        rim: f64,
    },
    /// The lower half of a pipe, with this radius inside.
    HalfPipe {
        radius: f64,
        wall: f64,
    },
}

impl CrossSection {
    pub fn scaled(self, factor: f64) -> Self {
        match self {
            Self::Rod { radius } => Self::Rod { radius: radius * factor },
            Self::Bar { half } => Self::Bar { half: half * factor },
            Self::Pipe { radius, wall, rim } => {
                Self::Pipe { radius: radius * factor, wall: wall * factor, rim: rim * factor }
            }
            Self::HalfPipe { radius, wall } => Self::HalfPipe { radius: radius * factor, wall: wall * factor },
        }
    }

    fn reach(self) -> f64 {
        match self {
            Self::Rod { radius } => radius,
            Self::Bar { half } => half.length(),
            Self::HalfPipe { radius, wall } | Self::Pipe { radius, rim: wall, .. } => radius + wall,
        }
    }

    /// Gives each nearest point as a distance, which is negative inside, with the way out and the number of its sheet.
    fn nearest(self, point: DVec2, mut found: impl FnMut(f64, DVec2, u32)) {
        let (distance, outward) = (point.length(), point.normalize_or(DVec2::NEG_Y));
        let mut towards =
            |place: DVec2, sheet| found(point.distance(place), (point - place).normalize_or(DVec2::Y), sheet);
        match self {
            Self::Rod { radius } => found(distance - radius, outward, 0),
            Self::Bar { half } => match point.abs() - half {
                beyond if beyond.max_element() > 0.0 => towards(point.clamp(-half, half), 0),
                beyond if beyond.x > beyond.y => found(beyond.x, DVec2::X * point.x.signum(), 0),
                beyond => found(beyond.y, DVec2::Y * point.y.signum(), 0),
            },
            Self::Pipe { radius, wall, .. } if distance > radius + wall / 2.0 => {
                found(distance - radius - wall, outward, 1)
            }
            Self::Pipe { radius, .. } => {
                // A ball that fills the pipe touches it all the way round.
                if distance < (1.0 - SNUG) * radius {
                    THIRDS.into_iter().for_each(|way| towards(way.perp() * radius, 0));
                }
                found(radius - distance, -outward, 0);
            }
            Self::HalfPipe { radius, wall } if point.y > 0.0 => {
                for side in [1.0, -1.0] {
                    towards(dvec2(side * (side * point.x).clamp(radius, radius + wall), 0.0), 0);
                }
            }
            Self::HalfPipe { radius, wall } if distance < radius + wall / 2.0 => found(radius - distance, -outward, 0),
            Self::HalfPipe { radius, wall } => found(distance - radius - wall, outward, 1),
        }
    }
}

/// A point on an axis, with the unit tangent and the cross-section's up there.
#[derive(Clone, Copy)]
struct Knot {
    place: DVec3,
    ahead: DVec3,
    up: DVec3,
}

/// One or more axes of equal numbers of knots. The cubic between two knots is a piece.
pub(crate) struct Swept {
    section: CrossSection,
    knots: Vec<Knot>,
    pieces_per_axis: u32,
    closed: bool,
    tree: Bvh,
}

impl Swept {
    /// Each axis is a list of at least two places, each with its up. On a closed one the last is the first again.
    pub fn new(section: CrossSection, axes: &[Vec<(DVec3, DVec3)>], closed: bool) -> Self {
        let knots = axes.iter().flat_map(|axis| (0..axis.len()).map(move |index| knot(axis, index, closed))).collect();
        let pieces_per_axis = axes[0].len() as u32 - 1;
        let swept = Self { section, knots, pieces_per_axis, closed, tree: Bvh::new() };
        let pieces = 0..pieces_per_axis * axes.len() as u32;
        Self { tree: Bounds::tree(pieces.map(|piece| swept.piece_bounds(piece))), ..swept }
    }

    fn ends(&self, piece: u32) -> [&Knot; 2] {
        let first = (piece + piece / self.pieces_per_axis) as usize;
        [&self.knots[first], &self.knots[first + 1]]
    }

    fn piece_bounds(&self, piece: u32) -> Bounds {
        let [from, to] = self.ends(piece);
        let third = from.place.distance(to.place) / 3.0;
        let controls = [from.place, from.place + from.ahead * third, to.place - to.ahead * third, to.place];
        Bounds::of(controls).widened(self.section.reach())
    }

    /// The touch with the rim of a pipe. From within the pipe's own radius, its wall is as near.
    fn on_rim(&self, end: &Knot, probe: &Probe, found: &mut dyn FnMut(Touch)) {
        const SHEET: u32 = 2;
        let offset = probe.centre - end.place;
        let across = offset.reject_from_normalized(end.ahead);
        if let CrossSection::Pipe { radius, rim, .. } = self.section
            && across.length() > radius
        {
            probe.touch_curved(offset - across.clamp_length_max(radius + rim), 0.0, SHEET).into_iter().for_each(found);
        }
    }

    /// The touches of the cross-section at a knot. If that is an open end, the probe lies `beyond` it.
    fn at(&self, knot: &Knot, beyond: DVec3, probe: &Probe, found: &mut dyn FnMut(Touch)) {
        let offset = probe.centre - knot.place;
        let right = knot.ahead.cross(knot.up).normalize_or(knot.ahead.any_orthonormal_vector());
        let up = right.cross(knot.ahead);
        self.section.nearest(dvec2(offset.dot(right), offset.dot(up)), |distance, way, sheet| {
            let normal = right * way.x + up * way.y;
            let touch = match beyond == DVec3::ZERO {
                true => probe.touch(distance, normal, Form::Curved(sheet)),
                false => probe.touch_curved(normal * distance.max(0.0) + beyond, 0.0, sheet),
            };
            touch.into_iter().for_each(&mut *found);
        });
    }
}

/// Its tangent is that of the circle through it and its neighbours, so a bend of even radius has no ripple.
fn knot(axis: &[(DVec3, DVec3)], index: usize, closed: bool) -> Knot {
    let last = axis.len() - 1;
    let chord = |from: usize| axis[from + 1].0 - axis[from].0;
    let between = |behind: DVec3, ahead: DVec3| {
        let tangent = behind * ahead.length_squared() + ahead * behind.length_squared();
        tangent.normalize_or(ahead.normalize_or(DVec3::X))
    };
    let mirrored = |tangent: DVec3, chord: DVec3| -tangent.reflect(chord.normalize_or(tangent));
    let ahead = match index {
        _ if last == 1 => between(chord(0), chord(0)),
        _ if closed && (index == 0 || index == last) => between(chord(last - 1), chord(0)),
        0 => mirrored(between(chord(0), chord(1)), chord(0)),
        _ if index == last => mirrored(between(chord(last - 2), chord(last - 1)), chord(last - 1)),
        _ => between(chord(index - 1), chord(index)),
    };
    Knot { place: axis[index].0, ahead, up: axis[index].1 }
}

impl Shape for Swept {
    fn bounds(&self, _: f64) -> Bounds {
        let all = self.tree.root_aabb();
        Bounds { min: all.mins, max: all.maxs }
    }

    fn pieces_in(&self, region: &Bounds, _: f64, found: &mut dyn FnMut(u32, Bounds)) {
        region.leaves_of(&self.tree).for_each(|piece| found(piece, self.piece_bounds(piece)));
    }

    fn touches(&self, piece: u32, probe: &Probe, found: &mut dyn FnMut(Touch)) {
        let [from, to] = self.ends(piece);
        let slopes = [from, to].map(|knot| (probe.centre - knot.place).dot(knot.ahead));
        let place = piece % self.pieces_per_axis;
        let ends = [(from, place == 0), (to, place + 1 == self.pieces_per_axis)];
        ends.into_iter()
            .filter(|(_, is_end)| *is_end && !self.closed)
            .for_each(|(end, _)| self.on_rim(end, probe, found));
        if !self.closed && place == 0 && slopes[0] < 0.0 {
            self.at(from, from.ahead * slopes[0], probe, found);
        }
        if !self.closed && place + 1 == self.pieces_per_axis && slopes[1] >= 0.0 {
            self.at(to, to.ahead * slopes[1], probe, found);
        }
        if slopes[0] < 0.0 || slopes[1] >= 0.0 {
            return;
        }
        let chord = to.place - from.place;
        let [first, last] = [from, to].map(|knot| knot.ahead * chord.length());
        let (square, cube) = (3.0 * chord - 2.0 * first - last, first + last - 2.0 * chord);
        let axis = |u: f64| -> Jet {
            let place = from.place + (first + (square + cube * u) * u) * u;
            [place, first + (2.0 * square + cube * (3.0 * u)) * u, 2.0 * square + cube * (6.0 * u)]
        };
        let u = foot(axis, probe.centre, [0.0, 1.0], slopes);
        let [place, tangent, _] = axis(u);
        let knot = Knot { place, ahead: tangent.normalize_or(from.ahead), up: from.up.lerp(to.up, u) };
        self.at(&knot, DVec3::ZERO, probe, found);
    }

    fn is_convex(&self, _: u32) -> bool {
        false
    }
}
