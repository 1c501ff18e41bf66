//! Errors and warnings as JSON, for `--message-format json`.

use std::path::Path;

use php_aot_diagnostics::{Diagnostic, LineIndex, Severity};
use php_aot_support::files;
use serde::Serialize;

/// It is shown as one line.
#[derive(Default, Serialize)]
pub struct Message {
    severity: &'static str,
    code: Option<&'static str>,
    message: String,
    help: Option<String>,
    file: Option<String>,
    line: Option<u32>,
    column: Option<usize>,
    end_line: Option<u32>,
    end_column: Option<usize>,
}

impl Message {
    /// One that is about no file.
    pub fn general(severity: &'static str, message: String, help: Option<String>) -> Self {
        Self { severity, message, help, ..Self::default() }
    }
}

impl std::fmt::Display for Message {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        serde_json::json!(self).fmt(formatter)
    }
}

/// A file that messages are about.
pub struct Subject<'a> {
    name: String,
    text: &'a [u8],
    lines: LineIndex,
}

impl<'a> Subject<'a> {
    pub fn new(path: &Path, text: &'a [u8]) -> Self {
        let here = std::env::current_dir().unwrap_or_default();
        let name = files::relative(&here, &here.join(path)).to_string_lossy().into();
        Self { name, text, lines: LineIndex::new(text) }
    }

    /// What is said of the whole file is placed at its start.
    pub fn message(&self, code: Option<&'static str>, diagnostic: &Diagnostic) -> Message {
        let span = diagnostic.span.unwrap_or_default();
        let [(line, column), (end_line, end_column)] = [span.start, span.end].map(|it| self.place(it));
        Message {
            severity: if diagnostic.severity == Severity::Error { "error" } else { "warning" },
            code,
            message: diagnostic.message.clone(),
            help: diagnostic.help.clone(),
            file: Some(self.name.clone()),
            line: Some(line),
            column: Some(column),
            end_line: Some(end_line),
            end_column: Some(end_column),
        }
    }

    fn place(&self, offset: u32) -> (u32, usize) {
        let offset = offset.min(self.text.len() as u32);
        let line = self.lines.line(offset);
        let before = &self.text[self.lines.span_of_line(line).start as usize..offset as usize];
        (line, String::from_utf8_lossy(before).chars().count() + 1)
    }
}
