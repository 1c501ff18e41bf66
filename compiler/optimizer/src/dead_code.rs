//! Removes the instructions and block parameters that nothing with an effect depends on.

use php_aot_ir::{Block, Cfg, Function, Terminator, Value};

#[derive(Clone, Copy)]
enum Source {
    Literal,
    Instruction(Block, usize),
    Parameter(Block, usize),
}

pub fn remove(function: &mut Function) {
    let cfg = Cfg::of(function);
    let mut sources = function.values.parallel(Source::Literal);
    let mut needed: Vec<Value> = Vec::new();
    for &block in &cfg.order {
        let data = &function.blocks[block];
        for (index, &parameter) in data.parameters.iter().enumerate() {
            sources[parameter] = Source::Parameter(block, index);
            // An exception may be all that releases it.
            if function.values[parameter].home.is_none() && function.needs_release(parameter) {
                needed.push(parameter);
            }
        }
        for (index, instruction) in data.instructions.iter().enumerate() {
            if let Some(result) = instruction.result {
                sources[result] = Source::Instruction(block, index);
            }
            if !function.is_removable(instruction) {
                needed.extend(instruction.operands.iter().chain(&instruction.result));
            }
        }
        if !matches!(data.terminator, Terminator::Jump { .. }) {
            needed.extend(data.terminator.operands());
        }
    }

    let mut is_live = function.values.parallel(false);
    while let Some(value) = needed.pop() {
        if std::mem::replace(&mut is_live[value], true) {
            continue;
        }
        match sources[value] {
            Source::Literal => {}
            Source::Instruction(block, index) => {
                needed.extend(&function.blocks[block].instructions[index].operands)
            }
            Source::Parameter(block, index) => {
                needed.extend(
                    cfg.predecessors[block]
                        .iter()
                        .map(|&from| function.blocks[from].terminator.operands()[index]),
                );
            }
        }
    }

    for &block in &cfg.order {
        let mut instructions = std::mem::take(&mut function.blocks[block].instructions);
        instructions
            .retain(|it| it.result.map_or_else(|| !function.is_removable(it), |result| is_live[result]));
        function.blocks[block].instructions = instructions;

        let parameters = std::mem::take(&mut function.blocks[block].parameters);
        for &from in &cfg.predecessors[block] {
            if let Terminator::Jump { arguments, .. } = &mut function.blocks[from].terminator {
                let mut parameters = parameters.iter();
                arguments.retain(|_| parameters.next().is_some_and(|&parameter| is_live[parameter]));
            }
        }
        function.blocks[block].parameters = parameters.into_iter().filter(|&it| is_live[it]).collect();
    }
}
