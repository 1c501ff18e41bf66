//! The passes over the IR.

mod arithmetic;
mod blocks;
mod dead_code;
mod fold;
mod infer;
mod ssa;

use php_aot_ir::{Function, verify};

pub struct Pass {
    pub name: &'static str,
    pub run: fn(&mut Function),
}

/// In order. Folding removes branches, which makes the second round's types narrower.
pub const PASSES: &[Pass] = &[
    Pass { name: "merge-blocks", run: blocks::merge },
    Pass { name: "ssa", run: ssa::construct },
    Pass { name: "infer", run: infer::types },
    Pass { name: "fold", run: fold::constants },
    Pass { name: "merge-blocks", run: blocks::merge },
    Pass { name: "infer", run: infer::types },
    Pass { name: "fold", run: fold::constants },
    Pass { name: "dead-code", run: dead_code::remove },
];

/// # Panics
/// In a debug build, if a pass leaves the function invalid.
pub fn optimize(function: &mut Function) {
    for pass in PASSES {
        (pass.run)(function);
        if cfg!(debug_assertions)
            && let Err(problem) = verify(function)
        {
            panic!("after {}: {problem}\n{function}", pass.name);
        }
    }
}
