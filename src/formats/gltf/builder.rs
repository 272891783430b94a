//! Builds a glTF scene from props and tracks.

use super::accessor::Usage;
use super::json::{index, push};
use super::merge::MergedFile;
use super::{Delay, GltfFile, Model};
use crate::error::Result;
use crate::formats::image::png_of;
use crate::keying::Track;
use crate::props::{Material, Mesh, Prop, to_linear};
use crate::readable::round_to;
use glam::{DQuat, DVec3};
use serde_json::{Value, json};
use std::collections::hash_map::Entry;
use std::collections::{HashMap, HashSet};
use std::sync::Arc;

/// A value that drives one property of a node.
pub(crate) trait TrackValue<const N: usize>: Copy {
    const PATH: &str;
    fn floats(self) -> [f32; N];
}

impl TrackValue<3> for DVec3 {
    const PATH: &str = "translation";
    fn floats(self) -> [f32; 3] {
        self.as_vec3().to_array()
    }
}

impl TrackValue<4> for DQuat {
    const PATH: &str = "rotation";
    fn floats(self) -> [f32; 4] {
        self.as_quat().to_array()
    }
}

/// A uniform scale.
impl TrackValue<3> for f64 {
    const PATH: &str = "scale";
    fn floats(self) -> [f32; 3] {
        [self as f32; 3]
    }
}

/// A scale along each axis.
#[derive(Clone, Copy)]
pub(super) struct AxisScale(pub DVec3);

impl TrackValue<3> for AxisScale {
    const PATH: &str = "scale";
    fn floats(self) -> [f32; 3] {
        self.0.floats()
    }
}

/// A scene, with one animation.
pub(crate) struct SceneBuilder {
    document: GltfFile,
    pub(super) roots: Vec<usize>,
    /// The nodes that are named by the shot, and so have the first claim to their names.
    pub(super) named: Vec<usize>,
    channels: Vec<Value>,
    samplers: Vec<Value>,
    /// The targets of the channels that came from files. glTF allows only one channel for each.
    imported_targets: HashSet<String>,
    /// What has been written already. Holding each `Arc` stops its address from being reused.
    meshes: HashMap<*const Mesh, (Arc<Mesh>, Value)>,
    materials: HashMap<*const Material, (Arc<Material>, usize)>,
    /// Each entry of `meshes`, by its text.
    shared: HashMap<String, usize>,
    /// The files that have been imported, by model, clips, the bits of the delay, and whether they are warped.
    imports: HashMap<(*const Model, Vec<usize>, u64, bool), MergedFile>,
    /// Most tracks have the same times as the one before.
    last_times: Option<(Vec<f32>, usize)>,
}

impl Default for SceneBuilder {
    fn default() -> Self {
        let json =
            json!({"asset": {"version": "2.0", "generator": "Trundle"}, "scene": 0, "scenes": [{"name": "Scene"}]});
        Self {
            document: GltfFile::new(json),
            imports: HashMap::new(),
            shared: HashMap::new(),
            roots: Vec::new(),
            named: Vec::new(),
            channels: Vec::new(),
            samplers: Vec::new(),
            imported_targets: HashSet::new(),
            meshes: HashMap::new(),
            materials: HashMap::new(),
            last_times: None,
        }
    }
}

impl SceneBuilder {
    /// Adds a node that shows `prop`, and has no parent yet. Nodes share a mesh if its name and its parts are the same.
    pub(super) fn add_shown(&mut self, name: &str, (mesh_name, prop): (&str, &Prop)) -> usize {
        let mut node = json!({"name": name});
        if !prop.is_empty() {
            let primitives: Vec<Value> = (prop.iter())
                .map(|part| {
                    let mut primitive = self.geometry(&part.mesh);
                    primitive["material"] = self.material(&part.material).into();
                    primitive
                })
                .collect();
            let mesh = json!({"name": mesh_name, "primitives": primitives});
            node["mesh"] =
                (*self.shared.entry(mesh.to_string()).or_insert_with(|| self.document.push("meshes", mesh))).into();
        }
        self.document.push("nodes", node)
    }

    /// Adds what a model shows, with some clips later by `delay`. Returns the nodes at its top, and warnings about it.
    ///
    /// Names that are `taken` get `owner` before them. What comes first keeps its indices if it has extensions that are
    /// not understood, so that those stay right in it.
    pub fn add_model(
        &mut self,
        model: &Model,
        clips: &[usize],
        delay: Delay,
        owner: &str,
        taken: &HashSet<String>,
    ) -> Result<(Vec<usize>, Vec<String>)> {
        let mut warnings = Vec::new();
        let import = match self.imports.entry((model, clips.to_vec(), delay.seconds.to_bits(), delay.warp.is_some())) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(new) => {
                let source;
                (source, warnings) = GltfFile::shown_of(model, clips, delay)?;
                let (foreign, scenes) = (source.foreign_extensions().join(", "), model.document.list("scenes").len());
                if !foreign.is_empty() && !self.document.is_blank() {
                    warnings.push(format!("any indices in {foreign} are copied as they were, and may now be wrong"));
                }
                warnings
                    .extend((scenes > 1).then(|| format!("it has {scenes} scenes, and only its default one is shown")));
                new.insert(self.document.import(source))
            }
        };
        let copy = self.document.instantiate(import, owner, taken);
        let mut places = HashMap::new();
        // The uses of a file share its materials, lights and cameras, so only the first use animates those.
        for mut channel in copy.channels.into_iter().filter(|it| self.imported_targets.insert(it["target"].to_string()))
        {
            let place = places.entry(index(&channel["sampler"]).unwrap_or_default()).or_insert_with_key(|sampler| {
                self.samplers.push(copy.samplers[*sampler].clone());
                self.samplers.len() - 1
            });
            channel["sampler"] = (*place).into();
            self.channels.push(channel);
        }
        Ok((copy.tops, warnings))
    }

    /// Adds a node at the top of the scene, whose one mesh has morph targets. Each key has a weight for each target.
    pub fn add_morphing(
        &mut self,
        name: &str,
        prop: &Prop,
        targets: &[Vec<[f32; 3]>],
        (times, weights): (&[f32], &[f32]),
    ) {
        let node = self.add_shown(name, (name, prop));
        self.roots.push(node);
        if let Some(mesh) = index(&self.node(node)["mesh"]).filter(|_| !targets.is_empty()) {
            let target =
                |shifts: &Vec<[f32; 3]>| json!({"POSITION": self.document.add_floats(shifts, Usage::Positions)});
            let targets: Vec<Value> = targets.iter().map(target).collect();
            self.document.json["meshes"][mesh]["weights"] = vec![0; targets.len()].into();
            self.document.json["meshes"][mesh]["primitives"][0]["targets"] = targets.into();
            self.add_channel(json!({"node": node, "path": "weights"}), "LINEAR", times, weights.as_chunks::<1>().0);
        }
    }

    /// Adds a node that has no parent yet.
    pub fn add_node(&mut self, name: &str) -> usize {
        self.document.push("nodes", json!({"name": name}))
    }

    pub fn adopt(&mut self, parent: usize, children: Vec<usize>) {
        children.into_iter().for_each(|child| _ = push(&mut self.node(parent)["children"], child.into()));
    }

    pub(super) fn node(&mut self, index: usize) -> &mut Value {
        &mut self.document.json["nodes"][index]
    }

    /// Makes a node a camera. `fov` is vertical, in radians, and the clip planes are in metres.
    pub fn attach_camera(&mut self, node: usize, fov: f64, aspect: f64, [near, far]: [f64; 2]) {
        let perspective = json!({"yfov": fov, "aspectRatio": aspect, "znear": near, "zfar": far});
        let camera = json!({"name": self.node(node)["name"], "type": "perspective", "perspective": perspective});
        self.node(node)["camera"] = self.document.push("cameras", camera).into();
    }

    /// Sets where a node is when nothing animates it.
    pub fn place(&mut self, node: usize, position: DVec3, rotation: DQuat, scale: DVec3) {
        self.rest(node, position);
        self.rest(node, rotation);
        if scale != DVec3::ONE {
            self.node(node)["scale"] = scale.floats().to_vec().into();
        }
    }

    /// Sets one property of a node, for when nothing animates it.
    pub fn rest<const N: usize, P: TrackValue<N>>(&mut self, node: usize, value: P) {
        self.node(node)[P::PATH] = value.floats().map(|part| part + 0.0).to_vec().into();
    }

    /// Adds a linear channel. The node rests at its first key, for viewers that play nothing.
    pub fn animate<const N: usize, P: TrackValue<N>>(&mut self, node: usize, track: &Track<P>) {
        self.animate_by("LINEAR", node, track);
    }

    /// The same, with one of glTF's kinds of interpolation.
    pub(super) fn animate_by<const N: usize, P: TrackValue<N>>(&mut self, blend: &str, node: usize, track: &Track<P>) {
        self.rest(node, track.values[0]);
        let values: Vec<[f32; N]> = track.values.iter().map(|value| value.floats()).collect();
        self.add_channel(json!({"node": node, "path": P::PATH}), blend, &track.times, &values);
    }

    /// Keys the vertical field of view of a node's camera, in radians.
    pub fn animate_fov(&mut self, node: usize, track: &Track<f64>) {
        const EXTENSION: &str = "KHR_animation_pointer";
        let pointer = format!("/cameras/{}/perspective/yfov", self.node(node)["camera"]);
        let values: Vec<[f32; 1]> = track.values.iter().map(|fov| [*fov as f32]).collect();
        let target = json!({"path": "pointer", "extensions": {EXTENSION: {"pointer": pointer}}});
        self.add_channel(target, "LINEAR", &track.times, &values);
        if !self.document.list("extensionsUsed").contains(&EXTENSION.into()) {
            self.document.push("extensionsUsed", EXTENSION.into());
        }
    }

    fn add_channel<const N: usize>(&mut self, target: Value, blend: &str, times: &[f32], values: &[[f32; N]]) {
        let input = match &self.last_times {
            Some((last, accessor)) if last == times => *accessor,
            _ => {
                let accessor = self.document.add_floats(times.as_chunks::<1>().0, Usage::Times);
                self.last_times.insert((times.to_vec(), accessor)).1
            }
        };
        let output = self.document.add_floats(values, Usage::KeyValues);
        self.channels.push(json!({"sampler": self.samplers.len(), "target": target}));
        self.samplers.push(json!({"input": input, "output": output, "interpolation": blend}));
    }

    /// Notes the shot's markers on the scene, each as its frame and its name.
    pub fn add_markers<'a>(&mut self, markers: impl Iterator<Item = (f64, &'a str)>) {
        for (frame, name) in markers {
            push(
                &mut self.document.json["scenes"][0]["extras"]["trundle"]["markers"],
                json!({"frame": frame, "name": name}),
            );
        }
    }

    /// The document, and warnings about its names.
    pub fn finish(mut self) -> (GltfFile, Vec<String>) {
        let warnings = self.document.separate_names(&self.named);
        // glTF forbids empty lists.
        if !self.roots.is_empty() {
            self.document.json["scenes"][0]["nodes"] = self.roots.into();
        }
        if !self.channels.is_empty() {
            self.document
                .push("animations", json!({"name": "Shot", "channels": self.channels, "samplers": self.samplers}));
        }
        (self.document, warnings)
    }

    /// A primitive with no material.
    fn geometry(&mut self, mesh: &Arc<Mesh>) -> Value {
        let document = &mut self.document;
        let write = || {
            let positions: Vec<[f32; 3]> = mesh.positions.iter().map(|position| position.to_array()).collect();
            let normals: Vec<[f32; 3]> = mesh.normals.iter().map(|normal| normal.to_array()).collect();
            let mut attributes = json!({
                "POSITION": document.add_floats(&positions, Usage::Positions),
                "NORMAL": document.add_floats(&normals, Usage::OtherAttribute),
            });
            if !mesh.uvs.is_empty() {
                let uvs: Vec<[f32; 2]> = mesh.uvs.iter().map(|uv| uv.to_array()).collect();
                attributes["TEXCOORD_0"] = document.add_floats(&uvs, Usage::OtherAttribute).into();
            }
            (
                mesh.clone(),
                json!({"attributes": attributes, "indices": document.add_indices(mesh.triangles.as_flattened())}),
            )
        };
        self.meshes.entry(Arc::as_ptr(mesh)).or_insert_with(write).1.clone()
    }

    fn material(&mut self, material: &Arc<Material>) -> usize {
        let document = &mut self.document;
        let write = || {
            let [red, green, blue] = material.color.map(to_linear);
            let roughness = round_to(material.roughness.into(), 3);
            let mut surface =
                json!({"baseColorFactor": [red, green, blue, 1], "metallicFactor": 0, "roughnessFactor": roughness});
            if let Some(image) = material.texture.as_deref().and_then(|texture| png_of(texture).ok()) {
                let view = document.add_view(&image, None);
                let source = document
                    .push("images", json!({"name": material.name, "mimeType": "image/png", "bufferView": view}));
                surface["baseColorTexture"] = json!({"index": document.push("textures", json!({"source": source}))});
            }
            let entry =
                json!({"name": material.name, "pbrMetallicRoughness": surface, "doubleSided": material.double_sided});
            (material.clone(), document.push("materials", entry))
        };
        self.materials.entry(Arc::as_ptr(material)).or_insert_with(write).1
    }
}
