//! New sets, and changing a set to another kind.

use crate::edit::naming::free_name;
use crate::edit::path::tidy;
use crate::shot::{Color, Funnel, RoundSize, Set, SetShape, Shot, Stairs, Track};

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
    /// It is imported, and not added.
    File,
}

impl SetKind {
    pub const BUILT_IN: [Self; 9] = [
        Self::Box,
        Self::Ramp,
        Self::Stairs,
        Self::Cylinder,
        Self::Bowl,
        Self::Cup,
        Self::Funnel,
        Self::Track,
        Self::House,
    ];

    pub fn of(set: &Set) -> Self {
        match set.shape() {
            Some(SetShape::File(_)) => Self::File,
            Some(SetShape::Cuboid(_)) | None => Self::Box,
            Some(SetShape::Ramp(_)) => Self::Ramp,
            Some(SetShape::Stairs(_)) => Self::Stairs,
            Some(SetShape::Cylinder(_)) => Self::Cylinder,
            Some(SetShape::Bowl(_)) => Self::Bowl,
            Some(SetShape::Cup(_)) => Self::Cup,
            Some(SetShape::Funnel(_)) => Self::Funnel,
            Some(SetShape::Track(_)) => Self::Track,
            Some(SetShape::House(_)) => Self::House,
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
            Self::File => "Set",
        }
    }

    /// A set behind any others of its kind. A first box makes a platform with a first ramp or stairs.
    pub fn set(self, shot: &Shot) -> Set {
        let others = shot.sets.iter().filter(|set| Self::of(set) == self).count();
        let (size, [x, y]) = match self {
            Self::Box | Self::File => ([2.0, 1.0, 2.0], [-4.0, 0.0]),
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
        Set { position: [x, y, behind], color, ..self.of_size(free_name(shot, self.label()), size) }
    }

    /// A set of this kind in the place of `set`, and about as big.
    pub fn replacing(self, set: &Set) -> Set {
        let round = |radius: f64, height| [2.0 * radius, height, 2.0 * radius];
        let size = match set.shape() {
            Some(
                SetShape::Cuboid(size)
                | SetShape::Ramp(size)
                | SetShape::House(size)
                | SetShape::Stairs(&Stairs { size, .. }),
            ) => size,
            Some(SetShape::Cylinder(it) | SetShape::Bowl(it) | SetShape::Cup(it)) => round(it.radius, it.height),
            Some(SetShape::Funnel(funnel)) => round(funnel.radius, funnel.height),
            Some(SetShape::Track(_) | SetShape::File(_)) | None => [2.0, 1.0, 2.0],
        };
        let Set { position, rotation, scale, color, parent, hidden, locked, solid, surface, .. } = set.clone();
        Set {
            position,
            rotation,
            scale,
            color,
            parent,
            hidden,
            locked,
            solid,
            surface,
            ..self.of_size(set.name.clone(), size)
        }
    }

    fn of_size(self, name: String, size @ [length, height, _]: [f64; 3]) -> Set {
        let round = RoundSize::new(length / 2.0, height);
        match self {
            Self::Box | Self::File => Set::cuboid(name, size),
            Self::Ramp => Set::ramp(name, size),
            Self::House => Set::house(name, size),
            Self::Stairs => Set::stairs(name, Stairs::new(size, 6)),
            Self::Cylinder => Set::cylinder(name, round),
            Self::Bowl => Set::bowl(name, round),
            Self::Cup => Set::cup(name, round),
            Self::Funnel => Set::funnel(name, Funnel::new(round.radius, height, tidy(round.radius / 5.0))),
            Self::Track => {
                let run = [(-0.6, 1.0), (-0.42, 0.55), (-0.22, 0.12), (0.0, 0.02), (0.3, 0.02)];
                let points = run.map(|(along, up)| [tidy(along * length), tidy(up * height), 0.0]);
                Set::track(name, Track::new(tidy(length / 14.0), points))
            }
        }
    }
}
