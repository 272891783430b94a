//! What a node of the graph can read while it is baked: the shot, its files, and the nodes above it.

use super::baked_table::BakedTable;
use super::clock::SceneClock;
use super::errors::failed_dependency;
use super::keyed_position::keyed_point;
use super::motion::{Collisions, Motion};
use super::object::BakedObject;
use super::sets::BakedSet;
use crate::assets::LoadedAssets;
use crate::error::{Error, Result};
use crate::ground::{GroundShapes, Mover, Plane};
use crate::limits;
use crate::motion::{Path, Retimed, Space, Warp};
use crate::shot::{Body, Ground, Object, Shot, Target};
use glam::DVec3;
use std::collections::HashMap;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

/// The nodes that have baked, by name.
#[derive(Default)]
pub(super) struct NodeResults {
    pub sets: HashMap<String, Arc<BakedSet>>,
    pub tables: HashMap<String, Arc<BakedTable>>,
    pub collisions: Option<Arc<Collisions>>,
    pub motions: HashMap<String, Arc<Motion>>,
    pub objects: HashMap<String, Arc<BakedObject>>,
}

/// Names have been checked against the shot, so one that is missing here belongs to a node that failed.
#[derive(Clone, Copy)]
pub(super) struct BakeContext<'a> {
    pub shot: &'a Shot,
    pub assets: &'a LoadedAssets,
    pub results: &'a NodeResults,
    pub clock: &'a SceneClock,
    /// The first and the last frame that motion is needed on. A warp may reach beyond the shot's own.
    pub frames: [f64; 2],
    /// Set while an object that is in real time is baked, which sees the rest of the scene through it.
    pub seen_through: Option<&'a Arc<Warp>>,
    pub is_abandoned: &'a AtomicBool,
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

    pub fn ground(&self, object: &Object) -> Result<GroundShapes> {
        let mut ground = GroundShapes::default();
        for part in &object.ground {
            match part {
                Ground::All => {
                    if self.shot.has_floor() && !object.ground.contains(&Ground::Floor) {
                        ground.planes.push(Plane::FLOOR);
                    }
                    let is_unnamed = |set: &&crate::shot::Set| !object.ground.contains(&Ground::set(&set.name));
                    for set in self.shot.sets.iter().filter(|set| set.solid).filter(is_unnamed) {
                        self.set(&set.name)?.ground().into_iter().for_each(|shapes| ground.extend(shapes));
                    }
                }
                Ground::Floor => ground.planes.push(Plane::FLOOR),
                Ground::Plane(plane) => {
                    let normal = DVec3::from(plane.normal).normalize();
                    ground.planes.push(Plane { point: plane.point.into(), normal });
                }
                Ground::Set(named) => ground.extend(self.set(&named.set)?.ground()?),
            }
        }
        if let Some(warp) = self.seen_through {
            for mover in &mut ground.movers {
                let (carrier, breaks) = (warp.play(mover.carrier.clone()), warp.breaks(&mover.breaks));
                *mover = Arc::new(Mover { surface: mover.surface.clone(), carrier, breaks });
            }
        }
        Ok(ground)
    }

    /// The name of the part of an object's ground that is nearest to a place.
    pub fn ground_name(&self, object: &'a Object, place: DVec3, time: f64) -> &'a str {
        let distance = |part: &Ground| match part {
            Ground::All if !self.shot.has_floor() => f64::INFINITY,
            Ground::All | Ground::Floor => place.y,
            Ground::Plane(plane) => (place - DVec3::from(plane.point)).dot(DVec3::from(plane.normal).normalize()),
            Ground::Set(named) => {
                let nearest = self.set(&named.set).and_then(|set| set.ground()).map(|it| it.nearest_at(place, time));
                nearest.ok().flatten().map_or(f64::INFINITY, |(nearest, _)| nearest.distance)
            }
        };
        let nearest = object.ground.iter().min_by(|a, b| distance(a).total_cmp(&distance(b)));
        let sets = self.shot.sets.iter().filter(|set| object.is_grounded_on(set));
        let sets = sets.map(|set| (distance(&Ground::set(&set.name)), &set.name)).min_by(|a, b| a.0.total_cmp(&b.0));
        if let Some((_, name)) = sets.filter(|(gap, _)| nearest.is_some_and(|nearest| *gap < distance(nearest))) {
            return name;
        }
        match nearest {
            Some(Ground::All | Ground::Floor) => "floor",
            Some(Ground::Set(named)) => &named.set,
            Some(Ground::Plane(_)) | None => "ground",
        }
    }

    fn set(&self, name: &str) -> Result<&Arc<BakedSet>> {
        self.results.sets.get(name).ok_or_else(|| failed_dependency(format!("its set \"{name}\" could not be read")))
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
