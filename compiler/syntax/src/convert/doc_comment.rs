//! PHP gives a doc comment to the next declaration, even across other code.

use mago_syntax::ast as mago;
use php_aot_diagnostics::Span;

use super::Converter;
use crate::span;

/// These take the doc comment before them, or make PHP forget it, as `}` does too.
const TAKERS: [&str; 8] = ["function", "fn", "class", "interface", "trait", "enum", "const", "namespace"];

/// How far back a doc comment is looked for, in bytes.
const FARTHEST: u32 = 4096;

fn is_doc_comment(trivia: &mago::Trivia) -> bool {
    trivia.kind == mago::TriviaKind::DocBlockComment && trivia.value[3].is_ascii_whitespace()
}

fn takes_doc_comment(code: &[u8]) -> bool {
    let mut words = code.split(|&byte| !byte.is_ascii_alphanumeric() && !b"_$".contains(&byte));
    code.contains(&b'}') || words.any(|word| TAKERS.iter().any(|it| word.eq_ignore_ascii_case(it.as_bytes())))
}

impl Converter<'_> {
    /// Grows the span back to its doc comment if no code lies between them, and else records that comment.
    pub(super) fn with_doc_comment(&mut self, declaration: Span) -> Span {
        let before = self.trivia.partition_point(|trivia| span(trivia).start < declaration.start);
        let (mut start, mut is_adjacent) = (declaration.start, true);
        for trivia in self.trivia[..before].iter().rev() {
            let code = Span::new(span(trivia).end, start);
            is_adjacent &= code.range().is_empty();
            if !is_adjacent
                && (declaration.start - code.start > FARTHEST
                    || takes_doc_comment(&self.source[code.range()]))
            {
                break;
            }
            start = span(trivia).start;
            if is_doc_comment(trivia) {
                if is_adjacent {
                    return Span::new(start, declaration.end);
                }
                self.distant_doc_comments.insert(span(trivia));
                break;
            }
        }
        declaration
    }
}
