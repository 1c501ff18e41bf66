//! Makes a function report the blocks that it runs and the types that it meets, for training.

use php_aot_ir::{Cfg, Change, Function, Instruction, Literal, Op, Point, Shape, Value, helper};
use php_aot_semantic::outline::BodyId;
use php_aot_semantic::{Constant, Type};

pub fn observe(function: &mut Function, file_key: u64, body: BodyId) {
    let integer =
        |function: &mut Function, number| function.add_literal(Literal::Constant(Constant::Int(number)));
    let (file, body) = (integer(function, file_key.cast_signed()), integer(function, body as i64));
    let report = |function: &mut Function, Point(point), value| {
        Instruction::new(
            Op::Helper(helper::OBSERVE),
            &[file, body, integer(function, point as i64), value],
            None,
            0,
        )
    };
    for block in Cfg::of(function).order {
        let mut instructions = vec![report(function, Point::of_block(block), body)];
        let original = std::mem::take(&mut function.blocks[block].instructions);
        // The releases that follow an instruction have to stay next to it.
        for run in original
            .chunk_by(|_, next| matches!(next.op, Op::Release | Op::Define(_, Change::ElementWritten)))
        {
            instructions.extend_from_slice(run);
            let is_kept = |result: &Value| run.iter().all(|it| !it.operands.contains(result));
            let result =
                run[0].result.filter(|result| is_kept(result) && brings_news(function, &run[0], *result));
            instructions.extend(result.map(|result| report(function, Point::of_value(result), result)));
        }
        function.blocks[block].instructions = instructions;
    }
}

fn brings_news(function: &Function, instruction: &Instruction, result: Value) -> bool {
    let data = &function.values[result];
    let is_open = data.shape == Shape::Php
        && data.ty.tags().count_ones() > 1
        && !data.ty.is(Type::BOOL)
        && !data.ty.may_be(Type::ADDRESS);
    is_open
        && matches!(
            instruction.op,
            Op::Read { .. } | Op::Define(_, Change::Reload) | Op::Binary(_) | Op::Call { .. } | Op::Helper(_)
        )
}
