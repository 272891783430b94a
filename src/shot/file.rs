//! Reading and writing a shot as JSON.

use super::saved::SavedShot;
use super::whole::Shot;
use super::{explain, layout, schema};
use crate::disk;
use crate::error::Result;
use crate::limits;
use std::path::Path;

impl Shot {
    /// Reads a shot file, in UTF-8 or UTF-16, and checks it.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        let mut shot = read(path.as_ref(), Self::from_json)?;
        shot.note_origin(path.as_ref());
        Ok(shot)
    }

    /// Reads a shot file whose values may be wrong, so that they can be fixed. Keys come in frame order.
    pub(crate) fn open_unchecked(path: &Path) -> Result<Self> {
        let mut shot = read(path, explain::parse)?;
        shot.note_origin(path);
        shot.sort_keys();
        Ok(shot)
    }

    /// What to tell an animator, if it was read from an earlier release's file and may now move differently.
    pub fn upgrade_note(&self) -> Option<&'static str> {
        self.origin.upgrade_note
    }

    /// Parses the text of a shot file, and checks it. The files that it names are relative to the folder that is
    /// current when it is baked.
    ///
    /// ```
    /// let error = trundle::Shot::from_json(r#"{"version": 2, "fps": 0, "frames": [0, 24]}"#).unwrap_err();
    /// assert_eq!(error.line(), Some(1));
    /// assert!(error.to_string().contains("fps"));
    /// ```
    pub fn from_json(text: &str) -> Result<Self> {
        let text = text.trim_start_matches('\u{feff}');
        let shot = explain::parse(text)?;
        shot.validate().map_err(|error| explain::with_line(error, text))?;
        Ok(shot)
    }

    /// The text of a shot file, in the current version. Each key has a line of its own, so that changes are easy to review.
    ///
    /// In a shot that was [opened](Self::open), files are named by their whole paths. [`save`](Self::save) undoes that.
    pub fn to_json(&self) -> String {
        layout::to_text(&SavedShot::from(self.clone()))
    }

    /// Writes its file, with the files that it names relative to that. If it fails, an older file of that name stays as it was.
    ///
    /// Wrong values are saved too, so that unfinished work is not lost, unless JSON cannot hold them, as with NaN.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        disk::Inputs::of("the shot", self.files().map(|(file, _)| Path::new(file))).check_output(path.as_ref())?;
        let saved = self.with_files_relative_to(path.as_ref());
        let text = saved.to_json();
        if let Err(error) = self.validate()
            && !explain::parse(&text).is_ok_and(|reread| reread == saved)
        {
            return Err(error.in_file(path.as_ref()));
        }
        disk::write(path.as_ref(), |file| file.write_all(text.as_bytes())).map(drop)
    }

    /// The JSON Schema of the shot file.
    pub fn json_schema() -> String {
        layout::to_text(&schema::published())
    }

    /// In memory a shot names its files in full, so that it can be saved anywhere.
    fn note_origin(&mut self, own: &Path) {
        let folder = disk::folder_of(own);
        self.relink(|file| disk::resolve(&folder, file));
        self.origin.file = std::path::absolute(own).ok();
    }

    fn with_files_relative_to(&self, own: &Path) -> Self {
        let (mut shot, folder) = (self.clone(), disk::folder_of(own));
        shot.relink(|file| disk::relative(&folder, Path::new(file)));
        shot
    }
}

fn read<T>(path: &Path, parse: impl Fn(&str) -> Result<T>) -> Result<T> {
    parse(&disk::decode(&disk::read(path, limits::SHOT_BYTES)?)).map_err(|error| error.in_file(path))
}
