//! Removes an attempt that repeats an earlier one, if nothing has been written in between.
//!
//! The C++ compiler cannot, since each attempt has a slow path that may find something else for all it knows.

use std::collections::{HashMap, HashSet};

use php_aot_ir::{Cfg, Change, Function, Instruction, Op, Table, Value, attempt, helper};
use php_aot_semantic::{Constant, Key, Type};

/// How many results are kept in mind.
const MOST_KNOWN: usize = 32;

#[derive(Clone, PartialEq)]
enum Operand {
    Literal(Key),
    Value(Value),
}

#[derive(Clone, PartialEq)]
struct Known {
    op: Op,
    operands: Vec<Operand>,
    result: Value,
}

pub fn reuse_results(function: &mut Function) {
    let (cfg, handed_back) = (Cfg::of(function), live_at_loop_heads(function));
    let mut known_after: Table<_, Vec<Known>> = function.blocks.parallel(Vec::new());
    let (mut originals, mut replacements) = (HashMap::new(), HashMap::new());
    for &block in &cfg.order {
        // A jump back comes from a block that knows nothing yet.
        let incoming = &cfg.predecessors[block];
        let mut known = incoming.first().map(|&from| known_after[from].clone()).unwrap_or_default();
        known.retain(|it| incoming.iter().all(|&from| known_after[from].contains(it)));

        let mut instructions = std::mem::take(&mut function.blocks[block].instructions);
        instructions.retain(|instruction| {
            if !keeps_heap(function, instruction) {
                known.clear();
            }
            let Some(result) = instruction.result else { return true };
            let original = |value| originals.get(&value).copied().unwrap_or(value);
            if let Op::Define(_, Change::Narrow(_) | Change::Compared(_)) = instruction.op {
                originals.insert(result, original(instruction.operands[0]));
            } else if is_repeatable(instruction) && !handed_back.contains(&result) {
                let operands = instruction.operands.iter().map(|&it| operand(function, original(it)));
                let made = Known { op: instruction.op, operands: operands.collect(), result };
                if let Some(earlier) = known.iter().find(|it| stands_for(function, it, &made)) {
                    originals.insert(result, earlier.result);
                    replacements.insert(result, earlier.result);
                    return false;
                }
                known.insert(0, made);
                known.truncate(MOST_KNOWN);
            }
            true
        });
        function.blocks[block].instructions = instructions;
        known_after[block] = known;
    }
    function.replace_uses(|value| replacements.get(&value).copied().unwrap_or(value));
}

/// The general version sets these by their own names.
fn live_at_loop_heads(function: &Function) -> HashSet<Value> {
    let is_head =
        |it: &&Instruction| matches!(it.op, Op::Checkpoint(at) if function.checkpoints[at].is_loop_head);
    function.instructions().filter(is_head).flat_map(|it| &it.operands).copied().collect()
}

fn is_repeatable(instruction: &Instruction) -> bool {
    matches!(instruction.op, Op::TryBinary(_))
        || instruction.calls(&[helper::THIS_OBJECT, attempt::CHECK, attempt::READ])
        || instruction.calls(&[attempt::READ_ELEMENT, attempt::PEEK_ELEMENT, attempt::READ_PROPERTY])
}

fn keeps_heap(function: &Function, instruction: &Instruction) -> bool {
    match instruction.op {
        Op::Define(variable, change) if change.writes() => {
            let is_plain = !function.ty(instruction.operands[0]).may_be(Type::COUNTED);
            is_plain && !function.variables[variable].is_volatile && !function.can_throw(instruction)
        }
        _ => function.is_inert(instruction) && !instruction.consumed().any(|it| function.needs_release(it)),
    }
}

fn operand(function: &Function, value: Value) -> Operand {
    match function.constant(value) {
        Some(&Constant::Int(number)) => Operand::Literal(Key::Int(number)),
        Some(Constant::String(text)) => Operand::Literal(Key::String(text.clone())),
        _ => Operand::Value(value),
    }
}

fn stands_for(function: &Function, earlier: &Known, later: &Known) -> bool {
    let (first, second) = (earlier.result, later.result);
    (earlier.op, &earlier.operands) == (later.op, &later.operands)
        && function.ty(first).is(function.ty(second))
        && function.is_unboxed(first) == function.is_unboxed(second)
}
