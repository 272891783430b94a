//! Turns a throw into a launch for the solver, and what comes of that into a segment.

use super::aiming::{aim_error, aim_through_air, arrival_place, pace_of};
use super::brief::{Brief, nudge_limits};
use super::handover::Handover;
use super::hit;
use super::throw_checks::{self, Aimed};
use crate::bake::context::BakeContext;
use crate::bake::errors::{cancelled, too_many_steps};
use crate::bake::found_launch::{FoundLaunch, Missed};
use crate::bake::ground::surface_of;
use crate::bake::motion::{BuiltSegment, Motion};
use crate::collider::Identity;
use crate::error::{Error, Locate, Result};
use crate::motion::stepped::{Kinematics, TooManySteps};
use crate::motion::{Event, EventKind, Path, State};
use crate::shot::{BallisticSegment, Body};
use crate::sim::contact::{Material, Nudge};
use crate::sim::direct::{Aim, AimMiss, Pace, RelativeSpin, ThrowAimer, Thrower, Toss};
use crate::sim::record::{Flight, Hit};
use crate::sim::world::{Air, Projectile, Stopped, World, epoch_end_from};
use glam::DVec3;
use std::sync::Arc;

/// How far from the ground, in metres, a camera or a plane comes to rest.
const CLEARANCE: f64 = 0.02;

/// A throw that meets nothing but its ground.
pub(super) fn build(
    context: &BakeContext,
    motion: &Motion,
    throw: &BallisticSegment,
    handover: &Handover,
) -> Result<BuiltSegment> {
    let (mut world, until) = (World::new(1, context.cancel.clone()), epoch_end_from(handover.until));
    let target = throw.target().map(|target| context.target(target, handover.start));
    let mut ready = ReadyThrow::new(context, motion, throw, handover, &mut world, target)?;
    if throw.is_directed() && !motion.is_resuming() {
        let own = |name: &str| (name == motion.source.name).then_some(0);
        let brief = Brief::new(context, motion, throw, &ready, own, handover.until)?;
        let (toss, miss) = brief.solve_alone(&ready.thrower, &ready.given, &world);
        ready.direct(motion, toss, miss.map(|miss| brief.explain(miss)));
    }
    let launched = ready.into_world(&mut world, 0, false);
    if motion.is_resuming() {
        world.keep_in_nets(0, handover.start, motion.sides_hit());
    }
    let flight = world.run(until).and_then(|_| world.take(0, until));
    launched.segment(context, motion, flight.map_err(|stopped| explain(context, stopped))?)
}

/// A throw that is ready to be simulated.
#[derive(Clone)]
pub(in crate::bake) struct ReadyThrow {
    pub thrower: Thrower,
    /// The launch that its segment gives. If that is aimed by way of a route, it is only a first guess.
    pub given: Toss,
    /// The path of what it is aimed at, and what sets the flight to that.
    pub aim: Option<(Arc<Path>, Pace)>,
    launched: Launched,
}

/// What is kept of a throw while it is in a world.
#[derive(Clone)]
pub(in crate::bake) struct Launched {
    found: Option<FoundLaunch>,
    aimed: Option<Aimed>,
    blow: Option<hit::Blow>,
    warnings: Vec<String>,
}

impl ReadyThrow {
    /// `target` is the path of what it is aimed at. The `world` has been run up to its launch.
    pub fn new(
        context: &BakeContext,
        motion: &Motion,
        throw: &BallisticSegment,
        handover: &Handover,
        world: &mut World,
        target: Option<Result<Arc<Path>>>,
    ) -> Result<Self> {
        let (time, arrival) = (handover.start, handover.arrival.unwrap_or_default());
        if let Some(frozen) = motion.resumed_by(motion.spans.len()) {
            let nudges = nudges_of(throw).into_iter().skip(frozen.impacts_of_last_throw(throw.hit.is_some())).collect();
            return Ok(Self::resumed(Arc::new(projectile(context, motion, throw, time)), time, arrival, nudges));
        }
        let (asked, body) =
            (launch_place(motion, throw, handover)?, Arc::new(projectile(context, motion, throw, time)));
        let position = world.clear_place(&body, asked, time);
        let is_ball = matches!(motion.source.body, Body::Ball { .. });
        // A launch is given in its parent's space, and takes that one's speed.
        let parent = motion.space.as_ref().map(|it| (it.clone(), it.to_local(State::resting(asked), time).position));
        let own_spin = throw.has_own_spin().then(|| throw.spin.unwrap_or_default().into());
        let given = Thrower::in_world(parent.as_ref(), time, throw.velocity.unwrap_or_default().into(), own_spin);
        let [top, side] = [throw.topspin, throw.sidespin].map(|rate| rate.filter(|_| is_ball).unwrap_or_default());
        let relative_spin = RelativeSpin { top, side };
        let spin = given.spin.or(arrival.spin).filter(|_| is_ball).unwrap_or_default();
        let pace = throw.aim.as_ref().map(|aim| pace_of(context, motion, &aim.by)).transpose()?;
        let aim = target.transpose().at("to")?.zip(pace);
        let (velocity, aimed) = match aim.as_ref().zip(throw.aim.as_ref()) {
            Some(((target, pace), asked)) => {
                let aimer = ThrowAimer { air: body.air, spin, relative_spin, from: position, start: time, target };
                match aim_through_air(&aimer, *pace) {
                    Ok(Aim { velocity, duration }) => {
                        (velocity, Some(Aimed { time: time + duration, place: target.state(time + duration).position }))
                    }
                    Err(miss) if throw.route.is_empty() || miss == AimMiss::TooSoon => {
                        return Err(aim_error(miss, &asked.by));
                    }
                    Err(_) => (target.state(time).position - position, None),
                }
            }
            None if throw.velocity.is_some() || handover.arrival.is_none() => (given.velocity, None),
            None => (arrival.velocity, None),
        };
        let warnings = Vec::from_iter(throw_checks::lifted_out(motion, [asked, position], time).filter(|_| is_ball));
        let launch = State { position: asked, velocity, spin: Some(spin) };
        let own = motion.space.as_ref().map_or(launch, |space| space.to_local(launch, time));
        let given = Toss {
            velocity: throw.velocity.map_or(own.velocity, Into::into),
            spin: own_spin.or(own.spin).filter(|_| is_ball).unwrap_or_default(),
            nudges: nudges_of(throw).into(),
        };
        let blow = throw.hit.as_ref().map(|_| hit::Blow {
            time,
            arriving: arrival.velocity,
            restitution: body.material.restitution,
        });
        let launched = Launched { found: None, aimed: aimed.filter(|_| !throw.is_directed()), blow, warnings };
        let state = Kinematics { position, velocity, spin: relative_spin.added_to(spin, velocity) };
        let thrower = Thrower { body, time, state, nudges: given.nudges.clone(), parent, relative_spin };
        Ok(Self { thrower, given, aim, launched })
    }

    /// One that carries on from a frozen take. Its launch is in that, so it is not aimed, and is not moved clear of anything.
    fn resumed(
        body: Arc<Projectile>,
        time: f64,
        State { position, velocity, spin }: State,
        nudges: Arc<[Nudge]>,
    ) -> Self {
        let (spin, launched) =
            (spin.unwrap_or_default(), Launched { found: None, aimed: None, blow: None, warnings: Vec::new() });
        let (state, given) = (Kinematics { position, velocity, spin }, Toss { velocity, spin, nudges: nudges.clone() });
        let thrower = Thrower { body, time, state, nudges, parent: None, relative_spin: RelativeSpin::default() };
        Self { thrower, given, aim: None, launched }
    }

    /// The same throw with another launch.
    pub fn tossed(&self, toss: &Toss) -> Self {
        Self { thrower: self.thrower.tossed(toss), ..self.clone() }
    }

    /// Takes the launch that was found for its pins and its route.
    pub fn direct(&mut self, motion: &Motion, toss: Toss, missed: Option<Missed>) {
        let was_sought = toss != self.given || missed.is_some();
        self.thrower = self.thrower.tossed(&toss);
        self.launched.found = Some(FoundLaunch { segment: motion.spans.len(), toss, was_sought, missed });
    }

    /// `number` is the world's for its ball. If it `ends_at_rest`, the world stops when the ball does.
    pub fn into_world(self, world: &mut World, number: usize, ends_at_rest: bool) -> Launched {
        self.thrower.launch(world, number, ends_at_rest);
        self.launched
    }
}

/// One for each impact up to the last that is nudged, within the throw's limits.
fn nudges_of(throw: &BallisticSegment) -> Vec<Nudge> {
    let mut nudges = vec![Nudge::default(); throw.nudges.iter().map(|it| it.impact as usize).max().unwrap_or(0)];
    for saved in &throw.nudges {
        let nudge = Nudge { degrees: saved.degrees, towards: saved.towards.into(), bounce: saved.bounce };
        nudges[saved.impact as usize - 1] = nudge_limits(throw).map_or(nudge, |limits| limits.clamp(nudge));
    }
    nudges
}

impl Launched {
    pub fn segment(mut self, context: &BakeContext, motion: &Motion, flight: Arc<Flight>) -> Result<BuiltSegment> {
        throw_checks::leaves_pool_alone(context, &flight)?;
        self.warnings.extend(self.aimed.and_then(|aimed| throw_checks::blocked(context, motion, &flight, aimed)));
        self.warnings.extend(throw_checks::overlaps(context, motion, &flight));
        let event = |Hit { time, with, speed, normal }: Hit| Event {
            time,
            kind: EventKind::Impact,
            with,
            speed,
            normal: Some(normal),
        };
        let blow = self.blow.map(|blow| blow.event(motion, &flight));
        let events = blow.into_iter().flatten().chain(flight.hits.iter().cloned().map(event)).collect();
        let trajectory = Box::new(flight.clone());
        Ok(BuiltSegment {
            sample_time: None,
            trajectory,
            end: None,
            events,
            flight: Some(flight),
            launch: self.found,
            warnings: self.warnings,
        })
    }
}

fn launch_place(motion: &Motion, throw: &BallisticSegment, handover: &Handover) -> Result<DVec3> {
    let in_world =
        |from: DVec3| motion.space.as_ref().map_or(from, |it| it.at(handover.start).transform.transform_point3(from));
    throw
        .from
        .map(|from| in_world(from.into()))
        .or(handover.arrival.map(|it| arrival_place(motion, it.position)))
        .ok_or_else(|| {
            Error::new("\"from\" is missing, and there is no segment before to take it from").with_remedy("Add it")
        })
}

/// Where a ball waits for its first throw: at its launch place, or else as near as its ground allows.
pub(in crate::bake) fn waiting_place(
    context: &BakeContext,
    motion: &Motion,
    throw: &BallisticSegment,
    handover: &Handover,
) -> Result<DVec3> {
    let body = Arc::new(projectile(context, motion, throw, handover.start));
    Ok(World::new(1, context.cancel.clone()).clear_place(&body, launch_place(motion, throw, handover)?, handover.start))
}

/// Why a throw could not go on.
pub(in crate::bake) fn explain(context: &BakeContext, stopped: Stopped) -> Error {
    match stopped {
        Stopped::TooManySteps { time, .. } => too_many_steps(TooManySteps(time), context.shot.fps)
            .with_remedy("Lower its restitution or its speed, or shorten the shot"),
        Stopped::TooManyProps { time } => Error::overrun(format!(
            "the props have taken more steps than the limit by frame {:.0}",
            context.shot.fps.frame(time)
        ))
        .with_remedy("Use fewer, or shorten the shot"),
        Stopped::Cancelled => cancelled(),
    }
}

fn projectile(context: &BakeContext, motion: &Motion, throw: &BallisticSegment, time: f64) -> Projectile {
    let (radius, mass, spin_response) = match motion.source.body {
        Body::Ball { mass, inertia, .. } => {
            (motion.radius.value(time), mass, inertia.unwrap_or(Body::DEFAULT_INERTIA).recip())
        }
        Body::Camera { .. } | Body::Plane { .. } | Body::Model { .. } | Body::Empty {} => (CLEARANCE, None, 0.0),
    };
    Projectile {
        identity: Identity::new(&motion.source.name, ()),
        air: Air { gravity: context.shot.gravity, drag: throw.drag, lift: throw.lift, wind: throw.wind.into() },
        ground: motion.ground.clone(),
        radius,
        growth: motion.radius.times().last().filter(|last| **last > time).map(|_| motion.radius.clone()),
        mass: mass.unwrap_or(Body::default_mass(radius)),
        spin_response,
        material: Material {
            restitution: throw.restitution.unwrap_or(BallisticSegment::DEFAULT_RESTITUTION),
            softening: throw.softening,
            friction: throw.friction.unwrap_or(BallisticSegment::DEFAULT_FRICTION),
            rolling_friction: throw.rolling_friction.unwrap_or(BallisticSegment::DEFAULT_ROLLING_FRICTION),
            kick: 0.0,
        },
        surface: surface_of(motion.source.surface),
        swings: hit::swings(context, motion, time),
        collides: motion.source.collide,
        props: context.props_met(&motion.source),
    }
}
