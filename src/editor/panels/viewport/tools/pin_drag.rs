//! A drag of one moment of a thrown ball's trail: from the pointer to the place that its pin asks for.

use super::super::projector::Projector;
use super::super::{handles, overlay};
use super::tool::ToolInput;
use crate::bake::BakedObject;
use crate::collider::Colliders;
use crate::edit::pins::{TrailMoment, pinned_place};
use crate::editor::commands::Requests;
use crate::editor::document::View;
use crate::editor::widgets::theme::AXIS_NAMES;
use crate::readable::round_to;
use crate::render::Ray;
use crate::shot::PinKind;
use eframe::egui::{CursorIcon, Key, Pos2, Vec2};
use glam::DVec3;
use std::sync::Arc;

pub(super) struct PinDrag {
    /// As it was when the drag began.
    pub moment: TrailMoment,
    /// The view as it was then. A camera that watches the ball would otherwise chase it.
    projector: Projector,
    /// From the pointer to the handle's middle.
    offset: Vec2,
    ground: Arc<Colliders>,
    radius: f64,
    time: f64,
    /// Whether the ball touches its ground there, in plain sight.
    is_seen: bool,
    /// If the ball is on a track there, places along its trail. A frame's pin slides along those.
    rail: Vec<DVec3>,
    axis: Option<usize>,
}

/// The trail of a ball for as long as it stays on the track that it is on at a moment. It is empty if there is none.
fn rail_of(moment: &TrailMoment, baked: &BakedObject, view: &View) -> Vec<DVec3> {
    const STEP: f64 = 1.0 / 240.0;
    const FURTHEST: u32 = 1200;
    let (motion, time) = (&baked.motion, view.shot.fps.seconds(moment.frame));
    let set = motion.ground.nearest_name(moment.place, time).and_then(|name| view.shot.set(name));
    let track = set.filter(|it| it.shape.track().is_some() && moment.site.kind == PinKind::Frame);
    let Some(track) = track.and_then(|set| view.bake?.ground_of_set(&set.name)) else { return Vec::new() };
    let on_track = |time: f64| {
        let place = motion.path.state(time).position;
        track
            .nearest_at(place, time)
            .is_some_and(|(it, _)| it.distance < 1.5 * motion.radius.value(time))
            .then_some(place)
    };
    let stretch = |way: f64| (0..FURTHEST).map_while(move |step| on_track(time + way * STEP * f64::from(step)));
    stretch(-1.0).chain(stretch(1.0)).collect()
}

impl PinDrag {
    pub fn new(moment: TrailMoment, input: &ToolInput, pointer: Pos2) -> Option<Self> {
        let name = moment.site.ball.as_ref().unwrap_or(&moment.site.throw.object);
        let (baked, projector) = (input.view.bake?.unwarped(name)?, *input.projector);
        let (spot, time) = (projector.project(moment.place)?, input.view.shot.fps.seconds(moment.frame));
        let (ground, radius) = (baked.motion.ground.clone(), baked.radius(moment.frame));
        let rail = rail_of(&moment, baked, input.view);
        let mut drag =
            Self { moment, projector, offset: spot - pointer, ground, radius, time, is_seen: false, rail, axis: None };
        let near = 0.5 * radius + 4.0 * projector.metres_per_point(drag.moment.place);
        drag.is_seen = drag.touch(&projector.ray(spot)).is_some_and(|place| place.distance(drag.moment.place) < near);
        Some(drag)
    }

    /// Where the ball would first touch its ground, if it went along a ray.
    fn touch(&self, ray: &Ray) -> Option<DVec3> {
        let mut place = ray.origin;
        for _ in 0..400 {
            let gap = self.ground.nearest_at(place, self.time)?.0.distance - self.radius;
            if !(1e-5..=1e6).contains(&gap) {
                return (gap.abs() < 1e-5).then_some(place);
            }
            place += ray.direction * gap;
        }
        None
    }

    /// Where the ball would lie in the middle of a cup that the ray meets. A whole ball seldom fits along that ray.
    /// With it comes a distance from there within which a ball is surely inside.
    fn in_cup(&self, ray: &Ray, view: &View) -> Option<(DVec3, f64)> {
        let set = view.shot.set(&handles::set_at(view, ray)?.0.object)?;
        let crate::shot::SetShape::Cup(cup) = &set.shape else { return None };
        let room = 0.6 * cup.radius * DVec3::from(set.scale_factors()).abs().min_element();
        let base = view.space_of_set(set).translation;
        let height = self.ground.column(base, self.radius, self.time).nearest(base.y + self.radius)?.height;
        Some((base.with_y(height), round_to(room, 4)))
    }

    fn normal(&self, place: DVec3) -> DVec3 {
        let nearest = self.ground.nearest_at(place, self.time).map(|(nearest, _)| nearest);
        nearest.filter(|it| it.distance < 1.05 * self.radius + 0.025).map_or(DVec3::Y, |it| it.normal)
    }

    fn slides(&self, lands: bool) -> bool {
        !self.rail.is_empty() && !lands && self.axis.is_none()
    }

    /// What the pin asks for, with the pointer at a spot. `lands` puts a frame's pin on the ground.
    fn wanted(&self, pointer: Pos2, lands: bool, view: &View) -> Option<[Option<f64>; 3]> {
        let (ray, from, kind) = (self.projector.ray(pointer + self.offset), self.moment.place, self.moment.site.kind);
        let across_view = || ray.on_plane(from, self.projector.camera.forward());
        let on_ground = |is_seen: bool| {
            self.in_cup(&ray, view).map(|(middle, _)| middle).or_else(|| self.touch(&ray).filter(|_| is_seen))
        };
        let place = match (kind, self.axis) {
            (_, Some(axis)) => ray.on_line(from, DVec3::AXES[axis]),
            (PinKind::Apex(_), _) => ray.on_line(from, DVec3::Y),
            (PinKind::Frame, _) if self.slides(lands) => {
                let away = |place: &&DVec3| (**place - ray.origin).reject_from(ray.direction).length();
                self.rail.iter().min_by(|a, b| away(a).total_cmp(&away(b))).copied()
            }
            (PinKind::Frame, _) => {
                if lands {
                    on_ground(true)
                } else {
                    across_view()
                }
            }
            (PinKind::Bounce(_) | PinKind::Impact | PinKind::Rest, _) => {
                on_ground(self.is_seen).or_else(|| ray.on_plane(from, self.normal(from))).or_else(across_view)
            }
        }?;
        // The ground decides where a bounce or a rest is along its own normal.
        let is_held = |axis: usize| match kind {
            _ if self.axis == Some(axis) => true,
            PinKind::Frame => true,
            PinKind::Apex(_) => axis == 1 && self.axis.is_none(),
            PinKind::Bounce(_) | PinKind::Impact => axis != self.normal(place).abs().max_position(),
            PinKind::Rest => axis != 1,
        };
        Some(std::array::from_fn(|axis| pinned_place(place)[axis].filter(|_| is_held(axis))))
    }

    /// Previews the pin as it now stands. Gives whether the drag goes on.
    pub fn update(&mut self, input: &ToolInput, requests: &mut Requests) -> bool {
        let ToolInput { ui, response, view, .. } = *input;
        let Some(pointer) = response.interact_pointer_pos().filter(|_| !input.is_escaped()) else { return false };
        if let Some(axis) = ui.input(|input| [Key::X, Key::Y, Key::Z].iter().position(|key| input.key_pressed(*key))) {
            self.axis = Some(axis).filter(|axis| self.axis != Some(*axis));
        }
        let (lands, strays) = ui.input(|input| (input.modifiers.command, input.modifiers.shift));
        if let Some(wanted) = self.wanted(pointer, lands, view) {
            let (site, label) = (self.moment.site.clone(), format!("Pin {}", self.moment.site.label()));
            let words = (0..3).filter_map(|axis| Some(format!("    {} {:.3} m", AXIS_NAMES[axis], wanted[axis]?)));
            overlay::readout(ui, self.projector.rect, &format!("{label}{}", words.collect::<String>()));
            // A rest may be anywhere in a cup. Where a ball stops after rattling round one is too chaotic to choose.
            let is_free_rest = site.kind == PinKind::Rest && self.axis.is_none();
            let cup = is_free_rest.then(|| self.in_cup(&self.projector.ray(pointer + self.offset), view)).flatten();
            // A ball rocks a little from side to side on a track, which no launch should have to match.
            let slack =
                if self.slides(lands) { round_to(self.radius / 4.0, 4) } else { cup.map_or(0.0, |(_, room)| room) };
            requests.steer_pin(label, site.throw.clone(), strays, move |shot| {
                site.change(shot, |pin| {
                    // An apex is dragged along one axis at a time, and keeps the others.
                    let kept = if matches!(site.kind, PinKind::Apex(_)) { pin.position } else { [None; 3] };
                    pin.position = std::array::from_fn(|axis| wanted[axis].or(kept[axis]));
                    pin.slack = slack;
                })
            });
        }
        ui.set_cursor_icon(CursorIcon::Grabbing);
        requests.hint(&[
            ("Release", "Pin it"),
            ("X Y Z", "Axis"),
            ("Shift", "Let it hit other things"),
            ("Esc", "Cancel"),
        ]);
        requests.hints.extend(matches!(self.moment.site.kind, PinKind::Frame).then_some(("Ctrl", "On the ground")));
        response.dragged()
    }
}
