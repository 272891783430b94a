//! Adding a hit to a ball's path.

use super::by_name::{attempt, bake_of, find};
use super::path::tidy;
use crate::bake::{self, Bake, BakedObject};
use crate::error::{Error, Locate, Result};
use crate::readable::round_to;
use crate::shot::check::numbers;
use crate::shot::{Aim, AimBy, BallisticSegment, Hit, MarkerLink, RouteStep, Segment, Shot, Target, ThrowArc};
use glam::DVec3;

/// A ball lands after this share of the time to the next marker, so that it has risen again by then.
const LANDING_SHARE: f64 = 0.68;
/// A flight to a place in the air, with no marker to go by, lasts at least as long as one of this many metres.
const KEEP_UP: f64 = 5.0;
/// A flight that is blocked is tried this many times as long, and so higher.
const LOBS: [f64; 6] = [1.0, 1.1, 1.2, 1.4, 1.7, 2.2];

/// Has a `bat` hit a `ball` on the scene's `frame`, wherever that then is, and send it `to` a place for its centre.
///
/// The bat is a set or an object, and is keyed so that its face meets the ball and swings through. If a marker is on
/// that frame, the hit keeps to it. The flight before is aimed at the hit by way of what it met, so that the hit can be
/// moved later. If another segment follows, the ball goes on to that by way of whatever is at `to`. Otherwise it
/// lands there in time to rise again for the next marker, or gets there on that marker if `to` is in the air.
///
/// ```
/// use trundle::shot::Set;
/// use trundle::{Shot, edit};
///
/// let mut shot = Shot::example("throw")?;
/// let mut bat = Set::cuboid("Bat", [0.05, 1.0, 1.0]);
/// bat.position = [0.0, 0.0, 9.0];
/// shot.sets.push(bat);
/// let bake = trundle::bake(&shot)?;
/// edit::add_hit(&mut shot, &bake, "Ball", "Bat", 20.0, [-6.0, 0.5, 0.0])?;
/// assert!(bake.update(&shot)?.impacts().iter().any(|impact| impact.with == "Bat" && impact.frame == 20.0));
/// # Ok::<(), trundle::Error>(())
/// ```
pub fn add_hit(shot: &mut Shot, bake: &Bake, ball: &str, bat: &str, frame: f64, to: impl Into<[f64; 3]>) -> Result<()> {
    let (ball, bat, to) = (&*shot.spelling(ball), shot.spelling(bat), to.into());
    attempt(shot, |shot| {
        numbers(&[frame]).at("frame").and(numbers(&to).at("to"))?;
        let (object, bake) = (find(shot, ball)?, bake_of(shot, bake, ball)?);
        let baked = bake.unwarped(ball).ok_or_else(|| Error::new("it could not be baked").of(ball))?;
        let (mut path, time) = (object.path.clone(), shot.fps.seconds(frame));
        let index = baked.motion.spans.partition_point(|[start, _]| *start < time - 1e-9);
        let is_replaced = baked.motion.spans.get(index).is_some_and(|[start, _]| *start < time + 1e-9);
        let like = path[..index + usize::from(is_replaced)].iter().rev().chain(&path).find_map(Segment::throw);
        let from = (index == 0).then(|| super::locator::local_state(baked, time).position.into());
        let throw = BallisticSegment {
            frame: Some(frame),
            marker: marker_on(shot, &bake, frame),
            from,
            hit: Some(Hit::new(&bat)),
            ..physics_of(like)
        };
        let throw = match path.get(index).and_then(Segment::throw).filter(|_| is_replaced) {
            Some(old) => BallisticSegment { from: old.from, name: old.name.clone(), ..throw },
            None => throw,
        };
        let next = index + usize::from(is_replaced);
        path.splice(index..next, [Segment::Ballistic(throw.clone())]);
        let with_path = |path: &[Segment]| {
            let mut tried = shot.clone();
            tried.object_mut(ball).into_iter().for_each(|object| object.path = path.into());
            tried.validate().map(|()| tried)
        };
        // The bat may have been left lying in the ball's way, and will not be there once it is keyed.
        let mut before = baked.motion.impacts_of(index.saturating_sub(1));
        let is_in_the_way = before.any(|it| it.time < time && shot.parts_of(&bat).any(|part| part == &*it.with));
        let cleared =
            (is_in_the_way && !is_replaced).then(|| bake::rebake(&with_path(&path)?, Some(&bake))).transpose()?;
        let arriving = cleared.as_ref().and_then(|it| it.unwarped(ball)).unwrap_or(baked);
        let flights = flights(shot, &bake, baked, &throw, (arriving.motion.path.state(time).position, to.into()), next);

        // The first that bakes with no fault is taken, and else the first of all.
        let arrivals =
            aimed_at_hit(shot, arriving, index, frame).filter(|_| !is_replaced).into_iter().map(Some).chain([None]);
        let tries = arrivals.flat_map(|arrival| flights.iter().map(move |flight| (arrival.clone(), flight.clone())));
        let mut first = None;
        for (arrival, flight) in tries {
            let mut path = path.clone();
            arrival.into_iter().for_each(|arrival| path[index - 1] = Segment::Ballistic(arrival));
            path[index] = Segment::Ballistic(flight);
            let tried = with_path(&path)?;
            let result = bake::rebake(&tried, Some(&bake))?;
            let failure = result.failures.iter().find(|failure| failure.object == ball).map(|it| it.error.clone());
            let is_clean = failure.is_none() && result.warnings().len() <= bake.warnings().len();
            let made = failure
                .map_or_else(|| Ok(untimed(result.amended.as_deref().unwrap_or(&tried), &result, ball, index)), Err);
            if is_clean || made.is_ok() && !matches!(first, Some(Ok(_))) || first.is_none() {
                first = Some(made);
            }
            if is_clean {
                break;
            }
        }
        first.transpose().map(|made| made.into_iter().for_each(|made| *shot = made))
    })
}

/// The marker that shows a frame of the scene, if just one has its name.
fn marker_on(shot: &Shot, bake: &Bake, frame: f64) -> Option<MarkerLink> {
    let marker = shot.markers.iter().find(|marker| (bake.scene_frame(marker.frame) - frame).abs() < 1e-4)?;
    (shot.markers.iter().filter(|it| it.name == marker.name).count() == 1).then(|| MarkerLink::new(&marker.name))
}

/// A throw that flies and bounces as another does. Its spin is its own, so that no flight changes the next.
fn physics_of(like: Option<&BallisticSegment>) -> BallisticSegment {
    let mut throw =
        BallisticSegment { topspin: like.and_then(|it| it.topspin).or(Some(0.0)), ..BallisticSegment::default() };
    like.into_iter().for_each(|like| throw.behave_like(like));
    throw
}

/// The throw before a new hit at `index`, aimed to get where it now is on that frame.
fn aimed_at_hit(shot: &Shot, baked: &BakedObject, index: usize, frame: f64) -> Option<BallisticSegment> {
    let (motion, time) = (&baked.motion, shot.fps.seconds(frame));
    let before = motion.source.path.get(index.checked_sub(1)?)?.throw()?;
    let route = motion.impacts_of(index - 1).take_while(|it| it.time < time).map(|it| RouteStep::once(&*it.with));
    let to = Target::Point(motion.path.state(time).position.to_array().map(|metres| round_to(metres, 4)));
    let (route, aim): (Vec<RouteStep>, _) = (route.collect(), Some(Aim::new(to, AimBy::Next)));
    let (velocity, pins, nudges) = Default::default();
    // A ball that has met others, or has all but stopped bouncing, is left as it is.
    let is_simple = route.len() <= 3 && route.iter().all(|step| shot.object(&step.on).is_none());
    (is_simple && motion.path.arrival(time).velocity.y != 0.0).then(|| BallisticSegment {
        aim,
        route,
        velocity,
        pins,
        nudges,
        ..before.clone()
    })
}

/// Ways for a `throw` to go between two places. `next` is the place in the path of the segment that will follow it.
fn flights(
    shot: &Shot,
    bake: &Bake,
    baked: &BakedObject,
    throw: &BallisticSegment,
    (from, to): (DVec3, DVec3),
    next: usize,
) -> Vec<BallisticSegment> {
    let (motion, frame) = (&baked.motion, throw.frame.unwrap_or_default());
    let aimed = |to: DVec3, by, route| {
        let aim = Some(Aim::new(Target::Point(to.to_array().map(|metres| round_to(metres, 4))), by));
        BallisticSegment { aim, route, ..throw.clone() }
    };
    let time = shot.fps.seconds(frame);
    let is_touching = |(nearest, _): (crate::collider::Nearest, _)| nearest.distance < 1.1 * motion.radius.value(time);
    // A ball that is sent back to where it is goes straight up, whatever is beside it there.
    let is_touching =
        from.distance(to) > motion.radius.value(time) && motion.ground.nearest_at(to, time).is_some_and(is_touching);
    if let Some(later) = motion.source.path.get(next).and_then(Segment::first_frame) {
        let place = motion.path.state(shot.fps.seconds(later)).position;
        let by_way =
            motion.ground.nearest_name(to, time).filter(|_| is_touching).map(|name| vec![RouteStep::once(name)]);
        return by_way.into_iter().chain([Vec::new()]).map(|route| aimed(place, AimBy::Next, route)).collect();
    }
    let beats = shot.markers.iter().map(|marker| bake.scene_frame(marker.frame) - frame);
    let earlier = motion.source.hits().filter_map(|(index, _)| Some(frame - motion.source.path[index].first_frame()?));
    let nearest = |gaps: &mut dyn Iterator<Item = f64>| gaps.filter(|gap| *gap > 0.5).reduce(f64::min);
    let gap = nearest(&mut { beats }).or_else(|| nearest(&mut { earlier })).filter(|gap| shot.fps.seconds(*gap) < 3.0);
    let easy = shot
        .fps
        .frame((0.8 * from.distance(to).max(if is_touching { 0.0 } else { KEEP_UP }) / shot.gravity.max(1.0)).sqrt());
    let frames = gap.map_or(easy, |gap| if is_touching { LANDING_SHARE * gap } else { gap });
    LOBS.map(|lob| aimed(to, AimBy::Arrival(tidy(frame + frames * lob), None), Vec::new())).into()
}

/// Aims a flight by its apex or its speed in place of its arrival, so that it stays the same when its hit is retimed.
fn untimed(shot: &Shot, bake: &Bake, ball: &str, index: usize) -> Shot {
    let mut shot = shot.clone();
    let throw = shot.object_mut(ball).and_then(|object| object.path[index].throw_mut());
    if let Some((Aim { by: by @ AimBy::Arrival(..), .. }, baked)) =
        throw.and_then(|it| it.aim.as_mut()).zip(bake.unwarped(ball))
    {
        let (path, [start, end]) = (&baked.motion.path, baked.motion.spans[index]);
        let landing = baked.motion.impacts_of(index).next().map_or(end, |it| it.time);
        let top = crate::motion::top(|time| path.velocity(time), [start, landing]);
        *by = match (0.1..0.9).contains(&((top - start) / (landing - start))) {
            true => AimBy::Apex(round_to(path.state(top).position.y, 5)),
            false => AimBy::Speed(round_to(path.velocity(start).length() + 1e-5, 5), ThrowArc::Low),
        };
    }
    shot
}
