//! The small panel that goes with the Variations tool.

use super::tool::ToolInput;
use crate::editor::document::{Fan, Sieve};
use crate::editor::widgets::theme::{color, size};
use crate::editor::widgets::{Form, Icon, Quantity};
use eframe::egui::{Align2, Area, Frame, Id, Margin, Ui, vec2};

const WIDTH: f32 = 268.0;

/// What the user has chosen, in the panel and with the pointer.
pub(super) struct Choices {
    /// In percent.
    pub spread: f64,
    /// Whether the next region is one to end in, and not one to pass through.
    pub is_end: bool,
    pub sieve: Sieve,
    /// The number of the variation that the arrows have stepped to.
    pub stepped: Option<usize>,
}

impl Default for Choices {
    fn default() -> Self {
        Self { spread: 5.0, is_end: true, sieve: Sieve::default(), stepped: None }
    }
}

impl Choices {
    pub fn for_next_time(&self) -> Self {
        Self { spread: self.spread, is_end: self.is_end, ..Self::default() }
    }
}

/// What the panel's buttons ask for.
#[derive(Default)]
pub(super) struct Asked {
    /// The place of a region among the others.
    pub removed: Option<usize>,
    pub takes: bool,
    pub leaves: bool,
}

fn props(form: &mut Form, sieve: &mut Sieve) {
    let wishes = [(None, "Any", ""), (Some(true), "Fall", "As in a strike"), (Some(false), "Stay Up", "")];
    form.choice(if sieve.props.is_empty() { "Props" } else { "Other props" }, &mut sieve.other_props, &wishes);
    form.tip("Click a prop in the viewport to ask something else of it");
    sieve.props.retain(|(name, falls)| {
        form.readout(name, if *falls { "Falls" } else { "Stays up" });
        !form.gutter_button(Icon::Cross, &format!("Forget {name}"))
    });
}

/// The sieve keeps `kept` of the fan, and `ghosts` are the numbers of those that are drawn.
pub(super) fn show(
    input: &ToolInput,
    choices: &mut Choices,
    fan: &Fan,
    ball: &str,
    kept: usize,
    ghosts: &[usize],
) -> Asked {
    let rows = |ui: &mut Ui| {
        ui.set_width(WIDTH);
        let (form, mut asked) = (&mut Form::new(ui), Asked::default());
        let dots = if fan.is_filling() { "…" } else { "" };
        form.readout("Variations", &format!("{kept} of {} for {ball}{dots}", fan.tried));
        asked.leaves = form.gutter_button(Icon::Cross, "Close Variations");
        form.number("Spread", &mut choices.spread, Quantity::new(" %", 0.05, 1).within(0.1, 100.0));
        form.tip("How far the launch or the stroke may stray");
        let kinds = [(true, "Ends in", "Keep those that end there"), (false, "Passes", "Keep those that pass through")];
        form.choice("New region", &mut choices.is_end, &kinds);
        for (index, region) in choices.sieve.regions.iter().enumerate() {
            let verb = if region.is_end { "ends in" } else { "passes" };
            form.readout(&format!("Region {}", index + 1), &format!("{} {verb} it", region.ball));
            if form.gutter_button(Icon::Cross, &format!("Remove Region {}", index + 1)) {
                asked.removed = Some(index);
            }
        }
        if fan.source.bake.props().next().is_some() {
            props(form, &mut choices.sieve);
        }
        let place = choices.stepped.and_then(|number| ghosts.iter().position(|ghost| *ghost == number));
        choices.stepped = place.map(|place| ghosts[place]);
        let name = choices.stepped.map_or("Point at a trail".to_owned(), |number| format!("Variation {}", number + 1));
        if let Some(step) = form.stepper("Preview", &name).filter(|_| !ghosts.is_empty()) {
            let next = place.map_or(step.min(0), |place| place as isize + step);
            choices.stepped = Some(ghosts[next.rem_euclid(ghosts.len() as isize) as usize]);
        }
        // Its row is always there, so that the arrows do not move from under the pointer.
        match choices.stepped {
            Some(_) => asked.takes = form.button(Icon::Check, "Take It"),
            None => _ = form.row(""),
        }
        if kept == 0 && !fan.is_filling() {
            form.note("None of them will do. Widen the spread or a region.");
        }
        asked
    };
    let frame =
        Frame::new().fill(color::PANEL.gamma_multiply(0.96)).corner_radius(6).inner_margin(Margin::symmetric(0, 6));
    let corner = input.projector.rect.left_bottom() + vec2(size::PADDING, -size::PADDING);
    let area = Area::new(Id::unique("variations")).pivot(Align2::LEFT_BOTTOM).fixed_pos(corner).fade_in(false);
    area.show(input.ui.ctx(), |ui| frame.show(ui, rows).inner).inner
}
