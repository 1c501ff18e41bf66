//! Strings with variables in them, heredocs and backticks.

use mago_syntax::ast as mago;
use php_aot_diagnostics::Span;

use super::Converter;
use crate::ast::{Bytes, Expression, ExpressionKind};
use crate::literal::{dedent, leading_word, unescape};
use crate::span;

impl Converter<'_> {
    pub(super) fn composite_string(&mut self, string: &mago::CompositeString) -> ExpressionKind {
        let source = self.source;
        match string {
            mago::CompositeString::Interpolated(it) => {
                self.parts(it.parts.as_slice(), |text| unescape(&source[text.range()], Some(b'"')))
            }
            mago::CompositeString::ShellExecute(it) => {
                let kind =
                    self.parts(it.parts.as_slice(), |text| unescape(&source[text.range()], Some(b'`')));
                ExpressionKind::Shell(Box::new(Expression { kind, span: span(it) }))
            }
            mago::CompositeString::Document(document) => self.document(document),
        }
    }

    fn document(&mut self, document: &mago::DocumentString) -> ExpressionKind {
        let (source, open, close) = (self.source, span(&document.open), span(&document.close));
        let line_break = match source[..close.start as usize] {
            [.., b'\r', b'\n'] => 2,
            [.., b'\r' | b'\n'] => 1,
            _ => return self.unsupported("a heredoc's label right after a variable in it", close),
        };
        let indentation = close.range().len() - document.label.len();
        self.parts(document.parts.as_slice(), |text| {
            let end = text.end.min(close.start - line_break).max(text.start);
            let lines =
                dedent(&source[Span::new(text.start, end).range()], indentation, text.start == open.end);
            if document.kind == mago::DocumentKind::Nowdoc { lines } else { unescape(&lines, None) }
        })
    }

    /// `decode` gives the value of each run of text between the variables.
    fn parts(&mut self, parts: &[mago::StringPart], decode: impl Fn(Span) -> Bytes) -> ExpressionKind {
        use mago::StringPart as M;
        let mut converted = Vec::new();
        let mut has_variable = false;
        for run in parts.chunk_by(|left, right| matches!((left, right), (M::Literal(_), M::Literal(_)))) {
            has_variable |= !matches!(run[0], M::Literal(_));
            match &run[0] {
                M::Literal(first) => {
                    let span = Span::new(span(first).start, span(&run[run.len() - 1]).end);
                    let text = decode(span);
                    converted.extend(
                        (!text.is_empty()).then_some(Expression { kind: ExpressionKind::String(text), span }),
                    );
                }
                M::BracedExpression(it) => converted.push(self.expression(it.expression)),
                M::Expression(it) => converted.push(self.unbraced(it)),
            }
        }
        if has_variable {
            return ExpressionKind::Interpolated(converted);
        }
        converted.pop().map_or(ExpressionKind::String(Bytes::new()), |text| text.kind)
    }

    /// `$a`, `$a->b`, `$a[b]` and `${…}`, in which a bare word is not a constant.
    fn unbraced(&mut self, expression: &mago::Expression) -> Expression {
        let whole = span(expression);
        let kind = match expression {
            mago::Expression::ArrayAccess(it) => ExpressionKind::Index {
                base: self.boxed(it.array),
                index: Some(Box::new(self.unbraced_index(it.index))),
            },
            mago::Expression::Variable(mago::Variable::Indirect(it)) => {
                let inside = &self.source[whole.range()][2..];
                let (name, rest) = inside.split_at(leading_word(inside));
                let variable = ExpressionKind::Variable(name.to_vec());
                match (name, rest, it.expression) {
                    ([_, ..], b"}", _) => variable,
                    ([_, ..], [b'[', ..], mago::Expression::ArrayAccess(element)) => ExpressionKind::Index {
                        base: Box::new(Expression { kind: variable, span: span(element.array) }),
                        index: Some(self.boxed(element.index)),
                    },
                    _ => return self.expression(expression),
                }
            }
            _ => return self.expression(expression),
        };
        Expression { kind, span: whole }
    }

    fn unbraced_index(&mut self, index: &mago::Expression) -> Expression {
        if let mago::Expression::Variable(variable) = index {
            return self.variable(variable);
        }
        let span = span(index);
        let text = String::from_utf8_lossy(&self.source[span.range()]);
        match text.parse::<i64>() {
            Ok(number) if number.to_string() == text => {
                Expression { kind: ExpressionKind::Int(number), span }
            }
            _ => self.text_at(span),
        }
    }
}
