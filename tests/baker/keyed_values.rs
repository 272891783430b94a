//! A keyed field of view, bank and target.

use crate::support::*;
use base64::Engine;
use serde_json::{Value, json};
use trundle::ExportOptions;
use trundle::glam::{DQuat, DVec3};

fn camera(fov: Value) -> Value {
    json!({"name": "Camera", "body": {"type": "camera", "fov": fov}, "path": [keys("linear", &[(0.0, [0.0; 3])])]})
}

fn zoom() -> Value {
    json!([{"frame": 0, "value": 20}, {"frame": 48, "value": 80}])
}

fn eased(share: f64) -> f64 {
    share * share * (3.0 - 2.0 * share)
}

fn exported(shot: &Value) -> (Value, Vec<String>) {
    let scratch = Scratch::new();
    let report = bake(shot).export(scratch.path("out.gltf"), &ExportOptions::default()).unwrap();
    assert!(trundle::diff(scratch.path("out.gltf"), scratch.path("out.gltf"), trundle::Tolerance::DIFF).unwrap().equal);
    (serde_json::from_str(&scratch.read("out.gltf")).unwrap(), report.warnings)
}

fn scalars(gltf: &Value, accessor: &Value) -> Vec<f64> {
    let index = |value: &Value| value.as_u64().unwrap_or(0) as usize;
    let accessor = &gltf["accessors"][index(accessor)];
    assert_eq!(accessor["type"], "SCALAR");
    let (_, encoded) = gltf["buffers"][0]["uri"].as_str().unwrap().split_once(',').unwrap();
    let bytes = base64::prelude::BASE64_STANDARD.decode(encoded).unwrap();
    let start = index(&gltf["bufferViews"][index(&accessor["bufferView"])]["byteOffset"]);
    let floats = bytes[start..].as_chunks().0.iter().map(|bytes| f64::from(f32::from_le_bytes(*bytes)));
    floats.take(index(&accessor["count"])).collect()
}

#[test]
fn a_keyed_field_of_view_is_exported_through_a_pointer_with_a_warning() {
    let shot = shot(48, &[with(camera(json!(30)), json!({"name": "Still"})), camera(zoom())]);
    assert!((bake(&shot).object("Camera").unwrap().field_of_view(12.0).unwrap() - 29.375).abs() < 1e-12);
    let (gltf, warnings) = exported(&shot);
    assert_eq!(gltf["extensionsUsed"], json!(["KHR_animation_pointer"]));
    assert!(gltf["extensionsRequired"].is_null());
    assert!(matches!(&warnings[..], [only] if only.contains("\"Camera\"") && only.contains("many players ignore")));
    assert_eq!(gltf["cameras"][1]["perspective"]["yfov"], 20f64.to_radians());

    let target =
        json!({"path": "pointer", "extensions": {"KHR_animation_pointer": {"pointer": "/cameras/1/perspective/yfov"}}});
    let clip = &gltf["animations"][0];
    let channel = clip["channels"].as_array().unwrap().iter().find(|channel| channel["target"] == target).unwrap();
    let sampler = &clip["samplers"][channel["sampler"].as_u64().unwrap() as usize];
    let [times, values] = ["input", "output"].map(|end| scalars(&gltf, &sampler[end]));
    assert_eq!([times[0], times[times.len() - 1]], [0.0, 2.0]);
    for (times, values) in times.windows(2).zip(values.windows(2)) {
        let expected = 20.0 + 60.0 * eased(times[0].midpoint(times[1]) / 2.0);
        assert!((values[0].midpoint(values[1]).to_degrees() - expected).abs() < 0.1);
    }
}

#[test]
fn a_keyed_field_of_view_reaches_chan_and_usd() {
    let (scratch, bake) = (Scratch::new(), bake(&shot(48, &[camera(zoom())])));
    for file in ["out.chan", "out.usda"] {
        assert_eq!(bake.export(scratch.path(file), &ExportOptions::default()).unwrap().warnings, [""; 0]);
    }
    let (chan, usd) = (scratch.read("out.chan"), scratch.read("out.usda"));
    let fov: f64 = chan.lines().nth(24).unwrap().split_whitespace().last().unwrap().parse().unwrap();
    assert!((fov - 50.0).abs() < 1e-6);
    let (_, samples) = usd.split_once("focalLength.timeSamples").unwrap();
    let focal_length: f64 = samples.split_once(" 24: ").unwrap().1.split_once(',').unwrap().0.parse().unwrap();
    assert!((focal_length - 0.36 * 9.0 / 16.0 / 2.0 / 25f64.to_radians().tan()).abs() < 1e-6);
}

#[test]
fn a_field_of_view_that_never_changes_needs_no_extension() {
    let (gltf, warnings) = exported(&shot(48, &[camera(json!([{"frame": 5, "value": 55}]))]));
    assert!(gltf["extensionsUsed"].is_null() && warnings.is_empty());
    assert_eq!(gltf["cameras"][0]["perspective"]["yfov"], 55f64.to_radians());
}

#[test]
fn a_field_of_view_stays_in_range_on_its_keys_and_between_them() {
    assert_refused(&shot(48, &[camera(json!([{"frame": 0, "value": 200}]))]), &["fov", "200", "179"]);
    let overshoot = json!([{"frame": 0, "value": 20, "out": -400}, {"frame": 48, "value": 20}]);
    assert_refused(&shot(48, &[camera(overshoot)]), &["fov", "between keys"]);
}

#[test]
fn a_keyed_bank_scales_the_lean_of_each_frame() {
    let ring = [[4, 0, 0], [0, 0, 4], [-4, 0, 0], [0, 0, -4]];
    let path = [json!({"type": "spline", "frames": [0, 96], "points": ring, "closed": true})];
    let flown = |bank| bake(&shot(96, &[with(plane(&path), json!({"orient": {"type": "look_along", "bank": bank}}))]));
    let (level, full) = (flown(json!(0)), flown(json!(1)));
    let keyed = flown(json!([{"frame": 0, "value": 0, "interpolation": "linear"}, {"frame": 96, "value": 2}]));
    for frame in steps(0.0, 96.0, 13) {
        let lean: DQuat = rotation(&full, frame) * rotation(&level, frame).conjugate();
        let lean = (lean * lean.w.signum()).to_scaled_axis();
        assert!(lean.length() > 0.1);
        let expected = DQuat::from_scaled_axis(lean * frame / 48.0) * rotation(&level, frame);
        assert_turned(rotation(&keyed, frame), expected, 1e-9);
    }
}

#[test]
fn a_keyed_point_is_looked_at_orbited_and_hit() {
    let point = json!([{"frame": 0, "position": [-3, 1, -5]}, {"frame": 48, "position": [3, 2, -5]}]);
    let at = |frame: f64| DVec3::new(-3.0, 1.0, -5.0) + DVec3::new(6.0, 1.0, 0.0) * eased(frame / 48.0);
    let looking = bake(&shot(48, &[with(camera(json!(40)), json!({"orient": {"type": "look_at", "target": point}}))]));
    let orbiting = bake(&shot(48, &[plane(&[json!({"type": "orbit", "target": point, "distance": 2})])]));
    for frame in steps(0.0, 48.0, 7) {
        assert_near(rotation(&looking, frame) * DVec3::NEG_Z, at(frame).normalize(), 1e-9);
        assert_near(position(&orbiting, frame), at(frame) + 2.0 * DVec3::Z, 1e-9);
    }
    let throw = json!({"type": "ballistic", "frame": 0, "from": [0, 0, 0], "to": point, "arrive": 30});
    assert_near(position(&bake(&shot(48, &[ball(0.1, &[throw])])), 30.0), at(30.0), 1e-6);
}

#[test]
fn a_keyed_point_needs_every_axis() {
    let looking =
        |target| shot(9, &[with(camera(json!(40)), json!({"orient": {"type": "look_at", "target": target}}))]);
    assert_refused(&looking(json!([{"frame": 0, "position": [1, null, 2]}])), &["target", "no key gives its y"]);
    assert_refused(&looking(json!([{"frame": 0}])), &["target", "\"position\" is missing"]);
    assert_refused(&looking(json!([{"frame": 0, "postion": [1, 1, 2]}])), &["postion", "\"position\""]);
    assert_refused(&looking(json!([1, 2])), &["target", "a list of 3"]);
}
