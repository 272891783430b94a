//! Sets that are made of several general shapes.

use super::{corners, cylinder, set};
use crate::edit::path::tidy;
use crate::shot::{Corner, Extrusion, Hole, Lathe, Layout, Net, Piece, Set, SetShape, Surface, Track, TrackProfile};
use std::f64::consts::FRAC_1_SQRT_2;

/// It takes +Y to +Z.
pub(super) const ON_ITS_SIDE: [f64; 4] = [FRAC_1_SQRT_2, 0.0, 0.0, FRAC_1_SQRT_2];
const WHITE: u32 = 0xF2F2EE;
const GREY: u32 = 0x9AA0AA;

fn lathe(profile: impl IntoIterator<Item = Corner>) -> SetShape {
    SetShape::Lathe(Lathe::new(profile))
}

fn cuboid(name: &str, size: [f64; 3], position: [f64; 3]) -> Piece {
    Piece::new(name, SetShape::Cuboid(size.map(tidy)), position.map(tidy))
}

fn rectangle(x: f64, z: f64, round: f64) -> [Corner; 4] {
    corners([[-x, -z], [x, -z], [x, z], [-x, z]], round)
}

pub(super) fn drum() -> Set {
    let shell = corners([[0.0, -0.11], [0.26, -0.11], [0.26, 0.1], [0.25, 0.1], [0.25, -0.1], [0.0, -0.1]], 0.0);
    let pieces = vec![
        Piece::new("Shell", lathe(shell), [0.0; 3]),
        cuboid("Vane", [0.07, 0.2, 0.008], [0.0, -0.1, 0.0])
            .repeated(4, [0.0; 3], Some(Layout::Ring { radius: 0.217 }))
            .painted(0xD9A441),
        Piece::new("Front", cylinder(0.26, 0.01), [0.0, 0.1, 0.0]).only_met(),
    ];
    Set { rotation: Some(ON_ITS_SIDE), position: [0.0, 0.4, 0.0], ..set(SetShape::Pieces(pieces), 0xB8C4D0) }
}

/// An open box, given the sizes inside it and the thickness of its walls.
fn open_box([x, y, z]: [f64; 3], wall: f64) -> Vec<Piece> {
    vec![
        cuboid("Floor", [x + 2.0 * wall, wall, z + 2.0 * wall], [0.0; 3]),
        cuboid("Side", [wall, y, z], [-(x + wall) / 2.0, wall, 0.0]).repeated(2, [tidy(x + wall), 0.0, 0.0], None),
        cuboid("Back", [x + 2.0 * wall, y, wall], [0.0, wall, -(z + wall) / 2.0]),
        cuboid("Front", [x + 2.0 * wall, y, wall], [0.0, wall, (z + wall) / 2.0]),
    ]
}

pub(super) fn tray() -> Set {
    set(SetShape::Pieces(open_box([0.6, 0.06, 0.4], 0.01)), 0xC99A5B)
}

/// The same with its front not seen. Above it, walls that are not seen either go on up to `guard` metres from its floor.
#[cfg(feature = "editor")]
pub(crate) fn tank([x, y, z]: [f64; 3], wall: f64, guard: f64) -> Set {
    let mut pieces = open_box([x, y, z], wall);
    pieces[3].visible = false;
    let guards = open_box([x, guard - y, z], wall).into_iter().skip(1);
    let raised = |it: Piece| Piece {
        name: format!("{} guard", it.name),
        position: [it.position[0], tidy(wall + y), it.position[2]],
        ..it.only_met()
    };
    pieces.extend(guards.map(raised));
    set(SetShape::Pieces(pieces), 0x3A3F48)
}

pub(super) fn plate() -> Set {
    let holes = [-0.15, 0.0, 0.15].into_iter().flat_map(|x| [-0.08, 0.08].map(|z| Hole::new([x, z], 0.03))).collect();
    let plate = Extrusion { holes, ..Extrusion::new(rectangle(0.25, 0.17, 0.03), 0.01) };
    Set { position: [0.0, 0.1, 0.0], ..set(SetShape::Extrusion(plate), GREY) }
}

pub(super) fn wall() -> Set {
    let track = Track::new(0.15, [[-2.0, 0.0, 0.0], [-0.7, 0.0, -0.6], [0.7, 0.0, -0.6], [2.0, 0.0, 0.0]]);
    set(SetShape::Track(Track { profile: TrackProfile::Wall, thickness: Some(1.0), ..track }), 0xD8CDB8)
}

/// It suits marbles of 16 mm.
pub(super) fn peg_board() -> Set {
    let layout = Layout::Grid { columns: 11, rows: 1, spacing: [0.036, 0.032, 0.0], stagger: true };
    let mut pieces = open_box([0.44, 0.56, 0.02], 0.01);
    pieces[3].visible = false;
    let peg = Piece::new("Peg", cylinder(0.003, 0.02), [-0.189, 0.17, -0.01]).turned([90.0, 0.0, 0.0]);
    pieces.push(peg.painted(0xD9A441).repeated(121, [0.0; 3], Some(layout)));
    pieces.push(
        cuboid("Bin", [0.002, 0.12, 0.02], [-0.18, 0.01, 0.0]).repeated(11, [0.036, 0.0, 0.0], None).painted(WHITE),
    );
    set(SetShape::Pieces(pieces), 0x4A5568)
}

/// Its mouth is 7.32 by 2.44 m, and its posts are 12 cm thick, as the laws of the game have them.
pub(super) fn goal() -> Set {
    let net =
        |name, size, give, position| Piece::new(name, SetShape::Net(Net::new(size, give)), position).painted(0xDADDE0);
    let pieces = vec![
        Piece::new("Post", cylinder(0.06, 2.56), [-3.72, 0.0, 0.0]).repeated(2, [7.44, 0.0, 0.0], None),
        Piece::new("Crossbar", cylinder(0.06, 7.44), [3.72, 2.5, 0.0]).turned([0.0, 0.0, 90.0]),
        Piece::new("Stanchion", cylinder(0.02, 2.5), [-3.72, 0.0, -2.0])
            .repeated(2, [7.44, 0.0, 0.0], None)
            .painted(GREY)
            .only_seen(),
        net("Back net", [7.44, 2.5], 0.7, [0.0, 0.0, -2.0]),
        net("Side net", [2.0, 2.5], 0.5, [-3.72, 0.0, -1.0]).turned([0.0, 90.0, 0.0]).repeated(
            2,
            [7.44, 0.0, 0.0],
            None,
        ),
        net("Roof net", [7.44, 2.0], 0.5, [0.0, 2.5, -2.0]).turned([90.0, 0.0, 0.0]),
    ];
    set(SetShape::Pieces(pieces), WHITE)
}

/// Its ring is 45 cm across inside, and its top is 3.05 m up.
pub(super) fn hoop() -> Set {
    let ring = lathe(corners([[0.225, 0.0], [0.245, 0.0], [0.245, 0.02], [0.225, 0.02]], 0.01));
    let cord = |lean: f64| {
        let piece = Piece::new("Cord", cylinder(0.003, 0.44), [0.0, 3.03, 0.0]).turned([180.0 + lean, 0.0, -14.0]);
        piece.repeated(12, [0.0; 3], Some(Layout::Ring { radius: 0.23 })).only_seen()
    };
    let pieces = vec![
        Piece::new("Ring", ring, [0.0, 3.03, 0.0]).painted(0xE2622B),
        cuboid("Bracket", [0.12, 0.02, 0.14], [0.0, 3.03, -0.305]).painted(0xE2622B),
        cuboid("Board", [1.8, 1.05, 0.04], [0.0, 2.9, -0.395]),
        cuboid("Arm", [0.1, 0.1, 1.2], [0.0, 3.2, -1.015]).painted(GREY),
        Piece::new("Pole", cylinder(0.07, 3.35), [0.0, 0.0, -1.6]).painted(GREY),
        cord(14.0),
        cord(-14.0),
    ];
    set(SetShape::Pieces(pieces), WHITE)
}

/// It is 86 cm long, and 66 mm across its barrel.
pub(super) fn bat() -> Set {
    let ends = corners([[0.0, 0.86], [0.0, 0.0]], 0.0);
    let side = [[0.024, 0.0], [0.024, 0.014], [0.012, 0.03], [0.013, 0.25], [0.033, 0.6], [0.033, 0.86]];
    let rounds = [0.006, 0.006, 0.03, 2.0, 2.0, 0.016];
    set(lathe(ends.into_iter().chain(side.into_iter().zip(rounds).map(|(at, round)| Corner::new(at, round)))), 0xD2A56D)
}

/// The cup is 108 mm across and 102 mm deep. A golf ball rolls about 3 m on it from a stimpmeter's 1.83 m/s.
pub(super) fn green() -> Set {
    let edge = corners([[-5.0, -2.5], [2.5, -2.5], [2.5, 2.5], [-5.0, 2.5]], 2.0);
    let grass = Surface { bounce: 0.3, brake: 1.15, ..Surface::PLAIN };
    let lip = lathe(corners([[0.054, 0.0], [0.105, 0.0], [0.105, 0.11], [0.054, 0.11]], 0.0));
    let turf = Extrusion { holes: vec![Hole::new([0.0; 2], 0.1)], ..Extrusion::new(edge, 0.11) };
    let pieces = vec![
        Piece::new("Turf", SetShape::Extrusion(turf), [0.0; 3]),
        // The cut edge of a hole gives nothing back.
        Piece { surface: Some(Surface { bounce: 0.0, ..grass }), ..Piece::new("Lip", lip, [0.0; 3]) },
        Piece { surface: Some(Surface::SAND), ..Piece::new("Cup", cylinder(0.056, 0.008), [0.0; 3]).painted(WHITE) },
        Piece::new("Flagstick", cylinder(0.006, 2.1), [0.0; 3]).painted(WHITE).only_seen(),
        cuboid("Flag", [0.45, 0.3, 0.004], [0.225, 1.8, 0.0]).painted(0xD8402F).only_seen(),
    ];
    Set { surface: grass, ..set(SetShape::Pieces(pieces), 0x4E9A4B) }
}
