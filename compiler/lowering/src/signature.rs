//! What a function's signature asks for: receiving its arguments, and checking what it returns.

use php_aot_ir::{Op, Value, helper};
use php_aot_semantic::outline::BodyKind;
use php_aot_semantic::{Constant, Hint, Type};
use php_aot_syntax::ast::{Expression, Function, Parameter, TypeHint};

use crate::Lowerer;
use crate::operand::Operand;
use crate::path::{is_named, is_variable};

fn is_static(hint: &TypeHint) -> bool {
    match hint {
        TypeHint::Named(name) => name.text.eq_ignore_ascii_case(b"static"),
        TypeHint::Nullable(inner) => is_static(inner),
        _ => false,
    }
}

impl<'a> Lowerer<'a> {
    pub(crate) fn prologue(&mut self, function: &'a Function) {
        self.at(function.keyword);
        self.ir.function.parameter_count = function.parameters.len();
        for parameter in &function.parameters {
            let variable = self.variable(&parameter.name.text);
            self.ir.function.variables[variable].is_pinned = true;
        }
        // A default before a required parameter is ignored.
        let is_required = |parameter: &Parameter| parameter.default.is_none() && !parameter.variadic;
        let required = function.parameters.iter().rposition(is_required).map_or(0, |last| last + 1);
        self.ir.function.required_count = required;
        self.ir.function.returns_static = function.return_type.as_ref().is_some_and(is_static);
        for (index, parameter) in function.parameters.iter().enumerate() {
            self.receive(index, parameter, index >= required);
        }
        function.parameters.iter().filter(|it| it.promotion.is_some()).for_each(|it| self.promote(it));
        if self.body.is_generator {
            self.ir.effect(Op::StartGenerator, &[]);
        }
        for (index, name) in self.body.bound_variables.iter().take(self.body.capture_count).enumerate() {
            let (helper, bound) = match function.captures.get(index) {
                Some(capture) if capture.by_reference => (helper::CAPTURED_REFERENCE, Type::REFERENCE),
                Some(_) => (helper::CAPTURED, Type::ANY),
                None => (helper::CAPTURED, Type::ANY | Type::UNDEFINED),
            };
            let (variable, index) = (self.variable(name), self.ir.index(index));
            let value = self.ir.call(helper, &[index]);
            self.ir.restrict(value, bound);
            self.bind(variable, value);
        }
    }

    fn receive(&mut self, index: usize, parameter: &'a Parameter, is_optional: bool) {
        let (variable, index) = (self.variable(&parameter.name.text), self.ir.index(index));
        if parameter.variadic {
            self.ir.run(helper::RECEIVE_REST, &[index]);
            return self.reload(variable, Type::ARRAY);
        }
        let default = parameter.default.as_ref().and_then(|default| self.evaluate(default));
        let mut hint = Hint::of(parameter.hint.as_ref());
        if matches!(default, Some(Constant::Null)) {
            hint = hint.or_null();
        }
        let default = match default {
            Some(Constant::Int(number)) if hint.accepted.widens_integers() => {
                Some(Constant::Float(number as f64))
            }
            other => other,
        };
        let unchecked_reference = Type::REFERENCE.when(parameter.by_reference && parameter.hint.is_none());
        let accepted = self.ir.int((hint.accepted | unchecked_reference).tags().into());
        match default.filter(|default| is_optional && default.ty().is(hint.accepted)) {
            Some(default) => {
                let default = self.ir.constant(default);
                self.ir.run(helper::RECEIVE_OR_DEFAULT, &[index, accepted, default]);
            }
            None if (hint.possible - hint.accepted).may_be(Type::OBJECT) => {
                self.ir.run(helper::RECEIVE_INSTANCE, &[index, accepted]);
            }
            None => self.ir.run(helper::RECEIVE, &[index, accepted]),
        }
        // Zend lets a default through unchecked if it could work it out while compiling.
        let possible = hint.possible | Type::NULL.when(self.may_default_to_null(parameter));
        self.reload(variable, possible | Type::REFERENCE.when(parameter.by_reference));
    }

    fn may_default_to_null(&self, parameter: &Parameter) -> bool {
        parameter.default.as_ref().is_some_and(|default| self.evaluate(default).is_none())
    }

    fn promote(&mut self, parameter: &'a Parameter) {
        let variable = self.variable(&parameter.name.text);
        let (this, name) = (self.ir.call(helper::THIS_OBJECT, &[]), self.ir.string(&parameter.name.text));
        let result = if parameter.by_reference {
            let reference = self.reference_to_variable(variable);
            self.ir.call(helper::BIND_PROPERTY, &[this, name, reference])
        } else {
            let value = self.own(Operand::Variable(variable));
            self.write(helper::ASSIGN_PROPERTY, &[this, name, value], false)
        };
        self.release(Operand::Owned(result));
    }

    /// `None` where nothing is checked.
    fn return_hint(&self) -> Option<Hint> {
        let function = self.body.function.filter(|_| !self.body.is_generator)?;
        if self.body.kind == BodyKind::Method && self.body.name.eq_ignore_ascii_case(b"__toString") {
            return Some(Hint { accepted: Type::STRING, possible: Type::STRING });
        }
        let is_void =
            |hint: &&TypeHint| matches!(hint, TypeHint::Named(it) if it.text.eq_ignore_ascii_case(b"void"));
        function.return_type.as_ref().filter(|hint| !is_void(hint)).map(|hint| Hint::of(Some(hint)))
    }

    /// Whether `$this` is sure to have the declared type.
    fn returns_own_class(&self) -> bool {
        let is_own = |name: &[u8]| name.eq_ignore_ascii_case(b"static") || name.eq_ignore_ascii_case(b"self");
        let hint = self.body.function.and_then(|function| function.return_type.as_ref());
        self.is_instance_method() && matches!(hint, Some(TypeHint::Named(name)) if is_own(&name.text))
    }

    pub(crate) fn never_returns(&self) -> bool {
        self.return_hint().is_some_and(|hint| hint.possible.is_never())
    }

    pub(crate) fn returns_reference(&self) -> bool {
        self.body.function.is_some_and(|function| function.returns_reference)
    }

    pub(crate) fn return_statement(&mut self, expression: Option<&'a Expression>) {
        let by_reference = self.returns_reference() && !self.body.is_generator;
        let mut value = match expression {
            Some(expression) if by_reference => self.reference_or_value(expression),
            Some(expression) => self.owned(expression),
            None => self.ir.null(),
        };
        if let Some(hint) = self.return_hint() {
            let bound = hint.possible | Type::REFERENCE.when(by_reference);
            let is_fluent = self.returns_own_class() && expression.is_some_and(|it| is_named(it, b"this"));
            let accepted = hint.accepted | Type::OBJECT.when(is_fluent);
            value = self.ir.value(Op::VerifyReturn(accepted), &[value], bound);
            // Zend reads a variable once to check it and once to return it, so an undefined one warns twice.
            if !by_reference
                && hint.accepted.may_be(Type::NULL)
                && hint.accepted != Type::ANY
                && let Some(variable) = expression.and_then(|it| self.plain_variable(it))
            {
                self.read_variable(variable, false);
            }
        }
        if by_reference && !expression.is_some_and(is_variable) {
            value = self.result_as_reference(value, "ReferenceUse::returned");
        }
        self.return_value(value);
    }

    pub(crate) fn implicit_return(&mut self) {
        match self.return_hint() {
            Some(_) => self.raise(helper::MISSING_RETURN, &[]),
            None => self.return_statement(None),
        }
    }

    /// Gives a notice, unless the value is a reference already.
    pub(crate) fn result_as_reference(&mut self, value: Value, usage: &'static str) -> Value {
        let usage = self.ir.symbol(usage);
        self.ir.call(helper::RESULT_AS_REFERENCE, &[value, usage])
    }
}
