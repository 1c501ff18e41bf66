//! Runs a short counting loop, or one over an array, in laps, and looks for a signal or the time limit only between those.
//!
//! That look would be much of each round, and the C++ compiler cannot unroll or sum up a loop that has it.

use std::collections::HashMap;

use php_aot_ir::helper::Effect;
use php_aot_ir::{
    Block, BlockData, Cfg, Change, Function, Instruction, Op, Shape, Terminator, Value, ValueData, attempt,
};
use php_aot_semantic::{Constant, Type};
use php_aot_syntax::ast::BinaryOperator as B;

use super::builtins;
use super::loops::{Sources, copy_head, enter_through, innermost_body, original};

/// In instructions that do work. A longer round would gain less than starting a lap costs a loop of few rounds.
const LONGEST_ROUND: usize = 10;

pub fn run_in_laps(function: &mut Function) {
    let cfg = Cfg::of(function);
    for &head in cfg.order.iter().filter(|&&block| cfg.is_loop_head(block)) {
        split(function, head);
    }
}

fn split(function: &mut Function, head: Block) -> Option<()> {
    let cfg = Cfg::of(function);
    let body = innermost_body(&cfg, head)?;
    let instructions: Vec<_> = body.iter().flat_map(|&it| &function.blocks[it].instructions).collect();
    let works = instructions.iter().filter(|it| !matches!(it.op, Op::Define(..) | Op::Checkpoint(_)));
    instructions.iter().all(|it| is_quick(function, it)).then_some(())?;
    let fetches = function.blocks[head].instructions.iter().find(|it| it.calls(&[attempt::NEXT_VALUE]));
    if fetches.is_some_and(|fetch| instructions.iter().all(|it| it.result != Some(fetch.operands[0]))) {
        // One lap goes through the whole array, as `array_sum` would.
        for &block in &body {
            function.blocks[block].instructions.retain(|it| !it.calls(&[attempt::POLL_INTERRUPT]));
        }
        return Some(());
    }
    (works.count() <= LONGEST_ROUND).then_some(())?;

    let BlockData { parameters, instructions: start, terminator, .. } = function.blocks[head].clone();
    let ([_, test], Terminator::Branch { condition, then, otherwise }) = (start.as_slice(), terminator)
    else {
        return None;
    };
    let compares = matches!(test.op, Op::Binary(B::Less | B::LessOrEqual)) && test.result == Some(condition);
    (compares && body.contains(&then) && !body.contains(&otherwise)).then_some(())?;
    let [counter, bound] = *test.operands else { return None };
    let ends: Vec<_> = cfg.predecessors[head].iter().copied().filter(|it| body.contains(it)).collect();
    let [end] = *ends else { return None };
    let round = Round {
        function,
        sources: instructions.iter().filter_map(|&it| Some((it.result?, it))).collect(),
        next: parameters.iter().copied().zip(function.blocks[end].terminator.operands().to_vec()).collect(),
    };
    (round.counts_up(counter) && round.keeps(bound)).then_some(())?;
    let poll =
        function.blocks[end].instructions.iter().position(|it| it.calls(&[attempt::POLL_INTERRUPT]))?;

    let (copies, checkpoint) = copy_head(function, head)?;
    let poll = function.blocks[end].instructions.remove(poll);
    let mut add_block = |parameters, instructions, terminator| {
        function.blocks.push(BlockData { parameters, instructions, terminator, handler: None })
    };
    let [lap_end, goes_on] =
        [Type::INT, Type::BOOL].map(|ty| function.values.push(ValueData::new(Shape::Php, ty)));
    let at_start = |value| parameters.iter().position(|&it| it == value).map_or(value, |at| copies[at]);
    let measure = Instruction::new(
        Op::Helper(attempt::LAP_END),
        &[counter, bound].map(at_start),
        Some(lap_end),
        test.line,
    );
    let enter = Terminator::Jump { target: head, arguments: copies.clone() };
    let lap = add_block(copies, vec![checkpoint, measure], enter);
    let next_lap = add_block(Vec::new(), vec![poll], Terminator::Jump { target: lap, arguments: parameters });
    let after_lap = add_block(
        Vec::new(),
        vec![Instruction { result: Some(goes_on), ..test.clone() }],
        Terminator::Branch { condition: goes_on, then: next_lap, otherwise },
    );
    function.blocks[head].instructions[1].operands[1] = lap_end;
    function.blocks[head].terminator = Terminator::Branch { condition, then, otherwise: after_lap };
    enter_through(function, &cfg, head, &body, lap);
    Some(())
}

/// Whether it takes little time whatever its operands are, so that a lap does too.
fn is_quick(function: &Function, instruction: &Instruction) -> bool {
    let may_go_through_operands = match instruction.op {
        Op::TryCall { .. } => return false,
        Op::Helper(helper) => {
            matches!(helper.effect, Effect::ThrowsUnless(_))
                || builtins::has(helper)
                || helper == attempt::STRING_CASE
        }
        op => matches!(op, Op::Binary(_) | Op::Define(_, Change::Update(_))),
    };
    let may_be_long = |&it: &Value| function.ty(it).may_be(Type::STRING | Type::ARRAY);
    !(function.can_throw(instruction)
        || may_go_through_operands && instruction.operands.iter().any(may_be_long))
}

struct Round<'a> {
    function: &'a Function,
    /// Those in the loop.
    sources: Sources<'a>,
    /// What each parameter of the head becomes.
    next: HashMap<Value, Value>,
}

impl Round<'_> {
    fn is_machine_integer(&self, value: Value) -> bool {
        self.function.ty(value).is(Type::INT) && self.function.is_unboxed(value)
    }

    fn counts_up(&self, counter: Value) -> bool {
        let step = self.next.get(&counter).and_then(|&next| self.sources.get(&original(&self.sources, next)));
        self.is_machine_integer(counter)
            && step.is_some_and(|step| {
                matches!(step.op, Op::Binary(B::Add) | Op::TryBinary(B::Add))
                    && original(&self.sources, step.operands[0]) == counter
                    && matches!(self.function.constant(step.operands[1]), Some(Constant::Int(1)))
            })
    }

    /// The head has only its parameters and the test, so any other value is from before the loop.
    fn keeps(&self, bound: Value) -> bool {
        self.is_machine_integer(bound)
            && self.next.get(&bound).is_none_or(|&next| original(&self.sources, next) == bound)
    }
}
