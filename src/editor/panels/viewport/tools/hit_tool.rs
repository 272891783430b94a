//! The tool that adds a hit at the playhead: a click on the bat, and then one where the ball goes.

use super::super::overlay;
use super::pointing::{self, Pointed, is_null};
use super::tool::{Claim, Tool, ToolInput};
use crate::edit;
use crate::editor::commands::{Request, Requests};
use crate::editor::document::{ToolChoice, View, problem};
use crate::editor::widgets::theme::color;
use crate::readable::round_to;
use crate::shot::Object;
use eframe::egui::{Key, Shape, Stroke};
use glam::DVec3;

#[derive(Default)]
pub(super) struct HitTool {
    bat: Option<String>,
}

/// What is swung when a part is clicked: the null that carries it, unless that has more to carry than a bat would.
fn bat_of<'a>(view: &View<'a>, part: &'a str) -> &'a str {
    const MOST_PARTS: usize = 6;
    let is_grip = |name: &&str| view.shot.object(name).is_some_and(is_null);
    let moves_itself = view.mover(part).is_some_and(|it| !it.path.is_empty());
    view.shot
        .parent_of(part)
        .filter(is_grip)
        .filter(|it| !moves_itself && view.shot.parts_of(it).count() <= MOST_PARTS)
        .unwrap_or(part)
}

/// The bat whose turn it is: the one before last, as in a rally, or else the only one so far.
fn next_bat(ball: &Object, frame: f64) -> Option<&str> {
    let earlier = ball.hits().filter(|(index, _)| ball.path[*index].first_frame().is_some_and(|it| it < frame));
    let bats: Vec<&str> = earlier.map(|(_, hit)| &*hit.bat).collect();
    bats.get(bats.len().saturating_sub(2)).copied()
}

/// Where a ball's centre is when it touches what is pointed at.
fn landing(ball: &Object, pointed: &Pointed, input: &ToolInput) -> DVec3 {
    let (view, frame) = (input.view, input.view.frame);
    let Some(baked) = view.locate(ball).baked.filter(|_| view.shot.object(&pointed.name).is_none()) else {
        return pointed.place;
    };
    let before = pointed.place - input.projector.camera.sight(pointed.place) * 0.1 * baked.radius(frame);
    let normal = baked.motion.ground.nearest_at(before, view.shot.fps.seconds(frame)).map(|(it, _)| it.normal);
    pointed.place + normal.unwrap_or(DVec3::Y) * baked.radius(frame)
}

impl HitTool {
    fn finish(ball: &Object, bat: &str, to: DVec3, view: &View, requests: &mut Requests) {
        let (mut shot, Some(bake)) = (view.shot.clone(), view.bake) else { return };
        match edit::add_hit(&mut shot, bake, &ball.name, bat, view.frame, to) {
            Ok(()) => {
                requests.push(Request::FreeRoutes);
                requests.edit("Hit Here", move |own, _| *own = shot);
                // The next hit is most likely on the next marker.
                let later = view.shot.markers.iter().map(|it| it.frame).filter(|frame| *frame > view.playback.frame());
                later.reduce(f64::min).into_iter().for_each(|frame| requests.seek(frame));
            }
            Err(error) => requests.push(Request::Warn(problem::advice(&error))),
        }
        pointing::leave(requests);
    }
}

impl Tool for HitTool {
    fn claim(&self, view: &View) -> Claim {
        pointing::claim(view, ToolChoice::Hit)
    }

    fn update(&mut self, input: &ToolInput, _: Claim, requests: &mut Requests) {
        let ToolInput { ui, response, projector, view, .. } = *input;
        if !self.claim(view).is_exclusive {
            return self.bat = None;
        }
        let Some(ball) = view.active_ball().filter(|_| !input.is_escaped()) else { return pointing::leave(requests) };
        // A bat that is seen edge on is easier to click by the null that carries it.
        let carries =
            |name: &str| self.bat.is_none() && view.shot.sets.iter().any(|it| it.parent.as_deref() == Some(name));
        let is_solid = |name: &str| !view.shot.object(name).is_some_and(is_null);
        let can_be_clicked = |name: &str| carries(name) || is_solid(name) && (name != ball.name || self.bat.is_some());
        let pointed = pointing::pointed(input, can_be_clicked);
        let Some(bat) = &self.bat else {
            let next = next_bat(ball, view.frame);
            let or_next = next.map(|bat| format!(", or press Enter for {bat}")).unwrap_or_default();
            let frame = round_to(view.frame, 2);
            overlay::readout(
                ui,
                projector.rect,
                &format!("Hit {} on frame {frame} › click the bat{or_next}", ball.name),
            );
            requests.hint(&[("Click", "Hit it with this"), ("Esc", "Cancel")]);
            if let Some(part) = pointed.filter(|it| view.mover(&it.name).is_some()) {
                pointing::invite(input, bat_of(view, &part.name));
                self.bat = response.clicked().then(|| bat_of(view, &part.name).to_owned());
            }
            if ui.input(|input| input.key_pressed(Key::Enter)) {
                self.bat = next.map(str::to_owned);
            }
            return;
        };
        overlay::readout(
            ui,
            projector.rect,
            &format!("Hit {} with {bat} › click where it goes, or the ball to keep it up", ball.name),
        );
        requests.hint(&[("Click", "Send it here"), ("Esc", "Cancel")]);
        let Some(pointed) = pointed else { return };
        let is_kept_up = pointed.name == ball.name || view.shot.parts_of(bat).any(|part| part == pointed.name);
        let to = if is_kept_up { view.locate(ball).position(view.frame) } else { landing(ball, &pointed, input) };
        pointing::invite(input, if is_kept_up { "Straight up" } else { &pointed.name });
        if let [Some(from), Some(to)] = [view.locate(ball).position(view.frame), to].map(|it| projector.project(it)) {
            ui.painter().extend(Shape::dashed_line(
                &[projector.rect.clamp(from), to],
                Stroke::new(1.5, color::ACCENT),
                6.0,
                4.0,
            ));
            ui.painter().circle_stroke(to, 5.0, (1.5, color::ACCENT));
        }
        if response.clicked() {
            Self::finish(ball, bat, to, view, requests);
        }
    }
}
