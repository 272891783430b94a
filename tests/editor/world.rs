//! What a ball meets, surfaces, shots from an earlier release, and the list of impacts.

use crate::dope_sheet::{baked, hops, open};
use crate::driver::{CONTROL, Driver};
use egui::{Event, Key, Modifiers};
use serde_json::{Value, json};
use trundle::shot::{Floor, Ground, Surface};

const UPGRADED: &str = "may move differently now";

fn meets(driver: &Driver, index: usize) -> (Vec<Ground>, bool) {
    let object = &driver.editor().shot().objects[index];
    (object.ground.clone(), object.collide)
}

fn dropped(name: &str, fields: Value) -> Value {
    let throw = json!({"type": "ballistic", "from": [name.len(), 2, 0]});
    let mut ball = json!({"name": name, "body": {"type": "ball", "radius": 0.1}, "path": [throw]});
    ball.as_object_mut().unwrap().extend(fields.as_object().unwrap().clone());
    ball
}

#[test]
fn sets_are_listed_only_for_a_ball_that_chooses_its_ground() {
    let mut driver = Driver::new_shot(&["Add Thrown Ball", "Add Box", "Select Ball", "Path section"]);
    assert_eq!(meets(&driver, 0), (vec![Ground::All], true));
    assert!(!driver.offers("Ground Box"));
    driver.click("Meets: Chosen");
    assert_eq!(meets(&driver, 0).0, [Ground::Floor, Ground::set("Box")]);
    ["Floor", "Ground Box"].into_iter().for_each(|tick| driver.click(tick));
    assert!(driver.object(0)["ground"] == "none" && driver.offers("Ground Box"));
    driver.click("Meets: None");
    assert!(!driver.offers("Ground Box"));
    driver.click("Meets: All");
    assert_eq!(meets(&driver, 0).0, [Ground::All]);
}

#[test]
fn a_set_that_is_not_solid_is_not_met() {
    let mut driver = Driver::new_shot(&["Add Ball", "Add Box"]);
    driver.fill("Position X", "-3");
    let height = |driver: &Driver| baked(driver).object("Ball").unwrap().pose(0.0).position.y;
    assert_eq!(height(&driver), 1.5);
    driver.click("Solid");
    assert_eq!(height(&driver), 0.5);
}

#[test]
fn the_floor_a_set_and_a_ball_each_take_a_surface() {
    let mut driver = Driver::new_shot(&[]);
    driver.menu("Floor Preset", "Ice");
    assert_eq!(driver.editor().shot().floor, Floor::On(Surface::ICE));
    driver.click("Floor Solid");
    assert!(driver.shot()["floor"] == false && !driver.offers("Floor Preset"));

    driver.click("Add Box");
    driver.menu("Surface Preset", "Bumper");
    driver.fill("Surface Grip", "3");
    driver.menu("Type", "Cylinder");
    assert_eq!(driver.shot()["sets"][0]["surface"], json!({"grip": 3, "kick": 2}));

    ["Add Ball", "Path section"].into_iter().for_each(|button| driver.click(button));
    driver.menu("Surface Preset", "Dead wall");
    assert_eq!(driver.editor().shot().objects[0].surface, Surface::DEAD_WALL);
    driver.click("Collide");
    assert!(!driver.offers("Surface Preset"));
}

#[test]
fn a_part_of_an_imported_set_takes_a_surface_of_its_own() {
    let mut driver = Driver::new_shot(&[]);
    driver.menu("File", "Import Set…");
    driver.fill("Path", std::path::absolute("examples/sliding.glb").unwrap().to_str().unwrap());
    let set = &driver.shot()["sets"][0];
    assert!(set["clip"].is_null() && set["smooth"].is_null(), "{set}");
    driver.click("Another surface for a part");
    driver.menu("Add part", "Ramp");
    driver.menu("Part Ramp Preset", "Sand");
    assert_eq!(driver.editor().shot().sets[0].part_surfaces().collect::<Vec<_>>(), [("Ramp", Surface::SAND)]);
    driver.click("Remove the Surface of Ramp");
    assert!(driver.shot()["sets"][0]["parts"].is_null());
}

#[test]
fn a_first_throw_makes_a_ball_land_and_collide_and_keys_keep_that() {
    let mut driver = open(json!([{"name": "Ball", "body": {"type": "ball"}, "path": [hops()]}]));
    driver.click("Select Ball");
    assert_eq!(meets(&driver, 0), (vec![], false));
    driver.menu("Motion", "Throw");
    assert_eq!(meets(&driver, 0), (vec![Ground::All], true));
    assert!(!baked(&driver).impacts().is_empty());
    driver.click("Convert to Keys");
    assert_eq!([&driver.object(0)["path"][0]["type"], &driver.object(0)["ground"]], ["keys", "all"]);
}

#[test]
fn all_is_shared_between_a_thrown_ball_and_a_keyed_one() {
    let keyed = json!({"name": "Keyed", "body": {"type": "ball"}, "path": [hops()]});
    let mut driver = open(json!([keyed, dropped("Ball", json!({}))]));
    driver.click("Select Keyed");
    driver.click_at(driver.place("Select Ball"), Modifiers::COMMAND);
    ["Path section", "Meets: All"].into_iter().for_each(|button| driver.click(button));
    assert_eq!([meets(&driver, 0).0, meets(&driver, 1).0], [[Ground::All], [Ground::All]]);
}

#[test]
fn an_old_shot_that_may_move_differently_says_so_until_it_is_saved() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("old.trundle.json");
    let opened = |objects: Value| {
        let sets = json!([{"name": "Bowl", "bowl": {"radius": 2, "height": 1}}, {"name": "Box", "box": [1, 1, 1]}]);
        let shot = json!({"version": 1, "fps": 24, "frames": [0, 9], "sets": sets, "objects": objects});
        std::fs::write(&file, shot.to_string()).unwrap();
        Driver::open(Some(&file))
    };
    assert!(!opened(json!([dropped("A", json!({"ground": {"set": "Box"}, "collide": true}))])).sees(UPGRADED));
    assert!(opened(json!([dropped("A", json!({"ground": {"set": "Bowl"}}))])).sees(UPGRADED));
    let mut driver = opened(json!(["A", "Far"].map(|name| dropped(name, json!({"collide": true})))));
    assert!(driver.sees(UPGRADED) && baked(&driver).warnings().is_empty());
    driver.press_with(CONTROL, Key::S);
    assert!(!Driver::open(Some(&file)).sees(UPGRADED));
}

#[test]
fn a_ball_that_was_copied_in_an_earlier_release_keeps_its_meaning() {
    let mut driver = Driver::new_shot(&[]);
    let copy = json!({"version": 1, "fps": 24, "frames": [0, 9], "objects": [dropped("Ball", json!({}))]});
    driver.harness.event(Event::Paste(copy.to_string()));
    driver.settle();
    assert_eq!(meets(&driver, 0), (vec![], false));
}

#[test]
fn an_export_can_list_its_impacts_and_asks_before_it_replaces_a_list() {
    let folder = tempfile::tempdir().unwrap();
    let [file, list] = ["take.glb", "take.impacts.csv"].map(|name| folder.path().join(name));
    std::fs::write(&list, "old").unwrap();
    let mut driver = Driver::new_shot(&["Add Thrown Ball"]);
    driver.press_with(CONTROL, Key::E);
    driver.click("Impacts");
    driver.fill("Path", file.to_str().unwrap());
    assert!(driver.sees("take.impacts.csv is there already") && !file.exists());
    driver.click("Replace");
    let count = baked(&driver).impacts().len();
    assert!(count > 1 && driver.sees(&format!("take.impacts.csv lists {count} impacts")));
    assert_eq!(std::fs::read_to_string(list).unwrap().lines().count(), 1 + count);
}
