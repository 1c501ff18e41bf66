//! Finds the closures that order two elements by keys, as `fn ($a, $b) => $a->x <=> $b->x ?: $b->y <=> $a->y` does.
//!
//! Any stable sort gives the same result for one of those. So `usort` can ask once for the keys of each element, and
//! sort numbers. It asks a copy of the shortcut, which is given the element twice and notes what it would compare.

use std::collections::HashMap;

use php_aot_ir::{Block, Change, Footprint, Function, Instruction, Literal, Op, Terminator, Value, attempt};
use php_aot_semantic::{Constant, Key, Type};
use php_aot_syntax::ast::BinaryOperator as B;

/// As the runtime's `sorting.h` has it.
const MOST_KEYS: usize = 4;

pub fn noting_version(shortcut: &Function) -> Option<Function> {
    (shortcut.parameter_count == 2 && shortcut.tier.footprint() == Some(Footprint::None)).then_some(())?;
    let mut walk = Walk { shortcut, terms: HashMap::new(), formulas: Vec::new(), keys: Vec::new() };
    walk.follow(Function::ENTRY, true)?;
    let mut noting = shortcut.clone();
    for (position, key) in walk.keys.iter().enumerate() {
        let constants = [Constant::Int(position as i64), Constant::Bool(key.descends)];
        let [position, descends] = constants.map(|it| noting.add_literal(Literal::Constant(it)));
        let instruction = &mut noting.blocks[key.block].instructions[key.index];
        instruction.op = Op::Helper(attempt::NOTE_SORT_KEY);
        instruction.operands = [instruction.operands[0], position, descends].as_slice().into();
    }
    (walk.keys.len() <= MOST_KEYS).then_some(noting)
}

/// What a value is, in terms of the arguments.
#[derive(Clone, Copy, PartialEq)]
enum Term {
    /// The formula with this number gives it, from the argument at this position if it needs one.
    Part(usize, Option<usize>),
    /// The order by the key with this number.
    Order(usize),
    /// Whether that is not 0.
    Differs(usize),
}

#[derive(PartialEq)]
enum Formula {
    Argument,
    /// An integer or a string.
    Literal(Key),
    /// Any other constant.
    Other(Value),
    Operation(Op, Vec<usize>),
}

/// Where two elements are compared by a key.
struct Comparison {
    block: Block,
    index: usize,
    descends: bool,
}

struct Walk<'a> {
    shortcut: &'a Function,
    terms: HashMap<Value, Term>,
    formulas: Vec<Formula>,
    keys: Vec<Comparison>,
}

impl Walk<'_> {
    /// `None` unless each path returns the order by the last key on it. Only after a tie may another key follow.
    fn follow(&mut self, block: Block, is_tied: bool) -> Option<()> {
        let (data, mut is_tied) = (&self.shortcut.blocks[block], is_tied);
        for (index, instruction) in data.instructions.iter().enumerate() {
            let term = match self.direction_of(instruction) {
                Some(descends) if std::mem::take(&mut is_tied) => {
                    self.keys.push(Comparison { block, index, descends });
                    Some(Term::Order(self.keys.len() - 1))
                }
                // What only some pairs come to could fail, and asking for keys would not show that.
                None if is_tied || !instruction.may_give_up() => self.term_of(instruction)?,
                _ => return None,
            };
            self.terms.extend(instruction.result.zip(term));
        }
        let last = self.keys.len().checked_sub(1);
        match data.terminator {
            Terminator::Return(value) => (!is_tied && self.term(value)? == Term::Order(last?)).then_some(()),
            Terminator::Branch { condition, then, otherwise } => {
                (!is_tied && self.term(condition)? == Term::Differs(last?)).then_some(())?;
                self.follow(then, false)?;
                self.follow(otherwise, true)
            }
            Terminator::Jump { target, ref arguments } => {
                for (&parameter, &argument) in self.shortcut.blocks[target].parameters.iter().zip(arguments) {
                    let term = self.term(argument)?;
                    self.terms.insert(parameter, term);
                }
                self.follow(target, is_tied)
            }
            _ => None,
        }
    }

    /// Whether it puts the greater first, if it compares the same part of both arguments.
    fn direction_of(&mut self, instruction: &Instruction) -> Option<bool> {
        match instruction.op {
            Op::Binary(B::Spaceship) => {}
            Op::TryBinary(B::Subtract) if self.shortcut.ty(instruction.result?).is(Type::INT) => {}
            _ => return None,
        }
        match [self.term(instruction.operands[0])?, self.term(instruction.operands[1])?] {
            [Term::Part(left, Some(first)), Term::Part(right, Some(second))] => {
                (left == right && first != second).then_some(first > second)
            }
            _ => None,
        }
    }

    /// `None` if it mixes the arguments, and `Some(None)` if it gives nothing that a key can come from.
    fn term_of(&mut self, instruction: &Instruction) -> Option<Option<Term>> {
        let operands = &instruction.operands;
        Some(match instruction.op {
            Op::Define(variable, Change::Reload) => Some(self.part(Formula::Argument, Some(variable.into()))),
            Op::Define(_, Change::Assign | Change::Bind) => self.term(operands[1]),
            Op::Copy | Op::Refine | Op::Define(_, Change::Narrow(_) | Change::Compared(_)) => {
                self.term(operands[0])
            }
            _ if instruction.calls(&[attempt::CHECK]) => self.term(operands[0]),
            Op::Release | Op::Forget => None,
            op => {
                let is_zero = |&it: &Value| matches!(self.shortcut.constant(it), Some(Constant::Int(0)));
                if (op == Op::Truthy || (op == Op::Binary(B::NotIdentical) && is_zero(&operands[1])))
                    && let Term::Order(key) = self.term(operands[0])?
                {
                    return Some(Some(Term::Differs(key)));
                }
                let (mut formulas, mut argument) = (Vec::new(), None);
                for &operand in operands {
                    let Term::Part(formula, needed) = self.term(operand)? else { return None };
                    (needed.is_none() || argument.is_none() || needed == argument).then_some(())?;
                    formulas.push(formula);
                    argument = argument.or(needed);
                }
                Some(self.part(Formula::Operation(op, formulas), argument))
            }
        })
    }

    fn term(&mut self, value: Value) -> Option<Term> {
        match self.shortcut.constant(value) {
            Some(&Constant::Int(number)) => Some(self.part(Formula::Literal(Key::Int(number)), None)),
            Some(Constant::String(text)) => {
                Some(self.part(Formula::Literal(Key::String(text.clone())), None))
            }
            Some(_) => Some(self.part(Formula::Other(value), None)),
            None => self.terms.get(&value).copied(),
        }
    }

    fn part(&mut self, formula: Formula, argument: Option<usize>) -> Term {
        let number = self.formulas.iter().position(|it| *it == formula).unwrap_or_else(|| {
            self.formulas.push(formula);
            self.formulas.len() - 1
        });
        Term::Part(number, argument)
    }
}
