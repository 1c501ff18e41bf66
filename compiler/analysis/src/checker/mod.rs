//! Walks one file, knowing which code is guarded and what some variables hold.

mod callees;
mod calls;
mod cursor;
mod expressions;
mod members;
mod names;

use std::collections::{HashMap, HashSet};

use php_aot_diagnostics::Diagnostic;
use php_aot_semantic::Namespace;
use php_aot_syntax::ast::{
    self, Body, Catch, ClassKind, Expression, ExpressionKind, Function, Statement, StatementKind,
};
use php_aot_syntax::walk::{self, Visitor};

pub use self::callees::{Callees, callees};
use self::cursor::Cursor;
pub use self::cursor::{Local, Member, MemberKind, Subject, subject_at};
use crate::collect::enter;
use crate::declarations::Class;
use crate::locals::Locals;
use crate::probes::{probed_names, spelt_name};
use crate::types::{Coercion, Type, Value};
use crate::{Finding, Surroundings, Symbols, text};

/// The findings are in source order. `symbols` has the file's own declarations too.
pub fn check<'a>(file: &'a ast::File, symbols: &'a Symbols<'a>, surroundings: Surroundings) -> Vec<Finding> {
    let mut checker = Checker::new(file, symbols, surroundings);
    checker.block(&file.statements);
    checker.findings.sort_by_key(|finding| finding.diagnostic.span);
    checker.findings
}

struct Checker<'a> {
    symbols: &'a Symbols<'a>,
    surroundings: Surroundings,
    probed: HashSet<String>,
    namespace: Namespace,
    coercion: Coercion,
    scope: Scope<'a>,
    probes_seen: usize,
    /// Whether the code may never run here, or is expected to fail.
    is_guarded: bool,
    findings: Vec<Finding>,
    cursor: Option<Cursor<'a>>,
    /// Kept only if they are asked for.
    callees: Option<Callees<'a>>,
}

/// One body.
#[derive(Default)]
struct Scope<'a> {
    /// What `self` is. Not known in a trait, or in a closure, which can be bound to any class.
    class: Option<&'a Class>,
    returns: Type,
    locals: Locals<'a>,
    values: HashMap<&'a [u8], Value<'a>>,
    /// The keys of `values`, oldest first.
    assigned: Vec<&'a [u8]>,
    /// Kept only while there is a cursor.
    mentioned: HashMap<&'a [u8], Local<'a>>,
}

impl<'a> Scope<'a> {
    fn assign(&mut self, variable: &'a [u8], value: Option<Value<'a>>) {
        if let Some(value) = value.filter(|_| self.locals.is_written_once(variable)) {
            self.values.insert(variable, value);
            self.assigned.push(variable);
        }
    }
}

impl<'a> Checker<'a> {
    fn new(file: &'a ast::File, symbols: &'a Symbols<'a>, surroundings: Surroundings) -> Self {
        Self {
            symbols,
            surroundings,
            probed: probed_names(file),
            namespace: Namespace::default(),
            coercion: Coercion::Weak,
            scope: Scope { locals: Locals::of_script(&file.statements, symbols), ..Scope::default() },
            probes_seen: 0,
            is_guarded: false,
            findings: Vec::new(),
            cursor: None,
            callees: None,
        }
    }

    fn report(&mut self, code: &'static str, diagnostic: Diagnostic) {
        if !self.is_guarded {
            self.findings.push(Finding { code, diagnostic });
        }
    }

    /// Forgets afterwards what was learnt inside.
    fn scoped(&mut self, inside: impl FnOnce(&mut Self)) {
        let (was_guarded, assigned) = (self.is_guarded, self.scope.assigned.len());
        inside(self);
        self.is_guarded = was_guarded;
        self.scope.assigned.drain(assigned..).for_each(|variable| _ = self.scope.values.remove(variable));
    }

    fn block(&mut self, statements: &'a [Statement]) {
        self.scoped(|this| walk::walk_statements(this, statements));
    }

    /// What follows is guarded if the condition asks about the surroundings.
    fn condition(&mut self, condition: &'a Expression) {
        let before = self.probes_seen;
        self.expression(condition);
        let is_false =
            matches!(&condition.kind, ExpressionKind::Constant(it) if it.text.eq_ignore_ascii_case(b"false"));
        self.is_guarded |= self.probes_seen != before || is_false;
    }

    fn branches(&mut self, branches: &'a [(Expression, Vec<Statement>)], otherwise: &'a [Statement]) {
        let was_guarded = self.is_guarded;
        for (condition, body) in branches {
            self.condition(condition);
            self.block(body);
        }
        self.block(otherwise);
        if !branches.iter().any(|(_, body)| leaves(body)) && !leaves(otherwise) {
            self.is_guarded = was_guarded;
        }
    }

    fn attempt(&mut self, body: &'a [Statement], catches: &'a [Catch]) {
        let classes = || catches.iter().flat_map(|catch| &catch.classes);
        let expected: [&[u8]; 3] = [b"Error", b"TypeError", b"ArgumentCountError"];
        self.scoped(|this| {
            this.is_guarded |= classes().any(|class| expected.contains(&class.text.as_slice()));
            this.block(body);
        });
        classes().for_each(|class| self.mention_class(class));
        for catch in catches {
            self.note_catch(catch);
            self.block(&catch.body);
        }
    }

    fn effect(&mut self, expression: &'a Expression) {
        if let ExpressionKind::Assign { target, value } = &expression.kind
            && let ExpressionKind::Variable(name) = &target.kind
        {
            let value = self.value(value);
            self.note_assignment(name, target.span, value);
            return self.scope.assign(name, value);
        }
        self.expression(expression);
        // PHPUnit's way to say that the rest of a test fails.
        if let ExpressionKind::MethodCall { name, .. } | ExpressionKind::StaticCall { name, .. } =
            &expression.kind
        {
            self.is_guarded |= spelt_name(name).is_some_and(|name| name.starts_with("expectException"));
        }
    }

    fn result(&mut self, result: &'a Expression) {
        let Some(value) = self.value(result).filter(|_| !self.scope.locals.is_generator) else { return };
        if !self.scope.returns.may_accept(value, self.coercion, self.symbols) {
            let message = format!("the return value must be of type {}, but is {value}", self.scope.returns);
            self.report("return-type", Diagnostic::error(message).at(result.span));
        }
    }

    fn body(&mut self, function: &'a Function, class: Option<&'a Class>) {
        let own = class.map(|class| class.name.as_str());
        let mut scope = Scope {
            class,
            returns: Type::of(function.return_type.as_ref(), &self.namespace, own),
            locals: Locals::of_function(function, &self.namespace, self.symbols),
            ..Scope::default()
        };
        for parameter in function.parameters.iter().filter(|parameter| !parameter.variadic) {
            let declared = Type::of_parameter(parameter, &self.namespace, own);
            scope.assign(&parameter.name.text, declared.value(self.symbols, None));
        }
        let outer = std::mem::replace(&mut self.scope, scope);
        self.note_entry(function, &outer);
        let hints = function.parameters.iter().flat_map(|it| &it.hint).chain(&function.return_type);
        hints.for_each(|hint| self.mention_type(hint));
        walk::defaults(function).for_each(|default| self.expression(default));
        match &function.body {
            Body::Abstract => {}
            Body::Block { statements, .. } => self.block(statements),
            // Its value may be a call that never returns.
            Body::Arrow { value, .. } => self.scoped(|this| this.expression(value)),
        }
        self.scope = outer;
    }
}

impl<'a> Visitor<'a> for Checker<'a> {
    fn statement(&mut self, statement: &'a Statement) {
        use StatementKind as S;
        enter(&mut self.namespace, statement);
        match &statement.kind {
            S::Expression(expression) => self.effect(expression),
            S::Return(Some(result)) => self.result(result),
            S::If { branches, otherwise } => self.branches(branches, otherwise),
            S::Switch { subject, cases } => self.scoped(|this| {
                this.condition(subject);
                for case in cases {
                    case.test.iter().for_each(|test| this.condition(test));
                    this.block(&case.body);
                }
            }),
            S::Try { body, catches, finally } => {
                self.attempt(body, catches);
                self.block(finally.as_deref().unwrap_or_default());
            }
            S::Declare { directives, body } => {
                let is_strict = |(name, value): &(ast::Identifier, Expression)| {
                    name.text.eq_ignore_ascii_case(b"strict_types") && value.kind == ExpressionKind::Int(1)
                };
                if directives.iter().any(is_strict) {
                    self.coercion = Coercion::Strict;
                }
                self.block(body.as_deref().unwrap_or_default());
            }
            _ => self.scoped(|this| walk::walk_statement(this, statement)),
        }
    }

    fn expression(&mut self, expression: &'a Expression) {
        self.value(expression);
    }

    fn function(&mut self, function: &'a Function) {
        self.body(function, None);
    }

    fn class(&mut self, class: &'a ast::Class) {
        class
            .parent
            .iter()
            .chain(&class.interfaces)
            .chain(&class.traits)
            .for_each(|base| _ = self.need_class(base));
        class.properties.iter().flat_map(|it| &it.hint).for_each(|hint| self.mention_type(hint));
        let name = class.name.as_ref().filter(|_| class.kind != ClassKind::Trait || self.cursor.is_some());
        let own = name.and_then(|name| self.symbols.class(&text(&self.namespace.qualify(&name.text))));
        // A polyfill's code is about itself, and not about the class that it stands in for.
        let own = own.filter(|own| !own.is_builtin);
        let outer = std::mem::replace(&mut self.scope, Scope { class: own, ..Scope::default() });
        walk::initializers(class).for_each(|value| self.expression(value));
        self.scope = outer;
        class.methods.iter().for_each(|method| self.body(method, own));
    }
}

/// Whether control does not reach the end of the block.
fn leaves(block: &[Statement]) -> bool {
    block.last().is_some_and(|last| match &last.kind {
        StatementKind::Return(_) | StatementKind::Break(_) | StatementKind::Continue(_) => true,
        StatementKind::Block(inner) => leaves(inner),
        StatementKind::Expression(expression) => is_abrupt(expression),
        _ => false,
    })
}

fn is_abrupt(expression: &Expression) -> bool {
    match &expression.kind {
        ExpressionKind::Throw(_) | ExpressionKind::Exit(_) => true,
        ExpressionKind::MethodCall { name, .. } | ExpressionKind::StaticCall { name, .. } => {
            spelt_name(name).is_some_and(|name| name == "markTestSkipped")
        }
        _ => false,
    }
}
