//! One export in progress: the nodes that it writes, and its report so far. Every format starts from this.

use super::hierarchy::{Hierarchy, LinkErrors, Nesting};
use super::options::ExportOptions;
use super::report::{ErrorTally, Measured, Report, Slide};
use super::tracks::{FittedChannel, FittedValue, Keying};
use crate::bake::{Bake, BakedObject, NodeChannel, NodeKind, SceneNode};
use crate::error::{Error, Result, Setting};
use crate::keying::{self, TrackError, Value};
use crate::names::{same_name, suggest};
use crate::orient::Correction;
use crate::props::Texture;
use std::collections::BTreeMap;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// Writes an export that has been prepared. Only the writer can still fail.
pub(super) type Writing<'a> = Box<dyn FnOnce(&mut dyn Write) -> io::Result<()> + 'a>;

pub(super) struct ExportJob<'a> {
    pub bake: &'a Bake,
    pub options: &'a ExportOptions,
    /// All of the bake's nodes, or only the object that was asked for.
    pub nodes: &'a [SceneNode],
    /// The frame that the file calls time zero.
    pub zero: f64,
    /// Where it is going, unless that is a writer.
    pub path: Option<&'a Path>,
    /// The images that must be written beside it.
    pub pictures: BTreeMap<PathBuf, Arc<Texture>>,
    tally: ErrorTally,
    pub report: Report,
}

impl<'a> ExportJob<'a> {
    pub fn new(bake: &'a Bake, options: &'a ExportOptions) -> Result<Self> {
        let tally = ErrorTally::new(options.keys, options.tolerance, bake.fps)?;
        let nodes = match &options.object {
            None => &bake.nodes[..],
            Some(name) => {
                let found = bake.nodes.iter().find(|node| same_name(&node.name, name) && node.object().is_some());
                std::slice::from_ref(found.ok_or_else(|| {
                    Error::new(format!("no object is named \"{name}\""))
                        .with_remedy(suggest(name, bake.objects().map(BakedObject::name)))
                        .about(Setting::Object)
                })?)
            }
        };
        let objects = || nodes.iter().filter_map(SceneNode::object);
        let slide = |object: &BakedObject| {
            let Correction { metres, radians } = object.roll_notes.correction?;
            Some(Slide { object: object.name.clone(), metres, degrees: radians.to_degrees() })
        };
        let slides = objects().filter_map(slide).collect();
        let (mut launches, warnings) = (bake.launches(), bake.warnings());
        launches.retain(|launch| options.object.as_ref().is_none_or(|name| same_name(name, &launch.object)));
        let report = Report { objects: objects().count(), slides, launches, warnings, ..Report::default() };
        Ok(Self {
            path: None,
            pictures: BTreeMap::new(),
            bake,
            options,
            nodes,
            zero: if options.keep_start { 0.0 } else { bake.frames[0] },
            tally,
            report,
        })
    }

    /// The nodes that are the shot's objects. They come first in the list.
    pub fn objects(&self) -> &'a [SceneNode] {
        &self.nodes[..self.report.objects]
    }

    /// Whether a node is an object, a keyed set or a prop. Those have rows in a CSV and a mark in a glTF, for `diff` to read.
    pub fn is_compared(&self, node: &SceneNode) -> bool {
        let moves = matches!(&node.kind, NodeKind::Scenery(it) if it.carrier.is_some());
        node.object().is_some()
            || (moves && self.bake.null_of_set(&node.name).is_some())
            || self.bake.prop(&node.name).is_some()
    }

    pub fn whole_frames(&self) -> impl Iterator<Item = f64> + use<> {
        keying::whole_frames(self.bake.frames)
    }

    /// Its nodes as trees, for a format that `usually` nests some of them. An object that is written alone has no parent.
    pub fn hierarchy(&self, usually: Nesting) -> Hierarchy<'a> {
        let nesting = match (&self.options.object, self.options.hierarchy) {
            (Some(_), _) => Nesting::None,
            (None, true) => Nesting::All,
            (None, false) => usually,
        };
        Hierarchy::new(self.nodes, nesting, self.bake.frames)
    }

    /// Where the keys of some nodes go, unless there would be too many.
    pub fn keying(&self, hierarchy: &Hierarchy) -> Result<Keying> {
        let keying = Keying::new(self.bake.clock(), self.bake.frames, self.zero, self.options);
        keying.check_count(hierarchy)?;
        Ok(keying)
    }

    /// Fits keys to the channels of each node in turn, and counts them into the report. `write` is given them with the
    /// node's place. What `meanwhile` makes is made while the first keys are placed, and is given to `write` too.
    pub fn write_nodes<T>(
        &mut self,
        hierarchy: &Hierarchy<'a>,
        meanwhile: impl FnOnce(&mut Self) -> Result<T>,
        mut write: impl FnMut(&mut Self, &mut T, usize, &[FittedChannel<'a>]),
    ) -> Result<T> {
        let keying = self.keying(hierarchy)?;
        let mut fitted = keying.each(hierarchy).peekable();
        let mut file = rayon::in_place_scope(|scope| {
            scope.spawn(|_| _ = fitted.peek());
            meanwhile(self)
        })?;
        let mut errors = Vec::new();
        for (place, channels) in fitted.enumerate() {
            errors.push(self.note(&hierarchy.nodes[place], &channels));
            write(self, &mut file, place, &channels);
        }
        for (place, node) in hierarchy.nodes.iter().enumerate() {
            if let Some(world) = hierarchy.world_errors(place, &errors) {
                self.tally.note_child(&mut self.report, &node.name, world);
            }
        }
        Ok(file)
    }

    /// The frame of a key's 32-bit time. One that misses a whole frame only by rounding is on that frame.
    pub fn frame_of_key(&self, time: f32) -> f64 {
        let frame = self.zero + self.bake.fps.frame(f64::from(time));
        let rounding = 1.5 * self.bake.fps.frame(f64::from(time.abs().next_up() - time.abs())) + 1e-9;
        if (frame - frame.round()).abs() <= rounding { frame.round() } else { frame }
    }

    /// Counts a node's keys into the report, and its errors too. A cue is only for show, so it has none.
    fn note(&mut self, node: &SceneNode, channels: &[FittedChannel]) -> LinkErrors {
        let (mut errors, of_shape) = (LinkErrors::default(), Measured::Squash(node.largest_radius()));
        for channel in channels {
            match channel {
                _ if matches!(node.kind, NodeKind::Cue(_)) => self.report.keys += channel.key_count(),
                NodeChannel::Position(it) | NodeChannel::Sag(it) => {
                    errors.metres.extend(self.measure(node, it, Measured::Position));
                }
                NodeChannel::Upright(it) | NodeChannel::Rotation(it) => {
                    errors.radians.extend(self.measure(node, it, Measured::Rotation));
                }
                NodeChannel::Children => errors.inherited = [errors.metres.len(), errors.radians.len()],
                NodeChannel::Squash(it) => _ = self.measure(node, it, of_shape),
                NodeChannel::Rubber(it) => _ = self.measure(node, it, of_shape),
                NodeChannel::Radius(it) => _ = self.measure(node, it, Measured::Radius),
                NodeChannel::FieldOfView(it) => _ = self.measure(node, it, Measured::FieldOfView),
                NodeChannel::Scale(_) | NodeChannel::Visibility(_) => self.report.keys += channel.key_count(),
            }
        }
        errors
    }

    /// Counts one channel into the report. Gives its worst error, if it has keys.
    fn measure<V: Value>(&mut self, node: &SceneNode, value: &FittedValue<V>, what: Measured) -> Option<TrackError> {
        let track = value.track()?;
        self.tally.note(&mut self.report, &node.name, track, what);
        Some(track.worst)
    }
}
