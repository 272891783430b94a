//! Keyed things that push thrown balls, leave them, or crush them.

use crate::scene::{Scene, assert_says};
use crate::support::*;
use crate::world::{finished, loose, place, world};
use serde_json::{Value, json};
use trundle::glam::dvec3;

/// A box named "Slab" on a null with this path, and some balls.
fn with_slab(last_frame: u32, size: [f64; 3], path: Value, balls: &[Value]) -> Value {
    let null = json!({"name": "Null", "body": {"type": "empty"}, "path": [path]});
    world(last_frame, &[json!({"name": "Slab", "box": size, "parent": "Null"})], &[balls, &[null]].concat())
}

#[test]
fn a_paddle_with_weighted_handles_keeps_every_ball_ahead_of_it() {
    let ball = |at: u32| {
        let from = [0.1 * f64::from(at) + 0.35, 0.02, 0.1 * f64::from(at) - 1.15];
        loose(&format!("Ball{at}"), 0.02, from, json!({}))
    };
    let balls: Vec<Value> = (0..24).map(ball).collect();
    for [out, into] in [[0.05, 0.05], [0.7, 0.7], [0.95, 0.95], [1.0, 0.1], [0.1, 1.0]] {
        let mut swing = keys("smooth", &[(2.0, [0.0; 3]), (20.0, [3.0, 0.0, 0.0])]);
        (swing["keys"][0]["out_weight"], swing["keys"][1]["in_weight"]) = (json!(out), json!(into));
        let bake = finished(&with_slab(22, [0.01, 50.0, 4.0], swing, &balls));
        for frame in steps(0.0, 22.0, 220) {
            let face = place(&bake, "Null", frame).x + 0.005;
            let behind = bake.objects().take(24).filter(|it| it.pose(frame).position.x < face + 0.0194).count();
            assert_eq!(behind, 0, "with weights {out} and {into}, on frame {frame}");
        }
    }
}

#[test]
fn a_paddle_on_twos_pushes_as_one_that_moves_evenly() {
    let places: Vec<_> = steps(0.0, 48.0, 24).map(|frame| (frame, [frame / 48.0, 0.0, 0.0])).collect();
    let puck = loose("Ball", 0.1, [0.33, 0.1, 0.0], json!({"restitution": 0.5, "friction": 0, "rolling_friction": 0}));
    let bake = bake(&with_slab(48, [0.06, 0.5, 1.0], keys("step", &places), &[puck]));
    // At 0.5 m/s it crosses the gap of 0.2 m in 0.4 s, and sends the ball off half as fast again.
    assert_near(position(&bake, 48.0), [0.33 + 0.75 * 1.6, 0.1, 0.0], 1e-5);
    assert_eq!(bake.warnings().iter().find(|it| it.contains("\"Ball\"")), None);
}

#[test]
fn a_cut_across_a_ball_does_not_strike_it() {
    let cut = keys("step", &[(0.0, [-1.0, 0.0, 0.0]), (10.0, [1.0, 0.0, 0.0])]);
    let bake = bake(&with_slab(24, [0.1, 1.0, 1.0], cut, &[loose("Ball", 0.1, [0.0, 0.1, 0.0], json!({}))]));
    assert_near(position(&bake, 24.0), [0.0, 0.1, 0.0], 1e-9);
}

#[test]
fn what_rests_on_a_shelf_falls_from_the_moment_that_it_is_cut_away() {
    let cut = keys("step", &[(0.0, [0.0, 3.0, 0.0]), (48.0, [9.0, 3.0, 0.0])]);
    // One ball, a stack and a crowd are each solved in their own way.
    for (wide, high) in [(1, 1), (1, 2), (8, 1)] {
        let start = |at: u32| dvec3(0.2 * f64::from(at / high), 3.2 + 0.2 * f64::from(at % high), 0.0);
        let balls: Vec<_> =
            (0..wide * high).map(|at| loose(&format!("Ball{at}"), 0.1, start(at).into(), json!({}))).collect();
        let bake = bake(&with_slab(60, [4.0, 0.1, 1.0], cut.clone(), &balls));
        for (ball, at) in bake.objects().zip(0..wide * high) {
            assert_near(ball.pose(48.0).position, start(at), 1e-3);
            assert_near(ball.pose(60.0).position, start(at) - dvec3(0.0, GRAVITY / 8.0, 0.0), 2e-3);
        }
    }
}

#[test]
fn a_ball_falls_when_a_node_of_a_file_steps_away() {
    let (scratch, mut scene) = (Scratch::new(), Scene::new());
    let node = scene.floor(json!({}));
    let leaves = [(0.0, [0.0, 3.0, 0.0]), (2.0, [50.0, 3.0, 0.0])];
    scene.animate(0, node, "translation", &leaves)["interpolation"] = json!("STEP");
    let set = json!({"name": "Trap", "file": scene.save(&scratch)});
    let bake = bake(&world(60, &[set], &[loose("Ball", 0.1, [1.0, 3.1, 2.0], json!({}))]));
    assert_near(position(&bake, 60.0), [1.0, 3.1 - GRAVITY / 8.0, 2.0], 1e-4);
}

#[test]
fn a_keyed_ball_that_rolls_into_two_small_ones_finishes() {
    let roller = with(
        ball(0.3, &[keys("linear", &[(0.0, [-1.0, 0.3, 0.0]), (48.0, [1.0, 0.3, 0.0])])]),
        json!({"name": "Roller"}),
    );
    for aside in [0.0, 0.01] {
        let small = [("Near", 0.0), ("Far", 0.11)].map(|(name, x)| loose(name, 0.05, [x, 0.05, aside], json!({})));
        let bake = finished(&world(48, &[], &[&small[..], std::slice::from_ref(&roller)].concat()));
        for name in ["Near", "Far"] {
            let is_warned = bake.warnings().iter().any(|it| it.starts_with(&format!("\"{name}\" has no room")));
            for frame in steps(0.0, 48.0, 192) {
                let centre = place(&bake, name, frame);
                let is_clear = centre.y > 0.0485 && centre.distance(place(&bake, "Roller", frame)) > 0.3485;
                assert!(centre.y > 0.0 && (is_clear || is_warned), "{name} is at {centre} on frame {frame}");
            }
        }
    }
}

/// Its underside comes down on to a ball's top on frame 40, to its centre on 50, and is clear again on 60.
fn press(last_frame: u32) -> Value {
    let stroke = keys("linear", &[(0.0, [0.0, 0.6, 0.0]), (50.0, [0.0, 0.1, 0.0]), (100.0, [0.0, 0.6, 0.0])]);
    with_slab(last_frame, [20.0, 1.0, 20.0], stroke, &[loose("Ball", 0.1, [0.0, 0.1, 0.0], json!({}))])
}

#[test]
fn a_ball_with_no_room_overlaps_with_a_warning_of_the_frames() {
    let bake = finished(&press(96));
    let [warning] = &bake.warnings()[..] else { panic!("{:?}", bake.warnings()) };
    assert_says(warning, &["\"Ball\"", "Slab"]);
    let frames: Vec<f64> = warning.split([' ', '.']).filter_map(|word| word.parse().ok()).collect();
    assert_close(frames[0], 40.0, 1.0);
    assert_close(frames[1], 60.0, 1.0);
    assert_near(position(&bake, 96.0), [0.0, 0.1, 0.0], 1e-3);
}

#[test]
fn a_crush_after_the_last_frame_is_not_mentioned() {
    assert_eq!(finished(&press(39)).warnings(), [""; 0]);
}

#[test]
fn a_ball_that_can_be_squeezed_out_is() {
    let stroke = keys("linear", &[(0.0, [0.0, 0.4, 0.0]), (24.0, [0.0; 3])]);
    let pip = loose("Ball", 0.1, [0.56, 0.1, 0.0], json!({"friction": 0.1}));
    let bake = finished(&with_slab(30, [1.0; 3], stroke, &[pip]));
    assert_eq!(bake.warnings(), [""; 0]);
    assert!(position(&bake, 24.0).x > 0.599 && position(&bake, 24.0).y > 0.099);
}

/// A ball is rolled at a goalkeeper, who watches it.
fn watched_by(body: Value, sets: &[Value]) -> Value {
    let keeper = json!({"name": "Keeper", "body": body, "orient": {"type": "look_at", "target": "Ball"},
        "path": [keys("linear", &[(0.0, [2.0, 0.1, 0.0])])]});
    let fields = json!({"velocity": [4, 0, 0], "friction": 0, "rolling_friction": 0, "restitution": 0.5});
    world(24, sets, &[loose("Ball", 0.1, [0.0, 0.1, 0.0], fields), keeper])
}

#[test]
fn a_ball_that_watches_a_throw_still_stops_it() {
    let bake = bake(&watched_by(json!({"type": "ball", "radius": 0.1}), &[]));
    // They touch after 0.45 s, and it comes back at half its speed.
    assert_close(place(&bake, "Ball", 24.0).x, 1.8 - 2.0 * 0.55, 1e-6);
}

#[test]
fn a_bat_that_turns_to_watch_a_throw_stops_it() {
    let bat = json!({"name": "Bat", "parent": "Keeper", "box": [1, 0.2, 0.4], "position": [0, -0.1, 0]});
    let bake = bake(&watched_by(json!({"type": "empty"}), &[bat]));
    // Its face is 0.2 m ahead of the keeper, so they touch after 0.425 s.
    assert_close(place(&bake, "Ball", 24.0).x, 1.7 - 2.0 * 0.575, 1e-6);
    assert_eq!(bake.warnings(), [""; 0]);
}

fn sliding(name: &str, from: [f64; 3], velocity: [f64; 3]) -> Value {
    loose(name, 0.1, from, json!({"velocity": velocity, "friction": 0, "rolling_friction": 0, "restitution": 1}))
}

#[test]
fn what_rides_on_one_throw_stops_another_and_leaves_its_own_alone() {
    let blade = json!({"name": "Blade", "parent": "Leader", "box": [0.2, 0.2, 4], "position": [0, -0.1, 0]});
    let balls = [sliding("Leader", [0.0, 0.1, 0.0], [1.0, 0.0, 0.0]), sliding("Ball", [0.7, 0.1, 1.5], [0.0; 3])];
    let mut shot = world(24, &[blade], &balls);
    let bake = bake(&shot);
    // The blade closes 0.5 m in half a second, and sends the ball off at twice its own speed.
    assert_near(place(&bake, "Ball", 24.0), [1.7, 0.1, 1.5], 1e-6);
    assert_near(place(&bake, "Leader", 24.0), [1.0, 0.1, 0.0], 1e-9);

    shot["objects"][0]["path"][0]["velocity"] = json!([0.25, 0, 0]);
    let slower = bake.update(&trundle::Shot::from_json(&shot.to_string()).unwrap()).unwrap();
    assert_near(place(&slower, "Ball", 24.0), [0.7, 0.1, 1.5], 1e-9);
}

#[test]
fn a_follower_does_not_push_the_ball_that_it_follows() {
    let chaser = with(
        ball(0.1, &[json!({"type": "follow", "target": "Leader", "offset": [-0.1, 0, 0]})]),
        json!({"name": "Chaser"}),
    );
    let bake = bake(&world(24, &[], &[sliding("Leader", [0.0, 0.1, 0.0], [1.0, 0.0, 0.0]), chaser]));
    assert_near(place(&bake, "Leader", 24.0), [1.0, 0.1, 0.0], 1e-9);
    assert!(bake.warnings()[0].contains("That follows it"), "{:?}", bake.warnings());
}

#[test]
fn a_ball_comes_on_to_a_pool_table_as_its_collisions_left_it() {
    let radius = 0.028575;
    let glide = |name, x: f64, speed: f64| {
        let fields = json!({"velocity": [speed, 0, 0], "friction": 0, "rolling_friction": 0, "restitution": 1});
        loose(name, radius, [x, radius, 0.0], fields)
    };
    let (striker, mut struck) = (glide("Striker", -0.4 - 2.0 * radius, 0.4), glide("Struck", -0.2, 0.0));
    struck["path"].as_array_mut().unwrap().push(json!({"type": "pool", "table": "Table", "frame": 24}));
    let bake = bake(&with(world(48, &[], &[striker, struck]), json!({"tables": [{"name": "Table"}]})));
    // It is struck after half a second, and takes all the speed.
    assert_near(place(&bake, "Struck", 24.0), [0.0, radius, 0.0], 1e-6);
    assert!(place(&bake, "Struck", 48.0).x > 0.1 && bake.warnings().is_empty(), "{:?}", bake.warnings());
}

#[test]
fn a_throw_is_aimed_at_where_its_target_is_knocked_to() {
    let lob = loose("Lob", 0.1, [0.0, 1.0, 3.0], json!({"to": "Target", "arrive": 24}));
    let balls =
        [sliding("Striker", [-1.2, 0.1, 0.0], [4.0, 0.0, 0.0]), sliding("Target", [0.0, 0.1, 0.0], [0.0; 3]), lob];
    let bake = bake(&world(30, &[], &balls));
    // The target sets off at 4 m/s after a quarter of a second, so the lob must make 3 m/s that way.
    assert_close(place(&bake, "Lob", 12.0).x, 1.5, 1e-6);
}

#[test]
fn a_ball_inside_a_wall_on_the_floor_comes_out_by_its_nearer_side() {
    let wall = json!({"name": "Wall", "box": [1, 10, 8]});
    let bake = bake(&world(2, &[wall], &[loose("Ball", 0.1, [0.1, 0.1, 0.3], json!({}))]));
    assert_near(place(&bake, "Ball", 0.0), [0.6, 0.1, 0.3], 0.05);
}

#[test]
fn a_pin_above_the_first_bounce_is_met_by_a_higher_arc() {
    let fields = json!({"velocity": [2, 2, 0], "pins": [{"frame": 20, "position": [2, 0.5, 0]}]});
    let mut ball = loose("Ball", 0.1, [0.0, 1.0, 0.0], fields);
    ball["path"].as_array_mut().unwrap().push(json!({"type": "keys", "keys": [{"frame": 30}]}));
    assert_near(place(&bake(&world(48, &[], &[ball])), "Ball", 20.0), [2.0, 0.5, 0.0], 1e-3);
}

#[test]
fn a_keyed_ball_rolls_on_the_floor_while_a_box_moves_far_away() {
    let moving = keys("linear", &[(0.0, [9.0, 3.0, 0.0]), (48.0, [9.0, 3.0, 5.0])]);
    let rolled = crate::support::ball(0.5, &[keys("linear", &[(0.0, [0.0, 0.5, 0.0]), (48.0, [1.0, 0.5, 0.0])])]);
    let fields = json!({"version": 2, "sets": [{"name": "Box", "box": [1, 1, 1], "path": [moving]}]});
    let bake = bake(&with(shot(48, &[with(rolled, json!({"ground": "all"}))]), fields));
    assert_near(bake.object("Ball").unwrap().pose(48.0).rotation.to_scaled_axis(), [0.0, 0.0, -2.0], 1e-6);
}
