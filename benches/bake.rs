//! How long a bake takes, from the shot to the bytes of a `.glb`.

mod crowd;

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

fn large(criterion: &mut Criterion) {
    let mut json = crowd::crowd(16, 2400);
    let shot = Shot::from_json(&json.to_string()).unwrap();
    json["objects"][7]["path"][0]["keys"][25]["position"][0] = json!(1.0);
    let (edited, options) = (Shot::from_json(&json.to_string()).unwrap(), ExportOptions::default());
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
