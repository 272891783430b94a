//! The kinds of shape. All but a mesh are exact, and are made into triangles only to be drawn.

mod bunches;
mod column;
mod creases;
mod deformed_facets;
mod deforming;
mod extruded;
mod foot;
mod mesh;
mod patch;
mod primitives;
mod prisms;
mod swept;
mod turned;

pub(crate) use creases::ShadedTriangle;
pub(super) use deformed_facets::DeformedFacets;
pub(crate) use deforming::Deforming;
pub(crate) use extruded::Extruded;
pub(crate) use mesh::Mesh;
#[cfg(feature = "editor")]
pub(crate) use mesh::cast_at_triangles;
pub(crate) use primitives::{Cylinder, Sphere};
pub(crate) use prisms::Prisms;
pub(crate) use swept::{CrossSection, Swept};
pub(crate) use turned::{Conic, Turned};
