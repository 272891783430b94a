//! Finds the launches of pinned throws among the other balls that collide.

use super::together::Together;
use crate::bake::segments::Handover;
use crate::bake::segments::brief::Brief;
use crate::bake::segments::throw::ReadyThrow;
use crate::error::Result;
use crate::sim::direct::{Miss, Rehearsal, Staging, Toss};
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
    /// The time up to which those that have been launched were judged.
    watched_until: Option<f64>,
    /// Whether a later one has changed the world that they met.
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

/// Launches tries at one player's throw among all the others.
struct InCompany<'a> {
    all: &'a Together<'a>,
    place: usize,
    ready: &'a ReadyThrow,
    span: (Handover, f64),
}

impl Staging for InCompany<'_> {
    fn launch<'a>(&'a self, toss: &Toss) -> Box<dyn Rehearsal + 'a> {
        let mut trial = self.all.clone();
        trial.pins.pinning = Pinning::Ignore;
        trial.enter(self.place, self.ready.tossed(toss), self.span);
        Box::new(trial)
    }
}

impl Together<'_> {
    /// Gives a throw that is about to be launched the launch that its pins and its route need.
    pub(super) fn direct(&mut self, place: usize, ready: &mut ReadyThrow, span: (Handover, f64)) -> Result<()> {
        let player = self.players[place].clone();
        let key = [place, player.motion.spans.len()];
        let earlier = self.pins.tosses.get(&key).unwrap_or(&ready.given).clone();
        let (mut found, watched_until) = ((earlier.clone(), None), self.pins.watched_until);
        if let Some(throw) = player.throw().filter(|_| self.pins.pinning != Pinning::Ignore) {
            let number_of = |name: &str| self.players.iter().position(|it| it.motion.source.name == name);
            let brief = Brief::new(self.context, &player.motion, throw, ready, number_of, self.until)?;
            let (toss, miss) = self.seek(place, ready, &brief, &earlier, span);
            found = (toss, miss.map(|miss| brief.explain(miss)));
            self.pins.watched_until = brief.goals.iter().map(|goal| goal.until).chain(watched_until).reduce(f64::max);
        }
        self.pins.is_unsettled |= watched_until.is_some_and(|until| span.0.start < until) && found.0 != earlier;
        self.pins.tosses.insert(key, found.0.clone());
        ready.direct(&player.motion, found.0, found.1);
        Ok(())
    }

    /// The launch that meets a throw's goals among the other balls, starting from an `earlier` one.
    fn seek(
        &self,
        place: usize,
        ready: &ReadyThrow,
        brief: &Brief,
        earlier: &Toss,
        span: (Handover, f64),
    ) -> (Toss, Option<Miss>) {
        let stage = InCompany { all: self, place, ready, span };
        let given = if brief.is_aimed_by_way() { &ready.given } else { earlier };
        let among_others = brief.director(&ready.thrower, given, &stage);
        if self.pins.pinning == Pinning::Judge {
            return (earlier.clone(), among_others.judge(earlier));
        }
        let alone = || brief.solve_alone(&ready.thrower, given, &self.world.without_balls());
        let props = &self.context.cast.props;
        if self.players.len() == 1 && props.is_empty() {
            return alone();
        }
        let is_prop = |name: &str| props.iter().any(|place| self.context.shot.sets[*place].name == name);
        let is_simulated = |name: &str| self.players.iter().any(|it| it.motion.source.name == name) || is_prop(name);
        if brief.goals.iter().all(|goal| goal.ball == place) && !brief.must_hit().any(is_simulated) {
            // Tries cost much less without the other balls and the props, and most throws never meet one.
            match (!brief.is_aimed_by_way()).then(|| among_others.judge_in_company(earlier)) {
                Some(Some((None, _))) => return (earlier.clone(), None),
                Some(Some((Some(_), false))) | None => {
                    let (toss, miss) = alone();
                    match among_others.judge_in_company(&toss) {
                        Some((None, has_met)) if !(has_met && brief.is_aimed_by_way()) => {
                            return (toss, miss.filter(|_| brief.is_aimed_by_way()));
                        }
                        Some((Some(_), false)) if miss.is_some() => return (toss, miss),
                        _ => {}
                    }
                }
                Some(_) => {}
            }
        }
        among_others.solve()
    }
}
