//! The colliders of a world, by number, with what is known of how each moves in the present epoch.

use super::ball::Ball;
use crate::collider::{Bounds, Collider, Colliders, Pace, Pose};
use crate::curve::search::before;
use crate::tuning::SAME_LAUNCH_PLACE;
use glam::DVec3;
use parry3d_f64::partitioning::Bvh;
use rustc_hash::FxHashMap;
use std::sync::Arc;

/// An object that pushes every ball of a world, and is not moved.
#[derive(Clone)]
pub(crate) struct Pusher {
    pub collider: Arc<Collider>,
    /// The place and the radius of a ball that waits to be thrown. A ball that is thrown from there does not meet it.
    pub waiting: Option<(DVec3, f64)>,
}

/// What is kept of a collider that moves.
#[derive(Clone, Default)]
struct Tracked {
    /// The end of the epoch that the paces and the bounds are for.
    epoch_end: Option<f64>,
    paces: Vec<Pace>,
    bounds: Option<Bounds>,
    /// The last two that were asked for, with their times. All the balls of an island ask for the same ones.
    poses: [Option<(f64, Pose)>; 2],
    cuts: Option<Arc<[(f64, f64)]>>,
    /// For a ball that is wider than so many of those cuts, the number of the collider that it meets instead.
    evened: Vec<(usize, u32)>,
    /// The same, for a ball that meets it only for a span of time.
    shortened: Vec<([f64; 2], u32)>,
}

#[derive(Clone)]
struct Entry {
    collider: Arc<Collider>,
    tracked: Option<Box<Tracked>>,
    precedence: f64,
}

/// From 0 to 2. Of faces that are flush, the one with most is felt: one that moves, or else the smaller, as an inlay is.
fn precedence(collider: &Collider) -> f64 {
    let size = if collider.plane.is_some() { f64::INFINITY } else { collider.own_bounds(0.0).half_extents().length() };
    f64::from(u8::from(collider.carriage.is_some())) + (1.0 + libm::log1p(size)).recip()
}

#[derive(Clone, Default)]
pub(super) struct Obstacles {
    entries: Vec<Entry>,
    /// By the address of each ball's ground, that ground and the number of its first collider.
    grounds: FxHashMap<usize, (Arc<Colliders>, u32)>,
    pushers: Vec<(u32, Option<(DVec3, f64)>)>,
    /// Of the first so many pushers, those that are about in this epoch, and a tree of their boxes.
    pusher_tree: Option<(usize, Vec<usize>, Bvh)>,
    /// The widths of the balls that may meet the pushers.
    widths: Vec<f64>,
    epoch: [f64; 2],
}

impl std::ops::Index<u32> for Obstacles {
    type Output = Collider;

    #[inline]
    fn index(&self, number: u32) -> &Collider {
        &self.entries[number as usize].collider
    }
}

impl Obstacles {
    fn add(&mut self, collider: Arc<Collider>) -> u32 {
        let (tracked, precedence) = (collider.carriage.is_some().then(Box::default), precedence(&collider));
        self.entries.push(Entry { collider, tracked, precedence });
        self.entries.len() as u32 - 1
    }

    pub fn add_pusher(&mut self, Pusher { collider, waiting }: Pusher) {
        let number = self.add(collider);
        self.pushers.push((number, waiting));
    }

    /// The number of the first collider of a ground. The rest follow it.
    pub fn first_of(&mut self, ground: &Arc<Colliders>) -> u32 {
        let (address, first) = (Arc::as_ptr(ground) as usize, self.entries.len() as u32);
        if let Some((_, known)) = self.grounds.get(&address) {
            return *known;
        }
        ground.all().iter().for_each(|collider| _ = self.add(collider.clone()));
        self.grounds.insert(address, (ground.clone(), first));
        first
    }

    pub fn named(&self, name: &str) -> impl Iterator<Item = &Arc<Collider>> {
        self.entries.iter().map(|entry| &entry.collider).filter(move |collider| &*collider.identity.name == name)
    }

    #[inline]
    pub fn precedence(&self, number: u32) -> f64 {
        self.entries[number as usize].precedence
    }

    pub fn open_epoch(&mut self, epoch: [f64; 2]) {
        (self.epoch, self.pusher_tree) = (epoch, None);
    }

    /// Whether the epoch starts at `time`.
    pub fn is_opening(&self, time: f64) -> bool {
        time == self.epoch[0]
    }

    /// Whether none of them moves, comes or goes from `time` on.
    pub fn are_still_from(&self, time: f64) -> bool {
        let stays = |it: &Collider| it.span.iter().all(|end| end.is_infinite() || *end < time);
        let mut moving = self.entries.iter().filter(|entry| entry.tracked.is_some()).map(|entry| &entry.collider);
        moving.all(|collider| collider.span[1] < time || (collider.is_still_from(time) && stays(collider)))
    }

    fn tracked(&mut self, number: u32) -> Option<&mut Tracked> {
        let (Entry { collider, tracked, .. }, epoch) = (&mut self.entries[number as usize], self.epoch);
        let tracked = tracked.as_deref_mut()?;
        if tracked.epoch_end != Some(epoch[1]) {
            let span = [epoch[0].max(collider.span[0]), epoch[1].min(collider.span[1])];
            tracked.paces = if span[0] < span[1] { collider.paces(span) } else { Vec::new() };
            // What rests on it must notice if it is cut away just as the epoch starts.
            let was_here = collider.span[0] < epoch[0] && epoch[0] <= collider.span[1];
            let earlier = was_here.then(|| collider.bounds(before(epoch[0])));
            tracked.bounds = tracked.paces.iter().map(|pace| pace.bounds).chain(earlier).reduce(Bounds::joined);
            tracked.epoch_end = Some(epoch[1]);
        }
        Some(tracked)
    }

    /// Its pace at `time`, which is in this epoch. `None` once it has gone.
    pub fn pace(&mut self, number: u32, time: f64) -> Option<Pace> {
        let paces = &self.tracked(number)?.paces;
        paces.get(paces.partition_point(|pace| pace.end <= time)).copied()
    }

    /// A collider, and where it is at `time`.
    pub fn posed(&mut self, number: u32, time: f64) -> (&Collider, Pose) {
        let Entry { collider, tracked, .. } = &mut self.entries[number as usize];
        let Some(Tracked { poses, .. }) = tracked.as_deref_mut() else { return (collider, collider.pose(time)) };
        if let Some((_, pose)) = poses.iter().flatten().find(|(known, _)| *known == time) {
            return (collider, *pose);
        }
        let pose = collider.pose(time);
        *poses = [Some((time, pose)), poses[0]];
        (collider, pose)
    }

    /// The collider that a ball of this `width` meets in place of one that may be on twos.
    fn as_met(&mut self, number: u32, width: f64) -> u32 {
        let Entry { collider, tracked: Some(tracked), .. } = &mut self.entries[number as usize] else { return number };
        let cuts = tracked.cuts.get_or_insert_with(|| collider.cuts().into()).clone();
        if cuts.len() < 2 {
            return number;
        }
        let short = cuts.iter().filter(|(_, length)| *length < width).count();
        if let Some((_, known)) = tracked.evened.iter().find(|(count, _)| *count == short) {
            return *known;
        }
        let met = collider.evened(&cuts, width).map_or(number, |evened| self.add(Arc::new(evened)));
        self.entries[number as usize].tracked.iter_mut().for_each(|tracked| tracked.evened.push((short, met)));
        met
    }

    /// The collider that a ball meets in place of one that moves, which may be a bat that hits it.
    fn between_swings(&mut self, number: u32, ball: &Ball) -> u32 {
        let Entry { collider, tracked: Some(tracked), .. } = &self.entries[number as usize] else { return number };
        let Some(&(_, span)) = ball.body.swings.iter().find(|(name, _)| *name == collider.identity.name) else {
            return number;
        };
        if let Some((_, known)) = tracked.shortened.iter().find(|(own, _)| *own == span) {
            return *known;
        }
        let met = self.add(Arc::new(collider.during([span[0].max(collider.span[0]), span[1].min(collider.span[1])])));
        self.entries[number as usize].tracked.iter_mut().for_each(|tracked| tracked.shortened.push((span, met)));
        met
    }

    /// A box that holds a pusher in this epoch, however it is met. A step on twos is made in the hold before it.
    fn reach_of(&mut self, number: u32) -> Option<Bounds> {
        let mut reach = None;
        for place in 0..self.widths.len() {
            let met = self.as_met(number, self.widths[place]);
            reach = reach.into_iter().chain(self.tracked(met)?.bounds).reduce(Bounds::joined);
            if self.entries[number as usize].tracked.as_ref().is_some_and(|it| it.evened.is_empty()) {
                break;
            }
        }
        reach
    }

    /// The places in the list of pushers of those that may come into `region` in this epoch.
    fn pushers_in(&mut self, region: &Bounds, width: f64) -> Vec<usize> {
        /// So many are tried one by one, before a tree is made of them.
        const FEW: usize = 16;
        if let Err(place) = self.widths.binary_search_by(|known| known.total_cmp(&width)) {
            self.widths.insert(place, width);
            self.pusher_tree
                .take_if(|_| self.entries.iter().flat_map(|it| &it.tracked).any(|it| !it.evened.is_empty()));
        }
        if self.pushers.len() > FEW + self.pusher_tree.as_ref().map_or(0, |(count, ..)| count + count / 4) {
            let count = self.pushers.len();
            let reach = |place: usize| Some((place, self.reach_of(self.pushers[place].0)?));
            let (places, boxes): (Vec<usize>, Vec<Bounds>) = (0..count).filter_map(reach).unzip();
            self.pusher_tree = Some((count, places, Bounds::tree(boxes.into_iter())));
        }
        match &self.pusher_tree {
            Some((count, places, tree)) => {
                region.leaves_of(tree).map(|leaf| places[leaf as usize]).chain(*count..self.pushers.len()).collect()
            }
            None => (0..self.pushers.len()).collect(),
        }
    }

    /// A bound on a collider's speed through a span of this epoch, and a box that holds it.
    pub fn pace_through(&mut self, number: u32, [mut time, end]: [f64; 2]) -> (f64, Bounds) {
        let (mut speed, mut bounds) = (0.0_f64, Bounds::of([]));
        while let Some(pace) = self.pace(number, time).filter(|_| time < end) {
            (time, speed, bounds) = (pace.end, speed.max(pace.speed), bounds.joined(pace.bounds));
        }
        (speed, bounds)
    }

    /// As [`Self::movers_in`], for a prop of this `width`.
    pub fn movers_for_prop(&mut self, ground: &Arc<Colliders>, width: f64, region: &Bounds, found: &mut Vec<u32>) {
        let first = self.first_of(ground);
        found.extend(ground.moving().iter().map(|place| first + place));
        if !self.pushers.is_empty() {
            let mut near = self.pushers_in(region, width);
            near.sort_unstable();
            found.extend(near.into_iter().map(|place| self.pushers[place].0));
        }
        found.retain_mut(|number| {
            *number = self.as_met(*number, width);
            self.tracked(*number).and_then(|it| it.bounds).is_some_and(|bounds| bounds.meets(region))
        });
    }

    /// Adds the numbers of the moving colliders that may come into `region` in this epoch, and that `ball` meets.
    pub fn movers_in(&mut self, ball: &Ball, first: u32, region: &Bounds, found: &mut Vec<u32>) {
        let (width, (_, launch_place)) = (2.0 * ball.body.radius, ball.launch);
        found.extend(ball.body.ground.moving().iter().map(|place| first + place));
        if !self.pushers.is_empty() && ball.body.collides {
            let is_shared = |(place, radius): (DVec3, f64)| {
                place.distance(launch_place) <= SAME_LAUNCH_PLACE * (radius + ball.body.radius)
            };
            let near = self.pushers_in(region, width).into_iter().map(|place| self.pushers[place]);
            found.extend(near.filter(|(_, waiting)| !waiting.is_some_and(is_shared)).map(|(number, _)| number));
        }
        found.retain_mut(|number| {
            *number = self.as_met(*number, width);
            *number = self.between_swings(*number, ball);
            self.tracked(*number).and_then(|it| it.bounds).is_some_and(|bounds| bounds.meets(region))
        });
    }
}
