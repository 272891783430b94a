//! Deleting objects, sets and tables, without breaking what refers to them.

use super::path::frames_of;
use crate::shot::{Body, Field, Ground, HasFields, Object, PoolShot, Reference, Segment, Shot, Target};
use glam::DVec3;

/// Makes whatever aimed at or followed the object `name` go by `point` instead. Gives the objects that did.
fn aim_at_point(shot: &mut Shot, name: &str, point: DVec3) -> Vec<String> {
    let (first_frame, mut changed) = (shot.frames[0], Vec::new());
    shot.change_all_motion(|object| {
        let throws = object.path.iter_mut().filter_map(Segment::throw_mut);
        throws.for_each(|throw| throw.pins.retain(|pin| pin.ball.as_deref() != Some(name)));
        if !object.references().any(|named| named == Reference::Object(name)) {
            return;
        }
        changed.push(object.name.clone());
        for index in 0..object.path.len() {
            let start = frames_of(object, index)[0].max(first_frame);
            match &object.path[index] {
                // A point cannot be followed, so the follower stands still.
                Segment::Follow(follow) if follow.target == name => {
                    let offset = match &follow.offset {
                        Target::Point(offset) => *offset,
                        Target::Keyed(keys) => {
                            keys.first().and_then(|key| key.position).unwrap_or_default().map(Option::unwrap_or_default)
                        }
                        Target::Object(_) => [0.0; 3],
                    };
                    object.path[index].replace_motion(Segment::keys([(start, point + DVec3::from(offset))]));
                }
                Segment::Keys(_)
                | Segment::Spline(_)
                | Segment::Ballistic(_)
                | Segment::Follow(_)
                | Segment::Orbit(_)
                | Segment::File(_)
                | Segment::Pool(_) => {}
            }
        }
        for field in object.fields_mut() {
            match field {
                Field::Target(_, Target::Keyed(keys)) => {
                    for key in keys.iter_mut().filter(|key| key.object.as_deref() == Some(name)) {
                        (key.object, key.position) = (None, Some(point.to_array().map(Some)));
                    }
                }
                Field::Target(_, target) if target.name() == Some(name) => *target = Target::Point(point.into()),
                _ => {}
            }
        }
    });
    changed
}

/// Deletes objects, sets and tables, each given with its position. Whatever aimed at one now aims at that position; the result
/// says so in a sentence for each.
pub(crate) fn delete(shot: &mut Shot, doomed: &[(String, DVec3)]) -> Vec<String> {
    let with_copies = |(name, place): &(String, DVec3)| {
        let copies = super::naming::names_of_copies(shot, name);
        copies.into_iter().map(|copy| (copy, *place)).collect::<Vec<_>>()
    };
    let copies: Vec<(String, DVec3)> = doomed.iter().flat_map(with_copies).collect();
    let named: std::collections::HashSet<String> =
        shot.fields_mut().into_iter().flat_map(Field::names_mut).map(|it| it.clone()).collect();
    copies.iter().for_each(|(name, _)| shot.note_new_name(name, None));
    let doomed = &[doomed.to_vec(), copies.into_iter().filter(|(name, _)| named.contains(name)).collect()].concat();
    // A colour or a number that came from a place in the list must not change as the list closes up.
    let is_doomed = |object: &Object| doomed.iter().any(|(name, _)| *name == object.name);
    for (index, object) in shot.objects.iter_mut().enumerate().skip_while(|(_, object)| !is_doomed(object)) {
        let number = object.number_at(index);
        if let (Body::Ball { number: own, .. }, Some(_)) = (&mut object.body, number) {
            *own = number;
        } else {
            object.color = Some(object.color_at(index));
        }
    }
    shot.objects.retain(|object| !is_doomed(object));
    for (name, _) in doomed {
        shot.note_new_name(name, None);
        super::routes::forget(shot, name);
    }
    let is_gone = |name: &mut String| doomed.iter().any(|(gone, _)| gone == name);
    let parents = shot.objects.iter_mut().map(|it| &mut it.parent).chain(shot.sets.iter_mut().map(|it| &mut it.parent));
    parents.for_each(|parent| _ = parent.take_if(is_gone));
    let copies = shot.objects.iter_mut().map(|it| &mut it.copies).chain(shot.sets.iter_mut().map(|it| &mut it.copies));
    copies.flatten().flat_map(|copies| &mut copies.picture).for_each(|picture| _ = picture.camera.take_if(is_gone));
    shot.cuts.retain_mut(|cut| !is_gone(&mut cut.camera));
    let consequence = |(name, position): &(String, DVec3)| {
        if shot.set(name).is_some() {
            return delete_set(shot, name);
        }
        shot.objects.iter_mut().for_each(|object| object.ground.retain(|ground| *ground != Ground::set(name)));
        let dependants = aim_at_point(shot, name, *position);
        let aim = if dependants.len() == 1 { "aims" } else { "aim" };
        (!dependants.is_empty())
            .then(|| format!("{} depended on {name}, and now {aim} at where it was.", dependants.join(", ")))
    };
    let mut sentences: Vec<String> = doomed.iter().filter_map(consequence).collect();
    sentences.extend(doomed.iter().filter_map(|(name, _)| delete_from_pool(shot, name)));
    sentences
}

/// Deletes the table of this name with the balls that have no other path, or else the shots that name this ball.
/// Says what went with it.
fn delete_from_pool(shot: &mut Shot, name: &str) -> Option<String> {
    let Some(index) = shot.tables.iter().position(|table| table.name == name) else {
        let names_it = |played: &mut PoolShot| played.references().any(|named| named == Reference::Object(name));
        let count: usize = shot.tables.iter_mut().map(|table| table.shots.extract_if(.., names_it).count()).sum();
        let shots = if count == 1 { "shot" } else { "shots" };
        return (count > 0).then(|| format!("{count} {shots} played with {name} went too."));
    };
    let (centre, mut orphans) = (DVec3::from(shot.tables.remove(index).position), Vec::new());
    for object in &mut shot.objects {
        let was_on = object.path.extract_if(.., |segment| segment.table() == Some(name)).count() > 0;
        orphans.extend((was_on && object.path.is_empty()).then(|| (object.name.clone(), centre)));
    }
    let went = (!orphans.is_empty()).then(|| format!("The balls on {name} went with it."))?;
    Some([went].into_iter().chain(delete(shot, &orphans)).collect::<Vec<_>>().join(" "))
}

/// Deletes a set, if one has this name, and says what it was ground for.
fn delete_set(shot: &mut Shot, name: &str) -> Option<String> {
    let set = shot.sets.extract_if(.., |set| set.name == name).last()?;
    // With the floor off, those that meet all may have stood on nothing else.
    let was_the_last = set.solid && !shot.has_floor() && !shot.sets.iter().any(|set| set.solid);
    let step_off = |object: &mut Object| {
        object.ground.extract_if(.., |ground| *ground == Ground::set(name)).last()?;
        object.unstick_without_ground();
        Some(object.name.clone())
    };
    let dependants: Vec<String> = shot.objects.iter_mut().filter_map(step_off).collect();
    let named = (!dependants.is_empty()).then(|| format!("{name} was ground for {}.", dependants.join(", ")));
    let is_missed = was_the_last && shot.objects.iter().any(|object| object.ground.contains(&Ground::All));
    let bare = is_missed.then(|| "No solid set is left, and the shot's floor is off.".to_owned());
    named.into_iter().chain(bare).reduce(|first, second| format!("{first} {second}"))
}
