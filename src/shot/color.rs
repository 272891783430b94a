//! A colour, and those that objects are given.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// An sRGB colour, as "#rrggbb".
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(try_from = "String", into = "String")]
#[schemars(extend("pattern" = "^#[0-9a-fA-F]{6}$"))]
pub struct Color(pub [u8; 3]);

impl Color {
    pub(crate) const PALETTE: [Self; 8] = [
        Self([0xE8, 0x6A, 0x3C]),
        Self([0x3F, 0xB8, 0xAF]),
        Self([0xB5, 0x8C, 0xF0]),
        Self([0xE8, 0x6F, 0xA8]),
        Self([0xA8, 0xC9, 0x4A]),
        Self([0x6C, 0xB8, 0xE0]),
        Self([0xC9, 0x9A, 0x6B]),
        Self([0x8A, 0x93, 0xE8]),
    ];

    /// Of the cue ball, and of balls 1 to 8. The 8 is painted black, and has this grey for its trail and its icon.
    pub(crate) const POOL: [Self; 9] = [
        Self([0xF6, 0xF1, 0xE1]),
        Self([0xF4, 0xBE, 0x1C]),
        Self([0x1F, 0x56, 0xC4]),
        Self([0xD8, 0x2A, 0x26]),
        Self([0x6A, 0x36, 0xA4]),
        Self([0xF2, 0x76, 0x1E]),
        Self([0x14, 0x96, 0x48]),
        Self([0x8E, 0x26, 0x2C]),
        Self([0x70, 0x72, 0x7A]),
    ];

    /// A stripe has the colour of the solid that is 8 below it.
    pub(crate) fn of_pool_ball(number: u8) -> Self {
        Self::POOL[usize::from(if number > 8 { (number - 9) % 7 + 1 } else { number })]
    }
}

impl TryFrom<String> for Color {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        text.strip_prefix('#')
            .filter(|digits| digits.len() == 6 && digits.bytes().all(|digit| digit.is_ascii_hexdigit()))
            .and_then(|digits| u32::from_str_radix(digits, 16).ok())
            .map(|packed| Self([(packed >> 16) as u8, (packed >> 8) as u8, packed as u8]))
            .ok_or_else(|| format!("\"{text}\" is not a colour such as \"#e86a3c\""))
    }
}

impl From<Color> for String {
    fn from(Color([r, g, b]): Color) -> Self {
        format!("#{r:02x}{g:02x}{b:02x}")
    }
}
