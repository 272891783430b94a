//! The colliders that an object's `ground` stands for.

use super::context::BakeContext;
use super::errors::failed_dependency;
use super::table_inputs::ball_radius_on;
use super::table_setup::geometry;
use crate::collider::shapes::Mesh;
use crate::collider::{Carriage, Collider, Colliders, Identity, Plane, Surface};
use crate::error::{Error, Result};
use crate::shot::{self, Ground, HasFields, Object, Reference, Shot, Table};
use crate::sim::pool::TableGeometry;
use crate::sim::world::PropsMet;
use glam::DVec3;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

/// So many of the latest lists of ground are remembered. The balls of a crowd nearly always have the same one.
const REMEMBERED: usize = 16;

/// Lets objects that have the same ground share its colliders and their index.
#[derive(Default)]
pub(super) struct SharedGrounds(Mutex<Vec<(Vec<Ground>, Arc<Colliders>)>>);

/// A pool table as something to be thrown at. It owes nothing to the game that is played on it.
pub(super) struct TableGround {
    name: String,
    origin: DVec3,
    geometry: TableGeometry,
    collider: OnceLock<Arc<Collider>>,
}

impl TableGround {
    /// That of an `earlier` bake is used again if it is the same.
    pub fn of(shot: &Shot, table: &Table, earlier: &[Arc<Self>]) -> Arc<Self> {
        let (name, origin) = (table.name.clone(), table.position.into());
        let geometry = geometry(table, ball_radius_on(shot, table), shot.gravity);
        let same = earlier.iter().find(|it| (&it.name, it.origin, &it.geometry) == (&name, origin, &geometry));
        same.cloned().unwrap_or_else(|| Arc::new(Self { name, origin, geometry, collider: OnceLock::new() }))
    }

    fn collider(&self) -> &Arc<Collider> {
        self.collider.get_or_init(|| {
            let prop = crate::props::pool::table(&self.geometry, Table::COLOR.0);
            let triangles =
                prop.iter().flat_map(|part| part.mesh.corners()).map(|it| it.map(|corner| corner + self.origin));
            Arc::new(Collider::of_mesh(Identity::new(&self.name, ()), Mesh::new(triangles, false)))
        })
    }
}

pub(super) fn surface_of(shot::Surface { bounce, grip, brake, kick, .. }: shot::Surface) -> Surface {
    Surface { bounce, grip, brake, kick }
}

impl BakeContext<'_> {
    pub fn ground(&self, object: &Object) -> Result<Arc<Colliders>> {
        let tied = self.cast.tied_sets_of(self.shot, object);
        // Before the simulation, props are no one's ground: the balls in it meet them as props.
        let is_prop = |it: &Ground| self.results.collisions.is_none() && self.names_a_prop(it);
        if object.ground.iter().any(is_prop) {
            let ground = object.ground.iter().filter(|it| !is_prop(it)).cloned().collect();
            return self.ground(&Object { ground, ..object.clone() });
        }
        let late: Vec<Arc<Collider>> = self.hindsight.obstacles_of(&object.name).cloned().collect();
        if !tied.is_empty() || !late.is_empty() || self.seen_through.is_some() {
            return self.gather_ground(&object.ground, &tied, late).map(Arc::new);
        }
        let shared = || self.results.grounds.0.lock().unwrap_or_else(PoisonError::into_inner);
        let known =
            |all: &[(Vec<Ground>, Arc<Colliders>)]| all.iter().find(|it| it.0 == object.ground).map(|it| it.1.clone());
        if let Some(known) = known(&shared()) {
            return Ok(known);
        }
        let ground = Arc::new(self.gather_ground(&object.ground, &[], Vec::new())?);
        let mut shared = shared();
        shared.truncate(REMEMBERED - 1);
        shared.insert(0, (object.ground.clone(), ground.clone()));
        Ok(ground)
    }

    fn names_a_prop(&self, ground: &Ground) -> bool {
        matches!(ground, Ground::Set(named) if self.results.sets.get(&named.set).is_some_and(|set| set.source.is_prop()))
    }

    pub fn props_met(&self, object: &Object) -> PropsMet {
        let named = object.ground.iter().filter(|it| self.names_a_prop(it)).flat_map(HasFields::references);
        let key = |it| if let Reference::Set(name) = it { Some(Identity::new(name, ()).key) } else { None };
        let mut named: Vec<u64> = named.filter_map(key).collect();
        named.sort_unstable();
        PropsMet { all_solid: object.ground.contains(&Ground::All), named }
    }

    /// What props meet, besides each other and the objects that collide.
    pub fn ground_of_props(&self) -> Result<Arc<Colliders>> {
        self.gather_ground(&[Ground::All], &self.cast.tied_sets_of_props(), Vec::new()).map(Arc::new)
    }

    /// Adds those of `parts` to some `colliders`.
    fn gather_ground(&self, parts: &[Ground], tied: &[usize], mut colliders: Vec<Arc<Collider>>) -> Result<Colliders> {
        let shot = self.shot;
        let floor = Collider::of_plane(Identity::new("floor", ()), Plane::FLOOR);
        let floor = Arc::new(floor.with_surface(surface_of(shot.floor_surface())));
        for (place, part) in parts.iter().enumerate() {
            match part {
                Ground::All => {
                    colliders.extend((shot.has_floor() && !parts.contains(&Ground::Floor)).then(|| floor.clone()));
                    let sets = self.cast.free_sets.iter().chain(tied).map(|set| &shot.sets[*set].name);
                    // A set that could not be read has an error of its own, and the rest still play.
                    let unnamed = sets.filter(|name| parts.len() == 1 || !parts.contains(&Ground::set(*name)));
                    for set in unnamed.filter_map(|name| self.results.sets.get(name)) {
                        colliders.extend_from_slice(set.ground()?.all());
                    }
                    colliders.extend(self.results.table_grounds.iter().map(|table| table.collider().clone()));
                }
                Ground::Floor => colliders.push(floor.clone()),
                Ground::Plane(plane) => {
                    let plane = Plane { point: plane.point.into(), normal: DVec3::from(plane.normal).normalize() };
                    colliders.push(Arc::new(Collider::of_plane(Identity::new("ground", place), plane)));
                }
                Ground::Set(named) => colliders.extend_from_slice(self.named_ground(&named.set)?.all()),
            }
        }
        if let Some(warp) = self.seen_through {
            for collider in &mut colliders {
                if let Some(own) = collider.carriage.clone() {
                    let carriage =
                        Carriage { carrier: warp.play(own.carrier.clone()), breaks: warp.breaks(&own.breaks) };
                    Arc::make_mut(collider).carriage = Some(Arc::new(carriage));
                }
            }
        }
        Ok(colliders.into_iter().collect())
    }

    fn named_ground(&self, name: &str) -> Result<&Colliders> {
        let set =
            self.results.set(name).ok_or_else(|| failed_dependency(format!("its set \"{name}\" could not be read")))?;
        let empty = || Error::new(format!("the set \"{name}\" has no triangles")).with_remedy("Choose another ground");
        Some(set.ground()?).filter(|ground| !ground.is_empty()).ok_or_else(empty)
    }
}
