//! Arranging copies: a first layout of each kind, and the points of a path.

use crate::edit::path::tidy;
use crate::readable::round_to;
use crate::shot::{Copies, Layout, Set};
use glam::{DMat3, DVec3};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum LayoutKind {
    Single,
    Line,
    Grid,
    Ring,
    Triangle,
    Pyramid,
    Path,
    Volume,
}

impl LayoutKind {
    pub const ALL: [Self; 8] =
        [Self::Single, Self::Line, Self::Grid, Self::Ring, Self::Triangle, Self::Pyramid, Self::Path, Self::Volume];

    pub fn of(copies: Option<&Copies>) -> Self {
        copies.map_or(Self::Single, |copies| match copies.layout {
            None if copies.fill.is_some() => Self::Volume,
            None => Self::Line,
            Some(Layout::Grid { .. }) => Self::Grid,
            Some(Layout::Ring { .. }) => Self::Ring,
            Some(Layout::Triangle { spacing }) if spacing[1] < 0.0 => Self::Pyramid,
            Some(Layout::Triangle { .. }) => Self::Triangle,
            Some(Layout::Path { .. }) => Self::Path,
        })
    }

    pub fn label(self) -> &'static str {
        match self {
            Self::Single => "Just one",
            Self::Line => "Line",
            Self::Grid => "Grid",
            Self::Ring => "Ring",
            Self::Triangle => "Triangle",
            Self::Pyramid => "Pyramid",
            Self::Path => "Along a path",
            Self::Volume => "Through a volume",
        }
    }

    /// Copies in this layout, clear of each other if each is of this `size` and needs a cube of `room` to be
    /// scattered in. They keep how `old` ones differ.
    pub fn arrange(self, old: Option<Copies>, size: DVec3, room: f64) -> Option<Copies> {
        let old = old.unwrap_or(Copies::new(10));
        let count = (old.number() as u32).max(2);
        let mut copies = Copies { count, offset: [0.0; 3], layout: None, fill: None, ..old };
        let (number, widest) = (f64::from(count), size.x.max(size.z));
        let (step, length) = (run_spacing(size), neat(run_spacing(size) * (number - 1.0)));
        match self {
            Self::Single => return None,
            Self::Line => copies.offset[0] = step,
            Self::Grid => {
                let columns = number.sqrt().ceil() as u32;
                let spacing = [neat(1.25 * size.x), tidy(size.y), neat(1.25 * size.z)];
                copies.layout = Some(Layout::Grid { columns, rows: columns, spacing, stagger: false });
            }
            Self::Ring => copies.layout = Some(Layout::Ring { radius: neat(widest * (0.5 + number / 5.0)) }),
            Self::Triangle => {
                copies.layout = Some(Layout::Triangle { spacing: [neat(1.1 * widest), 0.0, neat(1.25 * widest)] });
            }
            Self::Pyramid => {
                copies.layout = Some(Layout::Triangle { spacing: [0.0, tidy(-size.y), neat(1.07 * size.z)] })
            }
            Self::Path => {
                let points = vec![[0.0; 3], [length / 2.0, 0.0, neat(-length / 5.0)], [length, 0.0, 0.0]];
                copies.layout = Some(Layout::Path { points, closed: false, spacing: None });
            }
            Self::Volume => {
                copies.fill = Some([neat(room * (libm::cbrt(number).ceil() + 0.1)); 3]);
            }
        }
        Some(copies)
    }
}

/// Raises a start that has just been given a box to fill, if the box would go through the floor.
pub(crate) fn lift_over_fill(start: &mut [f64; 3], before: &Option<Copies>, after: &Option<Copies>) {
    if let [None, Some([_, height, _])] = [before, after].map(|it| it.as_ref().and_then(|copies| copies.fill)) {
        start[1] = start[1].max(tidy(height / 2.0));
    }
}

/// To three figures.
fn neat(metres: f64) -> f64 {
    round_to(metres, 2 - libm::log10(metres.abs().max(1e-4)).floor() as i32)
}

/// From one to the next along X, so that things of this `size` knock each other over if they are tall.
pub(crate) fn run_spacing(size: DVec3) -> f64 {
    neat((size.x + 0.4 * size.y).max(1e-3))
}

impl Copies {
    /// Moves them apart by these factors, as their original is scaled.
    pub(crate) fn scale(&mut self, factors: DVec3) {
        let scale = |vector: &mut [f64; 3]| *vector = (DVec3::from(*vector) * factors.abs()).to_array().map(tidy);
        [&mut self.offset].into_iter().chain(&mut self.fill).for_each(scale);
        match &mut self.layout {
            Some(Layout::Grid { spacing, .. } | Layout::Triangle { spacing }) => scale(spacing),
            Some(Layout::Ring { radius }) => *radius = tidy(*radius * factors.x.abs().max(factors.z.abs())),
            // A path stays where it was drawn, and fewer fit along it.
            Some(Layout::Path { spacing, .. }) => *spacing = spacing.map(|it| tidy(it * factors.abs().max_element())),
            None => {}
        }
    }
}

impl Set {
    /// The points that its copies stand along, and whether they close. A track's own points hide them.
    pub(crate) fn run(&self) -> Option<(&[[f64; 3]], bool)> {
        match self.copies.as_ref().filter(|_| self.shape.track().is_none())?.layout.as_ref()? {
            Layout::Path { points, closed, .. } => Some((points, *closed)),
            _ => None,
        }
    }

    pub(crate) fn run_mut(&mut self) -> Option<(&mut Vec<[f64; 3]>, bool)> {
        match self.copies.as_mut().filter(|_| self.shape.track().is_none())?.layout.as_mut()? {
            Layout::Path { points, closed, .. } => Some((points, *closed)),
            _ => None,
        }
    }

    /// From the space of those points, which only turns about the upright, to its own.
    pub(crate) fn run_to_own(&self) -> DMat3 {
        let tilt = self.fixed_turn().unwrap_or_default().inverse() * self.heading();
        DMat3::from_diagonal(DVec3::from(self.scale_factors()).recip()) * DMat3::from_quat(tilt)
    }

    /// How many points it has that can be dragged: its track's, or those of the path of its copies.
    pub(crate) fn point_count(&self) -> Option<usize> {
        self.shape.track().map(|track| track.points.len()).or(self.run().map(|(points, _)| points.len()))
    }
}
