//! What the search for a throw's launch came to.

use crate::error::Error;
use crate::sim::direct::Toss;
use glam::DVec3;

/// What came of a throw's pins.
#[derive(Clone, Debug)]
pub(crate) struct FoundLaunch {
    pub segment: usize,
    pub toss: Toss,
    /// Whether the launch that the segment gives missed them.
    pub was_sought: bool,
    pub missed: Option<MissedPin>,
}

#[derive(Clone, Debug)]
#[cfg_attr(not(feature = "editor"), expect(dead_code, reason = "only the editor shows the nearest miss"))]
pub(crate) struct MissedPin {
    pub pin: usize,
    /// The nearest place and frame that can be had, if its moment comes at all.
    pub nearest: Option<(DVec3, f64)>,
    /// It is placed within its object.
    pub error: Error,
}
