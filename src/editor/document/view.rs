//! What the panels may read.

use super::baker::Baker;
use super::gltf::GltfDocument;
use super::playback::{Playback, Timebase};
use super::preferences::Preferences;
use super::shot::ShotDocument;
use crate::Error;
use crate::bake::{Bake, BakedObject, BakedSet};
use crate::collider::Bounds;
use crate::edit::generators::is_generator;
use crate::edit::path::own_range;
use crate::edit::pins::ThrowSite;
use crate::edit::place::Locator;
use crate::edit::selection::Selection;
use crate::edit::{Channel, segment_at, visibility};
use crate::shot::{Body, Cut, Object, Set, SetShape, Shot, Visible};
use glam::{DAffine3, DVec3};

/// All that a panel may read while a shot is open.
#[derive(Clone, Copy)]
pub(crate) struct View<'a> {
    pub document: &'a ShotDocument,
    pub shot: &'a Shot,
    pub selection: &'a Selection,
    pub baker: &'a Baker,
    pub bake: Option<&'a Bake>,
    pub playback: &'a Playback,
    /// The frame that an edit keys: the scene's, unless the active object is in real time.
    pub frame: f64,
    pub preferences: &'a Preferences,
    /// The camera that the viewport looks through.
    pub through: Option<&'a str>,
}

impl<'a> View<'a> {
    fn live_camera(&self) -> Option<&'a str> {
        Cut::live(&self.shot.cuts, self.playback.moment())
    }

    /// The shot's own camera that is looked through, perhaps by way of the cuts.
    pub fn seen_through(&self) -> Option<&'a str> {
        self.live_camera().filter(|_| self.through == Some(Cut::CAMERA)).or(self.through)
    }

    /// The camera that is looked through, or else a selected one, or else the one that is cut to, or else the first.
    pub fn chosen_camera(&self) -> Option<&'a BakedObject> {
        let cameras = self.bake?.own_objects().iter().filter(|object| object.lens.is_some()).map(|it| &**it);
        let (through, live) = (self.seen_through(), self.live_camera());
        cameras.min_by_key(|it| (through != Some(&it.name), !self.selection.touches(&it.name), live != Some(&it.name)))
    }

    /// A selected camera, or else the one that is looked through, or else the first.
    pub fn camera_to_cut_to(&self) -> Option<&'a str> {
        let cameras = self.bake?.own_objects().iter().filter(|it| it.lens.is_some()).map(|it| it.name.as_str());
        cameras.min_by_key(|name| (!self.selection.touches(name), self.through != Some(name)))
    }

    /// A camera, and the selected object that its aim could pass to.
    pub fn aim_to_pass(&self) -> Option<(&'a str, &'a str)> {
        let cameras = self.bake?.own_objects().iter().filter(|object| object.lens.is_some());
        let live = self.live_camera();
        let rank = |name: &String| (!self.selection.touches(name), self.through != Some(name), live != Some(name));
        let camera = cameras.map(|camera| &camera.name).min_by_key(|name| rank(name))?;
        Some((camera, &self.selected_objects().find(|object| object.name != *camera)?.name))
    }

    /// Whether navigating moves the camera that is looked through.
    pub fn is_flying(&self) -> bool {
        self.preferences.viewport.fly && self.through.is_some()
    }

    /// Whether the shot has nothing in it.
    pub fn is_empty(&self) -> bool {
        self.shot.objects.is_empty() && self.shot.sets.is_empty() && self.shot.tables.is_empty()
    }

    pub fn active_object(&self) -> Option<&'a Object> {
        self.shot.object(&self.selection.active()?.object)
    }

    /// The active set, or the first of its copies, if it is a prop.
    pub fn active_prop(&self) -> Option<&'a BakedSet> {
        let name = &self.selection.active()?.object;
        self.bake?.props().find(|it| self.shot.original_of(&it.source.name) == name)
    }

    pub fn active_ball(&self) -> Option<&'a Object> {
        self.active_object().filter(|it| matches!(it.body, Body::Ball { .. }) && !it.locked)
    }

    /// The active object's throw that is selected, or else is under way at the playhead, or else its first.
    pub fn directed_throw(&self) -> Option<ThrowSite> {
        let object = self.active_object().filter(|it| !it.locked)?;
        let picked = self.selection.active().and_then(|item| item.part.segment());
        let mut segments =
            picked.into_iter().chain([self.locate(object).segment_on(self.frame)]).chain(0..object.path.len());
        let segment = segments.find(|index| object.path.get(*index).is_some_and(|it| it.throw().is_some()))?;
        Some(ThrowSite { object: object.name.clone(), segment })
    }

    pub fn selected_objects(&self) -> impl Iterator<Item = &'a Object> {
        self.shot.objects.iter().filter(|object| self.selection.touches(&object.name))
    }

    /// All that can be keyed: the objects, and then [the null](Set::as_null) of each set.
    pub fn movers(&self) -> impl Iterator<Item = &'a Object> + use<'a> {
        self.shot.objects.iter().chain(self.document.set_nulls())
    }

    pub fn mover(&self, name: &str) -> Option<&'a Object> {
        self.movers().find(|it| it.name == name)
    }

    pub fn selected_movers(&self) -> impl Iterator<Item = &'a Object> {
        self.movers().filter(|it| self.selection.touches(&it.name))
    }

    /// Those that the timeline lists, each with its place among them all. A set is left out until it moves or has keys.
    pub fn timed_movers(&self) -> impl Iterator<Item = (usize, &'a Object)> + use<'a> {
        self.movers().enumerate().filter(|(_, it)| !it.path.is_empty() || Channel::all_of(it).next().is_some())
    }

    pub fn selected_sets(&self) -> impl Iterator<Item = &'a Set> {
        self.shot.sets.iter().filter(|set| self.selection.touches(&set.name))
    }

    /// The index of the generator that moves an object at the playhead, or else of its first.
    pub fn generator_of(&self, object: &Object) -> Option<usize> {
        let mut indices = [segment_at(object, self.frame)].into_iter().chain(0..object.path.len());
        indices
            .find(|index| object.path.get(*index).is_some_and(is_generator))
            .filter(|_| self.failure(&object.name).is_none())
    }

    pub fn locate(&self, object: &'a Object) -> Locator<'a> {
        Locator::new(self.shot, self.bake, object)
    }

    /// The frame of an object's own keys that a frame of the output shows. With no object, that of the scene.
    pub fn own_frame(&self, object: Option<&Object>, output: f64) -> f64 {
        match self.bake.filter(|_| !object.is_some_and(|object| object.real_time)) {
            Some(bake) => bake.scene_frame(output),
            None => output,
        }
    }

    /// The same at the playhead, between frames too while it plays.
    pub fn moment_of(&self, object: &Object) -> f64 {
        self.own_frame(Some(object), self.playback.moment())
    }

    /// The frame of the output, nearest the playhead, that shows one of the active object's own.
    pub fn output_frame(&self, own: f64) -> f64 {
        let is_warped = |bake: &&Bake| bake.clock().is_warped() && !self.active_object().is_some_and(|it| it.real_time);
        let shown = self.bake.filter(is_warped).map(|bake| bake.clock().frames_showing(self.shot.fps.seconds(own)));
        let away = |frame: &f64| (frame - self.playback.frame()).abs();
        shown.into_iter().flatten().min_by(|a, b| away(a).total_cmp(&away(b))).unwrap_or(own)
    }

    /// From a set's own space to the world's, at the playhead.
    pub fn space_of_set(&self, set: &Set) -> DAffine3 {
        let frame = self.own_frame(None, self.playback.moment());
        self.mover(&set.name).map_or(DAffine3::IDENTITY, |null| self.locate(null).set_to_world(set, frame))
    }

    /// The box round each copy of the set with this name, at the playhead. A prop is where it was put.
    fn bounds_of_each(&self, name: &str) -> impl Iterator<Item = Bounds> {
        let now = self.shot.fps.seconds(self.own_frame(None, self.playback.moment()));
        let is_it = move |set: &Set| set.name == name || set.copy_of.as_deref() == Some(name);
        let sets = self.bake.into_iter().flat_map(Bake::sets).filter(move |set| is_it(&set.source));
        let start = self.shot.fps.seconds(own_range(self.shot, None)[0]);
        sets.map(move |set| set.bounds(if set.source.is_prop() { start } else { now }))
    }

    pub fn bounds_of_set(&self, name: &str) -> Option<Bounds> {
        self.bounds_of_each(name).reduce(Bounds::joined)
    }

    pub fn bounds_of_first(&self, name: &str) -> Option<Bounds> {
        self.bounds_of_each(name).next()
    }

    /// How big an object or a set is, without its copies.
    pub fn size_of_first(&self, name: &str) -> DVec3 {
        let of_set = |set: &Set| match set.shape {
            SetShape::Cuboid(size) => Some(DVec3::from(size) * DVec3::from(set.scale_factors())),
            _ => self.bounds_of_first(name).map(|it| it.max - it.min),
        };
        let of_object = |it: &BakedObject| Some(2.0 * it.radius(self.frame)).filter(|width| *width > 0.0);
        let width = self.bake.and_then(|bake| bake.unwarped(name)).and_then(of_object);
        self.shot.set(name).and_then(of_set).unwrap_or(DVec3::splat(width.unwrap_or(1.0)))
    }

    /// Whether the viewport leaves out the object or the set with this name.
    pub fn is_hidden(&self, name: &str) -> bool {
        let name = self.shot.original_of(name);
        self.shot.object(name).is_some_and(|it| it.hidden) || self.shot.set(name).is_some_and(|it| it.hidden)
    }

    /// Whether it is hidden, or is the camera that is looked through, perhaps by way of the cuts.
    pub fn is_unseen(&self, name: &str) -> bool {
        self.seen_through() == Some(name) || self.is_hidden(name)
    }

    /// Whether it is not visible at the playhead, and is not selected either, which would draw it as a ghost.
    pub fn is_out_of_sight(&self, name: &str, visible: &Visible, own_frame: f64) -> bool {
        !visibility::value_at(visible, own_frame) && !self.selection.touches(name)
    }

    pub fn is_locked(&self, name: &str) -> bool {
        self.shot.object(name).is_some_and(|it| it.locked) || self.shot.set(name).is_some_and(|it| it.locked)
    }

    /// The names of the selected objects and sets, in the order that they were picked.
    pub fn selected_names(&self) -> Vec<String> {
        let whole = self.selection.objects();
        whole.iter().map(|item| item.object.clone()).filter(|name| self.shot.table(name).is_none()).collect()
    }

    /// Why an object could not be baked.
    pub fn failure(&self, object: &str) -> Option<&'a Error> {
        self.bake?
            .failures
            .iter()
            .find(|failure| self.shot.original_of(&failure.object) == object)
            .map(|failure| &failure.error)
    }
}

/// All that a panel may read while a glTF file is open.
#[derive(Clone, Copy)]
pub(crate) struct GltfView<'a> {
    pub file: &'a GltfDocument,
    pub playback: &'a Playback,
    pub preferences: &'a Preferences,
}

/// Either view, for what is shown whatever is open.
#[derive(Clone, Copy)]
pub(crate) enum DocumentView<'a> {
    Shot(View<'a>),
    Gltf(GltfView<'a>),
}

impl<'a> From<&View<'a>> for DocumentView<'a> {
    fn from(view: &View<'a>) -> Self {
        Self::Shot(*view)
    }
}

impl<'a> DocumentView<'a> {
    pub fn shot(&self) -> Option<&View<'a>> {
        if let Self::Shot(view) = self { Some(view) } else { None }
    }

    pub fn gltf(&self) -> Option<&'a GltfDocument> {
        if let Self::Gltf(view) = self { Some(view.file) } else { None }
    }

    pub fn frame(&self) -> f64 {
        self.playback().frame()
    }

    pub fn playback(&self) -> &'a Playback {
        match self {
            Self::Shot(view) => view.playback,
            Self::Gltf(view) => view.playback,
        }
    }

    pub fn preferences(&self) -> &'a Preferences {
        match self {
            Self::Shot(view) => view.preferences,
            Self::Gltf(view) => view.preferences,
        }
    }

    pub fn timebase(&self) -> Timebase {
        match self {
            Self::Shot(view) => view.shot.into(),
            Self::Gltf(view) => view.file.timebase(),
        }
    }

    pub fn name(&self) -> String {
        match self {
            Self::Shot(view) => view.document.name(),
            Self::Gltf(view) => view.file.name(),
        }
    }

    pub fn has_unsaved_changes(&self) -> bool {
        match self {
            Self::Shot(view) => view.document.has_unsaved_changes(),
            Self::Gltf(view) => view.file.has_unsaved_changes(),
        }
    }
}
