//! `--watch`: bakes again when a shot or one of its files changes.
//!
//! It polls, because that also works on the network drives where shots tend to live.

use super::bake::Job;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};
use trundle::Shot;

const PAUSE: Duration = Duration::from_millis(200);

/// What shows that a file has changed. `None` if it is not there.
type Stamp = Option<(Option<SystemTime>, u64)>;

fn stamp(path: &Path) -> Stamp {
    path.metadata().ok().map(|file| (file.modified().ok(), file.len()))
}

/// A job's files as they were before it last ran, so that a change during the run is not lost.
struct Seen(Vec<(PathBuf, Stamp)>);

impl Seen {
    fn now(job: &Job) -> Self {
        let own = (job.shot.clone(), stamp(&job.shot));
        let named = Shot::open(&job.shot).map(|shot| shot.dependencies()).unwrap_or_default();
        Self(named.into_iter().map(|path| (path.clone(), stamp(&path))).chain([own]).collect())
    }

    fn is_stale(&self) -> bool {
        self.0.iter().any(|(path, then)| stamp(path) != *then)
    }
}

/// Calls `bake` with all the jobs, and then with those whose files have changed, until the process is stopped.
pub fn for_ever(jobs: &[Job], bake: impl Fn(&[&Job])) -> ! {
    let mut seen: Vec<Seen> = jobs.iter().map(Seen::now).collect();
    let mut due: Vec<&Job> = jobs.iter().collect();
    loop {
        if !due.is_empty() {
            bake(&std::mem::take(&mut due));
            writeln!(io::stderr(), "Watching for changes. Press Ctrl+C to stop.").ok();
        }
        std::thread::sleep(PAUSE);
        for (job, seen) in jobs.iter().zip(&mut seen).filter(|(_, seen)| seen.is_stale()) {
            // Another program may still be writing.
            while seen.is_stale() {
                *seen = Seen::now(job);
                std::thread::sleep(PAUSE);
            }
            due.push(job);
        }
    }
}
