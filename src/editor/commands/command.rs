//! Every command. Each needs a row in the command table, and an action in the shell or the viewport.

use crate::edit::curves::{Ease, HandleType};
use crate::edit::generators::Preset;
use crate::edit::import::ImportKind;
use crate::edit::pool_tables::Layout;
use crate::edit::sets::SetKind;
use crate::edit::templates::BodyKind;
use crate::editor::document::{Keymap, Switch, ToolChoice, Verb};
use glam::DVec3;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Command {
    New,
    Open,
    OpenExample(usize),
    OpenRecent(usize),
    Recover,
    Save,
    SaveAs,
    Import(ImportKind),
    Export,
    ExportAgain,
    AddRoll,
    ShowBefore,
    Quit,
    Undo,
    Redo,
    History,
    Rename,
    Delete,
    SelectAll,
    SelectNone,
    UseKeymap(Keymap),
    Add(BodyKind),
    AddPreset(Preset),
    AddSet(SetKind),
    AddReadyMade(crate::edit::Preset),
    AddTable(Layout),
    AddPoint,
    AddLoop,
    AddMarble,
    AddStriker,
    PutDown,
    ConvertToKeys,
    MakeSeparate,
    Freeze,
    FreezeToHere,
    Unfreeze,
    UseTolerance(u32),
    Object(ObjectCommand),
    SlowMotion,
    FitToLength,
    CutHere,
    AddMarker,
    SetKey,
    Time(TimeCommand),
    Play,
    Loop,
    PreviousFrame,
    NextFrame,
    FirstFrame,
    LastFrame,
    RangeStart,
    RangeEnd,
    ClearRange,
    FitAllKeys,
    FrameSelection,
    FrameAll,
    LookThrough,
    Trails,
    Grid,
    Render,
    RenderStill,
    CancelRender,
    StopSearch,
    AddMenu,
    Palette,
    Shortcuts,
    Welcome,
    WelcomeAtStart,
    Viewport(ViewportCommand),
}

/// Those that act on whole objects and sets.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum ObjectCommand {
    Duplicate,
    DuplicateHere,
    Copy,
    Paste,
    PasteHere,
    Parent,
    Unparent,
    Group,
    Spin,
    AimHere,
    Hide,
    Isolate,
    Reveal,
    Lock,
    Invert,
    SelectChildren,
}

/// Those that act on the keys in the dope sheet or the graph editor.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum TimeCommand {
    SelectAllKeys,
    SelectColumn,
    MoveKeys,
    ScaleKeys,
    DuplicateKeys,
    CutKeys,
    CopyKeys,
    PasteKeys,
    DeleteKeys,
    RoundKeys,
    Simplify,
    Snap,
    SetHandles(HandleType),
    SetEase(Ease),
    EaseMenu,
    HandleMenu,
    GraphEditor,
    Normalise,
    FitSelected,
    PreviousKey,
    NextKey,
    RangeAroundKeys,
}

/// Those that the viewport carries out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum ViewportCommand {
    Use(ToolChoice),
    /// Follows the pointer, with no button held, until a click or Enter.
    Begin(Verb),
    LookFrom(Side),
    Toggle(Switch),
    CameraToView,
    FaceCamera,
    Bounce,
    Rubber,
    PinHere,
    FreePins,
}

/// Where the editor's own camera looks from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Side {
    Perspective,
    Top,
    Front,
    Right,
}

impl Side {
    pub const ALL: [Self; 4] = [Self::Perspective, Self::Top, Self::Front, Self::Right];

    pub fn direction(self) -> Option<DVec3> {
        [None, Some(DVec3::Y), Some(DVec3::Z), Some(DVec3::X)][self as usize]
    }
}
