//! Numbers in and out of a document's buffers.

use super::document::{Document, damaged};
use crate::error::{Locate, Result};
use serde::Deserialize;
use serde_json::{Value, json};

const UNSIGNED_SHORT: u32 = 5123;
const UNSIGNED_INT: u32 = 5125;
const FLOAT: u32 = 5126;
const VERTEX_TARGET: u32 = 34962;
const INDEX_TARGET: u32 = 34963;

/// An accessor with no data of its own is all zeros, so no bytes limit its count.
const MOST_IMPLIED_ELEMENTS: usize = 1 << 24;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Accessor {
    buffer_view: Option<usize>,
    #[serde(default)]
    byte_offset: usize,
    component_type: u32,
    #[serde(default)]
    normalized: bool,
    count: usize,
    r#type: String,
    sparse: Option<Sparse>,
}

#[derive(Deserialize)]
struct Sparse {
    count: usize,
    indices: SparsePart,
    values: SparsePart,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct SparsePart {
    buffer_view: usize,
    #[serde(default)]
    byte_offset: usize,
    #[serde(default)]
    component_type: u32,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct View {
    buffer: usize,
    #[serde(default)]
    byte_offset: usize,
    byte_length: usize,
    byte_stride: Option<usize>,
}

type Read = fn(&[u8]) -> f64;

/// How one number is stored.
#[derive(Clone, Copy)]
struct Component {
    size: usize,
    read: Read,
    /// The value that stands for 1 in a normalized accessor.
    full: f64,
}

impl Component {
    fn of(code: u32) -> Result<Self> {
        let (size, full, read): (usize, f64, Read) = match code {
            5120 => (1, 127.0, |b| (b[0] as i8).into()),
            5121 => (1, 255.0, |b| b[0].into()),
            5122 => (2, 32767.0, |b| i16::from_le_bytes([b[0], b[1]]).into()),
            UNSIGNED_SHORT => (2, 65535.0, |b| u16::from_le_bytes([b[0], b[1]]).into()),
            UNSIGNED_INT => (4, u32::MAX.into(), |b| u32::from_le_bytes([b[0], b[1], b[2], b[3]]).into()),
            FLOAT => (4, 1.0, |b| f32::from_le_bytes([b[0], b[1], b[2], b[3]]).into()),
            _ => return Err(damaged(format!("there is no component type {code}"))),
        };
        Ok(Self { size, read, full })
    }
}

fn type_name(width: usize) -> String {
    if width == 1 { "SCALAR".to_owned() } else { format!("VEC{width}") }
}

/// What an accessor is for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Usage {
    Positions,
    OtherAttribute,
    Times,
    KeyValues,
}

impl Document {
    /// The elements of an accessor of `N` numbers each. All are finite.
    pub(super) fn read<const N: usize>(&self, index: usize) -> Result<Vec<[f64; N]>> {
        self.elements(&self.entry("accessors", index)?).at(index).at("accessors")
    }

    fn elements<const N: usize>(&self, accessor: &Accessor) -> Result<Vec<[f64; N]>> {
        if accessor.r#type != type_name(N) {
            return Err(damaged(format!("it is {:.20} where {} is needed", accessor.r#type, type_name(N))));
        }
        let component = Component::of(accessor.component_type)?;
        let mut elements = match accessor.buffer_view {
            Some(view) => self.unpack(view, accessor.byte_offset, accessor.count, component)?,
            None if accessor.count <= MOST_IMPLIED_ELEMENTS => vec![[0.0; N]; accessor.count],
            None => return Err(damaged(format!("it claims {} elements, and has no data", accessor.count))),
        };
        if let Some(Sparse { count, indices, values }) = &accessor.sparse {
            let places = self.unpack::<1>(
                indices.buffer_view,
                indices.byte_offset,
                *count,
                Component::of(indices.component_type)?,
            )?;
            for ([place], value) in
                places.into_iter().zip(self.unpack(values.buffer_view, values.byte_offset, *count, component)?)
            {
                *elements
                    .get_mut(place as usize)
                    .ok_or_else(|| damaged(format!("its sparse index {place} is out of range")))? = value;
            }
        }
        for number in elements.as_flattened_mut() {
            if !number.is_finite() {
                return Err(damaged("it holds a value that is not a finite number"));
            }
            if accessor.normalized {
                *number = (*number / component.full).max(-1.0);
            }
        }
        Ok(elements)
    }

    fn unpack<const N: usize>(
        &self,
        index: usize,
        offset: usize,
        count: usize,
        component: Component,
    ) -> Result<Vec<[f64; N]>> {
        let view: View = self.entry("bufferViews", index)?;
        let in_buffer =
            self.buffers.get(view.buffer).and_then(|buffer| buffer.get(view.byte_offset..)?.get(..view.byte_length));
        let bytes =
            in_buffer.ok_or_else(|| damaged(format!("bufferViews[{index}] reaches past the end of its buffer")))?;
        let size = N * component.size;
        let stride = view.byte_stride.unwrap_or(size).max(size);
        let needed = count.saturating_sub(1).saturating_mul(stride).saturating_add(size).saturating_add(offset);
        if needed > bytes.len() {
            return Err(damaged(format!("its {count} elements need {needed} bytes, and its view has {}", bytes.len())));
        }
        let element = |at: usize| {
            std::array::from_fn(|part| (component.read)(&bytes[offset + at * stride + part * component.size..]))
        };
        Ok((0..count).map(element).collect())
    }

    /// Appends bytes to the first buffer, and returns the index of a view of them.
    pub(super) fn add_view(&mut self, bytes: impl IntoIterator<Item = u8>, target: Option<u32>) -> usize {
        if self.buffers.is_empty() {
            self.buffers.push(Vec::new());
            self.push("buffers", json!({}));
        }
        let buffer = &mut self.buffers[0];
        let start = buffer.len().next_multiple_of(4);
        buffer.resize(start, 0);
        buffer.extend(bytes);
        let mut view = json!({"buffer": 0, "byteOffset": start, "byteLength": buffer.len() - start});
        if let Some(target) = target {
            view["target"] = target.into();
        }
        self.push("bufferViews", view)
    }

    /// Adds an accessor of floats, and returns its index.
    pub(super) fn add_floats<const N: usize>(&mut self, elements: &[[f32; N]], usage: Usage) -> usize {
        let target = matches!(usage, Usage::Positions | Usage::OtherAttribute).then_some(VERTEX_TARGET);
        let view = self.add_view(elements.as_flattened().iter().flat_map(|number| number.to_le_bytes()), target);
        let mut accessor =
            json!({"bufferView": view, "componentType": FLOAT, "count": elements.len(), "type": type_name(N)});
        if matches!(usage, Usage::Positions | Usage::Times) {
            let bound = |pick: fn(f32, f32) -> f32| -> Value {
                (0..N).map(|part| elements.iter().map(|element| element[part]).reduce(pick).map(f64::from)).collect()
            };
            (accessor["min"], accessor["max"]) = (bound(f32::min), bound(f32::max));
        }
        self.push("accessors", accessor)
    }

    /// Adds an accessor of vertex indices, and returns its index.
    pub(super) fn add_indices(&mut self, indices: &[u32]) -> usize {
        let (code, size) =
            if indices.iter().all(|index| *index < u16::MAX.into()) { (UNSIGNED_SHORT, 2) } else { (UNSIGNED_INT, 4) };
        let view = self
            .add_view(indices.iter().flat_map(|index| index.to_le_bytes().into_iter().take(size)), Some(INDEX_TARGET));
        self.push(
            "accessors",
            json!({"bufferView": view, "componentType": code, "count": indices.len(), "type": "SCALAR"}),
        )
    }
}
