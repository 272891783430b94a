//! How near and how far a camera must see, from what is round it during the shot.

use super::baked::Bake;
use super::scene::{NodeKind, SceneNode};
use crate::collider::Bounds;
use glam::{DAffine3, DVec3};
use std::cell::OnceCell;

/// The near plane of a shot of ordinary size, in metres.
const USUAL_NEAR: f64 = 0.02;
/// The far plane is at least this many times as far away as the near one.
const LEAST_DEPTH: f64 = 1e5;
/// How deep inside something a camera is taken to be, as a share of its size, when only its outline is known.
const INSIDE: f64 = 0.05;
const MOST_SAMPLES: usize = 256;
/// Distances that are measured for all cameras together, before samples are thinned out.
const MOST_DISTANCES: usize = 4_000_000;

/// How far a point keeps from a mesh, given its `distance` from the box round that mesh.
pub(crate) fn clearance(bounds: Bounds, distance: f64) -> f64 {
    let half = bounds.half_extents();
    // A box says little about a camera that is in it or only grazes it, unless the mesh is flat.
    if distance > 0.0 { distance.max(INSIDE * half.min_element()) } else { INSIDE * half.length() }
}

/// What the cameras of a bake may see, sampled over its range.
struct Surroundings {
    frames: Vec<f64>,
    /// The boxes round the meshes that stand still.
    still: Vec<Bounds>,
    /// For each thing that moves, the centre and the radius of a sphere round it on each of the frames.
    moving: Vec<Vec<(DVec3, f64)>>,
}

/// The boxes round a node's meshes in its own space, as any clip starts.
fn boxes(node: &SceneNode) -> Vec<Bounds> {
    let mut boxes: Vec<Bounds> = node.prop().iter().map(|part| part.mesh.bounds()).collect();
    boxes.extend(node.model().into_iter().flat_map(|model| model.boxes()));
    boxes.retain(|bounds| !bounds.is_empty());
    boxes
}

impl Surroundings {
    fn of(bake: &Bake) -> Self {
        let [first, last] = bake.frames;
        let (mut still, mut movers) = (Vec::new(), Vec::new());
        for node in bake.nodes.iter().filter(|node| node.lens().is_none()) {
            match node.kind {
                NodeKind::Object(_) | NodeKind::Cue(_) => movers.push(node),
                NodeKind::Scenery(ref scenery) if scenery.carrier.is_some() => movers.push(node),
                NodeKind::Scenery(_) | NodeKind::Table(_) => {
                    let place = DAffine3::from_mat4(node.pose(first).matrix());
                    still.extend(boxes(node).into_iter().map(|bounds| bounds.placed(&place)));
                }
            }
        }
        let cameras = bake.nodes.iter().filter(|node| node.lens().is_some()).count();
        let steps = (MOST_DISTANCES / (1 + cameras * (still.len() + movers.len()))).clamp(1, MOST_SAMPLES);
        let frames: Vec<f64> = (0..=steps).map(|step| first + (last - first) * step as f64 / steps as f64).collect();
        let spheres = |node: &SceneNode| match node.object().filter(|_| node.largest_radius() > 0.0) {
            Some(ball) => {
                let sphere =
                    |frame: &f64| (ball.on_path(*frame), ball.radius(*frame) * ball.squash(*frame).max_element());
                frames.iter().map(sphere).collect()
            }
            None => {
                let reach = boxes(node).into_iter().flat_map(Bounds::corners).map(DVec3::length).fold(0.0, f64::max);
                frames.iter().filter(|_| reach > 0.0).map(|frame| (node.pose(*frame).position, reach)).collect()
            }
        };
        let moving = movers.into_iter().map(spheres).collect();
        Self { frames, still, moving }
    }

    /// For each thing, the least and the greatest distance to it from a camera that passes through `eyes`.
    fn distances(&self, eyes: &[DVec3]) -> impl Iterator<Item = [f64; 2]> {
        let to_box = |bounds: &Bounds| {
            let least = eyes.iter().map(|eye| bounds.distance(*eye)).fold(f64::INFINITY, f64::min);
            let most = eyes.iter().map(|eye| eye.distance(bounds.middle())).fold(0.0, f64::max);
            [clearance(*bounds, least), most + bounds.half_extents().length()]
        };
        let to_spheres = |spheres: &Vec<(DVec3, f64)>| {
            let (mut least, mut most) = (f64::INFINITY, 0.0_f64);
            let mut passed_through = None;
            for (pair, eyes) in spheres.windows(2).zip(eyes.windows(2)) {
                // Something quick comes nearest between two samples.
                let (from, to, radius) = (pair[0].0 - eyes[0], pair[1].0 - eyes[1], pair[0].1.max(pair[1].1));
                let share = from.dot(from - to) / from.distance_squared(to).max(f64::MIN_POSITIVE);
                let gap = from.lerp(to, share.clamp(0.0, 1.0)).length() - radius;
                passed_through = passed_through.or((gap <= 0.0).then_some(INSIDE * radius));
                (least, most) = (least.min(gap), most.max(from.length().max(to.length()) + radius));
            }
            [passed_through.unwrap_or(least), most]
        };
        self.still.iter().map(to_box).chain(self.moving.iter().map(to_spheres))
    }
}

/// The clip planes of a bake's cameras. Nothing is measured until one is asked for.
pub(crate) struct ClipPlanes<'a> {
    bake: &'a Bake,
    surroundings: OnceCell<Surroundings>,
}

impl<'a> ClipPlanes<'a> {
    pub fn new(bake: &'a Bake) -> Self {
        Self { bake, surroundings: OnceCell::new() }
    }

    /// The near and the far plane of a camera, in metres.
    pub fn of(&self, camera: &SceneNode) -> [f64; 2] {
        let surroundings = self.surroundings.get_or_init(|| Surroundings::of(self.bake));
        let eyes: Vec<DVec3> = surroundings.frames.iter().map(|frame| camera.pose(*frame).position).collect();
        let distances = surroundings.distances(&eyes).filter(|[least, _]| least.is_normal());
        let widest = distances.reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])]);
        // Depth is the more precise the farther the near plane is, so it moves out when nothing comes close.
        let near = widest.map_or(USUAL_NEAR, |[gap, _]| (gap / 4.0).min(USUAL_NEAR.max(gap / 1000.0)));
        let near = one_digit(near.max(1e-9));
        [near, one_digit((2.0 * widest.map_or(0.0, |[_, most]| most)).max(LEAST_DEPTH * near))]
    }
}

/// The nearest number that has one significant digit. It is less than half as much again, either way.
fn one_digit(number: f64) -> f64 {
    format!("{number:.0e}").parse().unwrap_or(number)
}
