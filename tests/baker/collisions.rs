//! Balls that meet each other, and the keyed things that push them.

use crate::support::*;
use serde_json::{Value, json};
use trundle::glam::{DVec3, dvec3};
use trundle::{Bake, Shot};

fn weightless(objects: &[Value]) -> Value {
    with(shot(48, objects), json!({"gravity": 0}))
}

fn weighing(mut ball: Value, mass: f64) -> Value {
    ball["body"]["mass"] = json!(mass);
    ball
}

fn on_floor(ball: Value) -> Value {
    with(ball, json!({"ground": "floor"}))
}

fn velocity(bake: &Bake, name: &str, frame: f64) -> DVec3 {
    bake.object(name).unwrap().velocity(frame)
}

#[test]
fn a_blow_keeps_momentum_and_returns_the_mean_restitution() {
    let heavy = weighing(thrown("A", 0.2, [0.0; 3], json!({"velocity": [2, 0, 0], "restitution": 0.9})), 3.0);
    let light = weighing(thrown("B", 0.3, [1.6, 0.0, 0.0], json!({"restitution": 0.4})), 1.0);
    let bake = bake(&weightless(&[heavy, light]));
    // The mean of 0.9 and 0.4 is 0.6.
    assert_near(velocity(&bake, "A", 30.0), [2.0 * (3.0 - 0.6) / 4.0, 0.0, 0.0], 1e-9);
    assert_near(velocity(&bake, "B", 30.0), [2.0 * 3.0 * 1.6 / 4.0, 0.0, 0.0], 1e-9);
    let impacts = bake.object("A").unwrap().impacts();
    assert_eq!((impacts.len(), impacts[0].with.as_str()), (1, "B"));
    assert_close(impacts[0].frame, 24.0 * 1.1 / 2.0, 1e-6);
}

#[test]
fn a_row_passes_a_blow_to_its_far_end() {
    let fields = |speed: f64| json!({"velocity": [speed, 0, 0], "restitution": 1, "friction": 0});
    let mut balls = vec![thrown("Striker", 0.1, [-1.0, 0.0, 0.0], fields(2.0))];
    balls.extend((0..4).map(|at| thrown(&at.to_string(), 0.1, [0.2 * f64::from(at), 0.0, 0.0], fields(0.0))));
    let bake = bake(&weightless(&balls));
    for ball in bake.objects() {
        assert_near(ball.velocity(30.0), [if ball.name() == "3" { 2.0 } else { 0.0 }, 0.0, 0.0], 1e-9);
    }
}

#[test]
fn friction_passes_spin_on() {
    let spinner = thrown("A", 0.1, [0.0; 3], json!({"velocity": [1, 0, 0], "spin": [0, 7, 0], "friction": 1}));
    let bake = bake(&weightless(&[spinner, thrown("B", 0.1, [1.0, 0.0, 0.0], json!({"friction": 1}))]));
    // A slip of 0.7 m/s between equal solid balls is stopped by an impulse of a seventh of it.
    assert_near(bake.object("B").unwrap().spin(40.0), [0.0, -2.5, 0.0], 1e-9);
    assert_close(velocity(&bake, "B", 40.0).z, -0.1, 1e-9);
}

#[test]
fn a_keyed_ball_pushes_and_is_not_moved() {
    let bat = with(ball(0.2, &[keys("linear", &[(0.0, [0.0; 3]), (48.0, [4.0, 0.0, 0.0])])]), json!({"collide": true}));
    let bake = bake(&weightless(&[bat, thrown("B", 0.1, [1.0, 0.0, 0.0], json!({"restitution": 0.5, "friction": 0}))]));
    assert_near(velocity(&bake, "B", 30.0), [3.0, 0.0, 0.0], 1e-6);
    assert_near(position(&bake, 48.0), [4.0, 0.0, 0.0], 1e-12);
}

#[test]
fn balls_that_pass_through_each_other_get_a_warning() {
    let ghost = |name, x: f64| {
        with(thrown(name, 0.2, [x, 0.0, 0.0], json!({"velocity": [-x, 0, 0]})), json!({"collide": false}))
    };
    let warnings = bake(&weightless(&[ghost("A", -1.0), ghost("B", 1.0)])).warnings().join("\n");
    assert!(["\"A\"", "\"B\"", "collide"].iter().all(|word| warnings.contains(word)), "{warnings}");
}

#[test]
fn a_ball_with_no_room_is_warned_of_with_the_frame_and_the_objects() {
    let press = ball(0.5, &[keys("linear", &[(0.0, [0.0, 1.4, 0.0]), (48.0, [0.0, 0.4, 0.0])])]);
    let objects = [
        with(press, json!({"name": "Press", "collide": true})),
        on_floor(thrown("B", 0.2, [0.0, 0.2, 0.0], json!({}))),
    ];
    // They touch on frame 24, and the press then sinks by a tenth of the ball's radius in each frame.
    let warnings = bake(&shot(48, &objects)).warnings().join("\n");
    assert!(
        ["\"B\"", "no room", "\"Press\"", "between frames 24 and 48"].iter().all(|word| warnings.contains(word)),
        "{warnings}"
    );
}

fn pair_and_a_stranger(stranger: f64) -> Value {
    let lob = |name, x: f64, z: f64| on_floor(thrown(name, 0.2, [x, 1.0, z], json!({"velocity": [-x, 0, 0.1]})));
    shot(96, &[lob("A", -2.0, 0.0), lob("B", 2.0, 0.1), lob("Far", stranger, 50.0)])
}

#[test]
fn neither_the_frame_rate_nor_a_stranger_changes_the_motion() {
    let usual = bake(&pair_and_a_stranger(1.0));
    assert!(usual.object("A").unwrap().impacts().iter().any(|impact| impact.with == "B"));
    let other = bake(&with(pair_and_a_stranger(3.0), json!({"fps": 60, "frames": [0, 240]})));
    for frame in steps(0.0, 96.0, 16) {
        assert_near(position(&other, 2.5 * frame), position(&usual, frame), 1e-9);
    }
}

#[test]
fn an_edit_bakes_only_the_balls_that_it_can_touch() {
    let parsed = |shot: Value| Shot::from_json(&shot.to_string()).unwrap();
    let before = trundle::bake(&parsed(pair_and_a_stranger(1.0))).unwrap();
    let after = before.update(&parsed(pair_and_a_stranger(3.0))).unwrap();
    let is_kept = |name| std::ptr::eq(before.object(name).unwrap(), after.object(name).unwrap());
    assert_eq!(["A", "B", "Far"].map(is_kept), [true, true, false]);

    // Once it is thrown among the others, they must be baked again.
    let mut meddling = pair_and_a_stranger(1.0);
    meddling["objects"][2] = on_floor(thrown("Far", 0.2, [-1.0, 0.2, 0.1], json!({})));
    for shot in [parsed(meddling.clone()), parsed(pair_and_a_stranger(1.0))] {
        let (updated, fresh) =
            (before.update(&parsed(meddling.clone())).unwrap().update(&shot).unwrap(), trundle::bake(&shot).unwrap());
        assert!(updated.objects().zip(fresh.objects()).all(|(a, b)| a.pose(96.0) == b.pose(96.0)));
    }
}

#[test]
fn the_result_is_smooth_in_the_launch() {
    let end = |speed: f64| {
        let mut shot = pair_and_a_stranger(1.0);
        shot["objects"][0]["path"][0]["velocity"][0] = json!(speed);
        bake(&shot).object("B").unwrap().pose(40.0).position
    };
    let [low, middle, high] = [1.9999, 2.0, 2.0001].map(end);
    assert!(low.distance(high) > 1e-5);
    assert_near(low.midpoint(high), middle, 1e-6);
}

#[test]
fn a_stack_and_a_heap_come_to_rest() {
    let tower: Vec<Value> = (0..4)
        .map(|at| on_floor(thrown(&at.to_string(), 0.1, [0.0, 0.1 + 0.2 * f64::from(at), 0.0], json!({}))))
        .collect();
    assert_near(bake(&shot(48, &tower)).object("3").unwrap().pose(48.0).position, [0.0, 0.7, 0.0], 1e-4);

    let drop = |at: u32| {
        let from = dvec3(0.1 * f64::from(at).sin(), 0.3 + 0.25 * f64::from(at), 0.1 * f64::from(at).cos());
        thrown(&at.to_string(), 0.1, from.into(), json!({"restitution": 0.3, "rolling_friction": 0.05}))
    };
    let heap =
        bake(&on_set(240, json!({"cup": {"radius": 0.35, "height": 2}}), &(0..12).map(drop).collect::<Vec<_>>()));
    assert!(heap.objects().all(|ball| ball.pose(200.0) == ball.pose(240.0) && ball.pose(240.0).position.y > 0.1));
}

#[test]
fn spin_curls_a_flight_into_a_circle() {
    let ball = thrown("A", 0.1, [0.0; 3], json!({"velocity": [4, 0, 0], "spin": [0, 20, 0], "lift": 0.05}));
    // It turns at 1 radian a second, towards spin × velocity.
    assert_near(position(&bake(&weightless(&[ball])), 48.0), [4.0 * 2f64.sin(), 0.0, 4.0 * (2f64.cos() - 1.0)], 1e-6);
    let aimed = json!({"to": [9, 1, 0], "arrive": 30, "spin": [0, 40, 5], "lift": 0.01, "drag": 0.02});
    assert_near(position(&bake(&shot(48, &[thrown("A", 0.1, [0.0; 3], aimed)])), 30.0), [9.0, 1.0, 0.0], 1e-6);
}
