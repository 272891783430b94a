//! A set that needs no file, as something to draw and as a collider.

use super::ground::surface_of;
use super::pose::Pose;
use super::set_parts::{self, Part, section, stations};
use crate::collider::shapes::{Conic, Cylinder, Extruded, Mesh, Turned};
use crate::collider::{Collider, Identity, Shape, Sheet};
use crate::curve::outline::{self, Stretch};
use crate::props::{self, MeshPart, PartCache, Prop, Shell, Solid, built_in, house, profile};
use crate::shot::{Color, Extrusion, Lathe, Set, SetShape, polygon};
use crate::tuning::NET_THICKNESS;
use glam::{DAffine3, DMat3, DVec2, DVec3};
use std::sync::Arc;

/// The triangles of a built-in set.
enum Facets {
    Convex(Solid),
    Stepped(Solid),
    Curved(Shell),
}

impl Facets {
    fn met(shape: &SetShape) -> Option<Self> {
        if let SetShape::Net(net) = shape { Some(Self::Convex(slab(net.size.into()))) } else { Self::of(shape) }
    }

    fn of(shape: &SetShape) -> Option<Self> {
        Some(match shape {
            SetShape::File(_) | SetShape::Pieces(_) => return None,
            SetShape::Lathe(lathe) => Self::Curved(Shell::lathe(&profile_of(lathe))),
            SetShape::Extrusion(it) => {
                Self::Curved(Shell::extrusion(&outline::stretches(&polygon(&it.outline)), it.height, holes_of(it, 1.0)))
            }
            SetShape::Net(net) => Self::Curved(Shell::net(net.size.into())),
            SetShape::Cuboid(size) => Self::Convex(Solid::cuboid((*size).into())),
            SetShape::Ramp(size) => Self::Convex(Solid::ramp((*size).into())),
            SetShape::House(size) => Self::Convex(Solid::house((*size).into())),
            SetShape::Stairs(stairs) => Self::Stepped(Solid::stairs(stairs.size.into(), stairs.steps)),
            SetShape::Cylinder(size) => Self::Curved(Shell::cylinder(size.radius, size.height)),
            SetShape::Bowl(size) => Self::Curved(Shell::bowl(size.radius, size.height)),
            SetShape::Cup(size) => Self::Curved(Shell::cup(size.radius, size.height)),
            SetShape::Funnel(funnel) => Self::Curved(Shell::funnel(funnel.radius, funnel.height, funnel.hole)),
            SetShape::Track(track) => {
                Self::Curved(Shell::track(&section(track), &stations(track), track.width, track.closed))
            }
        })
    }

    fn drawn(&self) -> props::Mesh {
        match self {
            Self::Convex(solid) | Self::Stepped(solid) => solid.mesh(),
            Self::Curved(shell) => shell.mesh(),
        }
    }

    /// With `smooth`, they stand for the curve that they were made from.
    fn placed(&self, part: &Part, pose: &Pose, smooth: bool) -> Mesh {
        let place =
            |corner: DVec3| pose.position + pose.rotation * ((part.position + part.rotation * corner) * pose.scale);
        let shaded =
            |(corner, normal): (DVec3, DVec3)| (place(corner), pose.rotation * (part.rotation * normal / pose.scale));
        match self {
            Self::Convex(solid) | Self::Stepped(solid) => {
                Mesh::new(solid.triangles().map(|it| it.map(place)), matches!(self, Self::Convex(_)))
            }
            Self::Curved(shell) if smooth => Mesh::smooth(shell.triangles().map(|it| it.map(shaded))),
            Self::Curved(shell) => Mesh::new(shell.triangles().map(|it| it.map(|(corner, _)| place(corner))), false),
        }
    }
}

/// The mesh of some parts, in their set's own space.
pub(super) fn mesh_of<'a>(parts: impl Iterator<Item = &'a Part>) -> props::Mesh {
    let (mut mesh, mut last) = (props::Mesh::default(), None::<(&Part, props::Mesh)>);
    for part in parts {
        let same = last.take().filter(|(known, _)| Arc::ptr_eq(&known.shape, &part.shape));
        let own = same.map_or_else(|| Facets::of(&part.shape).map(|it| it.drawn()).unwrap_or_default(), |(_, own)| own);
        mesh.add_placed(&own, part.rotation, part.position);
        last = Some((part, own));
    }
    mesh
}

/// It is empty for a set from a file. Nets that are drawn in another way can be left out.
pub(super) fn prop(set: &Set, with_nets: bool) -> Prop {
    static MESHES: PartCache<String, props::Mesh> = PartCache::new();
    let (color, owner) = (set.color.unwrap_or(Set::DEFAULT_COLOR), set.copy_of.as_deref().unwrap_or(&set.name));
    if let SetShape::House(size) = set.shape {
        return house(size.into(), color.0);
    }
    let mut parts = set_parts::of(set);
    parts.retain(|part| part.visible && (with_nets || !matches!(*part.shape, SetShape::Net(_))));
    let mut colors = Vec::new();
    parts.iter().for_each(|part| colors.extend((!colors.contains(&part.color)).then_some(part.color)));
    let painted = |own: Option<Color>| {
        let key = format!("{:?}", (owner, &set.shape, set_parts::foot_of_posts(set), own, with_nets));
        let mesh = MESHES.get(key, || mesh_of(parts.iter().filter(|part| part.color == own)));
        MeshPart { mesh, material: built_in::paint(owner, own.unwrap_or(color).0) }
    };
    colors.into_iter().map(painted).collect()
}

/// The stretches of a lathe's profile that are not on its axis.
fn profile_of(lathe: &Lathe) -> Vec<Stretch> {
    let is_on_axis = |it: &Stretch| matches!(it, Stretch::Straight([from, to]) if from.x == 0.0 && to.x == 0.0);
    outline::stretches(&polygon(&lathe.profile)).into_iter().filter(|it| !is_on_axis(it)).collect()
}

fn holes_of(extrusion: &Extrusion, scale: f64) -> impl Iterator<Item = (DVec2, f64)> {
    extrusion.holes.iter().map(move |hole| (DVec2::from(hole.at) * scale, hole.radius * scale))
}

/// What is met of a net that does not yield: by a keyed ball, by a prop, and at its edges.
fn slab(size: DVec2) -> Solid {
    Solid::cuboid(size.extend(NET_THICKNESS))
}

/// Its exact shape at this scale. There is none for a round set that is stretched out of round.
fn exact_shape(shape: &SetShape, scale: DVec3) -> Option<Arc<dyn Shape>> {
    let turned = |profile: Vec<_>| -> Option<Arc<dyn Shape>> {
        let scaled = profile.into_iter().map(|conic: Conic| conic.scaled(DVec2::new(scale.x, scale.y)));
        (scale.x == scale.z).then(|| Arc::new(Turned::new(scaled)) as _)
    };
    let prisms = |solid: Solid| -> Option<Arc<dyn Shape>> { Some(Arc::new(solid.prisms())) };
    match shape {
        SetShape::File(_) | SetShape::Pieces(_) => None,
        SetShape::Lathe(lathe) => turned(profile_of(lathe).into_iter().map(Conic::of_stretch).collect()),
        SetShape::Extrusion(it) if scale.x != scale.z && !it.holes.is_empty() => None,
        SetShape::Extrusion(it) => {
            let edge =
                outline::flattened(&polygon(&it.outline)).into_iter().map(|point| point * DVec2::new(scale.x, scale.z));
            Some(Arc::new(Extruded::new(edge.collect(), it.height * scale.y, holes_of(it, scale.x))))
        }
        SetShape::Net(net) => prisms(slab(DVec2::from(net.size) * scale.truncate())),
        SetShape::Cuboid(size) => prisms(Solid::cuboid(scale * DVec3::from(*size))),
        SetShape::Ramp(size) => prisms(Solid::ramp(scale * DVec3::from(*size))),
        SetShape::House(size) => prisms(Solid::house(scale * DVec3::from(*size))),
        SetShape::Stairs(stairs) => prisms(Solid::stairs(scale * DVec3::from(stairs.size), stairs.steps)),
        SetShape::Cylinder(size) => (scale.x == scale.z)
            .then(|| Arc::new(Cylinder { radius: size.radius * scale.x, height: size.height * scale.y }) as _),
        SetShape::Bowl(size) => turned(profile::bowl(size.radius, size.height)),
        SetShape::Cup(size) => turned(profile::cup(size.radius, size.height)),
        SetShape::Funnel(funnel) => turned(profile::funnel(funnel.radius, funnel.height, funnel.hole)),
        SetShape::Track(_) if scale != DVec3::splat(scale.x) => None,
        SetShape::Track(track) => {
            Some(Arc::new(section(track).swept(&stations(track), track.width, scale.x, track.closed)?))
        }
    }
}

/// The colliders of a set that has this pose. There are none for one from a file.
pub(super) fn colliders(set: &Set, pose: Pose) -> Vec<Collider> {
    let parts = set_parts::of(set);
    let of_part = |(place, part): (usize, &Part)| {
        let identity = if place == 0 { Identity::new(&set.name, ()) } else { Identity::new(&set.name, place) };
        Some(collider(identity, part, pose)?.with_surface(surface_of(part.surface.unwrap_or(set.surface))))
    };
    parts.iter().enumerate().filter(|(_, part)| part.solid).filter_map(of_part).collect()
}

fn collider(identity: Identity, part: &Part, pose: Pose) -> Option<Collider> {
    let turn = DMat3::from_quat(part.rotation);
    let stretch = turn.transpose() * DMat3::from_diagonal(pose.scale) * turn;
    // Rounding must not take a round piece out of round.
    let scale = stretch
        .diagonal()
        .map(|it| pose.scale.to_array().into_iter().find(|own| (own - it).abs() < 1e-9 * it).unwrap_or(it));
    let sheet = if let SetShape::Net(net) = *part.shape {
        Some(Sheet { size: DVec2::from(net.size) * scale.truncate(), give: net.give * scale.z })
    } else {
        None
    };
    let is_sheared = sheet.is_none() && !stretch.abs_diff_eq(DMat3::from_diagonal(scale), 1e-9 * scale.max_element());
    let Some(shape) = exact_shape(&part.shape, scale).filter(|_| !is_sheared) else {
        let mesh = Facets::met(&part.shape)?.placed(part, &pose, true);
        return (!mesh.is_empty()).then(|| Collider::of_mesh(identity, mesh));
    };
    let origin = pose.position + pose.rotation * (part.position * pose.scale);
    let (frame, part) = (DAffine3::from_rotation_translation(pose.rotation * part.rotation, origin), part.clone());
    let facets = move || {
        Arc::new(
            Facets::met(&part.shape).map_or(Mesh::new(std::iter::empty(), false), |it| it.placed(&part, &pose, false)),
        )
    };
    Some(Collider::new(identity, shape).in_frame(frame).with_facets(facets).yielding(sheet))
}
