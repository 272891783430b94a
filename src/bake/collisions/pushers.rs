//! Objects that push thrown balls, and are not moved by them.

use crate::bake::cast::is_watching_ball;
use crate::bake::context::BakeContext;
use crate::bake::ground::surface_of;
use crate::bake::motion::Motion;
use crate::bake::object::BakedObject;
use crate::bake::spin::{roll_method, rolling_spin};
use crate::collider::shapes::{Mesh, Sphere};
use crate::collider::{Carriage, Collider, Identity, Placement};
use crate::curve::search::sorted;
use crate::error::{Error, Result};
use crate::formats::gltf::Staging;
use crate::motion::Path;
use crate::shot::{Body, Object};
use glam::{DQuat, DVec3};
use std::sync::{Arc, LazyLock};

/// The colliders of a pusher of the cast. One that failed has none, and an error of its own.
pub(super) fn of_cast(context: &BakeContext, object: &Object) -> Result<Vec<Collider>> {
    let all_along = at_any_time(context, object)?;
    let Some(begins) = object.appears else { return Ok(all_along) };
    Ok(all_along.iter().map(|it| it.during([context.shot.fps.seconds(begins), f64::INFINITY])).collect())
}

fn at_any_time(context: &BakeContext, object: &Object) -> Result<Vec<Collider>> {
    if is_watching_ball(object) {
        let motion = context.results.motions.get(&object.name);
        return Ok(Vec::from_iter(motion.map(|it| ball(it, it.path.clone(), |_| DVec3::ZERO))));
    }
    context.results.objects.get(&object.name).map_or(Ok(Vec::new()), colliders)
}

/// The colliders of an object that is never pushed.
pub(super) fn colliders(object: &Arc<BakedObject>) -> Result<Vec<Collider>> {
    let (motion, baked) = (&object.motion, object.clone());
    if matches!(motion.source.body, Body::Ball { .. }) {
        return Ok(vec![ball(motion, motion.path.clone(), move |time| baked.spin_at(time))]);
    }
    let surface = surface_of(motion.source.surface);
    let own = match &object.model {
        None => {
            let mesh = Mesh::new(object.prop.iter().flat_map(|part| part.mesh.corners()), false);
            let mesh = Some(mesh).filter(|mesh| !mesh.is_empty());
            Vec::from_iter(
                mesh.map(|mesh| Collider::of_mesh(Identity::new(&object.name, ()), mesh).with_surface(surface)),
            )
        }
        Some(placed) => {
            let shapes = placed.shapes();
            if shapes.iter().any(|shape| shape.mesh.is_none()) {
                let cause = format!("it collides with \"{}\", whose mesh Trundle cannot decode", object.name);
                return Err(Error::new(cause).with_remedy("Export that without Draco"));
            }
            let (outer, delay, smooth) = (placed.fit_transform(), placed.start, Some(&placed.model.document));
            Staging { outer, delay, smooth, surface, ..Staging::plain(&object.name, &placed.player) }
                .colliders(&placed.model, &shapes)
        }
    };
    let carriage = object.space().carriage();
    Ok(own.iter().map(|collider| collider.carried_by(&carriage)).collect())
}

/// A thrown ball while it is on the other segments that `motion` ends with, or waits on `path` for its first.
pub(super) fn between_throws(context: &BakeContext, motion: &Motion, path: Arc<Path>) -> Collider {
    let method = roll_method(&motion.source).filter(|_| !motion.path.is_empty());
    let (rolled, fps, since, last_frame) =
        (motion.ball(context.shot.fps), context.shot.fps, path.start(), context.frames[1]);
    // Most never touch another ball then. If the roll cannot be found, the ball's own rotation reports that.
    let rolling = LazyLock::new(move || rolling_spin(rolled, method?, fps, since, last_frame).ok());
    ball(motion, path, move |time| rolling.as_ref().map_or(DVec3::ZERO, |spin| spin.arrival(time)))
}

fn ball(motion: &Motion, path: Arc<Path>, spin: impl Fn(f64) -> DVec3 + Send + Sync + 'static) -> Collider {
    let (source, radius) = (&motion.source, motion.radius.clone());
    let breaks = sorted(path.breaks().iter().chain(radius.times()).copied());
    let carrier = Arc::new(move |time| {
        let (state, (size, growth)) = (path.state(time), radius.sample(time));
        Placement::new(
            [size, growth].map(DVec3::splat),
            (DQuat::IDENTITY, DVec3::ZERO),
            [state.position, state.velocity],
        )
    });
    let sphere = Collider::new(Identity::new(&source.name, ()), Arc::new(Sphere { spin: Box::new(spin) }));
    sphere.with_surface(surface_of(source.surface)).carried_by(&Arc::new(Carriage { carrier, breaks }))
}
