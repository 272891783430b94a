//! What a bake learns from its own result, for the parts of a shot that need each other.
//!
//! A bat that turns to watch a ball needs the ball's path, and that needs the bat. Each depends only on the other's
//! past, so baking again with what the last round found gets at least one more impact right. This is waveform relaxation.

use super::cast::Cast;
use super::collisions::{Passages, colliders_of};
use super::context::NodeResults;
use super::motion::Motion;
use crate::collider::Collider;
use crate::motion::{Path, State};
use crate::shot::{Shot, Target};
use crate::tuning::SETTLED;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

/// Motions are compared twice a frame, or else at so many times.
const MOST_COMPARED: f64 = 20_000.0;

/// An object's name, and the place of one of its segments.
type SegmentOf = (String, usize);

#[derive(Clone, Default)]
pub(super) struct Hindsight {
    /// For each ball, the names of the things that are baked after it and that it would pass through.
    meetings: BTreeMap<String, BTreeSet<String>>,
    /// Those things, as they moved in the last round.
    obstacles: BTreeMap<String, Vec<Arc<Collider>>>,
    /// When and how a throw really came to a pool table, among the balls that it collides with.
    arrivals: BTreeMap<SegmentOf, (f64, State)>,
    /// Where a throw's target really went, if another ball knocked it away.
    targets: BTreeMap<SegmentOf, Arc<Path>>,
}

impl Hindsight {
    pub fn obstacles_of(&self, ball: &str) -> impl Iterator<Item = &Arc<Collider>> {
        self.meetings.get(ball).into_iter().flatten().filter_map(|name| self.obstacles.get(name)).flatten()
    }

    pub fn arrival(&self, ball: &str, segment: usize) -> Option<(f64, State)> {
        self.arrivals.get(&(ball.to_owned(), segment)).copied()
    }

    pub fn target(&self, ball: &str, segment: usize) -> Option<&Arc<Path>> {
        self.targets.get(&(ball.to_owned(), segment))
    }

    pub fn has_targets(&self) -> bool {
        !self.targets.is_empty()
    }

    /// What the next round should go by, or `None` if these `results` agree with what they were made from.
    pub fn after(&self, shot: &Shot, cast: &Cast, results: &NodeResults, passages: &Passages) -> Option<Self> {
        let (mut next, mut is_news) = (self.clone(), false);
        for passage in passages.found.iter().filter(|it| !it.is_follower) {
            next.meetings.entry(passage.ball.clone()).or_default().insert(passage.through.clone());
        }
        is_news |= next.meetings != self.meetings;
        for name in next.meetings.values().flatten().collect::<BTreeSet<_>>() {
            let Some(colliders) = colliders_of(results, name) else { continue };
            if !self.obstacles.get(name).is_some_and(|known| move_alike(shot, known, &colliders)) {
                next.obstacles.insert(name.clone(), colliders.into_iter().map(Arc::new).collect());
                is_news = true;
            }
        }
        for ball in cast.pushed.iter().filter_map(|ball| results.motions.get(&shot.objects[*ball].name)) {
            is_news |= next.note_arrivals(results, ball) | next.note_targets(results, ball);
        }
        is_news.then_some(next)
    }

    /// A table is solved before the balls that collide, so at first it takes each throw as it would have gone alone.
    fn note_arrivals(&mut self, results: &NodeResults, ball: &Motion) -> bool {
        let (object, mut is_news) = (&ball.source, false);
        let is_live = |index: usize| ball.frozen.as_ref().is_none_or(|frozen| frozen.segment < index);
        for (index, pool) in object.pool_segments() {
            let follows_throw = object.lead_in(index).last().is_some_and(|it| it.throw().is_some()) && is_live(index);
            let Some(&[start, _]) = ball.spans.get(index).filter(|_| follows_throw) else { continue };
            let taken = || results.tables.get(&pool.table)?.entry(&object.name, index);
            let Some((time, known)) = self.arrival(&object.name, index).or_else(taken) else { continue };
            let real = ball.path.state(start.next_down());
            let [miss, drift] = [real.position - known.position, real.velocity - known.velocity].map(|it| it.length());
            if (start - time).abs().max(miss).max(drift) > SETTLED {
                self.arrivals.insert((object.name.clone(), index), (start, real));
                is_news = true;
            }
        }
        is_news
    }

    /// A target is taken only once, from the round in which it was missed, since a hit changes its path again.
    fn note_targets(&mut self, results: &NodeResults, ball: &Motion) -> bool {
        let (name, known) = (&ball.source.name, self.targets.len());
        for (index, (segment, [start, _])) in ball.source.path.iter().zip(&ball.spans).enumerate() {
            let aim = segment.throw().and_then(|it| it.binding_aim()).map(|aim| &aim.to);
            let Some(target) = aim.and_then(Target::name).and_then(|it| results.motions.get(it)) else { continue };
            let struck_by = || target.events.iter().filter(|event| event.time > *start).map(|event| &*event.with);
            let is_thrown = |other: &str| results.motions.get(other).is_some_and(|it| it.source.is_thrown_ball());
            if struck_by().any(is_thrown) && struck_by().all(|other| other != name) {
                self.targets.entry((name.clone(), index)).or_insert_with(|| target.path.clone());
            }
        }
        self.targets.len() > known
    }
}

fn move_alike(shot: &Shot, old: &[Arc<Collider>], new: &[Collider]) -> bool {
    let [first, last] = shot.frames;
    let count = (2.0 * (last - first)).clamp(1.0, MOST_COMPARED);
    let times = || (0..=count as u32).map(|step| shot.fps.seconds(first + (last - first) * f64::from(step) / count));
    let is_alike = |(old, new): (&Arc<Collider>, &Collider)| match old.carriage.as_ref().zip(new.carriage.as_ref()) {
        Some((old, new)) => times().all(|time| old.at(time).transform.abs_diff_eq(new.at(time).transform, SETTLED)),
        None => true,
    };
    old.len() == new.len() && old.iter().zip(new).all(is_alike)
}
