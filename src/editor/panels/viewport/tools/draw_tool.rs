//! The tool that draws freehand on the ground: a path, a run of dominoes, a wall, or where copies go.

use super::super::projector::Projector;
use super::tool::{Claim, Tool, ToolInput};
use crate::edit::path::own_range;
use crate::edit::place::Locator;
use crate::edit::selection::Item;
use crate::edit::templates::{self, BodyKind};
use crate::edit::{runs, sketch};
use crate::editor::commands::Command;
use crate::editor::commands::Requests;
use crate::editor::commands::ViewportCommand;
use crate::editor::document::ToolChoice;
use crate::editor::document::View;
use crate::editor::widgets::theme::color;
use crate::shot::{Body, Set};
use eframe::egui::{CursorIcon, Key, PointerButton, Pos2, Shape};
use glam::DVec3;

/// In points. A shorter stroke is a slip of the hand.
const SHORTEST_STROKE: f32 = 16.0;

#[derive(Default)]
pub(super) struct DrawTool {
    /// Each spot on the screen, with the ground under it.
    stroke: Vec<(Pos2, DVec3)>,
}

impl Tool for DrawTool {
    fn claim(&self, view: &View) -> Claim {
        use ToolChoice::*;
        Claim {
            is_exclusive: matches!(view.preferences.viewport.tool, Draw | DrawDominoes | DrawWall | DrawCopies),
            ..Claim::default()
        }
    }

    fn update(&mut self, input: &ToolInput, others: Claim, requests: &mut Requests) {
        let ToolInput { ui, response, projector, view, .. } = *input;
        if !self.claim(view).is_exclusive || others.is_busy {
            return;
        }
        let (origin, is_navigating, is_cancelled) =
            ui.input(|input| (input.pointer.press_origin(), input.modifiers.alt, input.key_pressed(Key::Escape)));
        let mark = |spot: Pos2| Some((spot, ground_at(view, projector, spot)?));
        if is_cancelled {
            self.stroke.clear();
            requests.run(Command::Viewport(ViewportCommand::Use(ToolChoice::Move)));
        } else if response.dragged_by(PointerButton::Primary) && !is_navigating {
            self.stroke.extend(origin.filter(|_| response.drag_started()).and_then(mark));
            let is_new = |spot: &Pos2| self.stroke.last().is_none_or(|(last, _)| last.distance(*spot) > 1.5);
            self.stroke.extend(response.interact_pointer_pos().filter(is_new).and_then(mark));
        } else {
            let (spots, ground): (Vec<Pos2>, Vec<DVec3>) = self.stroke.drain(..).unzip();
            if spots.iter().any(|spot| spot.distance(spots[0]) > SHORTEST_STROKE) {
                finish(ground, view, requests);
                requests.run(Command::Viewport(ViewportCommand::Use(ToolChoice::Move)));
            }
        }
        ui.painter().add(Shape::line(self.stroke.iter().map(|(spot, _)| *spot).collect(), (2.5, color::KEY)));

        super::super::overlay::readout(ui, projector.rect, &format!("Draw on the ground: {}", purpose(view)));
        if response.hovered() || response.dragged() {
            ui.set_cursor_icon(CursorIcon::Crosshair);
            requests.hint(&[("Drag", "Draw"), ("Alt+Drag", "Orbit"), ("Esc", "Stop drawing")]);
        }
    }
}

/// The set or the floor that is seen at a spot.
fn ground_at(view: &View, projector: &Projector, spot: Pos2) -> Option<DVec3> {
    let ray = projector.ray(spot);
    // A stroke goes under a prop, and under what is being laid along it.
    let is_laid = |name: &str| view.preferences.viewport.tool == ToolChoice::DrawCopies && view.selection.touches(name);
    let is_ground = |set: &Set| !set.is_prop() && !is_laid(set.copy_of.as_deref().unwrap_or(&set.name));
    super::super::handles::such_set_at(view, &ray, is_ground)
        .map(|(_, point)| point)
        .or_else(|| ray.on_plane(DVec3::ZERO, DVec3::Y))
}

fn purpose(view: &View) -> String {
    match (view.preferences.viewport.tool, view.active_object(), view.selection.active()) {
        (ToolChoice::DrawDominoes, ..) => "a run of dominoes".to_owned(),
        (ToolChoice::DrawWall, ..) => "a wall".to_owned(),
        (ToolChoice::DrawCopies, _, Some(item)) => format!("where the copies of {} go", item.object),
        (_, Some(object), _) => {
            let [first, last] = sketch::frames(object, view.shot, view.frame);
            format!("the path of {} from frame {first} to {last}", object.name)
        }
        (_, None, _) => "a path for a new ball".to_owned(),
    }
}

fn finish(ground: Vec<DVec3>, view: &View, requests: &mut Requests) {
    let active = view.selection.active().and_then(|item| view.mover(&item.object));
    match (view.preferences.viewport.tool, active) {
        (ToolChoice::DrawDominoes, _) => {
            requests.edit("Draw Dominoes", move |shot, selection| runs::add_dominoes(shot, selection, &ground));
        }
        (ToolChoice::DrawWall, _) => {
            requests.edit("Draw a Wall", move |shot, selection| runs::add_wall(shot, selection, &ground));
        }
        (ToolChoice::DrawCopies, Some(original)) => {
            let (locator, frame) = (view.locate(original), own_range(view.shot, Some(original))[0]);
            let (name, size, inward) =
                (original.name.clone(), view.size_of_first(&original.name), locator.to_world(frame).inverse());
            // A set stands on the stroke, and anything else keeps its height.
            let foot = view.bounds_of_first(&name).map_or(ground[0].y, |bounds| bounds.min.y);
            let by = inward.transform_vector3(ground[0] - locator.position(frame).with_y(foot));
            let stroke: Vec<DVec3> = ground.iter().map(|point| inward.transform_point3(*point)).collect();
            requests.edit("Draw Copies", move |shot, _| runs::lay_copies(shot, &name, &stroke, size, by));
        }
        _ => send_along(&ground, view, requests),
    }
}

fn send_along(ground: &[DVec3], view: &View, requests: &mut Requests) {
    let fresh = templates::object(view.shot, BodyKind::Ball, None);
    let (locator, frame) = match view.active_object() {
        Some(object) => (view.locate(object), view.frame),
        None => (Locator::unbaked(&fresh, view.shot.fps), own_range(view.shot, None)[0]),
    };
    // A ball rests on the stroke. Anything else flies over it, as high as it is now.
    let radius = locator.baked.map_or(Body::DEFAULT_RADIUS, |baked| baked.radius(frame));
    let height = locator.position(frame).y;
    let at_height = |point: &DVec3| {
        let column =
            locator.baked.map(|baked| baked.motion.ground.column(*point, radius, view.shot.fps.seconds(frame)));
        let rest = column.and_then(|column| column.nearest(point.y + radius));
        point.with_y(if radius > 0.0 { rest.map_or(point.y + radius, |rest| rest.height) } else { height })
    };
    let inward = locator.to_world(frame).inverse();
    let drawn = sketch::follow(
        &locator,
        view.shot,
        frame,
        &ground.iter().map(at_height).map(|point| inward.transform_point3(point)).collect::<Vec<_>>(),
    );
    requests.edit("Draw Path", move |shot, selection| {
        *selection = Item::whole(&drawn.name).into();
        match shot.object_mut(&drawn.name) {
            Some(object) => *object = drawn,
            None => shot.objects.push(drawn),
        }
    });
}
