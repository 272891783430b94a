//! Which clips of a glTF play in a shot, and on which frames.

use crate::playback::Glb;
use crate::scene::{Scene, assert_says};
use crate::support::*;
use serde_json::{Value, json};
use trundle::glam::DQuat;
use trundle::{Bake, ExportOptions};

/// As Blender exports it: a clip lifts the floor, one slides the ball, and one carries the ball's parent along Z.
fn clip_for_each() -> Scene {
    let mut scene = Scene::new();
    let (ball, floor) = (scene.ball(json!({})), scene.floor(json!({})));
    let cart = scene.push("nodes", json!({"name": "Cart", "children": [ball]}));
    scene.animate(0, floor, "translation", &[(0.0, [0.0; 3]), (2.0, [0.0, 2.0, 0.0])]);
    scene.slide(1, ball);
    scene.animate(2, cart, "translation", &[(0.0, [0.0; 3]), (2.0, [0.0, 0.0, 4.0])]);
    scene
}

fn with_set(scene: &Scene, scratch: &Scratch, frames: [u32; 2], fields: Value) -> Value {
    let set = with(json!({"name": "Set", "file": scene.save(scratch)}), fields);
    let rider =
        with(ball(0.5, &[keys("linear", &[(0.0, [8.0, 0.5, 8.0])])]), json!({"ground": {"set": "Set"}, "stick": true}));
    with(shot(0, &[with(rider, json!({"name": "Rider"}))]), json!({"sets": [set], "frames": frames}))
}

fn exported(bake: &Bake, scratch: &Scratch) -> Glb {
    bake.export(scratch.path("out.glb"), &ExportOptions::default()).unwrap();
    let file = Glb::open(&scratch.path("out.glb"));
    file.validate();
    file
}

fn following(scene: &Scene, fields: Value, whole: Value) -> trundle::Result<Bake> {
    let scratch = Scratch::new();
    let segment = with(json!({"type": "file", "file": scene.save(&scratch), "node": "Ball"}), fields);
    try_bake(&with(shot(48, &[ball(0.5, &[segment])]), whole))
}

#[test]
fn a_set_plays_its_clips_together_and_exports_them_all() {
    let scratch = Scratch::new();
    for clip in [json!(true), json!(["Take 2", 1.0, 0, "Take 0"])] {
        let bake = bake(&with_set(&clip_for_each(), &scratch, [0, 48], json!({"clip": clip})));
        assert_eq!(bake.warnings(), [""; 0]);
        assert_near(position(&bake, 24.0), [8.0, 1.5, 8.0], 1e-6);
        let file = exported(&bake, &scratch);
        for (node, place) in [("Floor", [0.0, 1.0, 0.0]), ("Ball", [1.5, 0.5, 0.0]), ("Cart", [0.0, 0.0, 2.0])] {
            assert_near(file.channel(node, "translation").vector(1.0), place, 1e-6);
        }
    }
}

#[test]
fn a_set_plays_all_its_clips_in_version_2_and_a_migrated_one_its_first() {
    let scratch = Scratch::new();
    let old = with_set(&clip_for_each(), &scratch, [0, 48], json!({}));
    assert_eq!(bake(&with(old.clone(), json!({"version": 2}))).warnings(), [""; 0]);
    let saved = |shot: &Value| serde_json::from_str(&trundle::Shot::from_json(&shot.to_string()).unwrap().to_json());
    assert!(bake(&saved(&old).unwrap()).warnings()[0].contains("leaves out"));

    let mut still = Scene::new();
    still.floor(json!({}));
    let migrated: Value = saved(&with_set(&still, &scratch, [0, 48], json!({}))).unwrap();
    assert_eq!(migrated["sets"][0]["clip"], 0);
    assert_near(position(&bake(&migrated), 24.0), [8.0, 0.5, 8.0], 1e-6);
}

#[test]
fn leaving_out_a_clip_gets_a_warning_unless_it_is_another_take() {
    let (scratch, mut scene) = (Scratch::new(), clip_for_each());
    scene.animate(3, 1, "translation", &[(0.0, [0.0; 3]), (2.0, [0.0, -2.0, 0.0])]);
    let warnings =
        |clip: Value| bake(&with_set(&scene, &scratch, [0, 48], json!({"clip": clip}))).warnings().join("\n");
    assert_says(warnings(Value::Null), &["\"Set\" leaves out \"Take 1\", \"Take 2\","]);
    assert_says(warnings(json!([0, 1, 2, 3])), &["\"Take 0\", \"Take 3\" at once"]);
    assert_eq!([json!(true), json!(false), json!([3, 1, 2])].map(warnings), [""; 3]);

    let both = bake(&with_set(&scene, &scratch, [0, 48], json!({"clip": [3, 0]})));
    assert_near(position(&both, 24.0), [8.0, -0.5, 8.0], 1e-6);
    assert_near(exported(&both, &scratch).channel("Floor", "translation").vector(1.0), [0.0, -1.0, 0.0], 1e-6);
    assert_refused(&with_set(&scene, &scratch, [0, 48], json!({"clip": [0, "Tale 1"]})), &["clip[1]", "Take 1"]);
    assert_refused(&with_set(&scene, &scratch, [0, 48], json!({"clip": [true]})), &["clip[0]"]);
}

#[test]
fn a_path_follows_its_parent() {
    let mut scene = clip_for_each();
    for clip in [Value::Null, json!(true), json!([1, 2])] {
        let bake = following(&scene, json!({"clip": clip}), json!({})).unwrap();
        assert_near(position(&bake, 24.0), [1.5, 0.5, 2.0], 1e-6);
        assert_eq!(bake.warnings(), [""; 0]);
    }
    let alone = following(&scene, json!({"clip": "Take 1"}), json!({})).unwrap();
    assert_near(position(&alone, 24.0), [1.5, 0.5, 0.0], 1e-6);
    assert_says(&alone.warnings()[0], &["leaves out \"Take 2\","]);

    scene.slide(3, 0);
    assert_says(following(&scene, json!({}), json!({})).unwrap_err(), &[": \"Take 1\", \"Take 3\""]);
}

#[test]
fn a_path_can_keep_the_frame_numbers_that_blender_gave_it() {
    for (fps, written) in [(24.0, 24.0), (23.976, 24.024), (23.976, 24_000.0 / 1001.0)] {
        let mut scene = Scene::new();
        let ball = scene.ball(json!({}));
        scene.animate(0, ball, "translation", &[1.0, 24.0, 240.0].map(|frame| (frame / written, [frame, 0.0, 0.0])));
        let whole = json!({"fps": fps, "frames": [1, 240]});
        let own = following(&scene, json!({"own_frames": true}), whole.clone()).unwrap();
        for frame in [1.0, 24.0, 200.5] {
            assert_near(position(&own, frame), [frame, 0.0, 0.0], 1e-4);
        }
        assert_near(own.objects().next().unwrap().velocity(100.0), [own.fps(), 0.0, 0.0], 1e-4);
        assert_near(position(&following(&scene, json!({}), whole).unwrap(), 25.0), [24.0, 0.0, 0.0], 0.05);
    }
}

#[test]
fn a_set_that_keeps_its_frame_numbers_is_cut_to_the_shot() {
    let (scratch, mut scene) = (Scratch::new(), clip_for_each());
    scene.animate(2, 2, "rotation", &[0.0, 2.0].map(|time| (time, DQuat::from_rotation_y(time).to_array())));
    for first in [1, 12] {
        let bake = bake(&with_set(&scene, &scratch, [first, 48], json!({"clip": true, "own_frames": true})));
        assert_near(position(&bake, 24.0), [8.0, 1.5, 8.0], 1e-6);
        let (file, time) = (exported(&bake, &scratch), f64::from(24 - first) / 24.0);
        assert!(file.channel("Floor", "translation").frames()[0] >= 0.0);
        assert_near(file.channel("Floor", "translation").vector(time), [0.0, 1.0, 0.0], 1e-6);
        assert_turned(file.channel("Cart", "rotation").rotations(time)[1], DQuat::from_rotation_y(1.0), 1e-6);
    }
}
