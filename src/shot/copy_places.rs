//! Where copies stand.

use super::copies::{Copies, Layout};
use crate::curve::Spline;
use crate::dice::Dice;
use crate::error::{Error, Result};
use glam::{DQuat, DVec3, dvec3};
use std::f64::consts::TAU;

impl Layout {
    pub(crate) fn spline(&self) -> Option<Spline> {
        let Self::Path { points, closed, .. } = self else { return None };
        Spline::new(&points.iter().copied().map(DVec3::from).collect::<Vec<_>>(), *closed, 0.5)
            .filter(|spline| spline.length() > 0.0)
    }

    /// How many copies fit, if it is a path with a spacing.
    pub(super) fn room(&self) -> Option<usize> {
        let Self::Path { closed, spacing: Some(spacing), .. } = self else { return None };
        let steps = (self.spline()?.length() / spacing + 1e-9).floor();
        Some((steps + f64::from(u8::from(!closed))).max(1.0) as usize)
    }

    /// For each of `count` copies, its place and its turn about the upright.
    fn places(&self, count: usize) -> Vec<(DVec3, DQuat)> {
        let spline = self.spline();
        let place = |copy: usize| match *self {
            Self::Grid { columns, rows, spacing, stagger } => {
                let (columns, rows) = (columns as usize, rows as usize);
                let (row, layer) = (copy / columns % rows, copy / columns / rows);
                let along = (copy % columns) as f64 + if stagger && (row + layer) % 2 == 1 { 0.5 } else { 0.0 };
                (dvec3(along, layer as f64, row as f64) * DVec3::from(spacing), DQuat::IDENTITY)
            }
            Self::Ring { radius } => {
                let turn = DQuat::from_rotation_y(TAU * copy as f64 / count as f64);
                (turn * DVec3::X * radius, turn)
            }
            Self::Triangle { spacing } => {
                let [row, last] = [copy, count - 1].map(|copy| ((8 * copy + 1).isqrt() - 1) / 2);
                let up = row as f64 - if spacing[1] < 0.0 { last as f64 } else { 0.0 };
                let across = (copy - row * (row + 1) / 2) as f64 - row as f64 / 2.0;
                (dvec3(row as f64, up, across) * DVec3::from(spacing), DQuat::IDENTITY)
            }
            Self::Path { closed, spacing, .. } => {
                let Some(spline) = &spline else { return Default::default() };
                let even = spline.length() / (count - usize::from(!closed)).max(1) as f64;
                let (place, ahead) = spline.at_distance(spacing.filter(|_| !closed).unwrap_or(even) * copy as f64);
                (place, DQuat::from_rotation_y(libm::atan2(-ahead.z, ahead.x)))
            }
        };
        (0..count).map(place).collect()
    }
}

impl Copies {
    /// For each copy, how far its layout and its offset move it, and how it is turned. The layout has this `heading`.
    pub(crate) fn places(&self, heading: DQuat) -> Vec<(DVec3, DQuat)> {
        let count = self.number();
        let laid = self.layout.as_ref().map_or_else(|| vec![Default::default(); count], |layout| layout.places(count));
        let moved = |(copy, (place, turn))| (heading * place + DVec3::from(self.offset) * copy as f64, turn);
        laid.into_iter().enumerate().map(moved).collect()
    }

    /// For each copy, its place in the box that they fill. Each takes up a ball of this `radius`.
    ///
    /// The box is cut into cells, and each copy lies somewhere in one of its own, so even a tight fit is found at once.
    pub(super) fn scatter(&self, radius: f64, dice: &mut Dice) -> Result<Vec<DVec3>> {
        let count = self.number();
        let Some(fill) = self.fill.map(DVec3::from) else { return Ok(vec![DVec3::ZERO; count]) };
        let width = (2.0 * radius * (1.0 + 1e-4)).max(1e-9);
        let cells = |side: f64| (fill / side).floor().max(DVec3::ONE);
        let room = cells(width).element_product();
        // Copies that are poured have left by the time that a cell is used again.
        if room < count as f64 && self.delay == 0.0 {
            let error = Error::new(format!("the box has room for {room} of the {count} copies"));
            return Err(error.with_remedy("Make it larger, or pour them with a \"delay\"").at("fill"));
        }
        let mut side = fill.max_element().max(width);
        while side > width && cells(side).element_product() < 2.0 * count as f64 {
            side = (side * 0.95).max(width);
        }
        let (cells, cell) = (cells(side).as_uvec3(), fill / cells(side));
        let mut order: Vec<u32> = (0..cells.element_product()).collect();
        for last in (1..order.len()).rev() {
            order.swap(last, dice.below(last + 1));
        }
        let place = |number: &u32| {
            let corner = [number % cells.x, number / cells.x % cells.y, number / cells.x / cells.y].map(f64::from);
            (DVec3::from(corner) + 0.5) * cell - fill / 2.0 + dice.in_cube() * (cell - width).max(DVec3::ZERO) / 2.0
        };
        Ok(order.iter().cycle().take(count).map(place).collect())
    }
}
