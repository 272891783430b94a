//! The public edits. They take names where the editor has a selection, and refuse what the editor would not offer.

use super::locator::Locator;
use super::path::{segment_at, set_point, tidy};
use super::{bounce, carry, convert, copies, naming, parenting, racking, scenery, timing, upkeep};
use crate::bake::{self, Bake};
use crate::error::{Error, Locate, Result};
use crate::formats::gltf::Model;
use crate::names::suggest;
use crate::shot::check::{numbers, within};
use crate::shot::{BallKind, Body, FrameRate, Object, Segment, Set, Shot};
use crate::sim::pool::Rack;

/// Makes a change to a copy, and keeps it only if it succeeds and leaves a valid shot valid.
pub(super) fn attempt<T>(shot: &mut Shot, change: impl FnOnce(&mut Shot) -> Result<T>) -> Result<T> {
    attempt_with(shot, None, change)
}

/// The same, with a bake that shows which of its segments were joined.
fn attempt_with<T>(shot: &mut Shot, bake: Option<&Bake>, change: impl FnOnce(&mut Shot) -> Result<T>) -> Result<T> {
    shot.validate()?;
    let mut earlier = shot.clone();
    earlier.sort_keys();
    earlier.respell_references();
    earlier.follow_markers();
    let mut draft = earlier.clone();
    let outcome = change(&mut draft)?;
    draft.respell_references();
    upkeep::keep_in_step(&earlier, &mut draft, bake);
    draft.validate()?;
    *shot = draft;
    Ok(outcome)
}

fn unknown<'a>(what: &str, name: &str, known: impl Iterator<Item = &'a str>) -> Error {
    Error::new(format!("no {what} is named \"{name}\"")).with_remedy(suggest(name, known))
}

pub(super) fn find<'a>(shot: &'a Shot, name: &str) -> Result<&'a Object> {
    shot.object(name).ok_or_else(|| unknown("object", name, shot.objects.iter().map(|object| object.name.as_str())))
}

/// The bake of the shot as it now is, in which the object `name` has not failed.
pub(super) fn bake_of(shot: &Shot, earlier: &Bake, name: &str) -> Result<Bake> {
    let bake = bake::rebake(shot, Some(earlier))?;
    match bake.failures.iter().find(|failure| failure.object == name) {
        Some(failure) => Err(failure.error.clone()),
        None => Ok(bake),
    }
}

/// Keys an object's or a set's position on `frame`. A key that is there already keeps its interpolation and its tangents,
/// and a new one is interpolated like the span that it splits.
///
/// It fails unless it is on a `keys` segment on that frame, or is a set with no path yet.
pub fn set_key(shot: &mut Shot, object: &str, frame: f64, position: impl Into<[f64; 3]>) -> Result<()> {
    let (name, position) = (&*shot.spelling(object), position.into());
    let key = |mover: &mut Object| {
        if mover.path.is_empty() {
            mover.path.push(Segment::keys([(frame, position)]));
        }
        let index = segment_at(mover, frame);
        let Segment::Keys(segment) = &mut mover.path[index] else {
            let error = Error::new(format!("it is not on a keyed segment on frame {frame}"));
            return Err(error.with_remedy("Convert that segment to keys first").of(name));
        };
        set_point(&mut segment.keys, frame, position);
        Ok(())
    };
    attempt(shot, |shot| find_movable(shot, name).and_then(|()| shot.change_motion(name, key).unwrap_or(Ok(()))))
}

/// Shifts and scales all of an object's or a set's keys and segments in time, so that the two frames `from` land on the two
/// frames `to`. Tangents are scaled too, so keyed motion keeps its shape.
///
/// A throw starts, and arrives, on its new frames, but gravity still sets its pace. A ball on a pool table takes
/// the table's shots along. The shot's own range stays as it is.
pub fn retime(shot: &mut Shot, bake: &Bake, object: &str, from: [f64; 2], to: [f64; 2]) -> Result<()> {
    let object = &*shot.spelling(object);
    attempt_with(shot, Some(bake), |shot| {
        for (name, frames) in [("from", from), ("to", to)] {
            numbers(&frames).at(name)?;
            if frames[0] >= frames[1] {
                return Err(Error::new("the second frame is not after the first").with_remedy("Swap them").at(name));
            }
        }
        find_movable(shot, object)?;
        let bake = bake_of(shot, bake, object)?;
        let spans = bake.object(object).or(bake.null_of_set(object)).into_iter().flat_map(|baked| &baked.motion.spans);
        let starts: Vec<f64> = spans.map(|[start, _]| tidy(shot.fps.frame(*start))).collect();
        let stretch = (to[1] - to[0]) / (from[1] - from[0]);
        let moved = |frame| timing::scaled(frame, from[0], stretch, to[0] - from[0]);
        timing::move_object(shot, object, &starts, &moved, stretch);
        Ok(())
    })
}

/// Changes the frame rate, and renumbers every frame so that the shot plays as it did. Setting
/// [`fps`](Shot::fps) alone leaves keys on their frames, and so changes their speed.
pub fn set_frame_rate(shot: &mut Shot, fps: FrameRate) -> Result<()> {
    attempt(shot, |shot| {
        let earlier = std::mem::replace(&mut shot.fps, fps);
        shot.spread(|_| 0.0)?.validate_whole()?;
        timing::keep_timing(shot, earlier);
        Ok(())
    })
}

/// Keys a bounce that takes off on `frame`, as a true parabola in height. Gives the frame that it lands on. A bounce
/// from there is half as high. The ball's way across the ground is unchanged, and it no longer sticks.
///
/// It fails unless the ball is on a `keys` segment that lasts more than another frame.
pub fn add_bounce(shot: &mut Shot, bake: &Bake, ball: &str, frame: f64) -> Result<f64> {
    let ball = &*shot.spelling(ball);
    attempt(shot, |shot| {
        let (original, bake) = (find(shot, ball)?, bake_of(shot, bake, ball)?);
        let is_able = matches!(original.body, Body::Ball { .. }) && bounce::can_bounce(original, frame);
        let locator = Locator::new(shot, Some(&bake), original);
        let Some((bounced, landing)) = is_able.then(|| bounce::bounce(&locator, frame, shot.gravity)).flatten() else {
            let error = Error::new(format!("it is not a ball that is keyed on and after frame {frame}"));
            return Err(error.with_remedy("Choose a frame between its keys, or convert its segment to keys").of(ball));
        };
        shot.replace(bounced);
        Ok(landing)
    })
}

/// Adds a preset that stands on `position`, as [`add_set`] does, and gives its name.
///
/// ```
/// use trundle::edit::{self, Preset};
///
/// let mut shot = trundle::Shot::default();
/// assert_eq!(edit::add_preset(&mut shot, Preset::PinRack, [18.29, 0.0, 0.0])?, "Pin");
/// assert_eq!(trundle::bake(&shot)?.prop_names().len(), 10);
/// # Ok::<(), trundle::Error>(())
/// ```
pub fn add_preset(shot: &mut Shot, preset: super::Preset, position: impl Into<[f64; 3]>) -> Result<String> {
    let position = position.into();
    attempt(shot, |shot| Ok(super::presets::add(shot, preset, position.into())))
}

/// Puts each copy of an object or a set into the shot as a thing of its own, in the original's place. Gives their names.
pub fn make_separate(shot: &mut Shot, bake: &Bake, original: &str) -> Result<Vec<String>> {
    let original = &*shot.spelling(original);
    attempt(shot, |shot| {
        find_movable(shot, original)?;
        let none =
            || Error::new("it has no copies").with_remedy("Name the original, with no number after it").of(original);
        Ok(super::separating::Separation::of(&bake_of(shot, bake, original)?, original).ok_or_else(none)?.apply(shot))
    })
}

/// Replaces a segment of an object's path, counting from 0, with keys that move and spin it the same way, to within
/// `metres`. The keys are on its contacts and apexes, and go as far as the end of the shot. It gets spin keys only where it
/// skids.
///
/// The balls on a pool table move each other, so all of them are converted, and the table's shots are removed. So is
/// every throw that this one meets, and every throw that those meet. Props move each other too: name one, with any
/// `segment`, or a throw that meets one, and all become keyed sets. Copies that are converted are made separate.
pub fn convert_to_keys(shot: &mut Shot, bake: &Bake, object: &str, segment: usize, metres: f64) -> Result<()> {
    let object = &*shot.spelling(object);
    attempt(shot, |shot| {
        within(metres, 1e-6..=1e3).at("metres")?;
        if shot.set(shot.original_of(object)).is_some_and(Set::is_prop) {
            convert::Conversion::of(shot, &bake_of(shot, bake, object)?, &[], true, metres).apply(shot);
            return Ok(());
        }
        let count = find(shot, object)?.path.len();
        if segment >= count {
            let remedy = format!("Choose one from 0 to {}", count - 1);
            return Err(Error::new(format!("it has no segment {segment}")).with_remedy(remedy).of(object));
        }
        let bake = bake_of(shot, bake, object)?;
        convert::Conversion::of(shot, &bake, &[(object, segment)], false, metres).apply(shot);
        Ok(())
    })
}

/// Gives a ball the size, mass, inertia, colour and markings of one from a game, and gives its throws that ball's bounce,
/// friction, drag and lift. Their launches and targets move up or down with its underside.
pub fn make_ball(shot: &mut Shot, ball: &str, kind: BallKind) -> Result<()> {
    attempt(shot, |shot| {
        let mut object = find(shot, ball)?.clone();
        if !matches!(object.body, Body::Ball { .. }) {
            return Err(Error::new("it is not a ball").with_remedy("Choose a ball").of(ball));
        }
        kind.apply(&mut object);
        shot.replace(object);
        Ok(())
    })
}

/// Racks a pool table, and replaces its shots with a break. Balls that it has already keep their names, missing
/// ones are added, and spare ones are deleted. The shot is lengthened if the break needs that.
pub fn rack(shot: &mut Shot, table: &str, rack: Rack) -> Result<()> {
    let table = &*shot.spelling(table);
    attempt(shot, |shot| {
        shot.table(table).ok_or_else(|| unknown("table", table, shot.tables.iter().map(|it| it.name.as_str())))?;
        racking::rack(shot, table, rack);
        Ok(())
    })
}

/// Adds a set. If it is solid, it is ground for everything that has a ground already: it is a part of all, and is
/// added to each other list. It fails if its name is taken.
///
/// A file is read from the disk. It is not solid if it has no triangles. If it dips below the floor it takes the
/// floor's place, and the shot's floor is turned off.
pub fn add_set(shot: &mut Shot, set: Set) -> Result<()> {
    attempt(shot, |shot| {
        match set.shape.file().map(|file| Model::open(file.as_ref())).transpose()? {
            Some(model) => scenery::add_model(shot, set, Some(&model)),
            None => scenery::add(shot, set),
        }
        Ok(())
    })
}

/// Renames an object, a set or a table, and everything that refers to it. It fails if the new name is taken.
pub fn rename(shot: &mut Shot, old: &str, new: &str) -> Result<()> {
    let old = &*shot.spelling(old);
    attempt(shot, |shot| {
        shot.names().find(|name| *name == old).ok_or_else(|| unknown("object, set or table", old, shot.names()))?;
        naming::rename_everywhere(shot, old, new);
        Ok(())
    })
}

/// Deletes an object, a set or a table, and leaves nothing that refers to it. Gives a sentence for each other change.
///
/// What aimed at or followed an object now goes by where that was on the shot's first frame, and its children stay
/// where they were then. A pool ball takes its
/// shots with it, and a table takes the balls that have no other path.
pub fn delete(shot: &mut Shot, bake: &Bake, name: &str) -> Result<Vec<String>> {
    let name = &*shot.spelling(name);
    attempt(shot, |shot| {
        shot.names().find(|own| *own == name).ok_or_else(|| unknown("object, set or table", name, shot.names()))?;
        let bake = bake::rebake(shot, Some(bake))?;
        let place = shot.object(name).map(|object| Locator::new(shot, Some(&bake), object).position(shot.frames[0]));
        parenting::release_children(shot, &bake, name, shot.frames[0]);
        Ok(super::delete::delete(shot, &[(name.to_owned(), place.unwrap_or_default())]))
    })
}

fn find_movable(shot: &Shot, name: &str) -> Result<()> {
    let names = || shot.names().filter(|name| shot.table(name).is_none());
    names().find(|own| *own == name).map(|_| ()).ok_or_else(|| unknown("object or set", name, names()))
}

/// Gives an object or a set a parent, or none. Its keys are changed so that it stays where it is on the scene's `frame`.
///
/// Motion from a file cannot be changed, and so moves with its new parent's space.
pub fn set_parent(shot: &mut Shot, bake: &Bake, child: &str, parent: Option<&str>, frame: f64) -> Result<()> {
    let (child, parent) = (&*shot.spelling(child), parent.map(|parent| shot.spelling(parent)));
    let parent = parent.as_deref();
    attempt(shot, |shot| {
        find_movable(shot, child).and(numbers(&[frame]))?;
        if let Some(parent) = parent
            && shot.ancestry(&find(shot, parent)?.name).any(|above| above == child)
        {
            return Err(Error::new(format!("\"{parent}\" is under it")).with_remedy("Choose another parent").of(child));
        }
        let bake = bake_of(shot, bake, parent.unwrap_or(child))?;
        parenting::set_parent(shot, &bake, child, parent, frame);
        Ok(())
    })
}

/// Moves, turns and scales all of an object's motion, with the points that it aims at. `by` is in its parent's space.
///
/// A set's motion is that of its pivot, and its size stays as it is.
pub fn transform_path(shot: &mut Shot, object: &str, by: glam::DAffine3) -> Result<()> {
    let (name, fps) = (&*shot.spelling(object), shot.fps);
    attempt(shot, |shot| {
        find_movable(shot, name)?;
        numbers(&by.to_cols_array()).and(within(by.matrix3.determinant(), 1e-18..=1e18)).at("by")?;
        shot.change_motion(name, |mover| carry::carry_aims(mover, &by, fps));
        shot.object_mut(name).into_iter().for_each(|object| carry::carry_own(object, &by, fps));
        shot.set_mut(name).into_iter().for_each(|set| carry::carry_set(set, &by, fps));
        Ok(())
    })
}

/// Copies an object or a set, with all that it carries, and plays the copy `delay` frames later. Gives the new names.
pub fn duplicate(shot: &mut Shot, bake: &Bake, name: &str, delay: f64) -> Result<Vec<String>> {
    let name = &*shot.spelling(name);
    attempt(shot, |shot| {
        find_movable(shot, name).and(numbers(&[delay]))?;
        let copy = copies::extract(shot, Some(&bake::rebake(shot, Some(bake))?), &[name]);
        Ok(copies::insert(shot, copy, delay))
    })
}

/// Replaces the rule that turns an object with keys that turn it the same way, to within a twentieth of a degree.
pub fn key_rotation(shot: &mut Shot, bake: &Bake, object: &str) -> Result<()> {
    let object = &*shot.spelling(object);
    attempt(shot, |shot| {
        let (mut keyed, bake) = (find(shot, object)?.clone(), bake_of(shot, bake, object)?);
        let last_frame = bake.clock().needed_frames()[1];
        bake.unwarped(object)
            .into_iter()
            .for_each(|baked| convert::key_turning(&mut keyed, baked, shot.fps, last_frame));
        shot.replace(keyed);
        Ok(())
    })
}

/// Makes an object or a set spin at so many turns a minute, about `axis`: 0, 1 or 2 for X, Y or Z. Zero stops it.
///
/// It keys that one of its [`Angles`](crate::shot::Angles). If the other two hold still the axis is its own, and the spin
/// outlasts the shot. Any other rule gives way to angles that start from the rotation on the shot's first frame.
pub fn spin(shot: &mut Shot, bake: &Bake, name: &str, axis: usize, turns_a_minute: f64) -> Result<()> {
    let name = &*shot.spelling(name);
    attempt(shot, |shot| {
        find_movable(shot, name).and(within(axis as f64, 0.0..=2.0).at("axis"))?;
        numbers(&[turns_a_minute]).at("turns_a_minute")?;
        let (bake, earlier) = (bake_of(shot, bake, name)?, shot.clone());
        shot.change_motion(name, |object| {
            *object = Locator::new(&earlier, Some(&bake), object).spun(&earlier, axis, turns_a_minute);
        });
        Ok(())
    })
}

/// Moves a set's pivot to a point in its own space. Its position or its path is shifted so that it stays where it is on
/// the scene's `frame`. Setting [`pivot`](Set::pivot) alone moves a set that is turned.
pub fn set_pivot(shot: &mut Shot, bake: &Bake, set: &str, pivot: impl Into<[f64; 3]>, frame: f64) -> Result<()> {
    let (name, pivot) = (&*shot.spelling(set), pivot.into());
    attempt(shot, |shot| {
        numbers(&pivot).at("pivot").and(numbers(&[frame]))?;
        let known = shot.set(name).ok_or_else(|| unknown("set", name, shot.sets.iter().map(|it| it.name.as_str())))?;
        let (bake, null, fps) = (bake_of(shot, bake, name)?, known.as_null(), shot.fps);
        let turn = known.fixed_turn().unwrap_or_else(|| Locator::new(shot, Some(&bake), &null).local_rotation(frame));
        shot.set_mut(name).into_iter().for_each(|set| carry::move_pivot(set, pivot, turn, fps));
        Ok(())
    })
}
