//! The pins of a throw whose launch is frozen. No search can meet them, so they are only checked.

use super::FrozenStart;
use crate::bake::context::BakeContext;
use crate::bake::motion::Motion;
use crate::bake::segments::route_of;
use crate::motion::top;
use crate::readable::length_text;
use crate::shot::{Pin, PinKind};
use crate::tuning::GOAL_ACCURACY;

/// A warning if it leaves its route, or else for the first of its own pins that is missed. `motion` ends with the throw.
pub(super) fn missed(context: &BakeContext, motion: &Motion, frozen: &FrozenStart) -> Option<String> {
    let (fps, path) = (context.shot.fps, &motion.path);
    let (throw, impacts) = (motion.source.path[frozen.segment].throw()?, || motion.impacts_of(frozen.segment));
    let bounce =
        |count: u32| count.checked_sub(1).map_or(Some(frozen.began), |it| Some(impacts().nth(it as usize)?.time));
    let (name, route) = (&motion.source.name, route_of(throw).progress(impacts().map(|it| &*it.with)));
    if let Some((step, instead)) = throw.route.get(route.firsts.len()).zip(impacts().nth(route.kept)) {
        return Some(format!(
            "\"{name}\" hits \"{}\" where its route has \"{}\", as its launch is frozen. Unfreeze the shot to keep that, or free the route",
            instead.with, step.on
        ));
    }
    let warning = |pin: &Pin| {
        let time = match pin.kind {
            PinKind::Frame => fps.seconds(pin.frame?),
            PinKind::Bounce(count) => bounce(count)?,
            PinKind::Impact => impacts().find(|it| Some(&*it.with) == pin.on.as_deref())?.time,
            PinKind::Apex(count) => top(|time| path.velocity(time), [bounce(count.saturating_sub(1))?, bounce(count)?]),
            PinKind::Rest => path.end(),
        };
        let place = path.state(time).position;
        let miss =
            glam::DVec3::from([0, 1, 2].map(|axis| pin.position[axis].map_or(0.0, |it| it - place[axis]))).length();
        (miss > pin.slack + 2.0 * GOAL_ACCURACY && fps.frame(time) <= context.frames[1]).then(|| {
            let (pin, miss) = (pin.description(), length_text(miss));
            format!("\"{name}\" misses {pin} by {miss}, as its launch is frozen. Unfreeze the shot to meet it, or free the pin")
        })
    };
    throw.pins.iter().filter(|pin| pin.ball.is_none()).find_map(warning)
}
