//! Plays one animation sampler, as the glTF specification defines it.

use super::document::{Document, damaged};
use crate::clip::Value;
use crate::error::Result;
use glam::{DQuat, DVec3};
use serde::Deserialize;

#[derive(Clone, Copy, Default, Deserialize, PartialEq, Eq)]
#[serde(rename_all = "UPPERCASE")]
pub(super) enum Interpolation {
    #[default]
    Linear,
    Step,
    CubicSpline,
}

#[derive(Deserialize)]
pub(super) struct SamplerEntry {
    input: usize,
    output: usize,
    #[serde(default)]
    interpolation: Interpolation,
}

/// Keys of `N` numbers each. There is at least one.
pub(super) struct Sampler<const N: usize> {
    pub times: Vec<f64>,
    /// A cubic spline has three for each key: the tangent in, the value and the tangent out.
    values: Vec<[f64; N]>,
    interpolation: Interpolation,
}

impl<const N: usize> Sampler<N> {
    pub fn read(document: &Document, entry: &SamplerEntry) -> Result<Self> {
        let (times, values) = (document.read::<1>(entry.input)?.into_flattened(), document.read(entry.output)?);
        let per_key = if entry.interpolation == Interpolation::CubicSpline { 3 } else { 1 };
        if times.is_empty() || values.len() != per_key * times.len() {
            return Err(damaged(format!("it has {} times and {} values", times.len(), values.len())));
        }
        if !times.is_sorted() {
            return Err(damaged("its times are not in order"));
        }
        Ok(Self { times, values, interpolation: entry.interpolation })
    }

    fn sample(&self, time: f64, linear: impl Fn([f64; N], [f64; N], f64) -> [f64; N]) -> [f64; N] {
        let cubic = self.interpolation == Interpolation::CubicSpline;
        let value = |key: usize| self.values[if cubic { 3 * key + 1 } else { key }];
        let next = self.times.partition_point(|key| *key <= time);
        if next == 0 || next == self.times.len() || self.interpolation == Interpolation::Step {
            return value(next.saturating_sub(1));
        }
        let run = self.times[next] - self.times[next - 1];
        let (from, to, u) = (value(next - 1), value(next), (time - self.times[next - 1]) / run);
        if !cubic {
            return linear(from, to, u);
        }
        let (leaving, arriving, v) = (self.values[3 * next - 1], self.values[3 * next], 1.0 - u);
        std::array::from_fn(|k| {
            from[k] + (to[k] - from[k]) * u * u * (3.0 - 2.0 * u) + run * u * v * (leaving[k] * v - arriving[k] * u)
        })
    }
}

impl Sampler<3> {
    pub fn vector(&self, time: f64) -> DVec3 {
        self.sample(time, |from, to, share| DVec3::from(from).lerp(to.into(), share).into()).into()
    }
}

impl Sampler<4> {
    pub fn rotation(&self, time: f64) -> DQuat {
        unit(self.sample(time, |from, to, share| DQuat::blend(unit(from), unit(to))(1, share).into()))
    }
}

/// Some exporters write four zeros for no rotation.
pub(super) fn unit(rotation: [f64; 4]) -> DQuat {
    glam::DVec4::from(rotation).try_normalize().map_or(DQuat::IDENTITY, DQuat::from_vec4)
}
