//! One mesh of a prim, with its colours and its motion.

use super::material::UsdMaterial;
use super::text::{Samples, UsdText, list, tuple};
use crate::props::{Material, Mesh, MeshPart, Texture, TextureUse, to_linear};
use crate::readable::round_to;
use glam::{DAffine3, DMat4, DVec3, Vec2, Vec3};
use std::io;
use std::sync::Arc;

pub(crate) struct Geometry {
    pub(super) name: String,
    pub(super) material: UsdMaterial,
    shapes: Samples<Arc<Mesh>>,
    transforms: Samples<DAffine3>,
    visibility: Samples<bool>,
}

/// Of samples in a row that are the same, only the first and the last are kept.
fn push<V>(samples: &mut Samples<V>, frame: f64, value: V, same: impl Fn(&V, &V) -> bool) {
    if matches!(&samples[..], [.., (_, a), (_, b)] if same(a, b) && same(b, &value)) {
        samples.pop();
    }
    samples.push((frame, value));
}

/// Only the first sample, if all are the same.
fn settled<V>(samples: &[(f64, V)], same: impl Fn(&V, &V) -> bool) -> &[(f64, V)] {
    if samples.iter().all(|(_, value)| same(value, &samples[0].1)) { &samples[..1] } else { samples }
}

fn markings(material: &Material) -> Option<&Texture> {
    material.texture.as_deref().filter(|texture| texture.usage != TextureUse::Grain)
}

/// The linear colour of a texture in the middle of a face.
fn middle_color(texture: &Texture, mesh: &Mesh, triangle: &[u32; 3]) -> DVec3 {
    let uv = (triangle.iter().map(|vertex| mesh.uvs[*vertex as usize]).sum::<Vec2>() / 3.0).rem_euclid(Vec2::ONE);
    let [column, row] = [(uv.x, texture.width), (uv.y, texture.height)]
        .map(|(share, size)| ((share * size as f32) as u32).min(size - 1));
    texture.pixels[(row * texture.width + column) as usize].map(to_linear).into()
}

impl Geometry {
    pub fn new(name: &str, part: &MeshPart, frame: f64, transform: DAffine3, is_visible: bool) -> Self {
        let MeshPart { mesh, material } = part;
        let is_painted = !mesh.colors.is_empty() || (markings(material).is_some() && !mesh.uvs.is_empty());
        Self {
            name: name.to_owned(),
            material: UsdMaterial { source: material.clone(), is_painted, image: None },
            shapes: vec![(frame, mesh.clone())],
            transforms: vec![(frame, transform)],
            visibility: vec![(frame, is_visible)],
        }
    }

    /// The user's own picture, if it wears one.
    pub fn picture(&self) -> Option<&Arc<Texture>> {
        self.material.source.texture.as_ref().filter(|texture| texture.usage == TextureUse::Picture)
    }

    /// Says that its picture is in a file beside the stage. The name must need no escaping.
    pub fn refer_to(&mut self, file: &str) {
        self.material.image = Some(file.to_owned());
    }

    pub fn add_sample(&mut self, frame: f64, mesh: Arc<Mesh>, transform: DAffine3, is_visible: bool) {
        push(&mut self.shapes, frame, mesh, Arc::ptr_eq);
        push(&mut self.transforms, frame, transform, DAffine3::eq);
        push(&mut self.visibility, frame, is_visible, bool::eq);
    }

    /// Without the vertices that no face uses, which may be another mesh's. `None` if it is never visible.
    pub fn only_what_shows(mut self) -> Option<Self> {
        fn rows<T: Copy>(all: &[T], used: &[u32]) -> Vec<T> {
            used.iter().filter_map(|vertex| all.get(*vertex as usize).copied()).collect()
        }
        let first = self.shapes[0].1.clone();
        let mut used = first.triangles.as_flattened().to_vec();
        used.sort_unstable();
        used.dedup();
        if used.len() < first.positions.len() {
            let moved = |vertex: u32| used.partition_point(|other| *other < vertex) as u32;
            let triangles: Vec<[u32; 3]> = first.triangles.iter().map(|triangle| triangle.map(moved)).collect();
            self.shapes = settled(&self.shapes, Arc::ptr_eq).to_vec();
            for (_, mesh) in &mut self.shapes {
                *mesh = Arc::new(Mesh {
                    positions: rows(&mesh.positions, &used),
                    normals: rows(&mesh.normals, &used),
                    uvs: rows(&mesh.uvs, &used),
                    colors: rows(&mesh.colors, &used),
                    triangles: triangles.clone(),
                    coarser: Vec::new(),
                });
            }
        }
        self.visibility.iter().any(|(_, is_visible)| *is_visible).then_some(self)
    }

    /// What its material's colour is multiplied by, and how those factors are spread over it.
    ///
    /// Markings get no image of their own, so each face takes the colour of its middle.
    fn paint(&self) -> (Vec<DVec3>, &'static str) {
        let mesh = &self.shapes[0].1;
        let Some(texture) = markings(&self.material.source).filter(|_| !mesh.uvs.is_empty()) else {
            return match &mesh.colors[..] {
                [] => (vec![DVec3::ONE], "constant"),
                colors => (colors.iter().map(|color| color.as_dvec3()).collect(), "vertex"),
            };
        };
        let faces = mesh.triangles.iter().map(|triangle| middle_color(texture, mesh, triangle));
        if mesh.colors.is_empty() {
            return (faces.collect(), "uniform");
        }
        let corners =
            |(face, triangle): (DVec3, &[u32; 3])| triangle.map(|it| face * mesh.colors[it as usize].as_dvec3());
        (faces.zip(&mesh.triangles).flat_map(corners).collect(), "faceVarying")
    }

    /// `material` is the path of its material.
    pub(super) fn write(&self, text: &mut UsdText, identifier: &str, material: &str) -> io::Result<()> {
        text.prim("Mesh", identifier, Some("prepend apiSchemas = [\"MaterialBindingAPI\"]"), |text| {
            self.write_shape(text)?;
            self.write_colors(text)?;
            text.line(format_args!("rel material:binding = <{material}>"))?;
            self.write_placing(text)
        })
    }

    fn write_shape(&self, text: &mut UsdText) -> io::Result<()> {
        let (mesh, shapes) = (&self.shapes[0].1, settled(&self.shapes, Arc::ptr_eq));
        let vectors = |vectors: &[Vec3]| list(vectors.iter().map(|vector| tuple(vector.to_array())));
        let extent = |mesh: &Arc<Mesh>| vectors(&[mesh.bounds().min.as_vec3(), mesh.bounds().max.as_vec3()]);
        text.line("uniform token subdivisionScheme = \"none\"")?;
        text.line(format_args!("uniform bool doubleSided = {}", u8::from(self.material.source.double_sided)))?;
        text.line(format_args!("int[] faceVertexCounts = {}", list(mesh.triangles.iter().map(|_| 3))))?;
        text.line(format_args!("int[] faceVertexIndices = {}", list(mesh.triangles.as_flattened())))?;
        text.attribute("float3[] extent", shapes, extent)?;
        text.attribute("point3f[] points", shapes, |mesh| vectors(&mesh.positions))?;
        text.attribute("normal3f[] normals", shapes, |mesh| vectors(&mesh.normals))
    }

    fn write_colors(&self, text: &mut UsdText) -> io::Result<()> {
        let (mesh, tint) = (&self.shapes[0].1, DVec3::from(self.material.source.color.map(to_linear)));
        if !mesh.uvs.is_empty() {
            // USD's images start at the bottom.
            let uvs = list(mesh.uvs.iter().map(|uv| tuple([uv.x, 1.0 - uv.y])));
            text.line(format_args!("texCoord2f[] primvars:st = {uvs} (interpolation = \"vertex\")"))?;
        }
        let (paint, spread) = self.paint();
        let colors = list(paint.into_iter().map(|paint| tuple((paint * tint).to_array().map(|it| round_to(it, 4)))));
        text.line(format_args!("color3f[] primvars:displayColor = {colors} (interpolation = \"{spread}\")"))
    }

    fn write_placing(&self, text: &mut UsdText) -> io::Result<()> {
        text.visibility(settled(&self.visibility, bool::eq))?;
        if self.transforms.iter().any(|(_, transform)| *transform != DAffine3::IDENTITY) {
            let rows = |transform: &DAffine3| tuple(DMat4::from(*transform).to_cols_array_2d().map(tuple));
            text.attribute("matrix4d xformOp:transform", settled(&self.transforms, DAffine3::eq), rows)?;
            text.line("uniform token[] xformOpOrder = [\"xformOp:transform\"]")?;
        }
        Ok(())
    }
}
