//! Lines drawn into the scene: motion trails, cameras, and plumb lines to the floor.

use super::handles;
use super::projector::Projector;
use crate::bake::{Bake, BakedObject};
use crate::editor::requests::View;
use crate::editor::selection::{Aim, Part};
use crate::editor::theme::color;
use crate::editor::widgets::distance_to_line;
use crate::render::{Mark, MarkStyle, bounding_radius};
use crate::shot::Segment;
use eframe::egui::Pos2;
use glam::{DVec3, dvec3};
use std::sync::Arc;

/// All the trails together are drawn through about this many points, and none through more than the second.
const POINT_BUDGET: f64 = 20_000.0;
const MOST_POINTS: f64 = 2000.0;
/// The length of a drawn camera, in points.
pub(super) const CAMERA_SIZE: f64 = 40.0;

/// The trail of each object, kept until the object is baked again.
#[derive(Default)]
pub(super) struct Trails(Vec<Trail>);

struct Trail {
    object: Arc<BakedObject>,
    frames: [f64; 2],
    /// One line for each stretch between cuts.
    lines: Vec<Arc<[DVec3]>>,
    dots: Arc<[DVec3]>,
    /// How many frames apart the dots are.
    spacing: f64,
}

impl Trail {
    fn new(object: &Arc<BakedObject>, bake: &Bake) -> Self {
        let [first, last] = bake.frames;
        let most = (POINT_BUDGET / bake.objects.len() as f64).clamp(100.0, MOST_POINTS);
        // A power of two, so that whole frames are among the points.
        let step = libm::exp2(libm::log2((last - first) / most).ceil()).max(0.25);
        let frames = (0..=((last - first) / step).ceil() as usize).map(|index| (first + index as f64 * step).min(last));
        let samples: Vec<_> = frames.map(|frame| (frame, object.on_path(frame))).collect();
        // At a cut, all of a step's distance is covered in one half of it, and in one half of that, and so on.
        let is_joined = |&(mut from): &(f64, DVec3), &(mut to): &(f64, DVec3)| {
            let whole = from.1.distance(to.1);
            (0..8).any(|_| {
                let frame = f64::midpoint(from.0, to.0);
                let middle = (frame, object.on_path(frame));
                if from.1.distance(middle.1) > to.1.distance(middle.1) {
                    to = middle
                } else {
                    from = middle
                }
                from.1.distance(to.1) <= 0.75 * whole
            })
        };
        let lines = samples.chunk_by(is_joined).map(|run| run.iter().map(|(_, point)| *point).collect()).collect();
        let dots =
            samples.iter().filter(|(frame, _)| (frame - first).fract() == 0.0).map(|(_, point)| *point).collect();
        Self { object: object.clone(), frames: bake.frames, lines, dots, spacing: step.max(1.0) }
    }
}

impl Trails {
    pub fn update(&mut self, bake: Option<&Bake>) {
        let mut known = std::mem::take(&mut self.0);
        let Some(bake) = bake else { return };
        for object in &bake.objects {
            let index = known.iter().position(|it| Arc::ptr_eq(&it.object, object) && it.frames == bake.frames);
            self.0.push(index.map_or_else(|| Trail::new(object, bake), |index| known.remove(index)));
        }
    }

    /// The object whose trail is under the pointer, of those that are wanted, and the frame of the nearest dot.
    pub fn at(&self, pointer: Pos2, projector: &Projector, is_wanted: impl Fn(&str) -> bool) -> Option<(&str, f64)> {
        const REACH: f32 = 5.0;
        let on_screen =
            |points: &[DVec3]| points.iter().filter_map(|point| projector.project(*point)).collect::<Vec<_>>();
        let gap = |trail: &Trail| {
            trail.lines.iter().map(|line| distance_to_line(pointer, &on_screen(line))).fold(f32::MAX, f32::min)
        };
        let gaps = self.0.iter().filter(|trail| is_wanted(&trail.object.name)).map(|trail| (trail, gap(trail)));
        let (trail, _) = gaps.filter(|(_, gap)| *gap <= REACH).min_by(|a, b| a.1.total_cmp(&b.1))?;
        let dots = trail
            .dots
            .iter()
            .enumerate()
            .filter_map(|(index, dot)| Some((index, projector.project(*dot)?.distance(pointer))));
        let (index, _) = dots.min_by(|a, b| a.1.total_cmp(&b.1))?;
        Some((&trail.object.name, trail.frames[0] + index as f64 * trail.spacing))
    }

    /// Everywhere that the objects go, with how big they are.
    pub fn spheres(&self) -> Vec<(DVec3, f64)> {
        let of_trail = |trail: &Trail| {
            let size = trail.frames.map(|frame| trail.object.pose(frame).scale.max_element());
            let radius = bounding_radius(&trail.object.prop, trail.object.model.as_ref()) * size[0].max(size[1]);
            let radius = if radius > 0.0 { radius } else { 0.1 };
            trail.dots.iter().map(|point| (*point, radius)).collect::<Vec<_>>()
        };
        self.0.iter().flat_map(of_trail).collect()
    }

    pub fn marks(&self, view: &View) -> Vec<Mark> {
        let mut marks = Vec::new();
        for trail in self.0.iter().filter(|trail| view.through != Some(&trail.object.name)) {
            // Sixteen trails would hide a pool table, so only a selected ball has one. Its table shows paths of its own.
            if trail.object.motion.source.path.iter().all(|it| it.table().is_some())
                && !view.selection.touches(&trail.object.name)
            {
                continue;
            }
            let (opacity, size) = if view.selection.touches(&trail.object.name) { (1.0, 1.25) } else { (0.6, 1.0) };
            let color = trail.object.color;
            let mark =
                |style, points: &Arc<[DVec3]>, width| Mark { style, points: points.clone(), color, opacity, width };
            marks.extend(trail.lines.iter().map(|line| mark(MarkStyle::Line, line, 1.1 * size)));
            marks.push(mark(MarkStyle::Dots, &trail.dots, 3.0 * size));
        }
        marks
    }
}

/// A pyramid for each camera, with a peak on its top edge.
pub(super) fn cameras(view: &View, projector: &Projector) -> Vec<Mark> {
    let mut marks = Vec::new();
    for object in view.bake.iter().flat_map(|bake| &bake.objects).filter(|it| view.through != Some(&it.name)) {
        let Some(lens) = &object.lens else { continue };
        let pose = object.pose(view.playback.moment());
        let half_height = libm::tan(lens.fov(view.playback.moment()).to_radians() / 2.0);
        let corner = dvec3(half_height * lens.aspect, half_height, -1.0).normalize();
        let size = corner * CAMERA_SIZE * projector.metres_per_point(pose.position);
        let at = |x: f64, y: f64| pose.position + pose.rotation * (size * dvec3(x, y, 1.0));
        let [a, b, c, d] = [at(-1.0, -1.0), at(1.0, -1.0), at(1.0, 1.0), at(-1.0, 1.0)];
        let color = if view.selection.touches(&object.name) { color::to_srgb(color::ACCENT) } else { object.color };
        let peak = vec![at(-0.5, 1.2), at(0.0, 1.9), at(0.5, 1.2), at(-0.5, 1.2)];
        for line in [vec![a, b, c, d, a], vec![a, pose.position, c], vec![b, pose.position, d], peak] {
            marks.push(Mark { style: MarkStyle::Line, points: line.into(), color, opacity: 1.0, width: 1.5 });
        }
    }
    marks
}

/// Shows how high each selected thing is, and what it is over.
pub(super) fn drop_lines(view: &View) -> Vec<Mark> {
    let mark =
        |style, points: &[DVec3], width| Mark { style, points: points.into(), color: [0xFF; 3], opacity: 0.25, width };
    (handles::selected_places(view).filter(|(item, _)| view.through != Some(&item.object)))
        .map(|(_, place)| [place, place.with_y(0.0)])
        .flat_map(|ends| [mark(MarkStyle::Line, &ends, 1.0), mark(MarkStyle::Dots, &ends[1..], 4.0)])
        .collect()
}

/// A line from where each selected throw starts to the handle of its velocity.
pub(super) fn launch_arrows(view: &View) -> Vec<Mark> {
    let mut marks = Vec::new();
    for object in view.selected_objects() {
        let locator = view.locate(object);
        for (segment, throw) in object.path.iter().enumerate() {
            let tip = locator.part(Part::Aim { segment, aim: Aim::Velocity }, view.frame);
            if let (Segment::Ballistic(throw), Some(tip)) = (throw, tip) {
                let points = [locator.launch(segment, throw), tip].into();
                marks.push(Mark { style: MarkStyle::Line, points, color: [0xFF; 3], opacity: 0.7, width: 1.25 });
            }
        }
    }
    marks
}
