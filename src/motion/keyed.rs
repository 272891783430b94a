//! Position and spin that are keyed, with a curve for each axis.

use super::{State, Trajectory};
use crate::curve::Curve;
use crate::curve::search::{pieces, sorted};
use glam::DVec3;

fn key_times(axes: &[Curve; 3]) -> impl Iterator<Item = f64> {
    axes.iter().flat_map(|curve| curve.times()).copied()
}

/// A keyed position. At least one axis has a key.
pub(crate) struct Keyed(pub [Curve; 3]);

impl Trajectory for Keyed {
    fn state(&self, time: f64) -> State {
        let [x, y, z] = &self.0;
        let (x, y, z) = (x.sample(time), y.sample(time), z.sample(time));
        State::moving(DVec3::new(x.0, y.0, z.0), DVec3::new(x.1, y.1, z.1))
    }

    fn breaks(&self) -> Vec<f64> {
        sorted(key_times(&self.0))
    }
}

/// A trajectory with a keyed spin for as long as it lasts.
pub(crate) struct Spun {
    pub inner: Box<dyn Trajectory>,
    pub spin: [Curve; 3],
    pub start: f64,
    pub end: f64,
}

impl Trajectory for Spun {
    fn state(&self, time: f64) -> State {
        let spin = (time < self.end).then(|| DVec3::from(self.spin.each_ref().map(|curve| curve.value(time))));
        State { spin, ..self.inner.state(time) }
    }

    fn breaks(&self) -> Vec<f64> {
        pieces(self.start, self.end, key_times(&self.spin).chain(self.inner.breaks()))
    }
}
