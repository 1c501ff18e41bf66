//! How often each variable of one body may be written.

use std::collections::HashMap;

use php_aot_semantic::Namespace;
use php_aot_syntax::ast::{
    Arguments, Class, ClassReference, Expression, ExpressionKind, Function, Statement, StatementKind,
};
use php_aot_syntax::walk::{self, Visitor};

use crate::collect::{class_name, enter};
use crate::probes::spelt_name;
use crate::{Symbols, text};

#[derive(Default)]
pub struct Locals<'a> {
    writes: HashMap<&'a [u8], usize>,
    /// Whether it can write variables that it does not name, or jump past an assignment.
    is_unruly: bool,
    pub is_generator: bool,
}

impl<'a> Locals<'a> {
    pub fn of_function(function: &'a Function, namespace: &Namespace, symbols: &Symbols) -> Self {
        let mut counter =
            Counter { locals: Self::default(), namespace: namespace.clone(), symbols, is_script: false };
        let parameters = function.parameters.iter().map(|it| (&it.name, it.by_reference));
        for (name, by_reference) in
            parameters.chain(function.captures.iter().map(|it| (&it.name, it.by_reference)))
        {
            *counter.locals.writes.entry(&name.text).or_default() += 1 + usize::from(by_reference);
        }
        walk::walk_function(&mut counter, function);
        counter.locals
    }

    pub fn of_script(statements: &'a [Statement], symbols: &Symbols) -> Self {
        let mut counter =
            Counter { locals: Self::default(), namespace: Namespace::default(), symbols, is_script: true };
        walk::walk_statements(&mut counter, statements);
        counter.locals.writes.retain(|name, _| !symbols.is_global(&text(name)));
        counter.locals
    }

    pub fn of_statement(statement: &'a Statement, namespace: &Namespace, symbols: &Symbols) -> Self {
        let mut counter =
            Counter { locals: Self::default(), namespace: namespace.clone(), symbols, is_script: false };
        counter.statement(statement);
        counter.locals
    }

    pub fn may_write(&self, name: &[u8]) -> bool {
        self.is_unruly || self.writes.contains_key(name)
    }

    /// Whether the variable keeps the first value that it gets.
    pub fn is_written_once(&self, name: &[u8]) -> bool {
        !self.is_unruly && self.writes.get(name) == Some(&1)
    }
}

struct Counter<'a, 's> {
    locals: Locals<'a>,
    namespace: Namespace,
    symbols: &'s Symbols<'s>,
    is_script: bool,
}

impl<'a> Counter<'a, '_> {
    fn write_to(&mut self, name: &'a [u8]) {
        *self.locals.writes.entry(name).or_default() += 1;
    }

    fn write(&mut self, target: &'a Expression) {
        match &target.kind {
            ExpressionKind::Variable(name) => self.write_to(name),
            ExpressionKind::Index { base, .. } => self.write(base),
            ExpressionKind::Array(items) => items.iter().flatten().for_each(|item| self.write(&item.value)),
            ExpressionKind::VariableVariable(_) => self.locals.is_unruly = true,
            _ => {}
        }
    }

    fn pass(&mut self, arguments: &'a Arguments, may_take_reference: bool) {
        if let (Arguments::List(arguments), true) = (arguments, may_take_reference) {
            arguments.iter().for_each(|argument| self.write(&argument.value));
        }
    }

    fn constructor_may_take_reference(&self, class: &ClassReference) -> bool {
        let ClassReference::Named(name) = class else { return true };
        let class = class_name(&self.namespace, name).and_then(|name| self.symbols.class(&name));
        let constructor = class.and_then(|class| self.symbols.method(class, "__construct"));
        constructor.is_none_or(|it| it.parameters.iter().any(|parameter| parameter.by_reference))
    }
}

impl<'a> Visitor<'a> for Counter<'a, '_> {
    fn statement(&mut self, statement: &'a Statement) {
        use StatementKind as S;
        enter(&mut self.namespace, statement);
        match &statement.kind {
            S::Foreach(it) => {
                let subject = it.by_reference.then_some(&it.subject);
                it.key.iter().chain([&it.value]).chain(subject).for_each(|target| self.write(target));
            }
            S::Unset(targets) => targets.iter().for_each(|target| self.write(target)),
            // Other calls can write these again.
            S::Global(targets) => targets.iter().chain(targets).for_each(|target| self.write(target)),
            S::Static(variables) => {
                variables.iter().chain(variables).for_each(|(name, _)| self.write_to(&name.text))
            }
            S::Try { catches, .. } => {
                catches.iter().flat_map(|catch| &catch.variable).for_each(|name| self.write_to(&name.text));
            }
            S::Goto(_) => self.locals.is_unruly = true,
            _ => {}
        }
        walk::walk_statement(self, statement);
    }

    fn expression(&mut self, expression: &'a Expression) {
        use ExpressionKind as E;
        match &expression.kind {
            E::Assign { target, .. }
            | E::AssignOperator { target, .. }
            | E::AssignCoalesce { target, .. }
            | E::Step(_, target) => {
                self.write(target);
            }
            E::AssignReference { target, source } => {
                [target, source].into_iter().for_each(|it| self.write(it))
            }
            E::Array(items) => {
                items.iter().flatten().filter(|it| it.by_reference).for_each(|it| self.write(&it.value))
            }
            E::Call { name, arguments } => {
                let callee = self.namespace.function(name);
                let names = [text(&callee.name), text(callee.last_resort())];
                self.locals.is_unruly |= names[1].eq_ignore_ascii_case("extract");
                let is_known = names.iter().any(|name| self.symbols.has_function(name));
                self.pass(arguments, !is_known || self.symbols.may_take_reference(&names[0]));
            }
            E::MethodCall { name, arguments, .. } | E::StaticCall { name, arguments, .. } => {
                let known = spelt_name(name).filter(|name| self.symbols.any_class_has_method(name));
                self.pass(arguments, known.is_none_or(|name| self.symbols.may_take_reference(&name)));
            }
            E::New { class, arguments } => self.pass(arguments, self.constructor_may_take_reference(class)),
            E::DynamicCall { arguments, .. } | E::NewAnonymous { arguments, .. } => {
                self.pass(arguments, true)
            }
            // A script starts by including its autoloader, before it has variables to lose.
            E::Include(..) if self.is_script => {
                self.locals.writes.values_mut().for_each(|writes| *writes += 1)
            }
            E::Include(..) => self.locals.is_unruly = true,
            E::Yield { .. } | E::YieldFrom(_) => self.locals.is_generator = true,
            _ => {}
        }
        walk::walk_expression(self, expression);
    }

    fn function(&mut self, function: &'a Function) {
        function.captures.iter().filter(|it| it.by_reference).for_each(|it| self.write_to(&it.name.text));
    }

    fn class(&mut self, _: &'a Class) {}
}
