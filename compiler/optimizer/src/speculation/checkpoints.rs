//! Where an optimistic version hands over to the general one.
//!
//! Each attempt starts out with a checkpoint before it. Most are then removed: if nothing has been done since an earlier
//! one that the general version could not do again, that one serves.

use std::collections::HashSet;

use php_aot_ir::{
    Block, Cfg, Change, Checkpoint, Footprint, Function, Instruction, Liveness, Op, Ownership, Table,
    Terminator, Value,
};
use php_aot_semantic::Type;

/// What the general version needs at each point.
pub struct Survey<'a> {
    general: &'a Function,
    liveness: Liveness,
    ownership: Ownership,
}

impl<'a> Survey<'a> {
    pub fn of(general: &'a Function, cfg: &Cfg) -> Self {
        Self { general, liveness: Liveness::of(general, cfg), ownership: Ownership::of(general, cfg) }
    }

    /// For the place before the instruction at `index`.
    pub fn checkpoint(
        &self,
        fast: &mut Function,
        block: Block,
        index: usize,
        is_loop_head: bool,
    ) -> Instruction {
        let mut owned = self.ownership.at_entry[block].clone();
        for instruction in &self.general.blocks[block].instructions[..index] {
            Ownership::before(instruction, &mut owned);
            Ownership::after(self.general, instruction, &mut owned);
        }
        let mut values = self.liveness.before(self.general, block, index);
        values.extend(&owned);
        let values = Vec::from_iter(values);
        let instruction = Instruction::new(Op::Checkpoint(fast.checkpoints.len()), &values, None, 0);
        fast.checkpoints.push(Checkpoint {
            block,
            index,
            values,
            owned,
            is_loop_head,
            uncounted: Vec::new(),
        });
        instruction
    }
}

pub fn prune(function: &mut Function) {
    let cfg = Cfg::of(function);
    let mut is_kept: Vec<_> = function.checkpoints.iter().map(|it| it.is_loop_head).collect();
    let mut valid_after: Table<Block, Option<&Instruction>> = function.blocks.parallel(None);
    for &block in &cfg.order {
        let mut incoming = cfg.predecessors[block].iter().map(|&from| valid_after[from]);
        let mut valid = incoming
            .next()
            .flatten()
            .filter(|first| incoming.all(|it| it.is_some_and(|it| it.op == first.op)));
        let mut keep = |valid: Option<&Instruction>| match valid.map(|it| it.op) {
            Some(Op::Checkpoint(index)) => is_kept[index] = true,
            _ => unreachable!("a checkpoint comes before each attempt"),
        };
        for instruction in &function.blocks[block].instructions {
            if let Op::Checkpoint(index) = instruction.op {
                valid = valid.filter(|_| !function.checkpoints[index].is_loop_head).or(Some(instruction));
                continue;
            }
            if instruction.may_give_up() {
                keep(valid);
            }
            valid = valid.filter(|checkpoint| can_be_redone(function, instruction, &checkpoint.operands));
        }
        match &function.blocks[block].terminator {
            Terminator::GiveUp => keep(valid),
            Terminator::Jump { arguments, .. } => {
                let is_moved =
                    |it: &Value| function.values[*it].home.is_none() && function.needs_release(*it);
                valid = valid.filter(|checkpoint| {
                    !arguments.iter().any(|it| is_moved(it) && checkpoint.operands.contains(it))
                });
            }
            _ => {}
        }
        valid_after[block] = valid;
    }
    for block in function.blocks.values_mut() {
        block.instructions.retain(|it| !matches!(it.op, Op::Checkpoint(index) if !is_kept[index]));
    }
}

/// Whether a checkpoint that has these operands still holds after the instruction.
fn can_be_redone(function: &Function, instruction: &Instruction, kept: &[Value]) -> bool {
    if instruction.consumed().any(|value| function.needs_release(value) && kept.contains(&value)) {
        return false;
    }
    match instruction.op {
        // What was made since the checkpoint is a copy, or a string.
        Op::Release => true,
        Op::TryCall(footprint) => footprint == Footprint::None,
        Op::Define(variable, change) if change.writes() => {
            let is_in_slot =
                |&value: &Value| function.values[value].home == Some(variable) && !function.is_unboxed(value);
            let has_slot = function.variables[variable].is_pinned
                || function.ty(instruction.operands[0]).may_be(Type::COUNTED);
            !has_slot && !instruction.result.iter().chain(kept).any(is_in_slot)
        }
        _ => function.is_inert(instruction),
    }
}

/// Stops passing on the versions that the general version would only drop, where they hold nothing to drop.
pub fn forget_unread(fast: &mut Function, general: &Function) {
    let read = values_read(general);
    for block in fast.blocks.keys() {
        let mut instructions = std::mem::take(&mut fast.blocks[block].instructions);
        for instruction in &mut instructions {
            let Op::Checkpoint(index) = instruction.op else { continue };
            let pairs = std::mem::take(&mut fast.checkpoints[index].values)
                .into_iter()
                .zip(std::mem::take(&mut instruction.operands));
            for (value, operand) in pairs {
                match general.values[value]
                    .home
                    .filter(|_| !read.contains(&value) && !fast.ty(operand).may_be(Type::COUNTED))
                {
                    Some(variable) => fast.checkpoints[index].uncounted.push(variable),
                    None => {
                        fast.checkpoints[index].values.push(value);
                        instruction.operands.push(operand);
                    }
                }
            }
        }
        fast.blocks[block].instructions = instructions;
    }
}

fn values_read(function: &Function) -> HashSet<Value> {
    let (mut read, mut passed_on) = (HashSet::new(), Vec::new());
    for block in Cfg::of(function).order {
        for instruction in &function.blocks[block].instructions {
            let operands = &instruction.operands;
            match instruction.op {
                Op::Define(_, Change::Assign | Change::Bind) => read.extend(&operands[1..]),
                Op::Define(_, Change::Narrow(_) | Change::Compared(_) | Change::MaybeReferenced) => {
                    passed_on.extend(instruction.result.map(|result| (operands[0], result)));
                    read.extend(&operands[1..]);
                }
                _ => read.extend(operands),
            }
        }
        match &function.blocks[block].terminator {
            Terminator::Jump { target, arguments } => {
                passed_on.extend(
                    arguments.iter().copied().zip(function.blocks[*target].parameters.iter().copied()),
                );
            }
            other => read.extend(other.operands()),
        }
    }
    while let Some(position) = passed_on.iter().position(|(_, to)| read.contains(to)) {
        read.insert(passed_on.swap_remove(position).0);
    }
    read
}
