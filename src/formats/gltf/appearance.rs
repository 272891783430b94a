//! A model as something to draw: base colours and textures, normals, and skins in their pose.

use super::document::GltfFile;
use super::geometry::Skin;
use super::json::index;
use super::model::{Model, NodePrimitive};
use super::player::Player;
use crate::collider::Bounds;
use crate::props::{Finish, Material, Mesh, MeshPart, Texture, to_srgb};
use glam::{Affine2, DAffine3, DVec2, DVec3, Vec2, Vec3};
use rayon::prelude::*;
use serde::Deserialize;
use serde_json::Value;
use std::collections::HashMap;
use std::sync::Arc;

/// One part of a model in its place.
pub(crate) struct Shown {
    /// The node that has the mesh.
    pub node: usize,
    pub part: MeshPart,
    pub transform: DAffine3,
    /// False while its clip hides it.
    pub is_visible: bool,
    /// The box round the part's mesh.
    #[cfg_attr(not(feature = "editor"), expect(dead_code, reason = "only the editor reads it"))]
    pub bounds: Bounds,
}

fn numbers<const N: usize>(value: &Value, default: [f64; N]) -> [f64; N] {
    Vec::<f64>::deserialize(value).ok().and_then(|list| list.first_chunk().copied()).unwrap_or(default)
}

/// A material's colour factor and its colour texture, under either of glTF's two models.
fn colour_of(material: &Value) -> (&Value, &Value) {
    match &material["extensions"]["KHR_materials_pbrSpecularGlossiness"] {
        Value::Null => {
            let surface = &material["pbrMetallicRoughness"];
            (&surface["baseColorFactor"], &surface["baseColorTexture"])
        }
        surface => (&surface["diffuseFactor"], &surface["diffuseTexture"]),
    }
}

impl Model {
    /// What its default scene shows at `time`. The list has the same parts at any time.
    pub fn shown(&self, player: &Player, time: f64) -> Vec<Shown> {
        let (visible, mut shown) = (self.in_scene(player, None), Vec::new());
        for (drawn, part) in self.drawn.iter().zip(self.parts()) {
            let (node, is_visible) = (drawn.node, player.is_visible(drawn.node, time));
            let morphed =
                (visible[node] && drawn.morphs(player) && !drawn.targets(&self.document).is_empty()).then(|| {
                    let mut mesh = Mesh::clone(&part.mesh);
                    drawn.morph(player, time, &mut mesh.positions, &mut mesh.normals);
                    MeshPart { mesh: Arc::new(mesh), ..part.clone() }
                });
            let (part, bounds) = morphed.as_ref().map_or((part, drawn.bounds), |part| (part, part.mesh.bounds()));
            match &drawn.skin {
                _ if !visible[node] || part.mesh.triangles.is_empty() => {}
                Some(skin) => {
                    let part = MeshPart { mesh: Arc::new(posed(&part.mesh, skin, player, time)), ..part.clone() };
                    shown.push(Shown {
                        node,
                        bounds: part.mesh.bounds(),
                        part,
                        transform: DAffine3::IDENTITY,
                        is_visible,
                    });
                }
                None => {
                    let world = player.world(node, time).transform;
                    let instance = |offset: &DAffine3| Shown {
                        node,
                        part: part.clone(),
                        transform: world * *offset,
                        is_visible,
                        bounds,
                    };
                    shown.extend(drawn.instances.iter().map(instance));
                }
            }
        }
        shown
    }

    /// Decodes what is needed to draw it, if that has not been done.
    pub fn parts(&self) -> &[MeshPart] {
        self.parts.get_or_init(|| {
            let document = &self.document;
            let image_of =
                |material: &Value| index(&document.json["textures"][index(&colour_of(material).1["index"])?]["source"]);
            let mut images: Vec<usize> = document.list("materials").iter().filter_map(image_of).collect();
            images.sort_unstable();
            images.dedup();
            let textures: HashMap<usize, Arc<Texture>> =
                images.into_iter().filter_map(|image| Some((image, Arc::new(document.pixels(image)?)))).collect();
            let materials: Vec<Arc<Material>> = (document.list("materials").iter().chain([&Value::Null]))
                .map(|entry| Arc::new(material(entry, image_of(entry).and_then(|it| textures.get(&it).cloned()))))
                .collect();
            // Grey would dull the vertex colours of a mesh that has no material.
            let white = Arc::new(Material { color: [0xFF; 3], ..material(&Value::Null, None) });
            let mut made = HashMap::new();
            let part = |drawn: &NodePrimitive| {
                let primitive = &document.json["meshes"][drawn.primitive[0]]["primitives"][drawn.primitive[1]];
                let material = index(&primitive["material"]).unwrap_or(materials.len() - 1);
                let mesh = made.entry((drawn.primitive, drawn.mesh.as_ref().map(Arc::as_ptr))).or_insert_with(|| {
                    Arc::new(document.with_attributes(drawn, primitive, &document.json["materials"][material]))
                });
                let is_only_painted = primitive["material"].is_null() && !mesh.colors.is_empty();
                MeshPart {
                    mesh: mesh.clone(),
                    material: if is_only_painted { &white } else { &materials[material] }.clone(),
                }
            };
            self.drawn.iter().map(part).collect()
        })
    }
}

fn material(entry: &Value, texture: Option<Arc<Texture>>) -> Material {
    let plain = if entry.is_null() { 0.6 } else { 1.0 };
    Material {
        name: entry["name"].as_str().unwrap_or("Material").to_owned(),
        color: numbers(colour_of(entry).0, [plain; 3]).map(to_srgb),
        texture,
        roughness: entry["pbrMetallicRoughness"]["roughnessFactor"].as_f64().unwrap_or(1.0).clamp(0.1, 1.0) as f32,
        double_sided: entry["doubleSided"] == true || entry.is_null(),
        finish: finish(entry),
    }
}

/// A factor that multiplies a texture says little by itself, so it is left out.
fn finish(material: &Value) -> Finish {
    let (surface, extensions) = (&material["pbrMetallicRoughness"], &material["extensions"]);
    let is_metal_by_factor = material.is_object()
        && surface["metallicRoughnessTexture"].is_null()
        && extensions["KHR_materials_pbrSpecularGlossiness"].is_null();
    let strength = extensions["KHR_materials_emissive_strength"]["emissiveStrength"].as_f64().unwrap_or(1.0);
    let glow =
        numbers(&material["emissiveFactor"], [0.0; 3]).map(|light| light.clamp(0.0, 1.0) * strength.clamp(0.0, 1e9));
    let [.., opacity] = numbers(colour_of(material).0, [1.0; 4]);
    Finish {
        metallic: if is_metal_by_factor {
            surface["metallicFactor"].as_f64().unwrap_or(1.0).clamp(0.0, 1.0)
        } else {
            0.0
        },
        transparency: if material["alphaMode"] == "BLEND" { 1.0 - opacity.clamp(0.0, 1.0) } else { 0.0 },
        glow: if material["emissiveTexture"].is_null() { glow } else { [0.0; 3] },
    }
}

impl GltfFile {
    /// A colour for each of `count` vertices, without its opacity. It is empty if there are none that can be read.
    fn vertex_colors(&self, link: &Value, count: usize) -> Vec<Vec3> {
        let with_opacity =
            |_| self.attribute::<4>(link, count).map(|all| Some(all?.iter().map(|&[r, g, b, _]| [r, g, b]).collect()));
        let colors: Vec<[f64; 3]> =
            self.attribute(link, count).or_else(with_opacity).ok().flatten().unwrap_or_default();
        colors.into_iter().map(|color| DVec3::from(color).as_vec3().clamp(Vec3::ZERO, Vec3::ONE)).collect()
    }

    /// A primitive with its normals, texture coordinates and colours. One that could not be decoded shows as its box.
    fn with_attributes(&self, drawn: &NodePrimitive, primitive: &Value, material: &Value) -> Mesh {
        let Some(geometry) = &drawn.mesh else { return box_mesh(drawn.bounds) };
        let (mut mesh, attributes) = (Mesh::clone(geometry), &primitive["attributes"]);
        let (count, slot) = (mesh.positions.len(), colour_of(material).1);
        let change = &slot["extensions"]["KHR_texture_transform"];
        let set = index(&change["texCoord"]).or(index(&slot["texCoord"])).unwrap_or(0);
        let vector = |field: &str, default: f64| DVec2::from(numbers(&change[field], [default; 2])).as_vec2();
        let angle = -change["rotation"].as_f64().unwrap_or(0.0) as f32;
        let change = Affine2::from_scale_angle_translation(vector("scale", 1.0), angle, vector("offset", 0.0));
        let uvs = self.attribute(&attributes[format!("TEXCOORD_{set}")], count).ok().flatten().unwrap_or_default();
        mesh.uvs = uvs.into_iter().map(|uv| change.transform_point2(DVec2::from(uv).as_vec2())).collect::<Vec<Vec2>>();
        mesh.colors = self.vertex_colors(&attributes["COLOR_0"], count);
        mesh.normals = match self.attribute(&attributes["NORMAL"], count) {
            Ok(Some(normals)) => normals.into_iter().map(|normal| DVec3::from(normal).as_vec3()).collect(),
            _ if drawn.skin.is_some() || mesh.triangles.len() > MOST_FACETS => smooth_normals(&mesh),
            _ => return faceted(&mesh),
        };
        mesh
    }
}

/// With no normals a mesh is faceted, unless its facets are too many to see.
const MOST_FACETS: usize = 100_000;

fn faceted(mesh: &Mesh) -> Mesh {
    let mut facets = Mesh::default();
    for triangle in &mesh.triangles {
        facets.add_face(&triangle.map(|vertex| mesh.positions[vertex as usize]));
        facets.uvs.extend(triangle.iter().filter_map(|vertex| mesh.uvs.get(*vertex as usize)));
        facets.colors.extend(triangle.iter().filter_map(|vertex| mesh.colors.get(*vertex as usize)));
    }
    facets
}

fn smooth_normals(mesh: &Mesh) -> Vec<Vec3> {
    let mut normals = vec![Vec3::ZERO; mesh.positions.len()];
    for triangle in &mesh.triangles {
        let [a, b, c] = triangle.map(|vertex| mesh.positions[vertex as usize]);
        triangle.iter().for_each(|vertex| normals[*vertex as usize] += (b - a).cross(c - a));
    }
    normals.into_iter().map(|normal| normal.normalize_or(Vec3::Y)).collect()
}

fn box_mesh(bounds: Bounds) -> Mesh {
    const FACES: [[usize; 4]; 6] = [[0, 4, 6, 2], [1, 3, 7, 5], [0, 1, 5, 4], [2, 6, 7, 3], [0, 2, 3, 1], [4, 5, 7, 6]];
    let (corners, mut mesh) = (bounds.corners().map(|corner| corner.as_vec3()).collect::<Vec<_>>(), Mesh::default());
    FACES.iter().filter(|_| !corners.is_empty()).for_each(|face| mesh.add_face(&face.map(|corner| corners[corner])));
    mesh
}

fn posed(mesh: &Mesh, skin: &Skin, player: &Player, time: f64) -> Mesh {
    let joints = skin.transforms(player, time);
    let pose = |(vertex, (position, normal)): (usize, (&Vec3, &Vec3))| {
        let position = skin.blend(vertex, &joints, |joint| joint.transform_point3(position.as_dvec3()));
        (position.as_vec3(), skin.blend(vertex, &joints, |joint| joint.matrix3 * normal.as_dvec3()).as_vec3())
    };
    let (positions, normals) = mesh.positions.par_iter().zip(&mesh.normals).enumerate().map(pose).unzip();
    Mesh { positions, normals, ..mesh.clone() }
}
