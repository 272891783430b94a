//! Finding a free name, and renaming a thing along with all that refers to it.

use crate::names::same_name;
use crate::shot::{FieldMut, HasFields, Shot, copy_name, split_copy_name};

/// `wanted`, with a number after it if it is taken, as the names of copies are too.
pub(crate) fn free_name(shot: &Shot, wanted: &str) -> String {
    let numbered = (2..).map(|number| format!("{wanted} {number}"));
    std::iter::once(wanted.to_owned())
        .chain(numbered)
        .find(|name| shot.names().all(|taken| !same_name(taken, name)) && shot.original_of(name) == name)
        .unwrap_or_default()
}

/// A name that is free, and whose copies' names would be too. It is `wanted`, with a letter after it if need be.
pub(crate) fn free_name_for_copies(shot: &Shot, wanted: &str, own: Option<&str>) -> String {
    let stem = split_copy_name(wanted).map_or(wanted, |(stem, _)| stem);
    let lettered =
        (1..).flat_map(|count| ('B'..='Z').map(move |letter| format!("{stem} {}", letter.to_string().repeat(count))));
    let clashes =
        |name: &str, taken: &str| same_name(taken, name) || split_copy_name(taken).is_some_and(|(of, _)| of == name);
    let is_free = |name: &String| {
        shot.names().filter(|taken| Some(*taken) != own).all(|taken| !clashes(name, taken))
            && shot.original_of(name) == name
    };
    [wanted.to_owned()].into_iter().chain(lettered).find(is_free).unwrap_or_default()
}

/// The name of each copy of an object or a set.
pub(super) fn names_of_copies(shot: &Shot, original: &str) -> Vec<String> {
    let count = shot
        .all_copies()
        .find(|(name, _)| *name == original)
        .map_or(0, |(_, copies)| copies.number().min(crate::limits::OBJECTS));
    (1..=count).map(|number| copy_name(original, number)).collect()
}

/// Renames an object, a set or a table, and every reference to it or to its copies.
pub(crate) fn rename_everywhere(shot: &mut Shot, old: &str, new: &str) {
    let copies = names_of_copies(shot, old);
    (1..).zip(&copies).for_each(|(number, copy)| shot.note_new_name(copy, Some(&copy_name(new, number))));
    let replace = |name: &mut String| {
        if name == old {
            new.clone_into(name);
        } else if let Some((_, number)) =
            split_copy_name(name).filter(|(of, number)| *of == old && *number <= copies.len())
        {
            *name = copy_name(new, number);
        }
    };
    shot.note_new_name(old, Some(new));
    shot.objects.iter_mut().for_each(|object| replace(&mut object.name));
    shot.sets.iter_mut().for_each(|set| replace(&mut set.name));
    shot.tables.iter_mut().for_each(|table| replace(&mut table.name));
    shot.fields_mut().into_iter().flat_map(FieldMut::names_mut).for_each(replace);
}
