//! A throw's spin, its curl handle and its markers, with the mouse.

use crate::dope_sheet::baked;
use crate::driver::{CONTROL, Driver};
use egui::{Key, vec2};
use serde_json::{Value, json};

/// A ball on this throw, selected, in a shot with a marker on frame 12.
fn open(mut throw: Value) -> Driver {
    (throw["type"], throw["from"]) = (json!("ballistic"), json!([0, 0.1, 3]));
    let ball = json!({"name": "Ball", "body": {"type": "ball", "radius": 0.1}, "path": [throw]});
    let markers = json!([{"frame": 12, "name": "Beat"}]);
    let shot = json!({"version": 2, "fps": 24, "frames": [0, 48], "markers": markers, "objects": [ball]});
    let mut driver = Driver::on_shot(&shot);
    driver.click("Select Ball");
    driver
}

fn throw(driver: &Driver) -> Value {
    driver.object(0)["path"][0].clone()
}

#[test]
fn the_curl_handle_goes_the_way_that_it_is_dragged() {
    let aimed = json!({"frame": 0, "to": [0, 1, -4], "arrive": 24});
    for fields in [aimed, json!({"frame": 0, "velocity": [0, 5, -7]})] {
        let mut driver = open(fields);
        let (before, from) = (driver.shot(), driver.place("Ball curl in the viewport"));
        driver.drag(from, vec2(30.0, 0.0));
        let moved = driver.place("Ball curl in the viewport") - from;
        assert!(moved.x > 5.0 && moved.x < 33.0, "{moved}");
        assert!(throw(&driver)["sidespin"].as_f64().unwrap().abs() > 0.1 && throw(&driver)["lift"] == 0.005);
        if !throw(&driver)["to"].is_null() {
            assert!(
                baked(&driver).object("Ball").unwrap().pose(24.0).position.distance([0.0, 1.0, -4.0].into()) < 1e-5
            );
        }
        driver.press_with(CONTROL, Key::Z);
        assert_eq!(driver.shot(), before);
    }
}

#[test]
fn the_inspector_says_when_a_spin_strobes() {
    let mut driver = open(json!({"frame": 0, "velocity": [0, 30, -1]}));
    driver.fill("Topspin", "2");
    assert!(driver.sees("The spin reads"));
    driver.fill("Topspin", "4");
    assert!(throw(&driver)["topspin"] == 4 && driver.sees("Strobes on 0 to 48"));
}

#[test]
fn a_throw_keeps_to_a_marker_that_is_moved_or_renamed_until_a_frame_is_typed() {
    let mut driver = open(json!({"frame": 0, "velocity": [0, 5, -3]}));
    driver.menu("Start marker", "Beat");
    assert_eq!(throw(&driver)["frame"], "Beat");
    driver.press_with(egui::Modifiers::ALT, Key::A);
    driver.fill("Marker 1 Frame", "20");
    driver.fill("Marker 1 Name", "Kick");
    assert_eq!(throw(&driver)["frame"], "Kick");
    let height = |frame| baked(&driver).object("Ball").unwrap().pose(frame).position.y;
    assert!(height(20.0) < 0.1001 && height(21.0) > 0.2);
    driver.click("Select Ball");
    driver.fill("Starts on", "5");
    assert_eq!(throw(&driver)["frame"], 5);
}
