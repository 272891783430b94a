//! Searches each course for its next event, a leg at a time. No leg is long, and none goes past the end of the epoch.

use super::World;
use super::broad_phase::Volume;
use super::course::Course;
use super::schedule::Task;
use super::time_of_impact::{Leg, first_meeting};
use crate::collider::Bounds;
use crate::curve::search::after;
use crate::tuning::{CROWD_REACH, LEG_TRAVEL, SINKING, TICK};

impl World {
    /// Gives a ball a volume that holds `needed`, with `spare` metres more if it needs a new one.
    #[inline]
    pub(super) fn enclose(&mut self, index: usize, needed: Volume, spare: f64) {
        let ball = &mut self.balls[index];
        if !ball.volume.holds(&needed) || ball.volume.radius > 2.0 * (needed.radius + spare) {
            ball.volume = Volume { radius: needed.radius + spare, ..needed };
            // A ball that is alone in its world has nothing to be found by.
            if self.recorders.len() > 1 || !self.props.is_empty() {
                self.broad_phase.place(index, ball.volume);
            }
        }
    }

    /// When the leg that starts at `time` ends. Legs start short after an event, as another often follows soon.
    fn leg_end(&mut self, index: usize, time: f64) -> f64 {
        let ball = &mut self.balls[index];
        let end = ball.due.min(self.epoch_end);
        let Course::Exact { step, .. } = &ball.course else { return end };
        let speed = step.position_and_rates(time)[1].length();
        let [shortest, longest] = LEG_TRAVEL.map(|radii| radii * ball.radius / speed);
        let length = ball.leg_length.max(shortest).min(longest.max(2.0 * TICK));
        ball.leg_length = 2.0 * length;
        // A crowd looks one tick ahead for the balls that will reach it, so a leg ends on a tick if it can.
        let on_tick = ((time + length) / TICK).floor() * TICK;
        end.min(if on_tick > time + length / 2.0 { on_tick } else { (time + length).max(after(time)) })
    }

    /// Starts the next leg of a ball that is not in a crowd's step, and schedules what it finds of colliders.
    ///
    /// Those that are `stepped` with it are left to its group.
    pub(super) fn search_colliders(&mut self, index: usize, time: f64, stepped: &[u32]) {
        let span = [time, self.leg_end(index, time)];
        let (ball, surroundings) = (&self.balls[index], &mut self.surroundings[index]);
        let leg = match &ball.course {
            Course::Exact { support: Some(it), .. } => Leg::new(ball, span, it.sinking(), true, Some(it.piece)),
            Course::Short(_) => Leg::new(ball, span, SINKING, true, None),
            Course::Exact { .. } | Course::Asleep(_) | Course::Poised(_) | Course::Line(_) => {
                Leg::new(ball, span, SINKING, false, None)
            }
        };
        surroundings.cover(&mut self.obstacles, ball, leg.bounds);
        let (obstacles, work) = (&mut self.obstacles, &mut self.work.pieces);
        let touch = leg.first_touch(obstacles, surroundings, stepped, work);
        let change = match &ball.course {
            Course::Exact { step, support: Some(support), .. } => {
                support.first_change(&leg, step, obstacles, surroundings)
            }
            Course::Asleep(_) => {
                let is_held = |number: &u32| ball.held.iter().any(|it| it.other == obstacles[*number].identity.key);
                let held: Vec<u32> = surroundings.movers.iter().copied().filter(is_held).collect();
                held.into_iter().filter_map(|number| obstacles.first_stir(number, span)).reduce(f64::min)
            }
            Course::Exact { .. } | Course::Short(_) | Course::Poised(_) | Course::Line(_) => None,
        };
        let (bounds, volume, spare) = (leg.bounds, leg.volume, ball.radius * CROWD_REACH / 2.0);
        self.add_footprint(index, time, bounds.widened(2.0 * spare));
        self.enclose(index, Volume { radius: volume.radius + spare, ..volume }, spare);

        let prop = self.first_prop(index, span);
        let ball = &mut self.balls[index];
        ball.due = touch.into_iter().chain(change).chain(prop).fold(ball.due, f64::min);
        ball.leg_end = span[1].min(ball.due);
        self.schedule.add(ball.leg_end, Task::Ball(index, ball.stamp));
    }

    /// Schedules a ball's meetings in its present leg, with all but those for which `is_known` holds.
    #[inline]
    pub(super) fn search_balls(&mut self, index: usize, time: f64, is_known: impl Fn(usize) -> bool) {
        let ball = &self.balls[index];
        for other_index in self.broad_phase.neighbours(index).iter().map(|it| *it as usize).filter(|it| !is_known(*it))
        {
            let other = &self.balls[other_index];
            // One whose own leg has not begun will search when it does.
            let end = ball.leg_end.min(if other.is_asleep() { other.due } else { other.leg_end });
            if end > time
                && !(ball.is_asleep() && other.is_asleep())
                && let Some(meeting) = first_meeting([ball, other], [time, end])
            {
                self.schedule.add(meeting.min(end), Task::Meeting([(index, ball.stamp), (other_index, other.stamp)]));
            }
        }
    }

    /// The box round a ball in which others can act on it.
    pub(super) fn add_footprint(&mut self, index: usize, time: f64, bounds: Bounds) {
        self.recorders[index].iter_mut().for_each(|recorder| recorder.add_footprint(time, bounds));
    }
}

impl super::obstacles::Obstacles {
    /// The first time in a span at which a collider moves, jumps or goes.
    fn first_stir(&mut self, number: u32, [mut start, end]: [f64; 2]) -> Option<f64> {
        let first = start;
        while start < end {
            match self.pace(number, start) {
                Some(pace)
                    if pace.speed == 0.0 && !(pace.starts_with_cut && (start > first || self.is_opening(start))) =>
                {
                    start = pace.end;
                }
                _ => return Some(start),
            }
        }
        None
    }
}
