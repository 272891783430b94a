//! One node of a document, with the keys that play on it.

use super::sampler::{Sampler, unit};
use crate::collider::Placement;
use crate::curve::{exp, log};
use glam::{DAffine3, DMat4, DQuat, DVec3};
use serde::Deserialize;

#[derive(Clone, Deserialize)]
pub(super) struct NodeEntry {
    pub name: Option<String>,
    #[serde(default)]
    pub children: Vec<usize>,
    matrix: Option<[f64; 16]>,
    translation: Option<[f64; 3]>,
    rotation: Option<[f64; 4]>,
    scale: Option<[f64; 3]>,
    #[serde(default)]
    extensions: serde_json::Value,
}

/// A node's scale, rotation and translation, each with its rate.
type Parts = ([DVec3; 2], (DQuat, DVec3), [DVec3; 2]);

#[derive(Clone)]
pub(super) struct Node {
    pub entry: NodeEntry,
    pub parent: Option<usize>,
    /// The first of the playing clips that has keys for its transform.
    pub clip: Option<usize>,
    pub translation: Option<Sampler<3>>,
    pub rotation: Option<Sampler<4>>,
    pub scale: Option<Sampler<3>>,
    pub visibility: Option<Sampler<1>>,
    /// One for each morph target, if a clip keys them.
    pub weights: Vec<Sampler<1>>,
    /// Its placement but for its translation, if nothing else about it changes. Most nodes are like that.
    steady: Option<Placement>,
}

impl Node {
    pub fn new(entry: NodeEntry) -> Self {
        let (parent, clip, translation, rotation, scale, visibility, weights, steady) = Default::default();
        Self { entry, parent, clip, translation, rotation, scale, visibility, weights, steady }
    }

    /// Notes what stays the same, once it has all its keys.
    pub fn settle(&mut self) {
        let turns = self.rotation.as_ref().is_some_and(|keys| keys.varies);
        let grows = self.scale.as_ref().is_some_and(|keys| keys.varies);
        self.steady = (!turns && !grows).then(|| self.local(None, 0.0));
    }

    /// Takes a point and its velocity from its own space to its parent's.
    #[inline]
    pub fn carry(&self, span: Option<[f64; 2]>, time: f64, [point, velocity]: [DVec3; 2]) -> [DVec3; 2] {
        match (&self.steady, &self.translation) {
            (Some(Placement { transform, .. }), keys) if span.is_none() => {
                let [place, rate] = keys.as_ref().map_or([transform.translation, DVec3::ZERO], |it| it.vector(time));
                [transform.matrix3 * point + place, transform.matrix3 * velocity + rate]
            }
            // The origin stays where it is, however the node turns.
            (None, None) if [point, velocity] == [DVec3::ZERO; 2] && self.entry.matrix.is_none() => {
                [self.entry.translation.unwrap_or_default().into(), DVec3::ZERO]
            }
            _ => {
                let local = self.local(span, time);
                [local.transform.transform_point3(point), local.transform.matrix3 * velocity + local.velocity(point)]
            }
        }
    }

    /// The rotation and the spin of [`Self::local`].
    #[inline]
    pub fn turn(&self, span: Option<[f64; 2]>, time: f64) -> (DQuat, DVec3) {
        match &self.steady {
            Some(steady) => (steady.rotation, DVec3::ZERO),
            None => {
                let ([scale, _], (rotation, spin), _) = self.parts_in(span, time);
                (Placement::unmirrored(rotation, scale), spin)
            }
        }
    }

    pub fn is_visible(&self, time: f64) -> bool {
        let at_rest = || self.entry.extensions["KHR_node_visibility"]["visible"] != false;
        self.visibility.as_ref().map_or_else(at_rest, |keys| keys.is_on(time))
    }

    fn parts(&self, time: f64) -> Parts {
        let NodeEntry { matrix, translation, rotation, scale, .. } = &self.entry;
        let rest = match matrix {
            Some(matrix) => DMat4::from_cols_array(matrix).to_scale_rotation_translation(),
            None => (
                scale.map_or(DVec3::ONE, DVec3::from),
                rotation.map_or(DQuat::IDENTITY, DQuat::from_array),
                translation.unwrap_or_default().into(),
            ),
        };
        (
            self.scale.as_ref().map_or([rest.0, DVec3::ZERO], |keys| keys.vector(time)),
            self.rotation.as_ref().map_or_else(|| (unit(rest.1.into()), DVec3::ZERO), |keys| keys.rotation(time)),
            self.translation.as_ref().map_or([rest.2, DVec3::ZERO], |keys| keys.vector(time)),
        )
    }

    /// Its parts if they change evenly through `span`, or as they are keyed if there is none.
    pub fn parts_in(&self, span: Option<[f64; 2]>, time: f64) -> Parts {
        let Some([start, end]) = span else { return self.parts(time) };
        let (from, to, run) = (self.parts(start), self.parts(end), end - start);
        let blend = |from: DVec3, to: DVec3| [from.lerp(to, (time - start) / run), (to - from) / run];
        let spin = log(to.1.0 * from.1.0.conjugate()) / run;
        (blend(from.0[0], to.0[0]), (exp(spin * (time - start)) * from.1.0, spin), blend(from.2[0], to.2[0]))
    }

    pub fn local(&self, span: Option<[f64; 2]>, time: f64) -> Placement {
        match &self.entry.matrix {
            Some(matrix) if self.channels().next().is_none() => {
                Placement::fixed(DAffine3::from_mat4(DMat4::from_cols_array(matrix)))
            }
            _ => {
                let (scale, rotation, translation) = self.parts_in(span, time);
                Placement::new(scale, rotation, translation)
            }
        }
    }

    /// The key times of each of its channels, whether that varies, and whether it is the rotation.
    pub fn channels(&self) -> impl Iterator<Item = (&[f64], bool, bool)> {
        let vectors = [&self.translation, &self.scale].into_iter().flatten();
        let rotation = self.rotation.iter().map(|keys| (&keys.times[..], keys.varies, true));
        vectors.map(|keys| (&keys.times[..], keys.varies, false)).chain(rotation)
    }
}
