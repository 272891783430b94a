//! New sets, and changing a set to another kind.

use crate::curve::outline;
use crate::edit::naming::free_name;
use crate::edit::path::tidy;
use crate::shot::{
    Color, Corner, Extrusion, Funnel, Hole, Lathe, Net, Piece, RoundSize, Set, SetShape, Shot, Stairs, Track, polygon,
};
use glam::{DVec2, UVec2};

/// Each new house has the next of these.
const WALLS: [Color; 4] =
    [Color([0xEB, 0xDB, 0xB8]), Color([0xB9, 0xD0, 0xDE]), Color([0xE3, 0xAE, 0x98]), Color([0xE9, 0xE6, 0xDC])];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum SetKind {
    Box,
    Ramp,
    Stairs,
    Cylinder,
    Bowl,
    Cup,
    Funnel,
    Track,
    House,
    Lathe,
    Extrusion,
    Net,
    /// It comes from a preset, or from changing the kind of a set.
    Pieces,
    /// It is imported, and not added.
    File,
}

impl SetKind {
    pub const BUILT_IN: [Self; 13] = [
        Self::Box,
        Self::Ramp,
        Self::Stairs,
        Self::Cylinder,
        Self::Bowl,
        Self::Cup,
        Self::Funnel,
        Self::Track,
        Self::House,
        Self::Lathe,
        Self::Extrusion,
        Self::Net,
        Self::Pieces,
    ];

    pub fn of(set: &Set) -> Self {
        Self::of_shape(&set.shape)
    }

    pub fn of_shape(shape: &SetShape) -> Self {
        match shape {
            SetShape::File(_) => Self::File,
            SetShape::Cuboid(_) => Self::Box,
            SetShape::Ramp(_) => Self::Ramp,
            SetShape::Stairs(_) => Self::Stairs,
            SetShape::Cylinder(_) => Self::Cylinder,
            SetShape::Bowl(_) => Self::Bowl,
            SetShape::Cup(_) => Self::Cup,
            SetShape::Funnel(_) => Self::Funnel,
            SetShape::Track(_) => Self::Track,
            SetShape::House(_) => Self::House,
            SetShape::Lathe(_) => Self::Lathe,
            SetShape::Extrusion(_) => Self::Extrusion,
            SetShape::Net(_) => Self::Net,
            SetShape::Pieces(_) => Self::Pieces,
        }
    }

    pub fn label(self) -> &'static str {
        match self {
            Self::Box => "Box",
            Self::Ramp => "Ramp",
            Self::Stairs => "Stairs",
            Self::Cylinder => "Cylinder",
            Self::Bowl => "Bowl",
            Self::Cup => "Cup",
            Self::Funnel => "Funnel",
            Self::Track => "Track",
            Self::House => "House",
            Self::Lathe => "Lathe",
            Self::Extrusion => "Extrusion",
            Self::Net => "Net",
            Self::Pieces => "Pieces",
            Self::File => "Set",
        }
    }

    /// A set behind any others of its kind. A first box makes a platform with a first ramp or stairs.
    pub fn set(self, shot: &Shot) -> Set {
        let others = shot.sets.iter().filter(|set| Self::of(set) == self).count();
        let (size, [x, y]) = match self {
            Self::Lathe => ([1.0, 1.5, 1.0], [2.0, 0.0]),
            Self::Extrusion => ([3.0, 0.4, 2.0], [2.0, 0.0]),
            Self::Net => ([4.0, 2.0, 0.5], [0.0, 0.0]),
            Self::Box | Self::File | Self::Pieces => ([2.0, 1.0, 2.0], [-4.0, 0.0]),
            Self::Ramp | Self::Stairs => ([3.0, 1.0, 2.0], [-1.5, 0.0]),
            Self::Cylinder => ([0.8, 1.5, 0.8], [2.0, 0.0]),
            Self::Bowl => ([2.8, 0.9, 2.8], [2.0, 0.0]),
            Self::Cup => ([1.5, 0.9, 1.5], [4.0, 0.0]),
            Self::Funnel => ([2.8, 1.0, 2.8], [2.0, 1.2]),
            Self::Track => ([7.0, 2.8, 0.5], [0.0, 0.0]),
            Self::House => ([5.0, 6.0, 6.0], [0.0, 0.0]),
        };
        let (behind, color) = match self {
            Self::House => (-6.0 - 9.0 * others as f64, Some(WALLS[others % WALLS.len()])),
            _ => (0.0 - 3.0 * others as f64, None),
        };
        Set { position: [x, y, behind], color, ..Set::new(free_name(shot, self.label()), self.of_size(size)) }
    }

    /// A shape of this kind in the place of a built-in one, and about as big. As pieces, it is the first of them.
    pub fn replacing(self, shape: &SetShape) -> SetShape {
        match self {
            Self::Pieces => SetShape::Pieces(vec![Piece::new(Self::of_shape(shape).label(), shape.clone(), [0.0; 3])]),
            _ => self.of_size(size_of(shape)),
        }
    }

    fn of_size(self, size @ [length, height, depth]: [f64; 3]) -> SetShape {
        let round = RoundSize::new(length / 2.0, height);
        match self {
            Self::Box | Self::File | Self::Pieces => SetShape::Cuboid(size),
            Self::Lathe => {
                let vase = [
                    (0.0, 0.0, 0.0),
                    (0.3, 0.0, 0.0),
                    (0.6, 0.4, 0.5),
                    (0.15, 0.8, 0.5),
                    (0.3, 1.0, 0.0),
                    (0.0, 1.0, 0.0),
                ];
                SetShape::Lathe(Lathe::new(
                    vase.map(|(x, y, round)| Corner::new([x * length, y * height].map(tidy), tidy(round * length))),
                ))
            }
            Self::Extrusion => {
                let corner =
                    |[x, z]: [f64; 2]| Corner::new([x * length, z * depth].map(tidy), tidy(length.min(depth) / 8.0));
                SetShape::Extrusion(Extrusion::new(
                    [[-0.5, -0.5], [0.5, -0.5], [0.5, 0.5], [-0.5, 0.5]].map(corner),
                    height,
                ))
            }
            Self::Net => SetShape::Net(Net::new([length, height], tidy(height / 4.0).max(*Net::GIVES.start()))),
            Self::Ramp => SetShape::Ramp(size),
            Self::House => SetShape::House(size),
            Self::Stairs => SetShape::Stairs(Stairs::new(size, 6)),
            Self::Cylinder => SetShape::Cylinder(round),
            Self::Bowl => SetShape::Bowl(round),
            Self::Cup => SetShape::Cup(round),
            Self::Funnel => SetShape::Funnel(Funnel::new(round.radius, height, tidy(round.radius / 5.0))),
            Self::Track => {
                let run = [(-0.6, 1.0), (-0.42, 0.55), (-0.22, 0.12), (0.0, 0.02), (0.3, 0.02)];
                let points = run.map(|(along, up)| [tidy(along * length), tidy(up * height), 0.0]);
                SetShape::Track(Track::new(tidy(length / 14.0), points))
            }
        }
    }
}

/// About how big a built-in shape is along each axis.
pub(crate) fn size_of(shape: &SetShape) -> [f64; 3] {
    let round = |radius: f64, height| [2.0 * radius, height, 2.0 * radius];
    match shape {
        SetShape::Cuboid(size)
        | SetShape::Ramp(size)
        | SetShape::House(size)
        | SetShape::Stairs(Stairs { size, .. }) => *size,
        SetShape::Cylinder(it) | SetShape::Bowl(it) | SetShape::Cup(it) => round(it.radius, it.height),
        SetShape::Funnel(funnel) => round(funnel.radius, funnel.height),
        SetShape::Net(Net { size: [x, y], give }) => [*x, *y, *give],
        SetShape::Lathe(lathe) => {
            let [low, high] = extent(&lathe.profile);
            round(high.x, high.y - low.y)
        }
        SetShape::Extrusion(it) => {
            let [low, high] = extent(&it.outline);
            [high.x - low.x, it.height, high.y - low.y]
        }
        SetShape::Pieces(pieces) if let Some(first) = pieces.first() => size_of(&first.shape),
        SetShape::Track(_) | SetShape::File(_) | SetShape::Pieces(_) => [2.0, 1.0, 2.0],
    }
}

fn extent(corners: &[Corner]) -> [DVec2; 2] {
    [DVec2::min, DVec2::max].map(|pick| corners.iter().map(|it| DVec2::from(it.at)).reduce(pick).unwrap_or_default())
}

/// A hole where an extrusion has most room for one.
pub(crate) fn next_hole(extrusion: &Extrusion) -> Hole {
    const STEPS: u32 = 24;
    let ([low, high], edge) = (extent(&extrusion.outline), outline::flattened(&polygon(&extrusion.outline)));
    let room = |spot: DVec2| {
        let holes = extrusion.holes.iter().map(|hole| spot.distance(hole.at.into()) - hole.radius);
        holes.fold(outline::distance(&edge, spot), f64::min)
    };
    let shares = (0..STEPS * STEPS).map(|it| UVec2::new(it % STEPS, it / STEPS).as_dvec2() / f64::from(STEPS));
    let spots = shares.map(|share| low + share * (high - low)).filter(|spot| outline::contains(&edge, *spot));
    let best = spots.max_by(|a, b| room(*a).total_cmp(&room(*b))).unwrap_or(low);
    let usual = extrusion.holes.last().map_or(0.3 * room(best), |hole| hole.radius);
    Hole::new(best.to_array().map(tidy), tidy(usual.min(0.8 * room(best))))
}
