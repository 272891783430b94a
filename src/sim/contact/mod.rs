//! What happens where a ball touches something: the laws, and the impulses that obey them.

mod constraint;
mod impact;
pub(super) mod law;
mod nudge;
mod separation;

pub(super) use constraint::{Contact, Inertia, Load, Other, relax};
pub(super) use impact::strike;
pub(crate) use law::Material;
pub(crate) use nudge::Nudge;
pub(super) use separation::{Gap, separate};
