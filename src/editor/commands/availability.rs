//! What commands need of a shot and its selection.

use super::command::{Command, ObjectCommand, TimeCommand, ViewportCommand};
use crate::edit::selection::{Item, Part};
use crate::edit::templates::BodyKind;
use crate::edit::{bounce, keys, pins, points, pose};
use crate::editor::document::{ToolChoice, Verb, View};
use crate::shot::{Channel, Object, Segment, Visible};

/// Whether it has an object, or a set that is keyed.
pub(super) fn has_motion(view: &View) -> bool {
    !view.shot.objects.is_empty()
        || view.shot.sets.iter().any(|set| set.has_motion() || matches!(set.visible, Visible::Keyed(_)))
}

pub(super) fn has_camera(view: &View) -> bool {
    view.shot.objects.iter().any(|object| BodyKind::of(&object.body) == BodyKind::Camera)
}

pub(super) fn has_baked_camera(view: &View) -> bool {
    view.chosen_camera().is_some()
}

pub(super) fn has_something_to_chase(view: &View) -> bool {
    view.shot.objects.iter().any(|object| BodyKind::of(&object.body) != BodyKind::Camera)
}

pub(super) fn has_selection(view: &View) -> bool {
    view.selection.active().is_some()
}

pub(super) fn has_selected_object(view: &View) -> bool {
    view.selected_objects().next().is_some()
}

pub(super) fn has_selected_parts(view: &View) -> bool {
    view.selection.targets().any(|item| item.part != Part::Whole)
}

pub(super) fn has_selected_keys(view: &View) -> bool {
    view.selection.targets().any(|item| matches!(item.part, Part::Key { .. }))
}

pub(super) fn can_retime(view: &View) -> bool {
    view.selection.targets().any(|item| matches!(item.part, Part::Key { .. } | Part::Segment(_)))
}

pub(super) fn has_selected_set(view: &View) -> bool {
    view.selected_sets().next().is_some()
}

/// Keys of spin and poses have no slopes. Quaternion keys have none either, but can become angles, which do.
pub(super) fn can_slope(view: &View) -> bool {
    let channel = |item: &Item| if let Part::Key { channel, .. } = item.part { Some(channel) } else { None };
    let mut picked = view.selection.targets().filter_map(channel).peekable();
    has_selected_things(view)
        && (picked.peek().is_none() || picked.any(|it| it.has_slopes() || it == Channel::Rotation))
}

pub(super) fn can_set_key(view: &View) -> bool {
    view.selected_movers().any(|object| keys::can_set(object, view.frame))
}

pub(super) fn can_convert(view: &View) -> bool {
    view.selected_objects().any(|object| view.generator_of(object).is_some())
        || view.selected_sets().any(|set| set.is_prop())
}

pub(super) fn has_selected_copies(view: &View) -> bool {
    view.shot.all_copies().any(|(name, _)| view.selection.touches(name))
}

fn has_simulation(view: &View) -> bool {
    view.shot.objects.iter().flat_map(|object| &object.path).any(Segment::is_simulated)
        || view.shot.sets.iter().any(|set| set.is_prop())
}

pub(super) fn can_freeze(view: &View) -> bool {
    has_simulation(view) && view.document.file().is_some() && view.bake.is_some()
}

pub(super) fn can_add_point(view: &View) -> bool {
    points::Insertion::find(view.shot, view.selection, view.frame).is_some()
}

pub(super) fn has_selected_ball(view: &View) -> bool {
    any_selected_ball(view, |_| true)
}

pub(super) fn has_active_track(view: &View) -> bool {
    view.selection.active().and_then(|item| view.shot.set(&item.object)).is_some_and(|set| set.shape.track().is_some())
}

pub(super) fn can_bounce(view: &View) -> bool {
    any_selected_ball(view, |ball| bounce::can_bounce(ball, view.frame))
}

pub(super) fn can_pin(view: &View) -> bool {
    view.selected_objects().any(|it| view.bake.and_then(|bake| pins::on_frame(bake, &it.name, view.frame)).is_some())
}

pub(super) fn has_selected_pins(view: &View) -> bool {
    view.selected_objects().any(|object| pins::has_pins(view.shot, &object.name))
}

pub(super) fn can_pose_ball(view: &View) -> bool {
    any_selected_ball(view, pose::can_set)
}

fn any_selected_ball(view: &View, test: impl Fn(&Object) -> bool) -> bool {
    view.selected_objects().any(|object| BodyKind::of(&object.body) == BodyKind::Ball && test(object))
}

pub(super) fn has_selected_things(view: &View) -> bool {
    view.selected_objects().next().is_some() || view.selected_sets().next().is_some()
}

pub(super) fn can_parent(view: &View) -> bool {
    view.active_object().is_some() && view.selected_names().len() > 1
}

pub(super) fn has_selected_child(view: &View) -> bool {
    view.selected_names().iter().any(|name| view.shot.parent_of(name).is_some())
}

pub(super) fn can_pass_aim(view: &View) -> bool {
    view.aim_to_pass().is_some()
}

pub(super) fn has_hidden(view: &View) -> bool {
    view.shot.objects.iter().any(|it| it.hidden) || view.shot.sets.iter().any(|it| it.hidden)
}

pub(super) fn is_selection_locked(view: &View) -> bool {
    view.selection.active().is_some_and(|item| view.is_locked(&item.object))
}

/// What a command that is not available lacks. Advice that names another command belongs in `advice.rs`.
pub(super) fn need(command: Command, view: &View) -> &'static str {
    use {Command::*, ObjectCommand::*, TimeCommand::*, ViewportCommand::*};
    match command {
        Undo | Redo => "a step to take, and there is none",
        ClearRange => "a playback range to clear",
        LookThrough | CutHere | Viewport(Toggle(_)) => "a camera",
        SelectAll | Object(Invert) | Time(PreviousKey | NextKey | SelectAllKeys | SelectColumn) => {
            "something in the shot"
        }
        Object(Reveal) => "something that is hidden",
        Object(Parent) => "the children to be selected, and then their parent",
        Object(AimHere) => "a camera, and another object that is selected",
        Freeze | FreezeToHere if !has_simulation(view) => "something that is thrown, or plays pool",
        Freeze | FreezeToHere if view.bake.is_none() => "a shot that bakes",
        Freeze | FreezeToHere => "the shot to be saved first, as the take is kept beside it",
        Unfreeze => "a frozen take",
        StopSearch => "a search that is under way",
        ExportAgain => "an earlier export",
        Time(MoveKeys | ScaleKeys | DuplicateKeys | CutKeys | CopyKeys | DeleteKeys | RoundKeys | RangeAroundKeys) => {
            "selected keys"
        }
        _ if !has_selection(view) => "something to be selected",
        Viewport(Begin(_)) if is_selection_locked(view) => "something that is not locked",
        Viewport(Begin(Verb::Move)) => "something that a rig, a file or a table does not place",
        Viewport(Begin(Verb::Rotate)) => "a rotation that is keyed by hand, which is a Rule in the inspector",
        Viewport(Begin(Verb::Scale)) => "a ball, a set or several keys",
        Viewport(PinHere) => "something that is on a throw on this frame, after its launch",
        Viewport(FreePins) => "something that has pins",
        Viewport(Use(ToolChoice::Variations)) => "something that is thrown, or a pool table with a shot",
        Viewport(Use(ToolChoice::Route)) => "something that is thrown",
        Viewport(Use(ToolChoice::Hit)) => "a ball",
        Viewport(Use(ToolChoice::Choose)) => "a thrown ball",
        SetKey => "an object that is on keys here",
        Viewport(Bounce) => "a ball that is keyed on and after this frame",
        Object(Duplicate | DuplicateHere | ObjectCommand::Copy) => "an object or a set. A pool table cannot be copied",
        AddPoint => "a spline or a track",
        Object(Unparent) => "something that has a parent",
        _ => "another kind of selection",
    }
}
