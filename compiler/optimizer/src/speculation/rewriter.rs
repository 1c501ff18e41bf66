//! Copies a function, with attempts in place of the instructions whose common case can be guessed.

use std::collections::{HashMap, HashSet};

use php_aot_ir::helper::{self, Effect, Helper, Parameter};
use php_aot_ir::{
    Block, Cfg, Change, Footprint, Function, Instruction, Literal, Op, Prospect, Shape, Table, Terminator,
    Tier, Value, ValueData, Variable, attempt,
};
use php_aot_semantic::{Constant, Type};
use php_aot_syntax::ast::BinaryOperator;

use super::checkpoints::Survey;
use super::guess::kind_of;
use super::guesses::BodyGuesses;
use super::numbers;

/// See [`php_aot_ir::Observations::heat`].
const TELLING_HEAT: u32 = 5;

/// Whether a call with this many arguments can be left to shortcuts, and if so the most that those do.
pub type Shortcuts<'a> = &'a dyn Fn(&Prospect, usize) -> Option<Footprint>;

pub struct Rewriter<'a> {
    pub general: &'a Function,
    pub fast: Function,
    pub guesses: BodyGuesses<'a>,
    pub shortcuts: Shortcuts<'a>,
    /// The integers that the code itself tests for overflow.
    pub may_overflow: HashSet<Value>,
    /// The instruction that each value comes from.
    pub sources: HashMap<Value, &'a Instruction>,
    /// The results that are assumed to be literals.
    pub assumed: HashMap<Value, Value>,
    /// `None` in a shortcut, which has no checkpoints.
    survey: Option<Survey<'a>>,
    block: Block,
    index: usize,
    written: Vec<Instruction>,
}

pub fn rewrite(general: &Function, tier: Tier, guesses: BodyGuesses, shortcuts: Shortcuts) -> Function {
    let cfg = Cfg::of(general);
    let mut rewriter = Rewriter {
        general,
        fast: Function { tier, ..general.clone() },
        guesses,
        shortcuts,
        may_overflow: numbers::tested_for_overflow(general),
        sources: general.instructions().filter_map(|it| Some((it.result?, it))).collect(),
        assumed: HashMap::new(),
        survey: (tier == Tier::Optimistic).then(|| Survey::of(general, &cfg)),
        block: Function::ENTRY,
        index: 0,
        written: Vec::new(),
    };
    rewriter.fast.values.values_mut().for_each(|value| value.bound = value.ty);
    let is_doomed = doomed_blocks(general, &cfg);
    for &block in &cfg.order {
        (rewriter.block, rewriter.index) = (block, 0);
        rewriter.written.extend(
            rewriter
                .survey
                .as_ref()
                .map(|it| it.checkpoint(&mut rewriter.fast, block, 0, cfg.is_loop_head(block))),
        );
        if is_doomed[block] {
            rewriter.fast.blocks[block].terminator = Terminator::GiveUp;
        } else {
            general.blocks[block].instructions.iter().for_each(|instruction| rewriter.rewrite(instruction));
        }
        rewriter.fast.blocks[block].instructions = std::mem::take(&mut rewriter.written);
    }
    let Rewriter { mut fast, assumed, .. } = rewriter;
    fast.replace_uses(|value| assumed.get(&value).copied().unwrap_or(value));
    fast
}

/// Those that are left to the general version. They can only end by throwing or in a `try`, or a training run had many
/// chances to reach them and did not.
fn doomed_blocks(function: &Function, cfg: &Cfg) -> Table<Block, bool> {
    let mut is_doomed = function.blocks.parallel(false);
    for &block in cfg.order.iter().rev() {
        let terminator = &function.blocks[block].terminator;
        let is_unseen =
            function.seen.as_ref().is_some_and(|seen| seen.heat >= TELLING_HEAT && !seen.has_run(block));
        let is_in_try =
            matches!(terminator, Terminator::Try { .. }) || function.blocks[block].handler.is_some();
        let goes_nowhere = !matches!(terminator, Terminator::Return(_))
            && terminator.successors().iter().all(|&next| is_doomed[next]);
        is_doomed[block] = is_unseen || goes_nowhere || is_in_try;
    }
    is_doomed
}

impl<'a> Rewriter<'a> {
    fn rewrite(&mut self, instruction: &Instruction) {
        let start = self.written.len();
        if self.attempted(instruction).is_none() {
            self.written.truncate(start);
            self.written.push(instruction.clone());
        }
        if self.written[start..].iter().any(Instruction::may_give_up) {
            let checkpoint =
                self.survey.as_ref().map(|it| it.checkpoint(&mut self.fast, self.block, self.index, false));
            self.written.splice(start..start, checkpoint);
        }
        self.index += 1;
    }

    /// `None` if the instruction has to stay as it is.
    fn attempted(&mut self, instruction: &Instruction) -> Option<()> {
        let operands = &instruction.operands;
        match instruction.op {
            Op::Read { variable, quiet } => {
                let result = instruction.result?;
                let expected = self.hope(result);
                (!quiet
                    || !self.general.ty(operands[0]).may_be(Type::UNDEFINED)
                    || self.has_just_read(variable))
                .then(|| self.define(result, attempt::READ, operands, expected))
            }
            Op::Define(variable, Change::Update(operator)) => {
                self.update_variable(instruction, variable, operator)
            }
            Op::Define(variable, Change::MaybeReferenced) => {
                let is_by_value = self.written.last()?.op == Op::Copy;
                is_by_value.then(|| {
                    self.push(Op::Define(variable, Change::Narrow(Type::ANY)), operands, instruction.result)
                })
            }
            Op::Binary(operator) => self.binary(operator, operands[0], operands[1], instruction.result?),
            Op::VerifyReturn(accepted) => {
                self.verify_return(operands[0], accepted, instruction.result?);
                Some(())
            }
            Op::Call { .. } => self.builtin_call(instruction).or_else(|| self.call(instruction)),
            Op::Helper(called) => {
                let start = self.written.len();
                [Self::access, Self::lookup, Self::argument, Self::making, Self::variable, Self::builtin]
                    .iter()
                    .find_map(|rewrite| {
                        self.written.truncate(start);
                        rewrite(self, instruction)
                    })
                    .or_else(|| self.with_safe_operands(instruction, called))
            }
            _ => None,
        }
    }

    /// Zend may read an operand again after the other, for fear of an error handler.
    fn has_just_read(&self, variable: Variable) -> bool {
        let before = self.general.blocks[self.block].instructions[..self.index].iter().rev();
        let mut reads = before.take_while(|it| matches!(it.op, Op::Load(_) | Op::Read { .. }));
        reads.any(|it| it.op == Op::Read { variable, quiet: false })
    }

    fn builtin(&mut self, instruction: &Instruction) -> Option<()> {
        let (operands, is) = (&instruction.operands, |helpers: &[&Helper]| instruction.calls(helpers));
        if is(&[helper::POLL_INTERRUPT]) {
            self.run(attempt::POLL_INTERRUPT, &[]);
            return Some(());
        }
        let result = instruction.result?;
        if is(&[helper::BUILTIN_ABS, helper::BUILTIN_MIN, helper::BUILTIN_MAX]) {
            let numbers = operands.iter().map(|&it| self.number(it)).collect::<Option<Vec<_>>>()?;
            let op =
                if is(&[helper::BUILTIN_ABS]) { Op::Helper(attempt::BUILTIN_ABS) } else { instruction.op };
            self.push(op, &numbers, Some(result));
        } else if is(&[helper::CURRENT_KEY, helper::CAPTURED, helper::RESUMED]) {
            self.push_and_check(instruction.op, operands, result, |_| ());
        } else {
            let same = [
                (helper::BUILTIN_INTDIV, attempt::BUILTIN_INTDIV),
                (helper::BUILTIN_SUBSTR, attempt::BUILTIN_SUBSTR),
            ];
            self.push(Op::Helper(same.iter().find(|it| is(&[it.0]))?.1), operands, Some(result));
        }
        Some(())
    }

    /// Checks that the operands are those on which the helper cannot throw.
    fn with_safe_operands(&mut self, instruction: &Instruction, called: &Helper) -> Option<()> {
        let Effect::ThrowsUnless(safe) = called.effect else { return None };
        // It is as often a name.
        (!instruction.calls(&[helper::DYNAMIC_CLASS])).then_some(())?;
        let mut operands = instruction.operands.clone();
        for (operand, parameter) in operands.iter_mut().zip(called.explicit_parameters()) {
            if parameter == Parameter::Borrow {
                let likely = Some(self.likely(*operand) & safe).filter(|it| !it.is_never())?;
                *operand = self.checked(*operand, kind_of(likely).unwrap_or(safe) & safe);
            }
        }
        self.push(instruction.op, &operands, instruction.result);
        Some(())
    }

    pub fn is_shortcut(&self) -> bool {
        self.survey.is_none()
    }

    pub fn likely(&self, value: Value) -> Type {
        let (guess, proved) =
            (self.guesses.values.get(value).map_or(Type::NEVER, |it| it.ty()), self.fast.ty(value));
        if guess.is_never() { proved.widened() & Type::ANY } else { guess }
    }

    /// What to check a value for, where it enters the function.
    pub fn hope(&self, value: Value) -> Type {
        let proved = self.general.ty(value) & Type::ANY;
        let (likely, null) = (self.likely(value) - Type::NULL, self.likely(value) & Type::NULL);
        let kind = kind_of(likely).filter(|&kind| !likely.is_never() && kind.may_be(proved));
        kind.map_or(proved, |kind| (kind | null) & proved)
    }

    pub fn literal(&mut self, constant: Constant) -> Value {
        self.fast.add_literal(Literal::Constant(constant))
    }

    pub fn temporary(&mut self, bound: Type) -> Value {
        self.fast.values.push(ValueData::new(Shape::Php, bound))
    }

    pub fn push(&mut self, op: Op, operands: &[Value], result: Option<Value>) {
        let original = &self.general.blocks[self.block].instructions[self.index];
        self.written.push(Instruction {
            site: original.site,
            ..Instruction::new(op, operands, result, original.line)
        });
    }

    /// The instruction that follows in the general version.
    pub fn next(&self) -> Option<&'a Instruction> {
        self.general.blocks[self.block].instructions.get(self.index + 1)
    }

    /// As `push`, with the cache of that one.
    pub fn push_with_next_site(&mut self, op: Op, operands: &[Value], result: Value) -> Option<()> {
        let site = self.next()?.site?;
        self.push(op, operands, Some(result));
        self.written.last_mut()?.site = Some(site);
        Some(())
    }

    pub fn run(&mut self, helper: &'static Helper, operands: &[Value]) {
        self.push(Op::Helper(helper), operands, None);
    }

    pub fn define(&mut self, result: Value, helper: &'static Helper, operands: &[Value], bound: Type) {
        let data = &mut self.fast.values[result];
        (data.bound, data.ty) = (bound, bound);
        self.push(Op::Helper(helper), operands, Some(result));
    }

    pub fn value(&mut self, helper: &'static Helper, operands: &[Value], bound: Type) -> Value {
        let result = self.temporary(bound);
        self.push(Op::Helper(helper), operands, Some(result));
        result
    }

    pub fn checked(&mut self, value: Value, expected: Type) -> Value {
        if self.fast.ty(value).is(expected) { value } else { self.value(attempt::CHECK, &[value], expected) }
    }

    /// Gives up unless `result` equals the constant, which then stands for it.
    pub fn assume(&mut self, result: Value, constant: Constant, op: Op, operands: &[Value]) {
        let (actual, literal) = (
            self.temporary(constant.ty().widened() | Type::BOOL.when(constant.ty().is(Type::BOOL))),
            self.literal(constant),
        );
        self.push(op, operands, Some(actual));
        if self.fast.ty(actual) == Type::BOOL {
            self.run(attempt::ASSUME, &[actual, literal]);
        } else {
            let (is_same, yes) = (self.temporary(Type::BOOL), self.literal(Constant::Bool(true)));
            self.push(Op::Binary(BinaryOperator::Identical), &[actual, literal], Some(is_same));
            self.run(attempt::ASSUME, &[is_same, yes]);
        }
        self.assumed.insert(result, literal);
    }

    /// For what cannot be tried again: checks the owned result afterwards, once `finish` has run.
    pub fn push_and_check(
        &mut self,
        op: Op,
        operands: &[Value],
        result: Value,
        finish: impl FnOnce(&mut Self),
    ) {
        let proved = self.general.ty(result);
        let is_unwanted = self.next().is_some_and(|it| it.op == Op::Release && it.operands[0] == result);
        let expected = self.hope(result) | (proved & Type::END);
        if is_unwanted
            || proved.is(expected)
            || (proved.may_be(Type::UNDEFINED) && kind_of(expected).is_none())
        {
            self.push(op, operands, Some(result));
            return finish(self);
        }
        let unchecked = self.temporary(proved);
        self.push(op, operands, Some(unchecked));
        finish(self);
        if let Some(survey) = &self.survey {
            let mut checkpoint = survey.checkpoint(&mut self.fast, self.block, self.index + 1, false);
            checkpoint.operands.iter_mut().filter(|it| **it == result).for_each(|it| *it = unchecked);
            self.written.push(checkpoint);
        }
        self.checked(unchecked, expected);
        self.fast.values[result].bound = expected;
        self.push(Op::Refine, &[unchecked], Some(result));
    }
}
