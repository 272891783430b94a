//! The schema and the reader agree. `.ci/schema.mjs` tries every kind of number with a real validator.

use crate::support::*;
use serde_json::{Value, json};
use trundle::Shot;

#[test]
fn the_schema_states_each_range_and_no_format() {
    let text = Shot::json_schema();
    let schema: Value = serde_json::from_str(&text).unwrap();
    let ends = |number: &Value| [&number["minimum"], &number["maximum"]].map(|end| end.as_f64().unwrap());
    let kind = |list: &str, name: &str| {
        let mut kinds = schema["$defs"][list]["oneOf"].as_array().unwrap().iter().map(|kind| &kind["properties"]);
        kinds.find(|fields| fields["type"]["const"] == name).unwrap()
    };
    let fov = &kind("Body", "camera")["fov"]["anyOf"];
    assert_eq!([ends(&fov[0]), ends(&fov[1]["items"]["properties"]["value"])], [[0.01, 179.0]; 2]);
    assert_eq!(ends(&kind("Segment", "orbit")["angle"]["anyOf"][0]), [-1e7, 1e7]);
    assert_eq!(ends(&kind("Segment", "ballistic")["restitution"]), [0.0, 1.0]);
    assert_eq!(ends(&schema["properties"]["version"]), [1.0, 2.0]);
    assert!(!text.contains("\"format\""));
}

#[test]
fn any_whole_number_may_be_written_as_a_script_would() {
    let name = r#"3.0 \" 4.0 \\"#;
    let read = |number: &str| {
        let body = format!(r#"{{"type": "ball", "number": {number}}}"#);
        let path = keys("linear", &[(0.5, [0.0; 3])]);
        Shot::from_json(&format!(
            r#"{{"version": 1.0, "fps": 24, "frames": [0, 1], "objects": [{{"name": "{name}", "body": {body}, "path": [{path}]}}]}}"#
        ))
    };
    for number in ["3.0", "3e0", "0.3E+1"] {
        assert_eq!(read(number).unwrap(), read("3").unwrap());
        assert_eq!(read(number).unwrap().objects[0].name, r#"3.0 " 4.0 \"#);
    }
    assert!(read("3.0, \"number\": 4").unwrap_err().to_string().contains("duplicate"));
    let numbered = |number: f64| with(ball(0.5, &[]), json!({"body": {"type": "ball", "number": number}}));
    assert_refused(&shot(1, &[numbered(3.5)]), &["body.number", "whole number"]);
    assert_refused(&shot(1, &[numbered(300.0)]), &["body.number", "0 to 99"]);
}
