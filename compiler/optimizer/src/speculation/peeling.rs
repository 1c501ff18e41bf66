//! Runs the first round of a loop apart, where that makes a variable a float for the others, as `$sum = 0` needs.

use std::collections::BTreeMap;

use php_aot_ir::{Block, BlockData, Cfg, Checkpoint, Function, Instruction, Op, Terminator, Value};
use php_aot_semantic::Type;

use super::loops::{enter_through, innermost_body};
use crate::infer;

/// In instructions.
const LONGEST: usize = 150;

pub fn peel_loops(function: &mut Function) {
    let cfg = Cfg::of(function);
    let is_mixed = |function: &Function, value: Value| function.ty(value).widened() == Type::NUMBER;
    for &head in cfg.order.iter().filter(|&&block| cfg.is_loop_head(block)) {
        let mixed: Vec<_> =
            function.blocks[head].parameters.iter().copied().filter(|&it| is_mixed(function, it)).collect();
        let Some(mut peeled) = (!mixed.is_empty()).then(|| with_first_round(function, head)).flatten() else {
            continue;
        };
        infer::types(&mut peeled);
        if mixed.iter().any(|&it| peeled.ty(it) == Type::FLOAT) {
            *function = peeled;
        }
    }
}

fn with_first_round(original: &Function, head: Block) -> Option<Function> {
    let cfg = Cfg::of(original);
    let body = innermost_body(&cfg, head)?;
    let length: usize = body.iter().map(|&block| original.blocks[block].instructions.len()).sum();
    (length <= LONGEST).then_some(())?;
    let mut copier = Copier { function: original.clone(), values: BTreeMap::new() };
    let copies: BTreeMap<_, _> =
        body.iter().map(|&block| (block, copier.function.blocks.push(BlockData::default()))).collect();
    for block in cfg.order.iter().filter(|block| body.contains(block)) {
        let data = &original.blocks[*block];
        let parameters = data.parameters.iter().map(|&it| copier.define(it)).collect();
        let instructions = data.instructions.iter().map(|it| copier.instruction(it)).collect();
        let mut terminator = data.terminator.clone();
        terminator.operands_mut().iter_mut().for_each(|value| *value = copier.used(*value));
        for target in terminator.successors_mut().into_iter().filter(|target| **target != head) {
            *target = copies.get(target).copied().or_else(|| copier.way_out(&original.blocks[*target]))?;
        }
        copier.function.blocks[copies[block]] =
            BlockData { parameters, instructions, terminator, handler: None };
    }
    enter_through(&mut copier.function, &cfg, head, &body, copies[&head]);
    Some(copier.function)
}

struct Copier {
    function: Function,
    values: BTreeMap<Value, Value>,
}

impl Copier {
    fn used(&self, value: Value) -> Value {
        self.values.get(&value).copied().unwrap_or(value)
    }

    fn define(&mut self, value: Value) -> Value {
        let copy = self.function.values.push(self.function.values[value].clone());
        self.function
            .prospects
            .extend(self.function.prospects.get(&value).cloned().map(|prospect| (copy, prospect)));
        self.values.insert(value, copy);
        copy
    }

    fn instruction(&mut self, original: &Instruction) -> Instruction {
        let mut copy = original.clone();
        copy.operands.iter_mut().for_each(|value| *value = self.used(*value));
        copy.result = original.result.map(|result| self.define(result));
        if let Op::Checkpoint(number) = &mut copy.op {
            let checkpoints = &mut self.function.checkpoints;
            checkpoints.push(Checkpoint { is_loop_head: false, ..checkpoints[*number].clone() });
            *number = checkpoints.len() - 1;
        }
        copy
    }

    /// A loop that ends in its first round leaves the rest to the general version, so no values have to be joined.
    fn way_out(&mut self, after: &BlockData) -> Option<Block> {
        let checkpoint = after
            .instructions
            .first()
            .filter(|it| matches!(it.op, Op::Checkpoint(_)) && after.parameters.is_empty())?;
        let instructions = vec![self.instruction(checkpoint)];
        Some(self.function.blocks.push(BlockData {
            instructions,
            terminator: Terminator::GiveUp,
            ..BlockData::default()
        }))
    }
}
