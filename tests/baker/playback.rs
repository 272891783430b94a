//! Plays an exported `.glb` with none of the product's own code.

use serde_json::Value;
use std::path::Path;
use trundle::glam::{DQuat, DVec3, DVec4};

pub struct Glb {
    pub json: Value,
    binary: Vec<u8>,
}

/// One channel's keys. A translation has a fourth number, which is zero.
pub struct Channel {
    pub times: Vec<f64>,
    pub values: Vec<DVec4>,
}

impl Glb {
    pub fn open(path: &Path) -> Self {
        let bytes = std::fs::read(path).unwrap();
        let end = 20 + u32::from_le_bytes(bytes[12..16].try_into().unwrap()) as usize;
        Self { json: serde_json::from_slice(&bytes[20..end]).unwrap(), binary: bytes[end + 8..].to_vec() }
    }

    pub fn entry(&self, list: &str, index: &Value) -> &Value {
        &self.json[list][index.as_u64().unwrap() as usize]
    }

    pub fn view(&self, index: &Value) -> &[u8] {
        let view = self.entry("bufferViews", index);
        let [start, length] = ["byteOffset", "byteLength"].map(|field| view[field].as_u64().unwrap() as usize);
        &self.binary[start..][..length]
    }

    fn floats(&self, accessor: &Value) -> Vec<f64> {
        let bytes = self.view(&self.entry("accessors", accessor)["bufferView"]);
        bytes.as_chunks().0.iter().map(|bytes| f32::from_le_bytes(*bytes).into()).collect()
    }

    pub fn channel(&self, name: &str, path: &str) -> Channel {
        let clip = &self.json["animations"][0];
        let is_it = |target: &Value| target["path"] == path && self.entry("nodes", &target["node"])["name"] == name;
        let channel = clip["channels"].as_array().unwrap().iter().find(|channel| is_it(&channel["target"])).unwrap();
        let sampler = &clip["samplers"][channel["sampler"].as_u64().unwrap() as usize];
        assert_eq!(sampler["interpolation"], "LINEAR");
        let (times, numbers) = (self.floats(&sampler["input"]), self.floats(&sampler["output"]));
        let value = |parts: &[f64]| DVec3::from_slice(parts).extend(parts.get(3).copied().unwrap_or_default());
        Channel { values: numbers.chunks(numbers.len() / times.len()).map(value).collect(), times }
    }
}

impl Channel {
    fn span(&self, time: f64) -> (DVec4, DVec4, f64) {
        let next = self.times.partition_point(|key| *key <= time).clamp(1, self.times.len() - 1);
        let share = (time - self.times[next - 1]) / (self.times[next] - self.times[next - 1]);
        (self.values[next - 1], self.values[next], share.clamp(0.0, 1.0))
    }

    pub fn vector(&self, time: f64) -> DVec3 {
        let (from, to, share) = self.span(time);
        from.lerp(to, share).truncate()
    }

    /// Blended by component, and by slerp.
    pub fn rotations(&self, time: f64) -> [DQuat; 2] {
        let (from, to, share) = self.span(time);
        let [start, end] = [from, to].map(|key| DQuat::from_vec4(key.normalize()));
        [DQuat::from_vec4(from.lerp(to, share).normalize()), start.slerp(end, share)]
    }

    /// The key times, in frames at 24 fps.
    pub fn frames(&self) -> Vec<f64> {
        self.times.iter().map(|time| (time * 24_000.0).round() / 1000.0).collect()
    }
}
