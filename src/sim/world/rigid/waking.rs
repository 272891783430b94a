//! What wakes a prop: a ball that reaches it, or a collider that moves near it.

use super::prop::{Activity, Prop};
use crate::collider::{Probe, Touch};
use crate::curve::search::after;
use crate::sim::world::World;
use crate::sim::world::ball::Ball;
use crate::sim::world::broad_phase::Volume;
use crate::sim::world::course::Course;
use crate::sim::world::time_of_impact::Leg;
use crate::tuning::{CROWD_SKIN, SINKING, SKIN, TICK};
use glam::DVec3;

impl Prop {
    /// Whether it must be in one island with a ball. One that `is_stepped` finds no impacts itself, and looks a tick ahead.
    pub(super) fn draws_in(&self, ball: &Ball, time: f64, is_stepped: bool) -> bool {
        if !ball.body.meets(&self.body) {
            return false;
        }
        let (state, stance, radius) = (ball.course.state(time), self.stance(time), ball.radius_at(time));
        let is_awake = self.activity == Activity::Awake;
        let (skin, ahead) =
            if is_awake || is_stepped { (CROWD_SKIN * radius, TICK) } else { (2.0 * SKIN * radius, 0.0) };
        let margin = skin + (state.velocity.length() + self.body.top_speed(&stance)) * ahead;
        let is_near = |(touch, _): &(Touch, _)| {
            // An impact elsewhere may turn a ball towards a prop that is in the middle of a step.
            let approach = touch.drift.velocity - state.velocity;
            touch.gap <= skin + ahead * if is_awake { approach.length() } else { approach.dot(touch.normal).max(0.0) }
        };
        self.body.touches(&stance, &Probe { centre: state.position, radius, margin, time }).iter().any(is_near)
    }

    /// When a ball first touches it in its sleep.
    fn first_touch(&self, leg: &Leg) -> Option<f64> {
        if !(leg.ball.body.meets(&self.body) && self.bounds.meets(&leg.bounds)) {
            return None;
        }
        let stance = self.stance(leg.span[0]);
        leg.meets_still(|probe, found| {
            self.body.touches(&stance, probe).into_iter().for_each(|(touch, _)| found(touch))
        })
    }
}

/// It holds all that a ball can reach within a tick.
pub(super) fn reach_of(ball: &Ball, time: f64) -> Volume {
    let state = ball.course.state(time);
    Volume {
        centre: state.position,
        radius: ball.radius_at(time) * (1.0 + CROWD_SKIN) + state.velocity.length() * TICK,
    }
}

impl World {
    fn props_near(&self, volume: &Volume) -> impl Iterator<Item = &Prop> + use<'_> {
        self.props.broad_phase.near(volume).into_iter().map(|index| &self.props.all[index as usize])
    }

    /// Whether some balls that are to be solved together are among props, or in a net.
    pub(in crate::sim::world) fn need_rigid(&self, members: &[usize], time: f64, are_crowd: bool) -> bool {
        members.iter().any(|&index| {
            let ball = &self.balls[index];
            let is_drawn_in =
                || self.props_near(&reach_of(ball, time)).any(|prop| prop.draws_in(ball, time, are_crowd));
            ball.island != 0 || self.is_near_net(index, time, are_crowd) || (!self.props.is_empty() && is_drawn_in())
        })
    }

    /// When a ball must first be put among props, on a leg that is about to start.
    pub(in crate::sim::world) fn first_prop(&self, index: usize, span: [f64; 2]) -> Option<f64> {
        let ball = Some(&self.balls[index]).filter(|ball| !self.props.is_empty() && !ball.is_asleep())?;
        let leg = leg_of(ball, span);
        let is_drawn_in = |prop: &Prop| prop.activity == Activity::Awake && prop.draws_in(ball, span[0], false);
        if self.props_near(&reach_of(ball, span[0])).any(is_drawn_in) {
            return Some(after(span[0]));
        }
        let sleepers = self.props_near(&leg.volume).filter(|prop| prop.activity == Activity::Asleep);
        sleepers.filter_map(|prop| prop.first_touch(&leg)).reduce(f64::min)
    }

    /// The width and the normal of each gap between a ball at `centre` and the props.
    pub(in crate::sim::world) fn gaps_to_props(&self, ball: &Ball, centre: DVec3, time: f64) -> Vec<(f64, DVec3)> {
        let probe = Probe { centre, radius: ball.radius, margin: SKIN * ball.radius, time };
        let met = self.props_near(&Volume { centre, radius: probe.reach() }).filter(|prop| ball.body.meets(&prop.body));
        met.flat_map(|prop| prop.body.touches(&prop.stance(time), &probe))
            .map(|(touch, _)| (touch.gap, touch.normal))
            .collect()
    }

    /// Wakes the props that a ball leans on, as it is about to go.
    pub(in crate::sim::world) fn wake_props_by(&mut self, index: usize, time: f64) {
        for prop in self.props.broad_phase.near(&reach_of(&self.balls[index], time)) {
            if self.props.all[prop as usize].draws_in(&self.balls[index], time, true) {
                self.attend_to_prop(prop as usize, time);
            }
        }
    }

    /// Looks again at what may stir each sleeping prop, as a pusher has been added at `time`.
    pub(in crate::sim::world) fn doubt_props(&mut self, time: f64) {
        for index in 0..self.props.all.len() {
            if self.props.all[index].activity == Activity::Asleep {
                let stir = self.next_stir(index, time);
                self.attend_to_prop(index, stir);
            }
        }
    }

    /// Finds what will wake a prop that has just gone to sleep. The balls near it began their legs without it.
    pub(super) fn keep_watch(&mut self, index: usize, time: f64) {
        let due = self.next_stir(index, time).min(self.props.all[index].due());
        self.attend_to_prop(index, due);
        for other in self.broad_phase.near(&self.props.all[index].volume).into_iter().map(|it| it as usize) {
            let ball = &self.balls[other];
            if matches!(ball.course, Course::Exact { .. } | Course::Short(_))
                && time < ball.leg_end
                && let Some(met) = self.props.all[index].first_touch(&leg_of(ball, [time, ball.leg_end]))
            {
                self.wake(other, met);
            }
        }
    }

    /// The numbers of the colliders that move, and may come near a prop in this epoch.
    pub(super) fn movers_near_prop(&mut self, index: usize) -> Vec<u32> {
        let (prop, mut found) = (&self.props.all[index], Vec::new());
        self.obstacles.movers_for_prop(&prop.body.ground, 2.0 * prop.body.reach(), &prop.bounds, &mut found);
        found
    }

    /// The first time in this epoch, from `time` on, at which a prop may be pushed or let down by what is not simulated.
    pub(super) fn next_stir(&mut self, index: usize, time: f64) -> f64 {
        let prop = &self.props.all[index];
        let carriage = prop
            .body
            .axle
            .as_ref()
            .and_then(|axle| axle.carriage.as_ref())
            .filter(|_| prop.body.is_carried_after(time));
        let (bounds, mut first) =
            (prop.bounds, carriage.map_or(f64::INFINITY, |carriage| carriage.breaks[0].max(time)));
        for number in self.movers_near_prop(index) {
            let [appears, goes] = self.obstacles[number].span;
            first = [appears, goes]
                .into_iter()
                .filter(|change| *change > time || (*change == time && self.obstacles.is_opening(time)))
                .fold(first, f64::min);
            let mut start = time.max(appears);
            while let Some(pace) = self.obstacles.pace(number, start).filter(|_| start < first) {
                let is_cut = pace.starts_with_cut && (start > time || self.obstacles.is_opening(start));
                if is_cut || (pace.speed > 0.0 && pace.bounds.meets(&bounds)) {
                    first = start;
                }
                start = pace.end;
            }
        }
        first
    }
}

fn leg_of(ball: &Ball, span: [f64; 2]) -> Leg<'_> {
    let is_supported = matches!(ball.course, Course::Exact { support: Some(_), .. } | Course::Short(_));
    Leg::new(ball, span, SINKING, is_supported, None)
}
