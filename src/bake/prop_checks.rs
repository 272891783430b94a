//! What can be wrong with props, though they can be simulated.

use super::context::NodeResults;
use super::sets::BakedSet;
use crate::collider::{Bounds, Hull, Isometry};
use crate::error::{Error, Locate, Result};
use crate::readable::round_to;
use crate::shot::Shot;
use std::sync::Arc;

/// Kilograms. A pool ball would hardly be slowed by a prop that is lighter.
const UNFELT: f64 = 0.05;
/// Thicknesses. A prop that starts further inside something is warned of.
const DEEP: f64 = 0.1;

/// A table solves its own balls, so a prop cannot stop one. It is an error if one in play hits a prop that should.
pub(super) fn leaves_pool_alone(shot: &Shot, results: &NodeResults, prop: &BakedSet) -> Result<()> {
    let hits = prop.tumble.iter().filter(|_| prop.source.mass > Some(UNFELT)).flat_map(|tumble| &tumble.hits);
    let mut in_play = hits.filter(|hit| results.tables.values().any(|table| table.has_in_play(&hit.with, hit.time)));
    let Some(hit) = in_play.next() else { return Ok(()) };
    let (ball, frame) = (&hit.with, round_to(shot.fps.frame(hit.time), 1));
    let error =
        Error::unsolvable(format!("\"{ball}\" hits it on frame {frame}, but is playing pool and so cannot be slowed"));
    let remedy = format!("Give \"{ball}\" a \"ballistic\" segment from before then, or make this {UNFELT} kg or less");
    Err(error.with_remedy(remedy).of(&prop.source.name)).at("mass")
}

/// Names the first prop that is put inside another, or inside a set that is still. It may stay so, or spring out.
pub(super) fn overlap_warning(sets: &[Arc<BakedSet>]) -> Option<String> {
    let is_fixed = |it: &&Arc<BakedSet>| it.source.solid && it.source.hinge.is_none() && it.scenery.carrier.is_none();
    let props: Vec<_> = sets.iter().filter(is_fixed).filter_map(|it| Some((it, it.solid()?))).collect();
    let boxes: Vec<Bounds> = props.iter().map(|(it, solid)| solid.bounds_at(&it.placed())).collect();
    let tree = (!props.is_empty()).then(|| Bounds::tree(boxes.iter().copied()))?;
    let inside = |set: &BakedSet, hull: &Hull, place: Isometry, bounds: Bounds| {
        let is_deep = |leaf: &usize| {
            let (prop, solid) = props[*leaf];
            let may_meet = prop.source.name != set.source.name && prop.source.appears == set.source.appears;
            let deep = DEEP * solid.thickness;
            may_meet
                && boxes[*leaf].widened(-deep / 2.0).meets(&bounds)
                && solid.depth_in(hull, [prop.placed(), place]) > deep
        };
        let (prop, _) = props[bounds.leaves_of(&tree).map(|leaf| leaf as usize).filter(is_deep).min()?];
        Some(format!("the prop \"{}\" starts inside \"{}\". Move them apart", prop.source.name, set.source.name))
    };
    sets.iter().filter(is_fixed).find_map(|set| match set.solid() {
        Some(solid) => inside(set, &solid.hull, set.placed(), solid.bounds_at(&set.placed())),
        None => set.ground().ok()?.all().iter().filter(|it| it.carriage.is_none()).find_map(|collider| {
            let bounds = Some(collider.bounds(0.0)).filter(|it| it.leaves_of(&tree).next().is_some())?;
            inside(set, &collider.rigid_shape(0.0)?, Isometry::IDENTITY, bounds)
        }),
    })
}
