//! From a bake to a file, and the report on what was written.

use crate::bake::{Bake, BakedObject};
use crate::clip::{self, KeyMode, LEAST_GAP, Signal, Timeline, Tolerance, Track, Value, Worst};
use crate::curve::search::pieces;
use crate::disk;
use crate::error::{Error, Result, suggest};
use crate::formats::gltf::{self, Container, Document, Mark, SceneBuilder};
use crate::formats::{Row, csv};
use glam::{DQuat, DVec3};
use rayon::prelude::*;
use serde::Serialize;
use std::fmt;
use std::path::Path;

/// How to write a bake. Start from [`Default`] and set the fields that differ.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct ExportOptions {
    /// Where a glTF's keys go. A CSV always has whole frames.
    pub keys: KeyMode,
    /// How far a glTF may stray from the exact motion, at any instant.
    pub tolerance: Tolerance,
    /// Puts frame f at f / fps seconds. Otherwise the first frame is at zero.
    pub keep_start: bool,
    /// Writes only the object of this name.
    pub object: Option<String>,
}

impl Default for ExportOptions {
    fn default() -> Self {
        Self { keys: KeyMode::default(), tolerance: Tolerance::EXPORT, keep_start: false, object: None }
    }
}

/// What an export holds, and how true it is.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Report {
    /// How many objects were written.
    pub objects: usize,
    /// Keys in all channels of a glTF, or rows in a CSV.
    pub keys: usize,
    /// The size of the file.
    pub bytes: u64,
    /// The worst rotation as a player shows it, jumps aside. `None` for a CSV, which is exact.
    pub worst_rotation: Option<Worst>,
    /// The same for position, and for a keyed radius.
    pub worst_position: Option<Worst>,
    /// The balls that have several poses to meet.
    pub slides: Vec<Slide>,
    /// Things that were written, but may not be what was meant.
    pub warnings: Vec<String>,
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let plural = if self.objects == 1 { "" } else { "s" };
        write!(f, "{} object{plural}, {} keys, {:.1} kB", self.objects, self.keys, self.bytes as f64 / 1000.0)?;
        Worst::describe(&self.worst_rotation, &self.worst_position, f)?;
        self.slides.iter().try_for_each(|Slide { object, metres }| {
            write!(f, "\n  \"{object}\" slides {metres:.4} m to meet its poses")
        })
    }
}

/// How far a ball slides in order to meet its poses.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Slide {
    /// The ball's name.
    pub object: String,
    /// The distance that its contact point slides in all.
    pub metres: f64,
}

#[derive(Clone, Copy)]
enum Format {
    Gltf(Container),
    Csv,
}

impl Format {
    fn of(path: &Path) -> Result<Self> {
        match disk::ending(path).as_str() {
            "glb" => Ok(Self::Gltf(Container::Binary)),
            "gltf" => Ok(Self::Gltf(Container::Text)),
            "csv" => Ok(Self::Csv),
            _ => Err(Error::new("its ending names no format that Trundle writes")
                .with_remedy("Use .glb, .gltf or .csv")
                .in_file(path)),
        }
    }
}

impl Bake {
    /// Writes a `.glb`, `.gltf` or `.csv` file, by the ending of `path`.
    ///
    /// The same bake gives the same bytes. If it fails, an older file of that name stays as it was.
    pub fn export(&self, path: impl AsRef<Path>, options: &ExportOptions) -> Result<Report> {
        let path = path.as_ref();
        let format = Format::of(path)?;
        let mut export = Export::new(self, options)?;
        export.report.bytes = match format {
            Format::Gltf(container) => {
                let bytes = export.gltf().into_bytes(container).map_err(|error| error.in_file(path))?;
                disk::write(path, |file| file.write_all(&bytes))?
            }
            Format::Csv => {
                export.report.keys = export.objects.len() * export.whole_frames().count();
                disk::write(path, |file| {
                    csv::write(file, export.objects.iter().map(|object| (object.name(), export.rows(object))))
                })?
            }
        };
        Ok(export.report)
    }

    /// The report that exporting a `.glb` would give. Nothing is written.
    pub fn measure(&self, options: &ExportOptions) -> Result<Report> {
        let mut export = Export::new(self, options)?;
        export.report.bytes = export.gltf().into_bytes(Container::Binary)?.len() as u64;
        Ok(export.report)
    }
}

struct Export<'a> {
    bake: &'a Bake,
    options: &'a ExportOptions,
    objects: Vec<&'a BakedObject>,
    /// The frame that the file calls time zero.
    zero: f64,
    report: Report,
}

struct Tracks {
    translation: Track<DVec3>,
    rotation: Track<DQuat>,
    radius: Option<Track<f64>>,
}

impl<'a> Export<'a> {
    fn new(bake: &'a Bake, options: &'a ExportOptions) -> Result<Self> {
        let Tolerance { degrees, millimetres } = options.tolerance;
        if !(degrees > 0.0 && millimetres > 0.0) {
            return Err(Error::new("a tolerance must be above zero"));
        }
        let objects: Vec<&BakedObject> = match &options.object {
            None => bake.objects().collect(),
            Some(name) => vec![bake.object(name).ok_or_else(|| {
                Error::new(format!("no object is named \"{name}\""))
                    .with_remedy(suggest(name, bake.objects().map(BakedObject::name)))
            })?],
        };
        let slide = |object: &&BakedObject| Some(Slide { object: object.name.clone(), metres: object.slide? });
        let slides = objects.iter().filter_map(slide).collect();
        let report = Report { objects: objects.len(), slides, warnings: bake.warnings(), ..Report::default() };
        Ok(Self { bake, options, objects, zero: if options.keep_start { 0.0 } else { bake.frames[0] }, report })
    }

    fn whole_frames(&self) -> impl Iterator<Item = f64> + use<> {
        let [first, last] = self.bake.frames;
        (first.ceil() as i64..=last.floor() as i64).map(|frame| frame as f64)
    }

    fn rows(&self, object: &BakedObject) -> impl Iterator<Item = Row> {
        self.whole_frames().scan(None, move |previous: &mut Option<DQuat>, frame| {
            let pose = object.pose(frame);
            let rotation = pose.rotation * previous.map_or(1.0, |previous| 1f64.copysign(previous.dot(pose.rotation)));
            *previous = Some(rotation);
            Some(Row { frame, time: self.bake.fps.seconds(frame - self.zero), position: pose.position, rotation })
        })
    }

    fn tracks(&self, object: &BakedObject, timeline: &Timeline) -> Tracks {
        let ExportOptions { keys, tolerance, .. } = *self.options;
        let (metres, radians) = (tolerance.millimetres / 1000.0, tolerance.degrees.to_radians());
        let (path, radius, orientation) = (&object.motion.path, &object.motion.radius, &object.orientation);
        let (translation, rotation) = rayon::join(
            || {
                clip::fit(
                    &Signal { value: &|time| path.state(time).position, breaks: path.breaks() },
                    timeline,
                    keys,
                    metres,
                )
            },
            || {
                clip::fit(
                    &Signal { value: &|time| orientation.rotation(time), breaks: &orientation.breaks() },
                    timeline,
                    keys,
                    radians,
                )
            },
        );
        let growth =
            || clip::fit(&Signal { value: &|time| radius.value(time), breaks: radius.times() }, timeline, keys, metres);
        Tracks { translation, rotation, radius: object.is_scaled().then(growth) }
    }

    fn gltf(&mut self) -> Document {
        let Bake { fps, frames, .. } = *self.bake;
        let times =
            pieces(fps.seconds(frames[0]), fps.seconds(frames[1]), self.whole_frames().map(|frame| fps.seconds(frame)));
        let timeline = Timeline { origin: fps.seconds(self.zero), frames: times, frame_time: fps.seconds(1.0) };
        let mark = Mark { fps: fps.per_second(), frames, frame_at_zero: self.zero };
        let mut scene = SceneBuilder::default();
        // A few at a time, so that only the file's own copy of most tracks is ever in memory.
        for batch in self.objects.clone().chunks(8 * rayon::current_num_threads()) {
            let tracks: Vec<Tracks> = batch.par_iter().map(|object| self.tracks(object, &timeline)).collect();
            for (object, tracks) in batch.iter().zip(tracks) {
                let node = scene.add_root(&object.name, &object.prop);
                scene.mark(node, &mark);
                if let Some(lens) = object.lens {
                    scene.attach_camera(node, lens.fov.to_radians(), lens.aspect);
                }
                scene.animate(node, &tracks.translation);
                scene.animate(node, &tracks.rotation);
                self.note(object, &tracks.translation, Quantity::Position);
                self.note(object, &tracks.rotation, Quantity::Rotation);
                if let Some(radius) = &tracks.radius {
                    scene.animate(node, radius);
                    self.note(object, radius, Quantity::Radius);
                }
            }
        }
        for scenery in self.bake.scenery.iter().filter(|_| self.options.object.is_none()) {
            let node = scene.add_root(&scenery.name, &scenery.prop);
            scene.place(node, scenery.pose.position, scenery.pose.rotation, scenery.pose.scale);
        }
        self.report.warnings.extend(gltf::name_clashes(scene.root_names()));
        scene.finish()
    }

    /// Counts a track into the report, with a warning if it is out of tolerance.
    fn note<V: Value>(&mut self, object: &BakedObject, track: &Track<V>, quantity: Quantity) {
        let (tolerance, report) = (self.options.tolerance, &mut self.report);
        let (what, unit, scale, allowed, worst) = match quantity {
            Quantity::Rotation => {
                ("rotation", "degrees", 1f64.to_degrees(), tolerance.degrees, &mut report.worst_rotation)
            }
            Quantity::Position => ("position", "mm", 1000.0, tolerance.millimetres, &mut report.worst_position),
            Quantity::Radius => ("radius", "mm", 1000.0, tolerance.millimetres, &mut report.worst_position),
        };
        let (error, frame) = (track.worst.error * scale, self.bake.fps.frame(track.worst.time));
        report.keys += track.times.len();
        Worst::note(worst, &object.name, frame, error);
        if error <= allowed {
            return;
        }
        let last_time = track.times[track.times.len() - 1].abs().max(track.times[0].abs());
        let why = if track.worst.error <= 1.6 * track.rounding {
            "glTF's 32-bit numbers cannot hold it more closely. Raise the tolerance, or work nearer the origin"
                .to_owned()
        } else if self.options.keys == KeyMode::Frames {
            "Keys on whole frames cannot follow it. Use subframe keys".to_owned()
        } else if f64::from(last_time.next_up() - last_time) > LEAST_GAP * self.bake.fps.seconds(1.0) {
            "glTF's 32-bit times are too coarse this far from zero. Split the shot, or start it at zero".to_owned()
        } else {
            format!("It changes too sharply for keys {LEAST_GAP} frame apart. Soften it there, or raise the frame rate")
        };
        let name = &object.name;
        report.warnings.push(format!(
            "the {what} of \"{name}\" is {error:.3} {unit} off on frame {frame:.2}, over the tolerance of {allowed} {unit}. {why}"
        ));
    }
}

#[derive(Clone, Copy)]
enum Quantity {
    Position,
    Rotation,
    Radius,
}
