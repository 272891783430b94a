//! Things to knock over.

use super::{corners, cylinder, set};
use crate::edit::path::tidy;
use crate::shot::{Copies, Corner, Lathe, Layout, Piece, Set, SetShape, Surface};

const INCH: f64 = 0.0254;

pub(super) fn domino() -> Set {
    Set { mass: Some(0.009), ..set(SetShape::Cuboid([0.0075, 0.048, 0.024]), 0xE8DFC8) }
}

pub(super) fn brick() -> Set {
    Set { mass: Some(2.4), ..set(SetShape::Cuboid([0.215, 0.065, 0.1025]), 0xB0573C) }
}

pub(super) fn can() -> Set {
    Set { mass: Some(0.05), surface: Surface { grip: 0.7, ..Surface::PLAIN }, ..set(cylinder(0.0375, 0.11), 0xC9CED6) }
}

/// Its shape, its weight and its balance are those of the United States Bowling Congress's specification.
pub(super) fn pin() -> Set {
    /// Its diameter at each height, both in inches. The last two round its head.
    const STATIONS: [[f64; 2]; 15] = [
        [2.828, 0.75],
        [3.906, 2.25],
        [4.51, 3.375],
        [4.8, 4.5],
        [4.563, 5.875],
        [3.703, 7.25],
        [2.472, 8.625],
        [1.965, 9.375],
        [1.797, 10.0],
        [1.87, 10.875],
        [2.094, 11.75],
        [2.406, 12.625],
        [2.57, 13.5],
        [2.4, 14.35],
        [1.06, 15.0],
    ];
    let metres = |[diameter, height]: [f64; 2]| [diameter / 2.0, height].map(|inches| tidy(inches * INCH));
    let base = corners([[0.0, 15.0], [0.0, 0.0], [2.031, 0.0]].map(metres), 0.0);
    let body = Lathe::new(base.into_iter().chain(STATIONS.map(|station| Corner::new(metres(station), 1.0))));
    let stripe = |low: [f64; 2], high: [f64; 2]| {
        let band = corners([[1.0, low[1]], low, high, [1.0, high[1]]].map(metres), 0.0);
        Piece::new("Stripe", SetShape::Lathe(Lathe::new(band)), [0.0; 3]).painted(0xC8222A).only_seen()
    };
    let pieces = vec![
        Piece::new("Body", SetShape::Lathe(body), [0.0; 3]),
        stripe([1.95, 9.6], [1.86, 10.0]),
        stripe([1.86, 10.4], [1.91, 10.8]),
    ];
    // Against a bowling ball and against another pin, this gives a restitution of 0.625.
    let surface = Surface { bounce: 2.5, grip: 0.5, ..Surface::PLAIN };
    Set {
        mass: Some(1.585),
        centre_of_gravity: Some([0.0, 0.147, 0.0]),
        surface,
        ..set(SetShape::Pieces(pieces), 0xF4F1EA)
    }
}

/// The pins stand twelve inches apart.
pub(super) fn rack() -> Set {
    let layout = Layout::Triangle { spacing: [0.263965, 0.0, 0.3048] };
    Set { copies: Some(Copies { layout: Some(layout), ..Copies::new(10) }), ..pin() }
}
