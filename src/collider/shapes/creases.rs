//! Finds which creases of a mesh stand for a curve, and makes the triangles beside those into patches.
//!
//! Normals alone cannot tell: Shade Smooth gives a plank those of a pillow. A crease stands for a curve only if it is
//! shaded smooth, is gentle, and is one of a run. Every other face stays flat, whatever its normals.

use super::patch::Patch;
use crate::groups::leader;
use crate::tuning::{BROAD_FACE, COPLANAR, GENTLEST_CORNER, SAME_NORMAL, STEEPEST_NORMAL, WELD};
use glam::DVec3;
use rustc_hash::FxHashMap;

/// A triangle's corners, each with the normal that shades it. A flat-shaded corner's may be zero.
pub(crate) type ShadedTriangle = [(DVec3, DVec3); 3];

/// An edge at which two triangles have the same normals.
struct SoftEdge {
    triangles: [usize; 2],
    /// For each of those, the corner that is opposite the edge.
    opposite: [usize; 2],
    /// The vertices at its ends.
    ends: [usize; 2],
    /// The distance between the two faces' normals, which is negative where the crease is convex.
    bend: f64,
}

/// A mesh whose corners are welded where they share a place and a normal.
struct Welded<'a> {
    triangles: &'a [ShadedTriangle],
    /// For each triangle, its normal times twice its area. It points the way that the triangle is shaded.
    faces: Vec<DVec3>,
    vertices: Vec<[usize; 3]>,
    normals: Vec<DVec3>,
}

/// One patch for each triangle, or `None` where that stays flat and sharp. It is empty if they all do.
pub(super) fn patches(triangles: &[ShadedTriangle]) -> Vec<Option<Box<Patch>>> {
    if triangles.as_flattened().iter().all(|(_, normal)| *normal == DVec3::ZERO) {
        return Vec::new();
    }
    let mesh = Welded::new(triangles);
    let (flat, creases): (Vec<SoftEdge>, _) = mesh.gentle_edges().into_iter().partition(|it| it.bend.abs() < COPLANAR);
    let runs = mesh.runs(&flat, creases);
    if runs.is_empty() {
        return Vec::new();
    }
    let smooth = || flat.iter().chain(&runs);
    let normals = mesh.corner_normals(smooth());
    let is_gentle = |triangle: usize| {
        normals[triangle].iter().all(|normal| normal.dot(mesh.faces[triangle].normalize()) > STEEPEST_NORMAL)
    };
    let (mut sheets, mut joins) = (leaders(triangles.len(), []), vec![[false; 3]; triangles.len()]);
    for edge in smooth().filter(|edge| edge.triangles.into_iter().all(is_gentle)) {
        (0..2).for_each(|side| joins[edge.triangles[side]][edge.opposite[side]] = true);
        join(&mut sheets, edge.triangles);
    }
    let mut is_curved = vec![false; triangles.len()];
    runs.iter().flat_map(|edge| edge.triangles).for_each(|triangle| is_curved[leader(&mut sheets, triangle)] = true);
    let patch = |triangle: usize| {
        let (sheet, places) = (leader(&mut sheets, triangle), triangles[triangle].map(|(place, _)| place));
        (is_curved[sheet] && is_gentle(triangle))
            .then(|| Box::new(Patch::new(places, normals[triangle], joins[triangle], sheet as u32)))
    };
    (0..triangles.len()).map(patch).collect()
}

fn join(leaders: &mut [usize], pair: [usize; 2]) {
    let [a, b] = pair.map(|member| leader(leaders, member));
    leaders[a.max(b)] = a.min(b);
}

/// For [`leader`]: the groups that `pairs` make of the numbers below `count`.
fn leaders(count: usize, pairs: impl IntoIterator<Item = [usize; 2]>) -> Vec<usize> {
    let mut leaders: Vec<usize> = (0..count).collect();
    pairs.into_iter().for_each(|pair| join(&mut leaders, pair));
    leaders
}

impl<'a> Welded<'a> {
    fn new(triangles: &'a [ShadedTriangle]) -> Self {
        /// The tip of a cone has as many normals as faces, so only the latest few at a place are tried.
        const MOST_TRIED: usize = 32;
        let face = |[(a, n), (b, m), (c, l)]: &ShadedTriangle| {
            let normal = (b - a).cross(c - a);
            normal * normal.dot(n + m + l).signum()
        };
        let faces: Vec<DVec3> = triangles.iter().map(face).collect();
        let size = triangles.as_flattened().iter().map(|(place, _)| place.abs().max_element()).fold(0.0, f64::max);
        let (mut normals, mut at_place) = (Vec::<DVec3>::new(), FxHashMap::<[i64; 3], Vec<usize>>::default());
        let mut vertex = |(place, shading): (DVec3, DVec3), face: &DVec3| {
            let normal = shading.try_normalize().unwrap_or(face.normalize());
            let here = at_place.entry((place / (WELD * size)).round().as_i64vec3().to_array()).or_default();
            let mut tried = here.iter().rev().take(MOST_TRIED).copied();
            tried.find(|known| normals[*known].distance(normal) < SAME_NORMAL).unwrap_or_else(|| {
                here.push(normals.len());
                normals.push(normal);
                normals.len() - 1
            })
        };
        let vertices = triangles.iter().zip(&faces).map(|(all, face)| all.map(|it| vertex(it, face))).collect();
        Self { triangles, faces, vertices, normals }
    }

    fn gentle_edges(&self) -> Vec<SoftEdge> {
        let (mut edges, mut first_use) = (Vec::new(), FxHashMap::<[usize; 2], (usize, usize)>::default());
        for (triangle, vertices) in self.vertices.iter().enumerate() {
            for corner in 0..3 {
                let ends = [1, 2].map(|next| vertices[(corner + next) % 3]);
                let key = [ends[0].min(ends[1]), ends[0].max(ends[1])];
                let (other, other_corner) = *first_use.entry(key).or_insert((triangle, corner));
                let [own, theirs] = [triangle, other].map(|it| self.faces[it].normalize());
                let across = self.triangles[other][other_corner].0 - self.triangles[triangle][(corner + 1) % 3].0;
                // A triangle that is listed twice is not its own neighbour.
                if self.vertices[other][other_corner] != vertices[corner] && own.dot(theirs) > GENTLEST_CORNER {
                    let bend = own.distance(theirs).copysign(across.dot(own));
                    edges.push(SoftEdge { triangles: [triangle, other], opposite: [corner, other_corner], ends, bend });
                }
            }
        }
        edges
    }

    /// The creases that are in a run: three or more in turn that bend the same way, or several that meet at a vertex.
    fn runs(&self, flat: &[SoftEdge], creases: Vec<SoftEdge>) -> Vec<SoftEdge> {
        let count = self.triangles.len();
        let mut planes = leaders(count, flat.iter().map(|edge| edge.triangles));
        let mut areas = vec![0.0; count];
        (0..count).for_each(|triangle| areas[leader(&mut planes, triangle)] += self.faces[triangle].length());
        let sides: Vec<[usize; 2]> = creases.iter().map(|it| it.triangles.map(|it| leader(&mut planes, it))).collect();
        let all = || creases.iter().zip(&sides);

        // A flat face has two slots, for its convex creases and for its concave ones.
        let slot = |crease: &SoftEdge, face: usize| 2 * face + usize::from(crease.bend > 0.0);
        let (mut beyond, mut at_vertex) = (vec![Seen::Nothing; 2 * count], vec![Seen::Nothing; self.normals.len()]);
        for (crease, &[a, b]) in all() {
            [(a, b), (b, a)].into_iter().for_each(|(face, other)| beyond[slot(crease, face)].add(other));
            crease.ends.into_iter().for_each(|end| at_vertex[end].add([a.min(b), a.max(b)]));
        }
        let is_inner =
            |crease: &SoftEdge, sides: &[usize; 2]| sides.iter().all(|it| beyond[slot(crease, *it)] == Seen::Several);
        // A run takes in the crease at each of its ends, unless a broad face lies between.
        let mut leads_on = vec![false; 2 * count];
        for (crease, &[a, b]) in all().filter(|(crease, sides)| is_inner(crease, sides)) {
            for (face, other) in [(a, b), (b, a)] {
                leads_on[slot(crease, face)] |= areas[face] <= BROAD_FACE.0 * areas[other];
            }
        }
        let is_in_run = |(crease, sides): &(SoftEdge, [usize; 2])| {
            sides[0] == sides[1]
                || is_inner(crease, sides)
                || sides.iter().any(|face| leads_on[slot(crease, *face)])
                || crease.ends.iter().any(|end| at_vertex[*end] == Seen::Several)
        };
        creases.into_iter().zip(sides).filter(is_in_run).map(|(crease, _)| crease).collect()
    }

    /// The normal at each corner of each triangle. Corners that `smooth` edges join share theirs.
    fn corner_normals<'e>(&self, smooth: impl Iterator<Item = &'e SoftEdge>) -> Vec<[DVec3; 3]> {
        let corner_at = |triangle: usize, vertex: usize| {
            3 * triangle + self.vertices[triangle].iter().position(|own| *own == vertex).unwrap_or_default()
        };
        let pairs = smooth.flat_map(|edge| edge.ends.map(|end| edge.triangles.map(|it| corner_at(it, end))));
        let count = 3 * self.triangles.len();
        let mut leaders = leaders(count, pairs);
        let fan_of: Vec<usize> = (0..count).map(|corner| leader(&mut leaders, corner)).collect();

        let (mut fans, mut at_vertex) = (vec![Fan::default(); count], vec![0_usize; self.normals.len()]);
        for (corner, fan) in fan_of.iter().enumerate() {
            fans[*fan].add(self.faces[corner / 3]);
            at_vertex[self.vertices[corner / 3][corner % 3]] += 1;
        }
        let shaded = |corner: usize| self.normals[self.vertices[corner / 3][corner % 3]];
        for (corner, fan) in fan_of.iter().enumerate() {
            fans[*fan].measure(&self.triangles[corner / 3], corner % 3, shaded(corner));
        }
        let normal = |corner: usize| {
            let fan = &fans[fan_of[corner]];
            // A normal that was averaged across a crease leans away from the faces on either side of it.
            let is_cut = fan.faces < at_vertex[self.vertices[corner / 3][corner % 3]];
            if is_cut || fan.swells() { fan.by_area.normalize_or(shaded(corner)) } else { shaded(corner) }
        };
        (0..self.triangles.len()).map(|triangle| [0, 1, 2].map(|corner| normal(3 * triangle + corner))).collect()
    }
}

/// Whether all of some values have been the same.
#[derive(Clone, Copy, PartialEq)]
enum Seen<T> {
    Nothing,
    Only(T),
    Several,
}

impl<T: PartialEq> Seen<T> {
    fn add(&mut self, value: T) {
        match self {
            Self::Nothing => *self = Self::Only(value),
            Self::Only(known) if *known != value => *self = Self::Several,
            Self::Only(_) | Self::Several => {}
        }
    }
}

/// The faces that share a vertex, with only smooth edges between them.
#[derive(Clone, Default)]
struct Fan {
    faces: usize,
    /// The sum of their normals, weighted by area.
    by_area: DVec3,
    smallest: Option<f64>,
    largest: f64,
    /// How far their other corners lie from the vertex's tangent plane, by its own normal and by `by_area`.
    rises: [f64; 2],
}

impl Fan {
    fn add(&mut self, face: DVec3) {
        let area = face.length();
        (self.faces, self.by_area) = (self.faces + 1, self.by_area + face);
        (self.smallest, self.largest) = (Some(self.smallest.map_or(area, |it| it.min(area))), self.largest.max(area));
    }

    fn measure(&mut self, triangle: &ShadedTriangle, corner: usize, shaded: DVec3) {
        for (rise, normal) in self.rises.iter_mut().zip([shaded, self.by_area.normalize_or_zero()]) {
            let others = triangle.iter().map(|(other, _)| (other - triangle[corner].0).dot(normal).abs());
            *rise = others.fold(*rise, f64::max);
        }
    }

    /// Whether narrow faces, such as a bevel's, tilt the normal of a broad one, which would then swell like a pillow.
    fn swells(&self) -> bool {
        self.smallest.is_some_and(|it| self.largest > BROAD_FACE.0 * it) && self.rises[0] > BROAD_FACE.1 * self.rises[1]
    }
}
