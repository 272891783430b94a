//! A position, a rotation and a scale.

use glam::{DQuat, DVec3};

/// Where something is and how it is turned, in world space.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Pose {
    /// In metres.
    pub position: DVec3,
    /// Of unit length.
    pub rotation: DQuat,
    /// The scale of its mesh: 1, or the radius of a ball whose radius is keyed.
    pub scale: DVec3,
}

impl Pose {
    pub(super) fn unscaled(position: DVec3, rotation: DQuat) -> Self {
        Self { position, rotation, scale: DVec3::ONE }
    }

    pub(crate) fn matrix(&self) -> glam::DMat4 {
        glam::DMat4::from_scale_rotation_translation(self.scale, self.rotation, self.position)
    }
}

/// A rotation as a shot holds it, where its length does not matter.
pub(super) fn unit_rotation(rotation: [f64; 4]) -> DQuat {
    DQuat::from_array(rotation).normalize()
}

impl Pose {
    pub(crate) fn affine(&self) -> glam::DAffine3 {
        glam::DAffine3::from_scale_rotation_translation(self.scale, self.rotation, self.position)
    }

    /// In the world, when it is given in the space of a `parent` that does not scale.
    pub(super) fn carried_by(self, parent: &crate::collider::Placement) -> Self {
        let position = parent.transform.transform_point3(self.position);
        Self { position, rotation: parent.rotation * self.rotation, ..self }
    }
}
