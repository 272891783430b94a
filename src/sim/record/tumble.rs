//! The history of one prop, and the writing of it. Its many steps are joined into as few curves as will follow them.

use super::flight::{Footprint, Hit};
use crate::collider::{Bounds, Carriage, Isometry, Placement};
use crate::curve::search::sorted;
use crate::curve::{Piece, Track, Value};
use crate::tuning::{EPOCH, PROP_STRAY, SAME_KNOCK};
use glam::{DQuat, DVec3};
use std::sync::Arc;

/// Each of its lists is in time order.
#[derive(Clone, Debug)]
pub(crate) struct Tumble {
    /// Of its origin.
    pub position: Track<DVec3>,
    pub rotation: Track<DQuat>,
    pub hits: Vec<Hit>,
    /// Where it has been awake.
    pub footprints: Vec<Footprint>,
}

impl Tumble {
    /// One that stands in a pose, as it does before `time` too.
    pub fn standing(time: f64, pose: Isometry) -> Self {
        let position = Track { pieces: vec![Piece::still(time, pose.translation)] };
        let rotation = Track { pieces: vec![Piece::still(time, pose.rotation)] };
        Self { position, rotation, hits: Vec::new(), footprints: Vec::new() }
    }

    pub fn moves(&self) -> bool {
        self.position.pieces.iter().any(|it| it.degree() > 0) || self.rotation.pieces.iter().any(|it| it.degree() > 0)
    }

    pub fn placement(&self, time: f64) -> Placement {
        let turn = (self.rotation.value(time), self.rotation.rate(time));
        Placement::new([DVec3::ONE, DVec3::ZERO], turn, [self.position.value(time), self.position.rate(time)])
    }

    pub fn carriage(self: &Arc<Self>) -> Carriage {
        let (breaks, tumble) = (sorted(breaks(&self.position).chain(breaks(&self.rotation))), self.clone());
        Carriage { carrier: Arc::new(move |time| tumble.placement(time)), breaks }
    }

    /// Holds it in a pose from `time` on.
    pub fn stop(&mut self, time: f64, pose: Isometry) {
        stop(&mut self.position, time, pose.translation);
        stop(&mut self.rotation, time, pose.rotation);
    }

    /// The same, as far as `time`. Its last curves are left open.
    pub fn until(&self, time: f64) -> Self {
        fn cut<V: Value>(track: &Track<V>, time: f64) -> Track<V> {
            let mut pieces = track.pieces[..track.pieces.partition_point(|piece| piece.start < time).max(1)].to_vec();
            // One that moves as soon as it is let go has stood for no time, and a take has no such pieces.
            if let [standing, next, ..] = &mut pieces[..]
                && standing.start >= next.start
            {
                standing.start = next.start - EPOCH;
            }
            Track { pieces }
        }
        let hits = self.hits.iter().take_while(|hit| hit.time < time).cloned().collect();
        Self { position: cut(&self.position, time), rotation: cut(&self.rotation, time), hits, footprints: Vec::new() }
    }
}

/// When a first piece that is still starts is of no account.
fn breaks<V: Value>(track: &Track<V>) -> impl Iterator<Item = f64> {
    track.breaks().skip(usize::from(track.pieces[0].degree() == 0))
}

fn stop<V: Value>(track: &mut Track<V>, time: f64, value: V) {
    if track.pieces.last().is_none_or(|last| last.degree() > 0) {
        track.pieces.push(Piece::still(time, value));
    }
}

/// Fits a line or a cubic to some samples, or else to each half of them.
fn follow<V: Value>(track: &mut Track<V>, samples: &[(f64, V)], tolerance: f64) {
    let (first, last) = (samples[0], samples[samples.len() - 1]);
    let fits =
        |piece: &Piece<V>| samples.iter().all(|(time, it)| piece.value(*time).change_to(*it).length() <= tolerance);
    // A curve through samples that are close together could swing wildly, and no other sample would show it.
    let inner = |share: f64| {
        let wanted = first.0 + (last.0 - first.0) * share;
        let sample = samples[samples.partition_point(|(time, _)| *time < wanted)];
        (sample.0 - wanted < 0.2 * (last.0 - first.0)).then_some(sample)
    };
    let line = Piece::through(first, [last]);
    let cubic = || Some(Piece::through(first, [inner(0.25)?, inner(0.6)?, last])).filter(fits);
    match Some(line).filter(|line| samples.len() == 2 || fits(line)).or_else(cubic) {
        Some(piece) => track.pieces.push(piece),
        None => {
            let middle = samples.len() / 2;
            follow(track, &samples[..=middle], tolerance);
            follow(track, &samples[middle..], tolerance);
        }
    }
}

#[derive(Clone)]
pub(in crate::sim) struct TumbleRecorder {
    tumble: Tumble,
    /// The poses that follow on from each other, and are not yet in the history. The first is where that ends.
    run: Vec<(f64, Isometry)>,
    /// In metres.
    stray: f64,
}

/// How far a history had got at the end of an epoch.
#[derive(Clone)]
pub(in crate::sim) struct TumbleBookmark {
    lengths: [usize; 4],
    end: (f64, Isometry),
}

impl TumbleRecorder {
    /// `tumble` ends with this time and pose.
    pub fn new(tumble: Tumble, end: (f64, Isometry), thickness: f64) -> Self {
        Self { tumble, run: vec![end], stray: (PROP_STRAY.0 * thickness).min(PROP_STRAY.1) }
    }

    /// It must have been flushed.
    pub fn bookmark(&self) -> TumbleBookmark {
        let Tumble { position, rotation, hits, footprints } = &self.tumble;
        let lengths = [position.pieces.len(), rotation.pieces.len(), hits.len(), footprints.len()];
        TumbleBookmark { lengths, end: self.run[0] }
    }

    /// As it was at a bookmark, from the history that it went on to write.
    pub fn rewound(tumble: &Tumble, TumbleBookmark { lengths, end }: &TumbleBookmark, thickness: f64) -> Self {
        let tumble = Tumble {
            position: Track { pieces: tumble.position.pieces[..lengths[0]].to_vec() },
            rotation: Track { pieces: tumble.rotation.pieces[..lengths[1]].to_vec() },
            hits: tumble.hits[..lengths[2]].to_vec(),
            footprints: tumble.footprints[..lengths[3]].to_vec(),
        };
        Self::new(tumble, *end, thickness)
    }

    /// Goes on through a span of time, from where it was last, to a pose.
    pub fn add(&mut self, [start, end]: [f64; 2], pose: Isometry) {
        if self.run[self.run.len() - 1].0 < start {
            self.rest();
            self.run[0].0 = start;
            // It may be hit before the time that it stands from.
            let Tumble { position, rotation, .. } = &mut self.tumble;
            [&mut position.pieces[0].start, &mut rotation.pieces[0].start]
                .into_iter()
                .for_each(|first| *first = first.min(start));
        }
        self.run.push((end, pose));
    }

    /// Both of two props that meet note it, and so does each of the corners with which one lands.
    pub fn add_hit(&mut self, hit: Hit) {
        let mut recent = self.tumble.hits.iter().rev().take_while(|known| hit.time - known.time < SAME_KNOCK);
        if recent.all(|known| known.with != hit.with) {
            self.tumble.hits.push(hit);
        }
    }

    /// Notes that it is within `bounds` at some time in the epoch that holds `time`.
    pub fn add_footprint(&mut self, time: f64, bounds: Bounds) {
        let start = (time / EPOCH).floor() * EPOCH;
        match self.tumble.footprints.last_mut().filter(|last| last.span[0] == start) {
            Some(last) => last.bounds = last.bounds.joined(bounds),
            None => self.tumble.footprints.push(Footprint { span: [start, start + EPOCH], bounds }),
        }
    }

    /// Puts the poses that are waiting into the history.
    pub fn flush(&mut self) {
        if self.run.len() > 1 {
            let (positions, rotations): (Vec<_>, Vec<_>) =
                self.run.iter().map(|(time, pose)| ((*time, pose.translation), (*time, pose.rotation))).unzip();
            follow(&mut self.tumble.position, &positions, self.stray);
            follow(&mut self.tumble.rotation, &rotations, PROP_STRAY.2);
            self.run.drain(..self.run.len() - 1);
        }
    }

    fn rest(&mut self) {
        self.flush();
        self.tumble.stop(self.run[0].0, self.run[0].1);
    }

    pub fn finish(mut self) -> Arc<Tumble> {
        self.rest();
        Arc::new(self.tumble)
    }
}
