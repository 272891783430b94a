//! File names: extensions, folders and relative paths.

use std::fs;
use std::path::{Component, Path, PathBuf};

/// A file's extension, in lower case and with no dot.
pub(crate) fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

/// The folder that a file is in, or would be in, named in full.
pub(crate) fn folder_of(file: &Path) -> PathBuf {
    let file = std::path::absolute(file).unwrap_or_else(|_| file.to_owned());
    let folder = file.parent().unwrap_or(&file);
    // On Windows a canonical path has a prefix with which it can no longer be joined to others.
    fs::canonicalize(folder).ok().filter(|_| cfg!(unix)).unwrap_or_else(|| folder.to_owned())
}

/// A file's full name with every link followed, even if the file at the end of them is not there yet.
pub(super) fn real_name(file: &Path) -> PathBuf {
    // More than this are taken for a circle.
    const MOST_LINKS: usize = 40;
    let follow = |link: &PathBuf| Some(folder_of(link).join(fs::read_link(link).ok()?));
    let file = std::iter::successors(Some(file.to_owned()), follow).take(MOST_LINKS).last().unwrap_or_default();
    fs::canonicalize(&file).unwrap_or_else(|_| {
        let folder = folder_of(&file);
        fs::canonicalize(&folder).unwrap_or(folder).join(file.file_name().unwrap_or_default())
    })
}

/// The full name of a file that is named from `folder`, with either kind of slash.
pub(crate) fn resolve(folder: &Path, file: &str) -> String {
    let mut path = folder.to_owned();
    for step in Path::new(&file.replace('\\', "/")).components() {
        match step {
            Component::CurDir => {}
            Component::ParentDir if !path.is_symlink() && path.file_name().is_some() => _ = path.pop(),
            step => path.push(step),
        }
    }
    path.to_string_lossy().into_owned()
}

/// The relative path from `folder` to `file`, with forward slashes. On another drive, the file's full name.
pub(crate) fn relative(folder: &Path, file: &Path) -> String {
    let file = std::path::absolute(file).unwrap_or_else(|_| file.to_owned());
    let shared = folder.components().zip(file.components()).take_while(|(a, b)| a == b).count();
    if shared == 0 {
        return file.to_string_lossy().into_owned();
    }
    let up = folder.components().skip(shared).map(|_| "..".into());
    up.chain(file.iter().skip(shared).map(|step| step.to_string_lossy())).collect::<Vec<_>>().join("/")
}

/// The file's name without its file extension, which for a shot is `.trundle.json`.
pub(crate) fn document_name(file: &Path) -> String {
    file.file_stem().unwrap_or_default().to_string_lossy().trim_end_matches(".trundle").to_owned()
}
