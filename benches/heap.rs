//! How long a heap takes to bake, beside edits that first matter in its last fifth.

use serde_json::{Value, json};
use std::time::Instant;
use trundle::{Bake, Shot};

const FRAMES: u32 = 240;

fn dropped(name: String, from: [f64; 3], frame: u32) -> Value {
    let throw = json!({"type": "ballistic", "frame": frame, "from": from, "restitution": 0.45, "friction": 0.3});
    json!({"name": name, "body": {"type": "ball", "radius": 0.05}, "path": [throw]})
}

/// Two hundred balls fall into a cup, in which a paddle goes to and fro.
fn stirred_heap() -> Value {
    let key = |turn: u32| {
        let place = [0.2 - 0.4 * f64::from(turn % 2), 0.06, 0.0];
        json!({"frame": 24 * turn, "position": place, "interpolation": "linear"})
    };
    let keys: Vec<Value> = (0..=FRAMES / 24).map(key).collect();
    let hand = json!({"name": "Hand", "body": {"type": "empty"}, "path": [{"type": "keys", "keys": keys}]});
    let ball = |number: u32| {
        let [x, y, z] = [number % 5, number / 25, number / 5 % 5].map(|cell| 0.12 * f64::from(cell));
        dropped(format!("Ball {number}"), [x - 0.24 + y / 50.0, y + 0.5, z - 0.24 - y / 70.0], 0)
    };
    json!({"version": 2, "fps": 24, "frames": [0, FRAMES],
        "sets": [{"name": "Cup", "cup": {"radius": 0.7, "height": 0.8}},
                 {"name": "Paddle", "parent": "Hand", "box": [0.04, 0.2, 0.3]}],
        "objects": std::iter::once(hand).chain((0..200).map(ball)).collect::<Vec<_>>()})
}

/// The median of seven runs, in seconds.
fn seconds(work: impl Fn() -> Bake) -> f64 {
    let mut runs = [(); 7].map(|()| {
        let start = Instant::now();
        std::hint::black_box(work());
        start.elapsed().as_secs_f64()
    });
    runs.sort_by(f64::total_cmp);
    runs[3]
}

fn main() {
    let open = |json: &Value| Shot::from_json(&json.to_string()).unwrap();
    let (mut moved, mut added) = (stirred_heap(), stirred_heap());
    moved["objects"][0]["path"][0]["keys"][9]["position"][2] = json!(0.1);
    added["objects"].as_array_mut().unwrap().push(dropped("Late".to_owned(), [0.0, 2.0, 0.0], FRAMES * 4 / 5));

    let shot = open(&stirred_heap());
    let (earlier, whole) = (trundle::bake(&shot).unwrap(), seconds(|| trundle::bake(&shot).unwrap()));
    println!("A whole bake: {whole:.3} s");
    for (edit, json) in [("A late key is moved", moved), ("A late ball is added", added)] {
        let edited = open(&json);
        let (update, fresh) =
            (seconds(|| earlier.update(&edited).unwrap()), seconds(|| trundle::bake(&edited).unwrap()));
        println!("{edit}: {update:.3} s, which is {:.2} of a whole bake", update / fresh);
    }
}
