//! The rows of the timeline: segments as bars, and keys as diamonds.

use super::scale::TimeScale;
use crate::editor::edit::Channel;
use crate::editor::edit::templates::{BodyKind, SegmentKind};
use crate::editor::requests::{Requests, View};
use crate::editor::selection::{Item, Part};
use crate::editor::theme::{color, font, size};
use crate::editor::widgets::{Icon, diamond, landmark, text_in};
use crate::motion::EventKind;
use crate::shot::Object;
use eframe::egui::{Align, Color32, Painter, Pos2, Rect, Sense, Shape, Stroke, Ui, pos2, vec2};

/// An object's path, or else one of its other kinds of key.
struct Track<'a> {
    object: &'a Object,
    tint: Color32,
    channels: Vec<Channel>,
    /// What is keyed. The path has none.
    label: Option<&'static str>,
}

pub(super) struct Tracks<'a> {
    view: &'a View<'a>,
    tracks: Vec<Track<'a>>,
    area: Rect,
    scroll: f32,
    pub scale: TimeScale,
}

impl<'a> Tracks<'a> {
    pub fn new(view: &'a View<'a>, area: Rect, scale: TimeScale) -> Self {
        let mut tracks = Vec::new();
        for (index, object) in view.shot.objects.iter().enumerate() {
            let (first, tint) = (tracks.len(), color::from_srgb(object.color_at(index).0));
            tracks.push(Track { object, tint, channels: Vec::new(), label: None });
            for channel in Channel::all_of(object) {
                let label = (!matches!(channel, Channel::Position(_))).then(|| channel.label());
                match tracks[first..].iter_mut().find(|track| track.label == label) {
                    Some(track) => track.channels.push(channel),
                    None => tracks.push(Track { object, tint, channels: vec![channel], label }),
                }
            }
        }
        Self { view, tracks, area, scroll: 0.0, scale }
    }

    fn height(&self) -> f32 {
        self.tracks.len() as f32 * size::ROW + size::PADDING
    }

    /// Scrolls as near to `scroll` as there are tracks for, and gives how far that is.
    pub fn scroll_to(&mut self, scroll: f32) -> f32 {
        self.scroll = scroll.min(self.height() - self.area.height()).max(0.0);
        self.scroll
    }

    /// The tracks in view, each with its row.
    fn visible(&self) -> impl Iterator<Item = (&Track<'a>, Rect)> {
        let top = |index: usize| self.area.top() + 4.0 + index as f32 * size::ROW - self.scroll;
        let row = move |index| self.area.with_min_y(top(index)).with_max_y(top(index + 1));
        self.tracks.iter().zip((0..).map(row)).filter(|(_, row)| row.intersects(self.area))
    }

    /// As much of an object's first row as is in view.
    pub fn row_of(&self, object: &str) -> Option<Rect> {
        let (_, row) = self.visible().find(|(track, _)| track.label.is_none() && track.object.name == object)?;
        Some(row.intersect(self.area))
    }

    /// The keys of a track that are in view, each with where it is drawn.
    fn keys(&self, track: &Track, row: Rect) -> Vec<(Part, Pos2)> {
        let of_channel =
            |&channel: &Channel| channel.frames(track.object).into_iter().map(move |frame| (channel, frame));
        (track.channels.iter().flat_map(of_channel))
            .map(|(channel, frame)| (Part::Key { channel, frame }, pos2(self.scale.x(frame), row.center().y)))
            .filter(|(_, centre)| row.expand(size::REACH).contains(*centre))
            .collect()
    }

    pub fn key_at(&self, pointer: Pos2) -> Option<Item> {
        let (track, row) = self.visible().find(|(_, row)| row.intersect(self.area).contains(pointer))?;
        let keys = self.keys(track, row).into_iter().map(|(part, centre)| (part, (centre.x - pointer.x).abs()));
        let (part, _) = keys.filter(|(_, gap)| *gap <= size::REACH).min_by(|a, b| a.1.total_cmp(&b.1))?;
        Some(Item::new(&track.object.name, part))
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
                if self.view.selection.touches(name) {
                    painter.rect_filled(row, size::CORNER, color::CHOSEN.gamma_multiply(0.6));
                }
                let icon = Icon::from(BodyKind::of(&track.object.body));
                icon.paint(&painter, pos2(row.left() + 14.0, row.center().y), track.tint);
                text_in(&painter, text(29.0), Align::Min, name, font::BODY, color::TEXT);
            }
            if response.clicked() && response.interact_pointer_pos().is_some_and(|pointer| row.contains(pointer)) {
                requests
                    .select(self.view.selection.clicked(Item::whole(name), ui.input(|input| input.modifiers.shift)));
            }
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
            self.paint_events(ui, track, row);
        }
    }

    pub fn paint_keys(&self, ui: &Ui, pointed: Option<&Item>) {
        let painter = ui.painter_at(self.area);
        for (track, row) in self.visible() {
            let mut last_x = f32::NEG_INFINITY;
            for (part, centre) in self.keys(track, row) {
                let item = Item::new(&track.object.name, part);
                let is_selected = self.view.selection.contains(&item);
                // Keys that crowd into one spot are drawn once.
                if !is_selected && (centre.x - last_x).abs() < 2.0 {
                    continue;
                }
                last_x = centre.x;
                let (fill, edge) = if is_selected { (color::BRIGHT, color::ACCENT) } else { (color::KEY, color::WELL) };
                let scale = if is_selected || pointed == Some(&item) { 1.3 } else { 1.1 };
                painter.add(diamond(centre, scale, fill, Stroke::new(1.25, edge)));
                let zone = Rect::from_center_size(centre, vec2(2.0 * size::REACH, size::ROW));
                landmark(ui, zone, &format!("{} in the timeline", item.label()));
            }
        }
    }

    /// A notch for each impact, along the foot of the bar, and a hole where a ball is potted.
    fn paint_events(&self, ui: &Ui, track: &Track, row: Rect) {
        let Some(baked) = self.view.locate(track.object).baked else { return };
        let (painter, mut last_x) = (ui.painter_at(self.area), f32::NEG_INFINITY);
        for event in &baked.motion.events {
            let frame = self.view.shot.fps.frame(event.time);
            let foot = pos2(self.scale.x(frame), row.bottom() - 4.0);
            let is_crowded = foot.x - last_x < 3.0 && event.kind == EventKind::Impact;
            if is_crowded || frame > self.view.shot.frames[1] || !self.area.x_range().contains(foot.x) {
                continue;
            }
            last_x = foot.x;
            let ink = track.tint.lerp_to_gamma(color::BRIGHT, 0.7);
            let name = match event.kind {
                EventKind::Impact => {
                    let notch = vec![foot + vec2(-3.0, 0.0), foot + vec2(0.0, -5.0), foot + vec2(3.0, 0.0)];
                    painter.add(Shape::convex_polygon(notch, ink, Stroke::NONE));
                    "impact"
                }
                EventKind::Pot => {
                    painter.circle(pos2(foot.x, row.center().y), 4.5, color::BORDER, (1.5, ink));
                    "potted"
                }
            };
            landmark(
                ui,
                Rect::from_center_size(foot, vec2(6.0, 6.0)),
                &format!("{} {name} on frame {frame:.1}", baked.name),
            );
        }
    }

    fn paint_segments(&self, painter: &Painter, track: &Track, row: Rect) {
        let object = track.object;
        let strength = if self.view.selection.touches(&object.name) { 0.42 } else { 0.24 };
        for (index, segment) in object.path.iter().enumerate() {
            let span = |index: usize| self.view.locate(object).span(index, self.view.shot);
            let [start, end] = span(index);
            let end = if index + 1 < object.path.len() { end.min(span(index + 1)[0]) } else { end };
            let bar = Rect::from_x_y_ranges(self.scale.x(start)..=self.scale.x(end), row.y_range().shrink(4.0));
            painter.rect_filled(bar.shrink2(vec2(0.5, 0.0)), 3, color::WELL.lerp_to_gamma(track.tint, strength));
            // Keys speak for themselves.
            let (kind, room) = (SegmentKind::of(segment), bar.intersect(self.area));
            if kind != SegmentKind::Keys && room.width() > 72.0 {
                let ink = track.tint.lerp_to_gamma(color::BRIGHT, 0.45);
                Icon::from(kind).paint(painter, pos2(room.left() + 16.0, bar.center().y), ink);
                text_in(painter, bar.with_min_x(room.left() + 30.0), Align::Min, kind.label(), font::SMALL, ink);
            }
        }
    }
}
