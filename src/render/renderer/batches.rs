//! Sorts what is to be drawn into batches. All that share a mesh and a texture are instances of one draw.

use super::Renderer;
use crate::props::{MeshPart, to_linear};
use crate::render::Camera;
use crate::render::scene::{PlacedProp, Role};
use glam::{DMat4, DVec3};
use rustc_hash::FxHashMap;
use std::sync::{Arc, LazyLock};
use three_d::core::{InstanceBuffer, Program, RenderStates, Viewport};

/// With more items than this, each is drawn no finer than can be seen.
const CROWD: usize = 64;
/// Pixels by which a coarser mesh may then fall short of its outline.
const UNSEEN: f64 = 0.4;

pub(super) struct Batch<'a> {
    pub part: &'a MeshPart,
    pub role: Role,
    pub outline: Option<[u8; 3]>,
    /// A mirror reverses the winding, so that the front of a face is drawn as its back.
    pub is_mirrored: bool,
    /// The place in the mesh's list of coarser triangles, if it is drawn with those.
    coarser: Option<usize>,
    /// Of each placement, which is measured from the camera.
    rows: [InstanceBuffer<[f32; 4]>; 3],
    pub tints: InstanceBuffer<[f32; 3]>,
}

impl Renderer {
    /// `height` is the picture's, in pixels. The batches are in the order of their first items.
    pub(super) fn batches<'a>(&self, items: &'a [PlacedProp], camera: &Camera, height: f64) -> Vec<Batch<'a>> {
        static LINEAR: LazyLock<Vec<f32>> = LazyLock::new(|| (0..=255).map(|shade| to_linear(shade) as f32).collect());
        let (mut places, mut groups) = (FxHashMap::default(), Vec::<(_, [Vec<[f32; 4]>; 3], Vec<[f32; 3]>)>::new());
        for item in items {
            let placement = DMat4::from_translation(-camera.position) * item.transform;
            let (rows, is_mirrored) =
                (placement.transpose().as_mat4().to_cols_array_2d(), placement.determinant() < 0.0);
            let distance = if camera.is_orthographic { camera.focus } else { placement.w_axis.truncate().length() };
            let pixel = 2.0 * camera.half_height() * distance / height / placement.transform_vector3(DVec3::X).length();
            for part in &item.prop {
                let coarser = part
                    .mesh
                    .coarser
                    .iter()
                    .rposition(|(error, _)| items.len() > CROWD && f64::from(*error) < UNSEEN * pixel);
                let (material, sort) = (&part.material, (item.role, item.outline, is_mirrored, coarser));
                let look =
                    (material.texture.as_ref().map(Arc::as_ptr), material.roughness.to_bits(), material.double_sided);
                let place = *places.entry((Arc::as_ptr(&part.mesh), look, sort)).or_insert(groups.len());
                groups.extend((place == groups.len()).then(|| ((part, sort), Default::default(), Vec::new())));
                groups[place].1.iter_mut().zip(rows).for_each(|(all, row)| all.push(row));
                groups[place].2.push(material.color.map(|shade| LINEAR[usize::from(shade)]));
            }
        }
        let batch =
            |((part, (role, outline, is_mirrored, coarser)), rows, tints): (_, [Vec<[f32; 4]>; 3], Vec<[f32; 3]>)| {
                let rows = rows.map(|rows| InstanceBuffer::new_with_data(&self.context, &rows));
                Batch {
                    part,
                    role,
                    outline,
                    is_mirrored,
                    coarser,
                    rows,
                    tints: InstanceBuffer::new_with_data(&self.context, &tints),
                }
            };
        groups.into_iter().map(batch).collect()
    }

    /// The program must have been given all but the positions and the placements.
    pub(super) fn draw_batch(&self, program: &Program, batch: &Batch, states: RenderStates, viewport: Viewport) {
        let mesh = self.meshes.get(&batch.part.mesh);
        program.use_vertex_attribute("position", &mesh.positions);
        ["rowX", "rowY", "rowZ"]
            .into_iter()
            .zip(&batch.rows)
            .for_each(|(name, rows)| program.use_instance_attribute(name, rows));
        let indices = batch.coarser.map_or(&mesh.indices, |place| &mesh.coarser[place]);
        program.draw_elements_instanced(states, viewport, indices, batch.tints.instance_count());
    }
}
