//! Attempts at the checks of arguments and results.

use php_aot_ir::helper as h;
use php_aot_ir::{Change, Function, Instruction, Op, Value, Variable, attempt};
use php_aot_semantic::{Constant, Type};

use super::guess::kind_of;
use super::rewriter::Rewriter;

impl Rewriter<'_> {
    pub fn receive(&mut self, instruction: &Instruction) -> Option<()> {
        let mut operands = instruction.operands.clone();
        let variable = Variable::from(self.integer(operands[0])? as usize);
        let is_reload = |it: &&Instruction| it.op == Op::Define(variable, Change::Reload);
        let version = self.general.blocks[Function::ENTRY].instructions.iter().find(is_reload)?.result?;
        let (proved, accepted) = (self.general.ty(version), self.integer(operands[1])? as u32);
        if proved.may_be(Type::REFERENCE) {
            return instruction.calls(&[h::RECEIVE]).then(|| {
                self.fast.values[version].bound = Type::REFERENCE;
                self.run(attempt::RECEIVE_REFERENCE, &operands);
            });
        }
        if Type::of_tags(accepted).widens_integers() {
            self.run(attempt::WIDEN_ARGUMENT, &operands[..1]);
        }
        let default = operands.get(2).map_or(Type::NEVER, |&default| self.general.ty(default));
        let expected =
            kind_of(self.hope(version) | default).filter(|kind| kind.tags() & accepted == kind.tags());
        let attempted = if instruction.calls(&[h::RECEIVE_OR_DEFAULT]) {
            attempt::RECEIVE_OR_DEFAULT
        } else if instruction.calls(&[h::RECEIVE_INSTANCE]) {
            attempt::RECEIVE_INSTANCE
        } else {
            attempt::RECEIVE
        };
        // A class that the site knows would pass too.
        if let Some(expected) = expected.filter(|_| proved.tags() & !accepted & Type::OBJECT.tags() == 0) {
            operands[1] = self.literal(Constant::Int(expected.tags().into()));
            self.fast.values[version].bound = proved & expected;
        }
        self.run(attempted, &operands);
        Some(())
    }

    pub fn verify_return(&mut self, value: Value, accepted: Type, result: Value) {
        let widens = accepted.widens_integers() && self.general.ty(value).is(Type::ANY);
        let tags = self.literal(Constant::Int((accepted | Type::INT.when(widens)).tags().into()));
        let test =
            if self.general.returns_static { attempt::IS_OF_CALLED_CLASS } else { attempt::IS_ACCEPTED };
        self.run(test, &[value, tags]);
        self.push(if widens { Op::Helper(attempt::WIDENED) } else { Op::Refine }, &[value], Some(result));
    }
}
