//! Making a file part of the shot: as a set, a model, a path, a camera or a ball's skin.

use super::file_choices::{self, ChosenMotion};
use super::selection::{Item, Selection};
use super::templates::{self, BodyKind};
use crate::assets::Content;
use crate::bake::{Bake, Scenery};
use crate::edit::naming::free_name;
use crate::edit::scenery::{self, dips_below_floor};
use crate::readable::round_to;
use crate::shot::{
    Body, ClipChoice, FileRotation, FileSegment, Floor, Ground, Keyable, Object, Orient, Segment, Set, Shot, Stick,
};
use glam::DVec3;
use std::ops::RangeInclusive;

/// In metres, from a marble to a beach ball. A tracked path that comes this near to the ground is taken to meet it.
const TRACKED_RADII: RangeInclusive<f64> = 0.005..=0.5;

/// What a file is to become.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum ImportKind {
    Set,
    Model,
    /// The path of the active object, or else of a new ball or camera.
    Motion,
    /// A new camera, with the path, the rotation and the lens of the file's.
    Camera,
    /// What the active ball wears.
    Skin,
    /// A picture that wraps the active ball, or one for its front.
    Texture,
    Logo,
    /// What the copies of the active object or set end up showing.
    Picture,
    /// The same, for new balls that pour into a new tank.
    Pour,
}

/// Brings in the file of `segment`, and selects what that adds, which is named after `stem`. The rest of `segment`
/// matters only for a path. `content` is what the file holds, if that is known.
pub(crate) fn add(
    shot: &mut Shot,
    selection: &mut Selection,
    kind: ImportKind,
    (segment, stem): (FileSegment, &str),
    content: Option<&Content>,
    bake: Option<&Bake>,
) {
    let (name, file) = (free_name(shot, stem), segment.file.clone());
    let active = selection.active().and_then(|item| shot.object(&item.object)).cloned();
    let model = if let Some(Content::Model(model)) = content { Some(&**model) } else { None };
    let clips = || model.and_then(|model| file_choices::clips(&model.document));
    match (kind, active) {
        (ImportKind::Skin | ImportKind::Texture | ImportKind::Logo, ball) => {
            let ball = ball.and_then(|ball| shot.object_mut(&ball.name));
            let Some(Body::Ball { file: worn, clip, texture, logo, .. }) = ball.map(|ball| &mut ball.body) else {
                return;
            };
            match kind {
                ImportKind::Texture => (*worn, *clip, *texture) = (None, None, Some(file)),
                ImportKind::Logo => (*worn, *clip, *logo) = (None, None, Some(file)),
                _ => (*worn, *clip, *texture, *logo) = (Some(file), clips(), None, None),
            }
            return;
        }
        (ImportKind::Picture, _) => {
            let Some(name) = selection.active().map(|item| &item.object) else { return };
            let sets = shot.sets.iter_mut().map(|it| (&it.name, &mut it.copies));
            let mut all = shot.objects.iter_mut().map(|it| (&it.name, &mut it.copies)).chain(sets);
            let copies = all.find(|(own, _)| *own == name).and_then(|(_, copies)| copies.as_mut());
            return copies.into_iter().for_each(|it| it.picture = Some(crate::shot::Picture::new(&file)));
        }
        (ImportKind::Pour, _) => {
            let aspect = if let Some(Content::Image(image)) = content {
                f64::from(image.width) / f64::from(image.height)
            } else {
                1.0
            };
            return *selection = Item::whole(&super::pouring::add(shot, file, aspect)).into();
        }
        (ImportKind::Motion, Some(object)) => {
            let is_camera = BodyKind::of(&object.body) == BodyKind::Camera;
            let motion = ChosenMotion::of(shot, segment, content, &object.name, is_camera);
            return shot.replace(moved_by(object, motion));
        }
        (ImportKind::Motion | ImportKind::Camera, _) => {
            let motion = ChosenMotion::of(shot, segment, content, &name, kind == ImportKind::Camera);
            let body = if kind == ImportKind::Camera || motion.is_camera { BodyKind::Camera } else { BodyKind::Ball };
            let mut object = Object { name: name.clone(), ground: Vec::new(), ..templates::object(shot, body, None) };
            if let (Body::Ball { radius, .. }, Some(lowest)) = (&mut object.body, motion.lowest)
                && let Some(height) = height_over_ground(shot, bake, lowest).map(|height| round_to(height, 3))
                && TRACKED_RADII.contains(&height)
            {
                (*radius, object.ground) = (Keyable::Fixed(height), vec![Ground::All]);
            }
            shot.objects.push(moved_by(object, motion));
        }
        (ImportKind::Model, _) => {
            let body = Body::Model { file, clip: clips(), forward: Default::default(), scale: None };
            shot.objects.push(Object { name: name.clone(), body, ..templates::object(shot, BodyKind::Model, None) });
        }
        (ImportKind::Set, _) => {
            let own_frames = model.is_some_and(|model| file_choices::keeps_frames(shot, &model.document));
            let set =
                Set { clip: Some(ClipChoice::Plays(true)), own_frames, smooth: true, ..Set::from_file(&name, file) };
            scenery::add_model(shot, set, model);
        }
    }
    *selection = Item::whole(&name).into();
}

/// How far a place is from the floor, or from the top of a solid set if that is nearer.
fn height_over_ground(shot: &Shot, bake: Option<&Bake>, (time, place): (f64, DVec3)) -> Option<f64> {
    let solid = shot.sets.iter().filter(|set| set.solid).filter_map(|set| bake?.ground_of_set(&set.name));
    let tops =
        solid.filter_map(|set| set.nearest_where(place, *TRACKED_RADII.end(), time, |it| it.nearest.normal.y > 0.5));
    tops.map(|top| top.nearest.distance).chain(shot.has_floor().then_some(place.y)).reduce(f64::min)
}

/// An object with a file's motion as its whole path. A camera takes the file's rotation and lens too.
fn moved_by(mut object: Object, motion: ChosenMotion) -> Object {
    let turned_by_file = matches!(object.orient, Some(Orient::File(_)));
    match &mut object.body {
        Body::Camera { aspect, .. } if motion.has_rotation => {
            *aspect = motion.aspect.filter(|stated| Body::ASPECTS.contains(stated)).unwrap_or(*aspect);
            if !turned_by_file {
                object.orient = Some(Orient::File(FileRotation::default()));
            }
        }
        _ if turned_by_file && !motion.has_rotation => object.orient = None,
        _ => {}
    }
    Object { path: vec![Segment::File(motion.segment)], stick: Stick::Off, ..object }
}

/// Whether the floor would keep a new object out of the valleys of a set, and can be turned off with no other moved.
pub(crate) fn is_floor_in_the_way(shot: &Shot, new: &Object, bake: Option<&Bake>) -> bool {
    let meets_all = |object: &Object| object.ground.contains(&Ground::All);
    let has_valleys = |Scenery { name, model, pose, .. }: &Scenery| {
        let model = model.as_ref().map(|placed| &placed.model).filter(|_| shot.set(name).is_some_and(|set| set.solid));
        model.is_some_and(|model| model.can_be_ground() && dips_below_floor(model, pose.affine()))
    };
    // A floor that has been given a surface is wanted.
    shot.floor == Floor::default()
        && meets_all(new)
        && !shot.objects.iter().any(meets_all)
        && bake.iter().flat_map(|bake| bake.scenery()).any(has_valleys)
}
