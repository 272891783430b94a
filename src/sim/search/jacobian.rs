//! How each error changes with each part of a launch, and the steps that this suggests.

use super::{Change, length};

/// One row for each error.
pub(super) struct Jacobian(pub Vec<Change>);

fn dot(a: &Change, b: &Change) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

impl Jacobian {
    /// The shortest step that cancels the errors, or else the best that is no longer than `reach`.
    pub fn step(&self, errors: &[f64], reach: f64) -> Change {
        let downhill = std::array::from_fn(|part| self.0.iter().zip(errors).map(|(row, it)| -row[part] * it).sum());
        let mut damping = 1e-10 * self.size();
        loop {
            let step = self.solve(damping, downhill);
            if length(&step) <= reach || !length(&step).is_finite() {
                return step;
            }
            damping *= 3.0;
        }
    }

    /// The part of a step that changes no error.
    pub fn free_part(&self, step: Change) -> Change {
        let damping = 1e-7 * self.size();
        self.solve(damping, step.map(|part| part * damping))
    }

    /// The length of the errors that a step should leave.
    pub fn forecast(&self, errors: &[f64], step: &Change) -> f64 {
        length(&self.0.iter().zip(errors).map(|(row, error)| error + dot(row, step)).collect::<Vec<_>>())
    }

    /// Broyden's correction, from what a step really did.
    pub fn correct(&mut self, step: &Change, before: &[f64], after: &[f64]) {
        for ((row, before), after) in self.0.iter_mut().zip(before).zip(after) {
            let surprise = (after - before - dot(row, step)) / dot(step, step);
            row.iter_mut().zip(step).for_each(|(slope, part)| *slope += surprise * part);
        }
    }

    fn size(&self) -> f64 {
        self.0.iter().map(|row| dot(row, row)).sum::<f64>().max(1e-12)
    }

    /// Solves the damped normal equations. They are positive definite, so elimination needs no pivots.
    fn solve(&self, damping: f64, mut sides: Change) -> Change {
        let product = |a: usize, b: usize| self.0.iter().map(|row| row[a] * row[b]).sum::<f64>();
        let mut rows: [Change; 6] =
            std::array::from_fn(|a| std::array::from_fn(|b| product(a, b) + if a == b { damping } else { 0.0 }));
        for pivot in 0..6 {
            let (own, side) = (rows[pivot], sides[pivot]);
            for other in (0..6).filter(|other| *other != pivot) {
                let share = rows[other][pivot] / own[pivot];
                rows[other].iter_mut().zip(own).for_each(|(entry, own)| *entry -= share * own);
                sides[other] -= share * side;
            }
        }
        std::array::from_fn(|part| sides[part] / rows[part][part])
    }
}
