//! `switch` and `match`.

use std::sync::Arc;

use php_aot_diagnostics::Span;
use php_aot_ir::{Block, Terminator, helper};
use php_aot_semantic::{Constant, ConstantArray, Key, Type};
use php_aot_syntax::ast::{BinaryOperator, Expression, MatchArm, SwitchCase};

use crate::Lowerer;
use crate::exits::{Loop, ScopeKind};
use crate::operand::Operand;

/// With fewer cases, comparing one by one is as fast as a table.
const SMALLEST_TABLE: usize = 4;

struct Row {
    key: Key,
    line: u32,
    target: Block,
}

/// Whether `==` might compare it as a number.
fn may_be_numeric(text: &[u8]) -> bool {
    let is_numeric_byte = |byte: &u8| b"0123456789+-.eE \t\n\r\x0b\x0c".contains(byte);
    text.iter().any(u8::is_ascii_digit) && text.iter().all(is_numeric_byte)
}

impl<'a> Lowerer<'a> {
    pub(crate) fn switch(&mut self, span: Span, subject: &'a Expression, cases: &'a [SwitchCase]) {
        let subject = self.expression(subject);
        let exit = self.ir.block();
        let blocks: Vec<_> = cases.iter().map(|_| self.ir.block()).collect();
        let arms = || cases.iter().zip(blocks.iter().copied());
        let tests: Vec<_> = arms().filter_map(|(case, block)| Some((case.test.as_ref()?, block))).collect();
        let default = arms().find(|(case, _)| case.test.is_none()).map_or(exit, |(_, block)| block);
        self.dispatch(subject, &tests, default, BinaryOperator::Equal);

        let owned = if let Operand::Owned(value) = subject { Some(value) } else { None };
        self.within(span, ScopeKind::Loop(Loop { exit, next: exit, owned }), |this| {
            for (case, block) in arms() {
                this.ir.fall_into(block);
                this.statements(&case.body);
            }
        });
        self.ir.fall_into(exit);
        self.release(subject);
    }

    pub(crate) fn match_expression(&mut self, subject: &'a Expression, arms: &'a [MatchArm]) -> Operand {
        let (subject, line) = (self.expression(subject), self.ir.line);
        let (unhandled, (end, result)) = (self.ir.block(), self.ir.join(Type::ANY));
        let arms: Vec<_> = arms.iter().map(|arm| (arm, self.ir.block())).collect();
        let tests: Vec<_> =
            arms.iter().flat_map(|(arm, block)| arm.tests.iter().map(|test| (test, *block))).collect();
        let default =
            arms.iter().find(|(arm, _)| arm.tests.is_empty()).map_or(unhandled, |(_, block)| *block);
        // Zend puts such tests in a table, and so reads the subject once and does not move on to their lines.
        let are_keys = tests
            .iter()
            .all(|(test, _)| matches!(self.evaluate(test), Some(Constant::Int(_) | Constant::String(_))));
        let compared = match subject {
            Operand::Variable(_) if are_keys && tests.len() > 1 => Operand::Lasting(self.borrow(subject)),
            _ => subject,
        };
        self.dispatch(compared, &tests, default, BinaryOperator::Identical);

        self.ir.enter(unhandled);
        if are_keys {
            self.ir.line = line;
        }
        // The message does not look through a reference.
        let value = match subject {
            Operand::Variable(variable) => self.ir.load(variable),
            _ => self.borrow(subject),
        };
        self.raise(helper::UNHANDLED_MATCH, &[value]);
        for (arm, block) in arms {
            self.ir.enter(block);
            let value = self.owned(&arm.value);
            self.ir.jump_with(end, value);
        }
        self.ir.enter(end);
        self.release(subject);
        Operand::Owned(result)
    }

    /// Jumps to the block of the first test that compares so to the subject, which stays owned.
    fn dispatch(
        &mut self,
        subject: Operand,
        tests: &[(&'a Expression, Block)],
        default: Block,
        comparison: BinaryOperator,
    ) {
        let is_strict = comparison == BinaryOperator::Identical;
        if let Some(rows) = self.table_rows(tests, is_strict) {
            return self.dispatch_by_table(subject, rows, default, is_strict);
        }
        let kept = if let Operand::Owned(value) = subject { Operand::Lasting(value) } else { subject };
        for &(test, block) in tests {
            let test = self.expression(test);
            let (matches, _) = self.operate(comparison, [kept, test]);
            let next = self.ir.continue_if(matches);
            self.ir.jump(block);
            self.ir.enter(next);
        }
        self.ir.jump(default);
    }

    /// The tests' values, if they are all integers, or all strings that are equal only to themselves.
    fn table_rows(&self, tests: &[(&Expression, Block)], is_strict: bool) -> Option<Vec<Row>> {
        let row = |&(test, target): &(&Expression, Block)| {
            let key = match self.evaluate(test)? {
                Constant::Int(number) if number != i64::MIN => Key::Int(number),
                Constant::String(text) if is_strict || !may_be_numeric(&text) => Key::String(text),
                _ => return None,
            };
            Some(Row { key, line: self.file.lines.line(test.span.start), target })
        };
        let rows: Vec<_> = tests.iter().map(row).collect::<Option<_>>()?;
        let integers = rows.iter().filter(|row| matches!(row.key, Key::Int(_))).count();
        (rows.len() >= SMALLEST_TABLE && [0, rows.len()].contains(&integers)).then_some(rows)
    }

    /// `integer_case` in the runtime's `control.h` describes the table.
    fn dispatch_by_table(&mut self, subject: Operand, rows: Vec<Row>, default: Block, is_strict: bool) {
        let helper =
            if matches!(rows[0].key, Key::Int(_)) { helper::INTEGER_CASE } else { helper::STRING_CASE };
        let (mut table, mut targets) = (ConstantArray::new(), Vec::new());
        for Row { key, line, target } in rows {
            let index = table.len() as i64;
            let number = if let Key::Int(number) = key { number } else { index };
            table.entry(key).or_insert_with(|| {
                targets.push((number, target));
                Constant::Int((i64::from(line) << 32) | index)
            });
        }
        // An undefined variable gives a warning for each test.
        let (value, name) = match subject {
            Operand::Variable(variable) => {
                (self.ir.load(variable), self.ir.function.variables[variable].name.clone())
            }
            _ => (self.borrow(subject), None),
        };
        let (name, table) =
            (self.ir.string(&name.unwrap_or_default()), self.ir.constant(Constant::Array(Arc::new(table))));
        let operands = [value, name, table, self.ir.bool(is_strict)];
        let number = self.ir.call(helper, &operands);
        self.jump_by_number(number, &targets, default);
    }

    /// Each edge gets a block of its own, since the targets may have other predecessors.
    pub(crate) fn jump_by_number(
        &mut self,
        subject: php_aot_ir::Value,
        targets: &[(i64, Block)],
        default: Block,
    ) {
        let from = self.ir.current();
        let mut edge = |target: Block| {
            let edge = self.ir.block();
            self.ir.enter(edge);
            self.ir.jump(target);
            edge
        };
        let cases = targets.iter().map(|&(number, target)| (number, edge(target))).collect();
        self.ir.function.blocks[from].terminator =
            Terminator::Switch { subject, cases, default: edge(default) };
    }
}
