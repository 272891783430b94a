//! A 16-ball break at 8 m/s, on a seven-foot table, until every ball is at rest.

use criterion::{Criterion, criterion_group, criterion_main};
use serde_json::{Value, json};
use std::hint::black_box;
use trundle::Shot;

const RADIUS: f64 = 0.028575;
const SIZE: [f64; 2] = [1.9812, 0.9906];

/// A break is chaotic, so each `variant` has other small gaps in its rack.
fn racked(variant: u32, last_frame: u32) -> Shot {
    let pitch = 2.002 * RADIUS;
    let spots = (0..5).flat_map(|row| (0..=row).map(move |place| (f64::from(row), f64::from(place))));
    let rack = spots.zip(15 * variant..).map(|((row, place), count)| {
        let (sin, cos) = libm::sincos(2.4 * f64::from(count * count % 97));
        let loose = 0.0009 * RADIUS;
        [SIZE[0] / 4.0 + row * pitch * 0.75_f64.sqrt() + loose * cos, (place - row / 2.0) * pitch + loose * sin]
    });
    let ball = |(number, at): (usize, [f64; 2])| {
        let path = json!([{"type": "pool", "table": "Table", "at": at}]);
        json!({"name": format!("Ball {number}"), "body": {"type": "ball", "radius": RADIUS}, "path": path})
    };
    let objects: Value = [[-SIZE[0] / 4.0, 0.1]].into_iter().chain(rack).enumerate().map(ball).collect();
    let heading = libm::atan2(0.1, SIZE[0] / 2.0).to_degrees();
    let shots = json!([{"frame": 0, "ball": "Ball 0", "speed": 8, "heading": heading}]);
    let tables = json!([{"name": "Table", "size": SIZE, "shots": shots}]);
    let shot = json!({"version": 1, "fps": 24, "frames": [0, last_frame], "tables": tables, "objects": objects});
    Shot::from_json(&shot.to_string()).unwrap()
}

fn a_break(criterion: &mut Criterion) {
    // A table is always solved to rest, but rotations are integrated only over the shot's frames.
    for (name, last_frame) in [("break/solved", 0), ("break/solved and rolled", 480)] {
        let shots: Vec<Shot> = (0..9).map(|variant| racked(variant, last_frame)).collect();
        let mut turns = shots.iter().cycle();
        criterion
            .bench_function(name, |bencher| bencher.iter(|| trundle::bake(black_box(turns.next().unwrap())).unwrap()));
    }
}

criterion_group!(benches, a_break);
criterion_main!(benches);
