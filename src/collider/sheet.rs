//! A collider that yields: a net.

use super::{Collider, Drift};
use glam::{DMat3, DVec2, DVec3, Vec3Swizzles};

/// The rectangle of a net, which stands on its shape's origin and faces Z.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Sheet {
    pub size: DVec2,
    /// The furthest that it yields, in metres.
    pub give: f64,
}

/// A point, as a net sees it.
#[derive(Clone, Copy)]
pub(crate) struct OnSheet {
    pub sheet: Sheet,
    /// From the middle of the net, along its own axes.
    pub place: DVec3,
    /// Those axes, in the world.
    pub axes: DMat3,
    /// Of the net there.
    pub velocity: DVec3,
}

impl OnSheet {
    /// How far it is inside the rectangle along each axis. That is negative outside.
    pub fn margin(&self) -> DVec2 {
        self.sheet.size / 2.0 - self.place.xy().abs()
    }

    /// From the net at rest.
    pub fn distance(&self) -> f64 {
        self.margin().min(DVec2::ZERO).extend(self.place.z).length()
    }
}

impl Collider {
    /// `None` unless it is a net, and is in the way at `time`.
    pub fn on_sheet(&self, point: DVec3, time: f64) -> Option<OnSheet> {
        let sheet = self.sheet.filter(|_| (self.span[0]..self.span[1]).contains(&time))?;
        let pose = self.pose(time);
        let place = pose.into_shape.transform_point3(point) - DVec3::Y * sheet.size.y / 2.0;
        Some(OnSheet { sheet, place, axes: pose.place.matrix3, velocity: Drift::at(&pose.carriage, point).velocity })
    }
}
