//! Bringing other files into the shot, and pointing it at another when one has gone.

use super::Editor;
use super::dialogs::{Dialog, Purpose};
use super::edit::objects::free_name;
use super::edit::templates::{self, BodyKind};
use super::edit::{ShotExt, sets};
use super::files::Leaving;
use super::requests::View;
use super::selection::Item;
use crate::Result;
use crate::bake::Scenery;
use crate::disk;
use crate::formats::gltf::{Model, Player, Shape};
use crate::mesh::Bounds;
use crate::shot::{Body, FileSegment, Forward, Ground, Object, Segment, Set};
use glam::DAffine3;
use std::path::Path;

/// What a file is to become.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum ImportKind {
    Set,
    Model,
    /// The path of the active object, or else of a new ball.
    Motion,
    /// What the active ball wears.
    Skin,
}

#[derive(Clone)]
pub(crate) enum Import {
    New(ImportKind),
    /// In place of this file, wherever the shot names it.
    Relink {
        file: String,
        is_motion: bool,
    },
}

impl Import {
    pub fn title(&self) -> &'static str {
        match self {
            Self::New(ImportKind::Set) => "Import a set",
            Self::New(ImportKind::Model) => "Import a model",
            Self::New(ImportKind::Motion) => "Import a path",
            Self::New(ImportKind::Skin) => "Choose a model for the ball",
            Self::Relink { .. } => "Choose the file to use instead",
        }
    }

    pub fn endings(&self) -> Vec<&'static str> {
        match self {
            Self::New(ImportKind::Motion) | Self::Relink { is_motion: true, .. } => {
                vec!["csv", "tsv", "txt", "chan", "glb", "gltf"]
            }
            _ => vec!["glb", "gltf"],
        }
    }
}

/// Whether the floor would hide the valleys of a set, and keep a ball out of them.
fn dips_below_floor(model: &Model, place: DAffine3) -> bool {
    let Ok(rest) = Player::new(&model.document, &[]) else { return false };
    let boxed = |shape: &Shape| shape.bounds.placed(&(place * rest.world(shape.node, 0.0).transform * shape.offset));
    let Bounds { min, max } = Bounds::of(model.shapes.iter().flat_map(|shape| boxed(shape).corners()));
    min.y < -0.02 * (max.y - min.y) - 1e-3
}

/// Gives an object the set `instead` in place of the floor.
fn leave_floor(object: &mut Object, instead: &str) {
    if object.ground.contains(&Ground::FLOOR) {
        object.ground.retain(|ground| *ground != Ground::FLOOR && *ground != sets::as_ground(instead));
        object.ground.push(sets::as_ground(instead));
    }
}

/// Takes a new object off the floor, if a set of the shot dips below that.
pub(super) fn settle(object: &mut Object, view: &View) {
    for Scenery { name, model, pose, .. } in view.bake.iter().flat_map(|bake| &bake.scenery) {
        let Some(staged) = model else { continue };
        let place = DAffine3::from_scale_rotation_translation(pose.scale, pose.rotation, pose.position);
        if !staged.model.can_be_ground() {
            object.ground.retain(|ground| *ground != sets::as_ground(name));
        } else if dips_below_floor(&staged.model, place) {
            leave_floor(object, name);
        }
    }
}

impl Editor {
    /// A dropped path joins the shot, and anything else is opened. Over work in progress, a glTF could be meant either way.
    pub(super) fn take_dropped_file(&mut self) {
        let dropped = self.ctx.input(|input| input.raw.dropped_files.first().map(|file| file.path().to_owned()));
        let Some(file) = dropped.filter(|_| self.dialog.is_none()) else { return };
        let (document, name) =
            (&self.state.document, file.file_name().unwrap_or_default().to_string_lossy().into_owned());
        let (is_shot, is_work) = (document.gltf.is_none(), document.file().is_some() || document.has_unsaved_changes());
        self.dropped = file;
        match disk::ending(&self.dropped).as_str() {
            "glb" | "gltf" if is_shot && is_work => self.dialog = Some(Dialog::Dropped(name)),
            "csv" | "tsv" | "txt" | "chan" if is_shot => self.import_dropped(ImportKind::Motion),
            _ => self.leave(Leaving::ForDropped),
        }
    }

    pub(super) fn import_dropped(&mut self, kind: ImportKind) {
        if let Err(error) = self.import(&self.dropped.clone(), &Import::New(kind)) {
            self.notices.warn(error.to_string());
        }
    }

    pub(super) fn ask_what_to_import(&mut self, import: Import) {
        let folder = match &import {
            Import::Relink { file, .. } => Some(disk::folder_of(file.as_ref())).filter(|folder| folder.is_dir()),
            Import::New(_) => None,
        };
        self.ask_for_file(Purpose::Import(import), &folder.unwrap_or_else(|| self.folder()).join(""));
    }

    pub(super) fn import(&mut self, path: &Path, import: &Import) -> Result<()> {
        let file = disk::resolve(&disk::folder_of(path), &path.file_name().unwrap_or_default().to_string_lossy());
        // A file that cannot be used is refused here, while another can still be chosen.
        let model = match import.endings()[0] {
            "glb" => Some(Model::open(path)?),
            _ => disk::read(path, u64::MAX - 1).map(|_| None)?,
        };
        let can_be_ground = model.as_ref().is_some_and(Model::can_be_ground);
        let hides_floor = can_be_ground && model.is_some_and(|model| dips_below_floor(&model, DAffine3::IDENTITY));
        let stem = path.file_stem().unwrap_or_default().to_string_lossy();
        let active = self.state.view().active_object().map(|object| object.name.clone());
        let label = if matches!(import, Import::New(_)) { format!("Import {stem}") } else { format!("Relink {stem}") };
        self.state.document.edit(&label, |shot, selection| {
            let name = free_name(shot, &stem);
            let segment = Segment::File(FileSegment { file: file.clone(), ..FileSegment::default() });
            match (import, active.and_then(|name| shot.find_mut(&name))) {
                (Import::Relink { file: old, .. }, _) => {
                    return shot.relink(|named| if named == old { file.clone() } else { named.to_owned() });
                }
                (Import::New(ImportKind::Skin), ball) => {
                    if let Some(Body::Ball { file: worn, clip, .. }) = ball.map(|ball| &mut ball.body) {
                        (*worn, *clip) = (Some(file), None);
                    }
                    return;
                }
                (Import::New(ImportKind::Motion), Some(object)) => {
                    return (object.path, object.stick) = (vec![segment], false);
                }
                (Import::New(ImportKind::Motion), None) => {
                    let mut ball = templates::object(shot, BodyKind::Ball, None);
                    (ball.name, ball.path, ball.stick, ball.ground) = (name.clone(), vec![segment], false, Vec::new());
                    shot.objects.push(ball);
                }
                (Import::New(ImportKind::Model), _) => {
                    let mut object = templates::object(shot, BodyKind::Model, None);
                    object.name.clone_from(&name);
                    object.body = Body::Model { file, forward: Forward::default(), scale: None, clip: None };
                    shot.objects.push(object);
                }
                (Import::New(ImportKind::Set), _) => {
                    let set = Set { name: name.clone(), file: Some(file), ..Set::default() };
                    if can_be_ground { sets::add(shot, set) } else { shot.sets.push(set) }
                }
            }
            if hides_floor && matches!(import, Import::New(ImportKind::Set)) {
                shot.objects.iter_mut().for_each(|object| leave_floor(object, &name));
            }
            *selection = Item::whole(&name).into();
        });
        if matches!(import, Import::New(kind) if *kind != ImportKind::Skin) {
            self.state.baker.update(self.state.document.shot());
            self.state.baker.wait(std::time::Duration::MAX);
            self.viewport.frame_all();
        }
        Ok(())
    }
}
