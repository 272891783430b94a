//! Props together with pins, routes, freezing, slow motion, Convert to Keys and exports.

use crate::props::dominoes;
use crate::support::*;
use serde_json::{Value, json};
use trundle::glam::DVec3;
use trundle::{Bake, Shot, edit};

fn open(json: &Value) -> Shot {
    Shot::from_json(&json.to_string()).unwrap()
}

#[track_caller]
fn assert_props_alike(a: &Bake, b: &Bake, last_frame: f64, within: f64) {
    for (name, frame) in
        a.prop_names().into_iter().flat_map(|name| steps(0.0, last_frame, 97).map(move |frame| (name, frame)))
    {
        let [a, b] = [a, b].map(|bake| bake.set_pose(name, frame).unwrap());
        assert_near(b.position, a.position, within);
        assert_turned(b.rotation, a.rotation, 20.0 * within);
    }
}

fn board(throw: Value) -> Value {
    let board = json!({"name": "Board", "box": [0.1, 1, 1], "mass": 6, "copies": {"count": 2, "offset": [0, 0, 1.5]}});
    let ball = thrown("Ball", 0.08, [-2.0, 1.0, 0.0], with(json!({"velocity": [6, 1, 0], "restitution": 0.7}), throw));
    staged(48, &[board], &[weighing(ball, 0.5)])
}

#[test]
fn a_pin_is_met_after_a_bounce_off_a_prop() {
    let free = bake(&board(json!({})));
    let wanted = position(&free, 14.0) + DVec3::new(-0.1, 0.1, 0.15);
    let pinned = bake(&board(json!({"pins": [{"frame": 14, "position": wanted.to_array()}], "route": ["Board 1"]})));
    assert_near(position(&pinned, 14.0), wanted, 1e-3);
    assert_eq!(pinned.object("Ball").unwrap().impacts()[0].with, "Board 1");
}

#[test]
fn a_route_turns_a_throw_on_to_a_prop() {
    let routed = bake(&board(json!({"route": ["Board 2"]})));
    assert_eq!(routed.object("Ball").unwrap().impacts()[0].with, "Board 2");
    assert_eq!(routed.set_pose("Board 1", 48.0).unwrap().position, DVec3::ZERO);
}

#[test]
fn a_frozen_run_stays_and_carries_on() {
    let (folder, mut shot) = (Scratch::new(), open(&dominoes(40, 72)));
    let live = trundle::bake(&shot).unwrap();
    edit::freeze(&mut shot, &live, folder.path("run.trundle.json"), Some(14.0)).unwrap();
    let frozen = trundle::bake(&shot).unwrap();
    assert!((5..35).contains(&live.fallen(14.0).len()) && frozen.is_frozen("Domino 40"));
    assert_props_alike(&live, &frozen, 14.0, 1e-9);
    assert_eq!((frozen.fallen(72.0).len(), frozen.warnings()), (40, Vec::new()));
    assert_eq!(frozen.set_pose("Domino 40", 16.0), live.set_pose("Domino 40", 0.0));

    edit::rename(&mut shot, "Domino", "Tile").unwrap();
    (shot.gravity, shot.sets[0].mass) = (3.0, Some(1.0));
    let edited = trundle::bake(&shot).unwrap();
    assert_near(
        edited.set_pose("Tile 3", 13.0).unwrap().position,
        live.set_pose("Domino 3", 13.0).unwrap().position,
        1e-9,
    );
    assert_eq!(edited.warnings(), Vec::<String>::new());
}

#[test]
fn slow_motion_plays_the_same_run() {
    let plain = dominoes(10, 24);
    let slow = with(
        plain.clone(),
        json!({"frames": [0, 96], "warp": [{"frame": 0, "value": 0, "interpolation": "linear"}, {"frame": 96, "value": 24}]}),
    );
    let [plain, slow] = [plain, slow].map(|shot| bake(&shot));
    for frame in steps(0.0, 24.0, 24) {
        assert_near(
            slow.set_pose("Domino 6", 4.0 * frame).unwrap().position,
            plain.set_pose("Domino 6", frame).unwrap().position,
            1e-9,
        );
    }
}

#[test]
fn converting_a_throw_keys_the_props_that_it_moved() {
    let mut shot = open(&dominoes(8, 36));
    let live = trundle::bake(&shot).unwrap();
    edit::convert_to_keys(&mut shot, &live, "Marble", 0, 1e-3).unwrap();
    let keyed = trundle::bake(&Shot::from_json(&shot.to_json()).unwrap()).unwrap();
    assert_eq!((keyed.prop_names().len(), shot.sets.len()), (0, 8));
    assert_props_alike(&live, &keyed, 36.0, 2e-4);
    steps(0.0, 36.0, 97).for_each(|frame| assert_near(position(&keyed, frame), position(&live, frame), 1.1e-3));
}

#[test]
fn every_export_has_the_props_and_the_same_bytes_on_any_number_of_threads() {
    let folder = Scratch::new();
    folder.write("run.json", dominoes(20, 36).to_string());
    let printed = folder.run("bake run.json -o run.glb", 0);
    assert!(!printed.err.contains("warning"), "{}", printed.err);
    folder.run("bake run.json -o run.csv", 0);
    folder.run("diff run.glb run.csv", 0);
    folder.run("bake run.json -o run.usda", 0);
    assert!(folder.read("run.usda").matches("xformOp:orient.timeSamples").count() >= 21);

    let on = |threads: usize| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        let mut bytes = Vec::new();
        pool.install(|| {
            bake(&dominoes(20, 36)).export_to(&mut bytes, trundle::ExportFormat::Glb, &Default::default()).unwrap()
        });
        bytes
    };
    assert!(on(1) == on(5));
}

#[test]
fn a_prop_that_falls_from_the_first_frame_can_be_frozen() {
    let brick = preset(edit::Preset::Brick, json!({"position": [0, 0.6, 0], "rotation": [0.2, 0.5, 0.2, -0.8]}));
    let (folder, mut shot) = (Scratch::new(), open(&staged(48, &[brick], &[])));
    let live = trundle::bake(&shot).unwrap();
    edit::freeze(&mut shot, &live, folder.path("drop.trundle.json"), None).unwrap();
    assert_props_alike(&live, &trundle::bake(&shot).unwrap(), 48.0, 1e-9);
}
