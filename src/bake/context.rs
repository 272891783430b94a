//! What a node of the graph can read while it is baked: the shot, its files, and the nodes above it.

use super::baked_table::BakedTable;
use super::cast::Cast;
use super::clock::SceneClock;
use super::collisions::Collisions;
use super::errors::failed_dependency;
use super::frozen::Frozen;
use super::ground::{SharedGrounds, TableGround};
use super::hindsight::Hindsight;
use super::keyed_position::keyed_point;
use super::motion::Motion;
use super::object::BakedObject;
use super::sets::BakedSet;
use crate::assets::LoadedAssets;
use crate::cancel::Cancel;
use crate::error::{Error, Result};
use crate::limits;
use crate::motion::{Path, Retimed, Space, Warp};
use crate::shot::{Body, Object, Shot, Target};
use crate::sim::direct::WayMemory;
use std::collections::HashMap;
use std::sync::Arc;
use std::time::Instant;

/// The nodes that have baked, by name.
#[derive(Default)]
pub(super) struct NodeResults {
    pub sets: HashMap<String, Arc<BakedSet>>,
    pub tables: HashMap<String, Arc<BakedTable>>,
    pub table_grounds: Vec<Arc<TableGround>>,
    pub grounds: SharedGrounds,
    pub collisions: Option<Arc<Collisions>>,
    pub motions: HashMap<String, Arc<Motion>>,
    pub objects: HashMap<String, Arc<BakedObject>>,
}

impl NodeResults {
    /// A prop is as it moves, once that is known.
    pub fn set(&self, name: &str) -> Option<&Arc<BakedSet>> {
        self.collisions.as_ref().and_then(|it| it.prop(name)).or_else(|| self.sets.get(name))
    }
}

/// Names have been checked against the shot, so one that is missing here belongs to a node that failed.
#[derive(Clone, Copy)]
pub(super) struct BakeContext<'a> {
    pub shot: &'a Shot,
    pub cast: &'a Cast,
    pub assets: &'a LoadedAssets,
    pub results: &'a NodeResults,
    pub frozen: Option<&'a Frozen>,
    pub hindsight: &'a Hindsight,
    pub clock: &'a SceneClock,
    /// The first and the last frame that motion is needed on. A warp may reach beyond the shot's own.
    pub frames: [f64; 2],
    /// Set while an object that is in real time is baked, which sees the rest of the scene through it.
    pub seen_through: Option<&'a Arc<Warp>>,
    pub ways: &'a Arc<WayMemory>,
    pub cancel: &'a Cancel,
    pub pause_at: Option<Instant>,
}

impl<'a> BakeContext<'a> {
    /// The same, as an object sees it.
    pub fn of(&self, object: &Object) -> Self {
        Self { seen_through: self.clock.warp.as_ref().filter(|_| object.real_time), ..*self }
    }

    /// The space of a parent, if there is one.
    pub fn space(&self, parent: Option<&String>) -> Result<Option<Space>> {
        let Some(name) = parent else { return Ok(None) };
        let failed = || failed_dependency(format!("its parent \"{name}\" could not be baked"));
        let motion = self.results.motions.get(name).ok_or_else(failed)?;
        let space = match motion.source.body {
            Body::Ball { .. } => motion.space_without_rotation(),
            _ => self.results.objects.get(name).ok_or_else(failed)?.space(),
        };
        if space.chain.links >= limits::PARENTS {
            let cause = format!("it ends a chain of parents and rigs that is over the limit of {}", limits::PARENTS);
            return Err(Error::limit(cause).with_remedy("Give it a parent nearer the top"));
        }
        Ok(Some(match self.seen_through.filter(|_| !motion.source.real_time) {
            Some(warp) => space.retimed(warp),
            None => space,
        }))
    }

    /// Whether the caller may want a long simulation shown before it is done.
    pub fn may_pause(&self) -> bool {
        self.pause_at.is_some()
    }

    pub fn should_pause(&self) -> bool {
        self.pause_at.is_some_and(|deadline| Instant::now() >= deadline)
    }

    pub fn table(&self, name: &str) -> Result<&Arc<BakedTable>> {
        let failed = || failed_dependency(format!("its table \"{name}\" could not be solved"));
        self.results.tables.get(name).ok_or_else(failed)
    }

    pub fn path_of(&self, name: &str) -> Result<Arc<Path>> {
        let failed = || failed_dependency(format!("its target \"{name}\" could not be baked"));
        let Motion { path, source, .. } = &**self.results.motions.get(name).ok_or_else(failed)?;
        Ok(match self.seen_through.filter(|_| !source.real_time) {
            Some(warp) => Arc::new(Path::of(Retimed { path: path.clone(), warp: warp.clone() })),
            None => path.clone(),
        })
    }

    /// The path of a target. A fixed point's path starts at `time`.
    pub fn target(&self, target: &Target, time: f64) -> Result<Arc<Path>> {
        match target {
            Target::Point(point) => Ok(Arc::new(Path::fixed((*point).into(), time))),
            Target::Keyed(keys) => keyed_point(keys, self.shot.fps).map(Arc::new),
            Target::Object(name) => self.path_of(name),
        }
    }
}
