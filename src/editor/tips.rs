//! What each command does, for tooltips and for the palette to search.

use super::command::Command::{self, *};
use super::edit::generators::Preset;
use super::edit::sets::SetKind;
use super::edit::tables::Layout;
use super::edit::templates::BodyKind;
use super::import::ImportKind;

impl Command {
    /// Empty where the name says it all.
    pub fn tip(self) -> &'static str {
        match self {
            Export => "Write the animation as glTF or another format, and see its size and error first",
            ExportAgain => "Write the last export again, to the same file with the same options",
            Recover => "Bring back the autosave that a crash left behind",
            History => "List the edits by name, and go back or forward to any of them",
            Add(BodyKind::Ball) => "A keyed ball that rolls without sliding",
            Add(BodyKind::Camera) => "A camera on a spline, which looks at the selected object",
            Add(BodyKind::Plane) => "A paper plane that flies along a spline",
            AddPreset(Preset::ThrownBall) => "A ball that flies, bounces and rolls to rest",
            AddPreset(Preset::ChaseCamera) => "A camera that follows the selected object",
            AddPreset(Preset::OrbitCamera) => "A camera that circles the selected object",
            AddSet(SetKind::Box) => "A block that balls can roll on, bounce off and fall from",
            AddSet(SetKind::Ramp) => "A slope that balls can roll down",
            AddTable(Layout::Practice) => "A table with two balls, and a pot that is called",
            AddTable(Layout::Racked(_)) => "A pool table, racked, with a break that is ready to play",
            Import(ImportKind::Set) => "A glTF file as scenery, and as ground to roll on",
            Import(ImportKind::Model) => "A glTF file as an object to animate",
            Import(ImportKind::Motion) => "A CSV, .chan or glTF file as the selected object's path",
            AddPoint => "Insert a point after the selected one",
            ConvertToKeys => "Bake a generated path to keys that can be edited, and keep its spin",
            SetKey => "Insert a keyframe for the selected objects, where they are now",
            FrameSelection => "Zoom to fit what is selected",
            FrameAll => "Zoom to fit everything",
            LookThrough => "See what the selected camera, or else the first, sees",
            Trails => "Show each path, with a dot on every frame",
            Render => "Render the shot to a GIF, an MP4 video or a PNG sequence",
            RenderStill => "Render this frame to a PNG image",
            Palette => "Find any command by name",
            Shortcuts => "List the hotkeys of the Blender and Maya keymaps",
            Welcome => "The examples and recent files",
            _ => "",
        }
    }
}
