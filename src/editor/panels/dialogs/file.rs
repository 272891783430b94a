//! Choosing a file: by typing its path, from a list of its folder, or in the system's own dialog.

use super::answer::Answer;
use super::answer::Leaving;
use super::estimate::Estimate;
use super::footer::{footer, is_entered};
use super::listing::Listing;
use super::{export, render};
use crate::editor::document::DocumentView;
use crate::editor::document::Import;
use crate::editor::widgets::{Form, button, focus_on, primary_button};
use crate::render::playblast;
use crate::{ExportOptions, RenderOptions, disk};
use eframe::egui::{Id, Key, Margin, TextEdit, Ui};
use std::path::{Path, PathBuf, is_separator};
use std::time::{Duration, Instant};

pub(crate) enum Purpose {
    Open,
    Import(Import),
    Save { then: Option<Leaving> },
    SaveGltf { then: Option<Leaving> },
    Export(ExportOptions),
    Render(RenderOptions),
}

impl Purpose {
    fn reads(&self) -> bool {
        matches!(self, Self::Open | Self::Import(_))
    }

    /// The dialog's title and its button.
    fn words(&self) -> (&'static str, &'static str) {
        match self {
            Self::Open => ("Open a shot or a glTF file", "Open"),
            Self::Import(import) => (import.title(), "Choose"),
            Self::Save { .. } => ("Save the shot", "Save"),
            Self::SaveGltf { .. } => ("Save the glTF file", "Save"),
            Self::Export(_) => ("Export the animation", "Export"),
            Self::Render(_) => ("Render a playblast", "Render"),
        }
    }

    fn extensions(&self) -> Vec<&'static str> {
        match self {
            Self::Open => vec!["json", "glb", "gltf"],
            Self::Save { .. } => vec!["json"],
            Self::SaveGltf { .. } => vec!["glb", "gltf"],
            Self::Import(import) => import.extensions(),
            Self::Export(_) => export::FORMATS.map(|format| format.0).to_vec(),
            Self::Render(_) => render::EXTENSIONS.to_vec(),
        }
    }
}

pub(crate) struct FileDialog {
    pub purpose: Purpose,
    path: String,
    /// Where a path that is not absolute starts from.
    home: PathBuf,
    wants_focus: bool,
    problem: Option<String>,
    /// The file that the user has been warned is there already.
    warned_of: Option<PathBuf>,
    listing: Listing,
    estimate: Box<Estimate>,
    /// Whether a render is of one frame.
    is_still: bool,
}

impl FileDialog {
    pub fn new(purpose: Purpose, suggestion: &Path) -> Self {
        let path = suggestion.to_string_lossy().into_owned();
        let home = PathBuf::from(&path[..name_start(&path)]);
        let (problem, warned_of, listing, estimate) = Default::default();
        Self {
            purpose,
            path,
            home,
            wants_focus: true,
            problem,
            warned_of,
            listing,
            estimate,
            is_still: render::is_still(suggestion),
        }
    }

    pub fn failed(self, problem: String) -> Self {
        Self { problem: Some(problem), wants_focus: true, warned_of: None, ..self }
    }

    pub fn finish_estimate(&mut self) {
        self.estimate.collect(true);
    }

    pub(super) fn show(&mut self, ui: &mut Ui, view: &DocumentView) -> Option<Answer> {
        let (title, verb) = self.purpose.words();
        ui.set_width(520.0);
        ui.heading(title);
        ui.add_space(10.0);
        let before = self.path.clone();
        let mut is_confirmed = is_entered(ui);
        is_confirmed |= self.path_field(ui);
        ui.add_space(4.0);
        is_confirmed |= self.folder_list(ui);
        ui.scope(|ui| {
            let (mut form, mut foreseen) = (Form::new(ui), None);
            if let (Purpose::Export(options), Some(view)) = (&mut self.purpose, view.shot()) {
                form.gap();
                export::show(&mut form, &mut self.path, options);
                let is_chan = disk::extension(Path::new(self.path.trim())) == "chan";
                options.object = view.active_object().filter(|_| is_chan).map(|object| object.name.clone());
                // The list's name changes with each letter that is typed, and is no reason to measure again.
                let measured = ExportOptions { impacts: None, ..options.clone() };
                foreseen = self.estimate.show(&mut form, view.document.shot(), Path::new(self.path.trim()), &measured);
            }
            if let Purpose::Render(options) = &mut self.purpose {
                form.gap();
                render::show(&mut form, view, &mut self.path, &mut self.is_still, options);
            }
            if self.path != before {
                (self.problem, self.warned_of) = (None, None);
            }
            self.problem
                .iter()
                .filter(|problem| Some(*problem) != foreseen.as_ref())
                .for_each(|problem| form.problem(problem));
        });

        let (mut left, mut right) = footer(ui);
        is_confirmed |= primary_button(&mut right, if self.warned_of.is_some() { "Replace" } else { verb }).clicked();
        if button(&mut right, "Cancel").clicked() {
            return Some(Answer::Cancel);
        }
        if button(&mut left, "Browse…").on_hover_text("Use the system's file dialog").clicked() {
            return self.browse(view).map(Answer::File);
        }
        if is_confirmed { self.confirm(view).map(Answer::File) } else { None }
    }

    /// Gives whether Enter was pressed in it.
    fn path_field(&mut self, ui: &mut Ui) -> bool {
        let id = Id::unique("file path");
        if self.wants_focus && !ui.is_sizing_pass() {
            // The click that opened the dialog would take the focus away again, and a palette that has just closed
            // keeps it from any other layer for a frame.
            let is_on_top = ui.memory(|memory| memory.top_modal_layer()) == Some(ui.layer_id());
            self.wants_focus = !is_on_top || ui.input(|input| input.pointer.any_click());
            ui.ctx().request_repaint();
            // With the name selected, typing gives another in the same folder.
            focus_on(ui, id, [name_start(&self.path), self.path.len()].map(|end| self.path[..end].chars().count()));
        }
        let field =
            TextEdit::singleline(&mut self.path).id(id).desired_width(f32::INFINITY).margin(Margin::symmetric(8, 6));
        ui.add(field).accessible_name("Path").lost_focus() && ui.input(|input| input.key_pressed(Key::Enter))
    }

    /// Gives whether a file in it was double-clicked.
    fn folder_list(&mut self, ui: &mut Ui) -> bool {
        let folder = self.resolve(&self.path[..name_start(&self.path)]);
        let (name, extensions) = (&self.path[name_start(&self.path)..], self.purpose.extensions());
        let kept = self.name_to_keep().to_owned();
        let Some((entry, row)) = self.listing.show(ui, &folder, &extensions, name) else { return false };
        let is_double = row.double_clicked() && entry.name == name;
        let path = match entry.name.as_str() {
            name if entry.is_file => folder.join(name),
            ".." => folder.parent().unwrap_or(&folder).join(kept),
            name => folder.join(name).join(kept),
        };
        (self.path, self.wants_focus) = (path.to_string_lossy().into_owned(), true);
        is_double
    }

    /// The file name that goes along into another folder.
    fn name_to_keep(&self) -> &str {
        if self.purpose.reads() { "" } else { &self.path[name_start(&self.path)..] }
    }

    fn resolve(&self, typed: &str) -> PathBuf {
        // A whole path that is typed or pasted over the name alone is taken as it stands.
        let after_home = typed.strip_prefix(&*self.home.to_string_lossy()).unwrap_or(typed);
        let typed = Path::new(after_home.trim().trim_matches('"'));
        match (typed.strip_prefix("~"), std::env::home_dir()) {
            (Ok(rest), Some(home)) => home.join(rest),
            _ => self.home.join(typed),
        }
    }

    /// Gives the file, unless it is a folder to go into or needs a warning first.
    fn confirm(&mut self, view: &DocumentView) -> Option<PathBuf> {
        let file = self.resolve(&self.path);
        self.wants_focus = true;
        if file.is_dir() {
            self.path = file.join("").to_string_lossy().into_owned();
            return None;
        }
        let file = self.with_extension_added(file);
        let lists_impacts = matches!(&self.purpose, Purpose::Export(options) if options.impacts.is_some());
        let list = lists_impacts.then(|| export::impacts_beside(&file));
        let written = || [&file].into_iter().chain(&list);
        // The export would refuse it too, but only after the offer to replace it.
        if let (Purpose::Export(_) | Purpose::Render(_), Some(bake)) =
            (&self.purpose, view.shot().and_then(|it| it.bake))
            && let Err(error) = written().try_for_each(|file| bake.assets.inputs().check_output(file))
        {
            self.problem = Some(error.to_string());
            return None;
        }
        if !self.purpose.reads()
            && self.warned_of.as_ref() != Some(&file)
            && let Some(taken) = written().find(|file| playblast::is_taken(file))
        {
            self.problem = Some(format!("{} is there already. Replace it?", taken.display()));
            self.warned_of = Some(file.clone());
            return None;
        }
        Some(file)
    }

    fn with_extension_added(&self, file: PathBuf) -> PathBuf {
        let extension = disk::extension(&file);
        // The `.v2` or `.003` of a name is a version, and not a format.
        let is_version = extension.ends_with(|last: char| last.is_ascii_digit())
            && !self.purpose.extensions().contains(&&*extension);
        match self.purpose {
            _ if !extension.is_empty() && !is_version => file,
            Purpose::Render(_) => file.with_added_extension(if self.is_still { "png" } else { "gif" }),
            Purpose::Export(_) | Purpose::SaveGltf { .. } => file.with_added_extension("glb"),
            Purpose::Open | Purpose::Save { .. } if !file.is_file() => file.with_added_extension("trundle.json"),
            _ => file,
        }
    }

    fn browse(&mut self, view: &DocumentView) -> Option<PathBuf> {
        let dialog = rfd::FileDialog::new()
            .set_title(self.purpose.words().0)
            .set_directory(self.listing.folder.as_ref().unwrap_or(&self.home))
            .add_filter(self.purpose.extensions().join(", "), &self.purpose.extensions());
        let began = Instant::now();
        let file = match self.purpose {
            Purpose::Open | Purpose::Import(_) => dialog.pick_file(),
            _ => dialog.set_file_name(self.name_to_keep()).save_file(),
        };
        // A missing dialog answers just as a cancelled one does, only sooner than anyone could.
        if file.is_none() && began.elapsed() < Duration::from_millis(400) {
            self.problem = Some("This desktop has no file dialog. Type the path, or pick from the list.".to_owned());
        }
        let file = file?;
        if self.with_extension_added(file.clone()) == file {
            return Some(file);
        }
        self.path = file.to_string_lossy().into_owned();
        self.confirm(view)
    }
}

/// Where the file's own name starts in a typed path.
fn name_start(path: &str) -> usize {
    path.rfind(is_separator).map_or(0, |separator| separator + 1)
}
