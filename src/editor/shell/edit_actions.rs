//! The edits that commands make to the selection: add, key, convert, rename and delete.

use super::app::Editor;
use crate::edit::convert::Conversion;
use crate::edit::points::Insertion;
use crate::edit::presets::{self, Preset};
use crate::edit::selection::{self, Item, Part, Selection};
use crate::edit::separating::Separation;
use crate::edit::sets::SetKind;
use crate::edit::templates::{self, BodyKind};
use crate::edit::{delete, framing, generators, import, keys, parenting, points, pool_tables, scenery};
use crate::editor::commands::Command;
use crate::editor::document::View;
use crate::shot::{Floor, Object, Shot};
use glam::DVec3;

impl Editor {
    pub(super) fn convert_to_keys(&mut self) {
        self.workspace.update(true);
        let Some(view) = self.workspace.shot_view() else { return };
        let Some(bake) = view.bake else { return };
        let segments = view.selected_objects().filter_map(|it| Some((it.name.as_str(), view.generator_of(it)?)));
        let (segments, metres) = (segments.collect::<Vec<_>>(), view.preferences.key_metres());
        let conversion =
            Conversion::of(view.shot, bake, &segments, view.selected_sets().any(|set| set.is_prop()), metres);
        if conversion.props.is_some() {
            self.notices.tell("Every prop was converted, because they all move each other. They are keyed sets now.");
        }
        if !conversion.tables.is_empty() {
            self.notices.tell("Every ball on the table was converted. Its shots, and so its cue, are gone.");
        }
        match conversion.companions {
            0 => {}
            1 => self.notices.tell("The ball that it hits was converted too, so that it moves as it did."),
            count => self.notices.tell(format!("{count} more balls were converted, because they all move each other.")),
        }
        self.workspace.edit(Command::ConvertToKeys.label(), |shot, _| conversion.apply(shot));
    }

    pub(super) fn add(&mut self, command: Command, make: impl FnOnce(&Shot, Option<&Object>) -> Object) {
        let Some(view) = self.workspace.shot_view() else { return };
        let mut object = make(view.shot, view.active_object());
        // A camera is placed by what it looks at.
        let place = view.locate(&object).position(view.frame);
        let is_camera = BodyKind::of(&object.body) == BodyKind::Camera;
        if let Some(by) = self.viewport.shift_into_view(place).filter(|_| !is_camera) {
            generators::shift_new(view.shot, &mut object, by);
        }
        let is_floor_in_the_way = import::is_floor_in_the_way(view.shot, &object, view.bake);
        framing::stand_by_subject(&mut object, view.shot, view.bake);
        self.workspace.edit(command.label(), |shot, selection| {
            *selection = Item::whole(&object.name).into();
            // What is chased round a loop must always have been going round, or the chase pops at the seam.
            let chased = object
                .path
                .iter()
                .filter(|it| matches!(it, crate::shot::Segment::Follow(_)))
                .find_map(|it| it.target());
            if let Some([only]) = chased.and_then(|name| shot.object_mut(name)).map(|it| &mut it.path[..]) {
                templates::loop_for_ever(only);
            }
            if is_floor_in_the_way {
                shot.floor = Floor::Off;
            }
            shot.objects.push(object);
        });
        self.show_new();
    }

    pub(super) fn add_set(&mut self, kind: SetKind) {
        let Some(mut set) = self.workspace.shot().map(|shot| kind.set(shot)) else { return };
        if let Some(by) = self.viewport.shift_into_view(set.position.into()) {
            set.position = (DVec3::from(set.position) + by).into();
        }
        self.workspace.edit(Command::AddSet(kind).label(), |shot, selection| {
            *selection = Item::whole(&set.name).into();
            scenery::add(shot, set);
        });
        self.show_new();
    }

    pub(super) fn add_ready_made(&mut self, preset: Preset) {
        let (place, mut name) = (self.viewport.shift_into_view(DVec3::ZERO).unwrap_or_default(), String::new());
        self.workspace.edit(preset.command(), |shot, selection| {
            name = presets::add(shot, preset, place);
            *selection = Item::whole(&name).into();
        });
        self.viewport.go_to(&name);
    }

    pub(super) fn add_striker(&mut self) {
        self.workspace.update(true);
        let Some(view) = self.workspace.shot_view() else { return };
        let Some((bake, name)) = view.bake.cloned().zip(view.active_prop().map(|it| it.source.name.clone())) else {
            return;
        };
        self.workspace.edit(Command::AddStriker.label(), |shot, selection| {
            bake.prop(&name).into_iter().for_each(|prop| crate::edit::strikers::add(shot, selection, prop));
        });
        self.show_new();
    }

    pub(super) fn make_separate(&mut self) {
        self.workspace.update(true);
        let Some(view @ View { bake: Some(bake), .. }) = self.workspace.shot_view() else { return };
        let all: Vec<_> = view.selected_names().iter().filter_map(|name| Separation::of(bake, name)).collect();
        self.workspace.edit(Command::MakeSeparate.label(), |shot, selection| {
            let firsts: Vec<_> = all.into_iter().filter_map(|it| it.apply(shot).into_iter().next()).collect();
            *selection = firsts.iter().map(|name| Item::whole(name)).collect();
        });
    }

    /// Sees to it that what has just been added, and so is selected, is in view.
    pub(super) fn show_new(&mut self) {
        if let Some(item) = self.workspace.shot_view().and_then(|view| view.selection.active()) {
            self.viewport.include(&item.object);
        }
    }

    /// Makes an edit to the active spline or track.
    pub(super) fn at_point(&mut self, command: Command, edit: impl FnOnce(Insertion, &mut Shot, &mut Selection)) {
        let Some(view) = self.workspace.shot_view() else { return };
        let Some(after) = Insertion::find(view.shot, view.selection, view.frame) else { return };
        self.workspace.edit(command.label(), |shot, selection| edit(after, shot, selection));
    }

    pub(super) fn put_down(&mut self) {
        self.workspace.update(true);
        let Some(view) = self.workspace.shot_view() else { return };
        let balls = view.selected_objects().filter(|object| BodyKind::of(&object.body) == BodyKind::Ball);
        let resting: Vec<Object> =
            balls.map(|ball| generators::put_down(view.shot, &view.locate(ball), view.frame)).collect();
        self.workspace
            .edit(Command::PutDown.label(), |shot, _| resting.into_iter().for_each(|ball| shot.replace(ball)));
    }

    pub(super) fn set_keys(&mut self) {
        let Some(view) = self.workspace.shot_view() else { return };
        let own_place = |it: &Object| (it.name.clone(), view.locate(it).local_position(view.frame));
        let is_prop = |it: &&Object| view.shot.set(&it.name).is_some_and(|set| set.is_prop());
        let (positions, frame): (Vec<_>, _) =
            (view.selected_movers().filter(|it| !is_prop(it)).map(own_place).collect(), view.frame);
        if view.selected_movers().any(|it| is_prop(&it)) {
            self.notices
                .tell("A prop is moved by the simulation, so it was not keyed. Key a parent, or use Convert to Keys.");
        }
        self.workspace.edit(Command::SetKey.label(), |shot, _| {
            let fps = shot.fps;
            for (name, position) in positions {
                let is_set = shot.set(&name).is_some();
                shot.change_motion(&name, |object| {
                    keys::set(object, fps, frame, position);
                    keys::set_rotation(object, is_set, fps, frame);
                });
            }
        });
    }

    pub(super) fn rename(&mut self, old: &str, new: &str) {
        let index = self.workspace.shot().and_then(|shot| shot.objects.iter().position(|object| object.name == old));
        let is_table = self.shot().table(old).is_some();
        self.workspace.edit(&format!("Rename {old}"), |shot, selection| selection::rename(shot, selection, old, new));
        // A table's shot has rows only once it is baked under its new name, and Tab may be on its way to them.
        if is_table {
            self.workspace.update(true);
        }
        if self.workspace.through.as_deref() == Some(old) {
            self.workspace.through =
                self.workspace.shot().zip(index).map(|(shot, index)| shot.objects[index].name.clone());
        }
    }

    pub(super) fn select_all(&mut self) {
        let Some(view @ View { shot, .. }) = self.workspace.shot_view() else { return };
        let scenery = shot.tables.iter().map(|it| &it.name).chain(shot.sets.iter().map(|it| &it.name));
        let names = scenery.chain(shot.objects.iter().map(|it| &it.name));
        let shown = names.filter(|name| !view.is_hidden(name));
        self.workspace.select(shown.map(|name| Item::whole(name)).collect());
    }

    pub(super) fn delete(&mut self) {
        let Some(view) = self.workspace.shot_view() else { return };
        if view.selection.targets().any(|item| item.part != Part::Whole) {
            return self.delete_parts();
        }
        let mut doomed = selected_positions(&view);
        doomed.extend(view.selected_sets().map(|set| (set.name.clone(), DVec3::from(set.position))));
        let selected_tables = view.shot.tables.iter().filter(|table| view.selection.touches(&table.name));
        doomed.extend(selected_tables.map(|table| (table.name.clone(), DVec3::from(table.position))));
        doomed.retain(|(name, _)| !view.is_locked(name));
        let (bake, frame) = (view.bake.cloned(), view.own_frame(None, view.playback.frame()));
        let what = match doomed.as_slice() {
            [] => return self.notices.tell("Nothing was deleted: it is locked."),
            [(name, _)] => name.clone(),
            many => format!("{} objects", many.len()),
        };
        let mut sentences = vec![format!("Deleted {what}.")];
        self.workspace.edit(&format!("Delete {what}"), |shot, _| {
            for (bake, (name, _)) in bake.iter().cycle().zip(&doomed) {
                parenting::release_children(shot, bake, name, frame);
            }
            sentences.extend(delete::delete(shot, &doomed));
        });
        self.notices.tell(sentences.join(" "));
    }

    fn delete_parts(&mut self) {
        let Some(view) = self.workspace.shot_view() else { return };
        let label = view.selection.targets().find_map(|item| match item.part {
            Part::Point { .. } => Some("Delete Points"),
            Part::Shot(_) => Some("Delete the Shot"),
            _ => None,
        });
        let has_changed = self.workspace.edit(label.unwrap_or("Delete Keys"), |shot, selection| {
            pool_tables::delete_selected_shots(shot, selection);
            shot.sets.iter_mut().for_each(|set| points::delete_from_track(set, selection));
            shot.change_all_motion(|object| points::delete_selected(object, selection));
            keys::delete_all_selected(shot, selection);
            *selection = selection.active().map(|item| Item::whole(&item.object)).into_iter().collect();
        });
        if !has_changed {
            self.notices.tell("Nothing was deleted: a path needs one key, a spline two points, and a loop three.");
        }
    }
}

/// The selected objects, each with where it is on this frame.
fn selected_positions(view: &View) -> Vec<(String, DVec3)> {
    view.selected_objects().map(|it| (it.name.clone(), view.locate(it).position(view.frame))).collect()
}
