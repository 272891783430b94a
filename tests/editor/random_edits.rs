//! Whatever is done can be undone.

use crate::dope_sheet::{drag_with, everything, open};
use crate::driver::{CONTROL, Driver};
use crate::notes::run;
use crate::routes::{open_shot, rally};
use egui::{Event, Key, Modifiers, PointerButton, Pos2, vec2};
use egui_kittest::kittest::Queryable;
use proptest::prelude::Rng;
use proptest::test_runner::{RngAlgorithm, TestRng};

struct Dice(TestRng);

impl Dice {
    fn below(&mut self, count: usize) -> usize {
        self.0.next_u32() as usize % count
    }

    fn pick<T: Copy>(&mut self, things: &[T]) -> T {
        things[self.below(things.len())]
    }

    /// One of the things on screen that have this in their name.
    fn place(&mut self, editor: &Driver, word: &str) -> Option<Pos2> {
        let places: Vec<Pos2> = editor.harness.query_all_by_label_contains(word).map(|it| it.rect().center()).collect();
        (!places.is_empty()).then(|| self.pick(&places))
    }
}

const OBJECT_EDITS: [&str; 13] = [
    "Spin",
    "Duplicate",
    "Duplicate Here",
    "Copy",
    "Paste Here",
    "Parent",
    "Unparent",
    "Group",
    "Pass the Aim Here",
    "Hide",
    "Hide the Rest",
    "Show All",
    "Lock",
];
const SHOT_EDITS: [&str; 7] =
    ["Move the Pivot", "Cut to Camera Here", "Add Marker", "Add Null", "Simplify", "Squash and Stretch", "Whole Path"];

fn retime_the_shot(editor: &mut Driver, dice: &mut Dice) {
    let command = dice.pick(&["Slow Motion Here", "Slow Motion Here", "Fit to Length"]);
    run(editor, command);
    editor.fill("Length", dice.pick(&["1", "30", "90", "200"]));
    if command == "Slow Motion Here" {
        editor.fill("Speed", dice.pick(&["0", "3", "50"]));
        if dice.below(2) == 0 && editor.offers("Camera") {
            editor.click("Camera");
        }
    }
    editor.press(Key::Enter);
}

fn do_something(editor: &mut Driver, dice: &mut Dice) {
    let word = dice.pick(&[" key ", " key ", " key ", " segment ", " handle ", "Curves of"]);
    let place = dice.place(editor, word).unwrap_or(editor.place("Frames of the shot"));
    let by = vec2(dice.below(300) as f32 - 150.0, dice.below(80) as f32 - 40.0);
    let modifiers = dice.pick(&[Modifiers::NONE, Modifiers::NONE, Modifiers::SHIFT, Modifiers::ALT]);
    match dice.below(17) {
        0..=3 => drag_with(editor, modifiers, PointerButton::Primary, place, by),
        4 | 5 => {
            editor.click_at(place, modifiers);
            editor.menu("Keys", dice.pick(&["Move Keys", "Scale Keys", "Duplicate Keys"]));
            editor.enter(dice.pick(&["3", "-7", "0.5", "-1", "0", "40"]));
        }
        6 => {
            editor.click_at(place, modifiers);
            editor.menu("Curves", dice.pick(&["Step", "Ease In", "Overshoot", "Broken Handles", "Automatic Handles"]));
        }
        7 => {
            editor.click_at(place, modifiers);
            editor.harness.event(dice.pick(&[&Event::Copy, &Event::Cut]).clone());
            editor.click_at(editor.place("Frames of the shot") + vec2(by.x, 0.0), Modifiers::NONE);
            editor.harness.event(Event::Paste("keys".into()));
        }
        8 => editor.press(dice.pick(&[Key::I, Key::A, Key::Delete, Key::ArrowUp])),
        9 => editor.menu("Add", dice.pick(&["Add Ball", "Add Thrown Ball", "Add Orbit Camera", "Add Box"])),
        10 => editor.menu("Edit", dice.pick(&["Convert to Keys", "Delete", "Set Key"])),
        11..=13 => {
            let row = dice.pick(&[
                "Select Plane",
                "Select Camera",
                "Select Chaser",
                "Select Grower",
                "Select Ball",
                "Select Box",
            ]);
            editor.click_at(dice.place(editor, row).unwrap_or(place), modifiers);
            let edit = dice.pick(&OBJECT_EDITS);
            editor.menu("Object", edit);
            if edit == "Duplicate" && dice.below(2) == 0 {
                editor.enter("2");
            }
        }
        14 if dice.below(3) == 0 => retime_the_shot(editor, dice),
        14 => run(editor, dice.pick(&SHOT_EDITS)),
        15 => {
            let switch = dice.pick(&["Visible", "Key Visible", "Shake", "Loop"]);
            editor.offers(switch).then(|| editor.click(switch));
        }
        _ => editor.click(dice.pick(&["Graph", "Dope Sheet", "Snap to Frames"])),
    }
    // A menu stays open if its item was greyed out.
    editor.press(Key::Escape);
}

fn direct_something(editor: &mut Driver, dice: &mut Dice) {
    let word = dice.pick(&[" hit ", " hit ", "Ball impact on", "Ball bounce", "Ball apex", "Ball rest", "Marker Beat"]);
    let place = dice.place(editor, word).unwrap_or(editor.place("Frames of the shot"));
    let by = vec2(dice.below(120) as f32 - 60.0, dice.below(60) as f32 - 30.0);
    match dice.below(10) {
        0..=5 => {
            let modifiers = dice.pick(&[Modifiers::NONE, Modifiers::NONE, Modifiers::SHIFT]);
            drag_with(editor, modifiers, PointerButton::Primary, place, by);
            let offer = dice.pick(&["Allow Nudges", "Change the Route"]);
            editor.offers(offer).then(|| editor.click(offer));
        }
        6 => {
            editor.click_at(editor.place("Frames of the shot") + vec2(5.0 * by.x, 0.0), Modifiers::NONE);
            [Key::J, Key::Enter].into_iter().for_each(|key| editor.press(key));
            editor.click_at(editor.place("Point of view") + vec2(350.0, 600.0) + by, Modifiers::NONE);
        }
        7 => {
            let button = dice.pick(&["Free the Route", "Key the Bat Again", "Let Go of the Bat"]);
            editor.offers(button).then(|| editor.click(button));
        }
        8 => editor.click_at(place, Modifiers::NONE),
        _ => do_something(editor, dice),
    }
    editor.press(Key::Escape);
    editor.offers("Select Ball").then(|| editor.click("Select Ball"));
}

fn assert_undone_and_redone(start: fn() -> Driver, turns: usize, turn: fn(&mut Driver, &mut Dice)) {
    for seed in 1..=3 {
        let (mut editor, mut dice) = (start(), Dice(TestRng::from_seed(RngAlgorithm::ChaCha, &[seed; 32])));
        let mut shots = vec![editor.shot()];
        for _ in 0..turns {
            turn(&mut editor, &mut dice);
            shots.push(editor.shot());
        }
        shots.dedup();
        assert!(shots.len() > 12, "seed {seed} made only {} edits", shots.len() - 1);
        for (modifiers, ends_on) in [(CONTROL, shots.first()), (CONTROL | Modifiers::SHIFT, shots.last())] {
            // No turn makes more than two edits.
            (0..2 * turns).for_each(|_| editor.harness.key_press_modifiers(modifiers, Key::Z));
            editor.settle();
            assert_eq!(Some(&editor.shot()), ends_on, "seed {seed}");
        }
    }
}

#[test]
fn random_edits_are_all_undone_and_all_redone() {
    assert_undone_and_redone(|| open(everything()), 60, do_something);
}

#[test]
fn random_drags_of_pins_and_hits_are_all_undone_and_all_redone() {
    assert_undone_and_redone(|| open_shot(&rally().shot()), 40, direct_something);
}
