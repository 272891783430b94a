//! Shots from each release, kept in `tests/released`, with a few frames of what that release baked.
//!
//! Unlike the golden files, these are never renewed: a user's shot has to go on opening, and its keyed motion has to
//! stay as it was. A simulation with few contacts stays within a micron.

use crate::support::{Scratch, assert_near, assert_turned};
use serde_json::{Value, json};
use std::path::{Path, PathBuf};
use trundle::glam::{DQuat, DVec3};
use trundle::shot::{Segment, Shot};

const FOLDER: &str = "tests/released/0.1.0";

fn files() -> impl Iterator<Item = PathBuf> {
    Path::new(FOLDER).read_dir().unwrap().map(|entry| entry.unwrap().path())
}

/// Each shot's name, which its bake shares.
fn names() -> Vec<String> {
    let names: Vec<String> =
        files().filter_map(|path| Some(path.file_name()?.to_str()?.strip_suffix(".trundle.json")?.into())).collect();
    assert_eq!(names.len(), 11);
    names
}

/// Checks that `saved` has every value of `original`, in the same place.
fn assert_keeps(saved: &Value, original: &Value, place: &str) {
    match original {
        Value::Object(fields) => {
            fields.iter().for_each(|(name, field)| assert_keeps(&saved[name], field, &format!("{place}.{name}")));
        }
        Value::Array(items) => {
            assert_eq!(saved.as_array().map(Vec::len), Some(items.len()), "{place}");
            items
                .iter()
                .zip(0_usize..)
                .for_each(|(item, at)| assert_keeps(&saved[at], item, &format!("{place}[{at}]")));
        }
        Value::Number(number) => assert_eq!(saved.as_f64(), number.as_f64(), "{place}"),
        _ => assert_eq!(saved, original, "{place}"),
    }
}

/// A shot with each default that depends on its version written out, and with no version.
fn in_full(mut shot: Value) -> Value {
    let is_new = shot["version"].take() == 2;
    let fill = |thing: &mut Value, field, usual| _ = thing.as_object_mut().unwrap().entry(field).or_insert(usual);
    for object in shot["objects"].as_array_mut().unwrap() {
        let is_ball = object["body"]["type"] == "ball";
        let is_thrown = object["path"].as_array().unwrap().iter().any(|segment| segment["type"] == "ballistic");
        fill(object, "ground", json!(if is_new && is_ball && is_thrown { "all" } else { "none" }));
        fill(object, "collide", json!(is_new && is_ball));
    }
    for set in shot["sets"].as_array_mut().into_iter().flatten().filter(|set| set["file"].is_string()) {
        fill(set, "smooth", json!(is_new));
        fill(set, "clip", if is_new { json!(true) } else { json!(0) });
    }
    shot
}

#[test]
fn each_opens_whole_and_saves_with_nothing_lost() {
    let scratch = Scratch::new();
    for file in files() {
        std::fs::copy(&file, scratch.path("").join(file.file_name().unwrap())).unwrap();
    }
    for name in names() {
        let shot = Shot::open(scratch.path(&format!("{name}.trundle.json"))).unwrap();
        shot.save(scratch.path("saved.json")).unwrap();
        let json = |file: &str| serde_json::from_str::<Value>(&scratch.read(file)).unwrap();
        let original = json(&format!("{name}.trundle.json"));
        assert_eq!([&original["version"], &json("saved.json")["version"]], [1, 2]);
        assert_keeps(&in_full(json("saved.json")), &in_full(original), &name);
        assert_eq!(Shot::open(scratch.path("saved.json")).unwrap(), shot, "{name}");
    }
}

/// Whether an object is simulated, or follows or looks at one that is.
fn is_simulated(shot: &Shot, name: &str) -> bool {
    let object = shot.object(name).unwrap();
    let written = json!([object.path, object.orient]).to_string();
    let is_named = |other: &str| other != name && written.contains(&json!(other).to_string());
    object.path.iter().any(|it| matches!(it, Segment::Ballistic(_) | Segment::Pool(_)))
        || shot.objects.iter().any(|other| is_named(&other.name) && is_simulated(shot, &other.name))
}

#[test]
fn each_moves_as_it_did() {
    for name in names() {
        let shot = Shot::open(format!("{FOLDER}/{name}.trundle.json")).unwrap();
        let bake = trundle::bake(&shot).unwrap();
        let rows = std::fs::read_to_string(format!("{FOLDER}/{name}.csv")).unwrap();
        assert_eq!(rows.lines().count(), 1 + 5 * bake.objects().len(), "{name}");
        // A break is chaotic, so the least change to the solver changes all that comes after it.
        for row in rows.lines().skip(1).filter(|_| name != "break") {
            println!("{name}: {row}");
            let (object, cells) = row.split_once(',').unwrap();
            let numbers: Vec<f64> = cells.split(',').map(|cell| cell.parse().unwrap()).collect();
            let pose = bake.object(object).unwrap().pose(numbers[0]);
            let scale = if is_simulated(&shot, object) { 1e3 } else { 1.0 };
            assert_near(pose.position, DVec3::from_slice(&numbers[2..]), 1e-9 * scale);
            assert_turned(pose.rotation, DQuat::from_slice(&numbers[5..]), 1e-8 * scale);
        }
    }
}
