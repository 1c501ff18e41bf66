//! The optimistic version of a function: it has a frame, and so can do anything, but only tries for the common cases.

use php_aot_ir::{Cfg, Function, Instruction, Op, Prospect, Terminator, Tier, attempt};

use super::guesses::BodyGuesses;
use super::{checkpoints, rewriter};
use crate::{BORROW, DEAD_CODE, Pass, SIMPLIFY, run};

/// See [`php_aot_ir::Observations::heat`].
const HOT: u32 = 5;

/// Unless training says otherwise, code with no loop is only taken to be hot in a script.
pub fn version(
    general: &Function,
    guesses: BodyGuesses,
    shortcuts: &[Option<Function>],
    is_script: bool,
) -> Option<Function> {
    let cfg = Cfg::of(general);
    let has_loop = cfg.order.iter().any(|&block| cfg.is_loop_head(block));
    let catches =
        cfg.order.iter().any(|&block| matches!(general.blocks[block].terminator, Terminator::Try { .. }));
    let is_hot = general.seen.as_ref().map_or(has_loop || (is_script && general.takes_calls), |seen| {
        seen.has_run(Function::ENTRY) && (has_loop || seen.heat >= HOT)
    });
    if catches || !is_hot {
        return None;
    }
    let purity = |prospect: &Prospect, count: usize| {
        let each = prospect.bodies.iter().map(|&body| {
            match shortcuts[body].as_ref().filter(|it| it.takes(count))?.tier {
                Tier::Shortcut { is_pure, .. } => Some(is_pure),
                _ => None,
            }
        });
        each.reduce(|all, one| Some(all? & one?))?
    };
    let mut fast = rewriter::rewrite(general, Tier::Optimistic, guesses, &purity);
    run(&mut fast, SIMPLIFY);
    let is_sure_to_be_hot = general.seen.as_ref().map_or(is_script && has_loop, |seen| seen.heat >= HOT);
    if !is_sure_to_be_hot
        && !fast.instructions().any(computes)
        && boxed_operations(&fast) == boxed_operations(general)
    {
        return None;
    }
    checkpoints::forget_unread(&mut fast, general);
    run(&mut fast, &[BORROW, Pass { name: "prune-checkpoints", run: checkpoints::prune }, DEAD_CODE]);
    Some(fast)
}

/// Whether it gains enough from being an attempt to pay for a second version.
fn computes(instruction: &Instruction) -> bool {
    matches!(instruction.op, Op::TryBinary(_) | Op::TryCall { .. })
        || instruction.calls(&[
            attempt::READ_ELEMENT,
            attempt::ELEMENT_TO_FILL,
            attempt::READ,
            attempt::CHECK,
        ])
}

fn boxed_operations(function: &Function) -> usize {
    function.instructions().filter(|it| matches!(it.op, Op::Binary(_)) && function.can_throw(it)).count()
}
