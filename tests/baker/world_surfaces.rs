//! Surfaces, against closed forms.

use crate::scene::Scene;
use crate::support::*;
use crate::world::{loose, world};
use serde_json::{Value, json};
use trundle::Bake;

/// The speed after the first impact of a ball that falls 0.8 m, with a restitution of 0.5.
fn rebound(shot: impl Fn(Value) -> Value, top: f64) -> f64 {
    let bake = bake(&shot(loose("Ball", 0.1, [0.0, top + 0.9, 0.0], json!({"restitution": 0.5}))));
    bake.impacts()[0].velocity_after.y
}

fn landing_speed() -> f64 {
    (2.0 * GRAVITY * 0.8).sqrt()
}

#[test]
fn the_floor_a_set_and_an_object_each_bounce_and_kick() {
    for (surface, restitution, kick) in [
        (json!({}), 0.5, 0.0),
        (json!({"bounce": 0}), 0.0, 0.0),
        (json!({"bounce": 1.5}), 0.75, 0.0),
        (json!({"bounce": 9}), 1.0, 0.0),
        (json!({"kick": 1.5}), 0.5, 1.5),
        (json!({"bounce": 0, "kick": 1.5}), 0.0, 1.5),
    ] {
        let set = json!({"name": "Drum", "cylinder": {"radius": 1, "height": 1}, "surface": surface});
        let keyed =
            with(ball(0.5, &[keys("linear", &[(0.0, [0.0, 0.5, 0.0])])]), json!({"name": "Post", "surface": surface}));
        for speed in [
            rebound(|ball| with(world(24, &[], &[ball]), json!({"floor": surface})), 0.0),
            rebound(|ball| world(24, std::slice::from_ref(&set), &[ball]), 1.0),
            rebound(|ball| world(24, &[], &[ball, keyed.clone()]), 1.0),
        ] {
            assert_close(speed, restitution * landing_speed() + kick, 1e-4);
        }
    }
}

/// A ball that is sent along X at 3 m/s, over the floor and over a box with this surface.
fn bowled(surface: &Value, fields: Value) -> [Bake; 2] {
    let ball = |y: f64| loose("Ball", 0.1, [0.0, y, 0.0], with(json!({"velocity": [3, 0, 0]}), fields.clone()));
    let lane = json!({"name": "Lane", "box": [99, 1, 1], "surface": surface});
    [bake(&with(world(96, &[], &[ball(0.1)]), json!({"floor": surface}))), bake(&world(96, &[lane], &[ball(1.1)]))]
}

#[test]
fn grip_sets_how_long_a_ball_skids() {
    for grip in [0.25, 1.0, 3.0] {
        // It slows at mu g until it rolls, at five sevenths of its speed.
        let skid = 2.0 / 7.0 * 3.0 / (0.2 * grip * GRAVITY);
        for bake in bowled(&json!({"grip": grip}), json!({"friction": 0.2, "rolling_friction": 0})) {
            assert_close(position(&bake, 96.0).x, 3.0 * (6.0 * skid + 5.0 * (4.0 - skid)) / 7.0, 1e-5);
        }
    }
    for bake in bowled(&json!({"grip": 0, "brake": 0}), json!({})) {
        assert_close(position(&bake, 96.0).x, 12.0, 1e-6);
        assert_turned(rotation(&bake, 96.0), rotation(&bake, 0.0), 1e-9);
    }
}

#[test]
fn brake_sets_how_far_a_ball_rolls() {
    for brake in [2.0, 5.0] {
        for bake in bowled(&json!({"brake": brake}), json!({"spin": [0, 0, -30], "rolling_friction": 0.05})) {
            assert_close(position(&bake, 96.0).x, 9.0 / (2.0 * 0.05 * brake * GRAVITY), 1e-4);
        }
    }
}

/// Floors that are 30 m apart along X, from 0: "Green", "Bunker", and under that "Rake" and "Bridge".
fn course(scratch: &Scratch, parts: Value) -> Value {
    let mut scene = Scene::new();
    scene.floor(json!({"name": "Green"}));
    let children =
        [("Rake", 30), ("Bridge", 60)].map(|(name, x)| scene.floor(json!({"name": name, "translation": [x, 0, 0]})));
    scene.floor(json!({"name": "Bunker", "translation": [30, 0, 0], "children": children}));
    json!({"name": "Course", "file": scene.save(scratch), "surface": {"bounce": 1.6}, "parts": parts})
}

#[test]
fn a_part_replaces_the_surface_of_its_set_and_the_innermost_wins() {
    let scratch = Scratch::new();
    let set = course(&scratch, json!({"Bunker": {"surface": {"bounce": 0.4}}, "Bridge": {"surface": {}}}));
    for (x, restitution) in [(0.0, 0.8), (30.0, 0.2), (60.0, 0.2), (90.0, 0.5)] {
        let set = with(set.clone(), json!({"position": [1.0 - x, 1, 3]}));
        let speed = rebound(|ball| world(24, std::slice::from_ref(&set), &[ball]), 1.0);
        assert_close(speed, restitution * landing_speed(), 1e-4);
    }
}

#[test]
fn a_part_that_the_file_lacks_is_refused_with_the_likely_name() {
    let scratch = Scratch::new();
    let set = course(&scratch, json!({"Bunkr": {"surface": {"brake": 10}}}));
    assert_refused(
        &world(24, &[set], &[loose("Ball", 0.1, [0.0, 1.0, 0.0], json!({}))]),
        &["parts", "Bunkr", "Bunker"],
    );
}

#[test]
fn a_patch_that_is_flush_with_a_set_is_felt() {
    let table = json!({"name": "Table", "box": [6, 0.1, 2]});
    let sand = json!({"name": "Sand", "box": [2, 0.02, 1], "position": [1.2, 0.08, 0], "surface": {"brake": 10}});
    let fields = json!({"velocity": [1, 0, 0], "spin": [0, 0, -10], "rolling_friction": 0.02, "friction": 1});
    let bake = bake(&world(48, &[table, sand], &[loose("Ball", 0.1, [0.0, 0.2, 0.0], fields)]));
    let square_at_edge = 1.0 - 2.0 * 0.02 * GRAVITY * 0.2;
    assert_close(crate::world::place(&bake, "Ball", 48.0).x, 0.2 + square_at_edge / (2.0 * 0.2 * GRAVITY), 1e-4);
}
