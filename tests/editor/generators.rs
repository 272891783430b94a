//! Throws, rigs and sets.

use crate::driver::{CONTROL, Driver, numbers};
use egui::{Key, vec2};
use serde_json::json;
use trundle::Bake;

fn bake(driver: &Driver) -> Bake {
    trundle::bake(driver.editor().shot()).unwrap()
}

fn pick(driver: &mut Driver, list: &str, option: &str) {
    driver.click(list);
    driver.click(option);
}

#[test]
fn every_generator_plays_as_it_is_added() {
    let mut driver = Driver::new_shot(&["Add Thrown Ball"]);
    assert!(driver.sees("Ball impact on frame"));
    driver.menu("Add", "Add Chase Camera");
    driver.menu("Add", "Add Orbit Camera");
    for object in bake(&driver).objects() {
        assert!(object.pose(0.0).position.distance(object.pose(40.0).position) > 1.0, "{}", object.name());
    }
    for kind in ["Throw", "Orbit", "Follow"] {
        let mut driver = Driver::new_shot(&["Add Paper Plane", "Add Ball", &format!("Add {kind} Segment")]);
        assert_eq!(driver.object(1)["path"].as_array().unwrap().len(), 2);
        assert_eq!(bake(&driver).warnings(), [""; 0], "a {kind} joins with no cut");
        driver.press_with(CONTROL, Key::Z);
        assert_eq!(driver.object(1)["path"].as_array().unwrap().len(), 1);
    }
}

#[test]
fn the_arc_follows_its_target_and_its_apex_during_a_drag() {
    let mut driver = Driver::new_shot(&["Add Thrown Ball"]);
    let (before, grip) = (driver.object(0)["path"][0].clone(), driver.place("Ball apex in the viewport"));
    driver.hold(grip, vec2(0.0, -40.0));
    let apex = driver.object(0)["path"][0]["apex"].as_f64().unwrap();
    assert!(apex > before["apex"].as_f64().unwrap());
    assert!(driver.place("Ball apex in the viewport").distance(grip + vec2(0.0, -40.0)) < 8.0);
    driver.release(grip + vec2(0.0, -40.0));

    driver.drag(driver.place("Ball target in the viewport"), vec2(60.0, 0.0));
    let to = numbers(&driver.object(0)["path"][0]["to"]);
    assert!(to != numbers(&before["to"]) && to[1] == 0.5, "{to:?}");
    let lands = 24.0 * 2.0 * (2.0 * (apex - 0.5) / 9.81).sqrt();
    assert!(bake(&driver).object("Ball").unwrap().pose(lands).position.distance([to[0], to[1], to[2]].into()) < 1e-6);
}

#[test]
fn a_target_out_of_reach_says_so_in_the_viewport() {
    let mut driver = Driver::new_shot(&["Add Thrown Ball"]);
    pick(&mut driver, "Aim", "At a target, by speed");
    assert!(!driver.sees("out of reach"));
    driver.fill("Speed", "2");
    // The square root of 9.81 times 3 m.
    assert!(driver.sees("The target is out of reach. The least speed that reaches it is 5.425 m/s."));
    assert!(driver.sees("Ball target in the viewport"));
}

#[test]
fn converting_to_keys_keeps_the_path_and_the_spin() {
    for (name, last) in [("throw", 120), ("ledge", 144)] {
        let mut driver = Driver::open(Some(format!("examples/{name}.trundle.json").as_ref()));
        let before = bake(&driver);
        crate::notes::run(&mut driver, "Fine Tolerance");
        for object in ["Select Camera", "Select Ball"] {
            driver.click(object);
            driver.menu("Edit", "Convert to Keys");
        }
        let text = driver.shot().to_string();
        assert!(["ballistic", "follow", "orbit"].iter().all(|kind| !text.contains(kind)));
        assert!(text.matches("\"frame\"").count() < 200, "few enough keys to edit");
        let after = bake(&driver);
        for (old, new) in ["Ball", "Camera"].map(|name| (before.object(name).unwrap(), after.object(name).unwrap())) {
            for (old, new) in
                (0..=8 * last).map(|step| f64::from(step) / 8.0).map(|frame| (old.pose(frame), new.pose(frame)))
            {
                assert!(
                    old.position.distance(new.position) < 1.1e-4 && old.rotation.angle_between(new.rotation) < 1e-3,
                    "{name}: {old:?} became {new:?}"
                );
            }
        }
    }
}

#[test]
fn a_set_is_ground_and_takes_its_references_along() {
    let mut driver = Driver::new_shot(&["Add Ball", "Meets: Chosen", "Add Box"]);
    assert_eq!(driver.object(0)["ground"], json!(["floor", {"set": "Box"}]));
    driver.fill("Position X", "-3");
    driver.fill("Size Y", "2");
    assert_eq!(bake(&driver).object("Ball").unwrap().pose(0.0).position.y, 2.5);
    driver.fill("Name", "Plinth");
    assert_eq!(driver.object(0)["ground"][1], json!({"set": "Plinth"}));
    driver.menu("Edit", "Delete");
    assert!(driver.sees("Plinth was ground for Ball."));
    assert_eq!(driver.object(0)["ground"], "floor");
}

#[test]
fn a_rig_follows_a_rename_and_stands_still_when_its_target_is_deleted() {
    let mut driver = Driver::new_shot(&["Add Ball"]);
    driver.menu("Add", "Add Chase Camera");
    driver.click("Select Ball");
    driver.fill("Name", "Hero");
    assert_eq!(driver.object(1)["path"][0]["target"], "Hero");
    driver.menu("Edit", "Delete");
    assert!(driver.sees("Camera depended on Hero"));
    assert_eq!(bake(&driver).object("Camera").unwrap().velocity(10.0).length(), 0.0);
}

#[test]
fn a_bowled_ball_can_start_with_no_skid() {
    let bowled =
        json!({"type": "ballistic", "frame": 0, "from": [0, 0.5, 0], "velocity": [3, 0, 0], "rolling_friction": 0});
    let ball = json!({"name": "Ball", "body": {"type": "ball"}, "ground": "floor", "path": [bowled]});
    let mut editor = crate::dope_sheet::open(json!([ball]));
    editor.click("Select Ball");
    editor.click("Start It Rolling");
    // With no spin it would have slowed to five sevenths of its speed.
    let gone = crate::dope_sheet::baked(&editor).object("Ball").unwrap().pose(48.0).position.x;
    assert!((gone - 6.0).abs() < 1e-6 && !editor.offers("Start It Rolling"), "{gone}");
}

#[test]
fn a_set_of_another_type_keeps_its_parent() {
    let folder = tempfile::tempdir().unwrap();
    let handle = json!({"name": "Null", "body": {"type": "empty"}, "path": [{"type": "keys", "keys": [{"frame": 0, "position": [1, 0, 0]}]}]});
    let sets = json!([{"name": "Paddle", "box": [1, 1, 1], "parent": "Null"}]);
    let file = folder.path().join("a.trundle.json");
    std::fs::write(
        &file,
        json!({"version": 1, "fps": 24, "frames": [0, 9], "sets": sets, "objects": [handle]}).to_string(),
    )
    .unwrap();
    let mut driver = Driver::open(Some(&file));
    driver.click("Select Paddle");
    pick(&mut driver, "Type", "House");
    let set = &driver.shot()["sets"][0];
    assert!(set["house"].is_array() && set["parent"] == "Null", "{set}");
}
