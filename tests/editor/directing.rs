//! Pins, beats and variations, with the mouse.

use crate::driver::{CONTROL, Driver, numbers};
use egui::{Key, Modifiers, vec2};
use serde_json::{Value, json};
use trundle::glam::DVec3;

fn ball(name: &str, from: [f64; 3], velocity: Option<[f64; 3]>) -> Value {
    let throw = json!({"type": "ballistic", "frame": 0, "from": from, "velocity": velocity, "rolling_friction": 0.2});
    json!({"name": name, "body": {"type": "ball", "radius": 0.1}, "ground": "floor", "collide": true, "path": [throw]})
}

/// With the last of its objects selected.
fn open(objects: &[Value]) -> Driver {
    let markers = json!([{"frame": 51, "name": "Beat"}]);
    let shot = json!({"version": 1, "fps": 24, "frames": [0, 144], "markers": markers, "objects": objects});
    let mut driver = Driver::on_shot(&shot);
    driver.click(&format!("Select {}", objects.last().unwrap()["name"].as_str().unwrap()));
    driver
}

fn thrown() -> Driver {
    open(&[ball("Ball", [0.0, 2.0, 0.0], Some([2.0, 2.0, 0.0]))])
}

fn throw(driver: &Driver) -> Value {
    driver.object(0)["path"][0].clone()
}

/// The shot with its pins taken out, so that only the launch that was written in can meet them.
fn unpinned(driver: &Driver) -> trundle::Bake {
    let mut shot = driver.shot();
    shot["objects"][0]["path"][0].as_object_mut().unwrap().remove("pins");
    trundle::bake(&trundle::Shot::from_json(&shot.to_string()).unwrap()).unwrap()
}

fn bounce(driver: &Driver, count: usize) -> trundle::Impact {
    unpinned(driver).object("Ball").unwrap().impacts().swap_remove(count - 1)
}

#[track_caller]
fn assert_held(place: DVec3, pin: &Value) {
    assert!(
        (0..3).all(|axis| pin["position"][axis].as_f64().is_none_or(|it| (it - place[axis]).abs() < 1e-3)),
        "{place} {pin}"
    );
}

#[test]
fn a_dragged_bounce_stays_under_the_pointer_and_is_one_undo_step() {
    let mut driver = thrown();
    let (before, from) = (driver.shot(), driver.place("Ball bounce 2 in the viewport"));
    driver.drag(from, vec2(-40.0, 30.0));
    assert!(driver.place("Ball bounce 2 in the viewport").distance(from + vec2(-40.0, 30.0)) < 1.0);
    let pin = throw(&driver)["pins"][0].clone();
    assert_eq!((&pin["bounce"], &pin["position"][1]), (&json!(2), &Value::Null));
    assert_held(bounce(&driver, 2).position, &pin);
    driver.press_with(CONTROL, Key::Z);
    assert_eq!(driver.shot(), before);
}

#[test]
fn escape_cancels_a_drag_and_a_click_frees_a_pin_without_moving_anything() {
    let mut driver = thrown();
    let (before, from) = (driver.shot(), driver.place("Ball rest in the viewport"));
    driver.hold(from, vec2(-30.0, 20.0));
    driver.press(Key::Escape);
    driver.release(from + vec2(-30.0, 20.0));
    assert_eq!(driver.shot(), before);
    driver.drag(from, vec2(-30.0, 20.0));
    let pinned = throw(&driver);
    driver.click("Ball rest in the viewport");
    assert_eq!((&throw(&driver)["pins"], &throw(&driver)["velocity"]), (&Value::Null, &pinned["velocity"]));
    assert_held(unpinned(&driver).object("Ball").unwrap().pose(144.0).position, &pinned["pins"][0]);
}

#[test]
fn a_pin_holds_while_the_bounce_is_changed() {
    let mut driver = thrown();
    driver.drag(driver.place("Ball bounce 3 in the viewport"), vec2(0.0, 30.0));
    driver.fill("Bounce", "0.75");
    assert_held(bounce(&driver, 3).position, &throw(&driver)["pins"][0]);
}

#[test]
fn a_notch_snaps_to_a_marker_and_a_second_that_asks_too_much_gives_way() {
    let mut driver = thrown();
    let notch =
        |driver: &Driver, count| driver.place(&format!("Ball impact on frame {:.1}", bounce(driver, count).frame));
    let per_frame =
        (notch(&driver, 2).x - notch(&driver, 1).x) / (bounce(&driver, 2).frame - bounce(&driver, 1).frame) as f32;
    let to_beside_marker = (51.9 - bounce(&driver, 2).frame as f32) * per_frame;
    driver.drag(notch(&driver, 2), vec2(to_beside_marker, 0.0));
    assert_eq!(throw(&driver)["pins"], json!([{"bounce": 2, "frame": "Beat"}]));
    assert!((bounce(&driver, 2).frame - 51.0).abs() < 0.01);

    // On a level floor, one bounce's time settles those of all the rest.
    let from = notch(&driver, 3);
    driver.hold(from, vec2(60.0, 0.0));
    assert!(driver.sees("held back by the pin on bounce 2"));
    driver.release(from + vec2(60.0, 0.0));
    trundle::bake(driver.editor().shot()).unwrap();
    assert!(driver.sees("nearest that can be had"));
    assert!((bounce(&driver, 2).frame - 51.0).abs() < 0.01);
    driver.click("Ball bounce 3 in the timeline");
    assert_eq!(throw(&driver)["pins"].as_array().unwrap().len(), 1);
}

#[test]
fn pin_here_holds_a_frame_and_the_inspector_edits_it() {
    let mut driver = thrown();
    (0..10).for_each(|_| driver.press(Key::ArrowRight));
    driver.menu("Tools", "Pin Here");
    driver.fill("Pin 1 At Z", "0.5");
    assert!((numbers(&throw(&driver)["velocity"])[2] - 0.5 / (10.0 / 24.0)).abs() < 3e-3);
    driver.menu("Tools", "Free All Pins");
    assert!(throw(&driver)["pins"].is_null());
}

#[test]
fn dragging_where_a_waiting_ball_ends_steers_the_ball_that_hits_it() {
    let mut driver =
        open(&[ball("Ball", [0.0, 0.1, 0.0], Some([5.0, 0.0, 0.0])), ball("Skittle", [1.0, 0.1, 0.0], None)]);
    driver.drag(driver.place("Skittle rest in the viewport"), vec2(-20.0, 25.0));
    let pin = throw(&driver)["pins"][0].clone();
    assert_eq!((&pin["ball"], &driver.object(1)["path"][0]["velocity"]), (&json!("Skittle"), &Value::Null));
    assert_held(unpinned(&driver).object("Skittle").unwrap().pose(144.0).position, &pin);
}

pub fn fill_fan(driver: &mut Driver) {
    (0..40).for_each(|_| {
        if driver.sees("…") {
            driver.settle()
        }
    });
}

#[test]
fn a_region_keeps_the_variations_that_end_in_it_and_a_click_takes_one() {
    let mut driver = thrown();
    let before = driver.shot();
    driver.press(Key::V);
    driver.fill("Spread", "20");
    fill_fan(&mut driver);
    assert!(driver.sees("48 of 48 for Ball"));
    let ends: Vec<_> = (1..=48).map(|number| (number, driver.place(&format!("End of variation {number}")))).collect();
    let (furthest, end) = *ends.iter().max_by(|a, b| a.1.y.total_cmp(&b.1.y)).unwrap();
    let (nearest, _) = ends.iter().min_by(|a, b| a.1.y.total_cmp(&b.1.y)).unwrap();
    driver.drag(end + vec2(40.0, 30.0), vec2(-80.0, -60.0));
    assert!(
        driver.offers(&format!("End of variation {furthest}"))
            && !driver.offers(&format!("End of variation {nearest}"))
    );
    assert_eq!(driver.shot(), before);

    driver.click_at(end, Modifiers::NONE);
    assert!(driver.place("Ball rest in the viewport").distance(end) < 1.0);
    driver.press_with(CONTROL, Key::Z);
    assert_eq!(driver.shot(), before);
}

#[test]
fn a_break_is_chosen_from_its_variations_and_is_the_same_each_time() {
    let taken = [0, 1].map(|_| {
        let mut driver = Driver::new_shot(&[]);
        driver.menu("Add", "Add 9-Ball Rack");
        let before = driver.shot()["tables"][0]["shots"][0].clone();
        driver.press(Key::V);
        ["Next Preview", "Next Preview", "Take It"].iter().for_each(|button| driver.click(button));
        let after = driver.shot()["tables"][0]["shots"][0].clone();
        assert!(
            after != before
                && (after["speed"].as_f64().unwrap() / before["speed"].as_f64().unwrap() - 1.0).abs() <= 0.05
        );
        after
    });
    assert_eq!(taken[0], taken[1]);
}
