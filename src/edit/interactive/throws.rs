//! The ways to aim a throw, and changing from one to another.

use super::templates::rounded;
use crate::edit::locator::{Locator, local_state};
use crate::edit::path::frames_of;
use crate::readable::round_to;
use crate::shot::{BallKind, BallisticSegment, Body, Ground, Object, Shot, ThrowArc};
use glam::DVec3;

/// What a throw is given, from which its launch is worked out.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum AimBy {
    Momentum,
    Velocity,
    Speed,
    Apex,
    Arrival,
}

pub(crate) fn aim_of(throw: &BallisticSegment) -> AimBy {
    match throw {
        BallisticSegment { velocity: Some(_), .. } => AimBy::Velocity,
        BallisticSegment { speed: Some(_), .. } => AimBy::Speed,
        BallisticSegment { apex: Some(_), .. } => AimBy::Apex,
        BallisticSegment { arrive: Some(_), .. } => AimBy::Arrival,
        _ => AimBy::Momentum,
    }
}

/// Aims in another way, keeping as much of the present flight as that allows.
pub(crate) fn change_aim(shot: &Shot, locator: &Locator, index: usize, throw: &mut BallisticSegment, aim: AimBy) {
    let [frame, _] = frames_of(locator.object, index);
    let launch = locator.launch(index, throw);
    let velocity = locator.baked.map(|baked| baked.velocity(frame)).filter(|velocity| velocity.length() > 0.1);
    let fresh =
        crate::edit::templates::lob(frame, launch, velocity.unwrap_or_default().with_y(0.0).normalize_or(DVec3::X));
    let velocity = velocity.unwrap_or(DVec3::new(3.0, 6.0, 0.0));
    let own = locator.baked.map(|baked| local_state(baked, shot.fps.seconds(frame)).velocity);
    let own = own.filter(|velocity| velocity.length() > 0.1);
    let to = throw.to.take();
    let top = locator.top(index).map(|top| round_to(top.y, 3)).filter(|top| *top > launch.y + 0.01);
    let (kept, to) = (to.is_some(), to.or(fresh.to));
    (throw.velocity, throw.speed, throw.apex, throw.arrive, throw.arc) = (None, None, None, None, ThrowArc::Low);
    match aim {
        AimBy::Momentum => {}
        AimBy::Velocity => throw.velocity = Some(rounded(own.unwrap_or(velocity)).into()),
        AimBy::Apex => (throw.to, throw.apex) = (to, top.or(fresh.apex)),
        AimBy::Speed => {
            (throw.to, throw.speed) =
                (to, Some((100.0 * velocity.length()).ceil().max(if kept { 0.0 } else { 700.0 }) / 100.0));
            throw.arc = if velocity.y > velocity.with_y(0.0).length() { ThrowArc::High } else { ThrowArc::Low };
        }
        AimBy::Arrival => {
            let flight =
                Some(2.0 * velocity.y / shot.gravity).filter(|flight| (0.1..60.0).contains(flight)).unwrap_or(1.0);
            (throw.to, throw.arrive) = (to, Some((frame + shot.fps.frame(flight)).ceil()));
        }
    }
}

/// Makes a ball that has just become a thrown one collide, and land on everything unless it has a ground of its own.
pub(super) fn meet_the_world(shot: &Shot, ball: &mut Object) {
    ball.collide = !shot.is_unwarped(ball);
    if ball.ground.is_empty() {
        ball.ground.push(Ground::All);
    }
}

/// Gives a new throw the bounce and the drag of the ball that a body is painted as, if it is that ball's size too.
pub(super) fn suit_ball(body: &Body, throw: &mut BallisticSegment) {
    if let Some(kind) = BallKind::of(body) {
        kind.set_throw(throw);
    }
}

/// The spin with which a ball would roll on the level at the speed of its launch. `None` if it is launched with none.
pub(crate) fn rolling_spin(locator: &Locator, index: usize) -> Option<[f64; 3]> {
    let ([frame, _], baked) = (frames_of(locator.object, index), locator.baked?);
    let spin = rounded(DVec3::Y.cross(baked.velocity(frame)) / baked.radius(frame));
    (matches!(locator.object.body, Body::Ball { .. }) && spin != DVec3::ZERO).then(|| spin.into())
}
