//! Builds shots, bakes them and runs the binary.

use serde_json::{Value, json};
use std::path::{Path, PathBuf};
use std::process::Command;
use trundle::glam::{DQuat, DVec3};
use trundle::{Bake, Shot};

/// A shot at 24 fps, from frame 0.
pub fn shot(last_frame: u32, objects: &[Value]) -> Value {
    json!({"version": 1, "fps": 24, "frames": [0, last_frame], "objects": objects})
}

/// An object named "Ball".
pub fn ball(radius: f64, path: &[Value]) -> Value {
    json!({"name": "Ball", "body": {"type": "ball", "radius": radius}, "path": path})
}

/// An object named "Plane".
pub fn plane(path: &[Value]) -> Value {
    json!({"name": "Plane", "body": {"type": "plane"}, "path": path})
}

/// A keys segment whose spans all have one interpolation.
pub fn keys(interpolation: &str, places: &[(f64, [f64; 3])]) -> Value {
    let key = |(frame, position): &(f64, [f64; 3])| json!({"frame": frame, "position": position, "interpolation": interpolation});
    json!({"type": "keys", "keys": places.iter().map(key).collect::<Value>()})
}

/// `base` with `fields` added, or replaced.
pub fn with(mut base: Value, fields: Value) -> Value {
    for (name, field) in fields.as_object().unwrap() {
        base[name] = field.clone();
    }
    base
}

pub fn try_bake(shot: &Value) -> trundle::Result<Bake> {
    trundle::bake(&Shot::from_json(&format!("{shot:#}"))?)
}

#[track_caller]
pub fn bake(shot: &Value) -> Bake {
    try_bake(shot).unwrap_or_else(|error| panic!("{error}\n{shot}"))
}

/// Checks that a shot is refused with a message that has all these words.
#[track_caller]
pub fn assert_refused(shot: &Value, words: &[&str]) {
    let message = try_bake(shot).expect_err("the shot should be refused").to_string();
    assert!(words.iter().all(|word| message.contains(word)), "{words:?} are not all in: {message}");
}

/// The first object's position on a frame.
pub fn position(bake: &Bake, frame: f64) -> DVec3 {
    bake.objects().next().unwrap().pose(frame).position
}

/// The first object's rotation on a frame.
pub fn rotation(bake: &Bake, frame: f64) -> DQuat {
    bake.objects().next().unwrap().pose(frame).rotation
}

/// Radians between two rotations, accurate when they are close.
pub fn apart(a: DQuat, b: DQuat) -> f64 {
    let between = a.normalize() * b.normalize().conjugate();
    2.0 * between.xyz().length().atan2(between.w.abs())
}

#[track_caller]
pub fn assert_near(found: DVec3, expected: impl Into<DVec3>, within: f64) {
    let expected = expected.into();
    assert!(found.distance(expected) <= within, "{found} is {:e} from {expected}", found.distance(expected));
}

#[track_caller]
pub fn assert_turned(found: DQuat, expected: DQuat, within: f64) {
    assert!(apart(found, expected) <= within, "{found} is {:e} rad from {expected}", apart(found, expected));
}

/// `count` even steps from `first` to `last`, both included.
pub fn steps(first: f64, last: f64, count: u32) -> impl Iterator<Item = f64> + Clone {
    (0..=count).map(move |step| first + (last - first) * f64::from(step) / f64::from(count))
}

/// Settings for property tests that give the same cases on every run.
pub fn seeded(cases: u32) -> proptest::test_runner::Config {
    let rng_seed = proptest::test_runner::RngSeed::Fixed(1);
    proptest::test_runner::Config { cases, rng_seed, failure_persistence: None, ..Default::default() }
}

/// A seeded linear congruential generator, with Knuth's multiplier.
pub struct Dice(u64);

impl Dice {
    pub fn new(seed: usize) -> Self {
        Self((seed as u64).wrapping_mul(0x9E37_79B9_7F4A_7C15))
    }

    pub fn within(&mut self, low: f64, high: f64) -> f64 {
        self.0 = self.0.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        low + (high - low) * (self.0 >> 11) as f64 / (1_u64 << 53) as f64
    }

    pub fn pick<T: Copy>(&mut self, options: &[T]) -> T {
        options[self.within(0.0, options.len() as f64) as usize]
    }

    pub fn point(&mut self, low: [f64; 3], high: [f64; 3]) -> [f64; 3] {
        [0, 1, 2].map(|axis| self.within(low[axis], high[axis]))
    }
}

/// The example shots, each with its name.
pub fn examples() -> Vec<(String, PathBuf)> {
    let files =
        Path::new(env!("CARGO_MANIFEST_DIR")).join("examples").read_dir().unwrap().map(|entry| entry.unwrap().path());
    files
        .filter_map(|path| Some((path.file_name()?.to_str()?.strip_suffix(".trundle.json")?.to_owned(), path)))
        .collect()
}

/// A folder that is removed afterwards, in which to run the binary.
pub struct Scratch(tempfile::TempDir);

/// What a run of the binary printed.
pub struct Printed {
    pub out: String,
    pub err: String,
}

impl Scratch {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) -> PathBuf {
        std::fs::write(self.path(name), content).unwrap();
        self.path(name)
    }

    pub fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }

    /// Runs the binary in this folder with arguments that are separated by spaces, and checks its exit status.
    #[track_caller]
    pub fn run(&self, arguments: &str, status: i32) -> Printed {
        let mut command = Command::new(env!("CARGO_BIN_EXE_trundle"));
        let output = command.args(arguments.split_whitespace()).current_dir(self.0.path()).output().unwrap();
        let [out, err] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        assert_eq!(output.status.code(), Some(status), "trundle {arguments}\n{out}{err}");
        Printed { out, err }
    }
}

pub const GRAVITY: f64 = 9.81;

/// A ball that collides, and is thrown on frame 0 with these fields.
pub fn thrown(name: &str, radius: f64, from: [f64; 3], fields: Value) -> Value {
    let throw = with(json!({"type": "ballistic", "frame": 0, "from": from}), fields);
    with(ball(radius, &[throw]), json!({"name": name, "collide": true}))
}

/// A shot with one set, named "Set", which is the only ground of each of its objects.
pub fn on_set(last_frame: u32, set: Value, objects: &[Value]) -> Value {
    let objects: Vec<Value> = objects.iter().map(|it| with(it.clone(), json!({"ground": {"set": "Set"}}))).collect();
    with(shot(last_frame, &objects), json!({"sets": [with(set, json!({"name": "Set"}))]}))
}

/// A ball's energy for each kilogram, with `inertia` as its share of m r².
pub fn energy(ball: &trundle::BakedObject, frame: f64, inertia: f64) -> f64 {
    let rim = ball.spin(frame) * ball.radius(frame);
    GRAVITY * ball.pose(frame).position.y
        + (ball.velocity(frame).length_squared() + inertia * rim.length_squared()) / 2.0
}

#[track_caller]
pub fn assert_close(found: f64, expected: f64, within: f64) {
    assert!((found - expected).abs() <= within, "{found} is {:e} from {expected}", found - expected);
}

/// The fastest that the bottom of a ball moves over a level floor, in metres per second, from its poses alone.
pub fn worst_slide(bake: &Bake, name: &str, radius: f64) -> f64 {
    let (ball, [first, last]) = (bake.object(name).unwrap(), bake.frames());
    let slide = |frame: f64| {
        let [from, to] = [frame, frame + 1e-3].map(|frame| ball.pose(frame));
        let bottom = DVec3::NEG_Y * radius;
        let moved = to.position + to.rotation * (from.rotation.inverse() * bottom) - from.position - bottom;
        moved.with_y(0.0).length() * bake.fps() / 1e-3
    };
    steps(first + 0.1, last - 0.1, 97).map(slide).fold(0.0, f64::max)
}

/// A shot of the present version at 24 fps, from frame 0.
pub fn staged(last_frame: u32, sets: &[Value], objects: &[Value]) -> Value {
    with(shot(last_frame, objects), json!({"version": 2, "sets": sets}))
}

/// A preset's set, as a shot file has it.
pub fn preset(preset: trundle::edit::Preset, fields: Value) -> Value {
    with(serde_json::to_value(preset.set()).unwrap(), fields)
}

/// A thrown ball of this `mass`.
pub fn weighing(mut ball: Value, mass: f64) -> Value {
    ball["body"]["mass"] = mass.into();
    ball
}

/// The angle between a set's own up and the world's, in degrees.
pub fn lean(bake: &Bake, set: &str, frame: f64) -> f64 {
    (bake.set_pose(set, frame).unwrap().rotation * DVec3::Y).angle_between(DVec3::Y).to_degrees()
}

/// Every pose on every frame, as a CSV has them.
pub fn rows(bake: &Bake) -> String {
    let mut bytes = Vec::new();
    bake.export_to(&mut bytes, trundle::ExportFormat::Csv, &Default::default()).unwrap();
    String::from_utf8(bytes).unwrap()
}
