//! Every field of the inspector is typed in, with Tab between. The fields are found on screen, so a new row is covered.

use crate::dope_sheet::{everything, open};
use crate::driver::{CONTROL, Driver, numbers};
use crate::notes::run;
use egui::accesskit::Role;
use egui::{Event, Key, Modifiers, Rect};
use egui_kittest::kittest::{NodeT, Queryable};
use serde_json::{Value, json};
use trundle::glam::{DQuat, EulerRot};

/// The inspector is right of this, below the menus and above the status bar.
const INSPECTOR_LEFT: f32 = 980.0;

#[derive(Clone, Debug, PartialEq)]
enum Content {
    Number(f64),
    Text(String),
}

impl Content {
    fn is(&self, other: &Self) -> bool {
        match (self, other) {
            // A row that is worked out from another, as a focal length is, may lose its last digits.
            (Self::Number(a), Self::Number(b)) => (a - b).abs() <= 1e-4 * a.abs().max(0.1),
            _ => self == other,
        }
    }
}

#[derive(Debug)]
struct Field {
    name: String,
    rect: Rect,
    has_focus: bool,
    content: Content,
    /// Something else that it should accept.
    other: Content,
}

/// A near number, which is whole if this one may have to be.
fn nudged(value: f64, step: f64, [least, most]: [f64; 2]) -> f64 {
    let by = if value.fract() == 0.0 && step >= 0.02 { 1.0 } else { 3.0 * step };
    let near = [value + by, value - by, value.midpoint(most)].map(|it| (it * 1e6).round() / 1e6);
    near.into_iter().find(|it| (least..=most).contains(it)).unwrap()
}

/// In the order that they are read in.
fn fields(editor: &Driver) -> Vec<Field> {
    let nodes = editor.harness.query_all_by(|node| matches!(node.role(), Role::SpinButton | Role::TextInput));
    let mut fields = Vec::new();
    for node in nodes.filter(|node| node.rect().left() > INSPECTOR_LEFT) {
        let (own, text) = (node.accesskit_node(), node.value().unwrap_or_default());
        let (content, other) = match own.numeric_value() {
            Some(value) => {
                let range = [own.min_numeric_value().unwrap(), own.max_numeric_value().unwrap()];
                (Content::Number(value), Content::Number(nudged(value, own.numeric_value_step().unwrap(), range)))
            }
            None if text.starts_with('#') => (Content::Text(text), Content::Text("#123456".to_owned())),
            None => match text.parse::<u32>() {
                Ok(rate) => (Content::Text(text), Content::Text((rate + 1).to_string())),
                Err(_) => (Content::Text(text.clone()), Content::Text(text + "x")),
            },
        };
        fields.push(Field {
            name: own.label().unwrap(),
            rect: node.rect(),
            has_focus: node.is_focused(),
            content,
            other,
        });
    }
    fields
        .sort_by(|a, b| a.rect.center().y.total_cmp(&b.rect.center().y).then(a.rect.left().total_cmp(&b.rect.left())));
    fields
}

fn type_and_tab(editor: &mut Driver, text: &str) {
    editor.harness.event(Event::Text(text.to_owned()));
    editor.press(Key::Tab);
}

/// Types into each field of what is selected, and gives what went wrong.
fn type_into_every_field(editor: &mut Driver) -> Vec<String> {
    let (first, mut faults) = (fields(editor), Vec::new());
    editor.click_at(first[0].rect.center(), Modifiers::NONE);
    editor.press_with(CONTROL, Key::A);
    let is_at = |a: &Field, b: &Field| a.name == b.name && a.rect.center().distance(b.rect.center()) < 3.0;
    let (mut now, mut row) = (fields(editor), Vec::<(&Field, Content)>::new());
    for field in &first {
        // An edit that sets a key shows that key, which may have no number where the last one had.
        let Some(own) = now.iter().find(|own| is_at(own, field)) else { continue };
        if !own.has_focus {
            return [faults, vec![format!("Tab did not reach {}", field.name)]].concat();
        }
        let (typed, before) = (own.other.clone(), editor.editor().shot().clone());
        match &typed {
            Content::Number(number) => type_and_tab(editor, &number.to_string()),
            Content::Text(text) => type_and_tab(editor, text),
        }
        now = fields(editor);
        if let Some(moved) = now.iter().find(|own| !first.iter().any(|field| is_at(own, field))) {
            return [faults, vec![format!("{} moved or appeared after {}", moved.name, field.name)]].concat();
        }
        if *editor.editor().shot() == before {
            faults.push(format!("{typed:?} in {} changed nothing", field.name));
        }
        row.retain(|(other, _)| (other.rect.center().y - field.rect.center().y).abs() < 3.0);
        row.push((field, typed));
        for (field, typed) in &row {
            let shown = now.iter().find(|own| is_at(own, field)).map(|own| &own.content);
            if !shown.is_some_and(|shown| shown.is(typed)) {
                faults.push(format!("{typed:?} in {} became {shown:?}", field.name));
            }
        }
    }
    editor.press(Key::Enter);
    faults
}

/// What an editor that has only the saved shot shows differently, with the thing in this row of the outliner selected.
fn differences_when_reopened(editor: &mut Driver, row: &str) -> Vec<String> {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("typed.trundle.json");
    editor.editor().shot().save(&file).unwrap();
    let mut fresh = tall(Driver::open(Some(&file)));
    fresh.fill("Current frame", &editor.frame().to_string());
    // Typing a key's frame selected that key.
    [&mut fresh, &mut *editor].into_iter().for_each(|editor| editor.click(row));
    unfold(&mut fresh);
    let (shown, stored) = (fields(editor), fields(&fresh));
    assert_eq!(shown.len(), stored.len(), "{row}");
    let differing = shown.iter().zip(&stored).filter(|(shown, stored)| !shown.content.is(&stored.content));
    differing.map(|(shown, stored)| format!("{shown:?} was saved as {:?}", stored.content)).collect()
}

/// With room for all of a long inspector.
pub fn tall(mut editor: Driver) -> Driver {
    editor.harness.set_size(egui::vec2(1280.0, 5000.0));
    editor.settle();
    editor
}

/// Clicks the first thing in the inspector that `is_wanted` by its role and name and is off. Gives whether there was one.
fn switch_on(editor: &mut Driver, is_wanted: impl Fn(Role, &str) -> bool) -> bool {
    let is_off = |node: &egui_kittest::kittest::AccessKitNode| {
        node.toggled() != Some(egui::accesskit::Toggled::True)
            && is_wanted(node.role(), &node.label().unwrap_or_default())
    };
    let rects = editor.harness.query_all_by(is_off).map(|node| node.rect());
    let found = rects.into_iter().find(|rect| rect.left() >= INSPECTOR_LEFT);
    found.inspect(|rect| editor.click_at(rect.center(), Modifiers::NONE)).is_some()
}

fn unfold(editor: &mut Driver) {
    while switch_on(editor, |role, _| role == Role::DisclosureTriangle) {}
}

/// Ticks each box once, as many of them bring more rows.
fn tick_everything(editor: &mut Driver) {
    let mut ticked = Vec::new();
    let names = |editor: &Driver| -> Vec<String> {
        let boxes = editor.harness.query_all_by_role(Role::CheckBox);
        boxes.filter_map(|node| node.accesskit_node().label()).collect()
    };
    while let Some(name) = names(editor).into_iter().find(|name| !ticked.contains(name)) {
        switch_on(editor, |role, own| role == Role::CheckBox && own == name);
        ticked.push(name);
    }
}

/// `name` is that of a thing in the shot, or empty for the shot itself.
fn faults_in(editor: &mut Driver, name: &str) -> Vec<String> {
    // Its name is typed in too.
    let rows = if name.is_empty() {
        ["Shot settings"; 2].map(str::to_owned)
    } else {
        ["", "x"].map(|end| format!("Select {name}{end}"))
    };
    editor.click(&rows[0]);
    unfold(editor);
    let mut faults = type_into_every_field(editor);
    if faults.is_empty() {
        faults = differences_when_reopened(editor, &rows[1]);
    }
    faults.into_iter().map(|fault| format!("{}: {fault}", rows[0])).collect()
}

fn names(editor: &Driver) -> Vec<String> {
    let shot = editor.shot();
    let things = ["objects", "sets", "tables"].into_iter().flat_map(|list| shot[list].as_array().cloned()).flatten();
    things.map(|thing| thing["name"].as_str().unwrap().to_owned()).collect()
}

#[track_caller]
fn assert_none(faults: &[String]) {
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

/// The items of a menu or a list in the inspector, which are read with it open.
fn items_of(editor: &mut Driver, menu: &str) -> Vec<String> {
    editor.click(menu);
    let items = editor.harness.query_all_by_role(Role::MenuItem).filter(|node| !node.accesskit_node().is_disabled());
    let items = items.filter_map(|node| node.accesskit_node().label()).collect();
    editor.press(Key::Escape);
    items
}

/// A new shot that is short, so that it bakes quickly.
fn short_shot(commands: &[&str]) -> Driver {
    let mut editor = tall(Driver::new_shot(&[]));
    editor.fill("Shot End", "24");
    commands.iter().for_each(|command| crate::notes::run(&mut editor, command));
    editor
}

#[test]
fn what_is_typed_is_stored_for_everything_in_the_add_menu() {
    let mut editor = short_shot(&[]);
    editor.click("Add");
    let mut commands = items_of(&mut editor, "Shapes");
    commands.retain(|command| command.starts_with("Add "));
    assert!(commands.len() > 20, "{commands:?}");
    commands.extend(["Add Seesaw", "Add Pin Rack"].map(str::to_owned));
    let mut faults = Vec::new();
    // The racks are the same table with more balls.
    for command in commands.iter().filter(|command| !command.contains("Ball Rack")) {
        let mut editor = short_shot(&[command]);
        for name in names(&editor) {
            editor.click(&format!("Select {name}"));
            tick_everything(&mut editor);
            faults.extend(faults_in(&mut editor, &name));
        }
    }
    assert_none(&faults);
}

#[test]
fn what_is_typed_is_stored_for_every_motion_aim_and_rule() {
    let mut faults = Vec::new();
    for (command, list) in [("Add Ball", "Motion"), ("Add Thrown Ball", "Aim"), ("Add Ball", "Rule")] {
        let options = items_of(&mut short_shot(&["Add Null", command]), list);
        assert!(options.len() > 3, "{options:?}");
        for option in options {
            let mut editor = short_shot(&["Add Null", command]);
            editor.menu(list, &option);
            faults.extend(faults_in(&mut editor, "Ball").into_iter().map(|fault| format!("{option}: {fault}")));
        }
    }
    assert_none(&faults);
}

#[test]
fn what_is_typed_is_stored_for_every_kind_of_key_between_keys() {
    let mut editor = tall(open(everything()));
    editor.fill("Current frame", "10");
    assert_none(&names(&editor).iter().flat_map(|name| faults_in(&mut editor, name)).collect::<Vec<_>>());
}

#[test]
fn what_is_typed_is_stored_for_whatever_a_diamond_keys() {
    let mut faults = Vec::new();
    for command in ["Add Ball", "Add Camera", "Add Null", "Add Box"] {
        let mut editor = short_shot(&[command]);
        let diamonds = editor.harness.query_all_by_role(Role::Button).filter_map(|node| node.accesskit_node().label());
        for diamond in diamonds.filter(|name| name.starts_with("Key ")).collect::<Vec<_>>() {
            switch_on(&mut editor, |_, name| name == diamond);
        }
        editor.fill("Current frame", "10");
        faults.extend(faults_in(&mut editor, &command["Add ".len()..]));
    }
    assert_none(&faults);
}

#[test]
fn what_is_typed_is_stored_for_the_shot_and_its_lists() {
    let mut editor = short_shot(&["Add Ball", "Add Camera"]);
    for frame in ["4", "12"] {
        editor.fill("Current frame", frame);
        ["Add Marker", "Cut to Camera Here"].into_iter().for_each(|command| run(&mut editor, command));
    }
    let mut shot = editor.shot();
    shot["warp"] = json!([{"frame": 0, "value": 0}, {"frame": 10, "value": 5}]);
    assert_none(&faults_in(&mut on(&shot), ""));
}

/// An editor on this shot.
pub fn on(shot: &Value) -> Driver {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("shot.trundle.json");
    std::fs::write(&file, shot.to_string()).unwrap();
    Driver { _folder: Some(folder), ..tall(Driver::open(Some(&file))) }
}

pub fn pinned() -> Value {
    let pins = json!([{"bounce": 1, "position": [3, null, 0]}]);
    let throw = json!({"type": "ballistic", "from": [0, 0.5, 0], "to": [3, 0.5, 0], "apex": 2, "pins": pins});
    let ball = json!({"name": "Ball", "body": {"type": "ball"}, "path": [throw]});
    json!({"version": 2, "fps": 24, "frames": [0, 48], "objects": [ball]})
}

#[test]
fn what_is_typed_is_stored_for_a_throw_with_a_pin() {
    assert_none(&faults_in(&mut on(&pinned()), "Ball"));
}

#[test]
fn what_is_typed_is_stored_for_a_path_from_a_file() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("path.csv");
    std::fs::write(&file, "frame,x,y,z\n0,0,0.5,0\n12,1,0.5,0\n24,2,0.5,1\n").unwrap();
    let ball = json!({"name": "Ball", "body": {"type": "ball"}, "path": [{"type": "file", "file": file}]});
    let mut editor = on(&json!({"version": 2, "fps": 24, "frames": [0, 24], "objects": [ball]}));
    editor.click("Select Ball");
    tick_everything(&mut editor);
    assert_none(&faults_in(&mut editor, "Ball"));
}

#[test]
fn a_pins_place_is_typed_axis_by_axis_and_then_met() {
    let mut editor = on(&pinned());
    editor.click("Select Ball");
    editor.click("Pin 1 At X");
    type_and_tab(&mut editor, "4");
    editor.enter("1.5");
    assert_eq!(numbers(&editor.object(0)["path"][0]["pins"][0]["position"]), [4.0, 1.5]);
    let velocity = numbers(&editor.object(0)["path"][0]["velocity"]);
    let flight = 2.0 * velocity[1] / editor.editor().shot().gravity;
    assert!((velocity[0] * flight - 4.0).abs() < 2e-3 && (velocity[2] * flight - 1.5).abs() < 2e-3, "{velocity:?}");
}

#[test]
fn a_pose_keeps_angles_that_have_another_spelling() {
    let mut editor = Driver::new_shot(&["Add Ball", "Key Pose", "Pose Key Angles X"]);
    ["120", "10", "20"].into_iter().for_each(|degrees| type_and_tab(&mut editor, degrees));
    let stored = DQuat::from_slice(&numbers(&editor.object(0)["orient"]["pose"]["rotation"]));
    let [x, y, z] = [120.0, 10.0, 20.0].map(f64::to_radians);
    assert!(stored.angle_between(DQuat::from_euler(EulerRot::YXZ, y, x, z)) < 1e-6);
}

#[test]
fn a_marker_that_is_typed_past_another_keeps_its_row_until_typing_ends() {
    let markers = json!([{"frame": 4, "name": "A"}, {"frame": 8, "name": "B"}]);
    let mut editor = on(&json!({"version": 2, "fps": 24, "frames": [0, 24], "objects": [], "markers": markers}));
    editor.click("Marker 1 Frame");
    type_and_tab(&mut editor, "20");
    editor.enter("Last");
    let markers = &editor.editor().shot().markers;
    assert_eq!(markers.iter().map(|it| (it.frame, &*it.name)).collect::<Vec<_>>(), [(8.0, "B"), (20.0, "Last")]);
}

#[test]
fn playback_does_not_replace_what_is_being_typed() {
    let mut editor = Driver::new_shot(&["Add Ball", "Play"]);
    editor.click("Position X");
    for digit in ["1", "7"] {
        editor.harness.event(Event::Text(digit.to_owned()));
        editor.settle();
    }
    editor.press(Key::Enter);
    assert_eq!(numbers(&editor.keys("position")[1])[0], 17.0);
}
