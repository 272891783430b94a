//! An object: its body, its path and the rule that turns it.

use super::body::Body;
use super::chosen::Chosen;
use super::color::Color;
use super::copies::Copies;
use super::fields::{Field, fields};
use super::ground::{Ground, Stick};
use super::orient::Orient;
use super::path::Segment;
use super::pool::PoolSegment;
use super::saved_object::SavedObject;
use super::set::Set;
use super::surface::Surface;
use super::visible::Visible;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// Something that moves.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(from = "SavedObject", into = "SavedObject")]
#[non_exhaustive]
pub struct Object {
    /// Unique in the shot. It names the object in every export.
    pub name: String,
    /// What it is.
    pub body: Body,
    /// Its colour. By default, one from a palette, by its place in the list.
    pub color: Option<Color>,
    /// The object in whose space its keys, splines, keyed rotations and launches are. A ball passes on its position only.
    pub parent: Option<String>,
    /// Whether its own keys count frames of the output, so that the shot's `warp` does not slow it.
    pub real_time: bool,
    /// Whether it is seen in pictures and exports. It is met either way, and its children show or not by their own.
    pub visible: Visible,
    /// Whether the editor's viewport leaves it out. Exports and playblasts still have it.
    pub hidden: bool,
    /// Whether the editor keeps it from being picked in the viewport, moved or deleted.
    pub locked: bool,
    /// What it rolls and bounces on. If this is empty, no ground is known.
    pub ground: Vec<Ground>,
    /// Whether keyed, spline and file motion changes its y, and only that, to rest on the ground. With `true` it starts
    /// on the highest ground, and with `"nearest"` on that nearest to its keyed height.
    pub stick: Stick,
    /// Whether it meets the other objects that have this. A thrown ball is pushed, and anything else only pushes.
    pub collide: bool,
    /// What it is like for a thrown ball that collides with it.
    pub surface: Surface,
    /// Segments in time order. Each takes over at its first frame.
    pub path: Vec<Segment>,
    /// How it turns. By default a ball rolls, a null does not turn, and anything else looks along its path.
    pub orient: Option<Orient>,
    /// Makes a thrown ball trade paths with the like ball that gets to a place.
    pub chosen: Option<Chosen>,
    /// Many of it, which take its place.
    pub copies: Option<Copies>,
    /// The frame before which it is neither seen nor met. By default it is there all along.
    pub appears: Option<f64>,
    /// The name of its original, once copies are spread.
    pub(crate) copy_of: Option<std::sync::Arc<str>>,
}

fields!(Object, |object, within| {
    let Object { body, ground, path, orient, parent, visible, copies, .. } = object;
    let mut fields = within(body);
    fields.extend(IntoIterator::into_iter(parent).map(Field::Parent));
    fields.extend(IntoIterator::into_iter(ground).flat_map(within));
    fields.extend(IntoIterator::into_iter(path).flat_map(within));
    fields.extend(IntoIterator::into_iter(orient).flat_map(within));
    fields.push(Field::Visible(visible));
    fields.extend(IntoIterator::into_iter(copies).flat_map(within));
    fields
});

impl Object {
    /// An object with one segment, no ground, and its body's usual way of turning. It does not collide.
    ///
    /// For a throw that meets everything, as one in a shot file does, give it [`Ground::All`] and set `collide`.
    pub fn new(name: impl Into<String>, body: Body, path: Segment) -> Self {
        Self {
            name: name.into(),
            body,
            color: None,
            parent: None,
            real_time: false,
            visible: Visible::default(),
            hidden: false,
            locked: false,
            ground: Vec::new(),
            stick: Stick::Off,
            collide: false,
            surface: Surface::PLAIN,
            path: vec![path],
            orient: None,
            chosen: None,
            copies: None,
            appears: None,
            copy_of: None,
        }
    }

    /// Whether the two differ at most in what is added to their motion once that is baked.
    pub(crate) fn bakes_like(&self, other: &Self) -> bool {
        let plain = |object: &Self| {
            let mut plain = Self { visible: Visible::default(), ..object.clone() };
            if let Body::Camera { shake, .. } = &mut plain.body {
                *shake = None;
            }
            plain
        };
        self == other || plain(self) == plain(other)
    }

    /// Whether a set is its ground, by name or as a part of all.
    pub(crate) fn is_grounded_on(&self, set: &Set) -> bool {
        self.ground.iter().any(|ground| match ground {
            Ground::All => set.solid,
            Ground::Set(named) => named.set == set.name,
            Ground::Floor | Ground::Plane(_) => false,
        })
    }

    /// Turns `stick` off if no ground is left to stick to.
    pub(crate) fn unstick_without_ground(&mut self) {
        if self.ground.is_empty() {
            self.stick = Stick::Off;
        }
    }

    /// The rule that turns it: its own, or its body's default.
    pub(crate) fn orient_rule(&self) -> Orient {
        self.orient.clone().unwrap_or_else(|| match self.body {
            Body::Ball { .. } => Orient::Roll(Default::default()),
            Body::Camera { .. } | Body::Plane { .. } | Body::Model { .. } => Orient::LookAlong(Default::default()),
            Body::Empty {} => Orient::Angles(Default::default()),
        })
    }

    /// The frame on which a simulation takes over the speed of segment `index`, if one does. A last key on that frame
    /// keeps its speed, and does not ease to rest.
    pub(crate) fn launch_after(&self, index: usize) -> Option<f64> {
        let next = self.path.get(index + 1).filter(|next| next.takes_over_speed())?;
        next.first_frame().or_else(|| Some(self.path[index].frames()?[1]))
    }

    pub(crate) fn has_file_segment(&self) -> bool {
        self.path.iter().any(|segment| matches!(segment, Segment::File(_)))
    }

    /// Whether any of its throws has pins or a route.
    pub(crate) fn is_directed(&self) -> bool {
        self.path.iter().filter_map(Segment::throw).any(|throw| throw.is_directed())
    }

    /// Whether it is a ball that is thrown at some time.
    pub(crate) fn is_thrown_ball(&self) -> bool {
        matches!(self.body, Body::Ball { .. })
            && self.path.iter().any(|segment| matches!(segment, Segment::Ballistic(_)))
    }

    /// Its `pool` segments, each with its place in the path.
    pub(crate) fn pool_segments(&self) -> impl Iterator<Item = (usize, &PoolSegment)> {
        self.path
            .iter()
            .enumerate()
            .filter_map(|(index, segment)| if let Segment::Pool(pool) = segment { Some((index, pool)) } else { None })
    }

    /// The segments that must be baked to know when or how it comes to the table at `index`. Often there are none.
    pub(crate) fn lead_in(&self, index: usize) -> &[Segment] {
        let follows_known_end = index > 0 && self.path[index - 1].frames().is_some();
        match &self.path[index] {
            Segment::Pool(PoolSegment { frame, at: Some(_), .. }) if frame.is_some() || follows_known_end => &[],
            Segment::Keys(_)
            | Segment::Spline(_)
            | Segment::Ballistic(_)
            | Segment::Follow(_)
            | Segment::Orbit(_)
            | Segment::File(_)
            | Segment::Pool(_) => &self.path[..index],
        }
    }
}
