//! The changes that the editor makes to a shot, as plain functions.

mod channel;
pub(crate) mod keys;
pub(crate) mod objects;
pub(crate) mod place;
pub(crate) mod points;
pub(crate) mod templates;

pub(crate) use channel::{Channel, Keyed, insert_key};

use crate::shot::{Object, Shot};

pub(crate) trait ShotExt {
    fn find(&self, name: &str) -> Option<&Object>;
    fn find_mut(&mut self, name: &str) -> Option<&mut Object>;
}

impl ShotExt for Shot {
    fn find(&self, name: &str) -> Option<&Object> {
        self.objects.iter().find(|object| object.name == name)
    }

    fn find_mut(&mut self, name: &str) -> Option<&mut Object> {
        self.objects.iter_mut().find(|object| object.name == name)
    }
}

/// The index of the segment that moves an object on `frame`.
pub(crate) fn segment_at(object: &Object, frame: f64) -> usize {
    object.path.iter().rposition(|segment| segment.frames()[0] <= frame).unwrap_or(0)
}

/// Rounds to some decimal places, so that saved shots stay readable.
pub(crate) fn round_to(value: f64, places: i32) -> f64 {
    let scale = libm::exp10(places.into());
    // Adding zero turns -0 into 0.
    (value * scale).round() / scale + 0.0
}

/// Drops the noise that arithmetic leaves in the last digits.
pub(crate) fn tidy(value: f64) -> f64 {
    round_to(value, 6)
}
