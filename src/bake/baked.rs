//! The result of a bake.

use super::clock::SceneClock;
use super::context::NodeResults;
use super::frozen::Frozen;
use super::object::BakedObject;
use super::scene::SceneNode;
use crate::assets::LoadedAssets;
use crate::error::{Error, ErrorKind, Result};
use crate::motion::Space;
use crate::names::find_named;
use crate::shot::{Backdrop, Cut, FrameRate, Marker, Shot, ValueKey};
use crate::sim::direct::WayMemory;
use std::sync::Arc;

/// The exact motion of every object in a shot. It can be asked for any frame, whole or not, in any order.
#[derive(Clone)]
pub struct Bake {
    pub(crate) fps: FrameRate,
    pub(crate) frames: [f64; 2],
    pub(super) basis: BakeBasis,
    pub(super) warp: Vec<ValueKey>,
    pub(super) clock: SceneClock,
    pub(super) markers: Vec<Marker>,
    /// In frame order.
    pub(super) cuts: Vec<Cut>,
    pub(super) backdrop: Backdrop,
    #[cfg(feature = "render")]
    pub(super) floor_height: std::sync::OnceLock<f64>,
    pub(crate) assets: LoadedAssets,
    pub(crate) objects: Vec<Arc<BakedObject>>,
    /// The shot's own objects, each on the frames that its keys count.
    pub(crate) unwarped: Vec<Arc<BakedObject>>,
    /// The objects, the scenery and the tables, as the one list that is exported and drawn.
    pub(crate) nodes: Vec<SceneNode>,
    pub(crate) failures: Vec<Failure>,
    /// Warnings of thrown balls that pass through each other, or through something solid, and of bats that miss.
    pub(super) overlaps: Vec<String>,
    /// The spans of the warp in which time runs backwards by accident.
    pub(super) rewinds: Vec<[f64; 2]>,
    /// Warnings of what does not end as it starts. `None` unless the shot loops.
    pub(crate) loop_gaps: Option<Vec<String>>,
    pub(super) frozen: Option<Arc<Frozen>>,
    /// The shot that was really baked, if bats had to be keyed or chosen balls had to trade places.
    pub(crate) amended: Option<Arc<Shot>>,
    /// The shot that was really baked, if it has copies.
    pub(crate) spread: Option<Arc<Shot>>,
    /// What the next bake may reuse.
    pub(super) results: Arc<NodeResults>,
    pub(super) ways: Arc<WayMemory>,
}

/// What every node of a bake depends on, besides its frame rate and its range.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct BakeBasis {
    /// As [`BakeContext::frames`](super::context::BakeContext::frames).
    pub frames: [f64; 2],
    /// How long a first segment has been cycling, in seconds.
    pub settling: f64,
    pub gravity: f64,
}

/// An object, a set or a table that could not be baked, or a table that had to leave a shot out.
#[derive(Clone, Debug)]
pub(crate) struct Failure {
    pub object: String,
    pub error: Error,
}

impl Bake {
    /// The objects, in the shot's order. If it has cuts, the camera that follows them comes last.
    pub fn objects(&self) -> impl ExactSizeIterator<Item = &BakedObject> + DoubleEndedIterator + Clone {
        self.objects.iter().map(Arc::as_ref)
    }

    /// The object with this name.
    pub fn object(&self, name: &str) -> Option<&BakedObject> {
        find_named(|| self.objects(), |object| &object.name, name)
    }

    /// An object on the frames that its own keys count, whatever the shot's warp. An original's first copy stands for it.
    pub(crate) fn unwarped(&self, name: &str) -> Option<&BakedObject> {
        let is_copy = |object: &BakedObject| object.motion.source.copy_of.as_deref() == Some(name);
        self.unwarped.iter().map(Arc::as_ref).find(|object| object.name == name || is_copy(object))
    }

    /// [The null](crate::shot::Set::as_null) of a set that has motion of its own, on the scene's frames.
    pub(crate) fn null_of_set(&self, name: &str) -> Option<&BakedObject> {
        self.results.sets.get(name)?.null.as_ref()
    }

    /// The scene's frame up to which its balls have been simulated, if it paused before their end.
    #[cfg(any(feature = "editor", test))]
    pub(crate) fn paused_at(&self) -> Option<f64> {
        Some(self.fps.frame(self.results.collisions.as_ref()?.paused_at?))
    }

    /// The first and the last frame.
    pub fn frames(&self) -> [f64; 2] {
        self.frames
    }

    /// Frames per second.
    pub fn fps(&self) -> f64 {
        self.fps.per_second()
    }

    /// Things that baked, but may not be what was meant.
    pub fn warnings(&self) -> Vec<String> {
        let models = self.nodes.iter().filter_map(|node| Some((&node.name, node.model()?)));
        let of_clips = models.flat_map(|(name, model)| model.warnings.iter().map(move |it| format!("\"{name}\" {it}")));
        let of_files = self.assets.warnings().chain(self.nodes.iter().filter_map(SceneNode::warning));
        let nulls = self.nodes.iter().filter_map(|node| self.null_of_set(&node.name));
        let rewind = |[from, to]: &[f64; 2]| {
            format!(
                "time runs backwards between the warp's keys on frames {from} and {to}, whose slopes are too steep for the rise. Lower them, or make that span linear"
            )
        };
        of_objects(self.objects().chain(nulls).collect())
            .into_iter()
            .chain(self.overlaps.iter().cloned())
            .chain(self.frozen.iter().filter_map(|frozen| frozen.warning.clone()))
            .chain(self.rewinds.iter().map(rewind))
            .chain(self.loop_gaps.iter().flatten().cloned())
            .chain(of_clips)
            .chain(of_files)
            .collect()
    }

    /// The shot's cuts, in frame order.
    pub fn cuts(&self) -> &[Cut] {
        &self.cuts
    }

    /// What a playblast shows the shot against.
    pub fn backdrop(&self) -> Backdrop {
        self.backdrop
    }

    /// The shot's markers, in frame order.
    pub fn markers(&self) -> &[Marker] {
        &self.markers
    }

    /// The scene's frame that a frame of the output shows. They differ only if the shot has a warp.
    pub fn scene_frame(&self, frame: f64) -> f64 {
        self.clock.scene_frame(frame)
    }

    /// The shot's own objects, without the camera that follows its cuts.
    #[cfg(feature = "editor")]
    pub(crate) fn own_objects(&self) -> &[Arc<BakedObject>] {
        &self.objects[..self.unwarped.len()]
    }

    /// `None` for a set that could not be read.
    #[cfg(feature = "editor")]
    pub(crate) fn ground_of_set(&self, name: &str) -> Option<&crate::collider::Colliders> {
        self.results.set(name)?.ground().ok()
    }

    /// The space that an object gives its children, on the scene's frames.
    pub(crate) fn space_of(&self, name: &str) -> Option<Space> {
        let object = self.unwarped(name)?;
        Some(if object.radius(0.0) > 0.0 { object.motion.space_without_rotation() } else { object.space() })
    }

    pub(crate) fn clock(&self) -> &SceneClock {
        &self.clock
    }

    pub(crate) fn or_first_failure(self) -> Result<Self> {
        // An object whose target is broken fails too, but the target is the one to fix.
        match self.failures.iter().min_by_key(|failure| failure.error.kind() == ErrorKind::Dependency) {
            Some(failure) => Err(failure.error.clone().of(&failure.object)),
            None => Ok(self),
        }
    }
}

/// The warnings of some objects. Of those of one original's copies, which are much alike, only the first few are given.
fn of_objects(objects: Vec<&BakedObject>) -> Vec<String> {
    const SHOWN: usize = 3;
    let original = |object: &BakedObject| object.motion.source.copy_of.clone();
    let of_group = |group: &[&BakedObject]| {
        let mut own: Vec<String> =
            group.iter().flat_map(|it| it.motion.warnings.iter().chain(&it.roll_notes.warning)).cloned().collect();
        if let Some(name) = original(group[0]).filter(|_| own.len() > SHOWN + 1) {
            let more = own.split_off(SHOWN).len();
            own.push(format!("the copies of \"{name}\" have {more} more warnings"));
        }
        own
    };
    objects.chunk_by(|a, b| original(a).is_some() && original(a) == original(b)).flat_map(of_group).collect()
}

impl std::fmt::Debug for Bake {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Bake").field("frames", &self.frames).field("objects", &self.objects).finish_non_exhaustive()
    }
}
