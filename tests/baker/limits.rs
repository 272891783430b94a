//! Input past a limit is refused, in words that name the limit, before any of the work is done.

use crate::support::*;
use serde_json::{Value, json};

fn still(index: usize) -> Value {
    with(plane(&[keys("step", &[(0.0, [0.0; 3])])]), json!({"name": index.to_string()}))
}

fn stills(count: usize) -> Vec<Value> {
    (0..count).map(still).collect()
}

#[test]
fn a_shot_that_is_too_big_is_refused() {
    assert_refused(&shot(10_000_001, &stills(1)), &["frames", "ten million"]);
    assert_refused(&shot(9_000_000, &stills(6)), &["limit of 50 million"]);
    assert_refused(&shot(1, &stills(20_001)), &["objects", "20000"]);
    assert_refused(&shot(1, &[with(still(0), json!({"ground": vec!["floor"; 1001]}))]), &["ground", "1000"]);
    assert_refused(&shot(1, &[plane(&vec![json!({"type": "ballistic"}); 10_001])]), &["path", "10000"]);
}

/// A runner on a straight line, and `count` rigs that each follow the one before, a metre behind.
fn chain(count: usize, space: &str) -> Value {
    let runner = with(still(0), json!({"path": [keys("linear", &[(0.0, [0.0; 3]), (24.0, [0.0, 0.0, 2.0])])]}));
    let rig = |index: usize| {
        let follow = json!({"type": "follow", "target": (index - 1).to_string(), "offset": [0, 0, -1], "space": space});
        with(still(index), json!({"path": [follow]}))
    };
    shot(24, &std::iter::once(runner).chain((1..=count).map(rig)).collect::<Vec<_>>())
}

#[test]
fn a_chain_of_rigs_works_up_to_its_limit() {
    for (count, space) in [(199, "world"), (199, "heading")] {
        let last = bake(&chain(count, space)).object(&count.to_string()).unwrap().pose(12.0);
        assert_near(last.position, [0.0, 0.0, 1.0 - count as f64], 1e-9);
        assert_refused(&chain(count + 1, space), &["chain of rigs", "lag"]);
    }
    // Evaluated link by link, this would overflow the stack.
    assert_refused(&chain(5000, "world"), &["chain of rigs"]);
}

#[test]
fn a_file_that_is_too_big_is_not_read() {
    let scratch = Scratch::new();
    for (file, gigabytes, arguments) in [
        ("a.trundle.json", 1, "bake a.trundle.json -o out.csv"),
        ("a.csv", 3, "diff a.csv a.csv"),
        ("a.glb", 5, "check a.glb"),
    ] {
        // Sparse, so it takes no room.
        std::fs::File::create(scratch.path(file)).unwrap().set_len(gigabytes << 30).unwrap();
        let message = scratch.run(arguments, 2).err;
        assert!(message.contains(file) && message.contains("limit"), "{message}");
    }
}

/// A ball of `radius` that goes along `segment`, with a box 1 m high as its ground.
fn over_a_box(radius: f64, segment: Value, stick: bool) -> Value {
    let ball = with(ball(radius, &[segment]), json!({"ground": {"set": "Box"}, "stick": stick}));
    with(shot(24_000, &[ball]), json!({"sets": [{"name": "Box", "box": [2, 1, 200]}]}))
}

#[test]
fn a_small_ground_is_found_on_a_very_long_way() {
    let line = keys("linear", &[(0.0, [-1e5, 1.25, 0.0]), (24_000.0, [1.9e6, 1.25, 0.0])]);
    for stick in [false, true] {
        // It crosses the box on frame 1200, where 0.2 m on a radius of 0.25 m is 0.8 radians.
        let bake = bake(&over_a_box(0.25, line.clone(), stick));
        let turned = apart(rotation(&bake, 1200.0), rotation(&bake, 1200.0024));
        assert!((turned - 0.8).abs() < 1e-6, "{turned}");
    }
}

#[test]
fn a_ball_that_crosses_too_much_ground_is_refused() {
    let places: Vec<_> = (0..200).map(|key| (f64::from(key), [0.0, 1.01, f64::from(key % 2 * 200 - 100)])).collect();
    for stick in [false, true] {
        assert_refused(&over_a_box(0.01, keys("linear", &places), stick), &["too far", "limit by frame 10"]);
    }
}

#[test]
fn many_objects_past_a_limit_report_that_limit() {
    let spinner = |index: usize| {
        with(
            ball(1e-6, &[keys("linear", &[(0.0, [0.0; 3]), (24.0, [9.0, 0.0, 0.0])])]),
            json!({"name": index.to_string()}),
        )
    };
    assert_refused(&shot(24, &(0..50).map(spinner).collect::<Vec<_>>()), &["too fast", "in metres"]);
}

#[test]
fn a_fast_ball_on_the_floor_finds_a_far_set() {
    // With no friction, it takes 1,000 s to reach the box's side, and comes back as fast.
    let throw = json!({"type": "ballistic", "from": [-1e7 - 1.25, 0.25, 0], "velocity": [1e4, 0, 0], "restitution": 1, "friction": 0, "rolling_friction": 0});
    let mut shot = with(over_a_box(0.25, throw, false), json!({"frames": [0, 24_024]}));
    shot["objects"][0]["ground"] = json!(["floor", {"set": "Box"}]);
    shot["objects"][0]["orient"] = json!({"type": "keys", "keys": [{"frame": 0, "rotation": [0, 0, 0, 1]}]});
    assert_near(position(&bake(&shot), 24_024.0), [-1e4 - 1.25, 0.25, 0.0], 1e-3);
}
