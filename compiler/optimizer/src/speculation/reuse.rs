//! Removes an attempt that repeats an earlier one, if nothing has been written in between.
//!
//! The C++ compiler cannot, since each attempt has a slow path that may find something else for all it knows.

use std::collections::{HashMap, HashSet};

use php_aot_ir::{Cfg, Change, Function, Instruction, Literal, Op, Table, Value, attempt, helper};
use php_aot_semantic::{Constant, Key, Type};

/// How many results are kept in mind.
const MOST_KNOWN: usize = 32;

#[derive(Clone, PartialEq)]
enum Operand {
    Literal(Key),
    Symbol(&'static str),
    Value(Value),
}

/// An operation, and the value that it has given.
#[derive(Clone, PartialEq)]
pub struct Known {
    op: Op,
    operands: Vec<Operand>,
    /// A constant's name in a namespace means what it did when its site was first reached.
    site: Option<usize>,
    pub result: Value,
}

impl Known {
    pub fn new(
        function: &Function,
        instruction: &Instruction,
        operands: impl Iterator<Item = Value>,
        result: Value,
    ) -> Self {
        let operands =
            operands.map(|value| match (function.constant(value), &function.values[value].literal) {
                (Some(&Constant::Int(number)), _) => Operand::Literal(Key::Int(number)),
                (Some(Constant::String(text)), _) => Operand::Literal(Key::String(text.clone())),
                (_, Some(Literal::Symbol(name))) => Operand::Symbol(name),
                _ => Operand::Value(value),
            });
        let site =
            instruction.site.filter(|_| instruction.calls(&[attempt::GLOBAL_CONSTANT])).map(|it| it.number);
        Self { op: instruction.op, operands: operands.collect(), site, result }
    }

    pub fn stands_for(&self, function: &Function, later: &Self) -> bool {
        let (own, wanted) = (function.ty(self.result), function.ty(later.result));
        (self.op, &self.operands, self.site) == (later.op, &later.operands, later.site)
            && (own == wanted || own.is(wanted))
            && function.is_unboxed(self.result) == function.is_unboxed(later.result)
    }

    fn has_peeked_at(&self, read: &Self) -> bool {
        (self.op, read.op) == (Op::Helper(attempt::PEEK_ELEMENT), Op::Helper(attempt::READ_ELEMENT))
            && self.operands == read.operands
    }
}

pub fn reuse_results(function: &mut Function) {
    let (cfg, handed_back) = (Cfg::of(function), live_at_loop_heads(function));
    let mut known_after: Table<_, Vec<Known>> = function.blocks.parallel(Vec::new());
    let (mut originals, mut replacements) = (HashMap::new(), HashMap::new());
    let counters = function.instructions().filter(|it| it.calls(&[attempt::PROPERTY_TO_UPDATE]));
    let counters: HashSet<_> = counters.filter_map(|it| it.result).collect();
    for &block in &cfg.order {
        // A jump back comes from a block that knows nothing yet.
        let incoming = &cfg.predecessors[block];
        let mut known = incoming.first().map(|&from| known_after[from].clone()).unwrap_or_default();
        known.retain(|it| incoming.iter().all(|&from| known_after[from].contains(it)));

        let mut instructions = std::mem::take(&mut function.blocks[block].instructions);
        instructions.retain_mut(|instruction| {
            if instruction.calls(&[attempt::STORE_NUMBER]) && counters.contains(&instruction.operands[0]) {
                // No reference leads to that property.
                let is_property = |it: &Known| it.op == Op::Helper(attempt::READ_PROPERTY);
                known.retain(|it| !is_property(it) || !function.ty(it.result).may_be(Type::NUMBER));
            } else if !keeps_heap(function, instruction) {
                known.clear();
            }
            let Some(result) = instruction.result else { return true };
            let original = |value| originals.get(&value).copied().unwrap_or(value);
            if let Op::Define(_, Change::Narrow(_) | Change::Compared(_)) = instruction.op {
                originals.insert(result, original(instruction.operands[0]));
            } else if is_repeatable(instruction) && !handed_back.contains(&result) {
                let operands = instruction.operands.iter().copied().map(original);
                let made = Known::new(function, instruction, operands, result);
                if let Some(earlier) = known.iter().find(|it| it.stands_for(function, &made)) {
                    originals.insert(result, earlier.result);
                    replacements.insert(result, earlier.result);
                    return false;
                }
                if let Some(peeked) = known.iter().find(|it| it.has_peeked_at(&made)) {
                    check_instead(function, instruction, peeked.result);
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

/// For the read after an `isset`. Null may stand for a missing element, so it gives up on that.
fn check_instead(function: &mut Function, read: &mut Instruction, peeked: Value) {
    let Some(result) = read.result.filter(|&it| function.ty(it) != Type::NULL) else { return };
    function.values[result].bound = function.values[result].bound - Type::NULL;
    (read.op, read.operands) = (Op::Helper(attempt::CHECK), [peeked].as_slice().into());
}

/// The general version sets these by their own names.
fn live_at_loop_heads(function: &Function) -> HashSet<Value> {
    let is_head =
        |it: &&Instruction| matches!(it.op, Op::Checkpoint(at) if function.checkpoints[at].is_loop_head);
    function.instructions().filter(is_head).flat_map(|it| &it.operands).copied().collect()
}

fn is_repeatable(instruction: &Instruction) -> bool {
    matches!(instruction.op, Op::TryBinary(_)) || is_settled(instruction) || reads_heap(instruction)
}

/// Whether no write can change what it gives for the same operands.
pub fn is_settled(instruction: &Instruction) -> bool {
    instruction.calls(&[helper::THIS_OBJECT, helper::OWN_CLASS, attempt::NAMED_CLASS, attempt::SCOPE_CLASS])
        || instruction.calls(&[attempt::CHECK, attempt::CLASS_CONSTANT, attempt::GLOBAL_CONSTANT])
}

pub fn reads_heap(instruction: &Instruction) -> bool {
    instruction.calls(&[attempt::READ, attempt::READ_ELEMENT, attempt::PEEK_ELEMENT])
        || instruction.calls(&[attempt::READ_PROPERTY, attempt::READ_STATIC_PROPERTY, attempt::READ_GLOBAL])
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
