//! Where an object is, and the segments that take it there.

use super::key_list::{self, INTERPOLATIONS, Toggle};
use super::{Subject, keys_segment, spline_segment};
use crate::editor::edit::templates::SegmentKind;
use crate::editor::edit::{Channel, keys, place, segment_at};
use crate::editor::selection::Part;
use crate::editor::widgets::{Form, Icon, Quantity};
use crate::shot::{Object, Orient, Segment, SpinKey};
use glam::DVec3;

/// The position at the playhead. Changing it does what the move gizmo would.
pub(super) fn position(form: &mut Form, subject: &mut Subject, object: &mut Object) {
    let frame = subject.view.frame;
    let from = subject.locator.position(frame);
    let mut shown = from.to_array().map(Some);
    shown[1].take_if(|_| subject.locator.is_stuck());
    if form.partial_vector("Position", &mut shown, Quantity::METRES, ["", "Ground", ""]) {
        let to = DVec3::from([0, 1, 2].map(|axis| shown[axis].unwrap_or(from[axis])));
        place::shift(object, Part::Whole, frame, from, to - from);
    }
    let segment = segment_at(object, frame);
    let Some(Segment::Keys(keyed)) = object.path.get(segment) else {
        return form.tip("On this frame, in metres. Changing it moves the whole spline");
    };
    form.tip("On this frame, in metres. Changing it sets a key");
    match key_list::diamond(form, subject, Channel::Position(segment), &keyed.keys) {
        Some(Toggle::Add) => keys::set(object, subject.view.shot.fps, frame, from),
        Some(Toggle::Delete) => keys::delete(object, Channel::Position(segment), &[frame]),
        None => {}
    }
}

pub(super) fn show(form: &mut Form, subject: &mut Subject, object: &mut Object) {
    let (count, rolls) = (object.path.len(), matches!(object.orient_rule(), Orient::Roll(_)));
    let (mut deleted_keys, mut deleted_segment, mut replacement) = (Vec::new(), None, None);
    for (index, segment) in object.path.iter_mut().enumerate() {
        form.group("", index, |form| {
            let mut kind = SegmentKind::of(segment);
            let is_open = form.section(&if count == 1 { "Path".to_owned() } else { format!("Path {}", index + 1) });
            if count > 1 && form.gutter_button(Icon::Cross, &format!("Delete Path {}", index + 1)) {
                deleted_segment = Some(index);
            }
            if !is_open {
                return;
            }
            if form.choice("Motion", &mut kind, &SegmentKind::ALL.map(|kind| (kind, kind.label(), ""))) {
                replacement = Some((index, kind));
            }
            let (deleted, spin) = match segment {
                Segment::Keys(segment) => (keys_segment::show(form, subject, index, segment), &mut segment.spin),
                Segment::Spline(segment) => (spline_segment::show(form, subject, index, segment), &mut segment.spin),
            };
            deleted_keys.extend(deleted);
            if rolls || !spin.is_empty() {
                deleted_keys.extend(spin_keys(form, subject, index, spin));
            }
            form.gap();
        });
    }
    for (channel, frame) in deleted_keys {
        keys::delete(object, channel, &[frame]);
    }
    if let Some((index, kind)) = replacement {
        object.path[index] = kind.retrace(&subject.locator, index);
    }
    if let Some(index) = deleted_segment {
        object.path.remove(index);
        subject.select = Some(Part::Whole);
    }
    append(form, subject, object);
}

fn spin_keys(
    form: &mut Form,
    subject: &mut Subject,
    segment: usize,
    keys: &mut Vec<SpinKey>,
) -> Option<(Channel, f64)> {
    let channel = Channel::Spin(segment);
    form.readout("Spin", if keys.is_empty() { "From the roll" } else { "Keyed" });
    form.tip("Keys of spin replace the roll on this segment, as for a skid");
    let new = |frame| SpinKey { frame, ..SpinKey::default() };
    let deleted = key_list::list(form, subject, channel, keys, new, |form, key| {
        form.vector("Rate", &mut key.value, Quantity::new(" rad/s", 0.05, 2));
        form.tip("In radians per second, about the world's axes");
        form.choice("Curve", &mut key.interpolation, &INTERPOLATIONS);
    });
    deleted.map(|frame| (channel, frame))
}

/// Adds a segment that carries on from the last, to the end of the shot or else for two seconds past it.
fn append(form: &mut Form, subject: &mut Subject, object: &mut Object) {
    let shot = subject.view.shot;
    if let Some(kind) = form.add_buttons("Segment", &SegmentKind::ALL.map(SegmentKind::label)) {
        let start = object.path.last().map_or(shot.frames[0], |last| last.frames()[1].max(last.frames()[0] + 1.0));
        let end = if start < shot.frames[1] { shot.frames[1] } else { start + shot.fps.frame(2.0).ceil() };
        let from = subject.locator.position(start);
        object.path.push(SegmentKind::ALL[kind].segment(
            [start, end],
            from,
            from - subject.locator.position(start - 2.0),
        ));
        subject.requests.seek(start);
        if end > shot.frames[1] {
            subject.last_frame = Some(end);
        }
    }
    form.tip("Adds motion that takes over where the path now ends");
    form.gap();
}
