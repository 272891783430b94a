//! New, open, save, export and quit, with a prompt before unsaved work is lost.

use super::Editor;
use super::app::State;
use super::dialogs::{Answer, Dialog, FileDialog, Purpose};
use super::document::Document;
use crate::bake;
use crate::{Error, ExportOptions, Report, Result, examples};
use eframe::egui::ViewportCommand;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{Receiver, TryRecvError, channel};

/// Why the open shot is being put away.
#[derive(Clone, Copy)]
pub(crate) enum Leaving {
    ForNew,
    ForExample(usize),
    ToOpen,
    ToQuit,
}

#[derive(Default)]
pub(crate) struct Files {
    /// Where this shot was last exported to, and how.
    export_file: Option<PathBuf>,
    export_options: ExportOptions,
    exporting: Option<Receiver<Result<Report>>>,
    pub last_report: Option<Report>,
    may_close: bool,
}

impl Files {
    pub fn is_exporting(&self) -> bool {
        self.exporting.is_some()
    }
}

impl Editor {
    pub(super) fn leave(&mut self, leaving: Leaving) {
        if self.state.document.has_unsaved_changes() {
            self.dialog = Some(Dialog::Unsaved { name: self.state.document.name(), leaving });
        } else {
            self.leave_now(leaving);
        }
    }

    fn leave_now(&mut self, leaving: Leaving) {
        match leaving {
            Leaving::ForNew => self.replace_document(Document::empty()),
            Leaving::ForExample(index) => match Document::example(&examples::ALL[index]) {
                Ok(document) => self.replace_document(document),
                Err(error) => self.notices.warn(error.to_string()),
            },
            Leaving::ToOpen => self.ask_for_file(Purpose::Open, &self.folder().join("")),
            Leaving::ToQuit => {
                self.files.may_close = true;
                self.ctx.send_viewport_cmd(ViewportCommand::Close);
            }
        }
    }

    /// Turns the window's close button into the Quit command, while there is work to lose.
    pub(super) fn guard_close(&mut self) {
        let is_closing = self.ctx.input(|input| input.viewport().close_requested());
        if is_closing && !self.files.may_close && self.state.document.has_unsaved_changes() {
            self.ctx.send_viewport_cmd(ViewportCommand::CancelClose);
            self.leave(Leaving::ToQuit);
        }
    }

    fn replace_document(&mut self, document: Document) {
        self.finish_export(true);
        self.state = State::new(&self.ctx, document, self.state.preferences.clone());
        (self.files, self.outliner) = Default::default();
        self.timeline.reset();
        self.viewport.reset();
    }

    pub(super) fn folder(&self) -> PathBuf {
        let file = self.state.document.file().and_then(|file| std::path::absolute(file).ok());
        let folder = file.and_then(|file| Some(file.parent()?.to_owned()));
        folder.or_else(|| std::env::current_dir().ok()).unwrap_or_default()
    }

    fn beside_shot(&self, ending: &str) -> PathBuf {
        self.folder().join(format!("{}.{ending}", self.state.document.name()))
    }

    pub(super) fn ask_for_file(&mut self, purpose: Purpose, suggestion: &Path) {
        self.dialog = Some(Dialog::File(FileDialog::new(purpose, suggestion)));
    }

    pub(super) fn ask_where_to_save(&mut self, then: Option<Leaving>) {
        self.ask_for_file(Purpose::Save { then }, &self.beside_shot("trundle.json"));
    }

    pub(super) fn ask_where_to_export(&mut self) {
        let file = self.files.export_file.clone().unwrap_or_else(|| self.beside_shot("glb"));
        self.ask_for_file(Purpose::Export(self.files.export_options.clone()), &file);
    }

    pub(super) fn save(&mut self, then: Option<Leaving>) {
        let Some(file) = self.state.document.file().map(Path::to_owned) else { return self.ask_where_to_save(then) };
        if let Err(error) = self.save_as(&file, then) {
            self.dialog = Some(Dialog::File(FileDialog::new(Purpose::Save { then }, &file).failed(&error)));
        }
    }

    fn save_as(&mut self, file: &Path, then: Option<Leaving>) -> Result<()> {
        self.state.document.save_as(file)?;
        self.notices.tell(format!("Saved {}.", file_name(file)));
        then.into_iter().for_each(|leaving| self.leave_now(leaving));
        Ok(())
    }

    /// Bakes the shot afresh on another thread, exactly as the command line would.
    fn start_export(&mut self, file: &Path, options: &ExportOptions) {
        self.finish_export(true);
        let (sender, receiver) = channel();
        (self.files.export_file, self.files.export_options) = (Some(file.to_owned()), options.clone());
        self.files.exporting = Some(receiver);
        let (shot, ctx) = (self.state.document.shot().clone(), self.ctx.clone());
        let (file, mut options) = (file.to_owned(), options.clone());
        if crate::disk::ending(&file) == "chan" {
            options.object = self.state.view().active_object().map(|object| object.name.clone());
        }
        std::thread::spawn(move || {
            if sender.send(bake::bake(&shot).and_then(|bake| bake.export(&file, &options))).is_ok() {
                ctx.request_repaint();
            }
        });
    }

    /// Reports on an export that has ended. A failed one brings its dialog back.
    pub(super) fn finish_export(&mut self, wait: bool) {
        let (Some(receiver), Some(file)) = (&self.files.exporting, self.files.export_file.clone()) else { return };
        let result = match if wait { receiver.recv().map_err(TryRecvError::from) } else { receiver.try_recv() } {
            Ok(result) => result,
            Err(TryRecvError::Empty) => return,
            Err(TryRecvError::Disconnected) => Err(Error::new("the export stopped before it was done")),
        };
        self.files.exporting = None;
        match result {
            Ok(report) => {
                let (name, kilobytes) = (file_name(&file), (report.bytes as f64 / 1000.0).ceil());
                let summary = format!("Exported {name}: {} keys, {kilobytes} kB.", report.keys);
                match report.warnings.as_slice() {
                    [] => self.notices.tell(summary),
                    warnings => self.notices.warn(format!("{summary}\n{}", warnings.join("\n"))),
                }
                self.files.last_report = Some(report);
            }
            Err(error) => {
                let dialog = FileDialog::new(Purpose::Export(self.files.export_options.clone()), &file);
                self.dialog = Some(Dialog::File(dialog.failed(&error)));
            }
        }
    }

    pub(super) fn show_dialog(&mut self) {
        let Some(mut dialog) = self.dialog.take() else { return };
        let Some(answer) = dialog.show(&self.ctx) else { return self.dialog = Some(dialog) };
        self.ctx.request_repaint();
        match (answer, dialog) {
            (Answer::Save, Dialog::Unsaved { leaving, .. }) => self.save(Some(leaving)),
            (Answer::Discard, Dialog::Unsaved { leaving, .. }) => self.leave_now(leaving),
            (Answer::File(file), Dialog::File(dialog)) => {
                if let Err(error) = self.use_file(&file, &dialog.purpose) {
                    self.dialog = Some(Dialog::File(dialog.failed(&error)));
                }
            }
            _ => {}
        }
    }

    fn use_file(&mut self, file: &Path, purpose: &Purpose) -> Result<()> {
        match purpose {
            Purpose::Open => self.replace_document(Document::open(file)?),
            Purpose::Import(import) => self.import(file, import)?,
            Purpose::Save { then } => self.save_as(file, *then)?,
            Purpose::Export(options) => self.start_export(file, options),
        }
        Ok(())
    }
}

fn file_name(file: &Path) -> String {
    file.file_name().unwrap_or_default().to_string_lossy().into_owned()
}
