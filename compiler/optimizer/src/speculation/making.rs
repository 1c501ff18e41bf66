//! Attempts at new objects and lists.

use php_aot_ir::{Instruction, Op, Value, attempt, helper};
use php_aot_semantic::Constant;

use super::rewriter::Rewriter;

impl Rewriter<'_> {
    pub fn making(&mut self, instruction: &Instruction) -> Option<()> {
        let (operands, result) = (&instruction.operands, instruction.result?);
        if instruction.calls(&[helper::NEW_TUPLE]) {
            self.push(Op::Helper(helper::NEW_TUPLE_INLINE), operands, Some(result));
        } else if instruction.calls(&[helper::CONSTRUCTED]) && self.is_shortcut() {
            self.push(Op::Helper(attempt::CONSTRUCTED), operands, Some(result));
        } else {
            let mold = self.general.molds.get(&result)?;
            let [count, unset, nulls] = [mold.property_count, mold.unset, mold.nulls]
                .map(|it| self.literal(Constant::Int(it.into())));
            let operands =
                [operands[0], count, unset, nulls, self.literal(Constant::Bool(mold.has_constructor))];
            self.push_with_next_site(Op::Helper(attempt::INSTANTIATE), &operands, result)?;
        }
        Some(())
    }

    /// Whether the callee stands for a constructor that the object's class does not have.
    pub fn is_missing_constructor(&self, callee: Value) -> bool {
        let lookup = self.sources[&callee];
        lookup.calls(&[helper::FIND_CONSTRUCTOR])
            && self.general.molds.get(&lookup.operands[0]).is_some_and(|mold| !mold.has_constructor)
    }
}

/// Whether it is a step of an array literal that cannot fail.
pub fn builds_array(instruction: &Instruction) -> bool {
    instruction.calls(&[helper::NEW_TUPLE_INLINE, helper::SET_ELEMENT, helper::NEW_RECORD, helper::SET_FIELD])
}
