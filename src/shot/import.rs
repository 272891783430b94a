//! The parts of a shot that name other files, and how those names follow the shot's own.

use super::check::{SIZES, number, within};
use super::{Body, Interpolation, Object, Segment, Shot, is_default};
use crate::disk;
use crate::error::{Error, Locate, Result};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use std::path::Path;

/// Motion from a CSV, a `.chan` or a node of a glTF file. Time 0 is the shot's first frame.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct FileSegment {
    /// Relative to the shot.
    pub file: String,
    /// A glTF's node, or a name in a CSV's "object" column. It is needed if the file has several.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub node: Option<String>,
    /// A glTF's clip. By default, the one that moves the node.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub clip: Option<Clip>,
    /// When it takes over. By default, where the file's motion starts.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub frame: Option<f64>,
    /// Plays the file this many frames later.
    #[serde(default, skip_serializing_if = "is_default")]
    pub delay: f64,
    /// The metres in one of the file's units. By default 1, or the unit that a CSV's headings name.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub scale: Option<f64>,
    /// The axis that is up in the file.
    #[serde(default, skip_serializing_if = "is_default")]
    pub up: UpAxis,
    /// How rows are joined. By default with straight lines, and a glTF's keys as it says.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub interpolation: Option<Interpolation>,
    /// The column to go by, where a CSV has both. By default, its frames.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub clock: Option<Clock>,
}

impl FileSegment {
    pub(super) fn validate(&self) -> Result<()> {
        file_name(&self.file)?;
        number(self.delay).at("delay")?;
        self.scale.map_or(Ok(()), |scale| within(scale, SIZES)).at("scale")
    }
}

/// The axis that is up in a file. Both are right-handed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub(crate) enum UpAxis {
    /// As in glTF, Maya and Nuke.
    #[default]
    #[serde(alias = "Y")]
    Y,
    /// As in Blender and 3ds Max.
    #[serde(alias = "Z")]
    Z,
}

/// A column that says when each row is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Clock {
    /// The shot's own frame numbers.
    Frame,
    /// Seconds from the shot's first frame.
    Time,
}

/// One of a glTF's animations: its name, its place in the list from 0, or false for none.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(untagged)]
pub(crate) enum Clip {
    Name(String),
    Index(usize),
    Plays(bool),
}

/// The way that a model faces in its own file.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub(crate) enum Forward {
    #[serde(rename = "+x", alias = "x", alias = "+X", alias = "X")]
    PlusX,
    #[serde(rename = "-x", alias = "-X")]
    MinusX,
    #[serde(rename = "+y", alias = "y", alias = "+Y", alias = "Y")]
    PlusY,
    #[serde(rename = "-y", alias = "-Y")]
    MinusY,
    #[default]
    #[serde(rename = "+z", alias = "z", alias = "+Z", alias = "Z")]
    PlusZ,
    #[serde(rename = "-z", alias = "-Z")]
    MinusZ,
}

/// What a shot wants from a file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum FileUse {
    Model,
    Motion,
}

fn is_remote(file: &str) -> bool {
    file.contains("://")
}

pub(super) fn file_name(file: &str) -> Result<()> {
    let error = if file.trim().is_empty() {
        Error::new("it names no file").with_remedy("Give a path, relative to the shot")
    } else if is_remote(file) {
        Error::new(format!("\"{file:.200}\" is a remote address, and only local files are read"))
            .with_remedy("Put the file beside the shot")
    } else {
        return Ok(());
    };
    Err(error.at("file"))
}

impl Object {
    /// The files that its body and its path name.
    pub fn files(&self) -> impl Iterator<Item = (&String, FileUse)> {
        let worn = match &self.body {
            Body::Ball { file, .. } => file.as_ref(),
            Body::Model { file, .. } => Some(file),
            _ => None,
        };
        let followed = self.path.iter().filter_map(|segment| match segment {
            Segment::File(segment) => Some((&segment.file, FileUse::Motion)),
            _ => None,
        });
        worn.map(|file| (file, FileUse::Model)).into_iter().chain(followed)
    }
}

impl Shot {
    /// Each file that it names, as often as it does.
    pub(crate) fn files(&self) -> impl Iterator<Item = (&String, FileUse)> {
        let sets = self.sets.iter().filter_map(|set| Some((set.file.as_ref()?, FileUse::Model)));
        sets.chain(self.objects.iter().flat_map(Object::files)).filter(|(file, _)| file_name(file).is_ok())
    }

    /// Replaces the name of each file by what `change` makes of it.
    pub(crate) fn relink(&mut self, change: impl Fn(&str) -> String) {
        let mut files: Vec<&mut String> = self.sets.iter_mut().filter_map(|set| set.file.as_mut()).collect();
        for object in &mut self.objects {
            if let Body::Ball { file: Some(file), .. } | Body::Model { file, .. } = &mut object.body {
                files.push(file);
            }
            for segment in &mut object.path {
                if let Segment::File(segment) = segment {
                    files.push(&mut segment.file);
                }
            }
        }
        files.into_iter().filter(|file| file_name(file).is_ok()).for_each(|file| *file = change(file));
    }

    /// In memory a shot names its files in full, so that it can be saved anywhere.
    pub(super) fn resolve_files(&mut self, own: &Path) {
        let folder = disk::folder_of(own);
        self.relink(|file| disk::resolve(&folder, file));
    }

    pub(super) fn with_files_relative_to(&self, own: &Path) -> Self {
        let (mut shot, folder) = (self.clone(), disk::folder_of(own));
        shot.relink(|file| disk::relative(&folder, Path::new(file)));
        shot
    }
}
