//! A hit: the launch of a throw, with a bat that is keyed to make it.

use super::check::{direction, number, numbers};
use super::fields::{Field, fields};
use super::object::Object;
use super::path::Segment;
use super::whole::Shot;
use crate::error::{Error, Locate, Result};
use crate::names::suggest;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// Says that a throw is launched by a bat. The bat is keyed so that its face meets the ball and swings through.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Hit {
    /// The name of a set or an object. What it carries is a part of it.
    pub bat: String,
    /// What the bat's keys were made for. They are carried from this to the hit as it is now. Without it, they are made.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub keyed: Option<KeyedHit>,
}

/// A hit as it was when its bat was keyed.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct KeyedHit {
    /// When it was.
    pub frame: f64,
    /// Where the ball's centre was, in the world.
    pub position: [f64; 3],
    /// The way that the bat's face looked.
    pub facing: [f64; 3],
    /// How the ball left it. Of several launches that keep a route, the nearest to this is taken.
    pub velocity: [f64; 3],
}

fields!(Hit, |hit| {
    let Hit { bat, keyed: _ } = hit;
    vec![Field::Met(bat)]
});

impl Hit {
    /// Seconds either side of a hit. Its bat's keys within that are its swing, and the ball does not meet the bat then.
    pub(crate) const SWING: f64 = 0.25;

    /// With the set or the object of this name.
    pub fn new(bat: impl Into<String>) -> Self {
        Self { bat: bat.into(), keyed: None }
    }
}

impl Object {
    /// Each hit, with its throw's place in the path.
    pub(crate) fn hits(&self) -> impl Iterator<Item = (usize, &Hit)> {
        self.path.iter().enumerate().filter_map(|(index, segment)| Some((index, segment.throw()?.hit.as_ref()?)))
    }
}

impl Shot {
    /// The parent of the object or the set with this name.
    pub(crate) fn parent_of(&self, name: &str) -> Option<&str> {
        self.object(name).map(|it| &it.parent).or(self.set(name).map(|it| &it.parent))?.as_deref()
    }

    /// It and its parents, nearest first. A circle of them is cut short.
    pub(crate) fn ancestry<'a>(&'a self, name: &'a str) -> impl Iterator<Item = &'a str> {
        std::iter::successors(Some(name), |name| self.parent_of(name)).take(crate::limits::PARENTS + 2)
    }

    /// The name of a bat, and those of all that it carries.
    pub(crate) fn parts_of<'a>(&'a self, bat: &'a str) -> impl Iterator<Item = &'a str> {
        let of_objects = self.objects.iter().map(|it| (&it.name, &it.parent));
        let all = of_objects.chain(self.sets.iter().map(|it| (&it.name, &it.parent)));
        let is_carried =
            move |parent: &'a Option<String>| parent.iter().any(|it| self.ancestry(it).any(|it| it == bat));
        all.filter(move |(name, parent)| *name == bat || is_carried(parent)).map(|(name, _)| name.as_str())
    }

    pub(super) fn validate_hit(&self, owner: &Object, hit: &Hit) -> Result<()> {
        if let Some(KeyedHit { frame, position, facing, velocity }) = &hit.keyed {
            number(*frame)
                .at("frame")
                .and(numbers(position).at("position"))
                .and(numbers(velocity).at("velocity"))
                .at("keyed")?;
            direction(facing, "Remove \"keyed\", to have the bat keyed again").at("facing").at("keyed")?;
        }
        if !owner.is_thrown_ball() {
            return Err(Error::new("only a ball can be hit").with_remedy("Remove it"));
        }
        let refuse = |cause: &str, remedy: &str| {
            Err(Error::new(format!("\"{}\" {cause}", hit.bat)).with_remedy(remedy).at("bat"))
        };
        let Some(bat) = self.object(&hit.bat).cloned().or_else(|| Some(self.set(&hit.bat)?.as_null())) else {
            let others = self.names().filter(|name| *name != owner.name && self.table(name).is_none());
            return refuse("is not a set or an object of the shot", &suggest(&hit.bat, others));
        };
        if self.ancestry(&owner.name).any(|it| it == bat.name) || self.ancestry(&bat.name).any(|it| it == owner.name) {
            return refuse("carries the ball, or is carried by it", "Choose another bat, or clear that parent");
        }
        if self.set(&hit.bat).is_some_and(|set| set.is_prop()) {
            return refuse("is a prop, and so cannot be keyed", "Remove its \"mass\", or choose another bat");
        }
        if !matches!(&bat.path[..], [] | [Segment::Keys(_)]) || bat.path.iter().any(|it| it.cycle().is_some()) {
            return refuse(
                "cannot be keyed to swing, as its path is not one plain list of keys",
                "Convert that to keys, or put it on a null",
            );
        }
        match bat.real_time == owner.real_time {
            true => Ok(()),
            false => refuse("is not on the same clock as the ball", "Turn \"real_time\" off"),
        }
    }
}
