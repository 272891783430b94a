//! Props and hinges, against the closed forms of rigid bodies.

use crate::support::*;
use serde_json::{Value, json};
use trundle::edit::Preset;
use trundle::glam::{DQuat, DVec3};
use trundle::{Bake, Shot};

fn block(size: [f64; 3], fields: Value) -> Value {
    with(json!({"name": "Prop", "box": size, "mass": 1}), fields)
}

fn weightless(shot: Value) -> Value {
    with(shot, json!({"gravity": 0, "floor": false}))
}

/// About Z, in radians.
fn angle(bake: &Bake, frame: f64) -> f64 {
    bake.set_pose("Prop", frame).unwrap().rotation.to_scaled_axis().z
}

fn turning(bake: &Bake, frame: f64) -> f64 {
    (angle(bake, frame + 0.1) - angle(bake, frame - 0.1)) * 120.0
}

/// A row of dominoes, and a marble that is thrown at the first.
pub fn dominoes(count: u32, last_frame: u32) -> Value {
    let row = preset(Preset::Domino, json!({"copies": {"count": count, "offset": [0.03, 0, 0]}}));
    let marble = thrown("Marble", 0.008, [-0.05, 0.042, 0.0], json!({"velocity": [1.5, 0, 0], "restitution": 0.3}));
    staged(last_frame, &[row], &[weighing(marble, 0.0054)])
}

#[test]
fn what_is_placed_at_rest_stays_exactly_still() {
    let wall = json!({"count": 60, "layout": {"type": "grid", "columns": 6, "rows": 1, "spacing": [0.215, 0.065, 0]}});
    let pyramid = json!({"count": 15, "layout": {"type": "triangle", "spacing": [0, -0.11, 0.08]}});
    let slope = DQuat::from_rotation_z(-0.3).to_array();
    let sets = [
        preset(Preset::Brick, json!({"copies": wall})),
        preset(Preset::Can, json!({"position": [3, 0, 0], "copies": pyramid})),
        preset(Preset::PinRack, json!({"position": [5, 0, 0]})),
        preset(Preset::Seesaw, json!({"position": [0, 0.045, 2]})),
        preset(Preset::Gate, json!({"position": [2, 0.05, 2]})),
        preset(Preset::PaddleWheel, json!({"position": [0, 0.1, 3]})),
        preset(Preset::SprungBar, json!({"position": [0, 0.1, 4]})),
        json!({"name": "Slope", "box": [2, 0.1, 2], "position": [9, 1, 0], "rotation": slope}),
        block(
            [0.2; 3],
            json!({"position": (DVec3::new(9.0, 1.0, 0.0) + DQuat::from_array(slope) * DVec3::Y * 0.1).to_array(), "rotation": slope}),
        ),
    ];
    let baked = bake(&staged(120, &sets, &[]));
    assert_eq!(baked.prop_names().len(), 90);
    let moved: Vec<&str> =
        baked.prop_names().into_iter().filter(|it| baked.set_pose(it, 0.0) != baked.set_pose(it, 120.0)).collect();
    assert_eq!(moved, Vec::<&str>::new());
}

#[test]
fn a_stack_falls_if_it_overhangs_as_a_whole_and_comes_to_rest() {
    let stack = |overhang: f64| {
        bake(&staged(
            120,
            &[preset(Preset::Brick, json!({"copies": {"count": 5, "offset": [overhang, 0.065, 0]}}))],
            &[],
        ))
    };
    // The weight of the upper four acts two and a half overhangs from the middle of the lowest.
    assert!(stack(0.04).fallen(120.0).is_empty() && !stack(0.046).fallen(120.0).is_empty());

    let wall = json!({"count": 60, "layout": {"type": "grid", "columns": 6, "rows": 1, "spacing": [0.215, 0.065, 0]}});
    let tap = weighing(thrown("Ball", 0.03, [0.5, 0.2, 0.3], json!({"velocity": [0, 0, -3]})), 0.05);
    let tapped = bake(&staged(120, &[preset(Preset::Brick, json!({"copies": wall}))], &[tap]));
    assert_eq!(tapped.set_pose("Brick 60", 48.0), tapped.set_pose("Brick 60", 120.0));
    assert_near(tapped.set_pose("Brick 60", 120.0).unwrap().position, [1.075, 0.585, 0.0], 2e-3);
}

#[test]
fn a_prop_falls_from_its_frame_and_slides_by_its_friction() {
    let dropped = bake(&staged(72, &[block([0.2; 3], json!({"position": [0, 2, 0], "frame": 12}))], &[]));
    assert_eq!(dropped.set_pose("Prop", 12.0).unwrap().position.y, 2.0);
    assert_close(dropped.set_pose("Prop", 24.0).unwrap().position.y, 2.0 - GRAVITY / 8.0, 3e-3);
    assert_close(dropped.set_pose("Prop", 72.0).unwrap().position.y, 0.0, 1e-4);
    let landing = &dropped.impacts()[0];
    assert_eq!((&*landing.object, &*landing.with), ("Prop", "floor"));
    assert_close(landing.speed, (4.0 * GRAVITY).sqrt(), 0.06);

    for grip in [0.4, 1.0] {
        let turn = DQuat::from_rotation_z(-0.6);
        let slope = json!({"name": "Slope", "box": [20, 0.1, 2], "position": [0, 8, 0], "rotation": turn.to_array(), "surface": {"grip": grip}});
        let start = DVec3::Y * 8.0 + turn * DVec3::Y * 0.1;
        let sled = block([0.4, 0.1, 0.2], json!({"position": start.to_array(), "rotation": turn.to_array()}));
        let slid = bake(&staged(24, &[slope, sled], &[])).set_pose("Prop", 24.0).unwrap().position.distance(start);
        assert_close(slid, GRAVITY * (0.6_f64.sin() - 0.5 * grip * 0.6_f64.cos()) / 2.0, 0.01);
    }
}

#[test]
fn a_blow_on_a_free_box_keeps_momentum_and_its_restitution() {
    for (mass, height) in [(0.1, 0.0), (4.0, 0.2), (2.0, 0.45)] {
        let ball = weighing(
            thrown(
                "Ball",
                0.05,
                [-1.0, 0.5 + height, 0.0],
                json!({"velocity": [3, 0, 0], "restitution": 0.6, "friction": 0}),
            ),
            1.0,
        );
        let baked = bake(&weightless(staged(12, &[block([0.2, 1.0, 0.2], json!({"mass": mass}))], &[ball])));
        let inertia = mass * 1.04 / 12.0;
        let impulse = 1.6 * 3.0 / (1.0 + 1.0 / mass + height * height / inertia);
        assert_close(baked.impacts()[0].frame, 24.0 * 0.85 / 3.0, 1e-6);
        assert_near(baked.object("Ball").unwrap().velocity(7.5), [3.0 - impulse, 0.0, 0.0], 1e-3);
        assert_close(turning(&baked, 7.5), -impulse * height / inertia, 0.02);
    }
}

#[test]
fn a_blow_on_a_hinged_bar_turns_it_about_its_hinge() {
    for (mass, arm) in [(0.5, 0.9), (3.0, 0.5), (20.0, 0.8)] {
        let bar = block([0.04, 1.0, 0.1], json!({"mass": mass, "hinge": {"at": [0, 1, 0], "axis": [0, 0, 1]}}));
        let ball = weighing(
            thrown(
                "Ball",
                0.05,
                [-0.5, 1.0 - arm, 0.0],
                json!({"velocity": [2, 0, 0], "restitution": 0.7, "friction": 0}),
            ),
            1.0,
        );
        let baked = bake(&weightless(staged(12, &[bar], &[ball])));
        let inertia = mass * (1.0 / 3.0 + 0.04 * 0.04 / 12.0);
        let impulse = 1.7 * 2.0 / (1.0 + arm * arm / inertia);
        assert_close(baked.object("Ball").unwrap().velocity(6.0).x, 2.0 - impulse, 0.02);
        assert_close(turning(&baked, 6.0), impulse * arm / inertia, 0.01 * impulse * arm / inertia);
    }
}

#[test]
fn a_hinge_springs_is_damped_and_keeps_to_its_limits() {
    let wheel = |hinge: Value| {
        let hinge = with(json!({"at": [0, 0.05, 0], "axis": [0, 0, 1], "spring": 2}), hinge);
        bake(&weightless(staged(96, &[block([1.0, 0.1, 0.1], json!({"hinge": hinge}))], &[])))
    };
    let (inertia, rest) = (1.01 / 12.0_f64, 30_f64.to_radians());
    let (damped, decay) = (wheel(json!({"rest": 30, "damping": 0.1})), 0.05 / inertia);
    let rate = (2.0 / inertia - decay * decay).sqrt();
    for time in steps(0.0, 4.0, 40) {
        let expected =
            rest * (1.0 - (-decay * time).exp() * ((rate * time).cos() + decay / rate * (rate * time).sin()));
        assert_close(angle(&damped, 24.0 * time), expected, 0.01);
    }
    let stopped = wheel(json!({"rest": -60, "limits": [-20, 5]}));
    assert_close(
        steps(0.0, 96.0, 960).map(|frame| angle(&stopped, frame)).fold(0.0, f64::min).to_degrees(),
        -20.0,
        0.3,
    );
    assert_close(angle(&stopped, 96.0).to_degrees(), -20.0, 0.1);
}

#[test]
fn a_ball_rolls_on_a_prop_as_it_does_on_a_set() {
    let ball = || thrown("Ball", 0.05, [-0.9, 0.15, 0.0], json!({"velocity": [1.5, 0, 0], "rolling_friction": 0.05}));
    let on = |fields: Value| bake(&staged(60, &[with(json!({"name": "Prop", "box": [2, 0.1, 1]}), fields)], &[ball()]));
    let [exact, stepped] = [on(json!({})), on(json!({"mass": 100}))];
    for frame in steps(0.0, 60.0, 20) {
        assert_near(position(&stepped, frame), position(&exact, frame), 0.01);
        assert_close(position(&stepped, frame).y, 0.15, 2e-4);
    }
    assert_eq!(
        stepped.object("Ball").unwrap().velocity(60.0).length() > 0.0,
        exact.object("Ball").unwrap().velocity(60.0).length() > 0.0
    );
}

#[test]
fn a_ball_is_exact_until_it_meets_a_prop_and_after_it_has_left() {
    let ball = || thrown("Ball", 0.05, [-3.0, 1.0, 0.0], json!({"velocity": [4, 0, 0], "restitution": 0.8}));
    let (alone, among) = (
        bake(&staged(48, &[], &[ball()])),
        bake(&staged(48, &[block([0.3, 1.0, 1.0], json!({"mass": 30}))], &[ball()])),
    );
    let impacts = among.object("Ball").unwrap().impacts();
    let hit = impacts.iter().position(|it| it.with == "Prop").unwrap();
    assert!(
        steps(0.0, impacts[hit].frame - 0.01, 50)
            .all(|frame| position(&alone, frame).abs_diff_eq(position(&among, frame), 1e-12))
    );
    let [start, end] = [impacts[hit].frame + 0.5, impacts[hit + 1].frame - 0.01];
    let (from, velocity, time) =
        (position(&among, start), among.object("Ball").unwrap().velocity(start), (end - start) / 24.0);
    assert_near(position(&among, end), from + velocity * time - DVec3::Y * GRAVITY * time * time / 2.0, 1e-9);
}

#[test]
fn what_a_run_never_meets_changes_nothing_in_it() {
    let plain = dominoes(12, 48);
    let mut busy = with(plain.clone(), json!({"frames": [0, 72]}));
    busy["sets"].as_array_mut().unwrap().insert(0, block([0.1; 3], json!({"position": [0, 1, 2]})));
    busy["sets"].as_array_mut().unwrap().insert(0, json!({"name": "Far", "box": [1, 1, 1], "position": [0, 0, -4]}));
    busy["objects"]
        .as_array_mut()
        .unwrap()
        .insert(0, thrown("Other", 0.03, [-0.5, 0.2, 2.0], json!({"velocity": [2, 1, 0], "frame": -7})));
    let [plain, busy] = [plain, busy].map(|shot| bake(&shot));
    assert_eq!(plain.fallen(48.0).len(), 12);
    for frame in steps(0.0, 48.0, 96) {
        assert_eq!(plain.object("Marble").unwrap().pose(frame), busy.object("Marble").unwrap().pose(frame));
        plain
            .prop_names()
            .into_iter()
            .for_each(|name| assert_eq!(plain.set_pose(name, frame), busy.set_pose(name, frame)));
    }
}

#[test]
fn keyed_things_push_props_and_carry_them() {
    let sweep = keys("linear", &[(10.0, [-1.0, 0.0, 0.0]), (34.0, [1.0, 0.0, 0.0])]);
    let pushed = bake(&staged(
        72,
        &[block([0.2, 0.1, 0.2], json!({})), json!({"name": "Broom", "box": [0.1, 0.3, 1], "path": [sweep]})],
        &[],
    ));
    assert_eq!(pushed.set_pose("Prop", 20.0).unwrap().position, DVec3::ZERO);
    // It leaves the broom at 2 m/s, and slides to rest.
    assert_close(pushed.set_pose("Prop", 72.0).unwrap().position.x, 1.15 + 4.0 / GRAVITY, 0.03);

    let hand = json!({"name": "Hand", "body": {"type": "empty"}, "path": [keys("linear", &[(0.0, [0.0, 5.0, 0.0]), (48.0, [4.0, 5.0, 0.0])])]});
    let thrown =
        bake(&staged(24, &[block([0.2; 3], json!({"parent": "Hand", "frame": 12}))], std::slice::from_ref(&hand)));
    assert_near(thrown.set_pose("Prop", 6.0).unwrap().position, [0.5, 5.0, 0.0], 1e-5);
    assert_near(thrown.set_pose("Prop", 24.0).unwrap().position, [2.0, 5.0 - GRAVITY / 8.0, 0.0], 3e-3);

    let sign = block([0.1, 1.0, 0.1], json!({"parent": "Hand", "hinge": {"at": [0, 1, 0], "axis": [0, 0, 1]}}));
    let hung = bake(&staged(72, &[sign], &[hand]));
    for frame in steps(0.0, 72.0, 24) {
        let pose = hung.set_pose("Prop", frame).unwrap();
        assert_near(pose.position + pose.rotation * DVec3::Y, [frame.min(48.0) / 12.0, 6.0, 0.0], 0.01);
    }
    assert!(angle(&hung, 47.0).abs() < 1e-3 && angle(&hung, 56.0) > 0.3);
}

#[test]
fn a_ball_meets_only_the_props_of_its_ground() {
    let passes = |ball: Value, prop: Value| {
        let ball = with(thrown("Ball", 0.1, [-1.0, 0.1, 0.0], json!({"velocity": [3, 0, 0]})), ball);
        bake(&staged(24, &[block([0.1, 0.5, 0.5], prop)], &[ball])).set_pose("Prop", 24.0).unwrap().position
            == DVec3::ZERO
    };
    assert!(passes(json!({"ground": "floor"}), json!({})) && passes(json!({}), json!({"solid": false})));
    assert!(
        !passes(json!({"collide": false}), json!({}))
            && !passes(json!({"ground": ["floor", {"set": "Prop"}]}), json!({"solid": false}))
    );
}

#[test]
fn hollow_props_hold_balls_and_rest_on_the_floor() {
    for shape in [json!({"cup": {"radius": 0.2, "height": 0.25}}), preset(Preset::Tray, json!({}))] {
        let holder = with(shape, json!({"name": "Prop", "mass": 2, "position": [0, 0.3, 0]}));
        let pour = with(
            thrown("Ball", 0.03, [0.0, 0.45, 0.0], json!({"restitution": 0.1})),
            json!({"copies": {"count": 8, "fill": [0.2, 0.13, 0.2]}}),
        );
        let baked = bake(&staged(96, &[holder], &[pour]));
        let rest = baked.set_pose("Prop", 96.0).unwrap().position;
        assert_close(rest.y, 0.0, 2e-3);
        for ball in baked.objects() {
            let place = ball.pose(96.0).position - rest;
            assert!((0.037..0.09).contains(&place.y) && place.length() < 0.36, "{place}");
        }
    }
}

#[test]
fn an_edit_gives_what_a_fresh_bake_does() {
    let open = |json: &Value| Shot::from_json(&json.to_string()).unwrap();
    let mut shot = dominoes(40, 72);
    let mut baked = bake(&shot);
    let edits: [&dyn Fn(&mut Value); 5] = [
        &|shot| {
            shot["sets"]
                .as_array_mut()
                .unwrap()
                .push(json!({"name": "Stop", "box": [0.004, 0.05, 0.05], "position": [0.915, 0, 0]}))
        },
        &|shot| shot["sets"][1]["position"][0] = json!(1.005),
        &|shot| shot["sets"][0]["color"] = json!("#ff0000"),
        &|shot| shot["sets"][0]["mass"] = json!(0.005),
        &|shot| shot["objects"][0]["ground"] = json!("floor"),
    ];
    for edit in edits {
        edit(&mut shot);
        baked = baked.update(&open(&shot)).unwrap();
        assert!(rows(&baked) == rows(&bake(&shot)), "{shot}");
    }
    assert!(baked.fallen(72.0).is_empty());
}

#[test]
fn a_wrong_prop_is_refused() {
    let refused = |fields: Value, words: &[&str]| assert_refused(&staged(1, &[block([1.0; 3], fields)], &[]), words);
    refused(json!({"mass": 0}), &["sets[0].mass", "above zero"]);
    refused(json!({"mass": null, "hinge": {"at": [0, 0, 0], "axis": [0, 0, 1]}}), &["sets[0].hinge", "mass"]);
    refused(json!({"hinge": {"at": [0, 0, 0], "axis": [0, 0, 0]}}), &["hinge.axis", "no direction"]);
    refused(json!({"hinge": {"at": [0, 0, 0], "axis": [0, 0, 1], "limits": [10, 20]}}), &["hinge.limits", "[-20, 20]"]);
    refused(json!({"path": [keys("linear", &[(0.0, [0.0; 3])])]}), &["sets[0].mass", "has keys"]);
    refused(json!({"box": null, "net": {"size": [1, 1], "give": 0.1}}), &["a net"]);
}

#[test]
fn a_thin_stick_comes_to_rest_on_the_floor() {
    for (size, rotation) in
        [([0.005, 1.0, 0.005], [0.3, 0.0, 0.4, 0.866]), ([0.002, 0.065, 0.002], [0.0, 0.0, 0.259, 0.966])]
    {
        let stick = block(size, json!({"position": [0, 0.5, 0], "rotation": rotation, "mass": 0.002}));
        let baked = bake(&staged(144, &[stick], &[]));
        let [before, last] = [120.0, 144.0].map(|frame| baked.set_pose("Prop", frame).unwrap());
        assert_close(last.position.y, size[0] / 2.0, size[0] / 20.0);
        assert_eq!(before, last);
    }
}

#[test]
fn a_prop_falls_however_large_it_is_and_through_what_has_not_appeared() {
    let later = json!({"name": "Shelf", "box": [1, 0.1, 1], "position": [0, 9.9, 0], "appears": 1000});
    for (side, gravity) in [(0.2, 9.81), (0.2, 0.01), (10.0, 1.62), (100.0, 9.81)] {
        let sets = [block([side; 3], json!({"position": [0, 10, 0]})), later.clone()];
        let baked = bake(&with(staged(24, &sets, &[]), json!({"gravity": gravity})));
        assert_close(baked.set_pose("Prop", 24.0).unwrap().position.y, 10.0 - gravity / 2.0, 0.005 * gravity);
    }
}

#[test]
fn a_prop_with_a_hole_drops_over_a_peg() {
    let outline = [[-0.3, -0.3], [0.3, -0.3], [0.3, 0.3], [-0.3, 0.3]].map(|at| json!({"at": at}));
    let shape = json!({"outline": outline, "height": 0.02, "holes": [{"at": [0, 0], "radius": 0.05}]});
    let plate = json!({"name": "Prop", "extrusion": shape, "mass": 1, "position": [0, 0.3, 0]});
    let baked = bake(&staged(48, &[plate, json!({"name": "Peg", "cylinder": {"radius": 0.02, "height": 0.25}})], &[]));
    assert_close(baked.set_pose("Prop", 48.0).unwrap().position.y, 0.0, 1e-3);
}

#[test]
fn props_that_start_inside_each_other_are_warned_of() {
    for (step, count) in [(0.05, 1), (0.2, 0)] {
        let row = block([0.2; 3], json!({"copies": {"count": 3, "offset": [step, 0, 0]}}));
        assert_eq!(bake(&staged(2, &[row], &[])).warnings().iter().filter(|it| it.contains("inside")).count(), count);
    }
    let table = json!({"name": "Table", "box": [1, 0.1, 1]});
    assert!(bake(&staged(2, &[block([0.2; 3], json!({})), table], &[])).warnings()[0].contains("inside \"Table\""));
}

#[test]
fn a_prop_is_no_bat_and_cannot_stop_a_pool_ball() {
    let hit = json!({"frame": 10, "velocity": [2, 2, 0], "hit": {"bat": "Prop"}});
    assert_refused(
        &staged(24, &[block([0.2; 3], json!({}))], &[thrown("Ball", 0.05, [0.0, 0.6, 0.0], hit)]),
        &["is a prop"],
    );

    let cue =
        with(ball(0.028575, &[json!({"type": "pool", "table": "Table", "at": [-0.5, 0]})]), json!({"name": "Cue"}));
    let tables = json!([{"name": "Table", "position": [0, 0.8, 0], "shots": [{"frame": 2, "ball": "Cue", "velocity": [1, 0, 0]}]}]);
    let on_table = |mass: f64| {
        let prop = block([0.0075, 0.048, 0.024], json!({"position": [0, 0.8, 0], "mass": mass}));
        with(staged(36, &[prop], std::slice::from_ref(&cue)), json!({"tables": tables}))
    };
    assert_refused(&on_table(5.0), &["sets[0].mass", "playing pool"]);
    assert!(bake(&on_table(0.009)).set_pose("Prop", 36.0).unwrap().position.x > 0.05);
}
