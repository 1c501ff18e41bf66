//! The instructions that may give up.

use php_aot_ir::{Instruction, Op, Operator, Value};
use php_aot_syntax::ast::BinaryOperator as B;

use crate::emitter::Emitter;
use crate::values::Form;

impl Emitter<'_> {
    pub fn attempt(&mut self, instruction: &Instruction) {
        let operands = &instruction.operands;
        match (instruction.op, instruction.result) {
            (Op::TryBinary(operator), Some(result)) => {
                self.try_binary(operator, [operands[0], operands[1]], result)
            }
            (Op::TryCall { .. }, Some(result)) => {
                let call = self.call_of_shortcuts(operands[0], &operands[1..]);
                self.set_or_give_up(result, &call);
            }
            (Op::Helper(helper), result) => {
                let call = self.helper_call(helper, instruction);
                match result {
                    Some(result) => self.set_or_give_up(result, &call),
                    None => self.give_up_if(&format!("!{call}")),
                }
            }
            _ => unreachable!("no other instruction gives up"),
        }
    }

    fn give_up_if(&mut self, condition: &str) {
        let label = self.giving_up_label();
        self.statement(format!("if ({condition}) goto {label};"));
    }

    fn set_or_give_up(&mut self, result: Value, call: &str) {
        if self.form(result) == Form::Boxed {
            return self.give_up_if(&format!("!({} = {call})", self.name(result)));
        }
        self.give_up_if(&format!("!(boxed = {call})"));
        self.set(result, Form::Boxed.code("boxed"));
    }

    fn try_binary(&mut self, operator: B, operands: [Value; 2], result: Value) {
        let forms = operands.map(|operand| self.form(operand));
        if forms == [Form::Int; 2] && self.form(result) == Form::Int {
            return self.try_on_integers(operator, operands, result);
        }
        if operator == B::Divide && forms.contains(&Form::Float) && !forms.contains(&Form::Boxed) {
            let [left, right] = operands.map(|operand| self.code(operand).to(Form::Float));
            self.give_up_if(&format!("{right} == 0"));
            return self.set(result, Form::Float.code(format!("{left} / {right}")));
        }
        let ([left, right], name) = (operands.map(|it| self.boxed(it)), Operator::Binary(operator).name());
        if matches!(operator, B::Equal | B::NotEqual | B::Less | B::LessOrEqual) {
            return self.set(
                result,
                Form::Bool.code(format!("attempt::compare(Comparison::{name}, {left}, {right})")),
            );
        }
        self.set_or_give_up(result, &format!("attempt::calculate(Operator::{name}, {left}, {right})"));
    }

    fn try_on_integers(&mut self, operator: B, operands: [Value; 2], result: Value) {
        let [left, right] = operands.map(|operand| self.code(operand).text);
        let (refusal, sign) = match operator {
            B::Modulo => (format!("{right} <= 0"), "%"),
            B::ShiftLeft => (format!("zend_ulong({right}) > 63"), "<<"),
            B::ShiftRight => (format!("zend_ulong({right}) > 63"), ">>"),
            _ => {
                let name = &Operator::Binary(operator).name()[..3];
                return self.give_up_if(&format!(
                    "__builtin_{name}_overflow({left}, {right}, &{})",
                    self.name(result)
                ));
            }
        };
        self.give_up_if(&refusal);
        self.set(result, Form::Int.code(format!("{left} {sign} {right}")));
    }
}
