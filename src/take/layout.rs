//! What the reader and the writer of a take's file agree on. `docs/freeze.md` gives the whole format.

pub(super) const MAGIC: &[u8; 12] = b"trundle-take";
pub(super) const VERSION: u32 = 1;

/// The bits of a piece's first byte. The lowest two are its degree.
pub(super) mod piece {
    pub const DEGREE: u8 = 3;
    /// It does not start where the piece before has got to.
    pub const HAS_BASE: u8 = 4;
    pub const DOUBLE_PRECISION: u8 = 8;
}

/// The bits of an object's flags.
pub(super) mod object {
    pub const HAS_RUBBER: u8 = 1;
    pub const IS_POTTED: u8 = 2;
    pub const HAS_FOOTING: u8 = 4;
}

/// The bits of an event's flags.
pub(super) mod event {
    pub const HAS_NORMAL: u8 = 1;
    pub const IS_POT: u8 = 2;
}

/// The 64-bit FNV-1a hash.
pub(crate) fn checksum(bytes: &[u8]) -> u64 {
    bytes.iter().fold(0xcbf2_9ce4_8422_2325, |hash, byte| (hash ^ u64::from(*byte)).wrapping_mul(0x100_0000_01b3))
}
