//! Scenery.

use super::check::{SIZES, direction, no_more_than, numbers, within};
use super::color::Color;
use super::copies::Copies;
use super::fields::{Field, FileUse, fields};
use super::import::ClipChoice;
use super::keys::PerAxis;
use super::orient::Orient;
use super::path::Segment;
use super::prop::Hinge;
use super::saved_set::SavedSet;
use super::set_shapes::{Funnel, RoundSize, SetShape, Stairs, Track};
use super::surface::Surface;
use super::visible::Visible;
use crate::error::{Error, Locate, Result};
use crate::limits;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// A piece of scenery.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(try_from = "SavedSet", into = "SavedSet")]
#[non_exhaustive]
pub struct Set {
    /// Unique in the shot.
    pub name: String,
    /// What it is.
    pub shape: SetShape,
    /// The scene of its file to show, by its name or as `#` and its index. By default, the one that the file opens on.
    pub scene: Option<String>,
    /// The clips of that file to play. With `None`, its first, if it has any.
    pub clip: Option<ClipChoice>,
    /// Whether those clips keep the file's frame numbers. By default their time 0 is the shot's first frame.
    pub own_frames: bool,
    /// Nodes of that file to leave out, with all that is under them.
    pub without: Vec<String>,
    /// Whether a thrown ball takes a run of gentle creases in a file for a curve, and crosses them with no bump. The
    /// round built-in sets are always smooth.
    pub smooth: bool,
    /// Whether it is a part of [`Ground::All`](super::Ground::All). An object can name it as ground either way.
    pub solid: bool,
    /// What it is like to hit and to roll on.
    pub surface: Surface,
    /// What differs for some nodes of its file, by their names. Each is a node with all that is under it, and the
    /// innermost wins.
    pub parts: BTreeMap<String, SetPart>,
    /// The object that carries it, and in whose space it is placed.
    pub parent: Option<String>,
    /// Where its origin is, before it is turned about its pivot.
    pub position: [f64; 3],
    /// A quaternion: x, y, z, w.
    pub rotation: Option<[f64; 4]>,
    /// Segments in time order, in place of `position`. It cannot be thrown, or play pool.
    pub path: Vec<Segment>,
    /// How it turns, in place of `rotation`.
    pub orient: Option<Orient>,
    /// The point, in its own space, that stays put as it turns.
    pub pivot: [f64; 3],
    /// One factor, or one for each of its own axes.
    pub scale: PerAxis<f64>,
    /// In kilograms. It makes the set a prop, which falls, is pushed and pushes.
    pub mass: Option<f64>,
    /// A prop's, in its own space. By default, where an even density puts it.
    pub centre_of_gravity: Option<[f64; 3]>,
    /// An axle that a prop turns on.
    pub hinge: Option<Hinge>,
    /// The frame on which a prop is let go, unless it is hit sooner. By default the shot's first.
    pub frame: Option<f64>,
    /// Many of it, which take its place.
    pub copies: Option<Copies>,
    /// The frame before which it is neither seen nor met. By default it is there all along.
    pub appears: Option<f64>,
    /// The name of its original, once copies are spread.
    pub(crate) copy_of: Option<std::sync::Arc<str>>,
    /// The colour of a built-in set.
    pub color: Option<Color>,
    /// Whether it is seen in pictures and exports. It is met either way.
    pub visible: Visible,
    /// Whether the editor's viewport leaves it out. Exports and playblasts still have it.
    pub hidden: bool,
    /// Whether the editor keeps it from being picked in the viewport, moved or deleted.
    pub locked: bool,
}

/// A solid set with no name: a box of a metre each way.
impl Default for Set {
    fn default() -> Self {
        Self {
            name: String::new(),
            shape: SetShape::Cuboid([1.0; 3]),
            scene: None,
            clip: None,
            own_frames: false,
            without: Vec::new(),
            smooth: false,
            solid: true,
            surface: Surface::PLAIN,
            parts: BTreeMap::new(),
            parent: None,
            position: [0.0; 3],
            rotation: None,
            path: Vec::new(),
            orient: None,
            pivot: [0.0; 3],
            scale: PerAxis::default(),
            mass: None,
            centre_of_gravity: None,
            hinge: None,
            frame: None,
            copies: None,
            appears: None,
            copy_of: None,
            color: None,
            visible: Visible::default(),
            hidden: false,
            locked: false,
        }
    }
}

/// What differs for one node of a set's file, and for all that is under it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct SetPart {
    /// It takes the place of the surface of the set, or of a part that this one is under.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub surface: Option<Surface>,
}

fields!(Set, |set, within| {
    let Set { shape, parent, path, orient, visible, copies, .. } = set;
    let file = if let SetShape::File(file) = shape { Some(Field::File(FileUse::Model, file)) } else { None };
    let mut fields: Vec<_> = file.into_iter().chain(IntoIterator::into_iter(parent).map(Field::Parent)).collect();
    fields.extend(IntoIterator::into_iter(path).flat_map(within));
    fields.extend(IntoIterator::into_iter(orient).flat_map(within));
    fields.push(Field::Visible(visible));
    fields.extend(IntoIterator::into_iter(copies).flat_map(within));
    fields
});

impl Set {
    pub(crate) const DEFAULT_COLOR: Color = Color([0x9A, 0xA0, 0xAA]);

    /// A solid set of this shape, at the origin.
    pub fn new(name: impl Into<String>, shape: SetShape) -> Self {
        Self { name: name.into(), shape, ..Self::default() }
    }

    /// Scenery from a glTF file. It plays the file's first clip, and is not `smooth`.
    pub fn from_file(name: impl Into<String>, file: impl Into<String>) -> Self {
        Self::new(name, SetShape::File(file.into()))
    }

    /// A box with these sizes along X, Y and Z, standing on the origin.
    pub fn cuboid(name: impl Into<String>, size: [f64; 3]) -> Self {
        Self::new(name, SetShape::Cuboid(size))
    }

    /// A wedge with these sizes, standing on the origin. It is high at -X.
    pub fn ramp(name: impl Into<String>, size: [f64; 3]) -> Self {
        Self::new(name, SetShape::Ramp(size))
    }

    /// A house with these sizes, standing on the origin.
    pub fn house(name: impl Into<String>, size: [f64; 3]) -> Self {
        Self::new(name, SetShape::House(size))
    }

    /// Stairs, standing on the origin. They are high at -X.
    pub fn stairs(name: impl Into<String>, stairs: Stairs) -> Self {
        Self::new(name, SetShape::Stairs(stairs))
    }

    /// A cylinder, standing on the origin.
    pub fn cylinder(name: impl Into<String>, size: RoundSize) -> Self {
        Self::new(name, SetShape::Cylinder(size))
    }

    /// A bowl, standing on the origin.
    pub fn bowl(name: impl Into<String>, size: RoundSize) -> Self {
        Self::new(name, SetShape::Bowl(size))
    }

    /// A cup, standing on the origin.
    pub fn cup(name: impl Into<String>, size: RoundSize) -> Self {
        Self::new(name, SetShape::Cup(size))
    }

    /// A funnel, with the end of its spout on the origin.
    pub fn funnel(name: impl Into<String>, funnel: Funnel) -> Self {
        Self::new(name, SetShape::Funnel(funnel))
    }

    /// A track.
    pub fn track(name: impl Into<String>, track: Track) -> Self {
        Self::new(name, SetShape::Track(track))
    }

    /// Each node of its file that has a surface of its own, by name.
    pub fn part_surfaces(&self) -> impl Iterator<Item = (&str, Surface)> {
        self.parts.iter().filter_map(|(node, part)| Some((node.as_str(), part.surface?)))
    }

    pub(crate) fn scale_factors(&self) -> [f64; 3] {
        [0, 1, 2].map(|axis| self.scale.get(axis).unwrap_or(1.0))
    }

    /// Whether the two differ at most in when they are seen.
    pub(crate) fn bakes_like(&self, other: &Self) -> bool {
        self == other || *self == Self { visible: self.visible.clone(), ..other.clone() }
    }

    pub(crate) fn validate(&self) -> Result<()> {
        self.shape.validate()?;
        if self.shape.file().is_none() && self.scene.is_some() {
            return Err(Error::new("only a set from a file has scenes").with_remedy("Remove it").at("scene"));
        }
        ClipChoice::validate(self.clip.as_ref())?;
        self.surface.validate().at("surface")?;
        self.visible.validate().at("visible")?;
        self.validate_parts().at("parts")?;
        self.validate_prop()?;
        self.appears.map_or(Ok(()), super::check::number).at("appears")?;
        numbers(&self.position).at("position")?;
        numbers(&self.pivot).at("pivot")?;
        self.rotation.map_or(Ok(()), |rotation| direction(&rotation, "No rotation is [0, 0, 0, 1]")).at("rotation")?;
        self.scale_factors().iter().try_for_each(|factor| within(*factor, SIZES)).at("scale")
    }

    fn validate_parts(&self) -> Result<()> {
        if self.shape.file().is_none() && !self.parts.is_empty() {
            let error = Error::new("only a set from a file has parts");
            return Err(error.with_remedy("Remove them, and give the whole set a \"surface\""));
        }
        no_more_than(&vec![(); self.parts.len()], limits::OBJECTS, "parts")?;
        self.part_surfaces().try_for_each(|(node, surface)| surface.validate().at("surface").at(node))
    }
}
