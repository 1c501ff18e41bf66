//! The arguments of a call, against the callee's parameters.

use php_aot_diagnostics::{Diagnostic, Span};
use php_aot_support::nearest;
use php_aot_syntax::ast::{Argument, Arguments, ClassReference, Expression, Name};
use php_aot_syntax::walk::Visitor;

use super::Checker;
use super::members::member_name;
use super::names::Unknown;
use crate::declarations::{Kind, Parameter, Signature};
use crate::types::{Certainty, Coercion, Object, Value};
use crate::{Finding, text};

/// A call whose callee is known.
struct Call<'a> {
    callee: &'a Signature,
    /// As messages name the callee.
    name: String,
    span: Span,
}

impl<'a> Checker<'a> {
    pub(super) fn call_function(&mut self, name: &Name, arguments: &'a Arguments) -> Option<Value<'a>> {
        let callee = self.need_function(name);
        let call = callee.map(|callee| Call { callee, name: callee.name.clone(), span: name.span });
        let faults = self.arguments(call, arguments)?;
        self.report_all(faults);
        callee?.returns.value(self.symbols, None)
    }

    pub(super) fn call_method(
        &mut self,
        receiver: Option<Object<'a>>,
        name: &'a Expression,
        arguments: &'a Arguments,
    ) -> Option<Value<'a>> {
        self.expression(name);
        let callee = receiver.and_then(|receiver| self.need_method(receiver, &member_name(name)?, name.span));
        // `__call` takes the calls of a method that is not visible.
        let is_magic = |it: Object<'a>| {
            ["__call", "__callStatic"].iter().any(|name| self.symbols.method(it.class, name).is_some())
        };
        let callee = callee.filter(|_| !receiver.is_some_and(is_magic));
        let call = receiver.zip(callee).map(|(receiver, callee)| method_call(receiver, callee, name.span));
        let faults = self.arguments(call, arguments)?;
        let (receiver, callee) = receiver.zip(callee)?;
        if !faults.is_empty() && !self.may_be_widened(receiver, callee) {
            self.report_all(faults);
        }
        callee.returns.value(self.symbols, Some(receiver))
    }

    pub(super) fn construct(
        &mut self,
        class: &'a ClassReference,
        arguments: &'a Arguments,
        whole: Span,
    ) -> Option<Value<'a>> {
        let object = self.class_reference(class);
        let exact = object.filter(|object| object.certainty == Certainty::Exact);
        let span = if let ClassReference::Named(name) = class { name.span } else { whole };
        self.note_method_call(span, object, "__construct");
        let call =
            exact.and_then(|it| Some(method_call(it, self.symbols.method(it.class, "__construct")?, span)));
        let faults = self.arguments(call, arguments)?;
        self.report_all(faults);
        if let Some(class) =
            exact.map(|it| it.class).filter(|it| !matches!(it.kind, Kind::Open | Kind::Final))
        {
            let message = format!("`{}` is not a concrete class, so it cannot be instantiated", class.name);
            self.report("abstract-instance", Diagnostic::error(message).at(span));
        }
        object.map(Value::Object)
    }

    /// Whether a subclass takes other arguments.
    fn may_be_widened(&self, receiver: Object<'a>, callee: &Signature) -> bool {
        let differs = |other: &Signature| other.parameters != callee.parameters || other.reads_arguments;
        self.relatives(receiver)
            .is_none_or(|all| all.iter().filter_map(|it| it.method(&callee.name)).any(differs))
    }

    fn report_all(&mut self, faults: Vec<Finding>) {
        faults.into_iter().for_each(|fault| self.report(fault.code, fault.diagnostic));
    }

    /// Walks the arguments, and gives what is wrong with them. `None` for `(...)`, which makes no call.
    fn arguments(&mut self, call: Option<Call<'a>>, arguments: &'a Arguments) -> Option<Vec<Finding>> {
        let Arguments::List(arguments) = arguments else { return None };
        let values: Vec<_> = arguments.iter().map(|argument| self.value(&argument.value)).collect();
        let Some(call) = call.filter(|_| !arguments.iter().any(|argument| argument.spread)) else {
            return Some(Vec::new());
        };
        let mut faults = Vec::new();
        for (position, (argument, value)) in arguments.iter().zip(values).enumerate() {
            match (call.parameter(position, argument), &argument.name) {
                (Some(parameter), _) => {
                    faults.extend(value.and_then(|it| self.mismatch(&call, parameter, it, argument.span)))
                }
                (None, Some(name)) => {
                    return Some(vec![call.unknown_parameter(&text(&name.text), name.span)]);
                }
                (None, None) => {}
            }
        }
        faults.extend(
            call.miscount(arguments).map(|diagnostic| Finding { code: "argument-count", diagnostic }),
        );
        Some(faults)
    }

    fn mismatch(&self, call: &Call, parameter: &Parameter, value: Value<'a>, span: Span) -> Option<Finding> {
        let is_lenient = self.coercion == Coercion::Weak && call.callee.is_builtin;
        let coercion = if is_lenient { Coercion::WeakForBuiltin } else { self.coercion };
        if parameter.by_reference || parameter.accepts.may_accept(value, coercion, self.symbols) {
            return None;
        }
        let Parameter { name, accepts, .. } = parameter;
        let message = format!("`${name}` of `{}` must be of type {accepts}, but is {value}", call.name);
        Some(Finding { code: "argument-type", diagnostic: Diagnostic::error(message).at(span) })
    }
}

fn method_call<'a>(receiver: Object, callee: &'a Signature, span: Span) -> Call<'a> {
    Call { callee, name: format!("{}::{}", receiver.class.name, callee.name), span }
}

impl Call<'_> {
    fn parameter(&self, position: usize, argument: &Argument) -> Option<&Parameter> {
        let parameters = &self.callee.parameters;
        let own = match &argument.name {
            Some(name) => parameters.iter().find(|parameter| parameter.name.as_bytes() == name.text),
            None => parameters.get(position),
        };
        own.or(self.callee.variadic())
    }

    fn unknown_parameter(&self, name: &str, span: Span) -> Finding {
        let near = nearest(name, self.callee.parameters.iter().map(|it| it.name.as_str())).first().copied();
        let message = format!("`{}` has no parameter `${name}`", self.name);
        Unknown { code: "unknown-parameter", message, span, near, is_sure: true }.into()
    }

    fn miscount(&self, arguments: &[Argument]) -> Option<Diagnostic> {
        let Self { callee, name, span } = self;
        let positional = arguments.iter().filter(|argument| argument.name.is_none()).count();
        let is_named = |parameter: &Parameter| {
            arguments
                .iter()
                .flat_map(|argument| &argument.name)
                .any(|name| name.text == parameter.name.as_bytes())
        };
        if let Some(missing) =
            callee.parameters[..callee.required()].iter().skip(positional).find(|it| !is_named(it))
        {
            let message = format!("too few arguments: `{name}` needs one for `${}`", missing.name);
            return Some(Diagnostic::error(message).at(*span));
        }
        let most = callee.parameters.len();
        if positional <= most || callee.variadic().is_some() || callee.reads_arguments {
            return None;
        }
        let message = format!("too many arguments: `{name}` takes {most}, but is given {positional}");
        // Only PHP's own functions refuse them.
        let diagnostic =
            if callee.is_builtin { Diagnostic::error(message) } else { Diagnostic::warning(message) };
        Some(diagnostic.at(arguments[most].span))
    }
}
