//! The saved form of an object, which leaves out the ground and the collisions that are usual for its kind.

use super::body::Body;
use super::chosen::Chosen;
use super::color::Color;
use super::copies::Copies;
use super::defaults::is_default;
use super::ground::{Ground, SavedGround, SavedStick, Stick};
use super::object::Object;
use super::orient::Orient;
use super::path::Segment;
use super::surface::Surface;
use super::visible::Visible;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// Something that moves.
#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(rename = "Object")]
pub(crate) struct SavedObject {
    /// Unique in the shot. It names the object in every export.
    #[schemars(length(min = 1, max = crate::limits::NAME))]
    pub(super) name: String,
    /// What it is.
    pub(super) body: Body,
    /// Its colour. By default, one from a palette, by its place in the list.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) color: Option<Color>,
    /// The object in whose space its keys, splines, keyed rotations and launches are. A ball passes on its position only.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) parent: Option<String>,
    /// Whether its own keys count frames of the output, so that the shot's `warp` does not slow it.
    #[serde(default, skip_serializing_if = "is_default")]
    pub(super) real_time: bool,
    /// Whether it is seen in pictures and exports. It is met either way, and its children show or not by their own.
    #[serde(default, skip_serializing_if = "is_default")]
    pub(super) visible: Visible,
    /// Whether the editor's viewport leaves it out. Exports and playblasts still have it.
    #[serde(default, skip_serializing_if = "is_default")]
    pub(super) hidden: bool,
    /// Whether the editor keeps it from being picked in the viewport, moved or deleted.
    #[serde(default, skip_serializing_if = "is_default")]
    pub(super) locked: bool,
    /// What it rolls and bounces on. By default "all" for a ball that has a throw, and "none" for anything else.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) ground: Option<SavedGround>,
    /// Whether keyed, spline and file motion changes its y, and only that, to rest on the ground. With `true` it starts
    /// on the highest ground, and with `"nearest"` on that nearest to its keyed height.
    #[serde(default, skip_serializing_if = "is_default")]
    #[schemars(with = "SavedStick")]
    pub(super) stick: Stick,
    /// Whether it meets the other objects that have this. A thrown ball is pushed, and anything else only pushes.
    /// By default a ball does.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) collide: Option<bool>,
    /// What it is like for a thrown ball that collides with it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) surface: Option<Surface>,
    /// Segments in time order. Each takes over at its first frame.
    #[schemars(length(min = 1))]
    pub(super) path: Vec<Segment>,
    /// How it turns. By default a ball rolls, a null does not turn, and anything else looks along its path.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) orient: Option<Orient>,
    /// Makes a thrown ball trade paths with the like ball that gets to a place.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) chosen: Option<Chosen>,
    /// Many of it, which take its place.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) copies: Option<Copies>,
    /// The frame before which it is neither seen nor met. By default it is there all along.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) appears: Option<f64>,
}

fn usual_ground(object: &Object) -> &'static [Ground] {
    if object.is_thrown_ball() { &[Ground::All] } else { &[] }
}

fn usually_collides(object: &Object) -> bool {
    matches!(object.body, Body::Ball { .. })
}

impl SavedObject {
    /// With no field left out whose default depends on another.
    pub fn in_full(object: Object) -> Self {
        Self {
            name: object.name,
            body: object.body,
            color: object.color,
            parent: object.parent,
            real_time: object.real_time,
            visible: object.visible,
            hidden: object.hidden,
            locked: object.locked,
            ground: Some(object.ground.into()),
            stick: object.stick,
            collide: Some(object.collide),
            surface: Some(object.surface),
            path: object.path,
            orient: object.orient,
            chosen: object.chosen,
            copies: object.copies,
            appears: object.appears,
        }
    }
}

impl From<Object> for SavedObject {
    fn from(object: Object) -> Self {
        let has_own_ground = object.ground != usual_ground(&object);
        let collides = usually_collides(&object);
        let full = Self::in_full(object);
        Self {
            ground: full.ground.filter(|_| has_own_ground),
            collide: full.collide.filter(|collide| *collide != collides),
            surface: full.surface.filter(|surface| !is_default(surface)),
            ..full
        }
    }
}

impl From<SavedObject> for Object {
    fn from(saved: SavedObject) -> Self {
        let object = Self {
            name: saved.name,
            body: saved.body,
            color: saved.color,
            parent: saved.parent,
            real_time: saved.real_time,
            visible: saved.visible,
            hidden: saved.hidden,
            locked: saved.locked,
            ground: Vec::new(),
            stick: saved.stick,
            collide: false,
            surface: saved.surface.unwrap_or_default(),
            path: saved.path,
            orient: saved.orient,
            chosen: saved.chosen,
            copies: saved.copies,
            appears: saved.appears,
            copy_of: None,
        };
        Self {
            ground: saved.ground.map_or_else(|| usual_ground(&object).to_vec(), Vec::from),
            collide: saved.collide.unwrap_or(usually_collides(&object)),
            ..object
        }
    }
}
