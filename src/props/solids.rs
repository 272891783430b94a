//! The built-in sets with flat faces. Each stands on y = 0, centred on the origin.

use super::Mesh;
use crate::collider::shapes::Prisms;
use glam::{DVec2, DVec3, dvec2, dvec3};

/// A solid that is extruded along Z.
pub(crate) struct Solid {
    /// Each is convex, and its corners run anticlockwise from outside.
    faces: Vec<Vec<DVec3>>,
    /// Convex outlines in x and y, which together fill it.
    outlines: Vec<Vec<DVec2>>,
    depth: f64,
}

impl Solid {
    /// The share of a house's height that is wall.
    pub const EAVES: f64 = 0.66;

    pub fn cuboid(size: DVec3) -> Self {
        Self::prism(&[(-0.5, 0.0), (0.5, 0.0), (0.5, 1.0), (-0.5, 1.0)], size)
    }

    /// A wedge that is high at -X and falls to nothing at +X.
    pub fn ramp(size: DVec3) -> Self {
        Self::prism(&[(-0.5, 0.0), (0.5, 0.0), (-0.5, 1.0)], size)
    }

    /// A house whose ridge runs along Z.
    pub fn house(size: DVec3) -> Self {
        Self::prism(&[(-0.5, 0.0), (0.5, 0.0), (0.5, Self::EAVES), (0.0, 1.0), (-0.5, Self::EAVES)], size)
    }

    /// Stairs that are high at -X. There are no faces between one step and the next.
    pub fn stairs(size: DVec3, steps: u16) -> Self {
        let share = |step: u16| f64::from(step) / f64::from(steps);
        let across = |[from, to]: [(f64, f64); 2]| Self::side([from, to].map(|(x, y)| dvec3(x, y, 0.5) * size));
        let mut faces = vec![across([(-0.5, 0.0), (0.5, 0.0)]), across([(-0.5, 1.0), (-0.5, 0.0)])];
        let mut outlines = Vec::new();
        for step in 0..steps {
            let (back, front, top, foot) =
                (share(step) - 0.5, share(step + 1) - 0.5, 1.0 - share(step), 1.0 - share(step + 1));
            faces.extend([across([(front, foot), (front, top)]), across([(front, top), (back, top)])]);
            let slab = [(-0.5, 0.0), (front, 0.0), (front, top), (-0.5, top)];
            outlines.push(slab.map(|(x, y)| dvec2(x, y) * size.truncate()).into());
            faces.extend(Self::ends(
                &[(back, 0.0), (front, 0.0), (front, top), (back, top)].map(|(x, y)| dvec3(x, y, 0.5) * size),
            ));
        }
        Self { faces, outlines, depth: size.z }
    }

    /// The face that runs from an edge at +Z across to -Z.
    fn side([from, to]: [DVec3; 2]) -> Vec<DVec3> {
        vec![from, from.with_z(-from.z), to.with_z(-to.z), to]
    }

    /// A face at +Z, and its mirror image.
    fn ends(near: &[DVec3]) -> [Vec<DVec3>; 2] {
        [near.to_vec(), near.iter().rev().map(|corner| corner.with_z(-corner.z)).collect()]
    }

    /// `outline` is in x and y, anticlockwise, as shares of `size`.
    fn prism(outline: &[(f64, f64)], size: DVec3) -> Self {
        let near: Vec<DVec3> = outline.iter().map(|(x, y)| dvec3(*x, *y, 0.5) * size).collect();
        let sides = (0..near.len()).map(|at| Self::side([near[at], near[(at + 1) % near.len()]]));
        let outlines = vec![near.iter().map(|corner| corner.truncate()).collect()];
        Self { faces: sides.chain(Self::ends(&near)).collect(), outlines, depth: size.z }
    }

    pub fn prisms(self) -> Prisms {
        Prisms::new(self.outlines, self.depth)
    }

    pub fn triangles(&self) -> impl Iterator<Item = [DVec3; 3]> {
        self.faces.iter().flat_map(|face| face[1..].windows(2).map(|pair| [face[0], pair[0], pair[1]]))
    }

    pub fn mesh(&self) -> Mesh {
        let mut mesh = Mesh::default();
        for face in &self.faces {
            mesh.add_face(&face.iter().map(|corner| corner.as_vec3()).collect::<Vec<_>>());
        }
        mesh
    }
}
