//! Many shots that are baked into a folder.

use super::args::{BakeArgs, FORMATS};
use super::job::{Job, keep_watching};
use super::listing::{Entry, Listing};
use crate::cli::output::{BAD_INPUT, refuse, report, say, warn};
use crate::cli::spinner;
use indicatif::ProgressBar;
use serde_json::json;
use std::collections::{BTreeMap, HashSet};
use std::ffi::OsStr;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use trundle::BatchInputs;

pub fn run_batch(args: &BakeArgs) -> Result<ExitCode, String> {
    let folder = args.output.display();
    let is_format = |extension: &OsStr| FORMATS.iter().any(|format| extension.eq_ignore_ascii_case(format));
    if !args.output.is_dir() && args.output.extension().is_some_and(is_format) {
        return Err(format!(
            "{folder}: this run writes a file for each shot. Name a folder with -o, and the format with --format."
        ));
    }
    if let Some(file) = args.impacts.as_ref().filter(|it| !it.is_dir() && it.extension().is_some_and(is_format)) {
        let file = file.display();
        return Err(format!("{file}: this run lists the impacts of each shot apart. Name a folder with --impacts."));
    }
    let mut batch = Batch::default();
    let listing = batch.list(args);
    // A folder that is watched may get its first shot later.
    if let Some(fault) = listing.faults.first().or(listing.empty.first().filter(|_| !args.watch)) {
        return Err(fault.clone());
    }
    for folder in [&args.output].into_iter().chain(&args.impacts) {
        let failed = |error| format!("{}: cannot create the folder: {error}.", folder.display());
        std::fs::create_dir_all(folder).map_err(failed)?;
    }
    if args.watch {
        keep_watching(|| batch.poll(args));
    }
    batch.follow(listing);
    Ok(bake_many(batch.due(true), args))
}

/// The shots of a run that writes into a folder.
#[derive(Default)]
struct Batch {
    listing: Listing,
    jobs: Vec<Job>,
    inputs: BatchInputs,
}

impl Batch {
    fn list(&self, args: &BakeArgs) -> Listing {
        let settled: HashSet<&Path> = self.jobs.iter().map(|job| &*job.shot).collect();
        Listing::read(args, |shot| settled.contains(shot))
    }

    /// Takes in the shots that are new and drops those that have gone. Gives whether it had anything to say of that.
    fn follow(&mut self, listing: Listing) -> bool {
        let mut gone: BTreeMap<PathBuf, Job> = self.jobs.drain(..).map(|job| (job.shot.clone(), job)).collect();
        for Entry { shot, output, impacts } in &listing.jobs {
            self.jobs
                .push(gone.remove(shot).unwrap_or_else(|| Job::new(shot.clone(), output.clone(), impacts.clone())));
        }
        for Job { shot, output, .. } in gone.values() {
            writeln!(io::stderr(), "{} has gone. {} stays as it is.", shot.display(), output.display()).ok();
        }
        let earlier = std::mem::replace(&mut self.listing, listing).faults;
        let new_faults: Vec<_> = self.listing.faults.iter().filter(|fault| !earlier.contains(fault)).collect();
        new_faults.iter().for_each(|fault| _ = refuse(fault));
        !(gone.is_empty() && new_faults.is_empty())
    }

    /// The jobs to run now. Every output is checked against every shot's inputs before any is written.
    fn due(&mut self, has_list_changed: bool) -> Vec<&mut Job> {
        let due: Vec<bool> = self.jobs.iter_mut().map(|job| job.watch.is_due()).collect();
        if !has_list_changed && !due.contains(&true) {
            return Vec::new();
        }
        spinner::during(|tell| {
            tell("Reading the shots".to_owned());
            self.inputs.read(self.listing.shots());
        });
        let jobs = self.jobs.iter_mut().zip(due);
        jobs.filter_map(|(job, is_due)| (job.check_output(&self.inputs) || is_due).then_some(job)).collect()
    }

    /// Bakes what has changed. Gives whether it had anything to say.
    fn poll(&mut self, args: &BakeArgs) -> bool {
        let has_list_changed = self.follow(self.list(args));
        let due = self.due(has_list_changed);
        (!due.is_empty()).then(|| bake_many(due, args)).is_some() || has_list_changed
    }
}

/// Carries on after a shot fails. The progress bar shows only on a terminal.
fn bake_many(jobs: Vec<&mut Job>, args: &BakeArgs) -> ExitCode {
    let style = spinner::style("{bar:30} {pos}/{len} {elapsed:>3} {search}{wide_msg}");
    let bar = ProgressBar::new(jobs.len() as u64).with_style(style);
    if !bar.is_hidden() {
        bar.enable_steady_tick(spinner::TICK);
    }
    let (mut entries, mut failed) = (Vec::new(), 0);
    for job in jobs {
        let [shot, output] = [&job.shot, &job.output].map(|path| path.display().to_string());
        let outcome = job.run(args, &|stage| bar.set_message(stage));
        bar.suspend(|| match &outcome {
            Ok(written) => {
                written.warnings.iter().for_each(|warning| warn(format_args!("{shot}: {warning}")));
                if !args.json {
                    say(format_args!("Wrote {output}: {written}"));
                }
            }
            Err(error) => _ = refuse(error),
        });
        failed += usize::from(outcome.is_err());
        let error = outcome.as_ref().err().cloned();
        entries.push(json!({"shot": shot, "output": output, "report": outcome.ok(), "error": error}));
        bar.inc(1);
    }
    bar.finish_and_clear();
    let baked = entries.len() - failed;
    let summary = json!({"baked": baked, "failed": failed, "shots": entries});
    report(args.json, &summary, format_args!("{baked} baked, {failed} failed"));
    if failed == 0 { ExitCode::SUCCESS } else { ExitCode::from(BAD_INPUT) }
}
