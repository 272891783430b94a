//! Seeded scenes of thrown balls, scenery and pushers, which are judged from their exports.
//!
//! `TRUNDLE_SWEEP=0..3000 cargo test --test baker seeded_scenes -- --nocapture` runs a range of seeds, or a list such as
//! `7,20..30`. A scene that fails is left in `target/tmp/sweep/SEED`, where `trundle bake` can read it. With
//! `TRUNDLE_SHRINK=1` it is also cut down to the fewest things that still fail, in `SEED/smallest`.
//!
//! `generate` makes a `stage::Stage`, `take` bakes and exports it, and `physics` and `steadiness` judge it. `props` has
//! scenes and judges of its own, which `seeded_props` runs.

mod generate;
mod geometry;
pub mod meshes;
mod physics;
mod props;
mod pushers;
mod sensitivity;
mod stage;
mod steadiness;
pub mod take;

use stage::Stage;
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use take::Take;

const QUICK_SEEDS: &str = "0..64";

/// The first or the worst case of one kind of failure in a scene.
#[derive(Debug)]
pub struct Fault {
    kind: &'static str,
    /// The ball and the frame, unless the whole bake failed.
    place: Option<(String, usize)>,
    size: String,
}

impl Fault {
    fn at(kind: &'static str, ball: &str, frame: usize, size: String) -> Self {
        Self { kind, place: Some((ball.to_owned(), frame)), size }
    }
}

impl std::fmt::Display for Fault {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match &self.place {
            Some((ball, frame)) => write!(f, "{}: {ball}, frame {frame}: {}", self.kind, self.size),
            None => write!(f, "{}: {}", self.kind, self.size),
        }
    }
}

/// Judges a scene in an emptied folder. With `only`, it spares the bakes that other kinds of fault need.
fn faults(stage: &Stage, folder: &Path, only: Option<&str>) -> Vec<Fault> {
    _ = std::fs::remove_dir_all(folder);
    std::fs::create_dir_all(folder).unwrap();
    stage.write_files(folder);
    let take = match Take::of(&stage.shot(), folder, "shot") {
        Ok(take) => take,
        Err(fault) => return vec![fault],
    };
    if only.is_none() && !stage.is_driven() && take.warnings.iter().any(|it| it.contains("has no room")) {
        println!("note: seed {} warns that a ball has no room, though nothing pushes", stage.seed);
    }
    let mut faults = physics::judge(stage, &take);
    let trials = steadiness::TRIALS.iter().filter(|(kind, _)| only.is_none_or(|only| only == *kind));
    faults.extend(trials.filter_map(|(kind, trial)| Some(Fault { kind, ..trial(stage, &take, folder).err()? })));
    faults
}

/// Takes away balls and obstacles, in runs that halve, while a fault of this kind remains. It describes what is left.
fn shrink(mut stage: Stage, kind: &str, folder: &Path) -> String {
    let fault = |stage: &Stage| faults(stage, folder, Some(kind)).into_iter().find(|fault| fault.kind == kind);
    let mut run = stage.pieces().div_ceil(2);
    while run > 0 {
        for first in (0..stage.pieces()).step_by(run).rev() {
            let smaller = stage.without(first..first + run);
            if !smaller.balls.is_empty() && fault(&smaller).is_some() {
                stage = smaller;
            }
        }
        run /= 2;
    }
    let last = fault(&stage).map_or("it does not fail again".to_owned(), |fault| fault.to_string());
    format!("{last} ({})", stage.summary())
}

/// A line for each of a seed's faults.
fn report(seed: usize) -> Vec<String> {
    let folder: PathBuf = [env!("CARGO_TARGET_TMPDIR"), "sweep", &seed.to_string()].iter().collect();
    let stage = generate::stage(seed);
    let faults = faults(&stage, &folder, None);
    let mut lines: Vec<_> = faults.iter().map(|fault| format!("seed {seed}: {fault} ({})", stage.summary())).collect();
    match faults.first() {
        None => std::fs::remove_dir_all(&folder).unwrap(),
        Some(fault) if fault.kind != take::HANG && std::env::var_os("TRUNDLE_SHRINK").is_some() => {
            lines.push(format!("seed {seed}, smallest: {}", shrink(stage, fault.kind, &folder.join("smallest"))));
        }
        Some(_) => {}
    }
    lines
}

fn seeds(list: &str) -> Vec<usize> {
    let number = |text: &str| text.trim().parse::<usize>().expect("TRUNDLE_SWEEP should be like 7,20..30");
    let range = |part: &str| match part.split_once("..") {
        Some((first, end)) => number(first)..number(end),
        None => number(part)..number(part) + 1,
    };
    list.split(',').flat_map(range).collect()
}

#[test]
fn seeded_scenes_hold() {
    let seeds = seeds(&std::env::var("TRUNDLE_SWEEP").unwrap_or(QUICK_SEEDS.to_owned()));
    let (waiting, failed) = (Mutex::new(seeds.iter().copied()), Mutex::new(Vec::new()));
    let next = || waiting.lock().unwrap().next();
    // These are not rayon's threads, since they wait for bakes that need those.
    std::thread::scope(|scope| {
        for _ in 0..std::thread::available_parallelism().map_or(1, usize::from) {
            scope.spawn(|| {
                while let Some(seed) = next() {
                    let lines = report(seed);
                    if !lines.is_empty() {
                        println!("{}", lines.join("\n"));
                        failed.lock().unwrap().push(seed);
                    }
                }
            });
        }
    });
    let (mut failed, folder) = (failed.into_inner().unwrap(), env!("CARGO_TARGET_TMPDIR"));
    failed.sort_unstable();
    assert!(failed.is_empty(), "{} of {} scenes failed, and are in {folder}: {failed:?}", failed.len(), seeds.len());
}
