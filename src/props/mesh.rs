//! Meshes, textures and materials, as files and the GPU hold them.

use crate::collider::Bounds;
use crate::readable::round_to;
use glam::{Vec2, Vec3};
use std::sync::Arc;

/// Indexed triangles, anticlockwise from the front.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Mesh {
    pub positions: Vec<Vec3>,
    pub normals: Vec<Vec3>,
    /// It is empty for a mesh with no texture coordinates. As in glTF, (0, 0) is the image's top left corner.
    pub uvs: Vec<Vec2>,
    /// Linear colours that multiply its material's. It is empty for a mesh with no vertex colours.
    pub colors: Vec<Vec3>,
    pub triangles: Vec<[u32; 3]>,
    /// Ever fewer triangles on the same vertices, for drawing a crowd. Each list comes with how far it strays, in metres.
    pub coarser: Vec<(f32, Vec<[u32; 3]>)>,
}

impl Mesh {
    pub fn bounds(&self) -> Bounds {
        Bounds::of(self.positions.iter().map(|position| position.as_dvec3()))
    }

    /// The corners of each triangle.
    pub fn corners(&self) -> impl Iterator<Item = [glam::DVec3; 3]> {
        self.triangles.iter().map(|triangle| triangle.map(|it| self.positions[it as usize].as_dvec3()))
    }

    /// How far along a ray the mesh is first hit, in lengths of `direction`.
    #[cfg(feature = "editor")]
    pub fn cast(&self, origin: glam::DVec3, direction: glam::DVec3) -> Option<f64> {
        crate::collider::shapes::cast_at_triangles(self.corners(), origin, direction)
    }

    /// Adds another that has only positions and normals, after a rigid move.
    pub fn add_placed(&mut self, other: &Self, rotation: glam::DQuat, position: glam::DVec3) {
        let (first, rotation) = (self.positions.len() as u32, rotation.as_quat());
        self.positions.extend(other.positions.iter().map(|point| rotation * *point + position.as_vec3()));
        self.normals.extend(other.normals.iter().map(|normal| rotation * *normal));
        self.triangles.extend(other.triangles.iter().map(|triangle| triangle.map(|corner| first + corner)));
    }

    /// Adds a flat convex face, whose corners run anticlockwise.
    pub fn add_face(&mut self, corners: &[Vec3]) {
        let first = self.positions.len() as u32;
        let normal = (corners[1] - corners[0]).cross(corners[2] - corners[0]).normalize_or(Vec3::Y);
        self.positions.extend(corners);
        self.normals.extend(corners.iter().map(|_| normal));
        self.triangles.extend((2..corners.len() as u32).map(|corner| [first, first + corner - 1, first + corner]));
    }
}

/// An sRGB image that repeats, in rows from the top.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Texture {
    pub width: u32,
    pub height: u32,
    pub pixels: Vec<[u8; 3]>,
    pub usage: TextureUse,
}

/// What a texture is for, which tells a format that holds no images how to do without it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum TextureUse {
    /// A colour for each face is nearly as good.
    Markings,
    /// It is too fine to be missed.
    Grain,
    /// It is the user's own, and nothing else will do.
    Picture,
}

impl Texture {
    /// A hash of its pixels (FNV-1a), which is the same on every machine.
    pub fn fingerprint(&self) -> u64 {
        let add = |hash: u64, byte: &u8| (hash ^ u64::from(*byte)).wrapping_mul(0x0100_0000_01B3);
        self.pixels.as_flattened().iter().fold(0xCBF2_9CE4_8422_2325, add)
    }

    /// Paints each pixel from its column and row.
    pub fn paint(width: u32, height: u32, color: impl Fn(u32, u32) -> [u8; 3]) -> Self {
        let mut pixels = Vec::with_capacity((width * height) as usize);
        for row in 0..height {
            pixels.extend((0..width).map(|column| color(column, row)));
        }
        Self { width, height, pixels, usage: TextureUse::Markings }
    }
}

/// How a surface looks.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Material {
    pub name: String,
    /// The base colour, in sRGB. It multiplies the texture.
    pub color: [u8; 3],
    pub texture: Option<Arc<Texture>>,
    pub roughness: f32,
    pub double_sided: bool,
    pub finish: Finish,
}

/// What a USD file holds of a material, and a picture does not show. By default it is solid, unlit and not metal.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Finish {
    pub metallic: f64,
    pub transparency: f64,
    /// The linear colour of the light that it gives.
    pub glow: [f64; 3],
}

/// A mesh in one material. The two are shared, so that files and the GPU hold each only once.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct MeshPart {
    pub mesh: Arc<Mesh>,
    pub material: Arc<Material>,
}

impl MeshPart {
    /// In one colour.
    pub fn plain(mesh: Mesh, name: &str, color: [u8; 3], roughness: f32) -> Self {
        Self::grained(mesh, name, color, roughness, None)
    }

    pub fn grained(mesh: Mesh, name: &str, color: [u8; 3], roughness: f32, texture: Option<Arc<Texture>>) -> Self {
        Self {
            mesh: Arc::new(mesh),
            material: Arc::new(Material { texture, ..Material::plain(name, color, roughness) }),
        }
    }
}

impl Material {
    pub fn plain(name: &str, color: [u8; 3], roughness: f32) -> Self {
        Self { name: name.to_owned(), color, texture: None, roughness, double_sided: false, finish: Finish::default() }
    }
}

/// Everything that is drawn for one object or piece of scenery. A camera's is empty.
pub(crate) type Prop = Vec<MeshPart>;

/// Converts an sRGB channel to the linear value that files hold, by the curve of IEC 61966-2-1.
pub(crate) fn to_linear(encoded: u8) -> f64 {
    let share = f64::from(encoded) / 255.0;
    let light = if share <= 0.04045 { share / 12.92 } else { libm::pow((share + 0.055) / 1.055, 2.4) };
    round_to(light, 5)
}

/// The inverse of [`to_linear`].
pub(crate) fn to_srgb(light: f64) -> u8 {
    let share = if light <= 0.003_130_8 { 12.92 * light } else { 1.055 * libm::pow(light, 1.0 / 2.4) - 0.055 };
    (255.0 * share).round() as u8
}
