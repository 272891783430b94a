//! `trundle freeze`.

use super::output::{refuse, report, say, warn};
use super::spinner;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use trundle::{Result, Shot, edit};

#[derive(clap::Args)]
pub struct FreezeArgs {
    /// The shot, which is saved again with the name of its take
    pub shot: PathBuf,
    /// The last frame of the scene to freeze [default: all of them]
    #[arg(long, value_name = "FRAME", allow_negative_numbers = true)]
    pub until: Option<f64>,
    /// Free the motion again. The take's file is left where it is
    #[arg(long, conflicts_with_all = ["until", "json"])]
    pub undo: bool,
    /// Print the report as JSON
    #[arg(long)]
    pub json: bool,
}

pub fn run(args: &FreezeArgs) -> Result<ExitCode> {
    let mut shot = Shot::open(&args.shot)?;
    if args.undo {
        return undo(&mut shot, &args.shot).map(|()| ExitCode::SUCCESS);
    }
    let opened = shot.clone();
    let frozen = spinner::during(|stage| {
        stage("Simulating".to_owned());
        let bake = trundle::bake_cancellable(&shot, &spinner::SHOWN)?;
        stage("Freezing".to_owned());
        edit::freeze(&mut shot, &bake, &args.shot, args.until)
    });
    let frozen = frozen.map_err(|error| error.in_file(&args.shot))?;
    // A long simulation leaves time for someone to save the shot, and their work must not be replaced.
    if Shot::open(&args.shot)? != opened {
        let file = args.shot.display();
        return Ok(refuse(format_args!("{file}: it was changed while it was baked. Freeze it again.")));
    }
    shot.save(&args.shot)?;
    if opened.upgrade_note().is_some() {
        warn(
            "this shot was made for Trundle 0.1.0, and what is frozen is this release's motion, which may differ. It is now saved as version 2",
        );
    }
    report(args.json, &frozen, &frozen);
    Ok(ExitCode::SUCCESS)
}

fn undo(shot: &mut Shot, file: &Path) -> Result<()> {
    let Some(take) = edit::unfreeze(shot) else {
        say(format_args!("{} is not frozen.", file.display()));
        return Ok(());
    };
    shot.save(file)?;
    let take = Path::new(&take).file_name().unwrap_or_default().display();
    say(format_args!("Unfroze {}. It no longer uses {take}, which has not been removed.", file.display()));
    Ok(())
}
