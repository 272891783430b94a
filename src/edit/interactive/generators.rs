//! New throws and rigs, the handles that aim a throw, and turning a generator into keys.

use super::selection::Aim;
use super::templates::{self, BodyKind, lob, orbit, rounded};
use super::{curl, throws};
use crate::edit::carry;
use crate::edit::locator::Locator;
use crate::edit::path::{frames_of, own_range, tidy};
use crate::readable::round_to;
use crate::shot::{
    AimBy, BallisticSegment, Body, FollowSegment, FollowSpace, Keyable, LookAt, Object, OrbitSegment, Orient, Segment,
    Set, Shot, Table, Target, TrackProfile,
};
use glam::{DAffine3, DVec3, dvec3};

/// A velocity's handle is where the object would be after this many seconds, with no gravity.
const VELOCITY_REACH: f64 = 0.25;

/// An object that comes with a generator.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Preset {
    ThrownBall,
    RestingBall,
    ChaseCamera,
    OrbitCamera,
}

impl Preset {
    /// A camera is tied to `subject`, or else to the first thing that is not a camera. For a pool ball, an orbit
    /// goes round its table.
    pub fn object(self, shot: &Shot, subject: Option<&Object>) -> Object {
        let range = own_range(shot, None);
        let is_ball = matches!(self, Self::ThrownBall | Self::RestingBall);
        let mut object = templates::object(shot, if is_ball { BodyKind::Ball } else { BodyKind::Camera }, subject);
        let target = match &object.orient {
            Some(Orient::LookAt(LookAt { target, .. })) => target.clone(),
            _ => Target::Point([0.0; 3]),
        };
        let subject = target.name().and_then(|name| shot.object(name));
        let table = subject.and_then(|it| shot.table(it.path.iter().find_map(Segment::table)?));
        if let (Self::OrbitCamera, Some(table)) = (self, table) {
            let (target, length) = (Target::Point(table.position), table.size.unwrap_or(Table::SIZE)[0]);
            object.orient = Some(Orient::look_at(target.clone()));
            object.path = vec![orbit(range, target, dvec3(-0.92, 0.75, 0.63) * length)];
            return object;
        }
        let reach = subject.map_or(1.0, size_of);
        object.path = vec![match (self, target) {
            (Self::ThrownBall, _) => {
                let start = Locator::unbaked(&object, shot.fps).position(range[0]);
                let from = clear_of_sets(shot, &object, start - DVec3::X);
                Segment::Ballistic(BallisticSegment { from: Some(from.into()), ..lob(range[0], from, DVec3::X) })
            }
            (Self::RestingBall, _) => {
                // It is put in the way of a first thrown ball, unless another waits there already.
                let is_waiting =
                    |it: &&Object| matches!(&it.path[..], [Segment::Ballistic(throw)] if throws::is_unaimed(throw));
                let waiting = shot.objects.iter().filter(is_waiting).count() as f64;
                let place = dvec3(2.0 + 2.0 * Body::DEFAULT_RADIUS * waiting, Body::DEFAULT_RADIUS, 0.0);
                Segment::Ballistic(at_rest(range[0], clear_of_sets(shot, &object, place)))
            }
            (Self::ChaseCamera, Target::Object(name)) => {
                // In a tube it can only go where its ball has been. Elsewhere it swings gently round behind.
                let is_tube = |set: &Set| set.shape.track().is_some_and(|track| track.profile == TrackProfile::Tube);
                let is_piped = |it: &Object| shot.sets.iter().any(|set| is_tube(set) && it.is_grounded_on(set));
                Segment::Follow(if subject.is_some_and(is_piped) {
                    FollowSegment { delay: shot.fps.frame(0.25).round(), ..FollowSegment::new(name, [0.0; 3]) }
                } else {
                    let behind = FollowSegment::new(name, rounded(dvec3(0.0, 1.8, -5.0) * reach));
                    FollowSegment { space: FollowSpace::Heading, lag: 0.3, turn_rate: Some(90.0), ..behind }
                })
            }
            (_, target) => orbit(range, target, dvec3(0.0, 2.0, 6.0) * reach),
        }];
        object
    }
}

/// Moves a new object over the floor, with all of its motion. A ball that would then start inside a set starts on it.
pub(crate) fn shift_new(shot: &Shot, object: &mut Object, by: DVec3) {
    let shift = |object: &mut Object, by: DVec3| {
        carry::carry_aims(object, &DAffine3::from_translation(by), shot.fps);
        carry::carry_own(object, &DAffine3::from_translation(by), shot.fps);
    };
    shift(object, by);
    if let Some(from) = object.path.first().and_then(|first| first.throw()?.from).map(DVec3::from) {
        let clear = clear_of_sets(shot, object, from.with_y(Body::DEFAULT_RADIUS));
        shift(object, clear - from);
    }
}

/// `place`, or the top of whatever a new ball would be inside there.
fn clear_of_sets(shot: &Shot, ball: &Object, place: DVec3) -> DVec3 {
    if shot.sets.is_empty() && shot.tables.is_empty() {
        return place;
    }
    let carries = |name: &str| shot.sets.iter().any(|set| shot.ancestry(&set.name).any(|it| it == name));
    let mut trial = Shot { cuts: Vec::new(), warp: Vec::new(), frozen: None, ..shot.clone() };
    trial.objects.retain(|object| carries(&object.name));
    trial.tables.iter_mut().for_each(|table| table.shots.clear());
    trial.objects.push(Object { path: vec![templates::keys(&shot.frames[..1], &[place])], ..ball.clone() });
    let rest = crate::bake::rebake(&trial, None).ok().and_then(|bake| {
        let baked = bake.unwarped(&ball.name)?;
        let column = baked.motion.ground.column(place, baked.radius(shot.frames[0]), shot.fps.seconds(shot.frames[0]));
        Some(column.nearest(place.y)?.height)
    });
    place.with_y(tidy(rest.unwrap_or(place.y).max(place.y)))
}

/// A throw with no aim. It falls from `place`, or waits there to be hit.
pub(super) fn at_rest(frame: f64, place: DVec3) -> BallisticSegment {
    BallisticSegment {
        frame: Some(frame),
        from: Some(place.to_array().map(tidy)),
        rolling_friction: Some(templates::ROLLING_FRICTION),
        ..BallisticSegment::default()
    }
}

/// A ball whose whole path is to wait on the ground under where it is on `frame`. It keeps the bounce of its first throw.
pub(crate) fn put_down(shot: &Shot, ball: &Locator, frame: f64) -> Object {
    let (place, start) = (ball.position(frame), own_range(shot, Some(ball.object))[0]);
    let rest = ball.baked.and_then(|baked| {
        let column = baked.motion.ground.column(place, baked.radius(frame), shot.fps.seconds(start));
        column.settle(place.y).or_else(|| column.nearest(place.y))
    });
    let place = rest.map_or(place, |rest| place.with_y(rest.height));
    let mut throw = at_rest(start, ball.to_world(start).inverse().transform_point3(place));
    throws::suit_ball(ball.object, 0, &mut throw);
    let mut resting = Object { path: vec![Segment::Ballistic(throw)], ..ball.object.clone() };
    throws::meet_the_world(shot, &mut resting);
    resting
}

/// About how far across something is, in metres, but no less than a camera can usefully frame.
fn size_of(object: &Object) -> f64 {
    match &object.body {
        Body::Ball { radius: Keyable::Fixed(radius), .. } => (2.0 * radius).max(0.2),
        Body::Plane { length } => *length,
        Body::Ball { .. } | Body::Camera { .. } | Body::Model { .. } | Body::Empty {} => 1.0,
    }
}

/// Whether a segment is worked out, rather than drawn.
pub(crate) fn is_generator(segment: &Segment) -> bool {
    segment.frames().is_none()
}

impl Locator<'_> {
    /// Where a throw starts, even if it cannot be baked.
    pub fn launch(&self, index: usize, throw: &BallisticSegment) -> DVec3 {
        let frame = self.start_of(index);
        let own = throw.from.map_or_else(|| self.on_segment(index.saturating_sub(1), frame), DVec3::from);
        self.to_world(frame).transform_point3(own)
    }

    /// The frame on which a segment takes over.
    pub(super) fn start_of(&self, index: usize) -> f64 {
        let baked = || Some(self.fps.frame(self.baked?.motion.spans.get(index)?[0]));
        Some(frames_of(self.object, index)[0]).filter(|frame| *frame > f64::MIN).or_else(baked).unwrap_or_default()
    }

    /// The highest point of a throw, before it first meets the ground.
    pub fn top(&self, index: usize) -> Option<DVec3> {
        let motion = &self.baked?.motion;
        let [start, end] = *motion.spans.get(index)?;
        let end =
            motion.events.iter().map(|event| event.time).find(|time| *time > start).map_or(end, |time| time.min(end));
        let top = crate::motion::top(|time| motion.path.velocity(time), [start, end]);
        Some(motion.path.state(top).position)
    }

    pub(super) fn aim(&self, index: usize, aim: Aim) -> Option<DVec3> {
        let point = |target: &Target| if let Target::Point(point) = target { Some(DVec3::from(*point)) } else { None };
        match (self.object.path.get(index)?, aim) {
            (Segment::Orbit(orbit), Aim::Target) => point(&orbit.target),
            (Segment::Ballistic(throw), Aim::Target) => point(throw.target()?),
            (Segment::Ballistic(throw), Aim::Launch) => throw.from.map(|_| self.launch(index, throw)),
            (Segment::Ballistic(throw), Aim::Velocity) => Some(
                self.launch(index, throw)
                    + self.to_world(self.start_of(index)).matrix3 * DVec3::from(throw.velocity?) * VELOCITY_REACH,
            ),
            (Segment::Ballistic(throw), Aim::Apex) => {
                let launch = self.launch(index, throw);
                let halfway =
                    || launch.midpoint(throw.target().and_then(point).unwrap_or(launch)).with_y(launch.y + 1.0);
                let top = self.top(index).unwrap_or_else(halfway);
                let asked = throw.aim.as_ref().map(|aim| &aim.by);
                Some(top.with_y(if let Some(AimBy::Apex(apex)) = asked { *apex } else { round_to(top.y, 3) }))
            }
            (Segment::Ballistic(_), Aim::Curl) => Some(self.curl_space(index)?.translation),
            _ => None,
        }
    }
}

/// Moves a handle that was at `from`. Dragging the top of any arc makes it one that is aimed by its apex.
pub(super) fn shift_aim(segment: &mut Segment, aim: Aim, from: DVec3, by: DVec3) {
    let add = |values: &mut [f64; 3], by: DVec3| *values = (DVec3::from(*values) + by).to_array().map(tidy);
    match (segment, aim) {
        (Segment::Orbit(OrbitSegment { target: Target::Point(point), .. }), Aim::Target)
        | (Segment::Ballistic(BallisticSegment { from: Some(point), .. }), Aim::Launch) => add(point, by),
        (Segment::Ballistic(BallisticSegment { velocity: Some(velocity), .. }), Aim::Velocity) => {
            add(velocity, by / VELOCITY_REACH)
        }
        (Segment::Ballistic(throw), Aim::Curl) => curl::curl(throw, by.x),
        (Segment::Ballistic(BallisticSegment { aim: Some(aimed), .. }), _) => match (aim, &mut aimed.to) {
            (Aim::Target, Target::Point(point)) => add(point, by),
            (Aim::Apex, _) if by.y != 0.0 => aimed.by = AimBy::Apex(tidy(from.y + by.y)),
            _ => {}
        },
        _ => {}
    }
}

/// Whether dragging the object itself can move this generator.
pub(super) fn is_movable(segment: &Segment) -> bool {
    match segment {
        Segment::Ballistic(throw) => throw.from.is_some(),
        Segment::Follow(follow) => follow.space == FollowSpace::World && matches!(follow.offset, Target::Point(_)),
        Segment::Orbit(orbit) => match &orbit.target {
            Target::Point(_) => true,
            Target::Keyed(keys) => keys.iter().all(|key| key.object.is_none()),
            Target::Object(_) => false,
        },
        Segment::File(_) => false,
        // A ball on a table has a tool of its own, which keeps it clear of the rest.
        Segment::Pool(_) => false,
        Segment::Keys(_) | Segment::Spline(_) => true,
    }
}

/// Moves a whole generator, if it [`is_movable`].
pub(super) fn shift(segment: &mut Segment, by: DVec3) {
    if !is_movable(segment) {
        return;
    }
    shift_aim(segment, Aim::Launch, DVec3::ZERO, by);
    shift_aim(segment, Aim::Target, DVec3::ZERO, by);
    match segment {
        Segment::Ballistic(throw) => {
            throw.apex_mut().into_iter().for_each(|apex| *apex = tidy(*apex + by.y));
            let own = throw.pins.iter_mut().filter(|pin| pin.ball.is_none());
            own.for_each(|pin| pin.carry(&DAffine3::from_translation(by)));
        }
        Segment::Follow(FollowSegment { offset: Target::Point(offset), .. }) => {
            *offset = (DVec3::from(*offset) + by).to_array().map(tidy)
        }
        Segment::Orbit(OrbitSegment { target: Target::Keyed(keys), .. }) => {
            for (axis, value) in keys.iter_mut().flat_map(|key| key.position.iter_mut().flatten().enumerate()) {
                *value = value.map(|value| tidy(value + by[axis]));
            }
        }
        Segment::Follow(_)
        | Segment::Keys(_)
        | Segment::Spline(_)
        | Segment::Orbit(_)
        | Segment::File(_)
        | Segment::Pool(_) => {}
    }
}
