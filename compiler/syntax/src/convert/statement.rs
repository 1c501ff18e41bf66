use mago_syntax::ast as mago;
use php_aot_diagnostics::Span;

use super::{Converter, join, name};
use crate::ast::{
    Bytes, Catch, Expression, ExpressionKind, Foreach, Import, ImportKind, Name, Statement, StatementKind,
    SwitchCase,
};
use crate::literal::leading_line_break;
use crate::span;

impl Converter<'_> {
    pub(super) fn statements(&mut self, statements: &[mago::Statement]) -> Vec<Statement> {
        let mut converted = Vec::with_capacity(statements.len());
        for statement in statements {
            if self.halted {
                break;
            }
            if let mago::Statement::Namespace(namespace) = statement
                && let mago::NamespaceBody::Implicit(body) = &namespace.body
            {
                let kind = StatementKind::Namespace { name: namespace_name(namespace), body: None };
                converted
                    .push(Statement { kind, span: join(span(&namespace.namespace), span(&body.terminator)) });
                converted.extend(self.statements(body.statements.as_slice()));
            } else {
                converted.extend(self.statement(statement));
            }
        }
        converted
    }

    pub(super) fn block(&mut self, block: &mago::Block) -> Vec<Statement> {
        self.statements(block.statements.as_slice())
    }

    /// The body of a loop or branch, whose braces leave no node.
    fn body(&mut self, statements: &[mago::Statement]) -> Vec<Statement> {
        match statements {
            [mago::Statement::Block(block)] => self.block(block),
            _ => self.statements(statements),
        }
    }

    fn statement(&mut self, statement: &mago::Statement) -> Option<Statement> {
        use StatementKind as S;
        use mago::Statement as M;
        let kind = match statement {
            M::OpeningTag(tag) => {
                let tag = span(tag);
                if self.source.get(tag.end as usize).is_some_and(|next| !next.is_ascii_whitespace()) {
                    self.unsupported("`<?php` without a space after it", tag);
                }
                return None;
            }
            M::ClosingTag(_) | M::Noop(_) => return None,
            M::Inline(inline) => return self.inline_text(inline),
            M::Expression(statement) => S::Expression(self.expression(statement.expression)),
            M::Echo(echo) => S::Echo(self.expressions(&echo.values)),
            M::EchoTag(echo) => S::Echo(self.expressions(&echo.values)),
            M::Block(block) => S::Block(self.block(block)),
            M::If(statement) => self.branches(statement),
            M::While(it) => {
                S::While { condition: self.expression(it.condition), body: self.body(it.body.statements()) }
            }
            M::DoWhile(it) => S::DoWhile {
                body: self.body(std::slice::from_ref(it.statement)),
                condition: self.expression(it.condition),
            },
            M::For(it) => S::For {
                start: self.expressions(&it.initializations),
                conditions: self.expressions(&it.conditions),
                step: self.expressions(&it.increments),
                body: self.body(it.body.statements()),
            },
            M::Foreach(it) => {
                let subject = self.expression(it.expression);
                let key = it.target.key().map(|key| self.expression(key));
                let (value, by_reference) = self.maybe_reference(it.target.value());
                let body = self.body(it.body.statements());
                S::Foreach(Box::new(Foreach { subject, key, value, by_reference, body }))
            }
            M::Switch(it) => S::Switch {
                subject: self.expression(it.expression),
                cases: it.body.cases().iter().map(|case| self.case(case)).collect(),
            },
            M::Break(it) => S::Break(self.levels(it.level)),
            M::Continue(it) => S::Continue(self.levels(it.level)),
            M::Return(it) => S::Return(it.value.map(|value| self.expression(value))),
            M::Try(it) => S::Try {
                body: self.block(&it.block),
                catches: it.catch_clauses.iter().map(|clause| self.catch(clause)).collect(),
                finally: it.finally_clause.as_ref().map(|clause| self.block(&clause.block)),
            },
            M::Goto(goto) => S::Goto(self.word(&goto.label)),
            M::Label(label) => S::Label(self.word(&label.name)),
            M::Global(it) => S::Global(it.variables.iter().map(|variable| self.variable(variable)).collect()),
            M::Static(it) => {
                let variable = |item: &mago::StaticItem| {
                    (self.variable_word(item.variable()), item.value().map(|value| self.expression(value)))
                };
                S::Static(it.items.iter().map(variable).collect())
            }
            M::Unset(unset) => S::Unset(self.expressions(&unset.values)),
            M::Function(function) => S::Function(Box::new(self.named_function(function))),
            M::Class(class) => S::Class(Box::new(self.class(class))),
            M::Interface(interface) => S::Class(Box::new(self.interface(interface))),
            M::Trait(declaration) => S::Class(Box::new(self.trait_declaration(declaration))),
            M::Enum(declaration) => S::Class(Box::new(self.enum_declaration(declaration))),
            M::Constant(it) => S::Constants(
                it.items.iter().map(|it| (self.word(&it.name), self.expression(it.value))).collect(),
            ),
            M::Namespace(it) => S::Namespace {
                name: namespace_name(it),
                body: Some(self.statements(it.statements().as_slice())),
            },
            M::Use(statement) => S::Use(imports(&statement.items)),
            M::Declare(it) => S::Declare {
                directives: it
                    .items
                    .iter()
                    .map(|it| (self.word(&it.name), self.expression(it.value)))
                    .collect(),
                body: match &it.body {
                    mago::DeclareBody::Statement(M::Noop(_) | M::ClosingTag(_)) => None,
                    mago::DeclareBody::Statement(body) => Some(self.body(std::slice::from_ref(body))),
                    mago::DeclareBody::ColonDelimited(body) => Some(self.body(body.statements.as_slice())),
                },
            },
            M::HaltCompiler(halt) => {
                self.halted = true;
                S::HaltCompiler { data_offset: self.past_closing_tag(span(halt).end) }
            }
            _ => S::Expression(Expression {
                kind: self.unsupported("this statement", span(statement)),
                span: span(statement),
            }),
        };
        Some(Statement { kind, span: span(statement) })
    }

    /// A `?>` that ends at `offset` takes the next line break with it.
    fn past_closing_tag(&self, offset: u32) -> u32 {
        let (before, after) = self.source.split_at(offset as usize);
        offset + if before.ends_with(b"?>") { leading_line_break(after) } else { 0 }
    }

    fn inline_text(&self, inline: &mago::Inline) -> Option<Statement> {
        let whole = span(inline);
        let span = Span::new(self.past_closing_tag(whole.start), whole.end);
        if inline.kind == mago::InlineKind::Shebang || span.range().is_empty() {
            return None;
        }
        let text = Expression { kind: ExpressionKind::String(self.source[span.range()].to_vec()), span };
        Some(Statement { kind: StatementKind::Echo(vec![text]), span })
    }

    fn branches(&mut self, statement: &mago::If) -> StatementKind {
        let first = (statement.condition, statement.body.statements());
        let branches = std::iter::once(first)
            .chain(statement.body.else_if_clauses())
            .map(|(condition, body)| (self.expression(condition), self.body(body)))
            .collect();
        StatementKind::If {
            branches,
            otherwise: self.body(statement.body.else_statements().unwrap_or_default()),
        }
    }

    fn case(&mut self, case: &mago::SwitchCase) -> SwitchCase {
        SwitchCase {
            test: case.expression().map(|test| self.expression(test)),
            body: self.statements(case.statements()),
        }
    }

    fn levels(&mut self, level: Option<&mago::Expression>) -> u32 {
        match level.map(|level| self.expression(level)) {
            None => 1,
            Some(Expression { kind: ExpressionKind::Int(count @ 1..=0xffff_ffff), .. }) => count as u32,
            Some(other) => {
                self.unsupported("a number of levels that is not a positive integer", other.span);
                1
            }
        }
    }

    fn catch(&mut self, clause: &mago::TryCatchClause) -> Catch {
        Catch {
            classes: self.caught_classes(&clause.hint),
            variable: clause.variable.as_ref().map(|it| self.variable_word(it)),
            body: self.block(&clause.block),
        }
    }

    fn caught_classes(&self, hint: &mago::Hint) -> Vec<Name> {
        match hint {
            mago::Hint::Union(union) => {
                [self.caught_classes(union.left), self.caught_classes(union.right)].concat()
            }
            _ => vec![self.name_at(span(hint))],
        }
    }
}

fn namespace_name(namespace: &mago::Namespace) -> Option<Bytes> {
    namespace.name.map(|name| name.value().to_vec())
}

fn imports(items: &mago::UseItems) -> Vec<Import> {
    let import =
        |kind: Option<&mago::UseType>, group: Option<&mago::Identifier>, item: &mago::UseItem| Import {
            kind: match kind {
                None => ImportKind::Class,
                Some(mago::UseType::Function(_)) => ImportKind::Function,
                Some(mago::UseType::Const(_)) => ImportKind::Constant,
            },
            name: group
                .into_iter()
                .chain([&item.name])
                .map(|part| name(part).text)
                .collect::<Vec<_>>()
                .join(&b'\\'),
            alias: item.alias.as_ref().map(|alias| alias.identifier.value.to_vec()),
        };
    match items {
        mago::UseItems::Sequence(list) => list.items.iter().map(|item| import(None, None, item)).collect(),
        mago::UseItems::TypedSequence(list) => {
            list.items.iter().map(|item| import(Some(&list.r#type), None, item)).collect()
        }
        mago::UseItems::TypedList(list) => {
            list.items.iter().map(|item| import(Some(&list.r#type), Some(&list.namespace), item)).collect()
        }
        mago::UseItems::MixedList(list) => {
            list.items.iter().map(|it| import(it.r#type.as_ref(), Some(&list.namespace), &it.item)).collect()
        }
    }
}
