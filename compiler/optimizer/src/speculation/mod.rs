//! Makes faster versions of functions, by guessing what their values are and checking that at run time.
//!
//! A wrong guess costs time and nothing else: the fast version gives up, and the general one does the work.

mod accesses;
mod builtins;
mod calls;
mod checkpoints;
mod footprints;
mod guess;
mod guesses;
mod hoisting;
mod laps;
mod loops;
mod making;
mod numbers;
mod optimistic;
mod peeling;
mod refills;
mod reuse;
mod rewriter;
mod shortcut;
mod signatures;
mod sort_keys;
mod variables;

use php_aot_ir::Function;
use php_aot_semantic::Evaluator;

use crate::Pass;
use guesses::Guesses;

const REUSE_RESULTS: Pass = Pass { name: "reuse-results", run: reuse::reuse_results };

/// In instructions. The C++ compiler would take too long over two versions of a longer function.
const LONGEST: usize = 1600;

/// For each of a file's bodies: its shortcut, or else its optimistic version, if either is worth having.
pub fn fast_versions<'a>(
    file: &Evaluator,
    functions: impl Iterator<Item = Option<&'a Function>>,
) -> Vec<Option<Function>> {
    let is_short = |function: &&Function| function.instructions().nth(LONGEST).is_none();
    let functions: Vec<_> = functions.map(|function| function.filter(is_short)).collect();
    let guesses = Guesses::of(file, &functions);
    let mut shortcuts = shortcut::of_file(&functions, &guesses);
    for (shortcut, body) in shortcuts.iter_mut().zip(&file.outline.bodies) {
        if let Some(shortcut) = shortcut.as_mut().filter(|_| body.is_closure()) {
            shortcut.sort_keys = sort_keys::noting_version(shortcut).map(Box::new);
        }
    }
    let optimistic: Vec<_> = (functions.iter().zip(&shortcuts).enumerate())
        .map(|(body, (general, shortcut))| {
            let general = general.filter(|_| shortcut.is_none())?;
            let fast = optimistic::version(general, guesses.of_body(body), &shortcuts)?;
            let base_cases =
                shortcut::base_cases(body, general, guesses.of_body(body), &shortcuts).map(Box::new);
            Some(Function { base_cases, ..fast })
        })
        .collect();
    shortcuts.into_iter().zip(optimistic).map(|(shortcut, optimistic)| shortcut.or(optimistic)).collect()
}
