//! Which values a function owns at each point, and so must release if an exception passes.

use crate::{Block, Cfg, Function, Instruction, Table, Terminator, Value};

pub struct Ownership {
    /// Oldest first.
    pub at_entry: Table<Block, Vec<Value>>,
}

impl Ownership {
    pub fn of(function: &Function, cfg: &Cfg) -> Self {
        let mut at_entry = function.blocks.parallel(Vec::new());
        let mut is_known = function.blocks.parallel(false);
        for &block in &cfg.order {
            let owned = Self::at_exit(function, block, at_entry[block].clone());
            for next in function.blocks[block].terminator.successors() {
                if !std::mem::replace(&mut is_known[next], true) {
                    at_entry[next] = Self::with_parameters(function, next, owned.clone());
                }
            }
        }
        Self { at_entry }
    }

    /// Takes out what the instruction consumes, which leaves what to release if it throws.
    pub fn before(instruction: &Instruction, owned: &mut Vec<Value>) {
        for consumed in instruction.consumed() {
            owned.retain(|&value| value != consumed);
        }
    }

    /// Adds the instruction's result.
    pub fn after(function: &Function, instruction: &Instruction, owned: &mut Vec<Value>) {
        owned.extend(instruction.owned_result().filter(|&result| function.needs_release(result)));
    }

    pub(crate) fn at_exit(function: &Function, block: Block, mut owned: Vec<Value>) -> Vec<Value> {
        let block = &function.blocks[block];
        for instruction in &block.instructions {
            Self::before(instruction, &mut owned);
            Self::after(function, instruction, &mut owned);
        }
        if matches!(block.terminator, Terminator::Jump { .. } | Terminator::Return(_)) {
            owned.retain(|value| !block.terminator.operands().contains(value));
        }
        owned
    }

    pub(crate) fn with_parameters(function: &Function, block: Block, mut owned: Vec<Value>) -> Vec<Value> {
        let is_owned =
            |value: &&Value| function.values[**value].home.is_none() && function.needs_release(**value);
        owned.extend(function.blocks[block].parameters.iter().filter(is_owned));
        owned
    }
}
