//! Changes to a shot that only its bake can show the need for: the keys of a bat that must meet a ball, and the
//! balls that trade places so that a chosen one gets somewhere. The shot is then baked again with them.

mod choice;
mod clearance;
mod face;
mod swing;
mod swing_keys;

use super::baked::{Bake, Failure};
use crate::error::Result;
use crate::shot::Shot;
use std::sync::Arc;

/// A bat that has been keyed may be met on the way to a hit, which then needs keys of its own.
const MOST_KEYINGS: usize = 4;

/// Bakes a shot, and then again as it is amended. `bake` is given the one before to reuse.
pub(super) fn bake_amended(shot: &Shot, bake: impl Fn(&Shot, Option<&Bake>) -> Result<Bake>) -> Result<Bake> {
    let (mut baked, mut amended) = (bake(shot, None)?, None::<Shot>);
    if !shot.objects.iter().any(|it| it.chosen.is_some() || it.hits().next().is_some()) || baked.is_paused() {
        return Ok(baked);
    }
    let mut failures: Vec<Failure> = Vec::new();
    if let Some(next) = choice::traded(shot, &baked, &mut failures) {
        let traded = bake(&next, Some(&baked))?;
        failures.extend(choice::disturbance([shot, &next], [&baked, &traded]));
        (baked, amended) = (traded, Some(next));
    }
    for _ in 0..MOST_KEYINGS {
        let Some(next) = swing::rekeyed(amended.as_ref().unwrap_or(shot), &baked, &mut failures) else { break };
        (baked, amended) = (bake(&next, Some(&baked))?, Some(next));
    }
    let warnings = swing::warnings(amended.as_ref().unwrap_or(shot), &baked);
    baked.failures.extend(failures);
    baked.overlaps.extend(warnings);
    Ok(Bake { amended: amended.map(Arc::new), ..baked })
}

impl Bake {
    /// Gives the shot that this is of the keys of its bats, and the places of its chosen balls.
    pub(crate) fn write_amendments(&self, shot: &mut Shot) {
        let Some(amended) = &self.amended else { return };
        if !shot.has_copies() {
            (shot.objects, shot.sets, shot.frozen_names) =
                (amended.objects.clone(), amended.sets.clone(), amended.frozen_names.clone());
            return;
        }
        // Copies cannot hold a trade, so with them it is made again in each bake, and only the bats are written.
        for own in shot.objects.iter_mut().filter(|it| it.copies.is_none()) {
            let keyed = amended.objects.iter().find(|it| it.name == own.name);
            match keyed {
                Some(keyed) if !own.is_thrown_ball() => {
                    (own.path, own.orient) = (keyed.path.clone(), keyed.orient.clone())
                }
                Some(keyed) => {
                    let throws =
                        own.path.iter_mut().zip(&keyed.path).filter_map(|(own, new)| own.throw_mut().zip(new.throw()));
                    throws.filter(|(own, _)| own.hit.is_some()).for_each(|(own, new)| own.hit.clone_from(&new.hit));
                }
                None => {}
            }
        }
        for own in shot.sets.iter_mut().filter(|it| it.copies.is_none()) {
            let keyed = amended.sets.iter().find(|it| it.name == own.name);
            keyed.into_iter().for_each(|keyed| own.move_like(keyed.as_null()));
        }
    }

    fn is_paused(&self) -> bool {
        self.results.collisions.as_ref().is_some_and(|it| it.paused_at.is_some())
    }
}
