//! The list of commands. Each one's flags are beside its code.

use super::bake::BakeArgs;
use super::diff::DiffArgs;
use super::freeze::FreezeArgs;
use super::new::NewArgs;
use super::roll::{CheckArgs, RollArgs};
use clap::{Parser, Subcommand};
use std::path::PathBuf;

/// Balls that roll without sliding, and cameras that fly along paths.
#[derive(Parser)]
#[command(version, args_conflicts_with_subcommands = true)]
#[command(after_help = "Exit status: 0 for success, 1 when diff or check finds a fault, 2 for bad input.")]
pub struct Args {
    /// A shot or a glTF file to open in the editor [default: an example]
    pub file: Option<PathBuf>,
    #[command(subcommand)]
    pub command: Option<Action>,
}

#[derive(Subcommand)]
pub enum Action {
    /// Write a shot to start from
    #[command(after_help = "Examples:\n  trundle new\n  trundle new lob.trundle.json --example throw")]
    New(NewArgs),
    /// Bake a shot to glTF, CSV, chan or USD
    #[command(
        after_help = "Examples:\n  trundle bake shot.trundle.json -o shot.glb\n  trundle bake shot.trundle.json -o game.glb --keys reduced --watch\n  trundle bake shots/ -o baked/ --format csv"
    )]
    Bake(BakeArgs),
    /// Store a shot's throws and pool beside it, so that no edit and no later release changes them
    #[command(
        after_help = "Examples:\n  trundle freeze shot.trundle.json\n  trundle freeze shot.trundle.json --until 48\n  trundle freeze shot.trundle.json --undo"
    )]
    Freeze(FreezeArgs),
    /// Compare two bakes, and exit with status 1 if they differ
    #[command(after_help = "Example:\n  trundle diff golden.csv shot.glb")]
    Diff(DiffArgs),
    /// Add true roll to a ball that was animated elsewhere, and change nothing else
    #[command(
        after_help = "Examples:\n  trundle roll scene.glb -o rolled.glb\n  trundle roll scene.gltf -o scene.gltf --node Ball --node Marble --ground Ramp"
    )]
    Roll(RollArgs),
    /// Measure how much a ball in a glTF file slides, and exit with status 1 if that is too much
    #[command(after_help = "Example:\n  trundle check scene.glb --node Ball --json")]
    Check(CheckArgs),
    /// Render a playblast, with no display or graphics card
    #[cfg(feature = "render")]
    #[command(
        after_help = "Examples:\n  trundle render shot.trundle.json -o shot.gif --size 640x360\n  trundle render shot.trundle.json -o still.png --frame 48 --camera Chase"
    )]
    Render(super::render::RenderArgs),
    /// Print the JSON Schema of the shot file
    Schema,
    /// Print a script that completes Trundle's commands in a shell
    #[command(after_help = "Example:\n  trundle completions bash > ~/.local/share/bash-completion/completions/trundle")]
    Completions { shell: clap_complete::Shell },
}
