//! Gathers the props and the balls that can act on each other within a tick.

use super::prop::{Activity, Prop};
use super::solver::Solver;
use super::waking::reach_of;
use crate::sim::world::World;
use crate::tuning::TICK;
use parry3d_f64::query;

/// An island that is about to take a step.
#[derive(Default)]
pub(super) struct Company {
    pub stamp: u64,
    pub time: f64,
    pub props: Vec<usize>,
    /// For each of those, whether a blow or a load may pass through it to all that it touches.
    is_shocked: Vec<bool>,
    /// Each pair of a member and a prop that is near it. The second may be asleep.
    pub neighbours: Vec<[usize; 2]>,
    /// The props that have a ball near them.
    pub touched: Vec<usize>,
    pub balls: Vec<usize>,
    /// The balls of the islands that it has taken in, which may not all stay.
    pub former_balls: Vec<usize>,
    /// That of the largest of those islands, with its size.
    pub solver: Option<(usize, Box<Solver>)>,
}

/// How a prop that is awake bears on one that sleeps.
#[derive(PartialEq)]
enum Bearing {
    Apart,
    Touching,
    Striking,
}

fn bearing(mover: &Prop, sleeper: &Prop, time: f64) -> Bearing {
    let (stance, skin) = (mover.stance(time), mover.skin().min(sleeper.skin()));
    let [(own_place, own), (their_place, theirs)] = [mover, sleeper].map(|prop| &prop.body.solid.hull);
    let reach = skin + 2.0 * mover.body.top_speed(&stance) * TICK;
    let places = [stance.pose * *own_place, sleeper.stance(time).pose * *their_place];
    let Ok(Some(contact)) = query::contact(&places[0], &**own, &places[1], &**theirs, reach) else {
        return Bearing::Apart;
    };
    let travel = 2.0 * TICK * mover.body.velocity_at(&stance, contact.point1).dot(contact.normal1);
    match contact.dist {
        gap if travel > gap.max(skin / 4.0) => Bearing::Striking,
        gap if gap < skin => Bearing::Touching,
        _ => Bearing::Apart,
    }
}

impl World {
    /// The seeds, with all that they are joined to. The props are woken, and their steps are ended.
    pub(super) fn gather_company(&mut self, time: f64, props: &[usize], balls: &[usize]) -> Company {
        let mut company = Company { stamp: self.new_stamp(), time, ..Company::default() };
        props.iter().for_each(|index| self.take_in_prop(&mut company, *index, true));
        balls.iter().for_each(|index| self.take_in_ball(&mut company, *index));
        let (mut next_prop, mut next_ball) = (0, 0);
        while next_prop < company.props.len() || next_ball < company.balls.len() {
            while next_prop < company.props.len() {
                self.look_round_prop(&mut company, next_prop);
                next_prop += 1;
            }
            if next_ball < company.balls.len() {
                let (joined, _) = self.gather(time, &company.balls, true);
                joined.iter().for_each(|index| self.take_in_ball(&mut company, *index));
                (next_ball..joined.len()).for_each(|place| self.look_round_ball(&mut company, place));
                next_ball = joined.len();
            }
        }
        company
    }

    /// A prop that this wakes passes on a shock if it `is_struck`.
    fn take_in_prop(&mut self, company: &mut Company, index: usize, is_struck: bool) {
        let earlier = std::mem::replace(&mut self.props.all[index].island, company.stamp);
        if earlier == company.stamp {
            return;
        }
        let was_asleep = self.props.all[index].activity == Activity::Asleep;
        match was_asleep {
            true => self.props.all[index].wake(company.time),
            false => self.end_prop_step(index, company.time),
        }
        company.props.push(index);
        company.is_shocked.push(was_asleep && is_struck);
        self.enclose_prop(index);
        self.take_in_island(company, earlier);
    }

    fn take_in_ball(&mut self, company: &mut Company, index: usize) {
        let earlier = std::mem::replace(&mut self.balls[index].island, company.stamp);
        if earlier != company.stamp {
            company.balls.push(index);
            self.take_in_island(company, earlier);
        }
    }

    fn take_in_island(&mut self, company: &mut Company, stamp: u64) {
        let Some(mut island) = self.props.islands.remove(&stamp) else { return };
        island.balls.retain(|index| self.balls.0[*index].as_ref().is_some_and(|ball| ball.island == stamp));
        island.props.iter().for_each(|index| self.take_in_prop(company, *index, false));
        for &index in &island.balls {
            // If a step that has only just begun let a ball go, two balls could send each other away for ever.
            if island.start == company.time || self.is_near_net(index, company.time, true) {
                self.take_in_ball(company, index);
            }
        }
        let size = island.props.len() + island.balls.len();
        company.former_balls.extend(island.balls);
        if company.solver.as_ref().is_none_or(|(largest, _)| *largest < size) {
            company.solver = Some((size, island.solver));
        }
    }

    pub(super) fn enclose_prop(&mut self, index: usize) {
        if self.props.all[index].enclose() {
            self.props.broad_phase.place(index, self.props.all[index].volume);
        }
    }

    fn look_round_prop(&mut self, company: &mut Company, place: usize) {
        let (index, time, is_shocked) = (company.props[place], company.time, company.is_shocked[place]);
        for other in self.props.broad_phase.neighbours(index).to_vec().into_iter().map(|it| it as usize) {
            let [prop, theirs] = [index, other].map(|it| &self.props.all[it]);
            if !(prop.body.is_solid && theirs.body.is_solid && prop.bounds.meets(&theirs.bounds)) {
                continue;
            }
            company.neighbours.push([index, other]);
            if theirs.activity == Activity::Awake {
                self.take_in_prop(company, other, false);
            } else if prop.stirs(time) {
                // One that was woken by a creeping neighbour wakes no more until it moves too, or a whole run would.
                match bearing(prop, theirs, time) {
                    Bearing::Striking => self.take_in_prop(company, other, true),
                    Bearing::Touching if is_shocked || !prop.stance(time).is_still() => {
                        self.take_in_prop(company, other, is_shocked)
                    }
                    Bearing::Touching | Bearing::Apart => {}
                }
            }
        }
        for other in self.broad_phase.near(&self.props.all[index].volume).into_iter().map(|it| it as usize) {
            if self.balls[other].island != company.stamp
                && self.props.all[index].draws_in(&self.balls[other], time, true)
            {
                self.take_in_ball(company, other);
            }
        }
    }

    fn look_round_ball(&mut self, company: &mut Company, place: usize) {
        let (index, time) = (company.balls[place], company.time);
        for prop in self.props.broad_phase.near(&reach_of(&self.balls[index], time)).into_iter().map(|it| it as usize) {
            if self.props.all[prop].draws_in(&self.balls[index], time, true) {
                company.touched.push(prop);
                self.take_in_prop(company, prop, true);
            }
        }
    }

    /// The props that a ball of this island may meet in its step.
    pub(super) fn props_by_ball(&self, index: usize, company: &Company, margin: f64) -> impl Iterator<Item = usize> {
        let (ball, mut volume) = (&self.balls[index], reach_of(&self.balls[index], company.time));
        volume.radius += margin;
        let near = self.props.broad_phase.near(&volume).into_iter().map(|it| it as usize);
        near.filter(move |prop| {
            self.props.all[*prop].island == company.stamp && ball.body.meets(&self.props.all[*prop].body)
        })
    }
}
