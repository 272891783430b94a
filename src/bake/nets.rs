//! Makes nets bulge where balls are in them. Such a net is a model with morph targets, which every export and picture plays.

use super::body_prop::LazyProp;
use super::object::BakedObject;
use super::placed_model::PlacedModel;
use super::scenery::Scenery;
use super::sets::BakedSet;
use super::{built_in_set, set_parts};
use crate::collider::Collider;
use crate::formats::gltf::{Model, Player, SceneBuilder};
use crate::props::{MeshPart, built_in, net};
use crate::shot::{Set, SetShape};
use crate::sim::ripple::{Press, Ripple};
use crate::tuning::TICK;
use glam::{DQuat, DVec2, DVec3, Vec3Swizzles};
use std::sync::Arc;

/// Whether a ball can be in a net of this set. A throw knows, and keys must be gone through.
fn may_press(ball: &BakedObject, set: &Set) -> bool {
    let motion = &ball.motion;
    let is_only_thrown = motion.frozen.is_none() && motion.source.path.iter().all(|segment| segment.throw().is_some());
    let has_met =
        || motion.flights.iter().flat_map(|flight| &flight.acquaintances).any(|it| *it.with.name == *set.name);
    let is_solid = motion.source.is_grounded_on(set) || (motion.source.collide && set.solid);
    motion.radius.range()[1] > 0.0 && !motion.source.real_time && if is_only_thrown { has_met() } else { is_solid }
}

/// A keyed ball that goes on past the net's give has slipped through, and presses no more until it is clear.
fn presses(ball: &BakedObject, net: &Collider, start: f64, ticks: usize) -> Vec<Press> {
    let (mut presses, mut side, mut is_in) = (Vec::new(), None, false);
    for tick in 0..=ticks {
        let time = start + tick as f64 * TICK;
        let Some(seen) = net.on_sheet(ball.motion.path.state(time).position, time) else { continue };
        let (radius, place) = (ball.motion.radius.value(time), seen.place);
        let is_over = seen.margin().min_element() >= if is_in { -radius } else { 0.0 };
        if !is_in && (place.z.abs() >= radius || tick == 0) {
            side = Some(place.z.signum());
        }
        let depth = side.map_or(0.0, |side| radius - side * place.z);
        is_in = is_over && depth > 0.0 && depth <= 1.1 * seen.sheet.give;
        side.take_if(|_| !is_in && depth > 0.0);
        presses.extend(side.filter(|_| is_in).map(|side| Press { tick, place, radius, side }));
    }
    presses
}

/// A set as it is drawn through a span of time.
pub(super) fn scenery(set: &BakedSet, objects: &[Arc<BakedObject>], span: [f64; 2]) -> Scenery {
    let Some(model) = (set.source.shape.nets() > 0).then(|| rippling(set, objects, span)).flatten() else {
        return set.scenery.clone();
    };
    let source = set.source.clone();
    let prop = Arc::new(LazyProp::new(Box::new(move || built_in_set::prop(&source, false))));
    Scenery { prop, model: Some(model), ..set.scenery.clone() }
}

/// All of a set's nets, if any of them moves.
fn rippling(set: &BakedSet, objects: &[Arc<BakedObject>], [start, end]: [f64; 2]) -> Option<PlacedModel> {
    let (source, ticks) = (&set.source, ((end - start) / TICK).ceil().min(crate::limits::NET_TICKS) as usize);
    let balls: Vec<&BakedObject> = objects.iter().map(Arc::as_ref).filter(|ball| may_press(ball, source)).collect();
    let (mut colliders, mut scene, mut moves) =
        (set.ground().ok().filter(|_| !balls.is_empty())?.nets.iter(), SceneBuilder::default(), false);
    let parts = set_parts::of(source);
    let nets =
        parts.iter().filter_map(|part| if let SetShape::Net(net) = *part.shape { Some((part, net)) } else { None });
    for (number, (part, own)) in (1..).zip(nets) {
        let (collider, size) = (part.solid.then(|| colliders.next()).flatten(), DVec2::from(own.size));
        let ripple = collider.filter(|_| part.visible).and_then(|collider| {
            let mut all: Vec<Press> = balls.iter().flat_map(|ball| presses(ball, collider, start, ticks)).collect();
            all.sort_by_key(|press| press.tick);
            Some((Ripple::of(collider.sheet?, net::meshes(size), &all, ticks)?, own.give / collider.sheet?.give))
        });
        let mesh = Arc::new(built_in_set::mesh_of(Some(part).filter(|part| part.visible).into_iter()));
        let (mut targets, mut times, mut weights) = (Vec::new(), Vec::new(), Vec::new());
        if let Some((ripple, scale)) = ripple {
            let in_net =
                |point: DVec3| (part.rotation.conjugate() * (point - part.position)).xy() / size + DVec2::X / 2.0;
            let knots: Vec<usize> = mesh.positions.iter().map(|point| ripple.knot(in_net(point.as_dvec3()))).collect();
            let way = (part.rotation * DVec3::Z * scale).as_vec3();
            targets = ripple
                .shapes
                .iter()
                .map(|shape| knots.iter().map(|knot| (way * shape[*knot]).to_array()).collect())
                .collect();
            (times, weights, moves) =
                (ripple.ticks.iter().map(|tick| (*tick as f64 * TICK) as f32).collect(), ripple.weights, true);
        }
        let material = built_in::paint(&source.name, part.color.or(source.color).unwrap_or(Set::DEFAULT_COLOR).0);
        if part.visible {
            scene.add_morphing(
                &format!("{} cords {number}", source.name),
                &vec![MeshPart { mesh, material }],
                &targets,
                (&times, &weights),
            );
        }
    }
    let model = Arc::new(moves.then(|| Model::of_built(scene.finish().0))?.ok()?);
    let player = Arc::new(Player::new(&model.document, &[0]).ok()?);
    Some(PlacedModel {
        model,
        clips: vec![0],
        player,
        fit: (1.0, DQuat::IDENTITY, DVec3::ZERO),
        start,
        warnings: Vec::new(),
    })
}
