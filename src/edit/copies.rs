//! Copies of objects and sets, for the same shot or another.

use super::naming::{free_name, free_name_for_copies, rename_everywhere};
use super::path::tidy;
use super::timing::{keep_timing, move_object};
use super::{delete, routes};
use crate::bake::Bake;
use crate::shot::{Field, HasFields, Reference, Segment, Shot};
use glam::DVec3;

/// A shot of only the named things and all that they carry. It may refer to others that it lacks.
pub(crate) fn extract(shot: &Shot, bake: Option<&Bake>, names: &[&str]) -> Shot {
    let is_taken = |name: &str| shot.ancestry(name).any(|it| names.contains(&it));
    let mut copy = Shot::new(24.0, shot.frames);
    copy.fps = shot.fps;
    copy.sets.extend(shot.sets.iter().filter(|set| is_taken(&set.name)).cloned());
    for (index, object) in shot.objects.iter().enumerate().filter(|(_, object)| is_taken(&object.name)) {
        let mut object = crate::shot::Object { color: Some(object.color_at(index)), ..object.clone() };
        // A throw that starts with the shot must say so, to be put later.
        let baked = bake.and_then(|bake| bake.unwarped(&object.name)?.motion.spans.first().copied());
        let start = baked.map_or(shot.frames[0], |[start, _]| tidy(shot.fps.frame(start)));
        object
            .path
            .first_mut()
            .and_then(Segment::start_mut)
            .into_iter()
            .for_each(|frame| _ = frame.get_or_insert(start));
        copy.objects.push(object);
    }
    copy
}

/// Adds the things in `copy`, some frames later, and gives their new names. What they refer to and `shot` lacks is
/// dropped, as if it had been deleted.
pub(crate) fn insert(shot: &mut Shot, mut copy: Shot, delay: f64) -> Vec<String> {
    let rate = std::mem::replace(&mut copy.fps, shot.fps);
    keep_timing(&mut copy, rate);
    copy.objects.retain(|it| it.pool_segments().all(|(_, pool)| shot.table(&pool.table).is_some()));
    let lacking = |reference| match reference {
        Reference::Object(name) | Reference::Parent(name) => {
            shot.object(shot.original_of(name)).or(copy.object(copy.original_of(name))).is_none().then_some(name)
        }
        Reference::Set(_) | Reference::Table(_) | Reference::File(..) => None,
    };
    let gone: Vec<_> = copy.references().filter_map(lacking).map(|name| (name.to_owned(), DVec3::ZERO)).collect();
    delete::delete(&mut copy, &gone);
    let met = copy
        .fields()
        .into_iter()
        .filter_map(|field| if let Field::Met(name) = field { Some(name.clone()) } else { None });
    let is_known = |name: &str| {
        matches!(name, "floor" | "ground")
            || shot.names().chain(copy.names()).any(|it| it == shot.original_of(copy.original_of(name)))
    };
    met.filter(|name| !is_known(name)).collect::<Vec<_>>().iter().for_each(|name| routes::forget(&mut copy, name));
    // A bat that is not copied goes on swinging for the first ball, and only one ball can be the chosen one.
    let copied: Vec<String> = copy.names().map(str::to_owned).collect();
    for object in &mut copy.objects {
        object.chosen = None;
        let throws = object.path.iter_mut().filter_map(Segment::throw_mut);
        throws.for_each(|throw| _ = throw.hit.take_if(|hit| !copied.contains(&hit.bat)));
    }
    let sets: Vec<String> = shot.sets.iter().chain(&copy.sets).map(|set| set.name.clone()).collect();
    for object in &mut copy.objects {
        let is_lacking = |it: Reference| matches!(it, Reference::Set(name) if !sets.iter().any(|set| set == name));
        object.ground.retain(|ground| !ground.references().any(is_lacking));
        object.unstick_without_ground();
    }

    let mut names: Vec<String> = copy.names().map(str::to_owned).collect();
    for name in &mut names {
        move_object(&mut copy, name, &[], &|frame| tidy(frame + delay), 1.0);
        let stem =
            name.rsplit_once(' ').filter(|(_, end)| end.parse::<u32>().is_ok()).map_or(&**name, |(stem, _)| stem);
        let is_free =
            |it: &String| shot.names().chain(copy.names()).all(|taken| taken != it) && shot.original_of(it) == it;
        let for_copies = copy.all_copies().any(|(own, _)| own == name).then(|| free_name_for_copies(shot, name, None));
        if for_copies.clone().unwrap_or_else(|| free_name(shot, name)) != *name {
            let new =
                for_copies.or_else(|| (2..).map(|number| format!("{stem} {number}")).find(is_free)).unwrap_or_default();
            rename_everywhere(&mut copy, name, &new);
            *name = new;
        }
    }
    shot.objects.append(&mut copy.objects);
    shot.sets.append(&mut copy.sets);
    names
}
