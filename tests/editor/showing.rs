//! Keying visibility, shaking a camera, looping, and what the dialogs do with those.

use crate::driver::{CONTROL, Driver};
use crate::notes::run;
use egui::{Key, Modifiers};
use serde_json::{Value, json};

fn step(editor: &mut Driver, frames: usize) {
    (0..frames).for_each(|_| editor.press(Key::ArrowRight));
}

#[test]
fn visibility_is_keyed_in_the_inspector_and_moved_in_the_timeline() {
    let mut editor = Driver::new_shot(&["Add Ball", "Key Visible"]);
    step(&mut editor, 5);
    editor.click("Visible");
    let keys = |frame: u32| json!([{"frame": 0, "value": true}, {"frame": frame, "value": false}]);
    assert_eq!(editor.object(0)["visible"], keys(5));

    editor.click_at(editor.place("Ball visible key 5 in the timeline"), Modifiers::NONE);
    editor.menu("Keys", "Move Keys");
    editor.enter("3");
    assert_eq!(editor.object(0)["visible"], keys(8));
    editor.press(Key::Delete);
    editor.click_at(editor.place("Ball visible key 0 in the timeline"), Modifiers::NONE);
    editor.press(Key::Delete);
    assert_eq!(editor.object(0)["visible"], Value::Null);
}

#[test]
fn an_invisible_ball_is_picked_in_the_viewport_only_while_it_is_selected() {
    let mut editor = Driver::new_shot(&["Add Ball", "Visible"]);
    assert!(editor.offers("Ball in the viewport"));
    editor.click("Shot settings");
    assert!(!editor.offers("Ball in the viewport"));
    editor.click("Loop");
    assert_eq!(editor.shot()["loop"], true);
}

#[test]
fn flying_a_camera_that_shakes_keys_it_as_if_it_did_not() {
    let flown = |shakes: bool| {
        let mut editor = Driver::new_shot(&["Add Ball", "Add Camera"]);
        if shakes {
            editor.click("Shake");
            editor.fill("Shake move", "0.5");
        }
        run(&mut editor, "Fly Camera");
        let gate = editor.place("The camera's picture");
        let (button, modifiers, end) = (egui::PointerButton::Primary, Modifiers::ALT, gate + egui::vec2(40.0, 0.0));
        let press = |pos, pressed| egui::Event::PointerButton { pos, button, pressed, modifiers };
        let start = [egui::Event::PointerMoved(gate), egui::Event::ModifiersChanged(modifiers), press(gate, true)];
        let moves = [0.25, 0.5, 0.75, 1.0].map(|share| egui::Event::PointerMoved(gate.lerp(end, share)));
        // A flight goes on from the camera as it is baked, so each move waits for the last.
        for event in start.into_iter().chain(moves).chain([press(end, false)]) {
            editor.harness.event(event);
            editor.settle();
        }
        editor.object(1)
    };
    let [steady, shaken] = [false, true].map(flown);
    assert_eq!(shaken["body"]["shake"]["metres"], 0.5);
    assert_eq!(shaken["path"], steady["path"]);
    assert_ne!(shaken["path"], Driver::new_shot(&["Add Ball", "Add Camera"]).object(1)["path"]);
}

#[test]
fn an_export_can_keep_the_hierarchy() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("shot.usda");
    let mut editor = Driver::new_shot(&["Add Ball"]);
    editor.menu("Object", "Group");
    editor.press_with(CONTROL, Key::E);
    editor.click("Hierarchy");
    editor.fill("Path", file.to_str().unwrap());
    assert!(std::fs::read_to_string(file).unwrap().contains("\n    def Xform \"Ball\""));
}

#[test]
fn a_playblast_follows_cuts_that_were_added_since_the_last() {
    let folder = tempfile::tempdir().unwrap();
    let mut editor = Driver::new_shot(&["Add Ball", "Add Camera"]);
    run(&mut editor, "Fly Camera");
    editor.menu("Render", "Playblast…");
    assert_eq!(editor.chosen("Camera"), "Camera");
    // It fails at once and needs no driver, but its options are kept.
    crate::output::render_to(&mut editor, &folder.path().join("absent/a.gif"));
    editor.press(Key::Escape);
    run(&mut editor, "Cut to Camera Here");
    editor.menu("Render", "Playblast…");
    assert_eq!(editor.chosen("Camera"), "Cuts");
}
