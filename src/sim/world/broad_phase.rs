//! Which balls are near each other. Each has a volume with room to spare, and its neighbours change only when that does.
//!
//! The volumes are in a hierarchy of hashed grids, each of whose cells is twice as wide as the last one's.

use crate::collider::Bounds;
use glam::DVec3;
use rustc_hash::FxHashMap;

/// With no more balls than this on a level, they are all tried and the cells are not read.
const FEW: usize = 32;

/// A sphere that holds a ball for a while.
#[derive(Clone, Copy, Debug)]
pub(super) struct Volume {
    pub centre: DVec3,
    pub radius: f64,
}

impl Volume {
    /// One that holds a ball of this `radius` anywhere within a `hull`.
    #[inline]
    pub fn around(hull: [DVec3; 4], radius: f64) -> Self {
        let centre = hull[0].midpoint(hull[3]);
        Self { centre, radius: radius + hull.iter().map(|it| it.distance_squared(centre)).fold(0.0, f64::max).sqrt() }
    }

    #[inline]
    pub fn reaches(&self, bounds: &Bounds) -> bool {
        bounds.distance_squared(self.centre) <= self.radius * self.radius
    }

    #[inline]
    pub fn holds(&self, other: &Self) -> bool {
        let spare = self.radius - other.radius;
        spare >= 0.0 && self.centre.distance_squared(other.centre) <= spare * spare
    }

    #[inline]
    fn meets(&self, other: &Self) -> bool {
        self.centre.distance_squared(other.centre) <= (self.radius + other.radius) * (self.radius + other.radius)
    }
}

/// The volumes that are no wider than its cells. Each is listed in the cell that its centre is in.
#[derive(Clone)]
struct Level {
    width: f64,
    cells: FxHashMap<[i32; 3], Vec<u32>>,
    members: Vec<u32>,
}

impl Level {
    fn cell(&self, point: DVec3) -> [i32; 3] {
        (point / self.width).floor().as_ivec3().to_array()
    }
}

/// Where a volume is listed.
#[derive(Clone, Copy)]
struct Entry {
    level: usize,
    cell: [i32; 3],
    place: usize,
}

#[derive(Clone)]
pub(super) struct BroadPhase {
    volumes: Vec<Volume>,
    entries: Vec<Option<Entry>>,
    levels: Vec<Level>,
    /// For each ball, those whose volumes meet its own, in order.
    neighbours: Vec<Vec<u32>>,
    /// Whether each can be found by its volume, but has no neighbours and is no one's.
    pub loners: Vec<bool>,
}

impl BroadPhase {
    pub fn new(count: usize) -> Self {
        let volumes = vec![Volume { centre: DVec3::ZERO, radius: 0.0 }; count];
        Self {
            volumes,
            entries: vec![None; count],
            levels: Vec::new(),
            neighbours: vec![Vec::new(); count],
            loners: vec![false; count],
        }
    }

    #[inline]
    pub fn neighbours(&self, ball: usize) -> &[u32] {
        &self.neighbours[ball]
    }

    /// The balls whose volumes meet `volume`, in order.
    pub fn near(&self, volume: &Volume) -> Vec<u32> {
        let mut found = Vec::new();
        let mut try_all =
            |balls: &[u32]| found.extend(balls.iter().filter(|it| self.volumes[**it as usize].meets(volume)));
        for level in self.levels.iter().filter(|level| !level.members.is_empty()) {
            let reach = volume.radius + level.width / 2.0;
            let [low, high] = [volume.centre - reach, volume.centre + reach].map(|corner| level.cell(corner));
            let cells: f64 = (0..3).map(|axis| f64::from(high[axis]) - f64::from(low[axis]) + 1.0).product();
            if level.members.len() <= FEW || 4.0 * cells > level.members.len() as f64 {
                try_all(&level.members);
                continue;
            }
            for x in low[0]..=high[0] {
                for y in low[1]..=high[1] {
                    (low[2]..=high[2]).filter_map(|z| level.cells.get(&[x, y, z])).for_each(|balls| try_all(balls));
                }
            }
        }
        found.sort_unstable();
        found
    }

    pub fn place(&mut self, ball: usize, volume: Volume) {
        self.unlist(ball);
        self.volumes[ball] = volume;
        if self.volumes.len() > 1 && !self.loners[ball] {
            let mut near = self.near(&volume);
            near.retain(|other| !self.loners[*other as usize]);
            self.link(ball, near);
        }
        self.list(ball);
    }

    pub fn remove(&mut self, ball: usize) {
        self.unlist(ball);
        self.link(ball, Vec::new());
    }

    fn link(&mut self, ball: usize, near: Vec<u32>) {
        let (own, earlier) = (ball as u32, std::mem::take(&mut self.neighbours[ball]));
        for gone in earlier.iter().filter(|other| near.binary_search(other).is_err()) {
            self.neighbours[*gone as usize].retain(|other| *other != own);
        }
        for new in near.iter().filter(|other| earlier.binary_search(other).is_err()) {
            let theirs = &mut self.neighbours[*new as usize];
            theirs.insert(theirs.partition_point(|other| *other < own), own);
        }
        self.neighbours[ball] = near;
    }

    fn list(&mut self, ball: usize) {
        let volume = self.volumes[ball];
        let width = libm::scalbn(1.0, libm::frexp(2.0 * volume.radius).1);
        let level = self.levels.iter().position(|level| level.width == width).unwrap_or_else(|| {
            self.levels.push(Level { width, cells: FxHashMap::default(), members: Vec::new() });
            self.levels.len() - 1
        });
        let own = &mut self.levels[level];
        let cell = own.cell(volume.centre);
        self.entries[ball] = Some(Entry { level, cell, place: own.members.len() });
        own.members.push(ball as u32);
        own.cells.entry(cell).or_default().push(ball as u32);
    }

    fn unlist(&mut self, ball: usize) {
        let Some(Entry { level, cell, place }) = self.entries[ball].take() else { return };
        let level = &mut self.levels[level];
        level.members.swap_remove(place);
        if let Some(moved) = level.members.get(place).and_then(|moved| self.entries[*moved as usize].as_mut()) {
            moved.place = place;
        }
        if let Some(balls) = level.cells.get_mut(&cell) {
            balls.retain(|other| *other as usize != ball);
            if balls.is_empty() {
                level.cells.remove(&cell);
            }
        }
    }
}
