//! The commands and their flags.

use clap::{Parser, Subcommand, ValueEnum};
use std::path::PathBuf;
use trundle::{KeyMode, Tolerance};

/// Balls that roll without sliding, and cameras that fly along paths.
#[derive(Parser)]
#[command(version, args_conflicts_with_subcommands = true)]
#[command(after_help = "Exit status: 0 for success, 1 when a comparison finds a fault, 2 for bad input.")]
pub struct Args {
    /// A shot to open in the editor [default: an example]
    pub file: Option<PathBuf>,
    #[command(subcommand)]
    pub command: Option<Command>,
}

#[derive(Subcommand)]
pub enum Command {
    /// Bake a shot to glTF or CSV
    #[command(
        after_help = "Examples:\n  trundle bake shot.trundle.json -o shot.glb\n  trundle bake shot.trundle.json -o game.glb --keys reduced"
    )]
    Bake(BakeArgs),
    /// Compare two bakes, and exit with status 1 if they differ
    #[command(after_help = "Example:\n  trundle diff golden.csv shot.glb")]
    Diff(DiffArgs),
    /// Print the JSON Schema of the shot file
    Schema,
}

#[derive(clap::Args)]
pub struct BakeArgs {
    /// The shot file
    pub shot: PathBuf,
    /// The file to write: .glb, .gltf or .csv
    #[arg(short, long, value_name = "OUT")]
    pub output: PathBuf,
    /// Where a glTF's keys go
    #[arg(long, value_enum, default_value_t)]
    pub keys: Keys,
    #[command(flatten)]
    pub tolerance: ToleranceArgs,
    /// Put frame f at f / fps seconds, rather than the first frame at zero
    #[arg(long)]
    pub keep_start: bool,
    /// Write only this object
    #[arg(long, value_name = "NAME")]
    pub object: Option<String>,
    /// Print the report as JSON
    #[arg(long)]
    pub json: bool,
}

#[derive(clap::Args)]
pub struct DiffArgs {
    /// A .csv, .glb or .gltf file
    pub a: PathBuf,
    /// Another, in any of those formats
    pub b: PathBuf,
    #[command(flatten)]
    pub tolerance: ToleranceArgs,
    /// Print the report as JSON
    #[arg(long)]
    pub json: bool,
}

#[derive(clap::Args)]
pub struct ToleranceArgs {
    /// The largest error in rotation [default: 0.1 for an export, 0.001 for diff]
    #[arg(long, value_name = "DEGREES", value_parser = not_negative, allow_negative_numbers = true)]
    tolerance_deg: Option<f64>,
    /// The largest error in position [default: 1 for an export, 0.01 for diff]
    #[arg(long, value_name = "MM", value_parser = not_negative, allow_negative_numbers = true)]
    tolerance_mm: Option<f64>,
}

impl ToleranceArgs {
    pub fn or(&self, default: Tolerance) -> Tolerance {
        Tolerance::new(self.tolerance_deg.unwrap_or(default.degrees), self.tolerance_mm.unwrap_or(default.millimetres))
    }
}

fn not_negative(text: &str) -> Result<f64, &'static str> {
    text.parse()
        .ok()
        .filter(|number: &f64| number.is_finite() && *number >= 0.0)
        .ok_or("expected a number that is not negative, such as 0.1")
}

#[derive(Clone, Copy, Default, ValueEnum)]
pub enum Keys {
    /// On every frame, and between frames wherever the tolerance needs one
    #[default]
    Subframes,
    /// On whole frames only, with a warning where that breaks the tolerance
    Frames,
    /// As few as the tolerance allows, for games and the web
    Reduced,
}

impl From<Keys> for KeyMode {
    fn from(keys: Keys) -> Self {
        match keys {
            Keys::Subframes => Self::Subframes,
            Keys::Frames => Self::Frames,
            Keys::Reduced => Self::Reduced,
        }
    }
}
