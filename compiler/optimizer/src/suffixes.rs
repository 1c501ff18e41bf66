//! Lets a concatenation add the literal that follows it too, so that the string is made once and at its full length.

use php_aot_ir::{Function, Instruction, Op, helper};

pub fn join(function: &mut Function) {
    for block in function.blocks.keys() {
        let mut joined: Vec<Instruction> = Vec::new();
        for instruction in std::mem::take(&mut function.blocks[block].instructions) {
            let adds_literal =
                instruction.calls(&[helper::CONCAT]) && function.string(instruction.operands[1]).is_some();
            let previous = joined.iter_mut().rfind(|it| it.op != Op::Release);
            match previous.filter(|it| adds_literal && it.calls(&[helper::CONCAT])) {
                Some(previous) if previous.result == Some(instruction.operands[0]) => {
                    previous.op = Op::Helper(helper::CONCAT_WITH_SUFFIX);
                    previous.operands.push(instruction.operands[1]);
                    previous.result = instruction.result;
                }
                _ => joined.push(instruction),
            }
        }
        function.blocks[block].instructions = joined;
    }
}
