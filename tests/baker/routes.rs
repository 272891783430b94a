//! Routes, pins on things, and aims by way of something.

use crate::support::{GRAVITY, Scratch, assert_close, assert_near, assert_refused, bake, keys, shot, thrown, with};
use serde_json::{Value, json};
use trundle::glam::DVec3;
use trundle::{Bake, Shot, edit};

pub fn world(last_frame: u32, sets: Value, objects: &[Value]) -> Value {
    with(shot(last_frame, objects), json!({"version": 2, "sets": sets}))
}

pub fn hit_names(bake: &Bake, name: &str) -> Vec<String> {
    bake.object(name).unwrap().impacts().into_iter().map(|impact| impact.with).collect()
}

fn place(bake: &Bake, frame: f64) -> DVec3 {
    bake.object("Ball").unwrap().pose(frame).position
}

fn ball(from: [f64; 3], fields: Value) -> Value {
    thrown("Ball", 0.1, from, with(json!({"restitution": 0.8, "friction": 0}), fields))
}

fn wall() -> Value {
    json!([{"name": "Wall", "box": [0.2, 30, 20], "position": [4.2, 0, 0]}])
}

#[test]
fn an_aim_by_way_of_a_wall_is_an_aim_at_the_targets_mirror_image() {
    let throw = json!({"to": [1, 3, 2], "arrive": 24, "route": ["Wall"], "restitution": 0.5});
    let bake = bake(&world(24, wall(), &[ball([0.0, 2.0, 0.0], throw)]));
    // It goes 4 m at its first speed, and 3 m back at half of that.
    assert_near(bake.launches()[0].velocity, [4.0 + 3.0 / 0.5, 1.0 + GRAVITY / 2.0, 2.0], 1e-5);
    assert_near(place(&bake, 24.0), [1.0, 3.0, 2.0], 1e-6);
}

#[test]
fn of_several_launches_by_way_of_the_floor_an_aim_takes_the_slowest() {
    let (drop, rise, duration, restitution) = (1.0, 0.75, 1.2, 0.9);
    let launch = |bounce: f64| GRAVITY * bounce / 2.0 - drop / bounce;
    let miss = |bounce: f64| {
        let (speed, left) = (restitution * (drop / bounce + GRAVITY * bounce / 2.0), duration - bounce);
        speed * left - GRAVITY * left * left / 2.0 - rise
    };
    let times = (1..120_000).map(|step| f64::from(step) * 1e-5);
    let roots: Vec<f64> = times.filter(|time| miss(*time) * miss(time + 1e-5) < 0.0).map(launch).collect();
    assert_eq!(roots.len(), 3);
    let slowest = roots.into_iter().min_by(|a, b| a.abs().total_cmp(&b.abs())).unwrap();
    let throw =
        json!({"to": [3, 0.1 + rise, 0], "arrive": 24.0 * duration, "route": ["floor"], "restitution": restitution});
    assert_close(
        bake(&world(48, json!([]), &[ball([0.0, 0.1 + drop, 0.0], throw)])).launches()[0].velocity.y,
        slowest,
        1e-3,
    );
}

#[test]
fn an_aim_by_speed_or_by_apex_can_go_by_way_of_something() {
    let passes = |bake: &Bake| {
        (0..9600).map(|step| place(bake, f64::from(step) / 100.0).distance([1.0, 3.0, 2.0].into())).fold(9.0, f64::min)
    };
    let aimed = |by: Value| {
        bake(&world(96, wall(), &[ball([0.0, 2.0, 0.0], with(json!({"to": [1, 3, 2], "route": ["Wall"]}), by))]))
    };
    let [low, high] = ["low", "high"].map(|arc| aimed(json!({"speed": 12, "arc": arc})));
    for bake in [&low, &high] {
        assert_close(bake.launches()[0].velocity.length(), 12.0, 1e-5);
        assert!(passes(bake) < 3e-3 && hit_names(bake, "Ball")[0] == "Wall");
    }
    assert!(high.launches()[0].velocity.y > low.launches()[0].velocity.y + 3.0);
    let lob = aimed(json!({"apex": 4}));
    assert!(passes(&lob) < 3e-3);
    assert_close(lob.launches()[0].velocity.y, (2.0 * GRAVITY * 2.0).sqrt(), 1e-4);
}

#[test]
fn a_ball_that_rolls_can_be_aimed_off_a_wall() {
    let throw = json!({"to": [2, 0.1, 3], "arrive": 60, "route": ["Wall"], "restitution": 0.7, "friction": 0.3, "rolling_friction": 0.02});
    let bake = bake(&world(
        60,
        wall(),
        &[ball([0.0, 0.1, 0.0], with(throw, json!({"route": ["Wall", {"several": "floor"}]})))],
    ));
    assert_near(place(&bake, 60.0), [2.0, 0.1, 3.0], 1e-3);
    assert_eq!(hit_names(&bake, "Ball")[0], "Wall");
}

#[test]
fn an_aim_that_is_blocked_names_what_is_in_the_way() {
    let sets = json!([{"name": "Fence", "box": [0.1, 9, 40], "position": [3.5, 0, 0]}]);
    let throw = json!({"to": [4, 1, 0], "arrive": 24, "route": ["floor"]});
    assert_refused(&world(24, sets, &[ball([0.0, 1.0, 0.0], throw)]), &["route", "also hits \"Fence\""]);
}

#[test]
fn a_route_alone_turns_a_launch_on_to_it() {
    let sets = json!([{"name": "Step", "box": [0.6, 0.5, 0.6], "position": [-2, 0, 3]}, wall()[0]]);
    let bake =
        bake(&world(96, sets, &[ball([0.0, 2.0, 0.0], json!({"velocity": [1, 0, 0], "route": ["Step", "floor"]}))]));
    assert_eq!(hit_names(&bake, "Ball")[..2], ["Step", "floor"]);
}

#[test]
fn a_post_that_is_hit_later_is_hit_on_the_same_side() {
    let sets = json!([{"name": "Post", "cylinder": {"radius": 0.06, "height": 2.4}, "position": [11, 0, 0]}]);
    let kick = |pins: Value| {
        let throw = json!({"velocity": [18, 4.5, 2.05], "spin": [0, 70, 0], "drag": 0.02, "lift": 0.005, "pins": pins});
        bake(&world(48, sets.clone(), &[ball([0.0, 0.1, 0.0], throw)])).object("Ball").unwrap().impacts().remove(0)
    };
    let first = kick(json!([]));
    let later = kick(json!([{"on": "Post", "frame": first.frame + 3.0}]));
    assert_eq!([&first.with, &later.with], ["Post"; 2]);
    assert_close(later.frame, first.frame + 3.0, 0.01);
    assert_near(later.position.with_y(0.0), first.position.with_y(0.0), 0.03);
}

#[test]
fn a_pin_in_one_plane_leaves_the_launch_in_that_plane() {
    let sets = json!([{"name": "Bowl", "bowl": {"radius": 3, "height": 1.5}}]);
    for pin in [json!({"bounce": 3, "frame": 50}), json!({"bounce": 2, "position": [-1.2, null, null]})] {
        let throw = json!({"velocity": [1, 0, 0], "friction": 0.4, "pins": [pin]});
        let launch = bake(&world(96, sets.clone(), &[ball([-0.3, 2.5, 0.0], throw)])).launches().remove(0);
        assert_eq!([launch.velocity.z, launch.spin.x, launch.spin.y], [0.0; 3], "{pin}");
    }
}

#[test]
fn slack_in_time_is_met_at_its_near_edge() {
    let pins = json!([{"bounce": 1, "frame": 24, "frame_slack": 2}]);
    let bake = bake(&world(48, json!([]), &[ball([0.0, 2.0, 0.0], json!({"pins": pins}))]));
    assert_close(bake.impacts()[0].frame, 22.0, 0.15);
}

#[test]
fn what_cannot_be_hit_is_refused_by_name() {
    let refused = |fields: Value, words: &[&str]| {
        let sets = json!([wall()[0], {"name": "Ghost", "box": [1, 1, 1], "solid": false}, {"name": "Cellar", "box": [1, 1, 1], "position": [0, -5, 0]}]);
        assert_refused(&world(48, sets, &[ball([0.0, 2.0, 0.0], with(json!({"velocity": [1, 0, 0]}), fields))]), words);
    };
    refused(json!({"route": ["Wal"]}), &["route[0]", "Did you mean \"Wall\""]);
    refused(json!({"route": ["floor", "Ghost"]}), &["route[1]", "not a part of its ground"]);
    refused(
        json!({"route": ["Wall"], "pins": [{"on": "floor", "bounce": 1}]}),
        &["pins[0].on", "the route has impact 1"],
    );
    refused(json!({"route": ["Ball"]}), &["itself"]);
    refused(json!({"route": [{"several": "floor"}, "floor"]}), &["route[1]", "several"]);
    refused(json!({"route": ["Cellar"]}), &["route[0]", "\"floor\" in place of \"Cellar\""]);
    refused(json!({"pins": [{"on": "Cellar", "bounce": 1}]}), &["pins[0]", "misses \"Cellar\""]);
    refused(json!({"pins": [{"on": "Wall", "rest": true}]}), &["one moment"]);
    refused(json!({"velocity": null, "to": [1, 1, 0], "arrive": "next"}), &["arrive", "no next segment"]);
}

#[test]
fn an_aim_at_the_next_segment_holds_together_with_a_pin() {
    let throw = json!({"to": [4, 1, 0], "arrive": "next", "route": ["floor"], "friction": 0.4, "pins": [{"bounce": 1, "position": [null, null, 0.2]}]});
    let mut object = ball([0.0, 1.0, 0.0], throw);
    object["path"].as_array_mut().unwrap().push(keys("linear", &[(24.0, [4.0, 1.0, 0.0])]));
    let bake = bake(&world(48, json!([]), &[object]));
    assert_near(place(&bake, 23.9999), [4.0, 1.0, 0.0], 1e-3);
    assert_close(bake.impacts()[0].position.z, 0.2, 1e-3);
}

#[test]
fn edits_keep_a_route_in_step_and_a_retime_writes_one() {
    let throw = json!({"velocity": [6, 3, 0], "pins": [{"bounce": 2, "frame": 28}]});
    let mut shot = Shot::from_json(&world(96, wall(), &[ball([0.0, 2.0, 0.0], throw)]).to_string()).unwrap();
    let route =
        |shot: &Shot| serde_json::from_str::<Value>(&shot.to_json()).unwrap()["objects"][0]["path"][0]["route"].clone();
    let bake = trundle::bake(&shot).unwrap();
    edit::retime(&mut shot, &bake, "Ball", [0.0, 28.0], [0.0, 20.0]).unwrap();
    assert_eq!(route(&shot), json!(["Wall", "floor"]));
    assert_eq!(hit_names(&bake.update(&shot).unwrap(), "Ball")[..2], ["Wall", "floor"]);
    edit::rename(&mut shot, "Wall", "Bé").unwrap();
    assert_eq!(route(&shot), json!(["Bé", "floor"]));
    edit::delete(&mut shot, &bake, "Bé").unwrap();
    assert!(route(&shot).is_null());
    assert_close(trundle::bake(&shot).unwrap().impacts()[0].frame, 20.0, 0.01);
}

#[test]
fn the_report_gives_the_launch_of_a_route() {
    let (folder, throw) =
        (Scratch::new(), json!({"to": [1, 3, 2], "arrive": 24, "route": ["Wall"], "restitution": 0.5}));
    folder.write("bank.trundle.json", world(24, wall(), &[ball([0.0, 2.0, 0.0], throw)]).to_string());
    let report: Value = serde_json::from_str(&folder.run("bake bank.trundle.json -o out.glb --json", 0).out).unwrap();
    assert_close(report["launches"][0]["velocity"][0].as_f64().unwrap(), 10.0, 1e-5);
    assert_eq!(report["launches"][0]["nudges"], json!([]));
}

#[test]
fn a_landing_is_kept_before_the_next_segment_when_the_post_is_hit_later() {
    let sets = json!([{"name": "Post", "cylinder": {"radius": 0.06, "height": 2.5}, "position": [3.72, 0, -20]}]);
    let throw = json!({
        "velocity": [10.02809, 6.78017, -24.14405], "spin": [0, 100, 0], "drag": 0.0239, "lift": 0.004668, "restitution": 0.889,
        "friction": 0.6, "route": ["Post", "floor"], "pins": [{"bounce": 2, "position": [1.685, null, -21.5]}, {"bounce": 1, "frame": 27}],
    });
    let mut kick = thrown("Ball", 0.11, [0.0, 0.11, 0.0], throw);
    kick["path"].as_array_mut().unwrap().push(json!({"type": "ballistic", "frame": 32}));
    let impacts = bake(&world(48, sets, &[kick])).impacts();
    assert_close(impacts[0].frame, 27.0, 0.01);
    assert_near(impacts[1].position, [1.685, 0.11, -21.5], 1e-3);
    assert!(impacts[0].with == "Post" && impacts[1].frame < 32.0);
}

#[test]
fn a_place_with_slack_in_time_is_passed_at_any_moment_within_that() {
    let (time, velocity) = (14.0 / 24.0, [3.0, 4.0, 0.0]);
    let passed = [3.0 * time, 2.0 + 4.0 * time - GRAVITY * time * time / 2.0, 0.0];
    let launch = |frame_slack: f64| {
        let throw =
            json!({"velocity": velocity, "pins": [{"frame": 12, "position": passed, "frame_slack": frame_slack}]});
        bake(&world(48, json!([]), &[ball([0.0, 2.0, 0.0], throw)])).launches()[0].velocity
    };
    assert_near(launch(3.0), velocity, 1e-12);
    assert_close(launch(1.0).x, passed[0] / (13.0 / 24.0), 5e-3);
}

#[test]
fn a_pin_that_is_raised_past_the_reach_of_a_stroke_keeps_its_bounce_on_the_far_side() {
    let throw = json!({
        "velocity": [-8.1178, 1.9064, 1.5728], "spin": [0, 0, 100], "drag": 0.1257, "lift": 0.00391, "restitution": 0.941, "friction": 0.25,
        "route": ["Table"], "pins": [{"frame": 12, "position": [-1.565, 1.0, 0.295]}],
    });
    let table = json!([{"name": "Table", "box": [2.74, 0.76, 1.525]}]);
    let bake = bake(&world(12, table, &[thrown("Ball", 0.02, [1.558, 0.993, -0.295], throw)]));
    assert_near(place(&bake, 12.0), [-1.565, 1.0, 0.295], 1e-3);
    assert!(bake.impacts()[0].position.x < -0.5, "{:?}", bake.impacts());
}
