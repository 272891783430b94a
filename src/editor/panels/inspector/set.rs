//! A piece of scenery.

use super::copies::{self, Original};
use super::{Inspected, linked, orient, path, prop, set_parts, set_place, shape, surface, track};
use crate::edit::selection::Item;
use crate::edit::sets::SetKind;
use crate::edit::{layouts, tracks};
use crate::editor::commands::{Request, Requests};
use crate::editor::document::View;
use crate::editor::widgets::{ClockTag, Form};
use crate::formats::gltf::Player;
use crate::shot::{Color, Set};

pub(super) fn show(form: &mut Form, view: &View, requests: &mut Requests, original: &Set) {
    form.clock = ClockTag::Scene.in_shot(view.shot);
    let (mut set, mut select) = (original.clone(), None);
    form.gap();

    if let Some(to) = form.text("Name", &set.name) {
        requests.push(Request::Rename { object: set.name.clone(), to });
    }
    let mut tint = set.color.unwrap_or(Set::DEFAULT_COLOR).0;
    if set.shape.file().is_none() && form.color("Colour", &mut tint) {
        set.color = Some(Color(tint));
    }
    super::visible::show(form, &mut set.visible, view.frame);
    form.gap();
    if form.section("Shape") {
        match original.shape.file() {
            Some(file) => {
                linked::gltf(form, view, requests, file, &mut set.clip);
                scene(form, view, file, &mut set.scene);
                linked::own_frames(form, view, file, &mut set.own_frames);
                form.switch("Smooth", &mut set.smooth, "Roll over facets as curves");
                form.tip("A thrown ball crosses a run of gentle creases with no bump. Broad faces stay flat, and sharp edges sharp");
                nodes(form, view, &mut set);
            }
            None => shape::show(form, &mut set.shape, &SetKind::BUILT_IN),
        }
        if let Some(track) = set.shape.track_mut() {
            let selected: Vec<usize> = tracks::selected(original, view.selection).collect();
            select = track::show(form, requests, track, &selected).map(|part| Item::new(&original.name, part));
        }
        form.gap();
    }
    let Some(null) = view.mover(&original.name) else { return };
    let mut inspected = Inspected { view, requests, locator: view.locate(null), select: None, last_frame: None };
    if form.section("Place") {
        super::rig::parent(form, view, inspected.requests, &original.name);
        set_place::show(form, &mut inspected, &mut set);
    }
    let mut null = set.as_null();
    if !null.path.is_empty() {
        path::show(form, &mut inspected, &mut null);
    }
    orient::show(form, &mut inspected, &mut null);
    set.move_like(null);
    prop::show(form, view, inspected.requests, &mut set);
    let copied = Original { name: &original.name, appears: &mut set.appears, copies: &mut set.copies };
    let on_path = copies::show(form, view, inspected.requests, copied);
    layouts::lift_over_fill(&mut set.position, &original.copies, &set.copies);
    let select = select.or(inspected.select.or(on_path).map(|part| Item::new(&original.name, part)));
    let last_frame = inspected.last_frame.unwrap_or(view.shot.frames[1]);
    if form.section("Surface") {
        form.switch("Solid", &mut set.solid, "Balls meet it");
        form.tip(
            "It is ground for every object that meets All. One that has it ticked under Chosen meets it either way",
        );
        surface::show(form, "Surface", &mut set.surface);
        set_parts::show(form, view, &mut set);
        form.gap();
    }

    if let Some(change) = form.change.take().filter(|_| set != *original) {
        let (original, others) = (original.clone(), view.selected_names());
        requests.change(change, move |shot, selection| {
            let is_other = |it: &&mut Set| it.name != set.name && others.contains(&it.name) && !it.locked;
            let is_alike = |it: &&mut Set| SetKind::of(it) == SetKind::of(&original);
            shot.sets
                .iter_mut()
                .filter(is_other)
                .filter(is_alike)
                .for_each(|other| crate::edit::sharing::share_with_set(&original, &set, other));
            shot.sets.iter_mut().filter(|old| old.name == set.name).for_each(|old| old.clone_from(&set));
            shot.frames[1] = last_frame;
            select.into_iter().for_each(|item| *selection = item.into());
        });
    } else if let Some(item) = select {
        requests.select(item);
    }
}

/// Which of its file's scenes it shows, if there is a choice.
fn scene(form: &mut Form, view: &View, file: &str, scene: &mut Option<String>) {
    const DEFAULT: &str = "The file's default";
    let Some(model) = view.bake.and_then(|bake| bake.assets.model(file).ok()) else { return };
    let names = model.document.scene_names();
    if names.len() < 2 && scene.is_none() {
        return;
    }
    let options: Vec<&str> = [DEFAULT].into_iter().chain(names.iter().map(String::as_str)).collect();
    if let Some(picked) = form.dropdown("Scene", scene.as_deref().unwrap_or(DEFAULT), &options) {
        *scene = picked.checked_sub(1).map(|place| names[place].clone());
    }
    form.tip("The file's other scenes are not shown, met or exported");
}

/// A tick for each node of its scene that has a mesh.
fn nodes(form: &mut Form, view: &View, set: &mut Set) {
    let model = view.bake.zip(set.shape.file()).and_then(|(bake, file)| bake.assets.model(file).ok());
    let Some(model) = model.filter(|_| form.disclosure("Parts")) else { return };
    let (names, mut owners) = (model.document.node_names(), model.shapes.iter().map(|it| it.owner).collect::<Vec<_>>());
    owners.dedup();
    if let Ok(rest) = Player::new(&model.document, &[]) {
        let scene = set.scene.as_ref().and_then(|name| model.document.find_scene(name).ok());
        let roots = scene.map_or_else(|| model.roots(&rest), |scene| model.scene_roots(scene, &rest));
        owners.retain(|node| roots.binary_search(&rest.top(*node)).is_ok());
    }
    for (place, name) in owners.into_iter().take(500).map(|node| &names[node]).enumerate() {
        let is_shown = !set.without.contains(name);
        if form.group("Part", place, |form| form.listed_switch(name, &mut { is_shown })) {
            set.without.retain(|other| other != name);
            set.without.extend(is_shown.then(|| name.clone()));
        }
    }
}
