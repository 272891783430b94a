//! Notices when a shot needs to be baked again.

use crate::assets::{AssetSource, LoadedAssets};
use crate::bake::{Bake, bake_loaded};
use crate::cancel::Cancel;
use crate::disk::Stamp;
use crate::error::Result;
use crate::shot::Shot;
use std::path::PathBuf;

/// A shot file, and the state of every file that its last bake read.
///
/// It is polled, because that also works on the network drives where shots tend to live.
///
/// ```
/// # let folder = tempfile::tempdir()?;
/// # let file = folder.path().join("shot.trundle.json");
/// trundle::Shot::example("curve")?.save(&file)?;
/// let mut watch = trundle::Watch::new(&file);
/// assert!(watch.is_due());
/// watch.bake()?;
/// assert!(!watch.is_due());
///
/// trundle::Shot::example("ramp")?.save(&file)?;
/// while !watch.is_due() {
///     std::thread::sleep(std::time::Duration::from_millis(200));
/// }
/// assert_eq!(watch.bake()?.object("Ball").unwrap().radius(0.0), 0.4);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Watch {
    shot: PathBuf,
    /// From just before each file was read, so that a change during a bake is not lost.
    baked: Vec<Stamp>,
    polled: Vec<Stamp>,
}

impl Watch {
    /// Nothing is read until the first [`bake`](Self::bake).
    pub fn new(shot: impl Into<PathBuf>) -> Self {
        Self { shot: shot.into(), baked: Vec::new(), polled: Vec::new() }
    }

    /// Whether it has never been baked, or a file has changed and then stayed the same since the call before.
    ///
    /// So a file that another program is still writing is left alone.
    pub fn is_due(&mut self) -> bool {
        let now = self.baked.iter().map(Stamp::renewed).collect();
        let before = std::mem::replace(&mut self.polled, now);
        self.baked.is_empty() || (self.polled != self.baked && self.polled == before)
    }

    /// Opens the shot and bakes it. If that fails, it is next due when one of the files changes.
    pub fn bake(&mut self) -> Result<Bake> {
        self.bake_cancellable(&Cancel::new())
    }

    /// The same, but another thread can stop it, and see how its searches are getting on.
    pub fn bake_cancellable(&mut self, cancel: &Cancel) -> Result<Bake> {
        self.baked = vec![Stamp::of(&self.shot)];
        let shot = Shot::open(&self.shot)?;
        let assets = LoadedAssets::load(&shot, &AssetSource::Disk, None);
        self.baked.extend(assets.stamps().cloned());
        bake_loaded(&shot, assets, cancel).map_err(|error| error.in_file(&self.shot))
    }
}
