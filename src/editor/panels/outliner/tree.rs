//! Which rows the outliner lists, as things are folded and unfolded, and the selection that a click on one makes.

use super::hierarchy::depth;
use crate::edit::Channel;
use crate::edit::place::path_parts;
use crate::edit::selection::{Item, Part, Selection};
use crate::editor::document::View;
use crate::shot::{Object, Shot};
use eframe::egui::Modifiers;
use std::collections::{HashMap, HashSet};

#[derive(Clone, Copy)]
pub(super) enum OutlinerRow {
    Shot,
    /// The index of an object, and which part of it.
    Item(usize, Part),
    /// Folds the path of an object whose own arrow folds its children.
    Path(usize),
    Set(usize),
    Table(usize),
}

impl OutlinerRow {
    pub fn item(self, shot: &Shot) -> Option<Item> {
        match self {
            Self::Shot | Self::Path(_) => None,
            Self::Item(index, part) => Some(Item::new(&shot.objects[index].name, part)),
            Self::Set(index) => Some(Item::whole(&shot.sets[index].name)),
            Self::Table(index) => Some(Item::whole(&shot.tables[index].name)),
        }
    }
}

/// What an arrow folds.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Fold {
    /// These are shown at first.
    Children,
    /// Its segments, keys and points, which are not.
    Path,
}

impl Fold {
    /// What the arrow on an object's own row folds.
    pub fn of(shot: &Shot, name: &str) -> Self {
        let mut parents = shot.objects.iter().map(|it| &it.parent).chain(shot.sets.iter().map(|it| &it.parent));
        if parents.any(|parent| parent.as_deref() == Some(name)) { Self::Children } else { Self::Path }
    }
}

#[derive(Default)]
pub(super) struct Tree {
    /// The folds that are not as they were at first.
    toggled: HashSet<(Fold, String)>,
    /// The row that a range starts from.
    anchor: Option<Item>,
}

impl Tree {
    pub fn is_open(&self, fold: Fold, name: &str) -> bool {
        (fold == Fold::Children) != self.toggled.contains(&(fold, name.to_owned()))
    }

    pub fn set_open(&mut self, fold: Fold, name: &str, is_open: bool) {
        match is_open == (fold == Fold::Children) {
            true => self.toggled.remove(&(fold, name.to_owned())),
            false => self.toggled.insert((fold, name.to_owned())),
        };
    }

    /// Unfolds all that carries a thing, so that it has a row.
    pub fn reveal(&mut self, shot: &Shot, name: &str) {
        shot.ancestry(name).skip(1).for_each(|parent| self.set_open(Fold::Children, parent, true));
    }

    pub fn rows(&self, view: &View) -> Vec<OutlinerRow> {
        let mut rows = vec![OutlinerRow::Shot];
        rows.extend((0..view.shot.tables.len()).map(OutlinerRow::Table));
        let objects = view.shot.objects.iter().enumerate();
        let objects = objects.map(|(index, it)| (OutlinerRow::Item(index, Part::Whole), &it.name, &it.parent));
        let sets = view.shot.sets.iter().enumerate().map(|(index, it)| (OutlinerRow::Set(index), &it.name, &it.parent));
        // Each thing comes after its parent. One whose parent is missing, or in a circle, is shown at the top.
        let mut children: HashMap<Option<&str>, Vec<(OutlinerRow, &str)>> = HashMap::new();
        for (row, name, parent) in objects.chain(sets) {
            children.entry(parent.as_deref().filter(|_| depth(view, name) > 0)).or_default().push((row, name));
        }
        let mut ahead: Vec<_> = children.remove(&None).into_iter().flatten().rev().collect();
        while let Some((row, name)) = ahead.pop() {
            rows.push(row);
            let own = children.remove(&Some(name)).unwrap_or_default();
            if !own.is_empty() && !self.is_open(Fold::Children, name) {
                continue;
            }
            if let OutlinerRow::Item(index, _) = row {
                rows.extend((!own.is_empty()).then_some(OutlinerRow::Path(index)));
                if self.is_open(Fold::Path, name) {
                    rows.extend(parts(&view.shot.objects[index]).map(|part| OutlinerRow::Item(index, part)));
                }
            }
            ahead.extend(own.into_iter().rev());
        }
        rows
    }

    /// The selection after a click on `item`. Ctrl adds or removes it, and Shift takes all the rows up to it.
    pub fn clicked(&mut self, view: &View, item: Item, modifiers: Modifiers) -> Selection {
        let anchor = self.anchor.take().filter(|it| view.selection.contains(it)).or(view.selection.active().cloned());
        let listed: Vec<Item> = self.rows(view).into_iter().filter_map(|row| row.item(view.shot)).collect();
        let place = |item: &Item| listed.iter().position(|other| other == item);
        let Some((from, to)) = anchor.as_ref().and_then(place).zip(place(&item)).filter(|_| modifiers.shift) else {
            self.anchor = Some(item.clone());
            return view.selection.clicked(item, modifiers.command || modifiers.shift);
        };
        // A range of objects passes over their keys, which a move or a delete would act on in their place.
        let is_alike = |other: &&Item| (other.part == Part::Whole) == (item.part == Part::Whole) && **other != item;
        let kept = view.selection.iter().filter(|other| modifiers.command && **other != item);
        let range = listed[from.min(to)..=from.max(to)].iter().filter(is_alike);
        self.anchor = anchor;
        Selection::default().with(kept.chain(range).chain([&item]).cloned())
    }
}

/// The keys, points and handles of an object. Each segment heads its own, unless it is the only one and has no name.
fn parts(object: &Object) -> impl Iterator<Item = Part> {
    let has_headings = object.path.len() > 1 || object.path.iter().any(|segment| !segment.name().is_empty());
    let mut parts: Vec<Part> = (0..object.path.len()).filter(|_| has_headings).map(Part::Segment).collect();
    parts.extend(path_parts(object));
    parts.sort_by_key(|part| match part {
        Part::Key { channel: Channel::Target(segment), .. } => *segment,
        part => part.segment().unwrap_or(usize::MAX),
    });
    parts.into_iter()
}
