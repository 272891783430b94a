//! Aims a throw through the air, and says why that cannot be done.

use crate::bake::context::BakeContext;
use crate::bake::motion::Motion;
use crate::error::{Error, Result};
use crate::shot::{self, AimBy, Segment, Target, ThrowArc};
use crate::sim::direct::{Aim, AimMiss, Pace, ThrowAimer};
use crate::tuning::LEAST_CUT;
use glam::DVec3;

/// For the throw that comes next in a motion.
pub(super) fn pace_of(context: &BakeContext, motion: &Motion, by: &AimBy) -> Result<Pace> {
    let on_frame = |frame: f64| Pace::Arrival(context.shot.fps.seconds(frame));
    Ok(match *by {
        AimBy::Speed(speed, arc) => Pace::Speed(speed, arc == ThrowArc::High),
        AimBy::Apex(apex) => Pace::Apex(apex),
        AimBy::Arrival(frame, _) => on_frame(frame),
        AimBy::Next => {
            let next = motion.source.path.get(motion.spans.len() + 1);
            let (cause, remedy) = match next.map(Segment::first_frame) {
                Some(Some(frame)) => return Ok(on_frame(frame)),
                Some(None) => ("the next segment does not say when it takes over", "Give that a \"frame\""),
                None => ("there is no next segment", "Give the frame on which it arrives"),
            };
            return Err(Error::new(cause).with_remedy(remedy).at("arrive"));
        }
    })
}

/// Where the throw that comes next in a motion starts, when the ball has got to `place`.
///
/// After one that was aimed to arrive there, it is the very target, so that no flight of a rally owes its rounding to
/// the one before.
pub(super) fn arrival_place(motion: &Motion, place: DVec3) -> DVec3 {
    let before = motion.spans.len().checked_sub(1).and_then(|index| motion.source.path[index].throw()?.aim.as_ref());
    match before {
        Some(shot::Aim { to: Target::Point(to), by: AimBy::Next }) if place.distance((*to).into()) < LEAST_CUT => {
            (*to).into()
        }
        _ => place,
    }
}

pub(super) fn aim_through_air(aimer: &ThrowAimer, pace: Pace) -> Result<Aim, AimMiss> {
    match pace {
        Pace::Speed(speed, is_high) => aimer.by_speed(speed, is_high),
        Pace::Apex(apex) => aimer.by_apex(apex),
        Pace::Arrival(time) => aimer.by_arrival(time),
    }
}

pub(super) fn aim_error(miss: AimMiss, by: &AimBy) -> Error {
    // Rounded up, so that typing in the figure from the message works.
    let at_least = |value: f64| (value * 1000.0 - 1e-6).ceil() / 1000.0 + 0.0;
    let (cause, remedy) = match miss {
        AimMiss::TooSlow { least } => {
            ("the target is out of reach", format!("The least speed that reaches it is {} m/s", at_least(least)))
        }
        AimMiss::ApexTooLow { least } => {
            ("the apex is not above the launch and the target", format!("Raise it above {} m", at_least(least)))
        }
        AimMiss::NeverFalls => {
            ("it never falls, so it has no apex", "Aim by speed or by arrival, or give the shot gravity".to_owned())
        }
        AimMiss::TooSoon if matches!(by, AimBy::Arrival(_, Some(_))) => (
            "it must arrive after it is launched, and its marker shows no later moment of the scene",
            "Move the marker later, and past any hold in the warp".to_owned(),
        ),
        AimMiss::TooSoon => ("it must arrive after it is launched", "Choose a later frame".to_owned()),
        AimMiss::TooMuchDrag => {
            ("no throw gets there through this much drag", "Lower the drag, or bring the target nearer".to_owned())
        }
    };
    Error::unsolvable(cause).with_remedy(remedy).at(by.field())
}
