//! Turns a shot's sets into scenery and ground.

use super::body_prop::LazyProp;
use super::context::BakeContext;
use super::ground::surface_of;
use super::object::BakedObject;
use super::placed_model::PlacedModel;
use super::pose::Pose;
use super::prop_bodies::PropShape;
use super::scenery::{Scenery, SceneryKind};
use super::{built_in_set, set_motion};
use crate::collider::{Carriage, Collider, Colliders, Surface};
use crate::error::{Error, Locate, Result};
use crate::formats::gltf::Staging;
use crate::motion::Space;
use crate::shot::Set;
use crate::sim::record::Tumble;
use glam::{DQuat, DVec3};
use std::sync::{Arc, OnceLock};

/// A set, to be seen and to be rolled on.
pub(crate) struct BakedSet {
    pub source: Set,
    pub scenery: Scenery,
    /// [Its null](Set::as_null), if it has motion of its own.
    pub null: Option<BakedObject>,
    /// Set if it is a prop.
    pub(super) shape: Option<Arc<PropShape>>,
    /// A prop's motion, once it has been simulated.
    pub tumble: Option<Arc<Tumble>>,
    /// When it is first met, unless it is there all along.
    begins: Option<f64>,
    /// The nodes of its file that have a surface of their own.
    parts: Vec<(usize, Surface)>,
    /// A file's triangles are indexed only if something asks for them.
    ground: OnceLock<Colliders>,
}

impl BakedSet {
    pub(super) fn new(context: &BakeContext, set: &Set) -> Result<Self> {
        let BakeContext { shot, assets, .. } = *context;
        let null = set.has_motion().then(|| set_motion::bake_null(context, set)).transpose()?;
        let (position, rotation, parent) = match &null {
            Some(null) => {
                (-set.pivot_offset(), DQuat::IDENTITY, Some(set_motion::pivot_space(null, set.pivot_offset())))
            }
            None => {
                let turn = set.fixed_turn().unwrap_or_default();
                (set.origin(set.position.into(), turn), turn, context.space(set.parent.as_ref()).at("parent")?)
            }
        };
        let pose = Pose { position, rotation, scale: set.scale_factors().into() };
        let (pose, carrier) = match parent {
            Some(space) if space.is_still() => (pose.carried_by(&space.at(0.0)), None),
            parent => (pose, parent),
        };
        let mut model =
            set.shape.file().map(|file| PlacedModel::new(shot, assets, file, set.clip.as_ref())).transpose()?;
        if let Some(placed) = model.as_mut().filter(|_| set.own_frames) {
            placed.start = shot.fps.seconds(placed.model.document.frame_at_zero());
        }
        if let Some(placed) = &mut model
            && let Some(shown) = placed.model.showing(set.scene.as_deref(), &set.without)?
        {
            placed.model = Arc::new(shown);
        }
        if let Some(placed) = model.as_mut().filter(|_| set.scale == Default::default()) {
            placed.warnings.extend(placed.doubt_about_unit());
        }
        let part = |(node, surface)| {
            let node = model.iter().map(|placed| placed.model.find_node_in(None, node).at(node).at("parts")).next()?;
            Some(node.map(|node| (node, surface_of(surface))))
        };
        let (parts, source) = (set.part_surfaces().filter_map(part).collect::<Result<_>>()?, set.clone());
        let prop = Arc::new(LazyProp::new(Box::new(move || built_in_set::prop(&source, true))));
        let original = set.copy_of.clone();
        let scenery = Scenery {
            name: set.name.clone(),
            original,
            painted: None,
            prop,
            model,
            pose,
            carrier,
            kind: SceneryKind::Set,
        };
        let begins = set.appears.map(|frame| shot.fps.seconds(frame));
        let mut baked = Self {
            source: set.clone(),
            scenery,
            null,
            shape: None,
            tumble: None,
            begins,
            parts,
            ground: OnceLock::new(),
        };
        if set.is_prop() {
            let own = || {
                Ok(baked
                    .colliders(Pose { position: DVec3::ZERO, rotation: DQuat::IDENTITY, ..pose })?
                    .into_iter()
                    .collect())
            };
            baked.shape = Some(PropShape::of(context, set, own)?);
        }
        Ok(baked)
    }

    /// A prop, as it moves.
    pub(super) fn moved(&self, tumble: Arc<Tumble>) -> Self {
        let (mut scenery, start) = (self.scenery.clone(), tumble.placement(f64::MIN));
        (scenery.pose.position, scenery.pose.rotation, scenery.carrier) = match tumble.moves() {
            true => {
                let Carriage { carrier, breaks } = tumble.carriage();
                (DVec3::ZERO, DQuat::IDENTITY, Some(Space { carrier, breaks, chain: Default::default() }))
            }
            false => (start.transform.translation, tumble.rotation.value(f64::MIN), None),
        };
        let (source, shape, parts) = (self.source.clone(), self.shape.clone(), self.parts.clone());
        Self {
            source,
            scenery,
            null: None,
            shape,
            tumble: Some(tumble),
            begins: self.begins,
            parts,
            ground: OnceLock::new(),
        }
    }

    /// The approximate memory of its own motion, in bytes.
    pub(super) fn size(&self) -> usize {
        self.null.as_ref().map_or(0, |null| null.motion.path.size() + 3 * null.orientation.size())
    }

    /// The box round it, in the world at a motion time.
    #[cfg(feature = "editor")]
    pub fn bounds(&self, time: f64) -> crate::collider::Bounds {
        let colliders = self.ground().into_iter().flat_map(|ground| ground.all());
        let corners: Vec<_> = colliders.flat_map(|collider| collider.bounds(time).corners()).collect();
        let origin = corners.is_empty().then(|| self.scenery.pose_at(time).position);
        crate::collider::Bounds::of(corners.into_iter().chain(origin))
    }

    /// It is empty for a file with no triangles.
    pub fn ground(&self) -> Result<&Colliders> {
        if let Some(known) = self.ground.get() {
            return Ok(known);
        }
        let mut own = self.colliders(self.scenery.pose)?;
        if let Some(carriage) = self.scenery.carrier.as_ref().map(Space::carriage) {
            own.iter_mut().for_each(|collider| *collider = collider.carried_by(&carriage));
        }
        if let Some(begins) = self.begins {
            own.iter_mut().for_each(|collider| *collider = collider.during([begins, f64::INFINITY]));
        }
        Ok(self.ground.get_or_init(|| own.into_iter().collect()))
    }

    fn colliders(&self, pose: Pose) -> Result<Vec<Collider>> {
        let (name, Some(placed)) = (&self.scenery.name, &self.scenery.model) else {
            return Ok(built_in_set::colliders(&self.source, pose));
        };
        let shapes = placed.shapes();
        if shapes.iter().any(|shape| shape.mesh.is_none()) {
            return Err(Error::new(format!("the set \"{name}\" is compressed in a way that Trundle cannot decode"))
                .with_remedy("Export it without Draco, or make it not solid and use a plane or a box as the ground"));
        }
        let (outer, delay, smooth) =
            (pose.affine(), placed.start, self.source.smooth.then_some(&placed.model.document));
        let surface = surface_of(self.source.surface);
        let staging = Staging { name, player: &placed.player, outer, delay, smooth, surface, parts: &self.parts };
        Ok(staging.colliders(&placed.model, &shapes))
    }
}

/// How far a set reaches from its origin. It is zero for one that is wrong, which has an error of its own.
pub(super) fn reach(shot: &crate::shot::Shot, assets: &crate::assets::LoadedAssets, set: &Set) -> f64 {
    let corners: Vec<DVec3> = match set.shape.file() {
        _ if set.validate().is_err() || set.shape.is_too_large() => Vec::new(),
        Some(file) => PlacedModel::new(shot, assets, file, set.clip.as_ref())
            .iter()
            .flat_map(|it| it.bounds().corners())
            .collect(),
        None => {
            built_in_set::mesh_of(super::set_parts::of(set).iter()).positions.iter().map(|it| it.as_dvec3()).collect()
        }
    };
    corners.into_iter().map(|corner| (corner * DVec3::from(set.scale_factors())).length()).fold(0.0, f64::max)
}
