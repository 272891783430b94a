//! The versions of the shot format. Nothing else knows what an earlier one meant.
//!
//! Version 1 has a part of the fields of version 2, and other defaults. So one reader parses both, in one pass and with
//! the file's own lines, and the old defaults are then written out where fields were left out.

use super::body::Body;
use super::ground::{Ground, NoGround, SavedGround};
use super::object::Object;
use super::orient::{Orient, RollContact};
use super::path::Segment;
use super::saved::SavedShot;
use super::saved_object::SavedObject;
use super::saved_set::{FIRST_CLIP, SavedSet};
use super::set::Set;
use super::set_shapes::SetShape;
use super::whole::Shot;
use crate::error::{Error, Locate, Result};

/// The version that this build writes.
pub(super) const VERSION: u32 = 2;
pub(super) const OLDEST_VERSION: u32 = 1;

pub(super) fn check_version(version: f64) -> Result<()> {
    let error = if version > f64::from(VERSION) {
        Error::new(format!("this shot has version {version}, and this Trundle reads up to version {VERSION}"))
            .with_remedy("Open it with a newer Trundle")
    } else if version < f64::from(OLDEST_VERSION) || version.fract() != 0.0 {
        Error::new(format!("there is no version {version}")).with_remedy(format!("Write {VERSION}"))
    } else {
        return Ok(());
    };
    Err(error.at("version"))
}

/// The same shot, as the current version says it.
pub(super) fn to_current(mut shot: SavedShot) -> Result<SavedShot> {
    check_version(shot.version.into())?;
    if shot.version == VERSION {
        return Ok(shot);
    }
    refuse_fields(&[
        ("floor", shot.floor.is_some()),
        ("frozen", shot.frozen.is_some()),
        ("frozen_names", !shot.frozen_names.is_empty()),
    ])?;
    for (index, set) in shot.sets.iter_mut().enumerate() {
        migrate_set(set).map_err(|error| error.of(&set.name)).at(index).at("sets")?;
    }
    for (index, object) in shot.objects.iter_mut().enumerate() {
        migrate_object(object).map_err(|error| error.of(&object.name)).at(index).at("objects")?;
    }
    shot.version = VERSION;
    Ok(shot)
}

fn migrate_set(set: &mut SavedSet) -> Result<()> {
    refuse_fields(&[
        ("solid", set.solid.is_some()),
        ("surface", set.surface.is_some()),
        ("parts", set.parts.is_some()),
        ("path", !set.path.is_empty()),
        ("orient", set.orient.is_some()),
        ("pivot", set.pivot != [0.0; 3]),
        ("mass", set.mass.is_some()),
        ("hinge", set.hinge.is_some()),
        ("copies", set.copies.is_some()),
        ("appears", set.appears.is_some()),
        ("lathe", set.lathe.is_some()),
        ("extrusion", set.extrusion.is_some()),
        ("net", set.net.is_some()),
        ("pieces", set.pieces.is_some()),
    ])?;
    set.smooth.get_or_insert(false);
    if set.file.is_some() {
        set.clip.get_or_insert(FIRST_CLIP);
    }
    Ok(())
}

fn migrate_object(object: &mut SavedObject) -> Result<()> {
    refuse_fields(&[
        ("surface", object.surface.is_some()),
        ("copies", object.copies.is_some()),
        ("appears", object.appears.is_some()),
    ])?;
    if let Some(Orient::Angles(_)) = object.orient {
        return Err(too_new("angles").at("orient"));
    }
    match &object.ground {
        None => object.ground = Some(SavedGround::Empty(NoGround::None)),
        Some(SavedGround::Empty(NoGround::None)) => return Err(too_new("none").at("ground")),
        Some(SavedGround::One(only)) => refuse_all(only).at("ground")?,
        Some(SavedGround::Many(list)) => {
            list.iter().enumerate().try_for_each(|(index, ground)| refuse_all(ground).at(index)).at("ground")?;
        }
    }
    object.collide.get_or_insert(false);
    if let Some(contact) = roll_contact(object)
        && let Orient::Roll(roll) = object.orient.get_or_insert_with(|| Orient::Roll(Default::default()))
    {
        roll.contact = contact;
    }
    Ok(())
}

/// A ball rolled only where it touched. `None` for one on whose spin that has no bearing.
///
/// One that never turned because it hovered all the way, or because a tracker missed the floor, is let roll.
fn roll_contact(object: &SavedObject) -> Option<RollContact> {
    let has = |is_it: fn(&Segment) -> bool| object.path.iter().any(is_it);
    let may_hover = matches!(object.body, Body::Ball { .. })
        && matches!(object.ground, Some(SavedGround::One(_) | SavedGround::Many(_)))
        && has(|segment| !segment.is_simulated());
    let has_spin_anyway = has(|segment| match segment {
        Segment::Keys(keys) => !keys.spin.is_empty(),
        Segment::Spline(spline) => !spline.spin.is_empty(),
        Segment::Ballistic(_) | Segment::Pool(_) => true,
        Segment::File(_) | Segment::Follow(_) | Segment::Orbit(_) => false,
    });
    let may_be_tracked = has(|segment| matches!(segment, Segment::File(_)));
    may_hover.then_some(if has_spin_anyway && !may_be_tracked { RollContact::Touch } else { RollContact::Auto })
}

fn refuse_all(ground: &Ground) -> Result<()> {
    if *ground == Ground::All { Err(too_new("all")) } else { Ok(()) }
}

/// Each of `fields` is a name that version 1 lacks, and whether it was given.
fn refuse_fields(fields: &[(&str, bool)]) -> Result<()> {
    fields.iter().find(|(_, is_given)| *is_given).map_or(Ok(()), |(name, _)| Err(too_new(name).at(*name)))
}

fn too_new(word: &str) -> Error {
    Error::new(format!("\"{word}\" needs version 2, and this shot has version 1")).with_remedy(
        "Take it out, and save the shot from Trundle to get a version 2 that moves alike. Or set \"version\" to 2, \
         in which balls collide and a throw meets everything unless told not to",
    )
}

/// What to tell whoever opens a shot that was saved as `version`, if it may not move as it did when it was saved.
pub(super) fn upgrade_note(version: u32, shot: &Shot) -> Option<&'static str> {
    let colliding = || shot.objects.iter().filter(|object| object.collide);
    let balls_meet = || colliding().any(Object::is_thrown_ball) && colliding().count() > 1;
    let rides_a_set = || {
        let sets: Vec<&Set> = shot.sets.iter().filter(|set| may_curve_or_move(set)).collect();
        let mut thrown = shot.objects.iter().filter(|object| object.path.iter().any(|it| it.throw().is_some()));
        thrown.any(|object| sets.iter().any(|set| object.is_grounded_on(set)))
    };
    let has_rubber = || shot.objects.iter().any(|object| matches!(object.body, Body::Ball { rubber: Some(_), .. }));
    macro_rules! note {
        ($($end:literal)?) => {
            concat!(
                "This shot was made for Trundle 0.1.0. Balls that collide, have rubber, or ride curved or moving sets may \
                 move differently now. To keep the old take, bake it or use Convert to Keys in 0.1.0 before you save it here.",
                $($end)?
            )
        };
    }
    // Only what is simulated can be frozen.
    let can_freeze = shot.objects.iter().flat_map(|object| &object.path).any(|segment| segment.is_simulated());
    let note =
        if can_freeze { note!(" Freeze keeps the motion as it is now, for every later release.") } else { note!() };
    (version < VERSION && (balls_meet() || rides_a_set() || has_rubber())).then_some(note)
}

fn may_curve_or_move(set: &Set) -> bool {
    match set.shape {
        SetShape::Cuboid(_) | SetShape::Ramp(_) | SetShape::House(_) | SetShape::Stairs(_) => set.parent.is_some(),
        SetShape::File(_)
        | SetShape::Cylinder(_)
        | SetShape::Bowl(_)
        | SetShape::Cup(_)
        | SetShape::Funnel(_)
        | SetShape::Track(_)
        | SetShape::Lathe(_)
        | SetShape::Extrusion(_)
        | SetShape::Net(_)
        | SetShape::Pieces(_) => true,
    }
}
