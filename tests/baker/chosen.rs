//! A chosen ball, which takes the place of the like ball that gets somewhere.

use crate::routes::world;
use crate::support::{Scratch, assert_near, assert_refused, bake, keys, thrown, with};
use serde_json::{Value, json};
use trundle::glam::DVec3;
use trundle::{Bake, Shot, edit};

const BALLS: usize = 9;

/// A paddle stirs some balls in a bowl, at so many degrees a second.
fn stirred(speed: f64, chosen: &[(usize, Value)]) -> Value {
    let turn = json!([{"frame": 0, "value": 0, "interpolation": "linear"}, {"frame": 48, "value": 2.0 * speed}]);
    let sets = json!([
        {"name": "Bowl", "bowl": {"radius": 1, "height": 0.8}},
        {"name": "Paddle", "box": [0.8, 0.3, 0.04], "position": [0, 0.17, 0], "orient": {"type": "angles", "y": turn}},
    ]);
    let ball = |index: usize| {
        let from = [0.23 * (index % 3) as f64 - 0.22, 0.7, 0.23 * (index / 3) as f64 - 0.2];
        let ball = with(
            thrown(&format!("Ball {index}"), 0.1, from, json!({})),
            json!({"body": {"type": "ball", "radius": 0.1, "number": index + 1}}),
        );
        chosen
            .iter()
            .filter(|(own, _)| *own == index)
            .fold(ball, |ball, (_, chosen)| with(ball, json!({"chosen": chosen})))
    };
    let camera = json!({"name": "Camera", "body": {"type": "camera"}, "path": [keys("smooth", &[(0.0, [0.0, 2.0, 3.0])])], "orient": {"type": "look_at", "target": "Ball 7"}});
    world(72, sets, &(0..BALLS).map(ball).chain([camera]).collect::<Vec<_>>())
}

fn places(bake: &Bake, frame: f64) -> Vec<DVec3> {
    bake.objects().take(BALLS).map(|ball| ball.pose(frame).position).collect()
}

fn nearest(bake: &Bake, place: DVec3) -> &str {
    let away = |ball: &&trundle::BakedObject| ball.pose(72.0).position.distance(place);
    bake.objects().take(BALLS).min_by(|a, b| away(a).total_cmp(&away(b))).unwrap().name()
}

#[test]
fn the_chosen_balls_get_there_at_any_speed_and_nothing_moves_otherwise() {
    let wanted = [(7, DVec3::new(0.3, 0.2, 0.3)), (2, DVec3::new(-0.3, 0.2, -0.3))];
    let chosen = wanted.map(|(index, place)| (index, json!({"position": place, "slack": 1})));
    for speed in [300.0, 330.0] {
        let (plain, directed) = (bake(&stirred(speed, &[])), bake(&stirred(speed, &chosen)));
        assert!((0..=72).all(|frame| places(&plain, frame.into()) == places(&directed, frame.into())));
        assert_eq!(wanted.map(|(_, place)| nearest(&directed, place)), ["Ball 7", "Ball 2"]);
        let [camera, ball] = ["Camera", "Ball 7"].map(|name| directed.object(name).unwrap().pose(72.0));
        assert_near(camera.rotation * DVec3::NEG_Z, (ball.position - camera.position).normalize(), 1e-6);
    }
}

#[test]
fn a_choice_leaves_a_frozen_take_alone() {
    let folder = Scratch::new();
    let mut shot = Shot::open(folder.write("drum.trundle.json", stirred(300.0, &[]).to_string())).unwrap();
    let live = trundle::bake(&shot).unwrap();
    let file = edit::freeze(&mut shot, &live, folder.path("drum.trundle.json"), None).unwrap().file;
    let (frozen, take) = (trundle::bake(&shot).unwrap(), std::fs::read(&file).unwrap());
    let place = frozen.object("Ball 1").unwrap().pose(72.0).position;
    shot.objects[7].chosen = Some(trundle::shot::Chosen::at(place));
    let directed = trundle::bake(&shot).unwrap();
    assert_eq!(
        (nearest(&directed, place), places(&directed, 50.0), directed.warnings()),
        ("Ball 7", places(&frozen, 50.0), Vec::new())
    );
    assert_eq!(std::fs::read(&file).unwrap(), take);
}

#[test]
fn a_place_that_no_ball_gets_to_is_refused() {
    assert_refused(
        &stirred(300.0, &[(7, json!({"position": [0, 5, 0]}))]),
        &["chosen", "Ball 7", "no ball of its size gets there"],
    );
}

fn racing(fields: serde_json::Value) -> serde_json::Value {
    let rolled = |name: &str, z: f64, speed: f64| {
        crate::support::thrown(
            name,
            0.1,
            [0.0, 0.1, z],
            json!({"velocity": [speed, 0, 0], "friction": 0, "rolling_friction": 0}),
        )
    };
    let mut shot = crate::routes::world(48, json!([]), &[rolled("Win", 0.0, 0.5), rolled("Lead", 0.3, 1.0)]);
    shot["objects"][0]["chosen"] = json!({"position": [1, 0.1, 0.3], "slack": 0.01});
    crate::support::with(shot, fields)
}

#[test]
fn under_a_warp_it_is_there_on_the_last_frame_that_is_shown() {
    let warp = json!([{"frame": 0, "value": 0, "interpolation": "linear"}, {"frame": 48, "value": 24}]);
    let place = crate::support::bake(&racing(json!({"warp": warp}))).object("Win").unwrap().pose(48.0).position;
    crate::support::assert_near(place, [1.0, 0.1, 0.3], 1e-6);
}

#[test]
fn a_trade_that_would_change_the_simulation_is_refused() {
    let plough = json!({"name": "Plough", "box": [0.02, 0.2, 0.2], "parent": "Win", "position": [-0.2, -0.1, -0.3]});
    let mut shot = racing(json!({"frames": [0, 24], "sets": [plough]}));
    shot["objects"][0]["orient"] = json!({"type": "keys", "keys": [{"frame": 0, "rotation": [0, 0, 0, 1]}]});
    assert_refused(&shot, &["chosen", "something solid"]);
}

#[test]
fn a_throw_that_starts_once_it_is_there_stays_with_the_chosen_ball() {
    let mut shot = racing(json!({}));
    shot["objects"][0]["chosen"]["frame"] = json!(24);
    let kick = json!({"type": "ballistic", "frame": 24, "pins": [{"frame": 48, "position": [1, 2, 3]}]});
    shot["objects"][0]["path"].as_array_mut().unwrap().push(kick);
    let bake = crate::support::bake(&shot);
    for (name, frame, place) in
        [("Win", 24.0, [1.0, 0.1, 0.3]), ("Win", 48.0, [1.0, 2.0, 3.0]), ("Lead", 48.0, [1.0, 0.1, 0.0])]
    {
        crate::support::assert_near(bake.object(name).unwrap().pose(frame).position, place, 1e-3);
    }
}
