//! The built-in functions that are not called as others are.

use php_aot_ir::helper::{self, Helper};
use php_aot_ir::{Op, Value};
use php_aot_semantic::{GlobalName, Type};
use php_aot_syntax::ast::{Argument, Arguments, CastType, Expression, ExpressionKind as E, Name};

use crate::Lowerer;
use crate::arguments::Signature;
use crate::operand::Operand;

#[derive(Clone, Copy)]
enum Intrinsic {
    IsType(Type),
    Cast(CastType),
    /// Missing arguments are passed as null.
    Helper(&'static Helper),
}

fn intrinsic(name: &[u8], count: usize) -> Option<Intrinsic> {
    use Intrinsic::{Cast, Helper, IsType};
    Some(match (name.to_ascii_lowercase().as_slice(), count) {
        (b"is_null", 1) => IsType(Type::NULL),
        (b"is_bool", 1) => IsType(Type::BOOL),
        (b"is_int" | b"is_integer" | b"is_long", 1) => IsType(Type::INT),
        (b"is_float" | b"is_double", 1) => IsType(Type::FLOAT),
        (b"is_string", 1) => IsType(Type::STRING),
        (b"is_array", 1) => IsType(Type::ARRAY),
        (b"is_object", 1) => IsType(Type::OBJECT),
        (b"is_scalar", 1) => IsType(Type::SCALAR - Type::NULL),
        (b"boolval", 1) => Cast(CastType::Bool),
        (b"intval", 1) => Cast(CastType::Int),
        (b"floatval" | b"doubleval", 1) => Cast(CastType::Float),
        (b"strval", 1) => Cast(CastType::String),
        (b"strlen", 1) => Helper(helper::BUILTIN_STRLEN),
        (b"count", 1) => Helper(helper::BUILTIN_COUNT),
        (b"sizeof", 1) => Helper(helper::BUILTIN_SIZEOF),
        (b"array_key_exists", 2) => Helper(helper::BUILTIN_ARRAY_KEY_EXISTS),
        (b"get_class", 1) => Helper(helper::BUILTIN_GET_CLASS),
        (b"is_resource", 1) => Helper(helper::BUILTIN_IS_RESOURCE),
        (b"ord", 1) => Helper(helper::BUILTIN_ORD),
        (b"chr", 1) => Helper(helper::BUILTIN_CHR),
        (b"substr", 2 | 3) => Helper(helper::BUILTIN_SUBSTR),
        (b"sqrt", 1) => Helper(helper::BUILTIN_SQRT),
        (b"floor", 1) => Helper(helper::BUILTIN_FLOOR),
        (b"abs", 1) => Helper(helper::BUILTIN_ABS),
        (b"intdiv", 2) => Helper(helper::BUILTIN_INTDIV),
        (b"min", 2) => Helper(helper::BUILTIN_MIN),
        (b"max", 2) => Helper(helper::BUILTIN_MAX),
        _ => return None,
    })
}

/// Whether Zend makes no call for it where its name is certain, and so leaves it on the line of its last argument.
fn has_opcode(builtin: &Helper) -> bool {
    use helper::{
        BUILTIN_ARRAY_KEY_EXISTS, BUILTIN_COUNT, BUILTIN_GET_CLASS, BUILTIN_SIZEOF, BUILTIN_STRLEN,
    };
    [BUILTIN_ARRAY_KEY_EXISTS, BUILTIN_COUNT, BUILTIN_GET_CLASS, BUILTIN_SIZEOF, BUILTIN_STRLEN]
        .contains(&builtin)
}

fn positional(arguments: &Arguments) -> Option<&[Argument]> {
    match arguments {
        Arguments::List(list) if list.iter().all(|it| !it.spread && it.name.is_none()) => Some(list),
        _ => None,
    }
}

/// Whether it is small enough to be lowered twice.
fn is_simple(expression: &Expression) -> bool {
    match &expression.kind {
        E::Variable(_) | E::Int(_) | E::String(_) => true,
        E::Property { object: base, name: key, .. } | E::Index { base, index: Some(key) } => {
            is_simple(base) && is_simple(key)
        }
        _ => false,
    }
}

/// Whether evaluating it leaves every variable as it was.
fn is_inert(expression: &Expression) -> bool {
    matches!(expression.kind, E::Variable(_) | E::Int(_) | E::Float(_) | E::String(_))
}

impl<'a> Lowerer<'a> {
    /// `None` if it is an ordinary call.
    pub(crate) fn builtin_call(
        &mut self,
        name: &GlobalName,
        arguments: &'a Arguments,
        call: &Expression,
    ) -> Option<Operand> {
        let global = name.last_resort().to_ascii_lowercase();
        if let (b"assert", Arguments::List(list)) = (global.as_slice(), arguments) {
            return Some(self.assertion(name, arguments, list, call));
        }
        self.file.platform.function(&global)?;
        let list = positional(arguments)?;
        if name.fallback.is_some() {
            // A function of that name in the namespace would be meant instead.
            let intrinsic = intrinsic(&global, list.len())?;
            if !list.iter().all(|it| is_simple(&it.value)) {
                let Intrinsic::Helper(helper) = intrinsic else { return None };
                return Some(self.call_or_intrinsic(name, helper, list));
            }
            let namespaced = self.ir.string(&name.name);
            let is_global = self.ir.call(helper::MEANS_GLOBAL_FUNCTION, &[namespaced]);
            return Some(self.choose_by(is_global, |this, is_global| {
                this.at(call.span);
                if is_global {
                    this.intrinsic(intrinsic, list, true)
                } else {
                    this.function_call(name, arguments, false)
                }
            }));
        }
        match (global.as_slice(), list) {
            (b"call_user_func", [callable, rest @ ..]) => Some(self.call_user_func(&callable.value, rest)),
            (b"call_user_func_array", [callable, array]) => {
                Some(self.call_user_func_array(&callable.value, &array.value))
            }
            _ => Some(self.intrinsic(intrinsic(&global, list.len())?, list, false)),
        }
    }

    /// Passes the arguments as to any function, and only then looks which it is.
    fn call_or_intrinsic(
        &mut self,
        name: &GlobalName,
        intrinsic: &'static Helper,
        arguments: &'a [Argument],
    ) -> Operand {
        let (line, callee) = (self.ir.line, self.find_function(name));
        let operands = self.with_arguments(callee, &Signature::unknown(), arguments);
        self.ir.line = line;
        let is_builtin = self.ir.call(helper::IS_BUILTIN, &[callee]);
        self.choose_by(is_builtin, |this, is_builtin| {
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
            this.apply_builtin(intrinsic, by_value, true)
        })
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
        operands.resize_with(helper.parameters.len(), || Operand::Lasting(self.ir.null()));
        self.apply(helper, &operands)
    }

    /// The argument of a call such as `is_int($x)`, and the type that it tests for.
    pub(crate) fn type_test_call(
        &self,
        name: &Name,
        arguments: &'a Arguments,
    ) -> Option<(&'a Expression, Type)> {
        let (name, list) = (self.namespace.function(name), positional(arguments)?);
        self.file.platform.function(name.certain()?)?;
        match intrinsic(&name.name, list.len())? {
            Intrinsic::IsType(ty) => Some((&list[0].value, ty)),
            _ => None,
        }
    }

    fn intrinsic(
        &mut self,
        intrinsic: Intrinsic,
        arguments: &'a [Argument],
        is_in_namespace: bool,
    ) -> Operand {
        let line = self.ir.line;
        match intrinsic {
            Intrinsic::Cast(ty) => self.cast(ty, &arguments[0].value),
            Intrinsic::IsType(ty) => {
                let value = self.expression(&arguments[0].value);
                self.is_type(value, ty)
            }
            Intrinsic::Helper(helper) => {
                let mut operands = Vec::new();
                for (index, argument) in arguments.iter().enumerate() {
                    let operand = self.expression(&argument.value);
                    let can_wait = arguments[index + 1..].iter().all(|later| is_inert(&later.value));
                    operands.push(if can_wait { operand } else { Operand::Owned(self.own(operand)) });
                }
                if is_in_namespace || !has_opcode(helper) {
                    self.ir.line = line;
                }
                self.apply_builtin(helper, operands, is_in_namespace)
            }
        }
    }

    fn callback(&mut self, function: &[u8], callable: &'a Expression) -> Value {
        let operands = [Operand::Lasting(self.ir.string(function)), self.expression(callable)];
        let callee = self.apply(helper::FIND_CALLBACK, &operands);
        self.own(callee)
    }

    /// Zend calls the callback directly, so traces do not show this function.
    fn call_user_func(&mut self, callable: &'a Expression, arguments: &'a [Argument]) -> Operand {
        let callee = self.callback(b"call_user_func", callable);
        let mut operands = vec![callee];
        for (position, argument) in arguments.iter().enumerate() {
            let passed = [callee, self.ir.index(position), self.owned(&argument.value)];
            operands.push(self.ir.call(helper::PASS_TO_CALLBACK, &passed));
        }
        Operand::Owned(self.ir.value(Op::Call { target: None, keeps_reference: false }, &operands, Type::ANY))
    }

    fn call_user_func_array(&mut self, callable: &'a Expression, array: &'a Expression) -> Operand {
        let callee = self.callback(b"call_user_func_array", callable);
        let array = self.expression(array);
        let call = self.open_call(callee, &[]);
        let operands = [call, self.borrow(array)];
        self.ir.run(helper::SEND_ARRAY, &operands);
        self.release(array);
        Operand::Owned(self.finish_call(call, false))
    }

    pub(crate) fn shell(&mut self, command: &'a Expression) -> Operand {
        let operands = [
            self.find_function(&GlobalName { name: b"shell_exec".to_vec(), fallback: None }),
            self.owned(command),
        ];
        Operand::Owned(self.ir.value(Op::Call { target: None, keeps_reference: false }, &operands, Type::ANY))
    }

    /// An assertion is skipped while they are off, and describes itself if it has no description.
    fn assertion(
        &mut self,
        name: &GlobalName,
        arguments: &'a Arguments,
        list: &'a [Argument],
        call: &Expression,
    ) -> Operand {
        let are_on = self.ir.call(helper::ASSERTIONS_ARE_ON, &[]);
        self.choose_by(are_on, |this, are_on| match list {
            _ if !are_on => Operand::Lasting(this.ir.bool(true)),
            [only] if !only.spread && only.name.as_ref().is_none_or(|name| name.text == b"assertion") => {
                let (callee, condition) = (this.find_function(name), this.owned(&only.value));
                let start = only.name.as_ref().map_or(only.span.start, |name| name.span.start);
                let source = this.ir.string(&this.source[start as usize..only.span.end as usize]);
                let text = this.ir.call(helper::ASSERTION_TEXT, &[source]);
                let operands = [callee, condition, this.copy(text)];
                this.at(call.span);
                Operand::Owned(this.ir.value(
                    Op::Call { target: None, keeps_reference: false },
                    &operands,
                    Type::ANY,
                ))
            }
            _ => this.function_call(name, arguments, false),
        })
    }
}
