//! What the table says of a command, as menus, the palette and the keymap ask for it.

use super::availability::need;
use super::command::Command::{self, OpenExample, OpenRecent, Play, Redo, Undo};
use super::command_table::{MENU_BAR, PALETTE_ONLY, TIMELINE_MENUS, entry};
use super::entry::Area;
use crate::editor::document::{DocumentView, Keymap, file_name};
use crate::examples;
use eframe::egui::{Context, KeyboardShortcut};

impl Command {
    /// Those that the palette finds and that can have shortcuts, in the order of the menus.
    pub fn all() -> impl Iterator<Item = Self> {
        let menus = MENU_BAR.iter().chain(TIMELINE_MENUS).chain(PALETTE_ONLY);
        menus.flat_map(|(_, groups)| groups.iter().copied().flatten().copied())
    }

    /// Those that add presets: the props, or else the rest.
    pub fn ready_made(are_props: bool) -> impl Iterator<Item = Self> {
        let all = crate::edit::Preset::ALL.into_iter();
        all.filter(move |preset| preset.is_prop() == are_props).map(Self::AddReadyMade)
    }

    pub fn examples() -> impl Iterator<Item = Self> {
        (0..examples::ALL.len()).map(OpenExample)
    }

    pub fn recent_files(view: &DocumentView) -> impl Iterator<Item = Self> + use<> {
        (0..view.preferences().recent.len()).map(OpenRecent)
    }

    pub fn menu(self) -> &'static str {
        entry(self).menu
    }

    pub fn label(self) -> &'static str {
        entry(self).label
    }

    /// The label as things stand, such as "Undo Move Ball".
    pub fn label_in(self, view: &DocumentView) -> String {
        let history = view.shot().map(|view| view.document.history());
        match (self, history.and_then(|it| it.next_undo()), history.and_then(|it| it.next_redo())) {
            (Undo, Some(step), _) | (Redo, _, Some(step)) => format!("{} {step}", self.label()),
            (OpenRecent(index), ..) => view.preferences().recent.get(index).map(|it| file_name(it)).unwrap_or_default(),
            (Play, ..) if view.playback().is_playing() => "Pause".to_owned(),
            _ => self.label().to_owned(),
        }
    }

    /// Empty where the label says it all.
    pub fn tip(self) -> &'static str {
        entry(self).tip
    }

    /// The first is the one that menus show.
    pub fn shortcuts(self, keymap: Keymap) -> Vec<KeyboardShortcut> {
        match keymap {
            Keymap::Blender => entry(self).blender,
            Keymap::Maya => entry(self).maya,
        }
    }

    pub fn shortcut_text(self, ctx: &Context, keymap: Keymap) -> String {
        self.shortcuts(keymap).first().map(|shortcut| ctx.format_shortcut(shortcut)).unwrap_or_default()
    }

    /// The one panel in which its shortcuts work. There they win over those that work everywhere.
    pub fn area(self) -> Option<Area> {
        entry(self).area
    }

    pub fn is_enabled(self, view: &DocumentView) -> bool {
        match view {
            DocumentView::Shot(view) => (entry(self).is_available_on_shot)(view),
            DocumentView::Gltf(view) => (entry(self).is_available_on_gltf)(view.file),
        }
    }

    /// Why its shortcut has done nothing.
    pub fn refusal(self, view: &DocumentView) -> String {
        let need = view.shot().map_or("a shot, and a glTF file is open", |view| need(self, view));
        let way_round = view.shot().map(|view| self.way_round(view)).unwrap_or_default();
        format!("{} needs {need}.{way_round}", self.label().trim_end_matches('…'))
    }

    /// Whether it is a switch that is on.
    pub fn is_on(self, view: &DocumentView) -> bool {
        (entry(self).is_on)(view)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn pairs() -> impl Iterator<Item = (Command, Command)> {
        Command::all().enumerate().flat_map(|(index, one)| Command::all().take(index).map(move |other| (one, other)))
    }

    #[test]
    fn no_two_commands_share_a_label() {
        pairs().for_each(|(one, other)| assert_ne!(one.label(), other.label()));
    }

    #[test]
    fn no_two_commands_share_a_shortcut_in_one_panel() {
        for (one, other) in pairs().filter(|(one, other)| one.area() == other.area()) {
            for keymap in Keymap::ALL {
                let clash = one.shortcuts(keymap).into_iter().find(|keys| other.shortcuts(keymap).contains(keys));
                assert_eq!(clash, None, "in {keymap:?}, {one:?} clashes with {other:?}");
            }
        }
    }
}
