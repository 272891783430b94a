//! Rolling a glTF file, and bringing other files into a shot.

use crate::driver::{CONTROL, Driver};
use egui::Key;
use std::path::Path;
use std::time::Duration;
use trundle::RollOptions;

const SLIDING: &str = "examples/sliding.glb";

fn import(driver: &mut Driver, command: &str, file: &Path) {
    driver.menu("File", command);
    driver.fill("Path", file.to_str().unwrap());
}

#[test]
fn a_gltf_is_rolled_compared_and_saved_as_the_command_line_would() {
    let folder = tempfile::tempdir().unwrap();
    let [own, expected] = ["own.glb", "expected.glb"].map(|name| folder.path().join(name));
    std::fs::copy(SLIDING, &own).unwrap();
    trundle::roll(SLIDING, &expected, &RollOptions::default()).unwrap();
    let saved = |driver: &mut Driver| {
        driver.press_with(CONTROL, Key::S);
        std::fs::read(&own).unwrap()
    };

    let mut driver = Driver::open(Some(&own));
    driver.click("Select Ramp");
    driver.menu("Ground", "None");
    assert!(driver.sees("never travels"));
    driver.menu("Ground", "Automatic");
    driver.click("Select Ball");
    driver.click("Add Roll");
    assert!(driver.sees("Slip after"));
    driver.click("Show: Before");
    assert!(driver.sees("Slip before"));
    driver.menu("File", "New");
    driver.click("Cancel");
    assert!(saved(&mut driver) == std::fs::read(expected).unwrap());

    driver.press_with(CONTROL, Key::Z);
    saved(&mut driver);
    assert!(trundle::check(&own, &RollOptions::default()).unwrap().slip > 0.99);
}

#[test]
fn the_inspector_has_the_options_of_the_command_line() {
    let folder = tempfile::tempdir().unwrap();
    let [own, expected] = ["own.glb", "expected.glb"].map(|name| folder.path().join(name));
    std::fs::copy(SLIDING, &own).unwrap();
    let mut options = RollOptions::default();
    (options.not_ground, options.axle) = (vec!["Ramp".into()], Some(trundle::Axle::Z));
    (options.gap, options.centre, options.all) = (Some(0.01), Some([0.0; 3]), true);
    options.nodes = vec!["Ball".into()];
    trundle::roll(SLIDING, &expected, &options).unwrap();

    let mut driver = Driver::open(Some(&own));
    driver.menu("Not ground", "Ramp");
    driver.click("Axle: Z");
    driver.fill("Gap", "0.01");
    driver.click("Centre");
    driver.click("All");
    assert!(driver.sees("Left out: Ramp") && driver.sees("Rolls as: A wheel"));
    driver.click("Add Roll");
    driver.press_with(CONTROL, Key::S);
    assert!(std::fs::read(&own).unwrap() == std::fs::read(expected).unwrap());
    driver.click("Let Ramp be ground");
    assert!(!driver.sees("Left out: Ramp"));
}

#[test]
fn a_set_is_saved_relative_to_the_shot_and_relinked_once_it_has_gone() {
    let folder = tempfile::tempdir().unwrap();
    let [set, moved, shot] = ["park.glb", "moved.glb", "a.trundle.json"].map(|name| folder.path().join(name));
    std::fs::copy(SLIDING, &set).unwrap();
    let mut driver = Driver::new_shot(&["Add Ball"]);
    import(&mut driver, "Import Set…", &set);
    assert!(driver.object(0)["ground"] == "all" && driver.editor().shot().set("park").unwrap().solid);
    driver.press_with(CONTROL, Key::S);
    driver.fill("Path", shot.to_str().unwrap());
    assert!(std::fs::read_to_string(&shot).unwrap().contains("\"file\": \"park.glb\""));

    std::fs::rename(set, &moved).unwrap();
    let mut driver = Driver::open(Some(&shot));
    driver.click("Select park");
    assert!(driver.sees("no such file"));
    driver.click("Relink…");
    driver.fill("Path", moved.to_str().unwrap());
    assert!(!driver.sees("no such file"));
    trundle::bake(driver.editor().shot()).unwrap();
}

#[test]
fn a_set_that_dips_below_the_floor_takes_its_place_as_ground() {
    let folder = tempfile::tempdir().unwrap();
    let pit = r#"{"version": 1, "fps": 24, "frames": [0, 1], "sets": [{"name": "Bed", "box": [9, 1, 9], "position": [0, -3, 0]}]}"#;
    let file = folder.path().join("pit.glb");
    trundle::bake(&trundle::Shot::from_json(pit).unwrap()).unwrap().export(&file, &Default::default()).unwrap();
    let mut driver = Driver::new_shot(&["Add Ball"]);
    import(&mut driver, "Import Set…", &file);
    driver.click("Add Ball");
    let bake = trundle::bake(driver.editor().shot()).unwrap();
    assert!(bake.objects().map(|ball| ball.pose(0.0).position.y).eq([-1.5; 2]));
}

#[test]
fn a_model_takes_a_path_from_a_file_which_is_read_again_when_it_changes() {
    let folder = tempfile::tempdir().unwrap();
    let rows = folder.path().join("track.csv");
    std::fs::write(&rows, "frame,x,y,z\n0,0,0,0\n24,oops,0,0\n").unwrap();
    let mut driver = Driver::new_shot(&[]);
    import(&mut driver, "Import Model…", &std::path::absolute(SLIDING).unwrap());
    driver.click("Faces: -X");
    import(&mut driver, "Import Path…", &rows);
    assert_eq!([&driver.object(0)["body"]["forward"], &driver.object(0)["path"][0]["type"]], ["-x", "file"]);
    assert!(driver.sees("line 3"));

    std::fs::write(&rows, "frame,x,y,z\n0,0,0,0\n24,1,0,0\n").unwrap();
    let is_fixed = (0..600).any(|_| {
        std::thread::sleep(Duration::from_millis(100));
        driver.settle();
        !driver.sees("line 3")
    });
    assert!(is_fixed);
}

#[derive(Debug)]
struct Dropped;

impl egui::DroppedFile for Dropped {
    fn path(&self) -> &Path {
        SLIDING.as_ref()
    }

    fn bytes(&self) -> Result<Vec<u8>, String> {
        std::fs::read(SLIDING).map_err(|error| error.to_string())
    }
}

#[test]
fn a_dropped_gltf_opens_unless_it_could_be_meant_for_the_shot() {
    for buttons in [&[][..], &["Add Ball"]] {
        let mut driver = Driver::new_shot(buttons);
        driver.harness.input_mut().dropped_files.push(std::sync::Arc::new(Dropped));
        driver.settle();
        assert_eq!(driver.sees("Trail colours"), buttons.is_empty());
        if !buttons.is_empty() {
            driver.click("Import as Set");
            assert_eq!(driver.shot()["sets"][0]["name"], "sliding");
        }
    }
}

#[test]
fn the_side_views_and_the_playback_range_work_on_a_gltf_file() {
    let mut driver = Driver::open(Some(Path::new(SLIDING)));
    driver.press(Key::Num7);
    assert!(driver.place("View from +Y").distance(driver.place("View from -Y")) < 0.1);
    driver.fill("Current frame", "12");
    driver.press_with(CONTROL, Key::Home);
    assert!(driver.sees("Playback range 12 to"));
}
