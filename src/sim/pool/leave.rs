//! Position play: finds the speed and the tip with which a pot leaves the struck ball where it is wanted.

use super::call::{Call, PotMiss};
use super::pot::PotSearch;
use super::route::Route;
use super::route_search::RouteSearch;
use super::stroke::Stroke;
use super::world::World;
use crate::limits;
use crate::sim::search::{Change, Effort, Score, Search, Tried};
use glam::{DVec2, Vec3Swizzles, dvec2};

/// A leave is met within this many metres. The search aims for a tenth of that.
pub(super) const LEAVE_TOLERANCE: f64 = 0.02;
/// The hardest stroke and the furthest tip that are tried, unless the search starts beyond them.
const HARDEST: f64 = 12.0;
const FURTHEST_TIP: f64 = 0.6;
const MOST_EVENTS: usize = 20_000;

/// The stroke that makes a call, and when the struck ball should then have stopped, if that is part of the call.
pub(super) fn stroke_for(
    world: &World,
    ball: usize,
    given: Stroke,
    call: &Call,
    effort: &Effort,
) -> Result<(Stroke, Option<f64>), PotMiss> {
    let pot = |stroke: Stroke| match call.is_direct() {
        true => PotSearch { world, ball, object: call.object, pocket: call.pocket, stroke }.solve(),
        false => RouteSearch { world, route: Route::new(ball, call), stroke }.solve(),
    };
    let Some(leave) = call.leave else { return Ok((pot(given)?, None)) };
    // One unit is a quarter more speed, or a fifth of a radius of tip.
    let changed = |change: &Change| Stroke {
        speed: (given.speed.max(0.1) * libm::exp(change[0] / 4.0)).min(HARDEST.max(given.speed)),
        tip: (given.tip + dvec2(change[1], change[2]) / 5.0).clamp_length_max(FURTHEST_TIP.max(given.tip.length())),
        ..given
    };
    let work = 300 * (1 + call.via.len() + call.bank.len() + 3 * call.kick.len());
    let problem = |change: &Change| {
        let Ok(stroke) = pot(changed(change)) else { return Score::failed(work) };
        let Rest { place, is_potted, events, .. } = play_out(world, ball, stroke);
        let (offset, scratch) = (place - leave, if is_potted { world.table.half_size.x } else { 0.0 });
        let miss = (offset.length() + scratch) / (0.1 * LEAVE_TOLERANCE);
        Score { errors: vec![offset.x, offset.y, scratch], miss, work: work + events, ..Score::default() }
    };
    let mut best = Tried::new(&problem, [0.0; 6]);
    if !best.is_met() {
        let problem = |change: &Change| {
            effort.add(work);
            if effort.is_stopped() { Score::failed(limits::SEARCH_STEPS) } else { problem(change) }
        };
        let mut search = Search::new(&problem, 1.0).with_share(0.3);
        let near = search.descend(3, best);
        // Any stroke that is near will do, since no other is more the animator's own.
        best = if near.is_met() { near } else { search.scatter(3, near, 0..8) };
    }
    let stroke = pot(changed(&best.change))?;
    Ok((stroke, Some(play_out(world, ball, stroke).time)))
}

struct Rest {
    place: DVec2,
    time: f64,
    is_potted: bool,
    events: usize,
}

/// Where and when the struck ball stops, once every ball has.
fn play_out(world: &World, ball: usize, stroke: Stroke) -> Rest {
    let mut world = world.struck(ball, stroke, |_| true);
    while world.legs.len() < MOST_EVENTS && world.step(f64::INFINITY) {}
    let leg = world.leg(ball);
    let (time, is_potted) = (leg.map_or(world.time, |leg| leg.start), leg.is_none_or(|leg| !leg.is_on_cloth()));
    Rest { place: world.position(ball).xz(), time, is_potted, events: world.legs.len() }
}
