//! Motion trails: each object's motion path, with a dot on each frame.

use super::projector::Projector;
use crate::bake::{Bake, BakedObject};
use crate::editor::document::View;
use crate::editor::widgets::distance_to_line;
use crate::render::{Mark, MarkStyle, bounding_radius};
use crate::shot::split_copy_name;
use eframe::egui::Pos2;
use glam::DVec3;
use std::sync::Arc;

/// All the trails together are drawn through about this many points, and none through more than the second.
const POINT_BUDGET: f64 = 20_000.0;
const MOST_POINTS: f64 = 2000.0;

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
    /// Of its object, as the shot has it.
    fn name(&self) -> &str {
        self.object.motion.source.copy_of.as_deref().unwrap_or(&self.object.name)
    }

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
        // A trail for each copy would hide them all, so only the first has one.
        let is_later_copy = |it: &BakedObject| {
            it.motion.source.copy_of.is_some() && split_copy_name(&it.name).is_some_and(|(_, number)| number > 1)
        };
        for object in bake.own_objects().iter().filter(|it| !is_later_copy(it)) {
            let index = known.iter().position(|it| Arc::ptr_eq(&it.object, object) && it.frames == bake.frames);
            self.0.push(index.map_or_else(|| Trail::new(object, bake), |index| known.remove(index)));
        }
    }

    /// The object whose trail is under the pointer, of those that are wanted, and the frame of the nearest dot.
    /// Where segments cross, that of the one at the playhead.
    pub fn at(
        &self,
        pointer: Pos2,
        projector: &Projector,
        view: &View,
        is_wanted: impl Fn(&str) -> bool,
    ) -> Option<(&str, f64)> {
        const REACH: f32 = 5.0;
        let on_screen =
            |points: &[DVec3]| points.iter().filter_map(|point| projector.project(*point)).collect::<Vec<_>>();
        let gap = |trail: &Trail| {
            trail.lines.iter().map(|line| distance_to_line(pointer, &on_screen(line))).fold(f32::MAX, f32::min)
        };
        let gaps = self.0.iter().filter(|trail| is_wanted(trail.name())).map(|trail| (trail, gap(trail)));
        let (trail, _) = gaps.filter(|(_, gap)| *gap <= REACH).min_by(|a, b| a.1.total_cmp(&b.1))?;
        let dots = trail
            .dots
            .iter()
            .enumerate()
            .filter_map(|(index, dot)| Some((index, projector.project(*dot)?.distance(pointer))));
        let frame = |index: usize| trail.frames[0] + index as f64 * trail.spacing;
        let object = view.shot.object(trail.name())?;
        let segment_on = |frame: f64| view.locate(object).segment_on(view.own_frame(Some(object), frame));
        let current = segment_on(view.playback.moment());
        let is_favoured = |(index, gap): (usize, f32)| gap <= 2.0 * REACH && segment_on(frame(index)) == current;
        let (index, _) = dots.min_by(|a, b| is_favoured(*b).cmp(&is_favoured(*a)).then(a.1.total_cmp(&b.1)))?;
        Some((trail.name(), frame(index)))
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
        for trail in self.0.iter().filter(|trail| !view.is_unseen(trail.name())) {
            // Sixteen trails would hide a pool table, so only a selected ball has one. Its table shows paths of its own.
            if trail.object.motion.source.path.iter().all(|it| it.table().is_some())
                && !view.selection.touches(trail.name())
            {
                continue;
            }
            let (opacity, size) = if view.selection.touches(trail.name()) { (1.0, 1.25) } else { (0.6, 1.0) };
            let color = trail.object.color;
            let mark =
                |style, points: &Arc<[DVec3]>, width| Mark { style, points: points.clone(), color, opacity, width };
            marks.extend(trail.lines.iter().map(|line| mark(MarkStyle::Line, line, 1.1 * size)));
            marks.push(mark(MarkStyle::Dots, &trail.dots, 3.0 * size));
        }
        marks
    }
}
