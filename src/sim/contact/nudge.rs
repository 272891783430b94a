//! A small bend to one impact: its normal leans, and its restitution changes.

use super::constraint::Contact;
use glam::DVec3;

/// It obeys the law of impact about the normal that it gives, so it cannot gain energy.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Nudge {
    pub degrees: f64,
    /// Any part of this along the normal has no effect.
    pub towards: DVec3,
    /// A share of the restitution.
    pub bounce: f64,
}

impl Nudge {
    /// One whose normal leans along `lean`, by as many degrees as that is long.
    pub fn leaning(lean: DVec3, bounce: f64) -> Self {
        Self { degrees: lean.length(), towards: lean.normalize_or_zero(), bounce }
    }

    /// The inverse of [`leaning`](Self::leaning).
    pub fn lean(&self) -> DVec3 {
        self.towards.normalize_or_zero() * self.degrees
    }

    pub fn is_none(&self) -> bool {
        self.degrees == 0.0 && self.bounce == 0.0
    }

    /// `side` is 1 if the contact's normal points into the ball that is nudged, and else -1.
    pub(in crate::sim) fn bend(&self, contact: &mut Contact, side: f64) {
        let lean = (self.lean() * side).reject_from_normalized(contact.normal);
        let (sine, cosine) = libm::sincos(lean.length().to_radians());
        contact.normal = contact.normal * cosine + lean.normalize_or_zero() * sine;
        contact.axis = contact.normal;
        contact.material.restitution = (contact.material.restitution * (1.0 + self.bounce)).min(1.0);
    }
}
