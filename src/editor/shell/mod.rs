//! The shell lays out the panels and carries out their requests.

mod actions;
mod app;
mod background;
mod edit_actions;
mod exporting;
mod files;
mod freezing;
mod import;
mod key_actions;
mod object_actions;
mod profile;
mod reloading;
mod rendering;
mod type_ahead;
mod window;

pub use app::Editor;
pub use window::run;
