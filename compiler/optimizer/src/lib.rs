//! The passes over the IR.

mod arithmetic;
mod blocks;
mod borrowing;
mod dead_code;
mod fold;
mod infer;
mod observing;
mod quotients;
mod sites;
mod speculation;
mod ssa;
mod suffixes;
mod undeclared;

pub use observing::observe;
use php_aot_ir::{Function, verify};
pub use sites::place_fields;
pub use speculation::fast_versions;
pub use undeclared::empty_undeclared;

#[derive(Clone, Copy)]
struct Pass {
    name: &'static str,
    run: fn(&mut Function),
}

const MERGE_BLOCKS: Pass = Pass { name: "merge-blocks", run: blocks::merge };
const INFER: Pass = Pass { name: "infer", run: infer::types };
const FOLD: Pass = Pass { name: "fold", run: fold::constants };
const BORROW: Pass = Pass { name: "borrow", run: borrowing::elide_copies };
const CAST_QUOTIENTS: Pass = Pass { name: "cast-quotients", run: quotients::cast_directly };
const DEAD_CODE: Pass = Pass { name: "dead-code", run: dead_code::remove };

/// Folding removes branches, which makes the second round's types narrower.
const SIMPLIFY: &[Pass] = &[INFER, FOLD, MERGE_BLOCKS, CAST_QUOTIENTS, INFER, FOLD];

/// Makes the general version of a function from what lowering gives.
pub fn optimize(function: &mut Function) {
    run(function, &[MERGE_BLOCKS, Pass { name: "ssa", run: ssa::construct }]);
    run(function, SIMPLIFY);
    run(function, &[DEAD_CODE, BORROW, Pass { name: "join-suffixes", run: suffixes::join }]);
    run(function, &[Pass { name: "number-sites", run: sites::number }]);
}

/// # Panics
/// In a debug build, if a pass leaves the function invalid.
fn run(function: &mut Function, passes: &[Pass]) {
    for pass in passes {
        (pass.run)(function);
        if cfg!(debug_assertions)
            && let Err(problem) = verify(function)
        {
            panic!("after {}: {problem}\n{function}", pass.name);
        }
    }
}
