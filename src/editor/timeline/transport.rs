//! The buttons and fields above the timeline.

use crate::editor::command::Command;
use crate::editor::requests::{Request, Requests, View};
use crate::editor::theme::{color, size};
use crate::editor::widgets::{Icon, Quantity, command_button, number_field, row_in, tool_button};
use crate::shot::Shot;
use eframe::egui::{Align, Rect, Response, RichText, Ui, vec2};

pub(super) fn show(ui: &mut Ui, header: Rect, view: &View, requests: &mut Requests) {
    tool_button(&mut row_in(ui, header, Align::Min), view, requests, Command::SetKey, Icon::Key, "Set Key");

    let left = (header.center().x - 130.0).min(header.right() - 440.0).round();
    let mut middle = row_in(ui, header.with_min_x(left), Align::Min);
    middle.spacing_mut().item_spacing.x = 2.0;
    let play = if view.playback.is_playing() { Icon::Pause } else { Icon::Play };
    for (command, icon) in [
        (Command::FirstFrame, Icon::ToStart),
        (Command::PreviousFrame, Icon::StepBack),
        (Command::Play, play),
        (Command::NextFrame, Icon::StepOn),
        (Command::LastFrame, Icon::ToEnd),
        (Command::Loop, Icon::Loop),
    ] {
        command_button(&mut middle, view, requests, command, icon);
    }
    middle.add_space(size::PADDING);
    let mut frame = view.frame;
    if frame_field(&mut middle, "Current frame", &mut frame, Quantity::FRAME).changed() {
        requests.seek(frame);
    }
    range(&mut row_in(ui, header, Align::Max), view, requests);
}

fn range(ui: &mut Ui, view: &View, requests: &mut Requests) {
    let [first, last] = view.shot.frames;
    let [least, most] = Quantity::FRAME.range;
    for (end, word, bounds) in [(1, "End", [first, most]), (0, "Start", [least, last])] {
        let mut frame = view.shot.frames[end];
        let response =
            frame_field(ui, &format!("Shot {word}"), &mut frame, Quantity::FRAME.within(bounds[0], bounds[1]));
        if response.changed() {
            let edit = Box::new(move |shot: &mut Shot, _: &mut _| shot.frames[end] = frame);
            requests.push(Request::Edit { label: format!("Set {word}"), is_preview: response.dragged(), edit });
        }
        ui.label(RichText::new(word).color(color::MUTED));
        ui.add_space(6.0);
    }
}

fn frame_field(ui: &mut Ui, name: &str, frame: &mut f64, quantity: Quantity) -> Response {
    let (_, rect) = ui.allocate_space(vec2(56.0, size::CONTROL));
    number_field(ui, rect, name, frame, quantity)
}
