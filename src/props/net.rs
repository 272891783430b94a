//! The cords of a net.

use super::shell::{Shell, around};
use glam::{DVec2, DVec3, UVec2};

/// Meshes along a net's longer side.
const MESHES: f64 = 48.0;
/// The same, at most, along its shorter side, so that a square net is no heavier than a goal's.
const MESHES_ACROSS: f64 = 20.0;
/// A cord's radius, as a share of a mesh.
const CORD: f64 = 0.05;

/// How many meshes a net has across and up.
pub(crate) fn meshes(size: DVec2) -> UVec2 {
    let mesh = (size.max_element() / MESHES).max(size.min_element() / MESHES_ACROSS);
    (size / mesh).round().max(DVec2::splat(2.0)).as_uvec2()
}

impl Shell {
    /// It stands on the origin and faces Z. Each cord has three sides, and can bend at each knot.
    pub fn net(size: DVec2) -> Self {
        let (counts, mut shell) = (meshes(size), Self::default());
        let mesh = size / counts.as_dvec2();
        for (along, across) in [(0, 1), (1, 0)] {
            let [ahead, aside] = [along, across].map(|axis| DVec3::AXES[axis]);
            for cord in 0..=counts[across] {
                let ring = |knot: u32| {
                    let middle = ahead * mesh[along] * f64::from(knot) + aside * mesh[across] * f64::from(cord)
                        - DVec3::X * size.x / 2.0;
                    let ways = (0..=3)
                        .map(|side| around(f64::from(side) / 3.0))
                        .map(move |way| DVec3::Z * way.x + aside * way.y);
                    ways.map(move |way| (middle + way * CORD * mesh.min_element(), way))
                };
                shell.add_grid(4, (0..=counts[along]).flat_map(ring));
            }
        }
        shell
    }
}
