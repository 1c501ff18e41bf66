//! Leaving statements early: `break`, `continue`, `goto` and `return`.

use std::collections::HashMap;

use php_aot_diagnostics::Span;
use php_aot_ir::{Block, Terminator, Value, Variable};
use php_aot_syntax::ast::{Class, Expression, Function, Identifier, Statement, StatementKind};
use php_aot_syntax::walk::{Visitor, walk_statement, walk_statements};

use crate::Lowerer;
use crate::operand::Operand;

/// A statement that has something to do when it is left.
pub struct Scope {
    span: Span,
    outer_handler: Option<Block>,
    pub kind: ScopeKind,
}

pub enum ScopeKind {
    Loop(Loop),
    /// Code that `catch` guards.
    Guarded,
    /// Code that a `finally` block follows. That ends by going to the continuation that `selector` numbers.
    BeforeFinally {
        entry: Block,
        selector: Variable,
        continuations: Vec<Block>,
    },
    /// A `finally` block, with the exception that waits for its end.
    Finally {
        pending: Variable,
    },
}

/// A loop or a `switch`.
#[derive(Clone, Copy)]
pub struct Loop {
    /// It releases `owned`.
    pub exit: Block,
    pub next: Block,
    pub owned: Option<Value>,
}

#[derive(Default)]
pub struct Labels<'a>(HashMap<&'a [u8], Label>);

#[derive(Default)]
struct Label {
    offset: u32,
    gotos: Vec<Span>,
    block: Option<Block>,
}

impl<'a> Labels<'a> {
    pub fn of(statements: &'a [Statement]) -> Self {
        let mut labels = Self::default();
        walk_statements(&mut labels, statements);
        labels
    }

    fn named(&mut self, name: &'a Identifier) -> &mut Label {
        self.0.entry(&name.text).or_default()
    }
}

impl<'a> Visitor<'a> for Labels<'a> {
    fn statement(&mut self, statement: &'a Statement) {
        match &statement.kind {
            StatementKind::Label(name) => self.named(name).offset = name.span.start,
            StatementKind::Goto(name) => self.named(name).gotos.push(name.span),
            _ => walk_statement(self, statement),
        }
    }

    fn expression(&mut self, _: &'a Expression) {}
    fn function(&mut self, _: &'a Function) {}
    fn class(&mut self, _: &'a Class) {}
}

impl Scope {
    fn contains(&self, offset: u32) -> bool {
        (self.span.start..self.span.end).contains(&offset)
    }
}

impl<'a> Lowerer<'a> {
    /// Lowers a part of the code inside a scope, and gives the scope as that has left it.
    pub(crate) fn within(&mut self, span: Span, kind: ScopeKind, lower: impl FnOnce(&mut Self)) -> ScopeKind {
        self.scopes.push(Scope { span, outer_handler: self.ir.handler, kind });
        lower(self);
        self.scopes.pop().expect("scopes nest").kind
    }

    /// Leaves all scopes but the first `depth`, and ends the path with `finish`.
    fn leave(&mut self, depth: usize, finish: impl FnOnce(&mut Self)) {
        let inner_handler = self.ir.handler;
        for index in (depth..self.scopes.len()).rev() {
            let (scope, next) = (&mut self.scopes[index], self.ir.block());
            self.ir.handler = scope.outer_handler;
            match &mut scope.kind {
                ScopeKind::BeforeFinally { entry, selector, continuations } => {
                    let (entry, selector, number) = (*entry, *selector, self.ir.index(continuations.len()));
                    continuations.push(next);
                    self.bind(selector, number);
                    self.ir.jump(entry);
                    self.ir.enter(next);
                }
                ScopeKind::Guarded | ScopeKind::Loop(Loop { owned: None, .. }) => self.ir.fall_into(next),
                &mut ScopeKind::Loop(Loop { owned: Some(owned), .. }) => self.release(Operand::Owned(owned)),
                &mut ScopeKind::Finally { pending } => {
                    self.ir.fall_into(next);
                    self.unset_variable(pending);
                }
            }
        }
        finish(self);
        self.ir.handler = inner_handler;
        self.ir.terminate(Terminator::Unreachable);
    }

    pub(crate) fn leave_loop(&mut self, levels: u32, target: fn(Loop) -> Block) {
        let mut loops = self.scopes.iter().enumerate().rev().filter_map(|(index, scope)| match scope.kind {
            ScopeKind::Loop(targets) => Some((index, targets)),
            _ => None,
        });
        if let Some((index, targets)) = loops.nth(levels.saturating_sub(1) as usize) {
            self.leave(index + 1, |this| this.ir.jump(target(targets)));
        }
    }

    pub(crate) fn return_value(&mut self, value: Value) {
        // Other paths through a `finally` block do not own the value, so a variable holds it meanwhile.
        let passes_finally =
            self.scopes.iter().any(|scope| matches!(scope.kind, ScopeKind::BeforeFinally { .. }));
        let holder = passes_finally.then(|| self.hidden_variable());
        if let Some(holder) = holder {
            self.bind(holder, value);
        }
        self.leave(0, |this| {
            let value = holder.map_or(value, |holder| this.take(holder));
            this.ir.terminate(Terminator::Return(value));
        });
    }

    fn label_block(&mut self, name: &'a Identifier) -> Block {
        *self.labels.named(name).block.get_or_insert_with(|| self.ir.block())
    }

    pub(crate) fn label(&mut self, name: &'a Identifier) {
        let gotos = &self.labels.named(name).gotos;
        let enters_scope = |goto: &&Span| self.scopes.iter().any(|scope| !scope.contains(goto.start));
        if let Some(&goto) = gotos.iter().find(enters_scope) {
            self.refuse(goto, "`goto` into a `try` statement");
        }
        let block = self.label_block(name);
        self.ir.fall_into(block);
    }

    pub(crate) fn goto(&mut self, name: &'a Identifier) {
        let (block, offset) = (self.label_block(name), self.labels.named(name).offset);
        let depth = self.scopes.iter().take_while(|scope| scope.contains(offset)).count();
        self.leave(depth, |this| this.repeat(block));
    }
}
