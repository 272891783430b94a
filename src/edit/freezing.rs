//! Freezing a shot's simulated motion in a file beside it, and freeing it again.

use crate::bake::{self, Bake};
use crate::disk;
use crate::error::{Error, Result, Setting};
use crate::limits::{MEGABYTE, TAKE_BYTES};
use crate::readable::size_text;
use crate::shot::Shot;
use crate::take::{Take, checksum};
use serde::Serialize;
use std::fmt;
use std::path::{Path, PathBuf};

/// What [`freeze`] stored.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct FreezeReport {
    /// The take's file.
    pub file: PathBuf,
    /// Its size.
    pub bytes: u64,
    /// The last of the scene's frames that it holds.
    pub until: f64,
    /// The names of the objects in it.
    pub objects: Vec<String>,
}

impl fmt::Display for FreezeReport {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.objects[..] {
            [only] => write!(f, "Froze \"{only}\"")?,
            many => write!(f, "Froze {} objects", many.len())?,
        }
        let name = self.file.file_name().unwrap_or_default().display();
        write!(f, " up to frame {} in {name}, {}. Keep that file with the shot.", self.until, size_text(self.bytes))
    }
}

/// Stores a shot's throws, props and pool, up to a frame of the scene or else to its end, so that no edit and no later release
/// changes them. After that frame the simulation carries on from the stored state.
///
/// The take is written beside `shot_file` and named in [`Shot::frozen`]. The shot itself is not saved. What was frozen
/// already stays as it is, up to `until`. Each take gets a name of its own, so none is ever replaced.
///
/// ```
/// use trundle::{Shot, edit};
///
/// let folder = tempfile::tempdir().unwrap();
/// let mut shot = Shot::example("throw")?;
/// let approved = trundle::bake(&shot)?;
/// edit::freeze(&mut shot, &approved, folder.path().join("lob.trundle.json"), Some(20.0))?;
///
/// shot.gravity = 1.62;
/// let edited = trundle::bake(&shot)?;
/// let moved = |frame| edited.object("Ball").unwrap().pose(frame).position - approved.object("Ball").unwrap().pose(frame).position;
/// assert!(moved(20.0).length() < 1e-7 && moved(30.0).length() > 0.01);
/// # Ok::<(), trundle::Error>(())
/// ```
pub fn freeze(shot: &mut Shot, bake: &Bake, shot_file: impl AsRef<Path>, until: Option<f64>) -> Result<FreezeReport> {
    let bake = bake::rebake(shot, Some(bake))?.or_first_failure()?;
    let [first, last] = bake.freezable_frames();
    let until = until.unwrap_or(last) + 0.0;
    if !(first..=last).contains(&until) {
        let error = Error::new(format!("frame {until} is not in the shot"));
        return Err(error.with_remedy(format!("Freeze up to a frame from {first} to {last}")).about(Setting::Until));
    }
    let take = bake.record(until)?;
    if take.objects.is_empty() {
        let error = Error::new(format!(
            "nothing is thrown, falls or plays pool by frame {until}, so there is nothing to freeze"
        ));
        return Err(error.with_remedy("Keys, splines and rigs change only when they are edited"));
    }
    let bytes = take.to_bytes();
    if bytes.len() as u64 > TAKE_BYTES {
        let error = Error::limit(format!("the take would be larger than the limit of {} MB", TAKE_BYTES / MEGABYTE));
        return Err(error.with_remedy("Freeze fewer frames, or split the shot"));
    }
    // A take that could not be read must never stand in for the motion.
    Take::from_bytes(&bytes).map_err(|error| error.with_remedy("Freeze fewer frames, or check the shot's units"))?;
    let file = store(&bytes, shot_file.as_ref())?;
    keep_what_was_found(shot, &bake);
    unfreeze(shot);
    shot.frozen = Some(file.to_string_lossy().into_owned());
    let objects = take.objects.iter().map(|object| object.name.clone()).collect();
    Ok(FreezeReport { file, bytes: bytes.len() as u64, until, objects })
}

/// Nothing is sought for a frozen launch, so the bats' keys and the nudges that go with it must be in the shot.
fn keep_what_was_found(shot: &mut Shot, bake: &Bake) {
    bake.write_amendments(shot);
    for object in &mut shot.objects {
        let launches = bake.unwarped(&object.name).into_iter().flat_map(|baked| &baked.motion.launches);
        for found in launches.filter(|found| found.was_sought && !found.nudges().is_empty()) {
            object.path[found.segment].throw_mut().into_iter().for_each(|throw| found.write_into(throw));
        }
    }
}

/// Frees a shot's motion, and gives the file of the take that it had. That is left on the disk.
pub fn unfreeze(shot: &mut Shot) -> Option<String> {
    shot.frozen_names = Default::default();
    shot.frozen.take()
}

/// Writes a take under a name that comes from its contents. A file of that name is either the same take, or is left alone.
fn store(bytes: &[u8], shot_file: &Path) -> Result<PathBuf> {
    let stem = format!("{}.{:08x}", disk::document_name(shot_file), checksum(bytes) >> 32);
    let (folder, mut suffix) = (disk::folder_of(shot_file), String::new());
    let mut tries = 1;
    loop {
        let file = folder.join(format!("{stem}{suffix}.take"));
        if file.symlink_metadata().is_err() {
            return disk::write(&file, |writer| writer.write_all(bytes)).map(|_| file);
        }
        if disk::read_ordinary(&file, TAKE_BYTES).is_ok_and(|held| held == bytes) {
            return Ok(file);
        }
        tries += 1;
        suffix = format!("-{tries}");
    }
}
