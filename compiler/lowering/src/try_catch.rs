//! `try`, `catch` and `finally`.

use php_aot_diagnostics::Span;
use php_aot_ir::{Block, Change, Terminator, Variable, helper};
use php_aot_semantic::{ClassName, Type};
use php_aot_syntax::ast::{Catch, Statement};

use crate::Lowerer;
use crate::exits::ScopeKind;
use crate::operand::Operand;

/// The continuations that every `finally` block has, before those of the jumps that pass it.
const FALLS_THROUGH: usize = 0;
const RETHROWS: usize = 1;

fn span_of(statements: &[Statement]) -> Option<Span> {
    Some(Span::new(statements.first()?.span.start, statements.last()?.span.end))
}

impl<'a> Lowerer<'a> {
    pub(crate) fn try_statement(
        &mut self,
        span: Span,
        body: &'a [Statement],
        catches: &'a [Catch],
        finally: Option<&'a [Statement]>,
    ) {
        let Some((finally, finally_span)) = finally.and_then(|finally| Some((finally, span_of(finally)?)))
        else {
            return self.try_catch(body, catches);
        };
        self.ir.function.has_finally = true;
        let (selector, pending) = (self.hidden_variable(), self.hidden_variable());
        let [entry, end, rethrow] = [(); 3].map(|()| self.ir.block());

        let scope = ScopeKind::BeforeFinally { entry, selector, continuations: vec![end, rethrow] };
        let scope = self.guard(Span::new(span.start, finally_span.start), scope, |this| {
            this.try_catch(body, catches);
            this.jump_selecting(entry, selector, FALLS_THROUGH);
        });
        let is_exiting = self.ir.call(helper::IS_EXITING, &[]);
        let is_thrown = self.ir.continue_if(is_exiting);
        self.ir.terminate(Terminator::Unwind);
        self.ir.enter(is_thrown);
        let exception = self.ir.call(helper::TAKE_EXCEPTION, &[]);
        self.bind(pending, exception);
        self.jump_selecting(entry, selector, RETHROWS);

        self.ir.enter(entry);
        let finished = self.ir.block();
        self.guard(finally_span, ScopeKind::Finally { pending }, |this| {
            this.statements(finally);
            this.ir.jump(finished);
        });
        let superseded = self.read_variable(pending, true);
        self.ir.run(helper::CHAIN_EXCEPTION, &[superseded]);
        self.unset_variable(pending);
        self.ir.terminate(Terminator::Unwind);

        self.ir.enter(finished);
        let ScopeKind::BeforeFinally { continuations, .. } = scope else {
            unreachable!("it is the same scope")
        };
        let targets: Vec<_> = (0..).zip(continuations).skip(1).collect();
        let number = self.read_variable(selector, true);
        let number = self.ir.restrict(number, Type::INT);
        self.jump_by_number(number, &targets, end);

        self.ir.enter(rethrow);
        let exception = self.take(pending);
        self.raise(helper::RETHROW, &[exception]);
        self.ir.enter(end);
    }

    /// Jumps to code that several paths share, and that goes on by the number in `selector`.
    pub(crate) fn jump_selecting(&mut self, target: Block, selector: Variable, number: usize) {
        let number = self.ir.index(number);
        self.bind(selector, number);
        self.ir.jump(target);
    }

    fn try_catch(&mut self, body: &'a [Statement], catches: &'a [Catch]) {
        if catches.is_empty() {
            return self.statements(body);
        }
        let end = self.ir.block();
        self.guard(span_of(body).unwrap_or_default(), ScopeKind::Guarded, |this| {
            this.statements(body);
            this.ir.jump(end);
        });
        for catch in catches {
            let caught = self.ir.block();
            for class in &catch.classes {
                let ClassName::Named(name) = self.namespace.class(class) else {
                    self.refuse(class.span, "`self` or `parent` in `catch`");
                    continue;
                };
                self.at(class.span);
                let name = self.ir.string(&name);
                let matches = self.ir.call(helper::CATCHES, &[name]);
                let other = self.ir.continue_if(matches);
                self.ir.jump(caught);
                self.ir.enter(other);
            }
            let uncaught = self.ir.current();
            self.ir.enter(caught);
            self.catch_body(catch);
            self.ir.jump(end);
            self.ir.enter(uncaught);
        }
        self.ir.terminate(Terminator::Unwind);
        self.ir.enter(end);
    }

    fn catch_body(&mut self, catch: &'a Catch) {
        let exception = self.ir.call(helper::TAKE_EXCEPTION, &[]);
        match &catch.variable {
            Some(name) => {
                let variable = self.variable(&name.text);
                self.change(variable, Change::Assign, Some(exception));
            }
            None => self.release(Operand::Owned(exception)),
        }
        self.statements(&catch.body);
    }

    /// Lowers code, which must end in a jump, under a new handler. Then goes on in that handler.
    fn guard(&mut self, span: Span, scope: ScopeKind, lower: impl FnOnce(&mut Self)) -> ScopeKind {
        let (handler, outer_handler) = (self.ir.block(), self.ir.handler);
        let earlier_changes = self.changed.len();
        let scope = self.within(span, scope, |this| {
            let entrances = this.enter_try(span, handler);
            lower(this);
            this.labels.leave_try(entrances);
        });
        self.ir.handler = outer_handler;
        self.ir.enter(handler);

        // The handler cannot know which version of these is current, so their slots have to tell.
        let mut changed = self.changed.split_off(earlier_changes);
        changed.sort_unstable();
        changed.dedup();
        for variable in changed {
            self.ir.function.variables[variable].is_pinned = true;
            self.reload(variable, Type::STORED);
        }
        scope
    }
}
