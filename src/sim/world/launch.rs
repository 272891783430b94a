//! Putting balls and pushers into a world, and taking balls and their histories out.

use super::ball::Ball;
use super::broad_phase::Volume;
use super::time_of_impact::Leg;
use super::{Projectile, Pusher, Stopped, World, epoch_end_from};
use crate::collider::Probe;
use crate::curve::search::after;
use crate::motion::stepped::{Kinematics, TooManySteps};
use crate::sim::contact::{Gap, Nudge, separate};
use crate::sim::record::{Flight, Hit, Recorder};
use crate::tuning::{CROWD_SKIN, EPOCH, LAUNCH_OVERLAP, LONGEST_SHIFT, SEPARATION_PASSES, SINKING, SKIN};
use glam::DVec3;
use std::sync::Arc;

impl World {
    /// Makes sure that the epoch which holds `time` is open. The world must have been run up to that time.
    fn reach(&mut self, time: f64) {
        if !self.is_open {
            self.epoch_end = self.epoch_end.max((time / EPOCH).floor() * EPOCH);
            self.open_epoch();
        }
    }

    /// Throws ball number `index`. If it `is_watched`, the world stops when it comes to rest.
    pub fn launch(&mut self, index: usize, body: Arc<Projectile>, time: f64, state: Kinematics, is_watched: bool) {
        self.reach(time);
        let state = Kinematics { spin: if body.rolls() { state.spin } else { DVec3::ZERO }, ..state };
        self.recorders[index] = Some(Recorder::new(time, state.position, body.radius, body.rolls()));
        let ball = Ball { stamp: self.new_stamp(), is_watched, ..Ball::new(body, time, state) };
        self.surroundings[index].clear();
        self.broad_phase.loners[index] = !ball.body.collides;
        self.broad_phase.place(index, ball.volume);
        self.balls.0[index] = Some(ball);
        self.wake(index, time);
    }

    /// Gives a thrown ball a nudge for each of its first impacts, counting those that it has had.
    pub fn nudge(&mut self, index: usize, nudges: &Arc<[Nudge]>) {
        self.balls[index].nudges = Some(nudges.clone()).filter(|nudges| !nudges.is_empty());
    }

    /// The state of a thrown ball at the time up to which the world has been run.
    pub(in crate::sim) fn state_of(&self, index: usize, time: f64) -> Kinematics {
        self.balls[index].course.state(time)
    }

    /// Lets a ball that has just been launched at rest, and never grows, sleep until something meets it.
    pub fn leave_asleep(&mut self, index: usize) {
        let ball = &mut self.balls[index];
        (ball.course, ball.due) = (super::Course::Asleep(ball.launch.1), f64::INFINITY);
    }

    /// The nearest place to `centre` at which a ball would be clear of all else at `time`.
    pub fn clear_place(&mut self, body: &Arc<Projectile>, centre: DVec3, time: f64) -> DVec3 {
        /// A ball is moved so often at most, each time by up to its own width or else by all its depth in a solid.
        const MOVES: usize = 200;
        self.reach(time);
        let ball = Ball::new(body.clone(), time, Kinematics::without_spin(centre, DVec3::ZERO));
        let (mut place, mut rise) = (centre, body.radius / 2.0);
        for _ in 0..MOVES {
            let gaps = self.gaps_at(&ball, place, time);
            let deepest = gaps.iter().map(|gap| -gap.width).fold(0.0, f64::max);
            if deepest <= LAUNCH_OVERLAP * body.radius + f64::EPSILON * place.length() {
                break;
            }
            let (mut shift, reach) = ([DVec3::ZERO], [2.0 * body.radius.max(deepest) / LONGEST_SHIFT]);
            if separate(&gaps, &mut shift, &reach, LAUNCH_OVERLAP / 4.0, SEPARATION_PASSES) {
                place += shift[0];
            } else if deepest < SKIN * body.radius {
                break;
            } else if let Some(outside) = (deepest > body.radius).then(|| self.way_out(&ball, place, time)).flatten() {
                place = outside;
            } else {
                // With no room between the things around it, it goes on top of them.
                (place, rise) = (place + DVec3::Y * rise, rise * 1.1);
            }
        }
        place
    }

    /// The nearest place above or beside a solid that holds a ball's centre, for when its nearest face is against another.
    fn way_out(&mut self, ball: &Ball, centre: DVec3, time: f64) -> Option<DVec3> {
        let distances = std::iter::successors(Some(ball.radius / 4.0), |it| Some(it * 1.1)).take(150);
        let ways = [DVec3::Y, DVec3::X, DVec3::NEG_X, DVec3::Z, DVec3::NEG_Z];
        let mut places = distances.flat_map(|distance| ways.map(|way| centre + way * distance));
        places.find(|place| self.gaps_at(ball, *place, time).iter().all(|gap| gap.width > -ball.radius / 2.0))
    }

    fn gaps_at(&mut self, ball: &Ball, centre: DVec3, time: f64) -> Vec<Gap> {
        let (radius, mut touches, mut near) = (ball.radius, Vec::new(), super::Surroundings::default());
        let probe = Probe { centre, radius, margin: SKIN * radius, time: after(time) };
        near.still_touches(&mut self.obstacles, ball, &probe, 0.0, &mut touches);
        near.movers.iter().for_each(|number| _ = self.obstacles.moving_touches(*number, &probe, &mut touches));
        let gap =
            |normal, width| Gap { ball: 0, other_ball: None, normal, width, radius, is_drawn: false, is_firm: false };
        self.obstacles.keep_separate(&probe, &mut touches);
        let of_props = self.gaps_to_props(ball, centre, time).into_iter().map(|(width, normal)| gap(normal, width));
        let others = self.broad_phase.near(&Volume { centre, radius }).into_iter().map(|it| &self.balls[it as usize]);
        let of_balls = others.filter(|other| other.body.collides && ball.body.collides).map(|other| {
            let offset = centre - other.course.state(time).position;
            gap(offset.normalize_or(DVec3::Y), offset.length() - radius - other.radius_at(time))
        });
        touches.iter().map(|found| gap(found.touch.normal, found.touch.gap)).chain(of_balls).chain(of_props).collect()
    }

    /// Puts something in the way of every ball. The world must have been run up to the start of its span, or not at all.
    pub fn add_pusher(&mut self, pusher: Pusher) {
        let start = pusher.collider.span[0];
        self.obstacles.add_pusher(pusher);
        if !self.is_open {
            return;
        }
        self.doubt_props(start.max(self.epoch_end - EPOCH));
        for index in self.balls.present() {
            let (ball, surroundings) = (&self.balls[index], &mut self.surroundings[index]);
            surroundings.doubt();
            // A crowd finds it at its next step, and any other ball must look now.
            if start < ball.leg_end && !matches!(ball.course, super::Course::Line(_)) {
                let leg = Leg::new(ball, [start.max(ball.start), ball.leg_end], SINKING, false, None);
                surroundings.cover(&mut self.obstacles, ball, leg.bounds);
                let new: Vec<u32> =
                    surroundings.movers.iter().copied().filter(|it| self.obstacles[*it].span[0] == start).collect();
                let meets = |number| leg.meets_mover(&mut self.obstacles, number, f64::INFINITY, &mut self.work.pieces);
                if let Some(met) = new.into_iter().filter_map(meets).reduce(f64::min) {
                    self.wake(index, met);
                }
            }
        }
    }

    /// Ends a throw at `time`, up to which the world has been run.
    pub fn take(&mut self, index: usize, time: f64) -> Result<Arc<Flight>, Stopped> {
        let recorder = self.recorders[index].take();
        let (flight, launched) = (self.flight_until(index, recorder, time)?, self.balls[index].launch.0);
        let centre = self.balls[index].course.state(time).position;
        // Whatever leant on it must find out that it has gone.
        for other in self.broad_phase.neighbours(index).to_vec().into_iter().map(|other| other as usize) {
            let (ball, theirs) = (&self.balls[index], &self.balls[other]);
            let distance = centre.distance(theirs.course.state(time).position);
            if theirs.is_asleep() && distance <= (ball.radius + theirs.radius) * (1.0 + CROWD_SKIN) {
                self.wake(other, time);
            }
        }
        self.wake_props_by(index, time);
        self.broad_phase.remove(index);
        self.balls.0[index] = None;
        self.finished[index].push(([launched, time], flight.clone()));
        Ok(flight)
    }

    fn flight_until(&self, index: usize, recorder: Option<Recorder>, time: f64) -> Result<Arc<Flight>, Stopped> {
        let (mut ball, mut recorder) = (self.balls[index].clone(), recorder.ok_or(Stopped::Cancelled)?);
        let ended = ball.end_course(&mut recorder, time.min(ball.due).max(ball.start));
        ended
            .and_then(|_| recorder.finish(time))
            .map_err(|TooManySteps(time)| Stopped::TooManySteps { ball: index, time })
    }

    /// The throw that a ball is on at `time`, or else its next if that has been launched, if it is over.
    fn finished_at(&self, index: usize, time: f64) -> Option<&([f64; 2], Arc<Flight>)> {
        self.finished[index].iter().find(|(span, _)| span[1] > time)
    }

    /// The impacts that this throw has had.
    pub(in crate::sim) fn hits(&self, index: usize, time: f64) -> &[Hit] {
        let present = self.recorders[index].as_ref().map(Recorder::so_far);
        self.finished_at(index, time).map(|(_, flight)| &**flight).or(present).map_or(&[], |flight| &flight.hits)
    }

    /// That throw as far as `now`, up to which the world has been run, with the span of time that this covers.
    pub(in crate::sim) fn so_far(&self, index: usize, [time, now]: [f64; 2]) -> Option<(Arc<Flight>, [f64; 2])> {
        match self.finished_at(index, time) {
            Some(([start, end], flight)) => Some((flight.clone(), [*start, end.min(now)])),
            None => {
                let start = self.balls.0[index].as_ref()?.launch.0;
                Some((self.flight_until(index, self.recorders[index].clone(), now).ok()?, [start, now]))
            }
        }
    }

    /// Whether any of a ball's throws has met another thrown ball, or a prop.
    pub fn has_met_another(&self, index: usize) -> bool {
        let finished = self.finished[index].iter().map(|(_, flight)| &**flight);
        let mut flights = finished.chain(self.recorders[index].as_ref().map(Recorder::so_far));
        flights.any(|flight| flight.acquaintances.iter().any(|it| it.is_thrown))
    }

    /// A world with room for one ball, and with this one's pushers.
    pub fn without_balls(&self) -> Self {
        Self { obstacles: self.obstacles.clone(), ..Self::new(1, self.cancel.clone()) }
    }

    /// How a ball would go on from `time` until `until`, if it met no other thrown ball.
    pub fn foresee(&self, index: usize, [time, until]: [f64; 2]) -> Result<Arc<Flight>, Stopped> {
        let (ball, mut alone, until) = (&self.balls[index], self.without_balls(), epoch_end_from(until));
        alone.launch(0, ball.body.clone(), time, ball.course.state(time), false);
        alone.balls[0].launch = ball.launch;
        alone.balls[0].nudges =
            ball.nudges.as_ref().and_then(|it| it.get(self.hits(index, time).len()..)).map(Arc::from);
        let flight = alone.run(until).and_then(|_| alone.take(0, until));
        flight.map_err(|stopped| match stopped {
            Stopped::TooManySteps { time, .. } => Stopped::TooManySteps { ball: index, time },
            other @ (Stopped::TooManyProps { .. } | Stopped::Cancelled) => other,
        })
    }
}
