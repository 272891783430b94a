//! The tool that directs a throw: each bounce, apex and resting place on its trail is a handle that pins it.

use super::super::{callouts, overlay};
use super::pin_drag::PinDrag;
use super::tool::{Claim, Tool, ToolInput};
use crate::edit::pins::{self, TrailMoment};
use crate::edit::place::path_parts;
use crate::edit::selection::Part;
use crate::editor::commands::Requests;
use crate::editor::document::{ToolChoice, View, problem};
use crate::editor::widgets::landmark;
use crate::editor::widgets::theme::{color, size};
use crate::readable::round_to;
use crate::shot::{Object, PinKind};
use eframe::egui::{CursorIcon, PointerButton, Pos2, Rect, Shape, Stroke, StrokeKind, Ui, Vec2, vec2};
use glam::DVec3;
use std::f32::consts::TAU;

/// Handles are thinned until they are this many points apart.
const ROOM: f32 = 13.0;

#[derive(Default)]
pub(super) enum PinTool {
    #[default]
    Idle,
    OverHandle,
    /// A drag from here pins the frame under the pointer.
    OverTrail,
    Dragging(Box<PinDrag>),
}

struct PinHandle {
    moment: TrailMoment,
    centre: Pos2,
    is_pinned: bool,
}

/// Those that are pinned, and as many of the rest as are clear of them, of each other and of the throw's aim.
fn handles(object: &Object, input: &ToolInput) -> Vec<PinHandle> {
    let ToolInput { view, projector, .. } = *input;
    let moments = view.bake.map(|bake| pins::moments(view.shot, bake, &object.name)).unwrap_or_default();
    let last_frame = view.own_frame(Some(object), view.shot.frames[1]);
    let handle = |moment: TrailMoment| {
        let (centre, is_pinned) = (projector.project(moment.place)?, moment.site.pin(view.shot).is_some());
        (is_pinned || moment.frame <= last_frame).then_some(PinHandle { moment, centre, is_pinned })
    };
    let (mut kept, mut free): (Vec<_>, Vec<_>) = moments.into_iter().filter_map(handle).partition(|it| it.is_pinned);
    let current = view.locate(object).segment_on(view.moment_of(object));
    free.sort_by_cached_key(|handle| view.locate(object).segment_on(handle.moment.frame) != current);
    let is_aim = |part: &Part| matches!(part, Part::Aim { segment, .. } if *segment == current);
    let aims = path_parts(object).into_iter().filter(|part| is_aim(part) && !free.is_empty());
    let aims: Vec<Pos2> =
        aims.filter_map(|aim| projector.project(view.locate(object).part(aim, view.frame)?)).collect();
    for handle in free {
        if kept.iter().map(|it| &it.centre).chain(&aims).all(|other| other.distance(handle.centre) > ROOM) {
            kept.push(handle);
        }
    }
    kept
}

impl PinHandle {
    fn paint(&self, ui: &Ui, is_lit: bool) {
        let (painter, centre, scale) = (ui.painter(), self.centre, if is_lit { 1.3 } else { 1.0 });
        let ink = if is_lit { color::BRIGHT } else { color::TEXT };
        let (fill, edge) = match self.is_pinned {
            true => (color::KEY, Stroke::new(1.5, if is_lit { color::BRIGHT } else { color::WELL })),
            false => (color::WELL.gamma_multiply(0.7), Stroke::new(1.5, ink)),
        };
        match self.moment.site.kind {
            PinKind::Bounce(_) | PinKind::Impact | PinKind::Frame => {
                _ = painter.circle(centre, 4.5 * scale, fill, edge)
            }
            PinKind::Apex(_) => {
                let corners = [vec2(0.0, -5.0), vec2(4.5, 3.0), vec2(-4.5, 3.0)].map(|it| centre + it * scale);
                painter.add(Shape::convex_polygon(corners.to_vec(), fill, edge));
            }
            PinKind::Rest => {
                painter.rect(
                    Rect::from_center_size(centre, Vec2::splat(9.0 * scale)),
                    1,
                    fill,
                    edge,
                    StrokeKind::Middle,
                );
            }
        }
        let zone = Rect::from_center_size(centre, Vec2::splat(2.0 * size::REACH));
        landmark(ui, zone, &format!("{} in the viewport", self.moment.site.label()));
    }

    fn name(&self) -> String {
        let name = problem::capitalised(&self.moment.site.moment_label());
        match self.moment.site.kind {
            PinKind::Frame => name,
            _ => format!("{name}, frame {}", round_to(self.moment.frame, 1)),
        }
    }
}

/// Beside each impact that is nudged, an arc that is full when that is at its limit. Pointing at one says by how much.
fn paint_nudges(object: &Object, input: &ToolInput) {
    let ToolInput { ui, view, projector, .. } = *input;
    let Some(baked) = view.locate(object).baked else { return };
    for (segment, nudge) in
        (0..baked.motion.spans.len()).flat_map(|it| baked.motion.nudges(it).into_iter().map(move |nudge| (it, nudge)))
    {
        let impact = baked.motion.impacts_of(segment).nth(nudge.impact as usize - 1);
        let Some(spot) = impact.and_then(|it| projector.project(baked.motion.path.state(it.time).position)) else {
            continue;
        };
        let limits = baked.motion.source.path[segment].throw().and_then(|throw| throw.nudge).unwrap_or_default();
        let share = (nudge.degrees / limits.degrees).max(nudge.bounce.abs() / limits.bounce).clamp(0.04, 1.0) as f32;
        let arc = (0..=16_u8).map(|step| spot + 9.0 * Vec2::angled((f32::from(step) / 16.0 * share - 0.25) * TAU));
        ui.painter().add(Shape::line(arc.collect(), (2.0, color::ACCENT)));
        if input.pointer().is_some_and(|pointer| pointer.distance(spot) <= size::REACH) {
            overlay::tag(ui, spot + vec2(0.0, 34.0), &format!("Nudged by {}", nudge.description()));
        }
    }
}

/// For each pin that is missed: a ring where it is wanted, a line from the nearest that can be had, and why.
fn paint_misses(input: &ToolInput) {
    let ToolInput { ui, view, projector, .. } = *input;
    for baked in view.bake.iter().flat_map(|bake| &bake.unwarped) {
        for (found, missed) in baked.motion.launches.iter().filter_map(|it| Some((it, it.missed.as_ref()?))) {
            let throw = baked.motion.source.path[found.segment].throw();
            let Some(pin) = throw.zip(missed.pin).map(|(throw, pin)| &throw.pins[pin]) else { continue };
            if ![&baked.name].into_iter().chain(&pin.ball).any(|name| view.selection.touches(name)) {
                continue;
            }
            let nearest = missed.nearest.map_or(baked.pose(view.frame).position, |(place, _)| place);
            let wanted = DVec3::from([0, 1, 2].map(|axis| pin.position[axis].unwrap_or(nearest[axis])));
            let (Some(from), Some(to)) = (projector.project(nearest), projector.project(wanted)) else { continue };
            let stroke = Stroke::new(1.5, color::WARNING);
            if missed.nearest.is_some() && from.distance(to) < 1e4 {
                ui.painter().extend(Shape::dashed_line(&[from, to], stroke, 5.0, 4.0));
            }
            ui.painter().circle_stroke(to, 7.0, stroke);
            if !(missed.is_unfinished && view.baker.is_busy()) {
                callouts::card(ui, projector, to, &missed.error);
            }
        }
    }
}

impl Tool for PinTool {
    fn claim(&self, _: &View) -> Claim {
        let (is_busy, drags) = (matches!(self, Self::Dragging(_)), !matches!(self, Self::Idle));
        Claim { clicks: is_busy || matches!(self, Self::OverHandle), drags, is_busy, ..Claim::default() }
    }

    fn update(&mut self, input: &ToolInput, others: Claim, requests: &mut Requests) {
        let ToolInput { ui, response, view, .. } = *input;
        let is_shown = view.preferences.viewport.tool == ToolChoice::Move && view.preferences.trails;
        let object = view.active_object().filter(|it| is_shown && !it.locked && !view.is_unseen(&it.name));
        let handles = object.map(|object| handles(object, input)).unwrap_or_default();
        // A box selection that began on this very frame gives way, so only an older drag keeps the pointer.
        let is_free = !matches!(self, Self::Dragging(_)) && (!others.is_busy || response.drag_started());
        let pointer = input.pointer().filter(|_| is_free);
        let pointed = pointer.and_then(|pointer| {
            let near = handles.iter().map(|handle| (handle, handle.centre.distance(pointer)));
            near.filter(|(_, away)| *away <= size::REACH).min_by(|a, b| a.1.total_cmp(&b.1)).map(|(handle, _)| handle)
        });
        let may_take_trail =
            pointed.is_none() && (!others.drags || response.drag_started() && matches!(self, Self::OverTrail));
        let on_trail = pointer.zip(object).filter(|_| may_take_trail).and_then(|(pointer, object)| {
            let (_, frame) = input.trails.at(pointer, input.projector, view, |name| name == object.name)?;
            pins::on_frame(view.bake?, &object.name, view.own_frame(Some(object), frame).round())
        });

        let held = if let Self::Dragging(drag) = self { Some(&drag.moment.site) } else { None };
        let lit = pointed.map(|handle| &handle.moment.site).or(held);
        handles.iter().for_each(|handle| handle.paint(ui, lit == Some(&handle.moment.site)));
        if !others.is_exclusive {
            object.into_iter().for_each(|object| paint_nudges(object, input));
            paint_misses(input);
        }

        if let Self::Dragging(drag) = self {
            if !drag.update(input, requests) {
                *self = Self::Idle;
            }
            return;
        }
        *self = match (pointed, &on_trail) {
            (Some(handle), _) => {
                overlay::tag(ui, handle.centre, &handle.name());
                ui.set_cursor_icon(CursorIcon::Grab);
                requests.hint(&[("Drag", "Steer the throw, and pin it there")]);
                requests.hints.extend(handle.is_pinned.then_some(("Click", "Free it")));
                Self::OverHandle
            }
            (None, Some(_)) => {
                requests.hint(&[("Drag", "Steer the throw, and pin this frame")]);
                Self::OverTrail
            }
            (None, None) => Self::Idle,
        };
        if response.drag_started_by(PointerButton::Primary) {
            let moment = pointed.map(|handle| handle.moment.clone()).or(on_trail);
            if let Some(drag) = moment.zip(pointer).and_then(|(moment, pointer)| PinDrag::new(moment, input, pointer)) {
                *self = Self::Dragging(drag.into());
            }
        } else if let Some(handle) = pointed.filter(|handle| handle.is_pinned && response.clicked()) {
            let site = handle.moment.site.clone();
            requests.free(format!("Free {}", site.label()), view, move |shot| site.free(shot));
        }
    }
}
