//! Exporting, off the editor's thread, and exporting again the same way.

use super::app::Editor;
use crate::editor::commands::Command;
use crate::editor::document::Task;
use crate::editor::document::file_name;
use crate::editor::panels::dialogs::{Purpose, impacts_beside};
use crate::{ExportOptions, bake, readable};
use std::path::Path;

impl Editor {
    pub(super) fn ask_where_to_export(&mut self) {
        let file = self.exports.file.clone().unwrap_or_else(|| self.beside_shot("glb"));
        self.ask_for_file(Purpose::Export(self.exports.options.clone()), &file);
    }

    pub(super) fn export_again(&mut self) {
        match self.exports.file.clone() {
            Some(file) => self.start_export(&file, &self.exports.options.clone()),
            None => self.ask_where_to_export(),
        }
    }

    /// Bakes the shot afresh, exactly as the command line would.
    pub(super) fn start_export(&mut self, file: &Path, options: &ExportOptions) {
        self.finish_export(true);
        (self.exports.file, self.exports.options) = (Some(file.to_owned()), options.clone());
        let Some(shot) = self.workspace.document.as_shot().map(|it| it.shot_to_export()) else { return };
        // The system's dialog may have given another file than the one that was typed.
        let impacts = options.impacts.as_ref().map(|_| impacts_beside(file));
        let (file, options) = (file.to_owned(), ExportOptions { impacts, ..options.clone() });
        self.exports.running = Some(Task::start(move || bake(&shot)?.export(&file, &options), self.waker()));
    }

    /// Reports on an export that has ended. A failed one brings its dialog back.
    pub(super) fn finish_export(&mut self, wait: bool) {
        let Some(result) = self.exports.running.as_ref().and_then(|task| task.result(wait)) else { return };
        self.exports.running = None;
        let file = self.exports.file.clone().unwrap_or_default();
        match result {
            Ok(report) => {
                let (name, size) = (file_name(&file), readable::size_text(report.bytes));
                let mut summary = format!("Exported {name}: {} keys, {size}.", report.keys);
                if !report.side_files.is_empty() {
                    summary += &format!(" Keep it with {}.", report.side_files.join(" and "));
                }
                if let Some(count) = report.impacts {
                    let (list, plural) = (file_name(&impacts_beside(&file)), if count == 1 { "" } else { "s" });
                    summary += &format!(" {list} lists {count} impact{plural}.");
                }
                if self.exports.last_report.is_none() {
                    let keys = Command::ExportAgain.shortcut_text(&self.ctx, self.workspace.preferences.keymap);
                    summary += &format!(" {keys} exports it again.");
                }
                self.notices.report(summary, &report.warnings);
                self.exports.last_report = Some(report);
            }
            Err(error) => self.reopen_failed(Purpose::Export(self.exports.options.clone()), &file, &error),
        }
    }
}
