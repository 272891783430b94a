//! Colours copies by where they get to, so that they show a picture. No motion depends on it.

use super::baked::{Bake, Failure};
use super::body_prop::LazyProp;
use super::scene::{NodeKind, SceneNode};
use super::{built_in_set, radius};
use crate::error::Locate;
use crate::props::{Image, built_in};
use crate::shot::{Color, Picture, Set, Shot};
use glam::{DVec2, DVec3, Vec3Swizzles};
use std::sync::Arc;

/// The span of some numbers, without those that lie far from the rest, as a ball that has bounced out does.
fn span_of(mut numbers: Vec<f64>) -> [f64; 2] {
    numbers.sort_by(f64::total_cmp);
    let [low, high] = [1, 3].map(|quarter| numbers[(numbers.len() - 1) * quarter / 4]);
    let fences = low - (high - low)..=high + (high - low);
    let kept = || numbers.iter().copied().filter(|number| fences.contains(number));
    [kept().next().unwrap_or(low), kept().next_back().unwrap_or(high)]
}

/// Where in an image each of some places falls, from 0 to 1 on each axis. `size` is the image's.
fn laid_out(places: &[Option<DVec2>], size: DVec2, is_whole: bool) -> Option<(Vec<DVec2>, f64)> {
    let seen: Vec<DVec2> = places.iter().flatten().copied().collect();
    seen.first()?;
    let [[left, right], [bottom, top]] = [0, 1].map(|axis| span_of(seen.iter().map(|place| place[axis]).collect()));
    let (middle, extent) =
        (DVec2::new(left + right, bottom + top) / 2.0, DVec2::new(right - left, top - bottom).max(DVec2::splat(1e-9)));
    let shown = size * if is_whole { (extent / size).min_element() } else { (extent / size).max_element() };
    let within = |place: &Option<DVec2>| {
        place.map_or(DVec2::ZERO, |place| (place - middle) * DVec2::new(1.0, -1.0) / shown + 0.5)
    };
    // How many of them lie along the image's longer side.
    let across = shown.max_element() / (extent.element_product() / seen.len() as f64).sqrt();
    Some((places.iter().map(|place| within(place).clamp(DVec2::ZERO, DVec2::ONE)).collect(), across))
}

impl Bake {
    /// `shot` is the user's own, with its originals.
    pub(super) fn show_pictures(&mut self, shot: &Shot) {
        for (name, picture) in shot.all_copies().filter_map(|(name, copies)| Some((name, copies.picture.as_ref()?))) {
            match self.assets.image(&picture.file).at("picture").at("copies") {
                Ok(image) => self.show_picture(name, picture, &image),
                Err(error) => {
                    let object = shot.objects.iter().position(|it| it.name == name).map(|index| (index, "objects"));
                    let (index, list) = object
                        .unwrap_or_else(|| (shot.sets.iter().position(|it| it.name == name).unwrap_or(0), "sets"));
                    self.failures.push(Failure { object: name.to_owned(), error: error.at(index).at(list).of(name) });
                }
            }
        }
    }

    /// The colour that each copy of an original has in the end, by its name. A set has one only from a picture.
    pub(crate) fn colors_of_copies(&self, original: &str) -> std::collections::HashMap<&str, [u8; 3]> {
        let color = |node: &SceneNode| match &node.kind {
            NodeKind::Object(object) => Some(object.color),
            NodeKind::Scenery(scenery) => scenery.painted,
            NodeKind::Table(_) | NodeKind::Cue(_) => None,
        };
        self.nodes
            .iter()
            .filter(|node| node.original() == original)
            .filter_map(|node| Some((&*node.name, color(node)?)))
            .collect()
    }

    fn show_picture(&mut self, original: &str, picture: &Picture, image: &Image) {
        let shown = picture.frame.and_then(|frame| self.clock.frames_showing(self.fps.seconds(frame)).first().copied());
        let frame = shown
            .or(picture.frame.filter(|_| !self.clock.is_warped()))
            .unwrap_or(self.frames[1])
            .clamp(self.frames[0], self.frames[1]);
        let camera = picture.camera.as_ref().and_then(|name| self.object(name)).map(|camera| camera.pose(frame));
        let flattened =
            |place: DVec3| match camera.map(|camera| camera.rotation.conjugate() * (place - camera.position)) {
                Some(seen) => (seen.z < 0.0).then(|| seen.xy() / -seen.z),
                None => Some(place.xy()),
            };
        let is_copy = |node: &SceneNode| node.original() == original && node.name != original;
        let copies: Vec<usize> = (0..self.nodes.len()).filter(|place| is_copy(&self.nodes[*place])).collect();
        let place = |node: &SceneNode| {
            let middle = self.results.sets.get(&node.name).map_or(DVec3::ZERO, |_| middle_of(node));
            flattened(node.pose(frame).affine().transform_point3(middle)).filter(|_| node.is_visible(frame))
        };
        let places: Vec<Option<DVec2>> = copies.iter().map(|copy| place(&self.nodes[*copy])).collect();
        let Some((spots, across)) = laid_out(&places, image.size().as_dvec2(), picture.whole) else { return };
        // Each takes the mean of what it covers.
        let image = image.reduced_to((2.0 * across).clamp(2.0, 4096.0) as u32);
        for (copy, spot) in copies.into_iter().zip(spots) {
            let color = |under: [u8; 3]| image.over(under, spot.as_vec2());
            match &mut self.nodes[copy].kind {
                NodeKind::Object(object) => {
                    let (color, size) = (
                        color(object.color),
                        radius::ball_radius(&object.motion.source.body).map_or(1.0, radius::mesh_radius),
                    );
                    let painted = Arc::make_mut(object);
                    (painted.color, painted.model) = (color, None);
                    painted.prop = Arc::new(LazyProp::new(Box::new(move || built_in::plain_ball(size as f32, color))));
                    self.objects[copy] = object.clone();
                }
                NodeKind::Scenery(scenery) => {
                    let Some(own) = self.results.sets.get(&scenery.name).map(|set| &set.source) else { continue };
                    let painted =
                        Set { color: Some(Color(color(own.color.unwrap_or(Set::DEFAULT_COLOR).0))), ..own.clone() };
                    scenery.painted = painted.color.map(|color| color.0);
                    let with_nets = scenery.model.is_none();
                    scenery.prop = Arc::new(LazyProp::new(Box::new(move || built_in_set::prop(&painted, with_nets))));
                }
                NodeKind::Table(_) | NodeKind::Cue(_) => {}
            }
        }
    }
}

/// Of its first mesh, in its own space.
fn middle_of(node: &SceneNode) -> DVec3 {
    node.prop().first().map_or(DVec3::ZERO, |part| part.mesh.bounds().middle())
}
