//! What the commands print, and the statuses that they exit with.

use serde::Serialize;
use std::fmt::Display;
use std::io::{self, Write};
use std::process::ExitCode;
use trundle::{Error, Setting};

pub const FAULT_FOUND: u8 = 1;
pub const BAD_INPUT: u8 = 2;

/// Prints a line of the report. A reader that has gone away, as `head` does, is no failure.
pub fn say(line: impl Display) {
    if let Err(fault) = writeln!(io::stdout(), "{line}")
        && fault.kind() != io::ErrorKind::BrokenPipe
    {
        refuse(format_args!("standard output cannot be written: {fault}. Make room, or send it elsewhere."));
        std::process::exit(BAD_INPUT.into());
    }
}

pub fn warn(warning: impl Display) {
    writeln!(io::stderr(), "warning: {warning}.").ok();
}

pub fn refuse(error: impl Display) -> ExitCode {
    writeln!(io::stderr(), "error: {error}").ok();
    ExitCode::from(BAD_INPUT)
}

pub fn report(json: bool, report: &impl Serialize, text: impl Display) {
    match serde_json::to_string_pretty(report) {
        Ok(as_json) if json => say(as_json),
        _ => say(text),
    }
}

/// A library error's text, and then the flags that could fix it.
pub fn with_flags(error: &Error) -> String {
    let flags: Vec<&str> = error.settings().iter().flat_map(|setting| flags(*setting)).copied().collect();
    match flags.split_last() {
        None => error.to_string(),
        Some((only, [])) => format!("{error} See {only}."),
        Some((last, others)) => format!("{error} See {} and {last}.", others.join(", ")),
    }
}

fn flags(setting: Setting) -> &'static [&'static str] {
    match setting {
        Setting::Keys => &["--keys"],
        Setting::Tolerance => &["--tolerance-deg", "--tolerance-mm"],
        Setting::Object => &["--object"],
        Setting::Node => &["--node"],
        Setting::Animation => &["--animation"],
        Setting::Radius => &["--radius"],
        Setting::Ground => &["--ground"],
        Setting::Fps => &["--fps"],
        Setting::All => &["--all"],
        Setting::NotGround => &["--not-ground"],
        Setting::Gap => &["--gap"],
        Setting::Centre => &["--centre"],
        Setting::Axle => &["--axle"],
        Setting::KeepStart => &["--keep-start"],
        Setting::Root => &["--root"],
        Setting::Impacts => &["--impacts"],
        Setting::Until => &["--until"],
        // The library's enum is not exhaustive.
        _ => &[],
    }
}
