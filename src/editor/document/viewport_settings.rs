//! The viewport's chosen tool and its switches.

use serde::{Deserialize, Serialize};

/// What a drag with the primary button does.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum ToolChoice {
    #[default]
    Move,
    Rotate,
    Draw,
    DrawDominoes,
    DrawWall,
    DrawCopies,
    Variations,
    Route,
    Hit,
    Choose,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Switch {
    Snap,
    WholePath,
    Pivot,
    LocalAxes,
    OnionSkins,
    Thirds,
    Inset,
    Fly,
    Trackpad,
    Backdrop,
}

/// How the viewport is set. What would be a surprise on the next run is not remembered.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct ViewportSettings {
    #[serde(skip)]
    pub tool: ToolChoice,
    #[serde(skip)]
    pub fly: bool,
    pub snap: bool,
    /// Whether a move, a turn or a scaling takes all of an object's motion.
    pub whole_path: bool,
    /// Whether a move takes only the pivot of a set.
    #[serde(skip)]
    pub pivot: bool,
    pub local_axes: bool,
    pub onion_skins: bool,
    pub thirds: bool,
    pub inset: bool,
    pub trackpad: bool,
    /// Whether the editor's own view has the shot's backdrop. Trails are easier to see without it.
    pub backdrop: bool,
}

impl ViewportSettings {
    pub fn switch(&mut self, switch: Switch) -> &mut bool {
        match switch {
            Switch::Snap => &mut self.snap,
            Switch::WholePath => &mut self.whole_path,
            Switch::Pivot => &mut self.pivot,
            Switch::LocalAxes => &mut self.local_axes,
            Switch::OnionSkins => &mut self.onion_skins,
            Switch::Thirds => &mut self.thirds,
            Switch::Inset => &mut self.inset,
            Switch::Fly => &mut self.fly,
            Switch::Trackpad => &mut self.trackpad,
            Switch::Backdrop => &mut self.backdrop,
        }
    }
}
