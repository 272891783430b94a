//! Turns a set that has a mass into a body for the simulation.

use super::context::BakeContext;
use super::errors::too_many_steps;
use super::ground::surface_of;
use super::sets::BakedSet;
use crate::collider::{Colliders, Identity, Isometry, Solid};
use crate::curve::Track;
use crate::error::{Error, Locate, Result};
use crate::formats::gltf::Model;
use crate::motion::Space;
use crate::props::PartCache;
use crate::shot::{Hinge, Set, SetShape};
use crate::sim::record::Tumble;
use crate::sim::world::{Axle, Entrance, PropBody, Stance};
use crate::take::Source;
use crate::tuning::PROP_STRAY;
use glam::{DQuat, DVec3};
use std::sync::Arc;

/// A prop's shape, which its copies and later bakes share. That of a file may take a second to cut into convex pieces.
pub(super) struct PropShape {
    solid: Result<Arc<Solid>>,
    /// Holding it stops its address, by which the shape is known, from being reused.
    _model: Option<Arc<Model>>,
}

impl PropShape {
    /// `colliders` gives them in the set's own space, at its scale.
    pub fn of(context: &BakeContext, set: &Set, colliders: impl FnOnce() -> Result<Colliders>) -> Result<Arc<Self>> {
        static SHAPES: PartCache<String, PropShape> = PartCache::new();
        let model = set.shape.file().map(|file| context.assets.model(file)).transpose()?;
        let (Set { shape, scale, surface, parts, smooth, scene, without, clip, own_frames, .. }, shot) =
            (set, context.shot);
        let of_file = model
            .as_ref()
            .map(|it| (Arc::as_ptr(it), parts, smooth, scene, without, clip, own_frames, shot.fps, shot.frames[0]));
        let make = || {
            let empty =
                || Error::new("it has nothing solid to weigh").with_remedy("Remove this, or give it a solid shape");
            let solid =
                colliders().and_then(|it| Solid::of(it, shot.fps.seconds(shot.frames[0])).ok_or_else(empty).at("mass"));
            Self { solid: solid.map(Arc::new), _model: model.clone() }
        };
        let shape = SHAPES.get(format!("{:?}", (shape, scale, surface, of_file)), make);
        shape.solid.clone().map(|_| shape)
    }
}

fn is_round(shape: &SetShape) -> bool {
    match shape {
        SetShape::Cuboid(_)
        | SetShape::Ramp(_)
        | SetShape::House(_)
        | SetShape::Stairs(_)
        | SetShape::Net(_)
        | SetShape::Track(_) => false,
        SetShape::File(_)
        | SetShape::Cylinder(_)
        | SetShape::Bowl(_)
        | SetShape::Cup(_)
        | SetShape::Funnel(_)
        | SetShape::Lathe(_)
        | SetShape::Extrusion(_) => true,
        SetShape::Pieces(pieces) => pieces.iter().any(|piece| is_round(&piece.shape)),
    }
}

impl BakedSet {
    /// Where it is placed, in the space of its parent if that moves.
    pub(super) fn placed(&self) -> Isometry {
        Isometry::from_parts(self.scenery.pose.position, self.scenery.pose.rotation)
    }

    /// `None` unless it is a prop.
    pub(super) fn solid(&self) -> Option<&Arc<Solid>> {
        self.shape.as_ref()?.solid.as_ref().ok()
    }

    /// The same.
    pub(super) fn prop_body(&self, ground: &Arc<Colliders>, gravity: f64) -> Option<PropBody> {
        let (set, solid, scale) = (&self.source, self.solid()?.clone(), self.scenery.pose.scale);
        let axle = |&Hinge { at, axis, limits, spring, rest, damping, .. }: &Hinge| Axle {
            at: DVec3::from(at) * scale,
            axis: (DVec3::from(axis) * scale).normalize(),
            limits: limits.map(|limits| limits.map(f64::to_radians)),
            spring,
            rest: rest.to_radians(),
            damping,
            placed: self.placed(),
            carriage: self.scenery.carrier.as_ref().map(Space::carriage),
        };
        Some(PropBody {
            identity: Identity::new(&set.name, ()),
            mass: set.mass?,
            centre: set.centre_of_gravity.map_or(solid.weight.local_com, |centre| DVec3::from(centre) * scale),
            surface: surface_of(set.surface),
            rolls: is_round(&set.shape),
            is_solid: set.solid,
            axle: set.hinge.as_ref().map(axle),
            ground: ground.clone(),
            gravity,
            solid,
        })
    }

    /// A box that holds a prop and all that can touch it, in its own space.
    pub(crate) fn prop_bounds(&self) -> crate::collider::Bounds {
        self.solid().map_or(crate::collider::Bounds::of([]), |solid| solid.bounds.widened(solid.thickness))
    }

    /// When a prop is let go.
    pub(super) fn release_time(&self, shot: &crate::shot::Shot) -> f64 {
        let frame = self.source.frame.unwrap_or(shot.frames[0]);
        shot.fps.seconds(self.source.appears.map_or(frame, |appears| frame.max(appears)))
    }

    /// How a prop comes into the simulation: from where it is placed, from its parent, or from its frozen take.
    pub(super) fn entrance(&self, context: &BakeContext, body: &PropBody) -> Result<Entrance> {
        let (fps, released) = (context.shot.fps, self.release_time(context.shot));
        let moving = |pose: Isometry, velocity: DVec3, spin: DVec3| Stance {
            pose,
            velocity: velocity + spin.cross(pose.rotation * body.centre),
            spin,
        };
        if let Some((frozen, take)) =
            context.frozen.and_then(|frozen| Some((frozen, frozen.object(&self.source.name)?)))
        {
            let (end, history) = (frozen.end(), frozen.tumble(take));
            let pose = Isometry::from_parts(take.last.position, take.rotation.value(end));
            let released = if history.moves() { end } else { released.max(end) };
            return Ok(Entrance {
                appears: end,
                released,
                stance: moving(pose, take.last.velocity, take.last.spin),
                history,
            });
        }
        let Some(parent) = &self.scenery.carrier else {
            let appears = self.source.appears.map_or(f64::NEG_INFINITY, |frame| fps.seconds(frame));
            return Ok(Entrance {
                appears,
                released,
                stance: Stance::resting(self.placed()),
                history: Tumble::standing(released, self.placed()),
            });
        };
        let span = [fps.seconds(context.frames[0]).min(released), released];
        let pose = |time: f64| self.scenery.pose_at(time);
        let (rate, breaks) = (&|_| None, &parent.breaks[..]);
        let position = Track::<DVec3>::fit(
            &Source { value: &|time| pose(time).position, rate, breaks, tolerance: PROP_STRAY.1 / 10.0 },
            span,
            None,
        );
        let rotation = Track::<DQuat>::fit(
            &Source { value: &|time| pose(time).rotation, rate, breaks, tolerance: PROP_STRAY.2 / 10.0 },
            span,
            None,
        );
        let too_long = |fault| too_many_steps(fault, fps).at("parent");
        let (position, rotation) = (position.map_err(too_long)?, rotation.map_err(too_long)?);
        let (last, carried) = (pose(released), parent.at(released));
        let stance = moving(
            Isometry::from_parts(last.position, last.rotation),
            carried.velocity(self.scenery.pose.position),
            carried.spin,
        );
        Ok(Entrance {
            appears: released,
            released,
            stance,
            history: Tumble { position, rotation, hits: Vec::new(), footprints: Vec::new() },
        })
    }
}
