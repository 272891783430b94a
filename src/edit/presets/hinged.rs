//! Props that turn on a hinge.

use super::{corners, cylinder, set};
use crate::shot::{Extrusion, Hinge, Layout, Piece, Set, SetShape};

const WOOD: u32 = 0xC99A5B;

fn hinged(set: Set, mass: f64, height: f64, hinge: Hinge) -> Set {
    Set { mass: Some(mass), hinge: Some(hinge), position: [0.0, height, 0.0], ..set }
}

/// It balances level, and either end goes down until it all but meets the floor.
pub(super) fn seesaw() -> Set {
    let pieces = vec![
        Piece::new("Plank", SetShape::Cuboid([0.4, 0.004, 0.03]), [0.0; 3]),
        Piece::new("Rail", SetShape::Cuboid([0.4, 0.006, 0.003]), [0.0, 0.004, -0.0135]).repeated(
            2,
            [0.0, 0.0, 0.027],
            None,
        ),
        Piece::new("Axle", cylinder(0.004, 0.05), [0.0, 0.0, -0.025])
            .turned([90.0, 0.0, 0.0])
            .painted(0x555B66)
            .only_seen(),
    ];
    let hinge = Hinge { limits: Some([-12.0, 12.0]), damping: 2e-4, ..Hinge::new([0.0; 3], [0.0, 0.0, 1.0]) };
    hinged(Set { centre_of_gravity: Some([0.0; 3]), ..set(SetShape::Pieces(pieces), WOOD) }, 0.02, 0.045, hinge)
}

pub(super) fn flipper() -> Set {
    let outline = corners([[-0.012, -0.013], [0.075, -0.005], [0.075, 0.005], [-0.012, 0.013]], 0.012);
    let hinge =
        Hinge { limits: Some([-50.0, 50.0]), spring: 0.3, damping: 0.002, ..Hinge::new([0.0; 3], [0.0, 1.0, 0.0]) };
    hinged(set(SetShape::Extrusion(Extrusion::new(outline, 0.025)), 0xD8402F), 0.03, 0.001, hinge)
}

pub(super) fn gate() -> Set {
    let pieces = vec![
        Piece::new("Pale", SetShape::Cuboid([0.08, 1.0, 0.02]), [0.04, 0.0, 0.0]).repeated(8, [0.13, 0.0, 0.0], None),
        Piece::new("Rail", SetShape::Cuboid([0.99, 0.08, 0.03]), [0.495, 0.15, -0.025]).repeated(
            2,
            [0.0, 0.6, 0.0],
            None,
        ),
    ];
    let hinge =
        Hinge { limits: Some([-100.0, 100.0]), spring: 2.0, damping: 1.5, ..Hinge::new([0.0; 3], [0.0, 1.0, 0.0]) };
    hinged(set(SetShape::Pieces(pieces), 0xE9E6DC), 6.0, 0.05, hinge)
}

/// It is made lying flat, where a ring of copies lies, and is then stood up.
pub(super) fn paddle_wheel() -> Set {
    let pieces = vec![
        Piece::new("Hub", cylinder(0.012, 0.04), [0.0, -0.02, 0.0]),
        Piece::new("Paddle", SetShape::Cuboid([0.06, 0.04, 0.003]), [0.0, -0.02, 0.0]).repeated(
            6,
            [0.0; 3],
            Some(Layout::Ring { radius: 0.04 }),
        ),
    ];
    let upright = Set {
        rotation: Some(super::structures::ON_ITS_SIDE),
        centre_of_gravity: Some([0.0; 3]),
        ..set(SetShape::Pieces(pieces), WOOD)
    };
    hinged(upright, 0.02, 0.1, Hinge { damping: 1e-5, ..Hinge::new([0.0; 3], [0.0, 1.0, 0.0]) })
}

/// Its weight is on its hinge, so that it lies level until it is struck.
pub(super) fn sprung_bar() -> Set {
    let end = [-0.06, 0.004, 0.0];
    let hinge = Hinge { limits: Some([-25.0, 25.0]), spring: 0.05, damping: 8e-4, ..Hinge::new(end, [0.0, 0.0, 1.0]) };
    hinged(
        Set { centre_of_gravity: Some(end), ..set(SetShape::Cuboid([0.12, 0.008, 0.035]), 0x4FA3D9) },
        0.04,
        0.1,
        hinge,
    )
}
