//! How long a bake takes, from the shot to the bytes of a `.glb`.

use criterion::{Criterion, criterion_group, criterion_main};
use serde_json::{Value, json};
use trundle::{ExportOptions, Shot};

/// The first example, stretched to 240 frames: a ball, a camera that looks at it, and a banking plane.
fn small_shot() -> Shot {
    fn stretch(value: &mut Value, is_time: bool) {
        match value {
            Value::Number(frame) if is_time => *value = json!(frame.as_f64().unwrap() * 240.0 / 144.0),
            Value::Array(items) => items.iter_mut().for_each(|item| stretch(item, is_time)),
            Value::Object(fields) => {
                fields.iter_mut().for_each(|(name, field)| stretch(field, name.starts_with("frame")))
            }
            _ => {}
        }
    }
    let mut shot: Value = serde_json::from_str(include_str!("../examples/curve.trundle.json")).unwrap();
    stretch(&mut shot, false);
    assert_eq!(shot["frames"][1], 240.0);
    Shot::from_json(&shot.to_string()).unwrap()
}

fn small(criterion: &mut Criterion) {
    let (shot, options) = (small_shot(), ExportOptions::default());
    criterion.bench_function("240 frames, 3 objects: bake", |bencher| bencher.iter(|| trundle::bake(&shot).unwrap()));
    criterion.bench_function("240 frames, 3 objects: bake and build a glb", |bencher| {
        bencher.iter(|| trundle::bake(&shot).unwrap().measure(&options).unwrap());
    });
}

/// Sixteen balls that wander for 2,400 frames, with a key every two seconds. `nudge` moves one key.
fn crowd(nudge: f64) -> Shot {
    let key = |ball: u32, frame: u32| {
        let (phase, time) = (f64::from(ball), f64::from(frame));
        let x = 6.0 * libm::sin(time / 71.0 + phase) + if (ball, frame) == (7, 1200) { nudge } else { 0.0 };
        json!({"frame": frame, "position": [x, 0.5, 6.0 * libm::cos(time / 53.0 + 2.0 * phase)]})
    };
    let ball = |ball: u32| {
        let keys: Value = (0..=2400).step_by(48).map(|frame| key(ball, frame)).collect();
        json!({"name": format!("Ball {ball}"), "body": {"type": "ball"}, "path": [{"type": "keys", "keys": keys}]})
    };
    let shot = json!({"version": 1, "fps": 24, "frames": [0, 2400], "objects": (0..16).map(ball).collect::<Value>()});
    Shot::from_json(&shot.to_string()).unwrap()
}

fn large(criterion: &mut Criterion) {
    let (shot, edited, options) = (crowd(0.0), crowd(0.1), ExportOptions::default());
    let earlier = trundle::bake(&shot).unwrap();
    criterion.bench_function("2,400 frames, 16 balls: bake", |bencher| bencher.iter(|| trundle::bake(&shot).unwrap()));
    criterion.bench_function("2,400 frames, 16 balls: move one key", |bencher| {
        bencher.iter(|| earlier.update(&edited).unwrap())
    });
    criterion.bench_function("2,400 frames, 16 balls: bake and build a glb", |bencher| {
        bencher.iter(|| trundle::bake(&shot).unwrap().measure(&options).unwrap());
    });
}

criterion_group!(benches, small, large);
criterion_main!(benches);
