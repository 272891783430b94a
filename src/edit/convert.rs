//! Convert to Keys: replacing segments with keys, and keeping the rest of the shot moving as it did.

use super::locator::Locator;
use super::path::tidy;
use super::separating::Separation;
use super::trace;
use crate::bake::{self, Bake, BakedObject};
use crate::keying::{self, FrameTimes, KeyMode, Signal, whole_frames};
use crate::readable::round_to;
use crate::shot::{
    Body, FrameRate, Interpolation, Keyable, KeyedRotation, Object, Orient, PerAxis, RotationKey, Segment, Set, Shot,
    Stick, ValueKey,
};
use glam::DQuat;
use std::collections::{BTreeSet, HashMap};

/// Some segments turned into keys, ready to be put into the shot that they came from.
pub(crate) struct Conversion {
    objects: Vec<Object>,
    /// The props that move, as keyed sets. With `None`, props stay props.
    pub props: Option<Vec<Set>>,
    separations: Vec<Separation>,
    /// How many other balls were converted, because their throws met these.
    #[cfg_attr(not(feature = "editor"), expect(dead_code, reason = "only the editor tells of them"))]
    pub companions: usize,
    /// The pool tables whose balls were all converted, since they move each other.
    pub tables: Vec<String>,
}

impl Conversion {
    /// Each of `segments` is an object's name and an index in its path. Those that `bake` lacks are left as they are.
    /// The keys stay within `metres` of the motion. Props move each other, so if it goes `with_props`, or a throw has met
    /// one, all of them are converted. Copies are made separate first.
    pub fn of(shot: &Shot, bake: &Bake, segments: &[(&str, usize)], with_props: bool, metres: f64) -> Self {
        let (shot, last_frame) = (bake.spread.as_deref().unwrap_or(shot), bake.clock().needed_frames()[1]);
        let is_named = |object: &Object, name: &str| object.name == name || object.copy_of.as_deref() == Some(name);
        let named = |&(name, index): &(&str, usize)| {
            shot.objects.iter().filter(|it| is_named(it, name)).map(|it| (it, index)).collect::<Vec<_>>()
        };
        let chosen: Vec<(&Object, usize)> = segments.iter().flat_map(named).collect();
        let tables: Vec<String> =
            chosen.iter().filter_map(|(it, index)| it.path[*index].table()).map(str::to_owned).collect();
        let own = || chosen.iter().map(|(object, index)| (&*object.name, *index));
        let mut wanted = bake.with_throws_met(own());
        let with_props = with_props
            || wanted.iter().any(|(name, indices)| bake.throws_that_met_props(name).any(|it| indices.contains(&it)));
        if with_props {
            let met =
                shot.objects.iter().flat_map(|it| bake.throws_that_met_props(&it.name).map(|index| (&*it.name, index)));
            wanted = bake.with_throws_met(own().chain(met));
        }
        let companions = wanted.len() - own().map(|(name, _)| name).collect::<BTreeSet<_>>().len();
        let convert = |(place, object): (usize, &Object)| {
            let mut indices = wanted.remove(&*object.name).unwrap_or_default();
            let stays = object.pool_segments().filter(|(_, pool)| tables.contains(&pool.table));
            indices.extend(stays.map(|(index, _)| index));
            indices.first()?;
            let mut new = converted_all(&Locator::new(shot, Some(bake), object), &indices, last_frame, metres)?;
            // A pool ball keeps the number that its place on the table gave it.
            if let Body::Ball { number, .. } = &mut new.body {
                *number = object.number_at(shot.authored_object(place));
            }
            Some(new)
        };
        let objects: Vec<Object> = shot.objects.iter().enumerate().filter_map(convert).collect();
        let props = with_props.then(|| super::keyed_props::of(bake, metres));
        let originals = objects.iter().map(|it| &it.copy_of).chain(props.iter().flatten().map(|it| &it.copy_of));
        let originals: BTreeSet<&str> = originals.filter_map(Option::as_deref).collect();
        let separations = originals.into_iter().filter_map(|original| Separation::of(bake, original)).collect();
        Self { objects, props, separations, tables, companions }
    }

    pub fn apply(self, shot: &mut Shot) {
        self.separations.into_iter().for_each(|separation| _ = separation.apply(shot));
        shot.tables.iter_mut().filter(|table| self.tables.contains(&table.name)).for_each(|table| table.shots.clear());
        let mut objects: HashMap<String, Object> = self.objects.into_iter().map(|it| (it.name.clone(), it)).collect();
        for own in &mut shot.objects {
            if let Some(new) = objects.remove(&own.name) {
                *own = Object { color: own.color, ground: std::mem::take(&mut own.ground), copy_of: None, ..new };
            }
        }
        let Some(props) = self.props else { return };
        let mut props: HashMap<String, Set> = props.into_iter().map(|it| (it.name.clone(), it)).collect();
        for own in &mut shot.sets {
            if let Some(new) = props.remove(&own.name) {
                *own = Set { color: own.color, copy_of: None, ..new };
            }
            own.drop_mass();
        }
    }
}

impl Locator<'_> {
    /// The object with one generator turned into keys, and moving as before. `None` unless it is baked as it stands.
    pub fn converted(&self, index: usize, last_frame: f64, metres: f64) -> Option<Object> {
        let baked = self.baked.filter(|baked| baked.motion.source.bakes_like(self.object))?;
        let as_keys = |index: usize| trace::to_keys(baked, index, self.fps, last_frame, metres);
        let (mut object, keys) = (Object { stick: Stick::Off, ..self.object.clone() }, as_keys(index));
        // A last key keeps its speed only while a throw follows it.
        if let Some(Segment::Keys(before)) = index.checked_sub(1).map(|previous| &mut object.path[previous])
            && let Some(last) = before.keys.last_mut().filter(|last| last.frame == keys.frames()[0])
        {
            let (time, space) = (self.fps.seconds(last.frame), baked.motion.space.as_ref());
            let arrival = baked.motion.path.arrival(time);
            let velocity = space.map_or(arrival, |space| space.to_local(arrival, time)).velocity;
            last.slope_in = PerAxis::Each(velocity.to_array().map(|speed| Some(tidy(speed))));
        }
        if matches!((&object.path[index], &object.orient), (Segment::File(_), Some(Orient::File(_)))) {
            key_turning(&mut object, baked, self.fps, last_frame);
        }
        object.path[index].replace_motion(Segment::Keys(keys));
        // Sticking would flatten a flight, so whatever needed it gets keys for its height too.
        for (other, segment) in
            object.path.iter_mut().enumerate().filter(|(other, _)| *other != index && self.object.stick.is_on())
        {
            let (Ok(alone), [start, end]) = (bake::trajectory(segment, self.fps), baked.motion.spans[other]) else {
                continue;
            };
            let mut times = (0..64).map(|step| start + (end - start) * f64::from(step) / 64.0);
            if times.any(|time| (alone.state(time).position.y - baked.motion.path.state(time).position.y).abs() > 1e-6)
            {
                segment.replace_motion(Segment::Keys(as_keys(other)));
            }
        }
        Some(object)
    }
}

/// Gives an object keys of the rotation that it has, to within a twentieth of a degree, and of a lens from a file.
pub(crate) fn key_turning(object: &mut Object, baked: &BakedObject, fps: FrameRate, last_frame: f64) {
    let breaks = baked.orientation.breaks();
    let first = fps.frame(baked.first_time()).min(last_frame);
    let frames = || whole_frames([first.floor(), last_frame.ceil()]);
    let own = |time: f64| {
        let rotation = baked.orientation.rotation(time);
        baked.motion.space.as_ref().map_or(rotation, |space| space.at(time).rotation.conjugate() * rotation)
    };
    let keys = rotation_keys(&Signal::new(&own, &breaks), fps, [first, last_frame]);
    object.orient = Some(Orient::Keys(KeyedRotation { keys }));
    let interpolation = Interpolation::Linear;
    if let (Body::Camera { fov, .. }, true) = (&mut object.body, baked.has_lens_of_file) {
        let angles = changes(frames().filter_map(|frame| Some((frame, baked.field_of_view(frame)?))).collect());
        *fov = Keyable::Keyed(
            angles.map(|(frame, fov)| ValueKey { interpolation, ..ValueKey::new(frame, fov) }).collect(),
        );
    }
}

/// The frames and the values of as few linear keys as follow a signal within `tolerance`, through some frames.
pub(super) fn linear_keys<V: keying::Value>(
    signal: &Signal<V>,
    fps: FrameRate,
    [first, last]: [f64; 2],
    tolerance: f64,
) -> Vec<(f64, V)> {
    let (origin, frames) = (fps.seconds(first.floor()), whole_frames([first.floor(), last.ceil()]));
    let timeline =
        FrameTimes { origin, frames: frames.map(|it| fps.seconds(it)).collect(), frame_time: fps.seconds(1.0) };
    let track = keying::fit(signal, &timeline, KeyMode::Reduced, tolerance);
    let key = |(time, value): (&f32, &V)| {
        let frame = fps.frame(origin + f64::from(*time));
        (if (frame - frame.round()).abs() < 1e-4 { frame.round() } else { tidy(frame) }, *value)
    };
    let mut keys: Vec<(f64, V)> = track.times.iter().zip(&track.values).map(key).collect();
    // The two keys of a cut may both have come to one frame.
    for later in (1..keys.len()).rev() {
        keys[later - 1].0 = keys[later - 1].0.min(keys[later].0 - 1e-4);
    }
    keys
}

/// The same for a rotation, to within a twentieth of a degree.
pub(super) fn rotation_keys(signal: &Signal<DQuat>, fps: FrameRate, frames: [f64; 2]) -> Vec<RotationKey> {
    let key = |(frame, rotation): (f64, DQuat)| RotationKey {
        frame,
        rotation: rotation.to_array().map(|part| round_to(part, 7)),
        interpolation: Interpolation::Linear,
    };
    linear_keys(signal, fps, frames, 0.05_f64.to_radians()).into_iter().map(key).collect()
}

/// The first of some keys, and each that differs from one beside it.
fn changes<T: Copy + PartialEq>(keys: Vec<(f64, T)>) -> impl Iterator<Item = (f64, T)> {
    (0..keys.len()).filter_map(move |place| {
        let differs = |other: usize| keys.get(other).is_some_and(|key| key.1 != keys[place].1);
        (place == 0 || differs(place - 1) || differs(place + 1)).then_some(keys[place])
    })
}

/// An object with some of its segments turned into keys.
fn converted_all(object: &Locator, indices: &BTreeSet<usize>, last_frame: f64, metres: f64) -> Option<Object> {
    let mut new = object.converted(*indices.first()?, last_frame, metres)?;
    for &index in indices.iter().skip(1) {
        // The keys before it may have been given their last speed.
        let changed = if indices.contains(&(index - 1)) { index..=index } else { index - 1..=index };
        new.path[changed.clone()].clone_from_slice(&object.converted(index, last_frame, metres)?.path[changed]);
    }
    Some(new)
}
