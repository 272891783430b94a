//! The limits on size and work, past which input is refused. `docs/limits.md` lists them for users.

/// A build for fuzzing gets smaller limits, so that an input which is still slow points to work that has none.
const fn work(limit: usize) -> usize {
    if cfg!(fuzzing) { limit / 200 } else { limit }
}

pub(crate) const MEGABYTE: u64 = 1 << 20;
/// The size of a shot file.
pub(crate) const SHOT_BYTES: u64 = 256 * MEGABYTE;
/// The size of a CSV or a chan file.
pub(crate) const TABLE_BYTES: u64 = 2048 * MEGABYTE;
/// The size of a ball's texture or logo.
pub(crate) const IMAGE_BYTES: u64 = 512 * MEGABYTE;
/// The size of a frozen take's file.
pub(crate) const TAKE_BYTES: u64 = 1024 * MEGABYTE;
/// The curves, impacts and names in a take. So many fill most of the memory that a bake may have.
pub(crate) const TAKE_ITEMS: usize = work(16_000_000);
/// The size of any number in a take: a thousand times the farthest coordinate that a shot may have.
pub(crate) const TAKE_REACH: f64 = 1e12;
/// The size of a glTF file and its buffers together.
pub(crate) const GLTF_BYTES: u64 = 4096 * MEGABYTE;

/// Frames in one range.
pub(crate) const FRAMES: f64 = work(10_000_000) as f64;
/// Objects times frames. A `.glb` of this many is already over a gigabyte.
pub(crate) const POSES: f64 = work(50_000_000) as f64;
/// Objects in a shot or a CSV. A shot may have as many sets, and as many tables.
pub(crate) const OBJECTS: usize = 20_000;
/// Round built-in sets, houses, points of tracks and hundreds of stairs in one shot. Each is a few thousand triangles.
pub(crate) const CURVED_PIECES: usize = work(4_000);
/// The pieces of all a shot's sets, counting each copy, and the corners and holes of their outlines.
pub(crate) const PIECES: usize = work(400_000);
/// Keys, points and corners in all the copies of one thing.
pub(crate) const COPIED_ENTRIES: usize = work(4_000_000);
/// Corners of one outline, or its holes.
pub(crate) const CORNERS: usize = 10_000;
/// Posts under one track.
pub(crate) const POSTS: usize = 1_000;
/// Nets in a shot. Each that is hit has a mesh that ripples.
pub(crate) const NETS: usize = 256;
/// Ticks for which a net ripples, which make an hour.
pub(crate) const NET_TICKS: f64 = work(864_000) as f64;
/// Segments in one path.
pub(crate) const SEGMENTS: usize = 10_000;
/// Entries in one object's list of ground.
pub(crate) const GROUNDS: usize = 1_000;
/// Keys of a shot's warp.
pub(crate) const WARP_KEYS: usize = work(20_000);
/// Cuts in a shot. It may have as many markers.
pub(crate) const CUTS: usize = work(10_000);
/// Keys or points in one list.
pub(crate) const ENTRIES: usize = 1_000_000;
/// The length of a name, in characters.
pub(crate) const NAME: usize = 1_000;
/// Spline points that an object passes. Each lap of a closed spline counts them again, and so does each turn
/// of a cycle its points or keys.
pub(crate) const POINTS_PASSED: f64 = work(2_000_000) as f64;
/// The degrees that an orbit turns through, adding up both directions.
pub(crate) const ORBIT: f64 = work(10_000_000) as f64;
/// Any position or speed, in metres and metres per second. An `f32` can still hold the square of this.
pub(crate) const REACH: f64 = 1e18;
/// Parents above one object. Each is read for its position and for its rotation, so the work can double at each.
pub(crate) const PARENTS: usize = 16;
/// Rigs with no lag in one chain. All of them are read to find one position of the last.
pub(crate) const RIG_LINKS: usize = 199;

/// Steps of one throw or lagging rig, or legs of all the balls on one table. A break has a few hundred.
pub(crate) const EVENTS: usize = work(1_000_000);
/// Steps of all the thrown balls that can meet each other. One in a crowd counts as a quarter, and so do eight queries of
/// a triangle or another piece of a collider.
pub(crate) const BALL_STEPS: usize = work(40_000_000);
/// States of balls that one bake keeps, for the next to go on from.
pub(crate) const SAVED_STATES: usize = 40_000;
/// The speed of a launch that is searched for, in metres a second, and its spin in radians a second.
pub(crate) const LAUNCH: f64 = 1e5;
/// Pins on one throw.
pub(crate) const PINS: usize = 256;
/// Steps of a throw's route, and impacts of one throw that can be nudged.
pub(crate) const DIRECTED_IMPACTS: usize = 256;
/// Steps of all the tries in one search for a launch or a stroke.
pub(crate) const SEARCH_STEPS: usize = work(3_000_000);
/// Cushions in a bank or a kick, and balls that pass a blow on.
pub(crate) const ROUTE: usize = 5;
/// Integration steps for one ball's roll, beyond a few for each piece of its path.
pub(crate) const ROLL_STEPS: usize = work(4_000_000);
/// How far one ball goes near the meshes of its ground, in its own widths or in 2 cm if that is more.
pub(crate) const WIDTHS_CROSSED: usize = work(1_000_000);
/// Samples of one object's heading or lean.
pub(crate) const HEADINGS: usize = work(4_000_000);
/// Memory for the motion of all a shot's objects.
pub(crate) const BAKE_BYTES: usize = work(2048 << 20);
/// How many objects may run into a limit before the bake stops trying the rest.
pub(crate) const OVERRUNS: usize = 4;
/// Times that balls are put on one table.
pub(crate) const POOL_STAYS: usize = 1_000;
/// Shots played on one table.
pub(crate) const POOL_SHOTS: usize = 10_000;

/// Keys in the clips of a glTF that play together, or between the frames of an export.
pub(crate) const KEYS: usize = work(100_000_000);
/// Objects that move, times sampled frames, in a scene that another program is playing.
pub(crate) const SCENE_PLACINGS: usize = work(10_000_000);
/// Triangles of ground that changes shape in such a scene, counting those that are near a ball on each frame.
pub(crate) const SCENE_PATCHES: usize = work(30_000_000);
/// Frames in a glTF clip that is rolled or checked.
pub(crate) const CLIP_FRAMES: f64 = work(2_000_000) as f64;
/// A glTF's vertices and triangles together, counting each use of a mesh.
pub(crate) const ELEMENTS: usize = work(200_000_000);
/// A glTF's meshes, counting each use.
pub(crate) const SHAPES: usize = work(2_000_000);
/// Sets of four joints that one vertex of a glTF follows.
pub(crate) const JOINT_SETS: usize = 64;
/// The depth of a glTF node in its hierarchy.
pub(crate) const ANCESTORS: usize = 1_000;
/// Pixels in an image that is to be shown.
pub(crate) const PIXELS: usize = work(1 << 27);

/// Frames for which a first segment has cycled before the shot. At a very high rate, a few seconds are many turns.
pub(crate) const LEAD_IN: f64 = work(8192) as f64;
/// Variations in one fan.
#[cfg(feature = "editor")]
pub(crate) const VARIATIONS: usize = 1_200;
/// Rounds of one bake, where throws and what moves with them change each other. Each gets at least one more impact right.
pub(crate) const BAKE_ROUNDS: usize = 24;
