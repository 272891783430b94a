//! Props, copies and general shapes, with the mouse.

use crate::directing::fill_fan;
use crate::dope_sheet::baked;
use crate::driver::{CONTROL, Driver, numbers};
use crate::notes::run;
use crate::typing::tall;
use egui::{Key, Modifiers, vec2};
use serde_json::{Value, json};

fn set(editor: &Driver) -> Value {
    editor.shot()["sets"][0].clone()
}

fn pick(editor: &mut Driver, row: &str, option: &str) {
    [row, option].into_iter().for_each(|label| editor.click(label));
}

#[test]
fn a_box_becomes_a_hinged_prop_and_a_set_again() {
    let mut editor = tall(Driver::new_shot(&["Add Box"]));
    let before = set(&editor);
    ["Prop", "Hinge", "Hinge Limits"].into_iter().for_each(|label| editor.click(label));
    editor.fill("Mass", "7");
    editor.fill("Hinge Most", "12");
    assert_eq!((&set(&editor)["mass"], numbers(&set(&editor)["hinge"]["limits"])), (&json!(7), vec![-30.0, 12.0]));
    assert_eq!(baked(&editor).prop_names(), ["Box"]);
    editor.click("Prop");
    assert_eq!(set(&editor), before);
}

#[test]
fn every_layout_bakes_with_its_copies_in_one_row_until_they_are_made_separate() {
    let mut editor = tall(Driver::new_shot(&[]));
    run(&mut editor, "Brick");
    for layout in ["Line", "Grid", "Ring", "Triangle", "Pyramid", "Along a path", "Through a volume"] {
        pick(&mut editor, "Copies Layout", layout);
        assert_eq!(baked(&editor).prop_names().len(), 10, "{layout}");
    }
    editor.fill("Copies Count", "4");
    assert!(editor.offers("Select Brick") && !editor.offers("Select Brick 2"));
    let before = baked(&editor).set_pose("Brick 3", 40.0);
    editor.click("Make Copies Separate");
    assert!(editor.offers("Select Brick 4") && baked(&editor).set_pose("Brick 3", 40.0) == before);
    editor.press_with(CONTROL, Key::Z);
    assert_eq!(set(&editor)["copies"]["count"], 4);
}

#[test]
fn a_stroke_lays_dominoes_whose_points_can_be_dragged_and_another_a_wall() {
    let mut editor = Driver::new_shot(&[]);
    run(&mut editor, "Draw Dominoes");
    editor.drag(editor.open_space(), vec2(90.0, 0.0));
    let count = |editor: &Driver| baked(editor).prop_names().len();
    let length = |editor: &Driver| {
        numbers(&set(editor)["copies"]["layout"]["points"][1]).iter().map(|it| it * it).sum::<f64>().sqrt()
    };
    let before = count(&editor);
    assert_eq!(before, (length(&editor) / 0.0267) as usize + 1);
    editor.drag(editor.place("Domino point 2 in the viewport"), vec2(60.0, 0.0));
    assert!(count(&editor) > before && count(&editor) == (length(&editor) / 0.0267) as usize + 1);
    assert!(baked(&editor).fallen(100.0).is_empty());

    run(&mut editor, "Draw a Wall");
    editor.drag(editor.open_space() + vec2(0.0, 40.0), vec2(120.0, 0.0));
    assert_eq!(editor.shot()["sets"][1]["track"]["profile"], "wall");
}

#[test]
fn a_click_on_any_copy_selects_its_original() {
    let still = |name: &str, body: Value, x: f64| json!({"name": name, "body": body, "path": [{"type": "keys", "keys": [{"frame": 0, "position": [x, 0.5, 0]}]}]});
    let mut ball = still("Ball", json!({"type": "ball", "radius": 0.5}), -2.0);
    ball["copies"] = json!({"count": 3, "offset": [2, 0, 0]});
    let objects = [ball, still("Mark", json!({"type": "empty"}), 2.0)];
    let mut editor = Driver::on_shot(&json!({"version": 2, "fps": 24, "frames": [0, 24], "objects": objects}));
    let between = editor.place("Ball in the viewport").lerp(editor.place("Mark in the viewport"), 0.5);
    editor.click_at(between, Modifiers::NONE);
    let mut editor = tall(editor);
    editor.fill("Copies Count", "5");
    assert_eq!(baked(&editor).objects().count(), 6);
}

#[test]
fn a_ball_that_is_added_to_hit_a_prop_knocks_it_over() {
    for (preset, fewest) in [("Add Pin Rack", 7), ("Add Domino", 1), ("Add Can", 1)] {
        let mut editor = tall(Driver::new_shot(&[]));
        [preset, "Add a Ball to Hit It"].into_iter().for_each(|command| run(&mut editor, command));
        assert!(baked(&editor).fallen(120.0).len() >= fewest, "{preset}");
    }
}

#[test]
fn a_pyramid_stands_when_it_grows_or_is_scaled_and_takes_no_key() {
    let mut editor = tall(Driver::new_shot(&[]));
    run(&mut editor, "Add Can");
    pick(&mut editor, "Copies Layout", "Pyramid");
    editor.fill("Copies Count", "15");
    editor.harness.hover_at(editor.open_space());
    editor.press(Key::S);
    editor.enter("2");
    editor.press(Key::I);
    let bake = baked(&editor);
    assert_eq!((bake.fallen(120.0).len(), bake.warnings()), (0, Vec::new()));
    assert!((bake.set_pose("Can 1", 120.0).unwrap().position.y - 4.0 * 0.22).abs() < 1e-6);
}

#[test]
fn variations_keep_the_strikes() {
    let mut shot: Value = serde_json::from_str(include_str!("../../examples/strike.trundle.json")).unwrap();
    shot["objects"][0]["path"][0]["velocity"][2] = json!(-0.2);
    let mut editor = crate::routes::open_shot(&shot);
    assert!(baked(&editor).fallen(96.0).len() < 10);
    editor.press(Key::V);
    editor.click("Props: Fall");
    fill_fan(&mut editor);
    ["Next Preview", "Take It"].into_iter().for_each(|button| editor.click(button));
    assert_eq!(baked(&editor).fallen(96.0).len(), 10);
}

#[test]
fn an_extrusion_gets_holes_and_corners_and_becomes_a_piece() {
    let mut editor = tall(Driver::new_shot(&[]));
    run(&mut editor, "Add Extrusion");
    ["Add Hole", "Add Hole", "Add Corner"].into_iter().for_each(|label| editor.click(label));
    let shape = set(&editor)["extrusion"].clone();
    assert_eq!(["holes", "outline"].map(|list| shape[list].as_array().unwrap().len()), [2, 5]);
    pick(&mut editor, "Type", "Pieces");
    assert_eq!(set(&editor)["pieces"][0]["shape"]["extrusion"], shape);
    assert!(baked(&editor).set_pose("Extrusion", 0.0).is_some());
}
