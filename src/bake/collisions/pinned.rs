//! Finds the launches of pinned throws among the other balls that collide.

use super::together::Together;
use crate::bake::segments::Handover;
use crate::bake::segments::pins::ThrowPins;
use crate::bake::segments::throw::ReadyThrow;
use crate::error::Result;
use crate::sim::direct::{Goal, Miss, Rehearsal, Toss};
use crate::sim::world::World;
use std::collections::BTreeMap;

/// Pinned balls that hit each other take turns to find their launches, for up to this many rounds.
const ROUNDS: usize = 4;

/// What is done about a throw's pins when it is launched.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum Pinning {
    #[default]
    Seek,
    Judge,
    /// Nothing, as this is a try at another throw, or is after the simulation has ended.
    Ignore,
}

/// How far the pinned throws have got in agreeing on their launches.
#[derive(Clone, Default)]
pub(super) struct Pins {
    pub pinning: Pinning,
    round: usize,
    /// The latest launch of each, by its ball's number and its own place in the path.
    tosses: BTreeMap<[usize; 2], Toss>,
    /// Whether one has been launched, and whether a later one has then changed the world that it met.
    has_pinned: bool,
    is_unsettled: bool,
}

impl Pins {
    /// What the next round starts from, if there must be one.
    pub fn next_round(&self) -> Option<Self> {
        let round = self.round + 1;
        let pinning = if round < ROUNDS { Pinning::Seek } else { Pinning::Judge };
        self.is_unsettled.then(|| Self { pinning, round, tosses: self.tosses.clone(), ..Self::default() })
    }
}

impl Rehearsal for Together<'_> {
    fn play_to(&mut self, time: f64) -> Option<()> {
        self.run(time).ok()
    }

    fn world(&self) -> &World {
        &self.world
    }
}

impl Together<'_> {
    /// Gives a throw that is about to be launched the launch that its pins need.
    pub(super) fn direct(&mut self, place: usize, ready: &mut ReadyThrow, span: (Handover, f64)) -> Result<()> {
        let player = self.players[place].clone();
        let key = [place, player.motion.spans.len()];
        let earlier = self.pins.tosses.get(&key).copied().unwrap_or(ready.given);
        let mut found = (earlier, None);
        if let Some(throw) = player.throw().filter(|_| self.pins.pinning != Pinning::Ignore) {
            let number_of = |name: &str| self.players.iter().position(|it| it.motion.source.name == name);
            let pins =
                ThrowPins::new(self.context, &player.motion, &throw.pins, number_of, [span.0.start, self.until])?;
            let (toss, miss) = self.seek(place, ready, &pins.goals, earlier, span);
            found = (toss, miss.map(|miss| pins.explain(miss)));
        }
        ready.direct(&player.motion, found.0, found.1);
        self.pins.is_unsettled |= std::mem::replace(&mut self.pins.has_pinned, true) && found.0 != earlier;
        self.pins.tosses.insert(key, found.0);
        Ok(())
    }

    /// The launch that meets a throw's goals among the other balls, starting from an `earlier` one.
    fn seek(
        &self,
        place: usize,
        ready: &ReadyThrow,
        goals: &[Goal],
        earlier: Toss,
        span: (Handover, f64),
    ) -> (Toss, Option<Miss>) {
        let stage = |toss: Toss| {
            let mut trial = self.clone();
            trial.pins.pinning = Pinning::Ignore;
            trial.enter(place, ready.tossed(toss), span);
            trial
        };
        let among_others = ready.director(self.context, goals, earlier, &stage);
        if self.pins.pinning == Pinning::Judge {
            return (earlier, among_others.judge(earlier));
        }
        if self.players.len() > 1 && goals.iter().all(|goal| goal.ball == place) {
            // Tries cost much less without the other balls, and most throws never meet one.
            match among_others.judge_in_company(earlier, place) {
                Some((None, _)) => return (earlier, None),
                Some((Some(_), false)) => {
                    let (empty, own) = (self.world.without_balls(), goals.iter().map(|goal| Goal { ball: 0, ..*goal }));
                    let (alone, own): (_, Vec<Goal>) = (|toss: Toss| ready.alone(toss, &empty), own.collect());
                    let (toss, miss) = ready.director(self.context, &own, earlier, &alone).solve();
                    match among_others.judge_in_company(toss, place) {
                        Some((None, _)) => return (toss, None),
                        Some((Some(_), false)) if miss.is_some() => return (toss, miss),
                        _ => {}
                    }
                }
                _ => {}
            }
        }
        among_others.solve()
    }
}
