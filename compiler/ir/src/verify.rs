//! Checks the invariants that passes rely on:
//!
//! - A value is defined once, and its definition dominates its uses.
//! - A jump gives one argument for each parameter. A block that another terminator leads to has no parameters,
//!   and no other predecessor.
//! - A helper gets one operand for each parameter that takes one.
//! - Only an owned value is consumed, all paths into a block own the same values, and a return owns none.

use crate::{Block, Cfg, Function, Op, Ownership, Table, Terminator, Value};

pub fn verify(function: &Function) -> Result<(), String> {
    let cfg = Cfg::of(function);
    definitions(function, &cfg)?;
    let ownership = Ownership::of(function, &cfg);
    cfg.order.iter().try_for_each(|&block| {
        let checked = edges(function, &cfg, block).and_then(|()| owners(function, &ownership, block));
        checked.map_err(|problem| format!("{block}: {problem}"))
    })
}

fn require(holds: bool, problem: impl FnOnce() -> String) -> Result<(), String> {
    if holds { Ok(()) } else { Err(problem()) }
}

fn definitions(function: &Function, cfg: &Cfg) -> Result<(), String> {
    let tree = cfg.dominator_tree(&cfg.dominators());
    let mut in_scope = function.values.parallel(false);
    let mut stack = vec![(Function::ENTRY, true)];
    while let Some((block, is_entered)) = stack.pop() {
        let data = &function.blocks[block];
        data.parameters.iter().for_each(|&value| in_scope[value] = is_entered);
        if !is_entered {
            data.instructions.iter().filter_map(|it| it.result).for_each(|value| in_scope[value] = false);
            continue;
        }
        let uses = |operands: &[Value], in_scope: &Table<Value, bool>| {
            operands.iter().try_for_each(|&value| {
                let is_defined = in_scope[value] || function.values[value].literal.is_some();
                require(is_defined, || format!("{block}: {value} is used where it is not defined"))
            })
        };
        for instruction in &data.instructions {
            uses(&instruction.operands, &in_scope)?;
            if let Some(result) = instruction.result {
                require(!std::mem::replace(&mut in_scope[result], true), || {
                    format!("{result} is defined twice")
                })?;
            }
            if let Op::Helper(helper) = instruction.op {
                let fits = helper.explicit_parameters().count() == instruction.operands.len();
                require(fits, || format!("{block}: {} gets the wrong number of operands", helper.name()))?;
            }
        }
        uses(data.terminator.operands(), &in_scope)?;
        stack.push((block, false));
        stack.extend(tree[block].iter().map(|&child| (child, true)));
    }
    Ok(())
}

fn edges(function: &Function, cfg: &Cfg, block: Block) -> Result<(), String> {
    match &function.blocks[block].terminator {
        Terminator::Jump { target, arguments } => {
            let fits = arguments.len() == function.blocks[*target].parameters.len();
            require(fits, || format!("{target} gets the wrong number of arguments"))
        }
        other => other.successors().into_iter().try_for_each(|next| {
            let is_private = cfg.predecessors[next].len() == 1 && function.blocks[next].parameters.is_empty();
            require(is_private, || format!("the edge to {next} is critical"))
        }),
    }
}

fn owners(function: &Function, ownership: &Ownership, block: Block) -> Result<(), String> {
    let data = &function.blocks[block];
    let mut owned = ownership.at_entry[block].clone();
    for instruction in &data.instructions {
        for value in instruction.consumed().filter(|&value| function.needs_release(value)) {
            require(owned.contains(&value), || format!("{value} is consumed but not owned"))?;
        }
        Ownership::before(instruction, &mut owned);
        Ownership::after(function, instruction, &mut owned);
    }
    let owned = Ownership::at_exit(function, block, ownership.at_entry[block].clone());
    if matches!(data.terminator, Terminator::Return(_)) {
        return require(owned.is_empty(), || format!("{} is still owned at the return", owned[0]));
    }
    data.terminator.successors().into_iter().try_for_each(|next| {
        let agrees = Ownership::with_parameters(function, next, owned.clone()) == ownership.at_entry[next];
        require(agrees, || format!("another path into {next} owns other values"))
    })
}
