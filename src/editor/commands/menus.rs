//! The menus. Those with titles come from the command table, and those at the pointer pick from it.

use super::command::Command::{self, *};
use super::command::ObjectCommand::{Duplicate, Hide, Lock, Parent, Unparent};
use super::command::TimeCommand::*;
use super::command::ViewportCommand::{Bounce, FaceCamera, FreePins, PinHere, Use};
pub(crate) use super::command_table::{MENU_BAR, TIMELINE_MENUS};
use super::entry::Groups;
use crate::edit::curves::{Ease, HandleType};
use crate::editor::document::ToolChoice;

/// What a right-click offers in the viewport.
pub(crate) const VIEWPORT_MENU: Groups = &[
    &[SetKey, AddPoint, ConvertToKeys, MakeSeparate],
    &[Viewport(PinHere), Viewport(FreePins), Viewport(Use(ToolChoice::Variations))],
    &[Viewport(Use(ToolChoice::Hit)), Viewport(Use(ToolChoice::Route)), Viewport(Use(ToolChoice::Choose))],
    &[Viewport(Bounce), Viewport(FaceCamera)],
    &[FrameSelection, FrameAll, LookThrough],
    &[AddStriker, AddMenu],
    &[Object(Duplicate), Rename, Delete],
];

/// What a right-click offers on a row of the outliner.
pub(crate) const OUTLINER_MENU: Groups = &[
    &[FrameSelection, SetKey, AddPoint, ConvertToKeys, MakeSeparate],
    &[Object(Parent), Object(Unparent), Object(Hide), Object(Lock)],
    &[Object(Duplicate), Rename, Delete],
];

/// What a right-click offers in the dope sheet and the graph editor.
pub(crate) const KEYS_MENU: Groups = &[
    INTERPOLATIONS,
    EASES,
    HANDLES,
    &[Time(CutKeys), Time(CopyKeys), Time(PasteKeys)],
    &[Time(DuplicateKeys), Time(Simplify), Time(DeleteKeys)],
];
/// The same, with no keys selected.
pub(crate) const TIMELINE_MENU: Groups = &[
    &[SetKey, Time(PasteKeys), Time(SelectAllKeys)],
    &[AddMarker, CutHere, SlowMotion, FitToLength],
    &[FreezeToHere, Unfreeze],
    &[RangeStart, RangeEnd, FitAllKeys],
];
pub(crate) const EASE_MENU: Groups = &[INTERPOLATIONS, EASES];
pub(crate) const HANDLE_MENU: Groups = &[HANDLES];

const INTERPOLATIONS: &[Command] =
    &[Time(SetEase(Ease::Smooth)), Time(SetEase(Ease::Linear)), Time(SetEase(Ease::Step))];
const EASES: &[Command] = &[
    Time(SetEase(Ease::In)),
    Time(SetEase(Ease::Out)),
    Time(SetEase(Ease::InAndOut)),
    Time(SetEase(Ease::Anticipate)),
    Time(SetEase(Ease::Overshoot)),
];
const HANDLES: &[Command] = &[
    Time(SetHandles(HandleType::Automatic)),
    Time(SetHandles(HandleType::Aligned)),
    Time(SetHandles(HandleType::Broken)),
    Time(SetHandles(HandleType::Flat)),
];

/// Those of the menu bar, and then the timeline's.
pub(crate) fn menus() -> impl Iterator<Item = &'static (&'static str, Groups)> {
    MENU_BAR.iter().chain(TIMELINE_MENUS)
}

pub(crate) fn menu_named(name: &str) -> Groups {
    menus().find(|menu| menu.0 == name).map_or(&[], |menu| menu.1)
}
