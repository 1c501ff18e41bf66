//! Source positions, and the one type that every stage reports problems with.

mod position;

use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};

pub use position::{LineIndex, Span};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Severity {
    Error,
    Warning,
}

/// A problem in one file. The file is named only when the problem is shown.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagnostic {
    pub severity: Severity,
    pub message: String,
    pub span: Option<Span>,
    /// The way out, when one is known.
    pub help: Option<String>,
}

impl Diagnostic {
    pub fn error(message: impl Into<String>) -> Self {
        Self { severity: Severity::Error, message: message.into(), span: None, help: None }
    }

    pub fn warning(message: impl Into<String>) -> Self {
        Self { severity: Severity::Warning, ..Self::error(message) }
    }

    #[must_use]
    pub fn at(self, span: Span) -> Self {
        Self { span: Some(span), ..self }
    }

    #[must_use]
    pub fn with_help(self, help: impl Into<String>) -> Self {
        Self { help: Some(help.into()), ..self }
    }

    /// A rustc-style snippet with ANSI colours, which the output stream strips where they are unwanted.
    pub fn render(&self, path: &str, source: &[u8]) -> String {
        let level = match self.severity {
            Severity::Error => Level::ERROR,
            Severity::Warning => Level::WARNING,
        };
        let text = String::from_utf8_lossy(source);
        // Replacement characters are longer than the bytes they stand for, so offsets move.
        let offset_in_text = |offset: u32| {
            let before = &source[..source.len().min(offset as usize)];
            text.floor_char_boundary(String::from_utf8_lossy(before).len())
        };
        let group = Group::with_title(level.primary_title(&self.message));
        let mut group = match self.span {
            Some(span) => {
                let marked =
                    AnnotationKind::Primary.span(offset_in_text(span.start)..offset_in_text(span.end));
                group.element(Snippet::source(text.as_ref()).path(path).annotation(marked))
            }
            None => group.element(Origin::path(path)),
        };
        if let Some(help) = &self.help {
            group = group.element(Level::HELP.message(help));
        }
        Renderer::styled().render(&[group])
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_line_and_column_in_text_that_is_not_utf8() {
        let source = b"<?php // caf\xe9\necho oops;\n";
        let shown = Diagnostic::error("no such thing").at(Span::new(19, 23)).render("a.php", source);
        assert!(shown.contains("a.php:2:6"), "{shown}");
    }
}
