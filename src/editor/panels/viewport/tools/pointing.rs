//! What is under the pointer, for the tools that ask for things to be clicked one after another.

use super::super::handles::{Handles, set_at};
use super::super::overlay;
use super::tool::{Claim, ToolInput};
use crate::edit::selection::Part;
use crate::editor::commands::{Command, Requests, ViewportCommand};
use crate::editor::document::{ToolChoice, View};
use crate::shot::{Body, Object};
use eframe::egui::CursorIcon;
use glam::DVec3;

pub(super) struct Pointed {
    /// Of an object or a set, or else "floor".
    pub name: String,
    pub place: DVec3,
}

/// While such a tool is in use, it has the viewport and its clicks to itself.
pub(super) fn claim(view: &View, tool: ToolChoice) -> Claim {
    let is_on = view.preferences.viewport.tool == tool;
    Claim { is_exclusive: is_on, clicks: is_on, ..Claim::default() }
}

/// The object there for which `is_wanted` holds, or else a set, or else the floor.
pub(super) fn pointed(input: &ToolInput, is_wanted: impl Fn(&str) -> bool) -> Option<Pointed> {
    let (ToolInput { view, projector, .. }, pointer) = (*input, input.pointer()?);
    let (ray, handles) = (projector.ray(pointer), Handles::new(view, projector));
    let is_solid = |name: &str| view.shot.object(name).is_some_and(|it| !matches!(it.body, Body::Camera { .. }));
    let object = handles
        .at_such(pointer, projector, |it| it.part == Part::Whole && is_solid(&it.object) && is_wanted(&it.object));
    let object = object.map(|handle| (handle.item.object.clone(), handle.place));
    let floor = || Some(("floor".to_owned(), ray.on_plane(DVec3::ZERO, DVec3::Y).filter(|_| view.shot.has_floor())?));
    let (name, place) = object.or_else(|| set_at(view, &ray).map(|(set, place)| (set.object, place))).or_else(floor)?;
    Some(Pointed { name, place })
}

/// Shows that a click would pick something with this name.
pub(super) fn invite(input: &ToolInput, name: &str) {
    input.ui.set_cursor_icon(CursorIcon::PointingHand);
    input.pointer().into_iter().for_each(|pointer| overlay::tag(input.ui, pointer, name));
}

pub(super) fn leave(requests: &mut Requests) {
    requests.run(Command::Viewport(ViewportCommand::Use(ToolChoice::Move)));
}

pub(super) fn is_null(object: &Object) -> bool {
    matches!(object.body, Body::Empty {})
}
