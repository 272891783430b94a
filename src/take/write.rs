//! A take as the bytes of its file.

use super::layout::{self, MAGIC, VERSION, checksum};
use super::{ObjectTake, RubberTracks, Take};
use crate::curve::{Track, Value};
use crate::motion::{Event, EventKind};
use crate::sim::pool::CuePose;
use std::collections::BTreeSet;

struct Writer<'a> {
    bytes: Vec<u8>,
    /// In order, so that a name's number is found by bisection.
    names: Vec<&'a str>,
}

fn flag(is_set: bool, bit: u8) -> u8 {
    if is_set { bit } else { 0 }
}

impl Take {
    pub fn to_bytes(&self) -> Vec<u8> {
        let met = self.objects.iter().flat_map(|object| &object.events).map(|event| &*event.with);
        let own = self.objects.iter().map(|object| &*object.name).chain(self.cues.iter().map(|(table, _)| &**table));
        let names: Vec<&str> = own.chain(met).collect::<BTreeSet<_>>().into_iter().collect();
        let mut writer = Writer { bytes: [&MAGIC[..], &VERSION.to_le_bytes()].concat(), names: names.clone() };
        writer.doubles([self.end]);
        writer.list(&names, |writer, name| writer.list(name.as_bytes(), |writer, byte| writer.bytes.push(*byte)));
        writer.list(&self.objects, |writer, object| writer.object(object));
        writer.list(&self.cues, |writer, (table, poses)| {
            writer.name(table);
            writer.list(poses, Writer::cue_pose);
        });
        let sum = checksum(&writer.bytes);
        writer.bytes.extend(sum.to_le_bytes());
        writer.bytes
    }
}

impl Writer<'_> {
    fn count(&mut self, count: usize) {
        self.bytes.extend((count as u32).to_le_bytes());
    }

    fn list<T>(&mut self, items: &[T], mut write: impl FnMut(&mut Self, &T)) {
        self.count(items.len());
        items.iter().for_each(|item| write(self, item));
    }

    fn name(&mut self, name: &str) {
        self.count(self.names.partition_point(|other| *other < name));
    }

    fn doubles(&mut self, numbers: impl IntoIterator<Item = f64>) {
        self.bytes.extend(numbers.into_iter().flat_map(f64::to_le_bytes));
    }

    fn singles(&mut self, numbers: impl IntoIterator<Item = f64>) {
        self.bytes.extend(numbers.into_iter().flat_map(|number| (number as f32).to_le_bytes()));
    }

    fn object(&mut self, object: &ObjectTake) {
        use layout::object::*;
        let ObjectTake { name, starts, position, rotation, rubber, events, last, is_potted, footing } = object;
        self.name(name);
        self.bytes.push(
            flag(rubber.is_some(), HAS_RUBBER) | flag(*is_potted, IS_POTTED) | flag(footing.is_some(), HAS_FOOTING),
        );
        self.bytes.extend(footing.iter().flat_map(|footing| footing.to_le_bytes()));
        self.doubles([last.position, last.velocity, last.spin].into_iter().flat_map(Value::numbers));
        self.list(starts, |writer, start| writer.doubles([*start]));
        self.track(position);
        self.track(rotation);
        if let Some(RubberTracks { shift, squash, stretch }) = rubber {
            [shift, squash, stretch].into_iter().for_each(|track| self.track(track));
        }
        self.list(events, Self::event);
    }

    fn track<V: Value>(&mut self, track: &Track<V>) {
        use layout::piece::*;
        self.count(track.pieces.len());
        for (index, piece) in track.pieces.iter().enumerate() {
            let has_base = track.pieces[..index].last().is_none_or(|last| last.value(piece.start) != piece.base);
            let is_double = piece.terms.iter().any(|term| term.as_vec3().as_dvec3() != *term);
            self.bytes.push(piece.degree() as u8 | flag(has_base, HAS_BASE) | flag(is_double, DOUBLE_PRECISION));
            self.doubles([piece.start]);
            self.doubles(piece.base.numbers().into_iter().filter(|_| has_base));
            let terms = piece.terms[..piece.degree()].iter().flat_map(|term| term.to_array());
            if is_double { self.doubles(terms) } else { self.singles(terms) }
        }
    }

    fn event(&mut self, Event { time, kind, with, speed, normal }: &Event) {
        use layout::event::*;
        self.bytes.push(flag(normal.is_some(), HAS_NORMAL) | flag(*kind == EventKind::Pot, IS_POT));
        self.name(with);
        self.doubles([*time, *speed]);
        self.singles(normal.iter().flat_map(|normal| normal.to_array()));
    }

    fn cue_pose(&mut self, &CuePose { stroke_time, time, tip, heading, elevation, size, velocity }: &CuePose) {
        self.bytes.push(velocity.is_some().into());
        self.doubles([stroke_time, time, tip.x, tip.y, tip.z, heading, elevation, size]);
        self.doubles(velocity.iter().flat_map(|velocity| velocity.to_array()));
    }
}
