//! A shape in the world: what it is called, what its surface does, and where it is.

use super::shapes::{Deforming, Mesh};
use super::{Bounds, Carriage, Drift, Hull, Placement, Plane, Probe, Shape, Sheet, Touch};
use glam::{DAffine3, DVec3};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::{Arc, LazyLock, OnceLock};

/// What a surface does to whatever meets it. The first three multiply that one's own coefficients.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Surface {
    pub bounce: f64,
    pub grip: f64,
    pub brake: f64,
    /// Metres a second that an impact gains along the normal.
    pub kick: f64,
}

impl Default for Surface {
    fn default() -> Self {
        Self { bounce: 1.0, grip: 1.0, brake: 1.0, kick: 0.0 }
    }
}

/// Which thing a contact is with. It is the same in every bake of a shot, whatever else is added or taken away.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Identity {
    /// Of the set, the object or the table.
    pub name: Arc<str>,
    /// A hash of the name and the part, which is quicker to compare.
    pub key: u64,
}

impl Identity {
    /// `part` tells apart the colliders that share a name.
    pub fn new(name: &str, part: impl Hash) -> Self {
        let mut hasher = DefaultHasher::new();
        (name, part).hash(&mut hasher);
        Self { name: name.into(), key: hasher.finish() }
    }
}

type LazyMesh = LazyLock<Arc<Mesh>, Box<dyn FnOnce() -> Arc<Mesh> + Send>>;

/// Something that a ball meets and cannot move.
#[derive(Clone)]
pub(crate) struct Collider {
    pub identity: Identity,
    pub surface: Surface,
    pub(super) shape: Arc<dyn Shape>,
    /// From the shape's space to its carriage's, or else the world's. It is rigid.
    pub(super) frame: Option<DAffine3>,
    /// `None` if it stands still.
    pub carriage: Option<Arc<Carriage>>,
    /// Set if it is an endless plane.
    pub plane: Option<Plane>,
    /// What a keyed ball meets, in its carriage's space or else the world's. They are made when one first asks.
    facets: Option<Arc<LazyMesh>>,
    /// Its shape, if that deforms. A keyed ball meets that in place of any facets.
    pub(super) deforming: Option<Arc<Deforming>>,
    /// What a prop meets, in the same space. It is made when one first asks.
    pub(super) rigid: Arc<OnceLock<Option<Hull>>>,
    /// Set if it is a net.
    pub sheet: Option<Sheet>,
    /// From when until when it is in the way.
    pub span: [f64; 2],
}

/// Where a moving collider is at one instant.
#[derive(Clone, Copy)]
pub(crate) struct Pose {
    pub(super) carriage: Placement,
    into_carriage: DAffine3,
    /// From the shape's space to the world.
    pub(super) place: DAffine3,
    pub(super) into_shape: DAffine3,
}

impl Collider {
    /// A shape that only simulated balls meet.
    pub fn new(identity: Identity, shape: Arc<dyn Shape>) -> Self {
        Self {
            identity,
            surface: Surface::default(),
            shape,
            frame: None,
            carriage: None,
            plane: None,
            facets: None,
            deforming: None,
            rigid: Arc::default(),
            sheet: None,
            span: [f64::NEG_INFINITY, f64::INFINITY],
        }
    }

    pub fn of_plane(identity: Identity, plane: Plane) -> Self {
        Self { plane: Some(plane), ..Self::new(identity, Arc::new(plane)) }
    }

    pub fn of_mesh(identity: Identity, mesh: Mesh) -> Self {
        let mesh = Arc::new(mesh);
        Self::new(identity, mesh.clone()).with_facets(|| mesh)
    }

    /// The breaks of the `carriage` include the times of the shape.
    pub fn of_deforming(identity: Identity, shape: Deforming, carriage: Arc<Carriage>) -> Self {
        let shape = Arc::new(shape);
        Self { deforming: Some(shape.clone()), carriage: Some(carriage), ..Self::new(identity, shape) }
    }

    pub fn with_facets(self, facets: impl FnOnce() -> Arc<Mesh> + Send + 'static) -> Self {
        Self { facets: Some(Arc::new(LazyMesh::new(Box::new(facets)))), ..self }
    }

    /// Moves its shape, but not its facets, by a rigid transform.
    pub fn in_frame(self, frame: DAffine3) -> Self {
        Self { frame: (frame != DAffine3::IDENTITY).then_some(frame), ..self }
    }

    pub fn yielding(self, sheet: Option<Sheet>) -> Self {
        Self { sheet, ..self }
    }

    /// The same, as a part of what has this name.
    pub fn named(&self, name: &str) -> Self {
        Self { identity: Identity::new(name, self.identity.key), ..self.clone() }
    }

    pub fn with_surface(self, surface: Surface) -> Self {
        Self { surface, ..self }
    }

    /// The same, when it and any carriage that it has already are carried by `outer`.
    pub fn carried_by(&self, outer: &Arc<Carriage>) -> Self {
        let carriage = self.carriage.as_ref().map_or_else(|| outer.clone(), |inner| Arc::new(outer.carrying(inner)));
        Self { carriage: Some(carriage), ..self.clone() }
    }

    /// The same, but in the way only for a span of time.
    pub fn during(&self, span: [f64; 2]) -> Self {
        let breaks = span.into_iter().filter(|time| time.abs() < f64::MAX).collect();
        Self { span, ..self.carried_by(&Arc::new(Carriage { carrier: Arc::new(|_| Placement::IDENTITY), breaks })) }
    }

    pub fn is_same_plane(&self, other: &Self) -> bool {
        self.plane.is_some() && (self.plane, self.surface) == (other.plane, other.surface)
    }

    pub(super) fn has_facets(&self) -> bool {
        self.facets.is_some() || self.deforming.is_some()
    }

    pub(super) fn facets(&self) -> Option<&Mesh> {
        self.facets.as_ref().map(|facets| &****facets)
    }

    /// A box that holds it, in its carriage's space or else the world's.
    pub fn own_bounds(&self, time: f64) -> Bounds {
        let bounds = self.shape.bounds(time);
        self.frame.as_ref().map_or(bounds, |frame| bounds.placed(frame))
    }

    /// A box that holds it in the world.
    pub fn bounds(&self, time: f64) -> Bounds {
        let own = self.own_bounds(time);
        self.carriage.as_ref().map_or(own, |carriage| own.placed(&carriage.at(time).transform))
    }

    pub fn is_convex(&self, piece: u32) -> bool {
        self.shape.is_convex(piece)
    }

    /// For a collider that stands still, as [`Shape::is_clear_of`].
    #[inline]
    pub fn is_clear_of(&self, piece: u32, points: &[DVec3; 4], distance: f64) -> bool {
        self.frame.is_none() && self.shape.is_clear_of(piece, points, distance)
    }

    /// For a collider that stands still: each piece that may reach into `region`, with a box that holds it.
    pub fn pieces_in(&self, region: &Bounds, mut found: impl FnMut(u32, Bounds)) {
        match &self.frame {
            None => self.shape.pieces_in(region, 0.0, &mut found),
            Some(frame) => {
                let region = region.placed(&frame.inverse());
                self.shape.pieces_in(&region, 0.0, &mut |piece, bounds| found(piece, bounds.placed(frame)));
            }
        }
    }

    /// For a collider that stands still: the touches of one piece.
    #[inline]
    pub fn piece_touches(&self, piece: u32, probe: &Probe, found: &mut dyn FnMut(Touch)) {
        match &self.frame {
            None => self.shape.touches(piece, probe, found),
            Some(frame) => self.shape.placed_touches(piece, probe, frame, found),
        }
    }

    pub fn pose(&self, time: f64) -> Pose {
        let carriage = self.carriage.as_ref().map_or(Placement::IDENTITY, |carriage| carriage.at(time));
        let into_carriage = carriage.transform.inverse();
        let (place, into_shape) = match &self.frame {
            Some(frame) => (carriage.transform * *frame, frame.inverse() * into_carriage),
            None => (carriage.transform, into_carriage),
        };
        Pose { carriage, into_carriage, place, into_shape }
    }

    /// Its touches when it is at `pose`, each with how it moves there. It returns how many pieces it tried.
    pub fn touches(&self, pose: &Pose, probe: &Probe, mut found: impl FnMut(Touch)) -> usize {
        if pose.carriage.has_vanished() {
            return 0;
        }
        let mut tried = 0;
        let mut moving = |touch: Touch| {
            let point = pose.into_carriage.transform_point3(probe.centre - touch.normal * (probe.radius + touch.gap));
            let carried = Drift::of(&pose.carriage, point);
            let drift =
                Drift { velocity: touch.drift.velocity + carried.velocity, spin: touch.drift.spin + carried.spin };
            found(Touch { drift, ..touch });
        };
        let region = Bounds::around(probe.centre, probe.reach()).placed(&pose.into_shape);
        self.shape.pieces_in(&region, probe.time, &mut |piece, _| {
            tried += 1;
            self.shape.placed_touches(piece, probe, &pose.place, &mut moving);
        });
        tried
    }

    /// A distance from `point` within which there is certainly none of it, when it is at `pose`.
    pub fn clearance(&self, pose: &Pose, point: glam::DVec3, time: f64) -> f64 {
        self.shape.bounds(time).placed(&pose.place).distance(point)
    }
}
