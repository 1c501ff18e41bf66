//! Passing arguments. Whether one goes by reference is the callee's to say, often only at run time.

use php_aot_ir::{Change, Op, Value, helper};
use php_aot_semantic::outline::{Body, BodyId};
use php_aot_semantic::{Builtin, Hint, Type};
use php_aot_syntax::ast::{Argument, Arguments, Expression, ExpressionKind as E, Parameter};

use crate::Lowerer;
use crate::assignment::binds_references;
use crate::operand::Operand;
use crate::path::{Mode, can_short_circuit, is_call, is_named, is_variable};

/// What is known of a callee at build time.
pub struct Signature<'a> {
    /// Empty unless the very function is known.
    parameters: &'a [Parameter],
    by_reference: Vec<bool>,
    /// For the arguments after those, if it is known.
    rest_by_reference: Option<bool>,
    returns: Type,
    pub target: Option<BodyId>,
}

impl<'a> Signature<'a> {
    pub fn unknown() -> Self {
        Self {
            parameters: &[],
            by_reference: Vec::new(),
            rest_by_reference: None,
            returns: Type::ANY,
            target: None,
        }
    }

    pub fn of_builtin(builtin: &Builtin) -> Self {
        Self::new(builtin.by_reference.clone(), builtin.variadic, builtin.return_type())
    }

    pub fn of_target(id: BodyId, body: &Body<'a>) -> Self {
        Self { target: body.function.map(|_| id), ..Self::of_body(body) }
    }

    pub fn of_body(body: &Body<'a>) -> Self {
        let Some(function) = body.function else { return Self::unknown() };
        let by_reference = function.parameters.iter().map(|it| it.by_reference).collect();
        let is_variadic = function.parameters.last().is_some_and(|it| it.variadic);
        let returns = Hint::of(function.return_type.as_ref()).possible;
        Self { parameters: &function.parameters, ..Self::new(by_reference, is_variadic, returns) }
    }

    pub fn or_an_override(self) -> Self {
        Self { parameters: &[], rest_by_reference: None, target: None, ..self }
    }

    fn new(by_reference: Vec<bool>, is_variadic: bool, returns: Type) -> Self {
        let rest_by_reference = Some(is_variadic && by_reference.last() == Some(&true));
        Self { by_reference, rest_by_reference, returns, ..Self::unknown() }
    }

    fn takes_reference(&self, position: usize) -> Option<bool> {
        self.by_reference.get(position).copied().or(self.rest_by_reference)
    }

    /// What to pass by position in place of the named arguments that follow `count` others. They have to be in order.
    fn in_place_of(&self, named: &'a [Argument], count: usize) -> Option<Vec<&'a Expression>> {
        let (mut rest, mut values) = (self.parameters.get(count..).unwrap_or_default().iter(), Vec::new());
        for argument in named {
            let name = &argument.name.as_ref()?.text;
            loop {
                let parameter = rest.next().filter(|it| !it.by_reference && !it.variadic)?;
                if parameter.name.text == *name {
                    break values.push(&argument.value);
                }
                // A default before a required parameter is ignored.
                let is_optional = rest.clone().all(|later| later.default.is_some() || later.variadic);
                values.push(parameter.default.as_ref().filter(|it| is_optional && is_literal(it))?);
            }
        }
        Some(values)
    }
}

/// Whether it means the same wherever it stands.
fn is_literal(value: &Expression) -> bool {
    match &value.kind {
        E::Int(_) | E::Float(_) | E::String(_) => true,
        E::Array(items) => items.is_empty(),
        E::Constant(name) => {
            ["null", "false", "true"].iter().any(|it| name.text.eq_ignore_ascii_case(it.as_bytes()))
        }
        _ => false,
    }
}

/// Whether Zend only gives a notice when it is passed by reference.
fn is_result(argument: &Expression) -> bool {
    (is_call(argument) && !can_short_circuit(argument))
        || matches!(&argument.kind, E::Assign { target, .. } if binds_references(target))
        || matches!(
            argument.kind,
            E::New { .. } | E::NewAnonymous { .. } | E::Include(..) | E::AssignReference { .. }
        )
}

fn is_part_of_temporary(mut variable: &Expression) -> bool {
    while let E::Index { base, .. } | E::Property { object: base, .. } = &variable.kind {
        variable = base;
    }
    !(is_variable(variable) || is_result(variable) || is_named(variable, b"GLOBALS"))
}

impl<'a> Lowerer<'a> {
    /// Passes the arguments to the owned `callee`, and calls it on `line`.
    pub(crate) fn invoke(
        &mut self,
        callee: Value,
        signature: &Signature<'a>,
        arguments: &'a Arguments,
        line: u32,
        keeps_reference: bool,
    ) -> Operand {
        let Arguments::List(arguments) = arguments else {
            return Operand::Owned(self.ir.call(helper::CALLEE_AS_CLOSURE, &[callee]));
        };
        let positional = arguments.iter().take_while(|it| !it.spread && it.name.is_none()).count();
        let mut operands = self.with_arguments(callee, signature, &arguments[..positional]);
        if let Some(target) = signature.target {
            self.expect_certain_body(callee, target);
        }
        let bound = signature.returns | Type::REFERENCE.when(keeps_reference);
        if let Some(values) = signature.in_place_of(&arguments[positional..], positional) {
            operands.extend(values.into_iter().map(|value| self.owned(value)));
            self.ir.line = line;
            let op = Op::Call { target: signature.target, keeps_reference };
            return Operand::Owned(self.ir.value(op, &operands, bound));
        }
        let call = self.open_call(callee, &operands[1..]);
        arguments[positional..].iter().for_each(|argument| self.send(call, argument));
        self.ir.line = line;
        let result = self.finish_call(call, keeps_reference);
        Operand::Owned(self.ir.restrict(result, bound))
    }

    /// The operands of a call.
    pub(crate) fn with_arguments(
        &mut self,
        callee: Value,
        signature: &Signature,
        arguments: &'a [Argument],
    ) -> Vec<Value> {
        let pass = |(position, it): (usize, &'a Argument)| {
            self.argument(callee, position, signature.takes_reference(position), &it.value)
        };
        [callee].into_iter().chain(arguments.iter().enumerate().map(pass)).collect()
    }

    pub(crate) fn open_call(&mut self, callee: Value, first_arguments: &[Value]) -> Value {
        let count = self.ir.index(first_arguments.len());
        let call = self.ir.call(helper::OPEN_CALL, &[callee, count]);
        for (position, &argument) in first_arguments.iter().enumerate() {
            let position = self.ir.index(position);
            self.ir.run(helper::SEND, &[call, position, argument]);
        }
        call
    }

    pub(crate) fn finish_call(&mut self, call: Value, keeps_reference: bool) -> Value {
        let operands = [call, self.ir.bool(keeps_reference)];
        let result = self.ir.call(helper::FINISH_CALL, &operands);
        self.ir.restrict(result, Type::ANY | Type::REFERENCE.when(keeps_reference))
    }

    fn argument(
        &mut self,
        callee: Value,
        position: usize,
        by_reference: Option<bool>,
        argument: &'a Expression,
    ) -> Value {
        match by_reference {
            Some(false) => return self.owned(argument),
            Some(true) if is_variable(argument) && !is_part_of_temporary(argument) => {
                return self.reference_or_value(argument);
            }
            _ => {}
        }
        let position = self.ir.index(position);
        if let (E::Variable(name), Some(variable)) = (&argument.kind, self.plain_variable(argument)) {
            self.at(argument.span);
            let operands = [callee, position, self.address(variable), self.ir.string(name)];
            let value = self.ir.call(helper::PASS_VARIABLE, &operands);
            self.change(variable, Change::MaybeReferenced, None);
            return value;
        }
        if is_variable(argument) {
            let takes_reference = self.ir.call(helper::TAKES_REFERENCE, &[callee, position]);
            return self.reference_if(takes_reference, argument);
        }
        let value = self.reference_or_value(argument);
        if is_result(argument) {
            return self.ir.call(helper::PASS_RESULT, &[callee, position, value]);
        }
        self.ir.run(helper::ALLOW_VALUE, &[callee, position]);
        value
    }

    fn reference_if(&mut self, takes_reference: Value, variable: &'a Expression) -> Value {
        let path = self.path(variable, Mode::Write);
        let value = self.choose_by(takes_reference, |this, by_reference| match by_reference {
            true if is_part_of_temporary(variable) => {
                this.raise(helper::TEMPORARY_IN_WRITE_CONTEXT, &[]);
                Operand::Lasting(this.ir.null())
            }
            true => Operand::Owned(this.reference(&path)),
            false => this.read(&path, path.steps.len(), false),
        });
        self.release_path(&path);
        self.own(value)
    }

    fn send(&mut self, call: Value, argument: &'a Argument) {
        let value = &argument.value;
        let Some(name) = &argument.name else {
            // The elements of a plain variable can be passed by reference.
            let source = match self.expression(value) {
                Operand::Variable(variable) => {
                    self.read_variable(variable, false);
                    Operand::Lasting(self.address(variable))
                }
                other => other,
            };
            let place = self.borrow(source);
            self.ir.run(helper::SEND_SPREAD, &[call, place]);
            return self.release(source);
        };
        let name = self.ir.string(&name.text);
        let passed = if is_variable(value) {
            let takes_reference = self.ir.call(helper::TAKES_NAMED_REFERENCE, &[call, name]);
            self.reference_if(takes_reference, value)
        } else {
            self.reference_or_value(value)
        };
        let is_result = self.ir.bool(is_result(value) || is_variable(value));
        self.ir.run(helper::SEND_NAMED, &[call, name, passed, is_result]);
    }
}
