//! What is not an object in a shot, as something to draw.

use super::body_prop::LazyProp;
use super::object::BakedObject;
use super::placed_model::PlacedModel;
use super::pose::Pose;
use crate::collider::Plane;
use crate::motion::Space;
use crate::props::{Prop, built_in};
use crate::shot::Shot;
use glam::{DQuat, DVec2, DVec3, Vec3Swizzles};
use std::sync::Arc;

/// Planes beyond this many still act as ground, but are not shown.
const MOST_PATCHES: usize = 100;

/// A set, or a patch of endless ground.
#[derive(Clone)]
pub(crate) struct Scenery {
    /// Nothing else in the shot has this name.
    pub name: String,
    /// The name of the set that it is a copy of.
    pub original: Option<Arc<str>>,
    /// The colour that a picture has given it.
    pub painted: Option<[u8; 3]>,
    pub prop: Arc<LazyProp>,
    pub model: Option<PlacedModel>,
    /// In the space of its carrier, or else of the world.
    pub pose: Pose,
    /// The space of a parent that moves, or of its own pivot if it has motion of its own.
    pub carrier: Option<Space>,
    #[cfg_attr(not(feature = "render"), expect(dead_code, reason = "only the renderer reads it"))]
    pub kind: SceneryKind,
}

impl Scenery {
    /// In the world, at a motion time.
    pub fn pose_at(&self, time: f64) -> Pose {
        self.carrier.as_ref().map_or(self.pose, |space| self.pose.carried_by(&space.at(time)))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum SceneryKind {
    Set,
    /// A patch of the plane y = 0.
    Floor,
    /// A patch of any other endless plane.
    GroundPlane,
}

/// A patch of each endless plane that is some object's ground, large enough for the action on it.
pub(super) fn ground_patches(shot: &Shot, objects: &[Arc<BakedObject>]) -> Vec<Scenery> {
    let mut planes: Vec<Plane> = Vec::new();
    let under_props = (shot.has_floor() && shot.sets.iter().any(|set| set.is_prop())).then_some(&Plane::FLOOR);
    for plane in objects.iter().flat_map(|object| &object.motion.ground.planes).chain(under_props) {
        if planes.len() < MOST_PATCHES && !planes.iter().any(|known| known.coincides(plane)) {
            planes.push(*plane);
        }
    }
    let mut scenery: Vec<Scenery> = Vec::new();
    for plane in planes {
        let is_floor = plane.coincides(&Plane::FLOOR);
        let (stem, kind) = if is_floor { ("Floor", SceneryKind::Floor) } else { ("Ground", SceneryKind::GroundPlane) };
        let is_free = |name: &String| {
            !shot
                .objects
                .iter()
                .map(|o| &o.name)
                .chain(shot.sets.iter().map(|s| &s.name))
                .chain(shot.tables.iter().map(|t| &t.name))
                .chain(scenery.iter().map(|s| &s.name))
                .any(|taken| taken == name)
        };
        let numbered = (2..).map(|number| format!("{stem}{number}"));
        let name = [stem.to_owned()].into_iter().chain(numbered).find(is_free).unwrap_or_default();
        let rotation = DQuat::from_rotation_arc(DVec3::Y, plane.normal);
        let pose = Pose { position: -plane.normal * plane.distance(DVec3::ZERO), rotation, scale: DVec3::ONE };
        let (frames, objects) = (shot.frames, objects.to_vec());
        let props: Vec<DVec3> =
            shot.sets.iter().filter(|set| is_floor && set.is_prop()).map(|set| set.position.into()).collect();
        scenery.push(Scenery {
            name,
            original: None,
            painted: None,
            prop: Arc::new(LazyProp::new(Box::new(move || patch(frames, (&objects, &props), &plane, pose, is_floor)))),
            model: None,
            pose,
            carrier: None,
            kind,
        });
    }
    scenery
}

/// `props` are the places of the props that stand on it.
fn patch(
    [first, last]: [f64; 2],
    (objects, props): (&[Arc<BakedObject>], &[DVec3]),
    plane: &Plane,
    pose: Pose,
    is_floor: bool,
) -> Prop {
    const SAMPLES: u32 = 256;
    let (mut min, mut max, mut radius) = (DVec2::INFINITY, DVec2::NEG_INFINITY, 0.0_f64);
    props.iter().for_each(|place| (min, max) = (min.min(place.xz()), max.max(place.xz())));
    for object in objects {
        let ground = &object.motion.ground;
        let is_its_ground = ground.planes.iter().any(|own| own.coincides(plane));
        // The floor lies under everything, so that cameras do not see its edge close by.
        for sample in (0..=SAMPLES).filter(|_| is_its_ground || is_floor) {
            let frame = first + (last - first) * f64::from(sample) / f64::from(SAMPLES);
            let position = object.on_path(frame);
            if is_floor || sample == 0 || ground.nearest(position).is_some_and(|nearest| nearest.normal == plane.normal)
            {
                let local = (pose.rotation.conjugate() * (position - pose.position)).xz();
                (min, max) = (min.min(local), max.max(local));
            }
            if is_its_ground {
                radius = radius.max(object.radius(frame));
            }
        }
    }
    let radius = if radius > 0.0 { radius } else { 0.5 };
    let tile = libm::exp10(libm::log10(2.0 * radius).round());
    let margin = if is_floor { (max - min).max_element().max(20.0 * radius) } else { 3.0 * radius };
    let (min, max) = (((min - margin) / tile).floor() * tile, ((max + margin) / tile).ceil() * tile);
    built_in::tiled_ground(min.as_vec2(), max.as_vec2(), tile as f32)
}
