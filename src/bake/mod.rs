//! One pure function from a [`Shot`] and its files to a [`Bake`].
//!
//! Every object's path comes first, after those that it follows or aims at. Orientations follow, so two objects may look at each other.

mod authored;
mod convert;
mod curves;
mod generators;
mod object;
mod order;
mod path;
mod recorded;
mod scenery;
mod sets;
mod squash;
mod staged;
mod table;
mod turn;

pub(crate) use authored::{point_shares, trajectory};
pub(crate) use convert::to_keys;
pub(crate) use curves::{value_at, value_curve};

pub(crate) use object::Lens;
pub use object::{BakedObject, Pose};
pub(crate) use scenery::Scenery;
pub(crate) use staged::Staged;
pub(crate) use table::{BakedTable, geometry, stroke_of};

use crate::assets::Assets;
use crate::error::{Error, Result};
use crate::shot::{FrameRate, Shot};
use path::{Motion, Stage};
use rayon::prelude::*;
use sets::BakedSet;
use std::collections::HashMap;
use std::sync::Arc;

/// The exact motion of every object in a shot. It can be asked for any frame, whole or not, in any order.
#[derive(Clone)]
pub struct Bake {
    pub(crate) fps: FrameRate,
    pub(crate) frames: [f64; 2],
    gravity: f64,
    pub(crate) assets: Assets,
    pub(crate) sets: Vec<Arc<BakedSet>>,
    pub(crate) tables: Vec<Arc<BakedTable>>,
    pub(crate) objects: Vec<Arc<BakedObject>>,
    pub(crate) scenery: Vec<Scenery>,
    pub(crate) failures: Vec<Failure>,
}

/// An object, a set or a table that could not be baked, or a table that had to leave a shot out.
#[derive(Clone, Debug)]
pub(crate) struct Failure {
    pub object: String,
    pub error: Error,
}

impl Bake {
    /// The objects, in the shot's order.
    pub fn objects(&self) -> impl Iterator<Item = &BakedObject> {
        self.objects.iter().map(Arc::as_ref)
    }

    /// The object with this name.
    pub fn object(&self, name: &str) -> Option<&BakedObject> {
        self.objects().find(|object| object.name == name)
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
        self.objects().flat_map(|object| object.motion.warnings.iter().cloned()).collect()
    }
}

impl std::fmt::Debug for Bake {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Bake").field("frames", &self.frames).field("objects", &self.objects).finish_non_exhaustive()
    }
}

/// Works out the motion of every object in a shot. It reads the files that the shot names.
///
/// The same shot and files give the same result on any machine.
pub fn bake(shot: &Shot) -> Result<Bake> {
    strict(rebake(shot, None)?)
}

impl Bake {
    /// The same as [`bake`], but quicker for a shot that differs little from the one that this came from.
    pub fn update(&self, shot: &Shot) -> Result<Self> {
        strict(rebake(shot, Some(self))?)
    }
}

fn strict(bake: Bake) -> Result<Bake> {
    // An object whose target is broken fails too, but the target is the one to mend.
    match bake.failures.iter().min_by_key(|failure| failure.error.remedy() == Some(path::MEND_THE_TARGET)) {
        Some(failure) => Err(failure.error.clone().of(&failure.object)),
        None => Ok(bake),
    }
}

/// Bakes what it can, and lists the objects that failed. Whatever is unchanged since `previous` is kept.
pub(crate) fn rebake(shot: &Shot, previous: Option<&Bake>) -> Result<Bake> {
    shot.validate_whole()?;
    Ok(assemble(shot, Assets::load(shot, previous.map(|bake| &bake.assets)), previous))
}

fn assemble(shot: &Shot, assets: Assets, previous: Option<&Bake>) -> Bake {
    let previous =
        previous.filter(|bake| (bake.fps, bake.frames, bake.gravity) == (shot.fps, shot.frames, shot.gravity));
    let earlier: HashMap<&str, &Arc<BakedObject>> = previous
        .map(|bake| bake.objects.iter().map(|object| (object.name.as_str(), object)).collect())
        .unwrap_or_default();

    let (sets, mut failures) = sets::bake(shot, &assets, previous.map_or(&[], |bake| &bake.sets));

    let mut motions: Vec<Result<Arc<Motion>>> = vec![Err(Error::new("it was not reached")); shot.objects.len()];
    let mut by_name: HashMap<&str, Arc<Motion>> = HashMap::new();
    let (mut tables, mut faults) = (Vec::new(), Vec::new());
    let order = order::Order::of(shot);
    for wave in &order.waves {
        let (wave, due) = wave.split_at(wave.partition_point(|index| *index < shot.objects.len()));
        for index in due.iter().map(|index| index - shot.objects.len()) {
            let stage = Stage { shot, assets: &assets, sets: &sets, tables: &tables, motions: &by_name };
            match BakedTable::new(&stage, index, previous.map_or(&[], |bake| &bake.tables)) {
                Ok(table) => {
                    faults.extend(table.faults().map(|error| (index, error)));
                    tables.push(table);
                }
                Err(error) => faults.push((index, error)),
            }
        }
        let stage = Stage { shot, assets: &assets, sets: &sets, tables: &tables, motions: &by_name };
        let motion = |&index: &usize| {
            let object = &shot.objects[index];
            shot.validate_object(index)?;
            match earlier.get(object.name.as_str()) {
                Some(earlier) if earlier.motion.is_made_of(&stage, object) => Ok(earlier.motion.clone()),
                _ => Motion::new(&stage, object).map(Arc::new).map_err(|error| shot.blame(index, error)),
            }
        };
        for (&index, motion) in wave.iter().zip(wave.par_iter().map(motion).collect::<Vec<_>>()) {
            by_name.extend(motion.iter().map(|motion| (shot.objects[index].name.as_str(), motion.clone())));
            motions[index] = motion;
        }
    }
    for (index, error) in order.cycles {
        match index.checked_sub(shot.objects.len()) {
            Some(table) => faults.push((table, error)),
            None => motions[index] = shot.validate_object(index).and(Err(shot.blame(index, error.at("path")))),
        }
    }

    let finish = |(index, motion): (usize, &Result<Arc<Motion>>)| {
        let motion = motion.clone()?;
        let watched = turn::watched(&motion.source).and_then(|name| by_name.get(name));
        match earlier.get(motion.source.name.as_str()) {
            Some(&earlier) if earlier.is_made_of(&motion, watched, index) => Ok(earlier.clone()),
            _ => BakedObject::new(shot, &assets, motion, watched.cloned(), index)
                .map(Arc::new)
                .map_err(|error| shot.blame(index, error)),
        }
    };
    let finished: Vec<Result<Arc<BakedObject>>> = motions.par_iter().enumerate().map(finish).collect();

    let mut objects = Vec::new();
    for (object, result) in shot.objects.iter().zip(finished) {
        match result {
            Ok(baked) => objects.push(baked),
            Err(error) => failures.push(Failure { object: object.name.clone(), error }),
        }
    }
    failures.extend(faults.into_iter().map(|(index, error)| {
        let object = shot.tables[index].name.clone();
        Failure { error: error.at(index).at("tables").of(&object), object }
    }));
    let mut scenery = scenery::grounds(shot, &objects);
    scenery.extend(sets.iter().map(|set| set.scenery.clone()));
    Bake { fps: shot.fps, frames: shot.frames, gravity: shot.gravity, assets, sets, tables, objects, scenery, failures }
}
