//! All that one ball can touch.

use super::{Bounds, Collider, Plane, Probe, Touch};
use parry3d_f64::partitioning::Bvh;
use std::sync::{Arc, OnceLock};

/// A list of colliders, sorted and indexed for queries.
#[derive(Default)]
pub(crate) struct Colliders {
    all: Vec<Arc<Collider>>,
    pub planes: Vec<Plane>,
    pub nets: Vec<Arc<Collider>>,
    /// Those that have facets for a keyed ball.
    pub(super) still: Vec<Arc<Collider>>,
    pub(super) movers: Vec<Arc<Collider>>,
    /// It is made when a simulation first asks.
    index: OnceLock<Index>,
}

/// Places in the list, of the colliders that a simulated ball meets.
struct Index {
    planes: Vec<u32>,
    still: Bvh,
    /// For each leaf of `still`.
    places: Vec<u32>,
    moving: Vec<u32>,
}

impl FromIterator<Arc<Collider>> for Colliders {
    fn from_iter<T: IntoIterator<Item = Arc<Collider>>>(colliders: T) -> Self {
        let all: Vec<Arc<Collider>> = colliders.into_iter().collect();
        let (movers, still) = all.iter().filter(|it| it.has_facets()).cloned().partition(|it| it.carriage.is_some());
        let planes = all.iter().filter_map(|collider| collider.plane).collect();
        let nets = all.iter().filter(|collider| collider.sheet.is_some()).cloned().collect();
        Self { all, planes, nets, still, movers, index: OnceLock::new() }
    }
}

impl FromIterator<Collider> for Colliders {
    fn from_iter<T: IntoIterator<Item = Collider>>(colliders: T) -> Self {
        colliders.into_iter().map(Arc::new).collect()
    }
}

impl Colliders {
    /// The plane y = 0.
    pub fn floor() -> Self {
        [Collider::of_plane(super::Identity::new("floor", ()), Plane::FLOOR)].into_iter().collect()
    }

    pub fn all(&self) -> &[Arc<Collider>] {
        &self.all
    }

    /// Whether no ground is known.
    pub fn is_empty(&self) -> bool {
        self.all.is_empty()
    }

    /// Whether it is made of the very colliders that an `earlier` one was.
    pub fn is_same(&self, earlier: &Self) -> bool {
        let is_same = |(new, old): (&Arc<Collider>, &Arc<Collider>)| Arc::ptr_eq(new, old) || new.is_same_plane(old);
        self.all.len() == earlier.all.len() && self.all.iter().zip(&earlier.all).all(is_same)
    }

    pub fn has_still_meshes(&self) -> bool {
        !self.still.is_empty()
    }

    pub fn has_movers(&self) -> bool {
        !self.movers.is_empty()
    }

    /// Whether it has anything but planes.
    pub fn has_meshes(&self) -> bool {
        self.has_still_meshes() || self.has_movers()
    }

    fn index(&self) -> &Index {
        self.index.get_or_init(|| {
            let places = |is_wanted: fn(&Collider) -> bool| -> Vec<u32> {
                let listed = (0..).zip(&self.all).filter(|(_, it)| is_wanted(it));
                listed.map(|(place, _)| place).collect()
            };
            let still = places(|it| it.plane.is_none() && it.carriage.is_none());
            Index {
                planes: places(|it| it.plane.is_some()),
                still: Bounds::tree(still.iter().map(|place| self.all[*place as usize].own_bounds(0.0))),
                places: still,
                moving: places(|it| it.carriage.is_some()),
            }
        })
    }

    /// The places in the list of those that stand still, and may reach into `region`.
    pub fn still_in(&self, region: &Bounds) -> impl Iterator<Item = u32> {
        let index = self.index();
        index.planes.iter().copied().chain(region.leaves_of(&index.still).map(|leaf| index.places[leaf as usize]))
    }

    /// The places in the list of those that move.
    pub fn moving(&self) -> &[u32] {
        &self.index().moving
    }

    /// The separate places at which a simulated ball touches them, nearest first.
    pub fn touches(&self, probe: &Probe) -> Vec<Touch> {
        self.touches_on(probe).into_iter().map(|(touch, _)| touch).collect()
    }

    /// The same, each with its collider.
    pub fn touches_on(&self, probe: &Probe) -> Vec<(Touch, &Collider)> {
        let (mut found, region) = (Vec::new(), Bounds::around(probe.centre, probe.reach()));
        for collider in self.still_in(&region).chain(self.moving().iter().copied()).map(|it| &self.all[it as usize]) {
            collider.touches(&collider.pose(probe.time), probe, |touch| found.push((touch, &**collider)));
        }
        probe.keep_separate(&mut found, |(touch, _)| touch, |_| 0.0);
        found
    }
}
