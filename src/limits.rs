//! The limits on size and work, past which input is refused. `docs/limits.md` lists them for users.

/// A build for fuzzing gets less, so that an input which is still slow shows work that no limit bounds.
const fn work(limit: usize) -> usize {
    if cfg!(fuzzing) { limit / 200 } else { limit }
}

pub(crate) const MEGABYTE: u64 = 1 << 20;
pub(crate) const SHOT_BYTES: u64 = 256 * MEGABYTE;
/// A CSV or a chan.
pub(crate) const TABLE_BYTES: u64 = 2048 * MEGABYTE;
/// With its buffers.
pub(crate) const GLTF_BYTES: u64 = 4096 * MEGABYTE;

/// In one range.
pub(crate) const FRAMES: f64 = work(10_000_000) as f64;
/// Objects times frames. A `.glb` of this many is already over a gigabyte.
pub(crate) const POSES: f64 = work(50_000_000) as f64;
/// In a shot or a CSV. A shot may have as many sets, and as many tables.
pub(crate) const OBJECTS: usize = 10_000;
/// In one path.
pub(crate) const SEGMENTS: usize = 10_000;
/// Of one object.
pub(crate) const GROUNDS: usize = 1_000;
/// Keys or points in one list.
pub(crate) const ENTRIES: usize = 1_000_000;
/// In characters.
pub(crate) const NAME: usize = 1_000;
/// Counting laps.
pub(crate) const POINTS_PASSED: f64 = work(2_000_000) as f64;
/// In degrees, back and forth.
pub(crate) const ORBIT: f64 = work(10_000_000) as f64;
/// In metres, and metres per second: of any motion, whatever gave it. An `f32` holds the square of this.
pub(crate) const REACH: f64 = 1e18;
/// Paths that are read to find one place on a rig.
pub(crate) const RIG_EFFORT: usize = 200;

/// Of one throw or lagging rig, and the legs of all the balls on one table. A break has a few hundred.
pub(crate) const EVENTS: usize = work(1_000_000);
/// That one ball's roll may take, beyond a few for each piece of its path.
pub(crate) const ROLL_STEPS: usize = work(4_000_000);
/// How far one ball goes near the meshes of its ground, in its own widths or in 2 cm if that is more.
pub(crate) const WIDTHS_CROSSED: usize = work(1_000_000);
/// Of one object's heading or lean.
pub(crate) const HEADINGS: usize = work(4_000_000);
/// That the motion of all a shot's objects may fill.
pub(crate) const BAKE_BYTES: usize = work(2048 << 20);
/// Objects that work until they reach a limit, before the rest are given up.
pub(crate) const OVERRUNS: usize = 4;
/// Times that balls are put on one table.
pub(crate) const POOL_STAYS: usize = 1_000;
/// On one table.
pub(crate) const POOL_SHOTS: usize = 10_000;

/// In the clips of a glTF that play together, and between the frames of an export.
pub(crate) const KEYS: usize = work(100_000_000);
/// In a clip that is rolled or checked.
pub(crate) const CLIP_FRAMES: f64 = work(2_000_000) as f64;
/// A glTF's vertices and triangles together, counting each use of a mesh.
pub(crate) const ELEMENTS: usize = work(200_000_000);
pub(crate) const SHAPES: usize = work(2_000_000);
/// Of one node.
pub(crate) const ANCESTORS: usize = 1_000;
/// In an image that is to be shown.
pub(crate) const PIXELS: usize = work(1 << 27);
