//! What a set, a part of one, an object or the floor is like to hit and to roll on.

use crate::editor::widgets::{Form, Quantity};
use crate::shot::Surface;

const PRESETS: [(Surface, &str); 5] = [
    (Surface::PLAIN, "Plain"),
    (Surface::ICE, "Ice"),
    (Surface::SAND, "Sand"),
    (Surface::DEAD_WALL, "Dead wall"),
    (Surface::BUMPER, "Bumper"),
];

/// `owner` goes before the name of each row, to tell it from a throw's own bounce and from other surfaces.
pub(super) fn show(form: &mut Form, owner: &str, surface: &mut Surface) {
    form.group(owner, 0, |form| {
        let current = PRESETS.iter().find(|(preset, _)| preset == surface).map_or("Custom", |(_, label)| label);
        if let Some(picked) = form.dropdown("Preset", current, &PRESETS.map(|(_, label)| label)) {
            *surface = PRESETS[picked].0;
        }
        form.tip("What it is like for a thrown ball that hits it or rolls on it");
        let factor = Quantity::new(" ×", 0.01, 3).within(*Surface::FACTORS.start(), *Surface::FACTORS.end());
        form.number("Bounce", &mut surface.bounce, factor);
        form.tip("Multiplies the Bounce of a ball that hits it. At 0 nothing bounces off it");
        form.number("Grip", &mut surface.grip, factor);
        form.tip("Multiplies the ball's Friction. At 0 a skid never becomes a roll");
        form.number("Brake", &mut surface.brake, factor);
        form.tip("Multiplies the ball's Roll friction. With more, it stops sooner");
        form.number("Kick", &mut surface.kick, Quantity::SPEED.within(*Surface::KICKS.start(), *Surface::KICKS.end()));
        form.tip("The speed that it adds to each bounce, as a pinball bumper does");
    });
}
