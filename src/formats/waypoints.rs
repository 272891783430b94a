//! A path as rows of a table: a tracker's output, a spreadsheet, or an earlier bake.

use super::csv::unescape;
use super::table::Table;
use crate::error::{Error, Result};
use glam::DVec3;
use std::path::Path;

/// One row of a path. It has a frame, a time, or both.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Waypoint {
    pub frame: Option<f64>,
    /// In seconds.
    pub time: Option<f64>,
    /// In the file's own unit.
    pub position: DVec3,
    pub line: usize,
}

/// The paths in one file.
#[derive(Debug)]
pub(crate) struct Waypoints {
    /// The rows of each object, by its name. That is empty where the file names none.
    pub objects: Vec<(String, Vec<Waypoint>)>,
    /// For each axis, the metres in the unit that its heading names, or else 1.
    pub unit: Result<DVec3>,
}

const LENGTHS: [(&[&str], f64); 6] = [
    (&["m", "metre", "metres", "meter", "meters"], 1.0),
    (&["mm", "millimetres", "millimeters"], 0.001),
    (&["cm", "centimetres", "centimeters"], 0.01),
    (&["km"], 1000.0),
    (&["in", "inch", "inches"], 0.0254),
    (&["ft", "foot", "feet"], 0.3048),
];
const DURATIONS: [(&[&str], f64); 3] =
    [(&["s", "sec", "secs", "seconds"], 1.0), (&["ms", "msec", "milliseconds"], 0.001), (&["min", "minutes"], 60.0)];
const FRAME: [&str; 7] = ["frame", "frames", "frameno", "framenumber", "framenum", "frameindex", "frameid"];
const TIME: [&str; 4] = ["time", "t", "seconds", "timestamp"];

/// Each name, alone and followed by each unit.
fn with_units(names: impl IntoIterator<Item = String>, units: &[(&[&str], f64)]) -> Vec<String> {
    let endings = || [""].iter().chain(units.iter().flat_map(|(words, _)| *words));
    names.into_iter().flat_map(|name| endings().map(move |ending| format!("{name}{ending}"))).collect()
}

fn axis_names(axis: char) -> Vec<String> {
    let words = ["", "t", "p", "pos", "position", "loc", "location", "translate", "translation"];
    with_units(words.iter().flat_map(|word| [format!("{word}{axis}"), format!("{axis}{word}")]), &LENGTHS)
}

/// The factor of the unit that ends a heading, as in `X (mm)` or `x_mm`. `None` if brackets hold an unknown one.
fn unit(heading: &str, units: &[(&[&str], f64)]) -> Option<f64> {
    let heading = heading.to_lowercase();
    let last = heading.split(|letter: char| !letter.is_alphanumeric()).rfind(|word| !word.is_empty())?;
    let known = units.iter().find(|(words, _)| words.contains(&last)).map(|(_, factor)| *factor);
    known.or((!heading.contains(['(', '['])).then_some(1.0))
}

fn as_strs(names: &[String]) -> Vec<&str> {
    names.iter().map(String::as_str).collect()
}

pub(crate) fn read(path: &Path) -> Result<Waypoints> {
    let (axes, times) = (['x', 'y', 'z'].map(axis_names), with_units(TIME.map(str::to_owned), &DURATIONS));
    let (axes, times) = (axes.each_ref().map(|names| as_strs(names)), as_strs(&times));
    let table = Table::open(path, &[&[&FRAME[..], &times].concat(), &axes[0], &axes[1], &axes[2]])?;
    let (frame, time) = (table.column(&FRAME)?, table.column(&times)?);
    let mut columns: Vec<usize> =
        axes.iter().filter_map(|names| table.column(names).transpose()).collect::<Result<_>>()?;
    let unknown =
        |column: usize| Error::new(format!("the unit of column \"{:.60}\" is not known", table.heading(column)));
    let metres = |column: &usize| {
        unit(table.heading(*column), &LENGTHS)
            .ok_or_else(|| unknown(*column).with_remedy("Give the segment a \"scale\": the metres in that unit"))
    };
    let metres = columns.iter().map(metres).collect::<Result<Vec<f64>>>().map(|all| DVec3::from_slice(&all));
    // Where frames are given, times that cannot be read are not needed.
    let seconds = time.and_then(|column| unit(table.heading(column), &DURATIONS));
    if let (None, Some(column), None) = (frame, time, seconds) {
        return Err(unknown(column).with_remedy("Give times in seconds or milliseconds"));
    }
    let name = table.column(&["object"])?;
    let mut read = |time: Option<(usize, f64)>| {
        columns.truncate(3);
        columns.extend(frame.into_iter().chain(time.map(|(column, _)| column)));
        let mut objects: Vec<(String, Vec<Waypoint>)> = Vec::new();
        table.read(&columns, |line, record, values| {
            let name = unescape(name.and_then(|column| record.get(column)).unwrap_or_default().trim());
            let place = objects.iter().rposition(|(known, _)| known == name).unwrap_or(objects.len());
            if place == MOST_OBJECTS {
                return Err(Error::new(format!("it names more than the limit of {MOST_OBJECTS} objects")));
            } else if place == objects.len() {
                objects.push((name.to_owned(), Vec::new()));
            }
            let (frame, time) = (frame.map(|_| values[3]), time.map(|(_, unit)| values[values.len() - 1] * unit));
            objects[place].1.push(Waypoint { frame, time, position: DVec3::from_slice(values), line });
            Ok(())
        })?;
        Ok(objects)
    };
    let objects = match read(time.zip(seconds)) {
        Err(_) if frame.is_some() && seconds.is_some() => read(None),
        objects => objects,
    };
    Ok(Waypoints { objects: objects?, unit: metres })
}

const MOST_OBJECTS: usize = 10_000;
