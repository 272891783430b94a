//! A fan of variations on a shot, baked a few at a time on another thread, and what sifts them.

use super::task::Task;
use crate::bake::{self, Bake};
use crate::curve::search::pieces;
use crate::edit::answers;
use crate::edit::variations::Varied;
use crate::limits;
use crate::shot::{Set, Shot};
use glam::DVec3;
use rayon::prelude::*;
use rustc_hash::FxHashSet;
use std::ops::Range;
use std::sync::Arc;

/// This many are baked at first, and then more until the regions keep the second number of them.
const FIRST: usize = 48;
const ENOUGH: usize = 12;
/// About how many points a variation's trails have between them, besides their corners.
const POINTS: usize = 2_000;

/// A box that a ball must end in, or pass through.
#[derive(Clone)]
pub(crate) struct Region {
    pub ball: String,
    /// Its least and greatest corners. It is endless along one axis.
    pub bounds: [DVec3; 2],
    pub is_end: bool,
}

impl Region {
    fn keeps(&self, variation: &Variation) -> bool {
        let Some(points) = variation.trail(&self.ball) else { return false };
        let last = points[points.len() - 1];
        self.is_crossed(last, last) || !self.is_end && points.windows(2).any(|leg| self.is_crossed(leg[0], leg[1]))
    }

    /// A line is in the box for as long as it is between all three pairs of its sides.
    fn is_crossed(&self, from: DVec3, to: DVec3) -> bool {
        let step = (to - from).map(|part| if part == 0.0 { 1e-200 } else { part });
        let [low, high] = self.bounds.map(|corner| (corner - from) / step);
        low.min(high).max_element().max(0.0) <= low.max(high).min_element().min(1.0)
    }
}

/// What a variation must do to be kept.
#[derive(Clone, Default)]
pub(crate) struct Sieve {
    pub regions: Vec<Region>,
    /// Props by name, each with whether it must have fallen by the end.
    pub props: Vec<(String, bool)>,
    /// The same for all the other props that have no hinge.
    pub other_props: Option<bool>,
}

impl Sieve {
    /// Whether a prop must fall, or must stay up.
    pub fn wish_for(&self, prop: &Set) -> Option<bool> {
        let own = self.props.iter().find(|(name, _)| *name == prop.name).map(|(_, falls)| *falls);
        own.or(self.other_props.filter(|_| prop.hinge.is_none()))
    }

    /// Gives a prop the next wish that differs from that for the others.
    pub fn cycle(&mut self, prop: &str) {
        let old = self.props.iter().position(|(name, _)| name == prop).map(|place| self.props.remove(place).1);
        let next = match (old, self.other_props) {
            (None, others) => Some(others != Some(true)),
            (Some(true), None) => Some(false),
            (Some(_), _) => None,
        };
        self.props.extend(next.map(|falls| (prop.to_owned(), falls)));
    }
}

pub(crate) struct Variation {
    /// From 0. The same number of the same shot is always the same variation.
    pub number: usize,
    /// Of each ball that is simulated, from the launch to the end of the shot.
    pub trails: Vec<(String, Arc<[DVec3]>)>,
    /// For each prop in turn, whether it has fallen by the end.
    fallen: Vec<bool>,
}

impl Variation {
    pub fn trail(&self, ball: &str) -> Option<&Arc<[DVec3]>> {
        self.trails.iter().find(|(name, _)| name == ball).map(|(_, points)| points)
    }
}

/// What a fan is made from.
pub(crate) struct FanSource {
    pub shot: Arc<Shot>,
    pub bake: Bake,
    pub varied: Varied,
    pub spread: f64,
}

impl FanSource {
    /// A variation's shot and its bake, unless it breaks something that worked.
    pub fn bake(&self, number: usize) -> Option<(Shot, Bake)> {
        let mut shot = self.varied.variation(&self.shot, &self.bake, number, self.spread);
        let bake = bake::rebake(&shot, Some(&self.bake)).ok()?;
        answers::write_back(&mut shot, &bake);
        let was_broken = |name: &String| self.bake.failures.iter().any(|it| it.object == *name);
        bake.failures.iter().all(|it| was_broken(&it.object)).then_some((shot, bake))
    }

    fn variation(&self, number: usize) -> Option<Variation> {
        let (start, (_, bake)) = (self.varied.start(&self.shot, &self.bake)?, self.bake(number)?);
        let end = bake.fps.seconds(bake.scene_frame(bake.frames[1])).max(start);
        let is_simulated = |it: &&Arc<crate::BakedObject>| {
            it.motion.source.path.iter().any(|segment| segment.throw().is_some() || segment.table().is_some())
        };
        let balls: Vec<_> = bake.unwarped.iter().filter(is_simulated).collect();
        let steps = (POINTS / balls.len().max(1)).clamp(16, 400);
        let trail = |ball: &&Arc<crate::BakedObject>| {
            let (path, last) = (&ball.motion.path, ball.motion.path.end().clamp(start, end));
            let even = (1..steps).map(|step| start + (last - start) * step as f64 / steps as f64);
            let corners = ball.motion.events.iter().map(|event| event.time).take(steps);
            let times = pieces(start, last, even.chain(corners)).into_iter().chain([last]);
            let mut points: Vec<DVec3> = times.map(|time| path.state(time).position).collect();
            points.dedup();
            (ball.name.clone(), points.into())
        };
        let down: FxHashSet<&str> = bake.fallen(bake.frames[1]).into_iter().collect();
        let fallen = self.bake.props().map(|prop| down.contains(prop.source.name.as_str())).collect();
        Some(Variation { number, trails: balls.iter().map(trail).collect(), fallen })
    }
}

pub(crate) struct Fan {
    pub source: Arc<FanSource>,
    variations: Vec<Variation>,
    /// How many have been baked, including those that failed.
    pub tried: usize,
    batch: Option<Task<Vec<Variation>>>,
}

impl Fan {
    pub fn new(source: FanSource) -> Self {
        Self { source: Arc::new(source), variations: Vec::new(), tried: 0, batch: None }
    }

    pub fn kept<'a>(&'a self, sieve: &'a Sieve) -> impl Iterator<Item = &'a Variation> {
        let wishes: Vec<_> = self.source.bake.props().map(|prop| sieve.wish_for(&prop.source)).collect();
        self.variations.iter().filter(move |variation| {
            let is_granted = |(wish, fell): (&Option<bool>, &bool)| wish.is_none_or(|falls| falls == *fell);
            sieve.regions.iter().all(|region| region.keeps(variation))
                && wishes.iter().zip(&variation.fallen).all(is_granted)
        })
    }

    pub fn all(&self) -> &[Variation] {
        &self.variations
    }

    pub fn is_filling(&self) -> bool {
        self.batch.is_some()
    }

    /// The first are small, so that something shows soon.
    fn next_batch(&self) -> Range<usize> {
        self.tried..self.tried + self.tried.clamp(2, 16)
    }

    /// Takes in a batch that is ready. With `wait`, it blocks for one that is not.
    pub fn collect(&mut self, wait: bool) {
        if let Some(batch) = self.batch.as_ref().and_then(|batch| batch.result(wait)) {
            self.variations.extend(batch.into_iter().flatten());
            (self.tried, self.batch) = (self.next_batch().end, None);
        }
    }

    /// Starts another batch if too few are `kept`. `wake` is called from another thread when that is ready.
    pub fn fill(&mut self, kept: usize, wake: impl FnOnce() + Send + 'static) {
        if self.batch.is_none() && self.tried < limits::VARIATIONS && (self.tried < FIRST || kept < ENOUGH) {
            let (source, numbers) = (self.source.clone(), self.next_batch());
            let bake = move || Ok(numbers.into_par_iter().filter_map(|number| source.variation(number)).collect());
            self.batch = Some(Task::start(bake, wake));
        }
    }
}
