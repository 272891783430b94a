//! Opening, editing and baking shots.

use crate::arrays::{self, Floats};
use crate::bake::Bake;
use crate::error::{Fault, Result, json};
use crate::interrupt::interruptible;
use crate::options::choose;
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;
use std::collections::HashMap;
use std::path::PathBuf;
use trundle::edit::{self, Rack};
use trundle::shot::FrameRate;

#[pyclass(module = "trundle._native")]
pub struct Shot {
    shot: trundle::Shot,
    file: Option<PathBuf>,
}

impl Shot {
    /// An edit brings its bake up to date if it needs one. Starting from an empty one lets a broken shot be mended.
    fn edit<T: Send>(
        &mut self,
        py: Python<'_>,
        edit: impl FnOnce(&mut trundle::Shot, &trundle::Bake) -> trundle::Result<T> + Send,
    ) -> Result<T> {
        Ok(py.detach(|| edit(&mut self.shot, &trundle::bake(&trundle::Shot::new(24.0, [0.0, 1.0]))?))?)
    }
}

#[pymethods]
impl Shot {
    #[staticmethod]
    fn open(py: Python<'_>, path: PathBuf) -> Result<Self> {
        Ok(Self { shot: py.detach(|| trundle::Shot::open(&path))?, file: Some(path) })
    }

    #[staticmethod]
    fn from_json(py: Python<'_>, text: &str) -> Result<Self> {
        Ok(Self { shot: py.detach(|| trundle::Shot::from_json(text)).map_err(Fault::InDict)?, file: None })
    }

    #[staticmethod]
    fn example(name: &str) -> Result<Self> {
        Ok(Self { shot: trundle::Shot::example(name)?, file: None })
    }

    #[staticmethod]
    fn example_names() -> Vec<&'static str> {
        trundle::Shot::example_names().collect()
    }

    fn to_json(&self) -> String {
        self.shot.to_json()
    }

    fn save(&self, py: Python<'_>, path: PathBuf) -> Result<()> {
        Ok(py.detach(|| self.shot.save(path))?)
    }

    fn bake(&self, py: Python<'_>, files: Option<HashMap<String, PyBackedBytes>>) -> Result<Bake> {
        let baked = interruptible(py, |cancel| match &files {
            None => trundle::bake_cancellable(&self.shot, cancel),
            Some(files) => {
                let mut assets = trundle::Assets::new();
                files.iter().for_each(|(name, bytes)| assets.insert(name, &bytes[..]));
                trundle::bake_with_cancellable(&self.shot, &assets, cancel)
            }
        })?;
        Ok(Bake(baked.map_err(|error| self.file.iter().fold(error, |error, file| error.in_file(file)))?))
    }

    /// The report as JSON.
    fn freeze(&mut self, py: Python<'_>, until: Option<f64>, beside: Option<PathBuf>) -> Result<String> {
        let cause = "a shot that was not opened from a file needs the path that it will be saved to";
        let beside =
            beside.or(self.file.clone()).ok_or_else(|| Fault::Argument("beside".to_owned(), cause.to_owned()))?;
        let Bake(bake) = self.bake(py, None)?;
        json(&py.detach(|| edit::freeze(&mut self.shot, &bake, beside, until))?)
    }

    fn unfreeze(&mut self) -> Option<String> {
        edit::unfreeze(&mut self.shot)
    }

    fn set_key(&mut self, py: Python<'_>, name: &str, frame: f64, position: [f64; 3]) -> Result<()> {
        self.edit(py, |shot, _| edit::set_key(shot, name, frame, position))
    }

    fn retime(&mut self, py: Python<'_>, name: &str, old: [f64; 2], new: [f64; 2]) -> Result<()> {
        self.edit(py, |shot, bake| edit::retime(shot, bake, name, old, new))
    }

    fn set_frame_rate(&mut self, py: Python<'_>, fps: &str) -> Result<()> {
        let fps: FrameRate = fps.parse().map_err(|cause| Fault::Argument("fps".to_owned(), cause))?;
        self.edit(py, |shot, _| edit::set_frame_rate(shot, fps))
    }

    fn add_bounce(&mut self, py: Python<'_>, name: &str, frame: f64) -> Result<f64> {
        self.edit(py, |shot, bake| edit::add_bounce(shot, bake, name, frame))
    }

    fn add_hit(&mut self, py: Python<'_>, ball: &str, bat: &str, frame: f64, to: [f64; 3]) -> Result<()> {
        self.edit(py, |shot, bake| edit::add_hit(shot, bake, ball, bat, frame, to))
    }

    fn convert_to_keys(&mut self, py: Python<'_>, name: &str, segment: usize, metres: f64) -> Result<()> {
        self.edit(py, |shot, bake| edit::convert_to_keys(shot, bake, name, segment, metres))
    }

    fn add_preset(&mut self, py: Python<'_>, preset: &str, position: [f64; 3]) -> Result<String> {
        let preset =
            preset.parse().map_err(|cause: trundle::Error| Fault::Argument("preset".to_owned(), cause.to_string()))?;
        self.edit(py, |shot, _| edit::add_preset(shot, preset, position))
    }

    fn make_separate(&mut self, py: Python<'_>, name: &str) -> Result<Vec<String>> {
        self.edit(py, |shot, bake| edit::make_separate(shot, bake, name))
    }

    fn key_rotation(&mut self, py: Python<'_>, name: &str) -> Result<()> {
        self.edit(py, |shot, bake| edit::key_rotation(shot, bake, name))
    }

    fn make_ball(&mut self, py: Python<'_>, name: &str, kind: &str) -> Result<()> {
        let kind = serde_json::from_value(kind.into());
        let kind = kind.map_err(|cause| Fault::Argument("kind".to_owned(), cause.to_string()))?;
        self.edit(py, |shot, _| edit::make_ball(shot, name, kind))
    }

    fn rack(&mut self, py: Python<'_>, table: &str, game: &str) -> Result<()> {
        let rack = choose("game", game, &[("8-ball", Rack::EightBall), ("9-ball", Rack::NineBall)])?;
        self.edit(py, |shot, _| edit::rack(shot, table, rack))
    }

    fn add_set(&mut self, py: Python<'_>, json: &str) -> Result<()> {
        let set = serde_json::from_str(json).and_then(serde_json::from_value);
        let set = set.map_err(|cause| Fault::Argument("fields".to_owned(), cause.to_string()))?;
        self.edit(py, |shot, _| edit::add_set(shot, set))
    }

    fn rename(&mut self, py: Python<'_>, old: &str, new: &str) -> Result<()> {
        self.edit(py, |shot, _| edit::rename(shot, old, new))
    }

    fn delete(&mut self, py: Python<'_>, name: &str) -> Result<Vec<String>> {
        self.edit(py, |shot, bake| edit::delete(shot, bake, name))
    }

    fn duplicate(&mut self, py: Python<'_>, name: &str, delay: f64) -> Result<Vec<String>> {
        self.edit(py, |shot, bake| edit::duplicate(shot, bake, name, delay))
    }

    fn set_parent(&mut self, py: Python<'_>, name: &str, parent: Option<&str>, frame: Option<f64>) -> Result<()> {
        self.edit(py, |shot, bake| edit::set_parent(shot, bake, name, parent, frame.unwrap_or(shot.frames[0])))
    }

    fn set_pivot(&mut self, py: Python<'_>, name: &str, pivot: [f64; 3], frame: Option<f64>) -> Result<()> {
        self.edit(py, |shot, bake| edit::set_pivot(shot, bake, name, pivot, frame.unwrap_or(shot.frames[0])))
    }

    fn spin(&mut self, py: Python<'_>, name: &str, turns_a_minute: f64, axis: &str) -> Result<()> {
        let axis = choose("axis", axis, &[("x", 0), ("y", 1), ("z", 2)])?;
        self.edit(py, |shot, bake| edit::spin(shot, bake, name, axis, turns_a_minute))
    }

    fn transform_path(&mut self, py: Python<'_>, name: &str, matrix: Floats) -> Result<()> {
        let by = arrays::matrices(&matrix)?.pop().unwrap_or_default();
        self.edit(py, |shot, _| edit::transform_path(shot, name, by))
    }

    fn bullet_time(
        &mut self,
        py: Python<'_>,
        timing: [f64; 3],
        on_contact: bool,
        circle: Option<String>,
        degrees: f64,
    ) -> Result<f64> {
        let [frame, speed, length] = timing;
        let mut slow = edit::BulletTime::new(frame, speed, length);
        (slow.on_contact, slow.circle) = (on_contact, circle.map(edit::Circle::new));
        slow.circle.iter_mut().for_each(|circle| circle.degrees = degrees);
        self.edit(py, |shot, bake| edit::bullet_time(shot, bake, &slow))
    }

    fn remove_slow_motion(&mut self, py: Python<'_>, frame: f64) -> Result<()> {
        self.edit(py, |shot, bake| edit::remove_slow_motion(shot, bake, frame))
    }

    fn fit_to_length(&mut self, py: Python<'_>, length: f64, start: Option<f64>) -> Result<()> {
        self.edit(py, |shot, _| edit::fit_to_length(shot, length, start))
    }

    fn slow_motion(&mut self, py: Python<'_>, frames: [f64; 2], speed: f64) -> Result<f64> {
        self.edit(py, |shot, _| edit::slow_motion(shot, frames, speed))
    }
}
