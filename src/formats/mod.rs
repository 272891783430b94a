//! The file formats that Trundle reads and writes, other than the shot's own.

pub(crate) mod csv;
pub(crate) mod gltf;
mod numbers;
mod table;

use glam::{DQuat, DVec3};

/// An object's pose on one whole frame.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Row {
    pub frame: f64,
    /// In seconds, as the file counts them.
    pub time: f64,
    pub position: DVec3,
    pub rotation: DQuat,
}
