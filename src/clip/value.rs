//! The kinds of value that a track holds, and how players blend them.

use glam::{DQuat, DVec3};

/// Something that can be keyed. Distances are in its own unit: metres or radians.
pub(crate) trait Value: Copy {
    /// How many ways there are in which players blend it.
    const BLENDS: usize = 1;

    /// Rounded to `f32`, in the form that follows `previous` best.
    fn stored(self, previous: Option<Self>) -> Self;

    /// The most that rounding to `f32` can move it.
    fn rounding(self) -> f64;

    /// Plays from one key to the next. The result takes the way of blending and the share of the span.
    fn blend(from: Self, to: Self) -> impl Fn(usize, f64) -> Self;

    /// From `self` to `other`, as a vector that varies smoothly with both.
    fn offset(self, other: Self) -> DVec3;

    /// The distance that an offset of this length stands for.
    fn distance_of(offset: f64) -> f64 {
        offset
    }

    fn distance(self, other: Self) -> f64 {
        Self::distance_of(self.offset(other).length())
    }
}

impl Value for f64 {
    fn stored(self, _: Option<Self>) -> Self {
        f64::from(self as f32)
    }

    fn rounding(self) -> f64 {
        let size = self.abs() as f32;
        f64::from(size.next_up() - size) / 2.0
    }

    fn blend(from: Self, to: Self) -> impl Fn(usize, f64) -> Self {
        move |_, share| from + (to - from) * share
    }

    fn offset(self, other: Self) -> DVec3 {
        DVec3::X * (other - self)
    }
}

impl Value for DVec3 {
    fn stored(self, _: Option<Self>) -> Self {
        self.as_vec3().as_dvec3()
    }

    fn rounding(self) -> f64 {
        self.map(f64::rounding).length()
    }

    fn blend(from: Self, to: Self) -> impl Fn(usize, f64) -> Self {
        move |_, share| from + (to - from) * share
    }

    fn offset(self, other: Self) -> DVec3 {
        other - self
    }
}

impl Value for DQuat {
    /// By component, as Blender and Unity do, and by slerp, as glTF specifies.
    const BLENDS: usize = 2;

    fn stored(self, previous: Option<Self>) -> Self {
        let stored = self.normalize().as_quat().as_dquat();
        if previous.is_some_and(|previous| previous.dot(stored) < 0.0) { -stored } else { stored }
    }

    fn rounding(self) -> f64 {
        f64::from(f32::EPSILON)
    }

    fn blend(from: Self, to: Self) -> impl Fn(usize, f64) -> Self {
        let (from, to) = (from.normalize(), to.normalize() * 1f64.copysign(from.dot(to)));
        let (middle, half_chord) = (from + to, to - from);
        let slope = half_chord.length() / middle.length();
        let quarter_angle = libm::atan(slope);
        // Both blends follow the same arc. Slerp only reaches its points at other times.
        move |way, share| {
            let side = 2.0 * share - 1.0;
            let side = if way == 0 || slope < 1e-6 { side } else { libm::tan(side * quarter_angle) / slope };
            (middle + half_chord * side).normalize()
        }
    }

    fn offset(self, other: Self) -> DVec3 {
        let turn = other * self.conjugate();
        turn.xyz() * 2f64.copysign(turn.w)
    }

    fn distance_of(offset: f64) -> f64 {
        2.0 * libm::asin((offset / 2.0).min(1.0))
    }
}
