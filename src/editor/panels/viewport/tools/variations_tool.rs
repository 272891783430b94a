//! The tool that shows a fan of variations as ghost trails. Regions and props sift them, the pointer previews one, and a click takes it.

use super::super::handles::{self, Handles};
use super::super::overlay;
use super::tool::{Claim, Tool, ToolInput};
use super::variations_panel::{self, Choices};
use crate::bake::Bake;
use crate::collider::Bounds;
use crate::editor::commands::{Command, Requests, ViewportCommand};
use crate::editor::document::{Fan, FanSource, Region, Sieve, Task, ToolChoice, Variation, View};
use crate::editor::widgets::theme::{color, size};
use crate::editor::widgets::{Icon, distance_to_line, landmark};
use crate::render::{Mark, MarkStyle};
use crate::shot::{Set, Shot};
use eframe::egui::{CursorIcon, PointerButton, Pos2, Rect, Shape, Stroke, Vec2};
use glam::DVec3;
use std::sync::Arc;

/// More ghost trails than this could not be told apart.
const MOST_GHOSTS: usize = 48;
/// Stands for no bound on a region.
const ENDLESS: f64 = 1e12;

#[derive(Default)]
pub(super) struct VariationsTool {
    fan: Option<Fan>,
    choices: Choices,
    /// Where each region was drawn, along its endless axis.
    levels: Vec<DVec3>,
    /// The first corner of the region that is being drawn.
    corner: Option<DVec3>,
    /// The numbers of the variations that are drawn.
    ghosts: Vec<usize>,
    shown: Option<Shown>,
}

/// The variation that is previewed, with its whole bake once that is ready.
struct Shown {
    number: usize,
    task: Option<Task<Option<(Shot, Bake)>>>,
    baked: Option<(Shot, Bake)>,
}

impl Shown {
    fn collect(&mut self, wait: bool) {
        if let Some(result) = self.task.as_ref().and_then(|task| task.result(wait)) {
            (self.task, self.baked) = (None, result.ok().flatten());
        }
    }
}

/// The ball whose trails are drawn: the active one, if it is simulated, or else the one that is set moving.
fn watched<'a>(fan: &'a Fan, view: &'a View) -> &'a str {
    let active = view.active_object().filter(|it| it.is_thrown_ball() || it.pool_segments().next().is_some());
    let name = active.map(|it| it.name.as_str()).or(fan.source.varied.ball(&fan.source.shot)).unwrap_or_default();
    fan.source.bake.unwarped(name).map_or(name, |first| &first.name)
}

/// The axis along which a region has no bounds: the height, or the line of sight in a flat view.
fn endless_axis(input: &ToolInput) -> usize {
    let camera = &input.projector.camera;
    if camera.is_orthographic { camera.forward().abs().max_position() } else { 1 }
}

impl VariationsTool {
    /// Starts a fan, or a new one once the shot or the spread has changed. Gives whether there can be one.
    fn renew(&mut self, view: &View) -> bool {
        let (shot, spread) = (view.document.shot(), self.choices.spread / 100.0);
        let old = self.fan.as_ref().map(|fan| &fan.source);
        let is_current = old.is_some_and(|old| Arc::ptr_eq(&old.shot, shot) && old.spread == spread);
        let Some(bake) = view.baker.bake_of(shot).filter(|_| !is_current) else { return true };
        let kept = old.map(|old| old.varied.clone()).filter(|varied| varied.start(shot, bake).is_some());
        let Some(varied) = kept.or_else(|| view.varied()) else { return false };
        self.fan = Some(Fan::new(FanSource { shot: shot.clone(), bake: bake.clone(), varied, spread }));
        (self.shown, self.choices.stepped) = (None, None);
        true
    }

    /// Draws a region with a drag. It lies level with the ball's centre where the drag began.
    fn draw_region(&mut self, input: &ToolInput, ball: &str) {
        let ToolInput { response, projector, view, .. } = *input;
        let (axis, baked) = (endless_axis(input), view.bake.and_then(|bake| bake.object(ball)));
        if let Some(pointer) = input.pointer().filter(|_| response.drag_started_by(PointerButton::Primary)) {
            let (ray, frame) = (projector.ray(pointer), view.shot.frames[1]);
            let on_table = view.bake.and_then(|bake| {
                bake.tables().find(|it| {
                    baked.is_some_and(|ball| {
                        ball.motion.source.pool_segments().any(|(_, pool)| pool.table == it.source().name)
                    })
                })
            });
            let on_set = || handles::set_at(view, &ray).map(|(_, place)| place);
            let ground = on_table.map(|table| table.origin()).or_else(on_set).unwrap_or_default();
            let level = ground + DVec3::Y * baked.map_or(0.0, |baked| baked.radius(frame));
            self.corner = ray.on_plane(level, DVec3::AXES[axis]);
        }
        self.corner.take_if(|_| input.is_escaped());
        let Some((from, pointer)) = self.corner.zip(response.interact_pointer_pos()) else { return self.corner = None };
        let Some(to) = projector.ray(pointer).on_plane(from, DVec3::AXES[axis]) else { return };
        let reach = DVec3::AXES[axis] * ENDLESS;
        let region = Region {
            ball: ball.to_owned(),
            bounds: [from.min(to) - reach, from.max(to) + reach],
            is_end: self.choices.is_end,
        };
        paint_region(input, &region, from);
        if !response.dragged() {
            self.levels.push(from);
            self.choices.sieve.regions.push(region);
            self.corner = None;
        }
    }

    fn show(&mut self, number: Option<usize>, input: &ToolInput) {
        if self.shown.as_ref().map(|shown| shown.number) != number {
            let start = |(fan, number): (&Fan, usize)| {
                let (source, ctx) = (fan.source.clone(), input.ui.ctx().clone());
                let task = Task::start(move || Ok(source.bake(number)), move || ctx.request_repaint());
                Shown { number, task: Some(task), baked: None }
            };
            self.shown = self.fan.as_ref().zip(number).map(start);
            input.ui.ctx().request_repaint();
        }
        self.shown.iter_mut().for_each(|shown| shown.collect(false));
    }

    fn take(&mut self, requests: &mut Requests) {
        let Some(mut shown) = self.shown.take() else { return };
        shown.collect(true);
        if let Some((taken, _)) = shown.baked {
            requests.edit(format!("Take Variation {}", shown.number + 1), move |shot, _| *shot = taken);
            leave(requests);
        }
    }
}

fn leave(requests: &mut Requests) {
    requests.run(Command::Viewport(ViewportCommand::Use(ToolChoice::Move)));
}

/// The ghost under the pointer. They all start together, so an end counts before a line.
fn pointed(ghosts: &[&Variation], ball: &str, input: &ToolInput, pointer: Pos2) -> Option<usize> {
    let away = |ghost: &&Variation| {
        let line: Vec<Pos2> = ghost.trail(ball)?.iter().filter_map(|point| input.projector.project(*point)).collect();
        let (to_end, to_line) = (line.last()?.distance(pointer), distance_to_line(pointer, &line));
        let rank = if to_end <= size::REACH { to_end } else { size::REACH + to_line };
        (rank <= size::REACH + 5.0).then_some((ghost.number, rank))
    };
    ghosts.iter().filter_map(away).min_by(|a, b| a.1.total_cmp(&b.1)).map(|(number, _)| number)
}

fn paint_region(input: &ToolInput, region: &Region, level: DVec3) {
    let [low, high] = region.bounds.map(|it| DVec3::select(it.abs().cmpgt(DVec3::splat(ENDLESS / 2.0)), level, it));
    let mut side = low;
    let first = (0..3).find(|axis| low[*axis] != high[*axis]).unwrap_or_default();
    side[first] = high[first];
    let corners = [low, side, high, low + high - side].map(|corner| input.projector.project(corner));
    let Some(corners) = corners.into_iter().collect::<Option<Vec<Pos2>>>() else { return };
    let tint = if region.is_end { color::KEY } else { color::ACCENT };
    input.ui.painter().add(Shape::convex_polygon(corners, tint.gamma_multiply(0.15), Stroke::new(1.5, tint)));
}

/// Marks each prop that has a wish of its own.
fn mark_props(input: &ToolInput, sieve: &Sieve) {
    for (name, falls) in &sieve.props {
        let top = |it: Bounds| it.middle().with_y(it.max.y);
        let Some(spot) = input.view.bounds_of_set(name).and_then(|it| input.projector.project(top(it))) else {
            continue;
        };
        let (icon, tint) = if *falls { (Icon::Down, color::KEY) } else { (Icon::Lock, color::ACCENT) };
        input.ui.painter().circle_filled(spot - Vec2::Y * 12.0, 9.0, color::WELL);
        icon.paint(input.ui.painter(), spot - Vec2::Y * 12.0, tint);
    }
}

impl Tool for VariationsTool {
    fn claim(&self, view: &View) -> Claim {
        let is_exclusive = view.preferences.viewport.tool == ToolChoice::Variations;
        Claim { is_exclusive, is_busy: self.corner.is_some(), ..Claim::default() }
    }

    fn update(&mut self, input: &ToolInput, others: Claim, requests: &mut Requests) {
        let ToolInput { ui, response, projector, view, .. } = *input;
        if !self.claim(view).is_exclusive {
            return *self = Self { choices: self.choices.for_next_time(), ..Self::default() };
        }
        if !self.renew(view) || input.is_escaped() && self.corner.is_none() {
            return leave(requests);
        }
        let Some(ball) = self.fan.as_ref().map(|fan| watched(fan, view).to_owned()) else { return };
        self.draw_region(input, &ball);
        self.choices
            .sieve
            .regions
            .iter()
            .zip(&self.levels)
            .for_each(|(region, level)| paint_region(input, region, *level));

        let Some(fan) = &mut self.fan else { return };
        fan.collect(false);
        let (count, ctx) = (fan.kept(&self.choices.sieve).count(), ui.ctx().clone());
        fan.fill(count, move || ctx.request_repaint());
        let sieve = self.choices.sieve.clone();
        mark_props(input, &sieve);
        let ghosts: Vec<&Variation> = fan.kept(&sieve).take(MOST_GHOSTS).collect();
        self.ghosts = ghosts.iter().map(|ghost| ghost.number).collect();
        for (ghost, end) in ghosts.iter().filter_map(|it| Some((it, projector.project(*it.trail(&ball)?.last()?)?))) {
            let zone = Rect::from_center_size(end, Vec2::splat(size::REACH));
            landmark(ui, zone, &format!("End of variation {}", ghost.number + 1));
        }
        let pointer = input.pointer().filter(|_| self.corner.is_none() && !others.is_busy);
        let handles = Handles::new(view, projector);
        let other_ball = pointer
            .and_then(|it| handles.at(it, projector))
            .filter(|it| it.item.object != view.shot.original_of(&ball));
        let prop = pointer
            .and_then(|it| handles::such_set_at(view, &projector.ray(it), Set::is_prop))
            .map(|(it, _)| it.object);
        let pointed = pointer
            .filter(|_| other_ball.is_none() && prop.is_none())
            .and_then(|it| pointed(&ghosts, &ball, input, it));

        let asked = variations_panel::show(input, &mut self.choices, fan, &ball, count, &self.ghosts);
        asked
            .removed
            .into_iter()
            .for_each(|index| _ = (self.choices.sieve.regions.remove(index), self.levels.remove(index)));
        self.show(pointed.or(self.choices.stepped), input);
        if let Some((number, pointer)) = pointed.zip(pointer) {
            overlay::tag(ui, pointer, &format!("Variation {}", number + 1));
            ui.set_cursor_icon(CursorIcon::PointingHand);
            requests.hint(&[("Click", "Take this one"), ("Space", "Play it"), ("Esc", "Stop")]);
        } else if let Some((name, pointer)) = prop.as_ref().zip(pointer) {
            overlay::tag(ui, pointer, name);
            ui.set_cursor_icon(CursorIcon::PointingHand);
            requests.hint(&[("Click", "It must fall, or stay up"), ("Esc", "Stop")]);
        } else if response.hovered() {
            requests.hint(&[
                ("Drag", "Draw a region"),
                ("Click a ball", "Watch it"),
                ("Alt+Drag", "Orbit"),
                ("Esc", "Stop"),
            ]);
        }
        if asked.takes || pointed.is_some() && response.clicked() {
            self.take(requests);
        } else if asked.leaves {
            leave(requests);
        } else if let Some(name) = prop.filter(|_| response.clicked()) {
            self.choices.sieve.cycle(&name);
        } else if let Some(handle) = other_ball.filter(|_| response.clicked()) {
            requests.select(handle.item.clone());
        }
    }

    fn stand_in(&self) -> Option<&Bake> {
        self.shown.as_ref()?.baked.as_ref().map(|(_, bake)| bake)
    }

    fn marks(&self, view: &View) -> Vec<Mark> {
        let Some(fan) = &self.fan else { return Vec::new() };
        let (ball, shown, mut marks) = (watched(fan, view), self.shown.as_ref().map(|it| it.number), Vec::new());
        for ghost in fan.all().iter().filter(|it| self.ghosts.contains(&it.number)) {
            let is_shown = shown == Some(ghost.number);
            for (name, points) in ghost.trails.iter().filter(|(name, _)| is_shown || name == ball) {
                let own = color::from_srgb(fan.source.bake.object(name).map_or([0xFF; 3], |it| it.color));
                let color = color::to_srgb(own.lerp_to_gamma(color::BRIGHT, 0.35));
                let (opacity, width) = match shown {
                    None => (0.4, 1.0),
                    Some(_) if is_shown => (1.0, if name == ball { 2.2 } else { 1.3 }),
                    Some(_) => (0.14, 1.0),
                };
                let end = Arc::from(&points[points.len() - 1..]);
                marks.push(Mark { style: MarkStyle::Line, points: points.clone(), color, opacity, width });
                marks.push(Mark { style: MarkStyle::Dots, points: end, color, opacity: opacity.sqrt(), width: 6.0 });
            }
        }
        marks
    }

    fn finish_background_work(&mut self) {
        self.fan.iter_mut().for_each(|fan| fan.collect(true));
        self.shown.iter_mut().for_each(|shown| shown.collect(true));
    }
}
