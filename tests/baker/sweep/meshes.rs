//! Triangles for sets, and glTF files of them with each kind of shading.

use super::geometry::Triangle;
use crate::scene::Scene;
use crate::support::bake;
use serde_json::{Value, json};
use trundle::glam::{DVec3, Vec3, dvec3};
use trundle::{ExportFormat, ExportOptions};

#[derive(Clone, Copy, Debug)]
pub enum Normals {
    Flat,
    /// The mean of the faces round each vertex, however sharp their creases.
    Smooth,
    Missing,
}

/// Squares that face the way of `place`'s v crossed with its u. Both are shares from -1 to 1.
pub fn grid(side: u32, place: impl Fn(f64, f64) -> DVec3) -> Vec<Triangle> {
    let share = |step: u32| 2.0 * f64::from(step) / f64::from(side) - 1.0;
    let square = |index: u32| {
        let corner = |(u, v): (u32, u32)| place(share(index / side + u), share(index % side + v));
        let [a, b, c, d] = [(0, 0), (0, 1), (1, 1), (1, 0)].map(corner);
        [[a, b, c], [a, c, d]]
    };
    (0..side * side).flat_map(square).collect()
}

/// A box whose origin is the middle of its base.
pub fn block(size: DVec3) -> Vec<Triangle> {
    let face = |index: usize| {
        let sign = if index < 3 { 1.0 } else { -1.0 };
        let [out, along, across] = [0, 1, 2].map(|turn| DVec3::AXES[(index + turn) % 3]);
        grid(1, |u, v| (sign * (out + v * along) + u * across + DVec3::Y) * size / 2.0)
    };
    (0..6).flat_map(face).collect()
}

/// A square of a paraboloid, whose middle is at the origin and the middles of whose sides are at `height`.
pub fn dish(side: u32, reach: f64, height: f64) -> Vec<Triangle> {
    grid(side, |u, v| dvec3(reach * u, height * (u * u + v * v), reach * v))
}

/// Adds a mesh to a glTF.
pub fn add(scene: &mut Scene, triangles: &[Triangle], normals: Normals) -> usize {
    let facing = |[a, b, c]: &Triangle| (b - a).cross(c - a).normalize();
    let mean = |corner: DVec3| {
        let touches = |triangle: &&Triangle| triangle.iter().any(|it| it.distance(corner) < 1e-9);
        triangles.iter().filter(touches).map(facing).sum::<DVec3>().normalize()
    };
    let corners: Vec<[f64; 3]> = triangles.as_flattened().iter().map(DVec3::to_array).collect();
    let mut attributes = json!({"POSITION": scene.floats(&corners)});
    let shaded: Vec<[f64; 3]> = match normals {
        Normals::Flat => triangles.iter().flat_map(|it| [facing(it).into(); 3]).collect(),
        Normals::Smooth => corners.iter().map(|corner| mean((*corner).into()).into()).collect(),
        Normals::Missing => Vec::new(),
    };
    if !shaded.is_empty() {
        attributes["NORMAL"] = scene.floats(&shaded).into();
    }
    scene.push("meshes", json!({"primitives": [{"attributes": attributes}]}))
}

pub fn glb(triangles: &[Triangle], normals: Normals) -> Vec<u8> {
    let mut scene = Scene::new();
    let mesh = add(&mut scene, triangles, normals);
    scene.push("nodes", json!({"name": "Mesh", "mesh": mesh}));
    scene.glb()
}

/// The triangles that an export draws for a built-in set.
pub fn drawn(set: &Value) -> Vec<Triangle> {
    let (mut set, mut bytes) = (set.clone(), Vec::new());
    set["name"] = "Set".into();
    let alone = bake(&json!({"version": 2, "fps": 24, "frames": [0, 1], "sets": [set], "objects": []}));
    alone.export_to(&mut bytes, ExportFormat::Glb, &ExportOptions::default()).unwrap();
    let file = gltf::Gltf::from_slice(&bytes).unwrap();
    let primitive = file.meshes().next().unwrap().primitives().next().unwrap();
    let reader = primitive.reader(|_| file.blob.as_deref());
    let points: Vec<DVec3> = reader.read_positions().unwrap().map(|point| Vec3::from(point).as_dvec3()).collect();
    let corners: Vec<DVec3> = reader.read_indices().unwrap().into_u32().map(|at| points[at as usize]).collect();
    corners.as_chunks().0.to_vec()
}
