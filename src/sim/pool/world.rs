//! The balls on a table, moved on from event to event.

use super::cluster::{self, Against, Body, Contact};
use super::fall::Fall;
use super::leg::{BallState, Leg, Mode};
use super::predict::{self, LegBounds};
use super::{Stroke, TableGeometry};
use glam::{DVec3, Vec3Swizzles};
use std::cmp::Ordering;
use std::collections::BinaryHeap;

/// Things touch if their gap is under this share of the radius.
const TOUCHING: f64 = 1e-7;
/// A ball that is hit this often within so many seconds is wedged, and is stopped.
const WEDGED: (u32, f64) = (1_000, 0.01);

/// What a ball has run into.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Met {
    Ball(usize),
    Cushion,
    Pocket(usize),
}

/// A ball running into something, and how fast it was closing.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Collision {
    pub time: f64,
    pub ball: usize,
    pub met: Met,
    pub speed: f64,
}

#[derive(Clone, Copy, Debug)]
enum Next {
    LegEnds,
    Wall(usize),
    Pocket(usize),
    /// The other ball, and its count of legs, which shows whether this forecast is still current.
    Ball(usize, u32),
}

/// Something that will happen, unless a ball in it begins another leg first.
#[derive(Clone, Copy, Debug)]
struct Forecast {
    time: f64,
    ball: usize,
    legs: u32,
    next: Next,
}

impl Ord for Forecast {
    /// The earliest is the greatest, so the heap gives it first. Ties go by ball, so that their order is repeatable.
    fn cmp(&self, other: &Self) -> Ordering {
        let rank = |forecast: &Self| match forecast.next {
            Next::Ball(other, _) => (forecast.ball, other),
            _ => (forecast.ball, usize::MAX),
        };
        other.time.total_cmp(&self.time).then_with(|| rank(other).cmp(&rank(self)))
    }
}

impl PartialOrd for Forecast {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Forecast {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for Forecast {}

#[derive(Clone, Copy, Debug)]
struct BallOnTable {
    leg: Leg,
    bounds: LegBounds,
    /// How many legs it has begun.
    legs: u32,
    fall: Option<Fall>,
    /// How many times it has been hit, and the time at which that count began.
    hits: (u32, f64),
}

/// A table in play.
#[derive(Clone)]
pub(super) struct World<'a> {
    pub table: &'a TableGeometry,
    pub time: f64,
    /// Nothing is forecast past this time.
    horizon: f64,
    /// `None` for a ball that is not on the table.
    on_table: Vec<Option<BallOnTable>>,
    forecasts: BinaryHeap<Forecast>,
    /// Each leg that a ball has begun, and each collision, in time order.
    pub legs: Vec<(usize, Leg)>,
    pub collisions: Vec<Collision>,
}

impl<'a> World<'a> {
    pub fn new(table: &'a TableGeometry, balls: usize, time: f64, horizon: f64) -> Self {
        let (on_table, forecasts) = (vec![None; balls], BinaryHeap::new());
        Self { table, time, horizon, on_table, forecasts, legs: Vec::new(), collisions: Vec::new() }
    }

    /// A copy in which a stroke has just been tried, with only the balls that are `kept`, and no history.
    pub fn struck(&self, ball: usize, stroke: Stroke, kept: impl Fn(usize) -> bool) -> Self {
        let on_table = self.on_table.iter().enumerate().map(|(ball, entry)| entry.filter(|_| kept(ball))).collect();
        let forecasts = self.forecasts.iter().filter(|forecast| kept(forecast.ball) && self.is_current(forecast));
        let (forecasts, empty) = (forecasts.copied().collect(), Self::new(self.table, 0, self.time, self.horizon));
        let mut trial = Self { on_table, forecasts, ..empty };
        trial.set(ball, stroke.strike(self.position(ball), self.table.radius));
        trial
    }

    /// Where a ball is now.
    pub fn position(&self, ball: usize) -> DVec3 {
        self.leg(ball).map(|leg| leg.at(self.time).position).unwrap_or_default()
    }

    pub fn leg(&self, ball: usize) -> Option<&Leg> {
        self.on_table[ball].as_ref().map(|entry| &entry.leg)
    }

    /// Every ball that is on the table or in a pocket, as it is now.
    pub fn balls(&self) -> impl Iterator<Item = (usize, BallState)> {
        (0..self.on_table.len()).filter_map(|ball| Some((ball, self.leg(ball)?.at(self.time))))
    }

    /// Puts a ball on the cloth, or changes the motion of one that is there.
    pub fn set(&mut self, ball: usize, state: BallState) {
        self.begin(ball, state);
        self.forecast(&[ball]);
    }

    /// Puts on a ball that has been potted already. If it is still, it has settled.
    pub fn put_in_pocket(&mut self, ball: usize, pocket: usize, state: BallState) {
        let mut fall = Fall::new(pocket, self.time, &state);
        if state.velocity == DVec3::ZERO {
            fall.give_up();
        }
        let leg = Leg::still(Mode::Falling, self.time, state.position);
        let (bounds, hits) = (LegBounds::of(&leg, 0.0), (0, self.time));
        self.on_table[ball] = Some(BallOnTable { leg, bounds, legs: 0, fall: Some(fall), hits });
        self.collisions.push(Collision { time: self.time, ball, met: Met::Pocket(pocket), speed: 0.0 });
        self.set(ball, state);
    }

    pub fn remove(&mut self, ball: usize) {
        self.on_table[ball] = None;
    }

    fn is_current(&self, forecast: &Forecast) -> bool {
        let is_on = |ball: usize, legs: u32| self.on_table[ball].as_ref().is_some_and(|entry| entry.legs == legs);
        is_on(forecast.ball, forecast.legs)
            && match forecast.next {
                Next::Ball(other, legs) => is_on(other, legs),
                _ => true,
            }
    }

    /// Moves on to the next event, if there is one before `until`.
    pub fn step(&mut self, until: f64) -> bool {
        while let Some(&forecast) = self.forecasts.peek().filter(|forecast| forecast.time < until) {
            self.forecasts.pop();
            let Forecast { time, ball, next, .. } = forecast;
            let is_current = self.is_current(&forecast);
            let Some(entry) = self.on_table[ball].as_mut().filter(|_| is_current) else { continue };
            self.time = time;
            match next {
                Next::LegEnds => {
                    let state = entry.leg.finish(self.table.radius);
                    self.set(ball, state);
                }
                Next::Pocket(pocket) => {
                    let state = entry.leg.at(time);
                    entry.fall = Some(Fall::new(pocket, time, &state));
                    self.collisions.push(Collision {
                        time,
                        ball,
                        met: Met::Pocket(pocket),
                        speed: state.velocity.length(),
                    });
                    self.set(ball, state);
                }
                Next::Wall(_) | Next::Ball(..) => self.collide(ball, next),
            }
            return true;
        }
        false
    }

    fn begin(&mut self, ball: usize, state: BallState) {
        let earlier = self.on_table[ball].as_ref();
        let (mut fall, hits) = earlier.map_or((None, (0, self.time)), |entry| (entry.fall, entry.hits));
        let legs = earlier.map_or(0, |entry| entry.legs + 1);
        let leg = match &mut fall {
            Some(fall) => fall.leg(self.table, self.time, state),
            None => Leg::on_cloth(self.table, self.time, state),
        };
        let bounds = LegBounds::of(&leg, leg.duration.min(self.horizon - self.time));
        self.on_table[ball] = Some(BallOnTable { leg, bounds, legs, fall, hits });
        self.legs.push((ball, leg));
    }

    /// Forecasts the next events of balls that have just begun a leg.
    fn forecast(&mut self, balls: &[usize]) {
        let (table, now) = (self.table, self.time);
        for (index, &ball) in balls.iter().enumerate() {
            let Some(BallOnTable { leg, bounds, legs, .. }) = &self.on_table[ball] else { continue };
            let (mut duration, mut next) = (leg.duration.min(self.horizon - now), Next::LegEnds);
            if leg.is_moving() && leg.is_on_cloth() && !bounds.is_in_the_open(table) {
                for (index, wall) in table.walls.iter().enumerate() {
                    if let Some(sooner) = predict::wall(table, leg, bounds, wall, duration) {
                        (duration, next) = (sooner, Next::Wall(index));
                    }
                }
                for (index, pocket) in table.pockets.iter().enumerate() {
                    if let Some(sooner) = predict::pocket(table, leg, bounds, pocket, duration) {
                        (duration, next) = (sooner, Next::Pocket(index));
                    }
                }
            }
            if !matches!(next, Next::LegEnds) || leg.end() < self.horizon {
                self.forecasts.push(Forecast { time: now + duration, ball, legs: *legs, next });
            }
            for (other, entry) in self.on_table.iter().enumerate() {
                let Some(entry) = entry.as_ref().filter(|entry| bounds.is_within(2.0 * table.radius, &entry.bounds))
                else {
                    continue;
                };
                if (leg.is_moving() || entry.leg.is_moving()) && !balls[..=index].contains(&other) {
                    let shared = duration.min(entry.leg.end() - now).max(0.0);
                    if let Some(wait) = predict::ball(table, [leg, &entry.leg], now, shared) {
                        let next = Next::Ball(other, entry.legs);
                        self.forecasts.push(Forecast { time: now + wait, ball, legs: *legs, next });
                    }
                }
            }
        }
    }

    /// The balls that touch `first`, directly or through others, and their contacts, which index that list.
    fn cluster(&self, first: usize, due: Next) -> (Vec<(usize, Leg)>, Vec<Contact>) {
        let (radius, now) = (self.table.radius, self.time);
        let mut members: Vec<(usize, Leg)> = self.leg(first).map(|leg| (first, *leg)).into_iter().collect();
        let (mut contacts, mut body) = (Vec::<Contact>::new(), 0);
        while let Some(&(ball, leg)) = members.get(body) {
            let position = leg.at(now).position;
            let contact = |against, offset: DVec3, acceleration: DVec3, is_due| {
                let normal = offset.normalize_or(DVec3::X);
                Contact { body, against, normal, press: acceleration.dot(normal), is_due, speed: 0.0 }
            };
            for (other, theirs) in (0..self.on_table.len()).filter_map(|other| Some((other, self.leg(other)?))) {
                let offset = theirs.position_after(now - theirs.start) - position;
                let is_due = ball == first && matches!(due, Next::Ball(due, _) if due == other);
                if !is_due && offset.length() > radius * (2.0 + TOUCHING) {
                    continue;
                }
                let place = members.iter().position(|(member, _)| *member == other).unwrap_or_else(|| {
                    members.push((other, *theirs));
                    members.len() - 1
                });
                if place > body {
                    let kind =
                        if leg.is_on_cloth() || theirs.is_on_cloth() { Against::Ball } else { Against::BallInPocket };
                    contacts.push(contact(kind(place), offset, leg.acceleration - theirs.acceleration, is_due));
                }
            }
            let own = contacts.len();
            for (index, wall) in self.table.walls.iter().enumerate().filter(|_| leg.is_on_cloth()) {
                let offset = (wall.nearest(position.xz()) - position.xz()).extend(0.0).xzy();
                let is_due = ball == first && matches!(due, Next::Wall(due) if due == index);
                if is_due || offset.length() <= radius * (1.0 + TOUCHING) {
                    let new = contact(Against::Cushion, offset, leg.acceleration, is_due);
                    // The point of a cushion belongs to two walls, but must count as one contact.
                    match contacts[own..].iter_mut().find(|known| known.normal.distance(new.normal) < 1e-9) {
                        Some(known) => known.is_due |= is_due,
                        None => contacts.push(new),
                    }
                }
            }
            body += 1;
        }
        (members, contacts)
    }

    fn collide(&mut self, first: usize, due: Next) {
        let time = self.time;
        let (members, mut contacts) = self.cluster(first, due);
        let body = |(_, leg): &(usize, Leg)| {
            let freedom = match leg.mode {
                Mode::Settled => DVec3::ZERO,
                Mode::Falling => DVec3::ONE,
                _ => DVec3::new(1.0, 0.0, 1.0),
            };
            Body { ball: leg.at(time), freedom, was_hit: false }
        };
        let mut bodies: Vec<Body> = members.iter().map(body).collect();
        cluster::resolve(self.table, &mut bodies, &mut contacts);
        for contact in contacts.iter().filter(|contact| contact.speed > 0.0) {
            let (ball, speed) = (members[contact.body].0, contact.speed);
            match contact.against {
                Against::Cushion => self.collisions.push(Collision { time, ball, met: Met::Cushion, speed }),
                Against::Ball(other) => {
                    self.collisions.push(Collision { time, ball, met: Met::Ball(members[other].0), speed })
                }
                Against::BallInPocket(_) => {}
            }
        }
        let mut changed = Vec::new();
        for (&(ball, leg), body) in members.iter().zip(bodies) {
            let Some(entry) = self.on_table[ball].as_mut().filter(|_| body.was_hit && leg.mode != Mode::Settled) else {
                continue;
            };
            entry.hits = if time - entry.hits.1 > WEDGED.1 { (0, time) } else { (entry.hits.0 + 1, entry.hits.1) };
            let is_wedged = entry.hits.0 > WEDGED.0;
            if let Some(fall) = entry.fall.as_mut().filter(|_| is_wedged) {
                fall.give_up();
            }
            self.begin(ball, if is_wedged { BallState::resting(body.ball.position) } else { body.ball });
            changed.push(ball);
        }
        self.forecast(&changed);
    }
}
