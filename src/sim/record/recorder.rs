//! Writes a ball's history. The many short steps of a group or a crowd are joined into as few pieces as will follow them.

use super::flight::{Acquaintance, Flight, Footprint, Hit, Overlap};
use super::polyline::PolylineDraft;
use crate::collider::{Bounds, Identity};
use crate::motion::stepped::{Kinematics, Step, Stepped, SteppedLength, TooManySteps};
use crate::tuning::{EPOCH, GROUP_SLIP, GROUP_STRAY, SAME_HIT};
use glam::DVec3;
use std::sync::Arc;

/// The most short steps that are joined at once.
const LONGEST_RUN: usize = 256;
/// Past this many footprints each covers several epochs, so that a very long shot's take little memory.
const FINE_FOOTPRINTS: usize = 1024;

#[derive(Clone)]
pub(in crate::sim) struct Recorder {
    flight: Flight,
    /// The states of a group's steps that follow on with no impact, and are not yet in the flight.
    run: Vec<(f64, Kinematics)>,
    draft: Option<PolylineDraft>,
    radius: f64,
}

/// How long each part of a history was at the end of an epoch.
#[derive(Clone)]
pub(in crate::sim) struct Bookmark {
    curves: SteppedLength,
    lists: [usize; 5],
}

impl Recorder {
    pub fn new(time: f64, position: DVec3, radius: f64, spins: bool) -> Self {
        let (in_crowds, hits, acquaintances, overlaps, footprints) = Default::default();
        let curves = Stepped::new(time, position, spins);
        Self::of(Flight { curves, in_crowds, hits, acquaintances, overlaps, footprints }, radius)
    }

    fn of(flight: Flight, radius: f64) -> Self {
        Self { flight, run: Vec::new(), draft: None, radius }
    }

    /// It must have been flushed.
    pub fn bookmark(&self) -> Bookmark {
        let Flight { curves, in_crowds, hits, acquaintances, overlaps, footprints } = &self.flight;
        let lists = [in_crowds.len(), hits.len(), acquaintances.len(), overlaps.len(), footprints.len()];
        Bookmark { curves: curves.length(), lists }
    }

    /// As it was at a bookmark, from the flight that it went on to write.
    pub fn rewound(flight: &Flight, Bookmark { curves, lists }: &Bookmark, radius: f64) -> Self {
        let flight = Flight {
            curves: flight.curves.shortened(curves),
            in_crowds: flight.in_crowds[..lists[0]].to_vec(),
            hits: flight.hits[..lists[1]].to_vec(),
            acquaintances: flight.acquaintances[..lists[2]].to_vec(),
            overlaps: flight.overlaps[..lists[3]].to_vec(),
            footprints: flight.footprints[..lists[4]].to_vec(),
        };
        Self::of(flight, radius)
    }

    pub fn so_far(&self) -> &Flight {
        &self.flight
    }

    /// Adds an exact step, as far as `end`. It starts with a break if the last was over `gap` seconds ago.
    pub fn add_exact(&mut self, step: Step, end: f64, gap: f64) -> Result<(), TooManySteps> {
        self.flush()?;
        self.flight.curves.wait_until(step.start)?;
        // Whether a piece has a steady spin must not depend on how much of it is baked.
        let spins_alike = self.flight.curves.last_step().is_some_and(|last| last.steady_spin() == step.steady_spin());
        self.flight.curves.mark(if spins_alike { gap } else { 0.0 });
        self.flight.curves.push(step, end)
    }

    /// Adds a group's step, as far as `end`.
    pub fn add_short(&mut self, step: &Step, end: f64) -> Result<(), TooManySteps> {
        let first = (step.start, step.at(step.start));
        if self.run.last() != Some(&first) || self.run.len() > LONGEST_RUN {
            self.flush()?;
            self.run.push(first);
        }
        self.run.push((end, step.reached(end)));
        Ok(())
    }

    /// The polyline on which a crowd's step from `position` at `time` is to be drawn.
    #[inline]
    pub fn polyline(&mut self, time: f64, position: DVec3) -> Result<&mut PolylineDraft, TooManySteps> {
        if self.draft.as_ref().is_none_or(|draft| draft.end() != time) {
            self.flush()?;
            self.flight.curves.wait_until(time)?;
        }
        Ok(self.draft.get_or_insert_with(|| PolylineDraft::new(time, position)))
    }

    pub fn rest(&mut self, position: DVec3) -> Result<(), TooManySteps> {
        self.flush()?;
        self.flight.curves.settle(position);
        Ok(())
    }

    /// Two hits on one thing at one time are one, such as those on both rails of a track. So are those of a ball that is
    /// pinched, which follow each other at once.
    pub fn add_hit(&mut self, hit: Hit) {
        let hits = &mut self.flight.hits;
        let mut recent = hits.iter_mut().rev().take_while(|known| hit.time - known.time < SAME_HIT);
        match recent.find(|known| known.with == hit.with) {
            Some(known) if known.speed >= hit.speed => {}
            Some(known) if known.time == hit.time => *known = hit,
            _ => hits.push(hit),
        }
    }

    pub fn add_acquaintance(&mut self, time: f64, with: &Identity, is_thrown: bool) {
        let known = &mut self.flight.acquaintances;
        if !known.iter().rev().any(|known| known.with.key == with.key) {
            known.push(Acquaintance { time, with: with.clone(), is_thrown });
        }
    }

    pub fn add_overlap(&mut self, time: f64, with: &Arc<str>) {
        let is_recent = |known: &&mut Overlap| (known.span[0] / EPOCH).floor() == (time / EPOCH).floor();
        match self.flight.overlaps.iter_mut().rev().take_while(is_recent).find(|known| known.with == *with) {
            Some(known) => known.span[1] = time,
            None => self.flight.overlaps.push(Overlap { span: [time; 2], with: with.clone() }),
        }
    }

    /// Notes that from `time` on the ball is within `bounds`, until the next footprint starts.
    #[inline]
    pub fn add_footprint(&mut self, time: f64, bounds: Bounds) {
        let footprints = &mut self.flight.footprints;
        let length = EPOCH * (1 + footprints.len() / FINE_FOOTPRINTS) as f64;
        match footprints.last_mut() {
            Some(last) if time < (last.span[0] / EPOCH).floor() * EPOCH + length => {
                last.bounds = last.bounds.joined(bounds)
            }
            last => {
                last.into_iter().for_each(|last| last.span[1] = time);
                footprints.push(Footprint { span: [time, f64::INFINITY], bounds });
            }
        }
    }

    /// The whole history of a throw that ends at `time`.
    pub fn finish(mut self, time: f64) -> Result<Arc<Flight>, TooManySteps> {
        self.flush()?;
        self.flight.footprints.last_mut().into_iter().for_each(|last| last.span[1] = time);
        Ok(Arc::new(self.flight))
    }

    /// Puts the steps that are waiting to be joined into the flight.
    pub fn flush(&mut self) -> Result<(), TooManySteps> {
        if let Some(polyline) = self.draft.take().and_then(PolylineDraft::finish) {
            let (end, position) = polyline.last();
            self.flight.curves.skip_to(end, position)?;
            self.flight.in_crowds.push(polyline);
        }
        let Some(&(start, _)) = self.run.first() else { return Ok(()) };
        let mut run = std::mem::take(&mut self.run);
        self.flight.curves.wait_until(start)?;
        self.join(&run)?;
        run.clear();
        self.run = run;
        Ok(())
    }

    /// Fits one curve, or else splits the run. Where it splits does not depend on the motion, which would then be noisy.
    fn join(&mut self, run: &[(f64, Kinematics)]) -> Result<(), TooManySteps> {
        let (first, last) = (run[0], run[run.len() - 1]);
        let inner = &run[1..run.len() - 1];
        // A curve through a state that is close to one end could swing wildly, and no other state would show it.
        let is_central = |(time, _): &&(f64, Kinematics)| (0.2..0.8).contains(&((time - first.0) / (last.0 - first.0)));
        let step = Step::through(first, inner.get(inner.len() / 2).filter(is_central).copied(), last);
        let misfit = |(time, state): &(f64, Kinematics)| {
            let fitted = step.at(*time);
            let speed = state.velocity.length() + state.spin.length() * self.radius;
            let slip = fitted.velocity.distance(state.velocity) + fitted.spin.distance(state.spin) * self.radius;
            let stray = fitted.position.distance(state.position) / (GROUP_STRAY * self.radius);
            stray.max(slip / (GROUP_SLIP.0 + GROUP_SLIP.1 * speed))
        };
        if inner.iter().map(misfit).all(|misfit| misfit <= 1.0) {
            self.flight.curves.mark(0.0);
            return self.flight.curves.push(step, last.0);
        }
        let middle = 1 << inner.len().ilog2();
        self.join(&run[..=middle])?;
        self.join(&run[middle..])
    }
}
