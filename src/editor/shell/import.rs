//! Taking a file that is chosen or dropped, to bring into the shot or to replace one that has gone.

use super::app::Editor;
use crate::assets::Content;
use crate::edit::import::{self, ImportKind};
use crate::edit::tracked::TrackedFile;
use crate::editor::document::{Import, file_name};
use crate::editor::panels::dialogs::Leaving;
use crate::editor::panels::dialogs::{Dialog, Purpose, TrackedImport};
use crate::formats::Waypoints;
use crate::shot::{Body, FileSegment, FileUse, Object};
use crate::{Result, disk};
use std::path::Path;

impl Editor {
    /// A dropped path or picture joins the shot, and anything else is opened.
    /// A glTF dropped on work in progress could be either, so it asks.
    pub(super) fn take_dropped_file(&mut self) {
        let dropped = self.ctx.input(|input| input.raw.dropped_files.first().map(|file| file.path().to_owned()));
        let Some(file) = dropped.filter(|_| self.dialog.is_none()) else { return };
        let (document, name) = (&self.workspace.document, file_name(&file));
        let (is_shot, is_work) =
            (document.as_shot().is_some(), document.file().is_some() || document.has_unsaved_changes());
        self.dropped = file;
        let is = |kind| is_shot && Import::New(kind).extensions().contains(&&*disk::extension(&self.dropped));
        let is_on_ball = matches!(
            self.workspace.shot_view().and_then(|it| it.active_object()),
            Some(Object { body: Body::Ball { .. }, .. })
        );
        match [ImportKind::Model, ImportKind::Motion, ImportKind::Logo].into_iter().find(|kind| is(*kind)) {
            Some(ImportKind::Model) if is_work => self.dialog = Some(Dialog::Dropped(name)),
            Some(ImportKind::Logo) if !is_on_ball => {
                self.notices.warn("Select a ball, and drop the picture again to make it that ball's logo.")
            }
            Some(kind @ (ImportKind::Motion | ImportKind::Logo)) => self.import_dropped(kind),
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
        let file = disk::resolve(&disk::folder_of(path), &file_name(path));
        // A file that cannot be used is refused here, while another can still be chosen.
        let content = match import.usage() {
            usage @ (FileUse::Model | FileUse::Image | FileUse::Take) => Some(Content::open(path, usage)?),
            // A fault in a row is shown in the inspector, until the file is fixed.
            FileUse::Motion => disk::read(path, u64::MAX - 1).map(|_| Content::open(path, FileUse::Motion).ok())?,
        };
        match (import, content) {
            (&Import::New(kind), Some(Content::Rows(waypoints))) => self.import_rows(path, kind, file, waypoints),
            (_, content) => self.bring_in(path, import, FileSegment::new(file), content),
        }
        Ok(())
    }

    fn import_rows(&mut self, path: &Path, kind: ImportKind, file: String, waypoints: Waypoints) {
        let moved = self.workspace.shot_view().and_then(|view| view.active_object()).map(|object| object.name.clone());
        let Some(tracked) = TrackedFile::new(self.shot(), file.clone(), waypoints, moved.as_deref()) else {
            return self.bring_in(path, &Import::New(kind), FileSegment::new(file), None);
        };
        let import = TrackedImport { path: path.to_owned(), kind, file: tracked };
        match import.file.needs_asking() {
            true => self.dialog = Some(Dialog::Tracked(import)),
            false => self.import_tracked(import),
        }
    }

    pub(super) fn import_tracked(&mut self, TrackedImport { path, kind, file }: TrackedImport) {
        self.bring_in(&path, &Import::New(kind), file.segment, Some(Content::Rows(file.waypoints)));
    }

    /// `segment` names the file, and says how to play it if it is a path.
    fn bring_in(&mut self, path: &Path, import: &Import, segment: FileSegment, content: Option<Content>) {
        let stem = path.file_stem().unwrap_or_default().to_string_lossy();
        let had_floor = self.shot().has_floor();
        let bake = self.workspace.shot_view().and_then(|view| view.bake.cloned());
        match import {
            Import::New(kind) => self.workspace.edit(&format!("Import {stem}"), |shot, selection| {
                import::add(shot, selection, *kind, (segment, &stem), content.as_ref(), bake.as_ref());
            }),
            Import::Relink { file: old, .. } => self.workspace.edit(&format!("Relink {stem}"), |shot, _| {
                shot.relink(|named| if named == old { segment.file.clone() } else { named.to_owned() });
            }),
        };
        if had_floor && !self.shot().has_floor() {
            self.notices.tell(format!("{stem} dips below the floor, so the shot's floor is now off."));
        }
        if matches!(import, Import::New(ImportKind::Pour)) {
            // Its bake takes too long to wait for.
            self.shot().sets.last().map(|tank| tank.name.clone()).into_iter().for_each(|it| self.viewport.go_to(&it));
        } else if matches!(import, Import::New(kind) if *kind != ImportKind::Skin && import.usage() != FileUse::Image) {
            self.workspace.update(true);
            self.viewport.frame_all();
        }
    }
}
