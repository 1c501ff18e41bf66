//! Removes a copy and its release, where the original is sure to outlast both.

use php_aot_ir::helper::{self, Helper};
use php_aot_ir::{Cfg, Function, Instruction, Op, Value, Variable, attempt};

/// A copy that might be done without.
struct Loan {
    copy: Value,
    index: usize,
    /// The variable that holds the original, if no other code can change that.
    variable: Option<Variable>,
    /// The callee that has taken the copy as its object, and the index of its instruction.
    callee: Option<(Value, usize)>,
}

impl Loan {
    fn holder(&self) -> Value {
        self.callee.map_or(self.copy, |(callee, _)| callee)
    }
}

pub fn elide_copies(function: &mut Function) {
    let mut originals = function.values.parallel(None);
    for block in Cfg::of(function).order {
        let mut instructions = std::mem::take(&mut function.blocks[block].instructions);
        let mut is_elided = vec![false; instructions.len()];
        for (loan, end) in lasting_loans(function, &instructions) {
            originals[loan.copy] = Some(instructions[loan.index].operands[0]);
            is_elided[loan.index] = true;
            let Some((callee, index)) = loan.callee else {
                is_elided[end] = true;
                continue;
            };
            function.borrowers.insert(callee);
            instructions[index].op =
                Op::Helper(borrowing_lookup(&instructions[index]).expect("it took the copy"));
            if instructions[end].op == Op::Release {
                instructions[end].op = Op::Forget;
            }
        }
        let kept = instructions.into_iter().zip(is_elided).filter(|(_, is_elided)| !is_elided);
        function.blocks[block].instructions = kept.map(|(instruction, _)| instruction).collect();
    }
    function.replace_uses(|mut value| {
        while let Some(original) = originals[value] {
            value = original;
        }
        value
    });
}

/// The same lookup of a method, for an object that it does not take.
fn borrowing_lookup(instruction: &Instruction) -> Option<&'static Helper> {
    let general = instruction.calls(&[helper::FIND_METHOD, helper::FIND_METHOD_OF_STORED]);
    let attempted = instruction.calls(&[attempt::FIND_METHOD, attempt::FIND_METHOD_OF_STORED]);
    general
        .then_some(helper::FIND_METHOD_OF_BORROWED)
        .or(attempted.then_some(attempt::FIND_METHOD_OF_BORROWED))
}

/// Each with the index of the instruction that ends it.
fn lasting_loans(function: &Function, instructions: &[Instruction]) -> Vec<(Loan, usize)> {
    let (mut open, mut ended): (Vec<Loan>, _) = (Vec::new(), Vec::new());
    for (index, instruction) in instructions.iter().enumerate() {
        let first = instruction.operands.first();
        let position = open.iter().position(|loan| Some(&loan.holder()) == first);
        match (instruction.op, position) {
            (Op::Release, Some(position)) => {
                ended.push((open.remove(position), index));
                continue;
            }
            (Op::Call { .. }, Some(position)) if open[position].variable.is_some() => {
                ended.push((open.remove(position), index))
            }
            (_, Some(position)) if borrowing_lookup(instruction).is_some() => {
                open[position].callee = instruction.result.map(|callee| (callee, index));
            }
            _ => {}
        }
        let may_free = instruction.consumed().any(|value| function.needs_release(value))
            && borrowing_lookup(instruction).is_none()
            && !matches!(instruction.op, Op::Forget | Op::Refine);
        let keeps_heap = function.is_inert(instruction) && !may_free;
        let changed = match instruction.op {
            Op::Address(variable) => Some(variable),
            Op::Define(variable, change) => change.writes().then_some(variable),
            _ => None,
        };
        open.retain(|loan| {
            let lasts = if loan.variable.is_some() { loan.variable != changed } else { keeps_heap };
            lasts && instruction.consumed().all(|value| value != loan.holder())
        });
        if let (Op::Copy, Some(copy), Some(&original)) = (instruction.op, instruction.result, first)
            && function.needs_release(copy)
        {
            let variable = function.values[original].home.filter(|&it| !function.variables[it].is_volatile);
            open.push(Loan { copy, index, variable, callee: None });
        }
    }
    ended
}
