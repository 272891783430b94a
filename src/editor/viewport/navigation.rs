//! The editor's own camera, and the gestures that move it.

use super::projector::Projector;
use crate::render::Camera;
use eframe::egui::{PointerButton, Rect, Response, Ui, Vec2};
use glam::{DQuat, DVec3, EulerRot, dvec3};
use std::f64::consts::FRAC_PI_2;

const FIELD_OF_VIEW: f64 = 35.0;
const RADIANS_PER_POINT: f64 = 0.007;

/// A camera that circles a point, and keeps its horizon level.
pub(super) struct Orbit {
    target: DVec3,
    distance: f64,
    yaw: f64,
    pitch: f64,
}

impl Default for Orbit {
    fn default() -> Self {
        Self { target: dvec3(0.0, 0.9, 0.0), distance: 15.0, yaw: 0.35, pitch: -0.52 }
    }
}

#[derive(Clone, Copy)]
pub(super) enum Gesture {
    Orbit(Vec2),
    Pan(Vec2),
    /// By this factor, towards the target.
    Zoom(f64),
}

/// What the pointer asks of the view. The primary button navigates only if no tool has a use for it.
pub(super) fn gesture(ui: &Ui, response: &Response, is_tool_busy: bool) -> Option<Gesture> {
    let (modifiers, wheel, pinch) =
        ui.input(|input| (input.modifiers, input.smooth_scroll_delta(), input.zoom_delta()));
    let (drag, by) = (response.drag_delta(), |button| response.dragged_by(button));
    let zoom = |points: f32| Gesture::Zoom(f64::from(pinch) * libm::exp(f64::from(points) / 300.0));
    if drag != Vec2::ZERO {
        let is_middle = by(PointerButton::Middle);
        if by(PointerButton::Primary) && is_tool_busy {
            None
        } else if by(PointerButton::Secondary) && modifiers.alt || is_middle && modifiers.command {
            Some(zoom(drag.x - drag.y))
        } else if by(PointerButton::Secondary) || modifiers.shift || is_middle && modifiers.alt {
            Some(Gesture::Pan(drag))
        } else {
            Some(Gesture::Orbit(drag))
        }
    } else {
        (response.hovered() && !response.dragged() && (wheel.y != 0.0 || pinch != 1.0)).then(|| zoom(wheel.y))
    }
}

impl Orbit {
    /// Carries on from where another camera is.
    pub fn from_camera(camera: &Camera) -> Self {
        let mut orbit = Self {
            target: camera.position + camera.forward() * camera.focus,
            distance: camera.focus,
            ..Self::default()
        };
        orbit.look_from(-camera.forward());
        orbit
    }

    pub fn target(&self) -> DVec3 {
        self.target
    }

    pub fn camera(&self) -> Camera {
        let rotation = DQuat::from_euler(EulerRot::YXZ, self.yaw, self.pitch, 0.0);
        Camera {
            position: self.target + rotation * DVec3::Z * self.distance,
            rotation,
            fov: FIELD_OF_VIEW,
            focus: self.distance,
        }
    }

    /// Goes round to the side of the target that the unit vector `direction` points to.
    pub fn look_from(&mut self, direction: DVec3) {
        (self.yaw, self.pitch) =
            (libm::atan2(direction.x + 0.0, direction.z + 0.0), -libm::asin(direction.y.clamp(-1.0, 1.0)));
    }

    pub fn apply(&mut self, gesture: Gesture, rect: Rect) {
        match gesture {
            Gesture::Orbit(drag) => {
                self.yaw -= f64::from(drag.x) * RADIANS_PER_POINT;
                self.pitch = (self.pitch - f64::from(drag.y) * RADIANS_PER_POINT).clamp(-FRAC_PI_2, FRAC_PI_2);
            }
            Gesture::Pan(drag) => {
                let projector = Projector { camera: self.camera(), rect };
                let across = projector.camera.rotation * dvec3((-drag.x).into(), drag.y.into(), 0.0);
                self.target += across * projector.metres_per_point(self.target);
            }
            Gesture::Zoom(factor) => self.distance = (self.distance / factor).clamp(1e-3, 1e6),
        }
    }

    /// Moves in or out until some spheres fill a view that is `aspect` times as wide as it is high.
    pub fn fit(&mut self, spheres: &[(DVec3, f64)], aspect: f64) {
        const FILL: f64 = 0.88;
        if spheres.is_empty() {
            return *self = Self::default();
        }
        let camera = self.camera();
        let local = || spheres.iter().map(|(centre, radius)| (camera.rotation.inverse() * *centre, *radius));
        let slopes = [aspect, 1.0].map(|side| side * camera.half_height() * FILL);
        // Slide each side of the view's pyramid in until it touches. Opposite sides then meet where the eye can be.
        let [(x, x_depth), (y, y_depth)] = [0, 1].map(|axis| {
            let touch = |side: f64| {
                local()
                    .map(|(at, radius)| side * at[axis] + slopes[axis] * at.z + 1.1 * radius)
                    .fold(f64::MIN, f64::max)
            };
            ((touch(1.0) - touch(-1.0)) / 2.0, (touch(1.0) + touch(-1.0)) / 2.0 / slopes[axis])
        });
        let middle = local().map(|(at, _)| at.z).sum::<f64>() / spheres.len() as f64;
        let (target, distance) = (camera.rotation * dvec3(x, y, middle), x_depth.max(y_depth) - middle);
        if target.is_finite() && distance.is_finite() {
            (self.target, self.distance) = (target, distance.clamp(1e-3, 1e6));
        }
    }
}
