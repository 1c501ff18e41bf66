//! What each function and method of a file calls, throws and writes. A closure counts as part of its function.

use php_aot_diagnostics::Span;
use php_aot_semantic::Namespace;
use php_aot_syntax::ast::{
    self, Arguments, Catch, ClassReference, Expression, ExpressionKind, IncludeKind, Statement, StatementKind,
};
use php_aot_syntax::walk::{self, Visitor};

use super::loops;
use super::marks::{Head, Marks};
use crate::checker::{Callees, callees};
use crate::collect::{class_name, enter};
use crate::declarations::Signature;
use crate::{Finding, Symbols, text};

/// What `throw` is taken to throw when its class is not evident.
const ANY_EXCEPTION: &str = "Throwable";

#[derive(Default)]
pub struct Routine {
    /// `function` or `Class::method`, in full.
    pub name: String,
    pub name_span: Span,
    pub span: Span,
    pub marks: Marks,
    /// With `echo`, `exit`, `include` and `eval`, by those names.
    pub calls: Vec<Event>,
    /// By the exception's class.
    pub throws: Vec<Event>,
    /// To the properties of `$this`.
    pub writes: Vec<Span>,
    /// What the inspections would report.
    pub waste: Vec<Finding>,
}

pub struct Event {
    pub name: String,
    pub span: Span,
    /// The classes that are caught around it. `None` in a closure, which may run anywhere.
    pub caught: Option<Vec<String>>,
}

#[derive(Default)]
pub struct Summary {
    pub routines: Vec<Routine>,
    /// The classes with that mark, and where their names are.
    pub immutable: Vec<(String, Span)>,
    pub mistakes: Vec<Finding>,
}

impl Summary {
    /// It is empty if the file does not parse.
    pub fn of(source: &[u8], symbols: &Symbols) -> Self {
        let Ok(file) = php_aot_syntax::parse(source) else { return Self::default() };
        let callees = callees(&file, symbols);
        let mut reader = FileReader {
            source,
            symbols,
            callees: &callees,
            namespace: Namespace::default(),
            summary: Self::default(),
        };
        walk::walk_statements(&mut reader, &file.statements);
        reader.summary
    }
}

struct FileReader<'a> {
    source: &'a [u8],
    symbols: &'a Symbols<'a>,
    callees: &'a Callees<'a>,
    namespace: Namespace,
    summary: Summary,
}

impl FileReader<'_> {
    fn mark(&mut self, marks: &mut Marks, attributes: &[ast::Attribute], span: Span, is_of_class: bool) {
        let head = Head { source: self.source, namespace: &self.namespace, attributes, span, is_of_class };
        self.summary.mistakes.extend(head.mark(marks));
    }

    fn add(&mut self, function: &ast::Function, prefix: &str, mut marks: Marks) {
        let Some(name) = &function.name else { return };
        self.mark(
            &mut marks,
            &function.attributes,
            Span::new(function.span.start, function.keyword.end),
            false,
        );
        let routine = Routine {
            name: format!("{prefix}{}", text(&name.text)),
            name_span: name.span,
            span: function.span,
            marks,
            waste: loops::waste(function, self.source, &self.namespace, self.symbols),
            ..Routine::default()
        };
        let mut reader = BodyReader { file: self, routine, caught: Some(Vec::new()), handling: Vec::new() };
        walk::walk_function(&mut reader, function);
        let routine = reader.routine;
        self.summary.routines.push(routine);
    }
}

impl<'a> Visitor<'a> for FileReader<'_> {
    fn statement(&mut self, statement: &'a Statement) {
        enter(&mut self.namespace, statement);
        match &statement.kind {
            StatementKind::Function(function) => {
                self.add(function, &text(&self.namespace.qualify(b"")), Marks::default())
            }
            StatementKind::Class(class) => {
                let Some(name) = &class.name else { return };
                let (full_name, mut marks) = (text(&self.namespace.qualify(&name.text)), Marks::default());
                self.mark(&mut marks, &class.attributes, Span::new(class.span.start, name.span.start), true);
                class
                    .methods
                    .iter()
                    .for_each(|method| self.add(method, &format!("{full_name}::"), marks.clone()));
                self.summary.immutable.extend(marks.is_immutable.then_some((full_name, name.span)));
            }
            _ => {}
        }
        walk::walk_statement(self, statement);
    }
}

struct BodyReader<'a, 'f> {
    file: &'f FileReader<'f>,
    routine: Routine,
    caught: Option<Vec<String>>,
    handling: Vec<&'a Catch>,
}

impl<'a, 'f> BodyReader<'a, 'f> {
    fn event(&self, name: &str, span: Span) -> Event {
        Event { name: name.into(), span, caught: self.caught.clone() }
    }

    fn note_call(&mut self, name: &str, span: Span) {
        self.routine.calls.push(self.event(name, span));
    }

    fn note_callees(&mut self, name: Span, arguments: &Arguments) {
        for (callee, signature) in self.file.callees.get(&name).into_iter().flatten() {
            self.note_call(callee, name);
            self.note_references(*signature, arguments);
        }
    }

    fn note_references(&mut self, callee: Option<&Signature>, arguments: &Arguments) {
        if let (Some(callee), Arguments::List(arguments)) = (callee, arguments) {
            let passed =
                arguments.iter().zip(&callee.parameters).filter(|(_, parameter)| parameter.by_reference);
            passed.for_each(|(argument, _)| self.note_write(&argument.value));
        }
    }

    fn note_write(&mut self, target: &Expression) {
        match &target.kind {
            ExpressionKind::Index { base, .. } => self.note_write(base),
            ExpressionKind::Array(items) => {
                items.iter().flatten().for_each(|item| self.note_write(&item.value))
            }
            ExpressionKind::Property { object, .. } if is_variable(object, b"this") => {
                self.routine.writes.push(target.span)
            }
            _ => {}
        }
    }

    fn note_throw(&mut self, exception: &Expression, span: Span) {
        let binds =
            |catch: &&&Catch| catch.variable.as_ref().is_some_and(|it| is_variable(exception, &it.text));
        let written = match &exception.kind {
            ExpressionKind::New { class: ClassReference::Named(class), .. } => std::slice::from_ref(class),
            _ => self.handling.iter().rfind(binds).map_or(&[][..], |catch| &catch.classes),
        };
        let mut classes = self.class_names(written);
        if classes.is_empty() {
            classes.push(ANY_EXCEPTION.into());
        }
        classes.iter().for_each(|class| self.routine.throws.push(self.event(class, span)));
    }

    fn class_names(&self, written: &[ast::Name]) -> Vec<String> {
        written.iter().filter_map(|name| class_name(&self.file.namespace, name)).collect()
    }

    fn attempt(&mut self, body: &'a [Statement], catches: &'a [Catch]) {
        let outer = self.caught.clone();
        let classes: Vec<_> = catches.iter().flat_map(|catch| self.class_names(&catch.classes)).collect();
        self.caught = outer.clone().map(|outer| [outer, classes].concat());
        walk::walk_statements(self, body);
        self.caught = outer;
        for catch in catches {
            self.handling.push(catch);
            walk::walk_statements(self, &catch.body);
            self.handling.pop();
        }
    }
}

fn is_variable(expression: &Expression, name: &[u8]) -> bool {
    matches!(&expression.kind, ExpressionKind::Variable(it) if it == name)
}

impl<'a> Visitor<'a> for BodyReader<'a, '_> {
    fn statement(&mut self, statement: &'a Statement) {
        match &statement.kind {
            StatementKind::Function(_) => return,
            StatementKind::Try { body, catches, finally } => {
                self.attempt(body, catches);
                return walk::walk_statements(self, finally.iter().flatten());
            }
            StatementKind::Echo(_) => self.note_call("echo", statement.span),
            StatementKind::Unset(targets) => targets.iter().for_each(|target| self.note_write(target)),
            StatementKind::Foreach(it) => {
                let subject = it.by_reference.then_some(&it.subject);
                it.key.iter().chain([&it.value]).chain(subject).for_each(|target| self.note_write(target));
            }
            _ => {}
        }
        walk::walk_statement(self, statement);
    }

    fn expression(&mut self, expression: &'a Expression) {
        use ExpressionKind as E;
        let span = expression.span;
        match &expression.kind {
            E::Call { name, arguments } | E::New { class: ClassReference::Named(name), arguments } => {
                self.note_callees(name.span, arguments)
            }
            E::MethodCall { name, arguments, .. } | E::StaticCall { name, arguments, .. } => {
                self.note_callees(name.span, arguments)
            }
            E::Print(_) => self.note_call("echo", span),
            E::Exit(_) => self.note_call("exit", span),
            E::Shell(_) => self.note_call("shell_exec", span),
            E::Include(kind, _) => {
                self.note_call(if *kind == IncludeKind::Eval { "eval" } else { "include" }, span)
            }
            E::Throw(exception) => self.note_throw(exception, span),
            E::Assign { target, .. }
            | E::AssignOperator { target, .. }
            | E::AssignCoalesce { target, .. }
            | E::Step(_, target) => self.note_write(target),
            E::AssignReference { target, source } => {
                [target, source].into_iter().for_each(|it| self.note_write(it))
            }
            _ => {}
        }
        walk::walk_expression(self, expression);
    }

    fn function(&mut self, closure: &'a ast::Function) {
        let outer = self.caught.take();
        walk::walk_function(self, closure);
        self.caught = outer;
    }

    fn class(&mut self, _: &'a ast::Class) {}
}
