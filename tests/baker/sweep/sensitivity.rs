//! Each judge finds its fault, when the shot that is baked is not the scene that it was told of.

use super::geometry::Shape;
use super::physics::judge;
use super::stage::{Ball, Obstacle, Stage};
use super::take::Take;
use crate::support::{Scratch, thrown};
use serde_json::{Value, json};
use trundle::glam::{DAffine3, DVec3, dvec3};

/// Two balls that meet in the air and fall on a thin shelf.
fn stage() -> Stage {
    let ball = |name: &str, x: f64| {
        let fields = json!({"velocity": [-x, 0, 0], "restitution": 0.3, "rolling_friction": 0.3});
        let (name, object) = (name.to_owned(), thrown(name, 0.1, [x, 2.0, 0.0], fields));
        Ball { name, object, radii: [0.1; 2], mass: 1.0, inertia: 0.4, launch: 0, is_driven: false }
    };
    let (size, at) = (dvec3(4.0, 0.01, 4.0), DAffine3::from_translation(DVec3::Y));
    Stage {
        seed: 0,
        fps: 96.0,
        beat: 4,
        last_frame: 288,
        unit: 0.1,
        reach: 2.0,
        lid: Some(9.0),
        floor: json!(true),
        obstacles: vec![Obstacle::set("Shelf", "shelf", Shape::cuboid(size), at, json!({"box": size}))],
        balls: vec![ball("Left", -0.15), ball("Right", 0.15)],
    }
}

fn kinds(spoil: impl FnOnce(&mut Value)) -> Vec<&'static str> {
    let (stage, scratch) = (stage(), Scratch::new());
    let mut shot = stage.shot();
    spoil(&mut shot);
    judge(&stage, &Take::of(&shot, &scratch.path(""), "shot").unwrap()).iter().map(|fault| fault.kind).collect()
}

#[test]
fn each_judge_finds_its_own_fault() {
    assert_eq!(kinds(|_| {}), [""; 0]);
    assert_eq!(kinds(|shot| shot["sets"][0]["position"][1] = json!(0.996)), ["overlap"]);
    assert_eq!(kinds(|shot| shot["sets"][0]["position"][1] = json!(1.01)), ["hovering"]);
    assert_eq!(kinds(|shot| shot["sets"][0]["surface"] = json!({"kick": 4})), ["energy"]);
    assert!(kinds(|shot| shot["sets"][0]["solid"] = json!(false)).contains(&"passage"));
    assert!(kinds(|shot| shot["objects"][0]["path"][0]["velocity"][2] = json!(9)).contains(&"escape"));
    let ghostly = |shot: &mut Value| {
        shot["objects"][0]["collide"] = json!(false);
        shot["objects"][0]["path"][0]["velocity"][0] = json!(2);
    };
    assert!(kinds(ghostly).contains(&"passage"));
}
