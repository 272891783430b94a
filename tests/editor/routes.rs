//! Routes, hits, nudges and chosen balls, with the mouse.

use crate::dope_sheet::{baked, drag_with, frames};
use crate::driver::{CONTROL, Driver};
use crate::notes::run;
use egui::{Key, Modifiers, PointerButton, Pos2, Vec2, vec2};
use serde_json::{Value, json};
use trundle::Impact;

const BEATS: [f64; 4] = [12.0, 36.0, 60.0, 84.0];

fn ball(name: &str, from: [f64; 3], mut throw: Value) -> Value {
    (throw["type"], throw["frame"], throw["from"]) = (json!("ballistic"), json!(0), json!(from));
    json!({"name": name, "body": {"type": "ball", "radius": 0.1}, "path": [throw]})
}

/// It also marks a place for the pointer.
fn null(name: &str, at: [f64; 3]) -> Value {
    json!({"name": name, "body": {"type": "empty"}, "path": [{"type": "keys", "keys": [{"frame": 0, "position": at}]}]})
}

fn open(sets: Value, objects: &[Value]) -> Driver {
    let markers: Value = BEATS.iter().map(|frame| json!({"frame": frame, "name": format!("Beat {frame}")})).collect();
    open_shot(
        &json!({"version": 2, "fps": 24, "frames": [0, 120], "markers": markers, "sets": sets, "objects": objects}),
    )
}

/// With "Ball" selected.
pub fn open_shot(shot: &Value) -> Driver {
    let mut editor = Driver::on_shot(shot);
    editor.click("Select Ball");
    editor
}

fn at(editor: &Driver, name: &str) -> Pos2 {
    editor.place(&format!("{name} in the viewport"))
}

fn impacts(editor: &Driver) -> Vec<Impact> {
    baked(editor).object("Ball").unwrap().impacts()
}

fn throw(editor: &Driver) -> Value {
    editor.object(0)["path"][0].clone()
}

fn notch(editor: &Driver, count: usize) -> Pos2 {
    editor.place(&format!("Ball impact on frame {:.1}", impacts(editor)[count - 1].frame))
}

/// The drag that takes an impact's notch to a frame.
fn to_frame(editor: &Driver, count: usize, frame: f64) -> Vec2 {
    frames(editor, (frame - impacts(editor)[count - 1].frame) as f32)
}

#[track_caller]
fn assert_impact(editor: &Driver, count: usize, with: &str, frame: f64) {
    let impact = &impacts(editor)[count - 1];
    assert!(impact.with == with && (impact.frame - frame).abs() < 0.01, "{impact:?}");
}

/// A curling kick that hits a post on about frame 16.
fn kick() -> Driver {
    let post = json!([{"name": "Post", "cylinder": {"radius": 0.06, "height": 2.4}, "position": [11, 0, 0]}]);
    let throw =
        json!({"velocity": [18, 4.5, 2.05], "spin": [0, 70, 0], "drag": 0.02, "lift": 0.005, "rolling_friction": 0.3});
    open(post, &[ball("Ball", [0.0, 0.1, 0.0], throw)])
}

#[test]
fn a_drag_and_a_typed_frame_keep_the_post_and_are_one_step_each() {
    let mut editor = kick();
    let before = editor.shot();
    editor.drag(notch(&editor, 1), to_frame(&editor, 1, 19.0));
    assert_impact(&editor, 1, "Post", 19.0);
    assert_eq!(throw(&editor)["route"][0], "Post");
    editor.fill("Pin 1 On frame", "22");
    assert_impact(&editor, 1, "Post", 22.0);
    (0..2).for_each(|_| editor.press_with(CONTROL, Key::Z));
    assert_eq!(editor.shot(), before);
}

#[test]
fn a_segment_that_goes_on_with_a_flight_keeps_its_distance_from_an_impact_that_is_retimed() {
    let mut shot = kick().shot();
    shot["objects"][0]["path"]
        .as_array_mut()
        .unwrap()
        .push(json!({"type": "ballistic", "frame": 20, "restitution": 0.1}));
    let mut editor = open_shot(&shot);
    let frame = impacts(&editor)[0].frame.round() + 7.0;
    editor.drag(notch(&editor, 1), to_frame(&editor, 1, frame));
    assert_impact(&editor, 1, "Post", frame);
    assert_eq!(editor.object(0)["path"][1]["frame"], 27);
}

#[test]
fn a_drag_that_would_lose_the_route_keeps_it_until_the_user_lets_it_go() {
    let step = json!([{"name": "Step", "box": [1, 0.3, 1], "position": [2, 0, 0]}]);
    let mut editor =
        open(step, &[ball("Ball", [0.0, 2.0, 0.0], json!({"velocity": [2.5, 2, 0], "rolling_friction": 0.3}))]);
    let from = at(&editor, "Ball bounce 1");
    editor.drag(from, vec2(-150.0, 120.0));
    assert_eq!(impacts(&editor)[0].with, "Step");
    editor.click("Change the Route");
    assert_eq!(impacts(&editor)[0].with, "floor");
    assert!(at(&editor, "Ball bounce 1").distance(from + vec2(-150.0, 120.0)) < 2.0);
    (0..2).for_each(|_| editor.press_with(CONTROL, Key::Z));
    drag_with(&mut editor, Modifiers::SHIFT, PointerButton::Primary, from, vec2(-150.0, 120.0));
    assert_eq!(impacts(&editor)[0].with, "floor");
}

#[test]
fn a_route_is_clicked_in_order_and_freed_without_moving_anything() {
    let sets = json!([
        {"name": "Stool", "box": [1, 0.8, 1], "position": [1, 0, 2]},
        {"name": "Mat", "box": [1.5, 0.1, 1.5], "position": [2, 0, 4]},
    ]);
    let thrown =
        ball("Ball", [0.0, 2.0, 0.0], json!({"velocity": [2, 1, 0], "restitution": 0.7, "rolling_friction": 0.3}));
    let mut editor = open(sets, &[thrown, null("One", [1.0, 0.8, 2.0]), null("Two", [2.0, 0.1, 4.0])]);
    let places = ["One", "Two"].map(|name| at(&editor, name));
    editor.click("Click a Route");
    places.into_iter().for_each(|place| editor.click_at(place, Modifiers::NONE));
    editor.press(Key::Enter);
    let found = impacts(&editor);
    assert_eq!(
        (&throw(&editor)["route"], [&*found[0].with, &found[1].with]),
        (&json!(["Stool", "Mat"]), ["Stool", "Mat"])
    );
    editor.click("Free the Route");
    assert_eq!((&throw(&editor)["route"], impacts(&editor)), (&Value::Null, found));
}

#[test]
fn a_drag_that_asks_too_much_is_offered_nudges_and_they_are_saved() {
    let thrown =
        json!({"velocity": [0, 0, 0], "restitution": 0.8, "friction": 0, "pins": [{"bounce": 1, "frame": 15}]});
    let mut editor = open(json!([]), &[ball("Ball", [0.0, 2.0, 0.0], thrown)]);
    editor.drag(notch(&editor, 2), to_frame(&editor, 2, 40.0));
    editor.click("Allow Nudges");
    assert_impact(&editor, 1, "floor", 15.0);
    assert_impact(&editor, 2, "floor", 40.0);
    // It lands at 1.9 m / 0.625 s and half of what gravity adds, and must leave with what lasts 25 frames.
    let needed = 9.81 * 25.0 / 48.0 / (1.9 / 0.625 + 9.81 * 0.3125) / 0.8 - 1.0;
    assert!((throw(&editor)["nudges"][0]["bounce"].as_f64().unwrap() - needed).abs() < 1e-3, "{}", throw(&editor));
    assert!(editor.sees("Impact 1"));
}

/// Four hits, on the markers.
pub fn rally() -> Driver {
    let blade = |bat: &str| json!({"name": format!("{bat} blade"), "parent": bat, "box": [0.04, 0.6, 0.6], "position": [0, -0.3, 0]});
    let toss =
        ball("Ball", [-3.0, 1.0, 0.0], json!({"velocity": [0, 2.5, 0], "restitution": 0.8, "rolling_friction": 0.3}));
    let marks = [null("Far", [1.5, 0.0, 0.5]), null("Near", [-1.5, 0.0, 0.5])];
    let bats = [null("Left", [-4.0, 1.0, 1.0]), null("Right", [4.0, 1.0, 1.0])];
    let mut editor = open(json!([blade("Left"), blade("Right")]), &[&[toss][..], &bats, &marks].concat());
    (0..12).for_each(|_| editor.press(Key::ArrowRight));
    let [bats, marks] = [["Left", "Right"], ["Far", "Near"]].map(|names| names.map(|name| at(&editor, name)));
    for hit in 0..4 {
        editor.press(Key::J);
        match bats.get(hit) {
            Some(bat) => editor.click_at(*bat, Modifiers::NONE),
            None => editor.press(Key::Enter),
        }
        editor.click_at(marks[hit % 2], Modifiers::NONE);
    }
    editor
}

#[track_caller]
fn assert_rally(editor: &Driver, beats: [f64; 4]) {
    for (hit, frame) in beats.into_iter().enumerate() {
        assert_impact(editor, 2 * hit + 1, ["Left", "Right"][hit % 2], frame);
        assert_eq!(impacts(editor)[2 * hit + 1].with, "floor");
        let bat = editor.object(1 + hit % 2);
        assert!(bat["path"][0]["keys"].as_array().unwrap().iter().any(|key| key["frame"] == frame), "{bat}");
    }
    assert_eq!(baked(editor).warnings(), [""; 0], "{}", editor.object(0));
}

#[test]
fn a_rally_takes_three_steps_a_hit_and_a_hit_is_retimed_in_one() {
    let mut editor = rally();
    assert_rally(&editor, BEATS);
    let (before, landings) = (editor.shot(), impacts(&editor));
    editor.drag(editor.place("Ball hit 3 in the timeline"), frames(&editor, 2.0));
    assert_rally(&editor, [12.0, 36.0, 62.0, 84.0]);
    assert!([1, 7].into_iter().all(|index| impacts(&editor)[index].position.distance(landings[index].position) < 1e-4));
    editor.press_with(CONTROL, Key::Z);
    assert_eq!(editor.shot(), before);
}

#[test]
fn a_hit_that_is_dragged_in_the_viewport_takes_its_bat_along() {
    let mut editor = rally();
    let offset = |editor: &Driver| editor.pose("Right", 36.0).position.distance(editor.pose("Ball", 36.0).position);
    let (from, before) = (at(&editor, "Ball hit 2"), offset(&editor));
    editor.drag(from, vec2(15.0, 15.0));
    assert!(
        at(&editor, "Ball hit 2").distance(from + vec2(15.0, 15.0)) < 1.0 && (offset(&editor) - before).abs() < 1e-3
    );
    assert_rally(&editor, BEATS);
}

#[test]
fn the_ball_that_is_clicked_gives_its_place_to_the_chosen_one() {
    let rolled =
        |name: &str, z: f64| ball(name, [0.0, 0.1, z], json!({"velocity": [2.0 + z, 0, 0], "rolling_friction": 0.3}));
    let mut editor = open(json!([]), &[rolled("Ball", 0.0), rolled("Other", 1.0)]);
    editor.click("Last Frame");
    let (place, pointer) = (editor.pose("Other", 120.0).position, at(&editor, "Other"));
    run(&mut editor, "Make It the One");
    editor.click_at(pointer, Modifiers::NONE);
    assert_eq!(editor.pose("Ball", 120.0).position, place);
    editor.click("Stop Being the One");
    assert_eq!(editor.pose("Ball", 120.0).position, place);
}
