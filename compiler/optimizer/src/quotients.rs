//! A quotient of integers is an integer or a float, and which is hard to predict. What casts it at once need not ask.

use std::collections::HashMap;

use php_aot_ir::{Cfg, Function, Instruction, Op, Shape, Value, ValueData, helper};
use php_aot_semantic::Type;
use php_aot_syntax::ast::BinaryOperator as B;

pub fn cast_directly(function: &mut Function) {
    for block in Cfg::of(function).order {
        let (mut quotients, mut rewritten) = (HashMap::new(), Vec::new());
        for mut instruction in std::mem::take(&mut function.blocks[block].instructions) {
            if instruction.calls(&[helper::TO_INT])
                && let Some(division) = quotients.get(&instruction.operands[0])
            {
                (instruction.op, instruction.operands) =
                    (Op::Helper(helper::WHOLE_QUOTIENT), Clone::clone(division));
            }
            for index in 0..instruction.operands.len() {
                let Some(division) = quotients.get(&instruction.operands[index]) else { continue };
                if takes_as_float(function, &instruction) {
                    let quotient = function.values.push(ValueData::new(Shape::Php, Type::FLOAT));
                    let op = Op::Helper(helper::FLOAT_QUOTIENT);
                    rewritten.push(Instruction::new(op, division, Some(quotient), instruction.line));
                    instruction.operands[index] = quotient;
                }
            }
            if divides_integers(function, &instruction) {
                quotients.extend(instruction.result.map(|quotient| (quotient, instruction.operands.clone())));
            }
            rewritten.push(instruction);
        }
        function.blocks[block].instructions = rewritten;
    }
}

/// Not by 0, on which an attempt gives up.
fn divides_integers(function: &Function, instruction: &Instruction) -> bool {
    let is_integer = |&it: &Value| function.ty(it).is(Type::INT) && function.is_unboxed(it);
    let has_plain_divisor = match instruction.op {
        Op::TryBinary(B::Divide) => true,
        Op::Binary(B::Divide) => !function.ty(instruction.operands[1]).may_be(Type::integers(0..=0)),
        _ => false,
    };
    has_plain_divisor && instruction.operands.iter().all(is_integer)
}

fn takes_as_float(function: &Function, instruction: &Instruction) -> bool {
    match instruction.op {
        Op::Binary(B::Add | B::Subtract | B::Multiply)
        | Op::TryBinary(B::Add | B::Subtract | B::Multiply) => {
            instruction.operands.iter().any(|&it| function.ty(it) == Type::FLOAT)
        }
        _ => instruction.calls(&[helper::TO_FLOAT, helper::BUILTIN_FLOOR, helper::BUILTIN_CEIL]),
    }
}
