//! The linear least-squares problem of a chain of stages, in which each stage's state comes from the one before.
//!
//! A backward Riccati sweep solves it in square-root form. Its cost is in step with the length of the chain, and no
//! product of the stages' Jacobians is ever formed, which in chaotic motion would overflow all accuracy.

use super::length;

/// Slopes against a stage's controls, and then against its state.
pub(in crate::sim) type Row = Vec<f64>;

/// A vector that costs the square of `weight` times how much longer it is than `radius`.
#[derive(Clone)]
pub(in crate::sim) struct Term {
    pub value: Vec<f64>,
    pub rows: Vec<Row>,
    pub radius: f64,
    pub weight: f64,
}

#[derive(Clone)]
pub(in crate::sim) struct Stage {
    pub controls: usize,
    pub states: usize,
    pub terms: Vec<Term>,
    /// The next stage's state.
    pub next: Vec<Row>,
}

/// A stage's part of the answer.
pub(in crate::sim) struct Policy {
    /// The change of its controls, and then that of its state.
    pub step: Vec<f64>,
    /// For each control, how it should answer a state that is not as was foreseen.
    gains: Vec<Row>,
}

fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

impl Policy {
    /// The change of the controls for a `share` of the step, when the state has really changed by `state`.
    pub fn controls(&self, share: f64, state: &[f64]) -> Vec<f64> {
        let (controls, foreseen) = self.step.split_at(self.gains.len());
        let surprise: Vec<f64> = state.iter().zip(foreseen).map(|(real, foreseen)| real - share * foreseen).collect();
        controls.iter().zip(&self.gains).map(|(step, gains)| share * step + dot(gains, &surprise)).collect()
    }
}

impl Term {
    fn after(&self, step: &[f64]) -> Vec<f64> {
        self.value.iter().zip(&self.rows).map(|(value, row)| value + dot(row, step)).collect()
    }

    pub fn cost_after(&self, step: &[f64]) -> f64 {
        let excess = self.weight * (length(&self.after(step)) - self.radius).max(0.0);
        excess * excess
    }

    /// Gives the rows, each with its constant, whose squares match its cost to second order around `step`.
    fn expand(&self, step: &[f64], mut add: impl FnMut(Row)) {
        let own = |part: usize| self.rows[part].iter().copied().chain([self.value[part]]);
        let parts = 0..self.value.len();
        if self.radius == 0.0 {
            return parts.for_each(|part| add(own(part).map(|it| it * self.weight).collect()));
        }
        let (value, size) = (self.after(step), length(&self.after(step)));
        if size <= self.radius {
            return;
        }
        let mut outward = vec![0.0; step.len() + 1];
        for part in parts.clone() {
            outward.iter_mut().zip(own(part)).for_each(|(sum, it)| *sum += it * value[part] / size);
        }
        let across = self.weight * (1.0 - self.radius / size).sqrt();
        for part in parts.filter(|_| value.len() > 1) {
            add(own(part).zip(&outward).map(|(it, outward)| (it - outward * value[part] / size) * across).collect());
        }
        outward[step.len()] -= self.radius;
        add(outward.into_iter().map(|it| it * self.weight).collect());
    }
}

/// Rotates a row into an upper triangle, by Givens' method. The last entry of each is its constant.
fn absorb(triangle: &mut [Row], mut row: Row) {
    for (pivot, own) in triangle.iter_mut().enumerate() {
        if row[pivot] != 0.0 {
            let size = (own[pivot] * own[pivot] + row[pivot] * row[pivot]).sqrt();
            let (cosine, sine) = (own[pivot] / size, row[pivot] / size);
            for (own, other) in own[pivot..].iter_mut().zip(&mut row[pivot..]).filter(|_| size > 0.0) {
                (*own, *other) = (cosine * *own + sine * *other, cosine * *other - sine * *own);
            }
        }
    }
}

/// One step of Newton's method, from the changes that have been found so far.
fn sweep(stages: &[Stage], steps: &[Vec<f64>]) -> Vec<Policy> {
    let (mut cost_to_go, mut laws) = (Vec::<Row>::new(), Vec::new());
    for (stage, step) in stages.iter().zip(steps).rev() {
        let (controls, width) = (stage.controls, stage.controls + stage.states);
        let mut triangle = vec![vec![0.0; width + 1]; width];
        stage.terms.iter().for_each(|term| term.expand(step, |row| absorb(&mut triangle, row)));
        for later in &cost_to_go {
            let slope = |part: usize| stage.next.iter().zip(later).map(|(row, it)| row[part] * it).sum();
            absorb(&mut triangle, (0..width).map(slope).chain(later.last().copied()).collect());
        }
        cost_to_go = triangle.split_off(controls).into_iter().map(|row| row[controls..].to_vec()).collect();
        // Each control, as its gains against the state and then a constant.
        let mut law = vec![Row::new(); controls];
        for (control, row) in triangle.iter().enumerate().rev() {
            let of_later = |part: usize| (control + 1..controls).map(|it| row[it] * law[it][part]).sum::<f64>();
            law[control] =
                (0..=stage.states).map(|part| -(row[controls + part] + of_later(part)) / row[control]).collect();
        }
        laws.push(law);
    }
    let mut state = Vec::new();
    let follow = |(stage, mut gains): (&Stage, Vec<Row>)| {
        let controls = gains.iter_mut().map(|law| law.pop().unwrap_or_default() + dot(law, &state));
        let step: Vec<f64> = controls.chain(state.iter().copied()).collect();
        state = stage.next.iter().map(|row| dot(row, &step)).collect();
        Policy { step, gains }
    };
    stages.iter().zip(laws.into_iter().rev()).map(follow).collect()
}

/// The changes that cost least. Each control must be in a term with no radius, and the first stage has no state.
pub(in crate::sim) fn solve(stages: &[Stage]) -> Vec<Policy> {
    const MOST_SWEEPS: usize = 24;
    let cost = |steps: &[Vec<f64>]| -> f64 {
        stages.iter().zip(steps).flat_map(|(stage, step)| stage.terms.iter().map(|it| it.cost_after(step))).sum()
    };
    let mut steps: Vec<Vec<f64>> = stages.iter().map(|stage| vec![0.0; stage.controls + stage.states]).collect();
    let (mut least, mut policies) = (cost(&steps), Vec::new());
    for _ in 0..MOST_SWEEPS {
        policies = sweep(stages, &steps);
        // A step may take a term beyond its radius, which that sweep knew nothing of.
        let partly = |share: f64| {
            let blend = |(old, new): (&Vec<f64>, &Policy)| -> Vec<f64> {
                old.iter().zip(&new.step).map(|(old, new)| old + share * (new - old)).collect()
            };
            let blended: Vec<Vec<f64>> = steps.iter().zip(&policies).map(blend).collect();
            (cost(&blended), blended)
        };
        let mut tries = std::iter::successors(Some(1.0), |share| Some(share / 2.0)).take(20).map(partly);
        let Some((lower, better)) = tries.find(|(cost, _)| *cost < least) else { break };
        let is_settled = lower > (1.0 - 1e-4) * least
            || better.iter().eq(policies.iter().map(|it| &it.step)) && !crosses(stages, &steps, &better);
        (least, steps) = (lower, better);
        if is_settled {
            break;
        }
    }
    policies.into_iter().zip(steps).map(|(policy, step)| Policy { step, ..policy }).collect()
}

/// Whether any term with a radius is beyond that at either of two sets of changes.
fn crosses(stages: &[Stage], old: &[Vec<f64>], new: &[Vec<f64>]) -> bool {
    stages.iter().zip(old.iter().zip(new)).any(|(stage, (old, new))| {
        stage.terms.iter().any(|term| term.radius > 0.0 && term.cost_after(old) + term.cost_after(new) > 0.0)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each stage multiplies one number by `growth` and adds its control, and the last wants that to be 1.
    fn chain(count: usize, growth: f64, bound: f64) -> Vec<f64> {
        let stage = |place: usize| {
            let row = |control: f64, state: f64| vec![[control, state][..1 + usize::from(place > 0)].to_vec()];
            let term = |value, rows, radius, weight| Term { value: vec![value], rows, radius, weight };
            let mut terms = vec![term(0.0, row(1.0, 0.0), 0.0, 1.0), term(0.0, row(1.0, 0.0), bound, 1e3)];
            terms.extend((place + 1 == count).then(|| term(-1.0, row(1.0, growth), 0.0, 1e5)));
            Stage { controls: 1, states: usize::from(place > 0), terms, next: row(1.0, growth) }
        };
        solve(&(0..count).map(stage).collect::<Vec<_>>()).iter().map(|policy| policy.step[0]).collect()
    }

    #[test]
    fn each_control_is_in_proportion_to_its_effect() {
        for (found, effect) in chain(3, 2.0, 9.0).into_iter().zip([4.0, 2.0, 1.0]) {
            assert!((found - effect / 21.0).abs() < 1e-9, "{found}");
        }
    }

    #[test]
    fn a_control_at_its_bound_leaves_the_rest_to_the_others() {
        for (found, expected) in chain(3, 2.0, 0.175).into_iter().zip([0.175, 0.12, 0.06]) {
            assert!((found - expected).abs() < 1e-5, "{found}");
        }
    }

    #[test]
    fn a_chain_that_magnifies_by_thirty_powers_of_ten_is_solved_to_full_accuracy() {
        let first = chain(31, 10.0, 9.0)[0];
        assert!((first / 0.99e-30 - 1.0).abs() < 1e-9, "{first}");
    }
}
