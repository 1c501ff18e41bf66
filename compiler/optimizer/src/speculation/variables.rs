//! Attempts at global and static variables, and at the jump tables that take a variable as it is stored.

use php_aot_ir::helper::{self as h, Helper};
use php_aot_ir::{Instruction, Literal, Op, attempt};
use php_aot_semantic::Type;

use super::rewriter::Rewriter;

impl Rewriter<'_> {
    pub fn variable(&mut self, instruction: &Instruction) -> Option<()> {
        let (operands, result) = (&instruction.operands, instruction.result?);
        let is = |helpers: &[&Helper]| instruction.calls(helpers);
        if is(&[h::NAMED_VARIABLE]) {
            let is_global = self.general.constant(operands[1])?.is_truthy();
            (is_global && self.general.string(operands[0]).is_some()).then_some(())?;
            if matches!(self.general.values[operands[2]].literal, Some(Literal::Symbol("Mode::read"))) {
                self.read(instruction, attempt::READ_GLOBAL, &operands[..1]);
            } else {
                self.next().filter(|it| it.calls(&[h::MAKE_REFERENCE]) && it.operands[0] == result)?;
                self.define(result, attempt::GLOBAL_REFERENCE, &operands[..1], Type::REFERENCE);
            }
        } else if is(&[h::MAKE_REFERENCE]) && self.fast.ty(operands[0]) == Type::REFERENCE {
            self.push(Op::Copy, operands, Some(result));
        } else if is(&[h::STATIC_VARIABLE]) {
            self.push(Op::Helper(attempt::STATIC_VARIABLE), operands, Some(result));
        } else if is(&[h::INTEGER_CASE]) && self.likely(operands[0]).is(Type::INT) {
            let subject = self.value(attempt::READ, &operands[..1], Type::INT);
            self.push(Op::Copy, &[subject], Some(result));
        } else if is(&[h::STRING_CASE]) && self.likely(operands[0]).is(Type::STRING) {
            let subject = self.value(attempt::READ, &operands[..1], Type::STRING);
            self.push(Op::Helper(attempt::STRING_CASE), &[subject, operands[2]], Some(result));
        } else {
            return None;
        }
        Some(())
    }
}
