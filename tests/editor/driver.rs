//! A user's hands and eyes.

use crate::host::{Host, host};
use egui::{Event, Key, Modifiers, PointerButton, Pos2, Rect, Vec2, vec2};
use egui_kittest::Harness;
use egui_kittest::kittest::Queryable;
use serde_json::Value;
use std::path::Path;
use trundle::editor::Editor;

pub const CONTROL: Modifiers = Modifiers::COMMAND;

pub struct Driver {
    pub harness: Host,
    /// Where its shot is, if that must stay on the disk while it is open.
    pub _folder: Option<tempfile::TempDir>,
}

impl Driver {
    /// On a file, or else on the first example. The window is tall enough to show the whole inspector.
    pub fn open(file: Option<&Path>) -> Self {
        Self::start(file, None, false)
    }

    /// On a shot, which stays on the disk for as long as it is open.
    pub fn on_shot(shot: &Value) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let file = folder.path().join("shot.trundle.json");
        std::fs::write(&file, shot.to_string()).unwrap();
        Self { _folder: Some(folder), ..Self::open(Some(&file)) }
    }

    /// As a user would start it, whose preferences and autosaves are in the folder `profile`.
    pub fn with_profile(file: Option<&Path>, profile: &Path) -> Self {
        Self::start(file, Some(profile), false)
    }

    /// The editor's own words must not depend on a machine's fonts.
    /// Without those, a glyph that it lacks fails the test.
    pub fn start(file: Option<&Path>, profile: Option<&Path>, has_system_fonts: bool) -> Self {
        let builder = Harness::builder().with_size(vec2(1280.0, 1400.0)).with_step_dt(0.05);
        let mut driver = Self { harness: host(builder, file, profile), _folder: None };
        if !has_system_fonts {
            driver.harness.ctx.set_font_providers(Vec::new());
        }
        driver.settle();
        driver
    }

    pub fn editor(&self) -> &Editor {
        self.harness.state().as_ref().unwrap()
    }

    pub fn editor_mut(&mut self) -> &mut Editor {
        self.harness.state_mut().as_mut().unwrap()
    }

    /// On a new shot, after pressing each of `buttons`.
    pub fn new_shot(buttons: &[&str]) -> Self {
        let mut driver = Self::open(None);
        driver.menu("File", "New");
        buttons.iter().for_each(|button| driver.click(button));
        driver
    }

    pub fn settle(&mut self) {
        for _ in 0..3 {
            self.harness.step();
            self.editor_mut().finish_background_work();
        }
        self.harness.check_accessibility();
    }

    pub fn shot(&self) -> Value {
        serde_json::from_str(&self.editor().shot().to_json()).unwrap()
    }

    pub fn object(&self, index: usize) -> Value {
        self.shot()["objects"][index].clone()
    }

    /// One field of each key of the first object's first segment.
    pub fn keys(&self, field: &str) -> Value {
        self.object(0)["path"][0]["keys"].as_array().unwrap().iter().map(|key| key[field].clone()).collect()
    }

    pub fn frame(&self) -> f64 {
        self.editor().frame()
    }

    pub fn sees(&self, text: &str) -> bool {
        self.harness.query_all_by_label_contains(text).next().is_some()
    }

    /// Whether something has exactly this name.
    pub fn offers(&self, label: &str) -> bool {
        self.harness.query_all_by_label(label).next().is_some()
    }

    /// What the last list with this name has chosen.
    #[track_caller]
    pub fn chosen(&self, label: &str) -> String {
        self.harness.get_all_by_role_and_label(egui::accesskit::Role::ComboBox, label).last().unwrap().value().unwrap()
    }

    /// Of several things with one name, the last is the one on top: a menu's or a dialog's.
    #[track_caller]
    pub fn rect(&self, label: &str) -> Rect {
        self.harness.get_all_by_label(label).last().unwrap().rect()
    }

    #[track_caller]
    pub fn place(&self, label: &str) -> Pos2 {
        self.rect(label).center()
    }

    #[track_caller]
    pub fn click(&mut self, label: &str) {
        self.click_at(self.place(label), Modifiers::NONE);
    }

    pub fn click_at(&mut self, pos: Pos2, modifiers: Modifiers) {
        // A pause, so that it is not the second half of a double click.
        self.harness.hover_at(pos);
        self.harness.run_steps(4);
        for pressed in [true, false] {
            let event = Event::PointerButton { pos, button: PointerButton::Primary, pressed, modifiers };
            self.harness.event_modifiers(event, modifiers);
        }
        self.settle();
    }

    #[track_caller]
    pub fn menu(&mut self, menu: &str, item: &str) {
        self.click(menu);
        self.click(item);
    }

    pub fn press(&mut self, key: Key) {
        self.press_with(Modifiers::NONE, key);
    }

    pub fn press_with(&mut self, modifiers: Modifiers, key: Key) {
        self.harness.key_press_modifiers(modifiers, key);
        self.settle();
    }

    /// Types into whatever has the keyboard, and presses Enter.
    pub fn enter(&mut self, text: &str) {
        self.harness.event(Event::Text(text.to_owned()));
        self.press(Key::Enter);
    }

    /// Presses keys so fast that they all arrive on one frame, and waits for them to take effect.
    pub fn rattle_off(&mut self, keys: &[Key]) {
        for &key in keys {
            let event =
                |pressed| Event::Key { key, physical_key: None, pressed, repeat: false, modifiers: Modifiers::NONE };
            let text = (key.name().len() == 1).then(|| Event::Text(key.name().to_lowercase()));
            self.harness.input_mut().events.extend([Some(event(true)), text, Some(event(false))].into_iter().flatten());
        }
        keys.iter().for_each(|_| self.settle());
    }

    /// Replaces what a field holds.
    #[track_caller]
    pub fn fill(&mut self, label: &str, text: &str) {
        self.click(label);
        self.press_with(CONTROL, Key::A);
        self.enter(text);
    }

    /// Presses at `from` and moves by `by`, and does not let go.
    pub fn hold(&mut self, from: Pos2, by: Vec2) {
        self.harness.hover_at(from);
        self.settle();
        self.harness.drag_at(from);
        for step in 1..=4 {
            self.harness.hover_at(from + by * step as f32 / 4.0);
            self.settle();
        }
    }

    pub fn release(&mut self, at: Pos2) {
        self.harness.drop_at(at);
        self.settle();
    }

    pub fn drag(&mut self, from: Pos2, by: Vec2) {
        self.hold(from, by);
        self.release(from + by);
    }
}

/// Every number in a value, in order, so that 1 and 1.0 compare as equal.
pub fn numbers(value: &Value) -> Vec<f64> {
    match value {
        Value::Array(items) => items.iter().flat_map(numbers).collect(),
        other => other.as_f64().into_iter().collect(),
    }
}
