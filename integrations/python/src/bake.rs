//! Reading, exporting and comparing bakes.

use crate::arrays::{self, Floats, Table};
use crate::error::{Fault, Result, json};
use crate::options::Keywords;
use pyo3::prelude::*;
use pyo3::types::PyDict;
use std::path::PathBuf;
use trundle::{BakedObject, DiffOptions, ExportOptions, Tolerance};

#[pyclass(frozen, module = "trundle._native")]
pub struct Bake(pub trundle::Bake);

/// What it hit, the frame, where, and the velocities before and after.
type Impact = (String, f64, [f64; 3], [f64; 3], [f64; 3]);

/// Whose it is, the frame, what that hit, where, and the closing speed.
type ListedImpact = (String, f64, String, [f64; 3], f64);

impl Bake {
    fn object(&self, name: &str) -> Result<&BakedObject> {
        self.0.object(name).ok_or_else(|| {
            let names: Vec<&str> = self.0.objects().map(BakedObject::name).take(20).collect();
            Fault::Argument("name".to_owned(), format!("no object is named {name:?}. There are: {}", names.join(", ")))
        })
    }

    fn sample<'py, const N: usize>(
        &self,
        name: &str,
        frames: &Floats<'py>,
        read: impl Fn(&BakedObject, f64) -> [f64; N] + Sync,
    ) -> Result<Table<'py>> {
        let (py, object, frames) = (frames.py(), self.object(name)?, arrays::rows::<_, 1>(frames)?);
        arrays::table(py, py.detach(|| frames.iter().map(|[frame]| read(object, *frame)).collect()))
    }
}

#[pymethods]
impl Bake {
    fn names(&self) -> Vec<&str> {
        self.0.objects().map(BakedObject::name).collect()
    }

    fn frames(&self) -> (f64, f64) {
        self.0.frames().into()
    }

    fn fps(&self) -> f64 {
        self.0.fps()
    }

    fn warnings(&self) -> Vec<String> {
        self.0.warnings()
    }

    fn frozen_until(&self) -> Option<f64> {
        self.0.frozen_until()
    }

    fn launches(&self) -> Result<String> {
        json(&self.0.launches())
    }

    fn strobes(&self, py: Python<'_>) -> Result<String> {
        json(&py.detach(|| self.0.strobes()))
    }

    fn impacts(&self, name: &str) -> Result<Vec<Impact>> {
        let impacts = self.object(name)?.impacts().into_iter();
        Ok(impacts
            .map(|it| (it.with, it.frame, it.position.into(), it.velocity_before.into(), it.velocity_after.into()))
            .collect())
    }

    fn all_impacts(&self, py: Python<'_>) -> Vec<ListedImpact> {
        let impacts = py.detach(|| self.0.impacts()).into_iter();
        impacts.map(|it| (it.object, it.frame, it.with, it.position.into(), it.speed)).collect()
    }

    /// A row is a position and then a quaternion.
    fn poses<'py>(&self, name: &str, frames: Floats<'py>) -> Result<Table<'py>> {
        let row = |trundle::Pose { position, rotation, .. }| {
            [position.x, position.y, position.z, rotation.x, rotation.y, rotation.z, rotation.w]
        };
        if self.0.set_pose(name, 0.0).is_none() {
            return self.sample(name, &frames, |object, frame| row(object.pose(frame)));
        }
        let (py, frames) = (frames.py(), arrays::rows::<_, 1>(&frames)?);
        let pose = |[frame]: &[f64; 1]| self.0.set_pose(name, *frame).map(row);
        arrays::table(py, py.detach(|| frames.iter().filter_map(pose).collect()))
    }

    fn prop_names(&self) -> Vec<&str> {
        self.0.prop_names()
    }

    fn fallen(&self, frame: f64) -> Vec<&str> {
        self.0.fallen(frame)
    }

    fn matrices<'py>(&self, name: &str, frames: Floats<'py>) -> Result<Table<'py>> {
        self.sample(name, &frames, |object, frame| object.transform(frame).transpose().to_cols_array())
    }

    fn velocities<'py>(&self, name: &str, frames: Floats<'py>) -> Result<Table<'py>> {
        self.sample(name, &frames, |object, frame| object.velocity(frame).into())
    }

    fn spins<'py>(&self, name: &str, frames: Floats<'py>) -> Result<Table<'py>> {
        self.sample(name, &frames, |object, frame| object.spin(frame).into())
    }

    fn visible(&self, name: &str, frames: Floats<'_>) -> Result<Vec<bool>> {
        let unknown = || Fault::Argument("name".to_owned(), format!("no object or set is named {name:?}"));
        self.0.is_visible(name, 0.0).ok_or_else(unknown)?;
        Ok(arrays::rows::<_, 1>(&frames)?.iter().map(|[frame]| self.0.is_visible(name, *frame) == Some(true)).collect())
    }

    fn export(&self, py: Python<'_>, path: PathBuf, keywords: &Bound<'_, PyDict>) -> Result<String> {
        let mut options = ExportOptions::default();
        Keywords::read(keywords, |it| {
            (options.keys, options.tolerance) = (it.keys()?, it.tolerance(Tolerance::EXPORT)?);
            options.keep_start = it.get("keep_start")?.unwrap_or_default();
            (options.object, options.root) = (it.get("object")?, it.get("root")?);
            options.hierarchy = it.get("hierarchy")?.unwrap_or_default();
            options.impacts = it.get("impacts")?;
            Ok(())
        })?;
        json(&py.detach(|| self.0.export(path, &options))?)
    }
}

/// The report as JSON, and as text.
#[pyfunction]
pub fn diff(py: Python<'_>, a: PathBuf, b: PathBuf, keywords: &Bound<'_, PyDict>) -> Result<(String, String)> {
    let mut options = DiffOptions::default();
    Keywords::read(keywords, |it| {
        (options.tolerance, options.strict) = (it.tolerance(Tolerance::DIFF)?, it.get("strict")?.unwrap_or_default());
        Ok(())
    })?;
    let diff = py.detach(|| trundle::diff_with(a, b, &options))?;
    Ok((json(&diff)?, diff.to_string()))
}
