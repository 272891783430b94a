//! The binary: its files, its reports and its exit statuses.

use crate::support::*;
use serde_json::{Value, json};

fn rolling(name: &str, metres: f64) -> Value {
    with(ball(0.5, &[keys("linear", &[(0.0, [0.0, 0.5, 0.0]), (4.0, [0.0, 0.5, metres])])]), json!({"name": name}))
}

/// A folder with `shot.json`, and its bake in `golden.csv`.
fn baked(shot: &Value) -> Scratch {
    let scratch = Scratch::new();
    scratch.write("shot.json", shot.to_string());
    scratch.run("bake shot.json -o golden.csv", 0);
    scratch
}

#[test]
fn a_csv_has_the_shot_s_own_frames_and_times_from_zero_unless_asked() {
    let scratch = baked(&with(shot(0, &[rolling("Ball", 1.0)]), json!({"frames": [-2, 0], "fps": 4})));
    let header = "object,frame,time,x,y,z,qx,qy,qz,qw\n";
    assert_eq!(
        scratch.read("golden.csv"),
        format!("{header}Ball,-2,0,0,0.5,0,0,0,0,1\nBall,-1,0.25,0,0.5,0,0,0,0,1\nBall,0,0.5,0,0.5,0,0,0,0,1\n")
    );
    scratch.run("bake shot.json -o kept.CSV --keep-start", 0);
    assert!(scratch.read("kept.CSV").contains("Ball,-2,-0.5,"));
    assert!(scratch.run("diff golden.csv kept.CSV", 1).out.contains("runs from"));
}

#[test]
fn the_report_counts_what_was_written() {
    let scratch = baked(&shot(4, &[rolling("A", 0.1), rolling("B", 1.0)]));
    let report: Value = serde_json::from_str(&scratch.run("bake shot.json -o out.glb --json", 0).out).unwrap();
    assert_eq!((&report["keys"], &report["worst_rotation"]["object"]), (&json!(20), &json!("B")));
    assert_eq!(report["bytes"], scratch.path("out.glb").metadata().unwrap().len());
    assert!(scratch.run("bake shot.json -o out.glb --object A", 0).out.contains("1 object, 10 keys"));
    assert!(scratch.run("diff golden.csv out.glb", 1).out.contains("\"B\" is only in golden.csv"));
}

#[test]
fn bad_input_leaves_the_old_output_and_nothing_else() {
    let scratch = baked(&shot(4, &[rolling("Ball", 1.0)]));
    let golden = scratch.read("golden.csv");
    scratch.write("bad.json", "{");
    for (arguments, words) in [
        ("bake bad.json -o golden.csv", "bad.json, line 1"),
        ("bake gone.json -o golden.csv", "gone.json: cannot read it"),
        ("bake shot.json -o golden.csv --object Bal", "Did you mean \"Ball\"?"),
        ("bake shot.json -o golden.csv --tolerance-mm 0", "above zero"),
        ("bake shot.json -o golden.csv --tolerance-deg -1", "--tolerance-deg"),
        ("bake shot.json -o nowhere/out.csv", "folder does not exist"),
        ("bake shot.json -o out.fbx", ".glb"),
        ("diff golden.csv shot.json", "shot.json"),
    ] {
        let message = scratch.run(arguments, 2).err;
        assert!(message.contains(words), "{arguments}: {message}");
    }
    assert_eq!(scratch.read("golden.csv"), golden);
    assert_eq!(scratch.path("").read_dir().unwrap().count(), 3);
}

#[test]
fn diff_names_the_worst_object_frame_and_error() {
    let scratch = baked(&shot(4, &[rolling("A", 1.0), rolling("B", 1.0)]));
    scratch.write("shot.json", shot(4, &[rolling("B", 1.001), rolling("A", 1.0)]).to_string());
    scratch.run("bake shot.json -o new.gltf", 0);
    let diff: Value = serde_json::from_str(&scratch.run("diff golden.csv new.gltf --json", 1).out).unwrap();
    let worst = &diff["worst_rotation"];
    assert_eq!((&worst["object"], &worst["frame"]), (&json!("B"), &json!(4.0)));
    assert!((worst["error"].as_f64().unwrap() - 0.002_f64.to_degrees()).abs() < 1e-4, "{diff}");
    scratch.run("diff golden.csv new.gltf --tolerance-deg 0.12 --tolerance-mm 1.01", 0);
}

#[test]
fn a_golden_file_may_have_been_through_a_spreadsheet() {
    let scratch = baked(&shot(4, &[rolling("=SUM(A1)", 1.0), rolling("'@home", 2.0)]));
    let golden = scratch.read("golden.csv");
    assert!(golden.contains("\n'=SUM(A1),") && golden.contains("\n''@home,"), "{golden}");
    scratch.run("bake shot.json -o out.glb", 0);
    let european = golden.replace(',', ";").replace('.', ",").replace('\n', "\r\n").replacen("object", "Object", 1);
    scratch.write("saved.csv", format!("\u{feff}Take 3\r\n\r\n{european};;;\r\n"));
    scratch.run("diff saved.csv out.glb", 0);

    let without = |line: usize| {
        golden
            .lines()
            .enumerate()
            .filter(|(index, _)| *index != line)
            .map(|(_, row)| format!("{row}\n"))
            .collect::<String>()
    };
    scratch.write("gap.csv", without(2));
    assert!(scratch.run("diff gap.csv out.glb", 1).out.contains("has 4 frames in gap.csv and 5 in out.glb"));
    scratch.write("cell.csv", golden.replacen(",0.25,", ",#N/A,", 1));
    assert!(scratch.run("diff cell.csv out.glb", 2).err.contains("cell.csv, line 3: column \"z\" holds \"#N/A\""));
}

#[test]
fn a_damaged_glb_is_refused_wherever_it_is_cut() {
    let scratch = baked(&shot(4, &[rolling("Ball", 1.0)]));
    scratch.run("bake shot.json -o out.glb", 0);
    let whole = std::fs::read(scratch.path("out.glb")).unwrap();
    for length in [0, 3, 11, 19, 500, whole.len() - 1] {
        scratch.write("cut.glb", &whole[..length]);
        assert!(scratch.run("diff golden.csv cut.glb", 2).err.contains("cut.glb"));
    }
}
