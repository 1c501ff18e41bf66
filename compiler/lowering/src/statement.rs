//! Statements that need no file of their own.

use std::sync::Arc;

use php_aot_diagnostics::Span;
use php_aot_ir::helper;
use php_aot_semantic::Namespace;
use php_aot_semantic::outline::directive;
use php_aot_syntax::ast::{Expression, Identifier, Statement, StatementKind as S};

use crate::Lowerer;
use crate::labels::Labels;

/// Zend emits no tick right after another.
fn ends_with_statement(statement: &Statement) -> bool {
    match &statement.kind {
        S::If { branches, otherwise } => {
            !otherwise.is_empty() || branches.last().is_some_and(|it| !it.1.is_empty())
        }
        S::Declare { body: Some(body), .. } | S::Namespace { body: Some(body), .. } => !body.is_empty(),
        _ => false,
    }
}

impl<'a> Lowerer<'a> {
    pub(crate) fn top_level(&mut self, statements: &'a [Statement]) {
        self.labels = Labels::of(statements);
        self.statements(statements);
    }

    pub(crate) fn statements(&mut self, statements: &'a [Statement]) {
        statements.iter().for_each(|statement| self.statement(statement));
    }

    fn statement(&mut self, statement: &'a Statement) {
        let span = statement.span;
        self.at(span);
        match &statement.kind {
            S::Block(inner) => return self.statements(inner),
            S::Label(name) => return self.label(name),
            S::HaltCompiler { .. } => return,
            S::Expression(expression) => self.discard(expression),
            S::Echo(values) => values.iter().for_each(|value| self.echo(value)),
            S::If { branches, otherwise } => self.if_statement(branches, otherwise),
            S::While { condition, body } => self.for_loop(span, std::slice::from_ref(condition), &[], body),
            S::DoWhile { body, condition } => self.do_while(span, body, condition),
            S::For { start, conditions, step, body } => {
                start.iter().for_each(|expression| self.discard(expression));
                self.for_loop(span, conditions, step, body);
            }
            S::Foreach(foreach) => self.foreach(span, foreach),
            S::Switch { subject, cases } => self.switch(span, subject, cases),
            S::Break(levels) => self.leave_loop(*levels, |targets| targets.exit),
            S::Continue(levels) => self.leave_loop(*levels, |targets| targets.next),
            S::Goto(name) => self.goto(name),
            S::Return(value) => self.return_statement(value.as_ref()),
            S::Try { body, catches, finally } => self.try_statement(span, body, catches, finally.as_deref()),
            S::Global(variables) => variables.iter().for_each(|variable| self.import_global(variable)),
            S::Static(variables) => {
                variables.iter().for_each(|(name, value)| self.static_variable(name, value.as_ref()))
            }
            S::Unset(targets) => targets.iter().for_each(|target| self.unset(target)),
            S::Function(function) if !self.body.sites.contains_key(&function.span.start) => return,
            S::Function(function) => self.declare(function.span),
            S::Class(class) => self.declare(class.span),
            S::Constants(constants) => constants.iter().for_each(|(name, _)| self.declare(name.span)),
            S::Namespace { name, body } => {
                self.namespace = Arc::new(Namespace::named(name.as_ref()));
                self.statements(body.as_deref().unwrap_or_default());
            }
            S::Use(imports) => {
                imports.iter().for_each(|import| Arc::make_mut(&mut self.namespace).import(import))
            }
            S::Declare { directives, body } => {
                let outer_ticks = self.ticks;
                self.ticks = directive(directives, "ticks").unwrap_or(outer_ticks);
                if let Some(body) = body {
                    self.statements(body);
                    self.ticks = outer_ticks;
                }
            }
        }
        if self.ticks > 0 && !ends_with_statement(statement) {
            let interval = self.ir.int(self.ticks);
            self.ir.run(helper::TICK, &[interval]);
        }
    }

    fn if_statement(&mut self, branches: &'a [(Expression, Vec<Statement>)], otherwise: &'a [Statement]) {
        let end = self.ir.block();
        for (condition, body) in branches {
            let (then, next) = (self.ir.block(), self.ir.block());
            self.branch(condition, then, next);
            self.ir.enter(then);
            self.statements(body);
            self.ir.jump(end);
            self.ir.enter(next);
        }
        self.statements(otherwise);
        self.ir.fall_into(end);
    }

    fn declare(&mut self, span: Span) {
        let site = self.site(span);
        self.ir.run(helper::DECLARE, &[site]);
    }

    fn static_variable(&mut self, name: &'a Identifier, initializer: Option<&'a Expression>) {
        let position = self.body.bound_variables.get_index_of(name.text.as_slice());
        let position = self.ir.index(position.expect("the outline lists every static variable"));
        // Before 8.3 an initializer is a constant expression, which Zend evaluates.
        if let Some(initializer) = initializer.filter(|_| self.file.platform.is_at_least(8, 3)) {
            let (is_set, end) = (self.ir.call(helper::STATIC_VARIABLE_IS_SET, &[position]), self.ir.block());
            let unset = self.ir.continue_if(is_set);
            self.ir.jump(end);
            self.ir.enter(unset);
            let value = self.owned(initializer);
            self.ir.run(helper::SET_STATIC_VARIABLE, &[position, value]);
            self.ir.fall_into(end);
        }
        let (variable, reference) =
            (self.variable(&name.text), self.ir.call(helper::STATIC_VARIABLE, &[position]));
        self.bind(variable, reference);
    }
}
