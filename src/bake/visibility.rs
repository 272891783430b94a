//! When something is seen.

use super::baked::Bake;
use super::curves::in_time_order;
use crate::curve::{Curve, Key, Span};
use crate::names::find_named;
use crate::shot::{FrameRate, Visible, VisibleKey};
use std::sync::Arc;

/// Whether something is seen, over motion time. It is added once the graph is baked, so no motion depends on it.
#[derive(Clone)]
pub(crate) struct Visibility(Arc<Curve>);

impl Visibility {
    /// `None` for what is always seen.
    pub(super) fn of(visible: &Visible, appears: Option<f64>, fps: FrameRate) -> Option<Self> {
        let key = |key: &VisibleKey| Key::new(fps.seconds(key.frame), key.value.into(), Span::Step);
        let mut curve = match visible {
            Visible::Fixed(is_visible) => Curve::constant((*is_visible).into()),
            Visible::Keyed(keys) if keys.is_empty() => Curve::constant(1.0),
            Visible::Keyed(keys) => Curve::new(&in_time_order(keys.iter().map(key))),
        };
        if let Some(start) = appears.map(|frame| fps.seconds(frame)) {
            let later = curve.times().iter().copied().filter(|time| *time > start);
            let shown = [start].into_iter().chain(later).map(|time| Key::new(time, curve.value(time), Span::Step));
            curve = Curve::new(
                &[Key::new(start - fps.seconds(1.0), 0.0, Span::Step)].into_iter().chain(shown).collect::<Vec<_>>(),
            );
        }
        (curve.range()[0] < 0.5).then(|| Self(Arc::new(curve)))
    }

    pub(super) fn at(&self, time: f64) -> bool {
        self.0.value(time) > 0.5
    }

    /// Those of its keys.
    pub(super) fn times(&self) -> &[f64] {
        self.0.times()
    }
}

impl Bake {
    /// Whether the object or the set with this name is seen on a frame, whole or not. `None` if nothing has the name.
    ///
    /// ```
    /// # use trundle::shot::{Shot, VisibleKey};
    /// let mut shot = Shot::example("throw")?;
    /// shot.objects[0].visible = vec![VisibleKey::new(0.0, true), VisibleKey::new(12.0, false)].into();
    /// let bake = trundle::bake(&shot)?;
    /// assert_eq!([11.9, 12.0].map(|frame| bake.is_visible("Ball", frame)), [Some(true), Some(false)]);
    /// # Ok::<(), trundle::Error>(())
    /// ```
    pub fn is_visible(&self, name: &str, frame: f64) -> Option<bool> {
        find_named(|| self.nodes.iter(), |node| &node.name, name).map(|node| node.is_visible(frame))
    }
}
