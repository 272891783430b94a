//! Makes a change to one selected thing to the others too, wherever they have the same setting.

use crate::shot::{Object, SavedObject, SavedSet, Set};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

/// Changes `other` as `before` was changed into `after`.
pub(crate) fn share_with_object(before: &Object, after: &Object, other: &mut Object) {
    // A field that is left out means one thing for a thrown ball and another for the rest, so none is left out.
    let [old, new, mut own] = [before, after, &*other].map(|object| SavedObject::in_full(object.clone()));
    share(&old, &new, &mut own);
    *other = own.into();
    other.unstick_without_ground();
}

/// The same for sets.
pub(crate) fn share_with_set(before: &Set, after: &Set, other: &mut Set) {
    // Of a rotation only the angle that was changed is shared, and of a path nothing.
    let in_full = |set: &Set| {
        let orient = Some(set.as_null().orient_rule());
        SavedSet::in_full(Set { rotation: None, orient, path: Vec::new(), ..set.clone() })
    };
    let ([old, new, mut own], mut null) = ([before, after, &*other].map(in_full), other.as_null());
    share(&old, &new, &mut own);
    let Ok(changed) = Set::try_from(own) else { return };
    null.orient = changed.orient.clone();
    // One that is keyed, or stops being, has no position to give.
    let position = if before.path.is_empty() && after.path.is_empty() { changed.position } else { other.position };
    *other = Set { position, rotation: other.rotation, orient: other.orient.take(), ..changed };
    other.move_like(null);
}

/// Keys, points, pins, routes, hits, parts and names are each thing's own.
fn share<T: Serialize + DeserializeOwned>(before: &T, after: &T, other: &mut T) {
    let [Ok(before), Ok(after), Ok(mut changed)] = [before, after, &*other].map(serde_json::to_value) else { return };
    patch(&before, &after, &mut changed);
    // A setting that its kind does not have leaves it as it was.
    if let Ok(changed) = T::deserialize(changed) {
        *other = changed;
    }
}

fn is_keys(value: &Value) -> bool {
    value[0]["frame"].is_number() && value[0]["type"].is_null()
}

fn patch(before: &Value, after: &Value, other: &mut Value) {
    if before == after || [before, after, other].into_iter().any(is_keys) {
        return;
    }
    match (before, after, &mut *other) {
        (Value::Object(old), Value::Object(new), Value::Object(own)) if old.get("type") == new.get("type") => {
            if own.get("type") != old.get("type") {
                return;
            }
            for name in old.keys().chain(new.keys()).filter(|name| before[name] != after[name]) {
                match name.as_str() {
                    "name" | "points" | "pins" | "route" | "nudges" | "hit" | "chosen" | "parts" | "scene"
                    | "without" => {}
                    // A part of a preset, or of a list of ground, would be neither the old one nor the new.
                    "surface" | "ground" => _ = own.insert(name.clone(), after[name].clone()),
                    _ => patch(&before[name], &after[name], own.entry(name).or_insert(Value::Null)),
                }
            }
            own.retain(|_, value| !value.is_null());
        }
        // Of a vector only the part that was changed is shared, and of a path the same segment.
        (Value::Array(old), Value::Array(new), Value::Array(own)) if old.len() == new.len() => {
            old.iter().zip(new).zip(own).for_each(|((old, new), own)| patch(old, new, own));
        }
        (Value::Array(segments), ..) if segments.iter().any(|segment| segment["type"].is_string()) => {}
        _ => other.clone_from(after),
    }
}
