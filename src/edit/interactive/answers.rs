//! Writes what a search found back into the shot, so that the next search starts there and a saved shot needs none.

use super::pins::{PinSite, ThrowSite, pinned_place};
use crate::bake::{Bake, FoundLaunch, Help};
use crate::error::Error;
use crate::readable::round_to;
use crate::shot::{BallisticSegment, Pin, PinKind, PoolShot, Shot};
use crate::sim::pool::{MissedLeave, Stroke};

/// What a drag asks of a search.
#[derive(Clone, Debug)]
pub(crate) enum Steered {
    /// The last pin of this throw.
    Pin(ThrowSite),
    /// The leave of a table's shot.
    Leave(String, usize),
}

fn launches(bake: &Bake) -> impl Iterator<Item = (ThrowSite, &FoundLaunch)> {
    bake.unwarped.iter().flat_map(|baked| {
        let site = |found: &FoundLaunch| ThrowSite { object: baked.name.clone(), segment: found.segment };
        baked.motion.launches.iter().map(move |found| (site(found), found))
    })
}

fn strike_with(played: &mut PoolShot, stroke: Stroke) {
    (played.speed, played.tip) = (Some(stroke.speed), stroke.tip.into());
}

/// Each stroke that meets its leave, with its table's name and its place among that one's shots.
fn strokes(bake: &Bake) -> impl Iterator<Item = (&str, usize, Stroke)> {
    bake.tables().flat_map(|table| {
        let shots = table.source().shots.iter().enumerate();
        let met = shots.filter(|(index, played)| played.leave.is_some() && table.missed_leave(*index).is_none());
        met.filter_map(|(index, _)| Some((table.source().name.as_str(), index, table.stroke(index).ok()??)))
    })
}

fn pool_shot<'a>(shot: &'a mut Shot, table: &str, index: usize) -> Option<&'a mut PoolShot> {
    shot.table_mut(table)?.shots.get_mut(index)
}

/// Whether a shot has anything that is sought.
pub(crate) fn has_goals(shot: &Shot) -> bool {
    let mut throws = shot.objects.iter().flat_map(|object| &object.path).filter_map(|segment| segment.throw());
    throws.any(|throw| throw.is_directed() || throw.hit.is_some())
        || shot.objects.iter().any(|object| object.chosen.is_some())
        || shot.tables.iter().flat_map(|it| &it.shots).any(|it| it.leave.is_some())
}

/// Gives each throw and stroke the answer that met its goals in `bake`, which is of this shot. The motion stays the same.
pub(crate) fn write_back(shot: &mut Shot, bake: &Bake) {
    bake.write_amendments(shot);
    for (site, found) in launches(bake).filter(|(_, found)| found.was_sought && found.missed.is_none()) {
        site.get_mut(shot).into_iter().for_each(|throw| found.write_into(throw));
    }
    for (table, index, stroke) in strokes(bake) {
        pool_shot(shot, table, index).into_iter().for_each(|played| strike_with(played, stroke));
    }
}

/// Starts each search in one moment of a drag from the last answer, unless the drag changes that launch itself.
///
/// `shot` is an edit of `base`, and `bake` is of an earlier moment.
pub(crate) fn carry_on(base: &Shot, shot: &mut Shot, bake: &Bake) {
    for (site, found) in launches(bake) {
        let Some((old, throw)) = site.get(base).zip(site.get_mut(shot)) else { continue };
        let is_traded = bake.amended.is_some() && base.objects.iter().any(|object| object.chosen.is_some());
        if !throw.is_directed() || old.launch_settings() != throw.launch_settings() || is_traded {
            continue;
        }
        // A miss may lie anywhere, so the launch that it was sought from is kept.
        let tried = bake.unwarped(&site.object).and_then(|baked| baked.motion.source.path[site.segment].throw());
        match tried.filter(|_| found.missed.as_ref().is_some_and(|it| !it.is_unfinished || it.nearest.is_none())) {
            Some(BallisticSegment { velocity: Some(velocity), spin, nudges, .. }) => {
                throw.set_velocity(*velocity);
                (throw.spin, throw.nudges) = (*spin, nudges.clone());
            }
            Some(_) => {}
            None => found.write_into(throw),
        }
    }
    for (table, index, stroke) in strokes(bake) {
        let old = base.table(table).and_then(|table| table.shots.get(index));
        let is_kept = |it: &&mut PoolShot| {
            it.leave.is_some() && old.is_some_and(|old| (old.speed, old.tip) == (it.speed, it.tip))
        };
        pool_shot(shot, table, index).filter(is_kept).into_iter().for_each(|played| strike_with(played, stroke));
    }
}

/// Why a drag had to give way.
pub(crate) struct HeldBack {
    pub error: Error,
    /// What a pin's drag asked for, and what might allow that.
    pub asked: Option<(Asked, Help)>,
}

/// A pin as a drag asked for it.
#[derive(Clone)]
pub(crate) struct Asked {
    pub site: ThrowSite,
    pin: Pin,
}

impl Asked {
    /// Asks for it again, of a throw that is changed in some way.
    pub fn again(self, shot: &mut Shot, change: impl FnOnce(&mut BallisticSegment)) {
        PinSite::of(self.site.clone(), &self.pin).change(shot, |pin| *pin = self.pin);
        if let Some(throw) = self.site.get_mut(shot) {
            change(throw);
        }
    }
}

/// After a drag that asked for too much, asks for the nearest that was found instead.
pub(crate) fn give_way(shot: &mut Shot, bake: &Bake, steered: &Steered) -> Option<HeldBack> {
    match steered {
        Steered::Pin(site) => {
            let (_, found) = launches(bake).find(|(own, _)| own == site)?;
            let (throw, missed) = (site.get_mut(shot)?, found.missed.as_ref()?);
            let (place, frame) =
                missed.nearest.filter(|_| missed.pin.is_some_and(|pin| pin + 1 == throw.pins.len()))?;
            let pin = throw.pins.last_mut()?;
            let asked = Some((Asked { site: site.clone(), pin: pin.clone() }, missed.help));
            pin.position = std::array::from_fn(|axis| pin.position[axis].and(pinned_place(place)[axis]));
            pin.frame = pin.frame.map(|asked| match pin.kind {
                PinKind::Frame => asked,
                PinKind::Rest => asked.max((frame + 0.02).ceil()),
                PinKind::Bounce(_) | PinKind::Impact | PinKind::Apex(_) if (frame - asked).abs() <= 0.01 => asked,
                PinKind::Bounce(_) | PinKind::Impact | PinKind::Apex(_) => round_to(frame, 2),
            });
            found.write_into(throw);
            Some(HeldBack { error: missed.error.clone(), asked })
        }
        Steered::Leave(name, index) => {
            let table = bake.tables().find(|table| table.source().name == *name)?;
            let played = pool_shot(shot, name, *index)?;
            let MissedLeave::Stops(place) = table.missed_leave(*index)? else { return None };
            strike_with(played, table.stroke(*index).ok()??);
            played.leave = Some(place.to_array().map(|metres| round_to(metres, 3)));
            Some(HeldBack { error: table.fault(*index)?, asked: None })
        }
    }
}
