//! The list of impacts that goes with an export.

use super::job::ExportJob;
use crate::bake::BakedObject;
use crate::disk::{self, Draft, FileId};
use crate::error::{Error, Result, Setting};
use crate::formats::csv::{self, ImpactRow};
use std::path::Path;

/// Writes the list as a draft of `file`, if the export to `output` can have it there. It is counted in the report.
pub(super) fn draft(job: &mut ExportJob, file: &Path, output: &Path) -> Result<Draft> {
    check_name(job, file, output).map_err(|error| error.about(Setting::Impacts))?;
    let impacts = match &job.options.object {
        Some(name) => job.bake.object(name).map(BakedObject::impacts).unwrap_or_default(),
        None => job.bake.impacts(),
    };
    let rows = impacts.iter().map(|impact| ImpactRow {
        object: &impact.object,
        frame: impact.frame,
        time: job.bake.clock().screen_time(impact.frame - job.zero),
        with: &impact.with,
        position: impact.position,
        speed: impact.speed,
    });
    let draft = Draft::new(file)?;
    draft.fill(|file| csv::write_impacts(file, rows))?;
    job.report.impacts = Some(impacts.len());
    Ok(draft)
}

fn check_name(job: &ExportJob, file: &Path, output: &Path) -> Result<()> {
    job.bake.assets.inputs().check_output(file)?;
    let error = if disk::extension(file) != "csv" {
        Error::new("the list of impacts is a CSV, and this name does not end in .csv").with_remedy("Name a .csv file")
    } else if FileId::of(file) == FileId::of(output) {
        Error::new("the export and its list of impacts would be the same file").with_remedy("Give them two names")
    } else {
        return Ok(());
    };
    Err(error.in_file(file))
}
