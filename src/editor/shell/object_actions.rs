//! Carries out the commands that act on whole objects and sets.

use super::app::Editor;
use crate::collider::Bounds;
use crate::edit::selection::{Item, Part, Selection};
use crate::edit::templates::{self, BodyKind};
use crate::edit::{copies, cutting, parenting};
use crate::editor::commands::ObjectCommand::{self, *};
use crate::editor::commands::{Command, TimeCommand};
use crate::editor::document::{Keymap, Verb, View, subjects};
use crate::shot::{Segment, Shot, Unchecked};

/// In turns a minute.
const FIRST_SPIN: f64 = 30.0;

impl Editor {
    pub(super) fn run_on_objects(&mut self, command: ObjectCommand) {
        self.workspace.update(true);
        let Some(view) = self.workspace.shot_view() else { return };
        let (label, names, bake) = (Command::Object(command).label(), view.selected_names(), view.bake.cloned());
        let (frame, is_picked) = (view.own_frame(None, view.playback.frame()), |name: &String| names.contains(name));
        let reparent = |shot: &mut Shot, parent: Option<&str>| {
            for (name, bake) in names.iter().zip(bake.iter().cycle()) {
                // What goes with its own parent stays under that.
                let is_carried = shot.ancestry(name).skip(1).any(|it| Some(it) != parent && is_picked(&it.to_owned()));
                if parent.is_none() || !is_carried {
                    parenting::set_parent(shot, bake, name, parent, frame);
                }
            }
        };
        match command {
            Duplicate | DuplicateHere => {
                let copy = extract(&view, &names);
                let is_added = self.insert(label, copy, (command == DuplicateHere).then_some(frame));
                if is_added && command == Duplicate && self.workspace.preferences.keymap == Keymap::Blender {
                    self.move_copies();
                }
            }
            Copy if view.selection.targets().any(|item| matches!(item.part, Part::Key { .. })) => {
                self.run_in_timeline(TimeCommand::CopyKeys)
            }
            Copy => {
                self.copied = extract(&view, &names).to_json();
                self.ctx.copy_text(self.copied.clone());
                self.notices.tell(format!("Copied {}.", names.join(", ")));
            }
            Paste | PasteHere => match serde_json::from_str(&self.copied) {
                Ok(Unchecked(copy)) => {
                    self.insert(label, copy, (command == PasteHere).then_some(frame));
                    self.show_new();
                }
                Err(_) => self.run_in_timeline(TimeCommand::PasteKeys),
            },
            Parent => {
                if !self.workspace.edit(label, |shot, _| reparent(shot, names.last().map(String::as_str))) {
                    self.notices.tell("Nothing changed: it is their parent already, or is under them.");
                }
            }
            Unparent => _ = self.workspace.edit(label, |shot, _| reparent(shot, None)),
            Group => {
                let null = null_for(&view);
                self.workspace.edit(label, |shot, selection| {
                    let name = null.name.clone();
                    shot.objects.push(null);
                    let Ok(bake) = crate::bake::rebake(shot, bake.as_ref()) else { return };
                    for child in &names {
                        if !shot.ancestry(child).skip(1).any(|it| is_picked(&it.to_owned())) {
                            parenting::set_parent(shot, &bake, child, Some(&name), frame);
                        }
                    }
                    *selection = Item::whole(&name).into();
                });
            }
            Spin => {
                let free = view.selected_movers().filter(|it| !it.locked);
                let spun: Vec<_> = free.map(|it| view.locate(it).spun(view.shot, 1, FIRST_SPIN)).collect();
                if self.workspace.edit(label, |shot, _| spun.into_iter().for_each(|it| shot.replace(it))) {
                    self.notices.tell(format!(
                        "It makes {FIRST_SPIN} turns a minute. Change that under Spin, in the inspector."
                    ));
                }
            }
            AimHere => {
                let Some((camera, subject)) = view.aim_to_pass().map(|(a, b)| (a.to_owned(), b.to_owned())) else {
                    return;
                };
                let (frame, fps) = (view.own_frame(view.shot.object(&camera), view.playback.frame()), view.shot.fps);
                self.workspace.edit(label, |shot, _| {
                    shot.object_mut(&camera).into_iter().for_each(|it| cutting::pass_aim(it, &subject, frame, fps))
                });
                self.notices.tell(format!("{camera} now turns to {subject}. Its keys are in the timeline."));
            }
            Hide => self.set_flags(label, |name, hidden, _| *hidden |= is_picked(name)),
            Isolate => self.set_flags(label, |name, hidden, _| *hidden = !is_picked(name)),
            Reveal => self.set_flags(label, |_, hidden, _| *hidden = false),
            Lock => {
                let locks = !names.last().is_some_and(|name| view.is_locked(name));
                self.set_flags(label, |name, _, locked| *locked = if is_picked(name) { locks } else { *locked });
            }
            Invert => {
                let rest = view.shot.names().filter(|name| !view.selection.touches(name) && !view.is_hidden(name));
                self.workspace.select(rest.map(Item::whole).collect());
            }
            SelectChildren => {
                let is_under = |name: &&str| view.shot.ancestry(name).any(|it| view.selection.touches(it));
                let all: Selection = view.shot.names().filter(is_under).map(Item::whole).collect();
                self.workspace.select(all.keeping_active(view.selection));
            }
        }
    }

    /// `set` is given the name of each object and set, whether it is hidden and whether it is locked.
    fn set_flags(&mut self, label: &str, set: impl Fn(&String, &mut bool, &mut bool)) {
        self.workspace
            .edit(label, |shot, _| shot.flags_mut().for_each(|(name, hidden, locked)| set(name, hidden, locked)));
    }

    /// Starts to move what has just been duplicated, as a part of the same undo step.
    fn move_copies(&mut self) {
        let Some(view) = self.workspace.shot_view().filter(|it| subjects::whole_paths_allow(it, Verb::Move)) else {
            return;
        };
        // Only a bake knows the space that a child's keys are in.
        if view.selected_objects().any(|object| object.parent.is_some()) {
            self.workspace.update(true);
        }
        self.workspace.document.as_shot_mut().into_iter().for_each(|document| document.extend_last_step());
        self.viewport.place_copies();
    }

    /// Adds a copy, and selects it. With a `start`, its motion begins on that frame. Gives whether it was added.
    fn insert(&mut self, label: &str, copy: Shot, start: Option<f64>) -> bool {
        let first = (copy.objects.iter().map(|it| &it.path).chain(copy.sets.iter().map(|it| &it.path)))
            .filter_map(|path| path.first()?.first_frame())
            .reduce(f64::min);
        let delay = start.zip(first).map_or(0.0, |(start, first)| start - first);
        let has_changed = self.workspace.edit(label, |shot, selection| {
            *selection = copies::insert(shot, copy, delay).iter().map(|name| Item::whole(name)).collect();
        });
        if !has_changed {
            self.notices.tell("Nothing was added: a pool ball needs its table.");
        }
        has_changed
    }
}

fn extract(view: &View, names: &[String]) -> Shot {
    copies::extract(view.shot, view.bake, &names.iter().map(String::as_str).collect::<Vec<_>>())
}

/// A null in the middle of the box round the selection.
fn null_for(view: &View) -> crate::shot::Object {
    let bounds = |item: &Item| {
        let point = || Some(Bounds::around(subjects::place(view, item)?, 0.0));
        view.bounds_of_set(&item.object).or_else(point)
    };
    let middle = view.selection.objects().iter().filter_map(bounds).reduce(Bounds::joined).map(|all| all.middle());
    let path = vec![Segment::keys([(view.shot.frames[0], templates::rounded(middle.unwrap_or_default()))])];
    crate::shot::Object { path, ..templates::object(view.shot, BodyKind::Null, None) }
}
