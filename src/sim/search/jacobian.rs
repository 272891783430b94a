//! How each error changes with each part of a launch, and the steps that this suggests.

use super::{Change, Score, length};

/// One row for each number of a [`Score`].
#[derive(Clone)]
pub(super) struct Jacobian {
    errors: Vec<Change>,
    normals: Vec<Change>,
    places: Vec<Change>,
}

fn dot(a: &Change, b: &Change) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

/// The sum of each row's outer product with itself.
fn gram<'a>(rows: impl Iterator<Item = (&'a Change, f64)> + Clone) -> [Change; 6] {
    std::array::from_fn(|a| std::array::from_fn(|b| rows.clone().map(|(it, weight)| it[a] * it[b] * weight).sum()))
}

impl Jacobian {
    /// From the score at one change, and for each part the score after a small step of it, with that step.
    pub fn new(at: &Score, columns: &[Option<(f64, Score)>]) -> Self {
        let rows = |list: fn(&Score) -> &Vec<f64>| -> Vec<Change> {
            let slope = |row: usize, part: usize| {
                let (step, score) = columns.get(part)?.as_ref()?;
                Some((list(score).get(row)? - list(at)[row]) / step)
            };
            (0..list(at).len()).map(|row| std::array::from_fn(|part| slope(row, part).unwrap_or(0.0))).collect()
        };
        Self { errors: rows(|it| &it.errors), normals: rows(|it| &it.normals), places: rows(|it| &it.places) }
    }

    /// The same, if some parts may not change.
    pub fn without(&self, parts: &[usize]) -> Self {
        let mut fixed = self.clone();
        for row in [&mut fixed.errors, &mut fixed.normals, &mut fixed.places].into_iter().flatten() {
            parts.iter().for_each(|part| row[*part] = 0.0);
        }
        fixed
    }

    /// The shortest step that cancels the errors, or else the best that is no longer than `reach`.
    pub fn step(&self, errors: &[f64], reach: f64, grip: f64) -> Change {
        let downhill =
            std::array::from_fn(|part| self.errors.iter().zip(errors).map(|(row, it)| -row[part] * it).sum());
        let (products, metric) = (gram(self.errors.iter().map(|row| (row, 1.0))), self.metric(grip));
        let mut damping = 1e-10 * trace(&products) * 6.0 / trace(&metric);
        loop {
            let step = solve(&products, damping, &metric, downhill);
            if length(&step) <= reach || !length(&step).is_finite() {
                return step;
            }
            damping *= 3.0;
        }
    }

    /// The step that changes no error, and does most to undo a change and the `turns` of the normals that are held.
    pub fn slide_back(&self, change: &Change, turns: &[f64]) -> Change {
        let (products, metric) = (gram(self.errors.iter().map(|row| (row, 1.0))), self.metric(0.0));
        let damping = 1e-7 * trace(&products) * 6.0 / trace(&metric);
        let turning = |part: usize| self.normals.iter().zip(turns).map(|(row, turn)| row[part] * turn).sum::<f64>();
        solve(&products, damping, &metric, std::array::from_fn(|part| -damping * (change[part] + turning(part))))
    }

    /// A step counts as longer for turning the normals of the impacts that are held, and by `grip` for moving them.
    fn metric(&self, grip: f64) -> [Change; 6] {
        let held = self.normals.iter().map(|row| (row, 1.0)).chain(self.places.iter().map(|row| (row, grip * grip)));
        let mut metric = gram(held);
        (0..6).for_each(|part| metric[part][part] += 1.0);
        metric
    }

    /// The length of a step, with the turn that it gives to the normals that are held.
    pub fn stride(&self, step: &Change) -> f64 {
        length(&self.normals.iter().map(|row| dot(row, step)).chain(*step).collect::<Vec<_>>())
    }

    /// At least the most that a unit step changes the errors by.
    pub fn steepness(&self) -> f64 {
        self.errors.iter().map(|row| dot(row, row)).sum::<f64>().sqrt()
    }

    /// The length of the errors that a step should leave.
    pub fn forecast(&self, errors: &[f64], step: &Change) -> f64 {
        length(&self.errors.iter().zip(errors).map(|(row, error)| error + dot(row, step)).collect::<Vec<_>>())
    }

    /// Broyden's correction, from what a step really did.
    pub fn correct(&mut self, step: &Change, before: &[f64], after: &[f64]) {
        for ((row, before), after) in self.errors.iter_mut().zip(before).zip(after) {
            let surprise = (after - before - dot(row, step)) / dot(step, step);
            row.iter_mut().zip(step).for_each(|(slope, part)| *slope += surprise * part);
        }
    }
}

fn trace(matrix: &[Change; 6]) -> f64 {
    (0..6).map(|part| matrix[part][part]).sum::<f64>().max(1e-12)
}

/// Solves the damped normal equations. They are positive definite, so elimination needs no pivots.
fn solve(products: &[Change; 6], damping: f64, metric: &[Change; 6], mut sides: Change) -> Change {
    let mut rows: [Change; 6] =
        std::array::from_fn(|a| std::array::from_fn(|b| products[a][b] + damping * metric[a][b]));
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
