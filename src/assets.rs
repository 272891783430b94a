//! The files that a shot names, read into memory. This is the only part of a bake that touches the disk.

use crate::disk::{self, Stamp};
use crate::error::{Error, Result};
use crate::formats::gltf::{Container, Model};
use crate::formats::{Waypoints, chan, waypoints};
use crate::shot::{FileUse, Shot};
use glam::DVec3;
use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

/// What a file holds.
pub(crate) enum Content {
    Model(Arc<Model>),
    Rows(Waypoints),
}

/// One file as it was when it was read.
pub(crate) struct Asset {
    content: Result<Content>,
    /// Of the file and its side files.
    stamps: Vec<Stamp>,
}

impl Asset {
    fn read(path: &Path, usage: FileUse) -> Self {
        let mut stamps = vec![Stamp::of(path)];
        let content = match disk::ending(path).as_str() {
            _ if path.exists() && !path.is_file() => Err(Error::new("it is not an ordinary file")),
            _ if usage == FileUse::Model || Container::of(path).is_some() => Model::open(path).map(|model| {
                stamps.extend(model.document.side_files.iter().map(|file| Stamp::of(file)));
                Content::Model(Arc::new(model))
            }),
            "chan" => chan::read(path)
                .map(|rows| Content::Rows(Waypoints { objects: vec![(String::new(), rows)], unit: Ok(DVec3::ONE) })),
            _ => waypoints::read(path).map(Content::Rows),
        };
        if content.is_err() {
            // A side file that was missing, or half written, changes its folder when it comes.
            stamps.push(Stamp::of(&disk::folder_of(path)));
        }
        Self { content: content.map_err(|error| error.in_file(path)), stamps }
    }

    fn is_stale(&self) -> bool {
        self.stamps.iter().any(Stamp::is_stale)
    }

    pub fn content(&self) -> Result<&Content> {
        self.content.as_ref().map_err(|error| error.clone().nested().at("file"))
    }
}

/// Every file that a shot names, or the reason why it could not be read.
#[derive(Clone, Default)]
pub(crate) struct Assets(BTreeMap<String, Arc<Asset>>);

impl Assets {
    /// Reads the files of `shot`. Those that have not changed since they were read for `earlier` are kept.
    pub fn load(shot: &Shot, earlier: Option<&Self>) -> Self {
        let mut assets = Self::default();
        for (file, usage) in shot.files() {
            let kept = || earlier?.0.get(file).filter(|asset| !asset.is_stale()).cloned();
            let read = || kept().unwrap_or_else(|| Arc::new(Asset::read(Path::new(file), usage)));
            assets.0.entry(file.clone()).or_insert_with(read);
        }
        assets
    }

    /// Whether a file has changed since it was read.
    pub fn is_stale(&self) -> bool {
        self.0.values().any(|asset| asset.is_stale())
    }

    /// Of every file, as it was when it was read.
    pub fn stamps(&self) -> impl Iterator<Item = &Stamp> {
        self.0.values().flat_map(|asset| &asset.stamps)
    }

    pub fn get(&self, file: &str) -> Result<&Arc<Asset>> {
        self.0.get(file).ok_or_else(|| Error::new(format!("{file} has not been read")))
    }

    pub fn model(&self, file: &str) -> Result<Arc<Model>> {
        match self.get(file)?.content()? {
            Content::Model(model) => Ok(model.clone()),
            Content::Rows(_) => Err(Error::new(format!("{file} is not a glTF file")).at("file")),
        }
    }

    pub fn models(&self) -> impl Iterator<Item = Arc<Model>> {
        self.0.keys().filter_map(|file| self.model(file).ok())
    }
}
