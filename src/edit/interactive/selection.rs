//! What is selected: any number of objects, keys and spline points.

use super::picked_keys::Axes;
use crate::edit::naming::{free_name, rename_everywhere};
use crate::shot::{AimBy, Channel, Object, OrbitSegment, Segment, Set, Shot, Target};
use glam::DVec3;
use std::collections::HashMap;

/// Something that can be selected: a set, a table, an object, or a part of one.
#[derive(Clone, Debug)]
pub(crate) struct Item {
    pub object: String,
    pub part: Part,
    /// Only the graph editor selects less than the whole of a key.
    pub axes: Axes,
}

/// A key is the same key whichever of its axes are selected.
impl PartialEq for Item {
    fn eq(&self, other: &Self) -> bool {
        self.part == other.part && self.object == other.object
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Part {
    Whole,
    /// A segment of the path, as a bar in the timeline.
    Segment(usize),
    Key {
        channel: Channel,
        frame: f64,
    },
    Point {
        segment: usize,
        index: usize,
    },
    Aim {
        segment: usize,
        aim: Aim,
    },
    /// One of a pool table's shots.
    Shot(usize),
}

impl Part {
    /// The index of the segment that it is, or whose path it shapes.
    pub fn segment(self) -> Option<usize> {
        match self {
            Self::Segment(segment)
            | Self::Key { channel: Channel::Position(segment), .. }
            | Self::Point { segment, .. }
            | Self::Aim { segment, .. } => Some(segment),
            Self::Whole | Self::Key { .. } | Self::Shot(_) => None,
        }
    }

    /// Where a point of a set's track or run of copies is, in its own space. Such points hide those of a spline that moves it.
    pub fn on_track(self, set: &Set) -> Option<DVec3> {
        let Self::Point { index, .. } = self else { return None };
        match set.run() {
            Some((points, _)) => Some(set.run_to_own() * DVec3::from(*points.get(index)?)),
            None => Some(set.shape.track()?.points.get(index)?.at.into()),
        }
    }
}

/// A handle of a generator.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Aim {
    Launch,
    Velocity,
    Apex,
    Curl,
    Target,
}

impl Aim {
    pub fn label(self) -> &'static str {
        match self {
            Self::Launch => "Launch",
            Self::Velocity => "Velocity",
            Self::Apex => "Apex",
            Self::Curl => "Curl",
            Self::Target => "Target",
        }
    }
}

impl Item {
    pub fn new(object: &str, part: Part) -> Self {
        Self { object: object.to_owned(), part, axes: [true; 3] }
    }

    pub fn whole(object: &str) -> Self {
        Self::new(object, Part::Whole)
    }

    /// A name for screen readers and tooltips.
    pub fn label(&self) -> String {
        match self.part {
            Part::Whole => self.object.clone(),
            Part::Segment(index) => format!("{} segment {}", self.object, index + 1),
            Part::Key { channel, frame } => format!("{} {} key {frame}", self.object, channel.label().to_lowercase()),
            Part::Point { index, .. } => format!("{} point {}", self.object, index + 1),
            Part::Aim { aim, .. } => format!("{} {}", self.object, aim.label().to_lowercase()),
            Part::Shot(index) => format!("{} shot {}", self.object, index + 1),
        }
    }

    fn is_in(&self, shot: &Shot) -> bool {
        if let Some(table) = shot.table(&self.object) {
            return !matches!(self.part, Part::Shot(index) if index >= table.shots.len());
        }
        let is_in = |object: &Object| match self.part {
            Part::Whole => true,
            Part::Segment(index) => index < object.path.len(),
            Part::Shot(_) => false,
            Part::Aim { segment, aim } => object.path.get(segment).is_some_and(|it| aims(it).contains(&aim)),
            Part::Key { channel, frame } => channel.has_key(object, frame),
            Part::Point { segment, index } => {
                matches!(object.path.get(segment), Some(Segment::Spline(spline)) if index < spline.points.len())
            }
        };
        let is_in_set = |set: &Set| self.part.on_track(set).is_some() || is_in(&set.as_null());
        shot.set(&self.object).is_some_and(is_in_set) || shot.object(&self.object).is_some_and(is_in)
    }
}

/// Items in the order that they were picked. The last is the active one, which the inspector shows.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Selection(Vec<Item>);

impl Selection {
    pub fn items_mut(&mut self) -> &mut [Item] {
        &mut self.0
    }

    pub fn active(&self) -> Option<&Item> {
        self.0.last()
    }

    pub fn contains(&self, item: &Item) -> bool {
        self.0.contains(item)
    }

    pub fn iter(&self) -> impl DoubleEndedIterator<Item = &Item> {
        self.0.iter()
    }

    /// Whether an item is selected, on all of its axes.
    pub fn covers(&self, item: &Item) -> bool {
        self.0.iter().any(|own| own == item && (0..3).all(|axis| own.axes[axis] || !item.axes[axis]))
    }

    /// The objects that it touches, whole. The active one stays so.
    pub fn objects(&self) -> Self {
        let mut names: Vec<&str> = Vec::new();
        for item in self.0.iter().rev() {
            if !names.contains(&item.object.as_str()) {
                names.push(&item.object);
            }
        }
        names.into_iter().rev().map(Item::whole).collect()
    }

    /// With more items. A key that is there already gains their axes.
    pub fn with(self, items: impl IntoIterator<Item = Item>) -> Self {
        let (mut all, mut places) = (Vec::<Item>::new(), HashMap::new());
        for item in self.0.into_iter().chain(items) {
            let place = match item.part {
                Part::Key { channel, frame } => {
                    *places.entry((item.object.clone(), channel, frame.to_bits())).or_insert(all.len())
                }
                _ => all.iter().position(|own| *own == item).unwrap_or(all.len()),
            };
            match all.get_mut(place) {
                Some(own) => own.axes = [0, 1, 2].map(|axis| own.axes[axis] || item.axes[axis]),
                None => all.push(item),
            }
        }
        Self(all)
    }

    /// With an item's axes taken away.
    pub fn without(&self, item: &Item) -> Self {
        let rest = |own: &Item| Item {
            axes: [0, 1, 2].map(|axis| own.axes[axis] && !(own == item && item.axes[axis])),
            ..own.clone()
        };
        self.0.iter().map(rest).filter(|own| own.axes.contains(&true)).collect()
    }

    /// In an order that leaves the active object of `before` active.
    pub fn keeping_active(mut self, before: &Self) -> Self {
        self.0.sort_by_key(|item| before.active().is_some_and(|active| active.object == item.object));
        self
    }

    /// Whether an object, or any part of it, is selected.
    pub fn touches(&self, object: &str) -> bool {
        self.0.iter().any(|item| item.object == object)
    }

    /// The selected parts of an object, the latest last.
    pub fn parts_of(&self, object: &str) -> impl DoubleEndedIterator<Item = Part> {
        self.0.iter().filter(move |item| item.object == object && item.part != Part::Whole).map(|item| item.part)
    }

    /// What a move or a delete acts on: the keys and points if any are selected, or else the objects.
    pub fn targets(&self) -> impl Iterator<Item = &Item> {
        let has_parts = self.0.iter().any(|item| item.part != Part::Whole);
        self.0.iter().filter(move |item| (item.part != Part::Whole) == has_parts)
    }

    /// The selection after a click on `item`. With `extend`, the click adds or removes it.
    pub fn clicked(&self, item: Item, extend: bool) -> Self {
        match (extend, self.contains(&item)) {
            (false, _) => item.into(),
            (true, true) => self.0.iter().filter(|other| **other != item).cloned().collect(),
            (true, false) => self.0.iter().cloned().chain([item]).collect(),
        }
    }

    /// Forgets what is no longer in the shot. With all of its parts gone, the active object stays selected.
    pub fn prune(&mut self, shot: &Shot) {
        let owner = self.active().map(|item| Item::whole(&item.object));
        self.0.retain(|item| item.is_in(shot));
        if self.0.is_empty() {
            self.0.extend(owner.filter(|owner| owner.is_in(shot)));
        }
    }
}

impl From<Item> for Selection {
    fn from(item: Item) -> Self {
        Self(vec![item])
    }
}

impl FromIterator<Item> for Selection {
    fn from_iter<I: IntoIterator<Item = Item>>(items: I) -> Self {
        Self(items.into_iter().collect())
    }
}

/// Renames an object, a set or a table, which stays selected. A name that is taken gets a number, and a blank one
/// changes nothing.
pub(crate) fn rename(shot: &mut Shot, selection: &mut Selection, old: &str, wanted: &str) {
    let wanted = wanted.trim();
    if wanted.is_empty() || wanted == old {
        return;
    }
    let new = free_name(shot, wanted);
    for item in selection.items_mut().iter_mut().filter(|item| item.object == old) {
        item.object.clone_from(&new);
    }
    rename_everywhere(shot, old, &new);
}

/// The handles of a segment.
pub(crate) fn aims(segment: &Segment) -> Vec<Aim> {
    match segment {
        Segment::Ballistic(throw) => [
            (Aim::Launch, throw.from.is_some()),
            (Aim::Velocity, throw.velocity.is_some()),
            (Aim::Apex, throw.aim.as_ref().is_some_and(|aim| aim.by != AimBy::Next)),
            (Aim::Curl, throw.aim.is_some() || throw.velocity.is_some_and(|[x, _, z]| (x, z) != (0.0, 0.0))),
            (Aim::Target, matches!(throw.target(), Some(Target::Point(_)))),
        ]
        .into_iter()
        .filter_map(|(aim, is_there)| is_there.then_some(aim))
        .collect(),
        Segment::Orbit(OrbitSegment { target: Target::Point(_), .. }) => vec![Aim::Target],
        Segment::Keys(_)
        | Segment::Spline(_)
        | Segment::Follow(_)
        | Segment::Orbit(_)
        | Segment::File(_)
        | Segment::Pool(_) => Vec::new(),
    }
}
