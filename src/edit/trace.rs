//! Traces a baked segment with keys that move, and spin, the same way. They are few, and where an animator would put them.

use super::locator::local_state;
use crate::bake::{self, BakedObject};
use crate::curve::ease;
use crate::curve::search::{after, before, changes, pieces, sorted};
use crate::motion::{Path, State};
use crate::orient::{RollingBall, Spin, SpinMethod};
use crate::readable::round_to;
use crate::shot::{FrameRate, Interpolation, Keyframe, KeysSegment, PerAxis, PositionKey, Segment, SpinKey};
use glam::DVec3;
use std::sync::Arc;

/// In frames. A value that jumps has one key this long before the jump, and no two keys are closer.
const JUMP: f64 = 1e-4;

/// The keys of segment `index`, as far as `last_frame`, in the space of the object's parent. They stay within `metres`.
pub(super) fn to_keys(baked: &BakedObject, index: usize, fps: FrameRate, last_frame: f64, metres: f64) -> KeysSegment {
    let (motion, [start, end]) = (&baked.motion, baked.motion.spans[index]);
    let end = match motion.source.path[index].cycle() {
        Some(_) => motion.spans.get(index + 1).map_or(f64::MAX, |[next, _]| *next),
        None => end,
    };
    // A follower of a cycle has been moving since long before the shot.
    let is_endless =
        matches!(&motion.source.path[index], Segment::Follow(follow) if follow.frame.is_none() && index == 0);
    let start = if is_endless { start.max(baked.first_time()).min(end) } else { start };
    let end = if index + 1 == motion.spans.len() { end.min(fps.seconds(last_frame)).max(start) } else { end };
    let mut times = pieces(start, end, motion.path.breaks().iter().copied());
    times.dedup_by(|later, earlier| fps.frame(*later - *earlier) < 3.0 * JUMP);
    let tracer = KeyTracer { baked, fps, times, metres };
    let keys = KeysSegment { keys: in_order(tracer.position_keys()), ..KeysSegment::default() };
    KeysSegment { spin: in_order(tracer.skids(&keys)), ..keys }
}

/// Where impacts crowd together, a key may not come after the one before it. It then takes that one's place.
fn in_order<K: Keyframe>(keys: Vec<K>) -> Vec<K> {
    let mut kept: Vec<K> = Vec::with_capacity(keys.len());
    for key in keys {
        while kept.pop_if(|last| last.frame() > key.frame() - JUMP / 2.0).is_some() {}
        kept.push(key);
    }
    kept
}

struct KeyTracer<'a> {
    baked: &'a BakedObject,
    fps: FrameRate,
    /// The ends of the pieces in which it is smooth.
    times: Vec<f64>,
    metres: f64,
}

/// Few enough digits to read.
fn tidy_finely(value: f64) -> f64 {
    round_to(value, 7)
}

fn numbers(vector: DVec3) -> [f64; 3] {
    vector.to_array().map(tidy_finely)
}

impl KeyTracer<'_> {
    fn state(&self, time: f64) -> State {
        local_state(self.baked, time)
    }

    fn sides(&self, from: f64, to: f64) -> [State; 2] {
        [self.state(after(from)), self.state(before(to))]
    }

    /// Key times after `start` and up to `end`, such that `error`, of a span's two ends, its length and a share of it,
    /// stays under 1.
    fn key_times(&self, [start, end]: [f64; 2], error: impl Fn(&[State; 2], f64, f64, State) -> f64) -> Vec<f64> {
        let after_time = |from: f64| &self.times[self.times.partition_point(|time| *time <= from)..];
        let fits = |from: f64, to: f64| {
            let (sides, inner) = (self.sides(from, to), after_time(from));
            let inner = &inner[..inner.partition_point(|time| *time < to)];
            let breaks = inner.iter().step_by(1 + inner.len() / 64).flat_map(|time| [before(*time), after(*time)]);
            let mut probes = (1..32).map(|probe| from + (to - from) * f64::from(probe) / 32.0).chain(breaks);
            probes.all(|time| error(&sides, to - from, (time - from) / (to - from), self.state(time)) < 1.0)
        };
        let (mut keys, mut from) = (Vec::new(), start);
        while from < end {
            let mut choices = after_time(from).iter().copied().take_while(|time| *time < end).chain([end]);
            let mut to = choices.next().unwrap_or(end);
            // One bounce too small to see may not fit, though the roll that it ends in does, so a few misses are passed over.
            let mut misses = 0;
            for later in choices {
                (to, misses) = if fits(from, later) { (later, 0) } else { (to, misses + 1) };
                if misses > 24 {
                    break;
                }
            }
            while !fits(from, to) && self.fps.frame(to - from) > 0.02 {
                // On a whole frame, where one will do.
                let middle = from + 0.7 * (to - from);
                let whole = self.fps.seconds(self.fps.frame(middle).floor());
                to = if whole > from.midpoint(middle) { whole } else { middle };
            }
            keys.push(to);
            from = to;
        }
        keys
    }

    /// Its ends, and each contact and apex of a hop that is high enough to see.
    fn landmarks(&self) -> Vec<f64> {
        let turns = changes(&self.times, |time| self.state(time).velocity.y > 1e-9);
        let mut marks = Vec::new();
        for (place, (top, _)) in turns.iter().enumerate().skip(1).filter(|(_, (_, rises))| !rises) {
            let (low, height) = (turns[place - 1].0, |time: f64| self.state(time).position.y);
            if height(*top) - height(low) > 4.0 * self.metres {
                // A bounce is on a break, to within rounding.
                let on_break = self.times.iter().find(|time| self.fps.frame((**time - low).abs()) < 3.0 * JUMP);
                marks.extend([on_break.copied().unwrap_or(low), *top]);
            }
        }
        let mut marks = pieces(self.times[0], self.times[self.times.len() - 1], sorted(marks));
        marks.dedup_by(|later, earlier| self.fps.frame(*later - *earlier) < 3.0 * JUMP);
        marks
    }

    fn position_keys(&self) -> Vec<PositionKey> {
        let error = |[from, to]: &[State; 2], run: f64, u: f64, truth: State| {
            let eased = from.position.lerp(to.position, ease(u));
            let curve = eased + (from.velocity * (1.0 - u) - to.velocity * u) * (run * u * (1.0 - u));
            // A ball that strayed a fiftieth of its radius off the ground would stop rolling.
            let height = self.baked.radius(0.0).max(0.05) / 100.0;
            (curve.distance(truth.position) / self.metres).max((curve.y - truth.position.y).abs() / height)
        };
        let marks = self.landmarks();
        let inner = marks.windows(2).flat_map(|span| self.key_times([span[0], span[1]], error));
        let times: Vec<f64> = [marks[0]].into_iter().chain(inner).collect();
        let key = |frame: f64, position: DVec3, arriving: DVec3, leaving: DVec3| PositionKey {
            frame: tidy_finely(frame),
            position: Some(numbers(position).map(Some)),
            slope_in: PerAxis::Each(numbers(arriving).map(Some)),
            slope_out: PerAxis::Each(numbers(leaving).map(Some)),
            ..PositionKey::default()
        };
        let mut keys = Vec::new();
        for (index, &time) in times.iter().enumerate() {
            let ([leaving, arriving], frame) = (self.sides(time, time), self.fps.frame(time));
            let arriving = if index == 0 { leaving } else { arriving };
            let leaving = if index + 1 == times.len() { arriving } else { leaving };
            if arriving.position.distance(leaving.position) > self.metres {
                let held = key(frame - JUMP, arriving.position, arriving.velocity, DVec3::ZERO);
                keys.push(PositionKey { interpolation: PerAxis::All(Interpolation::Step), ..held });
            }
            keys.push(key(frame, leaving.position, arriving.velocity, leaving.velocity));
        }
        keys
    }

    /// The spans in which it spins otherwise than a ball on `keys` would by itself.
    fn skid_spans(&self, keys: &KeysSegment, allowed: f64) -> Option<Vec<[f64; 2]>> {
        let (motion, [start, end]) = (&self.baked.motion, [self.times[0], self.times[self.times.len() - 1]]);
        motion.path.state(after(start)).spin?;
        let traced = bake::trajectory(&Segment::Keys(keys.clone()), self.fps).ok()?;
        let mut path = Path::default();
        path.push(
            start,
            match motion.space.clone() {
                Some(space) => Box::new(crate::motion::InSpace { inner: traced, space }),
                None => traced,
            },
        );
        let ball = RollingBall { path: Arc::new(path), ..motion.ball(self.fps) };
        let rolling = Spin::new(ball, SpinMethod::Exact, start, end).ok()?;
        let differs = |time: f64| {
            let spin = motion.path.state(time).spin.unwrap_or_default();
            spin.distance(rolling.arrival(time)) > allowed
        };
        let mut spans: Vec<[f64; 2]> = Vec::new();
        // A keyed ball counts as touching just before it does, so the frames beside each break are judged apart.
        let beside = self.times.iter().flat_map(|time| [-1.0, 1.0].map(|frames| time + self.fps.seconds(frames)));
        let mut cells = pieces(start, end, sorted(beside.chain(self.times.iter().copied())));
        cells.dedup_by(|later, earlier| self.fps.frame(*later - *earlier) < 3.0 * JUMP);
        for piece in cells.windows(2) {
            let skids =
                [0.02, 0.3, 0.5, 0.7, 0.98].iter().any(|share| differs(piece[0] + (piece[1] - piece[0]) * share));
            match spans.last_mut() {
                Some([_, last]) if skids && self.fps.frame(piece[0] - *last) < 1.0 => *last = piece[1],
                _ => spans.extend(skids.then_some([piece[0], piece[1]])),
            }
        }
        Some(spans)
    }

    /// None if the ball only rolls, as the keys will then roll it the same way.
    fn skids(&self, position_keys: &KeysSegment) -> Vec<SpinKey> {
        // Its surface may stray by some tolerances in each second.
        let allowed = 20.0 * self.metres / self.baked.radius(0.0).max(1e-6);
        // An error in keyed spin only builds up, so it is held closer.
        let close = allowed / 5.0;
        let spin = |state: State| state.spin.unwrap_or_default();
        let error = |[from, to]: &[State; 2], _, u, truth| spin(*from).lerp(spin(*to), u).distance(spin(truth)) / close;
        let key = |frame: f64, spin: DVec3, interpolation| SpinKey {
            interpolation,
            ..SpinKey::new(tidy_finely(frame), numbers(spin))
        };
        let mut keys = Vec::new();
        for [start, end] in self.skid_spans(position_keys, allowed).unwrap_or_default() {
            if keys.is_empty() && start > self.times[0] {
                keys.push(SpinKey {
                    rolls: true,
                    ..key(self.fps.frame(self.times[0]), DVec3::ZERO, Interpolation::Step)
                });
            }
            let mut from = start;
            for to in self.key_times([start, end], error) {
                let ([leaving, arriving], last) = (self.sides(from, to).map(spin), self.fps.frame(to));
                let is_steady = leaving.distance(arriving) < 1e-6;
                keys.push(key(
                    self.fps.frame(from),
                    leaving,
                    if is_steady { Interpolation::Step } else { Interpolation::Linear },
                ));
                if to == end {
                    keys.push(SpinKey { rolls: true, ..key(last, arriving, Interpolation::Step) });
                } else if !is_steady && arriving.distance(spin(self.state(after(to)))) > close / 2.0 {
                    keys.push(key(last - JUMP, arriving, Interpolation::Step));
                }
                from = to;
            }
        }
        keys
    }
}
