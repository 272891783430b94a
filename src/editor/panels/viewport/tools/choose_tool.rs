//! The tool that makes the selected ball the one that gets somewhere: a click on the ball that does.

use super::super::overlay;
use super::pointing;
use super::tool::{Claim, Tool, ToolInput};
use crate::editor::commands::Requests;
use crate::editor::document::{ToolChoice, View};
use crate::readable::round_to;
use crate::shot::Chosen;

pub(super) struct ChooseTool;

impl Tool for ChooseTool {
    fn claim(&self, view: &View) -> Claim {
        pointing::claim(view, ToolChoice::Choose)
    }

    fn update(&mut self, input: &ToolInput, _: Claim, requests: &mut Requests) {
        let ToolInput { ui, response, projector, view, .. } = *input;
        if !self.claim(view).is_exclusive {
            return;
        }
        let Some(ball) = view.active_ball().filter(|_| !input.is_escaped()) else { return pointing::leave(requests) };
        overlay::readout(ui, projector.rect, &format!("{} › click the ball whose place it takes", ball.name));
        requests.hint(&[("Click", "Take this ball's place"), ("Esc", "Cancel")]);
        let is_like = |name: &str| view.shot.object(name).is_some_and(|other| other.is_like(ball));
        let Some(other) = pointing::pointed(input, is_like).and_then(|it| view.shot.object(&it.name)) else { return };
        pointing::invite(input, &other.name);
        if response.clicked() {
            let (other, last) = (view.locate(other), view.own_frame(Some(ball), view.shot.frames[1]));
            // Where it has stopped, it does not matter when a later change makes it get there.
            let (place, name) = (other.position(view.frame), ball.name.clone());
            let frame = (place.distance(other.position(last)) > 1e-3).then_some(view.frame);
            let chosen = Chosen { frame, ..Chosen::at(place.to_array().map(|metres| round_to(metres, 3))) };
            requests.edit("Make It the One", move |shot, _| {
                shot.object_mut(&name).into_iter().for_each(|it| it.chosen = Some(chosen))
            });
            pointing::leave(requests);
        }
    }
}
