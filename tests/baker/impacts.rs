//! The list of a shot's impacts, from the library and from `bake --impacts`.

use crate::support::*;
use serde_json::{Value, json};

/// "=Ball" falls a metre onto "+Box", while "A" rolls into "B". The shot starts on frame 24.
fn scene() -> Value {
    let free = |name, from, velocity: [f64; 3]| {
        thrown(name, 0.1, from, json!({"frame": 24, "velocity": velocity, "friction": 0, "rolling_friction": 0}))
    };
    let objects = [
        free("=Ball", [0.0, 2.1, 0.0], [0.0; 3]),
        free("A", [0.0, 0.1, 5.0], [2.0, 0.0, 0.0]),
        free("B", [1.2, 0.1, 5.0], [0.0; 3]),
    ];
    let sets = json!([{"name": "+Box", "box": [2, 1, 2]}]);
    with(shot(0, &objects), json!({"version": 2, "frames": [24, 48], "sets": sets}))
}

fn folder_with_scene() -> Scratch {
    let scratch = Scratch::new();
    scratch.write("a.trundle.json", scene().to_string());
    scratch
}

fn rows(text: &str) -> Vec<Vec<&str>> {
    assert_eq!(text.lines().next(), Some("object,frame,time,with,x,y,z,speed"));
    text.lines().skip(1).map(|line| line.split(',').collect()).collect()
}

#[test]
fn they_come_in_time_order_and_two_balls_get_one_each() {
    let impacts = bake(&scene()).impacts();
    let fall = (2.0 / GRAVITY).sqrt();
    let expected = [("=Ball", "+Box", fall, GRAVITY * fall), ("A", "B", 0.5, 2.0), ("B", "A", 0.5, 2.0)];
    for (impact, (object, with, time, _)) in impacts.iter().zip(expected) {
        assert_eq!((&*impact.object, &*impact.with), (object, with));
        assert_close(impact.frame, 24.0 + 24.0 * time, 1e-6);
    }
    assert_close(impacts[0].speed, expected[0].3, 1e-6);
    assert_close(impacts[1].speed, expected[1].3, 1e-6);
    assert_near(impacts[0].position, [0.0, 1.1, 0.0], 1e-6);
    assert!(impacts.len() > 3 && impacts.is_sorted_by_key(|impact| impact.frame));
}

#[test]
fn the_file_has_the_same_list_with_its_names_as_text() {
    let (scratch, impacts) = (folder_with_scene(), bake(&scene()).impacts());
    let report = scratch.run("bake a.trundle.json -o a.glb --impacts hits.csv --json", 0).out;
    assert_eq!(serde_json::from_str::<Value>(&report).unwrap()["impacts"], impacts.len());
    let text = scratch.read("hits.csv");
    assert_eq!((rows(&text).len(), rows(&text)[0][0], rows(&text)[0][3]), (impacts.len(), "'=Ball", "'+Box"));
    for (row, impact) in rows(&text).iter().zip(&impacts) {
        let [frame, time, x, y, z, speed] = [1, 2, 4, 5, 6, 7].map(|column| row[column].parse::<f64>().unwrap());
        assert_eq!((frame, [x, y, z], speed), (impact.frame, impact.position.into(), impact.speed));
        assert_close(time, frame / 24.0 - 1.0, 1e-12);
    }

    scratch.run("bake a.trundle.json -o a.chan --impacts hits.csv --object A --keep-start", 0);
    let text = scratch.read("hits.csv");
    assert_eq!(rows(&text).iter().map(|row| row[0]).collect::<Vec<_>>(), ["A"]);
    assert_close(rows(&text)[0][2].parse().unwrap(), 1.5, 1e-6);
    assert!(!scratch.run("bake a.trundle.json -o a.glb --json", 0).out.contains("impacts"));
}

#[test]
fn a_list_that_is_refused_or_cannot_be_written_leaves_every_file_alone() {
    let (scratch, path) = (Scratch::new(), "frame,x,y,z\n0,0,0,0\n9,1,0,0\n");
    scratch.write("a.trundle.json", shot(9, &[ball(0.1, &[json!({"type": "file", "file": "path.csv"})])]).to_string());
    let kept = [("path.csv", path), ("out.csv", "old"), ("hits.csv", "old")];
    kept.iter().for_each(|(name, text)| _ = scratch.write(name, text));
    for (flags, words) in [
        ("-o out.csv --impacts ./path.csv", "is an input"),
        ("-o out.csv --impacts ./out.csv", "the same file"),
        ("-o out.csv --impacts hits.txt", "See --impacts"),
        ("-o out.csv --impacts nowhere/hits.csv", "nowhere"),
        ("-o nowhere/out.csv --impacts hits.csv", "nowhere"),
    ] {
        let said = scratch.run(&format!("bake a.trundle.json {flags}"), 2).err;
        assert!(said.contains(words), "{said}");
        kept.iter().for_each(|(name, text)| assert_eq!(scratch.read(name), *text));
        assert_eq!(scratch.path("").read_dir().unwrap().count(), 4);
    }
}

#[test]
fn a_batch_lists_each_shot_apart_and_spares_the_inputs_of_all() {
    let scratch = folder_with_scene();
    scratch.write("b.trundle.json", shot(9, &[]).to_string());
    assert!(scratch.run("bake . -o out --impacts hits.csv", 2).err.contains("Name a folder with --impacts"));
    scratch.run("bake . -o out --format csv --impacts hits", 0);
    assert!(
        rows(&scratch.read("hits/a.impacts.csv")).len() > 3 && rows(&scratch.read("hits/b.impacts.csv")).is_empty()
    );

    let follower = ball(0.1, &[json!({"type": "file", "file": "hits/a.impacts.csv", "node": "A"})]);
    scratch.write("b.trundle.json", shot(9, &[follower]).to_string());
    assert!(scratch.run("bake . -o out --impacts hits", 2).err.contains("is an input of"));

    scratch.write("a.impacts.trundle.json", shot(9, &[]).to_string());
    assert!(
        scratch.run("bake . -o out --format csv --impacts out", 2).err.contains("both be written to a.impacts.csv")
    );
}
