//! Bakes a shot within a time limit, and reads back its CSV.

use super::Fault;
use serde_json::Value;
use std::collections::BTreeMap;
use std::path::Path;
use std::sync::mpsc::{RecvTimeoutError, channel};
use std::time::Duration;
use trundle::glam::{DQuat, DVec3};
use trundle::{Bake, Cancel, ExportFormat, ExportOptions, Shot};

pub const HANG: &str = "hang";
/// Far longer than any scene needs, in a build that is barely optimised and on a busy machine.
const PATIENCE: Duration = Duration::from_secs(60);

pub struct Row {
    pub position: DVec3,
    pub rotation: DQuat,
    pub text: String,
}

pub struct Take {
    pub bake: Bake,
    /// Each object's, from frame 0.
    pub rows: BTreeMap<String, Vec<Row>>,
    pub warnings: Vec<String>,
}

/// Writes a shot as `NAME.trundle.json`, and opens that.
pub fn written(shot: &Value, folder: &Path, name: &str) -> Result<Shot, Fault> {
    let path = folder.join(format!("{name}.trundle.json"));
    std::fs::write(&path, format!("{shot:#}")).unwrap();
    Shot::open(path).map_err(|error| Fault { kind: "refusal", place: None, size: error.to_string() })
}

impl Take {
    pub fn of(shot: &Value, folder: &Path, name: &str) -> Result<Self, Fault> {
        Self::baked(written(shot, folder, name)?)
    }

    pub fn baked(shot: Shot) -> Result<Self, Fault> {
        Self::timed(move |cancel| trundle::bake_cancellable(&shot, cancel))
    }

    /// A job that does not heed its cancelling is left to run.
    pub fn timed(job: impl FnOnce(&Cancel) -> trundle::Result<Bake> + Send + 'static) -> Result<Self, Fault> {
        let (cancel, (sender, receiver)) = (Cancel::new(), channel());
        let heeded = cancel.clone();
        std::thread::spawn(move || _ = sender.send(job(&heeded).and_then(Self::exported)));
        let (kind, size) = match receiver.recv_timeout(PATIENCE) {
            Ok(Ok(take)) => return Ok(take),
            Ok(Err(error)) => ("error", error.to_string()),
            Err(RecvTimeoutError::Disconnected) => ("panic", "the bake panicked".to_owned()),
            Err(RecvTimeoutError::Timeout) => (HANG, format!("it takes over {PATIENCE:?}")),
        };
        cancel.cancel();
        Err(Fault { kind, place: None, size })
    }

    fn exported(bake: Bake) -> trundle::Result<Self> {
        let (mut bytes, mut rows) = (Vec::new(), BTreeMap::<String, Vec<Row>>::new());
        let warnings = bake.export_to(&mut bytes, ExportFormat::Csv, &ExportOptions::default())?.warnings;
        for line in String::from_utf8(bytes).unwrap().lines().skip(1) {
            let (name, cells) = line.split_once(',').unwrap();
            let numbers: Vec<f64> = cells.split(',').map(|cell| cell.parse().unwrap()).collect();
            assert!(numbers.iter().all(|number| number.is_finite()), "{line}");
            let (position, rotation) = (DVec3::from_slice(&numbers[2..]), DQuat::from_slice(&numbers[5..]));
            rows.entry(name.to_owned()).or_default().push(Row { position, rotation, text: line.to_owned() });
        }
        Ok(Self { bake, rows, warnings })
    }
}
