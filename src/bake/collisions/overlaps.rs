//! Warns of thrown balls that pass through each other.

use super::Collisions;
use crate::bake::motion::Motion;
use crate::bake::object::BakedObject;
use crate::motion::first_overlaps;
use crate::shot::Shot;
use std::sync::Arc;

/// More than this many would only bury other warnings.
pub(super) const MOST: usize = 5;

pub(in crate::bake) fn overlap_warnings(
    shot: &Shot,
    objects: &[Arc<BakedObject>],
    together: Option<&Collisions>,
) -> Vec<String> {
    let balls: Vec<&Motion> = objects.iter().map(|it| &*it.motion).filter(|it| it.source.is_thrown_ball()).collect();
    let meets: Vec<bool> = balls
        .iter()
        .map(|it| it.source.collide && together.is_some_and(|all| all.runs.contains_key(&it.source.name)))
        .collect();
    if balls.len() < 2 || !meets.contains(&false) {
        return Vec::new();
    }
    let throws: Vec<Vec<[f64; 2]>> = balls.iter().map(|ball| ball.throws()).collect();
    let counts = |pair: [usize; 2], time: f64| {
        let is_thrown = |ball: &usize| throws[*ball].iter().any(|[start, end]| (start..end).contains(&&time));
        pair.iter().all(is_thrown) && !pair.iter().all(|ball| meets[*ball])
    };
    let passers: Vec<_> = balls.iter().map(|ball| ball.passer()).collect();
    let warning = |(pair, time): ([usize; 2], f64)| {
        let ([a, b], frame) = (pair.map(|ball| &balls[ball].source.name), shot.fps.frame(time).ceil() + 0.0);
        let remedy = match pair.iter().all(|ball| balls[*ball].source.collide) {
            true => {
                "One follows a thrown ball or rides on it, and so is baked after the rest. Convert that part of it to keys"
            }
            false => "Turn on collide for both, so that they bounce",
        };
        format!("\"{a}\" and \"{b}\" overlap by frame {frame}. {remedy}")
    };
    first_overlaps(&passers, shot.frames.map(|frame| shot.fps.seconds(frame)), MOST, counts)
        .into_iter()
        .map(warning)
        .collect()
}
