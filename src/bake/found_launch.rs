//! What the search for a throw's launch came to.

use crate::error::Error;
use crate::shot::Nudge;
use crate::sim::direct::Toss;
use glam::DVec3;

/// What came of a throw's pins and its route.
#[derive(Clone, Debug)]
pub(crate) struct FoundLaunch {
    pub segment: usize,
    pub toss: Toss,
    /// Whether the launch that the segment gives missed them.
    pub was_sought: bool,
    pub missed: Option<Missed>,
}

#[derive(Clone, Debug)]
#[cfg_attr(not(feature = "editor"), expect(dead_code, reason = "only the editor shows the nearest miss"))]
pub(crate) struct Missed {
    /// `None` if it is the route or the aim.
    pub pin: Option<usize>,
    /// The nearest place and frame that can be had, if its moment comes at all.
    pub nearest: Option<(DVec3, f64)>,
    /// It is placed within its object.
    pub error: Error,
    /// Whether the search was stopped before its end.
    pub is_unfinished: bool,
    pub help: Help,
}

/// What might let a throw meet what it has missed.
#[derive(Clone, Copy, Debug, Default)]
#[cfg_attr(not(feature = "editor"), expect(dead_code, reason = "only the editor offers these"))]
pub(crate) struct Help {
    pub nudges: bool,
    pub another_route: bool,
}

impl FoundLaunch {
    /// Nothing is rounded, since a chaotic throw would not forgive that. An aim that still holds keeps its place.
    pub fn write_into(&self, throw: &mut crate::shot::BallisticSegment) {
        let (Toss { velocity, spin, .. }, is_aimed) = (&self.toss, throw.binding_aim().is_some());
        if !is_aimed {
            throw.set_velocity(velocity.to_array());
        }
        if !is_aimed || !throw.pins.is_empty() || throw.nudge.is_some() {
            throw.spin = (throw.spin.is_some() || *spin != glam::DVec3::ZERO).then_some(spin.to_array());
        }
        throw.nudges = self.nudges();
    }

    /// As a shot holds them.
    pub fn nudges(&self) -> Vec<Nudge> {
        let bent = (1..).zip(self.toss.nudges.iter()).filter(|(_, nudge)| !nudge.is_none());
        bent.map(|(impact, it)| Nudge { impact, degrees: it.degrees, towards: it.towards.into(), bounce: it.bounce })
            .collect()
    }
}
