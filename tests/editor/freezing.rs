//! Freezing a take, editing round it, and freeing it.

use crate::dope_sheet::baked;
use crate::driver::{CONTROL, Driver};
use egui::Key;
use serde_json::json;

#[test]
fn a_take_is_frozen_undone_and_freed() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("drop.trundle.json");
    let ball = json!({"name": "Ball", "body": {"type": "ball"}, "path": [{"type": "ballistic", "from": [0, 99, 0]}]});
    std::fs::write(&file, json!({"version": 2, "fps": 24, "frames": [0, 48], "objects": [ball]}).to_string()).unwrap();
    let mut driver = Driver::open(Some(&file));
    let height = |driver: &Driver| baked(driver).object("Ball").unwrap().pose(6.0).position.y;
    let fallen = |gravity: f64| 99.0 - gravity / 32.0;

    (0..6).for_each(|_| driver.press(Key::ArrowRight));
    driver.menu("Edit", "Freeze to Current Frame");
    assert!(driver.offers("Frozen up to frame 6") && driver.sees("Keep that file with the shot"));
    driver.press_with(CONTROL, Key::Z);
    assert!(!driver.offers("Frozen up to frame 6"));
    driver.press_with(CONTROL | egui::Modifiers::SHIFT, Key::Z);

    driver.fill("Gravity", "2");
    assert!(driver.sees("The simulation is frozen up to frame 6") && (height(&driver) - fallen(9.81)).abs() < 1e-7);
    driver.menu("Edit", "Freeze Take");
    assert!(driver.offers("Frozen up to frame 48") && (height(&driver) - fallen(9.81)).abs() < 1e-7);
    driver.menu("Edit", "Unfreeze");
    assert!((height(&driver) - fallen(2.0)).abs() < 1e-7);
    assert_eq!(std::fs::read_dir(folder.path()).unwrap().count(), 3, "both takes are still beside the shot");
}

#[test]
fn an_unsaved_shot_is_not_frozen() {
    let mut driver = Driver::new_shot(&["Add Thrown Ball"]);
    driver.menu("Edit", "Freeze Take");
    assert_eq!(driver.editor().shot().frozen, None);
}
