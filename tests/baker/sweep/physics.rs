//! Judges whether the rows of an export could be true.

use super::Fault;
use super::geometry::{Shape, to_line};
use super::stage::{Obstacle, Stage};
use super::take::{Row, Take};
use crate::support::{GRAVITY, steps};
use std::ops::{Range, RangeInclusive};
use trundle::glam::{DAffine3, DQuat, DVec3};

/// Shares of the smaller radius: anywhere, and in a pile of more than [`PILE`] balls.
const OVERLAP: [f64; 2] = [0.03, 0.1];
const PILE: usize = 40;
/// Radii. A wider gap holds nothing up.
const TOUCH: f64 = 0.05;
/// Seconds for which a ball must be still to hover. A free one would move by 12 mm or more.
const STILL_TIME: f64 = 0.1;
/// Frames over which a ball's greatest energy is taken, since a difference of rows loses speed across an impact.
const ENERGY_WINDOW: usize = 12;
/// Energy may rise by this share of itself, and by a lift of [`OVERLAP`].
const ENERGY_SLACK: f64 = 0.02;

pub fn judge(stage: &Stage, take: &Take) -> Vec<Fault> {
    let rows = stage.balls.iter().map(|ball| &take.rows[&ball.name][..]).collect();
    let cramped = stage.balls.iter().map(|ball| cramped(take, &ball.name)).collect();
    let judge = Judge { stage, take, rows, cramped };
    [judge.escape(), judge.passage(), judge.overlap(), judge.hovering(), judge.energy()].into_iter().flatten().collect()
}

/// The frames on which a warning says that a ball has no room.
fn cramped(take: &Take, ball: &str) -> Option<RangeInclusive<usize>> {
    let warning = take.warnings.iter().find(|it| it.starts_with(&format!("\"{ball}\" has no room")))?;
    let words = warning.rsplit_once(" frame")?.1.split([' ', '.']);
    let frames: Vec<usize> = words.filter_map(|word| word.parse().ok()).collect();
    Some(*frames.first()?..=*frames.last()?)
}

struct Judge<'a> {
    stage: &'a Stage,
    take: &'a Take,
    rows: Vec<&'a [Row]>,
    cramped: Vec<Option<RangeInclusive<usize>>>,
}

impl Judge<'_> {
    fn balls(&self) -> Range<usize> {
        0..self.rows.len()
    }

    /// Each frame with each ball that has been launched before it, in time order.
    fn moments(&self) -> impl Iterator<Item = (usize, usize)> {
        let all = (0..=self.stage.last_frame).flat_map(|frame| self.balls().map(move |ball| (frame, ball)));
        all.filter(|(frame, ball)| self.is_free(*ball, *frame))
    }

    fn is_free(&self, ball: usize, frame: usize) -> bool {
        frame > self.stage.balls[ball].launch
    }

    fn is_excused(&self, ball: usize, frame: usize) -> bool {
        self.cramped[ball].as_ref().is_some_and(|frames| frames.contains(&frame))
    }

    fn name(&self, ball: usize) -> &str {
        &self.stage.balls[ball].name
    }

    fn centre(&self, ball: usize, frame: usize) -> DVec3 {
        self.rows[ball][frame].position
    }

    fn gap(&self, [a, b]: [usize; 2], frame: usize) -> f64 {
        self.centre(a, frame).distance(self.centre(b, frame))
            - self.stage.radius(a, frame)
            - self.stage.radius(b, frame)
    }

    /// An object's place and rotation: from its row on a whole frame, and otherwise from the bake.
    fn pose(&self, name: &str, frame: f64) -> (DVec3, DQuat) {
        match self.take.rows[name].get(frame as usize).filter(|_| frame.fract() == 0.0) {
            Some(row) => (row.position, row.rotation),
            None => {
                let pose = self.take.bake.object(name).unwrap().pose(frame);
                (pose.position, pose.rotation)
            }
        }
    }

    /// A point of the world in an obstacle's own space. One that is on twos is met as if it moved evenly.
    fn local(&self, obstacle: &Obstacle, point: DVec3, frame: f64) -> DVec3 {
        let carried = obstacle.carrier.as_ref().map_or(DAffine3::IDENTITY, |carrier| {
            let (position, rotation) = match carrier.hold.map(|hold| hold as f64) {
                None => self.pose(&carrier.name, frame),
                Some(hold) => {
                    let (start, share) = (frame - frame % hold, frame % hold / hold);
                    let [from, to] = [start + 1.0, start + hold + 1.0].map(|frame| self.pose(&carrier.name, frame));
                    (from.0.lerp(to.0, share), from.1.slerp(to.1, share))
                }
            };
            let turns = !matches!(obstacle.shape, Shape::Sphere(_));
            DAffine3::from_rotation_translation(if turns { rotation } else { DQuat::IDENTITY }, position)
        });
        (carried * obstacle.placement).inverse().transform_point3(point)
    }

    /// The gap between a ball and an obstacle, up to a radius beyond its sag.
    fn clearance(&self, ball: usize, obstacle: &Obstacle, frame: usize) -> f64 {
        let (radius, point) = (self.stage.radius(ball, frame), self.centre(ball, frame));
        obstacle.shape.distance(self.local(obstacle, point, frame as f64), 2.0 * radius + obstacle.sag) - radius
    }

    /// A ball, and all that a chain of gaps of under `reach` radii joins to it.
    fn cluster(&self, ball: usize, frame: usize, reach: f64) -> Vec<usize> {
        let (mut found, mut next) = (vec![ball], 0);
        while let Some(&from) = found.get(next) {
            let widest = |other: usize| reach * self.stage.radius(from, frame).max(self.stage.radius(other, frame));
            let joins = |other: &usize| !found.contains(other) && self.gap([from, *other], frame) < widest(*other);
            found.extend(self.balls().filter(joins).collect::<Vec<_>>());
            next += 1;
        }
        found
    }

    fn escape(&self) -> Option<Fault> {
        let (lid, reach) = (self.stage.lid?, self.stage.reach);
        self.moments().find_map(|(frame, ball)| {
            let centre = self.centre(ball, frame);
            let out = (centre.x.abs().max(centre.z.abs()) - reach).max(centre.y - lid).max(-centre.y);
            let was_crushed = self.cramped[ball].as_ref().is_some_and(|frames| *frames.start() <= frame);
            (out > 0.0 && !was_crushed).then(|| Fault::at("escape", self.name(ball), frame, format!("at {centre:.4}")))
        })
    }

    /// A centre that goes through an obstacle or a ball between two rows.
    ///
    /// The line between rows can cut a corner that the ball went round, so the bake must confirm it in finer steps.
    fn passage(&self) -> Option<Fault> {
        self.moments().find_map(|(frame, ball)| {
            let is_exempt = |ball: usize| {
                !self.is_free(ball, frame - 1) || self.is_excused(ball, frame) || self.is_excused(ball, frame - 1)
            };
            if is_exempt(ball) {
                return None;
            }
            let (radius, ends) = (self.stage.radius(ball, frame), [frame as f64 - 1.0, frame as f64]);
            let confirmed = |crosses: &dyn Fn([f64; 2]) -> bool| {
                crosses(ends) && steps(ends[0], ends[1], 64).take(64).any(|at| crosses([at, at + 1.0 / 64.0]))
            };
            let centre = |ball: usize, at: f64| self.pose(self.name(ball), at).0;
            let through_obstacle = self.stage.obstacles.iter().find(|it| {
                let line = |ends: [f64; 2]| ends.map(|at| self.local(it, centre(ball, at), at));
                it.carrier.as_ref().is_none_or(|carrier| carrier.cut != Some(frame))
                    && it.sag < 0.5 * radius
                    && confirmed(&|ends| it.shape.is_near_line(line(ends), 0.25 * radius))
            });
            let through_ball = || {
                (0..ball).filter(|other| !is_exempt(*other)).find(|&other| {
                    let core = radius.max(self.stage.radius(other, frame));
                    let apart = [frame - 1, frame].map(|at| self.centre(ball, at) - self.centre(other, at));
                    let line = |ends: [f64; 2]| ends.map(|at| centre(ball, at) - centre(other, at));
                    to_line(apart, DVec3::ZERO) < core && confirmed(&|ends| to_line(line(ends), DVec3::ZERO) < core)
                })
            };
            let through = through_obstacle.map(|it| &*it.name).or_else(|| Some(self.name(through_ball()?)))?;
            Some(Fault::at("passage", self.name(ball), frame, format!("through {through}")))
        })
    }

    /// The deepest overlap that no warning tells of.
    fn overlap(&self) -> Option<Fault> {
        let mut worst = (OVERLAP[0], None);
        for (frame, ball) in self.moments().filter(|(frame, ball)| !self.is_excused(*ball, *frame)) {
            let radius = self.stage.radius(ball, frame);
            let floor = ("floor", 1.0 - self.centre(ball, frame).y / radius);
            let obstacles = self.stage.obstacles.iter().map(|it| {
                let smaller = if let Shape::Sphere(other) = it.shape { radius.min(other) } else { radius };
                (&*it.name, -(self.clearance(ball, it, frame) + it.sag) / smaller)
            });
            let others = self.balls().filter(|other| *other != ball && !self.is_excused(*other, frame)).map(|other| {
                (self.name(other), -self.gap([ball, other], frame) / radius.min(self.stage.radius(other, frame)))
            });
            for (with, depth) in obstacles.chain(others).chain([floor]) {
                if depth > worst.0 && (depth > OVERLAP[1] || self.cluster(ball, frame, 1.0).len() <= PILE) {
                    let size = format!("{:.1}% of a radius into {with}", 100.0 * depth);
                    worst = (depth, Some(Fault::at("overlap", self.name(ball), frame, size)));
                }
            }
        }
        worst.1
    }

    /// A ball that is still, though neither it nor any ball that it leans on touches anything fixed.
    fn hovering(&self) -> Option<Fault> {
        let window = (STILL_TIME * self.stage.fps).ceil() as usize;
        let is_held = |ball: usize, frame: usize| {
            let touch = TOUCH * self.stage.radius(ball, frame);
            !self.is_free(ball, frame)
                || self.centre(ball, frame).y < self.stage.radius(ball, frame) + touch
                || self.stage.obstacles.iter().any(|it| self.clearance(ball, it, frame) < touch + it.sag)
        };
        self.moments().filter(|(frame, _)| frame % 3 == 0 && frame + window <= self.stage.last_frame).find_map(
            |(frame, ball)| {
                let (centre, middle) = (self.centre(ball, frame), frame + window / 2);
                let is_still = (frame..=frame + window).all(|at| self.centre(ball, at).distance(centre) < 1e-4);
                let hovers = is_still
                    && !is_held(ball, middle)
                    && !self.cluster(ball, middle, TOUCH).into_iter().any(|other| is_held(other, middle));
                hovers.then(|| Fault::at("hovering", self.name(ball), middle, format!("at {centre:.4}")))
            },
        )
    }

    /// The least and the most joules that a ball seems to have between a frame and the next.
    ///
    /// A small ball turns too far between rows for them to show its spin, so that comes from the bake.
    fn joules(&self, ball: usize, frame: usize) -> [f64; 2] {
        let (source, baked) = (&self.stage.balls[ball], self.take.bake.object(self.name(ball)).unwrap());
        // One that waits already has the energy of its launch.
        let frame = frame.max(source.launch);
        let [from, to] = [frame, frame + 1].map(|at| self.centre(ball, at));
        let travel = GRAVITY * from.midpoint(to).y + (from.distance(to) * self.stage.fps).powi(2) / 2.0;
        let rim = |at: f64| source.inertia * (baked.spin(at) * source.radii[0]).length_squared() / 2.0;
        let [early, late] = [1e-6, 1.0].map(|share| rim(frame as f64 + share));
        [early.min(late), early.max(late)].map(|turning| source.mass * (travel + turning))
    }

    /// A gain by all the balls together, or by one while it is near no other.
    fn energy(&self) -> Option<Fault> {
        if self.stage.is_driven() {
            return None;
        }
        let frames = 0..self.stage.last_frame;
        let joules: Vec<Vec<[f64; 2]>> =
            self.balls().map(|ball| frames.clone().map(|frame| self.joules(ball, frame)).collect()).collect();
        let gain = |name: &str, balls: Range<usize>, counts: &dyn Fn(usize) -> bool| {
            let weighed = |ball: &super::stage::Ball| ball.mass * GRAVITY * ball.radii[0];
            let lift = OVERLAP[0] * self.stage.balls[balls.clone()].iter().map(weighed).sum::<f64>();
            let (mut ceiling, mut run) = (f64::INFINITY, 0);
            frames.clone().find_map(|frame| {
                (ceiling, run) = if counts(frame) { (ceiling, run + 1) } else { (f64::INFINITY, 0) };
                let now: f64 = balls.clone().map(|ball| joules[ball][frame][0]).sum();
                if now > ceiling * (1.0 + ENERGY_SLACK) + lift {
                    return Some(Fault::at("energy", name, frame, format!("from {ceiling:.4e} J to {now:.4e} J")));
                }
                if run >= ENERGY_WINDOW {
                    let most = |ball: usize| {
                        joules[ball][frame + 1 - ENERGY_WINDOW..=frame].iter().map(|it| it[1]).fold(0.0, f64::max)
                    };
                    ceiling = ceiling.min(balls.clone().map(most).sum());
                }
                None
            })
        };
        // A step is no guide to speed across an impact, so the longest of those round it is taken.
        let stride = |ball: usize, frame: usize| {
            let near = frame.saturating_sub(1)..(frame + 2).min(frames.end);
            near.map(|at| self.centre(ball, at).distance(self.centre(ball, at + 1))).fold(0.0, f64::max)
        };
        let is_alone = |ball: usize, frame: usize| {
            let reach = |other: usize| stride(ball, frame) + stride(other, frame) + TOUCH * self.stage.unit;
            self.is_free(ball, frame)
                && self.balls().all(|other| other == ball || self.gap([ball, other], frame) > reach(other))
        };
        // A ball that is launched inside another is lifted out, which is work.
        let is_lifted = self.take.warnings.iter().any(|warning| warning.contains("lifted out"));
        let last_launch = self.stage.balls.iter().map(|ball| ball.launch).max()?;
        gain("all", self.balls(), &|frame| !is_lifted || frame > last_launch).or_else(|| {
            self.balls().find_map(|ball| gain(self.name(ball), ball..ball + 1, &|frame| is_alone(ball, frame)))
        })
    }
}
