//! Hits: a bat that is keyed to meet the ball, and is carried when the hit changes.

use crate::routes::{hit_names, world};
use crate::support::{assert_close, assert_near, assert_refused, bake, keys, thrown, with};
use serde_json::{Value, json};
use trundle::glam::{DQuat, DVec3};
use trundle::shot::FrameRate;
use trundle::{Bake, Shot, edit};

const RADIUS: f64 = 0.02;
const BEATS: [f64; 6] = [12.0, 26.0, 40.0, 56.0, 70.0, 84.0];

/// Each bat is a null that carries a blade 12 mm thick, which faces along the null's X, and a grip below that.
fn table_tennis() -> Shot {
    let mut sets = vec![
        json!({"name": "Table", "box": [2.74, 0.76, 1.525]}),
        json!({"name": "Net", "box": [0.01, 0.1525, 1.8], "position": [0, 0.76, 0]}),
    ];
    let toss = json!({"velocity": [0, 2.4, 0], "restitution": 0.9, "friction": 0.25, "drag": 0.12, "lift": 0.004});
    let mut objects = vec![thrown("Ball", RADIUS, [-1.6, 1.08, 0.2], toss)];
    for (bat, x) in [("Left", -2.0), ("Right", 2.0)] {
        let on_edge = DQuat::from_rotation_z(-std::f64::consts::FRAC_PI_2);
        sets.push(json!({"name": format!("{bat} blade"), "parent": bat, "cylinder": {"radius": 0.08, "height": 0.012}, "position": [-0.006, 0, 0], "rotation": on_edge}));
        sets.push(json!({"name": format!("{bat} grip"), "parent": bat, "cylinder": {"radius": 0.012, "height": 0.1}, "position": [0, -0.18, 0]}));
        objects
            .push(json!({"name": bat, "body": {"type": "empty"}, "path": [keys("smooth", &[(0.0, [x, 1.0, 0.0])])]}));
    }
    let markers: Value =
        (1..).zip(BEATS).map(|(number, frame)| json!({"frame": frame, "name": format!("Beat {number}")})).collect();
    Shot::from_json(&with(world(120, sets.into(), &objects), json!({"markers": markers})).to_string()).unwrap()
}

fn bat_of(hit: usize) -> &'static str {
    ["Left", "Right"][hit % 2]
}

fn rally() -> (Shot, Bake) {
    let mut shot = table_tennis();
    let bake = trundle::bake(&shot).unwrap();
    for (hit, frame) in BEATS.into_iter().enumerate() {
        let landing = [if hit % 2 == 0 { 0.75 } else { -0.75 }, 0.76 + RADIUS, 0.1 * (hit % 3) as f64 - 0.1];
        edit::add_hit(&mut shot, &bake, "Ball", bat_of(hit), frame, landing).unwrap();
    }
    let bake = trundle::bake(&shot).unwrap();
    (shot, bake)
}

/// From the poses alone: the blade's face touches the ball near its middle, moves through it, and is never inside it.
#[track_caller]
fn assert_hit(bake: &Bake, bat: &str, frame: f64) {
    let (ball, bat) = (bake.object("Ball").unwrap(), bake.object(bat).unwrap());
    let seen = |frame: f64| bat.pose(frame).rotation.inverse() * (ball.pose(frame).position - bat.pose(frame).position);
    assert_close(seen(frame).x.abs(), RADIUS + 0.006, 2e-4);
    assert!(seen(frame).with_x(0.0).length() < 0.02, "it is {} from the middle", seen(frame));
    let (facing, change) = (
        bat.pose(frame).rotation * DVec3::X * seen(frame).x.signum(),
        ball.velocity(frame + 1e-4) - ball.velocity(frame - 1e-4),
    );
    assert_near(facing, change.normalize(), 2e-3);
    assert!((bat.pose(frame + 3.0).position - bat.pose(frame - 3.0).position).dot(facing) > 0.1);
    for near in (-60..=60).map(|step| seen(frame + f64::from(step) / 10.0)) {
        assert!(
            near.x.abs() > RADIUS + 0.0055 || near.with_x(0.0).length() > 0.1,
            "the ball is in the blade near frame {frame}"
        );
    }
}

#[track_caller]
fn assert_rally(bake: &Bake, beats: [f64; 6]) {
    beats.into_iter().enumerate().for_each(|(hit, frame)| assert_hit(bake, bat_of(hit), frame));
    assert_eq!(hit_names(bake, "Ball")[..12], (0..6).flat_map(|hit| [bat_of(hit), "Table"]).collect::<Vec<_>>());
    let landings = bake.impacts().into_iter().filter(|impact| impact.with == "Table").take(6);
    assert!(
        landings.zip([1.0, -1.0].repeat(3)).all(|(it, side)| it.position.x * side > 0.0),
        "it lands on its own side"
    );
    assert_eq!(bake.warnings(), [""; 0]);
}

#[test]
fn a_hit_that_is_hurried_still_lands_on_the_far_side() {
    let (mut shot, _) = rally();
    shot.markers[3].frame = 60.0;
    assert_rally(&trundle::bake(&shot).unwrap(), [12.0, 26.0, 40.0, 60.0, 70.0, 84.0]);
}

#[test]
fn a_rally_of_six_hits_has_its_bats_on_the_ball() {
    let (shot, bake) = rally();
    assert_rally(&bake, BEATS);
    assert_rally(&trundle::bake(&Shot::from_json(&shot.to_json()).unwrap()).unwrap(), BEATS);
}

#[test]
fn a_hit_follows_its_marker_with_its_bat_and_changes_only_the_flights_beside_it() {
    let (mut shot, before) = rally();
    shot.markers[3].frame += 2.0;
    for after in [before.update(&shot).unwrap(), trundle::bake(&shot).unwrap()] {
        assert_rally(&after, [12.0, 26.0, 40.0, 58.0, 70.0, 84.0]);
        for frame in (0..=40).chain(70..=120).map(f64::from) {
            let [old, new] = [&before, &after].map(|bake| bake.object("Ball").unwrap().pose(frame).position);
            assert_eq!(old, new, "frame {frame}");
        }
    }
}

#[test]
fn a_rally_keeps_its_swings_at_another_rate_and_when_the_ball_alone_is_retimed() {
    let (mut shot, bake) = rally();
    let mut later = shot.clone();
    edit::retime(&mut later, &bake, "Ball", [0.0, 10.0], [4.0, 14.0]).unwrap();
    assert_rally(&trundle::bake(&later).unwrap(), BEATS.map(|frame| frame + 4.0));
    edit::set_frame_rate(&mut shot, FrameRate::new(30.0)).unwrap();
    assert_rally(&trundle::bake(&shot).unwrap(), BEATS.map(|frame| frame * 1.25));
}

#[test]
fn a_hit_that_is_put_between_two_others_goes_on_to_the_next() {
    let (mut shot, bake) = rally();
    let was = bake.object("Ball").unwrap().pose(40.0).position;
    edit::add_hit(&mut shot, &bake, "Ball", "Right", 26.0, [-0.6, 0.78, 0.0]).unwrap();
    let bake = bake.update(&shot).unwrap();
    assert_rally(&bake, BEATS);
    assert_near(bake.object("Ball").unwrap().pose(40.0).position, was, 1e-9);
}

fn struck(hit: Value, bat: Value) -> Value {
    let mut ball = thrown("Ball", 0.1, [0.0, 3.0, 0.0], json!({"velocity": [4, 0, 0], "restitution": 0.5}));
    let away = json!({"type": "ballistic", "frame": 12, "velocity": [-6, 2, 3], "restitution": 0.5, "hit": hit});
    ball["path"].as_array_mut().unwrap().push(away);
    world(48, json!([with(json!({"name": "Bat", "position": [9, 0, 0]}), bat)]), &[ball])
}

#[test]
fn a_set_that_is_named_in_the_file_is_keyed_by_the_bake_whatever_its_shape() {
    let shapes =
        [json!({"box": [0.5, 0.04, 0.8], "pivot": [0, 0, -0.4]}), json!({"cylinder": {"radius": 0.04, "height": 1}})];
    for shape in shapes {
        let bake = bake(&struck(json!({"bat": "Bat"}), shape));
        assert_eq!(bake.warnings(), [""; 0]);
        assert_eq!(hit_names(&bake, "Ball")[..2], ["Bat", "floor"]);
        assert_near(bake.object("Ball").unwrap().velocity(13.0), [-6.0, 2.0 - 9.81 / 24.0, 3.0], 1e-9);
    }
}

#[test]
fn a_bat_that_is_keyed_away_by_hand_is_warned_of() {
    let (mut shot, bake) = rally();
    edit::set_key(&mut shot, "Left", 40.0, [-2.5, 1.0, 0.0]).unwrap();
    let warnings = bake.update(&shot).unwrap().warnings();
    assert!(
        matches!(&warnings[..], [only] if only.contains("\"Left\" misses \"Ball\"") && only.contains("frame 40")),
        "{warnings:?}"
    );
    edit::delete(&mut shot, &bake, "Left").unwrap();
    assert_eq!(trundle::bake(&shot).unwrap().impacts()[0].with, "Table");
}

#[test]
fn a_bat_that_cannot_swing_is_refused() {
    let flat = || json!({"box": [0.5, 0.04, 0.8]});
    assert_refused(&struck(json!({"bat": "Bta"}), flat()), &["hit.bat", "\"Bat\""]);
    assert_refused(&struck(json!({"bat": "Bat"}), with(flat(), json!({"parent": "Ball"}))), &["carried by it"]);
    let mut bare = struck(json!({"bat": "Null"}), flat());
    bare["objects"]
        .as_array_mut()
        .unwrap()
        .push(json!({"name": "Null", "body": {"type": "empty"}, "path": [keys("smooth", &[(0.0, [0.0; 3])])]}));
    assert_refused(&bare, &["hit.bat", "no face"]);
}

fn tapped(from: [f64; 3], arriving: [f64; 3], leaving: [f64; 3]) -> Value {
    let mut ball = thrown("Ball", 0.03, from, json!({"velocity": arriving}));
    ball["path"]
        .as_array_mut()
        .unwrap()
        .push(json!({"type": "ballistic", "frame": 8, "velocity": leaving, "hit": {"bat": "Bat"}}));
    world(24, json!([{"name": "Bat", "box": [0.02, 0.2, 0.2], "position": [0, 0, 3]}]), &[ball])
}

/// The eight corners of that bat, and the ball's centre in its space, from what is written.
fn written(shot: &Value) -> Vec<([DVec3; 8], DVec3)> {
    let folder = crate::support::Scratch::new();
    folder.write("tap.trundle.json", shot.to_string());
    assert_eq!(folder.run("bake tap.trundle.json -o tap.glb", 0).err, "");
    let follower = |node: &str| {
        let path = json!([{"type": "file", "file": folder.path("tap.glb"), "node": node}]);
        json!({"name": node, "body": {"type": "empty"}, "path": path, "orient": {"type": "file"}})
    };
    let played = bake(&world(24, json!([]), &["Ball", "Bat"].map(follower)));
    let on = |frame: f64| {
        let [ball, bat] = ["Ball", "Bat"].map(|name| played.object(name).unwrap().pose(frame));
        let corner = |it: usize| DVec3::new([-0.01, 0.01][it % 2], [0.0, 0.2][it / 2 % 2], [-0.1, 0.1][it / 4]);
        (
            std::array::from_fn(|it| bat.position + bat.rotation * corner(it)),
            bat.rotation.inverse() * (ball.position - bat.position),
        )
    };
    (0..=240).map(|step| on(f64::from(step) / 10.0)).collect()
}

#[test]
fn a_soft_hit_does_not_swing_through_its_ball() {
    for (arriving, leaving) in [([0.0; 3], [0.0, 0.8, 0.0]), ([5.0, 1.6, 0.0], [2.0, 0.0, 0.0])] {
        for (_, centre) in written(&tapped([0.0, 3.0, 0.0], arriving, leaving)) {
            let nearest = centre.clamp(DVec3::new(-0.01, 0.0, -0.1), DVec3::new(0.01, 0.2, 0.1));
            assert!(centre.distance(nearest) > 0.025, "{centre} after {leaving:?}");
        }
    }
}

#[test]
fn a_putter_stays_out_of_the_floor() {
    let poses = written(&tapped([0.0, 0.03, 0.0], [0.0; 3], [2.0, 0.0, 0.0]));
    assert!(poses[40..].iter().flat_map(|(corners, _)| corners).all(|corner| corner.y > -2e-3));
    assert_close(poses[80].1.x.abs(), 0.04, 1e-3);
}

#[test]
fn a_ball_that_is_sent_to_where_it_is_comes_back_on_the_next_marker() {
    let mut shot = table_tennis();
    let first = trundle::bake(&shot).unwrap();
    let place = first.object("Ball").unwrap().pose(BEATS[0]).position;
    BEATS[..3].iter().for_each(|frame| edit::add_hit(&mut shot, &first, "Ball", "Left", *frame, place).unwrap());
    let bake = trundle::bake(&shot).unwrap();
    BEATS[..3].iter().for_each(|frame| assert_near(bake.object("Ball").unwrap().pose(*frame).position, place, 1e-3));
    BEATS[..3].iter().for_each(|frame| assert_hit_face(&bake, *frame));
    assert_eq!(bake.warnings(), [""; 0]);
}

fn assert_hit_face(bake: &Bake, frame: f64) {
    let [ball, bat] = ["Ball", "Left"].map(|name| bake.object(name).unwrap().pose(frame).position);
    assert_near(ball - bat, [0.0, RADIUS + 0.006, 0.0], 0.02);
}

#[test]
fn a_freeze_keeps_the_swings_of_hits_that_had_no_keys() {
    let folder = crate::support::Scratch::new();
    let file = folder.write("tap.trundle.json", tapped([0.0, 3.0, 0.0], [0.0; 3], [4.0, 2.0, 0.0]).to_string());
    let mut shot = Shot::open(&file).unwrap();
    let live = trundle::bake(&shot).unwrap();
    edit::freeze(&mut shot, &live, &file, None).unwrap();
    assert!(!shot.sets[0].path.is_empty());
}
