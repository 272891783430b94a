//! Fits a track to motion that can be sampled. A parabola, a straight line or a steady spin takes one piece.

use crate::curve::search::pieces;
use crate::curve::{Piece, Track, Value};
use crate::limits::EVENTS;
use crate::motion::stepped::TooManySteps;
use glam::DVec3;

/// The shares of a span at which a piece is tested. They are uneven, so that no steady spin can fool them all.
const PROBES: [f64; 6] = [0.0731, 0.1913, 0.4472, 0.5878, 0.8415, 1.0];
/// A span of fewer seconds is not split, since it holds a jump that no break marks.
const SHORTEST: f64 = 1e-8;
/// By what share of itself a piece's rate may miss. Position alone says little about the speed in a very short span.
const RATE_SLACK: f64 = 1e-4;

/// Motion to be fitted.
pub(crate) struct Source<'a, V> {
    pub value: &'a dyn Fn(f64) -> V,
    /// Its velocity or its spin, where that is known.
    pub rate: &'a dyn Fn(f64) -> Option<DVec3>,
    /// The times at which it may not be smooth.
    pub breaks: &'a [f64],
    /// How far the track may stray from it.
    pub tolerance: f64,
}

impl<V: Value> Track<V> {
    /// Follows `source` through a span of time.
    ///
    /// An `earlier` track, given with its end, is kept as it is for as far as it goes.
    pub fn fit(
        source: &Source<V>,
        [start, end]: [f64; 2],
        earlier: Option<(&Self, f64)>,
    ) -> Result<Self, TooManySteps> {
        let kept = earlier.iter().flat_map(|(track, _)| &track.pieces).take_while(|piece| piece.start < end);
        let mut track = Self { pieces: kept.copied().collect() };
        let start = earlier.filter(|_| !track.pieces.is_empty()).map_or(start.min(end.next_down()), |(_, end)| end);
        if start < end {
            for span in pieces(start, end, source.breaks.iter().copied()).windows(2) {
                track.follow(source, [span[0], span[1]])?;
            }
        }
        if track.pieces.is_empty() {
            track.pieces.push(Piece::still(start, (source.value)(start)));
        }
        Ok(track)
    }

    /// Goes on through a smooth span: with its last piece, or else with the simplest new one, or else in two halves.
    fn follow(&mut self, source: &Source<V>, [start, end]: [f64; 2]) -> Result<(), TooManySteps> {
        // On its end, the source already gives what comes after the break there.
        let time_at = |share: f64| (start + (end - start) * share).min(end.next_down()).max(start);
        let sample = |share: f64| (time_at(share), (source.value)(time_at(share)));
        let (first, probes, middle) = ((source.value)(start), PROBES.map(sample), time_at(0.5));
        let (tolerance, rate) = (source.tolerance + first.rounding(), (source.rate)(middle));
        let fits = |piece: &Piece<V>| {
            probes.iter().all(|(time, value)| piece.value(*time).change_to(*value).length() <= tolerance)
        };
        let has_rate = |piece: &Piece<V>| {
            rate.is_none_or(|rate| piece.rate(middle).distance(rate) <= RATE_SLACK * rate.length() + source.tolerance)
        };

        let is_still = probes.iter().all(|(_, value)| *value == first) && rate.is_none_or(|it| it == DVec3::ZERO);
        if is_still {
            if self.pieces.last().is_none_or(|last| last.degree() > 0 || last.base != first) {
                self.pieces.push(Piece::still(start, first));
            }
            return Ok(());
        }
        let reached = self.pieces.last().map(|last| last.value(start));
        let reached = reached.filter(|reached| reached.change_to(first).length() <= tolerance / 2.0);
        if reached.is_some() && self.pieces.last().is_some_and(|last| has_rate(last) && fits(last)) {
            return Ok(());
        }

        // A piece that starts where the last one ends needs no base in the file, and one in single precision is half as long.
        let piece = |terms| Piece { start, base: reached.unwrap_or(first), terms };
        let through =
            |shares: &[f64]| piece(Piece::through((start, first), shares.iter().map(|share| sample(*share))).terms);
        let line = rate.map(|rate| piece([rate, DVec3::ZERO, DVec3::ZERO]));
        let curves = [&[1.0][..], &[0.5, 1.0], &[0.3, 0.7, 1.0]].into_iter().map(through);
        let narrowed = |it: Piece<V>| Piece { terms: it.terms.map(|term| term.as_vec3().as_dvec3()), ..it };
        match line.into_iter().chain(curves).flat_map(|it| [narrowed(it), it]).find(fits) {
            Some(piece) => self.pieces.push(piece),
            None if end - start < SHORTEST || middle <= start => {
                self.pieces.push(Piece { base: first, ..line.unwrap_or(piece([DVec3::ZERO; 3])) })
            }
            None => {
                self.follow(source, [start, middle])?;
                self.follow(source, [middle, end])?;
            }
        }
        if self.pieces.len() > EVENTS { Err(TooManySteps(start)) } else { Ok(()) }
    }
}
