//! The shortcuts of a file's small functions. A function gets one if attempts cover all its paths that return.

use std::collections::HashSet;

use php_aot_ir::{
    BlockData, Cfg, Change, Footprint, Function, Instruction, Op, Prospect, Shape, Terminator, Tier, Value,
    ValueData, attempt, helper,
};
use php_aot_semantic::Type;
use php_aot_semantic::outline::BodyId;

use super::accesses::writes;
use super::guesses::{BodyGuesses, Guesses};
use super::making::builds_array;
use super::{REUSE_RESULTS, footprints, rewriter};
use crate::{BORROW, DEAD_CODE, FOLD, INFER, Pass, SIMPLIFY, run};

/// In instructions. A longer function gains little from losing its frame.
const LONGEST: usize = 200;
/// A call that is no base case runs these instructions twice.
const LONGEST_BASE_CASES: usize = 100;

pub fn of_file(functions: &[Option<&Function>], guesses: &Guesses) -> Vec<Option<Function>> {
    // At first each is taken to have one that only reads.
    let hopeful = |prospect: &Prospect, count: usize| {
        let takes = |&body: &BodyId| functions[body].is_some_and(|it| it.takes(count));
        (!prospect.bodies.is_empty() && prospect.bodies.iter().all(takes)).then_some(Footprint::None)
    };
    let bodies = functions.iter().enumerate();
    let mut shortcuts: Vec<_> =
        bodies.map(|(body, general)| candidate((*general)?, guesses.of_body(body), &hopeful)).collect();
    footprints::settle(&mut shortcuts);
    let callees: Vec<_> = shortcuts.iter().map(|it| it.as_ref().map(callees).unwrap_or_default()).collect();
    for (body, shortcut) in shortcuts.iter_mut().enumerate() {
        if let Some(Function { tier: Tier::Shortcut { is_recursive, .. }, .. }) = shortcut {
            *is_recursive = reaches_itself(body, &callees);
        }
    }
    shortcuts
}

fn callees(shortcut: &Function) -> Vec<BodyId> {
    let calls = shortcut.instructions().filter(|it| matches!(it.op, Op::TryCall { .. }));
    calls.flat_map(|call| &shortcut.prospects[&call.operands[0]].bodies).copied().collect()
}

fn reaches_itself(body: BodyId, callees: &[Vec<BodyId>]) -> bool {
    let (mut seen, mut pending) = (HashSet::new(), vec![body]);
    while let Some(caller) = pending.pop() {
        pending.extend(callees[caller].iter().filter(|&&callee| seen.insert(callee)));
    }
    seen.contains(&body)
}

fn candidate(general: &Function, guesses: BodyGuesses, shortcuts: rewriter::Shortcuts) -> Option<Function> {
    let cfg = Cfg::of(general);
    let is_straight = |&block| {
        !cfg.is_loop_head(block) && !matches!(general.blocks[block].terminator, Terminator::Try { .. })
    };
    if !general.takes_calls
        || (general.instructions().nth(LONGEST).is_some() && !general.wants_inlining)
        || !cfg.order.iter().all(is_straight)
    {
        return None;
    }
    let shortcut = attempted(general, guesses, shortcuts);
    let is_complete = can_return(&shortcut)
        && shortcut.instructions().all(|it| is_allowed(&shortcut, it))
        && writes_last(&shortcut);
    is_complete.then_some(shortcut)
}

/// The paths on which a function that calls itself returns with no write or loop, and no call but of a constructor. Most
/// of its calls take one.
pub fn base_cases(
    body: BodyId,
    general: &Function,
    guesses: BodyGuesses,
    others: &[Option<Function>],
) -> Option<Function> {
    let is_recursive = general.prospects.values().any(|prospect| prospect.bodies.contains(&body));
    (general.takes_calls && is_recursive).then_some(())?;
    let constructors = |prospect: &Prospect, count| {
        (footprints::of_call(others, prospect, count)? == Footprint::Initializes).then_some(Footprint::None)
    };
    let mut shortcut = attempted(general, guesses, &constructors);
    let cfg = Cfg::of(&shortcut);
    let mut returns = shortcut.blocks.parallel(false);
    for &block in cfg.order.iter().rev() {
        let BlockData { instructions, terminator, .. } = &shortcut.blocks[block];
        returns[block] = !cfg.is_loop_head(block)
            && instructions.iter().all(|it| is_allowed(&shortcut, it) && !writes(it))
            && (matches!(terminator, Terminator::Return(_))
                || terminator.successors().iter().any(|&next| returns[next]));
        if !returns[block] {
            shortcut.blocks[block].instructions.clear();
            shortcut.blocks[block].terminator = Terminator::GiveUp;
        }
    }
    run(&mut shortcut, &[DEAD_CODE]);
    footprints::of(&shortcut, others).filter(|_| !makes_in_vain(&shortcut))?;
    (can_return(&shortcut) && shortcut.instructions().nth(LONGEST_BASE_CASES).is_none()).then_some(shortcut)
}

/// Whether it may make something before it finds that the call is no base case.
fn makes_in_vain(base_cases: &Function) -> bool {
    let mut may_be_other = base_cases.blocks.parallel(false);
    Cfg::of(base_cases).order.into_iter().rev().any(|block| {
        let BlockData { instructions, terminator, .. } = &base_cases.blocks[block];
        may_be_other[block] = matches!(terminator, Terminator::GiveUp)
            || terminator.successors().iter().any(|&next| may_be_other[next]);
        may_be_other[block]
            && instructions.iter().any(|it| builds_array(it) || it.calls(&[attempt::INSTANTIATE]))
    })
}

fn can_return(shortcut: &Function) -> bool {
    !matches!(shortcut.blocks[Function::ENTRY].terminator, Terminator::GiveUp)
}

/// It may still have instructions that a shortcut cannot run.
fn attempted(general: &Function, guesses: BodyGuesses, shortcuts: rewriter::Shortcuts) -> Function {
    let mut shortcut = rewriter::rewrite(
        general,
        Tier::Shortcut { footprint: Footprint::None, is_recursive: false },
        guesses,
        shortcuts,
    );
    shortcut.variables.values_mut().for_each(|variable| variable.is_pinned = false);
    run(&mut shortcut, SIMPLIFY);
    let through_references = Pass { name: "store-through-references", run: store_through_references };
    run(
        &mut shortcut,
        &[
            through_references,
            INFER,
            FOLD,
            DEAD_CODE,
            Pass { name: "postpone-stores", run: postpone_stores },
            BORROW,
            REUSE_RESULTS,
        ],
    );
    shortcut
}

fn is_allowed(shortcut: &Function, instruction: &Instruction) -> bool {
    match instruction.op {
        Op::Address(_) => shortcut.ty(instruction.operands[0]) == Type::REFERENCE,
        Op::Define(variable, change) if change.writes() => {
            let held = instruction.result.map_or(Type::NEVER, |new| shortcut.ty(new))
                | shortcut.ty(instruction.operands[0]);
            // What a parameter holds is its caller's.
            let forbidden =
                if usize::from(variable) < shortcut.parameter_count { Type::COUNTED } else { Type::NEVER };
            let goes_through = change != Change::Bind && held.may_be(Type::REFERENCE);
            !held.may_be(forbidden) && !goes_through && !shortcut.can_throw(instruction)
        }
        _ => {
            shortcut.is_inert(instruction)
                || writes(instruction)
                || builds_array(instruction)
                || instruction.calls(&[attempt::INSTANTIATE, attempt::CONSTRUCTED])
                || instruction.calls(&[helper::CAPTURED, helper::CAPTURED_REFERENCE])
        }
    }
}

/// Whether it is past giving up once it has written anything.
fn writes_last(shortcut: &Function) -> bool {
    let cfg = Cfg::of(shortcut);
    let mut written_after = shortcut.blocks.parallel(false);
    cfg.order.iter().all(|&block| {
        let (data, mut has_written) =
            (&shortcut.blocks[block], cfg.predecessors[block].iter().any(|&from| written_after[from]));
        let is_in_order = data.instructions.iter().all(|instruction| {
            let is_late = has_written && instruction.may_give_up();
            has_written |= writes(instruction);
            !is_late
        });
        written_after[block] = has_written;
        is_in_order && !(has_written && matches!(data.terminator, Terminator::GiveUp))
    })
}

/// Turns an assignment to a variable that is a reference into a store. Reading it back then needs no check.
fn store_through_references(shortcut: &mut Function) {
    for block in Cfg::of(shortcut).order {
        let mut rewritten = Vec::new();
        let mut last_stored: Option<(Option<Value>, Value)> = None;
        for mut instruction in std::mem::take(&mut shortcut.blocks[block].instructions) {
            match (instruction.op, instruction.operands.as_slice()) {
                (Op::Define(variable, Change::Assign), &[old, value])
                    if shortcut.ty(old) == Type::REFERENCE =>
                {
                    let [address, place] =
                        [(); 2].map(|()| shortcut.values.push(ValueData::new(Shape::Php, Type::ADDRESS)));
                    let step = |op, operands: &[Value], result| {
                        Instruction::new(op, operands, result, instruction.line)
                    };
                    rewritten.extend([
                        step(Op::Address(variable), &[old], Some(address)),
                        step(Op::Helper(attempt::PLACE_FOR_STORE), &[address], Some(place)),
                        step(Op::Helper(attempt::STORE), &[place, value], None),
                    ]);
                    last_stored = shortcut.is_unboxed(value).then_some((instruction.result, value));
                    instruction =
                        step(Op::Define(variable, Change::Narrow(Type::ANY)), &[old], instruction.result);
                }
                (_, &[version]) if instruction.calls(&[attempt::READ]) => {
                    if let Some((_, value)) = last_stored.filter(|&(stored, _)| stored == Some(version)) {
                        (instruction.op, instruction.operands[0]) = (Op::Helper(attempt::CHECK), value);
                    }
                }
                _ if writes(&instruction) => last_stored = None,
                _ => {}
            }
            rewritten.push(instruction);
        }
        shortcut.blocks[block].instructions = rewritten;
    }
}

/// Moves stores to properties past the attempts that cannot see them, as those of a constructor are.
fn postpone_stores(shortcut: &mut Function) {
    for block in Cfg::of(shortcut).order {
        let instructions = std::mem::take(&mut shortcut.blocks[block].instructions);
        let (mut ordered, mut waiting, mut names) = (Vec::new(), Vec::new(), Vec::new());
        let updates = instructions.iter().filter(|it| it.calls(&[attempt::PROPERTY_TO_UPDATE]));
        let updated: Vec<_> = updates.filter_map(|it| it.result).collect();
        for instruction in instructions {
            let updates_property =
                instruction.calls(&[attempt::STORE_NUMBER]) && updated.contains(&instruction.operands[0]);
            if updates_property || instruction.calls(&[attempt::STORE_PROPERTY]) {
                waiting.push(instruction);
                continue;
            }
            let is_write = instruction.calls(&[attempt::PROPERTY_FOR_STORE, attempt::PROPERTY_TO_UPDATE]);
            let is_access = is_write || instruction.calls(&[attempt::READ_PROPERTY, attempt::PROPERTY_PLACE]);
            let name = instruction.operands.get(1).and_then(|&it| shortcut.string(it)).filter(|_| is_access);
            if matches!(instruction.op, Op::TryCall { .. }) || name.is_some_and(|name| names.contains(&name))
            {
                ordered.append(&mut waiting);
            }
            names.extend(name.filter(|_| is_write));
            ordered.push(instruction);
        }
        ordered.append(&mut waiting);
        shortcut.blocks[block].instructions = ordered;
    }
}
