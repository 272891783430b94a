//! One shot that is baked to one file, once or whenever it changes.

use super::args::BakeArgs;
use crate::cli::output::with_flags;
use crate::cli::spinner;
use std::io::{self, Write};
use std::path::PathBuf;
use std::time::Duration;
use trundle::{BatchInputs, ExportOptions, Report, Tolerance, Watch};

const POLL: Duration = Duration::from_millis(200);

/// A shot, and where its bake goes.
pub struct Job {
    pub shot: PathBuf,
    pub output: PathBuf,
    /// Where its list of impacts goes, if one is wanted.
    impacts: Option<PathBuf>,
    pub watch: Watch,
    /// Why it may not be written, if a file that it writes is an input of the batch.
    refusal: Option<trundle::Error>,
}

impl Job {
    pub fn new(shot: PathBuf, output: PathBuf, impacts: Option<PathBuf>) -> Self {
        Self { watch: Watch::new(&shot), shot, output, impacts, refusal: None }
    }

    /// Gives whether that lifts an earlier refusal.
    pub fn check_output(&mut self, inputs: &BatchInputs) -> bool {
        let refusal = [&self.output].into_iter().chain(&self.impacts).find_map(|file| inputs.check_output(file).err());
        let earlier = std::mem::replace(&mut self.refusal, refusal);
        earlier.is_some() && self.refusal.is_none()
    }

    /// `tell` is told each stage as it begins.
    pub fn run(&mut self, args: &BakeArgs, tell: &dyn Fn(String)) -> Result<Report, String> {
        let mut options = ExportOptions::default();
        options.keys = args.keys.into();
        options.tolerance = args.tolerance.or(Tolerance::EXPORT);
        options.keep_start = args.keep_start;
        options.hierarchy = args.hierarchy;
        options.object.clone_from(&args.object);
        options.root.clone_from(&args.root);
        options.impacts.clone_from(&self.impacts);
        tell(format!("Baking {}", self.shot.display()));
        // A shot that is refused is baked all the same, so that the watch learns of its files.
        let baked = self.watch.bake_cancellable(&spinner::SHOWN);
        tell(format!("Writing {}", self.output.display()));
        let written = self.refusal.clone().map_or(baked, Err).and_then(|bake| bake.export(&self.output, &options));
        written.map_err(|error| with_flags(&error.in_file(&self.shot)))
    }
}

/// `poll` gives whether it had anything to say.
pub fn keep_watching(mut poll: impl FnMut() -> bool) -> ! {
    let mut is_first = true;
    loop {
        if poll() | std::mem::take(&mut is_first) {
            writeln!(io::stderr(), "Watching for changes. Press Ctrl+C to stop.").ok();
        }
        std::thread::sleep(POLL);
    }
}
