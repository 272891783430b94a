//! A notch for each impact, along the foot of its object's bar. A thrown ball's can be dragged onto a beat.

use super::scale::TimeScale;
use super::sheet::bar_frames;
use crate::bake::BakedObject;
use crate::edit::hit_moves;
use crate::edit::pins::{self, PinSite, ThrowSite, TrailMoment};
use crate::edit::selection::{Item, Part};
use crate::editor::commands::Requests;
use crate::editor::document::{View, problem};
use crate::editor::widgets::theme::{color, font, size};
use crate::editor::widgets::{landmark, paint_readout};
use crate::motion::{Event, EventKind};
use crate::readable::round_to;
use crate::shot::{Marker, MarkerLink, Object, PinKind};
use eframe::egui::{
    Align2, Color32, CursorIcon, Key, Pos2, Rect, Role, Sense, Shape, Stroke, Tooltip, Ui, WidgetInfo, pos2, vec2,
};

#[derive(Default)]
pub(super) struct Notches {
    /// What is being dragged. Its notch may come and go as the throw changes.
    held: Option<Held>,
}

#[derive(Clone)]
enum Held {
    Moment(PinSite),
    /// The hit that launches this throw.
    Hit(ThrowSite),
}

/// One object's row.
struct Row<'a> {
    ui: &'a Ui,
    area: Rect,
    rect: Rect,
    scale: &'a TimeScale,
    view: &'a View<'a>,
    baked: &'a BakedObject,
    ink: Color32,
    /// The first and the last frame of each segment.
    bars: Vec<[f64; 2]>,
}

impl Row<'_> {
    fn foot(&self, frame: f64) -> Pos2 {
        pos2(self.scale.x(frame), self.rect.bottom() - 4.0)
    }

    /// A simulation runs on past the shot's end, and a keyed object is still hit after its last key.
    fn is_on_bar(&self, frame: f64) -> bool {
        self.bars.iter().any(|[first, last]| (first - 1e-3..=last + 1e-3).contains(&frame))
    }

    fn paint_notch(&self, foot: Pos2, height: f32, fill: Color32, edge: Stroke) {
        let half = if height > 5.0 { 3.5 } else { 3.0 };
        let corners = vec![foot + vec2(-half, 0.0), foot + vec2(0.0, -height), foot + vec2(half, 0.0)];
        self.ui.painter_at(self.area).add(Shape::convex_polygon(corners, fill, edge));
    }

    /// A blow from another object stands taller, in that object's colour. A pot is a hole.
    fn paint_event(&self, event: &Event, foot: Pos2, other: Option<&BakedObject>) {
        match (event.kind, other) {
            (EventKind::Impact, None) => self.paint_notch(foot, 5.0, self.ink, Stroke::NONE),
            (EventKind::Impact, Some(other)) => {
                self.paint_notch(foot, 9.0, color::from_srgb(other.color), Stroke::new(0.5, color::BRIGHT))
            }
            (EventKind::Pot, _) => {
                self.ui.painter_at(self.area).circle(
                    pos2(foot.x, self.rect.center().y),
                    4.5,
                    color::BORDER,
                    (1.5, self.ink),
                );
            }
        }
    }

    fn explain(&self, zone: Rect, text: &str) {
        let ui = self.ui;
        Tooltip::always_open(ui.ctx().clone(), ui.layer_id(), ui.scope_id().with("impact"), zone)
            .show(|ui| ui.label(text));
    }
}

impl Notches {
    pub fn show<'a>(
        &mut self,
        ui: &Ui,
        area: Rect,
        scale: &TimeScale,
        paths: impl Iterator<Item = (&'a Object, Color32, Rect)>,
        view: &View,
        requests: &mut Requests,
    ) {
        for (object, tint, rect) in paths {
            let Some((bake, baked)) = view.bake.zip(view.locate(object).baked) else { continue };
            let bars = (0..object.path.len()).map(|index| bar_frames(view, object, index)).collect();
            let row = Row { ui, area, rect, scale, view, baked, bars, ink: tint.lerp_to_gamma(color::BRIGHT, 0.7) };
            // Finding a row's moments is not worth it until it has a pin to show, or the pointer comes.
            let is_live = ui.rect_contains_pointer(rect)
                || view.selection.touches(&object.name)
                || pins::has_pins(view.shot, &object.name);
            let moments =
                if is_live && !object.locked { pins::moments(view.shot, bake, &object.name) } else { Vec::new() };
            self.show_row(&row, &moments, requests);
            self.show_hits(&row, object, requests);
        }
        self.drag(ui, scale, view, requests);
    }

    fn show_row(&mut self, row: &Row, moments: &[TrailMoment], requests: &mut Requests) {
        let Row { ui, view, baked, .. } = *row;
        let is_timed = |moment: &TrailMoment| moment.site.pin(view.shot).is_some_and(|pin| pin.frame.is_some());
        let is_idle = !ui.input(|input| input.pointer.any_down());
        let (mut last_x, mut is_explained) = (f32::NEG_INFINITY, false);
        for event in &baked.motion.events {
            let frame = view.shot.fps.frame(event.time);
            let (foot, other) = (row.foot(frame), view.bake.and_then(|bake| bake.object(&event.with)));
            let is_crowded =
                foot.x - last_x < if other.is_some() { 1.0 } else { 3.0 } && event.kind == EventKind::Impact;
            if is_crowded || !row.is_on_bar(frame) || !row.area.x_range().contains(foot.x) {
                continue;
            }
            last_x = foot.x;
            row.paint_event(event, foot, other);
            let (noun, verb) = if event.kind == EventKind::Pot { ("potted", "drops into") } else { ("impact", "hits") };
            let (zone, label) = (zone_at(foot), format!("{} {noun} on frame {frame:.1}", baked.name));
            let bounce = moments
                .iter()
                .find(|it| matches!(it.site.kind, PinKind::Bounce(_) | PinKind::Impact) && it.frame == frame);
            match bounce.filter(|bounce| !is_timed(bounce)) {
                Some(bounce) => self.offer(row, bounce, &label, false, requests),
                None => landmark(ui, zone, &label),
            }
            if ui.rect_contains_pointer(zone) && is_idle && !std::mem::replace(&mut is_explained, true) {
                row.explain(zone, &format!("{} {verb} {} on frame {frame:.1}", baked.name, event.with));
            }
        }
        for moment in moments.iter().filter(|it| is_timed(it) && row.area.x_range().contains(row.foot(it.frame).x)) {
            row.paint_notch(row.foot(moment.frame), 11.0, color::KEY, Stroke::new(1.0, color::WELL));
            self.offer(row, moment, &format!("{} in the timeline", moment.site.label()), true, requests);
        }
    }

    /// A numbered disc for each hit, which can be dragged in time.
    fn show_hits(&mut self, row: &Row, ball: &Object, requests: &mut Requests) {
        for (number, (segment, hit)) in (1..).zip(ball.hits()) {
            let centre = pos2(row.scale.x(row.bars[segment][0]), row.rect.center().y);
            if !row.area.x_range().contains(centre.x) {
                continue;
            }
            let (ui, zone) = (row.ui, Rect::from_center_size(centre, vec2(14.0, 16.0)).intersect(row.area));
            let sense = if ball.locked { Sense::hover() } else { Sense::CLICK | Sense::DRAG };
            let response = ui.interact(zone, ui.scope_id().with(("hit", &ball.name, segment)), sense);
            response.widget_info(|| {
                WidgetInfo::labeled(Role::Button, true, format!("{} hit {number} in the timeline", ball.name))
            });
            let painter = ui.painter_at(row.area);
            painter.circle(
                centre,
                7.0,
                if response.hovered() { color::BRIGHT } else { color::KEY },
                (1.0, color::WELL),
            );
            painter.text(centre, Align2::CENTER_CENTER, number, font::strong(10.0), color::WELL);
            if response.hovered() && !ball.locked {
                ui.set_cursor_icon(CursorIcon::ResizeHorizontal);
                requests.hint(&[("Drag", "Put the hit on a frame or a marker"), ("Click", "Select its flight")]);
            }
            if response.drag_started_by(eframe::egui::PointerButton::Primary) {
                self.held = Some(Held::Hit(ThrowSite { object: ball.name.clone(), segment }));
            } else if response.clicked() {
                requests.select(Item::new(&ball.name, Part::Segment(segment)));
            }
            response.on_hover_text(format!("{} hits {}", hit.bat, ball.name));
        }
    }

    /// Lets a moment be dragged in time, and freed by a click if it is pinned there.
    fn offer(&mut self, row: &Row, moment: &TrailMoment, label: &str, is_timed: bool, requests: &mut Requests) {
        let (ui, site, zone) = (row.ui, &moment.site, zone_at(row.foot(moment.frame)).intersect(row.area));
        let id = ui.scope_id().with(("notch", site.label(), site.throw.segment));
        let response = ui.interact(zone, id, Sense::CLICK | Sense::DRAG);
        response.widget_info(|| WidgetInfo::labeled(Role::Button, true, label));
        if response.hovered() {
            ui.set_cursor_icon(CursorIcon::ResizeHorizontal);
            requests.hint(&[("Drag", "Put it on a frame or a marker")]);
            requests.hints.extend(is_timed.then_some(("Click", "Free its frame")));
        }
        if response.drag_started_by(eframe::egui::PointerButton::Primary) {
            self.held = Some(Held::Moment(site.clone()));
        } else if response.clicked() && is_timed {
            let site = site.clone();
            requests.free(format!("Free {}", site.label()), row.view, move |shot| match site.kind {
                PinKind::Frame => site.free(shot),
                PinKind::Bounce(_) | PinKind::Impact | PinKind::Apex(_) | PinKind::Rest => {
                    site.change(shot, |pin| (pin.frame, pin.marker) = (None, None))
                }
            });
        }
    }

    fn drag(&mut self, ui: &Ui, scale: &TimeScale, view: &View, requests: &mut Requests) {
        let (pointer, is_down, is_escaped, modifiers) = ui.input(|input| {
            (
                input.pointer.interact_pos(),
                input.pointer.primary_down(),
                input.key_pressed(Key::Escape),
                input.modifiers,
            )
        });
        let Some((held, pointer)) = self.held.take().filter(|_| !is_escaped).zip(pointer) else { return };
        let snaps = view.preferences.snap_to_frames != modifiers.command;
        let away = |frame: f64| (scale.x(frame) - pointer.x).abs();
        let near = view.shot.markers.iter().filter(|marker| snaps && away(marker.frame) <= size::REACH);
        let marker = near.min_by(|a, b| away(a.frame).total_cmp(&away(b.frame)));
        // A marker counts the output's frames, and a pin the scene's.
        let frame = marker.map_or(round_to(scale.frame(pointer.x), if snaps { 0 } else { 2 }), |it| {
            round_to(view.own_frame(None, it.frame), 4)
        });
        let (frame, name) = match &held {
            Held::Moment(site) => {
                let launch = view
                    .bake
                    .and_then(|bake| Some(bake.unwarped(&site.throw.object)?.motion.spans.get(site.throw.segment)?[0]));
                let earliest = launch.map_or(frame, |launch| view.shot.fps.frame(launch).floor() + 1.0);
                (frame.max(earliest), problem::capitalised(&site.moment_label()))
            }
            Held::Hit(site) => {
                let Some(ball) = view.shot.object(&site.object) else { return };
                let number = hit_moves::number(ball, site.segment).unwrap_or_default();
                (hit_moves::within_reach(ball, site.segment, frame), format!("Hit {number}"))
            }
        };
        let is_unique = |marker: &&Marker| view.shot.markers.iter().filter(|it| it.name == marker.name).count() == 1;
        let marker = marker.filter(|marker| (view.own_frame(None, marker.frame) - frame).abs() < 1e-3);
        let link = marker.filter(is_unique).map(|marker| MarkerLink::new(&marker.name));

        let beat = marker.map_or(format!("frame {frame}"), |marker| marker.name.clone());
        paint_readout(ui, pointer, &format!("{name} on {beat}"));
        ui.set_cursor_icon(CursorIcon::ResizeHorizontal);
        self.held = is_down.then(|| held.clone());
        match held {
            Held::Moment(site) => {
                let strays = ("Shift", "Let it hit other things");
                requests.hint(&[("Release", "Pin it"), ("Ctrl", "Switch snapping"), strays, ("Esc", "Cancel")]);
                requests.steer_pin(
                    format!("Time {}", site.label()),
                    site.throw.clone(),
                    modifiers.shift,
                    move |shot| site.change(shot, |pin| (pin.frame, pin.marker) = (Some(frame), link)),
                );
            }
            Held::Hit(site) => {
                requests.hint(&[("Release", "Put it here"), ("Ctrl", "Switch snapping"), ("Esc", "Cancel")]);
                requests.preview(format!("Time {name}"), move |shot, _| hit_moves::retime(shot, &site, frame, link));
            }
        }
    }
}

fn zone_at(foot: Pos2) -> Rect {
    Rect::from_center_size(foot - vec2(0.0, 2.0), vec2(8.0, 12.0))
}
