//! Making copies separate: each becomes an object or a set of its own, where it is and as it looks.

use crate::bake::Bake;
use crate::shot::{Color, Field, Ground, HasFields, Object, Set, Shot, copy_name};

/// The copies of one original, ready to take its place.
pub(crate) struct Separation {
    original: String,
    objects: Vec<Object>,
    sets: Vec<Set>,
}

impl Separation {
    /// `None` unless the bake has copies of it.
    pub fn of(bake: &Bake, original: &str) -> Option<Self> {
        let (spread, colors) = (bake.spread.as_ref()?, bake.colors_of_copies(original));
        let color = |name: &str, own: Option<Color>| colors.get(name).copied().map(Color).or(own);
        let objects = spread.objects.iter().filter(|it| it.copy_of.as_deref() == Some(original));
        let sets = spread.sets.iter().filter(|it| it.copy_of.as_deref() == Some(original));
        let separation = Self {
            original: original.to_owned(),
            objects: objects
                .map(|it| Object { copy_of: None, color: color(&it.name, it.color), ..it.clone() })
                .collect(),
            sets: sets.map(|it| Set { copy_of: None, color: color(&it.name, it.color), ..it.clone() }).collect(),
        };
        (separation.objects.len() + separation.sets.len() > 0).then_some(separation)
    }

    /// Gives their names.
    pub fn apply(self, shot: &mut Shot) -> Vec<String> {
        let names: Vec<String> =
            self.objects.iter().map(|it| it.name.clone()).chain(self.sets.iter().map(|it| it.name.clone())).collect();
        if let Some(place) = shot.objects.iter().position(|it| it.name == self.original) {
            // A colour that came from a place in the list must not change as the list grows.
            for (index, object) in
                shot.objects.iter_mut().enumerate().skip(place).filter(|(index, it)| it.number_at(*index).is_none())
            {
                object.color = Some(object.color_at(index));
            }
            shot.objects.splice(place..=place, self.objects);
        } else if let Some(place) = shot.sets.iter().position(|it| it.name == self.original) {
            shot.sets.splice(place..=place, self.sets);
        }
        for ground in shot.objects.iter_mut().map(|object| &mut object.ground) {
            if let Some(place) = ground.iter().position(|it| *it == Ground::set(&self.original)) {
                ground.splice(place..=place, names.iter().map(Ground::set));
            }
        }
        for name in shot.fields_mut().into_iter().flat_map(Field::names_mut).filter(|name| **name == self.original) {
            *name = copy_name(name, 1);
        }
        names
    }
}
