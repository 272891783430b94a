//! The built-in props: a chequered ball, a paper plane and a tiled ground.

use super::part_cache::PartCache;
use super::sphere::{CREAM, HEIGHT, INK, ball_of, cover, mix, painted, sphere_direction};
use super::{Finish, Material, Mesh, MeshPart, Prop, Texture};
use glam::{Vec2, Vec3, vec2, vec3};
use std::sync::{Arc, LazyLock};

/// Chequers, with one ringed spot on +Z so that every rotation looks different.
fn chequers(color: [u8; 3]) -> Texture {
    const CHEQUER: u32 = HEIGHT / 4;
    Texture::paint(2 * HEIGHT, HEIGHT, |column, row| {
        let chequer = if (column / CHEQUER + row / CHEQUER).is_multiple_of(2) { color } else { CREAM };
        if column.abs_diff(HEIGHT).max(row.abs_diff(HEIGHT / 2)) > CHEQUER / 2 {
            return chequer;
        }
        let uv = vec2(column as f32 + 0.5, row as f32 + 0.5) / vec2(2.0, 1.0) / HEIGHT as f32;
        let from_spot = sphere_direction(uv).truncate().length();
        mix(mix(chequer, INK, cover(from_spot, 0.27)), CREAM, cover(from_spot, 0.11))
    })
}

/// A chequered ball.
pub(crate) fn ball(radius: f32, color: [u8; 3]) -> Prop {
    static MATERIALS: PartCache<[u8; 3], Material> = PartCache::new();
    ball_of(radius, MATERIALS.get(color, || painted("Chequers", chequers(color), 0.4)))
}

/// A ball of one colour, as a dot of a picture is.
pub(crate) fn plain_ball(radius: f32, color: [u8; 3]) -> Prop {
    static MATERIALS: PartCache<[u8; 3], Material> = PartCache::new();
    ball_of(radius, MATERIALS.get(color, || Material::plain("Paint", color, 0.6)))
}

/// The matt paint of a built-in set. Only the copies of one `owner` share it.
pub(crate) fn paint(owner: &str, color: [u8; 3]) -> Arc<Material> {
    static MATERIALS: PartCache<(String, [u8; 3]), Material> = PartCache::new();
    MATERIALS.get((owner.to_owned(), color), || Material::plain("Set", color, 0.85))
}

/// A folded dart with its nose on +Z and its wing tips in `color`.
pub(crate) fn paper_plane(length: f32, color: [u8; 3]) -> Prop {
    let (mut sheet, mut tips) = (Mesh::default(), Mesh::default());
    for side in [-1.0, 1.0] {
        let corner = |x: f32, y: f32, z: f32| vec3(side * x, y, z) * length;
        let nose = corner(0.0, 0.0, 0.55);
        let keel = corner(0.0, -0.15, -0.42);
        let root = corner(0.04, 0.0, -0.45);
        let fold = corner(0.24, 0.035, -0.45);
        let tip = corner(0.34, 0.085, -0.45);
        let facing = |[a, b, c]: [Vec3; 3]| if side > 0.0 { [a, c, b] } else { [a, b, c] };
        sheet.add_face(&facing([nose, keel, root]));
        sheet.add_face(&facing([nose, root, fold]));
        tips.add_face(&facing([nose, fold, tip]));
    }
    let paper = |mesh, name: &str, color| MeshPart {
        mesh: Arc::new(mesh),
        material: Arc::new(Material {
            name: name.to_owned(),
            color,
            texture: None,
            roughness: 0.9,
            double_sided: true,
            finish: Finish::default(),
        }),
    };
    vec![paper(sheet, "Paper", CREAM), paper(tips, "Wing tips", color)]
}

/// A rectangle on y = 0, from `min` to `max` in x and z, with square tiles of side `tile`.
pub(crate) fn tiled_ground(min: Vec2, max: Vec2, tile: f32) -> Prop {
    static TILES: LazyLock<Arc<Material>> = LazyLock::new(|| {
        let shades = [[0x70, 0x75, 0x7E], [0x66, 0x6B, 0x74]];
        let texture = Texture::paint(128, 128, |column, row| shades[((column / 64 + row / 64) % 2) as usize]);
        Arc::new(Material {
            name: "Tiles".to_owned(),
            color: [0xFF; 3],
            texture: Some(Arc::new(texture)),
            roughness: 0.95,
            double_sided: false,
            finish: Finish::default(),
        })
    });
    let corners = [min, vec2(min.x, max.y), max, vec2(max.x, min.y)];
    let mut mesh = Mesh::default();
    mesh.add_face(&corners.map(|corner| vec3(corner.x, 0.0, corner.y)));
    mesh.uvs = corners.map(|corner| corner / (2.0 * tile)).to_vec();
    vec![MeshPart { mesh: Arc::new(mesh), material: TILES.clone() }]
}
