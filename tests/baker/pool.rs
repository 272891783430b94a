//! Pool, against the closed forms of its models.

use crate::support::*;
use serde_json::{Value, json};
use trundle::glam::{DQuat, DVec3, dvec3};
use trundle::{Bake, ExportOptions};

const R: f64 = 0.028575;
const G: f64 = 9.81;
const END: f64 = 720.0;

fn on_table(name: &str, at: [f64; 2]) -> Value {
    with(ball(R, &[json!({"type": "pool", "table": "Table", "at": at})]), json!({"name": name}))
}

/// Thirty seconds on a table with these fields, whose balls are named A, B and so on.
fn game(places: &[[f64; 2]], table: Value) -> Value {
    let balls: Vec<Value> = places.iter().zip('A'..).map(|(at, name)| on_table(&name.to_string(), *at)).collect();
    with(shot(END as u32, &balls), json!({"tables": [with(json!({"name": "Table"}), table)]}))
}

/// One shot on A, on frame 0, far from any cushion.
fn in_the_open(places: &[[f64; 2]], played: Value, physics: Value) -> Bake {
    let shots = [with(json!({"frame": 0, "ball": "A"}), played)];
    bake(&game(places, json!({"size": [80, 80], "pockets": false, "physics": physics, "shots": shots})))
}

fn place(bake: &Bake, name: &str, frame: f64) -> DVec3 {
    bake.object(name).unwrap().pose(frame).position
}

fn velocity(bake: &Bake, name: &str, frame: f64) -> DVec3 {
    bake.object(name).unwrap().velocity(frame)
}

fn spin(bake: &Bake, frame: f64) -> DVec3 {
    (rotation(bake, frame + 1e-4) * rotation(bake, frame - 1e-4).conjugate()).xyz() * (24.0 / 1e-4)
}

/// Just after an impact on frame 0.
const SOON: f64 = 1e-9;

#[test]
fn a_stunned_ball_slides_then_rolls_at_five_sevenths_and_stops() {
    let bake = in_the_open(&[[0.0, 0.0]], json!({"velocity": [1.4, 0, 0]}), json!({}));
    let (grips, slid) = (0.4 / (0.2 * G), 12.0 * 1.4 * 1.4 / (49.0 * 0.2 * G));
    assert_near(velocity(&bake, "A", 24.0 * grips), [1.0, 0.0, 0.0], 1e-12);
    let rolled = 1.0 / (2.0 * 0.01 * G);
    assert_near(position(&bake, END), [slid + rolled, R, 0.0], 1e-9);
    assert_turned(rotation(&bake, END), DQuat::from_rotation_z(-(grips / 2.0 + rolled) / R), 1e-6);
}

#[test]
fn side_spin_outlasts_the_slide_and_the_roll() {
    let bake = in_the_open(&[[0.0, 0.0]], json!({"velocity": [0.1, 0, 0], "spin": [0, 40, 0]}), json!({}));
    assert_eq!(velocity(&bake, "A", 48.0), DVec3::ZERO);
    assert_near(spin(&bake, 48.0), [0.0, 40.0 - 2.0 * 2.5 * 0.0127 * G / R, 0.0], 1e-4);
    assert_eq!(rotation(&bake, 100.0), rotation(&bake, END));
}

#[test]
fn a_raised_cue_with_side_squirts_one_way_and_curves_the_other() {
    let bake = in_the_open(&[[0.0, 0.0]], json!({"speed": 1, "tip": [0.4, 0], "elevation": 45}), json!({}));
    let squirt = (2.5 * 0.4 * 0.84_f64.sqrt() / (31.0 + 2.5 * 0.84)).atan();
    let start = dvec3(squirt.cos(), 0.0, -squirt.sin());
    assert_near(velocity(&bake, "A", 0.0), start, 1e-12);
    // The spin about X is 2.5 * 0.4 * tan(45 degrees) / R, and two sevenths of its rim speed become travel.
    assert_near(velocity(&bake, "A", 12.0).normalize(), (5.0 * start + 2.0 * DVec3::Z).normalize(), 1e-9);
}

#[test]
fn draw_brings_the_cue_ball_back_and_follow_sends_it_on() {
    let physics = json!({"ball_restitution": 1, "ball_friction": 0, "roll": 0});
    for height in [-0.5, 0.0, 0.5] {
        let bake =
            in_the_open(&[[0.0, 0.0], [2.0 * R, 0.0]], json!({"speed": 1.4, "tip": [0, height]}), physics.clone());
        assert_near(velocity(&bake, "A", 24.0), [2.0 / 7.0 * 2.5 * height * 1.4, 0.0, 0.0], 1e-9);
        assert_near(velocity(&bake, "B", 24.0), [1.0, 0.0, 0.0], 1e-9);
    }
}

#[test]
fn friction_between_balls_throws_the_object_ball() {
    for (friction, throw) in [(0.05, 0.05 * 0.975), (0.5, 1.0 / 7.0)] {
        let physics = json!({"ball_friction": friction});
        let bake = in_the_open(&[[0.0, 0.0], [2.0 * R, 0.0]], json!({"velocity": [1, 0, 1]}), physics);
        assert_near(velocity(&bake, "B", SOON), [0.975, 0.0, throw], 1e-8);
    }
}

#[test]
fn a_cushion_returns_the_level_part_of_its_push() {
    let shots = json!([{"frame": 0, "ball": "A", "velocity": [1, 0, 0]}]);
    let bake = bake(&game(&[[1.27 - R, 0.0]], json!({"shots": shots})));
    // The nose is 0.28 of a radius above the centre. The slip there is 0.28 m/s, and friction stops it.
    assert_near(velocity(&bake, "A", SOON), [1.0 - 1.85 * (1.0 - 0.0784) - 2.0 / 7.0 * 0.0784, 0.0, 0.0], 1e-8);
}

#[test]
fn a_touching_row_passes_the_blow_to_its_last_ball() {
    let row = [0.0, 2.0, 4.0, 6.0].map(|x| [x * R, 0.0]);
    let bake = in_the_open(&row, json!({"velocity": [1, 0, 0]}), json!({"ball_restitution": 1}));
    for (name, speed) in [("A", 0.0), ("B", 0.0), ("C", 0.0), ("D", 1.0)] {
        assert_near(velocity(&bake, name, SOON), [speed, 0.0, 0.0], 1e-8);
    }
}

#[test]
fn a_straight_break_of_a_tight_rack_stays_symmetric() {
    let rack = (0..5).flat_map(|row| (0..=row).map(move |at| [f64::from(row) * 3_f64.sqrt(), f64::from(2 * at - row)]));
    let places: Vec<[f64; 2]> = [[-20.0, 0.0]].into_iter().chain(rack).map(|at| at.map(|radii| radii * R)).collect();
    let bake = in_the_open(&places, json!({"speed": 6}), json!({}));
    let ends: Vec<DVec3> = bake.objects().map(|ball| ball.pose(48.0).position).collect();
    for end in &ends {
        assert!(ends.iter().any(|other| other.distance(end.with_z(-end.z)) < 1e-6), "{end} has no mirror image");
    }
    assert!(ends.iter().any(|end| end.z > 1.0));
}

#[test]
fn a_ball_frozen_to_the_rail_runs_past_the_side_pocket_and_drops_in_the_corner() {
    let shots = json!([{"frame": 0, "ball": "A", "speed": 1, "tip": [0, 0.4]}]);
    let bake = bake(&game(&[[-0.5, 0.635 - R]], json!({"shots": shots})));
    assert_near(position(&bake, 24.0), [0.5 - 0.005 * G, R, 0.635 - R], 1e-9);
    assert!(position(&bake, END).y < -R && position(&bake, END).x > 1.2);
}

fn pot(cue: [f64; 2], object: [f64; 2], pocket: &str, fields: Value) -> Value {
    let played = with(json!({"frame": 5, "ball": "A", "speed": 2.5, "pot": "B", "pocket": pocket}), fields);
    game(&[cue, object], json!({"shots": [played], "position": [3, 1, -2]}))
}

#[test]
fn a_called_ball_drops_in_each_pocket_whatever_the_stroke() {
    let pockets = [
        ("++", 1.0, 1.0),
        ("+-", 1.0, -1.0),
        ("-+", -1.0, 1.0),
        ("--", -1.0, -1.0),
        ("0+", 0.0, 1.0),
        ("0-", 0.0, -1.0),
    ];
    for (pocket, x, z) in pockets {
        for stroke in [json!({}), json!({"tip": [-0.5, 0.2], "speed": 6}), json!({"tip": [0.4, 0], "elevation": 25})] {
            let bake = bake(&pot([-0.1, -0.2 * z], [0.8 * x + 0.1, 0.35 * z], pocket, stroke));
            let end = place(&bake, "B", END) - dvec3(3.0, 1.0, -2.0);
            assert!(end.y < -R && end.with_y(0.0).distance(dvec3(1.27 * x, 0.0, 0.635 * z)) < 0.12, "{pocket}: {end}");
            let longest_step =
                steps(0.0, 96.0, 4000).map(|it| place(&bake, "B", it).distance(place(&bake, "B", it + 0.024)));
            assert!(longest_step.fold(0.0, f64::max) < 6e-3, "it falls in, and does not jump there");
        }
    }
}

#[test]
fn thin_cuts_rail_shots_hangers_and_moving_balls_can_be_potted() {
    for (cue, object) in [([1.15, -0.3], [1.1, 0.58]), ([0.0, 0.2], [0.7, 0.635 - R]), ([0.0, 0.0], [1.24, 0.605])] {
        assert!(place(&bake(&pot(cue, object, "++", json!({"speed": 4}))), "B", END).y < 1.0 - R, "{object:?}");
    }
    let mut moving = pot([0.0, 0.0], [0.7, 0.1], "++", json!({}));
    moving["tables"][0]["shots"]
        .as_array_mut()
        .unwrap()
        .push(json!({"frame": 0, "ball": "B", "velocity": [0, 0, 0.5]}));
    assert!(place(&bake(&moving), "B", END).y < 1.0 - R);
}

#[test]
fn a_pot_that_cannot_be_made_says_why() {
    assert_refused(&pot([0.0, 0.0], [0.6, 0.3], "--", json!({})), &["tables[0].shots[0]", "\"B\"", "too thin"]);
    assert_refused(&pot([0.0, 0.0], [0.6, 0.3], "++", json!({"speed": 0.1})), &["does not get to it", "speed"]);
    assert_refused(&pot([0.0, 0.0], [0.2, 0.1], "++", json!({"speed": 0.5})), &["m short", "speed"]);
    assert_refused(&pot([-1.1, 0.55], [-0.8, 0.58], "0+", json!({})), &["jaws"]);
    for (at, blocked) in [([0.3, 0.15], "\"A\""), ([1.0, 0.5], "\"B\"")] {
        let mut crowded = pot([0.0, 0.0], [0.6, 0.3], "++", json!({}));
        crowded["objects"].as_array_mut().unwrap().push(on_table("C", at));
        assert_refused(&crowded, &[&format!("\"C\" is in the way of {blocked}")]);
    }
}

#[test]
fn a_potted_ball_cannot_be_played_until_it_is_put_back() {
    let mut again = pot([0.0, 0.0], [0.6, 0.3], "++", json!({"tip": [0, -0.3]}));
    again["tables"][0]["shots"]
        .as_array_mut()
        .unwrap()
        .push(json!({"frame": 300, "ball": "B", "speed": 0.2, "tip": [0, 0.4]}));
    assert_refused(&again, &["shots[1]", "\"B\" was potted on frame"]);
    let back = json!({"type": "pool", "table": "Table", "frame": 290, "at": [-0.6, -0.4]});
    again["objects"][1]["path"].as_array_mut().unwrap().push(back);
    assert_near(place(&bake(&again), "B", END), [2.4 + 0.04 / (0.02 * G), 1.0 + R, -2.4], 1e-9);
}

#[test]
fn a_second_shot_takes_a_moving_ball_from_where_it_is() {
    let roll = |frame, heading| json!({"frame": frame, "ball": "A", "speed": 0.3, "heading": heading, "tip": [0, 0.4]});
    let whole = game(&[[0.0, 0.0]], json!({"shots": [roll(24, 90), roll(0, 0)]}));
    let end = [0.3 - 0.005 * G, R, -0.09 / (0.02 * G)];
    assert_near(position(&bake(&whole), END), end, 1e-9);
    let trimmed = bake(&with(whole.clone(), json!({"frames": [100, 200]})));
    assert_turned(rotation(&trimmed, 200.0), rotation(&bake(&whole), 200.0), 1e-6);
    assert_near(position(&trimmed, 200.0), end, 1e-9);
}

#[test]
fn a_keyed_ball_rolls_on_to_the_table_and_keys_take_another_off() {
    let mut mixed = game(&[[0.0, 0.0], [0.4, 0.0], [0.2, 0.0]], json!({"physics": {"roll": 0, "ball_friction": 0}}));
    let arrives = keys("smooth", &[(0.0, [-1.0, R, 0.0]), (24.0, [-0.5, R, 0.0])]);
    mixed["objects"][0]["path"] = json!([arrives, {"type": "pool", "table": "Table"}]);
    let lifted = json!({"type": "keys", "keys": [{"frame": 10}, {"frame": 20, "position": [0.2, 1, 0]}]});
    mixed["objects"][2]["path"].as_array_mut().unwrap().push(lifted);
    let bake = bake(&mixed);
    assert_eq!(bake.warnings(), [""; 0]);
    assert_near(position(&bake, 60.0), [0.25, R, 0.0], 1e-7);
    assert_near(velocity(&bake, "B", 80.0), [5.0 / 7.0 * 0.975 * 0.5, 0.0, 0.0], 1e-7);
}

#[test]
fn a_ball_thrown_at_another_lands_on_a_table_unless_that_is_circular() {
    let mut thrown = game(&[[0.0, 0.0], [0.0, 0.3]], json!({}));
    let throw = |to: Value| json!([{"type": "ballistic", "frame": 0, "from": [-1, 0.5, 0], "to": to, "arrive": 12}, {"type": "pool", "table": "Table", "frame": 12}]);
    thrown["objects"]
        .as_array_mut()
        .unwrap()
        .push(with(plane(&[keys("linear", &[(0.0, [-0.5, R, 0.0])])]), json!({"name": "Mark"})));
    thrown["objects"][0]["path"] = throw(json!("Mark"));
    assert_near(velocity(&bake(&thrown), "A", 24.0).with_x(0.0), DVec3::ZERO, 1e-9);
    assert_near(velocity(&bake(&thrown), "A", 12.0), DVec3::X, 1e-7);
    thrown["objects"][0]["path"] = throw(json!("B"));
    assert_refused(&thrown, &["circle", "\"Table\"", "\"B\""]);
}

#[test]
fn bad_tables_are_refused_with_the_place_and_the_cause() {
    let one = |table: Value| game(&[[0.0, 0.0], [0.5, 0.0]], table);
    let played = |fields: Value| one(json!({"shots": [with(json!({"frame": 0, "ball": "A"}), fields)]}));
    assert_refused(
        &game(&[[0.0, 0.0], [0.05, 0.0]], json!({})),
        &["objects[1].path[0].at", "overlaps \"A\" by 7.15 mm"],
    );
    assert_refused(&game(&[[1.26, 0.0]], json!({})), &["\"A\"", "±1.241425"]);
    assert_refused(&game(&[[0.0, 0.7]], json!({})), &["\"A\"", "pocket"]);
    assert_refused(&one(json!({"name": "Tables"})), &["no table", "Did you mean \"Tables\""]);
    assert_refused(&one(json!({"name": "A"})), &["used twice"]);
    assert_refused(&one(json!({"size": [0.3, 0.3]})), &["tables[0].size", "pockets"]);
    assert_refused(&one(json!({"physics": {"ball_restitution": 1.1}})), &["physics.ball_restitution"]);
    assert_refused(&one(json!({"physics": {"cushion_height": 0.06}})), &["cushion_height"]);
    assert_refused(&with(one(json!({})), json!({"gravity": 0})), &["gravity"]);
    assert_refused(&played(json!({})), &["shots[0]", "speed"]);
    assert_refused(&played(json!({"ball": "Z", "speed": 1})), &["shots[0].ball", "\"Z\""]);
    assert_refused(&played(json!({"speed": 1, "velocity": [1, 0, 0]})), &["shots[0].speed", "one or the other"]);
    assert_refused(&played(json!({"speed": 1, "tip": [0.9, 0.9]})), &["tip", "misses"]);
    assert_refused(&played(json!({"speed": 1, "pot": "B"})), &["pocket"]);
    assert_refused(&played(json!({"speed": 1, "pot": "B", "pocket": "+0"})), &["pocket", "+0"]);
    for (radius, cause) in [(0.5, "too large"), (0.03, "same radius")] {
        let mut odd = game(&[[0.0, 0.0], [0.5, 0.0], [-0.5, 0.0]], json!({}));
        odd["objects"][0]["body"]["radius"] = json!(radius);
        assert_refused(&odd, &["\"A\"", cause]);
    }
}

#[test]
fn balls_may_overlap_by_a_micrometre_and_a_table_with_no_friction_still_bakes() {
    let physics = json!({"slide": 0, "roll": 0, "spin": 0, "ball_restitution": 1, "cushion_restitution": 1, "cushion_friction": 0, "cushion_height": R});
    let shots = json!([{"frame": 0, "ball": "A", "velocity": [2, 0, 0]}]);
    let bake = bake(&game(&[[0.0, 0.0], [2.0 * R - 1e-6, 0.0]], json!({"physics": physics, "shots": shots})));
    assert!((velocity(&bake, "A", END).length() + velocity(&bake, "B", END).length() - 2.0).abs() < 1e-9);
}

#[test]
fn the_export_has_the_table_its_cue_at_the_ball_and_balls_numbered_by_their_names() {
    let balls = [on_table("CueBall", [0.0, 0.0]), on_table("Ball 12", [0.5, 0.3]), on_table("Eight", [0.5, -0.3])];
    let table = json!({"name": "Table", "shots": [{"frame": 0, "ball": "CueBall", "speed": 1}]});
    let (bake, scratch) = (bake(&with(shot(24, &balls), json!({"tables": [table]}))), Scratch::new());
    bake.export(scratch.path("out.gltf"), &ExportOptions::default()).unwrap();
    let file: Value = serde_json::from_str(&scratch.read("out.gltf")).unwrap();
    let named = |list: &str, name: &str| file[list].as_array().unwrap().iter().find(|it| it["name"] == name).cloned();
    for material in ["Cue ball", "Ball 12", "Ball 8"] {
        assert!(named("materials", material).unwrap()["pbrMetallicRoughness"]["baseColorTexture"].is_object());
    }
    let cue = &file["nodes"][named("nodes", "Table").unwrap()["children"][0].as_u64().unwrap() as usize];
    let tip: [f64; 3] = serde_json::from_value(cue["translation"].clone()).unwrap();
    assert_near(tip.into(), [-R, R, 0.0], 1e-7);
    let turn = DQuat::from_array(serde_json::from_value(cue["rotation"].clone()).unwrap());
    assert!((turn * DVec3::Z).x > 0.99);

    bake.export(scratch.path("out.csv"), &ExportOptions::default()).unwrap();
    scratch.run("diff out.csv out.gltf", 0);
}
