//! Infers each value's type: all start empty, and a worklist of blocks grows them until nothing changes.

use std::collections::BTreeSet;

use php_aot_ir::helper::{self, Helper};
use php_aot_ir::{Cfg, Change, Function, Instruction, Op, Terminator, Value, attempt};
use php_aot_semantic::Type;

use crate::arithmetic::{self, Fact};

pub fn types(function: &mut Function) {
    let order = Cfg::of(function).order;
    let mut users = function.values.parallel(Vec::new());
    for (position, &block) in order.iter().enumerate() {
        let block = &function.blocks[block];
        let operands = block.instructions.iter().flat_map(|it| &it.operands);
        operands.chain(block.terminator.operands()).for_each(|&value| users[value].push(position));
    }
    function.values.values_mut().filter(|it| it.literal.is_none()).for_each(|it| it.ty = Type::NEVER);

    let mut worklist: BTreeSet<_> = (0..order.len()).collect();
    while let Some(position) = worklist.pop_first() {
        let block = order[position];
        let mut grow = |function: &mut Function, value: Value, ty: Type| {
            let data = &mut function.values[value];
            let grown = data.ty | (ty & data.bound);
            if std::mem::replace(&mut data.ty, grown) != grown {
                worklist.extend(&users[value]);
            }
        };
        for index in 0..function.blocks[block].instructions.len() {
            let instruction = &function.blocks[block].instructions[index];
            if let Some(result) = instruction.result {
                let ty = result_type(function, instruction);
                grow(function, result, ty);
            }
        }
        if let Terminator::Jump { target, arguments } = function.blocks[block].terminator.clone() {
            for (index, argument) in arguments.into_iter().enumerate() {
                let (parameter, ty) = (function.blocks[target].parameters[index], function.ty(argument));
                grow(function, parameter, ty);
            }
        }
    }
}

/// What reading a variable of this type gives.
fn read(stored: Type) -> Type {
    (stored & Type::ANY)
        | Type::NULL.when(stored.may_be(Type::UNDEFINED))
        | Type::ANY.when(stored.may_be(Type::REFERENCE))
}

fn test(ty: Type, passes: Type, fails: Type) -> Type {
    Type::TRUE.when(ty.may_be(passes)) | Type::FALSE.when(ty.may_be(fails))
}

/// The result's own bound narrows this further.
fn result_type(function: &Function, instruction: &Instruction) -> Type {
    const UNKNOWN: Type = Type::STORED.or(Type::ADDRESS).or(Type::END);
    let fact = |index: usize| Fact::of(function, instruction.operands[index]);
    let ty = |index: usize| function.ty(instruction.operands[index]);
    match instruction.op {
        Op::Define(variable, _) if function.variables[variable].is_volatile => UNKNOWN,
        Op::Define(_, change) => changed(change, ty(0), || fact(1)),
        Op::Read { .. } => read(ty(0)),
        Op::Copy | Op::Refine => ty(0),
        Op::Binary(operator) => arithmetic::binary(operator, &fact(0), &fact(1)),
        Op::TryBinary(operator) => arithmetic::attempted(operator, &fact(0), &fact(1)),
        Op::IsType(tested) => test(ty(0), tested, UNKNOWN - tested),
        Op::Not => test(ty(0), Type::FALSE, Type::TRUE),
        Op::Truthy => match function.constant(instruction.operands[0]) {
            Some(constant) => Type::of_bool(constant.is_truthy()),
            None => test(ty(0), Type::ANY - Type::NULL - Type::FALSE, Type::ANY - Type::TRUE),
        },
        Op::VerifyReturn(accepted) if (ty(0) - accepted).is_never() => ty(0),
        Op::Helper(called) => helper_type(called, ty).unwrap_or(UNKNOWN),
        _ => UNKNOWN,
    }
}

fn changed(change: Change, old: Type, operand: impl Fn() -> Fact) -> Type {
    // A write goes through a reference and leaves it in the slot, whatever is written.
    let (reference, direct) = (old & Type::REFERENCE, old - Type::REFERENCE);
    match change {
        Change::Assign => reference | operand().ty.when(!direct.is_never()),
        Change::Bind => operand().ty,
        Change::Update(operator) => {
            reference | arithmetic::updated(operator, &read(direct).into(), &operand())
        }
        Change::ElementWritten => {
            let becomes_array = Type::UNDEFINED | Type::NULL | Type::FALSE;
            (old - becomes_array) | Type::ARRAY.when(old.may_be(becomes_array))
        }
        Change::MaybeReferenced => old | Type::REFERENCE,
        Change::Reload => Type::STORED,
        Change::Narrow(ty) => reference | (direct & (ty | Type::UNDEFINED.when(ty.may_be(Type::NULL)))),
        Change::Compared(comparison) => arithmetic::compared(old, comparison, &operand()),
    }
}

/// Where the operands' types say more than the helper's contract does.
fn helper_type(called: &Helper, ty: impl Fn(usize) -> Type) -> Option<Type> {
    let is = |wanted: &[&Helper]| wanted.contains(&called);
    let within = |index: usize, bound: Type| (ty(index) - bound).is_never();
    if is(&[helper::BUILTIN_STRLEN, helper::BUILTIN_ORD]) {
        Some(Type::integers(0..=if called == helper::BUILTIN_ORD { 255 } else { (1 << 48) - 1 }))
    } else if is(&[helper::BUILTIN_COUNT, helper::BUILTIN_SIZEOF]) && within(0, Type::ARRAY) {
        Some(Type::integers(0..=u32::MAX.into()))
    } else if is(&[attempt::CHECK]) {
        Some(ty(0))
    } else if is(&[attempt::WIDENED]) {
        Some((ty(0) - Type::INT) | Type::FLOAT.when(ty(0).may_be(Type::INT)))
    } else if is(&[attempt::READ]) {
        Some(read(ty(0) - Type::UNDEFINED))
    } else if is(&[attempt::BUILTIN_ABS]) {
        Some(Type::integers(0..=i64::MAX).when(ty(0).may_be(Type::INT)) | (ty(0) & Type::FLOAT))
    } else if is(&[helper::READ_ELEMENT, attempt::READ_ELEMENT]) && within(0, Type::STRING) {
        Some(Type::STRING)
    } else if is(&[helper::BUILTIN_MIN, helper::BUILTIN_MAX]) {
        Some(ty(0) | ty(1))
    } else if is(&[helper::BUILTIN_ABS]) && within(0, Type::FLOAT) {
        Some(ty(0))
    } else if is(&[helper::BUILTIN_POW]) && within(0, Type::NUMBER) {
        Some(Type::FLOAT | Type::INT.when(ty(0).may_be(Type::INT)))
    } else if is(&[helper::BIT_NOT]) && within(0, Type::NUMBER) {
        Some(Type::INT)
    } else if is(&[helper::TO_INT]) && within(0, Type::INT) {
        Some(ty(0))
    } else {
        None
    }
}
