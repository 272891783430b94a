//! Which shots a `bake` of many takes in, and where each one goes.

use super::args::BakeArgs;
use std::collections::HashMap;
use std::path::{Path, PathBuf};

const SHOT_EXTENSION: &str = ".trundle.json";

/// A shot, and the files that it is baked to.
pub struct Entry {
    pub shot: PathBuf,
    pub output: PathBuf,
    pub impacts: Option<PathBuf>,
}

/// The shots that are named, or are in a folder that is named, as things stand on disk.
#[derive(Default)]
pub struct Listing {
    pub jobs: Vec<Entry>,
    /// Shots that are left out, because an earlier one has their output.
    pub left_out: Vec<PathBuf>,
    pub faults: Vec<String>,
    /// A complaint for each folder that has no shot.
    pub empty: Vec<String>,
}

impl Listing {
    /// Of two shots that would get one name, one that `is_settled` keeps it.
    pub fn read(args: &BakeArgs, is_settled: impl Fn(&Path) -> bool) -> Self {
        let (mut listing, format) = (Self::default(), args.format.as_deref().unwrap_or("glb"));
        let mut shots: Vec<PathBuf> = args.shots.iter().flat_map(|named| listing.shots_in(named)).collect();
        shots.sort_by_key(|shot| !is_settled(shot));
        let mut used: HashMap<String, &PathBuf> = HashMap::new();
        for shot in &shots {
            let [name, list] = [format, "impacts.csv"].map(|ending| format!("{}.{ending}", stem(shot)));
            let names = || [&name].into_iter().chain(args.impacts.is_some().then_some(&list));
            // Names that differ only in case are one file on Windows and macOS.
            match names().find_map(|name| Some((name, *used.get(&name.to_lowercase())?))) {
                Some((_, other)) if other == shot => {}
                Some((name, other)) => {
                    listing.left_out.push(shot.clone());
                    listing.faults.push(format!(
                        "{} and {} would both be written to {name}. Rename one, or bake them separately.",
                        other.display(),
                        shot.display()
                    ));
                }
                None => {
                    used.extend(names().map(|name| (name.to_lowercase(), shot)));
                    let impacts = args.impacts.as_ref().map(|folder| folder.join(&list));
                    listing.jobs.push(Entry { shot: shot.clone(), output: args.output.join(&name), impacts });
                }
            }
        }
        listing
    }

    pub fn shots(&self) -> impl Iterator<Item = &PathBuf> {
        self.jobs.iter().map(|entry| &entry.shot).chain(&self.left_out)
    }

    fn shots_in(&mut self, named: &Path) -> Vec<PathBuf> {
        if !named.is_dir() {
            return vec![named.to_owned()];
        }
        let folder = named.display();
        let entries = named.read_dir().inspect_err(|error| {
            self.faults.push(format!("{folder}: cannot read the folder: {error}."));
        });
        let files = entries.into_iter().flatten().flatten().map(|entry| entry.path());
        let mut shots: Vec<PathBuf> = files.filter(|path| path.to_string_lossy().ends_with(SHOT_EXTENSION)).collect();
        shots.sort();
        if shots.is_empty() {
            self.empty.push(format!("{folder}: the folder has no *{SHOT_EXTENSION} file. Name the shots themselves."));
        }
        shots
    }
}

fn stem(shot: &Path) -> String {
    let file = shot.file_name().unwrap_or_default().to_string_lossy();
    file.strip_suffix(SHOT_EXTENSION)
        .map_or_else(|| shot.file_stem().unwrap_or_default().to_string_lossy(), Into::into)
        .into()
}
