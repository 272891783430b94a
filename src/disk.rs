//! Reading files within a limit, and writing them whole or not at all.

use crate::error::{Error, Result};
use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};
use std::fs::{self, File};
use std::io::{self, BufWriter, ErrorKind, Read, Write};
use std::path::{Component, Path, PathBuf};

pub(crate) const MEGABYTE: u64 = 1 << 20;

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

/// Reads a whole file of at most `limit` bytes.
pub(crate) fn read(path: &Path, limit: u64) -> Result<Vec<u8>> {
    let failed = |error| failure(path, "read", &error);
    let too_big = || Error::new(format!("it is larger than the limit of {} MB", limit / MEGABYTE)).in_file(path);
    let file = File::open(path).map_err(failed)?;
    let size = file.metadata().map_err(failed)?.len();
    if size > limit {
        return Err(too_big());
    }
    // A pipe or a device does not know its size.
    let mut bytes = Vec::with_capacity(size as usize);
    file.take(limit + 1).read_to_end(&mut bytes).map_err(failed)?;
    if bytes.len() as u64 > limit {
        return Err(too_big());
    }
    if bytes.starts_with(b"version https://git-lfs") {
        let pointer = Error::new("it is a Git LFS pointer, not the file itself");
        return Err(pointer.with_remedy("Run `git lfs pull`").in_file(path));
    }
    Ok(bytes)
}

/// Decodes UTF-8 or UTF-16, with or without a byte-order mark, or else Windows' Western code page.
pub(crate) fn decode(bytes: &[u8]) -> String {
    let encoding: &Encoding = match bytes {
        [0, 1..=255, ..] => UTF_16BE,
        [1..=255, 0, ..] => UTF_16LE,
        _ if str::from_utf8(bytes).is_ok() => UTF_8,
        _ => WINDOWS_1252,
    };
    // A byte-order mark overrides the guess.
    encoding.decode(bytes).0.into_owned()
}

/// A file's ending, in lower case.
pub(crate) fn ending(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

/// The folder that a file is in, or would be in, named in full.
pub(crate) fn folder_of(file: &Path) -> PathBuf {
    let file = std::path::absolute(file).unwrap_or_else(|_| file.to_owned());
    let folder = file.parent().unwrap_or(&file);
    // On Windows a canonical path has a prefix with which it can no longer be joined to others.
    fs::canonicalize(folder).ok().filter(|_| cfg!(unix)).unwrap_or_else(|| folder.to_owned())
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

/// The way from `folder` to `file`, with forward slashes. On another drive, the file's full name.
pub(crate) fn relative(folder: &Path, file: &Path) -> String {
    let file = std::path::absolute(file).unwrap_or_else(|_| file.to_owned());
    let shared = folder.components().zip(file.components()).take_while(|(a, b)| a == b).count();
    if shared == 0 {
        return file.to_string_lossy().into_owned();
    }
    let up = folder.components().skip(shared).map(|_| "..".into());
    up.chain(file.iter().skip(shared).map(|step| step.to_string_lossy())).collect::<Vec<_>>().join("/")
}

/// Replaces the file with what `fill` writes, and returns its size. On any failure the old file stays as it was.
pub(crate) fn write(path: &Path, fill: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<u64> {
    let draft = Draft::new(path)?;
    draft.fill(fill)?;
    draft.commit()
}

/// A hidden file beside the one that it is to replace. If it is dropped before that, it is removed.
pub(crate) struct Draft {
    file: tempfile::TempPath,
    /// The name as it was given, and with links followed.
    named: std::path::PathBuf,
    target: std::path::PathBuf,
}

impl Draft {
    pub fn new(path: &Path) -> Result<Self> {
        Self::create(path).map_err(|error| failure(path, "write", &error))
    }

    fn create(named: &Path) -> io::Result<Self> {
        // A link stays a link, and the file that it names is replaced.
        let target = fs::canonicalize(named).unwrap_or_else(|_| named.to_owned());
        let old = fs::metadata(&target).ok();
        match &old {
            Some(old) if old.is_dir() => return Err(ErrorKind::IsADirectory.into()),
            Some(old) if !old.is_file() => return Err(io::Error::other("it is not an ordinary file")),
            Some(old) if old.permissions().readonly() => return Err(ErrorKind::PermissionDenied.into()),
            _ => {}
        }
        let folder = target.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
        // Created this way it has a new file's usual permissions, not a temporary file's private ones.
        let draft = tempfile::Builder::new().prefix(".trundle-").make_in(folder, |path| File::create_new(path))?;
        if let Some(old) = old {
            draft.as_file().set_permissions(old.permissions())?;
        }
        Ok(Self { file: draft.into_temp_path(), named: named.to_owned(), target })
    }

    pub fn path(&self) -> &Path {
        &self.file
    }

    pub fn failed(&self, error: &io::Error) -> Error {
        failure(&self.named, "write", error)
    }

    pub fn fill(&self, fill: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
        let write = |file: File| {
            let mut writer = BufWriter::with_capacity(1 << 16, file);
            fill(&mut writer)?;
            writer.into_inner()?.sync_data()
        };
        File::create(&self.file).and_then(write).map_err(|error| self.failed(&error))
    }

    /// Puts it in the old file's place, and returns its size.
    pub fn commit(self) -> Result<u64> {
        let size = fs::metadata(&self.file).map_err(|error| self.failed(&error))?.len();
        self.file.persist(&self.target).map_err(|error| failure(&self.named, "write", &error.error))?;
        Ok(size)
    }
}

/// A file's size, as people say it.
pub(crate) fn size_text(bytes: u64) -> String {
    match bytes {
        ..1_000_000 => format!("{:.1} kB", bytes as f64 / 1e3),
        _ => format!("{:.1} MB", bytes as f64 / 1e6),
    }
}
