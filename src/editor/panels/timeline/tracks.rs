//! The rows of the timeline: segments as bars, and keys as diamonds.

use super::scale::TimeScale;
use super::sheet::{Hit, Sheet, bar_frames, extent, paint_object_name};
use super::value_scale::ValueScale;
use crate::edit::picked::{self, Picked};
use crate::edit::selection::{Item, Part, Selection};
use crate::edit::templates::SegmentKind;
use crate::edit::{Channel, retime};
use crate::editor::commands::Requests;
use crate::editor::document::View;
use crate::editor::widgets::theme::{color, font, size};
use crate::editor::widgets::{Icon, diamond, landmark, text_in};
use crate::shot::Object;
use eframe::egui::{Align, Color32, Painter, Pos2, Rect, Sense, Stroke, StrokeKind, Ui, pos2, vec2};

/// An object's path, or else one of its other kinds of key.
struct DopeRow<'a> {
    object: &'a Object,
    /// Its place among the view's movers.
    index: usize,
    tint: Color32,
    channels: Vec<Channel>,
    /// What is keyed. The path has none.
    label: Option<&'static str>,
}

pub(super) struct Tracks<'a> {
    view: &'a View<'a>,
    tracks: Vec<DopeRow<'a>>,
    picked: Picked,
    area: Rect,
    scroll: f32,
    scale: TimeScale,
}

impl<'a> Tracks<'a> {
    pub fn new(view: &'a View<'a>, area: Rect, scale: TimeScale) -> Self {
        let mut tracks = Vec::new();
        for (index, object) in view.timed_movers() {
            let (first, tint) = (tracks.len(), color::from_srgb(object.color_at(index).0));
            tracks.push(DopeRow { object, index, tint, channels: Vec::new(), label: None });
            for channel in Channel::all_of(object) {
                let label = (!matches!(channel, Channel::Position(_))).then(|| channel.label());
                match tracks[first..].iter_mut().find(|track| track.label == label) {
                    Some(track) => track.channels.push(channel),
                    None => tracks.push(DopeRow { object, index, tint, channels: vec![channel], label }),
                }
            }
        }
        Self { view, tracks, picked: Picked::of(view.selection), area, scroll: 0.0, scale }
    }

    pub fn height(&self) -> f32 {
        self.tracks.len() as f32 * size::ROW + size::PADDING
    }

    /// Scrolls as near to `scroll` as there are tracks for, and gives how far that is.
    pub fn scroll_to(&mut self, scroll: f32) -> f32 {
        self.scroll = scroll.min(self.height() - self.area.height()).max(0.0);
        self.scroll
    }

    /// The nearest to `scroll` at which an item's track is in view.
    pub fn scroll_showing(&self, item: &Item, scroll: f32) -> f32 {
        let own = || self.tracks.iter().enumerate().filter(|(_, track)| track.object.name == item.object);
        let has_key =
            |track: &DopeRow| matches!(item.part, Part::Key { channel, .. } if track.channels.contains(&channel));
        let Some((index, _)) = own().find(|(_, track)| has_key(track)).or(own().next()) else { return scroll };
        let top = index as f32 * size::ROW;
        scroll.max(top + size::ROW + size::PADDING - self.area.height()).min(top)
    }

    fn rows(&self) -> impl Iterator<Item = (&DopeRow<'a>, Rect)> {
        let top = |index: usize| self.area.top() + 4.0 + index as f32 * size::ROW - self.scroll;
        let row = move |index| self.area.with_min_y(top(index)).with_max_y(top(index + 1));
        self.tracks.iter().zip((0..).map(row))
    }

    /// The tracks in view, each with its row.
    fn visible(&self) -> impl Iterator<Item = (&DopeRow<'a>, Rect)> {
        self.rows().filter(|(_, row)| row.intersects(self.area))
    }

    /// As much of an object's first row as is in view.
    pub fn row_of(&self, object: &str) -> Option<Rect> {
        let (_, row) = self.visible().find(|(track, _)| track.label.is_none() && track.object.name == object)?;
        Some(row.intersect(self.area))
    }

    /// Each object that is in view, with its colour and its first row.
    pub fn paths(&self) -> impl Iterator<Item = (&'a Object, Color32, Rect)> {
        self.visible().filter(|(track, _)| track.label.is_none()).map(|(track, row)| (track.object, track.tint, row))
    }

    /// The keys of a track that are in view, each with where it is drawn.
    fn keys(&self, track: &DopeRow, row: Rect) -> Vec<(Part, Pos2)> {
        let of_channel =
            |&channel: &Channel| channel.frames(track.object).into_iter().map(move |frame| (channel, frame));
        (track.channels.iter().flat_map(of_channel))
            .map(|(channel, frame)| (Part::Key { channel, frame }, pos2(self.scale.x(frame), row.center().y)))
            .filter(|(_, centre)| row.expand(size::REACH).contains(*centre))
            .collect()
    }

    fn key_at(&self, pointer: Pos2) -> Option<Item> {
        let (track, row) = self.visible().find(|(_, row)| row.intersect(self.area).contains(pointer))?;
        let keys = self.keys(track, row).into_iter().map(|(part, centre)| (part, (centre.x - pointer.x).abs()));
        let (part, _) = keys.filter(|(_, gap)| *gap <= size::REACH).min_by(|a, b| a.1.total_cmp(&b.1))?;
        Some(Item::new(&track.object.name, part))
    }

    fn is_picked(&self, track: &DopeRow, part: Part) -> bool {
        matches!(part, Part::Key { channel, frame } if self.picked.axes(&track.object.name, channel, frame).is_some())
    }

    /// The segments of a track, each with where it is drawn.
    fn bars(&self, track: &DopeRow, row: Rect) -> Vec<(Item, Rect)> {
        let bar = |index: usize| {
            let [left, right] = bar_frames(self.view, track.object, index).map(|frame| self.scale.x(frame));
            let rect = Rect::from_x_y_ranges(left..=right.max(left + 4.0), row.y_range().shrink(4.0));
            (Item::new(&track.object.name, Part::Segment(index)), rect)
        };
        (0..track.object.path.len()).filter(|_| track.label.is_none()).map(bar).collect()
    }

    /// Where the start (0) or the end (1) of each bar can be dragged. A joint belongs to the bar before it.
    fn grips(&self, track: &DopeRow, row: Rect) -> Vec<(Item, usize, Rect)> {
        let (bars, mut grips) = (self.bars(track, row), Vec::new());
        for (index, (item, bar)) in bars.iter().enumerate().filter(|(_, (_, bar))| bar.width() > 16.0) {
            // A key on the end has the first claim to it.
            let outset = if SegmentKind::of(&track.object.path[index]) == SegmentKind::Keys { 13.0 } else { -3.0 };
            let is_joined = index > 0 && bar.left() - bars[index - 1].1.right() < 1.0;
            let [start, end] = retime::can_stretch(track.object, index);
            for (side, x, is_free) in [(0, bar.left() - outset, start && !is_joined), (1, bar.right() + outset, end)] {
                let zone = Rect::from_center_size(pos2(x, row.center().y), vec2(10.0, row.height()));
                grips.extend(is_free.then(|| (item.clone(), side, zone)));
            }
        }
        grips
    }

    fn paint_grips(&self, ui: &Ui, track: &DopeRow, row: Rect, pointed: Option<&Hit>) {
        for (item, bar) in self.bars(track, row) {
            landmark(ui, bar.intersect(self.area), &item.label());
        }
        for (item, side, zone) in self.grips(track, row) {
            landmark(ui, zone, &format!("{} of {}", ["Start", "End"][side], item.label()));
            let is_lit = matches!(pointed, Some(Hit::Edge(Some(bar), lit)) if (bar, *lit) == (&item, side));
            if is_lit || ui.rect_contains_pointer(row) && !self.picked.touches(&item.object) {
                let ink = if is_lit { color::BRIGHT } else { track.tint.lerp_to_gamma(color::BRIGHT, 0.3) };
                ui.painter_at(self.area).rect_filled(Rect::from_center_size(zone.center(), vec2(3.0, 10.0)), 1, ink);
            }
        }
    }

    pub fn show_names(&self, ui: &Ui, column: Rect, requests: &mut Requests) {
        let painter = ui.painter_at(column);
        let response = ui.interact(column, ui.scope_id().with("names"), Sense::CLICK);
        for (track, row) in self.visible() {
            let (name, row) = (&track.object.name, Rect::from_x_y_ranges(column.x_range().shrink(4.0), row.y_range()));
            let text = |indent: f32| row.with_min_x(row.left() + indent);
            if let Some(label) = track.label {
                text_in(&painter, text(45.0), Align::Min, label, font::SMALL, color::MUTED);
            } else {
                paint_object_name(&painter, row, self.view, track.index);
            }
            if !response.interact_pointer_pos().is_some_and(|pointer| row.contains(pointer)) {
                continue;
            }
            if response.double_clicked() {
                let is_own = |item: &Item| {
                    track.label.is_none()
                        || matches!(item.part, Part::Key { channel, .. } if track.channels.contains(&channel))
                };
                requests.select(picked::all_of(track.object).filter(is_own).collect::<Selection>());
            } else if response.clicked() {
                requests
                    .select(self.view.selection.clicked(Item::whole(name), ui.input(|input| input.modifiers.shift)));
            }
        }
        if response.hovered() {
            requests.hint(&[("Click", "Select the object"), ("Double-click", "Select its keys"), ("Wheel", "Scroll")]);
        }
        if self.height() > column.height() {
            let y = |offset: f32| column.top() + offset / self.height() * column.height();
            painter.vline(column.right() - 3.0, y(self.scroll)..=y(self.scroll + column.height()), (2.0, color::FAINT));
        }
    }

    pub fn paint_bars(&self, ui: &Ui) {
        let painter = ui.painter_at(self.area);
        for (track, row) in self.visible().filter(|(track, _)| track.label.is_none()) {
            self.paint_segments(&painter, track, row);
        }
    }

    fn paint_segments(&self, painter: &Painter, track: &DopeRow, row: Rect) {
        let object = track.object;
        let strength = if self.view.selection.touches(&object.name) { 0.42 } else { 0.24 };
        for ((item, bar), segment) in self.bars(track, row).into_iter().zip(&object.path) {
            let edge = if self.view.selection.contains(&item) { Stroke::new(1.5, color::ACCENT) } else { Stroke::NONE };
            let fill = color::WELL.lerp_to_gamma(track.tint, strength);
            painter.rect(bar.shrink2(vec2(0.5, 0.0)), 3, fill, edge, StrokeKind::Inside);
            // A keyed segment shows its diamonds, and needs no label.
            let (kind, room) = (SegmentKind::of(segment), bar.intersect(self.area));
            let ink = track.tint.lerp_to_gamma(color::BRIGHT, 0.45);
            if !segment.name().is_empty() {
                let place = bar.with_min_x(room.left()).shrink2(vec2(size::PADDING, 0.0));
                text_in(painter, place, Align::Min, segment.name(), font::SMALL, ink);
            } else if kind != SegmentKind::Keys && room.width() > 72.0 {
                Icon::from(kind).paint(painter, pos2(room.left() + 16.0, bar.center().y), ink);
                // A word there would lie under the first shot's mark.
                if kind != SegmentKind::Pool {
                    text_in(painter, bar.with_min_x(room.left() + 30.0), Align::Min, kind.label(), font::SMALL, ink);
                }
            }
        }
    }
}

impl Sheet for Tracks<'_> {
    fn scales(&self) -> (TimeScale, Option<ValueScale>) {
        (self.scale, None)
    }

    fn hit(&self, pointer: Pos2) -> Option<Hit> {
        let (track, row) = self.visible().find(|(_, row)| row.contains(pointer))?;
        let grip = || self.grips(track, row).into_iter().find(|(.., zone)| zone.contains(pointer));
        let bar = || self.bars(track, row).into_iter().rfind(|(_, bar)| bar.contains(pointer));
        (self.key_at(pointer).map(Hit::Key))
            .or_else(|| grip().map(|(item, side, _)| Hit::Edge(Some(item), side)))
            .or_else(|| bar().map(|(item, _)| Hit::Bar(item)))
    }

    /// A bar counts only if the box spans all of it.
    fn within(&self, rect: Rect) -> Vec<Item> {
        let mut items = Vec::new();
        for (track, row) in self.visible().filter(|(_, row)| row.shrink(6.0).y_range().intersects(rect.y_range())) {
            let is_in = |x: f32| rect.x_range().contains(x);
            let bars = self.bars(track, row).into_iter().filter(|(_, bar)| is_in(bar.left()) && is_in(bar.right()));
            items.extend(bars.map(|(item, _)| item));
            let keys = self.keys(track, row).into_iter().filter(|(_, centre)| is_in(centre.x));
            items.extend(keys.map(|(part, _)| Item::new(&track.object.name, part)));
        }
        items
    }

    fn selected_box(&self) -> Option<Rect> {
        let [first, last] = extent(self.view, self.view.selection.iter()).filter(|[first, last]| first < last)?;
        let is_picked =
            |track: &DopeRow| track.channels.iter().any(|it| self.picked.in_list(&track.object.name, *it).is_some());
        let mut middles = self.rows().filter(|(track, _)| is_picked(track)).map(|(_, row)| row.center().y);
        let top = middles.next()?;
        Some(Rect::from_x_y_ranges(self.scale.x(first)..=self.scale.x(last), top..=middles.last().unwrap_or(top)))
    }

    fn paint_keys(&self, ui: &Ui, pointed: Option<&Hit>) {
        let painter = ui.painter_at(self.area);
        for (track, row) in self.visible() {
            self.paint_grips(ui, track, row, pointed);
            let mut last_x = f32::NEG_INFINITY;
            for (part, centre) in self.keys(track, row) {
                let item = Item::new(&track.object.name, part);
                let is_selected = self.is_picked(track, part);
                // Keys that crowd into one spot are drawn once.
                if !is_selected && (centre.x - last_x).abs() < 2.0 {
                    continue;
                }
                last_x = centre.x;
                let (fill, edge) = if is_selected { (color::BRIGHT, color::ACCENT) } else { (color::KEY, color::WELL) };
                let scale =
                    if is_selected || matches!(pointed, Some(Hit::Key(key)) if *key == item) { 1.3 } else { 1.1 };
                painter.add(diamond(centre, scale, fill, Stroke::new(1.25, edge)));
                let zone = Rect::from_center_size(centre, vec2(2.0 * size::REACH, size::ROW));
                landmark(ui, zone, &format!("{} in the timeline", item.label()));
            }
        }
    }
}
