//! The viewport's tools, and the list that runs them.

mod call_tool;
mod choose_tool;
mod drag;
mod draw_tool;
mod fly_tool;
mod gizmo;
mod hit_tool;
mod insert;
mod move_tool;
mod pin_drag;
mod pin_tool;
mod pointing;
mod pool_tool;
mod rings;
mod route_tool;
mod tangents;
mod tool;
mod variations_panel;
mod variations_tool;

pub(super) use tool::ToolInput;

use crate::bake::Bake;
use crate::editor::commands::{Requests, ViewportCommand};
use crate::editor::document::View;
use crate::render::Mark;
use tool::{Claim, Tool};

pub(super) struct Tools(Vec<Box<dyn Tool>>);

impl Default for Tools {
    /// An earlier tool has the first choice of the pointer, and a later one paints on top.
    fn default() -> Self {
        Self(vec![
            Box::<fly_tool::FlyTool>::default(),
            Box::<draw_tool::DrawTool>::default(),
            Box::<variations_tool::VariationsTool>::default(),
            Box::<route_tool::RouteTool>::default(),
            Box::<hit_tool::HitTool>::default(),
            Box::new(choose_tool::ChooseTool),
            Box::<move_tool::MoveTool>::default(),
            Box::<pin_tool::PinTool>::default(),
            Box::<pool_tool::PoolTool>::default(),
            Box::<call_tool::CallTool>::default(),
        ])
    }
}

impl Tools {
    /// All that the tools claim between them.
    pub fn claim(&self, view: &View) -> Claim {
        claim_of(&self.0, view)
    }

    pub fn run(&mut self, command: ViewportCommand, input: &ToolInput, requests: &mut Requests) {
        self.0.iter_mut().for_each(|tool| tool.run(command, input, requests));
    }

    /// The bake that a tool would have drawn in place of the shot's.
    pub fn stand_in(&self) -> Option<&Bake> {
        self.0.iter().find_map(|tool| tool.stand_in())
    }

    pub fn marks(&self, view: &View) -> Vec<Mark> {
        self.0.iter().flat_map(|tool| tool.marks(view)).collect()
    }

    pub fn finish_background_work(&mut self) {
        self.0.iter_mut().for_each(|tool| tool.finish_background_work());
    }

    pub fn update(&mut self, input: &ToolInput, requests: &mut Requests) {
        for index in 0..self.0.len() {
            let others = claim_of(&self.0[..index], input.view).union(claim_of(&self.0[index + 1..], input.view));
            self.0[index].update(input, others, requests);
        }
        requests.holds_preview |= self.claim(input.view).holds_preview;
    }
}

fn claim_of(tools: &[Box<dyn Tool>], view: &View) -> Claim {
    tools.iter().map(|tool| tool.claim(view)).fold(Claim::default(), Claim::union)
}
