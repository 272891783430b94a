//! Finds the balls whose places the chosen ones are to take.

use crate::bake::baked::{Bake, Failure};
use crate::error::Error;
use crate::readable::{length_text, round_to};
use crate::shot::Shot;
use crate::tuning::GOAL_ACCURACY;
use glam::DVec3;

/// The shot with each chosen ball in the place of the one that gets there, unless they all are.
pub(super) fn traded(shot: &Shot, bake: &Bake, failures: &mut Vec<Failure>) -> Option<Shot> {
    let (mut traded, mut taken) = (None::<Shot>, Vec::new());
    for (index, ball) in shot.objects.iter().enumerate() {
        let Some((chosen, baked)) = ball.chosen.zip(bake.unwarped(&ball.name)) else { continue };
        let frame = chosen.frame.unwrap_or(bake.clock.scene_frame(shot.frames[1]));
        let like = bake.unwarped.iter().filter(|it| it.motion.source.is_like(ball) && !taken.contains(&&it.name));
        let away = like.map(|it| {
            (it.motion.path.state(shot.fps.seconds(frame)).position.distance(DVec3::from(chosen.position)), it)
        });
        let Some((distance, nearest)) = away.min_by(|a, b| a.0.total_cmp(&b.0)) else { continue };
        if distance > chosen.slack.unwrap_or(4.0 * baked.radius(frame)) {
            let (frame, distance) = (round_to(frame, 2), length_text(distance));
            let besides = if taken.is_empty() { "" } else { ", besides those that are chosen already" };
            let cause =
                format!("no ball of its size gets there{besides}: on frame {frame} the nearest is {distance} away");
            let error = Error::unsolvable(cause);
            let error = error.with_remedy("Choose another place or frame, or give it more slack").at("chosen");
            failures.push(Failure { object: ball.name.clone(), error: shot.blame(index, error) });
            continue;
        }
        taken.push(&nearest.name);
        let place_in = |shot: &Shot, name: &str| shot.objects.iter().position(|it| it.name == name);
        let [own, wanted] = [place_in(traded.as_ref().unwrap_or(shot), &ball.name)?, place_in(shot, &nearest.name)?];
        if own != wanted {
            traded.get_or_insert_with(|| shot.clone()).trade_places([own, wanted]);
        }
    }
    traded
}

/// A failure if a trade has changed where any thrown ball gets to, as it does when one takes something solid along.
pub(super) fn disturbance([shot, traded]: [&Shot; 2], [before, after]: [&Bake; 2]) -> Option<Failure> {
    let frames = shot.objects.iter().filter_map(|ball| ball.chosen?.frame);
    let time = shot.fps.seconds(frames.fold(before.clock.needed_frames()[1], f64::min));
    let end = |bake: &Bake, name: &str| Some(bake.unwarped(name)?.motion.path.state(time).position);
    let pairs = || shot.objects.iter().zip(&traded.objects);
    let mut ends = pairs()
        .filter(|(old, _)| old.is_thrown_ball())
        .filter_map(|(old, new)| end(before, &old.name).zip(end(after, &new.name)));
    ends.find(|(old, new)| old.distance(*new) > GOAL_ACCURACY).filter(|_| !after.is_paused())?;
    let index = pairs().position(|(old, new)| old.chosen.is_some() && old.name != new.name)?;
    let error =
        Error::unsolvable("trading places changes the simulation, as something solid goes with one of the two balls");
    let error = error
        .with_remedy("Turn \"solid\" or \"collide\" off on what they carry, and on what follows them")
        .at("chosen");
    Some(Failure { object: shot.objects[index].name.clone(), error: shot.blame(index, error) })
}
