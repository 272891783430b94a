//! How time and peak memory grow with frames and with objects, from a shot file to a `.glb`.
//!
//! Peak memory belongs to a process, so each run is a fresh one. It is read from Linux's `/proc`.

mod crowd;

use std::path::Path;
use std::process::Command;
use std::time::Instant;
use trundle::{ExportOptions, Shot};

const RUNS: usize = 7;
const SHOT_VARIABLE: &str = "TRUNDLE_BENCH_SHOT";

fn bake_and_print_peak(shot: &Path) {
    let bake = trundle::bake(&Shot::open(shot).unwrap()).unwrap();
    bake.export(shot.with_extension("glb"), &ExportOptions::default()).unwrap();
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    let kilobytes = status.lines().find_map(|line| line.strip_prefix("VmHWM:")?.split_whitespace().next());
    print!("{}", kilobytes.unwrap_or("NaN"));
}

/// The medians of seconds and of megabytes.
fn measure(balls: u32, frames: u32) -> [f64; 2] {
    let folder = tempfile::tempdir().unwrap();
    let shot = folder.path().join("crowd.json");
    std::fs::write(&shot, crowd::crowd(balls, frames).to_string()).unwrap();
    let mut runs = [(); RUNS].map(|()| {
        let start = Instant::now();
        let output = Command::new(std::env::current_exe().unwrap()).env(SHOT_VARIABLE, &shot).output().unwrap();
        [start.elapsed().as_secs_f64(), String::from_utf8(output.stdout).unwrap().parse::<f64>().unwrap() / 1024.0]
    });
    [0, 1].map(|column| runs.select_nth_unstable_by(RUNS / 2, |a, b| a[column].total_cmp(&b[column])).1[column])
}

fn main() {
    if let Some(shot) = std::env::var_os(SHOT_VARIABLE) {
        return bake_and_print_peak(shot.as_ref());
    }
    let mut smallest = None;
    for (balls, frames) in [(16, 2400), (16, 24_000), (160, 2400), (100, 24_000)] {
        let measured @ [seconds, megabytes] = measure(balls, frames);
        let base = *smallest.get_or_insert(measured);
        let [longer, larger] = [seconds / base[0], megabytes / base[1]];
        println!(
            "{balls} balls, {frames} frames: {seconds:.3} s ({longer:.1} times), {megabytes:.0} MB ({larger:.1} times)"
        );
    }
}
