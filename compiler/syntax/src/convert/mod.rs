//! mago's tree to ours.

mod declaration;
mod doc_comment;
mod expression;
mod hook;
mod operator;
mod statement;
mod string;

use std::collections::BTreeSet;

use mago_syntax::ast as mago;
use php_aot_diagnostics::{Diagnostic, Span};

use crate::ast::{Bytes, ExpressionKind, File, Identifier, Name, NameKind};
use crate::{MAX_CHAIN, span};

/// `program` may have been parsed from a respelling of `source`.
pub fn file(program: &mago::Program, source: &[u8]) -> Result<File, Vec<Diagnostic>> {
    let mut converter = Converter {
        source,
        trivia: program.trivia.as_slice(),
        distant_doc_comments: BTreeSet::new(),
        depth: 0,
        halted: false,
        hooked_property: None,
        errors: Vec::new(),
    };
    let statements = converter.statements(program.statements.as_slice());
    let distant_doc_comments = converter.distant_doc_comments.into_iter().collect();
    if converter.errors.is_empty() {
        Ok(File { statements, distant_doc_comments })
    } else {
        Err(converter.errors)
    }
}

struct Converter<'a> {
    source: &'a [u8],
    trivia: &'a [mago::Trivia<'a>],
    distant_doc_comments: BTreeSet<Span>,
    /// At least the number of expressions around the current one.
    depth: usize,
    halted: bool,
    /// The property whose hook the current code is the body of.
    hooked_property: Option<Bytes>,
    errors: Vec<Diagnostic>,
}

impl Converter<'_> {
    /// Records the error and gives a placeholder, so that one run reports them all.
    fn unsupported(&mut self, what: &str, at: Span) -> ExpressionKind {
        self.errors.push(Diagnostic::error(format!("{what} is not supported")).at(at));
        ExpressionKind::Int(0)
    }

    fn word(&self, word: &mago::LocalIdentifier) -> Identifier {
        Identifier { text: self.source[span(word).range()].to_vec(), span: span(word) }
    }

    fn variable_word(&self, variable: &mago::DirectVariable) -> Identifier {
        Identifier { text: self.source[span(variable).range()][1..].to_vec(), span: span(variable) }
    }

    /// Runs `convert` that many `levels` further down, unless that is past the limit.
    fn nested<T>(&mut self, levels: usize, convert: impl FnOnce(&mut Self) -> T) -> Option<T> {
        if self.depth + levels > MAX_CHAIN {
            return None;
        }
        self.depth += levels;
        let converted = convert(self);
        self.depth -= levels;
        Some(converted)
    }
}

fn join(first: Span, last: Span) -> Span {
    Span::new(first.start, last.end)
}

fn name(identifier: &mago::Identifier) -> Name {
    written_name(identifier.value(), span(identifier))
}

fn written_name(text: &[u8], span: Span) -> Name {
    let (kind, text) = match text.split_at_checked(b"namespace\\".len()) {
        Some((prefix, rest)) if prefix.eq_ignore_ascii_case(b"namespace\\") => (NameKind::Relative, rest),
        _ => {
            text.strip_prefix(b"\\").map_or((NameKind::Plain, text), |rest| (NameKind::FullyQualified, rest))
        }
    };
    Name { text: text.to_vec(), kind, span }
}
