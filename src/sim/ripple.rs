//! How a net looks as balls press into it: a damped membrane, whose motion is then put as a few shapes and their weights.
//!
//! The balls are not moved by it. What a net does to them is in `world::rigid`.

use crate::collider::Sheet;
use crate::tuning::{RIPPLE_ACCURACY, RIPPLE_DAMPING, RIPPLE_SHAPES, RIPPLE_SPEED, TICK};
use glam::{DVec2, DVec3, UVec2, Vec3Swizzles};

/// A ball that is in a net, on one tick.
#[derive(Clone, Copy)]
pub(crate) struct Press {
    pub tick: usize,
    /// Its centre, from the middle of the net and along that one's axes.
    pub place: DVec3,
    pub radius: f64,
    /// 1 if it came from +Z, and otherwise -1.
    pub side: f64,
}

/// The motion of a net's knots along Z, in metres.
pub(crate) struct Ripple {
    meshes: UVec2,
    /// Each has a number for every knot, in rows from the bottom.
    pub shapes: Vec<Vec<f32>>,
    /// The tick of each key, and its weight for each shape in turn.
    pub ticks: Vec<usize>,
    pub weights: Vec<f32>,
}

struct Membrane {
    sheet: Sheet,
    meshes: UVec2,
    heights: Vec<f64>,
    speeds: Vec<f64>,
}

impl Membrane {
    fn columns(&self) -> usize {
        self.meshes.x as usize + 1
    }

    fn is_tied(&self, knot: usize) -> bool {
        let (column, row) = (knot % self.columns(), knot / self.columns());
        column == 0 || row == 0 || column == self.meshes.x as usize || row == self.meshes.y as usize
    }

    fn step(&mut self, presses: &[Press]) {
        let (mesh, columns) = (self.sheet.size / self.meshes.as_dvec2(), self.columns());
        let stiffness = (RIPPLE_SPEED * self.sheet.size.min_element() / mesh).map(|rate| rate * rate * TICK);
        // Friction between its cords takes out short waves much sooner than long ones.
        let leading: Vec<f64> =
            self.heights.iter().zip(&self.speeds).map(|(height, speed)| height + speed * TICK / 3.0).collect();
        for knot in 0..self.heights.len() {
            let bend = |stride: usize| leading[knot - stride] + leading[knot + stride] - 2.0 * leading[knot];
            self.speeds[knot] = match self.is_tied(knot) {
                true => -4.0 * RIPPLE_DAMPING * self.heights[knot],
                false => {
                    (self.speeds[knot] + stiffness.x * bend(1) + stiffness.y * bend(columns))
                        / (1.0 + RIPPLE_DAMPING * TICK)
                }
            };
            self.heights[knot] += self.speeds[knot] * TICK;
        }
        presses.iter().for_each(|press| self.yield_to(press, mesh));
    }

    /// A fast ball outruns the waves, so it is given a skirt. It would otherwise draw out a spike of its own width.
    fn yield_to(&mut self, &Press { place, radius, side, .. }: &Press, mesh: DVec2) {
        let (depth, flat) = (radius - side * place.z, radius.max(mesh.length()));
        let skirt = 3.0 * depth;
        for knot in 0..self.heights.len() {
            let from_middle = DVec2::new((knot % self.columns()) as f64, (knot / self.columns()) as f64) * mesh
                - self.sheet.size / 2.0;
            let beyond = (from_middle.distance(place.xy()) - flat).max(0.0);
            let slack = ((self.sheet.size / 2.0 - from_middle.abs()).min_element() / beyond).min(1.0);
            let share = if beyond == 0.0 { 1.0 } else { (1.0 - beyond / skirt).max(0.0) * slack.sqrt() };
            let least = depth * share * share * share;
            if least > 0.0 && -side * self.heights[knot] < least {
                (self.heights[knot], self.speeds[knot]) = (-side * least, 0.0);
            }
        }
    }
}

fn dot(a: &[f32], b: &[f32]) -> f32 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

fn furthest(heights: &[f32]) -> f32 {
    heights.iter().fold(0.0, |most, height| height.abs().max(most))
}

/// Orthonormal shapes that together come within `tolerance` of some poses. Each is what is worst missed by those before.
fn basis(mut missed: Vec<Vec<f32>>, tolerance: f32) -> Vec<Vec<f32>> {
    let mut shapes: Vec<Vec<f32>> = Vec::new();
    while let Some((worst, _)) =
        missed.iter().map(|it| (it, furthest(it))).max_by(|a, b| a.1.total_cmp(&b.1)).filter(|it| it.1 > tolerance)
        && shapes.len() < RIPPLE_SHAPES
    {
        let length = dot(worst, worst).sqrt();
        let shape: Vec<f32> = worst.iter().map(|height| height / length).collect();
        for pose in &mut missed {
            let weight = dot(pose, &shape);
            pose.iter_mut().zip(&shape).for_each(|(height, own)| *height -= weight * own);
        }
        shapes.push(shape);
    }
    shapes
}

impl Ripple {
    /// `presses` are in the order of their ticks, of which there are `count`. `None` if it is never seen to move.
    pub fn of(sheet: Sheet, meshes: UVec2, mut presses: &[Press], count: usize) -> Option<Self> {
        /// The shapes are chosen from so many poses, and no more than the second number are kept.
        const POSES: [usize; 2] = [1_000, 20_000];
        let (knots, tolerance) = ((meshes + 1).element_product() as usize, (RIPPLE_ACCURACY * sheet.give) as f32);
        let mut membrane = Membrane { sheet, meshes, heights: vec![0.0; knots], speeds: vec![0.0; knots] };
        let mut tick = presses.first()?.tick.saturating_sub(1);
        let (mut poses, mut least_gap) = (vec![(tick, vec![0.0_f32; knots])], 1);
        while tick < count {
            tick += 1;
            presses = &presses[presses.partition_point(|press| press.tick < tick)..];
            let own = &presses[..presses.partition_point(|press| press.tick == tick)];
            membrane.step(own);
            let (mut pose, (last_tick, last)): (Vec<f32>, _) =
                (membrane.heights.iter().map(|it| *it as f32).collect(), poses.last()?);
            let change = pose.iter().zip(last).fold(0.0, |most, (new, old)| (new - old).abs().max(most));
            let has_settled = own.is_empty()
                && membrane
                    .heights
                    .iter()
                    .zip(&membrane.speeds)
                    .all(|(height, speed)| (height.abs() + speed.abs() / 20.0) < f64::from(tolerance) / 10.0);
            if has_settled {
                [&mut membrane.heights, &mut membrane.speeds].into_iter().for_each(|all| all.fill(0.0));
                pose.fill(0.0);
                poses.push((tick, pose.clone()));
                let Some(next) = presses.first().map(|press| press.tick - 1) else { break };
                poses.extend((next > tick).then_some((next, pose)));
                tick = next;
            } else if tick - last_tick >= least_gap
                && (change > 2.0 * tolerance
                    || (tick - last_tick >= 4 * least_gap && change > tolerance / 20.0)
                    || tick == count)
            {
                // After a long hold, the change must not be spread back over all of it.
                let held = (tick - last_tick > 4 * least_gap).then(|| (tick - least_gap, last.clone()));
                poses.extend(held.into_iter().chain([(tick, pose)]));
            }
            if poses.len() > POSES[1] {
                (poses, least_gap) = (poses.into_iter().step_by(2).collect(), 2 * least_gap);
            }
        }
        let mut shapes = basis(
            poses.iter().step_by(poses.len().div_ceil(POSES[0])).map(|(_, pose)| pose.clone()).collect(),
            tolerance,
        );
        let mut weights: Vec<f32> =
            poses.iter().flat_map(|(_, pose)| shapes.iter().map(|shape| dot(pose, shape))).collect();
        // Weights from -1 to 1 are what other programs expect.
        let count = shapes.len();
        for (place, shape) in shapes.iter_mut().enumerate() {
            let most = weights.iter().skip(place).step_by(count).fold(0.0, |most, weight| weight.abs().max(most));
            weights.iter_mut().skip(place).step_by(count).for_each(|weight| *weight /= most);
            shape.iter_mut().for_each(|height| *height *= most);
        }
        (count > 0).then(|| Self { meshes, shapes, ticks: poses.into_iter().map(|(tick, _)| tick).collect(), weights })
    }

    /// The number of the knot that is nearest to a place, which is from 0 to 1 across the net and up it.
    pub fn knot(&self, place: DVec2) -> usize {
        let knot = (place * self.meshes.as_dvec2()).round().as_uvec2().min(self.meshes);
        (knot.y * (self.meshes.x + 1) + knot.x) as usize
    }
}
