//! The editor's colours, sizes and type, by name.

use eframe::egui::epaint::text::VariationCoords;
use eframe::egui::style::WidgetVisuals;
use eframe::egui::{
    Color32, Context, CornerRadius, FontData, FontDefinitions, FontFamily, FontTweak, Margin, Shadow, Stroke, Style,
    TextStyle, Theme, vec2,
};
use egui_system_font_provider::SystemFontProvider;
use std::sync::Arc;

pub(crate) mod color {
    use eframe::egui::Color32;

    pub const WELL: Color32 = Color32::from_rgb(0x14, 0x15, 0x18);
    pub const PANEL: Color32 = Color32::from_rgb(0x1D, 0x1F, 0x23);
    pub const HEADER: Color32 = Color32::from_rgb(0x23, 0x26, 0x2B);
    pub const CONTROL: Color32 = Color32::from_rgb(0x2A, 0x2D, 0x33);
    pub const HOVER: Color32 = Color32::from_rgb(0x36, 0x3A, 0x42);
    pub const BORDER: Color32 = Color32::from_rgb(0x0E, 0x0F, 0x11);
    pub const TEXT: Color32 = Color32::from_rgb(0xDA, 0xDD, 0xE2);
    pub const BRIGHT: Color32 = Color32::WHITE;
    pub const MUTED: Color32 = Color32::from_rgb(0x96, 0x9C, 0xA6);
    pub const FAINT: Color32 = Color32::from_rgb(0x5C, 0x62, 0x6C);
    /// The selection and the playhead.
    pub const ACCENT: Color32 = Color32::from_rgb(0x4C, 0x9A, 0xFF);
    /// Behind what is selected or switched on.
    pub const CHOSEN: Color32 = Color32::from_rgb(0x2B, 0x47, 0x6E);
    pub const PRIMARY: Color32 = Color32::from_rgb(0x2F, 0x6F, 0xCB);
    pub const KEY: Color32 = Color32::from_rgb(0xF2, 0xB8, 0x4B);
    pub const WARNING: Color32 = Color32::from_rgb(0xFF, 0x9B, 0x6B);
    /// The frames that are frozen, and those that a simulation under way has done.
    pub const FROZEN: Color32 = Color32::from_rgb(0x9F, 0xE3, 0xF5);
    pub const SIMULATED: Color32 = Color32::from_rgb(0xE8, 0x8A, 0x3C);
    pub const AXES: [Color32; 3] =
        [Color32::from_rgb(0xF0, 0x5C, 0x62), Color32::from_rgb(0x7D, 0xCB, 0x52), Color32::from_rgb(0x54, 0x8C, 0xF5)];

    /// For curves that are not of an axis.
    pub const CURVES: [Color32; 5] = [
        Color32::from_rgb(0xC4, 0x9B, 0xFF),
        Color32::from_rgb(0x4F, 0xD6, 0xC8),
        Color32::from_rgb(0xFF, 0x8F, 0xC7),
        Color32::from_rgb(0xE3, 0xDD, 0x6B),
        Color32::from_rgb(0xFF, 0xA2, 0x5E),
    ];
    /// Speed, spin and height, which are quieter as they cannot be edited.
    pub const READINGS: [Color32; 3] =
        [Color32::from_rgb(0x9F, 0xB4, 0xC7), Color32::from_rgb(0xC7, 0xA9, 0x8C), Color32::from_rgb(0x93, 0xB8, 0x9C)];

    /// From a ball that rolls, at 0, to one that never turns, at 1.
    pub fn of_slip(slip: f64) -> Color32 {
        let (rolls, slides) = (Color32::from_rgb(0x2E, 0xC4, 0xB6), Color32::from_rgb(0xF2, 0x4F, 0x7C));
        // A little sliding already shows on screen, so it already shows here.
        let share = 2.0 * slip.clamp(0.0, 1.0).sqrt() as f32;
        if share < 1.0 { rolls.lerp_to_gamma(KEY, share * share) } else { KEY.lerp_to_gamma(slides, share - 1.0) }
    }

    pub fn from_srgb([r, g, b]: [u8; 3]) -> Color32 {
        Color32::from_rgb(r, g, b)
    }

    pub fn to_srgb(color: Color32) -> [u8; 3] {
        [color.r(), color.g(), color.b()]
    }
}

pub(crate) mod size {
    pub const ROW: f32 = 24.0;
    pub const CONTROL: f32 = 22.0;
    pub const PADDING: f32 = 8.0;
    pub const CORNER: u8 = 4;
    pub const TOOLBAR: f32 = 36.0;
    pub const HEADER: f32 = 32.0;
    pub const STATUS_BAR: f32 = 24.0;
    pub const ICON: f32 = 16.0;
    /// Half the width of a key's diamond, and of the zone that picks it.
    pub const DIAMOND: f32 = 5.0;
    pub const REACH: f32 = 8.0;
}

pub(crate) mod font {
    use eframe::egui::{FontFamily, FontId};

    pub(super) const STRONG_FAMILY: &str = "Inter Semibold";
    pub const BODY: FontId = FontId::proportional(12.0);
    pub const SMALL: FontId = FontId::proportional(11.0);

    pub fn strong(size: f32) -> FontId {
        FontId::new(size, FontFamily::Name(STRONG_FAMILY.into()))
    }
}

pub(crate) const AXIS_NAMES: [&str; 3] = ["X", "Y", "Z"];

pub(crate) fn install(ctx: &Context) {
    ctx.set_fonts(fonts());
    // For names in scripts that Inter lacks.
    ctx.set_font_providers(vec![Arc::new(SystemFontProvider::new())]);
    ctx.set_theme(Theme::Dark);
    ctx.style_mut_of(Theme::Dark, restyle);
}

fn fonts() -> FontDefinitions {
    let mut fonts = FontDefinitions::default();
    let fallbacks = fonts.families[&FontFamily::Proportional].clone();
    let strong = FontFamily::Name(font::STRONG_FAMILY.into());
    for (name, family, weight) in [("Inter", FontFamily::Proportional, 420.0), (font::STRONG_FAMILY, strong, 600.0)] {
        let tweak = FontTweak { coords: VariationCoords::new([(b"wght", weight)]), ..FontTweak::default() };
        let face = FontData::from_static(damascene_fonts_inter::INTER_VARIABLE).tweak(tweak);
        fonts.font_data.insert(name.to_owned(), face.into());
        fonts.families.insert(family, [vec![name.to_owned()], fallbacks.clone()].concat());
    }
    fonts
}

fn restyle(style: &mut Style) {
    let text_styles = [(TextStyle::Body, font::BODY), (TextStyle::Button, font::BODY), (TextStyle::Small, font::SMALL)];
    style.text_styles.extend(text_styles.into_iter().chain([(TextStyle::Heading, font::strong(15.0))]));
    style.interaction.selectable_labels = false;
    // Rows come and go as the shot changes, so a place on screen often passes to another widget.
    #[cfg(debug_assertions)]
    {
        style.debug.warn_if_rect_changes_id = false;
    }

    let spacing = &mut style.spacing;
    spacing.item_spacing = vec2(4.0, 2.0);
    spacing.button_padding = vec2(8.0, 2.0);
    spacing.interact_size = vec2(size::CONTROL, size::CONTROL);
    spacing.menu_margin = Margin::same(6);
    spacing.tooltip_width = 300.0;
    spacing.scroll.foreground_color = false;
    spacing.scroll.bar_width = 6.0;

    let visuals = &mut style.visuals;
    let corner_radius = CornerRadius::same(size::CORNER);
    let widget = |fill, text| WidgetVisuals {
        bg_fill: fill,
        weak_bg_fill: fill,
        bg_stroke: Stroke::NONE,
        corner_radius,
        fg_stroke: Stroke::new(1.0, text),
        expansion: 0.0,
    };
    visuals.widgets.noninteractive =
        WidgetVisuals { bg_stroke: Stroke::new(1.0, color::BORDER), ..widget(color::PANEL, color::TEXT) };
    visuals.widgets.inactive = widget(color::CONTROL, color::TEXT);
    visuals.widgets.hovered = widget(color::HOVER, color::BRIGHT);
    visuals.widgets.active = widget(color::HOVER, color::BRIGHT);
    visuals.widgets.open = widget(color::HOVER, color::BRIGHT);
    visuals.selection.bg_fill = color::PRIMARY;
    visuals.selection.stroke = Stroke::new(1.0, color::BRIGHT);
    visuals.text_cursor.stroke = Stroke::new(1.5, color::ACCENT);
    visuals.weak_text_color = Some(color::MUTED);
    visuals.extreme_bg_color = color::WELL;
    visuals.panel_fill = color::PANEL;
    visuals.window_fill = color::HEADER;
    visuals.window_stroke = Stroke::new(1.0, color::HOVER);
    visuals.menu_corner_radius = CornerRadius::same(6);
    visuals.popup_shadow = Shadow { offset: [0, 6], blur: 20, spread: 0, color: Color32::from_black_alpha(110) };
}
