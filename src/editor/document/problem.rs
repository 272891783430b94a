//! Errors in an animator's terms: by the names that the inspector shows, and not by places in a file.

use crate::error::{Error, PlaceStep};
use crate::shot::{Ground, Object, Shot};

/// Where in the shot an error is, what is wrong and what to do, as in "Ball › Path 2 › Speed: …".
pub(crate) fn describe(error: &Error, shot: &Shot) -> String {
    match names(error.place(), shot).join(" › ") {
        place if place.is_empty() => error.to_string(),
        place => format!("{place}: {}", advice(error)),
    }
}

/// The label of the row at fault in one of an object's segments, or else in the rest of it.
pub(crate) fn row_at_fault(error: &Error, segment: Option<usize>) -> Option<String> {
    let place = error.place();
    let own = place.windows(2).find_map(|steps| match steps {
        [PlaceStep::Field(field), PlaceStep::Index(index)] if field == "path" => Some(*index),
        _ => None,
    });
    let field =
        place.iter().rev().find_map(|step| if let PlaceStep::Field(field) = step { Some(field) } else { None })?;
    // An error about a whole segment marks its first row.
    (own == segment).then(|| if field == "path" { "Motion".to_owned() } else { label(field) })
}

/// The cause and the remedy alone, as sentences.
pub(crate) fn advice(error: &Error) -> String {
    [cause(error)].into_iter().chain(error.remedy().map(sentence)).collect::<Vec<_>>().join(" ")
}

/// The cause alone, as a sentence.
pub(crate) fn cause(error: &Error) -> String {
    // The name of a file keeps its own case.
    let is_word = error.cause().split(' ').next().is_some_and(|first| first.chars().all(char::is_alphabetic));
    if is_word { capitalised(&sentence(error.cause())) } else { sentence(error.cause()) }
}

fn sentence(text: &str) -> String {
    text.to_owned() + if text.ends_with('?') { "" } else { "." }
}

fn names(place: &[PlaceStep], shot: &Shot) -> Vec<String> {
    let (mut names, mut object) = (Vec::new(), None::<&Object>);
    for (depth, step) in place.iter().enumerate() {
        let PlaceStep::Field(field) = step else { continue };
        let index = if let Some(PlaceStep::Index(index)) = place.get(depth + 1) { Some(*index) } else { None };
        names.extend(match (field.as_str(), index) {
            ("objects", Some(index)) => {
                object = shot.objects.get(index);
                object.map(|object| object.name.clone())
            }
            ("sets", Some(index)) => shot.sets.get(index).map(|set| set.name.clone()),
            ("tables", Some(index)) => shot.tables.get(index).map(|table| table.name.clone()),
            ("ground", Some(index)) => object.map(|object| ground(&object.ground, index)),
            ("path", Some(_)) if object.is_some_and(|object| object.path.len() == 1) => Some("Path".to_owned()),
            ("path", Some(index)) if let Some(name) = segment_name(object, index) => Some(name.to_owned()),
            ("path" | "keys" | "points" | "shots" | "pins", Some(index)) => {
                Some(format!("{} {}", capitalised(field.trim_end_matches('s')), index + 1))
            }
            ("route" | "nudges", Some(index)) => Some(format!("{} {}", label(field), index + 1)),
            (_, Some(index)) => Some(format!("{} › Key {}", label(field), index + 1)),
            (_, None) => Some(label(field)),
        });
    }
    names
}

fn segment_name(object: Option<&Object>, index: usize) -> Option<&str> {
    Some(object?.path.get(index)?.name()).filter(|name| !name.is_empty())
}

fn ground(grounds: &[Ground], index: usize) -> String {
    let is_slope = |ground: &&Ground| matches!(ground, Ground::Plane(_));
    match grounds.get(index).filter(is_slope) {
        Some(_) => format!("Slope {}", grounds[..=index].iter().filter(is_slope).count()),
        None => "Ground".to_owned(),
    }
}

/// What the inspector calls a field of the file.
fn label(field: &str) -> String {
    capitalised(match field {
        "ahead" => "Look ahead",
        "amount" => "Roll amount",
        "arrive" => "Arrives on",
        "at" => "Along and Across",
        "ball" => "Strikes",
        "ball_friction" => "Ball grip",
        "ball_restitution" => "Ball bounce",
        "box" | "ramp" | "house" => "Size",
        "clock" => "Go by",
        "cushion_friction" => "Rail grip",
        "cushion_height" => "Rail height",
        "cushion_restitution" => "Rail bounce",
        "fov" => "Field of view",
        "fps" => "Frame rate",
        "in" => "Slope in",
        "number" => "Markings",
        "orient" => "Rotation",
        "out" => "Slope out",
        "pot" => "Pots",
        "restitution" => "Bounce",
        "roll" => "Rolling",
        "rolling_friction" => "Roll friction",
        "slide" => "Sliding",
        "to" => "Target",
        "via" => "By way of",
        same => same,
    })
}

pub(crate) fn capitalised(text: &str) -> String {
    let mut text = text.to_owned();
    text.get_mut(..1).into_iter().for_each(str::make_ascii_uppercase);
    text
}
