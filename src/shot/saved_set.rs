//! The saved form of a set, which leaves out what is usual for a file and for a built-in shape.

use super::check::{SIZES, bounded};
use super::color::Color;
use super::copies::Copies;
use super::defaults::is_default;
use super::import::ClipChoice;
use super::keys::PerAxis;
use super::orient::Orient;
use super::outlines::{Extrusion, Lathe, Net};
use super::path::Segment;
use super::pieces::Piece;
use super::prop::Hinge;
use super::set::{Set, SetPart};
use super::set_shapes::{Funnel, RoundSize, SetShape, Stairs, Track};
use super::surface::Surface;
use super::visible::Visible;
use crate::error::{Error, Result};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// How a set's first clip is saved. Unlike any other index, it is no fault in a file that has no clips.
pub(super) const FIRST_CLIP: ClipChoice = ClipChoice::Index(0);
const ALL_CLIPS: ClipChoice = ClipChoice::Plays(true);

/// A piece of scenery. It has one of `file`, `box`, `ramp`, `house`, `stairs`, `cylinder`, `bowl`, `cup`, `funnel`,
/// `track`, `lathe`, `extrusion`, `net` and `pieces`.
#[derive(Default, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(rename = "Set")]
pub(crate) struct SavedSet {
    /// Unique in the shot.
    #[schemars(length(min = 1, max = crate::limits::NAME))]
    pub(super) name: String,
    /// A glTF file, relative to the shot.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) file: Option<String>,
    /// The scene of that file to show, by its name or as `#` and its index. By default, the one that the file opens on.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) scene: Option<String>,
    /// The clips of that file to play. By default, all that play together.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) clip: Option<ClipChoice>,
    /// Whether those clips keep the file's frame numbers. By default their time 0 is the shot's first frame.
    #[serde(default, skip_serializing_if = "is_default")]
    pub(super) own_frames: bool,
    /// Nodes of that file to leave out, with all that is under them.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(super) without: Vec<String>,
    /// The sizes of a box along X, Y and Z. Its origin is the middle of its base.
    #[serde(rename = "box", default, skip_serializing_if = "Option::is_none")]
    #[schemars(transform = bounded(SIZES))]
    pub(super) cuboid: Option<[f64; 3]>,
    /// The sizes of a wedge that is high at -X and falls to nothing at +X. Its origin is the middle of its base.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schemars(transform = bounded(SIZES))]
    pub(super) ramp: Option<[f64; 3]>,
    /// The sizes of a house, whose ridge runs along Z and whose door is at +Z. Its origin is the middle of its base.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schemars(transform = bounded(SIZES))]
    pub(super) house: Option<[f64; 3]>,
    /// A flight of stairs.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) stairs: Option<Stairs>,
    /// An upright, solid cylinder.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) cylinder: Option<RoundSize>,
    /// A bowl, which is half a ball if its height is its radius.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) bowl: Option<RoundSize>,
    /// A cup with a flat floor.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) cup: Option<RoundSize>,
    /// A funnel.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) funnel: Option<Funnel>,
    /// A channel, a tube or rails along a curve.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) track: Option<Track>,
    /// A profile that is turned about the Y axis.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) lathe: Option<Lathe>,
    /// An outline on the ground that is raised to a height, with any round holes.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) extrusion: Option<Extrusion>,
    /// A sheet that yields, and stops a ball softly.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) net: Option<Net>,
    /// Several shapes, which move as one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) pieces: Option<Vec<Piece>>,
    /// Whether a thrown ball takes a run of gentle creases in a file for a curve, and crosses them with no bump. By
    /// default it does. The round built-in sets are always smooth.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) smooth: Option<bool>,
    /// Whether it is ground for the objects whose ground is "all". By default it is.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) solid: Option<bool>,
    /// What it is like to hit and to roll on.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) surface: Option<Surface>,
    /// What differs for some nodes of its file, by their names. Each is a node with all that is under it, and the
    /// innermost wins.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) parts: Option<BTreeMap<String, SetPart>>,
    /// The object that carries it, and in whose space it is placed.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) parent: Option<String>,
    /// Where its origin is, before it is turned about its pivot.
    #[serde(default, skip_serializing_if = "is_default")]
    pub(super) position: [f64; 3],
    /// A quaternion: x, y, z, w.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) rotation: Option<[f64; 4]>,
    /// Segments in time order, in place of `position`. It cannot be thrown, or play pool.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(super) path: Vec<Segment>,
    /// How it turns, in place of `rotation`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) orient: Option<Orient>,
    /// The point, in its own space, that stays put as it turns.
    #[serde(default, skip_serializing_if = "is_default")]
    pub(super) pivot: [f64; 3],
    /// One factor, or one for each of its own axes.
    #[serde(default, skip_serializing_if = "is_default")]
    #[schemars(transform = bounded(SIZES))]
    pub(super) scale: PerAxis<f64>,
    /// In kilograms. It makes the set a prop, which falls, is pushed and pushes.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schemars(transform = bounded(Set::MASSES))]
    pub(super) mass: Option<f64>,
    /// A prop's, in its own space. By default, where an even density puts it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) centre_of_gravity: Option<[f64; 3]>,
    /// An axle that a prop turns on.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) hinge: Option<Hinge>,
    /// The frame on which a prop is let go, unless it is hit sooner. By default the shot's first.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) frame: Option<f64>,
    /// Many of it, which take its place.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) copies: Option<Copies>,
    /// The frame before which it is neither seen nor met. By default it is there all along.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) appears: Option<f64>,
    /// The colour of a built-in set.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) color: Option<Color>,
    /// Whether it is seen in pictures and exports. It is met either way.
    #[serde(default, skip_serializing_if = "is_default")]
    pub(super) visible: Visible,
    /// Whether the editor's viewport leaves it out. Exports and playblasts still have it.
    #[serde(default, skip_serializing_if = "is_default")]
    pub(super) hidden: bool,
    /// Whether the editor keeps it from being picked in the viewport, moved or deleted.
    #[serde(default, skip_serializing_if = "is_default")]
    pub(super) locked: bool,
}

impl SavedSet {
    /// With no field left out whose default depends on another.
    pub fn in_full(set: Set) -> Self {
        let clip = set.clip.or(set.shape.file().is_some().then_some(FIRST_CLIP));
        Self {
            name: set.name,
            scene: set.scene,
            clip,
            own_frames: set.own_frames,
            without: set.without,
            smooth: Some(set.smooth),
            solid: Some(set.solid),
            surface: Some(set.surface),
            parts: Some(set.parts),
            parent: set.parent,
            position: set.position,
            rotation: set.rotation,
            path: set.path,
            orient: set.orient,
            pivot: set.pivot,
            scale: set.scale,
            mass: set.mass,
            centre_of_gravity: set.centre_of_gravity,
            hinge: set.hinge,
            frame: set.frame,
            copies: set.copies,
            appears: set.appears,
            color: set.color,
            visible: set.visible,
            hidden: set.hidden,
            locked: set.locked,
            ..Self::of_shape(set.shape)
        }
    }

    fn of_shape(shape: SetShape) -> Self {
        let mut saved = Self::default();
        match shape {
            SetShape::File(file) => saved.file = Some(file),
            SetShape::Cuboid(size) => saved.cuboid = Some(size),
            SetShape::Ramp(size) => saved.ramp = Some(size),
            SetShape::House(size) => saved.house = Some(size),
            SetShape::Stairs(stairs) => saved.stairs = Some(stairs),
            SetShape::Cylinder(size) => saved.cylinder = Some(size),
            SetShape::Bowl(size) => saved.bowl = Some(size),
            SetShape::Cup(size) => saved.cup = Some(size),
            SetShape::Funnel(funnel) => saved.funnel = Some(funnel),
            SetShape::Track(track) => saved.track = Some(track),
            SetShape::Lathe(lathe) => saved.lathe = Some(lathe),
            SetShape::Extrusion(extrusion) => saved.extrusion = Some(extrusion),
            SetShape::Net(net) => saved.net = Some(net),
            SetShape::Pieces(pieces) => saved.pieces = Some(pieces),
        }
        saved
    }

    /// A file has a field for each shape, and must give just one of them.
    fn take_shape(&mut self) -> Result<SetShape> {
        let given = [
            self.file.take().map(SetShape::File),
            self.cuboid.take().map(SetShape::Cuboid),
            self.ramp.take().map(SetShape::Ramp),
            self.house.take().map(SetShape::House),
            self.stairs.take().map(SetShape::Stairs),
            self.cylinder.take().map(SetShape::Cylinder),
            self.bowl.take().map(SetShape::Bowl),
            self.cup.take().map(SetShape::Cup),
            self.funnel.take().map(SetShape::Funnel),
            self.track.take().map(SetShape::Track),
            self.lathe.take().map(SetShape::Lathe),
            self.extrusion.take().map(SetShape::Extrusion),
            self.net.take().map(SetShape::Net),
            self.pieces.take().map(SetShape::Pieces),
        ];
        let mut shapes = given.into_iter().flatten();
        shapes.next().filter(|_| shapes.next().is_none()).ok_or_else(|| {
            let remedy = "Give it one of \"file\", \"box\", \"ramp\", \"house\", \"stairs\", \"cylinder\", \"bowl\", \
                          \"cup\", \"funnel\", \"track\", \"lathe\", \"extrusion\", \"net\" and \"pieces\"";
            Error::new("it must be one thing").with_remedy(remedy).of(&self.name)
        })
    }
}

impl From<Set> for SavedSet {
    fn from(set: Set) -> Self {
        let has_file = set.shape.file().is_some();
        let full = Self::in_full(set);
        Self {
            clip: full.clip.filter(|clip| !(has_file && *clip == ALL_CLIPS)),
            smooth: full.smooth.filter(|smooth| *smooth != has_file),
            solid: full.solid.filter(|solid| !solid),
            surface: full.surface.filter(|surface| !is_default(surface)),
            parts: full.parts.filter(|parts| !parts.is_empty()),
            ..full
        }
    }
}

impl TryFrom<SavedSet> for Set {
    type Error = Error;

    fn try_from(mut saved: SavedSet) -> Result<Self> {
        let shape = saved.take_shape()?;
        let has_file = shape.file().is_some();
        let clip = match has_file {
            true => Some(saved.clip.unwrap_or(ALL_CLIPS)).filter(|clip| *clip != FIRST_CLIP),
            false => saved.clip,
        };
        Ok(Self {
            name: saved.name,
            shape,
            scene: saved.scene,
            clip,
            own_frames: saved.own_frames,
            without: saved.without,
            smooth: saved.smooth.unwrap_or(has_file),
            solid: saved.solid.unwrap_or(true),
            surface: saved.surface.unwrap_or_default(),
            parts: saved.parts.unwrap_or_default(),
            parent: saved.parent,
            position: saved.position,
            rotation: saved.rotation,
            path: saved.path,
            orient: saved.orient,
            pivot: saved.pivot,
            scale: saved.scale,
            mass: saved.mass,
            centre_of_gravity: saved.centre_of_gravity,
            hinge: saved.hinge,
            frame: saved.frame,
            copies: saved.copies,
            appears: saved.appears,
            copy_of: None,
            color: saved.color,
            visible: saved.visible,
            hidden: saved.hidden,
            locked: saved.locked,
        })
    }
}
