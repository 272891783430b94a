//! What a file is wanted for in the shot.

use crate::edit::import::ImportKind;
use crate::shot::FileUse;

#[derive(Clone)]
pub(crate) enum Import {
    New(ImportKind),
    /// In place of this file, wherever the shot names it.
    Relink {
        file: String,
        usage: FileUse,
    },
}

impl Import {
    pub fn title(&self) -> &'static str {
        match self {
            Self::New(ImportKind::Set) => "Import a set",
            Self::New(ImportKind::Model) => "Import a model",
            Self::New(ImportKind::Motion) => "Import a path",
            Self::New(ImportKind::Camera) => "Import a camera",
            Self::New(ImportKind::Skin) => "Choose a model for the ball",
            Self::New(ImportKind::Texture) => "Choose a picture to wrap the ball in",
            Self::New(ImportKind::Logo) => "Choose a logo for the ball",
            Self::New(ImportKind::Picture | ImportKind::Pour) => "Choose a picture for them to settle into",
            Self::Relink { .. } => "Choose the file to use instead",
        }
    }

    pub fn usage(&self) -> FileUse {
        match self {
            Self::New(ImportKind::Set | ImportKind::Model | ImportKind::Skin) => FileUse::Model,
            Self::New(ImportKind::Motion | ImportKind::Camera) => FileUse::Motion,
            Self::New(ImportKind::Texture | ImportKind::Logo | ImportKind::Picture | ImportKind::Pour) => {
                FileUse::Image
            }
            Self::Relink { usage, .. } => *usage,
        }
    }

    pub fn extensions(&self) -> Vec<&'static str> {
        match self.usage() {
            FileUse::Model => vec!["glb", "gltf"],
            FileUse::Motion => vec!["csv", "tsv", "txt", "chan", "glb", "gltf"],
            FileUse::Image => vec!["png", "jpg", "jpeg"],
            FileUse::Take => vec!["take"],
        }
    }
}
