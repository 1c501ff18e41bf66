//! Folds constants, and removes what the types have made needless: checks, copies, releases and branches.

use php_aot_ir::{
    Cfg, Change, Function, Instruction, Literal, Op, Table, Terminator, Value, attempt, helper,
};
use php_aot_semantic::{Constant, Type};
use php_aot_syntax::ast::BinaryOperator;

use crate::arithmetic::{self, Fact};

/// Folding a long chain of concatenations without a limit would keep every prefix.
const LONGEST_FOLDED_STRING: usize = 4096;

enum Outcome {
    Keep,
    Remove,
    Same(Value),
    Constant(Constant),
}

pub fn constants(function: &mut Function) {
    let undefined = function.add_literal(Literal::Undefined);
    let mut replacements = function.values.parallel(None);
    // The versions that hold a literal.
    let mut literals = function.values.parallel(None);
    for block in Cfg::of(function).order {
        let mut instructions = std::mem::take(&mut function.blocks[block].instructions);
        instructions.retain_mut(|instruction| {
            instruction.operands.iter_mut().for_each(|value| *value = replacements[*value].unwrap_or(*value));
            weaken(function, instruction, undefined);
            let replacement = match (fold(function, instruction, &mut literals), instruction.result) {
                (Outcome::Keep, _) => return true,
                (Outcome::Same(value), Some(result)) => (result, value),
                (Outcome::Constant(constant), Some(result)) => {
                    (result, function.add_literal(Literal::Constant(constant)))
                }
                _ => return false,
            };
            replacements[replacement.0] = Some(replacement.1);
            false
        });
        function.blocks[block].instructions = instructions;
    }
    function.replace_uses(|value| replacements.get(value).copied().flatten().unwrap_or(value));
    for block in function.blocks.keys() {
        if let Terminator::Branch { condition, then, otherwise } = function.blocks[block].terminator
            && let Some(Constant::Bool(holds)) = only_member(function.ty(condition))
        {
            function.blocks[block].terminator = Terminator::jump(if holds { then } else { otherwise });
        }
    }
}

/// Makes the instruction ask for no more than it needs.
fn weaken(function: &Function, instruction: &mut Instruction, undefined: Value) {
    let operands = &mut instruction.operands;
    match instruction.op {
        // There is nothing to drop, so the old version need not be kept for this.
        Op::Define(_, Change::Assign | Change::Bind)
            if function.ty(operands[0]).is(Type::STORED - Type::COUNTED) =>
        {
            operands[0] = undefined;
        }
        Op::TryBinary(operator)
            if function.is_silent(operator, operands)
                && operands.iter().all(|&it| function.is_unboxed(it)) =>
        {
            let [left, right] = [0, 1].map(|side| Fact::of(function, operands[side]));
            if arithmetic::binary(operator, &left, &right) == arithmetic::attempted(operator, &left, &right) {
                instruction.op = Op::Binary(operator);
            }
        }
        _ => {}
    }
}

fn only_member(ty: Type) -> Option<Constant> {
    [Constant::Null, Constant::Bool(false), Constant::Bool(true)]
        .into_iter()
        .find(|constant| constant.ty() == ty)
}

fn fold(
    function: &Function,
    instruction: &Instruction,
    literals: &mut Table<Value, Option<Value>>,
) -> Outcome {
    let operands = &instruction.operands;
    let result_type = instruction.result.map_or(Type::NEVER, |result| function.ty(result));
    let binary = |operator| function.constant(operands[0])?.binary(operator, function.constant(operands[1])?);
    let folded = match instruction.op {
        Op::Define(_, change) => {
            // An array can change without a new version, when an element is unset.
            if let (Change::Assign, Some(version)) = (change, instruction.result)
                && function.constant(operands[1]).is_some()
                && result_type.is(Type::SCALAR)
            {
                literals[version] = Some(operands[1]);
            }
            if let (Change::Narrow(_) | Change::Compared(_), Some(version)) = (change, instruction.result) {
                literals[version] = literals.get(operands[0]).copied().flatten();
            }
            return Outcome::Keep;
        }
        Op::Read { .. } if function.ty(operands[0]).is(Type::ANY) => {
            return Outcome::Same(literals.get(operands[0]).copied().flatten().unwrap_or(operands[0]));
        }
        _ if instruction.calls(&[attempt::READ, attempt::CHECK])
            && function.ty(operands[0]).is(result_type) =>
        {
            return Outcome::Same(operands[0]);
        }
        _ if instruction.calls(&[attempt::ASSUME])
            && function.ty(operands[0]) == function.ty(operands[1]) =>
        {
            return Outcome::Remove;
        }
        _ if instruction.calls(&[attempt::IS_ACCEPTED, attempt::IS_OF_CALLED_CLASS])
            && is_accepted(function, operands) =>
        {
            return Outcome::Remove;
        }
        Op::Copy if is_stable(function, operands[0]) => return Outcome::Same(operands[0]),
        _ if instruction.calls(&[attempt::WIDENED]) && function.ty(operands[0]) == result_type => {
            return Outcome::Same(operands[0]);
        }
        Op::Refine if function.ty(operands[0]) == result_type => return Outcome::Same(operands[0]),
        Op::Truthy if function.ty(operands[0]).is(Type::BOOL) && is_stable(function, operands[0]) => {
            return Outcome::Same(operands[0]);
        }
        Op::VerifyReturn(accepted) if function.ty(operands[0]).is(accepted) => {
            return Outcome::Same(operands[0]);
        }
        Op::Release | Op::Forget if !function.needs_release(operands[0]) => return Outcome::Remove,
        Op::Binary(operator) => binary(operator),
        Op::Helper(called) if called == helper::CONCAT => binary(BinaryOperator::Concat)
            .filter(|it| matches!(it, Constant::String(text) if text.len() <= LONGEST_FOLDED_STRING)),
        _ => None,
    };
    let by_type = || only_member(result_type).filter(|_| function.is_removable(instruction));
    folded.or_else(by_type).map_or(Outcome::Keep, Outcome::Constant)
}

fn is_accepted(function: &Function, operands: &[Value]) -> bool {
    matches!(function.constant(operands[1]), Some(&Constant::Int(tags)) if function.ty(operands[0]).is(Type::of_tags(tags as u32)))
}

/// Whether the value can stand for a copy of itself: it counts no reference, and lives in no slot.
fn is_stable(function: &Function, value: Value) -> bool {
    function.is_unboxed(value) || (!function.needs_release(value) && function.values[value].home.is_none())
}
