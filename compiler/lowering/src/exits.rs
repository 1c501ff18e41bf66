//! Leaving statements early: `break`, `continue`, `goto` and `return`.

use php_aot_diagnostics::Span;
use php_aot_ir::{Block, Terminator, Value, Variable};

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
                    let (entry, selector, number) = (*entry, *selector, continuations.len());
                    continuations.push(next);
                    self.jump_selecting(entry, selector, number);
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

    /// Leaves the scopes that `offset` is outside of, and goes on at `target`.
    pub(crate) fn leave_for(&mut self, offset: u32, target: Block) {
        let depth = self.scopes.iter().take_while(|scope| scope.span.contains(offset)).count();
        self.leave(depth, |this| this.repeat(target));
    }
}
