//! How panels talk to the rest of the editor: they read a [`View`] and queue [`Requests`].

use super::command::Command;
use crate::edit::answers::{self, Steered};
use crate::edit::pins::ThrowSite;
use crate::edit::selection::Selection;
use crate::editor::document::{Edit, GltfRequest, Import, View};
use crate::shot::{Object, Shot};

/// How an edit goes into the history.
pub(crate) struct Change {
    /// The name of the undo step.
    pub label: String,
    /// Whether the pointer is still dragging it.
    pub is_preview: bool,
}

pub(crate) enum Request {
    Run(Command),
    Edit(Change, Box<dyn Edit>),
    /// Says what the edit before it asks of a search.
    Steer(Steered),
    /// Lets the edit after it send a throw by another route.
    FreeRoutes,
    Rename {
        object: String,
        to: String,
    },
    /// Asks for a file first.
    Import(Import),
    /// Ends a preview as if it had never begun.
    Cancel,
    PlayRange(Option<[f64; 2]>),
    Gltf(GltfRequest),
    Select(Selection),
    Seek(f64),
    LookThrough(Option<String>),
    /// A notice of something that an edit did besides what was asked.
    Tell(String),
    /// A notice of why something could not be done.
    Warn(String),
}

/// What the panels asked for on this frame, in order.
#[derive(Default)]
pub(crate) struct Requests {
    pub queue: Vec<Request>,
    /// What the mouse does where it is: pairs of a gesture and its effect.
    pub hints: Vec<(&'static str, &'static str)>,
    /// Keeps a preview open although no button is down.
    pub holds_preview: bool,
}

impl Requests {
    pub fn push(&mut self, request: Request) {
        self.queue.push(request);
    }

    pub fn run(&mut self, command: Command) {
        self.push(Request::Run(command));
    }

    /// One undo step, named `label`.
    pub fn edit(&mut self, label: impl Into<String>, edit: impl FnOnce(&mut Shot, &mut Selection) + 'static) {
        self.change(Change { label: label.into(), is_preview: false }, edit);
    }

    /// One moment of a drag, applied to the shot as it was before the drag. Letting go commits the last
    /// one, and Escape cancels it.
    pub fn preview(&mut self, label: impl Into<String>, edit: impl FnOnce(&mut Shot, &mut Selection) + 'static) {
        self.change(Change { label: label.into(), is_preview: true }, edit);
    }

    /// One moment of a drag of a pin or a leave. If it ends out of reach, that goes to the nearest that can be had.
    pub fn steer(&mut self, label: impl Into<String>, steered: Steered, edit: impl FnOnce(&mut Shot) + 'static) {
        self.preview(label, |shot, _| edit(shot));
        self.push(Request::Steer(steered));
    }

    /// The same for a pin of a throw. That keeps its route, unless it `strays`.
    pub fn steer_pin(&mut self, label: String, site: ThrowSite, strays: bool, edit: impl FnOnce(&mut Shot) + 'static) {
        self.queue.extend(strays.then_some(Request::FreeRoutes));
        self.steer(label, Steered::Pin(site.clone()), move |shot| {
            edit(shot);
            site.get_mut(shot)
                .filter(|it| strays && it.binding_aim().is_none())
                .into_iter()
                .for_each(|it| it.route.clear());
        });
    }

    /// One undo step that lets go of a pin or a leave. What was found for it is written in first, so nothing moves.
    pub fn free(&mut self, label: impl Into<String>, view: &View, edit: impl FnOnce(&mut Shot) + 'static) {
        let bake = view.baker.bake_of(view.document.shot()).cloned();
        self.edit(label, move |shot, _| {
            bake.iter().for_each(|bake| answers::write_back(shot, bake));
            edit(shot);
        });
    }

    /// An edit or a preview, as a field was typed in or is being dragged.
    pub fn change(&mut self, change: Change, edit: impl FnOnce(&mut Shot, &mut Selection) + 'static) {
        self.push(Request::Edit(change, Box::new(edit)));
    }

    /// Replaces the objects that have the same names, as one undo step.
    pub fn replace(&mut self, label: &str, objects: Vec<Object>) {
        self.edit(label, |shot, _| objects.into_iter().for_each(|object| shot.replace(object)));
    }

    pub fn select(&mut self, selection: impl Into<Selection>) {
        self.push(Request::Select(selection.into()));
    }

    pub fn seek(&mut self, frame: f64) {
        self.push(Request::Seek(frame));
    }

    /// Goes to where the output shows a frame of the active object's own keys.
    pub fn seek_own(&mut self, view: &View, frame: f64) {
        self.seek(view.output_frame(frame));
    }

    pub fn hint(&mut self, hints: &[(&'static str, &'static str)]) {
        self.hints = hints.to_vec();
    }
}
