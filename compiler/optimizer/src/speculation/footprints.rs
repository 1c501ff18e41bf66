//! What a shortcut does, with those that it calls. One that could not be undone on giving up is left out.

use php_aot_ir::{Cfg, Footprint, Function, Instruction, Op, Prospect, Tier, Value, attempt, helper};

use super::accesses::writes;
use super::making::builds_array;

/// The most that a call does. `None` unless each likely callee has a shortcut for this many arguments.
pub fn of_call(shortcuts: &[Option<Function>], prospect: &Prospect, count: usize) -> Option<Footprint> {
    let each = prospect
        .bodies
        .iter()
        .map(|&body| shortcuts[body].as_ref().filter(|it| it.takes(count))?.tier.footprint());
    each.reduce(|all, one| Some(all?.max(one?)))?
}

/// Starts from the least that each could do, and goes on until their calls add nothing.
pub fn settle(shortcuts: &mut [Option<Function>]) {
    let mut changed = true;
    while std::mem::take(&mut changed) {
        for body in 0..shortcuts.len() {
            let Some(shortcut) = &shortcuts[body] else { continue };
            match of(shortcut, shortcuts) {
                // It never shrinks, or one that calls itself could go back and forth.
                Some(found) if Some(found) <= shortcut.tier.footprint() => continue,
                Some(footprint) => {
                    let tier = Tier::Shortcut { footprint, is_recursive: false };
                    shortcuts[body].iter_mut().for_each(|shortcut| shortcut.tier = tier);
                }
                None => shortcuts[body] = None,
            }
            changed = true;
        }
    }
}

pub fn of(shortcut: &Function, others: &[Option<Function>]) -> Option<Footprint> {
    let cfg = Cfg::of(shortcut);
    let (mut most, mut has_object_after) = (Footprint::None, shortcut.blocks.parallel(false));
    for &block in &cfg.order {
        let mut has_object = cfg.predecessors[block].iter().any(|&from| has_object_after[from]);
        for instruction in &shortcut.blocks[block].instructions {
            let made = made_by(shortcut, instruction, others)?;
            if made == Footprint::MakesObject && std::mem::replace(&mut has_object, true) {
                return None;
            }
            most = most.max(made);
        }
        has_object_after[block] = has_object;
    }
    if !shortcut.instructions().any(writes) {
        return Some(most);
    }
    // A write could put the new object in a cycle, which the collector would have to hear of.
    (most != Footprint::MakesObject)
        .then(|| if only_initializes(shortcut) { Footprint::Initializes } else { Footprint::Writes })
}

/// `None` for a call that writes to anything but a new object.
fn made_by(shortcut: &Function, instruction: &Instruction, others: &[Option<Function>]) -> Option<Footprint> {
    match instruction.op {
        Op::TryCall(_) => {
            let (&callee, arguments) = instruction.operands.split_first()?;
            match of_call(others, &shortcut.prospects[&callee], arguments.len())? {
                Footprint::Initializes if shortcut.is_constructor(callee) => Some(Footprint::None),
                footprint => (footprint <= Footprint::MakesObject).then_some(footprint),
            }
        }
        _ if instruction.calls(&[attempt::INSTANTIATE]) => Some(Footprint::MakesObject),
        _ if builds_array(instruction) => Some(Footprint::MakesArrays),
        _ => Some(Footprint::None),
    }
}

fn only_initializes(shortcut: &Function) -> bool {
    let this: Vec<Value> = shortcut
        .instructions()
        .filter(|it| it.calls(&[helper::THIS_OBJECT]))
        .filter_map(|it| it.result)
        .collect();
    let is_of_this = |instruction: &Instruction| instruction.operands.iter().any(|it| this.contains(it));
    shortcut.instructions().all(|instruction| match instruction.op {
        _ if instruction.calls(&[attempt::PROPERTY_FOR_STORE]) => {
            this.contains(&instruction.operands[0]) && !this.contains(&instruction.operands[2])
        }
        _ if instruction.calls(&[attempt::READ_PROPERTY, attempt::STORE_PROPERTY]) => {
            !this.contains(&instruction.operands[1])
        }
        // A method could give `$this` back.
        Op::TryCall(_) => false,
        _ => !writes(instruction) && !is_of_this(instruction),
    })
}
