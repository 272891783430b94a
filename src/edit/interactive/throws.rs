//! The ways to aim a throw, and changing from one to another.

use super::templates::rounded;
use crate::edit::locator::{Locator, local_state};
use crate::edit::path::frames_of;
use crate::readable::round_to;
use crate::shot::{Aim, AimBy, BallKind, BallisticSegment, Ground, Object, Segment, Shot, Target, ThrowArc};
use glam::DVec3;

/// The choices for what a throw is given, from which its launch is worked out.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum AimKind {
    Momentum,
    Velocity,
    Speed,
    Apex,
    Arrival,
    Next,
}

pub(crate) fn aim_of(throw: &BallisticSegment) -> AimKind {
    match throw.aim.as_ref().map(|aim| &aim.by) {
        Some(AimBy::Speed(..)) => AimKind::Speed,
        Some(AimBy::Apex(_)) => AimKind::Apex,
        Some(AimBy::Arrival(..)) => AimKind::Arrival,
        Some(AimBy::Next) => AimKind::Next,
        None if throw.velocity.is_some() => AimKind::Velocity,
        None => AimKind::Momentum,
    }
}

/// Whether it only keeps the velocity that it had. As a first segment it then drops, or waits to be hit.
pub(super) fn is_unaimed(throw: &BallisticSegment) -> bool {
    aim_of(throw) == AimKind::Momentum
}

/// Aims in another way, keeping as much of the present flight as that allows.
pub(crate) fn change_aim(shot: &Shot, locator: &Locator, index: usize, throw: &mut BallisticSegment, kind: AimKind) {
    let [frame, _] = frames_of(locator.object, index);
    let launch = locator.launch(index, throw);
    let velocity = locator.baked.map(|baked| baked.velocity(frame)).filter(|velocity| velocity.length() > 0.1);
    let fresh =
        crate::edit::templates::lob(frame, launch, velocity.unwrap_or_default().with_y(0.0).normalize_or(DVec3::X));
    let velocity = velocity.unwrap_or(DVec3::new(3.0, 6.0, 0.0));
    let own = locator.baked.map(|baked| local_state(baked, shot.fps.seconds(frame)).velocity);
    let own = own.filter(|velocity| velocity.length() > 0.1);
    let top = locator.top(index).map(|top| round_to(top.y, 3)).filter(|top| *top > launch.y + 0.01);
    let had_target = throw.aim.is_some();
    let Some(Aim { mut to, .. }) = throw.aim.take().or(fresh.aim) else { return };
    if let Some(next) =
        locator.object.path.get(index + 1).and_then(Segment::first_frame).filter(|_| kind == AimKind::Next)
    {
        to = if had_target { to } else { Target::Point(rounded(locator.position(next)).into()) };
    }
    throw.velocity = (kind == AimKind::Velocity).then(|| rounded(own.unwrap_or(velocity)).into());
    let by = match kind {
        AimKind::Momentum | AimKind::Velocity => return,
        AimKind::Next => AimBy::Next,
        AimKind::Apex => AimBy::Apex(top.unwrap_or(round_to(launch.y + 2.0, 3))),
        AimKind::Speed => {
            let speed = (100.0 * velocity.length()).ceil().max(if had_target { 0.0 } else { 700.0 }) / 100.0;
            AimBy::Speed(speed, if velocity.y > velocity.with_y(0.0).length() { ThrowArc::High } else { ThrowArc::Low })
        }
        AimKind::Arrival => {
            let flight =
                Some(2.0 * velocity.y / shot.gravity).filter(|flight| (0.1..60.0).contains(flight)).unwrap_or(1.0);
            AimBy::Arrival((frame + shot.fps.frame(flight)).ceil(), None)
        }
    };
    throw.aim = Some(Aim { to, by });
}

/// Makes a ball that has just become a thrown one collide, and land on everything unless it has a ground of its own.
pub(super) fn meet_the_world(shot: &Shot, ball: &mut Object) {
    ball.collide = !shot.is_unwarped(ball);
    if ball.ground.is_empty() {
        ball.ground.push(Ground::All);
    }
}

/// Gives a throw that is to go at `index` of a ball's path the physics of the throw before it, or else of the next.
/// A ball's only throw gets those of the kind that it is painted as, if it is that ball's size too.
pub(super) fn suit_ball(ball: &Object, index: usize, throw: &mut BallisticSegment) {
    let (before, after) = ball.path.split_at(index.min(ball.path.len()));
    match before.iter().rev().chain(after).find_map(|segment| segment.throw()) {
        Some(other) => throw.behave_like(other),
        None => BallKind::of(&ball.body).into_iter().for_each(|kind| kind.set_throw(throw)),
    }
}

/// The topspin with which a ball would roll on the level at the speed of its launch. `None` if it is launched with none.
pub(crate) fn rolling_topspin(locator: &Locator, index: usize) -> Option<f64> {
    let (frame, motion) = (locator.start_of(index), &locator.baked?.motion);
    let time = locator.fps.seconds(frame);
    let turns = motion.path.velocity(time).with_y(0.0).length() / (std::f64::consts::TAU * motion.radius.value(time));
    Some(round_to(turns, 8)).filter(|turns| *turns > 0.0)
}
