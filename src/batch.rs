//! Keeps the exports of several shots off each other's inputs.

use crate::assets::{AssetSource, LoadedAssets};
use crate::disk::{self, Inputs, Stamp};
use crate::error::Result;
use crate::limits::SHOT_BYTES;
use crate::shot::Shot;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

/// The files that a batch of shots reads: the shots, their sets, models and paths, and a glTF's buffers and images.
///
/// An [export](crate::Bake::export) refuses its own bake's inputs. This knows those of the other shots too.
///
/// ```
/// let mut inputs = trundle::BatchInputs::default();
/// inputs.read(["examples/curve.trundle.json", "examples/ramp.trundle.json"]);
/// assert!(inputs.check_output("ramp.glb").is_ok());
/// assert!(inputs.check_output("examples/../examples/ramp.trundle.json").is_err());
/// ```
#[derive(Clone, Debug, Default)]
pub struct BatchInputs {
    by_shot: BTreeMap<PathBuf, Vec<Stamp>>,
    all: Inputs,
}

impl BatchInputs {
    /// Makes these shot files the batch. Only those that have changed since the call before are read again.
    ///
    /// A shot that cannot be baked still counts, and so does a file that it names which is not there yet.
    pub fn read(&mut self, shots: impl IntoIterator<Item = impl AsRef<Path>>) {
        let Self { by_shot: mut known, .. } = std::mem::take(self);
        let mut last_loaded = LoadedAssets::default();
        for shot in shots {
            let shot = shot.as_ref();
            let kept = known.remove(shot).filter(|stamps| stamps.iter().all(|stamp| *stamp == stamp.renewed()));
            let stamps = kept.unwrap_or_else(|| inputs_of(shot, &mut last_loaded));
            self.all.add(&shot.to_string_lossy(), stamps.iter().map(Stamp::path));
            self.by_shot.insert(shot.to_owned(), stamps);
        }
    }

    /// Refuses an output that is one of them, by any spelling of its name.
    pub fn check_output(&self, output: impl AsRef<Path>) -> Result<()> {
        self.all.check_output(output.as_ref())
    }
}

/// Neighbouring shots tend to share their sets, so those in `last_loaded` are not parsed again.
fn inputs_of(file: &Path, last_loaded: &mut LoadedAssets) -> Vec<Stamp> {
    let mut stamps = vec![Stamp::of(file)];
    // A pipe can be read only once, and that is left for the bake.
    if !file.is_file() {
        return stamps;
    }
    match Shot::open_unchecked(file) {
        Ok(shot) => {
            *last_loaded = LoadedAssets::load(&shot, &AssetSource::Disk, Some(last_loaded));
            stamps.extend(last_loaded.stamps().cloned());
        }
        Err(_) => stamps.extend(quoted_files(file).iter().map(|named| Stamp::of(named))),
    }
    stamps
}

/// Whatever looks like a file's name in a shot that cannot be parsed, as after a typing slip or a merge.
fn quoted_files(shot: &Path) -> Vec<PathBuf> {
    let (text, folder) = (disk::decode(&disk::read(shot, SHOT_BYTES).unwrap_or_default()), disk::folder_of(shot));
    let is_file = |name: &&str| matches!(&*disk::extension(Path::new(name)), "glb" | "gltf" | "csv" | "chan");
    let unescaped = |name| serde_json::from_str(&format!("\"{name}\"")).unwrap_or_else(|_| String::from(name));
    text.split('"').filter(is_file).map(|name| disk::resolve(&folder, &unescaped(name)).into()).collect()
}
