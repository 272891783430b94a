//! An outline on the ground that is raised to a height.

use super::round::SIDES;
use super::shell::{Shell, Strip, around, strip_of};
use crate::curve::outline::Stretch;
use glam::{DVec2, DVec3, dvec3};

impl Shell {
    /// The outline is in x and z. Each hole is a middle and a radius.
    pub fn extrusion(outline: &[Stretch], height: f64, holes: impl Iterator<Item = (DVec2, f64)>) -> Self {
        let lifted = |point: DVec2, y: f64| dvec3(point.x, y, point.y);
        let ring = |(middle, radius): (DVec2, f64)| -> Strip {
            (0..=SIDES)
                .map(|side| around(side as f64 / SIDES as f64))
                .map(|way| (middle + way * radius, -way))
                .collect()
        };
        let walls: Vec<Strip> = outline.iter().copied().map(strip_of).chain(holes.map(ring)).collect();
        let (mut shell, mut corners, mut hole_starts) = (Self::default(), Vec::new(), Vec::new());
        for (place, wall) in walls.iter().enumerate() {
            let upright =
                |(point, normal): &(DVec2, DVec2)| [0.0, height].map(|y| (lifted(*point, y), lifted(*normal, 0.0)));
            shell.add_grid(2, wall.iter().flat_map(upright));
            hole_starts.extend((place >= outline.len()).then_some(corners.len()));
            corners.extend(wall[1..].iter().map(|(point, _)| *point));
        }
        let mut triangles: Vec<usize> = Vec::new();
        earcut::Earcut::new().earcut(corners.iter().map(DVec2::to_array), &hole_starts, &mut triangles);
        for (y, normal) in [(0.0, DVec3::NEG_Y), (height, DVec3::Y)] {
            shell.add_flat(corners.iter().map(|corner| lifted(*corner, y)), normal, triangles.as_chunks().0);
        }
        shell
    }
}
