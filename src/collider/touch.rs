//! The places at which a ball touches a collider, or nearly does.

use super::{Drift, Feature, Nearest};
use crate::tuning::{FILE_ROUNDING, FLUSH};
use glam::{DAffine3, DVec3};

/// What a collider is like where it is touched.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Form {
    Sharp(Feature),
    /// Two touches on one collider with the same number are on one smooth sheet, with no crease between them.
    Curved(u32),
}

/// One place where a ball meets a collider.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Touch {
    /// From the ball's surface. It is negative where they overlap.
    pub gap: f64,
    /// It has unit length, and points into the ball.
    pub normal: DVec3,
    pub form: Form,
    pub drift: Drift,
}

impl Touch {
    /// The same touch, after a rigid move of both the ball and the collider.
    pub(super) fn placed(self, place: &DAffine3) -> Self {
        let form = match self.form {
            Form::Sharp(feature) => Form::Sharp(feature.placed(place)),
            curved @ Form::Curved(_) => curved,
        };
        Self { normal: place.matrix3 * self.normal, form, ..self }
    }
}

/// A ball at one time, and how far beyond its surface to look.
#[derive(Clone, Copy)]
pub(crate) struct Probe {
    pub centre: DVec3,
    pub radius: f64,
    pub margin: f64,
    pub time: f64,
}

impl Probe {
    /// How far from its centre it looks.
    pub fn reach(&self) -> f64 {
        self.radius + self.margin
    }

    /// The touch with a point at `distance` from the centre, if that is in reach.
    pub(super) fn touch(&self, distance: f64, normal: DVec3, form: Form) -> Option<Touch> {
        let gap = distance - self.radius;
        (gap <= self.margin).then_some(Touch { gap, normal, form, drift: Drift::default() })
    }

    pub(super) fn touch_sharp(&self, Nearest { distance, normal, feature }: Nearest) -> Option<Touch> {
        self.touch(distance, normal, Form::Sharp(feature))
    }

    /// The touch with a curve whose nearest point is `offset` behind the centre, less a `thickness` of the curve's own.
    pub(super) fn touch_curved(&self, offset: DVec3, thickness: f64, sheet: u32) -> Option<Touch> {
        let distance = offset.length();
        let normal = if distance > 0.0 { offset / distance } else { DVec3::Y };
        self.touch(distance - thickness, normal, Form::Curved(sheet))
    }

    /// Sorts touches, nearest first, and drops each that is hidden behind a nearer one, as the edges of a floor's other
    /// triangles are. `lead` says how much nearer than it is a touch should count, to settle ties between flush faces.
    ///
    /// The order depends only on the touches, so neither a collider's name nor its place in a list changes any rounding.
    pub fn keep_separate<T>(&self, found: &mut Vec<T>, touch: impl Fn(&T) -> &Touch, lead: impl Fn(&T) -> f64) {
        if found.len() < 2 {
            return;
        }
        let rank = |it: &T| (touch(it).gap - lead(it), touch(it).normal.to_array());
        found.sort_by(|a, b| rank(a).partial_cmp(&rank(b)).unwrap_or(std::cmp::Ordering::Equal));
        let place = |touch: &Touch| -touch.normal * (self.radius + touch.gap);
        let flush = FLUSH * self.radius + FILE_ROUNDING * self.centre.abs().max_element();
        let mut kept = 0;
        for index in 0..found.len() {
            let next = touch(&found[index]);
            // The point of a solid that holds the ball's centre lies on the far side of that centre, and hides nothing.
            let shows = |nearer: &T| {
                let nearer = touch(nearer);
                (place(next) - place(nearer)).dot(nearer.normal) > flush || next.normal.dot(nearer.normal) < 0.0
            };
            if found[..kept].iter().all(shows) {
                found.swap(kept, index);
                kept += 1;
            }
        }
        found.truncate(kept);
    }
}
