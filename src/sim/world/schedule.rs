//! The times at which balls next need attention, soonest first.

use std::cmp::Ordering;
use std::collections::BinaryHeap;

/// Each ball comes with the stamp of the course that it was on. If it has left that, it needs nothing.
#[derive(Clone)]
pub(super) enum Task {
    /// A ball's course gives out, or it has come to the end of a leg.
    Ball(usize, u64),
    Meeting([(usize, u64); 2]),
    /// The step of a crowd ends. There is at least one ball.
    Crowd(Vec<usize>, u64),
    /// The step of an island of props ends. It holds the lowest numbers of its props and of its balls.
    Rigid([usize; 2], u64),
    Prop(usize),
}

#[derive(Clone)]
struct Appointment(f64, Task);

impl Appointment {
    /// Settles the order of those at one time, in a way that no other ball affects.
    fn rank(&self) -> (u8, usize, usize) {
        match &self.1 {
            Task::Rigid([prop, ball], _) => (0, *prop, *ball),
            Task::Prop(prop) => (1, *prop, 0),
            Task::Crowd(balls, _) => (2, balls[0], 0),
            Task::Meeting([(a, _), (b, _)]) => (3, *a.min(b), *a.max(b)),
            Task::Ball(ball, _) => (4, *ball, 0),
        }
    }
}

impl Ord for Appointment {
    fn cmp(&self, other: &Self) -> Ordering {
        (other.0 + 0.0).total_cmp(&(self.0 + 0.0)).then_with(|| other.rank().cmp(&self.rank()))
    }
}

impl PartialOrd for Appointment {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Appointment {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for Appointment {}

#[derive(Clone, Default)]
pub(super) struct Schedule(BinaryHeap<Appointment>);

impl Schedule {
    pub fn add(&mut self, time: f64, task: Task) {
        self.0.push(Appointment(time, task));
    }

    pub fn clear(&mut self) {
        self.0.clear();
    }

    /// Takes the soonest task, if that is before `time`.
    pub fn next_before(&mut self, time: f64) -> Option<(f64, Task)> {
        self.0.peek().filter(|next| next.0 < time)?;
        self.0.pop().map(|Appointment(time, task)| (time, task))
    }
}
