//! Short messages that float over the viewport, and then go.

use crate::bake::Help;
use crate::edit::answers::{Asked, Steered};
use crate::editor::commands::{Request, Requests};
use crate::editor::widgets::theme::{color, size};
use crate::editor::widgets::{Icon, button};
use crate::shot::{BallisticSegment, NudgeLimits};
use eframe::egui::{Align2, Area, Frame, Id, Key, Label, Margin, Order, Rect, Ui, vec2};

#[derive(Default)]
pub(crate) struct Notices(Option<Notice>);

struct Notice {
    text: String,
    is_warning: bool,
    /// The clock's time when it was first drawn.
    shown_at: Option<f64>,
    /// What a drag asked for in vain, and the ways to get it that have buttons.
    offer: Option<(Asked, Help)>,
}

impl Notices {
    pub fn tell(&mut self, text: impl Into<String>) {
        self.0 = Some(Notice { text: text.into(), is_warning: false, shown_at: None, offer: None });
    }

    pub fn warn(&mut self, text: impl Into<String>) {
        self.0 = Some(Notice { text: text.into(), is_warning: true, shown_at: None, offer: None });
    }

    /// Adds buttons to the latest notice, which then stays until something else is done.
    pub fn offer(&mut self, offer: Option<(Asked, Help)>) {
        let offer = offer.filter(|(_, help)| help.nudges || help.another_route);
        self.0.iter_mut().for_each(|notice| notice.offer.clone_from(&offer));
    }

    /// They are about a state of the shot that is about to change.
    pub fn withdraw_offers(&mut self) {
        self.0.take_if(|notice| notice.offer.is_some());
    }

    /// Tells of something done, as a warning if it has any.
    pub fn report(&mut self, summary: String, warnings: &[String]) {
        const MOST_WARNINGS: usize = 5;
        match &warnings[..warnings.len().min(MOST_WARNINGS)] {
            [] => self.tell(summary),
            warnings => self.warn(format!("{summary}\n{}", warnings.join("\n"))),
        }
    }

    pub fn show(&mut self, ui: &Ui, over: Rect, requests: &mut Requests) {
        let Some(notice) = &mut self.0 else { return };
        let reading_time = (2.5 + notice.text.len() as f64 / 15.0).min(15.0);
        let time_left = *notice.shown_at.get_or_insert(ui.ctx().time()) + reading_time - ui.ctx().time();
        if notice.offer.is_none() && time_left <= 0.0
            || notice.offer.is_some() && ui.input(|it| it.key_pressed(Key::Escape))
        {
            return self.0 = None;
        }
        if time_left > 0.0 {
            ui.ctx().request_repaint_after_secs(time_left as f32);
        }
        let (icon, ink) =
            if notice.is_warning { (Icon::Warning, color::WARNING) } else { (Icon::Check, color::ACCENT) };
        Area::new(Id::unique(("notice", &notice.text)))
            .order(Order::Foreground)
            .interactable(notice.offer.is_some())
            .pivot(Align2::CENTER_BOTTOM)
            .fixed_pos(over.center_bottom() - vec2(0.0, 12.0))
            .show(ui.ctx(), |ui| {
                ui.set_max_width((over.width() - 48.0).clamp(200.0, 560.0));
                let margin = Margin { left: 32, right: 12, top: 8, bottom: 8 };
                let card = Frame::popup(ui.style()).inner_margin(margin).show(ui, |ui| {
                    ui.add(Label::new(&notice.text).wrap());
                    notice
                        .offer
                        .iter()
                        .for_each(|(asked, help)| _ = ui.horizontal(|ui| offer_help(ui, asked, *help, requests)));
                });
                icon.paint(ui.painter(), card.response.rect.min + vec2(size::ICON + 1.0, size::ICON), ink);
            });
    }
}

fn offer_help(ui: &mut Ui, asked: &Asked, help: Help, requests: &mut Requests) {
    let mut offer = |label: &str, tip: &str, change: fn(&mut BallisticSegment)| {
        if button(ui, label).on_hover_text(tip).clicked() {
            let (asked, site) = (asked.clone(), asked.site.clone());
            requests.push(Request::FreeRoutes);
            requests.edit(label, move |shot, _| asked.again(shot, change));
            requests.push(Request::Steer(Steered::Pin(site)));
        }
    };
    if help.nudges {
        let tip = "Bend each impact by less than a viewer can see, and try again";
        offer("Allow Nudges", tip, |throw| throw.nudge = Some(NudgeLimits::default()));
    }
    if help.another_route {
        offer("Change the Route", "Let it hit other things, and try again", |throw| throw.route.clear());
    }
}
