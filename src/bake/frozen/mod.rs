//! Plays a shot's frozen take, and records a new one.
//!
//! An object's take stands in for its path, its rotation and its rubber as far as it goes. The segment that is under way
//! at its end carries on from the stored state, and those before are not baked at all.

mod footing;
mod orientation;
mod path;
mod pins;
mod props;
mod record;
mod rubber;

pub(super) use orientation::with_frozen_start;
pub(super) use path::FrozenStart;
pub(super) use rubber::ShownRubber;

use super::baked::Bake;
use crate::assets::LoadedAssets;
use crate::curve::ease;
use crate::error::{Error, Locate, Result};
use crate::limits;
use crate::names::{composed, listed, same_name};
use crate::readable::round_to;
use crate::shot::{FrozenNames, Shot};
use crate::sim::pool::CuePose;
use crate::take::{OVERHANG, ObjectTake, Take};
use std::collections::{HashMap, HashSet};
use std::sync::{Arc, OnceLock};

/// Where an edit to a rotation rule or to rubber would make a jump at the end of a take, that is eased out over so many seconds.
const EASING: f64 = 0.25;

/// How much of such a jump is left at a time after the `end`.
fn unsettled(time: f64, end: f64) -> f64 {
    1.0 - ease((time - end) / EASING)
}

/// A take, matched with what is in its shot now.
pub(super) struct Frozen {
    take: Arc<Take>,
    names: FrozenNames,
    /// By the names that they have now.
    objects: HashMap<String, Arc<ObjectTake>>,
    /// The balls that stay asleep. They are found once the sets have been baked.
    sleepers: OnceLock<HashSet<String>>,
    pub warning: Option<String>,
}

impl Frozen {
    pub fn of(shot: &Shot, assets: &LoadedAssets) -> Result<Option<Arc<Self>>> {
        let Some(file) = &shot.frozen else { return Ok(None) };
        let (take, names) = (assets.take(file).at("frozen")?, shot.frozen_names.clone());
        let starts = take.objects.iter().flat_map(|it| [it.position.start()].into_iter().chain(it.starts.clone()));
        let is_far = |time: f64| (shot.fps.frame(time) - shot.frames[1]).abs() > 2.0 * limits::FRAMES;
        if starts.chain([take.end]).any(is_far) {
            let error =
                Error::limit(format!("{file} reaches more than twenty million frames from the end of the shot"));
            return Err(error.with_remedy("Check the shot's frames, or unfreeze it").at("frozen"));
        }
        let held = take.objects.iter().filter_map(|it| Some((composed(names.now(&it.name)?).into_owned(), it.clone())));
        let mut missing: HashMap<String, Arc<ObjectTake>> = held.collect();
        let take_of = |name: &String| Some((name.clone(), missing.remove(&*composed(name))?));
        let own = shot.objects.iter().map(|it| &it.name).chain(shot.sets.iter().map(|it| &it.name));
        let objects = own.filter_map(take_of).collect();
        let mut missing: Vec<String> = missing.into_keys().collect();
        missing.sort_unstable();
        let warning = (!missing.is_empty()).then(|| {
            format!(
                "the frozen take holds {}, which the shot does not. In \"frozen_names\", give each its new name, or null if it was deleted",
                listed(missing)
            )
        });
        Ok(Some(Arc::new(Self { take, names, objects, sleepers: OnceLock::new(), warning })))
    }

    /// When the simulation takes over.
    pub fn end(&self) -> f64 {
        self.take.end
    }

    pub fn object(&self, name: &str) -> Option<&Arc<ObjectTake>> {
        self.objects.get(name)
    }

    /// The poses of a table's cue, for the strokes in the take.
    pub fn cue(&self, table: &str) -> Vec<CuePose> {
        let own = self.take.cues.iter().find(|(name, _)| self.names.now(name).is_some_and(|now| same_name(now, table)));
        own.map(|(_, poses)| poses.clone()).unwrap_or_default()
    }
}

/// Reading a file again makes another take, so two that are equal are the very same.
impl PartialEq for Frozen {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.take, &other.take)
            && self.names == other.names
            && self.objects.len() == other.objects.len()
            && self.objects.keys().all(|name| other.objects.contains_key(name))
    }
}

impl Bake {
    /// The last of the scene's frames that its [frozen take](crate::edit::freeze) holds, if it has one.
    pub fn frozen_until(&self) -> Option<f64> {
        Some(round_to(self.fps.frame(self.frozen.as_ref()?.end() - OVERHANG), 6))
    }

    /// Whether the object or the prop with this name is in its frozen take.
    pub fn is_frozen(&self, name: &str) -> bool {
        self.frozen.as_ref().is_some_and(|frozen| frozen.object(name).is_some())
    }
}
