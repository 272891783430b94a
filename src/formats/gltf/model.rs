//! A glTF file with its meshes read: a set, a model, or a scene whose ball is to be rolled.

use super::deforming::MorphTarget;
use super::document::GltfFile;
use super::geometry::Skin;
use super::json::{entries, index};
use super::player::Player;
use super::recording::Recording;
use super::side_files::{OnDisk, SideFiles};
use crate::collider::Bounds;
use crate::error::{Error, Locate, Result};
use crate::limits::{ELEMENTS, SHAPES};
use crate::props::{Mesh, MeshPart};
use glam::{DAffine3, DVec3};
use serde_json::json;
use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::path::Path;
use std::sync::{Arc, OnceLock};

/// Triangles that one node carries rigidly. A skinned mesh is split among its joints.
#[derive(Clone)]
pub(crate) struct Shape {
    pub node: usize,
    /// The node that has the mesh. It differs from `node` only for a skinned mesh.
    pub owner: usize,
    /// From the mesh's space to the node's.
    pub offset: DAffine3,
    /// Positions and triangles. `None` if they are compressed in a way that Trundle cannot decode.
    pub mesh: Option<Arc<Mesh>>,
    /// The index of its mesh in the file, and its place in that. `None` for a piece of a skinned mesh.
    pub(super) primitive: Option<[usize; 2]>,
    /// Its box in the mesh's space, which is empty if a compressed mesh does not state one.
    pub bounds: Bounds,
}

impl Shape {
    /// Its vertices in the space of an ancestor, or else of the world. If it is compressed, the corners of its box.
    pub fn points(&self, player: &Player, ancestor: Option<usize>, time: f64) -> Vec<DVec3> {
        let transform = player.within(self.node, ancestor, time).transform * self.offset;
        match &self.mesh {
            Some(mesh) => {
                mesh.positions.iter().map(|position| transform.transform_point3(position.as_dvec3())).collect()
            }
            None => self.bounds.placed(&transform).corners().collect(),
        }
    }
}

/// One primitive of one node's mesh.
#[derive(Clone)]
pub(super) struct NodePrimitive {
    pub node: usize,
    /// The index of the mesh, and the place in it.
    pub primitive: [usize; 2],
    pub mesh: Option<Arc<Mesh>>,
    pub bounds: Bounds,
    pub instances: Arc<Vec<DAffine3>>,
    pub skin: Option<Arc<Skin>>,
    pub targets: Arc<OnceLock<Vec<MorphTarget>>>,
}

#[derive(Clone)]
pub(crate) struct Model {
    pub document: GltfFile,
    /// The shapes of every node, whether or not it is in a scene.
    pub shapes: Vec<Shape>,
    /// Whether it stands for a scene that another program is playing, in which no node can be added.
    pub is_live: bool,
    /// The nodes that it does not show, wherever they are.
    pub(super) left_out: BTreeSet<usize>,
    /// In such a scene, the triangles of each node that changes shape.
    pub(super) recordings: BTreeMap<usize, Arc<Recording>>,
    pub(super) drawn: Vec<NodePrimitive>,
    /// One for each of `drawn`. Textures are decoded only when something is to be shown.
    pub(super) parts: Arc<OnceLock<Vec<MeshPart>>>,
}

impl Model {
    pub fn open(path: &Path) -> Result<Self> {
        GltfFile::open(path).and_then(|document| Self::new(document, &OnDisk)).map_err(|error| error.in_file(path))
    }

    /// Reads a copy of a file that is kept elsewhere. Its side files are still those beside the `original`.
    #[cfg(feature = "editor")]
    pub fn open_copy(copy: &Path, original: &Path) -> Result<Self> {
        let bytes = crate::disk::read(copy, crate::limits::GLTF_BYTES)?;
        GltfFile::from_bytes(&bytes, crate::disk::folder_of(original), &OnDisk)
            .and_then(|document| Self::new(document, &OnDisk))
            .map_err(|error| error.in_file(copy))
    }

    /// Reads a `.glb` or a `.gltf` without touching the disk, now or later.
    ///
    /// `side_files` is asked for each buffer and image that it names, as `path`'s folder joined to that name.
    pub fn from_bytes(bytes: &[u8], path: &Path, side_files: &dyn SideFiles) -> Result<Self> {
        let folder = path.parent().unwrap_or(Path::new("")).to_owned();
        GltfFile::from_bytes(bytes, folder, side_files)
            .and_then(|document| Self::new(document, side_files))
            .map_err(|error| error.in_file(path))
    }

    /// One that was built, and so names no other file.
    pub fn of_built(document: GltfFile) -> Result<Self> {
        Self::new(document, &OnDisk)
    }

    fn new(mut document: GltfFile, side_files: &dyn SideFiles) -> Result<Self> {
        document.load_images(side_files)?;
        let (mut drawn, mut shapes, mut elements) = (Vec::new(), Vec::new(), 0_usize);
        let mut known = HashMap::new();
        for (node, entry) in document.list("nodes").iter().enumerate() {
            let Some(mesh) = index(&entry["mesh"]) else { continue };
            let instances = Arc::new(document.instances(entry)?);
            let weights = entry.get("weights").unwrap_or(&document.json["meshes"][mesh]["weights"]);
            for (place, primitive) in entries(&document.json["meshes"][mesh]["primitives"]).iter().enumerate() {
                let locate = |error: Error| error.nested().at(place).at("primitives").at(mesh).at("meshes");
                let key = (mesh, place, weights.to_string());
                let (geometry, bounds): (Option<Arc<Mesh>>, Bounds) = match known.get(&key).cloned() {
                    Some(known) => known,
                    None if document.is_compressed(primitive) => {
                        let stated =
                            index(&primitive["attributes"]["POSITION"]).and_then(|it| document.stated_bounds(it));
                        (None, Bounds::of(stated.into_iter().flatten().map(Into::into)))
                    }
                    None => {
                        let geometry = document.geometry(primitive, weights).map_err(locate)?;
                        let bounds = geometry.bounds();
                        known.entry(key).or_insert((Some(Arc::new(geometry)), bounds)).clone()
                    }
                };
                let size = geometry.as_ref().map_or(0, |mesh| mesh.positions.len() + mesh.triangles.len());
                elements = elements.saturating_add(size.saturating_mul(instances.len()));
                if elements > ELEMENTS || shapes.len() + instances.len() > SHAPES {
                    return Err(too_large()).at(node).at("nodes");
                }
                let skin = geometry.as_ref().map(|mesh| document.skin(entry, primitive, mesh.positions.len()));
                let skin = skin.transpose().map_err(locate)?.flatten().map(Arc::new);
                let (instances, primitive, targets) = (instances.clone(), [mesh, place], Arc::default());
                let one = NodePrimitive { node, primitive, mesh: geometry, bounds, instances, skin, targets };
                shapes.extend(one.shapes());
                drawn.push(one);
            }
        }
        Ok(Self {
            document,
            shapes,
            is_live: false,
            recordings: BTreeMap::new(),
            left_out: BTreeSet::new(),
            drawn,
            parts: Arc::default(),
        })
    }

    /// The node of that name in a scene, or else in the default one. Blender writes an object once for each of its scenes.
    pub fn find_node_in(&self, scene: Option<usize>, name: &str) -> Result<usize> {
        self.document.find_node(name).or_else(|error| {
            let rest = Player::new(&self.document, &[])?;
            let roots = scene.map_or_else(|| self.roots(&rest), |scene| self.scene_roots(scene, &rest));
            let mut named = self.document.named("nodes", name);
            named.retain(|node| roots.binary_search(&rest.top(*node)).is_ok());
            if let [node] = named[..] { Ok(node) } else { Err(error) }
        })
    }

    /// A copy that has only one of its scenes, if one is named, and does not show some nodes or what is under them.
    ///
    /// Its nodes keep their indices. `None` if it would be the same.
    pub fn showing(&self, scene: Option<&str>, without: &[String]) -> Result<Option<Self>> {
        if scene.is_none() && without.is_empty() {
            return Ok(None);
        }
        let scene = scene.map(|name| self.document.find_scene(name)).transpose().at("scene")?;
        let tops = without.iter().map(|name| self.find_node_in(scene, name));
        let (tops, rest) =
            (tops.collect::<Result<BTreeSet<usize>>>().at("without")?, Player::new(&self.document, &[])?);
        let left_out: BTreeSet<usize> =
            (0..rest.len()).filter(|node| rest.ancestry(*node).any(|it| tops.contains(&it))).collect();
        let mut document = self.document.clone();
        if let Some(scene) = scene {
            (document.json["scenes"], document.json["scene"]) = (json!([document.json["scenes"][scene]]), 0.into());
        }
        let shapes = self.shapes.iter().filter(|shape| !left_out.contains(&shape.owner)).cloned().collect();
        let drawn = self.drawn.iter().filter(|drawn| !left_out.contains(&drawn.node)).cloned().collect();
        Ok(Some(Self {
            document,
            shapes,
            is_live: false,
            recordings: BTreeMap::new(),
            left_out,
            drawn,
            parts: Arc::default(),
        }))
    }

    /// A warning, if some of it is compressed in a way that Trundle cannot decode.
    pub fn compression_warning(&self) -> Option<&'static str> {
        if !self.document.undecoded_views.is_empty() {
            Some(
                "some data is compressed in a way that Trundle cannot decode. A mesh that needs it is a box in the editor, in a render and in USD, and other programs may refuse the glTF. Export the file again without compression",
            )
        } else {
            self.drawn.iter().any(|drawn| drawn.mesh.is_none()).then_some(
                "meshes are compressed with Draco, which Trundle cannot decode. Each is a box in the editor, in a render and in USD, and the glTF opens only where there is a Draco decoder. Export the file again without compression",
            )
        }
    }

    /// Whether it shows triangles at rest, and all of them could be read.
    pub fn can_be_ground(&self) -> bool {
        let Ok(rest) = Player::new(&self.document, &[]) else { return false };
        let is_seen = self.in_scene(&rest, None);
        let counts = self
            .shapes
            .iter()
            .filter(|shape| is_seen[shape.owner])
            .map(|shape| shape.mesh.as_ref().map(|mesh| mesh.triangles.len()));
        counts.sum::<Option<usize>>().is_some_and(|count| count > 0)
    }

    /// The nodes at the top of its default scene. With no scenes, those that have no parent.
    pub fn roots(&self, player: &Player) -> Vec<usize> {
        self.scene_roots(index(&self.document.json["scene"]).unwrap_or(0), player)
    }

    pub fn scene_roots(&self, scene: usize, player: &Player) -> Vec<usize> {
        let mut roots: Vec<usize> = match self.document.list("scenes").get(scene) {
            Some(scene) => entries(&scene["nodes"]).iter().filter_map(index).collect(),
            None => (0..player.len()).collect(),
        };
        // Some exporters list a node that has a parent.
        roots.iter_mut().for_each(|node| *node = player.top(*node));
        roots.sort_unstable();
        roots.dedup();
        roots
    }

    /// For each node, whether it is ever seen in the default scene, or else in the first that holds the node `with`.
    pub fn in_scene(&self, player: &Player, with: Option<usize>) -> Vec<bool> {
        let others = (0..self.document.list("scenes").len()).map(|scene| self.scene_roots(scene, player));
        let holds = |roots: &Vec<usize>| with.is_none_or(|node| roots.contains(&player.top(node)));
        let roots = [self.roots(player)].into_iter().chain(others).find(holds);
        let is_held = |node| roots.as_ref().is_none_or(|roots| roots.binary_search(&player.top(node)).is_ok());
        (0..player.len()).map(|node| is_held(node) && !player.is_always_hidden(node)).collect()
    }
}

pub(crate) fn too_large() -> Error {
    Error::limit(format!(
        "the scene has more than the limit of {ELEMENTS} vertices and triangles, or of {SHAPES} meshes"
    ))
    .with_remedy("Export less of it")
}

impl NodePrimitive {
    fn shapes(&self) -> Vec<Shape> {
        let whole = |node, offset| Shape {
            node,
            owner: self.node,
            offset,
            mesh: self.mesh.clone(),
            primitive: Some(self.primitive),
            bounds: self.bounds,
        };
        let (Some(skin), Some(mesh)) = (&self.skin, &self.mesh) else {
            return self.instances.iter().map(|offset| whole(self.node, *offset)).collect();
        };
        let mut pieces: BTreeMap<usize, Mesh> = BTreeMap::new();
        for triangle in &mesh.triangles {
            let piece = pieces.entry(skin.strongest(triangle[0] as usize)).or_default();
            piece.triangles.push([0, 1, 2].map(|corner| piece.positions.len() as u32 + corner));
            piece.positions.extend(triangle.map(|vertex| mesh.positions[vertex as usize]));
        }
        let piece = |(joint, mesh): (usize, Mesh)| {
            let (node, offset) = skin.joints[joint];
            Shape { bounds: mesh.bounds(), mesh: Some(Arc::new(mesh)), primitive: None, ..whole(node, offset) }
        };
        pieces.into_iter().map(piece).collect()
    }
}
