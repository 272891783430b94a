//! What the mouse does now, on the left; the state of the bake, on the right.

use crate::Report;
use crate::edit::answers;
use crate::editor::commands::{Command, Requests};
use crate::editor::document::DocumentView;
use crate::editor::document::View;
use crate::editor::document::problem;
use crate::editor::widgets::theme::{color, font, size};
use crate::editor::widgets::{Icon, icon_button, row_in};
use eframe::egui::{Align, Color32, Label, Response, RichText, Ui, vec2};

const MOST_PROBLEMS_LISTED: usize = 12;

pub(crate) fn show(
    ui: &mut Ui,
    view: &DocumentView,
    requests: &mut Requests,
    is_exporting: bool,
    last_export: Option<&Report>,
) {
    let bar = ui.max_rect().shrink2(vec2(size::PADDING + 4.0, 0.0));
    let mut right = row_in(ui, bar, Align::Max);
    let search = view.shot().and_then(|view| view.baker.search_progress());
    if search.is_some() {
        let (_, place) = right.allocate_space(vec2(size::ICON + 4.0, size::ICON + 4.0));
        if icon_button(&right, place, Icon::Cross, color::TEXT, Command::StopSearch.label()).clicked() {
            requests.run(Command::StopSearch);
        }
    }
    let search = search.map(|share| format!("Searching… {:.0}%", 100.0 * share));
    let progress = search.or_else(|| view.shot().and_then(simulation_progress));
    let state = match view {
        DocumentView::Gltf(view) if view.file.is_busy() => "Working…",
        DocumentView::Gltf(_) => "",
        DocumentView::Shot(_) if is_exporting => "Exporting…",
        DocumentView::Shot(_) if let Some(progress) = &progress => progress,
        DocumentView::Shot(view) if view.baker.is_busy() && answers::has_goals(view.shot) => "Meeting the pins…",
        DocumentView::Shot(view) if view.baker.is_busy() => "Baking…",
        DocumentView::Shot(view) if view.baker.error().is_some() => "Not baked",
        DocumentView::Shot(_) => "Baked",
    };
    say(&mut right, state, color::MUTED);
    if let Some(report) = last_export {
        let worst = [(&report.worst_rotation, "°"), (&report.worst_position, " mm")];
        let worst = || worst.iter().filter_map(|(worst, unit)| Some((worst.as_ref()?, unit)));
        let errors: Vec<_> = worst().map(|(it, unit)| format!("{:.3}{unit}", it.error)).collect();
        let places: Vec<_> =
            worst().map(|(it, unit)| format!("{:.3}{unit}: {}, frame {:.2}", it.error, it.object, it.frame)).collect();
        let within = if errors.is_empty() { String::new() } else { format!(", within {}", errors.join(" and ")) };
        right.add_space(12.0);
        say(&mut right, &format!("Last export: {} keys{within}", report.keys), color::MUTED)
            .on_hover_text(if places.is_empty() { "Every row is exact".to_owned() } else { places.join("\n") });
    }
    // What a search has yet to meet is no error.
    if let Some(view) =
        view.shot().filter(|it| !(it.baker.is_busy() && it.bake.is_some_and(|it| it.has_unfinished_search())))
    {
        problems(&mut right, view);
    }

    let room = bar.with_max_x(right.min_rect().left() - 16.0);
    let mut left = row_in(ui, room, Align::Min);
    left.shrink_clip_rect(room);
    for (gesture, effect) in &requests.hints {
        say(&mut left, gesture, color::TEXT);
        say(&mut left, effect, color::MUTED);
        left.add_space(12.0);
    }
}

fn simulation_progress(view: &View) -> Option<String> {
    let (ready, [first, last]) = (view.baker.simulated_until()?, view.shot.frames);
    // It runs on a little past the last frame, and is not done until it has.
    Some(format!("Simulating… {:.0}%", (100.0 * (ready - first) / (last - first).max(1.0)).clamp(0.0, 99.0)))
}

fn problems(ui: &mut Ui, view: &View) {
    let failures = view.bake.iter().flat_map(|bake| &bake.failures).map(|failure| &failure.error);
    let errors: Vec<String> =
        view.baker.error().into_iter().chain(failures).map(|error| problem::describe(error, view.shot)).collect();
    let warnings = view.bake.map(|bake| bake.warnings()).unwrap_or_default();
    for (noun, list, ink) in [("warning", warnings, color::KEY), ("error", errors, color::WARNING)] {
        if list.is_empty() {
            continue;
        }
        ui.add_space(12.0);
        let count = format!("{} {noun}{}", list.len(), if list.len() == 1 { "" } else { "s" });
        say(ui, &count, ink).on_hover_text(list[..list.len().min(MOST_PROBLEMS_LISTED)].join("\n\n"));
        let (_, icon) = ui.allocate_space(vec2(size::ICON, size::ICON));
        Icon::Warning.paint(ui.painter(), icon.center(), ink);
    }
}

fn say(ui: &mut Ui, text: &str, ink: Color32) -> Response {
    ui.add(Label::new(RichText::new(text).font(font::SMALL).color(ink)).extend())
}
