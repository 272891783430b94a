//! What can be picked in the viewport: objects, and the keys and points of the objects and tracks that are selected.

use super::pool_guides;
use super::projector::Projector;
use crate::bake::BakedObject;
use crate::edit::place::path_parts;
use crate::edit::selection::{Item, Part, Selection};
use crate::edit::{hit_moves, tracks};
use crate::editor::document::{View, subjects};
use crate::editor::widgets::theme::{color, font, size};
use crate::editor::widgets::{diamond, landmark};
use crate::render::{Ray, bounding_radius};
use crate::shot::{Body, Set};
use eframe::egui::{Align2, Pos2, Rect, Stroke, StrokeKind, Ui, Vec2};
use glam::DVec3;

/// The length of a drawn camera, in points.
pub(super) const CAMERA_SIZE: f64 = 40.0;

pub(super) struct Handle {
    pub item: Item,
    pub place: DVec3,
    centre: Pos2,
    /// How near the pointer must be, in points.
    reach: f32,
    /// Whether it belongs to a segment other than the one at the playhead.
    is_dormant: bool,
}

/// The first set that a ray meets, and where.
pub(super) fn set_at(view: &View, ray: &Ray) -> Option<(Item, DVec3)> {
    such_set_at(view, ray, |_| true)
}

/// The same, among those that are wanted. A copy goes by its own name.
pub(super) fn such_set_at(view: &View, ray: &Ray, is_wanted: impl Fn(&Set) -> bool) -> Option<(Item, DVec3)> {
    let frame = view.own_frame(None, view.playback.moment());
    let time = view.shot.fps.seconds(frame);
    let unseen = view.shot.sets.iter().filter(|set| view.is_out_of_sight(&set.name, &set.visible, frame));
    let unseen: Vec<&str> = unseen.map(|set| set.name.as_str()).collect();
    let hits = view
        .bake?
        .sets()
        .filter(|set| {
            is_wanted(&set.source)
                && !set.source.hidden
                && !unseen.contains(&set.source.copy_of.as_deref().unwrap_or(&set.source.name))
        })
        .filter_map(|set| Some((set, set.ground().ok()?.cast(ray.origin, ray.direction, time)?)));
    let (set, distance) = hits.min_by(|a, b| a.1.total_cmp(&b.1))?;
    Some((Item::whole(&set.source.name), ray.origin + ray.direction * distance))
}

/// The nearest copy of a ball that a ray meets. Only the first of them has a handle.
pub(super) fn copy_at<'a>(view: &View<'a>, ray: &Ray) -> Option<&'a BakedObject> {
    let (frame, bake) = (view.playback.moment(), view.bake?);
    let nodes = bake.nodes.iter().filter(|node| node.original() != node.name && node.is_visible(frame));
    let met = nodes.filter_map(|node| node.object()).filter(|it| !it.motion.source.hidden).filter_map(|ball| {
        let towards = ball.on_path(frame) - ray.origin;
        let along = towards.dot(ray.direction);
        (along > 0.0 && towards.distance(ray.direction * along) < ball.radius(frame)).then_some((ball, along))
    });
    met.min_by(|a, b| a.1.total_cmp(&b.1)).map(|(ball, _)| ball)
}

pub(super) fn hit_number(view: &View, item: &Item) -> Option<usize> {
    hit_moves::moved_by(view.shot.object(&item.object)?, item.part)
}

pub(super) struct Handles(Vec<Handle>);

impl Handles {
    pub fn new(view: &View, projector: &Projector) -> Self {
        let mut handles = Vec::new();
        for object in view.shot.objects.iter().filter(|object| !object.locked && !view.is_unseen(&object.name)) {
            let (locator, moment) = (view.locate(object), view.moment_of(object));
            let current = locator.segment_on(moment);
            let mut add = |part: Part, place: DVec3, reach: f32| {
                if let Some(centre) = projector.project(place).filter(|it| projector.rect.expand(reach).contains(*it)) {
                    let is_dormant = part.segment().is_some_and(|segment| segment != current)
                        && hit_moves::moved_by(object, part).is_none();
                    handles.push(Handle { item: Item::new(&object.name, part), place, centre, reach, is_dormant });
                }
            };
            // A camera or a null is drawn in the viewport all the same.
            let has_mesh = !matches!(object.body, Body::Camera { .. } | Body::Empty {});
            let is_gone = has_mesh && view.is_out_of_sight(&object.name, &object.visible, moment);
            if let Some(baked) = locator.baked.filter(|_| !is_gone) {
                let place = locator.position(moment);
                let radius = match baked.radius(moment) {
                    0.0 => {
                        0.8 * bounding_radius(&baked.prop, baked.model.as_ref())
                            * baked.pose(moment).scale.max_element()
                    }
                    radius => radius,
                };
                let reach =
                    if baked.lens.is_some() { 0.8 * CAMERA_SIZE } else { radius / projector.metres_per_point(place) };
                add(Part::Whole, place, (reach as f32).max(size::REACH));
            }
            if view.selection.touches(&object.name) {
                for part in path_parts(object) {
                    locator.part(part, moment).into_iter().for_each(|place| add(part, place, size::REACH));
                }
            }
        }
        for set in view.selected_sets().filter(|set| !set.locked && !set.hidden) {
            let points = (0..set.point_count().unwrap_or(0)).map(tracks::part);
            for part in points.chain(view.mover(&set.name).into_iter().flat_map(path_parts)) {
                let item = Item::new(&set.name, part);
                let seen = subjects::place(view, &item).and_then(|place| Some((place, projector.project(place)?)));
                handles.extend(seen.map(|(place, centre)| Handle {
                    item,
                    place,
                    centre,
                    reach: size::REACH,
                    is_dormant: false,
                }));
            }
        }
        Self(handles)
    }

    /// What a click picks: as [`Self::at`], or else a set or a table.
    pub fn clicked(&self, view: &View, pointer: Pos2, projector: &Projector) -> Option<Item> {
        self.at(pointer, projector)
            .map(|it| it.item.clone())
            .or_else(|| {
                let ray = projector.ray(pointer);
                let set = || set_at(view, &ray).map(|(set, _)| set.object);
                let name = copy_at(view, &ray).map(|ball| ball.name.clone()).or_else(set)?;
                Some(Item::whole(view.shot.original_of(&name))).filter(|it| !view.is_locked(&it.object))
            })
            .or_else(|| pool_guides::table_at(view, projector, pointer))
    }

    /// The keys and points in a box, or else the objects.
    pub fn within(&self, zone: Rect) -> Vec<Item> {
        let inside: Selection = self.0.iter().filter(|it| zone.contains(it.centre)).map(|it| it.item.clone()).collect();
        inside.targets().cloned().collect()
    }

    /// The key or point under the pointer, or else the nearest object there. The segment at the playhead comes first.
    pub fn at(&self, pointer: Pos2, projector: &Projector) -> Option<&Handle> {
        self.at_such(pointer, projector, |_| true)
    }

    /// The same, among those that are wanted.
    pub fn at_such(&self, pointer: Pos2, projector: &Projector, is_wanted: impl Fn(&Item) -> bool) -> Option<&Handle> {
        let rank = |handle: &Handle| match handle.item.part {
            Part::Whole => (2, handle.place.distance(projector.camera.position)),
            _ => (u8::from(handle.is_dormant), f64::from(handle.centre.distance(pointer))),
        };
        let under =
            self.0.iter().filter(|handle| handle.centre.distance(pointer) <= handle.reach && is_wanted(&handle.item));
        under.min_by(|a, b| rank(a).partial_cmp(&rank(b)).unwrap_or(std::cmp::Ordering::Equal))
    }

    pub fn paint(&self, ui: &Ui, view: &View, pointed: Option<&Item>) {
        let (mut last, mut labels) = (Pos2::new(f32::INFINITY, 0.0), Vec::<Rect>::new());
        for Handle { item, centre, reach, is_dormant, .. } in &self.0 {
            let is_selected = view.selection.contains(item);
            // Keys that crowd together are thinned, so that their trail still shows.
            let room = if matches!(item.part, Part::Key { .. }) { 14.0 } else { 1.0 };
            let is_crowded = item.part != Part::Whole && last.distance(*centre) < room;
            last = if is_crowded || *is_dormant || item.part == Part::Whole { last } else { *centre };
            if is_crowded && last.distance(*centre) < 1.0 && !is_selected {
                continue;
            }
            let scale = if is_selected || pointed == Some(item) { 1.3 } else { 1.0 };
            let edge = Stroke::new(1.25, if is_selected { color::ACCENT } else { color::WELL });
            let fill = |usual| if is_selected { color::BRIGHT } else { usual };
            match item.part {
                Part::Whole | Part::Segment(_) | Part::Shot(_) => {}
                // It would hide a marking that faces the camera.
                Part::Key { frame, .. } if frame == view.frame && view.through.is_some() => {}
                Part::Key { .. } if is_crowded && scale == 1.0 => {}
                Part::Key { .. } => _ = ui.painter().add(diamond(*centre, 1.1 * scale, fill(color::KEY), edge)),
                Part::Aim { .. } if let Some(number) = hit_number(view, item) => {
                    ui.painter().circle(*centre, 7.0 * scale, fill(color::KEY), edge);
                    ui.painter().text(*centre, Align2::CENTER_CENTER, number, font::strong(10.0), color::WELL);
                }
                Part::Aim { .. } if *is_dormant && scale == 1.0 => {
                    ui.painter().circle(*centre, 3.0, color::MUTED, edge);
                }
                Part::Aim { aim, .. } => {
                    ui.painter().circle(*centre, 4.5 * scale, fill(color::TEXT), edge);
                    let text = ui.painter().layout_no_wrap(aim.label().to_owned(), font::SMALL, color::TEXT);
                    let mut plate =
                        Rect::from_min_size(*centre + Vec2::new(9.0, -22.0), text.size() + Vec2::new(8.0, 2.0));
                    // Handles of one kind in one spot share a label.
                    let is_named = labels.contains(&plate);
                    while !is_named && labels.iter().any(|other| other.intersects(plate)) {
                        plate = plate.translate(Vec2::new(0.0, 4.0));
                    }
                    labels.push(plate);
                    landmark(ui, plate, &format!("Label of {}", aim.label()));
                    ui.painter().rect_filled(plate, size::CORNER, color::WELL.gamma_multiply(0.8));
                    ui.painter().galley(plate.min + Vec2::new(4.0, 1.0), text, color::TEXT);
                }
                Part::Point { .. } => {
                    let square = Rect::from_center_size(*centre, Vec2::splat(7.0 * scale));
                    ui.painter().rect(square, 1, fill(color::TEXT), edge, StrokeKind::Outside);
                }
            }
            let zone = Rect::from_center_size(*centre, Vec2::splat(2.0 * reach));
            // Thousands of names would be no help to a screen reader, and would cost most of the frame.
            if item.part == Part::Whole || self.0.len() <= 1000 {
                let hit = hit_number(view, item).map(|number| format!("{} hit {number}", item.object));
                landmark(ui, zone, &format!("{} in the viewport", hit.unwrap_or_else(|| item.label())));
            }
        }
    }
}
