//! The one trait behind every collider.

use super::rigid::Hull;
use super::{Bounds, Probe, Touch};
use glam::{DAffine3, DVec3};

/// A surface or a solid, in its own space. It is made of numbered pieces, such as triangles or lengths of track, so that
/// a ball can keep a list of the few that are near it.
pub(crate) trait Shape: Send + Sync {
    /// A box that holds it at `time`. Only a shape that deforms reads the time.
    fn bounds(&self, time: f64) -> Bounds;

    /// Gives each piece that may reach into `region`, with a box that holds the piece.
    fn pieces_in(&self, region: &Bounds, time: f64, found: &mut dyn FnMut(u32, Bounds));

    /// Gives each point of a piece that is within the probe's margin, and nearer than the points around it.
    fn touches(&self, piece: u32, probe: &Probe, found: &mut dyn FnMut(Touch));

    /// The same, when the shape is moved by `place` and the probe is in the world. By default `place` must be rigid.
    fn placed_touches(&self, piece: u32, probe: &Probe, place: &DAffine3, found: &mut dyn FnMut(Touch)) {
        let centre = place.matrix3.transpose() * (probe.centre - place.translation);
        self.touches(piece, &Probe { centre, ..*probe }, &mut |touch| found(touch.placed(place)));
    }

    /// Whether a piece is convex, and so has exactly one touch however far away the probe is.
    fn is_convex(&self, piece: u32) -> bool;

    /// A quick test that no point within the hull of some `points` is nearer to a piece than `distance`. It may err by
    /// saying no.
    fn is_clear_of(&self, _piece: u32, _points: &[DVec3; 4], _distance: f64) -> bool {
        false
    }

    /// Convex solids that make it up, for props to meet. With `None`, they meet its facets.
    fn hulls(&self) -> Option<Vec<Hull>> {
        None
    }

    /// The same, for when it is a prop itself. With `None`, its facets are cut into convex pieces that come near to it.
    fn hulls_as_prop(&self) -> Option<Vec<Hull>> {
        self.hulls()
    }

    /// The speed at which it deforms at `time`, at its fastest point.
    fn deforming_speed(&self, _time: f64) -> f64 {
        0.0
    }

    /// Whether it jumps from one form to another at `time`.
    fn jumps(&self, _time: f64) -> bool {
        false
    }
}
