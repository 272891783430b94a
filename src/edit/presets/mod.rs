//! Ready-made props and sets, at their real sizes. Each is an ordinary set, made of the general shapes.

mod hinged;
mod props;
mod structures;

use super::naming::{free_name, free_name_for_copies};
use super::scenery;
use crate::error::{Error, Result};
use crate::names::suggest;
use crate::shot::{Color, Corner, Piece, RoundSize, Set, SetShape, Shot};
use glam::DVec3;

#[cfg(feature = "editor")]
pub(crate) use structures::tank;

/// Something that [`add_preset`](super::add_preset) adds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Preset {
    /// A prop that is 48 mm high, and falls along X.
    Domino,
    /// A prop that is 381 mm high and weighs 1.585 kg, with its centre of gravity 147 mm up.
    BowlingPin,
    /// Ten such pins, numbered as a bowler who looks along +X numbers them.
    PinRack,
    /// A prop of 215 by 102.5 by 65 mm.
    Brick,
    /// An empty food tin, as a prop.
    Can,
    /// A hinged channel for a marble, which is 40 cm long.
    Seesaw,
    /// A pinball flipper, which springs back when it is struck.
    Flipper,
    /// A garden gate that swings either way, and closes itself.
    Gate,
    /// A wheel of six paddles, which turns freely.
    PaddleWheel,
    /// A bar that dips when it is struck.
    SprungBar,
    /// A hollow drum with vanes, which lies along Z. Its front is met, and not seen.
    Drum,
    /// A floor with a rim.
    Tray,
    /// A plate with round holes.
    Plate,
    /// A wall along a curve.
    Wall,
    /// An upright board of pegs. Its front is met, and not seen.
    PegBoard,
    /// A football goal with its nets, open towards +Z.
    Goal,
    /// A basketball hoop, with its board and its pole. The origin is under the ring.
    Hoop,
    /// A baseball bat, standing on its knob.
    Bat,
    /// A raised putting green, with its cup at the origin.
    Green,
}

impl Preset {
    /// Every one.
    pub const ALL: [Self; 19] = [
        Self::Domino,
        Self::BowlingPin,
        Self::PinRack,
        Self::Brick,
        Self::Can,
        Self::Seesaw,
        Self::Flipper,
        Self::Gate,
        Self::PaddleWheel,
        Self::SprungBar,
        Self::Drum,
        Self::Tray,
        Self::Plate,
        Self::Wall,
        Self::PegBoard,
        Self::Goal,
        Self::Hoop,
        Self::Bat,
        Self::Green,
    ];

    /// What people call it.
    pub const fn label(self) -> &'static str {
        self.command().split_at("Add ".len()).1
    }

    /// What the editor calls adding it.
    pub(crate) const fn command(self) -> &'static str {
        match self {
            Self::Domino => "Add Domino",
            Self::BowlingPin => "Add Bowling Pin",
            Self::PinRack => "Add Pin Rack",
            Self::Brick => "Add Brick",
            Self::Can => "Add Can",
            Self::Seesaw => "Add Seesaw",
            Self::Flipper => "Add Flipper",
            Self::Gate => "Add Gate",
            Self::PaddleWheel => "Add Paddle Wheel",
            Self::SprungBar => "Add Sprung Bar",
            Self::Drum => "Add Drum",
            Self::Tray => "Add Tray",
            Self::Plate => "Add Plate",
            Self::Wall => "Add Wall",
            Self::PegBoard => "Add Peg Board",
            Self::Goal => "Add Goal",
            Self::Hoop => "Add Hoop",
            Self::Bat => "Add Bat",
            Self::Green => "Add Green",
        }
    }

    /// Whether it has a mass. Those that do come first.
    pub const fn is_prop(self) -> bool {
        (self as u8) < Self::Drum as u8
    }

    /// Its set, at the origin.
    pub fn set(self) -> Set {
        let set = match self {
            Self::Domino => props::domino(),
            Self::BowlingPin => props::pin(),
            Self::PinRack => props::rack(),
            Self::Brick => props::brick(),
            Self::Can => props::can(),
            Self::Seesaw => hinged::seesaw(),
            Self::Flipper => hinged::flipper(),
            Self::Gate => hinged::gate(),
            Self::PaddleWheel => hinged::paddle_wheel(),
            Self::SprungBar => hinged::sprung_bar(),
            Self::Drum => structures::drum(),
            Self::Tray => structures::tray(),
            Self::Plate => structures::plate(),
            Self::Wall => structures::wall(),
            Self::PegBoard => structures::peg_board(),
            Self::Goal => structures::goal(),
            Self::Hoop => structures::hoop(),
            Self::Bat => structures::bat(),
            Self::Green => structures::green(),
        };
        let name = if matches!(self, Self::BowlingPin | Self::PinRack) { "Pin" } else { self.label() };
        Set { name: name.to_owned(), ..set }
    }
}

/// From its label, in small letters and with `_` for a space, as in `"pin_rack"`.
impl std::str::FromStr for Preset {
    type Err = Error;

    fn from_str(word: &str) -> Result<Self> {
        let words = Self::ALL.map(|preset| preset.label().to_lowercase().replace(' ', "_"));
        let unknown = || {
            Error::new(format!("there is no preset \"{word:.60}\""))
                .with_remedy(suggest(word, words.iter().map(String::as_str)))
        };
        words.iter().position(|own| own == word).map(|place| Self::ALL[place]).ok_or_else(unknown)
    }
}

/// Adds a preset that stands on `position`, and gives its name.
pub(crate) fn add(shot: &mut Shot, preset: Preset, position: DVec3) -> String {
    place(shot, preset.set(), position)
}

/// The same for any set. Its name is changed if that is taken.
pub(crate) fn place(shot: &mut Shot, set: Set, position: DVec3) -> String {
    let (name, position) = (
        if set.copies.is_some() { free_name_for_copies(shot, &set.name, None) } else { free_name(shot, &set.name) },
        (DVec3::from(set.position) + position).to_array().map(super::path::tidy),
    );
    let set = Set { name: name.clone(), position, ..set };
    scenery::add(shot, set);
    name
}

fn color(code: u32) -> Option<Color> {
    let [_, red, green, blue] = code.to_be_bytes();
    Some(Color([red, green, blue]))
}

fn set(shape: SetShape, code: u32) -> Set {
    Set { shape, color: color(code), ..Set::default() }
}

fn cylinder(radius: f64, height: f64) -> SetShape {
    SetShape::Cylinder(RoundSize::new(radius, height))
}

fn corners<const N: usize>(points: [[f64; 2]; N], round: f64) -> [Corner; N] {
    points.map(|at| Corner::new(at, round))
}

impl Piece {
    fn turned(self, angles: [f64; 3]) -> Self {
        Self { angles, ..self }
    }

    fn painted(self, code: u32) -> Self {
        Self { color: color(code), ..self }
    }

    fn only_seen(self) -> Self {
        Self { solid: false, ..self }
    }

    fn only_met(self) -> Self {
        Self { visible: false, ..self }
    }

    fn repeated(self, count: u32, offset: [f64; 3], layout: Option<crate::shot::Layout>) -> Self {
        Self { copies: Some(crate::shot::Copies { offset, layout, ..crate::shot::Copies::new(count) }), ..self }
    }
}
