//! Writes down what a throw hits, so that a change to its pins cannot change that, and keeps that in step with edits.

use crate::bake::{Bake, BakedObject, route_of};
use crate::limits;
use crate::motion::Event;
use crate::shot::{AimBy, BallisticSegment, Object, PinKind, RouteStep, Segment, Shot};

/// An impact that is softer than this share of a throw's hardest is not worth keeping for its own sake.
const SOFT: f64 = 0.15;

/// The route that a baked throw takes, for it to have these pins. It keeps at least its first `least` impacts.
///
/// Impacts are counted exactly as far as a pin counts them. After that any number in a row will do, and what the
/// ball ends by bouncing on is left out.
pub(crate) fn route_taken(
    shot: &Shot,
    baked: &BakedObject,
    segment: usize,
    throw: &BallisticSegment,
    least: usize,
) -> Vec<RouteStep> {
    let impacts: Vec<&Event> = baked.motion.impacts_of(segment).take(limits::DIRECTED_IMPACTS).collect();
    let own = || throw.pins.iter().filter(|pin| pin.ball.is_none());
    let counted =
        own().map(|pin| if let PinKind::Bounce(count) | PinKind::Apex(count) = pin.kind { count as usize } else { 0 });
    let counted = counted.max().unwrap_or(0).min(impacts.len());
    let hardest = impacts.iter().map(|it| it.speed).fold(0.0, f64::max);
    let by = |frame: f64| impacts.iter().rposition(|it| it.time < shot.fps.seconds(frame) && it.speed > SOFT * hardest);
    let pinned = own().filter_map(|pin| match pin.kind {
        PinKind::Frame => by(pin.frame?),
        PinKind::Impact => impacts.iter().position(|it| Some(&*it.with) == pin.on.as_deref()),
        PinKind::Bounce(_) | PinKind::Apex(_) | PinKind::Rest => None,
    });
    let runs = || impacts.chunk_by(|a, b| a.with == b.with);
    let ending = runs().next_back().filter(|run| run.len() > 2 || &*run[0].with == "floor").map_or(0, <[_]>::len);
    let telling = by(super::path::own_range(shot, Some(&baked.motion.source))[1]).map_or(0, |last| last + 1);
    let kept =
        pinned.map(|last| last + 1).chain([counted, least, telling.min(impacts.len() - ending)]).max().unwrap_or(0);
    let mut route: Vec<RouteStep> = impacts[..counted].iter().map(|it| RouteStep::once(&*it.with)).collect();
    for run in impacts[counted..kept.min(impacts.len())].chunk_by(|a, b| a.with == b.with) {
        match route.last_mut().filter(|last| *last.on == *run[0].with) {
            Some(last) => last.repeats = true,
            None => route.push(RouteStep { on: run[0].with.to_string(), repeats: run.len() > 1 }),
        }
    }
    route
}

/// Gives a route to each throw of `shot` whose pins an edit of `earlier` has set, moved or retimed.
pub(super) fn keep(earlier: &Shot, shot: &mut Shot, bake: &Bake) {
    let is_same = |old: &&Object, new: &Object| old.name == new.name && old.path.len() == new.path.len();
    for place in 0..shot.objects.len() {
        let object = &shot.objects[place];
        let Some(old) = earlier.objects.get(place).filter(|old| is_same(old, object) && object.is_directed()) else {
            continue;
        };
        let Some(baked) = bake.unwarped(&object.name).filter(|it| it.motion.spans.len() == old.path.len()) else {
            continue;
        };
        let written = |(index, (old, new)): (usize, (&Segment, &Segment))| {
            let (old, new) = old.throw().zip(new.throw())?;
            let is_retimed = old.frame != new.frame && new.pins.iter().any(|pin| pin.frame.is_some());
            let asks_anew = is_retimed || new.pins.iter().any(|pin| !old.pins.contains(pin));
            let route = (asks_anew && old.route == new.route && earlier.fps == shot.fps)
                .then(|| needed(shot, baked, index, new))??;
            Some((index, route, new.binding_aim().is_none().then(|| baked.motion.launch_velocity(index)).flatten()))
        };
        let routes: Vec<_> = old.path.iter().zip(&object.path).enumerate().filter_map(written).collect();
        for (index, route, velocity) in routes {
            let Some(throw) = shot.objects[place].path[index].throw_mut() else { continue };
            // Its aim was only where the search starts, and by way of a route it would mean another launch.
            if let Some(velocity) = velocity.filter(|_| throw.aim.is_some()) {
                throw.set_velocity(velocity.into());
            }
            throw.route = route;
        }
    }
}

/// A route for a throw, unless the one that it has holds all of its pins, or it is not baked as it was asked to be.
fn needed(shot: &Shot, baked: &BakedObject, segment: usize, throw: &BallisticSegment) -> Option<Vec<RouteStep>> {
    let (motion, exact) = (&baked.motion, throw.route.iter().take_while(|step| !step.repeats).count());
    let last = motion.source.path[segment].throw()?;
    // Each moment of a drag keeps the route of the one before.
    if last.route != throw.route && !last.route.is_empty() {
        return Some(last.route.clone());
    }
    let counts_more = |kind: PinKind| matches!(kind, PinKind::Bounce(count) if count as usize > exact + 1);
    let is_enough =
        !throw.route.is_empty() && !throw.pins.iter().any(|pin| pin.ball.is_none() && counts_more(pin.kind));
    let progress = route_of(throw).progress(motion.impacts_of(segment).map(|it| &*it.with));
    let is_kept =
        progress.firsts.len() == throw.route.len() && motion.frozen.as_ref().is_none_or(|it| it.is_before(segment));
    let least = progress.firsts.last().map_or(0, |last| last + 1);
    (is_kept && !is_enough).then(|| route_taken(shot, baked, segment, throw, least)).filter(|route| !route.is_empty())
}

/// When the last timed impact of a throw is put on another frame, the segments that only go on with its flight keep
/// their distance from that. Otherwise they would cut its route short.
pub(super) fn carry_later_segments(earlier: &Shot, shot: &mut Shot, bake: &Bake) {
    let goes_on = |it: &BallisticSegment| {
        it.from.is_none()
            && it.velocity.is_none()
            && it.aim.is_none()
            && it.hit.is_none()
            && it.marker.is_none()
            && !it.is_directed()
    };
    for (old, object) in earlier.objects.iter().zip(&mut shot.objects).filter(|(old, new)| old.name == new.name) {
        let lengths = |baked: &&BakedObject| [old.path.len(), baked.motion.spans.len()] == [object.path.len(); 2];
        let Some(baked) = bake.unwarped(&object.name).filter(lengths) else { continue };
        for index in 0..object.path.len() {
            let count = object.path[index + 1..].iter().take_while(|it| it.throw().is_some_and(goes_on)).count();
            let later = index + 1..index + 1 + count;
            let is_alone = object.path[later.clone()] == old.path[later.clone()];
            let shift = (count > 0 && is_alone)
                .then(|| retiming(&old.path[index], &object.path[index], baked, index, bake))
                .flatten();
            let frames = later.clone().map(|it| Some(baked.motion.source.path[it].first_frame()? + shift?));
            let Some(frames) = frames.collect::<Option<Vec<f64>>>() else { continue };
            let launch = object.path[index].first_frame().unwrap_or(f64::MIN);
            let end = object.path.get(later.end).and_then(Segment::first_frame).unwrap_or(f64::MAX);
            if frames.iter().all(|frame| launch < *frame && *frame < end) {
                let throws = object.path[later].iter_mut().filter_map(Segment::throw_mut);
                throws.zip(frames).for_each(|(throw, frame)| throw.frame = Some(frame));
            }
        }
    }
}

/// The whole frames by which an edit puts a throw's last timed impact later than it is baked.
fn retiming(old: &Segment, new: &Segment, baked: &BakedObject, segment: usize, bake: &Bake) -> Option<f64> {
    let (old, new) = old.throw().zip(new.throw()).filter(|(old, new)| old.frame == new.frame)?;
    let timed = new.pins.iter().filter_map(|pin| Some((pin, pin.frame?)));
    let (pin, frame) = timed.max_by(|a, b| a.1.total_cmp(&b.1))?;
    let PinKind::Bounce(count) = pin.kind else { return None };
    let pinned =
        |throw: &BallisticSegment| throw.pins.iter().find(|it| it.kind == pin.kind && it.ball.is_none())?.frame;
    let impact = || Some(bake.fps.frame(baked.motion.impacts_of(segment).nth((count as usize).checked_sub(1)?)?.time));
    let was = pinned(baked.motion.source.path[segment].throw()?).or_else(impact)?;
    (pin.ball.is_none() && pinned(old) != Some(frame)).then_some((frame - was).round())
}

/// Takes something that has been deleted out of every route, pin and hit. Later bounces keep their pins.
pub(super) fn forget(shot: &mut Shot, name: &str) {
    for throw in shot.objects.iter_mut().flat_map(|object| &mut object.path).filter_map(Segment::throw_mut) {
        let counted: Vec<bool> = throw.route.iter().take_while(|step| !step.repeats).map(|it| it.on == name).collect();
        throw.pins.retain_mut(|pin| match (&pin.ball, &mut pin.kind) {
            (None, PinKind::Bounce(count) | PinKind::Apex(count)) => {
                let is_gone = counted.get((*count as usize).wrapping_sub(1)) == Some(&true);
                *count -= counted.iter().take(*count as usize).filter(|is_gone| **is_gone).count() as u32;
                !is_gone
            }
            _ => true,
        });
        // What came after it was hit only because it was.
        throw.route.truncate(throw.route.iter().position(|step| step.on == name).unwrap_or(usize::MAX));
        throw.pins.retain(|pin| pin.on.as_deref() != Some(name));
        throw.hit.take_if(|hit| hit.bat == name);
    }
}

/// A throw that arrived as the next segment took over arrives on that frame, once an edit has deleted that segment.
pub(super) fn keep_last_arrivals(earlier: &Shot, shot: &mut Shot) {
    for (old, new) in earlier.objects.iter().zip(&mut shot.objects).filter(|(old, new)| old.name == new.name) {
        let frame = old.path.get(new.path.len()).and_then(Segment::first_frame);
        let last = new.path.last_mut().and_then(Segment::throw_mut).and_then(|throw| throw.aim.as_mut());
        if let Some((aim, frame)) = last.filter(|aim| aim.by == AimBy::Next).zip(frame) {
            aim.by = AimBy::Arrival(frame, None);
        }
    }
}
