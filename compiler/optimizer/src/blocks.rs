//! Joins each block to its predecessor where nothing else leads to it.

use php_aot_ir::{Cfg, Function, Terminator};

pub fn merge(function: &mut Function) {
    let cfg = Cfg::of(function);
    let mut arguments_of = function.values.parallel(None);
    for &block in &cfg.order {
        while let Terminator::Jump { target, arguments } = &function.blocks[block].terminator
            && cfg.predecessors[*target].len() == 1
            && function.blocks[*target].handler == function.blocks[block].handler
        {
            let (target, arguments) = (*target, arguments.clone());
            let next = std::mem::take(&mut function.blocks[target]);
            for (parameter, argument) in next.parameters.into_iter().zip(arguments) {
                arguments_of[parameter] = Some(arguments_of[argument].unwrap_or(argument));
            }
            function.blocks[block].instructions.extend(next.instructions);
            function.blocks[block].terminator = next.terminator;
        }
    }
    function.replace_uses(|mut value| {
        while let Some(argument) = arguments_of[value] {
            value = argument;
        }
        value
    });
}
