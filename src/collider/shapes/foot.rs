//! The foot of the perpendicular from a point to a curve.

use crate::tuning::FOOT_STEP;
use glam::DVec3;

/// A point of a curve, with its first and second derivatives.
pub(super) type Jet = [DVec3; 3];

/// The parameter at which `curve` is nearest to `point`, by Newton's method within a bracket.
///
/// `slopes` are (point - curve) · tangent at the bracket's ends. The first is not negative, and the second is.
pub(super) fn foot(curve: impl Fn(f64) -> Jet, point: DVec3, [mut low, mut high]: [f64; 2], slopes: [f64; 2]) -> f64 {
    let mut place = low + (high - low) * slopes[0] / (slopes[0] - slopes[1]);
    for _ in 0..60 {
        let [on_curve, tangent, bend] = curve(place);
        let slope = (point - on_curve).dot(tangent);
        *(if slope > 0.0 { &mut low } else { &mut high }) = place;
        let next = place + slope / (tangent.length_squared() - (point - on_curve).dot(bend));
        if (next - place).abs() < FOOT_STEP {
            return next;
        }
        place = if low < next && next < high { next } else { low.midpoint(high) };
    }
    place
}
