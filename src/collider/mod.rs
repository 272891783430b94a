//! What a ball can touch. A [`Collider`] is a [`Shape`] with a name, a surface and a place, which may move.
//!
//! A simulated ball meets the shape itself, through [`Collider::touches`]. A keyed ball rests and rolls on the facets
//! that are drawn, through the queries in `keyed`. Everything is in f64.

mod bounds;
mod carriage;
mod colliders;
mod feature;
mod keyed;
mod on_twos;
mod placed;
mod placement;
mod polyhedron;
mod rigid;
mod shape;
pub(crate) mod shapes;
mod sheet;
mod touch;

pub(crate) use bounds::Bounds;
pub(crate) use carriage::{Carriage, Pace};
pub(crate) use colliders::Colliders;
pub(crate) use feature::{Feature, Nearest, Plane};
pub(crate) use keyed::{GroundPoint, Reach, Rest, TooFar};
pub(crate) use placed::{Collider, Identity, Pose, Surface};
pub(crate) use placement::{Carrier, Drift, Placement};
pub(crate) use rigid::{Hull, Isometry, Solid};
pub(crate) use shape::Shape;
pub(crate) use sheet::{OnSheet, Sheet};
pub(crate) use touch::{Form, Probe, Touch};
