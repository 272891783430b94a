//! The rows that objects, sets and segments share for a parent and a cycle.

use crate::edit::parenting;
use crate::editor::commands::Requests;
use crate::editor::document::View;
use crate::editor::widgets::Form;
use crate::shot::Cycle;

/// A change goes to all that is selected, which stays where it is.
pub(super) fn parent(form: &mut Form, view: &View, requests: &mut Requests, name: &str) {
    const NONE: &str = "None";
    let can_carry = |other: &&str| view.shot.ancestry(other).all(|above| above != name);
    let others = view.shot.objects.iter().map(|object| object.name.as_str()).filter(can_carry);
    let options: Vec<&str> = [NONE].into_iter().chain(others).collect();
    let picked = form.dropdown("Parent", view.shot.parent_of(name).unwrap_or(NONE), &options);
    form.tip("What carries it. A ball passes on its position only");
    if let Some((picked, bake)) = picked.zip(view.bake.cloned()) {
        let (parent, names) = ((picked > 0).then(|| options[picked].to_owned()), view.selected_names());
        let frame = view.own_frame(None, view.playback.frame());
        requests.edit("Parent", move |shot, _| {
            names.iter().for_each(|child| parenting::set_parent(shot, &bake, child, parent.as_deref(), frame));
        });
    }
}

pub(super) fn cycle(form: &mut Form, cycle: &mut Option<Cycle>) {
    let options = [
        (None, "Once", "It stops at its end"),
        (Some(Cycle::Repeat), "Repeat", "It starts again from the same place"),
        (Some(Cycle::Offset), "Offset", "It starts again from where it ended"),
    ];
    form.choice("Cycle", cycle, &options);
}
