//! Puts into words why a throw's route, its aim or one of its pins cannot be met.

use super::brief::{Brief, Demand};
use crate::bake::found_launch::{Help, Missed};
use crate::error::Error;
use crate::names::listed;
use crate::readable::{length_text, round_to};
use crate::shot::Pin;
use crate::sim::direct::{Hindrance, Lack, Miss, Moment, Stray};
use crate::tuning::GOAL_ACCURACY;
use glam::DVec3;

impl Brief<'_> {
    fn pin(&self, goal: usize) -> Option<(usize, &Pin)> {
        if let Demand::Pin(index) = self.demands[goal] { Some((index, &self.throw.pins[index])) } else { None }
    }

    fn route_text(&self) -> String {
        format!("the route by {}", listed(self.throw.route.iter().map(|step| step.on.clone())))
    }

    fn description(&self, goal: usize) -> String {
        match self.demands[goal] {
            Demand::Route => self.route_text(),
            Demand::Aim => "the aim".to_owned(),
            Demand::Pin(index) => self.throw.pins[index].description(),
        }
    }

    pub fn explain(&self, miss: Miss) -> Missed {
        let (goal, reached, fps) = (&self.goals[miss.goal], &miss.reached, self.context.shot.fps);
        let [in_place, in_time] = goal.misses(reached).map(|miss| miss > 1.0);
        let late = fps.frame(goal.lateness(reached));
        let in_place = in_place.then(|| length_text(goal.offset(reached).length()));
        let word = if late > 0.0 { "late" } else { "early" };
        let in_time = in_time.then(|| format!("{} frames {word}", round_to(late.abs(), 2)));
        let by = in_place.into_iter().chain(in_time).collect::<Vec<_>>().join(" and ");
        let nearest = match reached.lack {
            Some(Lack::Throw | Lack::Stray(_)) => String::new(),
            _ if by.is_empty() => String::new(),
            _ => format!(": the nearest miss is {by}"),
        };
        let (why, remedy) = self.hindrance(&miss);
        let cause = format!("{} cannot be met{nearest}. {why}", self.description(miss.goal));
        let error = Error::unsolvable(cause).with_remedy(remedy);
        let error = match (self.demands[miss.goal], reached.stray().filter(|stray| stray.wanted.is_some())) {
            (Demand::Route, Some(stray)) => error.at(stray.made).at("route"),
            (Demand::Route, None) => error.at("route"),
            (Demand::Aim, _) => error.at("to"),
            (Demand::Pin(index), _) => error.at(index).at("pins"),
        };
        let is_open = !matches!(miss.hindrance, Hindrance::Stopped) && self.misplacement(&miss).is_none();
        let is_early = matches!(goal.moment, Moment::Bounce(1, _) | Moment::Apex(1)) && self.throw.pins.len() == 1;
        Missed {
            pin: self.pin(miss.goal).map(|(index, _)| index),
            nearest: reached.lack.is_none().then_some((reached.place, fps.frame(reached.time))),
            error: error.at(self.motion.spans.len()).at("path"),
            is_unfinished: miss.hindrance == Hindrance::Stopped,
            help: Help {
                nudges: is_open && self.throw.nudge.is_none() && !is_early,
                another_route: is_open && !self.throw.route.is_empty() && self.throw.binding_aim().is_none(),
            },
        }
    }

    fn straying(&self, miss: &Miss, Stray { wanted, instead, offset, .. }: &Stray) -> (String, &'static str) {
        let frame = round_to(self.context.shot.fps.frame(miss.reached.time), 1);
        let gap = offset.length() - self.motion.radius.value(miss.reached.time);
        let why = match (wanted, instead) {
            (None, Some(extra)) => format!("It also hits \"{extra}\", on frame {frame}, before it arrives"),
            (Some(wanted), Some(other)) if self.demands[miss.goal] == Demand::Route || gap < GOAL_ACCURACY => {
                format!("The nearest launch hits \"{other}\" in place of \"{wanted}\"")
            }
            (Some(wanted), None) if gap < GOAL_ACCURACY => {
                format!("The nearest launch touches \"{wanted}\" with no impact")
            }
            (Some(wanted), _) => format!("The nearest launch misses \"{wanted}\" by {}", length_text(gap)),
            (None, None) => "It hits something else before it arrives".to_owned(),
        };
        (why, "Move the launch or what is in the way, or change what it must hit")
    }

    /// What holds a goal back, and what to do about that.
    fn hindrance(&self, miss: &Miss) -> (String, &'static str) {
        let (goal, reached) = (&self.goals[miss.goal], &miss.reached);
        if let Some(known) = self.misplacement(miss) {
            return known;
        }
        match (miss.hindrance, &reached.lack) {
            (Hindrance::Stopped, _) => ("The search was stopped".to_owned(), "Change the throw to search again"),
            (_, Some(Lack::Stray(stray))) => self.straying(miss, stray),
            (Hindrance::Aim, _) => (
                "No launch was found that gets to the target that way, and meets nothing else".to_owned(),
                "Give it more time or speed, move the target, or change the route",
            ),
            (_, Some(Lack::Throw)) => ("The ball is not on a throw then".to_owned(), "Choose another frame"),
            (Hindrance::OtherGoals, _) => {
                const MOST: usize = 3;
                let others = (0..self.goals.len()).filter(|it| *it != miss.goal && self.demands[*it] != Demand::Route);
                let names: Vec<String> = others.map(|goal| self.description(goal)).collect();
                let names = if names.len() > MOST { "the other pins".to_owned() } else { names.join(" and ") };
                (format!("It is held back by {names}"), "Free one, allow nudges, or change the bounce or the set")
            }
            (Hindrance::Route, _) => {
                (format!("It is held back by {}", self.route_text()), "Ask for less, or change the route")
            }
            (_, Some(Lack::Bounces(0))) if self.motion.source.ground.is_empty() => {
                ("The ball has no ground to bounce on".to_owned(), "Give it a ground, such as the floor")
            }
            (_, Some(Lack::Bounces(count))) => {
                let bounces = if *count == 1 { "1 bounce".to_owned() } else { format!("{count} bounces") };
                (format!("The throw has only {bounces}"), "Raise its restitution, or pin an earlier one")
            }
            (_, Some(Lack::Rest(_))) => {
                let frame = self.context.shot.fps.frame(reached.time).floor();
                (format!("It is still moving on frame {frame}"), "Raise its rolling friction, or give it longer")
            }
            (Hindrance::NudgeLimits, _) => (
                "Its impacts are nudged as far as they may be".to_owned(),
                "Raise the limits of the nudges, or ask for less",
            ),
            (Hindrance::Chaos, _) => (
                "The motion is too chaotic for its launch to steer".to_owned(),
                "Allow nudges, or choose from its Variations",
            ),
            (Hindrance::Work, _) => {
                ("The search reached its limit of steps".to_owned(), "Start from a nearer launch, or an earlier pin")
            }
            _ if goal.time.is_some() && goal.misses(reached)[1] > 1.0 => {
                ("Gravity and friction set its pace".to_owned(), "Choose another frame, or move the launch")
            }
            _ => ("No launch that was tried gets past what is in the way".to_owned(), "Move the pin, or the launch"),
        }
    }

    /// What is wrong with a pin's own place, if anything is. Its free axes are taken from the nearest miss.
    fn misplacement(&self, miss: &Miss) -> Option<(String, &'static str)> {
        let (goal, time, source) = (&self.goals[miss.goal], miss.reached.time, &self.motion.source);
        let place: DVec3 = miss.reached.place - goal.offset(&miss.reached);
        let is_own = miss.reached.lack.is_none() && self.pin(miss.goal).is_some_and(|(_, pin)| pin.ball.is_none());
        let (nearest, _) = self.motion.ground.nearest_at(place, time).filter(|_| is_own)?;
        let gap = nearest.distance - self.motion.radius.value(time);
        let is_whole = goal.place.iter().all(Option::is_some) && !source.collide;
        match goal.moment {
            _ if gap < -1e-3 && goal.misses(&miss.reached)[0] > 1.0 && (is_whole || gap < -0.05 * nearest.distance) => {
                let name = self.motion.ground.nearest_name(place, time)?;
                Some(match goal.place[1] {
                    Some(_) => (format!("The ball would be inside \"{name}\" there"), "Move the pin clear of that"),
                    None => {
                        (format!("\"{name}\" is in the way"), "Move the pin, or start from a throw that clears that")
                    }
                })
            }
            Moment::Bounce(..) | Moment::Impact(_) | Moment::Rest if gap > 1e-3 && is_whole => {
                Some(("The ball would touch nothing there".to_owned(), "Free the pin's height"))
            }
            _ => None,
        }
    }
}
