//! Attempts at arithmetic and comparison.

use std::collections::HashSet;

use php_aot_ir::{Change, Function, Instruction, Op, Operator, Value, Variable, attempt};
use php_aot_semantic::Type;
use php_aot_syntax::ast::BinaryOperator as B;

use super::guesses::as_number;
use super::rewriter::Rewriter;

/// The values that `is_float` or `is_int` is asked about, directly or in a variable, and those that were seen to be both.
pub fn tested_for_overflow(function: &Function) -> HashSet<Value> {
    let tests = function.instructions().filter(|it| matches!(it.op, Op::IsType(Type::FLOAT | Type::INT)));
    let mut tested: HashSet<_> = tests.map(|test| test.operands[0]).collect();
    for assignment in function.instructions().filter(|it| matches!(it.op, Op::Define(_, Change::Assign))) {
        if assignment.result.is_some_and(|version| tested.contains(&version)) {
            tested.insert(assignment.operands[1]);
        }
    }
    let results = function.instructions().filter_map(|it| it.result);
    tested.extend(
        results.filter(|&it| function.seen.as_ref().is_some_and(|seen| seen.ty(it) == Some(Type::NUMBER))),
    );
    tested
}

fn takes_integers(operator: B) -> bool {
    matches!(operator, B::Modulo | B::ShiftLeft | B::ShiftRight | B::BitAnd | B::BitOr | B::BitXor)
}

impl Rewriter<'_> {
    /// What to check an operand for. `None` if it is unlikely to be a number.
    pub fn likely_number(&self, operator: B, likely: Type) -> Option<Type> {
        let number = as_number(likely, self.guesses.some_number);
        let number = if takes_integers(operator) { number & Type::INT } else { number };
        (operator != B::Concat && !number.is_never()).then_some(number)
    }

    pub fn number(&mut self, value: Value) -> Option<Value> {
        self.operand(B::Add, value)
    }

    fn operand(&mut self, operator: B, value: Value) -> Option<Value> {
        let expected = self.likely_number(operator, self.likely(value))?;
        // What is proved to be a number is taken as it comes.
        let is_enough = self.fast.ty(value).is(Type::NUMBER) && !takes_integers(operator);
        Some(if is_enough { value } else { self.checked(value, expected) })
    }

    pub fn binary(&mut self, operator: B, left: Value, right: Value, result: Value) -> Option<()> {
        let is_open = |value: Value| !self.likely(value).is(Type::NUMBER | Type::NULL);
        let compares_anything =
            matches!(operator, B::Equal | B::NotEqual | B::Spaceship) && is_open(left) && is_open(right);
        if matches!(operator, B::Identical | B::NotIdentical) || (compares_anything && !self.is_shortcut()) {
            return None;
        }
        if compares_anything {
            let [left, right] = [left, right]
                .map(|side| self.likely(side).may_be(Type::SCALAR).then(|| self.checked(side, Type::SCALAR)));
            self.push(Op::Binary(operator), &[left?, right?], Some(result));
            return Some(());
        }
        let operands = [self.operand(operator, left)?, self.operand(operator, right)?];
        let stays = matches!(operator, B::Power | B::Spaceship) || self.may_overflow.contains(&result);
        self.push(
            if stays { Op::Binary(operator) } else { Op::TryBinary(operator) },
            &operands,
            Some(result),
        );
        Some(())
    }

    /// What a compound assignment makes of the number `old`.
    pub fn updated(&mut self, operator: Operator, old: Value, operand: Value) -> Option<Value> {
        let new = self.temporary(Type::NUMBER);
        self.binary(operator.arithmetic(), old, operand, new)
            .filter(|()| operator.arithmetic() != B::Power)?;
        Some(new)
    }

    pub fn update_variable(
        &mut self,
        instruction: &Instruction,
        variable: Variable,
        operator: Operator,
    ) -> Option<()> {
        let (version, operand) = (instruction.operands[0], instruction.operands[1]);
        let expected = self.likely_number(operator.arithmetic(), self.likely(version))?;
        let is_enough = self.general.ty(version).is(Type::NUMBER) && !takes_integers(operator.arithmetic());
        let old = self.value(attempt::READ, &[version], if is_enough { Type::NUMBER } else { expected });
        let new = self.updated(operator, old, operand)?;
        self.push(Op::Define(variable, Change::Assign), &[version, new], instruction.result);
        Some(())
    }
}
