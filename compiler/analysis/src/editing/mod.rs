//! Answers an editor's questions about one file, which may be half typed.

mod completion;
mod description;
mod outline;

use php_aot_diagnostics::Span;
use php_aot_semantic::Namespace;
use php_aot_syntax::ast::{File, Name, NameKind, Statement, StatementKind};

pub use completion::{Completion, Completions, complete};
pub use description::{Description, Origin, Symbol, describe};
pub use outline::{Item, outline};

use crate::collect::enter;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ItemKind {
    Class,
    Interface,
    Enum,
    Case,
    Function,
    Method,
    Property,
    Constant,
    Variable,
}

/// The name around `offset`, with its namespace.
fn word_at(source: &[u8], offset: u32) -> Span {
    let is_in_name = |byte: &&u8| byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'\\' | 0x80..);
    let (before, after) = source.split_at(offset as usize);
    let (back, ahead) = (before.iter().rev().take_while(is_in_name), after.iter().take_while(is_in_name));
    Span::new(offset - back.count() as u32, offset + ahead.count() as u32)
}

fn as_name(word: &[u8]) -> Name {
    let (kind, text) =
        word.strip_prefix(b"\\").map_or((NameKind::Plain, word), |rest| (NameKind::FullyQualified, rest));
    Name { text: text.to_vec(), kind, span: Span::default() }
}

/// What names mean at `offset`. In a `use` statement they are full.
fn namespace_at(file: &File, offset: u32) -> Namespace {
    fn follow(namespace: &mut Namespace, statements: &[Statement], offset: u32) {
        for statement in statements.iter().take_while(|statement| statement.span.start <= offset) {
            enter(namespace, statement);
            match &statement.kind {
                StatementKind::Namespace { body: Some(body), .. } => follow(namespace, body, offset),
                StatementKind::Use(_) if statement.span.contains(offset) => *namespace = Namespace::default(),
                _ => {}
            }
        }
    }
    let mut namespace = Namespace::default();
    follow(&mut namespace, &file.statements, offset);
    namespace
}
