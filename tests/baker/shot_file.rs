//! Reading shots, and what is said about bad ones.

use crate::support::*;
use serde_json::{Value, json};
use trundle::Shot;

fn good() -> Value {
    shot(24, &[ball(0.5, &[keys("smooth", &[(0.0, [0.0; 3]), (24.0, [1.0, 0.0, 0.0])])])])
}

/// A good shot, with one field set.
fn changed(pointer: &str, value: Value) -> Value {
    let (mut shot, (parent, field)) = (good(), pointer.rsplit_once('/').unwrap());
    shot.pointer_mut(parent).unwrap()[field] = value;
    shot
}

#[test]
fn a_fault_is_named_with_its_place_and_its_remedy() {
    let key = "/objects/0/path/0/keys/1";
    let cases: [(&str, Value, &[&str]); 17] = [
        (
            &format!("{key}/postion"),
            json!(1),
            &["objects[0].path[0].keys[1].postion (in \"Ball\")", "Did you mean \"position\"?"],
        ),
        (&format!("{key}/position"), json!([1, 2]), &["keys[1].position", "a list of 3, but this has 2"]),
        (&format!("{key}/position"), json!([1, "2", 3]), &["position[1]", "expected a number, but found \"2\""]),
        (&format!("{key}/position"), json!([1e300, 0, 0]), &["position[0]", "1e300 is out of range"]),
        (&format!("{key}/interpolation"), json!("Linear"), &["Did you mean \"linear\"?"]),
        (&format!("{key}/frame"), json!(0), &["two keys are on frame 0"]),
        ("/objects/0/path/0/type", json!("splin"), &["path[0].type", "Did you mean \"spline\"?"]),
        ("/objects/0/path", json!([{"type": "spline", "points": []}]), &["\"frames\" is missing"]),
        ("/objects/0/ground", json!("flor"), &["ground", "Did you mean \"floor\"?"]),
        ("/objects/0/ground", json!({"point": [0, 0, 0], "norm": [0, 1, 0]}), &["Did you mean \"normal\"?"]),
        ("/objects/0/ground", json!({"set": "Hill"}), &["no set is named \"Hill\""]),
        ("/objects/0/stick", json!(true), &["stick", "no ground"]),
        (
            "/objects/0/body/radius",
            json!([{"frame": 0, "value": 1, "out": -50}, {"frame": 24, "value": 1}]),
            &["radius", "tangents"],
        ),
        ("/objects/0/color", json!("red"), &["\"red\" is not a colour"]),
        ("/fps", json!("24/0"), &["\"24/0\" is not a frame rate"]),
        ("/frames", json!([0, 10_000_001]), &["frames", "ten million"]),
        ("/version", json!(3), &["version 3", "newer Trundle"]),
    ];
    for (pointer, value, words) in cases {
        assert_refused(&changed(pointer, value), words);
    }
}

#[test]
fn a_fault_is_given_its_line() {
    for (text, words) in [
        (
            "{\"version\": 1,\n\"fps\": 24,\n\"frames\": [0, 1],\n}",
            "line 4: not valid JSON at column 1: trailing comma",
        ),
        ("{\"version\": 1,\n// A note\n}", "no comments"),
        ("{\"version\": 1,\n\"frames\": [0, 1],\n\"fps\": -24}", "line 3: fps: -24 is not above zero"),
        ("{\"version\": 1,\n\"fps\": 24,\n\"fps\": 25, \"frames\": [0, 1]}", "line 3: duplicate field `fps`"),
    ] {
        let message = Shot::from_json(text).unwrap_err().to_string();
        assert!(message.contains(words), "{message}");
    }
}

#[test]
fn any_usual_encoding_is_read() {
    let text = format!("{:#}", changed("/objects/0/name", json!("Bille é"))).replace('\n', "\r\n");
    let wide = |mark: &str, bytes: fn(u16) -> [u8; 2]| {
        format!("{mark}{text}").encode_utf16().flat_map(bytes).collect::<Vec<u8>>()
    };
    let western = text.chars().map(|character| character as u8).collect();
    let scratch = Scratch::new();
    for bytes in [
        format!("\u{feff}{text}").into_bytes(),
        wide("\u{feff}", u16::to_be_bytes),
        wide("", u16::to_le_bytes),
        western,
    ] {
        assert_eq!(Shot::open(scratch.write("shot.json", bytes)).unwrap(), Shot::from_json(&text).unwrap());
    }
}

#[test]
fn a_whole_number_may_have_a_point() {
    assert_eq!(bake(&with(good(), json!({"version": 1.0, "frames": [0.0, 24.0]}))).frames(), [0.0, 24.0]);
    assert_refused(&changed("/version", json!(0.5)), &["no version 0.5"]);
}

#[test]
fn ntsc_rates_are_exact_and_survive_saving() {
    for (written, frames) in [(json!(23.976), 24_000.0), (json!(29.97), 30_000.0), (json!("60000/1001"), 60_000.0)] {
        let shot = Shot::from_json(&changed("/fps", written).to_string()).unwrap();
        assert_eq!(trundle::bake(&shot).unwrap().fps(), frames / 1001.0);
        assert_eq!(Shot::from_json(&shot.to_json()).unwrap(), shot);
    }
}

#[test]
fn a_backdrop_is_kept_and_a_wrong_one_is_explained() {
    for backdrop in ["daylight", "#20242c"] {
        let text = with(shot(1, &[]), json!({"backdrop": backdrop})).to_string();
        assert!(trundle::Shot::from_json(&text).unwrap().to_json().contains(backdrop));
    }
    assert_refused(&with(shot(1, &[]), json!({"backdrop": "night"})), &["backdrop", "night", "daylight"]);
}
