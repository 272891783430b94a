//! Builds the paths of several thrown balls side by side, in time order, since each can change the others'.

use super::pinned::{Pinning, Pins};
use super::player::{Blamed, Phase, Player, Run, Save};
use super::props::{PropCast, PropRuns};
use super::pushers;
use crate::bake::context::BakeContext;
use crate::bake::motion::Motion;
use crate::bake::path;
use crate::bake::segments::throw::{Launched, ReadyThrow, explain, waiting_place};
use crate::bake::segments::{self, Handover};
use crate::collider::Collider;
use crate::error::Result;
use crate::limits;
use crate::motion::{Path, Trajectory};
use crate::shot::Target;
use crate::sim::world::{PropCheckpoint, Pusher, Stopped, World};
use crate::tuning::{EPOCH, LEAST_CUT};
use std::collections::BTreeSet;
use std::sync::Arc;

type BallSaves = Vec<Arc<Save>>;

/// Balls that are thrown long before the shot are saved only from this many seconds before it.
const EARLIEST_SAVE: f64 = 10.0;

/// What is to be simulated.
pub(super) struct Call<'a> {
    /// Each ball's place in the shot, with its earlier run if it is to go on from that.
    pub balls: Vec<(usize, Option<&'a Run>)>,
    /// When those go on from.
    pub from: f64,
    pub until: f64,
    pub pushers: &'a [Arc<Collider>],
    /// The props, with their earlier runs if they are to go on from those.
    pub props: Option<(&'a PropCast, Option<&'a PropRuns>)>,
}

type PropSaves = Vec<(f64, Arc<[PropCheckpoint]>)>;

/// A time, in a form that can be sorted.
fn ordered(time: f64) -> i64 {
    let bits = (time + 0.0).to_bits().cast_signed();
    if bits < 0 { bits ^ i64::MAX } else { bits }
}

#[derive(Clone)]
pub(super) struct Together<'a> {
    pub context: &'a BakeContext<'a>,
    /// A player's place here is its number in the world.
    pub players: Vec<Arc<Player>>,
    pub world: World,
    pub until: f64,
    /// The time, the rank and the player of each change that is to come.
    changes: BTreeSet<(i64, u8, usize)>,
    pub pins: Pins,
}

/// The run of each ball in a call, and those of its props. If the bake has been asked to pause, they may stop short.
pub(super) fn bake(context: &BakeContext, call: &Call) -> Result<(Vec<Run>, Option<PropRuns>), Blamed> {
    let (mut opening, mut pins) = (Some(Together::open(context, call)?), Pins::default());
    loop {
        let has_pins = opening.iter().flat_map(|all| &all.players).any(|player| player.motion.source.is_directed());
        let Some(mut all) = (if has_pins { opening.clone() } else { opening.take() }) else {
            return Ok(Default::default());
        };
        all.pins = pins;
        let (saves, prop_saves) = all.run_with_saves(call, !has_pins)?;
        if let Some(next) = all.pins.next_round() {
            pins = next;
            continue;
        }
        let props = call.props.map(|(cast, _)| cast.runs(all.world.take_props(), prop_saves, all.until));
        let run = |(player, saves): (Arc<Player>, _)| {
            let Player { motion, pushers, .. } = Arc::unwrap_or_clone(player);
            Run { motion: Arc::new(motion), pushers, saves, valid_until: all.until }
        };
        return Ok((std::mem::take(&mut all.players).into_iter().zip(saves).map(run).collect(), props));
    }
}

impl<'a> Together<'a> {
    /// Each ball as far as its first throw, or else as it was saved.
    fn open(context: &'a BakeContext, call: &Call) -> Result<Self, Blamed> {
        let (mut world, changes, pins) =
            (World::new(call.balls.len(), context.cancel.clone()), BTreeSet::new(), Pins::default());
        call.pushers.iter().for_each(|it| world.add_pusher(Pusher { collider: it.clone(), waiting: None }));
        let mut all = Self { context, players: Vec::new(), world, until: call.until, changes, pins };
        for (place, &(index, run)) in call.balls.iter().enumerate() {
            let object = &context.shot.objects[index];
            match run.and_then(|run| Some((run, run.save_at(call.from)?))) {
                Some((run, save)) => {
                    let Motion { source, ground, flights, .. } = &*run.motion;
                    let motion =
                        Motion { source: source.clone(), ground: ground.clone(), ..save.player.motion.clone() };
                    if let Some((checkpoint, flight)) = save.checkpoint.as_ref().zip(flights.get(motion.flights.len()))
                    {
                        all.world.restore(place, call.from, checkpoint, flight, ground);
                    }
                    let present = save.player.pushers.iter().filter(|it| it.collider.span[1] >= call.from);
                    present.for_each(|pusher| all.world.add_pusher(pusher.clone()));
                    let (phase, pushers) = (save.player.phase.clone(), save.player.pushers.clone());
                    all.players.push(Arc::new(Player { index, motion, phase, pushers }));
                }
                None => {
                    let motion = path::begin(context, object).map_err(|error| (Some(index), error))?;
                    all.players.push(Arc::new(Player { index, motion, phase: Phase::Done, pushers: Vec::new() }));
                    all.go_to_next_throw(place, f64::NEG_INFINITY).map_err(|error| all.players[place].blame(error))?;
                }
            }
            all.expect_change(place);
        }
        if let Some((cast, earlier)) = call.props {
            let time = if earlier.is_some() { call.from } else { all.first_start(call) };
            cast.enter(context, &mut all.world, time, earlier).map_err(|error| (None, error))?;
        }
        Ok(all)
    }

    /// When the first ball that waits is thrown, or the props start.
    fn first_start(&self, call: &Call) -> f64 {
        let launches =
            self.players.iter().filter_map(|it| if let Phase::Waiting(it) = it.phase { Some(it.start) } else { None });
        launches.chain(call.props.map(|(cast, _)| cast.start(self.context))).fold(self.until, f64::min)
    }

    fn expect_change(&mut self, place: usize) {
        self.changes.extend(self.players[place].next_change().map(|(time, rank)| (ordered(time), rank, place)));
    }

    /// Seconds between saves. There are fewer in a long shot or a great crowd, so that they take little memory.
    fn save_interval(&self) -> f64 {
        let BakeContext { shot, frames, cast, .. } = self.context;
        let most = (limits::SAVED_STATES / (cast.pushed.len() + cast.props.len()).max(1)).clamp(4, 128) as f64;
        let epochs = shot.fps.seconds(frames[1] - frames[0]) / (EPOCH * most);
        EPOCH * (epochs.ceil().min(1e15) as u64).next_power_of_two() as f64
    }

    /// Runs to the end, and gives each player's saves and the props'. If it `may_pause`, that end may be brought forward.
    fn run_with_saves(&mut self, call: &Call, may_pause: bool) -> Result<(Vec<BallSaves>, PropSaves), Blamed> {
        let earlier = |run: &Run| run.saves.iter().take_while(|save| save.time <= call.from).cloned().collect();
        let mut saves: Vec<BallSaves> =
            call.balls.iter().map(|(_, run)| run.map(earlier).unwrap_or_default()).collect();
        let (interval, shot_start) = (self.save_interval(), self.context.shot.fps.seconds(self.context.frames[0]));
        let of_props = call.props.and_then(|(_, earlier)| earlier).into_iter().flat_map(|runs| &runs.saves);
        let mut prop_saves: PropSaves = of_props.take_while(|(time, _)| *time <= call.from).cloned().collect();
        let goes_on = saves.iter().any(|it| !it.is_empty()) || !prop_saves.is_empty();
        let first = if goes_on { call.from } else { self.first_start(call) };
        let mut time = (first.max(shot_start - EARLIEST_SAVE) / EPOCH).floor() * EPOCH;
        while time < self.until {
            // Where it may pause it is run an epoch at a time, so that it pauses soon after it is asked to.
            let stride = if may_pause && self.context.may_pause() { EPOCH.max(interval / 16.0) } else { interval };
            time = (((time / stride).floor() + 1.0) * stride).min(self.until);
            self.run(time)?;
            if may_pause && time > shot_start && self.context.should_pause() {
                self.until = time;
            }
            if time == self.until || (time / interval).fract() == 0.0 {
                prop_saves.extend(call.props.map(|_| (time, self.world.prop_checkpoints().into())));
                for (place, (saves, player)) in saves.iter_mut().zip(&self.players).enumerate() {
                    saves.push(Arc::new(Save {
                        time,
                        player: player.clone(),
                        checkpoint: self.world.checkpoint(place),
                    }));
                }
            }
        }
        self.run(self.until)?;
        self.wind_up()?;
        Ok((saves, prop_saves))
    }

    /// Simulates everything before `limit`, with each launch and each handover on the way.
    pub fn run(&mut self, limit: f64) -> Result<(), Blamed> {
        let limit = limit.min(self.until);
        loop {
            let next =
                self.changes.first().and_then(|(.., place)| Some((*place, self.players[*place].next_change()?.0)));
            let next = next.filter(|(_, time)| *time < limit);
            let rested =
                self.world.run(next.map_or(limit, |(_, time)| time)).map_err(|stopped| self.explain(stopped))?;
            let Some((place, time)) = rested.or(next) else { return Ok(()) };
            self.change(place, time)?;
        }
    }

    /// Ends every throw where the simulation does. Those that come later get no further than their launches.
    fn wind_up(&mut self) -> Result<(), Blamed> {
        self.pins.pinning = Pinning::Ignore;
        let is_thrown = |place: &usize| matches!(self.players[*place].phase, Phase::Thrown { .. });
        for place in (0..self.players.len()).filter(is_thrown).collect::<Vec<_>>() {
            self.change(place, self.until)?;
        }
        while let Some(&(.., place)) = self.changes.first() {
            let time = self.players[place].next_change().map_or(self.until, |(time, _)| time);
            self.change(place, time)?;
            self.change(place, time)?;
        }
        Ok(())
    }

    /// Launches a player that waits, or ends the throw of one that is thrown.
    fn change(&mut self, place: usize, time: f64) -> Result<(), Blamed> {
        if let Some((due, rank)) = self.players[place].next_change() {
            self.changes.remove(&(ordered(due), rank, place));
        }
        match std::mem::replace(&mut Arc::make_mut(&mut self.players[place]).phase, Phase::Done) {
            Phase::Waiting(handover) => self.launch(place, handover).map_err(|error| self.players[place].blame(error)),
            Phase::Thrown { handover, launched, .. } => self.end_throw(place, &handover, *launched, time),
            Phase::Done => Ok(()),
        }
    }

    fn explain(&self, stopped: Stopped) -> Blamed {
        let player = match stopped {
            Stopped::TooManySteps { ball, .. } => self.players.get(ball),
            Stopped::TooManyProps { .. } => None,
            Stopped::Cancelled => self.players.first(),
        };
        let error = explain(self.context, stopped);
        player.map_or((None, error.clone()), |player| player.blame(error))
    }

    /// Bakes a ball's segments up to its next throw. From `now` until that, it pushes the others.
    fn go_to_next_throw(&mut self, place: usize, now: f64) -> Result<()> {
        let (context, player) = (self.context, Arc::make_mut(&mut self.players[place]));
        while player.throw().is_none() && player.motion.spans.len() < player.motion.source.path.len() {
            let next = player.motion.spans.len();
            path::add_segment(context, &mut player.motion, next)?;
        }
        let (mut path, mut end, mut waiting) = (player.motion.path.clone(), f64::INFINITY, None);
        if let Some(throw) = player.throw() {
            let handover = path::handover(context, &player.motion, player.motion.spans.len())?;
            if path.is_empty() {
                let place = waiting_place(context, &player.motion, throw, &handover)?;
                waiting = Some((place, player.motion.radius.value(handover.start)));
                path = Arc::new(path::waiting(player.motion.space.as_ref(), place, handover.start, context.shot.fps));
            }
            (player.phase, end) = (Phase::Waiting(handover), handover.start);
        }
        let now = player.motion.source.appears.map_or(now, |frame| now.max(context.shot.fps.seconds(frame)));
        if now < end && player.motion.source.collide {
            let mut collider = pushers::between_throws(context, &player.motion, path);
            collider.span = [now, end];
            player.pushers.push(Pusher { collider: Arc::new(collider), waiting });
            player
                .pushers
                .last()
                .filter(|_| now < self.until)
                .into_iter()
                .for_each(|it| self.world.add_pusher(it.clone()));
        }
        Ok(())
    }

    fn launch(&mut self, place: usize, handover: Handover) -> Result<()> {
        let (context, player) = (self.context, self.players[place].clone());
        let Some(throw) = player.throw() else { return Ok(()) };
        let known = context.hindsight.target(&player.motion.source.name, player.motion.spans.len()).cloned();
        let target = throw.target().filter(|_| !player.motion.is_resuming());
        let target = target.map(|target| known.map_or_else(|| self.aim_at(target, handover.start), Ok));
        let mut ready = ReadyThrow::new(context, &player.motion, throw, &handover, &mut self.world, target)?;
        let end = match player.motion.source.path.get(player.motion.spans.len() + 1) {
            Some(next) => match next.first_frame() {
                Some(frame) => context.shot.fps.seconds(frame),
                None => segments::default_start(context, next, Some(f64::INFINITY))?,
            },
            None => f64::INFINITY,
        };
        if throw.is_directed() && !player.motion.is_resuming() {
            self.direct(place, &mut ready, (handover, end))?;
        }
        drop(player);
        self.enter(place, ready, (handover, end));
        Ok(())
    }

    pub fn enter(&mut self, place: usize, ready: ReadyThrow, (handover, end): (Handover, f64)) {
        let player = Arc::make_mut(&mut self.players[place]);
        let ends_at_rest = end.is_infinite() && player.motion.spans.len() + 1 < player.motion.source.path.len();
        let launched = ready.into_world(&mut self.world, place, ends_at_rest);
        let (motion, frozen) = (&player.motion, self.context.frozen);
        if motion.is_resuming() {
            self.world.keep_in_nets(place, handover.start, motion.sides_hit());
        }
        if motion.is_resuming()
            && !ends_at_rest
            && frozen.is_some_and(|it| it.sleeps_on(self.context, &motion.source.name))
        {
            self.world.leave_asleep(place);
        }
        player.phase = Phase::Thrown { handover, launched: launched.into(), end: end.max(handover.start) };
        self.expect_change(place);
    }

    /// A thrown ball is aimed at where it would go from now on, if no other thrown ball met it.
    fn aim_at(&self, target: &Target, time: f64) -> Result<Arc<Path>> {
        let Some(place) = self.players.iter().position(|it| target.name() == Some(&it.motion.source.name)) else {
            return self.context.target(target, time);
        };
        let player = &self.players[place];
        let mut path = Path::clone(&player.motion.path);
        match (&player.phase, player.throw()) {
            (Phase::Thrown { .. }, _) => {
                let flight = self.world.foresee(place, [time, time + super::AIM_AHEAD]);
                path.push(time, Box::new(flight.map_err(|stopped| self.explain(stopped).1)?));
            }
            (Phase::Waiting(handover), Some(throw)) if path.is_empty() => {
                let place = waiting_place(self.context, &player.motion, throw, handover)?;
                path = path::waiting(player.motion.space.as_ref(), place, handover.start, self.context.shot.fps);
            }
            (Phase::Waiting(_) | Phase::Done, _) => {}
        }
        Ok(Arc::new(path))
    }

    fn end_throw(&mut self, place: usize, handover: &Handover, launched: Launched, time: f64) -> Result<(), Blamed> {
        let flight = self.world.take(place, time).map_err(|stopped| self.explain(stopped))?;
        let (context, player) = (self.context, Arc::make_mut(&mut self.players[place]));
        let waited = player.pushers.first().and_then(|pusher| pusher.waiting).filter(|_| player.motion.path.is_empty());
        // If something had taken its place, it is still shown waiting where the others met it.
        if let Some((place, _)) =
            waited.filter(|(place, _)| place.distance(flight.state(handover.start).position) > LEAST_CUT)
        {
            player.motion.path =
                Arc::new(path::waiting(player.motion.space.as_ref(), place, handover.start, context.shot.fps));
        }
        let built = launched.segment(context, &player.motion, flight);
        built
            .and_then(|built| path::join(context, &mut player.motion, handover, built))
            .map_err(|it| player.blame(it))?;
        if player.motion.spans.len() < player.motion.source.path.len() {
            self.go_to_next_throw(place, time).map_err(|error| self.players[place].blame(error))?;
            self.expect_change(place);
        }
        Ok(())
    }
}
