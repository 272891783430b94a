//! Moving the selected keys and segments in time.

use super::picked::Picked;
use super::selection::{Item, Part, Selection};
use crate::edit::path::{frames_of, tidy};
use crate::edit::timing::{move_segment, scaled};
use crate::shot::{AimBy, BallisticSegment, Channel, FrameRate, Object, Segment, Set, Shot, ThrowArc, ValueKey};

pub(crate) use crate::edit::timing::keep_timing;

/// Where frames go: they are scaled about a pivot, and then shifted.
#[derive(Clone, Copy, Debug)]
pub(crate) struct FrameMap {
    pub pivot: f64,
    pub stretch: f64,
    pub shift: f64,
    pub rounding: Rounding,
}

/// Which frames come out whole.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Rounding {
    None,
    /// Those that were. A bounce that was keyed between frames stays between them.
    Whole,
    All,
}

impl FrameMap {
    pub const fn shift(shift: f64) -> Self {
        Self { pivot: 0.0, stretch: 1.0, shift, rounding: Rounding::None }
    }

    pub fn apply(self, frame: f64) -> f64 {
        let to = scaled(frame, self.pivot, self.stretch, self.shift);
        match self.rounding {
            Rounding::All => to.round() + 0.0,
            Rounding::Whole if frame.fract() == 0.0 => to.round() + 0.0,
            Rounding::Whole | Rounding::None => to,
        }
    }

    /// A share of the way from no change to this one.
    fn partly(self, share: f64) -> Self {
        let shift = if self.rounding == Rounding::None { self.shift * share } else { (self.shift * share).trunc() };
        Self { stretch: 1.0 + (self.stretch - 1.0) * share, shift, ..self }
    }
}

/// Changes the value of a key that is moved. It is given the object's name, the channel and the axis.
pub(crate) type ValueChange = dyn Fn(&str, Channel, usize, &mut ValueKey);

/// A move of the selected keys and segments.
pub(crate) struct Retime {
    pub frame_map: FrameMap,
    /// The selected segments, each with its frames. Only a bake knows those of a generator.
    pub bars: Vec<(Item, [f64; 2])>,
    /// Whether the keys stay behind, and copies move.
    pub duplicates: bool,
    pub value_change: Option<Box<ValueChange>>,
}

impl Retime {
    pub fn of_keys(frame_map: FrameMap) -> Self {
        Self { frame_map, bars: Vec::new(), duplicates: false, value_change: None }
    }

    /// What is moved stays selected. It stops short of putting a path's segments out of order.
    pub fn apply(&self, shot: &mut Shot, selection: &mut Selection) {
        let picked = Picked::of(selection);
        let is_moved = |name: &str| picked.touches(name) || self.bars.iter().any(|(bar, _)| bar.object == name);
        let nulls: Vec<Object> = shot.sets.iter().filter(|set| is_moved(&set.name)).map(Set::as_null).collect();
        let attempt = |map: FrameMap| -> Option<Vec<Object>> {
            let moved = |object: &Object| {
                Some(self.moved(object, &picked, map)).filter(|moved| disorder(moved) <= disorder(object))
            };
            shot.objects.iter().filter(|object| is_moved(&object.name)).chain(&nulls).map(moved).collect()
        };
        let mut map = self.frame_map;
        if attempt(map).is_none() {
            let too_far = crate::curve::search::bisect(0.0, 1.0, |share| attempt(map.partly(share)).is_none());
            map = map.partly((too_far - 1e-4).max(0.0));
        }
        let Some(moved) = attempt(map) else { return };
        moved.into_iter().for_each(|object| shot.replace(object));
        // A table's balls all move by its shots, so the bar of any one of them carries those.
        let table_of = |(bar, _): &(Item, _)| match bar.part {
            Part::Segment(index) => shot.object(&bar.object)?.path.get(index)?.table().map(str::to_owned),
            _ => None,
        };
        let tables: Vec<String> = self.bars.iter().filter_map(table_of).collect();
        let strokes =
            shot.tables.iter_mut().filter(|table| tables.contains(&table.name)).flat_map(|table| &mut table.shots);
        strokes.for_each(|stroke| stroke.frame = map.apply(stroke.frame));
        for item in selection.items_mut() {
            if let Part::Key { frame, .. } = &mut item.part {
                *frame = map.apply(*frame);
            }
        }
        *selection = Selection::default().with(selection.items_mut().iter().cloned());
    }

    fn moved(&self, before: &Object, picked: &Picked, map: FrameMap) -> Object {
        let mut object = before.clone();
        let picked_in = |segment: Option<usize>| -> Vec<Channel> {
            let is_picked = |channel: &Channel| picked.in_list(&before.name, *channel).is_some();
            Channel::keyed_in(before, segment).filter(is_picked).collect()
        };
        // How far the segment before has pushed this one, so that they stay joined.
        let mut push = 0.0;
        for index in 0..before.path.len() {
            let (item, channels) = (Item::new(&before.name, Part::Segment(index)), picked_in(Some(index)));
            let [_, end] = frames_of(before, index);
            if let Some(&(_, [start, end])) = self.bars.iter().find(|(bar, _)| *bar == item) {
                // One that starts wherever the segment before ends needs no frame of its own to keep up with that.
                if (map.apply(start) - start - push).abs() > 1e-5 {
                    pin(&mut object.path[index], start);
                }
                move_segment(&mut object, index, &|frame| map.apply(frame), map.stretch, 0.0);
                push = map.apply(end) - end;
            } else if channels.is_empty() {
                move_segment(&mut object, index, &|frame| FrameMap::shift(push).apply(frame), 1.0, 0.0);
            } else {
                channels.into_iter().for_each(|channel| self.move_keys(&mut object, channel, picked, map));
                keep_whole(&mut object, before, index);
                let is_joined = index + 1 < before.path.len() && frames_of(before, index + 1)[0] == end;
                push = if is_joined { frames_of(&object, index)[1] - end } else { 0.0 };
            }
        }
        picked_in(None).into_iter().for_each(|channel| self.move_keys(&mut object, channel, picked, map));
        object
    }

    fn move_keys(&self, object: &mut Object, channel: Channel, picked: &Picked, map: FrameMap) {
        let name = object.name.clone();
        let (Some(picks), Some(keys)) = (picked.in_list(&name, channel), channel.keys_mut(object)) else { return };
        let mut moved = if self.duplicates { keys.copy().take(picks) } else { keys.take(picks) };
        for (change, axis) in self.value_change.iter().flat_map(|change| (0..3).map(move |axis| (change, axis))) {
            let mut curve = moved.curve(axis);
            curve.retain(|key| picks.get(key.frame).is_some_and(|axes| axes[axis]));
            curve.iter_mut().for_each(|key| change(&name, channel, axis, key));
            moved.set_curve(axis, &curve);
        }
        moved.retime(&|frame| map.apply(frame), map.stretch);
        keys.merge(&*moved);
    }
}

/// How many of an object's segments start no later than the one before.
fn disorder(object: &Object) -> usize {
    let starts: Vec<f64> = object.path.iter().filter_map(Segment::first_frame).collect();
    starts.windows(2).map(|pair| usize::from(pair[1] < pair[0]) + usize::from(pair[1] <= pair[0])).sum()
}

/// Keeps a segment valid after its keys have changed from those in `before`.
pub(super) fn keep_whole(object: &mut Object, before: &Object, index: usize) {
    let timing = |object: &Object| {
        let frames = || Channel::Timing(index).frames(object).into_iter();
        Some([frames().reduce(f64::min)?, frames().reduce(f64::max)?])
    };
    let timings = timing(before).zip(timing(object));
    match (&mut object.path[index], timings) {
        // A key that joins on to the segment before has to be the first.
        (Segment::Keys(segment), _) => {
            let joins: Vec<_> = segment.keys.extract_if(.., |key| key.position.is_none()).collect();
            if let Some(mut join) = joins.into_iter().next() {
                if let Some(first) = segment.keys.first().filter(|first| first.frame <= join.frame) {
                    join.frame = first.frame - 1.0;
                }
                segment.keys.insert(0, join);
            }
        }
        // A spline lasts as long as its timing does.
        (Segment::Spline(spline), Some((old, new))) if new[0] < new[1] => {
            let frames = [0, 1].map(|end| if old[end] == spline.frames[end] { new[end] } else { spline.frames[end] });
            if frames[0] < frames[1] {
                spline.frames = frames;
            }
        }
        _ => {}
    }
}

fn pin(segment: &mut Segment, start: f64) {
    if let Some(frame) = segment.start_mut() {
        frame.get_or_insert(start);
    }
}

/// Whether dragging the start, and the end, of a segment's bar would change anything.
pub(crate) fn can_stretch(object: &Object, index: usize) -> [bool; 2] {
    let has_next = index + 1 < object.path.len();
    let has_keys = Channel::keyed_in(object, Some(index)).next().is_some();
    match &object.path[index] {
        Segment::Keys(_) | Segment::Spline(_) | Segment::Pool(_) => [true; 2],
        Segment::Ballistic(throw) => [false, has_next || throw.aim.is_some() || throw.velocity.is_some()],
        Segment::Follow(_) | Segment::Orbit(_) | Segment::File(_) => [true, has_next || has_keys],
    }
}

/// Gravity sets a throw's pace, so to last `stretch` times as long it has to be thrown differently.
pub(crate) fn lengthen_flight(throw: &mut BallisticSegment, launch_height: f64, stretch: f64) {
    match throw.aim.as_mut().map(|aim| &mut aim.by) {
        Some(AimBy::Speed(speed, arc)) => {
            *speed = tidy(*speed * if *arc == ThrowArc::High { stretch } else { 1.0 / stretch })
        }
        Some(AimBy::Apex(apex)) => *apex = tidy(launch_height + (*apex - launch_height) * stretch * stretch),
        Some(AimBy::Arrival(..) | AimBy::Next) | None => {}
    }
    throw.velocity = throw.velocity.map(|velocity| velocity.map(|part| tidy(part * stretch)));
}

/// The move that keeps the time of each frame after `first` when the rate changes.
pub(crate) fn for_new_rate(first: f64, from: FrameRate, to: FrameRate) -> FrameMap {
    FrameMap { pivot: first, stretch: to.frame(from.seconds(1.0)), ..FrameMap::shift(0.0) }
}
