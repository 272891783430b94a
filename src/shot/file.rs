//! Reading and writing a shot as JSON.

use super::saved::{SavedShot, Unchecked};
use super::{Body, Keyable, Orient, Segment, Shot, Timing, explain, layout};
use crate::disk;
use crate::error::Result;
use crate::limits;
use std::path::Path;

impl Shot {
    /// Reads a shot file, in UTF-8 or UTF-16, and checks it.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        Self::read(path.as_ref(), Self::from_json)
    }

    /// Reads a shot file whose values may be wrong, so that they can be mended. Keys come in frame order.
    pub(crate) fn open_unchecked(path: &Path) -> Result<Self> {
        let mut shot = Self::read(path, explain::parse)?;
        shot.sort_keys();
        Ok(shot)
    }

    fn read(path: &Path, parse: impl Fn(&str) -> Result<Self>) -> Result<Self> {
        let mut shot =
            parse(&disk::decode(&disk::read(path, limits::SHOT_BYTES)?)).map_err(|error| error.in_file(path))?;
        shot.resolve_files(path);
        Ok(shot)
    }

    /// Parses the text of a shot file, and checks it. The files that it names are relative to the folder that is
    /// current when it is baked.
    ///
    /// ```
    /// let error = trundle::Shot::from_json(r#"{"version": 1, "fps": 0, "frames": [0, 24]}"#).unwrap_err();
    /// assert_eq!(error.line(), Some(1));
    /// assert!(error.to_string().contains("fps"));
    /// ```
    pub fn from_json(text: &str) -> Result<Self> {
        let text = text.trim_start_matches('\u{feff}');
        let shot = explain::parse(text)?;
        shot.validate().map_err(|error| explain::with_line(error, text))?;
        Ok(shot)
    }

    /// The text of a shot file. Each key has a line of its own, so that changes are easy to review.
    ///
    /// In a shot that was [opened](Self::open), files are named by their whole paths. [`save`](Self::save) undoes that.
    pub fn to_json(&self) -> String {
        layout::to_text(&Unchecked(self.clone()))
    }

    /// Writes its file, with the files that it names relative to that. If it fails, an older file of that name stays as it was.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        let text = self.with_files_relative_to(path.as_ref()).to_json();
        disk::write(path.as_ref(), |file| file.write_all(text.as_bytes())).map(drop)
    }

    /// The JSON Schema of the shot file.
    pub fn json_schema() -> String {
        layout::to_text(&schemars::schema_for!(SavedShot))
    }

    fn sort_keys(&mut self) {
        fn sort<T>(keys: &mut [T], frame: impl Fn(&T) -> f64) {
            keys.sort_by(|a, b| frame(a).total_cmp(&frame(b)));
        }
        for object in &mut self.objects {
            if let Body::Ball { radius: Keyable::Keyed(keys), .. } = &mut object.body {
                sort(keys, |key| key.frame);
            }
            for segment in &mut object.path {
                match segment {
                    Segment::Keys(segment) => {
                        sort(&mut segment.keys, |key| key.frame);
                        sort(&mut segment.spin, |key| key.frame);
                    }
                    Segment::Spline(segment) => {
                        sort(&mut segment.spin, |key| key.frame);
                        if let Timing::Keyed(keys) = &mut segment.timing {
                            sort(keys, |key| key.frame);
                        }
                    }
                    Segment::Orbit(orbit) => {
                        for keyable in [&mut orbit.angle, &mut orbit.height, &mut orbit.distance] {
                            if let Keyable::Keyed(keys) = keyable {
                                sort(keys, |key| key.frame);
                            }
                        }
                    }
                    _ => {}
                }
            }
            match &mut object.orient {
                Some(Orient::Roll(roll)) => sort(&mut roll.pose, |pose| pose.frame),
                Some(Orient::Keys(turn)) => sort(&mut turn.keys, |key| key.frame),
                _ => {}
            }
        }
    }
}
