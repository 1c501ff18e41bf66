//! How each value is held in C++, and the conversions between those forms.

use php_aot_ir::{Function, Literal, Shape, Value};
use php_aot_semantic::{Constant, Type};

use crate::emitter::Emitter;

#[derive(Clone, Copy, PartialEq)]
pub enum Form {
    Int,
    Float,
    Bool,
    /// A `Value`, or a handle. Either is false if it stands for an exception.
    Boxed,
}

/// A C++ expression.
pub struct Code {
    pub text: String,
    pub form: Form,
}

impl Form {
    fn of(function: &Function, value: Value) -> Self {
        match function.ty(value) {
            _ if !function.is_unboxed(value) => Self::Boxed,
            ty if ty.is(Type::INT) => Self::Int,
            ty if ty.is(Type::FLOAT) => Self::Float,
            _ => Self::Bool,
        }
    }

    pub fn cpp_type(self) -> &'static str {
        match self {
            Self::Int => "zend_long",
            Self::Float => "double",
            Self::Bool => "bool",
            Self::Boxed => "Value",
        }
    }

    pub fn code(self, text: impl Into<String>) -> Code {
        Code { text: text.into(), form: self }
    }
}

impl Code {
    pub fn to(self, form: Form) -> String {
        let text = &self.text;
        match (self.form, form) {
            (from, to) if from == to => self.text,
            (Form::Int, Form::Float) => format!("double({text})"),
            (Form::Int, Form::Boxed) => format!("integer({text})"),
            (Form::Float, Form::Boxed) => format!("real({text})"),
            (Form::Bool, Form::Boxed) => format!("boolean({text})"),
            (Form::Boxed, Form::Int) => format!("{text}.lval"),
            (Form::Boxed, Form::Float) => format!("{text}.dval"),
            (Form::Boxed, Form::Bool) => format!("({text}.type == IS_TRUE)"),
            _ => Form::Boxed.code(self.to(Form::Boxed)).to(form),
        }
    }
}

pub fn integer_literal(number: i64) -> String {
    if number == i64::MIN { "ZEND_LONG_MIN".into() } else { format!("{number}L") }
}

/// The runtime's name for a set of type tags.
pub fn mask(ty: Type) -> String {
    let names: Vec<_> = ty.names().iter().map(|name| format!("may_be_{name}")).collect();
    if names.is_empty() { "0".into() } else { names.join(" | ") }
}

/// Tells the C++ compiler what a boxed value is, if that is certain.
pub fn with_type(ty: Type, boxed: String) -> String {
    if [Type::STRING, Type::ARRAY, Type::OBJECT].contains(&ty) { format!("as_{ty}({boxed})") } else { boxed }
}

impl Emitter<'_> {
    pub fn form(&self, value: Value) -> Form {
        Form::of(self.function, value)
    }

    pub fn name(&self, value: Value) -> String {
        let is_as_in_general =
            self.general.values.get(value).is_none() || Form::of(self.general, value) == self.form(value);
        let suffix = if is_as_in_general || self.function.tier.is_shortcut() { "" } else { "_fast" };
        match self.function.values[value].home {
            Some(variable) if self.form(value) == Form::Boxed => self.slot(variable),
            Some(variable) => format!("{}${}{suffix}", self.slot(variable), usize::from(value)),
            None => format!("{value}{suffix}"),
        }
    }

    pub fn declare(&mut self, value: Value) {
        if !self.function.has_own_storage(value) {
            return;
        }
        let ty = match (self.function.values[value].shape, self.form(value)) {
            (Shape::Php, form) => form.cpp_type(),
            (Shape::Class, _) => "Class",
            (Shape::Callee, _) => "Callee",
            (Shape::OpenCall, _) => "OpenCall",
            (Shape::Instance, _) => "Instance",
            (Shape::Iteration, _) => "Iteration",
            (Shape::Silence, _) => "Silence",
            (Shape::View, _) => "attempt::View",
        };
        let name = self.name(value);
        self.locals.add(ty, name);
    }

    pub fn code(&mut self, value: Value) -> Code {
        let text = match &self.function.values[value].literal {
            None => self.name(value),
            Some(Literal::Undefined) => "undefined".into(),
            Some(Literal::Symbol(symbol)) => (*symbol).into(),
            Some(Literal::Operator(operator)) => operator.symbol().into(),
            Some(Literal::Constant(constant)) => self.constant(constant),
        };
        self.form(value).code(text)
    }

    fn constant(&mut self, constant: &Constant) -> String {
        match constant {
            Constant::Null => "null".into(),
            Constant::Bool(value) => value.to_string(),
            Constant::Int(number) => integer_literal(*number),
            Constant::Float(number) if number.is_finite() => format!("{number:?}"),
            Constant::Float(number) => format!("float_of_bits({:#x})", number.to_bits()),
            Constant::String(text) => format!("literal({})", self.literals.string(text)),
            Constant::Array(array) if array.is_empty() => "empty_array()".into(),
            Constant::Array(array) => format!("literal({})", self.literals.array(array)),
        }
    }

    pub fn boxed(&mut self, value: Value) -> String {
        self.code(value).to(Form::Boxed)
    }

    /// Boxed, in a way that shows the C++ compiler a type that is certain, so that it drops tests of it.
    pub fn typed(&mut self, value: Value) -> String {
        let boxed = self.boxed(value);
        if self.function.constant(value).is_some() {
            boxed
        } else {
            with_type(self.function.ty(value), boxed)
        }
    }

    /// As a helper's plain parameter takes it.
    pub fn plain(&mut self, value: Value) -> String {
        match self.function.constant(value) {
            Some(Constant::String(text)) => self.literals.string(text),
            Some(Constant::Int(number)) => number.to_string(),
            _ => self.code(value).text,
        }
    }

    pub fn set(&mut self, result: Value, code: Code) {
        self.statement(format!("{} = {};", self.name(result), code.to(self.form(result))));
    }

    /// Sets the result to a boxed value that is false if an exception was thrown.
    pub fn set_or_unwind(&mut self, result: Value, call: &str) {
        if self.form(result) == Form::Boxed && self.function.has_own_storage(result) {
            return self.run_or_unwind(&format!("({} = {call})", self.name(result)));
        }
        self.run_or_unwind(&format!("(boxed = {call})"));
        self.set(result, Form::Boxed.code("boxed"));
    }

    pub fn run_or_unwind(&mut self, call: &str) {
        self.publish_line();
        let label = self.cleanup_label();
        self.statement(format!("if (!{call}) goto {label};"));
    }

    /// For a call that gives false if it throws.
    pub fn run(&mut self, call: &str, can_throw: bool) {
        if can_throw { self.run_or_unwind(call) } else { self.statement(format!("{call};")) }
    }
}
