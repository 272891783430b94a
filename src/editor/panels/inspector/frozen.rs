//! The shot's frozen take, and a reminder of it on each object that it holds.

use super::linked::link;
use crate::editor::commands::{Command, Requests};
use crate::editor::document::View;
use crate::editor::widgets::{Form, Icon};
use crate::shot::FileUse;

pub(super) fn show(form: &mut Form, view: &View, requests: &mut Requests) {
    let Some(file) = view.shot.frozen.as_ref().filter(|_| form.section("Frozen Take")) else { return };
    link(form, view, requests, file, FileUse::Take);
    if let Some(until) = view.bake.and_then(|bake| bake.frozen_until()) {
        form.note(&format!("Throws and pool are frozen up to frame {until}."));
    }
    if form.button(Icon::Lock, Command::Unfreeze.label()) {
        requests.run(Command::Unfreeze);
    }
    form.gap();
}

pub(super) fn remind(form: &mut Form, view: &View, object: &str) {
    if let Some(until) = view.bake.filter(|bake| bake.is_frozen(object)).and_then(|bake| bake.frozen_until()) {
        form.note(&format!("Its motion is frozen up to frame {until}. Edits change only what comes after."));
    }
}
