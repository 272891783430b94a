//! Seeded variations on a launch or a stroke, for motion that is too chaotic to pin.

use super::answers;
use super::pins::ThrowSite;
use crate::bake::Bake;
use crate::curve::search::after;
use crate::edit::locator::local_state;
use crate::edit::path::tidy;
use crate::shot::{PoolShot, Shot};
use crate::sim::search::in_ball;
use glam::{DVec2, DVec3, dvec2};

/// What is varied.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Varied {
    Throws(Vec<ThrowSite>),
    /// A table's shot.
    Stroke(String, usize),
}

impl Varied {
    /// The ball that is set moving, or the first of them.
    pub fn ball<'a>(&'a self, shot: &'a Shot) -> Option<&'a str> {
        match self {
            Self::Throws(sites) => Some(&sites.first()?.object),
            Self::Stroke(table, index) => Some(&shot.table(table)?.shots.get(*index)?.ball),
        }
    }

    /// The time from which the motion differs.
    pub fn start(&self, shot: &Shot, bake: &Bake) -> Option<f64> {
        let start = |site: &ThrowSite| Some(bake.unwarped(&site.object)?.motion.spans.get(site.segment)?[0]);
        match self {
            Self::Throws(sites) => sites.iter().filter_map(start).reduce(f64::min),
            Self::Stroke(table, index) => Some(shot.fps.seconds(shot.table(table)?.shots.get(*index)?.frame)),
        }
    }

    /// The variation with this `number`, of a shot and its bake. `spread` is the most that it changes, as a share.
    ///
    /// Pins that are met are kept, and so hold in every variation. One that is missed is let go.
    pub fn variation(&self, shot: &Shot, bake: &Bake, number: usize, spread: f64) -> Shot {
        let mut shot = shot.clone();
        answers::write_back(&mut shot, bake);
        match self {
            Self::Throws(sites) => {
                for (place, site) in sites.iter().enumerate() {
                    let Some((baked, throw)) = bake.unwarped(&site.object).zip(site.get_mut(&mut shot)) else {
                        continue;
                    };
                    let Some([start, _]) = baked.motion.spans.get(site.segment) else { continue };
                    let found = baked.motion.launches.iter().find(|found| found.segment == site.segment);
                    if let Some(missed) = found.and_then(|found| found.missed.as_ref()) {
                        missed.pin.into_iter().for_each(|pin| _ = throw.pins.remove(pin));
                    }
                    // A variation is another way for it to go.
                    throw.route.clear();
                    let velocity = throw.velocity.map_or(local_state(baked, after(*start)).velocity, Into::into);
                    // A prime stride keeps the balls of a heap from all leaning the same way.
                    let nudge = DVec3::from_slice(&in_ball(number + 1009 * place, 3));
                    throw.set_velocity((velocity + nudge * spread * velocity.length().max(1.0)).to_array().map(tidy));
                }
            }
            Self::Stroke(table, index) => {
                let played = shot.table_mut(table).and_then(|table| table.shots.get_mut(*index));
                played.into_iter().for_each(|played| vary_stroke(played, in_ball(number, 4).map(|it| it * spread)));
            }
        }
        shot
    }
}

/// A pot keeps its pocket, so only its speed and its tip are varied.
fn vary_stroke(played: &mut PoolShot, [aside, harder, right, up, ..]: [f64; 6]) {
    played.leave = None;
    played.heading = played.heading.map(|heading| tidy(heading + 10.0 * aside));
    played.velocity = played.velocity.map(|velocity| {
        let velocity = DVec3::from(velocity);
        (velocity * (1.0 + harder) + velocity.cross(DVec3::Y) * aside / 6.0).to_array().map(tidy)
    });
    if let Some(speed) = &mut played.speed {
        *speed = tidy(*speed * (1.0 + harder));
        let tip = DVec2::from(played.tip);
        played.tip = (tip + 2.0 * dvec2(right, up)).clamp_length_max(tip.length().max(0.6)).to_array().map(tidy);
    }
}
