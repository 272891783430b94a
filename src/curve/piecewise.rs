//! A vector or a rotation over time, as polynomial pieces.

use super::{exp, log};
use glam::{DQuat, DVec3};

/// What a track holds. It changes by a vector: a displacement, or a rotation vector about the world's axes.
pub(crate) trait Value: Copy + PartialEq {
    fn changed(self, by: DVec3) -> Self;

    fn change_to(self, other: Self) -> DVec3;

    /// Its velocity or its spin, when it has changed `by` so much and that grows at `slope`.
    fn rate(by: DVec3, slope: DVec3) -> DVec3;

    /// How far from the truth rounding alone may put it.
    fn rounding(self) -> f64;

    /// As a file holds it.
    fn numbers(self) -> impl IntoIterator<Item = f64>;
}

impl Value for DVec3 {
    fn changed(self, by: DVec3) -> Self {
        self + by
    }

    fn change_to(self, other: Self) -> DVec3 {
        other - self
    }

    fn rate(_: DVec3, slope: DVec3) -> DVec3 {
        slope
    }

    fn rounding(self) -> f64 {
        64.0 * f64::EPSILON * self.length()
    }

    fn numbers(self) -> impl IntoIterator<Item = f64> {
        self.to_array()
    }
}

impl Value for DQuat {
    fn changed(self, by: DVec3) -> Self {
        // Normalising can change the last digit, and a ball at rest must be exactly still.
        if by == DVec3::ZERO { self } else { (exp(by) * self).normalize() }
    }

    fn change_to(self, other: Self) -> DVec3 {
        if self == other { DVec3::ZERO } else { log(other * self.conjugate()) }
    }

    /// The left Jacobian of the exponential map, times the slope.
    fn rate(by: DVec3, slope: DVec3) -> DVec3 {
        let (angle, across) = (by.length(), by.cross(slope));
        let [first, second] = match angle < 1e-3 {
            true => [0.5, 1.0 / 6.0],
            false => [(1.0 - libm::cos(angle)) / (angle * angle), (angle - libm::sin(angle)) / (angle * angle * angle)],
        };
        slope + across * first + by.cross(across) * second
    }

    fn rounding(self) -> f64 {
        0.0
    }

    fn numbers(self) -> impl IntoIterator<Item = f64> {
        self.to_array()
    }
}

/// It holds from its start until the next one's.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Piece<V> {
    pub start: f64,
    pub base: V,
    /// The coefficients of s, s² and s³ in its change from the base, where s is the seconds since its start.
    pub terms: [DVec3; 3],
}

impl<V: Value> Piece<V> {
    fn change(&self, seconds: f64) -> DVec3 {
        let [linear, square, cube] = self.terms;
        (linear + (square + cube * seconds) * seconds) * seconds
    }

    pub fn value(&self, time: f64) -> V {
        self.base.changed(self.change(time - self.start))
    }

    pub fn rate(&self, time: f64) -> DVec3 {
        let ([linear, square, cube], seconds) = (self.terms, time - self.start);
        match self.degree() {
            0 | 1 => linear,
            _ => V::rate(self.change(seconds), linear + (2.0 * square + 3.0 * cube * seconds) * seconds),
        }
    }

    /// The piece that goes from a `base` through up to three later values, each given with its time.
    pub fn through((start, base): (f64, V), later: impl IntoIterator<Item = (f64, V)>) -> Self {
        // Divided by the seconds its change is a parabola at most, which Newton's divided differences give.
        let (mut times, mut differences) = ([0.0; 3], [DVec3::ZERO; 3]);
        for (index, (time, value)) in later.into_iter().enumerate() {
            let seconds = time - start;
            times[index] = seconds;
            differences[index] = (0..index).fold(base.change_to(value) / seconds, |it, lower| {
                (it - differences[lower]) / (seconds - times[lower])
            });
        }
        let ([a, b, _], [value, slope, bend]) = (times, differences);
        Self { start, base, terms: [value - slope * a + bend * (a * b), slope - bend * (a + b), bend] }
    }

    pub fn still(start: f64, base: V) -> Self {
        Self { start, base, terms: [DVec3::ZERO; 3] }
    }

    pub fn degree(&self) -> usize {
        self.terms.iter().rposition(|term| *term != DVec3::ZERO).map_or(0, |last| last + 1)
    }
}

/// At least one piece, in time order. Before the first it holds still. The last goes on for ever.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Track<V> {
    pub pieces: Vec<Piece<V>>,
}

impl<V: Value> Track<V> {
    fn piece(&self, time: f64) -> Option<&Piece<V>> {
        self.pieces[..self.pieces.partition_point(|piece| piece.start <= time)].last()
    }

    pub fn value(&self, time: f64) -> V {
        self.piece(time).map_or(self.pieces[0].base, |piece| piece.value(time))
    }

    pub fn rate(&self, time: f64) -> DVec3 {
        self.piece(time).map_or(DVec3::ZERO, |piece| piece.rate(time))
    }

    /// Whether its rate is constant through the piece that holds `time`.
    pub fn is_steady(&self, time: f64) -> bool {
        self.piece(time).is_none_or(|piece| piece.degree() <= 1)
    }

    pub fn start(&self) -> f64 {
        self.pieces[0].start
    }

    /// The start of each piece.
    pub fn breaks(&self) -> impl Iterator<Item = f64> {
        self.pieces.iter().map(|piece| piece.start)
    }

    pub fn size(&self) -> usize {
        size_of_val(&self.pieces[..])
    }
}
