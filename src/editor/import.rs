//! Bringing other files into the shot, and pointing it at another when one has gone.

use super::Editor;
use super::dialogs::Purpose;
use super::edit::objects::free_name;
use super::edit::templates::{self, BodyKind};
use super::edit::{ShotExt, sets};
use super::selection::Item;
use crate::Result;
use crate::disk;
use crate::formats::gltf::Model;
use crate::shot::{Body, FileSegment, Forward, Segment, Set};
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

impl Editor {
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
        let can_be_ground = model.is_some_and(|model| model.can_be_ground());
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
