//! Balls that collide, presets, and the built-in sets.

use crate::driver::{CONTROL, Driver, numbers};
use egui::{Key, vec2};
use trundle::Bake;

fn bake(driver: &Driver) -> Bake {
    trundle::bake(driver.editor().shot()).unwrap()
}

fn track_points(driver: &Driver) -> Vec<Vec<f64>> {
    driver.shot()["sets"][0]["track"]["points"].as_array().unwrap().iter().map(|point| numbers(&point["at"])).collect()
}

#[test]
fn a_thrown_ball_hits_one_that_waits() {
    let mut driver = Driver::new_shot(&["Add Thrown Ball"]);
    driver.menu("Add", "Add Ball at Rest");
    let bake = bake(&driver);
    assert_eq!(bake.warnings(), [""; 0]);
    let waiting = bake.objects().nth(1).unwrap();
    let blow = waiting.impacts()[0].clone();
    assert_eq!((blow.with.as_str(), waiting.pose(blow.frame - 0.1).position), ("Ball", waiting.pose(0.0).position));

    driver.harness.hover_at(driver.place(&format!("{} impact on frame {:.1}", waiting.name(), blow.frame)));
    driver.settle();
    assert!(driver.sees("hits Ball on frame"));
}

#[test]
fn a_keyed_ball_is_put_down_where_it_is() {
    let mut driver = Driver::new_shot(&["Add Box", "Add Ball"]);
    let place = bake(&driver).object("Ball").unwrap().pose(driver.frame()).position;
    driver.menu("Tools", "Put Down at Rest");
    assert_eq!(driver.object(0)["path"][0]["type"], "ballistic");
    assert!(bake(&driver).object("Ball").unwrap().pose(90.0).position.distance(place) < 1e-5);
}

#[test]
fn a_preset_sets_the_ball_and_its_later_throws() {
    let mut driver = Driver::new_shot(&["Add Ball", "Preset", "Tennis", "Add Throw Segment"]);
    let ball = driver.object(0);
    assert_eq!((&ball["body"]["pattern"], ball["body"]["radius"].as_f64()), (&"tennis".into(), Some(0.0335)));
    assert_eq!(ball["path"][1]["restitution"], 0.773);
    driver.fill("Mass", "2");
    driver.fill("Lift", "0.25");
    assert_eq!(
        (driver.object(0)["body"]["mass"].as_f64(), driver.object(0)["path"][1]["lift"].as_f64()),
        (Some(2.0), Some(0.25))
    );
}

#[test]
fn each_built_in_set_can_be_added_or_made_from_another() {
    let mut driver = Driver::new_shot(&["Add Box"]);
    for (index, kind) in ["Stairs", "Cylinder", "Bowl", "Cup", "Funnel", "Track"].into_iter().enumerate() {
        ["Add", "Shapes", &format!("Add {kind}")].into_iter().for_each(|item| driver.click(item));
        assert!(driver.shot()["sets"][index + 1][kind.to_lowercase()].is_object(), "{kind}");
    }
    driver.click("Type");
    driver.click("Bowl");
    driver.fill("Radius", "3");
    assert_eq!(driver.shot()["sets"][6]["bowl"]["radius"].as_f64(), Some(3.0));
    bake(&driver);
}

#[test]
fn a_marble_runs_a_new_loop_and_follows_a_dragged_point() {
    let mut driver = Driver::new_shot(&["Add Track", "Add Loop to Track", "Add Marble to Track"]);
    let run = |driver: &Driver| {
        let bake = bake(driver);
        assert_eq!(bake.warnings(), [""; 0]);
        (0..960).map(|tenth| bake.object("Marble").unwrap().pose(f64::from(tenth) / 10.0).position).collect::<Vec<_>>()
    };
    let before = run(&driver);
    assert!(before.iter().any(|place| place.x > 0.0 && place.y > 1.35), "it reaches the top of the loop");

    driver.click("Select Track");
    let (points, grip) = (track_points(&driver), driver.place("Track point 2 in the viewport"));
    driver.drag(grip, vec2(-12.0, 0.0));
    let moved: Vec<bool> = track_points(&driver).iter().zip(&points).map(|(now, then)| now != then).collect();
    assert!(moved.iter().enumerate().all(|(index, moved)| *moved == (index == 1)), "{moved:?}");
    assert!(run(&driver)[300].distance(before[300]) > 0.005);

    driver.fill("Bank", "25");
    assert_eq!(driver.shot()["sets"][0]["track"]["points"][1]["bank"].as_f64(), Some(25.0));
    driver.menu("Add", "Add Spline Point");
    assert_eq!(track_points(&driver).len(), points.len() + 1);
    driver.menu("Edit", "Delete");
    assert_eq!(track_points(&driver).len(), points.len());
    (0..4).for_each(|_| driver.press_with(CONTROL, Key::Z));
    assert_eq!(track_points(&driver), points);
}
