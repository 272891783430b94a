//! A nudge as some numbers for a solver, each a share of its limit.

use crate::sim::contact::Nudge;
use crate::sim::direct::NudgeLimits;
use glam::DVec3;

/// The numbers that bend one impact: first its leans, and then its bounce if that may change.
pub(super) struct Controls {
    limits: NudgeLimits,
    /// The ways in which its normal may lean.
    pub tangents: Vec<DVec3>,
}

impl Controls {
    /// If the throw keeps to a plane, `across` is the normal of that, and no impact leans out of it.
    pub fn new(limits: NudgeLimits, normal: DVec3, across: Option<DVec3>) -> Self {
        let tangents = match across {
            _ if limits.degrees == 0.0 => Vec::new(),
            Some(across) => vec![across.cross(normal).normalize_or_zero()],
            None => <[DVec3; 2]>::from(normal.any_orthonormal_pair()).into(),
        };
        Self { limits, tangents }
    }

    pub fn count(&self) -> usize {
        self.tangents.len() + usize::from(self.limits.bounce > 0.0)
    }

    pub fn values(&self, nudge: &Nudge) -> Vec<f64> {
        let leans = self.tangents.iter().map(|tangent| nudge.lean().dot(*tangent) / self.limits.degrees);
        leans.chain([nudge.bounce / self.limits.bounce]).take(self.count()).collect()
    }

    /// It may be beyond the limits.
    pub fn nudge(&self, values: &[f64]) -> Nudge {
        let lean: DVec3 = self.tangents.iter().zip(values).map(|(tangent, value)| tangent * *value).sum();
        let bounce = values[self.tangents.len()..self.count()].first().map_or(0.0, |it| it * self.limits.bounce);
        Nudge::leaning(lean * self.limits.degrees, bounce)
    }
}

impl NudgeLimits {
    /// A nudge's lean and its bounce, as shares of these.
    pub(super) fn shares(&self, nudge: &Nudge) -> [f64; 2] {
        [(nudge.degrees, self.degrees), (nudge.bounce.abs(), self.bounce)]
            .map(|(it, most)| if most > 0.0 { it / most } else { 0.0 })
    }
}
