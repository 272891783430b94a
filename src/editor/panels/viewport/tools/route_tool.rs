//! The tool that makes a throw's route, from things that are clicked in order.

use super::super::overlay;
use super::pointing::{self, Pointed, is_null};
use super::tool::{Claim, Tool, ToolInput};
use crate::editor::commands::{Request, Requests};
use crate::editor::document::{ToolChoice, View};
use crate::editor::widgets::theme::color;
use crate::limits;
use crate::shot::{AimBy, BallisticSegment, RouteStep};
use eframe::egui::{Key, Pos2, Shape, Stroke};

#[derive(Default)]
pub(super) struct RouteTool {
    clicked: Vec<Pointed>,
}

impl Tool for RouteTool {
    fn claim(&self, view: &View) -> Claim {
        pointing::claim(view, ToolChoice::Route)
    }

    fn update(&mut self, input: &ToolInput, _: Claim, requests: &mut Requests) {
        let ToolInput { ui, response, projector, view, .. } = *input;
        if !self.claim(view).is_exclusive {
            return self.clicked.clear();
        }
        let is_over = input.is_escaped() || ui.input(|input| input.key_pressed(Key::Enter));
        let Some(site) = view.directed_throw().filter(|_| !is_over) else { return pointing::leave(requests) };
        // An undo takes back the last click.
        self.clicked.truncate(site.get(view.shot).map_or(0, |throw| throw.route.len()));
        let launch = view
            .active_object()
            .zip(site.get(view.shot))
            .map(|(it, throw)| view.locate(it).launch(site.segment, throw));
        let places = launch.into_iter().chain(self.clicked.iter().map(|it| it.place));
        let line: Vec<Pos2> = places.filter_map(|place| projector.project(place)).collect();
        if line.iter().all(|spot| projector.rect.expand(4000.0).contains(*spot)) {
            ui.painter().extend(Shape::dashed_line(&line, Stroke::new(1.5, color::ACCENT), 6.0, 4.0));
        }
        line.iter().skip(1).for_each(|spot| _ = ui.painter().circle_filled(*spot, 3.0, color::ACCENT));
        let latest = &self.clicked[self.clicked.len().saturating_sub(4)..];
        let steps: String = latest.iter().map(|it| format!(" › {}", it.name)).collect();
        overlay::readout(ui, projector.rect, &format!("{}{steps} › click what it hits next", site.object));
        requests.hint(&[("Click", "It hits this next"), ("Enter", "Done")]);

        let can_meet =
            |name: &str| name != site.object && view.shot.object(name).is_some_and(|it| it.collide && !is_null(it));
        let Some(pointed) = pointing::pointed(input, can_meet) else { return };
        pointing::invite(input, &pointed.name);
        if response.clicked() && self.clicked.len() < limits::DIRECTED_IMPACTS {
            self.clicked.push(pointed);
            let route: Vec<RouteStep> = self.clicked.iter().map(|it| RouteStep::once(&it.name)).collect();
            requests.push(Request::FreeRoutes);
            // The place that a hit was sent to is replaced by the route, unless it is that of the next hit.
            let is_sent =
                |it: &BallisticSegment| it.hit.is_some() && it.aim.as_ref().is_some_and(|aim| aim.by != AimBy::Next);
            let baked = view
                .bake
                .and_then(|bake| bake.unwarped(&site.object))
                .filter(|_| site.get(view.shot).is_some_and(is_sent));
            let velocity = baked.and_then(|baked| baked.motion.launch_velocity(site.segment));
            requests.edit("Set Route", move |shot, _| {
                let Some(throw) = site.get_mut(shot) else { return };
                velocity.into_iter().for_each(|velocity| throw.set_velocity(velocity.into()));
                throw.route = route;
            });
        }
    }
}
