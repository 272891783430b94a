//! Meshes and textures on the GPU, kept for as long as anything else holds their sources.

use crate::collider::Bounds;
use crate::props::{Mesh, Texture};
use std::collections::HashMap;
use std::sync::{Arc, Weak};
use three_d::core::{Context, ElementBuffer, Interpolation, Mipmap, Texture2D, VertexBuffer, Wrapping};

/// The uploads of one kind, by the identity of their sources.
pub(super) struct Uploads<Source, Upload>(HashMap<usize, (Weak<Source>, Upload)>);

impl<Source, Upload> Uploads<Source, Upload> {
    pub fn new() -> Self {
        Self(HashMap::new())
    }

    pub fn add(&mut self, source: &Arc<Source>, upload: impl FnOnce(&Source) -> Upload) {
        self.0.entry(Arc::as_ptr(source).addr()).or_insert_with(|| (Arc::downgrade(source), upload(source)));
    }

    /// The upload of a source that was added.
    pub fn get(&self, source: &Arc<Source>) -> &Upload {
        &self.0[&Arc::as_ptr(source).addr()].1
    }

    pub fn drop_unused(&mut self) {
        self.0.retain(|_, (source, _)| source.strong_count() > 0);
    }
}

pub(super) struct GpuMesh {
    pub positions: VertexBuffer<[f32; 3]>,
    pub normals: VertexBuffer<[f32; 3]>,
    pub uvs: VertexBuffer<[f32; 2]>,
    pub colors: VertexBuffer<[f32; 3]>,
    pub indices: ElementBuffer<u32>,
    pub coarser: Vec<ElementBuffer<u32>>,
    pub bounds: Bounds,
}

impl GpuMesh {
    pub fn new(context: &Context, mesh: &Mesh) -> Self {
        let arrays = |vectors: &[glam::Vec3]| vectors.iter().map(glam::Vec3::to_array).collect::<Vec<_>>();
        let mut uvs: Vec<_> = mesh.uvs.iter().map(glam::Vec2::to_array).collect();
        uvs.resize(mesh.positions.len(), [0.0; 2]);
        let mut colors = arrays(&mesh.colors);
        colors.resize(mesh.positions.len(), [1.0; 3]);
        Self {
            positions: VertexBuffer::new_with_data(context, &arrays(&mesh.positions)),
            normals: VertexBuffer::new_with_data(context, &arrays(&mesh.normals)),
            uvs: VertexBuffer::new_with_data(context, &uvs),
            colors: VertexBuffer::new_with_data(context, &colors),
            coarser: mesh
                .coarser
                .iter()
                .map(|(_, it)| ElementBuffer::new_with_data(context, it.as_flattened()))
                .collect(),
            bounds: mesh.bounds(),
            indices: ElementBuffer::new_with_data(context, mesh.triangles.as_flattened()),
        }
    }
}

pub(super) fn upload_texture(context: &Context, texture: &Texture) -> Texture2D {
    let (smooth, repeat) = (Interpolation::Linear, Wrapping::Repeat);
    let mipmap = Some(Mipmap { max_ratio: 8, ..Mipmap::default() });
    let upload =
        Texture2D::new_empty::<[u8; 3]>(context, texture.width, texture.height, smooth, smooth, mipmap, repeat, repeat);
    upload.fill(&texture.pixels);
    upload
}
