//! Reads a take's file. A checksum finds damage, and every value is still checked, since anyone can renew a checksum.

use super::layout::{self, MAGIC, VERSION, checksum};
use super::{ObjectTake, RubberTracks, Take};
use crate::curve::{Piece, Track, Value};
use crate::error::{Error, Result};
use crate::limits::{TAKE_ITEMS, TAKE_REACH};
use crate::motion::stepped::Kinematics;
use crate::motion::{Event, EventKind};
use crate::sim::pool::CuePose;
use glam::{DQuat, DVec3};
use std::collections::HashSet;
use std::sync::Arc;

struct Reader<'a> {
    /// Without the checksum.
    bytes: &'a [u8],
    /// How many have been read, and where the latest value began.
    read: usize,
    latest: usize,
    /// How many more items its lists may have.
    room: usize,
    end: f64,
    names: Vec<Arc<str>>,
}

fn damaged(cause: impl Into<String>) -> Error {
    Error::malformed(cause).with_remedy("Restore it from a backup, or unfreeze the shot")
}

impl Take {
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        let Some((version, _)) = bytes.strip_prefix(MAGIC).and_then(<[u8]>::split_first_chunk) else {
            return Err(Error::malformed("it is not a take that Trundle froze")
                .with_remedy("Name the .take file that was written beside the shot, or unfreeze the shot"));
        };
        let version = u32::from_le_bytes(*version);
        if version > VERSION {
            return Err(Error::malformed(format!(
                "the take has version {version}, and this Trundle reads up to version {VERSION}"
            ))
            .with_remedy("Open the shot with a newer Trundle"));
        }
        let whole =
            bytes.split_last_chunk().filter(|(body, sum)| version > 0 && checksum(body) == u64::from_le_bytes(**sum));
        let (bytes, _) = whole.ok_or_else(|| damaged("the take is damaged or cut short, as its checksum is wrong"))?;
        let read = MAGIC.len() + size_of_val(&version);
        Reader { bytes, read, latest: read, room: TAKE_ITEMS, end: 0.0, names: Vec::new() }.take()
    }
}

impl<'a> Reader<'a> {
    fn fault(&self, cause: &str) -> Error {
        damaged(format!("at byte {}, {cause}", self.latest))
    }

    fn require(&self, holds: bool, otherwise: &str) -> Result<()> {
        if holds { Ok(()) } else { Err(self.fault(otherwise)) }
    }

    fn slice(&mut self, length: usize) -> Result<&'a [u8]> {
        self.latest = self.read;
        let slice = self.bytes.get(self.read..).and_then(|rest| rest.get(..length));
        self.read = self.read.saturating_add(length);
        slice.ok_or_else(|| self.fault("the take ends too soon"))
    }

    fn array<const N: usize>(&mut self) -> Result<[u8; N]> {
        self.slice(N).map(|slice| std::array::from_fn(|index| slice[index]))
    }

    fn flags(&mut self, known: u8) -> Result<u8> {
        let [flags] = self.array()?;
        self.require(flags & !known == 0, "there is an unknown flag").map(|()| flags)
    }

    fn count(&mut self) -> Result<usize> {
        Ok(u32::from_le_bytes(self.array()?) as usize)
    }

    /// `item` is given those that came before it.
    fn list<T>(&mut self, mut item: impl FnMut(&mut Self, &[T]) -> Result<T>) -> Result<Vec<T>> {
        let (count, mut items) = (self.count()?, Vec::new());
        self.room = self.room.checked_sub(count).ok_or_else(|| {
            Error::limit(format!(
                "at byte {}, the take passes the limit of {TAKE_ITEMS} curves and impacts",
                self.latest
            ))
            .with_remedy("Freeze fewer frames, or split the shot")
        })?;
        for _ in 0..count {
            items.push(item(self, &items)?);
        }
        items.shrink_to_fit();
        Ok(items)
    }

    fn double(&mut self) -> Result<f64> {
        let number = f64::from_le_bytes(self.array()?);
        self.require(number.abs() <= TAKE_REACH, "a number is too large, or is not a number").map(|()| number)
    }

    fn vector(&mut self) -> Result<DVec3> {
        Ok(DVec3::new(self.double()?, self.double()?, self.double()?))
    }

    /// The caller checks its size.
    fn raw_vector(&mut self, is_double: bool) -> Result<DVec3> {
        let mut number = || match is_double {
            true => self.array().map(f64::from_le_bytes),
            false => self.array().map(|bytes| f32::from_le_bytes(bytes).into()),
        };
        Ok(DVec3::new(number()?, number()?, number()?))
    }

    fn rotation(&mut self) -> Result<DQuat> {
        let rotation = DQuat::from_vec4(self.vector()?.extend(self.double()?));
        self.require((rotation.length() - 1.0).abs() < 1e-6, "a rotation is not of length 1").map(|()| rotation)
    }

    /// A time from `earliest` on, and before the end of the take.
    fn time(&mut self, earliest: Option<f64>) -> Result<f64> {
        let time = self.double()?;
        let is_in_order = earliest.is_none_or(|earliest| earliest <= time) && time < self.end;
        self.require(is_in_order, "a time is out of order").map(|()| time)
    }

    fn name(&mut self) -> Result<Arc<str>> {
        let number = self.count()?;
        self.names.get(number).cloned().ok_or_else(|| self.fault("a name is not in the take's list"))
    }

    /// A name that is not yet among the `used`.
    fn own_name(&mut self, used: &mut HashSet<Arc<str>>) -> Result<String> {
        let name = self.name()?;
        self.require(used.insert(name.clone()), "a name is used twice").map(|()| name.to_string())
    }

    fn take(mut self) -> Result<Take> {
        self.end = self.double()?;
        self.names = self.list(|reader, _| {
            let length = reader.count()?;
            str::from_utf8(reader.slice(length)?).map(Arc::from).map_err(|_| reader.fault("a name is not UTF-8"))
        })?;
        let mut used = HashSet::new();
        let objects = self.list(|reader, _| {
            let name = reader.own_name(&mut used)?;
            reader.object(name.clone()).map(Arc::new).map_err(|error| error.of(&name))
        })?;
        let cues = self.list(|reader, _| Ok((reader.own_name(&mut used)?, reader.list(Self::cue_pose)?)))?;
        self.latest = self.read;
        self.require(self.read == self.bytes.len(), "there is more after the end of the take")?;
        Ok(Take { end: self.end, objects, cues })
    }

    fn object(&mut self, name: String) -> Result<ObjectTake> {
        use layout::object::*;
        let flags = self.flags(HAS_RUBBER | IS_POTTED | HAS_FOOTING)?;
        let footing = (flags & HAS_FOOTING != 0).then(|| self.array().map(u64::from_le_bytes)).transpose()?;
        let last = Kinematics { position: self.vector()?, velocity: self.vector()?, spin: self.vector()? };
        let starts = self.list(|reader, earlier: &[f64]| reader.time(earlier.last().copied()))?;
        let (position, rotation) = (self.track(Self::vector)?, self.track(Self::rotation)?);
        let mut track = || self.track(Self::vector);
        let rubber = match flags & HAS_RUBBER {
            0 => None,
            _ => Some(RubberTracks { shift: track()?, squash: track()?, stretch: track()? }),
        };
        let events = self.list(Self::event)?;
        Ok(ObjectTake {
            name,
            starts,
            position,
            rotation,
            rubber,
            events,
            last,
            is_potted: flags & IS_POTTED != 0,
            footing,
        })
    }

    fn track<V: Value>(&mut self, base: fn(&mut Self) -> Result<V>) -> Result<Track<V>> {
        use layout::piece::*;
        let pieces = self.list(|reader, earlier: &[Piece<V>]| {
            let flags = reader.flags(DEGREE | HAS_BASE | DOUBLE_PRECISION)?;
            let start = reader.time(earlier.last().map(|last| last.start.next_up()))?;
            earlier.last().map_or(Ok(()), |last| reader.check_reach(last, start))?;
            let base = match (flags & HAS_BASE, earlier.last()) {
                (0, Some(last)) => last.value(start),
                (0, None) => return Err(reader.fault("a curve does not say where it starts")),
                _ => base(reader)?,
            };
            let mut terms = [DVec3::ZERO; 3];
            for term in &mut terms[..usize::from(flags & DEGREE)] {
                *term = reader.raw_vector(flags & DOUBLE_PRECISION != 0)?;
            }
            Ok(Piece { start, base, terms })
        })?;
        self.check_reach(pieces.last().ok_or_else(|| self.fault("a curve is empty"))?, self.end)?;
        Ok(Track { pieces })
    }

    /// Bounds a piece's rate and its value as far as `end`.
    fn check_reach<V: Value>(&self, piece: &Piece<V>, end: f64) -> Result<()> {
        let ([linear, square, cube], seconds) = (piece.terms.map(DVec3::length), end - piece.start);
        let fastest = linear + (2.0 * square + 3.0 * cube * seconds) * seconds;
        let is_near = piece.base.numbers().into_iter().all(|number| number.abs() <= TAKE_REACH);
        self.require(is_near && fastest * seconds.max(1.0) <= TAKE_REACH, "a curve goes impossibly far or fast")
    }

    fn event(&mut self, earlier: &[Event]) -> Result<Event> {
        use layout::event::*;
        let (flags, with) = (self.flags(HAS_NORMAL | IS_POT)?, self.name()?);
        let (time, speed) = (self.time(earlier.last().map(|last| last.time))?, self.double()?);
        let normal = (flags & HAS_NORMAL != 0).then(|| self.raw_vector(false)).transpose()?;
        self.require(normal.is_none_or(|it| (it.length() - 1.0).abs() < 1e-3), "a normal is not of length 1")?;
        let kind = if flags & IS_POT != 0 { EventKind::Pot } else { EventKind::Impact };
        Ok(Event { time, kind, with, speed, normal: normal.map(DVec3::normalize) })
    }

    fn cue_pose(&mut self, earlier: &[CuePose]) -> Result<CuePose> {
        let has_velocity = self.flags(1)? != 0;
        let (stroke_time, time) = (self.time(earlier.last().map(|last| last.stroke_time))?, self.double()?);
        let is_in_order =
            earlier.last().is_none_or(|last| last.time + 1e-9 < time) && (time - stroke_time).abs() < 10.0;
        self.require(is_in_order, "a time is out of order")?;
        let (tip, heading, elevation, size) = (self.vector()?, self.double()?, self.double()?, self.double()?);
        let velocity = has_velocity.then(|| self.vector()).transpose()?;
        Ok(CuePose { stroke_time, time, tip, heading, elevation, size, velocity })
    }
}
