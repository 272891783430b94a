//! Files: their names, reading them within a limit, and writing them whole or not at all.

mod names;
mod read;
mod write;

pub(crate) use names::{ending, folder_of, relative, resolve};
pub(crate) use read::{Stamp, decode, read};
pub(crate) use write::{Draft, write};

use crate::error::Error;
use std::io::{self, ErrorKind};
use std::path::Path;

fn failure(path: &Path, doing: &str, error: &io::Error) -> Error {
    let (cause, remedy) = match error.kind() {
        ErrorKind::NotFound if doing == "read" => ("there is no such file", "Check its name and folder"),
        ErrorKind::NotFound | ErrorKind::NotADirectory => {
            ("its folder does not exist", "Create the folder, or choose another")
        }
        ErrorKind::IsADirectory => ("it is a folder", "Name a file"),
        ErrorKind::PermissionDenied | ErrorKind::ReadOnlyFilesystem => {
            ("permission is denied", "Check the permissions of the file and its folder")
        }
        ErrorKind::StorageFull | ErrorKind::QuotaExceeded => {
            ("the disk is full", "Free some space, or choose another disk")
        }
        _ => return Error::new(format!("cannot {doing} it: {error}")).in_file(path),
    };
    Error::new(format!("cannot {doing} it: {cause}")).with_remedy(remedy).in_file(path)
}
