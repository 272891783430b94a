//! The files that a shot names, read into memory. This is the only part of a bake that touches the disk.

use crate::disk;
use crate::error::{Error, Result};
use crate::formats::gltf::{Container, Model};
use crate::formats::{Waypoints, chan, waypoints};
use crate::shot::{FileUse, Shot};
use glam::DVec3;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::SystemTime;

/// What a file holds.
pub(crate) enum Content {
    Model(Arc<Model>),
    Rows(Waypoints),
}

/// What shows that a file has changed. `None` if it is not there.
type Stamp = Option<(Option<SystemTime>, u64)>;

fn stamp(path: &Path) -> Stamp {
    path.metadata().ok().map(|file| (file.modified().ok(), file.len()))
}

/// One file as it was when it was read.
pub(crate) struct Asset {
    content: Result<Content>,
    /// Of the file and its side files.
    stamps: Vec<(PathBuf, Stamp)>,
}

impl Asset {
    fn read(path: &Path, usage: FileUse) -> Self {
        let mut stamps = vec![(path.to_owned(), stamp(path))];
        let content = match disk::ending(path).as_str() {
            _ if path.exists() && !path.is_file() => Err(Error::new("it is not an ordinary file")),
            _ if usage == FileUse::Model || Container::of(path).is_some() => Model::open(path).map(|model| {
                stamps.extend(model.document.side_files.iter().map(|file| (file.clone(), stamp(file))));
                Content::Model(Arc::new(model))
            }),
            "chan" => chan::read(path)
                .map(|rows| Content::Rows(Waypoints { objects: vec![(String::new(), rows)], unit: Ok(DVec3::ONE) })),
            _ => waypoints::read(path).map(Content::Rows),
        };
        if content.is_err() {
            // A side file that was missing, or half written, changes its folder when it comes.
            let folder = disk::folder_of(path);
            stamps.push((folder.clone(), stamp(&folder)));
        }
        Self { content: content.map_err(|error| error.in_file(path)), stamps }
    }

    fn is_stale(&self) -> bool {
        self.stamps.iter().any(|(path, then)| stamp(path) != *then)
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

impl Shot {
    /// Every file that baking it would read, whether or not that exists. glTF files are read, to find their side files.
    pub fn dependencies(&self) -> Vec<PathBuf> {
        let assets = Assets::load(self, None);
        assets
            .0
            .values()
            .flat_map(|asset| &asset.stamps)
            .map(|(path, _)| path.clone())
            .filter(|path| !path.is_dir())
            .collect()
    }
}
