//! Files that are generated and kept: a bake of each example, and the schema. They guard against change.
//!
//! To renew them all: `TRUNDLE_RENEW=1 cargo test --test baker golden -- --test-threads 1`

use crate::support::{Scratch, examples};
use std::path::Path;
use trundle::{ExportOptions, Shot, Tolerance};

const RENEW: &str = "If that is meant, run: TRUNDLE_RENEW=1 cargo test --test baker golden -- --test-threads 1";

fn is_renewing() -> bool {
    std::env::var_os("TRUNDLE_RENEW").is_some()
}

#[track_caller]
fn assert_holds(path: &Path, text: &str) {
    if is_renewing() {
        std::fs::write(path, text).unwrap();
    }
    let kept = std::fs::read_to_string(path).unwrap().replace("\r\n", "\n");
    assert!(kept == text, "{} would change. {RENEW}", path.display());
}

#[test]
fn the_examples_bake_as_they_did() {
    let scratch = Scratch::new();
    assert!(examples().len() >= 4);
    for (name, path) in examples() {
        let bake = trundle::bake(&Shot::open(path).unwrap()).unwrap();
        assert_eq!(bake.warnings(), [""; 0], "{name}");
        let golden = format!("tests/golden/{name}.csv");
        for fresh in ["fresh.csv", "fresh.glb"] {
            bake.export(scratch.path(fresh), &ExportOptions::default()).unwrap();
        }
        // To the last digit, so that running the tests on another machine shows whether golden files travel there.
        assert_holds(Path::new(&golden), &scratch.read("fresh.csv"));
        let diff = trundle::diff(&golden, scratch.path("fresh.glb"), Tolerance::DIFF).unwrap();
        assert!(diff.equal, "{name}: {diff}");
    }
}

#[test]
fn the_examples_are_saved_as_the_editor_would_save_them() {
    for (_, path) in examples() {
        assert_holds(&path, &Shot::open(&path).unwrap().to_json());
    }
}

#[test]
fn the_published_schema_is_that_of_the_types() {
    assert_holds(Path::new("docs/shot.schema.json"), &Shot::json_schema());
}

#[test]
fn the_gltf_to_try_roll_on_is_the_bake_of_its_shot() {
    let scratch = Scratch::new();
    let (kept, fresh) = (Path::new("examples/sliding.glb"), scratch.path("fresh.glb"));
    let bake = trundle::bake(&Shot::open("examples/sliding.trundle.json").unwrap()).unwrap();
    bake.export(if is_renewing() { kept } else { &fresh }, &ExportOptions::default()).unwrap();
    assert!(is_renewing() || trundle::diff(kept, fresh, Tolerance::DIFF).unwrap().equal, "{RENEW}");
}
