//! A built-in set as a list of simple shapes: its pieces with their copies, and the posts under its tracks.

use crate::curve::ribbon::{self, Station};
use crate::limits;
use crate::props::Section;
use crate::shot::{Color, Piece, RoundSize, Set, SetShape, Surface, Track, TrackProfile};
use glam::{DQuat, DVec3, Vec3Swizzles};
use std::sync::Arc;

/// One shape, in its set's own space.
#[derive(Clone)]
pub(super) struct Part {
    pub shape: Arc<SetShape>,
    pub position: DVec3,
    pub rotation: DQuat,
    /// These two are the set's unless they are given.
    pub color: Option<Color>,
    pub surface: Option<Surface>,
    pub solid: bool,
    pub visible: bool,
}

pub(super) fn section(track: &Track) -> Section {
    let thickness = track.thickness.map(|thickness| thickness / track.width);
    match track.profile {
        TrackProfile::Channel => Section::channel(thickness),
        TrackProfile::Rails => Section::rails(thickness),
        TrackProfile::Tube => Section::tube(thickness),
        TrackProfile::Wall => Section::wall(thickness),
    }
}

pub(super) fn stations(track: &Track) -> Vec<Station> {
    ribbon::stations(&track.distinct_points(), track.closed)
}

/// The height in a set's own space down to which its posts reach. That is the floor if it stands upright in the world.
pub(super) fn foot_of_posts(set: &Set) -> f64 {
    let is_upright = set.fixed_turn().is_some_and(|turn| (turn * DVec3::Y).y > 1.0 - 1e-9);
    let has_posts = set.shape.track().is_some_and(|track| track.posts.is_some());
    match has_posts && is_upright && set.parent.is_none() && set.path.is_empty() && !set.is_prop() {
        true => -set.position[1] / set.scale_factors()[1],
        false => 0.0,
    }
}

/// There are none for a set from a file.
pub(super) fn of(set: &Set) -> Vec<Part> {
    let whole = [Piece::new("", set.shape.clone(), [0.0; 3])];
    let pieces = if let SetShape::Pieces(pieces) = &set.shape { &pieces[..] } else { &whole[..] };
    let mut parts = Vec::new();
    for piece in pieces.iter().filter(|piece| piece.shape.file().is_none()) {
        let &Piece { color, surface, solid, visible, .. } = piece;
        let posts = piece.shape.track().map(|track| posts(track, foot_of_posts(set))).unwrap_or_default();
        let shapes: Vec<_> =
            [(piece.shape.clone(), DVec3::ZERO)].into_iter().chain(posts).map(|(it, at)| (Arc::new(it), at)).collect();
        let places = piece.copies.as_ref().map_or(vec![Default::default()], |copies| copies.places(DQuat::IDENTITY));
        for (shift, turn) in places {
            let (origin, rotation) = (DVec3::from(piece.position) + shift, turn * piece.rotation());
            let part = |(shape, place): &(Arc<SetShape>, DVec3)| Part {
                shape: shape.clone(),
                position: origin + rotation * *place,
                rotation,
                color,
                surface,
                solid,
                visible,
            };
            parts.extend(shapes.iter().map(part));
        }
    }
    parts
}

/// Each with the place of its foot. One that would stand in a lower part of the track is left out.
fn posts(track: &Track, foot: f64) -> Vec<(SetShape, DVec3)> {
    let Some(spacing) = track.posts else { return Vec::new() };
    let (section, stations, width) = (section(track), stations(track), track.width);
    let mut distances = vec![0.0];
    stations
        .windows(2)
        .for_each(|pair| distances.push(distances[distances.len() - 1] + pair[0].place.distance(pair[1].place)));
    let length = distances[distances.len() - 1];
    let spans = (length / spacing).round().clamp(1.0, limits::POSTS as f64);
    let station = |post: usize| {
        // The first and the last stand a little way in, so that they do not show past the ends.
        let inset = if track.closed { 0.0 } else { width.min(length / 4.0) };
        let wanted = inset + (length - 2.0 * inset) * post as f64 / spans;
        let next = distances.partition_point(|distance| *distance <= wanted).clamp(1, stations.len() - 1);
        let share = (wanted - distances[next - 1]) / (distances[next] - distances[next - 1]);
        Station {
            place: stations[next - 1].place.lerp(stations[next].place, share),
            ..stations[next - usize::from(share < 0.5)]
        }
    };
    let is_clear = |top: DVec3| {
        let is_under = |pair: &[Station]| {
            let [from, to] = [pair[0].place, pair[1].place];
            let share = ((top - from).xz().dot((to - from).xz()) / from.xz().distance_squared(to.xz())).clamp(0.0, 1.0);
            let nearest = from.lerp(to, share);
            nearest.xz().distance(top.xz()) < 0.8 * width && nearest.y < top.y - 1.2 * width
        };
        !stations.windows(2).any(is_under)
    };
    let level = (0..spans as usize + usize::from(!track.closed)).map(station).filter(|station| station.up.y > 0.7);
    let tops = level.flat_map(|station| section.footings(&station, width).collect::<Vec<_>>());
    let post =
        |(top, radius): (DVec3, f64)| (SetShape::Cylinder(RoundSize::new(radius, top.y - foot)), top.with_y(foot));
    tops.filter(|(top, radius)| top.y - foot > *radius && is_clear(*top)).map(post).collect()
}
