//! The optimistic version of a function: it has a frame, and so can do anything, but only tries for the common cases.

use php_aot_ir::{Cfg, Function, Instruction, Op, Prospect, Tier, attempt, helper};
use php_aot_syntax::ast::BinaryOperator as B;

use super::guesses::BodyGuesses;
use super::{REUSE_RESULTS, checkpoints, footprints, hoisting, laps, peeling, refills, rewriter};
use crate::{BORROW, DEAD_CODE, FOLD, Pass, SIMPLIFY, run};

/// See [`php_aot_ir::Observations::heat`].
const HOT: u32 = 5;
/// How much other code one computation in a loop pays for.
const INSTRUCTIONS_PER_COMPUTATION: usize = 60;
/// In instructions. A longer function costs the build so much that its loops have to lose most of their slow paths.
const LONGEST_CHEAP: usize = 250;

/// Unless training says otherwise, code with no loop is only taken to be hot in a script.
pub fn version(general: &Function, guesses: BodyGuesses, shortcuts: &[Option<Function>]) -> Option<Function> {
    let (cfg, is_script) = (Cfg::of(general), guesses.is_script);
    let has_loop = cfg.order.iter().any(|&block| cfg.is_loop_head(block));
    let is_hot = general.seen.as_ref().map_or(has_loop || (is_script && general.takes_calls), |seen| {
        seen.has_run(Function::ENTRY) && (has_loop || seen.heat >= HOT)
    });
    if !is_hot {
        return None;
    }
    let footprint = |prospect: &Prospect, count| footprints::of_call(shortcuts, prospect, count);
    let mut fast = rewriter::rewrite(general, Tier::Optimistic, guesses, &footprint);
    run(&mut fast, SIMPLIFY);
    let is_worth_it = match &general.seen {
        Some(seen) if seen.heat >= HOT => true,
        _ if is_script => {
            has_loop || fast.instructions().any(|it| computes(it) || it.calls(&[helper::REPLACE_PROPERTY]))
        }
        _ => loops_mostly_compute(&fast),
    };
    if !is_worth_it {
        return None;
    }
    run(&mut fast, &[Pass { name: "peel-loops", run: peeling::peel_loops }, FOLD]);
    checkpoints::forget_unread(&mut fast, general);
    run(&mut fast, &[BORROW, REUSE_RESULTS]);
    run(&mut fast, &[Pass { name: "prune-checkpoints", run: checkpoints::prune }]);
    run(&mut fast, &[Pass { name: "hoist-invariants", run: hoisting::hoist_invariants }, DEAD_CODE]);
    run(&mut fast, &[Pass { name: "run-in-laps", run: laps::run_in_laps }]);
    run(&mut fast, &[Pass { name: "refill-elements", run: refills::refill_elements }]);
    Some(fast)
}

/// Whether it gains much from being in an optimistic version.
fn computes(instruction: &Instruction) -> bool {
    matches!(instruction.op, Op::Binary(_) | Op::TryBinary(_) | Op::TryCall { .. })
        || instruction.calls(&[attempt::READ_ELEMENT, attempt::ELEMENT_TO_FILL])
        || instruction.calls(&[attempt::READ_PLACE, attempt::NUMBER_AT])
}

/// A second version doubles the time of the build. Most loops of a library only make calls, and would not repay that.
fn loops_mostly_compute(fast: &Function) -> bool {
    let in_loops: Vec<_> =
        Cfg::of(fast).in_loops().flat_map(|block| &fast.blocks[block].instructions).collect();
    let calls = in_loops.iter().filter(|it| matches!(it.op, Op::Call { .. })).count();
    let computations = in_loops
        .iter()
        .filter(|it| computes(it) && !matches!(it.op, Op::Binary(B::Identical | B::NotIdentical)))
        .count();
    let length = fast.instructions().count();
    let as_slow_as_before =
        if length > LONGEST_CHEAP { in_loops.iter().filter(|it| fast.can_throw(it)).count() } else { calls };
    computations > as_slow_as_before && length < computations * INSTRUCTIONS_PER_COMPUTATION
}
