//! The one table of commands: each one's menu, label, tip, shortcuts, and when it is available.
//!
//! The rows are also the arms of one `match`, so a command with no row does not compile.

use super::availability::*;
use super::command::Command::{self, *};
use super::command::ObjectCommand::{self, *};
use super::command::Side;
use super::command::TimeCommand::*;
use super::command::ViewportCommand::*;
use super::entry::{CommandEntry, Groups, alt, bare, ctrl, ctrl_alt, ctrl_shift, named, shift};
use crate::edit::curves::{Ease, HandleType};
use crate::edit::generators::Preset;
use crate::edit::import::ImportKind;
use crate::edit::pool_tables::Layout;
use crate::edit::sets::SetKind;
use crate::edit::templates::BodyKind;
use crate::editor::document::{Keymap, Switch, ToolChoice, Verb, subjects};
use crate::examples;
use crate::sim::pool::Rack;
use eframe::egui::{Key, KeyboardShortcut, Modifiers};

/// Makes a constant for each list of menus, and `entry`, from the same rows. Square brackets group a menu's items.
macro_rules! command_table {
    (
        $($list:ident { $($menu:literal { $([ $($name:ident $(($($argument:tt)*))? => $entry:expr,)* ])* })* })*
        _ { $($unlisted:pat => $unlisted_entry:expr,)* }
    ) => {
        $(pub(crate) const $list: &[(&str, Groups)] = &[$(($menu, &[$(&[$($name $(($($argument)*))?),*]),*])),*];)*

        pub(super) fn entry(command: Command) -> CommandEntry {
            match command {
                $($($($($name $(($($argument)*))? => $entry.in_menu($menu),)*)*)*)*
                $($unlisted => $unlisted_entry,)*
            }
        }
    };
}

command_table! {
    MENU_BAR {
        "File" {
            [
                New => named("New").keys(&[ctrl(Key::N)]).while_typing().on_gltf(),
                Open => named("Open…").keys(&[ctrl(Key::O)]).while_typing().on_gltf(),
            ] [
                Recover => named("Recover Unsaved Work…").on_gltf()
                    .tip("Bring back the autosave that a crash left behind"),
            ] [
                Save => named("Save").keys(&[ctrl(Key::S)]).while_typing().on_gltf(),
                SaveAs => named("Save As…").keys(&[ctrl_shift(Key::S)]).while_typing().on_gltf(),
            ] [
                Import(ImportKind::Set) => named("Import Set…").tip("A glTF file as scenery, and as ground to roll on"),
                Import(ImportKind::Model) => named("Import Model…").tip("A glTF file as an object to animate"),
                Import(ImportKind::Motion) => named("Import Path…")
                    .tip("A CSV, .chan or glTF file as the selected object's path"),
                Import(ImportKind::Camera) => named("Import Camera…")
                    .tip("The camera in a .chan or glTF file, with its path, its rotation and its lens"),
            ] [
                Export => named("Export…").keys(&[ctrl(Key::E)]).while_typing().when(has_motion)
                    .tip("Write the animation as glTF or another format, and see its size and error first"),
                ExportAgain => named("Export Again").keys(&[bare(Key::F5), ctrl_shift(Key::E)]).while_typing()
                    .when(has_motion)
                    .tip("Write the last export again, to the same file with the same options"),
            ] [
                Quit => named("Quit").keys(&[ctrl(Key::Q)]).while_typing().on_gltf(),
            ]
        }
        "Edit" {
            [
                Undo => named("Undo").blender(&[ctrl(Key::Z)]).maya(&[ctrl(Key::Z), bare(Key::Z)])
                    .when(|view| view.document.history().next_undo().is_some())
                    .on_gltf_when(|file| file.can_step(-1)),
                Redo => named("Redo").blender(&[ctrl_shift(Key::Z), ctrl(Key::Y)])
                    .maya(&[ctrl(Key::Y), shift(Key::Z), ctrl_shift(Key::Z)])
                    .when(|view| view.document.history().next_redo().is_some())
                    .on_gltf_when(|file| file.can_step(1)),
                History => named("Undo History…").keys(&[ctrl_alt(Key::Z)])
                    .tip("List the edits by name, and go back or forward to any of them"),
            ] [
                SetKey => named("Set Key").blender(&[bare(Key::I), bare(Key::K)]).maya(&[bare(Key::S)])
                    .when(can_set_key)
                    .tip("Insert a keyframe for the selected objects, where they are now"),
                ConvertToKeys => named("Convert to Keys").when(can_convert)
                    .tip("Bake a generated path to keys that can be edited, and keep its spin"),
                MakeSeparate => named("Make Copies Separate").when(has_selected_copies)
                    .tip("Give each copy a row of its own, so that it can be changed alone"),
                Rename => named("Rename").keys(&[bare(Key::F2)]).when(has_selection),
                Delete => named("Delete").blender(&[bare(Key::Delete), bare(Key::Backspace), bare(Key::X)])
                    .maya(&[bare(Key::Delete), bare(Key::Backspace)]).when(has_selection),
            ] [
                Freeze => named("Freeze Take").when(can_freeze)
                    .tip("Store the throws and pool beside the shot, so that no edit changes them"),
                FreezeToHere => named("Freeze to Current Frame").when(can_freeze)
                    .tip("Keep the throws and pool as they are up to the playhead, and simulate on from there"),
                Unfreeze => named("Unfreeze").when(|view| view.shot.frozen.is_some())
                    .tip("Simulate everything afresh. The take's file stays on the disk"),
            ] [
                AddRoll => named("Add Roll").when(|_| false)
                    .on_gltf_when(|file| file.choices.ball.is_some() && matches!(file.analysis.ball, Some(Ok(_)))),
                ShowBefore => named("Show Before Roll").when(|_| false)
                    .on_gltf_when(|file| file.analysis.after.is_some())
                    .ticked(|view| view.gltf().is_some_and(|file| file.shows_before)),
            ] [
                SelectAll => named("Select All").blender(&[bare(Key::A)]).maya(&[ctrl_shift(Key::A)])
                    .when(|view| !view.is_empty()),
                SelectNone => named("Select None").blender(&[alt(Key::A)]).maya(&[alt(Key::D)]).when(has_selection),
            ] [
                UseKeymap(Keymap::Blender) => named("Blender Keymap").on_gltf()
                    .ticked(|view| view.preferences().keymap == Keymap::Blender),
                UseKeymap(Keymap::Maya) => named("Maya Keymap").on_gltf()
                    .ticked(|view| view.preferences().keymap == Keymap::Maya),
            ]
        }
        "Object" {
            [
                Object(Duplicate) => named("Duplicate").blender(&[shift(Key::D)]).maya(&[ctrl(Key::D)]).in_viewport()
                    .when(has_selected_things).tip("Copy the selected objects and sets, with all that they carry"),
                Object(DuplicateHere) => named("Duplicate Here").keys(&[ctrl_shift(Key::D)])
                    .when(has_selected_things).tip("A copy whose motion starts on this frame: one more of those, later"),
                Object(ObjectCommand::Copy) => named("Copy").keys(&[ctrl(Key::C)]).in_viewport().when(has_selected_things)
                    .tip("Keep the selected objects and sets, to paste here or in another shot"),
                Object(Paste) => named("Paste").keys(&[ctrl(Key::V)]).in_viewport(),
                Object(PasteHere) => named("Paste Here").tip("Paste objects so that their motion starts on this frame"),
            ] [
                Object(Parent) => named("Parent").blender(&[ctrl(Key::P)]).maya(&[bare(Key::P)]).in_viewport()
                    .when(can_parent).tip("Make the object that was selected last carry the rest. They stay where they are"),
                Object(Unparent) => named("Unparent").blender(&[alt(Key::P)]).maya(&[shift(Key::P)]).in_viewport()
                    .when(has_selected_child).tip("Free the selection from its parents. It stays where it is"),
                Object(Group) => named("Group").keys(&[ctrl(Key::G)]).when(has_selected_things)
                    .tip("Put the selection under a new null, at its centre"),
                Object(Spin) => named("Spin").when(has_selected_things)
                    .tip("Turn the selection steadily about its own Y. The inspector has its turns a minute"),
                Object(AimHere) => named("Pass the Aim Here").keys(&[ctrl(Key::T)]).when(can_pass_aim)
                    .tip("From this frame, rack the camera's aim to the selected object"),
            ] [
                Object(Hide) => named("Hide").blender(&[bare(Key::H)]).maya(&[ctrl(Key::H)]).when(has_selected_things)
                    .tip("Leave the selection out of the viewport. Exports still have it"),
                Object(Isolate) => named("Hide the Rest").blender(&[shift(Key::H)]).maya(&[alt(Key::H)])
                    .when(has_selected_things),
                Object(Reveal) => named("Show All").blender(&[alt(Key::H)]).maya(&[ctrl_shift(Key::H)]).when(has_hidden),
                Object(Lock) => named("Lock").keys(&[ctrl(Key::L)]).when(has_selected_things)
                    .ticked(|view| view.shot().is_some_and(is_selection_locked))
                    .tip("Keep the selection from being picked in the viewport, moved or deleted"),
            ] [
                Object(Invert) => named("Invert Selection").blender(&[ctrl(Key::I)]).maya(&[ctrl_shift(Key::I)])
                    .when(|view| !view.is_empty()),
                Object(SelectChildren) => named("Select Hierarchy").when(has_selected_object)
                    .tip("Add all that the selected objects carry"),
            ]
        }
        "Add" {
            [
                Add(BodyKind::Ball) => named("Add Ball").tip("A keyed ball that rolls without sliding"),
                Add(BodyKind::Camera) => named("Add Camera")
                    .tip("A camera on a spline, which looks at the selected object"),
                Add(BodyKind::Plane) => named("Add Paper Plane").tip("A paper plane that flies along a spline"),
                Add(BodyKind::Null) => named("Add Null").tip("An empty, to carry other things or to be aimed at"),
            ] [
                AddPreset(Preset::ThrownBall) => named("Add Thrown Ball")
                    .tip("A ball that flies, bounces and rolls to rest"),
                AddPreset(Preset::RestingBall) => named("Add Ball at Rest").tip("A ball that waits to be hit"),
                Import(ImportKind::Pour) => named("Pour Balls into a Picture…")
                    .tip("2,000 balls fill a tank, and settle into a logo or a photograph"),
                AddPreset(Preset::ChaseCamera) => named("Add Chase Camera").when(has_something_to_chase)
                    .tip("A camera that follows the selected object"),
                AddPreset(Preset::OrbitCamera) => named("Add Orbit Camera")
                    .tip("A camera that circles the selected object"),
            ] [
                AddSet(SetKind::Box) => named("Add Box")
                    .tip("A block that balls can roll on, bounce off and fall from"),
                AddSet(SetKind::Ramp) => named("Add Ramp").tip("A slope that balls can roll down"),
                AddSet(SetKind::Stairs) => named("Add Stairs").tip("A flight that balls can bounce down"),
                AddSet(SetKind::Cylinder) => named("Add Cylinder").tip("A post, a peg, or on its side a roller"),
                AddSet(SetKind::Bowl) => named("Add Bowl").tip("A round hollow that balls swing about in"),
                AddSet(SetKind::Cup) => named("Add Cup").tip("Something to land in"),
                AddSet(SetKind::Funnel) => named("Add Funnel").tip("Balls circle it, and drop through its spout"),
                AddSet(SetKind::Track) => named("Add Track")
                    .tip("A channel, rails or a tube through points that you drag"),
                AddSet(SetKind::House) => named("Add House").tip("Scenery to fly between. Balls meet its walls and its roof"),
                AddSet(SetKind::Lathe) => named("Add Lathe").tip("A profile that is turned about the upright"),
                AddSet(SetKind::Extrusion) => named("Add Extrusion").tip("An outline that is raised, with any round holes"),
                AddSet(SetKind::Net) => named("Add Net").tip("It bulges, and stops a ball softly"),
            ] [
                AddTable(Layout::Practice) => named("Add Pool Table")
                    .tip("A table with two balls, and a pot that is called"),
                AddTable(Layout::Racked(Rack::EightBall)) => named("Add 8-Ball Rack")
                    .tip("A pool table, racked, with a break that is ready to play"),
                AddTable(Layout::Racked(Rack::NineBall)) => named("Add 9-Ball Rack")
                    .tip("A pool table, racked, with a break that is ready to play"),
            ] [
                AddPoint => named("Add Spline Point").blender(&[bare(Key::E)]).maya(&[bare(Key::Insert)]).in_viewport()
                    .when(can_add_point)
                    .tip("Insert a point after the selected one"),
                AddLoop => named("Add Loop to Track").when(has_active_track)
                    .tip("Loop the loop after the selected point, or else after the lowest"),
                AddMarble => named("Add Marble to Track").when(has_active_track)
                    .tip("A ball that fits the selected track, let go at its start"),
                AddStriker => named("Add a Ball to Hit It").when(|view| view.active_prop().is_some())
                    .tip("A ball that suits the selected prop, and is on its way to it"),
            ]
        }
        "Tools" {
            [
                Viewport(Use(ToolChoice::Move)) => named("Move Tool").keys(&[bare(Key::W)]).in_viewport()
                    .ticked(|view| view.preferences().viewport.tool == ToolChoice::Move)
                    .tip("Drag arrows to translate the selection. That keys it on this frame"),
                Viewport(Use(ToolChoice::Rotate)) => named("Rotate Tool").blender(&[shift(Key::R)])
                    .maya(&[bare(Key::E)]).in_viewport()
                    .ticked(|view| view.preferences().viewport.tool == ToolChoice::Rotate)
                    .tip("Drag rings to rotate the selection. A ball rolls on from that pose"),
                Viewport(Use(ToolChoice::Draw)) => named("Draw Tool").keys(&[bare(Key::D)]).in_viewport()
                    .ticked(|view| view.preferences().viewport.tool == ToolChoice::Draw)
                    .tip("Sketch a path on the ground, for the selected object or a new ball"),
                Viewport(Use(ToolChoice::DrawDominoes)) => named("Draw Dominoes").in_viewport()
                    .ticked(|view| view.preferences().viewport.tool == ToolChoice::DrawDominoes)
                    .tip("Sketch a line on the ground, and get a run of dominoes along it"),
                Viewport(Use(ToolChoice::DrawWall)) => named("Draw a Wall").in_viewport()
                    .ticked(|view| view.preferences().viewport.tool == ToolChoice::DrawWall)
                    .tip("Sketch a line on the ground, and get a wall along it"),
                Viewport(Use(ToolChoice::DrawCopies)) => named("Draw Where Copies Go").in_viewport().when(has_selected_things)
                    .ticked(|view| view.preferences().viewport.tool == ToolChoice::DrawCopies)
                    .tip("Sketch a line on the ground, and get copies of the selection along it"),
                Viewport(Toggle(Switch::WholePath)) => named("Whole Path").keys(&[shift(Key::W)]).in_viewport()
                    .ticked(|view| view.preferences().viewport.whole_path)
                    .tip("Move, turn and scale all of an object's motion, in place of keying it on this frame"),
                Viewport(Toggle(Switch::Pivot)) => named("Move the Pivot").keys(&[shift(Key::O)]).in_viewport()
                    .when(has_selected_set).ticked(|view| view.preferences().viewport.pivot)
                    .tip("Move the point that a set turns about, and leave the set where it is"),
                Viewport(Toggle(Switch::LocalAxes)) => named("Local Axes").blender(&[bare(Key::Comma)]).in_viewport()
                    .ticked(|view| view.preferences().viewport.local_axes)
                    .tip("Move and turn along the active object's own axes"),
                Viewport(Toggle(Switch::Snap)) => named("Snap to Grid").ticked(|view| view.preferences().viewport.snap)
                    .tip("Move by the grid, rotate by 15° and scale by tenths. Ctrl does the opposite"),
            ] [
                Viewport(Begin(Verb::Move)) => named("Move Selection").keys(&[bare(Key::G)]).in_viewport()
                    .when(|view| !subjects::selected(view, Verb::Move).is_empty())
                    .tip("Grab it with the pointer. X, Y or Z picks an axis, and a number is metres"),
                Viewport(Begin(Verb::Rotate)) => named("Rotate Selection").blender(&[bare(Key::R)]).in_viewport()
                    .when(|view| !subjects::selected(view, Verb::Rotate).is_empty())
                    .tip("Rotate it with the pointer. X, Y or Z picks an axis, and a number is degrees"),
                Viewport(Begin(Verb::Scale)) => named("Scale Selection").blender(&[bare(Key::S)]).maya(&[bare(Key::R)])
                    .in_viewport().when(|view| !subjects::selected(view, Verb::Scale).is_empty())
                    .tip("Resize it with the pointer. Y alone squashes a ball"),
            ] [
                Viewport(PinHere) => named("Pin Here").when(can_pin)
                    .tip("Hold a thrown ball to where it is on this frame, whatever else is changed"),
                Viewport(FreePins) => named("Free All Pins").when(has_selected_pins)
                    .tip("Remove the pins of the selected balls. Their motion stays as it is"),
                Viewport(Use(ToolChoice::Route)) => named("Click a Route").when(|view| view.directed_throw().is_some())
                    .ticked(|view| view.preferences().viewport.tool == ToolChoice::Route)
                    .tip("Click the things that a throw must hit, in order"),
                Viewport(Use(ToolChoice::Hit)) => named("Hit Here").keys(&[bare(Key::J)])
                    .when(|view| view.active_ball().is_some())
                    .ticked(|view| view.preferences().viewport.tool == ToolChoice::Hit)
                    .tip("Click a bat, and then where the ball goes. The bat is keyed to hit it on this frame"),
                Viewport(Use(ToolChoice::Choose)) => named("Make It the One")
                    .when(|view| view.active_ball().is_some_and(|ball| ball.is_thrown_ball()))
                    .ticked(|view| view.preferences().viewport.tool == ToolChoice::Choose)
                    .tip("Click the ball that comes out of a drum or a heap, and the selected ball takes its place"),
                StopSearch => named("Stop the Search").when(|view| view.baker.search_progress().is_some())
                    .tip("Take the nearest that has been found so far"),
                Viewport(Use(ToolChoice::Variations)) => named("Variations").keys(&[bare(Key::V)]).in_viewport()
                    .when(|view| view.varied().is_some())
                    .ticked(|view| view.preferences().viewport.tool == ToolChoice::Variations)
                    .tip("Show a fan of other ways that a throw, a heap or a break could go, and choose one"),
            ] [
                Viewport(Bounce) => named("Bounce Here").keys(&[bare(Key::B)]).when(can_bounce)
                    .tip("Key a hop from the playhead. Use it again where the ball lands, for a lower hop"),
                PutDown => named("Put Down at Rest").when(has_selected_ball)
                    .tip("Replace the ball's path: it waits on the ground here until something hits it"),
                Viewport(Rubber) => named("Squash and Stretch").when(has_selected_ball)
                    .tip("Make the ball rubber, or hard again: it squashes against whatever it hits, and stretches in flight"),
                Viewport(FaceCamera) => named("Face the Camera Here").when(can_pose_ball)
                    .tip("Rotate the ball so that its marking faces the camera on this frame"),
            ]
        }
        "View" {
            [
                FrameSelection => named("Frame Selection").blender(&[bare(Key::F), bare(Key::Period)])
                    .maya(&[bare(Key::F)]).on_gltf()
                    .tip("Zoom to fit what is selected"),
                FrameAll => named("Frame All").blender(&[bare(Key::Home)]).maya(&[bare(Key::A)]).on_gltf()
                    .tip("Zoom to fit everything"),
            ] [
                Viewport(LookFrom(Side::Perspective)) => named("Perspective View").keys(&[bare(Key::Num5)]).on_gltf()
                    .tip("Go back to the view that orbits"),
                Viewport(LookFrom(Side::Top)) => named("Top View").keys(&[bare(Key::Num7)]).on_gltf()
                    .tip("An orthographic view from above"),
                Viewport(LookFrom(Side::Front)) => named("Front View").keys(&[bare(Key::Num1)]).on_gltf()
                    .tip("An orthographic view from +Z"),
                Viewport(LookFrom(Side::Right)) => named("Side View").keys(&[bare(Key::Num3)]).on_gltf()
                    .tip("An orthographic view from +X, the right"),
            ] [
                LookThrough => named("Look Through Camera").keys(&[bare(Key::Num0)]).when(has_camera)
                    .ticked(|view| view.shot().is_some_and(|view| view.through.is_some()))
                    .tip("See what the selected camera, or else the first, sees"),
                Viewport(Toggle(Switch::Fly)) => named("Fly Camera").keys(&[shift(Key::F)]).when(has_baked_camera)
                    .ticked(|view| view.shot().is_some_and(|view| view.is_flying()))
                    .tip("Lock the camera to the view, so that navigating moves it"),
                Viewport(CameraToView) => named("Camera to View").keys(&[ctrl_alt(Key::Num0)])
                    .tip("Put the camera where the view is, or add one there"),
                Viewport(Toggle(Switch::Thirds)) => named("Thirds").ticked(|view| view.preferences().viewport.thirds)
                    .tip("Show composition guides while looking through a camera"),
                Viewport(Toggle(Switch::Inset)) => named("Camera Inset").when(has_baked_camera)
                    .ticked(|view| view.preferences().viewport.inset)
                    .tip("Show the camera's picture in a corner"),
            ] [
                Trails => named("Motion Trails").on_gltf().ticked(|view| view.preferences().trails)
                    .tip("Show each path, with a dot on every frame"),
                Viewport(Toggle(Switch::OnionSkins)) => named("Onion Skins").keys(&[bare(Key::O)])
                    .ticked(|view| view.preferences().viewport.onion_skins)
                    .tip("Show ghosts of the selection before and after the playhead"),
                Viewport(Toggle(Switch::Backdrop)) => named("Backdrop").on_gltf()
                    .ticked(|view| view.preferences().viewport.backdrop)
                    .tip("Work against the shot's backdrop, which a camera always shows"),
                Grid => named("Grid").on_gltf().ticked(|view| view.preferences().grid),
            ] [
                Viewport(Toggle(Switch::Trackpad)) => named("Trackpad Navigation").on_gltf()
                    .ticked(|view| view.preferences().viewport.trackpad)
                    .tip("Orbit with two fingers, where a wheel would zoom"),
            ]
        }
        "Playback" {
            [
                Play => named("Play").blender(&[bare(Key::Space)]).maya(&[alt(Key::V), bare(Key::Space)]).on_gltf(),
                Loop => named("Loop Playback").on_gltf().ticked(|view| view.preferences().looping),
            ] [
                PreviousFrame => named("Previous Frame").blender(&[bare(Key::ArrowLeft)])
                    .maya(&[alt(Key::Comma), bare(Key::ArrowLeft)]).on_gltf(),
                NextFrame => named("Next Frame").blender(&[bare(Key::ArrowRight)])
                    .maya(&[alt(Key::Period), bare(Key::ArrowRight)]).on_gltf(),
            ] [
                Time(PreviousKey) => named("Previous Key").blender(&[bare(Key::ArrowDown)]).maya(&[bare(Key::Comma)])
                    .when(has_motion)
                    .tip("Jump back to a keyframe of the selected objects"),
                Time(NextKey) => named("Next Key").blender(&[bare(Key::ArrowUp)]).maya(&[bare(Key::Period)])
                    .when(has_motion)
                    .tip("Jump on to a keyframe of the selected objects"),
            ] [
                FirstFrame => named("First Frame").blender(&[shift(Key::ArrowLeft)])
                    .maya(&[KeyboardShortcut::new(Modifiers::ALT | Modifiers::SHIFT, Key::V), shift(Key::ArrowLeft)])
                    .on_gltf(),
                LastFrame => named("Last Frame").keys(&[shift(Key::ArrowRight)]).on_gltf(),
            ] [
                SlowMotion => named("Slow Motion Here")
                    .tip("Bullet time: slow the scene from the playhead, with a camera that circles. Or change a slow motion"),
                FitToLength => named("Fit to Length")
                    .tip("Play the shot faster or slower, so that it lasts as long as it must"),
                CutHere => named("Cut to Camera Here").keys(&[ctrl(Key::B)]).when(has_baked_camera)
                    .tip("From this frame on, show the selected camera"),
                AddMarker => named("Add Marker").blender(&[bare(Key::M)]).maya(&[alt(Key::M)]),
            ] [
                RangeStart => named("Start Playback Here").keys(&[ctrl(Key::Home)]).on_gltf()
                    .tip("Start the preview range at the playhead. An export ignores it"),
                RangeEnd => named("End Playback Here").keys(&[ctrl(Key::End)]).on_gltf()
                    .tip("End the preview range at the playhead. An export ignores it"),
                Time(RangeAroundKeys) => named("Play Only the Selection").keys(&[bare(Key::P)]).in_timeline()
                    .when(can_retime)
                    .tip("Set the preview range round the selected keys"),
                ClearRange => named("Play the Whole Shot").keys(&[alt(Key::P)])
                    .when(|view| view.playback.has_range()).on_gltf()
                    .tip("Clear the preview range"),
            ]
        }
        "Render" {
            [
                Render => named("Playblast…").on_gltf().keys(&[ctrl(Key::F12)])
                    .tip("Render the shot to a GIF, an MP4 video or a PNG sequence"),
                RenderStill => named("Render Frame…").on_gltf().keys(&[bare(Key::F12)])
                    .tip("Render this frame to a PNG image"),
            ]
        }
        "Help" {
            [
                Palette => named("Find a Command…").blender(&[bare(Key::F3)])
                    .maya(&[ctrl(Key::F), bare(Key::F3), ctrl(Key::P)]).on_gltf()
                    .tip("Find any command by name"),
                Shortcuts => named("Keyboard Shortcuts").keys(&[bare(Key::F1)]).on_gltf()
                    .tip("List the hotkeys of the Blender and Maya keymaps"),
            ] [
                Welcome => named("Welcome").on_gltf().tip("The examples and recent files"),
            ]
        }
    }
    TIMELINE_MENUS {
        "Keys" {
            [
                Time(SelectAllKeys) => named("Select All Keys").keys_of(entry(SelectAll)).in_timeline()
                    .when(has_motion)
                    .tip("Every key in the dope sheet, or on the curves that the graph shows"),
                Time(SelectColumn) => named("Select Keys on This Frame").keys(&[ctrl(Key::K)]).in_timeline()
                    .when(has_motion)
                    .tip("The keys that the playhead is on"),
            ] [
                Time(MoveKeys) => named("Move Keys").blender(&[bare(Key::G)]).maya(&[bare(Key::W)]).in_timeline()
                    .when(can_retime)
                    .tip("Retime the selected keys with the pointer, or type how many frames"),
                Time(ScaleKeys) => named("Scale Keys").blender(&[bare(Key::S)]).maya(&[bare(Key::R)]).in_timeline()
                    .when(can_retime)
                    .tip("Stretch the timing about the playhead. Type -1 to reverse it"),
                Time(DuplicateKeys) => named("Duplicate Keys").blender(&[shift(Key::D)]).maya(&[ctrl(Key::D)])
                    .in_timeline().when(has_selected_keys)
                    .tip("Copy the selected keys, and move the copies"),
                Time(DeleteKeys) => named("Delete Keys").keys_of(entry(Delete)).in_timeline().when(has_selected_parts)
                    .tip("Remove the selected keys or segments"),
            ] [
                Time(CutKeys) => named("Cut Keys").keys(&[ctrl(Key::X)]).when(has_selected_keys)
                    .tip("Take the selected keys out, to paste elsewhere"),
                Time(CopyKeys) => named("Copy Keys").keys(&[ctrl(Key::C)]).when(has_selected_keys)
                    .tip("Keep the selected keys, to paste at another time or on another object"),
                Time(PasteKeys) => named("Paste Keys").keys(&[ctrl(Key::V)])
                    .tip("Put the copied keys on the selected objects, from the playhead on"),
            ] [
                Time(Snap) => named("Snap to Frames").in_timeline().ticked(|view| view.preferences().snap_to_frames)
                    .tip("Keep keys on whole frames as they move. Ctrl does the opposite"),
                Time(RoundKeys) => named("Round to Whole Frames").keys(&[shift(Key::S)]).in_timeline().when(can_retime)
                    .tip("Move each selected key to its nearest frame"),
            ] [
                FitAllKeys => named("Fit All Keys").keys_of(entry(FrameAll)).in_timeline().on_gltf()
                    .tip("Zoom the timeline to the shot, and any keys outside it"),
                Time(FitSelected) => named("Fit Selected Keys").keys_of(entry(FrameSelection)).in_timeline()
                    .tip("Zoom the timeline to the selection"),
            ]
        }
        "Curves" {
            [
                Time(SetEase(Ease::Smooth)) => named("Smooth").when(has_selected_things)
                    .tip("Interpolate along a spline, which the handles shape"),
                Time(SetEase(Ease::Linear)) => named("Linear").when(has_selected_things)
                    .tip("Interpolate at even speed to the next key"),
                Time(SetEase(Ease::Step)) => named("Step").when(has_selected_things)
                    .tip("Hold constant, and then cut to the next key"),
            ] [
                Time(SetEase(Ease::In)) => named("Ease In").when(can_slope)
                    .tip("Start from rest, and speed up to the next key"),
                Time(SetEase(Ease::Out)) => named("Ease Out").when(can_slope)
                    .tip("Slow down, and come to rest on the next key"),
                Time(SetEase(Ease::InAndOut)) => named("Ease In and Out").when(can_slope)
                    .tip("Start from rest, and come to rest on the next key"),
                Time(SetEase(Ease::Anticipate)) => named("Anticipate").when(can_slope)
                    .tip("Back up a little before setting off"),
                Time(SetEase(Ease::Overshoot)) => named("Overshoot").when(can_slope)
                    .tip("Pass the next key a little, and settle back on it"),
            ] [
                Time(SetHandles(HandleType::Automatic)) => named("Automatic Handles").when(can_slope)
                    .tip("Tangents that follow the neighbouring keys, and never overshoot"),
                Time(SetHandles(HandleType::Aligned)) => named("Aligned Handles").when(can_slope)
                    .tip("Unified tangents, which turn together"),
                Time(SetHandles(HandleType::Broken)) => named("Broken Handles").when(can_slope)
                    .tip("Free tangents, which turn apart to make a corner"),
                Time(SetHandles(HandleType::Flat)) => named("Flat Handles").when(can_slope)
                    .tip("Level tangents, so that the motion stops at the key"),
            ] [
                Time(Simplify) => named("Simplify").when(has_selected_things)
                    .tip("Take out the keys that the curves do not need, to within the tolerance"),
                UseTolerance(1) => named("Fine Tolerance").ticked(|view| view.preferences().key_tolerance == 1)
                    .tip("Simplify and Convert to Keys stay within 0.1 mm"),
                UseTolerance(10) => named("Normal Tolerance").ticked(|view| view.preferences().key_tolerance == 10)
                    .tip("Simplify and Convert to Keys stay within 1 mm"),
                UseTolerance(100) => named("Loose Tolerance").ticked(|view| view.preferences().key_tolerance == 100)
                    .tip("Simplify and Convert to Keys stay within 1 cm"),
            ] [
                Time(EaseMenu) => named("Choose an Ease…").keys(&[bare(Key::T)]).in_timeline().when(has_selected_things)
                    .tip("List the kinds of interpolation at the pointer"),
                Time(HandleMenu) => named("Choose Handles…").keys(&[bare(Key::V)]).in_timeline()
                    .when(has_selected_things)
                    .tip("List the kinds of tangent at the pointer"),
            ] [
                Time(GraphEditor) => named("Graph Editor").keys(&[KeyboardShortcut::new(Modifiers::CTRL, Key::Tab)])
                    .ticked(|view| view.preferences().graph)
                    .tip("Switch between the dope sheet and the curves"),
                Time(Normalise) => named("Normalise Curves").when(|view| view.preferences.graph)
                    .ticked(|view| view.preferences().normalised)
                    .tip("Draw each curve from -1 to 1, to compare those of different sizes"),
            ]
        }
    }
    // The palette lists these under a menu that does not show them.
    PALETTE_ONLY {
        "Add" { [ AddMenu => named("Add…").blender(&[shift(Key::A)]), ] }
    }
    // Submenus and buttons run these. They can have no shortcut.
    _ {
        OpenExample(index) => named(examples::ALL[index].title).in_menu("Open Example").on_gltf(),
        OpenRecent(_) => named("Open Recent").in_menu("Open Recent").on_gltf(),
        Import(ImportKind::Skin | ImportKind::Texture | ImportKind::Logo | ImportKind::Picture) | Add(BodyKind::Model) => named("Import Model…"),
        AddSet(SetKind::File | SetKind::Pieces) => named("Import Set…"),
        AddReadyMade(preset) => named(preset.command()).in_menu("Add"),
        UseTolerance(_) => named("Tolerance"),
        CancelRender => named("Cancel Playblast").on_gltf(),
        WelcomeAtStart => named("Welcome at the Start").on_gltf(),
    }
}
