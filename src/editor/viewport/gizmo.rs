//! The move gizmo: an arrow for each axis, and a ring that moves freely.

use super::projector::Projector;
use crate::editor::theme::{AXIS_NAMES, color, size};
use crate::editor::widgets::landmark;
use eframe::egui::{Color32, Pos2, Rect, Shape, Stroke, Ui, Vec2};
use glam::DVec3;

const ARROW_LENGTH: f64 = 76.0;
const RING_RADIUS: f32 = 11.0;

/// How a drag is held to the world.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Grip {
    Axis(usize),
    Free,
}

impl Grip {
    /// The point of the world under the pointer, on this grip's line or plane through `pivot`.
    pub fn hold(self, projector: &Projector, pivot: DVec3, pointer: Pos2) -> Option<DVec3> {
        let ray = projector.ray(pointer);
        match self {
            Self::Axis(axis) => ray.on_line(pivot, DVec3::AXES[axis]),
            Self::Free => {
                // Things slide over the ground, unless that is seen almost edge on.
                let sight = (pivot - projector.camera.position).normalize_or(DVec3::Y);
                let upright = projector.camera.forward().with_y(0.0).normalize_or(DVec3::Z);
                ray.on_plane(pivot, if sight.y.abs() > 0.15 { DVec3::Y } else { upright })
            }
        }
    }
}

pub(super) struct Gizmo {
    pub pivot: DVec3,
    centre: Pos2,
    /// The tip of each arrow. One that points at the eye, or that could move nothing, has none.
    tips: [Option<Pos2>; 3],
}

impl Gizmo {
    pub fn new(projector: &Projector, pivot: DVec3, can_lift: bool) -> Option<Self> {
        let centre = projector.project(pivot)?;
        let length = ARROW_LENGTH * projector.metres_per_point(pivot);
        let tip = |axis: usize| {
            let tip = projector.project(pivot + DVec3::AXES[axis] * length)?;
            (tip.distance(centre) > 2.0 * RING_RADIUS && (axis != 1 || can_lift)).then_some(tip)
        };
        Some(Self { pivot, centre, tips: [0, 1, 2].map(tip) })
    }

    fn arrows(&self) -> impl Iterator<Item = (usize, Pos2)> {
        self.tips.into_iter().enumerate().filter_map(|(axis, tip)| Some((axis, tip?)))
    }

    pub fn grip_at(&self, pointer: Pos2) -> Option<Grip> {
        if pointer.distance(self.centre) <= RING_RADIUS + 2.0 {
            return Some(Grip::Free);
        }
        let gap = |tip: Pos2| {
            let along = tip - self.centre;
            pointer.distance(
                self.centre + along * ((pointer - self.centre).dot(along) / along.length_sq()).clamp(0.0, 1.0),
            )
        };
        let gaps = self.arrows().map(|(axis, tip)| (axis, gap(tip))).filter(|(_, gap)| *gap <= size::REACH);
        gaps.min_by(|a, b| a.1.total_cmp(&b.1)).map(|(axis, _)| Grip::Axis(axis))
    }

    pub fn paint(&self, ui: &Ui, lit: Option<Grip>) {
        let painter = ui.painter();
        let shade = Color32::from_black_alpha(90);
        for (axis, tip) in self.arrows() {
            let is_lit = lit == Some(Grip::Axis(axis));
            let ink = color::AXES[axis].lerp_to_gamma(color::BRIGHT, if is_lit { 0.5 } else { 0.0 });
            let along = (tip - self.centre).normalized();
            let (neck, wing) = (tip - along * 13.0, along.rot90() * if is_lit { 6.0 } else { 5.0 });
            let shaft = [self.centre + along * (RING_RADIUS + 2.0), neck.lerp(tip, 0.1)];
            if (neck - shaft[0]).dot(along) > 0.0 {
                painter.line_segment(shaft, (4.0, shade));
                painter.line_segment(shaft, (if is_lit { 3.0 } else { 2.0 }, ink));
            }
            painter.add(Shape::convex_polygon(vec![tip, neck - wing, neck + wing], ink, Stroke::NONE));
            let head = Rect::from_center_size(neck, Vec2::splat(2.0 * size::REACH));
            landmark(ui, head, &format!("Move along {}", AXIS_NAMES[axis]));
        }
        let is_lit = lit == Some(Grip::Free);
        painter.circle_stroke(self.centre, RING_RADIUS - 1.0, (3.5, shade));
        painter.circle(
            self.centre,
            RING_RADIUS,
            Color32::from_white_alpha(if is_lit { 70 } else { 0 }),
            (1.5, color::BRIGHT),
        );
    }
}
