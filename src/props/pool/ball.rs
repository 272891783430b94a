//! Numbered solids and stripes, and a cue ball whose spots show its spin.

use super::digits::Numeral;
use crate::props::part_cache::PartCache;
use crate::props::sphere::{cover, mix, paint, painted, sphere};
use crate::props::{Material, Mesh, MeshPart, Prop, Texture};
use glam::{Vec3, vec2, vec3};

const BLACK: [u8; 3] = [0x14, 0x14, 0x17];
const WHITE: [u8; 3] = [0xF6, 0xF1, 0xE1];
const SPOT: [u8; 3] = [0xC8, 0x22, 0x28];

fn texture(number: u8, color: [u8; 3]) -> Texture {
    if number == 0 {
        let from_axis = |point: Vec3| (1.0 - (point * point).max_element()).max(0.0).sqrt();
        return paint(|point| mix(color, SPOT, cover(from_axis(point), 0.13)));
    }
    const DISC: f32 = 0.43;
    const SCALE: f32 = 0.215;
    let numeral = Numeral::new(number);
    paint(|point| {
        let body = if (9..16).contains(&number) { mix(WHITE, color, cover(point.y.abs(), 0.56)) } else { color };
        let on_disc = vec2(point.x * point.z.signum(), point.y);
        match on_disc.length() {
            out if out > DISC + 0.02 => body,
            out if out > 0.35 => mix(body, WHITE, cover(out, DISC)),
            _ => mix(WHITE, BLACK, cover(numeral.distance(on_disc / SCALE) * SCALE, 0.036)),
        }
    })
}

/// Ball 1 to 99, or the cue ball for 0. Its number is on top and underneath. With no `color` it is black.
pub(crate) fn ball(radius: f32, number: u8, color: Option<[u8; 3]>) -> Prop {
    static MESHES: PartCache<u32, Mesh> = PartCache::new();
    static MATERIALS: PartCache<(u8, Option<[u8; 3]>), Material> = PartCache::new();
    let mesh = MESHES.get(radius.to_bits(), || {
        let mut mesh = sphere(radius);
        for vector in mesh.positions.iter_mut().chain(&mut mesh.normals) {
            *vector = vec3(vector.x, vector.z, -vector.y);
        }
        mesh
    });
    let material = MATERIALS.get((number, color), || {
        let name = if number == 0 { "Cue ball".to_owned() } else { format!("Ball {number}") };
        painted(&name, texture(number, color.unwrap_or(BLACK)), 0.25)
    });
    vec![MeshPart { mesh, material }]
}
