//! The defaults of version 2, and what becomes of a shot of version 1.

use crate::support::*;
use serde_json::{Value, json};
use trundle::shot::{BallisticSegment, Body, ClipChoice, Floor, Ground, Object, Segment, Set, Surface};
use trundle::{Shot, edit};

fn dropped() -> Value {
    ball(0.1, &[json!({"type": "ballistic", "from": [0, 2, 0]})])
}

fn keyed() -> Value {
    with(
        ball(0.1, &[json!({"type": "keys", "keys": [{"frame": 0, "position": [5, 0.1, 0]}]})]),
        json!({"name": "Keyed"}),
    )
}

/// A shot of four seconds, with a box under the origin that has these `fields`.
fn over_box(version: u32, object: Value, fields: Value) -> Value {
    let set = with(json!({"name": "Box", "box": [2, 1, 2]}), fields);
    with(shot(96, &[object]), json!({"version": version, "sets": [set]}))
}

fn open(shot: &Value) -> Shot {
    Shot::from_json(&shot.to_string()).unwrap()
}

#[track_caller]
fn saved(shot: &Shot) -> Value {
    assert_eq!(Shot::from_json(&shot.to_json()).unwrap(), *shot);
    serde_json::from_str(&shot.to_json()).unwrap()
}

fn mixed(version: u32) -> Value {
    let sets = json!([{"name": "Park", "file": "park.glb"}, {"name": "Box", "box": [1, 1, 1]}]);
    let objects = [dropped(), keyed(), with(dropped(), json!({"name": "Null", "body": {"type": "empty"}}))];
    with(shot(24, &objects), json!({"version": version, "sets": sets}))
}

#[test]
fn version_2_fills_in_what_is_left_out_and_leaves_it_out_again() {
    let shot = open(&mixed(2));
    let meets: Vec<_> = shot.objects.iter().map(|object| (object.ground.clone(), object.collide)).collect();
    assert_eq!(meets, [(vec![Ground::All], true), (vec![], true), (vec![], false)]);
    let sets: Vec<_> = shot.sets.iter().map(|set| (set.smooth, set.solid, set.clip.clone())).collect();
    assert_eq!(sets, [(true, true, Some(ClipChoice::Plays(true))), (false, true, None)]);
    assert!(shot.has_floor() && shot.floor_surface() == Surface::default());
    assert_eq!(saved(&shot), mixed(2));
}

#[test]
fn version_1_is_saved_with_its_defaults_written_out() {
    let mut expected = mixed(2);
    expected["objects"][0] = with(dropped(), json!({"ground": "none", "collide": false}));
    expected["objects"][1]["collide"] = json!(false);
    expected["sets"][0] = json!({"name": "Park", "file": "park.glb", "clip": 0, "smooth": false});
    assert_eq!(saved(&open(&mixed(1))), expected);
}

#[test]
fn what_is_built_in_code_has_only_what_it_is_given_also_once_it_is_saved() {
    let mut throw = BallisticSegment::default();
    throw.from = Some([0.0, 2.0, 0.0]);
    let mut shot = Shot::default();
    shot.objects.push(Object::new("Ball", Body::ball(0.1), Segment::Ballistic(throw)));
    shot.sets.push(Set::from_file("Park", "park.glb"));
    let file = saved(&shot);
    assert_eq!([&file["objects"][0]["ground"], &file["objects"][0]["collide"]], [&json!("none"), &json!(false)]);
    assert_eq!(file["sets"][0], json!({"name": "Park", "file": "park.glb", "clip": 0, "smooth": false}));
}

#[test]
fn a_throw_meets_everything_unless_it_is_told_not_to() {
    let fallen = 2.0 - GRAVITY * 8.0;
    for (ground, solid, floor, height) in [
        (Value::Null, true, true, 1.1),
        (Value::Null, false, true, 0.1),
        (Value::Null, false, false, fallen),
        (json!("none"), true, true, fallen),
        (json!("floor"), true, false, 0.1),
        (json!(["all", {"set": "Box"}]), false, true, 1.1),
        (json!(["all", {"point": [0, 1.5, 0], "normal": [0, 1, 0]}]), true, true, 1.6),
    ] {
        let shot = over_box(2, with(dropped(), json!({"ground": ground})), json!({"solid": solid}));
        assert_close(position(&bake(&with(shot, json!({"floor": floor}))), 96.0).y, height, 1e-4);
    }
}

#[test]
fn version_1_refuses_what_came_later_on_its_own_line() {
    let changed = |fields| over_box(1, with(dropped(), fields), json!({}));
    for (shot, place, word) in [
        (with(changed(json!({})), json!({"floor": true})), "floor:", "\"floor\""),
        (over_box(1, dropped(), json!({"solid": true})), "sets[0].solid (in \"Box\")", "\"solid\""),
        (over_box(1, dropped(), json!({"surface": {}})), "sets[0].surface", "\"surface\""),
        (over_box(1, dropped(), json!({"parts": {}})), "sets[0].parts", "\"parts\""),
        (changed(json!({"surface": {"kick": 1}})), "objects[0].surface (in \"Ball\")", "\"surface\""),
        (changed(json!({"ground": "none"})), "objects[0].ground (", "\"none\""),
        (changed(json!({"ground": "all"})), "objects[0].ground (", "\"all\""),
        (changed(json!({"ground": ["floor", "all"]})), "objects[0].ground[1]", "\"all\""),
    ] {
        assert_refused(&shot, &[place, word, "needs version 2", "set \"version\" to 2"]);
        let line = try_bake(&shot).unwrap_err().line().unwrap();
        assert!(format!("{shot:#}").lines().nth(line - 1).unwrap().contains(word), "{place} is not on line {line}");
    }
}

#[test]
fn surfaces_are_kept_as_they_were_written() {
    let parts = json!({"Bridge": {"surface": {}}, "Bunker": {"surface": {"brake": 10}}, "Flag": {}});
    let set = json!({"name": "Course", "file": "course.glb", "solid": false, "surface": {"bounce": 0}, "parts": parts});
    let ball = with(dropped(), json!({"surface": {"kick": 2}}));
    let file = with(shot(1, &[ball]), json!({"version": 2, "floor": {"grip": 0.05, "brake": 0.1}, "sets": [set]}));
    let shot = open(&file);
    assert_eq!(saved(&shot), file);
    let surfaces = [shot.floor_surface(), shot.sets[0].surface, shot.objects[0].surface];
    assert_eq!(surfaces, [Surface::ICE, Surface::DEAD_WALL, Surface::BUMPER]);
    let brakes: Vec<_> = shot.sets[0].part_surfaces().map(|(node, surface)| (node, surface.brake)).collect();
    assert_eq!(brakes, [("Bridge", 1.0), ("Bunker", 10.0)]);
}

#[test]
fn a_bad_surface_or_ground_is_named_with_its_remedy() {
    let set = |fields| over_box(2, dropped(), fields);
    let object = |fields| over_box(2, with(dropped(), fields), json!({}));
    let part = |part: Value| set(json!({"box": null, "file": "course.glb", "parts": {"Bunker": part}}));
    let cases: [(Value, &[&str]); 9] = [
        (set(json!({"surface": {"grip": -1}})), &["sets[0].surface.grip", "from 0 to 1000"]),
        (set(json!({"surface": {"bonce": 1}})), &["sets[0].surface.bonce", "Did you mean \"bounce\"?"]),
        (set(json!({"parts": {"Lid": {}}})), &["sets[0].parts", "only a set from a file"]),
        (part(json!({"surface": {"kick": 1e6}})), &["parts.Bunker.surface.kick", "out of range"]),
        (part(json!({"surfce": {}})), &["parts.Bunker.surfce", "Did you mean \"surface\"?"]),
        (with(set(json!({})), json!({"floor": {"brake": -2}})), &["floor.brake", "out of range"]),
        (with(set(json!({})), json!({"floor": "ice"})), &["floor", "true or false or fields"]),
        (object(json!({"surface": {"bounce": -1}})), &["objects[0].surface.bounce", "out of range"]),
        (object(json!({"ground": ["floor", "none"]})), &["ground[1]", "not a choice here"]),
    ];
    cases.iter().for_each(|(shot, words)| assert_refused(shot, words));
}

#[test]
fn a_new_set_is_added_only_to_lists_that_would_miss_it() {
    let listed = with(keyed(), json!({"ground": "floor"}));
    let mut shot = open(&with(shot(96, &[dropped(), listed]), json!({"version": 2})));
    let earlier = trundle::bake(&shot).unwrap();
    let mut ghost = Set::cuboid("Ghost", [2.0, 1.5, 2.0]);
    ghost.solid = false;
    edit::add_set(&mut shot, ghost).unwrap();
    edit::add_set(&mut shot, Set::cuboid("Box", [2.0, 1.0, 2.0])).unwrap();
    assert_eq!(shot.objects[0].ground, [Ground::All]);
    assert_eq!(shot.objects[1].ground, [Ground::Floor, Ground::set("Box")]);
    assert_close(position(&earlier.update(&shot).unwrap(), 96.0).y, 1.1, 1e-4);
}

#[test]
fn a_set_with_valleys_turns_the_floor_off_and_is_missed_when_it_goes() {
    let scratch = Scratch::new();
    let pit = with(shot(1, &[]), json!({"sets": [{"name": "Bed", "box": [9, 1, 9], "position": [0, -1.5, 0]}]}));
    bake(&pit).export(scratch.path("pit.glb"), &Default::default()).unwrap();
    let mut shot = open(&with(shot(120, &[dropped()]), json!({"version": 2})));
    edit::add_set(&mut shot, Set::from_file("Pit", scratch.path("pit.glb").to_str().unwrap())).unwrap();
    assert_eq!((shot.floor, &shot.objects[0].ground), (Floor::Off, &vec![Ground::All]));
    let bake = trundle::bake(&shot).unwrap();
    assert_close(position(&bake, 120.0).y, -0.4, 1e-4);
    assert!(edit::delete(&mut shot, &bake, "Pit").unwrap()[0].contains("floor is off"));
}

#[test]
fn a_throw_that_is_converted_to_keys_keeps_its_ground_when_it_is_saved() {
    let mut shot = open(&over_box(2, dropped(), json!({})));
    let bake = trundle::bake(&shot).unwrap();
    edit::convert_to_keys(&mut shot, &bake, "Ball", 0, 0.001).unwrap();
    assert_eq!(saved(&shot)["objects"][0]["ground"], "all");
    assert!(shot.objects[0].collide);
}
