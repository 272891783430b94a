//! What a studio's pipeline needs: many shots at once, watching, the same bytes, extremes, and failing safely.

use crate::playback::Glb;
use crate::support::*;
use serde_json::{Value, json};
use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};
use trundle::glam::{DQuat, DVec3};
use trundle::{ExportOptions, KeyMode, Tolerance};

/// A ball that rolls `radii` times its radius along +Z from `start`, over `frames`.
fn roller(radius: f64, start: f64, radii: f64, [first, last]: [f64; 2]) -> Value {
    let path = keys(
        "linear",
        &[(first, [0.0, radius, start]), (last.max(first + 1.0), [0.0, radius, start + radii * radius])],
    );
    with(shot(0, &[with(ball(radius, &[path]), json!({"ground": "floor"}))]), json!({"frames": [first, last]}))
}

fn command(scratch: &Scratch, arguments: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_trundle"));
    command
        .args(arguments.split_whitespace())
        .current_dir(scratch.path(""))
        .stdout(Stdio::piped())
        .stderr(Stdio::piped());
    command
}

#[test]
fn a_batch_goes_on_past_a_bad_shot_and_says_so() {
    let scratch = Scratch::new();
    scratch.run("new a.trundle.json", 0);
    scratch.write("b.trundle.json", "{");
    scratch.run("new c.v2.trundle.json --example ramp", 0);
    let printed = scratch.run("bake . -o out --format csv --json", 2);
    let report: Value = serde_json::from_str(&printed.out).unwrap();
    assert_eq!(
        (&report["baked"], &report["failed"], &report["shots"][2]["report"]["objects"]),
        (&json!(2), &json!(1), &json!(2))
    );
    assert!(printed.err.contains("b.trundle.json") && report["shots"][1]["error"].is_string());
    scratch.run("bake a.trundle.json c.v2.trundle.json -o out", 0);
    scratch.run("diff out/c.v2.csv out/c.v2.glb", 0);
    assert!(scratch.run("bake a.trundle.json A.json -o out", 2).err.contains("would both be written"));
    assert!(scratch.run("bake a.trundle.json b.trundle.json -o one.glb", 2).err.contains("Name a folder"));
}

#[test]
fn new_never_replaces_a_file() {
    let scratch = Scratch::new();
    scratch.write("shot.trundle.json", "a day's work");
    assert!(scratch.run("new", 2).err.contains("already"));
    assert!(scratch.run("new other.json --example rmap", 2).err.contains("ramp"));
    assert_eq!(scratch.read("shot.trundle.json"), "a day's work");
    assert!(scratch.run("completions bash", 0).out.contains("--tolerance-deg"));
}

#[test]
fn watch_bakes_again_when_the_shot_or_its_file_changes() {
    let scratch = Scratch::new();
    let from_file = |radius: f64| shot(1, &[ball(radius, &[json!({"type": "file", "file": "path.csv"})])]).to_string();
    scratch.write("shot.json", from_file(1.0));
    scratch.write("path.csv", "frame,x,y,z\n0,7,0,0\n1,7,0,0\n");
    let mut watcher = command(&scratch, "bake shot.json -o out.csv --watch").spawn().unwrap();
    let mut lines = BufReader::new(watcher.stderr.take().unwrap()).lines().map(Result::unwrap);
    let mut next_bake = || {
        (lines.by_ref().take_while(|line| !line.starts_with("Watching")).collect::<String>(), scratch.read("out.csv"))
    };
    let first = next_bake();
    scratch.write("path.csv", "frame,x,y,z\n0,8.5,0,0\n1,8.5,0,0\n");
    let second = next_bake();
    scratch.write("shot.json", from_file(-1.0));
    let third = next_bake();
    watcher.kill().and_then(|()| watcher.wait()).unwrap();
    assert!(first.1.contains("Ball,1,0.041666666666666664,7,") && second.1.contains(",8.5,"));
    assert!(third.0.contains("radius") && third.1 == second.1);
}

#[test]
fn any_number_of_threads_gives_the_same_bytes() {
    let scratch = Scratch::new();
    for (name, path) in examples() {
        let bytes = ["1", "5"].map(|threads| {
            assert!(
                command(&scratch, "bake -o out.glb")
                    .arg(&path)
                    .env("RAYON_NUM_THREADS", threads)
                    .output()
                    .unwrap()
                    .status
                    .success()
            );
            std::fs::read(scratch.path("out.glb")).unwrap()
        });
        assert!(bytes[0] == bytes[1], "{name}");
    }
}

#[test]
fn extremes_of_size_place_and_time_roll_truly_and_export() {
    let cases = [
        (0.001, 0.0, [0.0, 24.0], 24),
        (1000.0, 0.0, [0.0, 24.0], 24),
        (0.5, 10_000.0, [0.0, 24.0], 24),
        (0.5, 0.0, [-500.0, -476.0], 24),
        (0.5, 0.0, [0.0, 432_000.0], 120),
    ];
    for (radius, start, frames, fps) in cases {
        let bake = bake(&with(roller(radius, start, 5.0, frames), json!({"fps": fps})));
        assert_turned(rotation(&bake, frames[1]), DQuat::from_rotation_x(5.0), 1e-9);
        let (scratch, mut options) = (Scratch::new(), ExportOptions::default());
        options.keys = KeyMode::Reduced;
        assert_eq!(bake.export(scratch.path("out.glb"), &options).unwrap().warnings, [""; 0]);
        let (file, middle) = (Glb::open(&scratch.path("out.glb")), (frames[1] - frames[0]) / f64::from(2 * fps));
        assert_near(
            file.channel("Ball", "translation").vector(middle),
            DVec3::new(0.0, radius, start + 2.5 * radius),
            1e-3,
        );
        assert_turned(
            file.channel("Ball", "rotation").rotations(middle)[0],
            DQuat::from_rotation_x(2.5),
            0.1_f64.to_radians(),
        );
    }
}

#[test]
fn a_single_frame_is_one_key() {
    let scratch = Scratch::new();
    scratch.write("shot.json", roller(0.5, 0.0, 1.0, [7.0, 7.0]).to_string());
    assert!(scratch.run("bake shot.json -o out.glb", 0).out.contains("2 keys"));
    scratch.run("bake shot.json -o out.csv", 0);
    assert!(scratch.run("diff out.csv out.glb", 0).out.contains("1 pose"));
}

#[test]
fn a_place_that_f32_cannot_hold_gets_a_warning_and_no_flood_of_keys() {
    let report = bake(&roller(0.5, 100_000.0, 5.0, [0.0, 24.0])).measure(&ExportOptions::default()).unwrap();
    assert!(report.warnings[0].contains("32-bit numbers") && report.keys == 50, "{report:?}");
}

#[test]
fn a_closed_pipe_or_a_read_only_file_is_no_panic() {
    let scratch = Scratch::new();
    scratch.run("new", 0);
    for arguments in ["schema", "completions zsh", "bake shot.trundle.json -o out.csv"] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let status = command(&scratch, arguments).stdout(writer.try_clone().unwrap()).stderr(writer).status().unwrap();
        assert_eq!(status.code(), Some(0), "{arguments}");
    }
    let mut permissions = scratch.write("kept.csv", "kept").metadata().unwrap().permissions();
    permissions.set_readonly(true);
    std::fs::set_permissions(scratch.path("kept.csv"), permissions).unwrap();
    assert!(scratch.run("bake shot.trundle.json -o kept.csv", 2).err.contains("permission"));
    assert_eq!(scratch.read("kept.csv"), "kept");
}

/// A limit on the size of files kills the process part of the way through, or if that is ignored, fails the write.
#[cfg(unix)]
#[test]
fn a_write_that_is_killed_or_runs_out_of_room_leaves_the_old_file_whole() {
    for (preamble, status) in [("", None), ("trap '' XFSZ;", Some(2))] {
        let scratch = Scratch::new();
        scratch.run("new", 0);
        scratch.write("out.glb", "kept");
        let script = format!("{preamble} ulimit -c 0; ulimit -f 8; exec \"$0\" bake shot.trundle.json -o out.glb");
        let run = Command::new("sh")
            .args(["-c", &script, env!("CARGO_BIN_EXE_trundle")])
            .current_dir(scratch.path(""))
            .output()
            .unwrap();
        assert_eq!((run.status.code(), scratch.read("out.glb").as_str()), (status, "kept"));
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_report_that_finds_the_disk_full_is_a_failure() {
    let full = std::fs::File::create("/dev/full").unwrap();
    let scratch = Scratch::new();
    let output = command(&scratch, "schema").stdout(full).output().unwrap();
    assert!(output.status.code() == Some(2) && String::from_utf8_lossy(&output.stderr).contains("standard output"));
}

#[test]
fn a_bake_equals_itself_with_no_tolerance_at_all() {
    let scratch = Scratch::new();
    scratch.run("new a.json", 0);
    // A final slash makes a folder of a name with a dot.
    scratch.run("bake a.json -o take.2/", 0);
    scratch.run("bake a.json -o a.csv", 0);
    for file in ["a.csv", "take.2/a.glb"].map(|name| scratch.path(name)) {
        assert!(trundle::diff(&file, &file, Tolerance::new(0.0, 0.0)).unwrap().equal);
        assert!(trundle::diff(&file, &file, Tolerance::new(f64::NAN, 0.0)).is_err());
    }
}
