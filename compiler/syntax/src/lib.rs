//! PHP source text to the compiler's own tree. Nothing here knows what a name refers to.
//!
//! mago-syntax finds the structure. What it leaves approximate (how operators nest, the value of a
//! literal) is worked out here. Whether a file is valid is Zend's to say: some invalid files parse.

pub mod ast;
mod convert;
mod depth;
mod literal;
mod mend;
mod respell;
pub mod walk;

use bumpalo::Bump;
use mago_database::file::FileId;
use mago_span::HasSpan;
use mago_syntax::error::ParseError;
use mago_syntax::lexer::Lexer;
use mago_syntax::parser::parse_file_content_with_settings;
use mago_syntax::settings::{LexerSettings, ParserSettings};
use mago_syntax::token::{Token, TokenKind};
use mago_syntax_core::input::Input;
use php_aot_diagnostics::{Diagnostic, Span};

pub use depth::deeper_than;
pub use mend::parse_mended;

/// How deep an expression may be for mago's formatter and linter, which need quadratic time or a huge stack.
pub const MAX_TOOL_DEPTH: usize = 1000;

/// How deep brackets, blocks and right-nested operators may go. The limit is mago's.
pub const MAX_NESTING: usize = 512;

/// How many operators, calls and indexes may be chained in one expression.
pub const MAX_CHAIN: usize = 50_000;

/// A thread's stack that is enough to parse, walk and drop any tree within the limits.
pub const STACK_SIZE: usize = 512 << 20;

/// Parses as PHP does with `short_open_tag` off.
pub fn parse(source: &[u8]) -> Result<ast::File, Vec<Diagnostic>> {
    if u32::try_from(source.len()).is_err() {
        return Err(vec![Diagnostic::error("the file is larger than 4 GiB")]);
    }
    let arena = Bump::new();
    let settings = ParserSettings { lexer: LexerSettings { enable_short_tags: false } };
    let read = |text: &[u8]| parse_file_content_with_settings(&arena, FileId::zero(), text, settings);
    let respelt = respell::names(source);
    let mut program = read(&respelt);
    if !program.errors.is_empty() {
        program = read(&respell::without_gaps_before_cases(&respelt));
    }
    // Whatever follows the limit is only the parser failing to recover from it.
    if let Some(error) = program.errors.iter().find(|it| matches!(it, ParseError::RecursionLimitExceeded(_)))
    {
        let message = format!("code is nested more than {MAX_NESTING} levels deep");
        let help = "move the inner part into a variable or a function";
        return Err(vec![Diagnostic::error(message).at(span(error)).with_help(help)]);
    }
    if !program.errors.is_empty() {
        return Err(program.errors.iter().map(|it| Diagnostic::error(it.to_string()).at(span(it))).collect());
    }
    convert::file(program, source)
}

/// Whether `short_open_tag` changes what the file means.
pub fn has_short_open_tag(source: &[u8]) -> bool {
    let mut lexer = Lexer::new(Input::new(FileId::zero(), source), LexerSettings { enable_short_tags: true });
    std::iter::from_fn(|| lexer.advance()?.ok()).any(|token| token.kind == TokenKind::ShortOpenTag)
}

/// Where the comments are, in order.
pub fn comments(source: &[u8]) -> impl Iterator<Item = Span> {
    let comments = tokens(source).filter(|token| token.kind.is_comment());
    comments.map(|comment| Span::new(comment.start.offset, comment.start.offset + comment.value.len() as u32))
}

/// The source with spaces in place of its comments.
pub fn without_comments(source: &[u8]) -> Vec<u8> {
    let mut code = source.to_vec();
    comments(source).for_each(|comment| code[comment.range()].fill(b' '));
    code
}

/// They end at the first that cannot be read.
fn tokens(source: &[u8]) -> impl Iterator<Item = Token<'_>> {
    let mut lexer =
        Lexer::new(Input::new(FileId::zero(), source), LexerSettings { enable_short_tags: false });
    std::iter::from_fn(move || lexer.advance()?.ok())
}

fn span(node: &impl HasSpan) -> Span {
    let span = node.span();
    Span::new(span.start.offset, span.end.offset)
}
