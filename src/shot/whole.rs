//! The shot as a whole: its frames, and the lists of what is in it.

use super::backdrop::Backdrop;
use super::cutting::{Cut, Marker};
use super::fields::{Field, FieldMut, FileUse, HasFields, fields};
use super::floor::Floor;
use super::frozen_names::FrozenNames;
use super::import::check_file_field;
use super::keys::ValueKey;
use super::object::Object;
use super::pool::Table;
use super::rate::FrameRate;
use super::set::Set;
use super::surface::Surface;
use crate::names::find_named;

pub(crate) const STANDARD_GRAVITY: f64 = 9.81;

/// A shot: objects, their paths and the frames to bake. It is [opened](Self::open) from a file, or
/// [built in code](crate::shot).
///
/// Space is right-handed with +Y up, in metres. Times are frames, speeds are per second and
/// angles are degrees.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Shot {
    pub(crate) schema: Option<String>,
    pub(crate) origin: Origin,
    /// Frames per second.
    pub fps: FrameRate,
    /// The first and the last frame, both included.
    pub frames: [f64; 2],
    /// Whether the last frame is the first again. A playblast leaves it out, and a bake warns of what does not meet itself.
    /// In the file it is `loop`.
    pub loops: bool,
    /// In metres per second squared, along -Y.
    pub gravity: f64,
    /// Whether the plane y = 0 is a part of [`Ground::All`](super::Ground::All), and what it is like.
    pub floor: Floor,
    /// What a playblast and the viewport show it against. No export has it.
    pub backdrop: Backdrop,
    /// Retimes the whole shot. For a frame of the output, each key gives the scene's frame that it shows.
    pub warp: Vec<ValueKey>,
    /// Which camera the shot is seen through, from each frame of the output on.
    pub cuts: Vec<Cut>,
    /// Named frames of the output.
    pub markers: Vec<Marker>,
    /// The file that holds its frozen take. [`edit::freeze`](crate::edit::freeze) writes that.
    pub frozen: Option<String>,
    pub(crate) frozen_names: FrozenNames,
    /// Scenery, which may be ground for objects.
    pub sets: Vec<Set>,
    /// Pool tables, with the shots that are played on them.
    pub tables: Vec<Table>,
    /// The things that move.
    pub objects: Vec<Object>,
}

/// Where a shot was read from. It makes no two shots differ.
#[derive(Clone, Debug, Default)]
pub(crate) struct Origin {
    /// Its exports must not replace this.
    pub file: Option<std::path::PathBuf>,
    pub upgrade_note: Option<&'static str>,
    /// Once copies are spread: for each object and for each set, the place of its original in the user's list.
    pub places: Option<std::sync::Arc<[Vec<usize>; 2]>>,
}

impl PartialEq for Origin {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

fields!(Shot, |shot, within| {
    let Shot { sets, tables, objects, cuts, frozen, .. } = shot;
    let mut fields: Vec<_> = IntoIterator::into_iter(sets).flat_map(within).collect();
    fields.extend(IntoIterator::into_iter(tables).flat_map(within));
    fields.extend(IntoIterator::into_iter(objects).flat_map(within));
    fields.extend(IntoIterator::into_iter(cuts).map(|Cut { camera, .. }| Field::Object("camera", camera)));
    fields.extend(IntoIterator::into_iter(frozen).map(|file| Field::File(FileUse::Take, file)));
    fields
});

/// Five empty seconds at 24 frames per second.
impl Default for Shot {
    fn default() -> Self {
        Self::new(24.0, [0.0, 120.0])
    }
}

impl Shot {
    /// An empty shot, from the first of `frames` to the last.
    pub fn new(fps: f64, frames: [f64; 2]) -> Self {
        Self {
            schema: None,
            origin: Origin::default(),
            fps: FrameRate::new(fps),
            frames,
            loops: false,
            gravity: STANDARD_GRAVITY,
            floor: Floor::default(),
            backdrop: Backdrop::default(),
            warp: Vec::new(),
            cuts: Vec::new(),
            markers: Vec::new(),
            frozen: None,
            frozen_names: FrozenNames::default(),
            sets: Vec::new(),
            tables: Vec::new(),
            objects: Vec::new(),
        }
    }

    /// Whether the floor is a part of [`Ground::All`](super::Ground::All).
    pub fn has_floor(&self) -> bool {
        self.floor != Floor::Off
    }

    /// What the floor is like, for whatever has it as ground.
    pub fn floor_surface(&self) -> Surface {
        match self.floor {
            Floor::Off => Surface::PLAIN,
            Floor::On(surface) => surface,
        }
    }

    /// The object with this name.
    pub fn object(&self, name: &str) -> Option<&Object> {
        find_named(|| self.objects.iter(), |object| &object.name, name)
    }

    /// The object with this name, to be changed.
    pub fn object_mut(&mut self, name: &str) -> Option<&mut Object> {
        let name = self.object(name)?.name.clone();
        self.objects.iter_mut().find(|object| object.name == name)
    }

    /// The set with this name.
    pub fn set(&self, name: &str) -> Option<&Set> {
        find_named(|| self.sets.iter(), |set| &set.name, name)
    }

    /// The set with this name, to be changed.
    pub fn set_mut(&mut self, name: &str) -> Option<&mut Set> {
        let name = self.set(name)?.name.clone();
        self.sets.iter_mut().find(|set| set.name == name)
    }

    /// The pool table with this name.
    pub fn table(&self, name: &str) -> Option<&Table> {
        find_named(|| self.tables.iter(), |table| &table.name, name)
    }

    /// The pool table with this name, to be changed.
    pub fn table_mut(&mut self, name: &str) -> Option<&mut Table> {
        let name = self.table(name)?.name.clone();
        self.tables.iter_mut().find(|table| table.name == name)
    }

    /// The names of its objects, sets and tables. No two are the same in a valid shot.
    pub(crate) fn names(&self) -> impl Iterator<Item = &str> {
        let objects = self.objects.iter().map(|object| object.name.as_str());
        let sets = self.sets.iter().map(|set| set.name.as_str());
        objects.chain(sets).chain(self.tables.iter().map(|table| table.name.as_str()))
    }

    /// Keeps a frozen take in step with the renaming of an object, a set or a table, or with its deletion.
    pub(crate) fn note_new_name(&mut self, old: &str, new: Option<&str>) {
        if self.frozen.is_some() {
            self.frozen_names.note(old, new);
        }
    }

    /// Puts an object in the place of the one with its name. The [null of a set](Set::as_null) moves that set.
    pub(crate) fn replace(&mut self, object: Object) {
        self.change_motion(&object.name.clone(), |old| *old = object);
    }

    /// The names of the objects that are ever on a table.
    pub(crate) fn balls_on(&self, table: &str) -> Vec<&str> {
        let is_on = |object: &&Object| object.pool_segments().any(|(_, pool)| pool.table == table);
        self.objects.iter().filter(is_on).map(|object| object.name.as_str()).collect()
    }

    /// Puts every list of keys in frame order, as edits expect. A file may have them in any order.
    pub(crate) fn sort_keys(&mut self) {
        self.fields_mut().into_iter().for_each(FieldMut::sort_keys);
        super::sort(&mut self.warp);
        super::sort(&mut self.cuts);
        super::sort(&mut self.markers);
    }

    /// Each file that it names, as often as it does.
    pub(crate) fn files(&self) -> impl Iterator<Item = (&String, FileUse)> {
        self.fields().into_iter().filter_map(Field::file).filter(|(file, _)| check_file_field(file).is_ok())
    }

    /// Replaces the name of each file by what `change` makes of it.
    pub(crate) fn relink(&mut self, change: impl Fn(&str) -> String) {
        for field in self.fields_mut() {
            if let Field::File(_, file) = field
                && check_file_field(file).is_ok()
            {
                *file = change(file);
            }
        }
    }

    /// The name of each object and set, whether it is hidden, and whether it is locked.
    #[cfg(feature = "editor")]
    pub(crate) fn flags_mut(&mut self) -> impl Iterator<Item = (&String, &mut bool, &mut bool)> {
        let objects = self.objects.iter_mut().map(|it| (&it.name, &mut it.hidden, &mut it.locked));
        objects.chain(self.sets.iter_mut().map(|it| (&it.name, &mut it.hidden, &mut it.locked)))
    }
}
