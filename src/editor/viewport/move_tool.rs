//! The tool that selects things and moves them.

use super::gizmo::{Gizmo, Grip};
use super::handles::{self, Handles};
use super::projector::Projector;
use crate::editor::edit::{ShotExt, place, points, round_to, tidy};
use crate::editor::requests::{Requests, View};
use crate::editor::selection::{Aim, Item, Part, Selection};
use eframe::egui::{CursorIcon, PointerButton, Pos2, Response, Ui};
use glam::DVec3;

#[derive(Default)]
pub(super) enum MoveTool {
    #[default]
    Idle,
    /// The pointer is over something that a drag would move.
    Ready,
    Dragging(Drag),
}

pub(super) struct Drag {
    grip: Grip,
    pivot: DVec3,
    /// Where the pointer took hold, in the world.
    start: DVec3,
    frame: f64,
    items: Vec<Moved>,
}

#[derive(Clone)]
struct Moved {
    item: Item,
    from: DVec3,
    can_lift: bool,
}

impl Moved {
    fn new(view: &View, item: &Item, from: DVec3) -> Self {
        let is_grounded =
            view.shot.find(&item.object).is_some_and(|it| view.locate(it).is_grounded(item.part, view.frame));
        Self { item: item.clone(), from, can_lift: !is_grounded }
    }
}

/// An object that a generator places has only that generator's handles.
fn is_movable(view: &View, item: &Item) -> bool {
    item.part != Part::Whole
        || view.shot.find(&item.object).is_none_or(|object| view.locate(object).is_movable(view.frame))
}

/// How a drag on the item itself is held.
fn grip_on(item: &Item) -> Grip {
    if matches!(item.part, Part::Aim { aim: Aim::Apex, .. }) { Grip::Axis(1) } else { Grip::Free }
}

/// What the pointer is over.
enum Pointed {
    Gizmo(Grip),
    Item(Item, DVec3),
}

impl MoveTool {
    /// Whether a drag with the primary button is this tool's.
    pub fn wants_drag(&self) -> bool {
        !matches!(self, Self::Idle)
    }

    pub fn show(&mut self, ui: &Ui, response: &Response, projector: &Projector, view: &View, requests: &mut Requests) {
        let handles = Handles::new(view, projector);
        let selected: Vec<Moved> = (handles::selected_places(view))
            .filter(|(item, _)| view.through != Some(&item.object) && is_movable(view, item))
            .map(|(item, place)| Moved::new(view, item, place))
            .collect();
        let can_lift = selected.iter().any(|moved| moved.can_lift);
        let centre = selected.iter().map(|moved| moved.from).sum::<DVec3>() / selected.len() as f64;
        // An apex only goes up and down, so its handle is its own gizmo.
        let is_shown = selected.iter().any(|it| grip_on(&it.item) == Grip::Free) && !view.playback.is_playing();
        let gizmo = is_shown.then(|| Gizmo::new(projector, centre, can_lift)).flatten();

        let (origin, modifiers) = ui.input(|input| (input.pointer.press_origin(), input.modifiers));
        let pointer = origin.filter(|_| response.is_pointer_button_down_on()).or(response.hover_pos());
        let pointed = pointer.filter(|_| !modifiers.alt).and_then(|pointer| {
            let grip = gizmo.as_ref().and_then(|gizmo| gizmo.grip_at(pointer));
            match (grip, handles.at(pointer, projector)) {
                // A key or a point can be picked through an arrow.
                (Some(Grip::Axis(_)), Some(it)) if it.item.part != Part::Whole => {
                    Some(Pointed::Item(it.item.clone(), it.place))
                }
                (Some(grip), _) => Some(Pointed::Gizmo(grip)),
                (None, handle) => {
                    handle.filter(|it| is_movable(view, &it.item)).map(|it| Pointed::Item(it.item.clone(), it.place))
                }
            }
        });

        if response.drag_started_by(PointerButton::Primary) {
            let drag = pointer.zip(pointed.as_ref()).and_then(|(pointer, pointed)| {
                let (grip, pivot, items) = match pointed {
                    Pointed::Gizmo(grip) => (*grip, gizmo.as_ref()?.pivot, selected),
                    Pointed::Item(item, place) if selected.iter().any(|it| it.item == *item) => {
                        (grip_on(item), *place, selected)
                    }
                    Pointed::Item(item, place) => {
                        requests.select(item.clone());
                        (grip_on(item), *place, vec![Moved::new(view, item, *place)])
                    }
                };
                requests.seek(view.frame);
                Some(Drag { grip, pivot, start: grip.hold(projector, pivot, pointer)?, frame: view.frame, items })
            });
            *self = drag.map_or(Self::Idle, Self::Dragging);
        } else if !response.dragged() {
            *self = if pointed.is_some() { Self::Ready } else { Self::Idle };
        }
        if let Some(pointer) = response.interact_pointer_pos() {
            match self {
                Self::Dragging(drag) => drag.preview(projector, pointer, requests),
                _ if response.clicked() && modifiers.command => add_point(projector, pointer, view, requests),
                _ if response.clicked() => {
                    let picked = handles
                        .clicked(view, pointer, projector)
                        .map(|item| view.selection.clicked(item, modifiers.shift));
                    let keeps_selection = modifiers.shift || pointed.is_some();
                    picked
                        .or((!keeps_selection).then(Selection::default))
                        .into_iter()
                        .for_each(|it| requests.select(it));
                }
                _ => {}
            }
        }

        let (lit, item) = match (&*self, &pointed) {
            (Self::Dragging(drag), _) => (Some(drag.grip), None),
            (Self::Ready, Some(Pointed::Gizmo(grip))) => (Some(*grip), None),
            (Self::Ready, Some(Pointed::Item(item, _))) => (None, Some(item)),
            _ => (None, None),
        };
        handles.paint(ui, view, item);
        gizmo.iter().for_each(|gizmo| gizmo.paint(ui, lit));
        if response.hovered() || response.dragged() {
            self.hint(ui, view, requests, is_shown && !can_lift);
        }
    }

    fn hint(&self, ui: &Ui, view: &View, requests: &mut Requests, is_stuck: bool) {
        match self {
            Self::Dragging(_) => {
                ui.set_cursor_icon(CursorIcon::Grabbing);
                requests.hint(&[("Release", "Keep the move"), ("Esc", "Cancel")]);
            }
            Self::Ready => {
                requests.hint(&[("Drag", "Move"), ("Click", "Select"), ("Shift+Click", "Extend")]);
                requests.hints.extend(is_stuck.then_some(("To lift it", "Turn off Ground > Stick")));
            }
            Self::Idle => {
                requests.hint(&[
                    ("Drag", "Orbit"),
                    ("Shift+Drag", "Pan"),
                    ("Wheel", "Zoom"),
                    ("F", "Frame the selection"),
                ]);
                let can_draw =
                    view.active_object().and_then(|it| points::insertion(it, view.selection, view.frame)).is_some();
                requests.hints.extend(can_draw.then_some(("Ctrl+Click", "Add a spline point")));
            }
        }
    }
}

impl Drag {
    fn preview(&self, projector: &Projector, pointer: Pos2, requests: &mut Requests) {
        let Some(held) = self.grip.hold(projector, self.pivot, pointer) else { return };
        // No more digits than the pointer can tell apart.
        let places = (-libm::log10(projector.metres_per_point(self.pivot))).ceil() as i32;
        let by = (held - self.start).map(|metres| round_to(metres, places));
        let label = match &self.items[..] {
            [Moved { item: Item { object, part: Part::Whole, .. }, .. }] => format!("Move {object}"),
            [Moved { item: Item { part: Part::Point { .. }, .. }, .. }] => "Move Point".to_owned(),
            [Moved { item: Item { part: Part::Aim { aim, .. }, .. }, .. }] => format!("Move {}", aim.label()),
            [_] => "Move Key".to_owned(),
            _ => "Move Selection".to_owned(),
        };
        let (items, frame) = (self.items.clone(), self.frame);
        requests.preview(label, move |shot, _| {
            for Moved { item, from, can_lift } in items {
                let by = if can_lift { by } else { by.with_y(0.0) };
                for set in shot.sets.iter_mut().filter(|set| set.name == item.object) {
                    set.position = (from + by).to_array().map(tidy);
                }
                if let Some(object) = shot.find_mut(&item.object).filter(|_| by != DVec3::ZERO) {
                    place::shift(object, item.part, frame, from, by);
                }
            }
        });
    }
}

/// Carries the active spline on to the pointer, at the height of the point before.
fn add_point(projector: &Projector, pointer: Pos2, view: &View, requests: &mut Requests) {
    let Some(object) = view.active_object() else { return };
    let Some((segment, index)) = points::insertion(object, view.selection, view.frame) else { return };
    let before = view.locate(object).part(Part::Point { segment, index }, view.frame).unwrap_or_default();
    let Some(place) = Grip::Free.hold(projector, before, pointer) else { return };
    let name = object.name.clone();
    requests.edit("Add Spline Point", move |shot, selection| {
        points::add(shot, selection, &name, (segment, index), Some(place))
    });
}
