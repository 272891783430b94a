//! A ball's mesh, and the painting of its texture.

use super::part_cache::PartCache;
use super::{Finish, Material, Mesh, MeshPart, Prop, Texture};
use glam::{Vec2, Vec3, vec2, vec3};
use std::f32::consts::{PI, TAU};
use std::sync::Arc;

pub(super) const CREAM: [u8; 3] = [0xF2, 0xEE, 0xE4];
pub(super) const INK: [u8; 3] = [0x23, 0x26, 0x2C];
/// The height of a ball's texture, in pixels.
pub(super) const HEIGHT: u32 = 256;

/// The direction that a point of a sphere's texture lies in. The middle of the image is +Z.
pub(crate) fn sphere_direction(uv: Vec2) -> Vec3 {
    let (sin_around, cos_around) = libm::sincosf(TAU * (uv.x - 0.5));
    let (sin_down, cos_down) = libm::sincosf(PI * uv.y);
    vec3(sin_down * sin_around, cos_down, sin_down * cos_around)
}

/// A sphere with its poles on Y.
pub(crate) fn sphere(radius: f32) -> Mesh {
    const COLUMNS: u32 = 48;
    const ROWS: u32 = 24;
    let mut mesh = Mesh::default();
    for row in 0..=ROWS {
        for column in 0..=COLUMNS {
            let uv = vec2(column as f32 / COLUMNS as f32, row as f32 / ROWS as f32);
            let normal = sphere_direction(uv);
            mesh.positions.push(normal * radius);
            mesh.normals.push(normal);
            mesh.uvs.push(uv);
        }
    }
    let triangles = |stride: u32| {
        let mut triangles = Vec::new();
        for row in (0..ROWS).step_by(stride as usize) {
            for column in (0..COLUMNS).step_by(stride as usize) {
                let above = row * (COLUMNS + 1) + column;
                let below = above + stride * (COLUMNS + 1);
                // At a pole, one triangle of each pair has no area.
                triangles.extend((row > 0).then_some([above, below, above + stride]));
                triangles.extend((row < ROWS - stride).then_some([above + stride, below, below + stride]));
            }
        }
        triangles
    };
    let stray = |stride: u32| radius * (1.0 - libm::cosf(PI * stride as f32 / COLUMNS as f32));
    (mesh.triangles, mesh.coarser) =
        (triangles(1), [2, 3, 4, 6].map(|stride| (stray(stride), triangles(stride))).into());
    mesh
}

pub(crate) fn mix(from: [u8; 3], to: [u8; 3], share: f32) -> [u8; 3] {
    let share = share.clamp(0.0, 1.0);
    [0, 1, 2].map(|c| (f32::from(from[c]) * (1.0 - share) + f32::from(to[c]) * share + 0.5) as u8)
}

/// The antialiased coverage of a pixel that is `distance` from the middle of a mark of this `radius`, in ball radii.
pub(super) fn cover(distance: f32, radius: f32) -> f32 {
    (radius - distance) * (HEIGHT as f32 / PI) + 0.5
}

/// A sphere's texture, from the colour in each direction.
pub(super) fn paint(color: impl Fn(Vec3) -> [u8; 3]) -> Texture {
    paint_at(HEIGHT, |_, way| color(way))
}

/// The same, `height` pixels high. `color` is given the place in the texture too.
pub(super) fn paint_at(height: u32, color: impl Fn(Vec2, Vec3) -> [u8; 3]) -> Texture {
    let along = |count: u32| (0..count).map(move |pixel| (pixel as f32 + 0.5) / count as f32);
    let columns: Vec<Vec3> = along(2 * height).map(|u| sphere_direction(vec2(u, 0.5))).collect();
    let rows: Vec<Vec3> = along(height).map(|v| sphere_direction(vec2(0.5, v))).collect();
    Texture::paint(2 * height, height, |column, row| {
        let uv = (vec2(column as f32, row as f32) + 0.5) / vec2(2.0, 1.0) / height as f32;
        let row = rows[row as usize];
        color(uv, (columns[column as usize] * row.z).with_y(row.y))
    })
}

/// A ball's material.
pub(super) fn painted(name: &str, texture: Texture, roughness: f32) -> Material {
    let (name, texture) = (name.to_owned(), Some(Arc::new(texture)));
    Material { name, color: [0xFF; 3], texture, roughness, double_sided: false, finish: Finish::default() }
}

pub(super) fn ball_of(radius: f32, material: Arc<Material>) -> Prop {
    static MESHES: PartCache<u32, Mesh> = PartCache::new();
    vec![MeshPart { mesh: MESHES.get(radius.to_bits(), || sphere(radius)), material }]
}
