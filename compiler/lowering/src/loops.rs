//! `while`, `do`, `for` and `foreach`.

use php_aot_diagnostics::Span;
use php_aot_ir::{Block, Op, helper};
use php_aot_semantic::Type;
use php_aot_syntax::ast::{Expression, Foreach, Statement};

use crate::Lowerer;
use crate::assignment::binds_references;
use crate::exits::{Loop, ScopeKind};
use crate::operand::Operand;

impl<'a> Lowerer<'a> {
    pub(crate) fn for_loop(
        &mut self,
        span: Span,
        conditions: &'a [Expression],
        step: &'a [Expression],
        body: &'a [Statement],
    ) {
        let [head, inside, next, exit] = [(); 4].map(|()| self.ir.block());
        self.ir.fall_into(head);
        match conditions.split_last() {
            Some((last, others)) => {
                others.iter().for_each(|expression| self.discard(expression));
                self.branch(last, inside, exit);
            }
            None => self.ir.jump(inside),
        }
        self.ir.enter(inside);
        self.loop_body(span, Loop { exit, next, owned: None }, body);
        step.iter().for_each(|expression| self.discard(expression));
        self.repeat(head);
        self.ir.enter(exit);
    }

    pub(crate) fn do_while(&mut self, span: Span, body: &'a [Statement], condition: &'a Expression) {
        let [head, next, again, exit] = [(); 4].map(|()| self.ir.block());
        self.ir.fall_into(head);
        self.loop_body(span, Loop { exit, next, owned: None }, body);
        self.branch(condition, again, exit);
        self.ir.enter(again);
        self.repeat(head);
        self.ir.enter(exit);
    }

    pub(crate) fn foreach(&mut self, span: Span, foreach: &'a Foreach) {
        let by_reference = foreach.by_reference || binds_references(&foreach.value);
        let iteration = if by_reference {
            if let Some(variable) = self.plain_variable(&foreach.subject) {
                self.read_variable(variable, false);
            }
            let subject = Operand::Owned(self.reference_or_value(&foreach.subject));
            let iteration = self.apply(helper::ITERATE_REFERENCES, &[subject]);
            self.own(iteration)
        } else {
            let subject = self.owned(&foreach.subject);
            self.ir.call(helper::ITERATE, &[subject])
        };
        let line = self.ir.line;
        let [head, next, exit] = [(); 3].map(|()| self.ir.block());
        self.ir.fall_into(head);

        let operands = [iteration, self.ir.bool(foreach.key.is_some())];
        let fetched =
            self.ir.call(if by_reference { helper::NEXT_REFERENCE } else { helper::NEXT_VALUE }, &operands);
        let is_over = self.ir.value(Op::IsType(Type::END), &[fetched], Type::BOOL);
        let inside = self.ir.continue_if(is_over);
        self.ir.effect(Op::Forget, &[fetched]);
        self.ir.jump(exit);

        self.ir.enter(inside);
        let key = foreach.key.as_ref().map(|key| (key, self.ir.call(helper::CURRENT_KEY, &[iteration])));
        let value = self.ir.value(Op::Refine, &[fetched], Type::STORED);
        if by_reference {
            self.bind_value(&foreach.value, value);
        } else {
            self.assign_value(&foreach.value, value);
        }
        if let Some((target, key)) = key {
            self.assign_value(target, key);
        }
        self.loop_body(span, Loop { exit, next, owned: Some(iteration) }, &foreach.body);
        self.ir.line = line;
        self.repeat(head);
        self.ir.enter(exit);
        self.release(Operand::Owned(iteration));
    }

    /// Ends in the block that `continue` leads to.
    fn loop_body(&mut self, span: Span, targets: Loop, body: &'a [Statement]) {
        self.within(span, ScopeKind::Loop(targets), |this| this.statements(body));
        self.ir.fall_into(targets.next);
    }

    /// Jumps back. Time limits and signals take effect here.
    pub(crate) fn repeat(&mut self, head: Block) {
        self.ir.run(helper::POLL_INTERRUPT, &[]);
        self.ir.jump(head);
    }
}
