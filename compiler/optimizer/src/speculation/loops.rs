//! What the passes over innermost loops share: finding them, and putting blocks before them.

use std::collections::{BTreeSet, HashMap};

use php_aot_ir::{Block, Cfg, Change, Checkpoint, Function, Instruction, Op, Value};

/// Instructions, by their results.
pub type Sources<'a> = HashMap<Value, &'a Instruction>;

/// What the value is only another name for.
pub fn original(sources: &Sources, value: Value) -> Value {
    match sources.get(&value).map(|it| (it.op, &it.operands)) {
        Some((Op::Define(_, Change::Compared(_) | Change::Narrow(_)), operands)) => {
            original(sources, operands[0])
        }
        Some((Op::Define(_, Change::Assign), operands)) => original(sources, operands[1]),
        _ => value,
    }
}

/// The blocks of the loop, with its head. `None` if there is another loop in it.
pub fn innermost_body(cfg: &Cfg, head: Block) -> Option<BTreeSet<Block>> {
    let start = cfg.order.iter().position(|&block| block == head)?;
    let mut pending: Vec<_> =
        cfg.predecessors[head].iter().copied().filter(|from| cfg.order[start..].contains(from)).collect();
    let mut body = BTreeSet::from([head]);
    while let Some(block) = pending.pop() {
        if body.insert(block) {
            // The search gets to the entry if a `goto` leads into the loop.
            (!cfg.is_loop_head(block) && block != Function::ENTRY).then_some(())?;
            pending.extend(&cfg.predecessors[block]);
        }
    }
    Some(body)
}

/// Makes the jumps into the loop go to `entry` instead of its head.
pub fn enter_through(function: &mut Function, cfg: &Cfg, head: Block, body: &BTreeSet<Block>, entry: Block) {
    for &from in cfg.predecessors[head].iter().filter(|from| !body.contains(from)) {
        function.blocks[from].terminator.successors_mut().into_iter().for_each(|target| *target = entry);
    }
}

/// Gives parameters and a checkpoint for a block before the head. The general version no longer hands back past that.
pub fn copy_head(function: &mut Function, head: Block) -> Option<(Vec<Value>, Instruction)> {
    let Function { blocks, values, checkpoints, .. } = function;
    let mut checkpoint = blocks[head].instructions.first()?.clone();
    let Op::Checkpoint(number) = checkpoint.op else { return None };
    let originals = &blocks[head].parameters;
    let copies: Vec<_> = originals.iter().map(|&it| values.push(values[it].clone())).collect();
    for operand in &mut checkpoint.operands {
        *operand = originals.iter().position(|it| it == operand).map_or(*operand, |at| copies[at]);
    }
    checkpoint.op = Op::Checkpoint(checkpoints.len());
    let is_loop_head = std::mem::take(&mut checkpoints[number].is_loop_head);
    checkpoints.push(Checkpoint { is_loop_head, ..checkpoints[number].clone() });
    Some((copies, checkpoint))
}
