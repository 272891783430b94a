//! Motion that must not change when something else does, and must change smoothly with its launch.

use crate::support::*;
use crate::world::{heap, loose, place, world};
use serde_json::{Value, json};
use trundle::glam::DAffine3;
use trundle::{Bake, Shot};

/// Checks that each of the first bake's objects is exactly the same in the second, with its rubber.
#[track_caller]
fn assert_same(first: &Bake, second: &Bake) {
    for ball in first.objects() {
        let other = second.object(ball.name()).unwrap();
        for frame in steps(0.0, first.frames()[1], 2 * first.frames()[1] as u32) {
            assert_eq!(ball.transform(frame), other.transform(frame), "{} on frame {frame}", ball.name());
        }
    }
}

#[test]
fn a_heap_takes_no_notice_of_a_ball_far_away() {
    for count in [3, 12, 50] {
        let (alone, mut watched) = (heap(count, 36), heap(count, 36));
        let stranger = loose("Stranger", 0.01, [20.0, 0.4, 0.0], json!({"frame": 5.3, "velocity": [3, 0, 0]}));
        watched["objects"].as_array_mut().unwrap().insert(0, stranger);
        assert_same(&bake(&alone), &bake(&watched));
    }
}

#[test]
fn a_heap_takes_no_notice_of_a_longer_range() {
    for count in [3, 12, 50] {
        assert_same(&bake(&heap(count, 30)), &bake(&heap(count, 77)));
    }
}

#[test]
fn an_identity_transform_leaves_a_launch_alone() {
    let launch = json!({"velocity": [1.0 / 3.0, 2.0_f64.sqrt(), 0], "spin": [0.1234567891, 0, 0]});
    let made = world(24, &[], &[loose("Ball", 0.1, [1.0 / 7.0, 1.0, 1e-8], launch)]);
    let mut shot = Shot::from_json(&made.to_string()).unwrap();
    trundle::edit::transform_path(&mut shot, "Ball", DAffine3::IDENTITY).unwrap();
    assert_same(&bake(&made), &trundle::bake(&shot).unwrap());
}

#[test]
fn a_harder_landing_in_a_longer_range_leaves_earlier_rubber_alone() {
    let mut ball = loose("Ball", 0.15, [0.0, 8.6, 0.0], json!({"velocity": [1, 0, 0], "rolling_friction": 0}));
    ball["body"]["rubber"] = json!({"squash": 0.4, "stretch": 0.2});
    let over_cliff =
        |last| bake(&world(last, &[json!({"name": "Cliff", "box": [8, 8, 2]})], std::slice::from_ref(&ball)));
    let (short, long) = (over_cliff(36), over_cliff(240));
    assert!(long.impacts().iter().any(|impact| impact.with == "floor"));
    assert_same(&short, &long);
}

#[test]
fn a_ride_on_rails_has_one_slope_against_its_launch() {
    let points = [[0.0, 1.5, 0.0], [1.5, 1.2, 0.1], [3.0, 1.0, 0.5], [4.5, 0.9, 0.6], [6.0, 0.85, 0.4]];
    let points: Value = points.iter().map(|at| json!({"at": at})).collect();
    let rails = json!({"name": "Rails", "track": {"profile": "rails", "width": 0.3, "points": points}});
    let end = |speed: f64| {
        let ball = loose("Ball", 0.1, [0.2, 1.58, 0.005], json!({"velocity": [speed, 0, 0], "restitution": 0.2}));
        position(&bake(&world(48, std::slice::from_ref(&rails), &[ball])), 48.0)
    };
    let plain = end(0.5);
    assert!(plain.x > 1.5 && plain.y > 0.9, "it has left the rails for {plain}");
    let [coarse, middling, fine] = [1e-5, 1e-6, 1e-7].map(|nudge| (end(0.5 + nudge) - plain) / nudge);
    assert_near(middling, coarse, 0.05 * coarse.length());
    assert_near(fine, coarse, 0.05 * coarse.length());
}

#[test]
fn one_thread_and_two_write_the_same_bytes() {
    let scratch = Scratch::new();
    let mut shot = heap(90, 36);
    let apart = (0..8).map(|at| loose(&format!("Apart{at}"), 0.1, [5.0 + f64::from(at), 1.0, 0.0], json!({})));
    shot["objects"].as_array_mut().unwrap().extend(apart);
    scratch.write("shot.json", shot.to_string());
    let [one, two] = ["1", "2"].map(|threads| {
        let mut command = std::process::Command::new(env!("CARGO_BIN_EXE_trundle"));
        command.args(["bake", "shot.json", "-o", "out.csv", "--impacts", "impacts.csv"]);
        let output = command.current_dir(scratch.path("")).env("RAYON_NUM_THREADS", threads).output().unwrap();
        assert!(output.status.success(), "{output:?}");
        ["out.csv", "impacts.csv"].map(|name| scratch.read(name))
    });
    assert!(one == two);
}

#[test]
fn rubber_balls_that_meet_are_shown_side_by_side() {
    let soft = |name, x: f64, speed: f64| {
        let ball =
            loose(name, 0.03, [x, 0.03, 0.0], json!({"velocity": [speed, 0, 0], "friction": 0, "rolling_friction": 0}));
        with(ball, json!({"body": {"type": "ball", "radius": 0.03, "rubber": {"squash": 0.3, "stretch": 0}}}))
    };
    let bake = bake(&world(12, &[], &[soft("A", -0.53, 2.0), soft("B", 0.06, 0.0)]));
    assert_close(place(&bake, "B", 6.0).x - place(&bake, "A", 6.0).x, 0.7 * 0.06, 1e-6);
}
