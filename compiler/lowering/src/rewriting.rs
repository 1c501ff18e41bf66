//! Lowers what a rule has matched.

use php_aot_ir::Op;
use php_aot_ir::helper::{self, Helper};
use php_aot_semantic::Type;
use php_aot_syntax::ast::{Arguments, BinaryOperator, Expression, ExpressionKind as E};

use crate::Lowerer;
use crate::arguments::Signature;
use crate::operand::Operand;
use crate::rules::{Call, Match, Rewrite};

/// Whether Zend makes no call for it where its name is certain, and so leaves it on the line of its last argument.
fn has_opcode(builtin: &Helper) -> bool {
    use helper::{
        BUILTIN_ARRAY_KEY_EXISTS, BUILTIN_COUNT, BUILTIN_GET_CLASS, BUILTIN_SIZEOF, BUILTIN_STRLEN,
    };
    [BUILTIN_ARRAY_KEY_EXISTS, BUILTIN_COUNT, BUILTIN_GET_CLASS, BUILTIN_SIZEOF, BUILTIN_STRLEN]
        .contains(&builtin)
}

/// Whether evaluating it leaves every variable as it was.
fn is_inert(expression: &Expression) -> bool {
    matches!(expression.kind, E::Variable(_) | E::Int(_) | E::Float(_) | E::String(_))
}

impl<'a> Lowerer<'a> {
    /// `None` if no rule applies. `as_written` is for when the namespace turns out to have a function of that name.
    pub(crate) fn rewritten(
        &mut self,
        expression: &'a Expression,
        as_written: impl Fn(&mut Self) -> Operand,
    ) -> Option<Operand> {
        let Match { rewrite, call } = self.match_rules(expression)?;
        self.at(call.whole.span);
        if call.name.fallback.is_none() {
            return Some(self.rewrite(expression, &rewrite, false));
        }
        if call.arguments.iter().all(|argument| self.is_simple(argument)) {
            let namespaced = self.ir.string(&call.name.name);
            let is_global = self.ir.call(helper::MEANS_GLOBAL_FUNCTION, &[namespaced]);
            return Some(self.choose_by(is_global, |this, is_global| {
                this.at(call.whole.span);
                if is_global { this.rewrite(expression, &rewrite, true) } else { as_written(this) }
            }));
        }
        let takes_arguments = |passed: &[&Expression]| {
            passed.len() == call.arguments.len() && std::ptr::eq(call.whole, expression)
        };
        match rewrite {
            Rewrite::Helper(helper, passed, constants)
                if constants.is_empty() && takes_arguments(&passed) =>
            {
                self.call_or_helper(&call, helper)
            }
            _ => None,
        }
    }

    /// Whether it is small enough to be lowered twice.
    fn is_simple(&self, expression: &Expression) -> bool {
        match &expression.kind {
            E::Variable(_) | E::Magic(_) => true,
            E::Property { object: base, name: key, .. } | E::Index { base, index: Some(key) } => {
                self.is_simple(base) && self.is_simple(key)
            }
            _ => self.evaluate(expression).is_some(),
        }
    }

    fn rewrite(&mut self, whole: &Expression, rewrite: &Rewrite<'a>, is_in_namespace: bool) -> Operand {
        match *rewrite {
            Rewrite::Known(ref constant) => Operand::Lasting(self.ir.constant(constant.clone())),
            Rewrite::Directory => self.apply(helper::FILE_DIRECTORY, &[]),
            Rewrite::Cast(ty, operand) => self.cast(ty, operand),
            Rewrite::IsType(ty, operand) => {
                let value = self.expression(operand);
                self.is_type(value, ty)
            }
            Rewrite::Helper(helper, ref arguments, ref constants) => {
                let line = self.ir.line;
                let mut operands = self.in_order(arguments);
                operands.extend(constants.iter().map(|it| Operand::Lasting(self.ir.constant(it.clone()))));
                if is_in_namespace || !has_opcode(helper) {
                    self.ir.line = line;
                }
                let result = self.apply_builtin(helper, operands, is_in_namespace);
                let E::Binary(BinaryOperator::NotIdentical, ..) = whole.kind else { return result };
                let is_identical = self.own(result);
                Operand::Owned(self.not(is_identical))
            }
        }
    }

    /// Each with the value that it has when a call would take it.
    fn in_order(&mut self, arguments: &[&'a Expression]) -> Vec<Operand> {
        let evaluate = |(index, argument): (usize, &&'a Expression)| {
            let operand = self.expression(argument);
            let can_wait = arguments[index + 1..].iter().all(|later| is_inert(later));
            if can_wait { operand } else { Operand::Owned(self.own(operand)) }
        };
        arguments.iter().enumerate().map(evaluate).collect()
    }

    /// Passes the arguments as to any function, and only then looks which it is.
    fn call_or_helper(&mut self, call: &Call<'a>, helper: &'static Helper) -> Option<Operand> {
        let E::Call { arguments: Arguments::List(arguments), .. } = &call.whole.kind else { return None };
        let (line, callee) = (self.ir.line, self.find_function(&call.name));
        let operands = self.with_arguments(callee, &Signature::unknown(), arguments);
        self.ir.line = line;
        let is_builtin = self.ir.call(helper::IS_BUILTIN, &[callee]);
        Some(self.choose_by(is_builtin, |this, is_builtin| {
            if !is_builtin {
                return Operand::Owned(this.ir.value(
                    Op::Call { target: None, keeps_reference: false },
                    &operands,
                    Type::ANY,
                ));
            }
            this.ir.effect(Op::Forget, &[callee]);
            let by_value =
                operands[1..].iter().map(|&it| Operand::Owned(this.ir.value(Op::Refine, &[it], Type::ANY)));
            let by_value = by_value.collect();
            this.apply_builtin(helper, by_value, true)
        }))
    }

    fn apply_builtin(
        &mut self,
        helper: &'static Helper,
        mut operands: Vec<Operand>,
        is_in_namespace: bool,
    ) -> Operand {
        if has_opcode(helper) {
            operands.push(Operand::Lasting(self.ir.bool(is_in_namespace)));
        }
        operands.resize_with(helper.explicit_parameters().count(), || Operand::Lasting(self.ir.null()));
        self.apply(helper, &operands)
    }

    /// The argument of a call such as `is_int($x)`, and the type that it tests for.
    pub(crate) fn type_test_call(&self, call: &'a Expression) -> Option<(&'a Expression, Type)> {
        match self.match_rules(call)? {
            Match { rewrite: Rewrite::IsType(ty, subject), call } if call.name.fallback.is_none() => {
                Some((subject, ty))
            }
            _ => None,
        }
    }
}
