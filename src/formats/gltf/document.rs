//! A glTF file as JSON and buffers, and the two containers that it comes in.

use crate::disk::{self, MEGABYTE};
use crate::error::{Error, Locate, Result};
use base64::Engine;
use base64::engine::general_purpose::STANDARD as BASE64;
use serde::Deserialize;
use serde_json::{Value, json};
use std::path::Path;

const LARGEST_FILE: u64 = 4096 * MEGABYTE;
const MAGIC: &[u8; 4] = b"glTF";
const JSON_CHUNK: &[u8; 4] = b"JSON";
const BINARY_CHUNK: &[u8; 4] = b"BIN\0";

/// How a document is stored. Either way it is one file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Container {
    /// `.glb`
    Binary,
    /// `.gltf`, with its buffers as data URIs.
    Text,
}

/// A glTF file in memory.
#[derive(Clone, Debug)]
pub(crate) struct Document {
    pub(super) json: Value,
    /// The bytes of each of its `buffers`.
    pub(super) buffers: Vec<Vec<u8>>,
}

pub(super) fn damaged(cause: impl Into<String>) -> Error {
    Error::new(cause).with_remedy("The file is damaged: export or copy it again")
}

impl Document {
    /// Reads either container, whatever the file's ending, with the buffers that lie beside it.
    pub fn open(path: &Path) -> Result<Self> {
        let bytes = disk::read(path, LARGEST_FILE)?;
        let (text, binary) = if bytes.starts_with(MAGIC) { chunks(&bytes)? } else { (&bytes[..], None) };
        if text.is_empty() {
            return Err(damaged("the file is empty"));
        }
        let json: Value = serde_json::from_str(disk::decode(text).trim_end_matches('\0'))
            .map_err(|fault| damaged(format!("its JSON is not valid: {fault}")))?;
        if !json["asset"]["version"].as_str().is_some_and(|version| version.starts_with("2.")) {
            return Err(Error::new("it is not a glTF 2.0 file").with_remedy("Export it as glTF 2.0"));
        }
        let mut document = Self { json, buffers: Vec::new() };
        let folder = path.parent().unwrap_or(Path::new(""));
        let load = |(index, buffer): (usize, &Value)| match buffer["uri"].as_str() {
            Some(uri) => resolve(uri, folder).at(index).at("buffers"),
            None => Ok(binary.filter(|_| index == 0).unwrap_or_default().to_vec()),
        };
        document.buffers = document.list("buffers").iter().enumerate().map(load).collect::<Result<_>>()?;
        Ok(document)
    }

    /// One of its top-level lists.
    pub(super) fn list(&self, name: &str) -> &[Value] {
        self.json[name].as_array().map_or(&[], Vec::as_slice)
    }

    /// The fields that `T` names, from one entry of a top-level list.
    pub(super) fn entry<'a, T: Deserialize<'a>>(&'a self, list: &str, index: usize) -> Result<T> {
        let count = self.list(list).len();
        let entry = self
            .list(list)
            .get(index)
            .ok_or_else(|| damaged(format!("it refers to {list}[{index}], but there are only {count}")))?;
        T::deserialize(entry).map_err(|fault| damaged(format!("{list}[{index}] is not valid: {fault}")))
    }

    /// Adds an entry to a top-level list, and returns its index.
    pub(super) fn push(&mut self, list: &str, entry: Value) -> usize {
        match &mut self.json[list] {
            Value::Array(entries) => entries.push(entry),
            absent => *absent = json!([entry]),
        }
        self.list(list).len() - 1
    }

    /// The bytes of the file.
    pub fn into_bytes(mut self, container: Container) -> Result<Vec<u8>> {
        for (index, bytes) in self.buffers.iter().enumerate() {
            let buffer = &mut self.json["buffers"][index];
            buffer["byteLength"] = bytes.len().into();
            if container == Container::Text || index > 0 {
                buffer["uri"] = format!("data:application/octet-stream;base64,{}", BASE64.encode(bytes)).into();
            } else if let Some(fields) = buffer.as_object_mut() {
                fields.shift_remove("uri");
            }
        }
        if container == Container::Text {
            return Ok(format!("{:#}\n", self.json).into_bytes());
        }
        let text = self.json.to_string().into_bytes();
        let chunks: Vec<(&[u8; 4], &Vec<u8>, u8)> = [(JSON_CHUNK, &text, b' ')]
            .into_iter()
            .chain(self.buffers.first().map(|bytes| (BINARY_CHUNK, bytes, 0)))
            .collect();
        let size = 12 + chunks.iter().map(|(_, bytes, _)| 8 + bytes.len().next_multiple_of(4)).sum::<usize>();
        let too_big =
            |_| Error::new("a .glb cannot hold more than 4 GB").with_remedy("Use reduced keys, or fewer frames");
        let mut file = Vec::with_capacity(size);
        file.extend([*MAGIC, 2_u32.to_le_bytes(), u32::try_from(size).map_err(too_big)?.to_le_bytes()].as_flattened());
        for (kind, bytes, padding) in chunks {
            file.extend([(bytes.len().next_multiple_of(4) as u32).to_le_bytes(), *kind].as_flattened());
            file.extend(bytes);
            file.resize(file.len().next_multiple_of(4), padding);
        }
        Ok(file)
    }
}

/// The JSON and the binary chunk of a `.glb`.
fn chunks(file: &[u8]) -> Result<(&[u8], Option<&[u8]>)> {
    let cut_short = || damaged(format!("it is cut short at {} bytes", file.len()));
    let word = |at: usize| file.get(at..).and_then(<[u8]>::first_chunk::<4>).ok_or_else(cut_short);
    let size = |at: usize| word(at).map(|word| u32::from_le_bytes(*word) as usize);
    if size(4)? != 2 {
        return Err(Error::new(format!("it is a version {} .glb", size(4)?)).with_remedy("Export it as glTF 2.0"));
    }
    let (mut text, mut binary, mut at) = (None, None, 12);
    while at < size(8)? {
        let chunk = file.get(at + 8..at + 8 + size(at)?).ok_or_else(cut_short)?;
        match word(at + 4)? {
            JSON_CHUNK => text = text.or(Some(chunk)),
            BINARY_CHUNK => binary = binary.or(Some(chunk)),
            _ => {}
        }
        at += 8 + chunk.len();
    }
    Ok((text.ok_or_else(|| damaged("it has no JSON chunk"))?, binary))
}

/// The bytes that a URI names. Only local files are read.
fn resolve(uri: &str, folder: &Path) -> Result<Vec<u8>> {
    if let Some(data) = uri.strip_prefix("data:") {
        let encoded = data.split_once("base64,").ok_or_else(|| damaged("its data URI is not base64"))?.1;
        return BASE64.decode(encoded).map_err(|fault| damaged(format!("its data URI is not valid: {fault}")));
    }
    if uri.contains("://") || uri.starts_with("//") || uri.starts_with(r"\\") {
        let remote = Error::new(format!("\"{uri:.200}\" is a remote address, and only local files are read"));
        return Err(remote.with_remedy("Put the file beside the glTF, and name it by a relative path"));
    }
    let path = folder.join(&*percent_encoding::percent_decode_str(uri).decode_utf8_lossy());
    if path.exists() && !path.is_file() {
        return Err(damaged(format!("{} is not an ordinary file", path.display())));
    }
    disk::read(&path, LARGEST_FILE).map_err(|error| Error::new(error.to_string().trim_end_matches('.')))
}
