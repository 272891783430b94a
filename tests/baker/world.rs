//! What a throw meets in a shot of version 2, and bakes that must finish.

use crate::scene::{Scene, assert_says};
use crate::support::*;
use crate::sweep::meshes::{self, Normals};
use crate::sweep::take::Take;
use serde_json::{Value, json};
use std::time::{Duration, Instant};
use trundle::glam::{DVec3, dvec3};
use trundle::{Bake, Cancel, ErrorKind, Shot};

/// A shot of version 2, at 24 fps.
pub fn world(last_frame: u32, sets: &[Value], objects: &[Value]) -> Value {
    with(shot(last_frame, objects), json!({"version": 2, "sets": sets}))
}

/// A ball with every default, which is let go on frame 0 unless the throw's `fields` say more.
pub fn loose(name: &str, radius: f64, from: [f64; 3], fields: Value) -> Value {
    let throw = with(json!({"type": "ballistic", "frame": 0, "from": from}), fields);
    with(ball(radius, &[throw]), json!({"name": name}))
}

/// It fails, and does not wait for ever, if the bake hangs.
#[track_caller]
pub fn finished(shot: &Value) -> Bake {
    Take::baked(Shot::from_json(&shot.to_string()).unwrap()).unwrap().bake
}

pub fn place(bake: &Bake, name: &str, frame: f64) -> DVec3 {
    bake.object(name).unwrap().pose(frame).position
}

/// Balls that are dropped into a cup, in layers of nine.
pub fn heap(count: usize, last_frame: u32) -> Value {
    let dice = &mut Dice::new(count);
    let ball = |number: usize| {
        let cell = dvec3((number % 3) as f64 - 1.0, (number / 9) as f64 + 2.0, (number / 3 % 3) as f64 - 1.0);
        let from = 0.1 * cell + DVec3::from(dice.point([-0.008; 3], [0.008; 3]));
        loose(&format!("Ball{number}"), 0.04, from.into(), json!({"restitution": 0.3}))
    };
    let cup = json!({"name": "Cup", "cup": {"radius": 0.28, "height": 0.6}});
    world(last_frame, &[cup], &(0..count).map(ball).collect::<Vec<_>>())
}

fn from_file(scratch: &Scratch, bytes: Vec<u8>) -> Value {
    json!({"name": "Set", "file": scratch.write("set.glb", bytes), "position": [0, 1, 0]})
}

#[test]
fn a_putt_on_a_plank_stays_level_whatever_its_shading() {
    let (scratch, plank) = (Scratch::new(), meshes::block(dvec3(4.0, 0.04, 0.5)));
    let putt = json!({"velocity": [1, 0, 0], "spin": [0, 0, -50], "rolling_friction": 0.03});
    for normals in [Normals::Flat, Normals::Smooth, Normals::Missing] {
        let set = from_file(&scratch, meshes::glb(&plank, normals));
        let bake = bake(&world(120, &[set], &[loose("Ball", 0.02, [-1.5, 1.06, 0.1], putt.clone())]));
        steps(0.0, 120.0, 60).for_each(|frame| assert_close(position(&bake, frame).y, 1.06, 1e-6));
        assert_near(position(&bake, 120.0), [-1.5 + 1.0 / (2.0 * 0.03 * GRAVITY), 1.06, 0.1], 1e-4);
    }
}

#[test]
fn a_broad_face_beside_one_gentle_crease_stays_flat() {
    let (scratch, bent) = (Scratch::new(), meshes::grid(2, |u, v| dvec3(2.0 * u, 0.6 * u.max(0.0), v)));
    let set = from_file(&scratch, meshes::glb(&bent, Normals::Smooth));
    let bake = bake(&world(72, &[set], &[loose("Ball", 0.03, [-0.7, 1.2, 0.3], json!({}))]));
    assert_near(position(&bake, 72.0), [-0.7, 1.03, 0.3], 1e-6);
}

#[test]
fn a_run_of_gentle_creases_is_a_curve_unless_smooth_is_off() {
    let scratch = Scratch::new();
    let trough = meshes::grid(10, |u, v| dvec3(u.sin(), 1.0 - u.cos(), v));
    let ball = loose(
        "Ball",
        0.05,
        [0.0, 1.06, 0.1],
        json!({"velocity": [2, 0, 0], "restitution": 0, "friction": 0, "rolling_friction": 0}),
    );
    let kept = |fields: Value| {
        let set = with(from_file(&scratch, meshes::glb(&trough, Normals::Smooth)), fields);
        let bake = bake(&world(96, &[set], std::slice::from_ref(&ball)));
        let above_bottom = |frame: f64| energy(bake.object("Ball").unwrap(), frame, 0.4) - GRAVITY * 1.05;
        above_bottom(96.0) / above_bottom(12.0)
    };
    assert_close(kept(json!({})), 1.0, 0.02);
    assert!(kept(json!({"smooth": false})) < 0.7);
}

#[test]
fn balls_meet_each_other_and_a_set_that_they_do_not_name() {
    let slick = |speed: f64| json!({"velocity": [speed, 0, 0], "restitution": 1, "friction": 0, "rolling_friction": 0});
    let balls = [loose("Cue", 0.1, [0.0, 0.1, 0.0], slick(1.0)), loose("Hit", 0.1, [0.7, 0.1, 0.0], slick(0.0))];
    let bake = bake(&world(36, &[json!({"name": "Wall", "box": [0.2, 1, 1], "position": [1.6, 0, 0]})], &balls));
    assert_near(place(&bake, "Cue", 36.0), [0.5, 0.1, 0.0], 1e-6);
    assert_near(place(&bake, "Hit", 36.0), [1.1, 0.1, 0.0], 1e-6);
}

#[test]
fn a_set_plays_every_clip_that_goes_together() {
    let (scratch, mut scene) = (Scratch::new(), Scene::new());
    for (clip, x) in [-30.0, 30.0].into_iter().enumerate() {
        let node = scene.floor(json!({"name": format!("Lift{clip}")}));
        scene.animate(clip, node, "translation", &[(0.0, [x, 0.0, 0.0]), (4.0, [x, 1.0, 0.0])]);
    }
    let ball = loose("Ball", 0.1, [30.0, 1.1, 1.0], json!({"restitution": 0}));
    assert_close(position(&bake(&world(48, &[from_file(&scratch, scene.glb())], &[ball])), 48.0).y, 1.6, 1e-5);
}

#[test]
fn a_set_that_morphs_is_met_as_it_is_then() {
    let (scratch, mut scene) = (Scratch::new(), Scene::new());
    let node = scene.floor(json!({}));
    scene.json["meshes"][0]["primitives"][0]["targets"] = json!([{"POSITION": scene.floats(&[[0.0, 1.0, 0.0]; 4])}]);
    scene.animate(0, node, "weights", &[(0.0, [0.0]), (4.0, [1.0])]);
    let ball = loose("Ball", 0.1, [1.0, 1.1, 3.0], json!({"restitution": 0}));
    let bake = bake(&world(72, &[from_file(&scratch, scene.glb())], &[ball]));
    for frame in steps(6.0, 72.0, 11) {
        assert_near(position(&bake, frame), [1.0, 1.1 + frame / 96.0, 3.0], 1e-4);
    }
}

#[test]
fn a_ball_that_grows_rises_and_pushes_its_neighbour() {
    let mut grower = loose("Grower", 0.1, [0.0, 0.1, 0.0], json!({"restitution": 0}));
    grower["body"]["radius"] =
        json!([{"frame": 0, "value": 0.1, "interpolation": "linear"}, {"frame": 96, "value": 0.3}]);
    let bake = bake(&world(72, &[], &[grower, loose("Beside", 0.2, [0.35, 0.2, 0.0], json!({}))]));
    for frame in steps(0.0, 72.0, 24) {
        let (radius, centre) = (0.1 + frame / 480.0, place(&bake, "Grower", frame));
        assert_close(centre.y, radius, 1e-3);
        assert!(centre.distance(place(&bake, "Beside", frame)) > 0.199 + radius, "on frame {frame}");
    }
}

fn over_table(objects: &[Value]) -> Value {
    with(world(72, &[], objects), json!({"tables": [{"name": "Table", "position": [0, 0.75, 0]}]}))
}

#[test]
fn a_throw_lands_on_a_pool_table() {
    let bake = bake(&over_table(&[loose("Ball", 0.04, [0.5, 1.0, 0.2], json!({}))]));
    assert_eq!(bake.impacts()[0].with, "Table");
    assert_near(position(&bake, 72.0), [0.5, 0.79, 0.2], 1e-6);
}

#[test]
fn a_ball_that_is_playing_pool_is_no_wall() {
    let playing =
        with(ball(0.028575, &[json!({"type": "pool", "table": "Table", "at": [0, 0]})]), json!({"name": "Red"}));
    let thrown = loose("Ball", 0.028575, [-0.3, 0.778575, 0.0], json!({"velocity": [2, 0, 0]}));
    match try_bake(&over_table(&[thrown, playing])) {
        Ok(bake) => assert!(place(&bake, "Red", 12.0).x > 0.1),
        Err(error) => assert_says(error, &["\"Red\"", "\"ballistic\""]),
    }
}

#[test]
fn only_an_aim_that_is_stopped_short_warns_of_what_is_in_the_way() {
    let lob = loose("Ball", 0.1, [0.0, 0.5, 0.0], json!({"to": [6, 0.5, 0], "apex": 2}));
    let warnings = |height: f64| {
        let fence = json!({"name": "Fence", "box": [0.1, height, 3], "position": [3, 0, 0]});
        bake(&world(48, &[fence], std::slice::from_ref(&lob))).warnings()
    };
    assert_eq!(warnings(1.5), [""; 0]);
    assert_says(warnings(2.5).concat(), &["\"Ball\"", "\"Fence\""]);
}

#[test]
fn a_ball_holds_up_one_of_a_million_times_its_mass() {
    let mut balls = [loose("Light", 0.1, [0.0, 0.1, 0.0], json!({})), loose("Heavy", 0.3, [0.0, 0.9, 0.0], json!({}))];
    (balls[0]["body"]["mass"], balls[1]["body"]["mass"]) = (json!(0.01), json!(1e4));
    let bake = finished(&world(96, &[], &balls));
    let is_warned = bake.warnings().iter().any(|it| it.starts_with("\"Light\" has no room"));
    assert_near(place(&bake, "Heavy", 96.0), [0.0, 0.5, 0.0], 3e-3);
    for frame in steps(0.0, 96.0, 384) {
        let [light, heavy] = ["Light", "Heavy"].map(|name| place(&bake, name, frame));
        assert!(is_warned || light.y > 0.097 && light.distance(heavy) > 0.397, "{light}, {heavy} on frame {frame}");
        assert!(light.y > 0.0 && heavy.y > light.y && heavy.y <= 0.9, "{light}, {heavy} on frame {frame}");
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_track_of_thousands_of_points_bakes_in_a_gigabyte() {
    let point = |step: f64| json!({"at": [2.0 * (0.2 * step).cos(), 90.0 - 0.03 * step, 2.0 * (0.2 * step).sin()]});
    let track = json!({"name": "Helix", "track": {"width": 0.2, "points": steps(0.0, 2999.0, 2999).map(point).collect::<Value>()}});
    let scratch = Scratch::new();
    let shot = world(24, &[track], &[loose("Ball", 0.05, [1.96, 90.05, 0.4], json!({}))]);
    let mut command = std::process::Command::new("sh");
    command.args(["-c", "ulimit -d 1048576 && exec \"$@\"", "sh", env!("CARGO_BIN_EXE_trundle"), "bake"]);
    command.arg(scratch.write("shot.json", shot.to_string())).arg("-o").arg(scratch.path("out.csv"));
    let output = command.env("RAYON_NUM_THREADS", "2").output().unwrap();
    assert!(output.status.success(), "{output:?}");
    let height: f64 = scratch.read("out.csv").lines().last().unwrap().split(',').nth(4).unwrap().parse().unwrap();
    assert_close(height, 90.0, 0.2);
}

#[test]
fn a_long_bake_stops_soon_after_it_is_cancelled() {
    let mut endless = heap(45, 100_000);
    let shake = keys("smooth", &[(0.0, [0.0; 3]), (4.0, [0.1, 0.05, 0.0]), (8.0, [0.0; 3])]);
    let hand = json!({"name": "Hand", "body": {"type": "empty"}, "path": [with(shake, json!({"cycle": "repeat"}))]});
    endless["objects"].as_array_mut().unwrap().push(hand);
    endless["sets"][0]["parent"] = json!("Hand");
    let (shot, cancel) = (Shot::from_json(&endless.to_string()).unwrap(), Cancel::new());
    let heeded = cancel.clone();
    let baking = std::thread::spawn(move || trundle::bake_cancellable(&shot, &heeded));
    std::thread::sleep(Duration::from_millis(200));
    cancel.cancel();
    let since = Instant::now();
    while !baking.is_finished() {
        assert!(since.elapsed() < Duration::from_secs(10), "it goes on");
        std::thread::sleep(Duration::from_millis(10));
    }
    assert_eq!(baking.join().unwrap().unwrap_err().kind(), ErrorKind::Cancelled);
}
