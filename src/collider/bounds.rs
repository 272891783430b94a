//! Axis-aligned bounding boxes.

use glam::{BVec3, DAffine3, DVec3};
use parry3d_f64::bounding_volume::Aabb;
use parry3d_f64::partitioning::{Bvh, BvhBuildStrategy};

/// The smallest axis-aligned box that holds some points.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Bounds {
    pub min: DVec3,
    pub max: DVec3,
}

impl Bounds {
    pub const ENDLESS: Self = Self { min: DVec3::NEG_INFINITY, max: DVec3::INFINITY };

    /// The box round a ball.
    pub fn around(centre: DVec3, radius: f64) -> Self {
        Self { min: centre - radius, max: centre + radius }
    }

    pub fn of(points: impl IntoIterator<Item = DVec3>) -> Self {
        let empty = Self { min: DVec3::INFINITY, max: DVec3::NEG_INFINITY };
        points.into_iter().fold(empty, |all, point| Self { min: all.min.min(point), max: all.max.max(point) })
    }

    pub fn is_empty(&self) -> bool {
        !(self.max - self.min).is_finite()
    }

    pub fn middle(&self) -> DVec3 {
        self.min.midpoint(self.max)
    }

    pub fn half_extents(&self) -> DVec3 {
        (self.max - self.min) / 2.0
    }

    /// Its eight corners, or none if it is empty.
    pub fn corners(self) -> impl Iterator<Item = DVec3> {
        let corner =
            move |bits: u8| DVec3::select(BVec3::new(bits & 1 > 0, bits & 2 > 0, bits & 4 > 0), self.max, self.min);
        (0..if self.is_empty() { 0 } else { 8 }).map(corner)
    }

    /// The box that holds this one after `transform`.
    pub fn placed(self, transform: &DAffine3) -> Self {
        let (middle, half) = (transform.transform_point3(self.middle()), transform.matrix3.abs() * self.half_extents());
        if self.is_empty() { self } else { Self { min: middle - half, max: middle + half } }
    }

    pub fn widened(self, by: f64) -> Self {
        Self { min: self.min - by, max: self.max + by }
    }

    pub fn joined(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    pub fn holds(&self, other: &Self) -> bool {
        self.min.cmple(other.min).all() && other.max.cmple(self.max).all()
    }

    /// A hierarchy of boxes, whose leaves are numbered in the order given.
    pub fn tree(boxes: impl Iterator<Item = Self>) -> Bvh {
        Bvh::from_iter(BvhBuildStrategy::Binned, boxes.map(|it| Aabb::new(it.min, it.max)).enumerate())
    }

    /// The leaves of a tree that it meets.
    pub fn leaves_of(self, tree: &Bvh) -> impl Iterator<Item = u32> {
        tree.leaves(move |node| self.meets(&Self { min: node.mins(), max: node.maxs() }))
    }

    #[inline]
    pub fn meets(&self, other: &Self) -> bool {
        self.min.cmple(other.max).all() && other.min.cmple(self.max).all()
    }

    /// The distance from a point to the box, which is zero inside it.
    pub fn distance(&self, point: DVec3) -> f64 {
        self.distance_squared(point).sqrt()
    }

    #[inline]
    pub fn distance_squared(&self, point: DVec3) -> f64 {
        (self.min - point).max(point - self.max).max(DVec3::ZERO).length_squared()
    }
}
