//! The public edits that slow a shot down.

use super::by_name::{attempt, find};
use super::circling::{self, Circle};
use super::slowing::{self, SlowSpan};
use crate::bake::{self, Bake, SceneClock};
use crate::error::{Error, Locate, Result};
use crate::limits;
use crate::motion::EventKind;
use crate::shot::Shot;
use crate::shot::check::{numbers, within};
use std::ops::RangeInclusive;

/// A slow motion that starts on a moment, and leaves that moment on its frame.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct BulletTime {
    /// The frame of the output that shows the moment. If that is between frames, the moment goes on the nearest.
    pub frame: f64,
    /// A share of the normal speed, from 0, which stops time, to 0.95.
    pub speed: f64,
    /// How many frames of the output are slow. It is rounded.
    pub length: f64,
    /// Whether an impact or a launch within half a frame is taken as the moment. By default it is.
    pub on_contact: bool,
    /// A camera to cut to for that long.
    pub circle: Option<Circle>,
}

impl BulletTime {
    pub(crate) const SPEEDS: RangeInclusive<f64> = 0.0..=0.95;

    /// With no camera.
    pub fn new(frame: f64, speed: f64, length: f64) -> Self {
        Self { frame, speed, length, on_contact: true, circle: None }
    }

    /// The slow motion that a frame of the output is in, as it now is. Change it, and give it to [`bullet_time`].
    pub fn at(shot: &Shot, frame: f64) -> Option<Self> {
        let mut shot = shot.clone();
        shot.spread(|_| 0.0).ok()?.validate_whole().ok()?;
        shot.sort_keys();
        let SlowSpan { steady: [start, end], speed, .. } = SlowSpan::at(&shot, frame)?;
        let circle = Circle::over(&shot, [start, end]).map(|(_, circle)| circle);
        Some(Self { circle, ..Self::new(start, super::path::tidy(speed), end - start) })
    }

    /// Puts it into a shot whose keys are in order, and whose `bake` this is.
    pub(crate) fn apply(&self, shot: &mut Shot, bake: &Bake) -> Result<()> {
        within(self.frame, shot.frames[0]..=shot.frames[1]).at("frame")?;
        within(self.speed, Self::SPEEDS).at("speed")?;
        within(self.length, 1.0..=limits::FRAMES).at("length")?;
        if let Some(circle) = &self.circle {
            find(shot, &circle.target).and(within(circle.degrees, -36_000.0..=36_000.0).at("degrees")).at("circle")?;
        }
        let old = SlowSpan::at(shot, self.frame).or_else(|| SlowSpan::at(shot, self.frame.round()));
        let (start, shown) = old.map_or((self.frame.round(), self.frame), |old| (old.steady[0], old.steady[0]));
        let contact = Contact::near(shot, bake, self.frame).filter(|_| self.on_contact && old.is_none());
        let moment = contact.map_or_else(|| SceneClock::of(shot).scene_frame(shown), |contact| contact.scene_frame);
        let (camera, length) = (old.and_then(|old| Circle::over(shot, old.steady)), self.length.round());
        slowing::slow_from(shot, old, [start, moment], self.speed, length)?;
        match (&self.circle, camera) {
            (Some(circle), None) => circle.add(shot, bake, [start, start + length]),
            (Some(circle), Some((place, old))) => circle.change(&mut shot.objects[place], &old),
            (None, Some((place, _))) => circling::remove(shot, bake, place, start),
            (None, None) => {}
        }
        Ok(())
    }
}

/// An impact, or the launch of a throw.
#[cfg_attr(not(feature = "editor"), expect(dead_code, reason = "only the editor says which it is"))]
pub(crate) struct Contact {
    pub object: String,
    /// What it hits, unless it is launched.
    pub with: Option<String>,
    pub scene_frame: f64,
}

impl Contact {
    /// The nearest to a frame of the output, if there is one within half a frame.
    pub fn near(shot: &Shot, bake: &Bake, frame: f64) -> Option<Self> {
        let clock = SceneClock::of(shot);
        let [earliest, now, latest] = [-0.5, 0.0, 0.5].map(|step| clock.motion_time(frame + step));
        let motions = bake.objects().map(|object| &object.motion).filter(|motion| !motion.source.real_time);
        let contacts = motions.flat_map(|motion| {
            let impacts = motion.events.iter().filter(|event| event.kind == EventKind::Impact);
            let throws = motion.source.path.iter().zip(&motion.spans).filter(|(it, _)| it.throw().is_some());
            let all = throws.map(|(_, [start, _])| (*start, None)).chain(impacts.map(|it| (it.time, Some(&it.with))));
            all.map(move |(time, with)| (time, &motion.source.name, with))
        });
        let near = contacts.filter(|(time, ..)| (earliest..=latest).contains(time));
        let (time, object, with) = near.min_by(|a, b| (a.0 - now).abs().total_cmp(&(b.0 - now).abs()))?;
        Some(Self { object: object.clone(), with: with.map(|it| it.to_string()), scene_frame: shot.fps.frame(time) })
    }
}

/// Makes a change, and gives how many frames longer that has made the shot.
fn lengthen(shot: &mut Shot, change: impl FnOnce(&mut Shot) -> Result<()>) -> Result<f64> {
    let last = shot.frames[1];
    attempt(shot, change).map(|()| shot.frames[1] - last)
}

/// Slows the scene down from a moment, which stays on its frame. Gives the number of frames that were added.
///
/// It eases in before that frame and out after its length. What follows, with its cuts, moves by whole frames, and
/// markers stay where they are. If the frame is in a slow motion already, that one is changed, with its camera.
///
/// ```
/// use trundle::Shot;
/// use trundle::edit::{self, BulletTime, Circle};
///
/// let mut shot = Shot::example("throw")?;
/// let bake = trundle::bake(&shot)?;
/// let mut slow = BulletTime::new(24.0, 0.05, 48.0);
/// slow.circle = Some(Circle::new("Ball"));
/// edit::bullet_time(&mut shot, &bake, &slow)?;
/// assert_eq!(BulletTime::at(&shot, 40.0), Some(slow));
/// # Ok::<(), trundle::Error>(())
/// ```
pub fn bullet_time(shot: &mut Shot, bake: &Bake, slow: &BulletTime) -> Result<f64> {
    let mut slow = slow.clone();
    slow.circle.iter_mut().for_each(|circle| circle.target = shot.spelling(&circle.target).to_string());
    lengthen(shot, |shot| {
        let bake = bake::rebake(shot, Some(bake))?;
        slow.apply(shot, &bake)
    })
}

/// Takes out the slow motion that a frame of the output is in, with the camera that circles during it.
pub fn remove_slow_motion(shot: &mut Shot, bake: &Bake, frame: f64) -> Result<()> {
    attempt(shot, |shot| {
        let bake = bake::rebake(shot, Some(bake))?;
        remove(shot, &bake, frame)
    })
}

/// The same, for a shot whose keys are in order and whose `bake` this is.
pub(crate) fn remove(shot: &mut Shot, bake: &Bake, frame: f64) -> Result<()> {
    let none = || Error::new(format!("frame {frame} is in no slow motion")).with_remedy("Choose a frame that is slow");
    let span = SlowSpan::at(shot, frame).ok_or_else(none).at("frame")?;
    if let Some((place, _)) = Circle::over(shot, span.steady) {
        circling::remove(shot, bake, place, span.steady[0]);
    }
    slowing::remove(shot, span);
    Ok(())
}

/// Plays some frames of the output at about `speed`, from 0.01 to 1, and eases in and out of that. The shot gets longer.
/// Its cuts keep their moments, and its markers their frames. Gives the number of frames that were added.
pub fn slow_motion(shot: &mut Shot, frames: [f64; 2], speed: f64) -> Result<f64> {
    lengthen(shot, |shot| {
        numbers(&frames).and(within(frames[1] - frames[0], 1.0..=limits::FRAMES)).at("frames")?;
        within(speed, 0.01..=1.0).at("speed")?;
        slowing::slow_between(shot, frames, speed);
        Ok(())
    })
}
