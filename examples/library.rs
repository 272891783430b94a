//! Bakes a shot from Rust, reads poses from it, exports it and compares two exports.
//!
//!     cargo run --example library

use trundle::{ExportOptions, KeyMode, Shot, Tolerance};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let bake = trundle::bake(&Shot::from_json(include_str!("curve.trundle.json"))?)?;

    let ball = bake.object("Ball").ok_or("the shot has no ball")?;
    for frame in [0.0, 47.5, 144.0] {
        let pose = ball.pose(frame);
        println!("frame {frame:5}: at {:.3}, turned {:.3}", pose.position, pose.rotation);
    }

    let folder = tempfile::tempdir()?;
    let (exact, small) = (folder.path().join("exact.csv"), folder.path().join("small.glb"));
    let mut options = ExportOptions::default();
    options.keys = KeyMode::Reduced;
    bake.export(&exact, &options)?;
    println!("{}", bake.export(&small, &options)?);
    println!("{}", trundle::diff(&exact, &small, Tolerance::EXPORT)?);
    Ok(())
}
