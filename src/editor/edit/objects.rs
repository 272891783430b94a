//! Naming and deleting objects, without breaking what refers to them.

use super::ShotExt;
use crate::editor::selection::Selection;
use crate::shot::{Object, Orient, Shot, Target};
use glam::DVec3;

/// Every place where an object can name another.
fn targets_mut(object: &mut Object) -> Vec<&mut Target> {
    match &mut object.orient {
        Some(Orient::LookAt(look)) => vec![&mut look.target],
        _ => Vec::new(),
    }
}

/// Points whatever named the object `name` at `new` instead, and gives the objects that did.
fn retarget(shot: &mut Shot, name: &str, new: &Target) -> Vec<String> {
    let mut changed = Vec::new();
    for object in &mut shot.objects {
        let owner = object.name.clone();
        for target in targets_mut(object) {
            if matches!(target, Target::Object(named) if named == name) {
                *target = new.clone();
                changed.push(owner.clone());
            }
        }
    }
    changed.dedup();
    changed
}

/// `wanted`, with a number after it if it is taken.
pub(crate) fn free_name(shot: &Shot, wanted: &str) -> String {
    let numbered = (2..).map(|number| format!("{wanted} {number}"));
    std::iter::once(wanted.to_owned()).chain(numbered).find(|name| shot.find(name).is_none()).unwrap_or_default()
}

/// Renames an object and every reference to it. A blank name changes nothing.
pub(crate) fn rename(shot: &mut Shot, selection: &mut Selection, old: &str, wanted: &str) {
    let wanted = wanted.trim();
    if wanted.is_empty() || wanted == old {
        return;
    }
    let new = free_name(shot, wanted);
    if let Some(object) = shot.find_mut(old) {
        object.name.clone_from(&new);
    }
    for item in selection.items_mut().iter_mut().filter(|item| item.object == old) {
        item.object.clone_from(&new);
    }
    retarget(shot, old, &Target::Object(new));
}

/// Deletes objects, each given with its position. Whatever aimed at one now aims at that position; the result
/// says so in a sentence for each.
pub(crate) fn delete(shot: &mut Shot, doomed: &[(String, DVec3)]) -> Vec<String> {
    // A colour that came from a place in the list must not change as the list closes up.
    let is_doomed = |object: &Object| doomed.iter().any(|(name, _)| *name == object.name);
    for (index, object) in shot.objects.iter_mut().enumerate().skip_while(|(_, object)| !is_doomed(object)) {
        object.color = Some(object.color_at(index));
    }
    shot.objects.retain(|object| !is_doomed(object));
    let consequence = |(name, position): &(String, DVec3)| {
        let dependants = retarget(shot, name, &Target::Point(position.to_array()));
        let aim = if dependants.len() == 1 { "aims" } else { "aim" };
        (!dependants.is_empty())
            .then(|| format!("{} depended on {name}, and now {aim} at where it was.", dependants.join(", ")))
    };
    doomed.iter().filter_map(consequence).collect()
}
