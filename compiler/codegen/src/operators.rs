//! Binary operators: C++'s own where the types prove them equal to PHP's, else the runtime's.

use php_aot_ir::{Operator, Value};
use php_aot_semantic::Type;
use php_aot_syntax::ast::BinaryOperator as B;

use crate::emitter::Emitter;
use crate::values::{Code, Form};

impl Emitter<'_> {
    pub fn binary(&mut self, operator: B, operands: [Value; 2], result: Value, can_throw: bool) {
        if !can_throw && let Some(code) = self.on_machine_values(operator, operands, result) {
            return self.set(result, code);
        }
        let [left, right] = operands.map(|operand| self.typed(operand));
        let call = format!("{}({left}, {right})", Operator::Binary(operator).name());
        match operator {
            B::Identical | B::NotIdentical => self.set(result, Form::Bool.code(call)),
            _ if can_throw => self.set_or_unwind(result, &call),
            _ => self.set(result, Form::Boxed.code(call)),
        }
    }

    pub fn on_machine_values(&mut self, operator: B, operands: [Value; 2], result: Value) -> Option<Code> {
        let forms = operands.map(|operand| self.form(operand));
        let is_identity = matches!(operator, B::Identical | B::NotIdentical);
        let common = match forms {
            [Form::Boxed, _] | [_, Form::Boxed] => return None,
            [Form::Bool, Form::Bool] if is_identity || matches!(operator, B::Equal | B::NotEqual) => {
                Form::Bool
            }
            [Form::Bool, _] | [_, Form::Bool] => return None,
            [left, right] if left == right => left,
            _ if is_identity => return None,
            _ => Form::Float,
        };
        let right = self.function.ty(operands[1]);
        let is_short_shift = right.is(Type::integers(0..=63));
        // An unboxed result shows that integers cannot overflow.
        let is_exact = self.form(result) == common;
        let (sign, form) = match operator {
            B::Add if is_exact => ("+", common),
            B::Subtract if is_exact => ("-", common),
            B::Multiply if is_exact => ("*", common),
            B::Divide if common == Form::Float => ("/", common),
            B::Modulo if !right.may_be(Type::integers(-1..=-1)) => ("%", common),
            B::ShiftLeft if is_short_shift => ("<<", common),
            B::ShiftRight if is_short_shift => (">>", common),
            B::BitAnd => ("&", common),
            B::BitOr => ("|", common),
            B::BitXor => ("^", common),
            B::Equal | B::Identical => ("==", Form::Bool),
            B::NotEqual | B::NotIdentical => ("!=", Form::Bool),
            B::Less => ("<", Form::Bool),
            B::LessOrEqual => ("<=", Form::Bool),
            _ => return None,
        };
        let [left, right] = operands.map(|operand| self.code(operand).to(common));
        Some(form.code(format!("{left} {sign} {right}")))
    }
}
