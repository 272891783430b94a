//! Spheres round things, for framing them, and where a new thing can be seen.

use super::pool_guides;
use super::projector::Projector;
use crate::edit::selection::Part;
use crate::editor::document::{View, subjects};
use crate::render::bounding_radius;
use glam::DVec3;

/// A centre and a radius.
pub(super) type Sphere = (DVec3, f64);

/// Round an object or a set and its copies, where it is at the playhead. A camera or a null has no radius.
pub(super) fn of_thing(view: &View, name: &str) -> Option<Sphere> {
    let mut nodes = view.bake?.nodes.iter().filter(|node| node.original() == name).peekable();
    let own = nodes.peek().map(|node| bounding_radius(node.prop(), node.model()))?;
    let poses = nodes.map(|node| node.pose(view.playback.moment()));
    let all: Vec<Sphere> = poses.map(|pose| (pose.position, own * pose.scale.abs().max_element())).collect();
    let [low, high] = [DVec3::min, DVec3::max].map(|pick| all.iter().map(|it| it.0).fold(all[0].0, pick));
    let centre = low.midpoint(high);
    Some((centre, all.iter().map(|(place, radius)| place.distance(centre) + radius).fold(0.0, f64::max)))
}

/// Round what is selected, and all that it carries.
pub(super) fn of_selection(view: &View) -> Vec<Sphere> {
    let is_picked = |name: &str| view.selection.targets().any(|it| it.part == Part::Whole && it.object == name);
    let is_carried = |name: &&str| view.shot.ancestry(name).skip(1).any(is_picked) && !view.is_hidden(name);
    let mut spheres: Vec<Sphere> = view.shot.names().filter(is_carried).filter_map(|it| of_thing(view, it)).collect();
    let has_copies = |name: &str| view.shot.all_copies().any(|(original, _)| original == name);
    let has_size = spheres.iter().any(|(_, radius)| *radius > 0.0);
    spheres.extend(subjects::selected_places(view).map(|(item, place)| match of_thing(view, &item.object) {
        Some(sphere) if view.shot.set(&item.object).is_some() || has_copies(&item.object) => sphere,
        // A lone object is shown with some of its surroundings.
        Some((_, radius)) if radius > 0.0 => (place, 3.0 * radius),
        _ => (place, if has_size { 0.0 } else { 1.5 }),
    }));
    let tables = view.shot.tables.iter().filter(|table| view.selection.touches(&table.name));
    spheres.extend(tables.flat_map(pool_guides::corners));
    spheres
}

/// Round what the view is looking at, and as large as fits in it.
pub(super) fn of_view(projector: &Projector) -> Sphere {
    (projector.camera.target(), 0.7 * projector.camera.focus * projector.camera.half_height())
}

/// Whether its centre is in view, and it is not so near that it fills the view.
pub(super) fn is_seen(projector: &Projector, (centre, radius): Sphere) -> bool {
    projector.project(centre).is_some_and(|spot| projector.rect.contains(spot))
        && radius < projector.metres_per_point(centre) * f64::from(projector.rect.height())
}

/// The spot on the floor in the middle of the view, or else under what the view is looking at.
pub(super) fn floor_in_view(projector: &Projector) -> DVec3 {
    let (target, focus) = (projector.camera.target(), projector.camera.focus);
    let met = projector.ray(projector.rect.center()).on_plane(DVec3::ZERO, DVec3::Y);
    met.filter(|spot| spot.distance(target) < focus).unwrap_or(target).with_y(0.0)
}
